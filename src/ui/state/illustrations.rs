//! Figures and formulas as textures. The host draws each at the size that it is shown at, so it is sharp at any zoom.

use std::num::NonZeroUsize;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Vec2};
use lru::LruCache;

use crate::{diagnostic::Diagnostic, lesson::prose::Illustration, publish::prose::Raster};

/// The cache's size, which is more than any one step shows.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IllustrationKey {
    pub illustration: Illustration,
    /// The checksum of its file, so that a figure is drawn again when that changes.
    pub checksum: u64,
    /// One that is shown at two sizes at once has a texture for each.
    pub font_size: u32,
}

#[derive(Clone, Debug)]
pub struct RasterRequest {
    pub key: IllustrationKey,
    /// Pixels for each unit of an SVG.
    pub scale: f32,
    pub most_width: f32,
}

#[derive(Clone)]
pub struct IllustrationTexture {
    pub texture: TextureHandle,
    pub natural: Vec2,
    pub baseline: f32,
}

#[derive(Default)]
struct CacheEntry {
    drawn: Option<Result<IllustrationTexture, String>>,
    /// The scale and the width that were last asked for.
    asked: [f32; 2],
    is_pending: bool,
}

pub struct Illustrations {
    slots: LruCache<IllustrationKey, CacheEntry>,
    /// For the host.
    pub requests: Vec<RasterRequest>,
}

impl Default for Illustrations {
    fn default() -> Self {
        Self { slots: LruCache::new(KEPT), requests: Vec::new() }
    }
}

impl Illustrations {
    /// The cached texture, or why there is none. A new size is requested, and the old one is returned until it arrives.
    pub fn get(&mut self, request: RasterRequest) -> Option<Result<IllustrationTexture, String>> {
        let (slot, size) = (
            self.slots.get_or_insert_mut(request.key.clone(), CacheEntry::default),
            [request.scale, request.most_width],
        );
        if slot.asked != size && !slot.is_pending {
            (slot.asked, slot.is_pending) = (size, true);
            self.requests.push(request);
        }
        slot.drawn.clone()
    }

    pub fn is_idle(&self) -> bool {
        self.slots.iter().all(|(_, slot)| !slot.is_pending)
    }

    pub fn receive(&mut self, context: &egui::Context, key: &IllustrationKey, raster: Result<Raster, Diagnostic>) {
        let Some(slot) = self.slots.peek_mut(key) else { return };
        let upload = |raster: Raster| {
            let size = raster.size.map(|side| side as usize);
            // A formula is a mask, which takes the colour of the text around it.
            let image = match raster.baseline {
                Some(_) => ColorImage::new(
                    size,
                    raster.rgba.as_chunks::<4>().0.iter().map(|pixel| Color32::from_white_alpha(pixel[3])).collect(),
                ),
                None => ColorImage::from_rgba_unmultiplied(size, &raster.rgba),
            };
            let texture = context.load_texture("illustration", image, TextureOptions::LINEAR);
            IllustrationTexture { texture, natural: raster.natural.into(), baseline: raster.baseline.unwrap_or(0.0) }
        };
        (slot.drawn, slot.is_pending) = (Some(raster.map(upload).map_err(|problem| problem.message.clone())), false);
    }
}
