//! Where the pictures and the plot go. It depends only on the state, so a neighbouring step's size is known ahead.

use egui::{Rect, Vec2, emath::GuiRounding, vec2};

use super::{
    form_factor::FormFactor,
    texture_source::TextureSource,
    view_state::{Compare, ViewState},
};
use crate::{
    engine::grade::Counterexample,
    gpu::{Axis, MAX_SIDE, Size},
    study::StepPage,
};

const VERDICT_HEIGHT: f32 = 52.0;
const STRIP_HEIGHT: f32 = 126.0;
const CAPTION_HEIGHT: f32 = 22.0;

pub struct StageLayout {
    pub picture: Rect,
    /// The goal, when it stands beside the picture.
    pub beside: Option<Rect>,
    /// As wide as the picture under it, or as tall beside it.
    pub plot: Option<Rect>,
    pub verdict: Option<Rect>,
    /// For a project's buffers and images.
    pub strip: Option<Rect>,
    /// In physical pixels.
    pub canvas: Size,
}

impl StageLayout {
    pub fn new(view: &ViewState, page: &StepPage, pixels_per_point: f32) -> Self {
        let stage = view.stage.unwrap_or(Rect::ZERO);
        let (mut room, is_wide) = (stage, view.form == FormFactor::Wide);
        let gap = if is_wide { 10.0 } else { 6.0 };
        let verdict = page.exercise.as_ref().filter(|_| !view.has_text_pane && !view.is_picture_alone).map(|_| {
            room.min.y += VERDICT_HEIGHT + gap + if room.width() < 330.0 || is_wide { 20.0 } else { 0.0 };
            stage.with_max_y(room.top() - gap)
        });
        let strip = (!view.is_picture_alone && !TextureSource::all(&page.sketch).is_empty()).then(|| {
            room.max.y -= gap + if is_wide { STRIP_HEIGHT } else { STRIP_HEIGHT * 0.6 };
            stage.with_min_y(room.bottom() + gap)
        });
        let (axis, is_beside) = (view.plot(page), view.compare(page) == Compare::Beside);
        let plot = match axis {
            Some(Axis::Row) => vec2(
                0.0,
                (room.height() * if is_beside { 0.17 } else { 0.26 }).clamp(if is_wide { 96.0 } else { 84.0 }, 240.0)
                    + gap,
            ),
            Some(Axis::Column) => vec2((room.width() * 0.26).clamp(150.0, 280.0) + gap, 0.0),
            None => Vec2::ZERO,
        };
        let caption = vec2(0.0, if is_beside { CAPTION_HEIGHT } else { 0.0 });
        let aspect =
            view.host_info.canvas.map(|[width, height]| width as f32 / height as f32).or(page.opened.lesson.aspect);
        // The goal stands to the right or below, whichever leaves the pictures larger.
        let fitted = |way: Vec2| {
            let size = (room.size() - way * gap) / (Vec2::ONE + way) - plot - caption;
            // No picture is much taller than wide, which the lessons' shaders are not made for.
            let widest =
                (view.form == FormFactor::Wide && !view.is_picture_alone && !page.opened.lesson.is_bare) || is_beside;
            aspect
                .or(widest.then(|| (size.x / size.y).max(1.0)))
                .map_or(size, |aspect| vec2(aspect, 1.0) * size.y.min(size.x / aspect))
        };
        let [right, below] = [Vec2::X, Vec2::Y].map(fitted);
        let is_stacked = below.x * below.y > right.x * right.y && below.y > 0.75 * right.y;
        let way = if is_beside { if is_stacked { Vec2::Y } else { Vec2::X } } else { Vec2::ZERO };
        let pixels = [0, 1].map(|axis| ((fitted(way)[axis] * pixels_per_point) as u32).clamp(1, MAX_SIDE));
        let size = Vec2::from(pixels.map(|side| side as f32)) / pixels_per_point;

        let to_goal = (way * (size + plot + caption + Vec2::splat(gap))).round_to_pixels(pixels_per_point);
        let corner =
            (room.center() - (size + plot + caption + to_goal) / 2.0 + caption).round_to_pixels(pixels_per_point);
        let picture = Rect::from_min_size(corner, size);
        let beside = is_beside.then(|| picture.translate(to_goal));
        let plot = axis.map(|axis| match axis {
            Axis::Row => picture.with_min_y(picture.bottom() + gap).with_max_y(picture.bottom() + plot.y),
            Axis::Column => picture.with_min_x(picture.right() + gap).with_max_x(picture.right() + plot.x),
        });
        Self { picture, beside, plot, verdict, strip, canvas: view.host_info.canvas.unwrap_or(pixels) }
    }

    /// The centre of a canvas pixel on the screen.
    pub fn position(&self, [x, y]: [u32; 2]) -> egui::Pos2 {
        self.picture
            .lerp_inside([(x as f32 + 0.5) / self.canvas[0] as f32, 1.0 - (y as f32 + 0.5) / self.canvas[1] as f32])
    }
}

/// The position of the pixel that a verdict refers to, from 0 to 1 from the canvas's bottom left.
pub fn counterexample_position(counterexample: &Counterexample) -> egui::Vec2 {
    [0, 1].map(|axis| (counterexample.pixel[axis] as f32 + 0.5) / counterexample.canvas[axis] as f32).into()
}
