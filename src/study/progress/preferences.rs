//! The learner's settings, which are saved with their progress.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub exercises: bool,
    pub diff: bool,
    /// Whether the asides for people who have never programmed are open.
    pub basics: bool,
    pub panes: Panes,
    pub theme: Theme,
    pub zoom: f32,
    /// In logical pixels.
    pub window: [u32; 2],
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            exercises: true,
            diff: true,
            basics: true,
            panes: Panes::default(),
            theme: Theme::System,
            zoom: 1.0,
            window: [1280, 720],
        }
    }
}

/// How a wide window is divided. The picture takes what the text and the code leave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panes {
    pub text: Pane,
    pub code: Pane,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pane {
    /// Of the window's width.
    pub share: f32,
    pub is_folded: bool,
}

impl Default for Panes {
    fn default() -> Self {
        Self { text: Pane { share: 0.24, is_folded: false }, code: Pane { share: 0.375, is_folded: false } }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}
