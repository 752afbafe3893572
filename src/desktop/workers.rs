//! Runs the window's workers: each on a thread or, once a thread has got stuck in a driver, in a process. A stuck
//! thread can only be abandoned, and goes on using a core; a process can be killed.

use std::{
    cell::RefCell,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    process::{Child, Command, Stdio},
    rc::Rc,
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use crate::{
    engine::{Engine, Sketch},
    gpu::{FORMAT, Gpu, Size},
    native,
    shader::{Compiler, STACK_BYTES},
    ui::work::{Delivery, Envelope, Executor, Report, ReportSink, Services, StartReason, WorkerLink, Workers, wake},
    wire,
};

/// The argument that makes the program `serve`.
pub const SERVE_ARGUMENT: &str = "--serve-worker";
/// A worker that has been idle for this long returns its free memory to the system.
const REST: Duration = Duration::from_secs(1);

/// Delivers a report. A texture comes with the device that it is on.
type Deliver = Arc<dyn Fn(Report, Option<(&Gpu, wgpu::Texture)>) + Send + Sync>;

pub fn services(context: egui::Context, gpu: Gpu, compiler: Arc<Compiler>) -> Services {
    super::fonts::fall_back_on_system(&context);
    Services { context, gpu, workers: Rc::new(Desktop(compiler)) }
}

struct Desktop(Arc<Compiler>);

impl Workers for Desktop {
    fn start(&self, services: &Services, start: StartReason) -> Box<dyn WorkerLink> {
        let ((requests, inbox), (sink, reports)) = (mpsc::channel(), mpsc::channel());
        let (context, viewer, compiler) = (services.context.clone(), services.gpu.clone(), self.0.clone());
        let deliver = move |report: Report, texture| {
            let needs_repaint = report.needs_repaint();
            if sink.send((report, texture)).is_ok() && needs_repaint {
                wake(&context);
            }
        };
        _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match start {
            StartReason::First => on_this_thread(&inbox, compiler, viewer, deliver),
            StartReason::Replacement => through_processes(&inbox, &compiler, &viewer, deliver),
        });
        Box::new(Channels { requests, reports })
    }
}

struct Channels {
    requests: mpsc::Sender<Envelope>,
    reports: mpsc::Receiver<Delivery>,
}

impl WorkerLink for Channels {
    fn send(&mut self, request: Envelope) {
        _ = self.requests.send(request);
    }

    fn receive(&mut self) -> Option<Delivery> {
        self.reports.try_recv().ok()
    }
}

fn on_this_thread(
    inbox: &mpsc::Receiver<Envelope>,
    compiler: Arc<Compiler>,
    viewer: Gpu,
    deliver: impl Fn(Report, Option<wgpu::Texture>) + Send + Sync + 'static,
) {
    let shared = viewer.clone();
    let engine =
        || Engine::new(compiler.clone(), (shared.is_shareable() && shared.failure().is_none()).then(|| shared.clone()));
    let hand_over: Deliver =
        Arc::new(move |report, drawn| match drawn.map(|(gpu, texture)| gpu.hand_over(texture, &viewer)).transpose() {
            Ok(texture) => deliver(report, texture),
            Err(_) => deliver(Report::DeviceLost, None),
        });
    work(inbox, &engine, &hand_over);
}

struct RequestQueue<'a> {
    inbox: &'a mpsc::Receiver<Envelope>,
    newest: RefCell<Option<Envelope>>,
    deliver: &'a Deliver,
    /// When the last compile began or ended, until the memory that it left has been released.
    last_compile: &'a Mutex<Option<Instant>>,
}

impl RequestQueue<'_> {
    /// Fails once the window has dropped its end.
    fn refresh(&self) -> Result<(), mpsc::RecvError> {
        loop {
            match self.inbox.try_recv() {
                Ok(request) => *self.newest.borrow_mut() = Some(request),
                Err(mpsc::TryRecvError::Empty) => return Ok(()),
                Err(mpsc::TryRecvError::Disconnected) => return Err(mpsc::RecvError),
            }
        }
    }

    /// The newest request. Unless the worker `is_busy`, it waits for one.
    fn take(&self, is_busy: bool) -> Result<Option<Envelope>, mpsc::RecvError> {
        let last_compile = || self.last_compile.lock().unwrap_or_else(PoisonError::into_inner);
        let release = || {
            *last_compile() = None;
            native::release_free_memory();
        };
        // The worker of a shader that plays never rests.
        if last_compile().is_some_and(|last| last.elapsed() > REST) {
            release();
        }
        if !is_busy && self.newest.borrow().is_none() {
            let first = self.inbox.recv_timeout(REST).or_else(|_| {
                release();
                self.inbox.recv()
            });
            *self.newest.borrow_mut() = Some(first?);
        }
        self.refresh().map(|()| self.newest.take())
    }
}

impl ReportSink for RequestQueue<'_> {
    fn send(&self, engine: &Engine, report: Report, texture: Option<wgpu::Texture>) {
        // Results from a failed device say nothing about the shader, and are dropped.
        if !engine.is_broken() {
            (self.deliver)(report, texture.and_then(|texture| Some((engine.gpu().ok()?, texture))));
        }
    }

    fn has_newer_request(&self) -> bool {
        self.refresh().is_err() || self.newest.borrow().is_some()
    }
}

/// Works until the requests end. A failed device is replaced.
fn work(inbox: &mpsc::Receiver<Envelope>, engine: &dyn Fn() -> Engine, deliver: &Deliver) {
    let last_compile = Arc::new(Mutex::new(None));
    let executor = || {
        let (deliver, last_compile) = (deliver.clone(), last_compile.clone());
        let observer = move |sketch: Option<&Sketch>| {
            _ = last_compile.lock().map(|mut last| last.replace(Instant::now()));
            deliver(Report::Compiling(sketch.map(Sketch::pipeline_checksum)), None);
        };
        Executor::new(engine().observed_by(Arc::new(observer)))
    };
    let (queue, mut current) =
        (RequestQueue { inbox, newest: RefCell::default(), deliver, last_compile: &last_compile }, executor());
    while let Ok(request) = queue.take(current.is_busy()) {
        request.into_iter().for_each(|request| current.accept(request));
        // wgpu reports some failures of a device by a panic.
        if catch_unwind(AssertUnwindSafe(|| current.step(&queue))).is_err() || current.engine.is_broken() {
            current = executor();
            deliver(Report::DeviceLost, None);
        }
    }
}

/// A report as it crosses a pipe. If it has a picture's size and stride, that picture's bytes follow.
type Piped = (Report, Option<(Size, usize)>);

/// Works on the requests from the standard input until that closes.
pub fn serve() -> io::Result<()> {
    native::share_one_heap();
    let (requests, inbox) = mpsc::channel();
    let deliver: Deliver = Arc::new(|report, drawn| {
        let (report, pixels) = match drawn.map(|(gpu, texture)| gpu.read(&texture)).transpose() {
            Ok(pixels) => (report, pixels),
            Err(_) => (Report::DeviceLost, None),
        };
        let piped: Piped = (report, pixels.as_ref().map(|pixels| (pixels.size, pixels.stride())));
        let output = &mut io::stdout().lock();
        _ = wire::send(output, &piped)
            .and_then(|()| pixels.map_or(Ok(()), |pixels| wire::send_bytes(output, pixels.bytes())));
    });
    let compiler = Arc::new(Compiler::of_this_program());
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || work(&inbox, &|| Engine::new(compiler.clone(), None), &deliver))?;
    // Reading goes on while the driver compiles, so this process ends with its parent whatever it is doing.
    while let Ok(request) = wire::receive(&mut io::stdin()) {
        _ = requests.send(request);
    }
    Ok(())
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Passes the requests to a process, and to a new one if that has crashed.
fn through_processes(
    inbox: &mpsc::Receiver<Envelope>,
    compiler: &Compiler,
    viewer: &Gpu,
    deliver: impl Fn(Report, Option<wgpu::Texture>) + Sync,
) {
    let pass_on = |output: &mut dyn io::Read| -> io::Result<()> {
        let mut output = io::BufReader::new(output);
        loop {
            let (report, picture): Piped = wire::receive(&mut output)?;
            let upload = |(size, stride)| {
                wire::receive_bytes(&mut output).map(|bytes| viewer.upload(size, FORMAT, &bytes, stride))
            };
            deliver(report, picture.map(upload).transpose()?);
        }
    };
    let mut next = inbox.recv().ok();
    while let Some(first) = next.take() {
        let mut command = Command::new(compiler.program());
        command.arg(SERVE_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let Ok(mut child) = command.spawn().map(KillOnDrop) else { return };
        let Some((mut input, mut output)) = child.0.stdin.take().zip(child.0.stdout.take()) else { return };
        thread::scope(|scope| {
            scope.spawn(|| {
                _ = pass_on(&mut output);
                deliver(Report::DeviceLost, None);
            });
            next = [first].into_iter().chain(inbox).find(|request| wire::send(&mut input, request).is_err());
            drop(child);
        });
    }
}
