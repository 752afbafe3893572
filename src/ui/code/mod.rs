//! The code: one editor, with the diff, the values at a pixel and the errors laid over it.

mod anchor;
mod arrange;
mod assist;
mod buffer;
mod field;
mod find;
mod help;
mod highlight;
mod input;
mod marks;
mod menu;
mod notes;
mod numbers;
mod rename;

use std::sync::Arc;

use arrange::Arranged;
use egui::{
    Align2, FontId, Frame, Id, Margin, Pos2, Rect, ScrollArea, Stroke as Outline, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
};
pub use find::select_all;
pub use help::describe;
use highlight::Styled;
pub use highlight::highlighted;
pub use input::Request;
use marks::Diff;

use super::{
    state::Cx,
    theme::{self, palette},
};
use crate::{
    diagnostic::Span,
    editing::Selection,
    lesson::{LineChange, changes},
    shader::limits,
};

#[derive(Default)]
pub struct Editor {
    styled: Styled,
    diff: Diff,
    /// What is shown, as of the last pass. When it changes, the view goes to the diff.
    showing: Option<(Id, bool)>,
    /// Whether the view keeps to the diff. It stops once the learner scrolls or clicks.
    follows: bool,
    /// In an exercise, the line at which the work is to be done.
    workplace: Option<usize>,
    /// The scroll offset, and whether the next pass is to set it.
    offset: f32,
    sets_offset: bool,
    anchor: anchor::Anchor,
    height: f32,
    is_unfolded: bool,
    /// Tab indents once the learner is at work here; before that, it passes through to the next control.
    tab_indents: bool,
    /// The text as the editor left it. Any other has been changed from outside, as by undo.
    known_text: String,
    selection: Selection,
    /// Where the caret is on screen, while the editor has the keyboard.
    pub caret: Option<Rect>,
    /// The line that was last copied with nothing selected. It is pasted as a line.
    copied_line: Option<String>,
    assist: assist::Assist,
    hover: help::Hover,
    find: Option<find::Find>,
    renaming: Option<rename::Renaming>,
    drag: Option<numbers::Drag>,
}

/// The code as it has been laid out in this pass.
struct CodeLayout<'a> {
    id: Id,
    text: &'a str,
    styled: &'a Styled,
    arranged: &'a Arranged,
    origin: Pos2,
    /// From the left of the line numbers to the right of the text.
    width: egui::Rangef,
    font: FontId,
}

impl CodeLayout<'_> {
    /// The place of some bytes; of those on the first row, if they run over several.
    fn rect(&self, span: &Span) -> Rect {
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

    /// The place of some bytes on their first row and, if they wrap, on their last.
    fn rects(&self, span: &Span) -> impl Iterator<Item = Rect> + use<> {
        let (first, end) = (self.rect(span), self.rect(&(span.end..span.end)));
        [first].into_iter().chain((end.top() > first.top()).then(|| end.with_min_x(self.origin.x)))
    }

    /// The indices of the lines that are in view.
    fn visible(&self, ui: &Ui) -> Span {
        let (lines, clip) = (&self.arranged.lines, ui.clip_rect().translate(-self.origin.to_vec2()));
        let first = lines.partition_point(|line| line.end < clip.top());
        first..lines.partition_point(|line| line.start <= clip.bottom()).max(first)
    }
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

fn byte_at(text: &str, cursor: CCursor) -> usize {
    if text.is_ascii() {
        return cursor.index.0.min(text.len());
    }
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |found| found.0)
}

fn store_selection(ui: &Ui, id: Id, text: &str, [anchor, caret]: Selection) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, anchor), cursor_at(text, caret))));
    state.store(ui.ctx(), id);
}

/// Gives the editor the keyboard, with these bytes selected.
fn select(ui: &Ui, id: Id, text: &str, span: &Span) {
    store_selection(ui, id, text, [span.start, span.end]);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A small panel over the code, with its `pivot` at a place.
fn popup<T>(
    ui: &Ui,
    name: &str,
    at: Pos2,
    pivot: Align2,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::InnerResponse<T> {
    let area = egui::Area::new(Id::unique(("code", name))).order(egui::Order::Foreground).sense(egui::Sense::CLICK);
    area.fixed_pos(at)
        .pivot(pivot)
        .show(ui.ctx(), |ui| Frame::popup(ui.style()).inner_margin(6).show(ui, contents).inner)
}

/// What the editor is to show.
struct Subject<'a> {
    id: Id,
    text: &'a Arc<str>,
    is_solution: bool,
}

fn frame(ui: &Ui) -> Frame {
    let colors = palette(ui);
    let frame = Frame::new().fill(colors.surface).stroke(Outline::new(1.0, colors.line));
    frame.corner_radius(theme::RADIUS).inner_margin(Margin::symmetric(0, 3))
}

impl Editor {
    pub fn has_focus(&self, ui: &Ui) -> bool {
        self.showing.is_some_and(|(id, _)| ui.memory(|memory| memory.has_focus(id)))
    }

    fn subject<'a>(&mut self, ui: &mut Ui, cx: &Cx<'a>) -> Option<Subject<'a>> {
        let (study, page) = (cx.study, cx.study.page());
        let solution = page.exercise.as_ref().filter(|_| study.shows_solution());
        let text = &solution.map_or(&page.sketch, |exercise| &exercise.goal).text;
        if text.len() > limits::TEXT_BYTES {
            ui.weak("This file is too large to be shown.");
            return None;
        }
        let shows_diff = cx.shows_diff() || solution.is_some();
        let before = page.before_text.as_ref().filter(|_| shows_diff);
        let id = Id::unique((&page.lesson_key, &page.step().id, &page.sheet, solution.is_some()));
        if self.showing.replace((id, shows_diff)) != Some((id, shows_diff)) {
            (self.follows, self.is_unfolded, self.selection) = (true, false, [0; 2]);
            (self.anchor, self.assist, self.renaming, self.known_text) =
                (Default::default(), Default::default(), None, text.to_string());
            let todo = page
                .exercise
                .as_ref()
                .filter(|exercise| solution.is_none() && exercise.has_goal())
                .map(|exercise| changes(&exercise.goal.text, text));
            self.workplace = todo.and_then(|lines| lines.iter().position(|line| line.change != LineChange::Same));
        }
        // With the diff off, a lesson still marks the lines that its step changes.
        let marked = page.before_text.as_ref().filter(|_| shows_diff || !study.lesson().is_editable());
        self.diff.update(marked, text, before.is_some());

        Some(Subject { id, text, is_solution: solution.is_some() })
    }

    /// As tall as the code, in a column that scrolls and shows `height` at a time.
    pub fn show_whole(&mut self, ui: &mut Ui, cx: &mut Cx, height: f32) {
        if let Some(subject) = self.subject(ui, cx) {
            frame(ui)
                .show(ui, |ui| self.contents(ui, cx, &subject, Room { height, least_height: 0.0, scrolls: false }));
        }
    }

    /// In all the room that is left, where it scrolls by itself. The lowest `covered` points lie under the problems.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, covered: f32) {
        let Some(subject @ Subject { id, .. }) = self.subject(ui, cx) else { return };
        frame(ui).show(ui, |ui| {
            let height = ui.available_height().max(0.0);
            let mut area = ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0);
            if std::mem::take(&mut self.sets_offset) || self.follows {
                area = area.vertical_scroll_offset(self.offset);
            }
            let shown = area.show_viewport(ui, |ui, viewport| {
                // The text never ends above the view's end, so no change of its length scrolls it.
                self.offset = viewport.top();
                let kept = if self.follows || self.offset <= 0.0 { -0.5 } else { self.offset };
                ui.add_space(self.anchor.padding);
                let least_height = (height + kept - self.anchor.padding - covered).max(0.0);
                let best =
                    self.contents(ui, cx, &subject, Room { height: height - covered, least_height, scrolls: true });
                ui.expand_to_include_y(ui.min_rect().bottom() + covered);
                best
            });
            let wanted = shown.inner.min(shown.content_size.y - height).max(0.0).round();
            let is_touched = ui.rect_contains_pointer(ui.min_rect())
                && ui.input(|input| input.pointer.any_down() || input.smooth_scroll_delta.y != 0.0);
            self.follows &=
                !is_touched && self.find.is_none() && !ui.memory(|memory| memory.has_focus(id) && self.tab_indents);
            if (self.follows && std::mem::replace(&mut self.offset, wanted) != wanted) || self.sets_offset {
                ui.ctx().request_discard("the code scrolls");
            }
        });
    }
}

/// The heights that the code has.
#[derive(Clone, Copy)]
struct Room {
    /// How much of it is in sight at a time.
    height: f32,
    least_height: f32,
    /// Whether the scroll area is the editor's own.
    scrolls: bool,
}
