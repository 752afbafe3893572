//! The learner's state: place, edits, sliders, clock and progress. Commands change it, and views only read it.
//! It knows no egui and waits for no disk, so it is tested without a window.

mod apply;
mod autosave;
mod clock;
mod command;
mod course_item;
mod editing;
mod exercise;
mod follow;
pub mod identity;
pub mod lookup;
mod navigation;
mod open;
mod opened_lesson;
mod orphans;
mod page;
pub mod progress;
mod reload;
mod saving;
pub mod sketchbook;
pub mod store;
mod undo;
pub mod values;
#[cfg(not(target_family = "wasm"))]
pub mod watcher;

use std::{collections::HashMap, sync::Arc};

pub use autosave::Autosave;
pub use clock::Clock;
pub use command::{Command, Neighbour, StepPosition};
pub use course_item::{CourseItem, course_key};
pub use follow::ExistingLessons;
pub use opened_lesson::OpenedLesson;
use page::PageOptions;
pub use page::{ActiveExercise, StepPage};
use progress::{Preferences, Progress, ProgressChange, StepChange, StepRecord};
pub use undo::EditKind;
use undo::{UndoKey, UndoStack};

use crate::{
    lesson::{Lesson, Step},
    project::Blob,
};

pub struct Study {
    course: String,
    /// The lessons of the course. The one at `place` is always loaded.
    items: Vec<CourseItem>,
    /// The lesson's latest version, which is held back while the step in view does not build in it.
    newer: Option<Arc<OpenedLesson>>,
    existing: ExistingLessons,
    place: StepPosition,
    page: Arc<StepPage>,
    progress: Progress,
    /// Changes to `progress` that have not been handed to the store yet.
    unsaved: Vec<ProgressChange>,
    undo_stacks: HashMap<UndoKey, UndoStack>,
    /// A navigation command that is deferred until its lesson has been read.
    waiting: Option<Command>,
    shows_solution: bool,
    options: PageOptions,
    autosaves: autosave::Autosaves,
    pub clock: Clock,
}

impl Study {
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

    pub fn is_authoring(&self) -> bool {
        self.options.is_authoring
    }

    /// A file that the lesson refers to. One that was supplied later takes precedence.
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

    fn refresh(&mut self) {
        if let Some(page) = self.page_at(self.place) {
            self.page = Arc::new(page);
        }
    }

    /// What another step would show, if its lesson has been read.
    pub fn page_at(&self, place: StepPosition) -> Option<StepPage> {
        let item = self.items.get(place.lesson)?;
        let opened = item.opened.clone().filter(|opened| place.step < opened.lesson.steps.len())?;
        let tab = self.options.tab.clone().filter(|_| place == self.place);
        Some(StepPage::new(&item.key, opened, place.step, &self.progress, &PageOptions { tab, ..self.options.clone() }))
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
}
