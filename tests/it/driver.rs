//! Drives the whole app by role and label, as a screen reader would. The benchmarks use it too.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role};
use egui_kittest::{Harness, kittest::Queryable, wgpu::WgpuTestRenderer};
use shaderstep::{
    desktop::{self, Launch},
    gpu::{FORMAT, Gpu},
    lesson::Target,
    shader::Compiler,
    ui::{App, work::Services},
};

pub struct Window {
    pub harness: Harness<'static, Option<App>>,
    pub services: Services,
    compiler: Arc<Compiler>,
}

impl Drop for Window {
    /// Some drivers crash if the process ends while a worker still uses them.
    fn drop(&mut self) {
        *self.harness.state_mut() = None;
        let start = Instant::now();
        while Arc::strong_count(&self.compiler) > 1 && start.elapsed() < Duration::from_secs(2) {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Window {
    pub fn open(target: impl AsRef<Path>, step: Option<&str>) -> Self {
        Self::saving_in(None, target, step)
    }

    /// With its progress kept in the folder `data`.
    pub fn saving_in(data: Option<&Path>, target: impl AsRef<Path>, step: Option<&str>) -> Self {
        let gpu = Gpu::open().unwrap();
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = WgpuTestRenderer::from_render_state(egui_wgpu::RenderState {
            adapter: gpu.adapter.clone(),
            available_adapters: Vec::new(),
            instance: gpu.instance.clone(),
            device: gpu.device.clone(),
            queue: gpu.queue.clone(),
            target_format: FORMAT,
            renderer: Arc::new(egui::mutex::RwLock::new(egui_wgpu::Renderer::new(&gpu.device, FORMAT, options))),
        });
        let show = |ui: &mut egui::Ui, app: &mut Option<App>| app.iter_mut().for_each(|app| app.ui(ui));
        let mut harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.05)
            .renderer(renderer)
            .build_ui_state(show, None);
        let compiler = Arc::new(Compiler::new(env!("CARGO_BIN_EXE_shaderstep").into()));
        let services = desktop::services(harness.ctx.clone(), gpu, compiler.clone());
        let mut launch =
            Launch::new(Target::resolve(Some(target.as_ref())).unwrap(), step, data.map(Path::to_owned)).unwrap();
        launch.warnings.retain(|_| data.is_some());
        launch.study.clock.is_playing = false;
        *harness.state_mut() = Some(launch.start(&services, FORMAT));
        let mut window = Self { harness, services, compiler };
        window.settle();
        window
    }

    pub fn shader(code: &str) -> (Self, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.frag"), code).unwrap();
        (Self::open(folder.path().join("a.frag"), None), folder)
    }

    /// With exercises and predictions switched off.
    pub fn reading(lesson: &str, step: &str) -> Self {
        let mut window = Self::open(lesson, Some(step));
        ["Menu", "Exercises"].into_iter().for_each(|label| window.click(label));
        window.key(Key::Escape);
        window
    }

    pub fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    pub fn code(&self) -> String {
        self.app().study().page().sketch.text.to_string()
    }

    pub fn step(&self) -> &str {
        &self.app().study().step().id
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "the window never got there");
            std::thread::sleep(Duration::from_millis(3));
            self.harness.step();
        }
    }

    /// For a shader that starts to play as it opens, and so would never settle.
    pub fn pause_when_playing(&mut self) {
        self.until(|window| window.app().is_animating());
        self.click("Pause");
    }

    /// Runs frames until the workers have been idle for several in a row.
    #[track_caller]
    pub fn settle(&mut self) {
        let mut calm = 0;
        self.until(|window| {
            calm = if window.app().is_idle() { calm + 1 } else { 0 };
            calm > 4
        });
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    #[track_caller]
    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    #[track_caller]
    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    #[track_caller]
    pub fn retype(&mut self, code: &str) {
        self.harness.get_by_label("Code").focus();
        self.settle();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Paste(code.into()));
        self.settle();
    }

    /// Types a text with one event for each character.
    #[track_caller]
    pub fn write(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '\n' => self.harness.key_press(Key::Enter),
                '\t' => self.harness.key_press(Key::Tab),
                _ => self.harness.event(Event::Text(letter.into())),
            }
            self.harness.step();
        }
        self.settle();
    }

    /// Where the editor has drawn its caret.
    pub fn caret(&self) -> Rect {
        self.harness.output().platform_output.ime.as_ref().unwrap().cursor_rect
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.step();
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    #[track_caller]
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, true);
        self.harness.event(Event::PointerMoved(from.lerp(to, 0.5)));
        self.button(to, false);
        self.harness.event(Event::PointerGone);
        self.settle();
    }

    pub fn has(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    pub fn rect(&self, label: &str) -> Rect {
        // A slider has the same name as the words beside it.
        self.harness
            .query_by_role_and_label(Role::Slider, label)
            .unwrap_or_else(|| self.harness.get_by_label(label))
            .rect()
    }

    /// The colours on screen along the picture, at a share of its height from the top.
    pub fn row(&mut self, share: f32) -> Vec<[u8; 3]> {
        let (rect, image) = (self.rect("Picture"), self.harness.render().unwrap());
        let y = (rect.top() + rect.height() * share) as u32;
        (rect.left() as u32..rect.right() as u32)
            .map(|x| image.get_pixel(x, y).0)
            .map(|[r, g, b, _]| [r, g, b])
            .collect()
    }

    pub fn stripes(&mut self) -> (usize, f32) {
        let white: Vec<_> = self.row(0.25).iter().map(|pixel| *pixel == [255; 3]).collect();
        (
            white.windows(2).filter(|pair| pair == &[false, true]).count(),
            white.iter().filter(|is| **is).count() as f32 / white.len() as f32,
        )
    }
}
