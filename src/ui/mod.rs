//! The window, on any host. Views draw the study's state and the workers' results, and ask for changes with `Action`s.

mod app;
mod blit;
mod code;
mod course;
mod dialogs;
mod fonts;
mod form;
mod graphics;
mod host;
mod keyboard;
mod keys;
mod meshes;
mod notices;
mod orders;
mod panel;
mod quitting;
mod sight;
mod stage;
mod state;
mod theme;
mod ticker;
mod widgets;
pub mod work;

pub use app::App;
pub use dialogs::Dialog;
pub use host::{Content, Errand, Host, Hosting, Mail, Opened};
pub use keys::events_of_one_frame;
pub use meshes::Meshes;
pub use notices::Notice;
pub use quitting::Quitting;
pub use state::{Action, Export};
pub use theme::background;
