//! One slider: its range, its step and its value.

use serde::{Deserialize, Serialize};

use crate::{
    glsl::literal::{Literal, Scalar, Shape},
    lesson::Param,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub name: String,
    pub param: Param,
    pub shape: Shape,
    pub value: Vec<f32>,
    /// Nothing for a uniform.
    pub literal: Option<Literal>,
    /// Whether a `// slider:` comment makes it. Its value then lives in the text alone.
    pub is_in_text: bool,
}

impl Control {
    pub fn label(&self) -> &str {
        self.param.label.as_deref().unwrap_or(&self.name)
    }

    pub fn is_color(&self) -> bool {
        self.shape == Shape { scalar: Scalar::Float, width: 3 } && self.param.min.is_none() && self.param.max.is_none()
    }

    /// The slider's ends. One that the lesson leaves open lies comfortably beyond `written`, the step's own value.
    pub fn range(&self, written: &[f32]) -> (f32, f32) {
        let presets = self.param.presets.iter().flat_map(|preset| preset.as_slice());
        let (low, high) =
            written.iter().chain(presets).fold((0.0_f32, 0.0_f32), |(low, high), &n| (low.min(n), high.max(n)));
        let unit = if matches!(self.shape.scalar, Scalar::Int | Scalar::Uint) { 10.0 } else { 1.0 };
        let beyond = |value: f32| if value <= unit { unit } else { (2.0 * value).min(f32::MAX) };
        let open_min = if low < 0.0 { -beyond(-low) } else { 0.0 };
        let min = self.param.min.unwrap_or(self.param.max.map_or(open_min, |max| open_min.min(max - unit)));
        (min, self.param.max.unwrap_or(beyond(high).max(min + unit)))
    }

    /// What the slider moves by, if not smoothly.
    pub fn step(&self) -> Option<f32> {
        self.param.step.or((self.shape.scalar != Scalar::Float).then_some(1.0))
    }
}
