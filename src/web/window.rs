//! The window on a canvas. It follows the address bar, and moves to a new canvas when its WebGL context is lost.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use web_time::Duration;

use super::{
    address::Home,
    engine_worker::{instance_descriptor, is_lost},
    host::Browser,
    mesh_painter::MeshPainter,
    page::{WebPage, listen, sleep, window},
    picture_first,
    running_app::RunningApp,
    workers::WebWorkers,
};
use crate::{
    gpu::Gpu,
    study::progress::Progress,
    ui::{self, HostEvent, work::Services},
};

/// How long to wait before each attempt at a new context.
const RECOVERY_DELAYS_MS: [u64; 6] = [0, 200, 500, 1000, 3000, 8000];

thread_local! {
    /// For the panic hook, which saves the progress and shows the error.
    static BROWSER: OnceCell<Rc<Browser>> = const { OnceCell::new() };
}

/// Runs the program in the page. It returns once the program takes keys.
#[wasm_bindgen]
pub async fn start(page: WebPage) -> Result<(), JsValue> {
    let home = Home::read(&page.site(), &page.lessons()).map_err(|error| error.to_string())?;
    let (browser, progress) = Browser::open(page.clone(), home);
    BROWSER.with(|kept| _ = kept.set(browser.clone()));
    std::panic::set_hook(Box::new(|panic| {
        BROWSER.with(|browser| {
            browser.get().inspect(|browser| browser.flush()).inspect(|browser| browser.page.fail(&panic.to_string()));
        })
    }));
    let session = Session {
        workers: WebWorkers::new(page),
        runner: eframe::WebRunner::new(),
        browser,
        progress: RefCell::new(progress),
        running: RefCell::new(None),
    };
    Rc::new(session).attach().await
}

/// The state that survives when the canvas is replaced after a lost context.
struct Session {
    browser: Rc<Browser>,
    workers: Rc<WebWorkers>,
    runner: eframe::WebRunner,
    /// The stored progress, until the study is opened and takes it.
    progress: RefCell<Progress>,
    running: RefCell<Option<RunningApp>>,
}

impl Session {
    async fn attach(self: Rc<Self>) -> Result<(), JsValue> {
        let (page, session) = (&self.browser.page, self.clone());
        let (canvas, is_embedded) = (page.new_canvas(), page.is_embedded());
        let setup = egui_wgpu::WgpuSetupCreateNew {
            instance_descriptor: instance_descriptor(),
            device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
                required_limits: adapter.limits(),
                ..Default::default()
            }),
            ..egui_wgpu::WgpuSetupCreateNew::without_display_handle()
        };
        let has_keyboard = || window().document().is_some_and(|document| document.has_focus() == Ok(true));
        let options = eframe::WebOptions {
            wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() },
            // Dithering would change the pictures' colours.
            dithering: false,
            // A reader who scrolls past an embedded step is not held up by it.
            should_prevent_default: Box::new(move |event| {
                !is_embedded || has_keyboard() || !matches!(event, egui::Event::MouseWheel { .. })
            }),
            ..Default::default()
        };
        let own = canvas.clone();
        let create = move |creation: &eframe::CreationContext| {
            let state = creation.wgpu_render_state.as_ref().ok_or("eframe has no wgpu device")?;
            let gpu =
                Gpu::new(state.instance.clone(), state.adapter.clone(), state.device.clone(), state.queue.clone());
            let (painter, is_software) = (MeshPainter::new(state), gpu.is_software());
            session.connect(&creation.egui_ctx, gpu, state.target_format)?;
            let app = CanvasApp { session, canvas: own, painter, is_software, later: Vec::new() };
            Ok(Box::new(app) as Box<dyn eframe::App>)
        };
        self.runner.start(canvas.clone(), options, Box::new(create)).await?;
        if !is_embedded {
            canvas.focus()?;
        }
        listen(&canvas, "webglcontextlost", move |_: JsValue| {
            wasm_bindgen_futures::spawn_local(self.clone().recover())
        });
        Ok(())
    }

    fn connect(&self, context: &egui::Context, gpu: Gpu, format: wgpu::TextureFormat) -> Result<(), String> {
        // What was put off belongs to the old context.
        self.workers.picture_first.finish(&mut egui::FullOutput::default());
        let services = Services { context: context.clone(), gpu, workers: Rc::new(self.workers.clone()) };
        super::media::load_fonts(self.browser.clone(), services.context.clone());
        match &mut *self.running.borrow_mut() {
            Some(running) => {
                // The focus, the caret and the scroll positions go along.
                let memory = std::mem::replace(&mut running.context, services.context.clone()).memory(Clone::clone);
                services.context.memory_mut(|new| *new = memory);
                running.app.reconnect(&services, format);
            }
            unstarted => {
                let running = RunningApp::new(&self.browser, self.progress.take(), &services, format);
                *unstarted = Some(running.map_err(|problems| format!("{problems:?}"))?);
            }
        }
        Ok(())
    }

    async fn recover(self: Rc<Self>) {
        for delay in RECOVERY_DELAYS_MS {
            sleep(Duration::from_millis(delay)).await;
            if Box::pin(self.clone().attach()).await.is_ok() {
                return;
            }
        }
        self.browser.flush();
        self.browser.page.fail("the WebGL context was lost, and the browser gives no new one");
    }
}

struct CanvasApp {
    session: Rc<Session>,
    canvas: HtmlCanvasElement,
    painter: MeshPainter,
    is_software: bool,
    /// Events that wait for the next frame.
    later: Vec<egui::Event>,
}

impl CanvasApp {
    /// Corrects the canvas's size when developer tools emulate a high-density screen, where eframe gets that of the
    /// real one.
    fn fit_canvas(&self, context: &egui::Context, input: &mut egui::RawInput) {
        let (canvas, density) = (&self.canvas, window().device_pixel_ratio() as f32);
        let wanted = (egui::vec2(canvas.client_width() as f32, canvas.client_height() as f32) * density).round();
        if (wanted.x - canvas.width() as f32).abs() > density + 1.0 {
            canvas.set_width(wanted.x as u32);
            canvas.set_height(wanted.y as u32);
            input.screen_rect =
                Some(egui::Rect::from_min_size(egui::Pos2::ZERO, wanted / density / context.zoom_factor()));
        }
    }

    fn run_app(&self, ui: &mut egui::Ui) {
        // egui's renderer panics if it is given anything to draw on a lost context.
        let is_lost = is_lost(self.canvas.get_context("webgl2").ok().flatten());
        if let Some(running) = self.session.running.borrow_mut().as_mut().filter(|_| !is_lost) {
            if let Err(problems) = running.follow() {
                running.app.handle(HostEvent::Notice(ui::Notice::Failed(problems)));
            }
            running.app.ui(ui);
            running.update_page();
        }
    }

    /// Gives the input's events to the app in a pass that is not painted.
    fn run_unpainted(&self, context: &egui::Context, input: &mut egui::RawInput) {
        let own = input.clone();
        (input.events, input.dropped_files) = Default::default();
        let output = context.run_ui(own, |ui| self.run_app(ui));
        let awaited = self.session.running.borrow().as_ref().and_then(|running| running.app.awaited_sketch());
        self.session.workers.picture_first.put_off(output, awaited);
    }
}

/// eframe paints every frame that it runs, unless the page is hidden.
fn skip_frame(context: &egui::Context, input: &mut egui::RawInput) {
    input.viewports.entry(egui::ViewportId::ROOT).or_default().occluded = Some(true);
    context.request_repaint();
}

impl eframe::App for CanvasApp {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.fit_canvas(context, input);
        let picture_first = &self.session.workers.picture_first;
        self.later.append(&mut input.events);
        if picture_first.skips_frame() {
            return skip_frame(context, input);
        }
        input.events = self.later.drain(..ui::events_of_one_frame(context, &self.later)).collect();
        if !self.later.is_empty() {
            context.request_repaint();
        }
        if self.is_software && !picture_first.is_behind() && picture_first::may_edit(context, input) {
            self.run_unpainted(context, input);
            if picture_first.skips_frame() {
                skip_frame(context, input);
            }
        }
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if context.input(|input| input.viewport().occluded == Some(true)) {
            self.session.workers.picture_first.keep_focus(context);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.run_app(ui);
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        self.session.workers.picture_first.finish(output);
        self.painter.take_over(context, output);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
