//! The desktop's host for the window: a winit event loop, threads and processes, and the disk.

mod events;
mod fonts;
mod frames;
mod host;
mod launch;
mod lessons;
mod open;
mod save;
mod screen;
mod sketches;
#[cfg(target_os = "linux")]
mod system_theme;
mod window;
mod workers;

pub use launch::Launch;
pub use open::OpenTarget;
pub use window::run;
pub use workers::{SERVE_ARGUMENT, serve, services};
