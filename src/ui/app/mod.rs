//! One frame: take in mail and keys, draw the views, carry out what they ask, and give the workers their orders.

mod actions;
mod mail;

use std::sync::Arc;

use egui::{CentralPanel, ThemePreference, Ui};
use web_time::{Duration, Instant};

use super::{
    course,
    dialogs::{self, Dialog},
    form::{self, Form},
    graphics::Graphics,
    host::{Errand, HandedIn, Host, Hosting, SketchErrand},
    keys,
    panel::SidePanel,
    quitting::{self, Quitting},
    requests::{Requests, picture_key},
    state::{Action, Compare, Cx, ViewState},
    ticker::Ticker,
    work::{PictureKey, PictureKind, Services},
};
use crate::{
    engine::{Sketch, grade::Verdict},
    gpu::{Inputs, Size},
    study::{
        Command, Place, Study,
        progress::{Preferences, Theme},
    },
};

/// A GPU's reset takes every device with it. Losses this close together are one.
const ONE_LOSS: Duration = Duration::from_secs(1);

pub struct App {
    study: Study,
    view: ViewState,
    panel: SidePanel,
    host: Box<dyn Host>,
    graphics: Graphics,
    /// The step that the view's state belongs to.
    arrived: Option<PictureKey>,
    ticker: Ticker,
    /// The last sketch whose missing files were asked for.
    fetched: Option<Arc<Sketch>>,
    date: [f32; 4],
    /// The theme and zoom that egui was last given.
    applied: Option<Preferences>,
    last_loss: Option<Instant>,
    quitting: Quitting,
    /// Where to go once the home course has been opened: a step or, with none, its page.
    bound_for: Option<Option<Place>>,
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
        hosting: Hosting,
        services: &Services,
        format: wgpu::TextureFormat,
    ) -> Self {
        study.apply(Command::Remember);
        Self {
            bound_for: None,
            showed_course: false,
            handed_in: Vec::new(),
            arrived: Some(picture_key(study.page(), PictureKind::Main)),
            study,
            view: ViewState::new(hosting),
            panel: SidePanel::default(),
            date: host.date(),
            host,
            graphics: Graphics::new(services, format),
            ticker: Ticker::default(),
            fetched: None,
            applied: None,
            last_loss: None,
            quitting: Quitting::No,
        }
    }

    /// Goes on with a new device and context, after the old was lost. The learner's work is untouched.
    pub fn reconnect(&mut self, services: &Services, format: wgpu::TextureFormat) {
        self.blame(self.graphics.suspect());
        (self.graphics, self.applied) = (Graphics::new(services, format), None);
        self.view.illustrations = Default::default();
        self.host.reconnect(&services.context);
    }

    fn blame(&mut self, code: Option<Arc<str>>) {
        if let Some(code) = code.filter(|_| self.last_loss.is_none_or(|last| last.elapsed() > ONE_LOSS)) {
            self.last_loss = Some(Instant::now());
            self.study.apply(Command::Blame(code));
            self.host.save(self.study.take_unsaved());
        }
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

    /// Goes where an address leads: to a step or, with no command, to the course page.
    pub fn go(&mut self, command: Option<Command>) {
        self.view.shows_course = command.is_none();
        command.into_iter().for_each(|command| self.study.apply(command));
    }

    /// Whether the step's picture, or its error, is on screen.
    pub fn has_picture(&self) -> bool {
        self.graphics.results.main.is_some()
    }

    /// What the window now says, for a screen reader: any notice, and its problems or its grade.
    pub fn remarks(&self) -> String {
        let remarks = [self.view.notices.words(), self.graphics.results.remarks(self.study.page())];
        remarks.join("\n").trim().into()
    }

    pub fn is_animating(&self) -> bool {
        self.ticker.is_running()
    }

    /// Whether the workers have nothing left to do, and every lesson has been read.
    pub fn is_idle(&self) -> bool {
        let is_read = self.study.shelf().iter().all(|book| book.opened.is_some() || !book.problems.is_empty());
        is_read && self.graphics.is_idle() && self.view.illustrations.is_idle()
    }

    pub fn title(&self) -> String {
        let is_edited = self.study.lesson().is_bare && self.study.page().has_drafts && !self.study.is_sketch();
        let unsaved = if is_edited { " (edited)" } else { "" };
        format!("{}{unsaved} – shaderstep", self.study.lesson().title.replace(char::is_control, " "))
    }

    pub fn remember_size(&mut self, window: Size) {
        if window != self.study.preferences().window {
            self.study.apply(Command::Prefer(Preferences { window, ..self.study.preferences() }));
        }
    }

    /// Notes that the window's close button was pressed. `quitting` tells what comes of it.
    pub fn ask_to_quit(&mut self) {
        self.quitting = Quitting::Soon;
    }

    /// Whether the window is to close. If work would be lost, the answer is no, and the learner is asked.
    pub fn quitting(&mut self) -> Quitting {
        if self.quitting == Quitting::Soon && !self.view.unsaved_words.is_empty() {
            let question =
                Dialog::confirm("The text of a step has not been saved into its lesson.", "Quit anyway", Action::Quit);
            (self.quitting, self.view.dialog) = (Quitting::No, Some(question));
        } else if self.quitting == Quitting::Soon {
            self.host.save(self.study.take_unsaved());
            match quitting::decide(self.host.saving(), self.study.progress()) {
                Ok(quitting) => self.quitting = quitting,
                Err(question) => (self.quitting, self.view.dialog) = (Quitting::No, Some(*question)),
            }
        }
        self.quitting
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let mut actions = Vec::new();
        self.view.form = Form::of(ui.available_size());
        self.receive(ui);
        keys::read(ui, &mut self.cx(&mut actions));
        self.perform(&mut actions);
        self.follow_preferences(ui.ctx());
        self.look(ui, &mut actions);

        let Graphics { blitter, results, painter, .. } = &self.graphics;
        let mut cx = Cx {
            study: &self.study,
            results,
            blitter,
            cache: &painter.cache,
            view: &mut self.view,
            actions: &mut actions,
        };
        cx.view.arrows_taken = false;
        if cx.view.shows_course {
            CentralPanel::no_frame().show(ui, |ui| course::show(ui, &mut cx));
        } else {
            form::show(ui, &mut cx, &mut self.panel);
        }
        dialogs::show(ui, &mut cx);

        if !actions.is_empty() {
            self.perform(&mut actions);
            self.graphics.gather(self.study.page(), &self.view);
            // The frame is laid out again before it is painted, so a click shows its effect at once.
            ui.ctx().request_discard("the state changed");
        }
        let has_memory = self.study.page().has_memory();
        self.ticker.take_input(&mut self.view, &self.study.clock, has_memory);
        if self.ticker.has_pulse() && !has_memory {
            ui.ctx().request_repaint();
        }
        let (pixels_per_point, is_playing) = (ui.pixels_per_point(), self.ticker.is_running());
        let thumbnails = std::mem::take(&mut self.view.thumbnails);
        let requests = Requests { view: &self.view, inputs: self.inputs(), pixels_per_point, is_playing };
        self.graphics.send_requests(&self.study, &requests, thumbnails, self.ticker.is_running());
        for request in std::mem::take(&mut self.view.illustrations.requests) {
            self.host.run(Errand::Rasterize(request), &self.study);
        }
        self.save();
        if !std::mem::replace(&mut self.showed_course, self.view.shows_course) && self.view.shows_course {
            self.host.run(Errand::Sketchbook(SketchErrand::List), &self.study);
        }
    }

    fn save(&mut self) {
        for autosave in self.study.take_autosaves() {
            self.host.run(Errand::Sketchbook(SketchErrand::Save(autosave)), &self.study);
        }
        self.host.save(self.study.take_unsaved());
    }

    fn cx<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> Cx<'a> {
        Cx {
            study: &self.study,
            results: &self.graphics.results,
            blitter: &self.graphics.blitter,
            cache: &self.graphics.painter.cache,
            view: &mut self.view,
            actions,
        }
    }

    /// Gives egui the saved theme and zoom, and saves a zoom that its own keys have changed.
    fn follow_preferences(&mut self, context: &egui::Context) {
        let wanted = self.study.preferences();
        if self.applied.is_none_or(|applied| (applied.theme, applied.zoom) != (wanted.theme, wanted.zoom)) {
            context.set_theme(match wanted.theme {
                Theme::System => ThemePreference::System,
                Theme::Light => ThemePreference::Light,
                Theme::Dark => ThemePreference::Dark,
            });
            context.set_zoom_factor(wanted.zoom.clamp(0.5, 4.0));
            self.applied = Some(wanted);
        } else if context.zoom_factor() != wanted.zoom && context.current_pass_index() == 0 {
            self.study.apply(Command::Prefer(Preferences { zoom: context.zoom_factor().clamp(0.5, 4.0), ..wanted }));
        }
    }

    /// Picks up the workers' results, and advances the clock if they show a shader that moves.
    fn look(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        self.graphics.gather(self.study.page(), &self.view);
        let culprit = self.graphics.take_culprit();
        self.blame(culprit);
        let (graphics, page) = (&self.graphics, self.study.page().clone());
        let graded = graphics.results.findings.grade.as_deref().filter(|graded| graded.question.sketch == page.sketch);
        if graded.is_some_and(|graded| graded.answer == Verdict::Solved) && !self.study.record().solved {
            actions.push(Action::Study(Command::Solved));
        }
        let canvas = graphics.results.main.as_ref().map(|main| main.scene.canvas);
        if let Some(feedback) = graphics.results.feedback(&page) {
            let counterexample = feedback
                .counterexample
                .as_deref()
                .filter(|counterexample| Some(counterexample.canvas) == canvas && counterexample.settings.is_empty());
            self.view.counterexample = counterexample.map(super::stage::share_of);
        } else if !page.has_drafts || graphics.results.verdict() == Some(&Verdict::Solved) {
            self.view.counterexample = None;
        }
        let compares = self.view.compare(&page) != Compare::Off;
        let is_in_view = !self.view.shows_course && !page.is_predicting() && self.view.job.is_none();
        let runs = self.study.clock.is_playing && is_in_view && graphics.results.moves(compares);
        let is_shown = page.has_memory().then(|| graphics.results.shows_frame(self.inputs().frame, compares));
        if self.ticker.tick(&mut self.study.clock, runs.then(|| ui.input(|input| input.time)), is_shown) {
            self.date = self.host.date();
        } else if runs && is_shown != Some(false) {
            ui.ctx().request_repaint();
        }
    }

    /// What the shader is given in this frame.
    pub fn inputs(&self) -> Inputs {
        self.ticker.inputs(&self.study.clock, self.date, self.study.page().has_memory())
    }
}
