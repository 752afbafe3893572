//! The learner's progress: its records, the changes that can be made to them, and their file.

mod change;
mod file;
mod merge;
mod preferences;
mod records;

pub use change::{ProgressChange, StepChange};
pub use file::FORMAT;
pub use preferences::{Pane, Panes, Preferences, Theme};
pub use records::{CodeDraft, DraftKey, LessonRecord, Progress, SliderRecord, StepRecord};
