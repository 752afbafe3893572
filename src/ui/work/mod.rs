//! The workers that compile and draw for the window. The window leaves orders and picks up reports, and shares nothing
//! else with them, so the host can run each on a thread, in a process, or in a browser's worker.

mod analyser;
mod analysis_client;
mod executor;
mod protocol;
mod render_client;
mod render_loop;
mod worker;

use std::{rc::Rc, time::Duration};

pub use analysis_client::AnalysisClient;
pub use executor::{Executor, ReportSink};
pub use protocol::{
    Analysis, AnalysisAnswer, Answered, Delivery, Envelope, Findings, GradeQuestion, ImageBytes, PictureKey,
    PictureKind, PlotAnswer, PlotQuestion, ProbeQuestion, RenderRequest, Report, Scene, ThumbnailRequest,
    UndefinedMaths, WorkRequest,
};
pub use render_client::{CachedPicture, PictureCache, RenderClient};
pub use worker::{StartReason, Worker, WorkerLink};

use crate::gpu::Gpu;

/// What the window needs of its host to get pictures.
#[derive(Clone)]
pub struct Services {
    pub context: egui::Context,
    /// The device that the window draws with.
    pub gpu: Gpu,
    pub workers: Rc<dyn Workers>,
}

pub trait Workers {
    fn start(&self, services: &Services, start: StartReason) -> Box<dyn WorkerLink>;
}

/// Asks for one frame. With no delay at all, egui would run two.
pub fn wake(context: &egui::Context) {
    context.request_repaint_after(Duration::from_nanos(1));
}
