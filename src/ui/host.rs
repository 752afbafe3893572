//! What the window needs of the desktop or the browser: a place for progress, and ways to open and save files.
//! None of it may wait. What comes of an errand comes back as mail.

use std::{path::PathBuf, sync::Arc};

use super::{
    author::{PendingAmendment, PlannedAmendment},
    dialogs::Dialog,
    notices::Notice,
    prose::{IllustrationKey, RasterRequest},
    state::ExportKind,
};
use crate::{
    authoring::Refusal,
    class::Marking,
    diagnostic::Diagnostic,
    engine::Problems,
    gpu::{Picture, Size},
    lesson::{Course, Entry, Target},
    publish::{
        piece::files::PieceFiles,
        prose::Raster,
        video::{Frame, Video},
    },
    study::{
        Autosave, Command, CourseItem, Study,
        lookup::Index,
        progress::{Progress, ProgressChange},
        sketchbook::Sketchbook,
        store::Saving,
    },
};

pub trait Host {
    /// From now on, this is the context to wake.
    fn reconnect(&mut self, context: &egui::Context);
    /// Reads the lessons of the course that is now open, and mails them whenever they change.
    fn watch(&mut self, course: Course);
    fn receive(&mut self) -> Option<HostEvent>;
    fn save(&mut self, changes: Vec<ProgressChange>);
    /// Nothing where progress has no place to be saved.
    fn saving(&self) -> Option<Saving>;
    /// `iDate`: the year, the month from 0, the day, and the seconds since midnight.
    fn date(&self) -> [f32; 4];
    fn run(&mut self, request: HostRequest, study: &Study);
    fn record(&mut self, video: Video, path: PathBuf) -> Box<dyn Encoder>;
}

/// Takes a video's frames. Dropping it gives the video up.
pub trait Encoder {
    /// It wakes the window when this may have changed.
    fn wants_frame(&self) -> bool;
    fn has_failed(&self) -> bool;
    fn add(&mut self, frame: Frame);
    /// Saves the file, and mails how that went.
    fn finish(self: Box<Self>);
}

/// What the views must know of where they run.
#[derive(Clone, Default)]
pub struct HostInfo {
    /// Files are chosen and downloaded there, and have no paths.
    pub is_browser: bool,
    /// One step alone, in a frame of another page.
    pub is_embedded: bool,
    /// The key of the course that came with the program or the site.
    pub home: String,
    /// That course's title, where it has one of its own.
    pub title: Option<String>,
    /// The address of the site that opens shared links, if one is known.
    pub site: String,
    /// `--size`.
    pub canvas: Option<Size>,
}

#[derive(Clone)]
pub enum HostRequest {
    /// Writes a bare shader back to its file.
    SaveShader,
    Write {
        content: FileContent,
        path: PathBuf,
        replace: bool,
    },
    /// What was typed. An empty path is the home course.
    Open(PathBuf),
    /// Opens the last of the files that were dropped or, if they are handed-in work, reads them all.
    OpenDropped(Vec<egui::DroppedFileHandle>),
    /// Reads a file that a draft names.
    ReadFile(String),
    /// Shows the system's file dialog.
    Browse {
        to_save: Option<PathBuf>,
    },
    /// Leaves for the step's place in the site's article.
    ReadArticle,
    /// Makes sure that a video can be made and saved, before the time is spent.
    PrepareVideo {
        video: Video,
        path: PathBuf,
        replace: bool,
    },
    Rasterize(RasterRequest),
    /// Reads the home course, for the search.
    IndexCourse,
    Sketchbook(SketchbookRequest),
    /// Works out what becomes of the open lesson's file.
    Amend(Box<PendingAmendment>),
    /// Unless the file has changed meanwhile.
    SaveLesson(Box<PlannedAmendment>),
    /// Puts a picture beside the lesson. A browser asks for the file.
    AddFigure(PathBuf),
    /// Reads handed-in files against the open course.
    Mark(Vec<HandedIn>),
}

/// A file's name, and its bytes.
pub type HandedIn = (String, Vec<u8>);

#[derive(Clone)]
pub enum SketchbookRequest {
    List,
    Create {
        title: String,
        files: PieceFiles,
    },
    Open(String),
    Rename {
        name: String,
        title: String,
    },
    Delete(String),
    /// Of the open sketch.
    Save(Autosave),
}

#[derive(Clone)]
pub enum FileContent {
    /// A file of any other kind.
    Bytes(ExportKind, Vec<u8>),
    Code(Arc<str>),
    Picture(Picture),
    Progress(Progress),
}

impl FileContent {
    pub fn kind(&self) -> ExportKind {
        match self {
            Self::Code(_) => ExportKind::Code,
            Self::Bytes(kind, _) => *kind,
            Self::Picture(picture) => ExportKind::Picture(picture.size),
            Self::Progress(_) => ExportKind::Progress,
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Code(text) => text.as_bytes().into(),
            Self::Bytes(_, bytes) => bytes,
            Self::Picture(picture) => picture.png(),
            Self::Progress(progress) => progress.to_json().into(),
        }
    }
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
    /// With the lesson as it has been read again.
    LessonSaved(Box<PlannedAmendment>, Box<CourseItem>),
    /// By its path from the lesson, and with its bytes.
    Figure(String, crate::project::Blob),
    HandedIn(Vec<HandedIn>),
    Marking(Box<Marking>),
}

impl HostEvent {
    /// The work of `Errand::Amend`.
    pub fn plan(amending: Box<PendingAmendment>, page: &crate::study::StepPage) -> Self {
        match amending.plan(&page.lesson_key, &page.opened.lesson) {
            Ok(planned) => Self::Planned(planned.into()),
            Err(refusal) => Self::Refused(refusal, amending),
        }
    }

    /// The work of `Errand::Mark`.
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

    pub fn for_authoring(entry: Entry, progress: Progress) -> Result<Box<Self>, Problems> {
        let mut opened = Self::new(Target::of_one(entry), progress)?;
        opened.study.apply(Command::SetAuthoring(true));
        Ok(opened)
    }

    pub fn sketch(entry: Entry, progress: Progress) -> Result<Box<Self>, Problems> {
        let mut opened = Self::new(Target::of_one(entry), progress)?;
        opened.study.keep_as_sketch();
        Ok(opened)
    }
}
