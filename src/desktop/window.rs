//! The event loop. The window, the device and the compiler start side by side.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use egui::ViewportId;
use egui_winit::accesskit_winit;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Icon, Window, WindowId},
};

use super::{frames::OpenWindow, launch::Launch, screen::Screen};
use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    gpu::Gpu,
    shader::{Compiler, Variant},
    ui::{Quitting, work::Services},
};

/// A device that fails this often in a row will not recover.
const MAX_RECOVERIES: u32 = 5;
const CLOSING_TIME: Duration = Duration::from_secs(2);
/// How often a closing window polls for the end of its last save.
const SAVE_POLL: Duration = Duration::from_millis(10);

enum UserEvent {
    Repaint(Instant),
    Access(accesskit_winit::Event),
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "elsewhere winit tells the theme"))]
    Theme(egui::Theme),
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Access(event)
    }
}

pub fn run(launch: Launch, compiler: Compiler) -> Result<(), Problems> {
    let compiler = Arc::new(compiler);
    let (warming, job) = (compiler.clone(), launch.study.page().sketch.job(Variant::Picture));
    thread::spawn(move || warming.compile(&job).is_ok());
    let early = thread::spawn(|| Gpu::open().ok());
    let event_loop = match EventLoop::with_user_event().build() {
        Ok(event_loop) => event_loop,
        Err(error) => {
            // Exiting while a driver is still loading can crash it.
            _ = early.join();
            return Err(no_display(&error).into());
        }
    };
    let mut handler =
        Handler { proxy: event_loop.create_proxy(), compiler, start: Some((launch, early)), open: None, failure: None };
    event_loop.run_app(&mut handler).map_err(|error| no_display(&error))?;
    // Exiting while a worker is inside a driver can crash it. Each worker holds a reference to the compiler until it
    // ends.
    let closed = Instant::now();
    while Arc::strong_count(&handler.compiler) > 1 && closed.elapsed() < CLOSING_TIME {
        thread::sleep(Duration::from_millis(2));
    }
    handler.failure.map_or(Ok(()), |failure| Err(failure.into()))
}

fn no_display(error: &dyn std::error::Error) -> Diagnostic {
    // winit's own message starts with a place in its source.
    let reason = error.to_string();
    Diagnostic::error(format!(
        "cannot open a window, as there is no display: {}",
        reason.split_once(": ").map_or(&*reason, |parts| parts.1)
    ))
    .hint("run it on a desktop, or draw to a file: `shaderstep render TARGET -o picture.png`")
}

struct Handler {
    proxy: EventLoopProxy<UserEvent>,
    compiler: Arc<Compiler>,
    start: Option<(Launch, JoinHandle<Option<Gpu>>)>,
    open: Option<OpenWindow>,
    failure: Option<Diagnostic>,
}

fn icon() -> Option<Icon> {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(include_bytes!("../../assets/icon.png"))).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(
        pixels.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
        info.width,
        info.height,
    )
    .ok()
}

impl Handler {
    /// A new egui context on the screen's device, and the input state that feeds it.
    fn connect(&self, window: &Window, screen: &Screen) -> (Services, egui_winit::State) {
        let (context, proxy) = (egui::Context::default(), self.proxy.clone());
        context.set_request_repaint_callback(move |request| {
            if let Some(at) = Instant::now().checked_add(request.delay) {
                _ = proxy.send_event(UserEvent::Repaint(at));
            }
        });
        let (scale, side) =
            (window.scale_factor() as f32, screen.gpu.device.limits().max_texture_dimension_2d.min(4096) as usize);
        let input =
            egui_winit::State::new(context.clone(), ViewportId::ROOT, window, Some(scale), window.theme(), Some(side));
        (super::services(context, screen.gpu.clone(), self.compiler.clone()), input)
    }

    fn create(
        &self,
        event_loop: &ActiveEventLoop,
        launch: Launch,
        early: JoinHandle<Option<Gpu>>,
    ) -> Result<OpenWindow, Diagnostic> {
        let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        let room = monitor.as_ref().map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
        let [width, height] = launch.study.preferences().window;
        let fit = |side: u32, room: Option<u32>| {
            side.clamp(480, 16_384).min(room.filter(|&room| room > 0).unwrap_or(u32::MAX))
        };
        let size = LogicalSize::new(fit(width, room.map(|room| room.width)), fit(height, room.map(|room| room.height)));
        // The screen reader's adapter must be made before the window shows.
        let attributes = Window::default_attributes()
            .with_title("shaderstep")
            .with_inner_size(size)
            .with_window_icon(icon())
            .with_visible(false);
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "shaderstep", "shaderstep");
        let window = event_loop.create_window(attributes);
        let early = early.join().ok().flatten();
        let window = Arc::new(window.map_err(|error| no_display(&error))?);
        let screen = Screen::new(event_loop, &window, early)?;
        let (services, mut input) = self.connect(&window, &screen);
        input.init_accesskit(event_loop, &window, self.proxy.clone());
        let app = launch.start(&services, screen.format());
        window.set_visible(true);
        let rate = monitor
            .and_then(|monitor| monitor.refresh_rate_millihertz())
            .filter(|&rate| rate >= 20_000)
            .unwrap_or(60_000);
        #[cfg(target_os = "linux")]
        {
            let proxy = self.proxy.clone();
            super::system_theme::follow(move |theme| _ = proxy.send_event(UserEvent::Theme(theme)));
        }
        Ok(OpenWindow::new(app, screen, input, window, Duration::from_secs(1000) / rate))
    }

    /// Replaces a lost device. The app, with all the learner's work, stays.
    fn recover(&self, event_loop: &ActiveEventLoop, open: &mut OpenWindow, lost: &str) -> Result<(), Diagnostic> {
        // A window can have only one surface, so the old one is dropped first.
        open.screen = None;
        open.recoveries += 1;
        if open.recoveries > MAX_RECOVERIES {
            return Err(Diagnostic::error(format!("the graphics device keeps failing: {lost}"))
                .hint("your work is saved; `shaderstep doctor` tests the driver"));
        }
        let screen = Screen::new(event_loop, &open.window, None)?;
        let (services, input) = self.connect(&open.window, &screen);
        open.resume(screen, input, &services);
        Ok(())
    }

    /// Runs something that uses the device, and replaces the device if it has been lost.
    fn guarded(&mut self, event_loop: &ActiveEventLoop, work: fn(&mut OpenWindow)) {
        let Some(mut open) = self.open.take() else { return };
        // egui's renderer panics when the device is lost in the middle of a frame.
        if open.lost_device().is_none()
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(&mut open)))
            && open.lost_device().is_none()
        {
            resume_unwind(panic);
        }
        match open.lost_device().map(|reason| self.recover(event_loop, &mut open, &reason)) {
            Some(Err(failure)) => self.stop(event_loop, Some(failure)),
            _ => self.open = Some(open),
        }
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, failure: Option<Diagnostic>) {
        // Dropping the app waits for the last save.
        (self.open, self.failure) = (None, failure);
        event_loop.exit();
    }
}

impl ApplicationHandler<UserEvent> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.start.take().map(|(launch, early)| self.create(event_loop, launch, early)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(failure)) => self.stop(event_loop, Some(failure)),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, event: UserEvent) {
        match (&mut self.open, event) {
            (Some(open), UserEvent::Repaint(at)) => open.repaint(at),
            (Some(open), UserEvent::Access(event)) => open.access(event.window_event),
            (Some(open), UserEvent::Theme(theme)) => open.set_system_theme(theme),
            (None, _) => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.open.iter_mut().for_each(OpenWindow::ask_to_quit),
            WindowEvent::Destroyed => self.stop(event_loop, None),
            WindowEvent::RedrawRequested => self.guarded(event_loop, OpenWindow::paint),
            event => self.open.iter_mut().for_each(|open| open.input(&event)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.guarded(event_loop, OpenWindow::update_if_due);
        let due = match self.open.as_mut().map(OpenWindow::quitting) {
            Some(Quitting::Now) => return self.stop(event_loop, None),
            Some(Quitting::Soon) => Some(Instant::now() + SAVE_POLL),
            _ => self.open.as_ref().and_then(OpenWindow::due),
        };
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
