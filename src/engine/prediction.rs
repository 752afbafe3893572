//! The choices of a prediction: the step's picture among its slips'.

use super::Sketch;
use crate::{
    gpu::{Inputs, Settings},
    lesson::{Lesson, Step},
};

/// The choices are stills of this frame, 1.5 seconds in, and of this height.
const FRAME: u32 = 90;
pub const HEIGHT: u32 = 126;

#[derive(Debug)]
pub struct Choice {
    pub sketch: Sketch,
    /// An index into the step's slips. `None` for the right choice.
    pub slip: Option<usize>,
}

pub fn inputs() -> Inputs {
    Inputs::default().in_frame(FRAME)
}

/// In an order that says nothing of which is right, and is the same for everyone.
pub fn choices(lesson: &Lesson, step: &Step) -> Vec<Choice> {
    let sketch =
        |parts: &[_]| Sketch::of_parts(parts, &Default::default(), &lesson.assets, &lesson.params, &Settings::new());
    let slips = step.slips.iter().enumerate();
    let mut all =
        Vec::from_iter(slips.map(|(index, slip)| Choice { sketch: sketch(&slip.parts(step)), slip: Some(index) }));
    let place = crc32fast::hash(format!("{}/{}", lesson.id, step.id).as_bytes()) as usize % (all.len() + 1);
    all.insert(place, Choice { sketch: sketch(&step.parts()), slip: None });
    all
}
