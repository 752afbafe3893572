//! Maps between bytes of the code and positions on screen.

use egui::{
    Align2, FontId, Frame, Id, Pos2, Rect, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
};

use super::{arrange::Arranged, highlight::Styled};
use crate::{diagnostic::Span, editing::Selection};

/// The code as it has been laid out in this pass.
pub struct CodeLayout<'a> {
    pub id: Id,
    pub text: &'a str,
    pub styled: &'a Styled,
    pub arranged: &'a Arranged,
    pub origin: Pos2,
    /// From the left of the line numbers to the right of the text.
    pub width: egui::Rangef,
    pub font: FontId,
}

impl CodeLayout<'_> {
    /// The rectangle of a span. If the span wraps, that of its first row.
    pub fn rect(&self, span: &Span) -> Rect {
        let [start, end] =
            [span.start, span.end].map(|at| self.arranged.galley.pos_from_cursor(cursor_at(self.text, at)));
        let galley = &self.arranged.galley;
        let right = if end.top() > start.top() {
            galley.pos_from_cursor(galley.cursor_from_pos(egui::vec2(f32::MAX, start.center().y)))
        } else {
            end
        }
        .right();
        start.with_max_x(right).translate(self.origin.to_vec2())
    }

    /// The rectangles of a span's first row and, if it wraps, of its last.
    pub fn rects(&self, span: &Span) -> impl Iterator<Item = Rect> + use<> {
        let (first, end) = (self.rect(span), self.rect(&(span.end..span.end)));
        [first].into_iter().chain((end.top() > first.top()).then(|| end.with_min_x(self.origin.x)))
    }

    /// The indices of the lines that are in view.
    pub fn visible(&self, ui: &Ui) -> Span {
        let (lines, clip) = (&self.arranged.lines, ui.clip_rect().translate(-self.origin.to_vec2()));
        let first = lines.partition_point(|line| line.end < clip.top());
        first..lines.partition_point(|line| line.start <= clip.bottom()).max(first)
    }
}

pub fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

pub fn byte_at(text: &str, cursor: CCursor) -> usize {
    if text.is_ascii() {
        return cursor.index.0.min(text.len());
    }
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |found| found.0)
}

pub fn store_selection(ui: &Ui, id: Id, text: &str, [anchor, caret]: Selection) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, anchor), cursor_at(text, caret))));
    state.store(ui.ctx(), id);
}

/// Gives the editor the focus, with these bytes selected.
pub fn select(ui: &Ui, id: Id, text: &str, span: &Span) {
    store_selection(ui, id, text, [span.start, span.end]);
    ui.memory_mut(|memory| memory.request_focus(id));
}

const WIDEST_POPUP: f32 = 480.0;

/// A small panel over the code, with its `pivot` at a place.
pub fn popup<T>(
    ui: &Ui,
    name: &str,
    at: Pos2,
    pivot: Align2,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::InnerResponse<T> {
    let area = egui::Area::new(Id::unique(("code", name))).order(egui::Order::Foreground).sense(egui::Sense::CLICK);
    // It keeps off the picture, which the typing is about.
    let screen = ui.ctx().content_rect();
    area.fixed_pos(at)
        .constrain_to(screen.with_max_x(ui.clip_rect().right().max(WIDEST_POPUP).min(screen.right())))
        .pivot(pivot)
        .show(ui.ctx(), |ui| Frame::popup(ui.style()).inner_margin(6).show(ui, contents).inner)
}
