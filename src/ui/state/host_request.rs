//! What the window asks its host to do. The result comes back later, as a `HostEvent`.

use std::{path::PathBuf, sync::Arc};

use super::{
    amendment::{PendingAmendment, PlannedAmendment},
    export_kind::ExportKind,
    illustrations::RasterRequest,
};
use crate::{
    gpu::Picture,
    publish::{piece::files::PieceFiles, video::Video},
    study::{Autosave, progress::Progress},
};

#[derive(Clone)]
pub enum HostRequest {
    /// Writes a bare shader back to its file.
    SaveShader,
    Write {
        content: FileContent,
        path: PathBuf,
        replace: bool,
    },
    /// Opens a typed path or link. An empty path is the home course.
    Open(PathBuf),
    /// Opens the last of the files that were dropped or, if they are handed-in work, reads them all.
    OpenDropped(Vec<egui::DroppedFileHandle>),
    /// Reads a file that a draft names.
    ReadFile(String),
    /// Shows the system's file dialog.
    Browse {
        to_save: Option<PathBuf>,
    },
    /// Navigates to the step in the site's article.
    ReadArticle,
    /// Checks that a video can be encoded and saved, before any time is spent on drawing it.
    PrepareVideo {
        video: Video,
        path: PathBuf,
        replace: bool,
    },
    Rasterize(RasterRequest),
    /// Reads the home course, for the search.
    IndexCourse,
    Sketchbook(SketchbookRequest),
    /// Computes the new text of the open lesson's file.
    Amend(Box<PendingAmendment>),
    /// Writes that text, unless the file has changed meanwhile.
    SaveLesson(Box<PlannedAmendment>),
    /// Puts a picture beside the lesson. A browser asks for the file.
    AddFigure(PathBuf),
    /// Matches handed-in files to the open course's exercises.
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
    /// Saves a file of the open sketch.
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
