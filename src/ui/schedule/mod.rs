//! Decides, once a frame, what the workers are to do next, and collects their results.

mod edited_number;
mod frame_clock;
mod jobs;
mod requests;
mod scheduler;

pub use edited_number::EditedNumber;
pub use frame_clock::FrameClock;
pub use jobs::{JobKind, JobOutcome, Recording, SaveTarget};
pub use requests::RequestBuilder;
pub use scheduler::Scheduler;
