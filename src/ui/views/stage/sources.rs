//! The strip under a project's picture: a live thumbnail of each buffer and image, marked where the pixel read it.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::reads;
use crate::{
    gpu::Read,
    ui::{
        state::{StageLayout, THUMBNAIL_HEIGHT, TextureSource},
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

const GAP: f32 = 8.0;
/// More marks than this would hide the picture.
const MOST_MARKS: usize = 200;

pub fn show(ui: &mut Ui, cx: &mut ViewContext, strip: Rect, layout: &StageLayout) {
    let (sources, colors) = (TextureSource::all(&cx.study.page().sketch), palette(ui));
    let (captions, aspect) =
        (if strip.height() > 100.0 { 2 } else { 1 }, layout.canvas[0] as f32 / layout.canvas[1] as f32);
    let room = (strip.width() * 0.56 / sources.len() as f32 - GAP).max(16.0);
    let height = (strip.height() - 16.0 * captions as f32 - 2.0).min(THUMBNAIL_HEIGHT).min(room / aspect).round();
    let (size, step) = (vec2((height * aspect).round(), height), (height * aspect).max(room.min(84.0)) + GAP);
    for (index, source) in sources.iter().enumerate() {
        let rect = Rect::from_min_size((strip.min + vec2(index as f32 * step + 1.0, 1.0)).round(), size);
        let response = ui.interact(rect, ui.scope_id().with(("source", index)), Sense::click());
        let is_viewed = cx.view.viewed == Some(index);
        response.widget_info(|| {
            WidgetInfo::selected(egui::Role::Button, true, is_viewed, format!("Show {}", source.label))
        });
        cx.results
            .sources
            .get(index)
            .into_iter()
            .flatten()
            .for_each(|texture| cx.blitter.paint(ui.painter(), rect, texture, None));
        let outline = if is_viewed || response.hovered() {
            Stroke::new(2.0, colors.accent)
        } else {
            Stroke::new(1.0, colors.line)
        };
        ui.painter().rect_stroke(rect, 0, outline, StrokeKind::Outside);
        widgets::focus_ring(ui, &response);
        mark(ui, rect, &reads::of_source(source, cx));
        if is_viewed && cx.view.selected.is_none() {
            mark(ui, layout.picture, &reads::of_source(source, cx));
        }
        if source.channel.is_stand_in() {
            let words = ui.painter().layout_no_wrap("stand-in".into(), FontId::proportional(10.0), Color32::WHITE);
            let pill = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom(), words.size() + vec2(6.0, 2.0));
            ui.painter().rect_filled(pill, 0, Color32::from_black_alpha(200));
            ui.painter().galley(pill.min + vec2(3.0, 1.0), words, Color32::WHITE);
        }
        for (row, (words, color)) in [(source.label.clone(), colors.text), (source.samplers.join(", "), colors.weak)]
            .into_iter()
            .take(captions)
            .enumerate()
        {
            let mut job = egui::text::LayoutJob::simple(words, FontId::proportional(12.0), color, step - GAP);
            (job.wrap.max_rows, job.wrap.break_anywhere) = (1, true);
            ui.painter().galley(
                rect.left_bottom() + vec2(0.0, 3.0 + 15.0 * row as f32),
                ui.painter().layout_job(job),
                color,
            );
        }
        let about = if source.channel.is_stand_in() { "A stand-in for what Shadertoy has here. " } else { "" };
        if response.on_hover_text(format!("{}. {about}Click to see it in full.", source.label)).clicked() {
            (cx.view.viewed, cx.view.selected, cx.view.marked_check) = ((!is_viewed).then_some(index), None, None);
        }
    }
    reads::show(ui, cx, strip.with_min_x(strip.left() + sources.len() as f32 * step + GAP), &sources);
}

/// Rings at the texels that were read, on a picture of their texture.
fn mark(ui: &Ui, rect: Rect, reads: &[&Read]) {
    for read in reads.iter().take(MOST_MARKS) {
        let Some(share) = reads::share_of(read) else { continue };
        let at = pos2(rect.left() + share.x * rect.width(), rect.bottom() - share.y * rect.height());
        ui.painter().circle_stroke(at, 2.0, Stroke::new(3.0, Color32::BLACK));
        ui.painter().circle_stroke(at, 2.5, Stroke::new(1.5, Color32::from_rgb(255, 210, 60)));
    }
}
