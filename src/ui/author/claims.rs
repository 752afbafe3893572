//! The pinned pixel's values, each of which one click makes a claim that `check` holds the lesson to.

use egui::{RichText, Ui};
use indexmap::IndexMap;

use super::PendingAmendment;
use crate::{
    authoring::Amendment,
    diagnostic::Diagnostic,
    gpu::{Number, Size, Trace},
    ui::{
        state::{Action, ViewContext},
        widgets,
    },
};

/// A longer value, such as an array, makes a poor claim.
const MOST_NUMBERS: usize = 4;

/// It is read again on the canvas that `check` uses, where a value in pixels is another than on screen.
#[derive(Clone)]
pub struct ClaimRequest {
    pub step: String,
    /// Empty for the colour.
    pub value: String,
    pub pixel: [u32; 2],
    pub size: Size,
    pub time: f32,
}

fn last_values(trace: &Trace) -> IndexMap<&str, Vec<Number>> {
    let assigned = trace
        .assignments()
        .filter(|(_, name, numbers)| *name != trace.compiled.color_name && numbers.len() <= MOST_NUMBERS);
    let color = trace.color.map(|color| ("", Vec::from_iter(color[..3].iter().copied().map(Number::Float))));
    assigned.map(|(_, name, numbers)| (name, numbers.to_vec())).filter(|_| !trace.is_cut).chain(color).collect()
}

impl ClaimRequest {
    pub fn answered(self, trace: &Trace) -> Result<PendingAmendment, Diagnostic> {
        let missing = || {
            Diagnostic::error(format!("`{}` is not computed at that place on the canvas of `check`", self.value))
                .hint("pin a pixel further from an edge")
        };
        let numbers = last_values(trace)
            .get(&*self.value)
            .ok_or_else(missing)?
            .iter()
            .map(|number| number.as_f32().into())
            .collect();
        let Self { step, value, pixel, size, time } = self;
        Ok(PendingAmendment::new(
            vec![Amendment::Claim { step: step.clone(), value, pixel, size, time, numbers }],
            step,
        ))
    }
}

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
                Vec::from_iter(numbers.into_iter().map(widgets::brief)),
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
