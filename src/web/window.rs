//! The window on a canvas. It follows the address bar, and moves to a new canvas when its WebGL context is lost.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use web_time::{Duration, Instant};

use super::{
    address::{Home, Route},
    engine_worker::{instance_descriptor, is_lost},
    host::Browser,
    mesh_plugin::MeshPlugin,
    page::{WebPage, listen, sleep, window},
    workers::WebWorkers,
};
use crate::{
    engine::Problems,
    gpu::Gpu,
    study::{Command, Study, progress::Progress},
    ui::{self, App, Host, HostEvent, HostInfo, OpenedCourse, work::Services},
};

/// The page's static picture stays up until the program has drawn its first, but no longer than this.
const POSTER_TIME: Duration = Duration::from_secs(1);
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
            session.connect(creation)?;
            Ok(Box::new(CanvasApp { session, canvas: own, later: Vec::new() }) as Box<dyn eframe::App>)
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

    fn connect(&self, creation: &eframe::CreationContext) -> Result<(), String> {
        let state = creation.wgpu_render_state.as_ref().ok_or("eframe has no wgpu device")?;
        creation.egui_ctx.add_plugin(MeshPlugin::new(state));
        let gpu = Gpu::new(state.instance.clone(), state.adapter.clone(), state.device.clone(), state.queue.clone());
        let services = Services { context: creation.egui_ctx.clone(), gpu, workers: Rc::new(self.workers.clone()) };
        super::media::load_fonts(self.browser.clone(), services.context.clone());
        match &mut *self.running.borrow_mut() {
            Some(running) => {
                // The focus, the caret and the scroll positions go along.
                let memory = std::mem::replace(&mut running.context, services.context.clone()).memory(Clone::clone);
                services.context.memory_mut(|new| *new = memory);
                running.app.reconnect(&services, state.target_format);
            }
            unstarted => {
                let running = RunningApp::new(&self.browser, self.progress.take(), &services, state.target_format);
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

fn note_if_sketch(study: &mut Study) {
    if study.course_key() == super::sketches::COLLECTION {
        study.keep_as_sketch();
    }
}

/// The app, and what the page has been told of it.
struct RunningApp {
    app: App,
    browser: Rc<Browser>,
    context: egui::Context,
    /// What the address bar held when it was last looked at, and what the app's own address was then.
    address: String,
    own_address: Option<String>,
    /// Whether the app's next move comes from the address bar, and so is no new place in the history.
    is_following: bool,
    announced: Announcement,
    /// When the app started. `None` once the canvas has replaced the page's static picture.
    started: Option<Instant>,
}

/// What the page was last given for its title, and for screen readers.
#[derive(Default, PartialEq)]
struct Announcement {
    title: String,
    remarks: String,
}

impl RunningApp {
    fn new(
        browser: &Rc<Browser>,
        progress: Progress,
        services: &Services,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Problems> {
        let (Browser { page, home, .. }, mut host) = (&**browser, browser.clone());
        host.reconnect(&services.context);
        let (address, is_embedded) = (page.address(), page.is_embedded());
        let open = |destination: Route| {
            let (target, step) = home.target(&destination);
            Ok((Study::open(&target, step, progress.clone())?, target.course, destination))
        };
        let opened =
            home.find(&address, &browser.sketches).map_err(Problems::from).and_then(open).or_else(|problems| {
                browser.send_event(Err(problems));
                open(Route::Front)
            });
        let (mut study, course, destination) = opened?;
        note_if_sketch(&mut study);
        study.clock.set(home.site.time);
        host.watch(course);
        let host_info = HostInfo {
            is_browser: true,
            is_embedded,
            home: home.key.clone(),
            title: home.site.title.clone(),
            site: home.url.clone(),
            canvas: home.site.canvas,
        };
        let mut app = App::new(study, Box::new(host), host_info, services, format);
        if matches!(destination, Route::Front) && home.site.is_course && !is_embedded {
            app.go(None);
        }
        Ok(Self {
            app,
            browser: browser.clone(),
            context: services.context.clone(),
            address,
            own_address: None,
            is_following: true,
            announced: Default::default(),
            started: Some(Instant::now()),
        })
    }

    /// Goes where Back, Forward or a typed address leads.
    fn follow(&mut self) -> Result<(), Problems> {
        let (home, address) = (&self.browser.home, self.browser.page.address());
        if address == self.address {
            return Ok(());
        }
        (self.address, self.is_following) = (address, true);
        let destination = home.find(&self.address, &self.browser.sketches)?;
        if matches!(destination, Route::Foreign(_)) || self.app.study().course_key() != home.key {
            let mut opened = OpenedCourse::new(home.target(&destination).0, self.app.study().progress().clone())?;
            note_if_sketch(&mut opened.study);
            self.app.handle(HostEvent::Opened(opened));
        }
        match destination {
            Route::Front if home.site.is_course => self.app.go(None),
            Route::Front | Route::Foreign(_) => {}
            Route::Lesson(lesson) => self.app.go(Some(Command::OpenLesson(lesson))),
            Route::Step(place) => self.app.go(Some(Command::GoTo(place))),
        }
        Ok(())
    }

    fn update_page(&mut self) {
        let (Browser { page, home, .. }, app) = (&*self.browser, &self.app);
        let own = home.address_of(app.study(), app.shows_course());
        if std::mem::replace(&mut self.own_address, own.clone()) != own {
            let is_new_place = !std::mem::take(&mut self.is_following);
            if let Some(own) = own {
                page.set_address(&own, is_new_place);
                self.address = page.address();
            }
        }
        let words = Announcement { title: app.title(), remarks: app.remarks() };
        if words != self.announced {
            page.say(&words.title, &words.remarks);
            self.announced = words;
        }
        if self
            .started
            .take_if(|started| app.has_picture() || app.shows_course() || started.elapsed() > POSTER_TIME)
            .is_some()
        {
            page.reveal();
        }
        // eframe's own way to the clipboard exists only on pages that came by HTTPS or from this computer.
        if !window().is_secure_context() {
            self.context.output_mut(|output| {
                for command in &output.commands {
                    if let egui::OutputCommand::CopyText(text) = command {
                        page.copy(text);
                    }
                }
            });
        }
    }
}

struct CanvasApp {
    session: Rc<Session>,
    canvas: HtmlCanvasElement,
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
}

impl eframe::App for CanvasApp {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.fit_canvas(context, input);
        input.events.splice(..0, self.later.drain(..));
        self.later = input.events.split_off(ui::events_of_one_frame(context, &input.events));
        if !self.later.is_empty() {
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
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

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
