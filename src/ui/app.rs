//! One frame: take in mail and keys, draw the views, carry out what they ask, and give the workers their orders.

use std::{path::PathBuf, sync::Arc};

use egui::{CentralPanel, Frame, Panel, ThemePreference, Ui};

use super::{
    blit::Blitter,
    chores::{Chores, Mail},
    course, dialogs, keys,
    notices::Notice,
    orders::{Orders, hook},
    panel::SidePanel,
    quitting::{self, Quitting},
    sight::Sight,
    stage,
    state::{Action, Compare, Cx, View},
    theme,
    work::{Analyst, Hook, Order, Painter, Role, Services, Thumbnail},
};
use crate::{
    diagnostic::Diagnostic,
    engine::{Problems, grade::Verdict},
    gpu::{Inputs, Size},
    lesson::{Course, Target},
    study::{
        Command, Page, Stroke, Study,
        progress::{Preferences, Theme},
        store::Store,
    },
};

/// After a longer pause between frames, the shader's clock goes on as if it had been this long.
const LONGEST_FRAME: f32 = 0.5;

/// What the window starts with. Reading it is the only time that the disk is waited for.
pub struct Launch {
    pub study: Study,
    pub canvas: Option<Size>,
    course: Course,
    store: Option<Store>,
    pub warnings: Vec<Diagnostic>,
}

impl Launch {
    /// Progress is kept in `data`.
    pub fn new(target: Target, step: Option<&str>, data: Option<PathBuf>) -> Result<Self, Problems> {
        let no_home = || {
            Diagnostic::warning("progress is not saved: there is no home folder")
                .hint("set SHADERSTEP_DATA to a folder")
        };
        let (store, progress, warnings) = match data.as_deref().map(Store::open) {
            Some((store, progress, warnings)) => (Some(store), progress, warnings),
            None => (None, Default::default(), no_home().into()),
        };
        Ok(Self { study: Study::open(&target, step, progress)?, canvas: None, course: target.course, store, warnings })
    }
}

/// All that belongs to one graphics device and one egui context.
struct Graphics {
    blitter: Blitter,
    painter: Painter,
    analyst: Analyst,
    sight: Sight,
}

impl Graphics {
    fn new(services: &Services, format: wgpu::TextureFormat) -> Self {
        theme::install(&services.context);
        services
            .context
            .options_mut(|options| options.max_passes = std::num::NonZeroUsize::new(4).unwrap_or(options.max_passes));
        let (painter, analyst) = (Painter::new(services), Analyst::new(services));
        Self { blitter: Blitter::new(&services.gpu, format), painter, analyst, sight: Sight::default() }
    }
}

pub struct App {
    study: Study,
    view: View,
    panel: SidePanel,
    chores: Chores,
    graphics: Graphics,
    /// The step that the view's state belongs to.
    arrived: Option<Hook>,
    /// The page in view, and its neighbours.
    neighbours: Option<(Arc<Page>, Vec<Page>)>,
    /// The code of the picture on screen, and the frame that first showed it.
    first_shown: Option<(Arc<str>, u64)>,
    /// When the clock last advanced, while it runs.
    ticked: Option<f64>,
    date: [f32; 4],
    /// The theme and zoom that egui was last given.
    applied: Option<Preferences>,
    quitting: Quitting,
}

impl App {
    /// `format` is that of the surface that the window draws to.
    pub fn new(launch: Launch, services: &Services, format: wgpu::TextureFormat) -> Self {
        let mut view = View::new(launch.canvas);
        launch.warnings.into_iter().for_each(|warning| view.notices.add(Notice::Problem(warning)));
        Self {
            study: launch.study,
            view,
            panel: SidePanel::default(),
            chores: Chores::new(services, launch.course, launch.store),
            graphics: Graphics::new(services, format),
            arrived: None,
            neighbours: None,
            first_shown: None,
            ticked: None,
            date: date_now(),
            applied: None,
            quitting: Quitting::No,
        }
    }

    /// Goes on with a new device and context. The learner's work is untouched.
    pub fn reconnect(&mut self, services: &Services, format: wgpu::TextureFormat) {
        (self.graphics, self.applied) = (Graphics::new(services, format), None);
        self.chores.reconnect(services);
    }

    pub fn study(&self) -> &Study {
        &self.study
    }

    pub fn is_animating(&self) -> bool {
        self.ticked.is_some()
    }

    /// Whether the workers have nothing left to do, and every lesson has been read.
    pub fn is_idle(&self) -> bool {
        let is_read = self.study.shelf().iter().all(|book| book.opened.is_some() || !book.problems.is_empty());
        is_read && self.graphics.painter.is_idle() && self.graphics.analyst.is_idle()
    }

    pub fn title(&self) -> String {
        let unsaved = if self.study.lesson().is_bare && self.study.page().is_edited { " (edited)" } else { "" };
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
        if self.quitting == Quitting::Soon {
            self.chores.save(self.study.take_unsaved());
            match quitting::decide(self.chores.saving(), self.study.progress()) {
                Ok(quitting) => self.quitting = quitting,
                Err(question) => (self.quitting, self.view.dialog) = (Quitting::No, Some(question)),
            }
        }
        self.quitting
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let mut actions = self.receive(ui);
        keys::read(ui, &mut self.cx(&mut actions));
        self.perform(&mut actions);
        self.follow_preferences(ui.ctx());
        self.look(ui, &mut actions);

        let Graphics { blitter, sight, painter, .. } = &self.graphics;
        let mut cx = Cx { study: &self.study, sight, blitter, view: &mut self.view, actions: &mut actions };
        let mut thumbnails = Vec::new();
        cx.view.arrows_taken = false;
        if cx.view.shows_course {
            CentralPanel::no_frame().show(ui, |ui| thumbnails = course::show(ui, &mut cx, painter));
        } else {
            let width = ui.available_width();
            let (id, share) = if cx.view.is_presenting { ("presenter", 0.5) } else { ("panel", 0.43) };
            let side = Panel::left((id, width as u32 / 64))
                .frame(Frame::NONE)
                .resizable(true)
                .default_size((width * share).clamp(450.0, 960.0));
            side.size_range((width * 0.6).min(380.0)..=width * 0.7).show(ui, |ui| self.panel.show(ui, &mut cx));
            CentralPanel::no_frame().show(ui, |ui| stage::show(ui, &mut cx));
        }
        dialogs::show(ui, &mut cx);

        if !actions.is_empty() {
            self.perform(&mut actions);
            self.gather();
            // The frame is laid out again before it is painted, so a click shows its effect at once.
            ui.ctx().request_discard("the state changed");
        }
        self.give_orders(ui, thumbnails);
        self.chores.save(self.study.take_unsaved());
    }

    fn cx<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> Cx<'a> {
        Cx {
            study: &self.study,
            sight: &self.graphics.sight,
            blitter: &self.graphics.blitter,
            view: &mut self.view,
            actions,
        }
    }

    fn receive(&mut self, ui: &Ui) -> Vec<Action> {
        while let Some(mail) = self.chores.receive() {
            match mail {
                Mail::Shelve(books) => self.study.apply(Command::Shelve(books)),
                Mail::Notice(notice) => self.view.notices.add(notice),
                Mail::Ask(dialog) => self.view.dialog = Some(dialog),
                Mail::Browsed(path) => self.view.dialog.iter_mut().for_each(|dialog| dialog.set_path(&path)),
                Mail::Opened(opened) => self.switch_to(*opened),
                Mail::Renamed(opened) => {
                    let (sketch, clock) = (self.study.page().sketch.clone(), self.study.clock);
                    // The edits go along to the new file, with any that were typed since.
                    self.study.apply(Command::ResetCode);
                    self.switch_to(*opened);
                    self.study.clock = clock;
                    // An old draft of the file that was replaced is set aside.
                    self.study.apply(Command::TakeTheirs);
                    self.study.apply(Command::Edit(sketch.text.to_string(), Stroke::Whole));
                    self.study.set_all(sketch.settings());
                }
            }
        }
        ui.input(|input| {
            input.raw.dropped_files.last().map(|file| Action::Open(file.path().into())).into_iter().collect()
        })
    }

    fn switch_to(&mut self, (mut study, course): (Study, Course)) {
        self.chores.save(self.study.take_unsaved());
        self.chores.watch(course);
        study.catch_up(self.study.progress().clone());
        (self.study, self.view.shows_course) = (study, false);
        self.view.notices.drop_passing();
    }

    fn perform(&mut self, actions: &mut Vec<Action>) {
        for action in actions.drain(..) {
            match action {
                Action::Study(command) => self.study.apply(command),
                Action::Clock(clock) => self.study.clock = clock,
                Action::Save => self.chores.save_shader(&self.study),
                Action::Write { what, path, replace } => {
                    self.chores.export(what, path, replace, &self.study, self.inputs())
                }
                Action::CopyPicture(size) => self.chores.copy_picture(size, &self.study.page().sketch, self.inputs()),
                Action::Open(path) => self.chores.open(path, self.study.progress().clone()),
                Action::Browse => self.view.dialog.iter().for_each(|dialog| self.chores.browse(dialog)),
                Action::Quit => self.quitting = Quitting::Now,
            }
        }
        let here = Some(hook(self.study.page(), Role::Main));
        if self.arrived != here {
            self.view.arrive();
            self.arrived = here;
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

    fn gather(&mut self) {
        let (graphics, page) = (&mut self.graphics, self.study.page());
        let findings = graphics.analyst.findings();
        graphics.sight = Sight::gather(page, &self.view, &mut graphics.painter.gallery(), findings, &graphics.sight);
    }

    /// Picks up the workers' results, and advances the clock if they show a shader that moves.
    fn look(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        self.gather();
        let (graphics, page) = (&self.graphics, self.study.page().clone());
        let graded = graphics.sight.findings.grade.as_deref().filter(|graded| graded.0.1 == page.sketch);
        if graded.is_some_and(|graded| graded.1 == Verdict::Solved) && !self.study.record().solved {
            actions.push(Action::Study(Command::Solved));
        }
        let runs = self.study.clock.is_playing
            && !self.view.shows_course
            && graphics.sight.moves(self.view.compare(&page) != Compare::Off);
        let now = runs.then(|| ui.input(|input| input.time));
        if let Some((before, now)) =
            std::mem::replace(&mut self.ticked, now).zip(now).filter(|(before, now)| now > before)
        {
            self.study.clock.advance(((now - before) as f32).min(LONGEST_FRAME));
            self.date = date_now();
        } else if runs {
            ui.ctx().request_repaint();
        }
    }

    /// What the shader is given in this frame.
    pub fn inputs(&self) -> Inputs {
        let (clock, mouse) = (self.study.clock, self.view.mouse);
        Inputs {
            time: clock.seconds(),
            time_delta: clock.delta,
            frame: clock.frame,
            date: self.date,
            sample_rate: 44_100.0,
            mouse,
            watched_pass: None,
        }
    }

    fn give_orders(&mut self, ui: &Ui, thumbnails: Vec<Thumbnail>) {
        let orders = Orders { view: &self.view, inputs: self.inputs(), pixels_per_point: ui.pixels_per_point() };
        let (Graphics { painter, analyst, sight, .. }, page) = (&mut self.graphics, self.study.page());
        if self.view.shows_course {
            return painter.order(Order { thumbnails, ..Order::default() });
        }
        // A new picture is painted before any work that can wait begins, so that it has the processor to itself.
        let shown = sight.main.as_ref().map(|main| (main.scene.sketch.text.clone(), ui.ctx().cumulative_frame_nr()));
        if self.first_shown.as_ref().map(|first| &first.0) != shown.as_ref().map(|now| &now.0) {
            self.first_shown.clone_from(&shown);
        }
        let is_dragging = ui.ctx().dragged_id().is_some();
        if self.first_shown == shown && !is_dragging {
            if shown.is_some() {
                ui.ctx().request_repaint();
            }
            return painter.order(Order {
                shown: orders.shown(page, sight),
                is_moving: self.ticked.is_some(),
                ..Order::default()
            });
        }
        // Neighbours follow the sliders, so they wait until a drag is over.
        if !is_dragging && self.neighbours.as_ref().is_none_or(|(of, _)| !Arc::ptr_eq(of, page)) {
            let pages =
                [true, false].into_iter().filter_map(|forward| self.study.page_at(self.study.neighbour(forward)?));
            self.neighbours = Some((page.clone(), pages.collect()));
        }
        let near = self.neighbours.iter().flat_map(|(_, pages)| pages).filter(|_| !is_dragging);
        let ahead = near.flat_map(|page| orders.pictures(page)).collect();
        painter.order(Order { shown: orders.shown(page, sight), ahead, thumbnails, is_moving: self.ticked.is_some() });
        if let Some(analysis) = orders.analysis(page, sight) {
            analyst.order(analysis);
        }
    }
}

/// `iDate`: the year, the month from 0, the day, and the seconds since midnight.
fn date_now() -> [f32; 4] {
    let time = jiff::Zoned::now().datetime();
    let seconds = time.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
    [time.year().into(), (time.month() - 1).into(), time.day().into(), seconds]
}
