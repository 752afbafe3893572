//! The learner's state: place, edits, sliders, clock and progress. Commands change it, and views only read it.
//! It knows no egui and waits for no disk, so it is tested without a window.

mod autosave;
mod clock;
mod course_item;
mod editing;
mod follow;
pub mod identity;
pub mod lookup;
mod merge;
mod orphans;
mod page;
pub mod progress;
mod reload;
pub mod sketchbook;
pub mod store;
mod undo;
pub mod values;
#[cfg(not(target_family = "wasm"))]
pub mod watcher;

use std::{collections::HashMap, sync::Arc};

pub use autosave::Autosave;
pub use clock::Clock;
pub use course_item::{CourseItem, OpenedLesson, course_key};
pub use follow::ExistingLessons;
pub use orphans::OrphanDraft;
use page::PageOptions;
pub use page::{ActiveExercise, StepPage};
use progress::{Preferences, Progress, ProgressChange, StepChange, StepRecord};
use reload::resume_at;
pub use undo::EditKind;
use undo::UndoStack;

use crate::{
    diagnostic::Diagnostic,
    gpu::Settings,
    lesson::{CHOSEN, Lesson, Origin, Step, Target},
    project::{Blob, shadertoy},
};

/// Indices of a lesson on the shelf, and of one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepPosition {
    pub lesson: usize,
    pub step: usize,
}

#[derive(Clone, Debug)]
pub enum Command {
    Next,
    Previous,
    GoToStep(usize),
    GoTo(StepPosition),
    /// Opens a lesson where the learner left it.
    OpenLesson(usize),
    /// Replaces the step's code.
    Edit(String, EditKind),
    /// Puts a pass or a file of the step in view, by its name.
    OpenTab(String),
    /// A file that a draft names, as it was read.
    SupplyFile(String, Result<Blob, Diagnostic>),
    /// Has the shader read an image, which goes by this name.
    BindImage(String, Blob),
    Undo,
    Redo,
    Set(String, Vec<f32>),
    ResetSlider(String),
    /// Drops the step's edits and slider values. Undo brings them back.
    ResetCode,
    /// Also forgets that the exercise was solved, and its hints.
    ResetStep,
    ResetLesson,
    ResetEverything,
    /// The answers to a file that changed under a draft. Either way the other version is set aside.
    KeepMine,
    TakeTheirs,
    /// Swaps the code with the newest version that was set aside.
    RestoreAside,
    DropAside,
    /// Makes a draft that has lost its step the code of this one.
    TakeOrphan,
    DropOrphan,
    NextHint,
    ShowSolution(bool),
    Solved,
    /// Answers a prediction, by the index of a picture.
    Pick(usize),
    SetAuthoring(bool),
    /// Adds what is open to the recent files.
    AddToRecent,
    /// Drops the progress under a key, whose file is gone.
    DropProgress(String),
    SetPreferences(Preferences),
    /// The lessons as they now are on disk.
    Reload(Vec<CourseItem>),
    /// Folds in the progress of another file.
    Merge(Box<Progress>),
    /// The graphics device was lost while it drew this code.
    CountDeviceLoss(Arc<str>),
    /// Lets such code be drawn again.
    ClearDeviceLosses(Arc<str>),
}

pub struct Study {
    course: String,
    /// The book at `place` is always open.
    items: Vec<CourseItem>,
    /// The lesson as its file is now, while the step in view does not build there.
    newer: Option<Arc<OpenedLesson>>,
    existing: ExistingLessons,
    place: StepPosition,
    page: Arc<StepPage>,
    progress: Progress,
    /// Changes to `progress` that have not been handed to the store yet.
    unsaved: Vec<ProgressChange>,
    undo_stacks: HashMap<(String, String), UndoStack>,
    /// A move to a lesson that is still being read.
    waiting: Option<Command>,
    shows_solution: bool,
    options: PageOptions,
    autosaves: autosave::Autosaves,
    pub clock: Clock,
}

impl Study {
    /// Reads only the lesson that is shown: the one with `step`, or where the learner stopped, or the first.
    pub fn open(target: &Target, step: Option<&str>, mut progress: Progress) -> Result<Self, Vec<Diagnostic>> {
        let course = course_key(&target.course);
        let mut items = CourseItem::all_unread(&target.course);
        let existing = course_item::existing_lessons(&progress, &items);
        let (lesson, step) = match (step, target.chosen) {
            (None, None) => {
                let last = reload::last_open(&progress, &course, &items, &existing);
                let readable = last.into_iter().chain(0..items.len()).find(|&index| {
                    items[index] = items[index].read();
                    items[index].opened.is_some()
                });
                (readable.unwrap_or(0), None)
            }
            _ => {
                let found = target.find_step(step)?;
                let item = &mut items[found.index];
                (item.opened, item.problems) = (Some(Arc::new(OpenedLesson::new(found.lesson))), found.problems);
                (found.index, found.step)
            }
        };
        let item = &items[lesson];
        let opened = item.opened.clone().ok_or_else(|| item.problems.clone())?;
        let unsaved = reload::claim(&mut progress, item, &existing);
        let place = StepPosition { lesson, step: step.or_else(|| resume_at(&progress, item)).unwrap_or(0) };
        let page = Arc::new(StepPage::new(&item.key, opened, place.step, &progress, &PageOptions::default()));
        let (undo_stacks, clock) = Default::default();
        let mut study = Self {
            course,
            items,
            newer: None,
            existing,
            place,
            page,
            progress,
            unsaved,
            undo_stacks,
            waiting: None,
            shows_solution: false,
            options: PageOptions::default(),
            autosaves: Default::default(),
            clock,
        };
        study.go(place);
        Ok(study)
    }

    pub fn course_key(&self) -> &str {
        &self.course
    }

    pub fn course_items(&self) -> &[CourseItem] {
        &self.items
    }

    pub fn course_item(&self) -> &CourseItem {
        &self.items[self.place.lesson]
    }

    pub fn place(&self) -> StepPosition {
        self.place
    }

    /// What is shown now. It is a new `Arc` after every change.
    pub fn page(&self) -> &Arc<StepPage> {
        &self.page
    }

    pub fn lesson(&self) -> &Lesson {
        &self.page.opened.lesson
    }

    pub fn step(&self) -> &Step {
        self.page.step()
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn preferences(&self) -> Preferences {
        self.progress.preferences
    }

    pub fn record(&self) -> &StepRecord {
        self.progress.step(&self.page.lesson_key, &self.step().id)
    }

    /// An open exercise may have an example, which stands for its solution.
    pub fn offers_solution(&self) -> bool {
        let is_offered = self.step().exercise.as_ref().is_some_and(|(exercise, _)| exercise.offers_solution());
        is_offered && self.page.exercise.as_ref().is_some_and(|own| own.task.goal != own.task.start)
    }

    pub fn shows_solution(&self) -> bool {
        self.shows_solution && self.page.exercise.is_some()
    }

    pub fn is_authoring(&self) -> bool {
        self.options.is_authoring
    }

    /// What the step asks, if it asks something: an exercise's task, or a prediction's question.
    pub fn question(&self) -> Option<&str> {
        let step = self.step();
        let task = step
            .exercise
            .as_ref()
            .filter(|_| self.page.exercise.is_some())
            .and_then(|(exercise, _)| exercise.task.as_deref());
        let asked = step.prediction.as_deref().filter(|_| !self.page.choices.is_empty());
        task.or(asked.map(|asked| if asked.is_empty() { "What will this change draw?" } else { asked }))
    }

    /// The step's own text, unless it would give the answer away.
    pub fn explanation(&self) -> Option<&str> {
        let is_answered = self.record().solved || self.shows_solution || self.page.picked.is_some();
        (self.question().is_none() || (is_answered && !self.page.is_predicting())).then_some(&*self.step().text)
    }

    /// What Save writes for the file in view: its text, or Shadertoy's JSON with all the step's passes as they are now.
    pub fn text_to_save(&self) -> Result<Arc<str>, Diagnostic> {
        let (lesson, sketch) = (self.lesson(), &self.page.sketch);
        match lesson.is_shadertoy {
            true => shadertoy::rewritten(&lesson.source, &self.step().id, |name| {
                sketch.text_of(name).map(ToString::to_string)
            })
            .map(Arc::from),
            false => Ok(sketch.text.clone()),
        }
    }

    /// One that the lesson names, as it was read or has been given since.
    pub fn file(&self, name: &str) -> Option<Blob> {
        [&self.options.supplied, &self.lesson().assets]
            .into_iter()
            .find_map(|assets| assets.files.get(name)?.clone().ok())
    }

    /// The paths of the files that are named and could not be read.
    pub fn missing_files(&self) -> Vec<String> {
        let (own, supplied) = (&self.lesson().assets.files, &self.options.supplied.files);
        let is_missing = |name: &&String| supplied.get(*name).or(own.get(*name)).is_some_and(Result::is_err);
        own.keys().chain(supplied.keys()).filter(is_missing).cloned().collect()
    }

    pub fn take_unsaved(&mut self) -> Vec<ProgressChange> {
        std::mem::take(&mut self.unsaved)
    }

    /// Takes the progress as it is now, which may have moved on while this study was being opened.
    pub fn catch_up(&mut self, progress: Progress) {
        self.progress = progress;
        self.unsaved.iter().for_each(|change| self.progress.apply(change));
        self.refresh();
    }

    fn refresh(&mut self) {
        if let Some(page) = self.page_at(self.place) {
            self.page = Arc::new(page);
        }
    }

    /// Where Next (`forward`) or Previous leads. It passes over lessons that do not load.
    pub fn neighbour(&self, forward: bool) -> Option<StepPosition> {
        let StepPosition { lesson, step } = self.place;
        let within =
            if forward { Some(step + 1).filter(|&next| next < self.lesson().steps.len()) } else { step.checked_sub(1) };
        if let Some(step) = within {
            return Some(StepPosition { lesson, step });
        }
        let is_usable = |&index: &usize| self.items[index].opened.is_some() || self.items[index].problems.is_empty();
        let lesson =
            if forward { (lesson + 1..self.items.len()).find(is_usable) } else { (0..lesson).rfind(is_usable) }?;
        let last = self.items[lesson].opened.as_ref().map_or(0, |opened| opened.lesson.steps.len() - 1);
        Some(StepPosition { lesson, step: if forward { 0 } else { last } })
    }

    /// What another step would show, if its lesson has been read.
    pub fn page_at(&self, place: StepPosition) -> Option<StepPage> {
        let item = self.items.get(place.lesson)?;
        let opened = item.opened.clone().filter(|opened| place.step < opened.lesson.steps.len())?;
        let tab = self.options.tab.clone().filter(|_| place == self.place);
        Some(StepPage::new(&item.key, opened, place.step, &self.progress, &PageOptions { tab, ..self.options.clone() }))
    }

    pub fn set_all(&mut self, settings: Settings) {
        settings.into_iter().for_each(|(name, value)| self.apply(Command::Set(name, value)));
    }

    pub fn apply(&mut self, command: Command) {
        let keeps_mine = matches!(command, Command::KeepMine);
        match command {
            Command::Next | Command::Previous => {
                self.go_when_read(self.neighbour(matches!(command, Command::Next)), command)
            }
            Command::GoToStep(step) => self.go(StepPosition { step, ..self.place }),
            Command::GoTo(place) => self.go_when_read((place.lesson < self.items.len()).then_some(place), command),
            Command::OpenLesson(lesson) => {
                let step = self.items.get(lesson).map(|item| resume_at(&self.progress, item).unwrap_or(0));
                self.go_when_read(step.map(|step| StepPosition { lesson, step }), command);
            }
            Command::Edit(text, kind) => {
                // A file that was missing may be there by now.
                self.options.supplied.files.retain(|_, read| read.is_ok());
                self.edit(&text, kind);
            }
            Command::OpenTab(name) => self.options.tab = Some(name),
            Command::SupplyFile(name, read) => drop(self.options.supplied.files.insert(name, read)),
            Command::BindImage(name, image) => self.bind(name, image),
            Command::Undo => self.undo_or_redo(UndoStack::undo),
            Command::Redo => self.undo_or_redo(UndoStack::redo),
            Command::Set(name, value) => self.set(&name, &value),
            Command::ResetSlider(name) => self.reset_slider(&name),
            Command::ResetCode => self.reset_code(),
            Command::ResetStep => {
                self.reset_every_file();
                self.shows_solution = false;
                self.change_step(StepChange::Unsolved);
            }
            Command::ResetLesson => self.forget(ProgressChange::ResetLesson { lesson: self.page.lesson_key.clone() }),
            Command::ResetEverything => self.forget(ProgressChange::ResetEverything),
            Command::KeepMine | Command::TakeTheirs => self.settle_conflict(matches!(command, Command::KeepMine)),
            Command::RestoreAside | Command::DropAside => self.take_aside(matches!(command, Command::RestoreAside)),
            Command::TakeOrphan => self.drop_orphan().into_iter().for_each(|text| self.swap_in(&text)),
            Command::DropOrphan => drop(self.drop_orphan()),
            Command::NextHint => {
                let hints = self.step().exercise.as_ref().map_or(0, |(exercise, _)| exercise.hints.len());
                self.change_step(StepChange::Hints((self.record().hints + 1).min(hints)));
            }
            Command::ShowSolution(shown) => {
                self.shows_solution = shown && self.offers_solution();
                if self.shows_solution {
                    self.change_step(StepChange::SawSolution);
                }
            }
            Command::Solved => self.change_step(StepChange::Solved),
            Command::Pick(choice) if self.page.is_predicting() && choice < self.page.choices.len() => {
                self.change_step(StepChange::Picked(choice));
                self.clock.set(0.0);
            }
            Command::Pick(_) => {}
            Command::SetAuthoring(is_on) => self.options.is_authoring = is_on,
            Command::AddToRecent => self.remember(),
            Command::DropProgress(key) => self.change(ProgressChange::ResetLesson { lesson: key }),
            Command::SetPreferences(preferences) => self.change(ProgressChange::SetPreferences(preferences)),
            Command::Reload(items) => {
                self.reload(items);
                let own = self.page.opened.lesson.assets.clone();
                self.options.supplied.files.retain(|name, _| own.files.get(name).is_none_or(Result::is_err));
            }
            Command::CountDeviceLoss(code) => self.change(ProgressChange::CountDeviceLoss(identity::checksum(&code))),
            Command::ClearDeviceLosses(code) => {
                self.change(ProgressChange::ClearDeviceLosses(identity::checksum(&code)))
            }
            Command::Merge(other) => {
                self.change(ProgressChange::Merge(*other));
                self.claim_all(&self.items.clone());
            }
        }
        self.refresh();
        if keeps_mine {
            self.autosave(&self.page.sketch.text.clone());
        }
    }

    fn remember(&mut self) {
        let path = match &self.course_item().entry.origin {
            Origin::File(_) if !self.options.is_sketch => self.course.clone(),
            Origin::Text { collection, name, .. } if **collection == *CHOSEN => name.clone(),
            _ => return,
        };
        self.change(ProgressChange::AddToRecent(path));
    }

    fn change(&mut self, change: ProgressChange) {
        self.progress.apply(&change);
        self.unsaved.push(change);
    }

    fn change_step(&mut self, change: StepChange) {
        self.change(ProgressChange::Step {
            lesson: self.page.lesson_key.clone(),
            step: self.step().id.clone(),
            change,
        });
    }

    fn forget(&mut self, reset: ProgressChange) {
        // The step in view can still be brought back with undo.
        self.reset_every_file();
        self.change(reset);
        self.go(self.place);
    }

    fn go_when_read(&mut self, place: Option<StepPosition>, command: Command) {
        match place {
            Some(place) if self.items[place.lesson].opened.is_some() => self.go(place),
            Some(place) if self.items[place.lesson].problems.is_empty() => self.waiting = Some(command),
            _ => {}
        }
    }

    fn go(&mut self, place: StepPosition) {
        let place = self.prefer_newer(place);
        let Some(page) = self.page_at(place) else { return };
        if place != self.place {
            self.options.tab = None;
            // A simulation starts from its first frame.
            if page.has_memory() {
                self.clock.set(0.0);
            }
        }
        (self.place, self.page, self.waiting, self.shows_solution) = (place, Arc::new(page), None, false);
        self.visit();
    }

    fn visit(&mut self) {
        let (course, lesson, step) = (self.course.clone(), self.page.lesson_key.clone(), self.step().id.clone());
        self.change(ProgressChange::Visit { course, lesson, step });
        if let Some(change) = reload::identify(&self.progress, self.course_item()) {
            self.change(change);
        }
    }
}
