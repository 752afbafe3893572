//! The interface to the desktop or the browser, which store progress and open and save files.
//! No call may block: the result of a request comes back later as an event.

use std::path::PathBuf;

use super::state::{Dialog, HandedIn, HostRequest, IllustrationKey, Notice, PendingAmendment, PlannedAmendment};
use crate::{
    authoring::Refusal,
    class::Marking,
    diagnostic::Diagnostic,
    engine::Problems,
    lesson::{Course, CourseEntry, Target},
    publish::{
        prose::Raster,
        video::{Frame, Video},
    },
    study::{
        Command, CourseItem, Study,
        lookup::Index,
        progress::{Progress, ProgressChange},
        sketchbook::Sketchbook,
        store::Saving,
    },
};

pub trait Host {
    /// From now on, this is the context to wake.
    fn reconnect(&mut self, context: &egui::Context);
    /// Reads the lessons of the course that is now open, and sends them as an event whenever they change.
    fn watch(&mut self, course: Course);
    fn receive(&mut self) -> Option<HostEvent>;
    fn save(&mut self, changes: Vec<ProgressChange>);
    /// `None` where progress has no place to be saved.
    fn saving(&self) -> Option<Saving>;
    /// `iDate`: the year, the month from 0, the day, and the seconds since midnight.
    fn date(&self) -> [f32; 4];
    fn run(&mut self, request: HostRequest, study: &Study);
    fn record(&mut self, video: Video, path: PathBuf) -> Box<dyn Encoder>;
}

/// Takes a video's frames. Dropping it cancels the video.
pub trait Encoder {
    /// It wakes the window when this may have changed.
    fn wants_frame(&self) -> bool;
    fn has_failed(&self) -> bool;
    fn add(&mut self, frame: Frame);
    /// Saves the file, and reports the result as an event.
    fn finish(self: Box<Self>);
}

pub enum HostEvent {
    Reloaded(Vec<CourseItem>),
    Apply(Command),
    Notice(Notice),
    ShowDialog(Dialog),
    Browsed(PathBuf),
    Opened(Box<OpenedCourse>),
    /// A shader file was saved under a new name, and that file is now open.
    Renamed(Box<OpenedCourse>),
    /// The learner has opened a progress file.
    Merge(Progress),
    /// The progress as it is now that another window has saved.
    SavedElsewhere(Progress),
    /// The answer to `PrepareVideo`.
    VideoPrepared(Video, PathBuf),
    Rasterized(IllustrationKey, Result<Raster, Diagnostic>),
    Index(Index),
    Sketchbook(Sketchbook),
    Planned(Box<PlannedAmendment>),
    Refused(Refusal, Box<PendingAmendment>),
    /// The lesson was saved, and has been reloaded.
    LessonSaved(Box<PlannedAmendment>, Box<CourseItem>),
    /// A figure was added: its path relative to the lesson, and its bytes.
    Figure(String, crate::project::Blob),
    HandedIn(Vec<HandedIn>),
    Marking(Box<Marking>),
}

impl HostEvent {
    /// The work of `HostRequest::Amend`.
    pub fn plan(amending: Box<PendingAmendment>, page: &crate::study::StepPage) -> Self {
        match amending.plan(&page.lesson_key, &page.opened.lesson) {
            Ok(planned) => Self::Planned(planned.into()),
            Err(refusal) => Self::Refused(refusal, amending),
        }
    }

    /// The work of `HostRequest::Mark`.
    pub fn marking(items: &[CourseItem], files: Vec<HandedIn>) -> Self {
        let opened = Vec::from_iter(items.iter().filter_map(|item| item.opened.clone().or_else(|| item.read().opened)));
        Self::Marking(Marking::new(&Vec::from_iter(opened.iter().map(|opened| &opened.lesson)), files).into())
    }
}

pub struct OpenedCourse {
    pub study: Study,
    pub course: Course,
}

impl OpenedCourse {
    pub fn new(target: Target, progress: Progress) -> Result<Box<Self>, Problems> {
        Ok(Box::new(Self { study: Study::open(&target, None, progress)?, course: target.course }))
    }

    pub fn for_authoring(entry: CourseEntry, progress: Progress) -> Result<Box<Self>, Problems> {
        let mut opened = Self::new(Target::of_one(entry), progress)?;
        opened.study.apply(Command::SetAuthoring(true));
        Ok(opened)
    }

    pub fn sketch(entry: CourseEntry, progress: Progress) -> Result<Box<Self>, Problems> {
        let mut opened = Self::new(Target::of_one(entry), progress)?;
        opened.study.keep_as_sketch();
        Ok(opened)
    }
}
