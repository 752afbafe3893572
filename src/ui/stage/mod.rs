//! The right side of the window: the picture, what is set against it, its plot, and the bar below.

mod banners;
mod bar;
mod choices;
mod layout;
mod legend;
mod plot;
mod pointer;
mod reads;
mod sources;

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, UiBuilder, vec2};
pub use layout::Layout;
pub use sources::{Source, THUMBNAIL_HEIGHT};

use super::{
    form::Form,
    state::{Compare, Cx},
    theme::{self, palette},
    widgets,
};
use crate::engine::grade::Counterexample;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let whole = ui.max_rect();
    let (margin, bar_height) = if cx.view.form == Form::Wide { (12.0, 44.0) } else { (6.0, cx.view.form.row() + 6.0) };
    let (room, bar) = whole.split_top_bottom_at_y(whole.bottom() - bar_height);
    cx.view.stage = Some(Rect::from_min_max(room.min + vec2(margin, margin), room.max - vec2(margin, 0.0)));
    let layout = Layout::new(cx.view, cx.study.page(), ui.pixels_per_point());
    if cx.study.page().is_predicting() {
        choices::show(ui, cx, whole.shrink(margin));
        return banners::show(ui, cx, &layout);
    }
    pointer::read(ui, cx, &layout);
    pictures(ui, cx, &layout);
    pointer::mark(ui, cx, &layout);
    if let Some(rect) = layout.plot {
        plot::show(ui, cx, rect, layout.beside.map(|goal| goal.min - layout.picture.min));
    }
    if let Some(rect) = layout.strip {
        sources::show(ui, cx, rect, &layout);
    }
    legend::show(ui, cx, layout.picture);
    banners::show(ui, cx, &layout);
    bar::show(
        &mut ui.new_child(
            UiBuilder::new()
                .max_rect(bar.shrink2(vec2(margin, margin / 2.0)))
                .layout(egui::Layout::left_to_right(egui::Align::Center)),
        ),
        cx,
    );
}

/// The picture fills the window. The way back shows while the pointer moves.
pub fn show_alone(ui: &mut Ui, cx: &mut Cx) {
    const LINGER: f32 = 2.0;
    let whole = ui.max_rect();
    cx.view.stage = Some(whole);
    cx.view.is_picture_alone &= !cx.study.page().is_predicting();
    ui.painter().rect_filled(whole, 0, Color32::BLACK);
    let layout = Layout::new(cx.view, cx.study.page(), ui.pixels_per_point());
    pointer::read(ui, cx, &layout);
    pictures(ui, cx, &layout);
    let rest = ui.input(|input| input.pointer.time_since_last_movement().min(input.pointer.time_since_last_click()));
    if rest < LINGER {
        ui.ctx().request_repaint_after_secs(LINGER - rest + 0.05);
        let place = Rect::from_min_size(whole.right_top() + vec2(-112.0, 12.0), vec2(100.0, 30.0));
        cx.view.is_picture_alone &= !ui.put(place, egui::Button::new("Back (Esc)")).clicked();
    }
}

/// The place of a verdict's pixel, as a share of the canvas from its bottom left.
pub fn share_of(counterexample: &Counterexample) -> egui::Vec2 {
    [0, 1].map(|axis| (counterexample.pixel[axis] as f32 + 0.5) / counterexample.canvas[axis] as f32).into()
}

/// Words on a dark pill, which can be read over any picture.
fn tag(ui: &Ui, at: Pos2, anchor: Align2, words: &str) -> Rect {
    let galley = ui.painter().layout_no_wrap(words.into(), FontId::proportional(12.0), Color32::WHITE);
    let rect = anchor.anchor_size(at, galley.size() + vec2(16.0, 8.0));
    ui.painter().rect_filled(rect, theme::RADIUS, Color32::from_black_alpha(200));
    ui.painter().galley(rect.min + vec2(8.0, 4.0), galley, Color32::WHITE);
    widgets::describe(ui, rect, words, words);
    rect
}

fn pictures(ui: &Ui, cx: &Cx, layout: &Layout) {
    let (results, page, rect, colors) = (cx.results, cx.study.page(), layout.picture, palette(ui));
    let inset = vec2(8.0, 8.0);
    let own = results
        .overlay
        .as_ref()
        .filter(|overlay| !overlay.has_failed())
        .and_then(|overlay| overlay.texture())
        .or(results.texture());
    let other = results.other.as_ref().and_then(|other| other.texture());
    let (own_name, other_name) = if page.goal().is_some() { ("Yours", "Goal") } else { ("After", "Before") };
    for frame in [Some(rect), layout.beside].into_iter().flatten() {
        ui.painter().rect_stroke(frame, 0, Stroke::new(1.0, colors.line), StrokeKind::Outside);
    }
    let paint = |part: Rect, texture: Option<&wgpu::Texture>, against| {
        texture.inspect(|texture| cx.blitter.paint(&ui.painter().with_clip_rect(part), rect, texture, against));
    };
    match cx.view.compare(page) {
        Compare::Wipe => {
            let (left, right) = rect.split_left_right_at_x((rect.left() + rect.width() * cx.view.wipe).round());
            // Before comes first, and so does Yours, as when they stand side by side.
            let mut sides = [(other, other_name), (own, own_name)];
            sides.rotate_left(page.goal().is_some().into());
            paint(left, sides[0].0, None);
            paint(right, sides[1].0, None);
            tag(ui, rect.left_top() + inset, Align2::LEFT_TOP, sides[0].1);
            tag(ui, rect.right_top() + vec2(-inset.x, inset.y), Align2::RIGHT_TOP, sides[1].1);
        }
        Compare::Difference => {
            paint(rect, results.texture(), other);
            tag(ui, rect.left_top() + inset, Align2::LEFT_TOP, "Bright where yours differs from the goal");
        }
        Compare::Off | Compare::Beside => paint(rect, own, None),
    }
    if let Some(beside) = layout.beside {
        other.inspect(|other| cx.blitter.paint(ui.painter(), beside, other, None));
        for (frame, name) in [(rect, own_name), (beside, other_name)] {
            let words = ui.painter().text(
                frame.left_top() - vec2(0.0, 5.0),
                Align2::LEFT_BOTTOM,
                name,
                theme::bold(13.0),
                colors.text,
            );
            widgets::describe(ui, words, name, name);
        }
    }
    if results.reads_keys() && !cx.view.is_picture_alone {
        let words = if cx.view.picture_has_keys {
            "Keys go to the shader · Esc takes them back"
        } else {
            "Click, or press K, to give it the keyboard"
        };
        tag(ui, rect.right_bottom() - inset, Align2::RIGHT_BOTTOM, words);
    }
    if own.is_none() && results.replaying.is_none() {
        let words = if results.has_failed() { "No picture yet: see the error under the code." } else { "Compiling…" };
        let words = ui.painter().layout(words.into(), FontId::proportional(14.0), colors.weak, rect.width() - 24.0);
        ui.painter().galley(rect.center() - words.size() / 2.0, words, colors.weak);
    } else if results.has_failed() {
        ui.painter().rect_stroke(rect, 0, Stroke::new(2.0, colors.bad), StrokeKind::Outside);
        tag(
            ui,
            rect.center_bottom() - vec2(0.0, inset.y),
            Align2::CENTER_BOTTOM,
            "Stale: the last picture that worked",
        );
    } else if let Some(frame) = results.replaying {
        tag(ui, rect.center(), Align2::CENTER_CENTER, &format!("Replaying: frame {frame} of {}", cx.study.clock.frame));
    } else if results.is_compiling {
        ui.painter().rect_filled(rect, 0, Color32::from_black_alpha(110));
        tag(ui, rect.center(), Align2::CENTER_CENTER, "Compiling…");
    }
}
