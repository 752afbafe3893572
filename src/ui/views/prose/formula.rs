//! Asks for the texture of a figure or a formula, at the size that it is shown at.

use egui::Ui;

use crate::{
    lesson::prose::Illustration,
    publish::prose::{FORMULA_EM, FORMULA_SCALE},
    ui::{
        state::{IllustrationKey, IllustrationTexture, RasterRequest},
        views::context::ViewContext,
    },
};

pub fn request(
    cx: &ViewContext,
    illustration: &Illustration,
    font_size: f32,
    scale: f32,
    most_width: f32,
) -> RasterRequest {
    let file = cx.study.file(&illustration.asset_name());
    let key = IllustrationKey {
        illustration: illustration.clone(),
        checksum: file.map_or(0, u64::from),
        font_size: font_size as u32,
    };
    RasterRequest { key, scale, most_width }
}

/// A formula's texture, with its size and the height of its baseline in points.
pub fn formula(
    ui: &Ui,
    cx: &mut ViewContext,
    illustration: &Illustration,
    font_size: f32,
    room: f32,
) -> Option<IllustrationTexture> {
    let (scale, density) = (font_size * FORMULA_SCALE / FORMULA_EM, ui.pixels_per_point());
    let wanted = request(cx, illustration, font_size, scale * density, f32::MAX);
    let drawn = cx.view.illustrations.get(wanted)?.ok()?;
    let fit = scale.min(room / drawn.natural.x);
    Some(IllustrationTexture {
        natural: (drawn.natural * fit * density).round() / density,
        baseline: drawn.baseline * fit,
        ..drawn
    })
}
