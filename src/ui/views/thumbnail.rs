//! A shader's thumbnail, on a card or a button. The render worker draws those that are in view.

use std::sync::Arc;

use egui::{Color32, CornerRadius, Rect, Ui, pos2, vec2};

use super::context::ViewContext;
use crate::{
    engine::Sketch,
    ui::{widgets::theme, work::ThumbnailRequest},
};

pub struct ThumbnailView<'a> {
    /// Its cache key.
    pub key: &'a str,
    /// A picture of another aspect than its frame's fills it, and its overhang is cut off.
    pub aspect: Option<f32>,
    pub corners: CornerRadius,
}

impl ThumbnailView<'_> {
    /// Paints the cached thumbnail, and requests it. `make` is called only if the cached sketch fails `is_current`.
    pub fn paint(
        &self,
        ui: &Ui,
        cx: &mut ViewContext,
        frame: Rect,
        is_current: impl Fn(&Sketch) -> bool,
        make: impl FnOnce() -> Sketch,
    ) {
        let shown =
            self.aspect.map_or(frame.size(), |aspect| vec2(aspect, 1.0) * (frame.width() / aspect).max(frame.height()));
        let size = [0, 1].map(|axis| ((shown[axis] * ui.pixels_per_point()).round() as u32).clamp(1, 2048));
        let old = cx.cache.thumbnails.get(self.key);
        let ground = egui::epaint::RectShape::filled(frame, self.corners, Color32::WHITE);
        match old.and_then(|(_, texture)| texture.as_ref()) {
            Some(texture) => ui
                .painter()
                .add(ground.with_texture(texture.id(), Rect::from_center_size(pos2(0.5, 0.5), frame.size() / shown))),
            None => ui.painter().rect_filled(frame, self.corners, theme::palette(ui).control),
        };
        let known = old.map(|(request, _)| request.sketch.clone()).filter(|sketch| is_current(sketch));
        cx.view.thumbnails.push(ThumbnailRequest {
            key: self.key.into(),
            sketch: known.unwrap_or_else(|| Arc::new(make())),
            size,
        });
    }
}
