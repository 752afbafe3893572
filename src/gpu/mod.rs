//! The one off-screen renderer: a compiled shader and its inputs become a texture, pixels or numbers.
//! This layer knows no lessons and no window.

pub mod bands;
mod channels;
mod commands;
mod device;
mod draw;
mod drawing;
mod frame;
mod halt;
mod inspect;
mod picture;
mod program;
mod trace;
mod trusted;

pub use channels::{BoundTexture, format_of};
pub use commands::{Readback, draw_areas, first_level};
pub use device::{Gpu, install_hint};
pub use draw::{DrawCall, DrawError, Pace, Sampling};
pub use drawing::{Drawing, InFlight};
pub use frame::{FRAMES_PER_SECOND, Inputs, Keys, MAX_SIDE, Mouse, Settings, Size};
pub use inspect::{Axis, FailedCheck, Sample};
pub use picture::Picture;
pub use program::{Program, plain_pipeline};
pub use trace::{Entry, Number, Read, Trace};

/// Colours are stored as the shader gives them: no gamma is applied.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
