//! What a worker does, wherever it runs. It works in short steps, and its host hands it any new order between two.

use super::{
    analysing::Analysing,
    painting::PaintLoop,
    protocol::{Numbered, Order, Report},
};
use crate::{engine::Engine, project::Blob, publish::video::Frame};

const KEPT_IMAGES: usize = 16;

/// A worker's way back to the window.
pub trait Outbox {
    /// `texture` is on the engine's device.
    fn send(&self, engine: &Engine, report: Report, texture: Option<wgpu::Texture>);

    /// Whether a newer order is waiting. A host that cannot tell in the middle of a step says no.
    fn has_news(&self) -> bool {
        false
    }
}

/// Whether a step found anything to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Worked,
    Done,
}

pub struct Routine {
    pub engine: Engine,
    order: Option<Numbered>,
    painting: PaintLoop,
    analysing: Analysing,
    /// The images of the latest orders, whose bytes need not be sent again.
    images: Vec<Blob>,
}

impl Routine {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            order: None,
            painting: PaintLoop::default(),
            analysing: Analysing::default(),
            images: Vec::new(),
        }
    }

    pub fn accept(&mut self, order: Numbered) {
        for image in order.order.images().filter(|image| image.bytes().is_some()) {
            self.images.retain(|old| old != image);
            self.images.push(image.clone());
        }
        self.images.drain(..self.images.len().saturating_sub(KEPT_IMAGES.max(order.order.images().count())));
        self.order = Some(order);
    }

    pub fn is_busy(&self) -> bool {
        self.order.is_some()
    }

    /// Does one piece of the order in hand.
    pub fn step(&mut self, outbox: &dyn Outbox) {
        let (Some(Numbered { number, order, .. }), engine) = (&self.order, &self.engine) else { return };
        let missing = Vec::from_iter(order.images().filter(|image| image.bytes().is_none()).cloned());
        if !missing.is_empty() {
            self.order = None;
            return outbox.send(engine, Report::Missing(missing), None);
        }
        let last = |report| {
            outbox.send(engine, report, None);
            Step::Done
        };
        let step = match order {
            Order::Paint(pictures) => self.painting.step(engine, pictures, &mut self.analysing, outbox),
            Order::Analyse(analysis) => self.analysing.step(engine, analysis, outbox),
            Order::Snapshot(scene) => {
                last(Report::Snapshot(engine.picture(&scene.sketch, scene.canvas, &scene.inputs)))
            }
            Order::Frames(scene, frames) => {
                let frame =
                    |inputs| engine.picture(&scene.sketch, scene.canvas, inputs).map(|picture| Frame::of(&picture));
                frames.iter().for_each(|inputs| outbox.send(engine, Report::Frame(frame(inputs)), None));
                Step::Done
            }
            Order::Export(piece, format) => last(Report::Exported(piece.export(engine, *format))),
            Order::Probe(scene, pixel) => {
                last(Report::Probed(engine.trace(&scene.sketch, scene.canvas, &scene.inputs, *pixel)))
            }
            Order::Try(trials) => last(Report::Tried(crate::authoring::run_compile_checks(engine.compiler(), trials))),
            Order::Mark(job) => last(Report::Marked(job.run(engine))),
        };
        if step == Step::Done {
            outbox.send(engine, Report::Done(*number), None);
            self.order = None;
        }
    }
}
