//! What a worker's loops share: the way to send reports, and the result of one step.

use super::protocol::Report;
use crate::engine::Engine;

/// A worker's way back to the window.
pub trait ReportSink {
    /// `texture` is on the engine's device.
    fn send(&self, engine: &Engine, report: Report, texture: Option<wgpu::Texture>);

    /// Whether a newer request is waiting. A host that cannot tell in the middle of a step says no.
    fn has_newer_request(&self) -> bool {
        false
    }
}

/// Whether a step found anything to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StepResult {
    Worked,
    Done,
}
