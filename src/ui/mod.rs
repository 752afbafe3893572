//! The window, on any host. Views draw the study's state and the workers' results, and ask for changes with `Action`s.

mod app;
mod author;
mod blit;
mod code;
mod color;
mod course;
mod curve;
mod dialogs;
mod fonts;
mod form;
mod frame_clock;
mod host;
mod jobs;
mod keyboard;
mod keys;
mod meshes;
mod notices;
mod panel;
mod panes;
mod prose;
mod quitting;
mod requests;
mod results;
mod scheduler;
mod stage;
mod state;
mod theme;
mod thumbnail;
mod widgets;
pub mod work;

pub use app::App;
pub use author::PlannedAmendment;
pub use dialogs::Dialog;
pub use fonts::add_fallback_font;
pub use host::{
    Encoder, FileContent, HandedIn, Host, HostEvent, HostInfo, HostRequest, OpenedCourse, SketchbookRequest,
};
pub use keys::events_of_one_frame;
pub use meshes::Meshes;
pub use notices::Notice;
pub use prose::{RasterRequest, in_visual_order};
pub use quitting::Quitting;
pub use state::{Action, ExportKind};
pub use theme::background;
