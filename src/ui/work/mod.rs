//! The workers that compile and draw for the window. The window sends requests and receives reports, and shares nothing
//! else with them, so the host can run each on a thread, in a process, or in a web worker.

mod analyser;
mod analysis_client;
mod executor;
mod protocol;
mod render_client;
mod render_loop;
mod sink;
mod worker;

pub use analysis_client::AnalysisClient;
pub use executor::Executor;
pub use protocol::{
    Analysis, AnalysisAnswer, AnalysisResults, Answered, Delivery, Envelope, GradeQuestion, ImageBytes, PictureKey,
    PictureKind, PlotAnswer, PlotQuestion, ProbeQuestion, RenderRequest, Report, Scene, ThumbnailRequest,
    UndefinedMaths, WorkRequest,
};
pub use render_client::{CachedPicture, PictureCache, RenderClient};
pub use sink::ReportSink;
pub use worker::{Services, StartReason, Worker, WorkerLink, Workers, wake};
