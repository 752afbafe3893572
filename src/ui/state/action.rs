//! What a view can ask for. The app executes actions after the frame has been laid out.

use std::path::PathBuf;

use super::{claim::ClaimRequest, export_kind::ExportKind, host_request::HostRequest};
use crate::{
    gpu::Size,
    study::{Clock, Command, StepPosition},
};

#[derive(Clone)]
pub enum Action {
    Study(Command),
    Clock(Clock),
    /// Writes a bare shader back to its file.
    Save,
    Write {
        what: ExportKind,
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
    Host(HostRequest),
    /// Goes to a step of the home course or, with `None`, to its course page.
    GoHome(Option<StepPosition>),
    CancelJob,
    AskWhereToSave(ExportKind),
    /// Saves a hand-in file under this learner's name.
    HandIn(String),
    Claim(ClaimRequest),
    /// Closes the window, saved or not.
    Quit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quitting {
    #[default]
    No,
    /// It has been asked for, and the last changes are still being saved.
    Soon,
    Now,
}
