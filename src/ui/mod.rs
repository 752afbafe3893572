//! The window. Views draw the study's state and the workers' results, and ask for changes with `Action`s.

mod app;
mod blit;
mod chores;
mod code;
mod course;
#[cfg(target_os = "linux")]
mod desktop_theme;
mod dialogs;
mod fonts;
mod frames;
mod keys;
mod meshes;
mod notices;
mod orders;
mod panel;
mod quitting;
mod screen;
mod sight;
mod stage;
mod state;
mod theme;
mod widgets;
mod window;
mod work;

pub use app::{App, Launch};
pub use quitting::Quitting;
pub use window::run;
pub use work::Services;
