//! The textures that no pass writes: images, stand-ins and the keyboard. Each engine caches them.

mod font;
mod images;
mod stand_ins;

use std::sync::PoisonError;

pub use font::{CODE_FONT, TEXT_FONT};
pub use images::decode as decode_image;

use super::{Engine, Problems, Sketch};
use crate::{
    gpu::{BoundTexture, FORMAT, Gpu, Inputs, Keys},
    project::{Channel, Dimension, Feed, Filter, Wrap},
};

/// More than all of a project's passes are likely to read.
const KEPT_TEXTURES: usize = 32;
/// The older ones are dropped while they add up to more than this.
const KEPT_PIXELS: u64 = 150_000_000;

/// The key of a texture in the cache.
#[derive(PartialEq)]
pub(super) struct TextureKey {
    /// `None` for a sampler that is not bound.
    feed: Option<Feed>,
    dimension: Dimension,
    flip: bool,
    has_mipmaps: bool,
    /// The time of an animated stand-in, and the state of the keyboard.
    moment: (f32, Keys),
}

impl Engine {
    fn cached_texture(
        &self,
        key: TextureKey,
        make: impl FnOnce(&Gpu) -> Result<wgpu::Texture, Problems>,
    ) -> Result<wgpu::Texture, Problems> {
        let textures = || self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        let known = textures().iter().find(|old| old.0 == key).map(|old| old.1.clone());
        let texture = known.map_or_else(|| make(self.gpu()?), Ok)?;
        let (mut textures, mut pixels) = (textures(), 0);
        textures.retain(|(old, _)| {
            (&old.feed, old.dimension, old.flip, old.has_mipmaps)
                != (&key.feed, key.dimension, key.flip, key.has_mipmaps)
        });
        textures.retain(|(_, old)| {
            pixels += u64::from(old.width()) * u64::from(old.height());
            pixels <= KEPT_PIXELS
        });
        textures.insert(0, (key, texture.clone()));
        textures.truncate(KEPT_TEXTURES);
        Ok(texture)
    }

    /// The texture for a channel. `owner` is the sketch that reads it.
    pub(super) fn texture(
        &self,
        owner: &Sketch,
        channel: &Channel,
        inputs: &Inputs,
    ) -> Result<wgpu::Texture, Problems> {
        let Channel { ref feed, dimension, flip, .. } = *channel;
        let moment = match feed {
            Feed::Audio | Feed::Video => (inputs.time, Keys::default()),
            Feed::Keyboard => (0.0, inputs.keys.clone()),
            _ => Default::default(),
        };
        // A still image always gets mipmaps, so that one cached texture serves both the shader and its thumbnail.
        let has_mipmaps = channel.filter == Filter::Mipmap || matches!(feed, Feed::Image { .. } | Feed::StandIn(_));
        self.cached_texture(TextureKey { feed: Some(feed.clone()), dimension, flip, has_mipmaps, moment }, |gpu| {
            match feed {
                Feed::Image { name, faces, stock } => Ok(images::upload(gpu, name, faces, *stock, channel)?),
                Feed::Keyboard => Ok(keyboard(gpu, &inputs.keys)),
                _ => self.stand_in(owner, channel, has_mipmaps, inputs.time),
            }
        })
    }

    /// The texture for a sampler that has no channel. It reads as (0, 0, 0, 1).
    pub(super) fn unbound(&self, dimension: Dimension) -> Result<BoundTexture, Problems> {
        let key = TextureKey { feed: None, dimension, flip: false, has_mipmaps: false, moment: Default::default() };
        let texture = self.cached_texture(key, |gpu| {
            let texture = gpu.blank([1, 1], dimension, FORMAT, false);
            gpu.fill(&texture, 0, &[0, 0, 0, u8::MAX].repeat(texture.depth_or_array_layers() as usize));
            Ok(texture)
        })?;
        Ok(BoundTexture { texture, filter: Filter::Nearest, wrap: Wrap::Clamp })
    }
}

/// A column for each key, and three rows: held, pressed in this frame, and toggled.
fn keyboard(gpu: &Gpu, Keys { held, pressed, toggled }: &Keys) -> wgpu::Texture {
    let texture = gpu.blank([256, 3], Dimension::Flat, FORMAT, false);
    let texels = [held, pressed, toggled].into_iter().flat_map(|row| (0..=u8::MAX).map(|code| row.contains(&code)));
    gpu.fill(&texture, 0, &Vec::from_iter(texels.flat_map(|is_on| [u8::from(is_on) * u8::MAX, 0, 0, u8::MAX])));
    texture
}

/// A flat texture of these texels, with its mipmaps.
fn flat(gpu: &Gpu, size: [u32; 2], texels: &[u8]) -> wgpu::Texture {
    let texture = gpu.blank(size, Dimension::Flat, FORMAT, true);
    gpu.fill(&texture, 0, texels);
    gpu.shrink(&texture);
    texture
}

/// A cube of six flat textures. Flipped, its top and bottom change places too.
fn cube(gpu: &Gpu, faces: &[wgpu::Texture], flip: bool) -> wgpu::Texture {
    let texture = gpu.blank([faces[0].width(); 2], Dimension::Cube, FORMAT, true);
    let order = if flip { [0, 1, 3, 2, 4, 5] } else { [0, 1, 2, 3, 4, 5] };
    faces.iter().zip(order).for_each(|(flat, face)| gpu.set_face(&texture, face, flat));
    texture
}

/// A volume with its mipmaps. `side` is a power of two.
fn volume(gpu: &Gpu, mut side: usize, mut texels: Vec<[u8; 4]>) -> wgpu::Texture {
    let texture = gpu.blank([side as u32; 2], Dimension::Volume, FORMAT, true);
    for level in 0..texture.mip_level_count() {
        gpu.fill(&texture, level, texels.as_flattened());
        let half = side / 2;
        let mean = |index: usize| {
            let corner = 2 * (index % half + side * (index / half % half + side * (index / half / half)));
            let eight =
                (0..8).map(|bits: usize| texels[corner + (bits & 1) + side * ((bits >> 1 & 1) + side * (bits >> 2))]);
            [0, 1, 2, 3]
                .map(|channel| ((eight.clone().map(|texel| u32::from(texel[channel])).sum::<u32>() + 4) / 8) as u8)
        };
        (texels, side) = ((0..half.pow(3)).map(mean).collect(), half);
    }
    texture
}
