//! The window's end of one worker, and how a host provides workers. One that is stuck compiling code that is no longer
//! needed is replaced.

use std::{collections::HashSet, rc::Rc, sync::Arc, time::Duration};

use web_time::Instant;

use super::protocol::{Delivery, Envelope, ImageBytes, Report, WorkRequest};
use crate::gpu::Gpu;

/// How long an obsolete compile may block a worker before that is replaced. Starting a worker takes much of this time.
const STUCK_TIMEOUT: Duration = Duration::from_millis(600);

/// The channel to a running worker. Dropping it ends the worker or, for a stuck thread, abandons it.
pub trait WorkerLink {
    fn send(&mut self, request: Envelope);
    /// Never blocks. The link wakes the window for a report that `needs_repaint`.
    fn receive(&mut self) -> Option<Delivery>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartReason {
    First,
    /// In place of one that was stuck. The next may get stuck too, so it should be one that can really be ended.
    Replacement,
}

pub struct Worker {
    services: Services,
    /// It starts with the first request.
    link: Option<Box<dyn WorkerLink>>,
    last: Option<WorkRequest>,
    /// The numbers of the last request that was sent, and of the last that was done.
    sent: u64,
    done: u64,
    /// The checksum of the pipeline that it is compiling, and when the window learnt of that.
    compiling: Option<(u32, Instant)>,
    /// The checksums of the pipelines whose compiling was given up.
    pub stalled_compiles: HashSet<u32>,
    /// The code that it was running when it lost its device. The owner takes it.
    pub lost_code: Option<Arc<str>>,
}

impl Worker {
    pub fn new(services: &Services) -> Self {
        let (link, last, sent, done, compiling, stalled_compiles, lost_code) = Default::default();
        Self { services: services.clone(), link, last, sent, done, compiling, stalled_compiles, lost_code }
    }

    /// Starts the worker before there is a request, since that takes time.
    pub fn start(&mut self) -> &mut dyn WorkerLink {
        let services = &self.services;
        &mut **self.link.get_or_insert_with(|| services.workers.start(services, StartReason::First))
    }

    /// `is_waited_for` says that the learner has not yet got what the request asks for first.
    pub fn send(&mut self, request: WorkRequest, is_waited_for: bool) {
        if is_waited_for {
            self.replace_if_stuck(&request);
        }
        if self.last.as_ref() != Some(&request) {
            self.sent += 1;
            let envelope = Envelope { image_bytes: Vec::new(), number: self.sent, request: request.clone() };
            self.start().send(envelope);
            self.last = Some(request);
        }
        // `Report::Compiling` does not wake the window, so it polls to notice a stuck worker.
        if is_waited_for && !self.is_idle() {
            self.services.context.request_repaint_after(STUCK_TIMEOUT / 2);
        }
    }

    /// Sends a request even if it equals the last one.
    pub fn resend(&mut self, request: WorkRequest) {
        self.last = None;
        self.send(request, false);
    }

    fn replace_if_stuck(&mut self, request: &WorkRequest) {
        let Some((checksum, since)) = self.compiling else { return };
        if since.elapsed() > STUCK_TIMEOUT
            && request.awaited_sketches().iter().all(|sketch| sketch.pipeline_checksum() != checksum)
        {
            self.stalled_compiles.insert(checksum);
            self.link = Some(self.services.workers.start(&self.services, StartReason::Replacement));
            (self.last, self.compiling) = (None, None);
        }
    }

    /// The next report for the owner. Those about the worker's own state are handled here.
    pub fn receive(&mut self) -> Option<Delivery> {
        loop {
            match self.link.as_mut()?.receive()? {
                (Report::Compiling(checksum), _) => {
                    self.compiling = checksum.map(|checksum| (checksum, Instant::now()))
                }
                (Report::Done(number), _) => self.done = number,
                (Report::Missing(mut images), _) => {
                    images.sort_by_key(|image| u64::from(image.clone()));
                    images.dedup();
                    if let Some(request) = self.last.clone().filter(|_| !self.is_idle()) {
                        let envelope = Envelope {
                            image_bytes: images.into_iter().map(ImageBytes).collect(),
                            number: self.sent,
                            request,
                        };
                        self.start().send(envelope);
                    }
                }
                (Report::DeviceLost, _) => {
                    self.lost_code = self.running_code();
                    (self.last, self.compiling, self.done) = (None, None, self.sent);
                }
                delivery => return Some(delivery),
            }
        }
    }

    /// The code that the worker is running, and so the likely cause if the device is lost now.
    pub fn running_code(&self) -> Option<Arc<str>> {
        let request = self.last.as_ref().filter(|_| !self.is_idle());
        self.lost_code.clone().or_else(|| Some(request?.awaited_sketches().first()?.whole_text()))
    }

    pub fn is_idle(&self) -> bool {
        self.done == self.sent
    }
}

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
