//! The pinned pixel's values as buttons. A click adds one to the lesson as a claim, which `check` then tests.

use egui::{RichText, Ui};

use crate::ui::{
    state::{Action, ClaimRequest, last_values},
    views::context::ViewContext,
    widgets,
};

pub fn show(ui: &mut Ui, cx: &mut ViewContext, has_unsaved_code: bool) {
    let (lesson, step) = (cx.study.lesson(), cx.study.step());
    let note = |ui: &mut Ui, words: &str| drop(ui.label(RichText::new(words).small().weak()));
    let count = match step.expects.len() {
        0 => String::new(),
        1 => "1 claim. ".into(),
        many => format!("{many} claims. "),
    };
    let pinned =
        cx.results.trace().zip(cx.results.main.as_ref()).filter(|_| cx.view.pin.is_some() && !has_unsaved_code);
    let Some((trace, main)) = pinned else {
        return note(
            ui,
            &format!(
                "{count}To claim a value, {}pin a pixel.",
                if has_unsaved_code { "save the step and " } else { "" }
            ),
        );
    };
    note(ui, &format!("{count}Click a value to claim it:"));
    ui.horizontal_wrapped(|ui| {
        for (value, numbers) in last_values(trace) {
            let (name, numbers) = (
                if value.is_empty() { "colour" } else { value },
                Vec::from_iter(numbers.into_iter().map(widgets::short_number)),
            );
            let button = ui.button(RichText::new(name).monospace()).on_hover_text(numbers.join(", "));
            if button.accessible_name(format!("Claim {name}")).clicked() {
                let pixel = crate::authoring::checked_pixel(lesson, trace.pixel, main.scene.canvas);
                let time =
                    if cx.results.moves(false) { (cx.study.clock.seconds() * 100.0).round() / 100.0 } else { 0.0 };
                cx.actions.push(Action::Claim(ClaimRequest {
                    step: step.id.clone(),
                    value: value.into(),
                    pixel,
                    size: lesson.default_size(),
                    time,
                }));
            }
        }
    });
}
