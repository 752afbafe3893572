//! Without a GPU, painting and compositing the page takes as long as a compile, and the workers queue behind it.
//! So there, the frame that follows an edit waits a moment for its picture. That picture goes on screen by itself, in a
//! small canvas over the page's, until the page has been painted.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use egui::{Event, FullOutput, RawInput, Rect, Shape, epaint::ClippedShape};
use web_sys::{HtmlCanvasElement, ImageBitmap};
use web_time::{Duration, Instant};

use super::page::WebPage;
use crate::{
    engine::Sketch,
    ui::work::{PictureKind, Report},
};

/// A little more than a small shader takes to compile and draw there.
const LONGEST_WAIT: Duration = Duration::from_millis(110);

/// The browser has begun to composite a preview by then. A frame that is painted earlier would go before it.
const PREVIEW_LEAD: Duration = Duration::from_millis(35);

#[derive(Default)]
enum Phase {
    #[default]
    Painting,
    Waiting {
        sketch: Arc<Sketch>,
        until: Instant,
    },
    Previewing {
        until: Instant,
    },
}

/// Where a frame shows a picture, in the page's pixels.
struct PictureArea {
    rect: Rect,
    /// Whether anything is painted over it, which a preview would hide.
    is_covered: bool,
}

#[derive(Default)]
struct State {
    phase: Phase,
    pictures: Vec<PictureArea>,
    /// What a pass that was not painted asked for: its textures, the clipboard, the cursor.
    unpainted: Option<FullOutput>,
}

#[derive(Clone)]
pub struct PictureFirst {
    page: WebPage,
    state: Rc<RefCell<State>>,
}

/// Whether the input may be typing or a drag.
pub fn may_edit(context: &egui::Context, input: &RawInput) -> bool {
    input.events.iter().any(|event| match event {
        Event::Key { pressed, .. } => *pressed,
        Event::Text(_) | Event::Paste(_) | Event::Ime(_) => true,
        Event::PointerMoved(_) => context.dragged_id().is_some(),
        _ => false,
    })
}

impl PictureFirst {
    pub fn new(page: WebPage) -> Self {
        Self { page, state: Rc::default() }
    }

    /// Takes over a pass that is not painted. The next frame waits for the picture of `awaited`, if there is one.
    pub fn put_off(&self, output: FullOutput, awaited: Option<Arc<Sketch>>) {
        let mut state = self.state.borrow_mut();
        state.pictures = picture_areas(&output.shapes, output.pixels_per_point);
        state.unpainted.get_or_insert_default().append(output);
        state.phase =
            awaited.map_or(Phase::Painting, |sketch| Phase::Waiting { sketch, until: Instant::now() + LONGEST_WAIT });
    }

    /// Whether this animation frame is to be left out.
    pub fn skips_frame(&self) -> bool {
        let phase = &mut self.state.borrow_mut().phase;
        let skips =
            matches!(phase, Phase::Waiting { until, .. } | Phase::Previewing { until } if Instant::now() < *until);
        if !skips {
            *phase = Phase::Painting;
        }
        skips
    }

    /// If so, the next frame must be painted, or a long drag would keep the page from ever being.
    pub fn is_behind(&self) -> bool {
        self.state.borrow().unpainted.is_some()
    }

    /// Says again what the pass that was put off said of the keyboard and the cursor. Else eframe would take the focus
    /// from its hidden text field in a frame that is left out.
    pub fn keep_focus(&self, context: &egui::Context) {
        if let Some(FullOutput { platform_output: kept, .. }) = &self.state.borrow().unpainted {
            context.output_mut(|output| (output.ime, output.cursor_icon) = (kept.ime, kept.cursor_icon));
        }
    }

    /// Must see each of the workers' reports. If the bitmap is previewed, it moves into the canvas that is returned.
    pub fn note(&self, report: &Report, bitmap: Option<&ImageBitmap>) -> Option<HtmlCanvasElement> {
        let state = &mut *self.state.borrow_mut();
        let (Phase::Waiting { sketch, .. }, Report::Rendered { key, scene, .. }) = (&state.phase, report) else {
            return None;
        };
        if key.role != PictureKind::Main || scene.sketch != *sketch {
            return None;
        }
        // The main picture is the first of its size to be painted.
        let size = egui::Vec2::from(scene.canvas.map(|side| side as f32));
        let area = state.pictures.iter().find(|area| area.rect.size().round() == size).filter(|area| !area.is_covered);
        let preview = area.zip(bitmap).map(|(PictureArea { rect, .. }, bitmap)| {
            self.page.show_preview(bitmap, rect.left().round(), rect.top().round(), size.x, size.y)
        });
        state.phase = if preview.is_some() {
            Phase::Previewing { until: Instant::now() + PREVIEW_LEAD }
        } else {
            Phase::Painting
        };
        preview
    }

    /// Call this with each frame that is about to be painted.
    pub fn finish(&self, output: &mut FullOutput) {
        if let Some(mut earlier) = self.state.borrow_mut().unpainted.take() {
            earlier.append(std::mem::take(output));
            *output = earlier;
            self.page.hide_preview();
        }
    }
}

/// Pictures are the only shapes that are painted by a callback.
fn picture_areas(shapes: &[ClippedShape], pixels_per_point: f32) -> Vec<PictureArea> {
    let area = |(index, ClippedShape { clip_rect, shape, .. }): (usize, &ClippedShape)| {
        let Shape::Callback(picture) = shape else { return None };
        let inside = picture.rect.shrink(1.0);
        let overlaps = |later: &ClippedShape| {
            let visible = later.shape.visual_bounding_rect().intersect(later.clip_rect);
            visible.is_positive() && visible.intersects(inside)
        };
        let is_covered = !clip_rect.contains_rect(inside) || shapes[index + 1..].iter().any(overlaps);
        Some(PictureArea { rect: picture.rect * pixels_per_point, is_covered })
    };
    shapes.iter().enumerate().filter_map(area).collect()
}
