//! How large a project may be. docs/projects.md states these.

pub const PASSES: usize = 16;
pub const FILES: usize = 512;
/// All the included files and pass files together, and all the images.
pub const ALL_TEXT_BYTES: usize = 32 << 20;
pub const ALL_IMAGE_BYTES: usize = 512 << 20;
/// The most samplers in one pass. WebGL 2 guarantees 16 textures, and one holds the shader's constant tables.
pub const SAMPLERS: usize = 15;
pub const IMAGE_FILE_BYTES: u64 = 128 << 20;
pub const IMAGE_SIDE: u32 = 16_384;
pub const IMAGE_PIXELS: u64 = 120_000_000;
/// All of a project's buffers, each with its two textures.
pub const BUFFER_BYTES: u64 = 2 << 30;
/// An hour, at 60 frames a second.
pub const FRAMES: u32 = 216_000;
/// The side of the cube pass's faces.
pub const CUBE_SIDE: u32 = 1024;
