//! A request to turn a pinned pixel's value into a claim in the lesson.

use indexmap::IndexMap;

use super::amendment::PendingAmendment;
use crate::{
    authoring::Amendment,
    diagnostic::Diagnostic,
    gpu::{Number, Size, Trace},
};

/// A longer value, such as an array, makes a poor claim.
const MOST_NUMBERS: usize = 4;

/// The value is probed again at the size that `check` uses, since a value in pixels differs from the one on screen.
#[derive(Clone)]
pub struct ClaimRequest {
    pub step: String,
    /// Empty for the colour.
    pub value: String,
    pub pixel: [u32; 2],
    pub size: Size,
    pub time: f32,
}

pub fn last_values(trace: &Trace) -> IndexMap<&str, Vec<Number>> {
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
