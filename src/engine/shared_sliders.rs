//! The rule for which of a learner's slider values pass from one step to the next.

use crate::gpu::Settings;

/// Whether a step keeps the learner's value of a slider, given the lesson's own values `before` and `after` it.
/// A step that changes the number must show that change, so it does not.
pub fn step_keeps_slider(name: &str, before: &Settings, after: &Settings) -> bool {
    before.get(name) == after.get(name)
}
