//! How the learner is looking at the study, and what views may ask for.

use std::path::PathBuf;

use egui::{Rect, Vec2};

use super::{blit::Blitter, dialogs::Dialog, form::Form, host::Hosting, notices::Notices, sight::Sight};
use crate::{
    diagnostic::Diagnostic,
    gpu::{Axis, Keys, Mouse, Size},
    shader::Watch,
    study::{Clock, Command, Page, Study, progress::Preferences, values::Choices},
};

#[derive(Clone, Debug)]
pub enum Action {
    Study(Command),
    Clock(Clock),
    /// Writes a bare shader back to its file.
    Save,
    Write {
        what: Export,
        path: PathBuf,
        replace: bool,
    },
    CopyPicture(Size),
    Open(PathBuf),
    CopyText(String),
    /// Asks the system's file dialog for a file to open, or for a path like this one to save to.
    Browse {
        to_save: Option<PathBuf>,
    },
    ReadArticle,
    /// Closes the window, saved or not.
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Code,
    Picture(Size),
    Progress,
}

impl Export {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Code => "frag",
            Self::Picture(_) => "png",
            Self::Progress => "json",
        }
    }
}

/// How the picture is set against the parent step's, or against an exercise's goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Off,
    Beside,
    Wipe,
    Difference,
}

pub struct View {
    pub hosting: Hosting,
    pub form: Form,
    pub shows_course: bool,
    pub is_presenting: bool,
    pub wipes: bool,
    pub goal_compare: Compare,
    /// The wipe's place, as a share of the width.
    pub wipe: f32,
    pub inspects: bool,
    /// Whether the plot is open; until the learner says, it is where the step has a `watch`.
    pub plots: Option<bool>,
    pub axis: Axis,
    /// Places on the canvas, as shares from the bottom left.
    pub pin: Option<Vec2>,
    pub hover: Option<Vec2>,
    /// The expression that is shown in place of the picture.
    pub selected: Option<Watch>,
    pub marked_check: Option<usize>,
    /// The buffer or image that is shown in place of the picture.
    pub viewed: Option<usize>,
    pub choices: Choices,
    pub mouse: Mouse,
    pub keys: Keys,
    /// Whether keys go to the shader.
    pub picture_has_keys: bool,
    /// Where the number that is being dragged in the code starts.
    pub live_number: Option<usize>,
    pub wants_editor: bool,
    pub wants_slider: bool,
    /// Whether the widget that has the keyboard uses the arrow keys itself.
    pub arrows_taken: bool,
    /// The room for the pictures and the plot, as of the last frame.
    pub stage: Rect,
    pub dialog: Option<Dialog>,
    pub notices: Notices,
    /// The errors of the lesson's file that have been put out of sight, until they change.
    pub dismissed: Vec<Diagnostic>,
}

impl View {
    pub fn new(hosting: Hosting) -> Self {
        Self {
            hosting,
            form: Form::Wide,
            shows_course: false,
            is_presenting: false,
            wipes: false,
            goal_compare: Compare::Beside,
            wipe: 0.5,
            inspects: true,
            plots: None,
            axis: Axis::Row,
            pin: None,
            hover: None,
            selected: None,
            marked_check: None,
            viewed: None,
            keys: Keys::default(),
            picture_has_keys: false,
            choices: Choices::default(),
            mouse: Mouse::default(),
            live_number: None,
            wants_editor: false,
            wants_slider: false,
            arrows_taken: false,
            stage: Rect::ZERO,
            dialog: None,
            notices: Notices::default(),
            dismissed: Vec::new(),
        }
    }

    /// Forgets what belonged to the step that was left.
    pub fn arrive(&mut self) {
        (self.selected, self.marked_check, self.live_number, self.choices, self.wants_slider) = Default::default();
        (self.viewed, self.keys, self.picture_has_keys) = Default::default();
        self.notices.drop_passing();
    }

    pub fn compare(&self, page: &Page) -> Compare {
        match (&page.exercise, &page.before) {
            (Some(_), _) => self.goal_compare,
            (None, Some(_)) if self.wipes => Compare::Wipe,
            _ => Compare::Off,
        }
    }

    pub fn plot(&self, page: &Page) -> Option<Axis> {
        // Where room is short, an exercise needs it for its goal.
        let has_room = !self.is_presenting && (self.form == Form::Wide || page.exercise.is_none());
        let is_usual = self.selected.is_some() || (self.inspects && has_room && page.watch().is_some());
        self.plots.unwrap_or(is_usual).then_some(self.axis)
    }

    pub fn toggle_plot(&mut self, page: &Page) {
        self.plots = Some(self.plot(page).is_none());
    }

    pub fn toggle_compare(&mut self, page: &Page) {
        match (&page.exercise, self.goal_compare) {
            (None, _) => self.wipes ^= true,
            (_, Compare::Wipe) => self.goal_compare = Compare::Difference,
            (_, Compare::Difference) => self.goal_compare = Compare::Beside,
            _ => self.goal_compare = Compare::Wipe,
        }
    }

    /// The place that is looked at: the pin, the pointer or, under a plot, the one that the step's text is about.
    pub fn place(&self, page: &Page) -> Option<Vec2> {
        let claimed = page.step().expects.first().map(|(claim, _)| Vec2::new(claim.at[0] as f32, claim.at[1] as f32));
        let usual = self.plot(page).map(|_| claimed.unwrap_or(Vec2::splat(0.5)));
        self.pin.or(self.hover).filter(|_| self.inspects || usual.is_some()).or(usual)
    }

    pub fn pixel(&self, page: &Page, canvas: Size) -> Option<[u32; 2]> {
        self.place(page)
            .map(|share| [0, 1].map(|axis| ((share[axis] * canvas[axis] as f32) as u32).min(canvas[axis] - 1)))
    }
}

/// What a view gets: things to read, and two ways to change something.
pub struct Cx<'a> {
    pub study: &'a Study,
    pub sight: &'a Sight,
    pub blitter: &'a Blitter,
    pub view: &'a mut View,
    pub actions: &'a mut Vec<Action>,
}

impl Cx<'_> {
    pub fn send(&mut self, command: Command) {
        self.actions.push(Action::Study(command));
    }

    pub fn open_tab(&mut self, name: &str) {
        (self.view.selected, self.view.marked_check, self.view.choices) = Default::default();
        self.send(Command::OpenTab(name.into()));
    }

    /// Pauses, and goes so many frames on or back.
    pub fn step_frames(&mut self, frames: i32) {
        self.set_clock(|clock| {
            clock.is_playing = false;
            clock.step(frames);
        });
    }

    pub fn ask_for_file(&mut self) {
        match self.view.hosting.is_browser {
            true => self.actions.push(Action::Browse { to_save: None }),
            false => self.view.dialog = Some(Dialog::Open { path: String::new() }),
        }
    }

    pub fn share(&mut self) {
        let (page, lesson) = (self.study.page(), self.study.lesson());
        match crate::publish::share::fragment(page.step(), lesson.aspect, &page.sketch) {
            Ok(fragment) => self.view.dialog = Some(Dialog::Share { fragment }),
            Err(problem) => self.view.notices.add(super::Notice::Failed(problem.into())),
        }
    }

    pub fn prefer(&mut self, change: impl FnOnce(&mut Preferences)) {
        let mut preferences = self.study.preferences();
        change(&mut preferences);
        self.send(Command::Prefer(preferences));
    }

    pub fn set_clock(&mut self, change: impl FnOnce(&mut Clock)) {
        let mut clock = self.study.clock;
        change(&mut clock);
        self.actions.push(Action::Clock(clock));
    }
}
