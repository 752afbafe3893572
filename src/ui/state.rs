//! How the learner is looking at the study, and what views may ask for.

use std::path::PathBuf;

use egui::{Rect, Vec2};

use super::{
    author::{self, ClaimRequest},
    blit::Blitter,
    code::Request,
    dialogs::Dialog,
    form::Form,
    host::{Errand, Hosting},
    jobs::JobProgress,
    notices::Notices,
    prose::Illustrations,
    results::WorkerResults,
    work::{PictureCache, Thumbnail},
};
use crate::{
    diagnostic::Diagnostic,
    editing::Selection,
    gpu::{Axis, Keys, Mouse, Size},
    publish::{piece::PieceFormat, video::Video},
    shader::Watch,
    study::{
        Clock, Command, Page, Place, Study, lookup::Index, progress::Preferences, sketchbook::Sketchbook,
        values::Choices,
    },
};

#[derive(Clone)]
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
    Errand(Errand),
    /// Leaves for a step of the home course or, with none, for its page.
    GoHome(Option<Place>),
    CancelJob,
    AskWhereToSave(Export),
    /// With the learner's name.
    HandIn(String),
    Claim(ClaimRequest),
    /// Closes the window, saved or not.
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Code,
    Picture(Size),
    Video(Video),
    Piece(PieceFormat),
    Progress,
    HandIn,
    MarksCsv,
    MarksPage,
    /// The open lesson's file.
    Lesson,
    NewLesson,
}

impl Export {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Code => "frag",
            Self::Picture(_) => "png",
            Self::Video(_) => "mp4",
            Self::Piece(format) => format.extension(),
            Self::Progress | Self::HandIn => "json",
            Self::MarksCsv => "csv",
            Self::MarksPage => "html",
            Self::Lesson | Self::NewLesson => "toml",
        }
    }
}

/// How the picture is set against the parent step's, or against an exercise's goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    Off,
    #[default]
    Beside,
    Wipe,
    Difference,
}

#[derive(Default)]
pub struct ViewState {
    pub hosting: Hosting,
    pub form: Form,
    pub shows_course: bool,
    pub is_presenting: bool,
    pub is_picture_alone: bool,
    /// Whether the text has a pane of its own, at whose foot a verdict stands.
    pub has_text_pane: bool,
    /// Whether a shader file shows its changes since it was saved.
    pub diffs_own_file: bool,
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
    /// The pixel that the last verdict spoke of.
    pub counterexample: Option<Vec2>,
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
    /// For the editor's next pass.
    pub editor_request: Option<Request>,
    pub wanted_caret: Option<usize>,
    pub wanted_selection: Option<Selection>,
    pub was_undone: bool,
    pub editor_has_keys: bool,
    /// The byte of the code that the caret was last at.
    pub caret: Option<usize>,
    /// When a key last changed the code, and on which line.
    pub typed: Option<(f64, usize)>,
    pub wants_slider: bool,
    /// Whether the widget that has the keyboard uses the arrow keys itself.
    pub arrows_taken: bool,
    /// The room for the pictures and the plot, as of the last frame.
    pub stage: Option<Rect>,
    pub dialog: Option<Dialog>,
    pub notices: Notices,
    /// The errors of the lesson's file that have been put out of sight, until they change.
    pub dismissed: Vec<Diagnostic>,
    pub illustrations: Illustrations,
    /// Those that are in view in this frame.
    pub thumbnails: Vec<Thumbnail>,
    pub sketchbook: Sketchbook,
    pub index: Index,
    pub job: Option<JobProgress>,
    pub unsaved_words: author::Unsaved,
    /// The name that work was last handed in under.
    pub learner: String,
    pub marks: Option<std::sync::Arc<crate::class::Table>>,
}

impl ViewState {
    pub fn new(hosting: Hosting) -> Self {
        Self { hosting, wipe: 0.5, inspects: true, ..Self::default() }
    }

    /// Forgets what belonged to the step that was left.
    pub fn arrive(&mut self) {
        (self.selected, self.marked_check, self.live_number, self.choices, self.wants_slider) = Default::default();
        (self.viewed, self.keys, self.picture_has_keys) = Default::default();
        (self.counterexample, self.caret, self.typed) = Default::default();
        self.notices.drop_passing();
    }

    pub fn compare(&self, page: &Page) -> Compare {
        match (page.goal(), &page.before) {
            _ if self.is_picture_alone || page.is_predicting() => Compare::Off,
            (Some(_), _) => self.goal_compare,
            (None, Some(_)) if self.wipes => Compare::Wipe,
            _ => Compare::Off,
        }
    }

    pub fn plot(&self, page: &Page) -> Option<Axis> {
        // Where room is short, an exercise needs it for its goal.
        let has_room = !self.is_presenting && (self.form == Form::Wide || page.exercise.is_none());
        let is_usual = self.selected.is_some() || (self.inspects && has_room && page.watch().is_some());
        (self.plots.unwrap_or(is_usual) && self.can_inspect(page)).then_some(self.axis)
    }

    /// Values would give a prediction away.
    fn can_inspect(&self, page: &Page) -> bool {
        !self.is_picture_alone && !page.is_predicting()
    }

    pub fn toggle_plot(&mut self, page: &Page) {
        self.plots = Some(self.plot(page).is_none());
    }

    pub fn toggle_compare(&mut self, page: &Page) {
        match (page.goal(), self.goal_compare) {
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
        let pointed = self.pin.or(self.hover).or(self.counterexample);
        pointed.filter(|_| self.can_inspect(page) && (self.inspects || usual.is_some())).or(usual)
    }

    pub fn pixel(&self, page: &Page, canvas: Size) -> Option<[u32; 2]> {
        self.place(page)
            .map(|share| [0, 1].map(|axis| ((share[axis] * canvas[axis] as f32) as u32).min(canvas[axis] - 1)))
    }
}

/// What a view gets: things to read, and two ways to change something.
pub struct Cx<'a> {
    pub study: &'a Study,
    pub results: &'a WorkerResults,
    pub blitter: &'a Blitter,
    pub cache: &'a PictureCache,
    pub view: &'a mut ViewState,
    pub actions: &'a mut Vec<Action>,
}

impl Cx<'_> {
    pub fn send(&mut self, command: Command) {
        self.actions.push(Action::Study(command));
    }

    pub fn ask_host(&mut self, errand: Errand) {
        self.actions.push(Action::Errand(errand));
    }

    /// Nothing where there is nothing to compare the code with.
    pub fn diff_switch(&self) -> Option<bool> {
        let (lesson, page) = (self.study.lesson(), self.study.page());
        let is_on = if lesson.is_editable() { self.view.diffs_own_file } else { self.study.preferences().diff };
        (page.before.is_some() && !page.is_predicting()).then_some(is_on)
    }

    pub fn shows_diff(&self) -> bool {
        let is_usual = !self.study.lesson().is_editable() && self.study.preferences().diff;
        self.diff_switch().unwrap_or(is_usual || self.study.page().is_predicting())
    }

    pub fn toggle_diff(&mut self) {
        match self.study.lesson().is_editable() {
            true => self.view.diffs_own_file ^= true,
            false => self.prefer(|preferences| preferences.diff ^= true),
        }
    }

    /// Whether the lesson is a file of the reader's own.
    pub fn can_author(&self) -> bool {
        let is_own = self.study.book().entry.path().is_some() || self.study.course_key() == crate::lesson::CHOSEN;
        is_own && !self.study.lesson().is_editable()
    }

    pub fn has_exercises(&self) -> bool {
        let mut lessons = self.study.shelf().iter().filter_map(|book| book.opened.as_ref());
        lessons.any(|opened| opened.lesson.steps.iter().any(|step| step.exercise.is_some()))
    }

    pub fn ask_to_hand_in(&mut self) {
        let work = crate::class::HandIn::collect("", self.study);
        self.view.dialog = Some(Dialog::HandIn {
            name: self.view.learner.clone(),
            answers: work.answers(),
            lost: work.lost_answers(),
        });
    }

    pub fn open_course_page(&mut self) {
        self.view.shows_course = true;
        if self.study.is_sketch() {
            self.actions.push(Action::GoHome(None));
        }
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
