//! The desktop's host for the window: a winit event loop, threads and processes, and the disk.

mod fonts;
mod frames;
mod host;
mod lessons;
mod screen;
mod sketches;
#[cfg(target_os = "linux")]
mod system_theme;
mod window;
mod workers;

pub use host::{Launch, OpenTarget};
pub use window::run;
pub use workers::{SERVE_ARGUMENT, serve, services};
