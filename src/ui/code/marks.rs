//! What is painted around the text: line numbers, the diff, folds, dimmed lines and underlines.

use std::{collections::BTreeMap, sync::Arc};

use egui::{Align2, Color32, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, text::CCursor, vec2};

use super::{CodeLayout, highlight::row_height};
use crate::{
    diagnostic::Span,
    lesson::{DiffLine, LineChange, changes},
    study::values::LineValues,
    ui::{state::Cx, theme::palette, widgets},
};

/// More removed lines in one place than this are counted and not shown.
const MAX_REMOVED: usize = 60;
const LONG: usize = 20;

/// The changes from the parent's text, by the index of the line in the new one.
#[derive(Default)]
pub struct Diff {
    texts: Option<(Option<Arc<str>>, Arc<str>)>,
    added: BTreeMap<usize, Vec<Span>>,
    removed: BTreeMap<usize, Vec<DiffLine>>,
    /// Without the diff, changed lines only get a bar.
    is_shown: bool,
}

impl Diff {
    pub fn update(&mut self, before: Option<&Arc<str>>, text: &Arc<str>, is_shown: bool) {
        let texts = Some((before.cloned(), text.clone()));
        if self.texts != texts {
            *self = Self { texts, ..Self::default() };
            let mut next = 0;
            for line in before.map(|before| changes(before, text)).unwrap_or_default() {
                next = if line.change == LineChange::Removed { next } else { line.number };
                match line.change {
                    LineChange::Same => {}
                    LineChange::Added => drop(self.added.insert(line.number - 1, line.words)),
                    LineChange::Removed => self.removed.entry(next).or_default().push(line),
                }
            }
            // Where a long shader gives way to another, its lines would only bury the new ones.
            let old_lines = before.map_or(0, |before| before.lines().count());
            if old_lines > LONG && self.removed.values().flatten().count() * 10 > old_lines * 7 {
                self.removed.clear();
            }
            for lines in self.removed.values_mut().filter(|lines| lines.len() > MAX_REMOVED) {
                let text = format!("// and {} more lines", lines.len() - MAX_REMOVED + 1);
                lines.truncate(MAX_REMOVED);
                lines[MAX_REMOVED - 1] = DiffLine { text, words: Vec::new(), ..lines[MAX_REMOVED - 1].clone() };
            }
        }
        self.is_shown = is_shown;
    }

    pub fn removed_before(&self, index: usize) -> &[DiffLine] {
        self.removed.get(&index).filter(|_| self.is_shown).map_or(&[], Vec::as_slice)
    }

    pub fn shown_changes(&self) -> impl Iterator<Item = usize> {
        let all: std::collections::BTreeSet<_> =
            self.added.keys().chain(self.removed.keys()).copied().filter(|_| self.is_shown).collect();
        all.into_iter()
    }

    pub fn first_change(&self) -> Option<usize> {
        self.added.keys().next().into_iter().chain(self.removed.keys().next()).min().copied()
    }

    pub fn last_change(&self) -> Option<usize> {
        self.added.keys().next_back().max(self.removed.keys().next_back()).copied()
    }
}

fn band(layout: &CodeLayout, top: f32, bottom: f32) -> Rect {
    Rect::from_x_y_ranges(layout.width, layout.origin.y + top..=layout.origin.y + bottom)
}

/// A changed word has a tint and a line under it, so it shows without colour too.
fn word_mark(rect: Rect, surface: Color32, color: Color32) -> [Shape; 2] {
    [
        Shape::rect_filled(rect.expand2(vec2(1.0, 0.0)), 2, surface.lerp_to_gamma(color, 0.27)),
        Shape::hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(1.0, color)),
    ]
}

/// What lies under the text.
pub fn backdrop(ui: &Ui, layout: &CodeLayout, diff: &Diff) -> Vec<Shape> {
    let (colors, mut shapes) = (palette(ui), Vec::new());
    for (&index, words) in diff.added.range(layout.visible(ui)) {
        let (line, start) = (&layout.arranged.lines[index], layout.styled.line(index).start);
        let rect = band(layout, line.top, line.bottom);
        if diff.is_shown {
            shapes.push(Shape::rect_filled(rect, 0, colors.surface.lerp_to_gamma(colors.good, 0.11)));
            let rects = words.iter().flat_map(|word| layout.rects(&(start + word.start..start + word.end)));
            shapes.extend(rects.flat_map(|rect| word_mark(rect, colors.surface, colors.good)));
        } else {
            shapes.push(Shape::rect_filled(rect.with_max_x(rect.left() + 3.0), 0, colors.accent));
        }
    }
    shapes
}

/// Paints the gutter, removed lines, folds and dimming. Returns whether a fold was opened.
pub fn paint(ui: &Ui, layout: &CodeLayout, diff: &Diff, values: &BTreeMap<usize, LineValues>) -> bool {
    let (painter, colors, row, mut unfolds) = (ui.painter(), palette(ui), row_height(&layout.font), false);
    let gutter = |top: f32, number: usize, sign: &str, color: Color32| {
        let at =
            |letters: f32| pos2(layout.origin.x - layout.font.size * 0.6 * letters, layout.origin.y + top + row / 2.0);
        let small = egui::FontId::monospace(layout.font.size - 2.0);
        painter.text(at(2.3), Align2::RIGHT_CENTER, number, small, colors.weak.gamma_multiply(0.8));
        painter.text(at(1.2), Align2::CENTER_CENTER, sign, layout.font.clone(), color);
    };
    layout.styled.top_line.set(layout.visible(ui).start);
    for index in layout.visible(ui) {
        let line = &layout.arranged.lines[index];
        if line.hidden > 0 {
            let (rect, words) = (band(layout, line.start, line.end), format!("Show {} unchanged lines", line.hidden));
            let response = ui
                .interact(rect, layout.id.with(("fold", index)), Sense::click_and_drag())
                .on_hover_cursor(egui::CursorIcon::PointingHand);
            response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &words));
            painter.rect_filled(
                rect.shrink2(vec2(0.0, 1.0)),
                0,
                colors
                    .surface
                    .lerp_to_gamma(colors.control, if response.hovered() || response.has_focus() { 1.0 } else { 0.5 }),
            );
            painter.text(
                pos2(layout.origin.x, rect.center().y),
                Align2::LEFT_CENTER,
                format!("…  {words}"),
                egui::FontId::proportional(11.5),
                colors.weak,
            );
            unfolds |= response.clicked();
        }
        if line.is_folded {
            continue;
        }
        let mut top = line.start;
        for (galley, removed) in line.removed.iter().zip(diff.removed_before(index)) {
            let (rect, corner) = (band(layout, top, top + galley.size().y), layout.origin + vec2(0.0, top));
            painter.rect_filled(rect, 0, colors.surface.lerp_to_gamma(colors.bad, 0.11));
            for word in &removed.words {
                let [start, end] = [word.start, word.end]
                    .map(|at| galley.pos_from_cursor(CCursor::new(removed.text[..at].chars().count())));
                for row in galley.rows.iter().filter(|row| (start.top()..end.bottom()).contains(&row.rect().center().y))
                {
                    let (whole, is_on) = (row.rect(), |cursor: Rect| row.rect().y_range().contains(cursor.center().y));
                    let first = row.glyphs.first().map_or(whole.left(), |glyph| row.pos.x + glyph.pos.x);
                    let part = whole
                        .with_min_x(if is_on(start) { start.left() } else { first })
                        .with_max_x(if is_on(end) { end.right() } else { whole.right() });
                    painter.extend(word_mark(part.translate(corner.to_vec2()), colors.surface, colors.bad));
                }
            }
            painter.add(egui::epaint::TextShape::new(corner, galley.clone(), colors.text).with_opacity_factor(0.75));
            gutter(top, removed.number, "−", colors.bad);
            widgets::describe(ui, rect, ("removed", removed.number), &format!("Removed: {}", removed.text.trim()));
            top += galley.size().y;
        }
        let (rect, is_added) = (band(layout, line.top, line.bottom), diff.is_shown && diff.added.contains_key(&index));
        gutter(line.top, index + 1, if is_added { "+" } else { "" }, colors.good);
        if is_added {
            widgets::describe(
                ui,
                rect,
                ("added", index),
                &format!("Added: {}", layout.text[layout.styled.line(index)].trim()),
            );
        }
        if values.get(&(index + 1)).is_some_and(|values| !values.ran) {
            // What the step adds must stay easy to read.
            painter.rect_filled(
                rect.with_min_x(layout.origin.x),
                0,
                colors.surface.gamma_multiply(if is_added { 0.25 } else { 0.55 }),
            );
            widgets::describe(ui, rect, ("dim", index), &format!("Line {} did not run", index + 1));
        }
    }
    unfolds
}

/// A wavy line under each error, and a dashed one under each warning.
pub fn underline(ui: &Ui, cx: &Cx, layout: &CodeLayout) {
    let colors = palette(ui);
    if let Some(line) = cx.results.blamed_line(cx.study.page()).filter(|&line| line <= layout.arranged.lines.len()) {
        let (whole, placed) = (layout.styled.line(line - 1), &layout.arranged.lines[line - 1]);
        let (code, rect) = (
            whole.end - layout.text[whole.clone()].trim_start().len()..whole.end,
            band(layout, placed.top, placed.bottom),
        );
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 4.0), 0, colors.warning);
        layout.rects(&code).for_each(|row| {
            _ = ui.painter().hline(row.x_range(), row.bottom() - 1.0, Stroke::new(2.0, colors.warning))
        });
        widgets::describe(ui, rect, "blamed", &format!("Look at line {line}"));
    }
    for problem in cx.results.problems.iter().filter(|problem| *problem.text == *layout.text) {
        let Some(rect) = problem.diagnostic.span.as_ref().map(|span| layout.rect(span)) else { continue };
        let (y, right) = (rect.bottom() - 1.5, rect.right().max(rect.left() + 7.0));
        if problem.diagnostic.is_error() {
            let wave = (0..=((right - rect.left()) / 2.0) as u16)
                .map(|step| pos2(rect.left() + f32::from(step) * 2.0, y + f32::from(step % 2) * 2.0 - 1.0));
            ui.painter().add(Shape::line(wave.collect(), Stroke::new(1.2, colors.bad)));
        } else {
            ui.painter().extend(Shape::dashed_line(
                &[pos2(rect.left(), y), pos2(right, y)],
                Stroke::new(1.5, colors.warning),
                3.0,
                2.0,
            ));
        }
    }
}

/// A tint behind each match in view, and a frame around the current one or around a pair of brackets.
pub fn highlights(ui: &Ui, layout: &CodeLayout, matches: &[Span], framed: &[Span]) -> Vec<Shape> {
    let (colors, visible) = (palette(ui), layout.visible(ui));
    let is_in_view =
        |span: &&Span| visible.contains(&layout.styled.line_at(span.start)) && span.end <= layout.text.len();
    let tint = |span| Shape::rect_filled(layout.rect(span), 2, colors.warning.gamma_multiply(0.25));
    let frame =
        |span| Shape::rect_stroke(layout.rect(span), 2, Stroke::new(1.0, colors.weak), egui::StrokeKind::Outside);
    matches.iter().filter(is_in_view).map(tint).chain(framed.iter().filter(is_in_view).map(frame)).collect()
}
