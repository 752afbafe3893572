//! Everything that can be asked of a `Study`.

use std::sync::Arc;

use super::{
    course_item::CourseItem,
    progress::{Preferences, Progress},
    undo::EditKind,
};
use crate::{diagnostic::Diagnostic, project::Blob};

/// The index of a lesson in the course, and of one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepPosition {
    pub lesson: usize,
    pub step: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbour {
    Previous,
    Next,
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
    /// The result of reading a file that a draft refers to.
    SupplyFile(String, Result<Blob, Diagnostic>),
    /// Binds an image with this name to one of the shader's samplers.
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
    /// Makes an orphaned draft the code of this step.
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
    /// Merges in the progress of another file.
    Merge(Box<Progress>),
    /// The graphics device was lost while it drew this code.
    CountDeviceLoss(Arc<str>),
    /// Allows code that was blocked for losing the device to be drawn again.
    ClearDeviceLosses(Arc<str>),
}
