//! The texels that the inspected pixel read, and the colour that it wrote. Adjacent texels are drawn as a grid. A click
//! on one goes to the pass and the frame that wrote it.

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::{
    gpu::{Number, Read},
    project::Feed,
    ui::{
        state::TextureSource,
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

/// Reads are drawn as a grid if they span at most this many texels.
const SPAN: i64 = 5;
const CELL: f32 = 34.0;
const CAPTION: f32 = 20.0;
/// The room for an arrow, and for what the pixel writes.
const RESULT: f32 = 112.0;

/// A read's position in its texture, from 0 to 1 from the bottom left.
pub fn share_of(read: &Read) -> Option<Vec2> {
    read.texel.map(|texel| Vec2::from([0, 1].map(|axis| (texel[axis] as f32 + 0.5) / read.size[axis] as f32)))
}

fn write(ui: &Ui, at: egui::Pos2, anchor: Align2, words: &str, color: Color32) {
    let rect = ui.painter().text(at, anchor, words, FontId::proportional(12.0), color);
    widgets::describe(ui, rect, words, words);
}

pub fn show(ui: &mut Ui, cx: &mut ViewContext, room: Rect, sources: &[TextureSource]) {
    let (ui, colors) = (&mut ui.new_child(egui::UiBuilder::new().max_rect(room)), palette(ui));
    ui.shrink_clip_rect(room.expand(2.0));
    // Use the source that is shown in full or, failing that, the one that was read most.
    let rank =
        |(index, source): &(usize, &TextureSource)| (cx.view.viewed == Some(*index), of_source(source, cx).len());
    let read = sources.iter().enumerate().rev().filter(|found| !of_source(found.1, cx).is_empty());
    let (Some((index, source)), Some(trace)) = (read.max_by_key(rank), cx.results.trace()) else {
        let silent = if cx.study.step().has_sound { "\nIts sound pass stays silent." } else { "" };
        let words = if cx.results.trace().is_some() {
            "This pixel reads no flat texture."
        } else {
            "Point at a pixel to see where it reads."
        };
        return drop(ui.add(egui::Label::new(egui::RichText::new(format!("{words}{silent}")).small().weak()).wrap()));
    };
    let mut reads = of_source(source, cx);
    let mut seen = std::collections::HashSet::new();
    reads.retain(|read| seen.insert(read.asked));
    let frame = cx.results.findings.probe.as_ref().map_or(0, |probed| probed.question.scene.inputs.frame);
    let when = match (&source.channel.feed, frame.checked_sub(source.is_last_frame.into())) {
        (Feed::Pass(_), Some(frame)) => format!(" in frame {frame}"),
        (Feed::Pass(_), None) => " before frame 0".into(),
        _ => String::new(),
    };
    write(ui, room.min, Align2::LEFT_TOP, &format!("It read {}{when}", source.label), colors.text);

    let area = room.with_min_y(room.top() + CAPTION).with_max_x(room.right() - RESULT);
    let along = |axis: usize| reads.iter().map(move |read| i64::from(read.asked[axis]));
    let ([left, bottom], [right, top]) =
        ([0, 1].map(|axis| along(axis).min().unwrap_or(0)), [0, 1].map(|axis| along(axis).max().unwrap_or(0)));
    let lie_together = right - left < SPAN && top - bottom < SPAN;
    let rows = if lie_together { top - bottom + 1 } else { 3 } as f32;
    let side = (area.height() / rows)
        .min(if lie_together { area.width() / (right - left + 1) as f32 } else { CELL })
        .clamp(6.0, CELL)
        .floor();
    let (columns, mut used) = (((area.width() / side) as usize).max(1), Rect::from_min_size(area.min, Vec2::ZERO));
    for (nth, read) in reads.iter().enumerate().take(if lie_together { usize::MAX } else { columns * 3 }) {
        let place = match lie_together {
            true => vec2((i64::from(read.asked[0]) - left) as f32, (top - i64::from(read.asked[1])) as f32),
            false => vec2((nth % columns) as f32, (nth / columns) as f32),
        };
        let rect = Rect::from_min_size(area.min + place * side, Vec2::splat(side - 2.0));
        used |= rect;
        cell(ui, rect, read.value, matches!(source.channel.feed, Feed::Pass(_)) && read.texel == Some(trace.pixel));
        follow(ui, cx, rect, read, (index, source), frame);
    }
    if let Some(color) = trace.color {
        let result = Rect::from_center_size(used.right_center() + vec2(76.0, 0.0), Vec2::splat(CELL - 2.0));
        write(ui, used.right_center() + vec2(12.0, 0.0), Align2::LEFT_CENTER, "and\nwrote", colors.text);
        cell(ui, result, color, true);
    }
}

/// A texel's colour, with its first number on it. The pixel's own is outlined.
fn cell(ui: &Ui, rect: Rect, value: [f32; 4], is_own: bool) {
    widgets::swatch(ui, rect, &value);
    if is_own {
        ui.painter().rect_stroke(rect, 2, Stroke::new(2.5, palette(ui).accent), StrokeKind::Middle);
    }
    if rect.width() >= 22.0 {
        let ink = if widgets::shown_color(&value).intensity() > 0.45 { Color32::BLACK } else { Color32::WHITE };
        let number = if value[0].abs() < 100.0 {
            ((value[0] * 100.0).round() / 100.0 + 0.0).to_string()
        } else if value[0].abs() < 1000.0 {
            format!("{:.0}", value[0])
        } else {
            format!("{:.0e}", value[0])
        };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, number, FontId::proportional(11.0), ink);
    }
}

/// `frame` is the one in which it was read.
fn follow(
    ui: &Ui,
    cx: &mut ViewContext,
    rect: Rect,
    read: &Read,
    (index, source): (usize, &TextureSource),
    frame: u32,
) {
    let [x, y] = read.texel.map_or(read.asked, |texel| texel.map(u32::cast_signed));
    let response = ui.interact(rect, ui.scope_id().with(("read", read.entry)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Texel {x}, {y}")));
    widgets::focus_ring(ui, &response);
    let writer = match (&source.channel.feed, cx.study.page().sketch.project()) {
        (&Feed::Pass(pass), Some(project)) if frame > 0 || !source.is_last_frame => Some(&project.passes[pass].name),
        _ => None,
    };
    let line =
        cx.results.trace().map(|trace| trace.site(&trace.entries[read.entry])).filter(|site| site.file.is_none());
    let place = line.map_or(String::new(), |site| format!(", read on line {}", site.line));
    let numbers = read.value.map(|part| widgets::short_number(Number::Float(part))).join(", ");
    let offer =
        if writer.is_some() { "Click to follow it to where it was written" } else { "Click to see where it lies" };
    if response
        .on_hover_cursor(CursorIcon::PointingHand)
        .on_hover_text(format!("Texel {x}, {y}{place}\n{numbers}\n{offer}"))
        .clicked()
    {
        cx.view.viewed = Some(index);
        if let Some((writer, share)) = writer.zip(share_of(read)) {
            cx.open_tab(writer);
            cx.view.pin = Some(share);
            cx.step_frames(frame as i32 - i32::from(source.is_last_frame) - cx.study.clock.frame as i32);
        }
    }
}

/// The inspected pixel's reads of one source.
pub(super) fn of_source<'a>(source: &TextureSource, cx: &ViewContext<'a>) -> Vec<&'a Read> {
    let Some(trace) = cx.results.trace() else { return Vec::new() };
    trace.reads.iter().filter(|read| source.samplers.contains(&trace.compiled.samplers[read.sampler].name)).collect()
}
