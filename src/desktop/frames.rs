//! Frame pacing for an open window. A frame runs only on demand, and is painted only if it differs from the last.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use egui_winit::accesskit_winit;
use winit::{event::WindowEvent, keyboard::ModifiersState, window::Window};

use super::screen::{Screen, Shown};
use crate::ui::{App, Quitting, events_of_one_frame, work::Services};

/// How often a window that cannot be seen tries to paint.
const HIDDEN_RETRY: Duration = Duration::from_millis(500);

pub struct OpenWindow {
    app: App,
    /// `None` only while a lost device is being replaced.
    pub screen: Option<Screen>,
    input: egui_winit::State,
    pub window: Arc<Window>,
    /// How often the device has been replaced since a frame was last shown.
    pub recoveries: u32,
    title: String,
    /// When the next frame is due, and when the last one began.
    due: Option<Instant>,
    began: Instant,
    frame_time: Duration,
    /// Whether a frame is waiting for the system's redraw event. A hidden window gets none, and so stays idle.
    is_staged: bool,
    is_closing: bool,
    is_full_screen: bool,
    modifiers: ModifiersState,
    system_theme: Option<egui::Theme>,
}

impl OpenWindow {
    pub fn new(app: App, screen: Screen, input: egui_winit::State, window: Arc<Window>, frame_time: Duration) -> Self {
        let (title, recoveries, is_staged, modifiers, system_theme) = Default::default();
        let (screen, began) = (Some(screen), Instant::now());
        Self {
            app,
            screen,
            input,
            window,
            recoveries,
            title,
            due: Some(began),
            began,
            frame_time,
            is_staged,
            is_closing: false,
            is_full_screen: false,
            modifiers,
            system_theme,
        }
    }

    /// Switches to a new device, and keeps the focus, the caret and the scroll positions.
    pub fn resume(&mut self, screen: Screen, mut input: egui_winit::State, services: &Services) {
        let memory = self.input.egui_ctx().memory(Clone::clone);
        services.context.memory_mut(|new| *new = memory);
        services.context.enable_accesskit();
        input.accesskit = self.input.accesskit.take();
        input.egui_input_mut().focused = self.window.has_focus();
        self.app.reconnect(services, screen.format());
        (self.screen, self.input, self.is_staged) = (Some(screen), input, false);
        self.schedule(Instant::now());
    }

    pub fn due(&self) -> Option<Instant> {
        self.due.filter(|_| !self.is_staged)
    }

    pub fn schedule(&mut self, at: Instant) {
        self.due = Some(self.due.map_or(at, |due| due.min(at)));
    }

    fn next_frame(&self) -> Instant {
        self.began + self.frame_time
    }

    pub fn ask_to_quit(&mut self) {
        self.app.ask_to_quit();
        self.is_closing = true;
    }

    /// Polls whether the window may close. It runs no frame, because a hidden window gets none.
    pub fn quitting(&mut self) -> Quitting {
        let quitting = self.app.quitting();
        if quitting == Quitting::No && std::mem::take(&mut self.is_closing) {
            // There is a question to answer, and the window may have been closed from the task bar.
            self.window.set_minimized(false);
            self.schedule(Instant::now());
        }
        quitting
    }

    pub fn lost_device(&self) -> Option<String> {
        self.screen.as_ref()?.gpu.failure().map(str::to_owned)
    }

    pub fn update_if_due(&mut self) {
        if self.due().is_some_and(|due| due <= Instant::now()) && self.update() {
            self.is_staged = true;
            self.window.request_redraw();
        }
    }

    /// Runs the app. Returns whether there is something new to paint.
    fn update(&mut self) -> bool {
        let Some(screen) = &mut self.screen else { return false };
        let mut input = self.input.take_egui_input(&self.window);
        input.system_theme = self.system_theme.or(input.system_theme);
        let later = input.events.split_off(events_of_one_frame(self.input.egui_ctx(), &input.events));
        self.began = Instant::now();
        self.due = (!later.is_empty()).then_some(self.began);
        self.input.egui_input_mut().events = later;
        let output = self.input.egui_ctx().clone().run_ui(input, |ui| self.app.ui(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        if commands.any(|command| *command == egui::ViewportCommand::RequestPaste) {
            let pasted = self.input.clipboard_text().map(egui::Event::Paste);
            self.input.egui_input_mut().events.extend(pasted);
            self.due = Some(self.began);
        }
        if std::mem::replace(&mut self.is_full_screen, self.app.is_picture_alone()) != self.is_full_screen {
            self.window.set_fullscreen(self.is_full_screen.then_some(winit::window::Fullscreen::Borderless(None)));
        }
        if self.title != self.app.title() {
            self.title = self.app.title();
            self.window.set_title(&self.title);
        }
        screen.stage(output.shapes, output.textures_delta)
    }

    pub fn paint(&mut self) {
        // With no staged frame, the system has asked for the redraw, as after a resize, so a frame is run now.
        if !std::mem::take(&mut self.is_staged) {
            self.update();
        }
        let Some(screen) = &mut self.screen else { return };
        match screen.paint(&self.window, self.input.egui_ctx()) {
            Shown::Retry => self.schedule(self.next_frame()),
            // Not every system says when the window comes into view again.
            Shown::Hidden => self.schedule(Instant::now() + HIDDEN_RETRY),
            Shown::Yes if screen.gpu.failure().is_none() => self.recoveries = 0,
            _ => {}
        }
    }

    pub fn repaint(&mut self, at: Instant) {
        // A request that is older than the last frame is already satisfied.
        if at >= self.began {
            self.schedule(if self.app.is_animating() { at.max(self.next_frame()) } else { at });
        }
    }

    pub fn access(&mut self, event: accesskit_winit::WindowEvent) {
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.input.egui_ctx().enable_accesskit(),
            accesskit_winit::WindowEvent::ActionRequested(request) => self.input.on_accesskit_action_request(request),
            accesskit_winit::WindowEvent::AccessibilityDeactivated => self.input.egui_ctx().disable_accesskit(),
        }
        self.schedule(Instant::now());
    }

    pub fn set_system_theme(&mut self, theme: egui::Theme) {
        self.system_theme = Some(theme);
        self.schedule(Instant::now());
    }

    pub fn input(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            // A mouse can report far more often than the screen is drawn.
            self.schedule(if matches!(event, WindowEvent::CursorMoved { .. }) {
                self.next_frame()
            } else {
                Instant::now()
            });
        }
        match event {
            WindowEvent::Occluded(false) => self.window.request_redraw(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // Some systems report AltGr as Ctrl and Alt, and egui would drop the bracket that it types.
            WindowEvent::KeyboardInput { event, .. }
                if event.state.is_pressed() && self.modifiers.control_key() && self.modifiers.alt_key() =>
            {
                let typed = event.text.as_deref().filter(|text| text.chars().all(|c| c.is_ascii_punctuation()));
                self.input.egui_input_mut().events.extend(typed.map(|text| egui::Event::Text(text.into())));
            }
            WindowEvent::Resized(size)
                if size.width >= 200 && size.height >= 200 && !self.window.is_maximized() && !self.is_full_screen =>
            {
                self.app.remember_size(size.to_logical::<u32>(self.window.scale_factor()).into());
            }
            _ => {}
        }
    }
}
