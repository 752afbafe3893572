//! Runs the window's workers: each on a thread or, once a thread has got stuck in a driver, in a process.
//! A thread can only be left behind, where it goes on using a core. A process can be ended.

use std::{
    cell::RefCell,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    process::{Child, Command, Stdio},
    rc::Rc,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use crate::{
    engine::{Engine, Sketch},
    gpu::{FORMAT, Gpu, Size},
    native,
    shader::{Compiler, STACK_BYTES},
    ui::work::{Delivery, Link, Numbered, Outbox, Report, Routine, Services, Start, Workers, wake},
    wire,
};

/// The argument that makes the program `serve`.
pub const SERVE_ARGUMENT: &str = "--serve-worker";
/// A worker that has had no order for this long tidies up.
const REST: Duration = Duration::from_secs(1);

/// Takes a report, with the device that its texture is on.
type Deliver = Arc<dyn Fn(Report, Option<(&Gpu, wgpu::Texture)>) + Send + Sync>;

pub fn services(context: egui::Context, gpu: Gpu, compiler: Arc<Compiler>) -> Services {
    super::fonts::fall_back_on_system(&context);
    Services { context, gpu, workers: Rc::new(Desktop(compiler)) }
}

struct Desktop(Arc<Compiler>);

impl Workers for Desktop {
    fn start(&self, services: &Services, start: Start) -> Box<dyn Link> {
        let ((orders, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let (context, viewer, compiler) = (services.context.clone(), services.gpu.clone(), self.0.clone());
        let deliver = move |report: Report, texture| {
            let is_news = report.is_news();
            if outbox.send((report, texture)).is_ok() && is_news {
                wake(&context);
            }
        };
        _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match start {
            Start::First => on_this_thread(&inbox, compiler, viewer, deliver),
            Start::Replacement => through_processes(&inbox, &compiler, &viewer, deliver),
        });
        Box::new(Channels { orders, reports })
    }
}

struct Channels {
    orders: mpsc::Sender<Numbered>,
    reports: mpsc::Receiver<Delivery>,
}

impl Link for Channels {
    fn send(&mut self, order: Numbered) {
        _ = self.orders.send(order);
    }

    fn receive(&mut self) -> Option<Delivery> {
        self.reports.try_recv().ok()
    }
}

fn on_this_thread(
    inbox: &mpsc::Receiver<Numbered>,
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

struct Mailbox<'a> {
    inbox: &'a mpsc::Receiver<Numbered>,
    newest: RefCell<Option<Numbered>>,
    deliver: &'a Deliver,
}

impl Mailbox<'_> {
    /// Fails once the window has dropped its end.
    fn refresh(&self) -> Result<(), mpsc::RecvError> {
        loop {
            match self.inbox.try_recv() {
                Ok(order) => *self.newest.borrow_mut() = Some(order),
                Err(mpsc::TryRecvError::Empty) => return Ok(()),
                Err(mpsc::TryRecvError::Disconnected) => return Err(mpsc::RecvError),
            }
        }
    }

    /// The newest order. Unless the worker `is_busy`, it waits for one.
    fn take(&self, is_busy: bool) -> Result<Option<Numbered>, mpsc::RecvError> {
        if !is_busy && self.newest.borrow().is_none() {
            let first = self.inbox.recv_timeout(REST).or_else(|_| {
                native::release_free_memory();
                self.inbox.recv()
            });
            *self.newest.borrow_mut() = Some(first?);
        }
        self.refresh().map(|()| self.newest.take())
    }
}

impl Outbox for Mailbox<'_> {
    fn send(&self, engine: &Engine, report: Report, texture: Option<wgpu::Texture>) {
        // What a failed device has made says nothing about the shader.
        if !engine.is_broken() {
            (self.deliver)(report, texture.and_then(|texture| Some((engine.gpu().ok()?, texture))));
        }
    }

    fn has_news(&self) -> bool {
        self.refresh().is_err() || self.newest.borrow().is_some()
    }
}

/// Works until the orders end. A failed device is replaced.
fn work(inbox: &mpsc::Receiver<Numbered>, engine: &dyn Fn() -> Engine, deliver: &Deliver) {
    let routine = || {
        let deliver = deliver.clone();
        let observer =
            move |sketch: Option<&Sketch>| deliver(Report::Compiling(sketch.map(Sketch::pipeline_checksum)), None);
        Routine::new(engine().observed_by(Arc::new(observer)))
    };
    let (mailbox, mut current) = (Mailbox { inbox, newest: RefCell::default(), deliver }, routine());
    while let Ok(order) = mailbox.take(current.is_busy()) {
        order.into_iter().for_each(|order| current.accept(order));
        // wgpu reports some failures of a device by a panic.
        if catch_unwind(AssertUnwindSafe(|| current.step(&mailbox))).is_err() || current.engine.is_broken() {
            current = routine();
            deliver(Report::DeviceLost, None);
        }
    }
}

/// A report as it crosses a pipe. If it has a picture's size and stride, that picture's bytes follow.
type Piped = (Report, Option<(Size, usize)>);

/// Works on the orders from the standard input until that closes.
pub fn serve() -> io::Result<()> {
    let (orders, inbox) = mpsc::channel();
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
    while let Ok(order) = wire::receive(&mut io::stdin()) {
        _ = orders.send(order);
    }
    Ok(())
}

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Passes the orders to a process, and to a new one if that has crashed.
fn through_processes(
    inbox: &mpsc::Receiver<Numbered>,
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
        let Ok(mut child) = command.spawn().map(Killed) else { return };
        let Some((mut input, mut output)) = child.0.stdin.take().zip(child.0.stdout.take()) else { return };
        thread::scope(|scope| {
            scope.spawn(|| {
                _ = pass_on(&mut output);
                deliver(Report::DeviceLost, None);
            });
            next = [first].into_iter().chain(inbox).find(|order| wire::send(&mut input, order).is_err());
            drop(child);
        });
    }
}
