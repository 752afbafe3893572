//! An exercise's grade: at the foot of the text or, where that has no pane, over the picture.

use egui::{Color32, Margin, Panel, RichText, ScrollArea, Ui};

use super::{context::ViewContext, prose};
use crate::{
    engine::grade::{Criterion, Verdict},
    study::Command,
    ui::{
        state::{counterexample_position, wording},
        widgets::{
            card, fixed_panel,
            theme::{self, palette},
        },
    },
};

const TEXT_SIZE: f32 = 13.0;
/// The largest fraction of the text pane's height that the verdict may take.
const MOST: f32 = 0.45;

fn words(ui: &Ui, cx: &ViewContext) -> (&'static str, String, Color32) {
    let (colors, page, record) = (palette(ui), cx.study.page(), cx.study.record());
    let criterion = page.exercise.as_ref().map_or(&Criterion::Picture, |exercise| &exercise.task.criterion);
    let (aim, reached) = match criterion {
        Criterion::Picture => {
            ("Change the code until your picture matches the goal.".into(), "Your picture matches the goal.".into())
        }
        Criterion::Open => (
            "There is no goal: make it your own.".into(),
            "It draws, and it is yours. Go on for as long as you like.".into(),
        ),
        Criterion::Variables(names) => {
            let names = format!("`{}`", names.join("` and `"));
            (
                format!("Only {names} must match the goal. The colours are yours."),
                format!("Your values of {names} match the goal's."),
            )
        }
    };
    match cx.results.verdict() {
        _ if cx.results.is_compiling => ("Exercise", "Compiling…".into(), colors.accent),
        _ if cx.results.has_failed() => {
            ("Not yet", "The code has an error. It is explained under the code.".into(), colors.warning)
        }
        Some(Verdict::Solved) if *criterion == Criterion::Open => ("✓ Made", reached, colors.good),
        Some(Verdict::Solved) if record.saw_solution => ("✓ Solution shown", reached, colors.accent),
        Some(Verdict::Solved) => ("✓ Solved", reached, colors.good),
        Some(Verdict::Differs(feedback)) if page.has_drafts => {
            ("Not yet", wording::sentence(&feedback.message), colors.warning)
        }
        Some(Verdict::Broken(problems)) => (
            "Not yet",
            problems.first().map(|problem| wording::sentence(&problem.message)).unwrap_or_default(),
            colors.warning,
        ),
        _ if record.solved => ("Exercise", "You have solved this one before.".into(), colors.accent),
        _ => ("Exercise", aim, colors.accent),
    }
}

/// Sets the clock and the sliders to where the answer was seen to be wrong, and pins that pixel.
fn show_me(ui: &mut Ui, cx: &mut ViewContext) {
    let Some(counterexample) =
        cx.results.feedback(cx.study.page()).and_then(|feedback| feedback.counterexample.as_deref())
    else {
        return;
    };
    let clock = cx.study.clock;
    let is_another_time = cx.results.moves(true) && (clock.is_playing || clock.seconds() != counterexample.inputs.time);
    let is_elsewhere = is_another_time
        || !counterexample.settings.is_empty()
        || cx.view.counterexample.is_none()
        || cx.view.pin.is_some();
    if is_elsewhere
        && ui
            .small_button("Show me")
            .on_hover_text("Go to the pixel, the moment and the sliders where it differs")
            .clicked()
    {
        (cx.view.pin, cx.view.inspects) = (Some(counterexample_position(counterexample)), true);
        counterexample.settings.iter().for_each(|(name, value)| cx.send(Command::Set(name.clone(), value.clone())));
        if is_another_time {
            cx.set_clock(|clock| {
                clock.set(counterexample.inputs.time);
                clock.is_playing = false;
            });
        }
    }
}

/// It grows upwards, away from the buttons and without moving the task.
pub fn show_at_foot(ui: &mut Ui, cx: &mut ViewContext) {
    let ((title, words, color), id) = (words(ui, cx), ui.scope_id().with("verdict"));
    let known = ui.data(|data| data.get_temp(id)).unwrap_or(70.0_f32);
    fixed_panel(
        Panel::bottom("verdict"),
        known.min(ui.available_height() * MOST) + 8.0,
        Margin { top: 8, right: 4, ..Margin::ZERO },
    )
    .show(ui, |ui| {
        let shown = ScrollArea::vertical().id_salt(id).min_scrolled_height(0.0).show(ui, |ui| {
            card(ui, color, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.horizontal(|ui| {
                    ui.label(RichText::new(title).font(theme::bold(15.0)).color(color));
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| show_me(ui, cx));
                });
                prose::show(ui, cx, &words, TEXT_SIZE);
            })
        });
        if shown.content_size.y.ceil() != known {
            ui.data_mut(|data| data.insert_temp(id, shown.content_size.y.ceil()));
            ui.ctx().request_discard("the verdict changed height");
        }
    });
}

/// In a strip of fixed height. Where the words are too many for it, they scroll.
pub fn show_in_strip(ui: &mut Ui, cx: &mut ViewContext) {
    let ((title, words, color), height) = (words(ui, cx), ui.available_height() - 14.0);
    card(ui, color, |ui| {
        ui.set_height(height);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(RichText::new(title).font(theme::bold(15.0)).color(color));
                show_me(ui, cx);
            });
            let area = ScrollArea::vertical().id_salt("verdict").min_scrolled_height(0.0).max_height(height);
            area.show(ui, |ui| ui.vertical(|ui| prose::show(ui, cx, &words, TEXT_SIZE)));
        });
    });
}
