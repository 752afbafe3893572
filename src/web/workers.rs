//! Runs the window's workers as web workers. One that exhausts the compiler, or loses its context, is replaced.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    time::Duration,
};

use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

use super::{
    engine_worker::Message,
    page::{WebPage, after, listen},
    picture_first::PictureFirst,
};
use crate::{
    gpu::{FORMAT, Gpu},
    ui::work::{Delivery, Envelope, Report, Services, StartReason, WorkerLink, Workers, wake},
    wire,
};

/// After a GPU's reset, a browser gives out no new contexts for a moment.
const RETRY_DELAY: Duration = Duration::from_millis(300);

/// What all of a page's workers share.
pub struct WebWorkers {
    page: WebPage,
    /// The checksums of the compile jobs that have crashed a worker or timed out.
    exhausting: RefCell<Vec<u32>>,
    has_any_worked: Cell<bool>,
    pub picture_first: PictureFirst,
}

impl WebWorkers {
    pub fn new(page: WebPage) -> Rc<Self> {
        Rc::new(Self {
            picture_first: PictureFirst::new(page.clone()),
            page,
            exhausting: RefCell::default(),
            has_any_worked: Cell::new(false),
        })
    }
}

impl Workers for Rc<WebWorkers> {
    fn start(&self, services: &Services, _: StartReason) -> Box<dyn WorkerLink> {
        let (context, gpu, all) = (services.context.clone(), services.gpu.clone(), self.clone());
        let slot = Rc::new(WorkerSlot { context, gpu, all, state: RefCell::default() });
        slot.worker();
        Box::new(slot)
    }
}

/// Holds one web worker, and replaces it when it fails.
struct WorkerSlot {
    context: egui::Context,
    gpu: Gpu,
    all: Rc<WebWorkers>,
    state: RefCell<SlotState>,
}

#[derive(Default)]
struct SlotState {
    worker: Option<TerminateOnDrop>,
    last_request: Option<js_sys::Uint8Array>,
    /// The checksum of the running compile job. `jobs` counts starts and ends, so that an outdated timeout is ignored.
    job: Option<u32>,
    jobs: u64,
    reports: VecDeque<(Report, Option<Picture>)>,
}

struct TerminateOnDrop(web_sys::Worker);

impl Drop for TerminateOnDrop {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

/// A worker's picture: its bitmap, or the canvas that has taken that over.
struct Picture(wgpu::ExternalImageSource);

impl Drop for Picture {
    fn drop(&mut self) {
        // Its GPU memory would otherwise wait for the garbage collector.
        if let wgpu::ExternalImageSource::ImageBitmap(bitmap) = &self.0 {
            bitmap.close();
        }
    }
}

impl WorkerSlot {
    /// The worker, which is started if there is none.
    fn worker(self: &Rc<Self>) -> web_sys::Worker {
        let start = || {
            let worker = self.all.page.start_worker(self.all.exhausting.borrow().clone());
            let [hearing, failing] = [(); 2].map(|()| Rc::downgrade(self));
            listen(&worker, "message", move |event: web_sys::MessageEvent| {
                hearing.upgrade().inspect(|slot| slot.on_message(event.data().unchecked_ref()));
            });
            listen(&worker, "error", move |event: web_sys::Event| {
                event.prevent_default();
                failing.upgrade().inspect(Self::on_failure);
            });
            TerminateOnDrop(worker)
        };
        self.state.borrow_mut().worker.get_or_insert_with(start).0.clone()
    }

    fn on_message(self: &Rc<Self>, parts: &js_sys::Array) {
        let bitmap = parts.get(1).dyn_into().ok();
        match wire::decode(&js_sys::Uint8Array::new(&parts.get(0)).to_vec()) {
            Ok(Message::Report(report)) => self.deliver(*report, bitmap),
            Ok(Message::Compiler(begun)) => {
                let mut state = self.state.borrow_mut();
                (state.job, state.jobs) = (begun.map(|begun| begun.0), state.jobs + 1);
                let (slot, nth) = (Rc::downgrade(self), state.jobs);
                let check =
                    move || _ = slot.upgrade().filter(|slot| slot.state.borrow().jobs == nth).inspect(Self::on_failure);
                if let Some((_, limit)) = begun {
                    after(limit, check);
                }
            }
            _ if self.all.has_any_worked.get() => self.replace(RETRY_DELAY),
            _ => self.all.page.fail("a worker cannot get a WebGL 2 context"),
        }
    }

    fn deliver(&self, report: Report, bitmap: Option<ImageBitmap>) {
        self.all.has_any_worked.set(true);
        let preview = self.all.picture_first.note(&report, bitmap.as_ref());
        let source = preview.map(wgpu::ExternalImageSource::HTMLCanvasElement);
        let picture = source.or(bitmap.map(wgpu::ExternalImageSource::ImageBitmap)).map(Picture);
        if report.needs_repaint() {
            wake(&self.context);
        }
        let mut state = self.state.borrow_mut();
        if matches!(report, Report::DeviceLost) {
            state.worker = None;
        }
        state.reports.push_back((report, picture));
    }

    /// Called when the worker has crashed, or its compile has timed out.
    fn on_failure(self: &Rc<Self>) {
        let job = self.state.borrow_mut().job.take();
        match job {
            Some(job) => {
                self.all.exhausting.borrow_mut().push(job);
                self.replace(Duration::ZERO);
            }
            None if self.all.has_any_worked.get() => self.deliver(Report::DeviceLost, None),
            None => self.all.page.fail("a worker cannot start"),
        }
    }

    /// Gives the last request to a new worker.
    fn replace(self: &Rc<Self>, delay: Duration) {
        let mut state = self.state.borrow_mut();
        (state.worker, state.job, state.jobs) = (None, None, state.jobs + 1);
        let slot = Rc::downgrade(self);
        after(delay, move || _ = slot.upgrade().inspect(Self::post));
    }

    fn post(self: &Rc<Self>) {
        let worker = self.worker();
        self.state.borrow().last_request.iter().for_each(|request| _ = worker.post_message(request));
    }

    fn texture(&self, Picture(source): &Picture) -> wgpu::Texture {
        let texture = self.gpu.target([source.width(), source.height()], FORMAT);
        let source =
            wgpu::CopyExternalImageSourceInfo { source: source.clone(), origin: wgpu::Origin2d::ZERO, flip_y: false };
        let destination = texture.as_image_copy().to_tagged(wgpu::PredefinedColorSpace::Srgb, false);
        self.gpu.queue.copy_external_image_to_texture(&source, destination, texture.size());
        // The copy is made at the submission, which must come before the bitmap is closed.
        self.gpu.submit(None);
        texture
    }
}

impl WorkerLink for Rc<WorkerSlot> {
    fn send(&mut self, request: Envelope) {
        self.state.borrow_mut().last_request = wire::encode(&request).ok().map(|bytes| bytes[..].into());
        self.post();
    }

    fn receive(&mut self) -> Option<Delivery> {
        let (report, picture) = self.state.borrow_mut().reports.pop_front()?;
        Some((report, picture.map(|picture| self.texture(&picture))))
    }
}
