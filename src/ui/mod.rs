//! The window, on any host. Data goes one way through these layers, and each uses only those listed before it.

pub mod work;

mod state;

mod host;

mod schedule;

mod widgets;

mod views;

mod app;

pub use app::App;
pub use host::{Encoder, Host, HostEvent, OpenedCourse};
pub use state::{
    Action, Dialog, ExportKind, FileContent, HandedIn, HostInfo, HostRequest, Notice, PlannedAmendment, Quitting,
    RasterRequest, SketchbookRequest,
};
pub use views::{keys::events_of_one_frame, prose::in_visual_order};
pub use widgets::{fonts::add_fallback_font, meshes::Meshes, theme::background};
