//! Which of three layouts the window has, for its size.

use egui::Vec2;

/// assets/site/site.css uses the same sizes for the HTML that is shown while the player loads.
const WIDE: f32 = 700.0;

const LEAST_FOR_TWO: f32 = 560.0;

const TALL: f32 = 480.0;

/// The least height of a touch target.
const FINGER: f32 = 34.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FormFactor {
    /// Panes side by side under a bar.
    #[default]
    Wide,
    /// The panel beside the stage, as in a blog's frame: the text and the code scroll as one.
    Small,
    /// The stage above the panel, as on a phone.
    Tall,
}

impl FormFactor {
    pub fn of(size: Vec2) -> Self {
        match size {
            Vec2 { x, y } if x >= WIDE && y >= TALL => Self::Wide,
            Vec2 { x, y } if x >= WIDE || (x >= LEAST_FOR_TWO && x > y) => Self::Small,
            _ => Self::Tall,
        }
    }

    /// The height of a row of controls.
    pub fn row(self) -> f32 {
        if self == Self::Tall { FINGER } else { 24.0 }
    }
}
