//! What the window needs of the desktop or the browser: a place for progress, and ways to open and save files.
//! None of it may wait. What comes of an errand comes back as mail.

use std::{path::PathBuf, sync::Arc};

use super::{
    author::{Amending, Planned},
    dialogs::Dialog,
    notices::Notice,
    prose::{IllustrationKey, RasterRequest},
    state::Export,
};
use crate::{
    authoring::Refusal,
    class::Marking,
    diagnostic::Diagnostic,
    engine::Problems,
    gpu::{Picture, Size},
    lesson::{Course, CourseEntry, Target},
    publish::{
        piece::files::PieceFiles,
        prose::Raster,
        video::{Frame, Video},
    },
    study::{
        Autosave, Book, Command, Study,
        lookup::Index,
        progress::{Change, Progress},
        sketchbook::Sketchbook,
        store::Saving,
    },
};

pub trait Host {
    /// From now on, this is the context to wake.
    fn reconnect(&mut self, context: &egui::Context);
    /// Reads the lessons of the course that is now open, and mails them whenever they change.
    fn watch(&mut self, course: Course);
    fn receive(&mut self) -> Option<Mail>;
    fn save(&mut self, changes: Vec<Change>);
    /// Nothing where progress has no place to be saved.
    fn saving(&self) -> Option<Saving>;
    /// `iDate`: the year, the month from 0, the day, and the seconds since midnight.
    fn date(&self) -> [f32; 4];
    fn run(&mut self, errand: Errand, study: &Study);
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
pub struct Hosting {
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
pub enum Errand {
    /// Writes a bare shader back to its file.
    SaveShader,
    Write {
        content: Content,
        path: PathBuf,
        replace: bool,
    },
    /// What was typed. An empty path is the home course.
    Open(PathBuf),
    /// Opens the last of the files that were dropped or, if they are handed-in work, reads them all.
    Take(Vec<egui::DroppedFileHandle>),
    /// Reads a file that a draft names.
    Fetch(String),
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
    Sketchbook(SketchErrand),
    /// Works out what becomes of the open lesson's file.
    Amend(Box<Amending>),
    /// Unless the file has changed meanwhile.
    SaveLesson(Box<Planned>),
    /// Puts a picture beside the lesson. A browser asks for the file.
    AddFigure(PathBuf),
    /// Reads handed-in files against the open course.
    Mark(Vec<HandedIn>),
}

/// A file's name, and its bytes.
pub type HandedIn = (String, Vec<u8>);

#[derive(Clone)]
pub enum SketchErrand {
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
pub enum Content {
    /// A file of any other kind.
    Bytes(Export, Vec<u8>),
    Code(Arc<str>),
    Picture(Picture),
    Progress(Progress),
}

impl Content {
    pub fn kind(&self) -> Export {
        match self {
            Self::Code(_) => Export::Code,
            Self::Bytes(kind, _) => *kind,
            Self::Picture(picture) => Export::Picture(picture.size),
            Self::Progress(_) => Export::Progress,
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

pub enum Mail {
    Shelve(Vec<Book>),
    Apply(Command),
    Notice(Notice),
    Ask(Dialog),
    Browsed(PathBuf),
    Opened(Box<Opened>),
    /// A shader file was saved under a new name, and that file is now open.
    Renamed(Box<Opened>),
    /// The learner has opened a progress file.
    Merge(Progress),
    /// The progress as it is now that another window has saved.
    CatchUp(Progress),
    /// The answer to `PrepareVideo`.
    Record(Video, PathBuf),
    Rasterized(IllustrationKey, Result<Raster, Diagnostic>),
    Index(Index),
    Sketchbook(Sketchbook),
    Planned(Box<Planned>),
    Refused(Refusal, Box<Amending>),
    /// With the lesson as it has been read again.
    LessonSaved(Box<Planned>, Box<Book>),
    /// By its path from the lesson, and with its bytes.
    Figure(String, crate::project::Blob),
    HandedIn(Vec<HandedIn>),
    Marking(Box<Marking>),
}

impl Mail {
    /// The work of `Errand::Amend`.
    pub fn plan(amending: Box<Amending>, page: &crate::study::Page) -> Self {
        match amending.plan(&page.lesson_key, &page.opened.lesson) {
            Ok(planned) => Self::Planned(planned.into()),
            Err(refusal) => Self::Refused(refusal, amending),
        }
    }

    /// The work of `Errand::Mark`.
    pub fn marking(books: &[Book], files: Vec<HandedIn>) -> Self {
        let opened = Vec::from_iter(books.iter().filter_map(|book| book.opened.clone().or_else(|| book.read().opened)));
        Self::Marking(Marking::new(&Vec::from_iter(opened.iter().map(|opened| &opened.lesson)), files).into())
    }
}

pub struct Opened {
    pub study: Study,
    pub course: Course,
}

impl Opened {
    pub fn new(target: Target, progress: Progress) -> Result<Box<Self>, Problems> {
        Ok(Box::new(Self { study: Study::open(&target, None, progress)?, course: target.course }))
    }

    pub fn for_authoring(entry: CourseEntry, progress: Progress) -> Result<Box<Self>, Problems> {
        let mut opened = Self::new(Target::of_one(entry), progress)?;
        opened.study.apply(Command::Author(true));
        Ok(opened)
    }

    pub fn sketch(entry: CourseEntry, progress: Progress) -> Result<Box<Self>, Problems> {
        let mut opened = Self::new(Target::of_one(entry), progress)?;
        opened.study.keep_as_sketch();
        Ok(opened)
    }
}
