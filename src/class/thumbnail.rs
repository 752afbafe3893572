//! The small pictures of a table. They are kept compressed, since a large class has many thousands.

use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};
use serde::{Deserialize, Serialize};

use crate::gpu::{Picture, Size};

const JPEG_QUALITY: u8 = 88;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AnswerThumbnail {
    pub size: Size,
    /// A PNG or a JPEG.
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
    /// The sum of all channels of all pixels, which finds pictures that may be alike without decoding them.
    pub(super) brightness: u64,
}

impl AnswerThumbnail {
    fn new(picture: &Picture, file: Vec<u8>) -> Self {
        let brightness = picture.pixels.as_flattened().iter().map(|&level| u64::from(level)).sum();
        Self { size: picture.size, file, brightness }
    }

    /// At full size, as a PNG or a JPEG, whichever is smaller. JPEG is safe here because gallery pictures are never
    /// compared.
    pub(super) fn whole(picture: &Picture) -> Self {
        let (png, mut jpeg, [width, height]) = (picture.png(), Vec::new(), picture.size);
        let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
        let is_written = encoder.encode(picture.pixels.as_flattened(), width, height, ExtendedColorType::Rgb8).is_ok();
        Self::new(picture, if is_written && jpeg.len() < png.len() { jpeg } else { png })
    }

    pub(super) fn halved(picture: &Picture) -> Self {
        let width = picture.size[0] as usize;
        let mut half = Picture { size: picture.size.map(|side| side.div_ceil(2)), pixels: Vec::new() };
        for rows in picture.pixels.chunks(2 * width) {
            let (upper, lower) = (&rows[..width], &rows[rows.len() - width..]);
            for left in (0..width).step_by(2) {
                let right = (left + 1).min(width - 1);
                let [a, b, c, d] = [upper[left], upper[right], lower[left], lower[right]];
                let mean = |at: usize| ((a[at] as u16 + b[at] as u16 + c[at] as u16 + d[at] as u16 + 2) / 4) as u8;
                half.pixels.push([mean(0), mean(1), mean(2)]);
            }
        }
        Self::new(&half, half.png())
    }

    pub fn media_type(&self) -> &'static str {
        if self.file.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" }
    }

    pub fn picture(&self) -> Option<Picture> {
        let decoded = image::load_from_memory(&self.file).ok()?.into_rgb8();
        Some(Picture { size: self.size, pixels: decoded.as_raw().as_chunks().0.to_vec() })
    }
}
