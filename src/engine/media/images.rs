//! Decodes image files into textures: rotated by their EXIF orientation, with no colour conversion and no premultiplied
//! alpha.

use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage, imageops};

use super::{cube, flat, volume};
use crate::{
    diagnostic::Diagnostic,
    gpu::Gpu,
    project::{Blob, Channel, Dimension, Stock, limits},
};

pub fn decode(name: &str, bytes: &[u8]) -> Result<RgbaImage, Diagnostic> {
    let failed = |error: ImageError| match error {
        ImageError::Unsupported(_) => {
            Diagnostic::error(format!("`{name}` is no PNG, JPEG, WebP or GIF that can be read"))
                .hint("save it as a PNG or a JPEG")
        }
        error => Diagnostic::error(format!("the image `{name}` is damaged: {}", error.to_string().trim()))
            .hint("copy or save it again"),
    };
    let mut reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| failed(error.into()))?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > limits::IMAGE_SIDE
        || !(1..=limits::IMAGE_PIXELS).contains(&(u64::from(width) * u64::from(height)))
    {
        let (side, millions) = (limits::IMAGE_SIDE, limits::IMAGE_PIXELS / 1_000_000);
        let message = format!(
            "`{name}` is {width}x{height}, and the limit is {side} pixels a side and {millions} million in all"
        );
        return Err(Diagnostic::error(message).hint("scale it down"));
    }
    // A decoder would end the program if it could not allocate. The picture may be copied once more, into RGBA.
    let copy = if decoder.color_type() == ColorType::Rgba8 { 0 } else { 4 * u64::from(width) * u64::from(height) };
    let needed = decoder.total_bytes() + copy;
    if !can_allocate(needed) {
        let message = format!("`{name}` is {width}x{height}, and the {} MiB to decode it are not free", needed >> 20);
        return Err(Diagnostic::error(message).hint("scale it down"));
    }
    let orientation = decoder.orientation().map_err(failed)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn can_allocate(bytes: u64) -> bool {
    // The optimiser would take an allocation that is never used to succeed.
    let mut trial = Vec::<u8>::new();
    usize::try_from(bytes).is_ok_and(|bytes| std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_ok())
}

pub fn upload(
    gpu: &Gpu,
    name: &str,
    files: &[Blob],
    stock: Option<Stock>,
    channel: &Channel,
) -> Result<wgpu::Texture, Diagnostic> {
    let is_grey = stock.is_some_and(|stock| stock.facts().is_grey);
    if channel.dimension == Dimension::Volume {
        let read = read_volume(files[0].bytes().unwrap_or_default()).map(|(side, texels)| volume(gpu, side, texels));
        return read.ok_or_else(|| Diagnostic::error(format!("`{name}` is no volume of bytes in Shadertoy's format")));
    }
    let face = |file: &Blob| {
        let mut image = decode(name, file.bytes().unwrap_or_default())?;
        // A photo may be larger than the device's largest texture, as on a phone.
        let (most, longest) = (gpu.device.limits().max_texture_dimension_2d, image.width().max(image.height()));
        if longest > most {
            let [width, height] = [image.width(), image.height()].map(|side| (side * most / longest).max(1));
            image = imageops::thumbnail(&image, width, height);
        }
        if channel.flip {
            imageops::flip_vertical_in_place(&mut image);
        }
        image.pixels_mut().filter(|_| is_grey).for_each(|pixel| pixel.0 = [pixel[0], 0, 0, u8::MAX]);
        Ok(flat(gpu, image.dimensions().into(), &image))
    };
    match &files.iter().map(face).collect::<Result<Vec<_>, Diagnostic>>()?[..] {
        [only] => Ok(only.clone()),
        six if six.iter().all(|face| [face.width(), face.height()] == [six[0].width(); 2]) => {
            Ok(cube(gpu, six, channel.flip))
        }
        _ => Err(Diagnostic::error(format!("the faces of `{name}` are not six squares of one size"))
            .hint("crop or scale them")),
    }
}

/// The file is `BIN`, a zero, three sides, the number of channels in one byte, three more bytes, and the texels.
fn read_volume(bytes: &[u8]) -> Option<(usize, Vec<[u8; 4]>)> {
    let (head, texels) = bytes.strip_prefix(b"BIN")?.split_at_checked(17)?;
    let (side, channels) = (u32::from_le_bytes(head[1..5].try_into().ok()?) as usize, usize::from(head[13]));
    let is_whole =
        side.is_power_of_two() && side <= 256 && (1..=4).contains(&channels) && texels.len() == side.pow(3) * channels;
    let padded =
        |texel: &[u8]| std::array::from_fn(|at| texel.get(at).copied().unwrap_or(if at == 3 { u8::MAX } else { 0 }));
    is_whole.then(|| (side, texels.chunks(channels).map(padded).collect()))
}
