//! What a worker does, on any host. It works in short steps, and its host hands it any new request between two of them.

use super::{
    analyser::Analyser,
    protocol::{Envelope, Report, WorkRequest},
    render_loop::RenderLoop,
    sink::{ReportSink, StepResult},
};
use crate::{engine::Engine, project::Blob, publish::video::Frame};

const KEPT_IMAGES: usize = 16;

pub struct Executor {
    pub engine: Engine,
    request: Option<Envelope>,
    render_loop: RenderLoop,
    analyser: Analyser,
    /// The images of the latest requests, whose bytes need not be sent again.
    images: Vec<Blob>,
    /// The lesson that the engine has last worked on.
    lesson: String,
}

impl Executor {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            request: None,
            render_loop: RenderLoop::default(),
            analyser: Analyser::default(),
            images: Vec::new(),
            lesson: String::new(),
        }
    }

    pub fn accept(&mut self, envelope: Envelope) {
        for image in envelope.request.images().filter(|image| image.bytes().is_some()) {
            self.images.retain(|old| old != image);
            self.images.push(image.clone());
        }
        self.images.drain(..self.images.len().saturating_sub(KEPT_IMAGES.max(envelope.request.images().count())));
        if let Some(lesson) = envelope.request.lesson().filter(|&lesson| lesson != self.lesson) {
            self.lesson = lesson.into();
            self.render_loop.stop_sharpening();
            self.engine.forget();
        }
        // Unlike pictures, analysis is never prefetched, so another step's pipelines are of no use.
        if let WorkRequest::Analyse(analysis) = &envelope.request
            && !self.analyser.is_about(&analysis.subject)
        {
            self.engine.forget_software_pipelines();
        }
        self.request = Some(envelope);
    }

    pub fn is_busy(&self) -> bool {
        self.request.is_some()
    }

    /// Does one step of the current request.
    pub fn step(&mut self, sink: &dyn ReportSink) {
        let (Some(Envelope { number, request, .. }), engine) = (&self.request, &self.engine) else { return };
        let missing = Vec::from_iter(request.images().filter(|image| image.bytes().is_none()).cloned());
        if !missing.is_empty() {
            self.request = None;
            return sink.send(engine, Report::Missing(missing), None);
        }
        let last = |report| {
            sink.send(engine, report, None);
            StepResult::Done
        };
        let step = match request {
            WorkRequest::Render(pictures) => self.render_loop.step(engine, pictures, &mut self.analyser, sink),
            WorkRequest::Analyse(analysis) => self.analyser.step(engine, analysis, sink),
            WorkRequest::Snapshot(scene) => {
                last(Report::Snapshot(engine.picture(&scene.sketch, scene.canvas, &scene.inputs)))
            }
            WorkRequest::Frames(scene, frames) => {
                let frame =
                    |inputs| engine.picture(&scene.sketch, scene.canvas, inputs).map(|picture| Frame::of(&picture));
                frames.iter().for_each(|inputs| sink.send(engine, Report::Frame(frame(inputs)), None));
                StepResult::Done
            }
            WorkRequest::Export(piece, format) => last(Report::Exported(piece.export(engine, *format))),
            WorkRequest::Probe(scene, pixel) => {
                last(Report::Probed(engine.trace(&scene.sketch, scene.canvas, &scene.inputs, *pixel)))
            }
            WorkRequest::Try(compile_checks) => {
                last(Report::Tried(crate::authoring::run_compile_checks(engine.compiler(), compile_checks)))
            }
            WorkRequest::Mark(job) => last(Report::Marked(job.run(engine))),
        };
        if step == StepResult::Done {
            sink.send(engine, Report::Done(*number), None);
            self.request = None;
        }
    }
}
