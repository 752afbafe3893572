//! The one off-screen renderer: a compiled shader and its inputs become a texture, pixels or numbers.
//! This layer knows no lessons and no window.

pub mod bands;
mod commands;
mod device;
mod draw;
mod frame;
mod halt;
mod inspect;
mod picture;
mod program;
mod trace;

pub use commands::{Readback, draw_areas};
pub use device::{Gpu, install_hint};
pub use draw::{Drawing, Fault, Pace, Shot, View};
pub use frame::{Inputs, MAX_SIDE, Mouse, Settings, Size};
pub use inspect::{Axis, Finding, Sample};
pub use picture::Picture;
pub use program::{Program, plain_pipeline};
pub use trace::{Entry, Number, Trace};

/// Colours are stored as the shader gives them: no gamma is applied.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
