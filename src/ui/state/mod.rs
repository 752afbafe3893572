//! The window's data: what views read, and what they can ask for. Nothing here draws, or talks to a worker or a host.

mod action;
mod amendment;
mod claim;
mod dialog;
mod editor_request;
mod export_kind;
mod form_factor;
mod host_request;
mod illustrations;
mod notices;
mod results;
mod stage_layout;
mod step_text;
mod texture_source;
mod view_state;
pub mod wording;

pub use action::{Action, Quitting};
pub use amendment::{PendingAmendment, PlannedAmendment};
pub use claim::{ClaimRequest, last_values};
pub use dialog::{ConflictDialog, Dialog, LookUp, MarksDialog, NewShader};
pub use editor_request::EditorRequest;
pub use export_kind::ExportKind;
pub use form_factor::FormFactor;
pub use host_request::{FileContent, HandedIn, HostRequest, SketchbookRequest};
pub use illustrations::{IllustrationKey, IllustrationTexture, RasterRequest};
pub use notices::{Notice, Notices};
pub use results::{Problem, WorkerResults};
pub use stage_layout::{StageLayout, counterexample_position};
pub use step_text::{StepText, step_key};
pub use texture_source::{THUMBNAIL_HEIGHT, TextureSource};
pub use view_state::{Compare, HostInfo, JobProgress, Keystroke, ViewState, literal_at};
