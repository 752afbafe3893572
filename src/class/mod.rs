//! Running a class with no server: a learner's hand-in file, the marking of many, and the table that comes of it.
//! This layer knows no window, no command line and no threads.

mod answer;
mod groups;
mod hand_in;
mod job;
mod marking;
mod page;
mod sheet;
mod submission;
mod table;
mod thumbnail;

pub use hand_in::HandIn;
pub use job::{MarkJob, MarkResult};
pub use marking::Marking;
pub use submission::{Catalog, FolderFile, Work};
pub use table::{Column, ErrorLine, Group, LearnerRow, Mark, MarkCell, Table};
pub use thumbnail::AnswerThumbnail;
