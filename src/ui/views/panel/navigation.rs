//! Previous and Next, with the track between them. After the course's last step, Next leads into the sketchbook.

use egui::{Align, Button, Layout, RichText, Ui, vec2};

use super::track;
use crate::{
    study::{Command, Neighbour},
    ui::{
        state::{Dialog, FormFactor},
        views::context::ViewContext,
        widgets,
    },
};

pub fn is_needed(cx: &ViewContext) -> bool {
    !cx.view.host_info.is_embedded && (cx.study.course_items().len(), cx.study.lesson().steps.len()) != (1, 1)
}

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, is_wide) = (cx.study, cx.view.form == FormFactor::Wide);
    let height = cx.view.form.row() + if is_wide { 6.0 } else { 4.0 };
    ui.horizontal(|ui| {
        ui.set_height(height);
        let previous = Button::new("←").min_size(vec2(44.0, height));
        if ui
            .add_enabled(study.neighbour(Neighbour::Previous).is_some(), previous)
            .on_hover_text("Previous")
            .accessible_name("Previous")
            .clicked()
        {
            cx.send(Command::Previous);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            next(ui, cx, height);
            let (place, lesson) = (study.place(), study.lesson());
            let (nth, count) = if lesson.is_bare {
                (place.lesson, study.course_items().len())
            } else {
                (place.step, lesson.steps.len())
            };
            if is_wide || lesson.is_bare {
                ui.add_sized(
                    [58.0, height],
                    egui::Label::new(RichText::new(format!("{} of {count}", nth + 1)).size(13.0).weak()),
                );
            }
            if !lesson.is_bare {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| track::show(ui, cx));
            }
        });
    });
}

fn next(ui: &mut Ui, cx: &mut ViewContext, height: f32) {
    let (study, size) = (cx.study, vec2(92.0, height));
    let Some(next) = study.neighbour(Neighbour::Next) else {
        if study.lesson().is_bare {
            ui.add_enabled(false, widgets::primary(ui, "Next  →").min_size(size)).accessible_name("Next");
        } else if ui
            .add(widgets::primary(ui, "Make your own").min_size(size))
            .on_hover_text("That was the last step")
            .clicked()
        {
            cx.view.dialog = Some(Dialog::new_shader(cx));
        }
        return;
    };
    let mut button = ui.add(widgets::primary(ui, "Next  →").min_size(size)).accessible_name("Next");
    if next.lesson != study.place().lesson {
        button = button.on_hover_text(format!("Next lesson: {}", study.course_items()[next.lesson].title()));
    }
    if button.clicked() {
        cx.send(Command::Next);
    }
}
