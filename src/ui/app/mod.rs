//! The app, which owns the state, the host and the workers, and connects them. `frame.rs` is the place to start.

mod actions;
mod clock;
mod events;
mod frame;
mod preferences;
mod quitting;
mod scheduling;

use std::sync::Arc;

use web_time::Instant;

use super::{
    host::Host,
    schedule::{EditedNumber, FrameClock, Scheduler},
    state::{Action, HandedIn, HostInfo, HostRequest, Quitting, SketchbookRequest, ViewState},
    views::{SidePanel, ViewContext},
    widgets::{blit::Blitter, theme},
    work::{PictureKey, PictureKind, Services},
};
use crate::{
    engine::Sketch,
    study::{Command, StepPosition, Study, progress::Preferences},
};

pub struct App {
    study: Study,
    view: ViewState,
    panel: SidePanel,
    host: Box<dyn Host>,
    scheduler: Scheduler,
    blitter: Blitter,
    /// The step that `view` was last reset for.
    view_step: Option<PictureKey>,
    frame_clock: FrameClock,
    edited_number: EditedNumber,
    /// The last sketch whose missing files were asked for.
    fetched: Option<Arc<Sketch>>,
    date: [f32; 4],
    /// The theme and zoom that egui was last given.
    applied: Option<Preferences>,
    last_loss: Option<Instant>,
    quitting: Quitting,
    /// Where to go once the home course has been opened: a step or, with none, its page.
    pending_home: Option<Option<StepPosition>>,
    /// Whether the course page was in view in the last frame.
    showed_course: bool,
    /// The files of the class that is being marked.
    handed_in: Vec<HandedIn>,
}

impl App {
    /// `format` is that of the surface that the window draws to.
    pub fn new(
        mut study: Study,
        host: Box<dyn Host>,
        host_info: HostInfo,
        services: &Services,
        format: wgpu::TextureFormat,
    ) -> Self {
        set_up_context(&services.context);
        study.apply(Command::AddToRecent);
        Self {
            pending_home: None,
            showed_course: false,
            handed_in: Vec::new(),
            view_step: Some(PictureKey::of(study.page(), PictureKind::Main)),
            study,
            view: ViewState::new(host_info),
            panel: SidePanel::default(),
            date: host.date(),
            host,
            scheduler: Scheduler::new(services),
            blitter: Blitter::new(&services.gpu, format),
            frame_clock: FrameClock::default(),
            edited_number: EditedNumber::default(),
            fetched: None,
            applied: None,
            last_loss: None,
            quitting: Quitting::No,
        }
    }

    /// Switches to a new device and context after the old was lost. The learner's work is untouched.
    pub fn reconnect(&mut self, services: &Services, format: wgpu::TextureFormat) {
        self.count_device_loss(self.scheduler.running_code());
        set_up_context(&services.context);
        (self.scheduler, self.applied) = (Scheduler::new(services), None);
        self.blitter = Blitter::new(&services.gpu, format);
        self.view.illustrations = Default::default();
        self.host.reconnect(&services.context);
    }

    pub fn study(&self) -> &Study {
        &self.study
    }

    pub fn shows_course(&self) -> bool {
        self.view.shows_course
    }

    pub fn is_picture_alone(&self) -> bool {
        self.view.is_picture_alone
    }

    /// Navigates to a step or, with no command, to the course page.
    pub fn go(&mut self, command: Option<Command>) {
        self.view.shows_course = command.is_none();
        command.into_iter().for_each(|command| self.study.apply(command));
    }

    /// Whether the step's picture, or its error, is on screen.
    pub fn has_picture(&self) -> bool {
        self.scheduler.results.main.is_some()
    }

    /// What the window now says, for a screen reader: any notice, and its problems or its grade.
    pub fn remarks(&self) -> String {
        let remarks = [self.view.notices.words(), self.scheduler.results.remarks(self.study.page())];
        remarks.join("\n").trim().into()
    }

    pub fn is_animating(&self) -> bool {
        self.frame_clock.is_running()
    }

    /// Whether the workers have nothing left to do, and every lesson has been read.
    pub fn is_idle(&self) -> bool {
        let is_read = self.study.course_items().iter().all(|item| item.opened.is_some() || !item.problems.is_empty());
        is_read && self.scheduler.is_idle() && self.view.illustrations.is_idle()
    }

    pub fn title(&self) -> String {
        let is_edited = self.study.lesson().is_bare && self.study.page().has_drafts && !self.study.is_sketch();
        let unsaved = if is_edited { " (edited)" } else { "" };
        format!("{}{unsaved} – shaderstep", self.study.lesson().title.replace(char::is_control, " "))
    }

    fn save(&mut self) {
        for autosave in self.study.take_autosaves() {
            self.host.run(HostRequest::Sketchbook(SketchbookRequest::Save(autosave)), &self.study);
        }
        self.host.save(self.study.take_unsaved());
    }

    fn cx<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> ViewContext<'a> {
        ViewContext {
            study: &self.study,
            results: &self.scheduler.results,
            blitter: &self.blitter,
            cache: &self.scheduler.renderer.cache,
            view: &mut self.view,
            actions,
        }
    }
}

fn set_up_context(context: &egui::Context) {
    theme::install(context);
    // Scrolling, and panels that size themselves, can each ask for another layout pass.
    context.options_mut(|options| options.max_passes = std::num::NonZeroUsize::new(4).unwrap_or(options.max_passes));
}
