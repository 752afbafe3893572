//! The lesson's steps in a row: a dot for a step and a diamond for an exercise, filled once seen or solved.

use egui::{Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::{
    study::Command,
    ui::{
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

const HEIGHT: f32 = 22.0;
const LEAST_SPACING: f32 = 15.0;

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    let (steps, here, colors) = (&cx.study.lesson().steps, cx.study.place().step, palette(ui));
    let spacing = (ui.available_width() - 20.0) / (steps.len() as f32 - 1.0).max(1.0);
    if spacing < LEAST_SPACING {
        return scrubber(ui, cx);
    }
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let centre = |index: usize| pos2(rect.left() + 10.0 + spacing * index as f32, rect.center().y).round();
    ui.painter().line_segment([centre(0), centre(steps.len() - 1)], Stroke::new(2.0, colors.line));
    ui.painter().line_segment([centre(0), centre(here)], Stroke::new(2.0, colors.accent));
    for (index, step) in steps.iter().enumerate() {
        let record = cx.study.progress().step(&cx.study.course_item().key, &step.id);
        let is_exercise = step.exercise.is_some() && cx.study.preferences().exercises;
        let state = if !is_exercise {
            ""
        } else if record.saw_solution {
            " (exercise, solution shown)"
        } else if record.solved {
            " (exercise, solved)"
        } else {
            " (exercise)"
        };
        let name = format!("Step {}: {}{state}", index + 1, step.title);
        let response = ui.interact(
            Rect::from_center_size(centre(index), vec2(spacing.min(cx.view.form.row()), cx.view.form.row() - 2.0)),
            ui.scope_id().with(index),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, index == here, &name));
        widgets::focus_ring(ui, &response);

        let is_done = if is_exercise { record.solved } else { record.seen };
        let color = if is_exercise && is_done && !record.saw_solution {
            colors.good
        } else if record.seen || response.hovered() {
            colors.accent
        } else {
            colors.weak
        };
        let (fill, outline) = (if is_done { color } else { colors.background }, Stroke::new(1.5, color));
        if index == here {
            ui.painter().circle(centre(index), 9.0, colors.background, Stroke::new(1.5, colors.accent));
        }
        ui.painter().add(match is_exercise {
            true => Shape::convex_polygon(
                [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|corner| centre(index) + corner * 4.5).into(),
                fill,
                outline,
            ),
            false => egui::epaint::CircleShape { center: centre(index), radius: 3.5, fill, stroke: outline }.into(),
        });
        if response.on_hover_text(name).clicked() {
            cx.send(Command::GoToStep(index));
        }
    }
}

/// For more steps than there is room for dots.
fn scrubber(ui: &mut Ui, cx: &mut ViewContext) {
    let mut step = cx.study.place().step;
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = egui::Slider::new(&mut step, 0..=cx.study.lesson().steps.len() - 1).show_value(false).smart_aim(false);
    let response = ui.add(slider).accessible_name("Step");
    cx.view.arrows_taken |= response.has_focus();
    if response.changed() {
        cx.send(Command::GoToStep(step));
    }
}
