//! The code: one editor, with the diff, the values at a pixel and the errors laid over it.

mod arrange;
mod help;
mod highlight;
mod marks;
mod notes;
mod numbers;
mod typing;

use std::sync::Arc;

use arrange::{Arranged, Plan};
use egui::{
    FontId, Frame, Id, Margin, Pos2, Rect, ScrollArea, Stroke as Outline, TextBuffer, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
};
use highlight::Styled;
use marks::Diff;

use super::{
    state::Cx,
    theme::{self, palette},
};
use crate::{
    diagnostic::Span,
    glsl::Kind,
    lesson::{Change, changes},
    shader::{Watch, limits},
    study::{Command, Stroke},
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
    offset: f32,
    height: f32,
    is_unfolded: bool,
    /// Tab indents once the learner is at work here; before that, it passes through to the next control.
    tab_indents: bool,
    selection: Span,
    drag: Option<numbers::Drag>,
}

/// The code as it has been laid out in this pass.
struct Sheet<'a> {
    id: Id,
    text: &'a str,
    styled: &'a Styled,
    arranged: &'a Arranged,
    origin: Pos2,
    /// From the left of the line numbers to the right of the text.
    width: egui::Rangef,
    font: FontId,
}

impl Sheet<'_> {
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
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |found| found.0)
}

/// Gives the editor the keyboard, with these bytes selected.
fn select(ui: &Ui, id: Id, text: &str, span: &Span) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, span.start), cursor_at(text, span.end))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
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
        let shows_diff = study.preferences().diff || solution.is_some();
        let before = page.before_text.as_ref().filter(|_| shows_diff);
        let id = Id::unique((&page.lesson_key, &page.step().id, &page.sheet, solution.is_some()));
        if self.showing.replace((id, shows_diff)) != Some((id, shows_diff)) {
            (self.follows, self.is_unfolded, self.selection) = (true, false, 0..0);
            let todo = page
                .exercise
                .as_ref()
                .filter(|_| solution.is_none())
                .map(|exercise| changes(&exercise.goal.text, text));
            self.workplace = todo.and_then(|lines| lines.iter().position(|line| line.change != Change::Same));
        }
        self.diff.update(page.before_text.as_ref(), text, before.is_some());

        Some(Subject { id, text, is_solution: solution.is_some() })
    }

    /// As tall as the code, in a column that scrolls and shows `height` at a time.
    pub fn show_whole(&mut self, ui: &mut Ui, cx: &mut Cx, height: f32) {
        if let Some(subject) = self.subject(ui, cx) {
            frame(ui).show(ui, |ui| self.contents(ui, cx, &subject, height, 0.0));
        }
    }

    /// In all the room that is left, where it scrolls by itself.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(subject @ Subject { id, .. }) = self.subject(ui, cx) else { return };
        frame(ui).show(ui, |ui| {
            let height = ui.available_height().max(0.0);
            let mut area = ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0);
            if self.follows {
                area = area.vertical_scroll_offset(self.offset);
            }
            let shown = area.show(ui, |ui| self.contents(ui, cx, &subject, height, height - 1.0));
            let wanted = shown.inner.min(shown.content_size.y - height).max(0.0).round();
            let is_touched = ui.rect_contains_pointer(ui.min_rect())
                && ui.input(|input| input.pointer.any_down() || input.smooth_scroll_delta.y != 0.0);
            self.follows &= !is_touched && !ui.memory(|memory| memory.has_focus(id) && self.tab_indents);
            if self.follows && std::mem::replace(&mut self.offset, wanted) != wanted {
                ui.ctx().request_discard("the code scrolls to the diff");
            }
        });
    }

    /// Returns the scroll offset that shows the diff best.
    fn contents(&mut self, ui: &mut Ui, cx: &mut Cx, subject: &Subject, height: f32, least_height: f32) -> f32 {
        let &Subject { id, text, is_solution } = subject;
        let fitting = (ui.available_width() / if cx.view.is_presenting { 32.0 } else { 36.0 }).floor();
        let font = FontId::monospace(if cx.view.is_presenting {
            fitting.clamp(15.0, 28.0)
        } else {
            fitting.clamp(12.0, theme::CODE_SIZE)
        });
        let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        self.styled.update(ui, text, &font);
        let gutter = (self.styled.line_count().max(10).ilog10() + 4) as f32 * letter;
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let is_called = std::mem::take(&mut cx.view.wants_editor) && !is_solution;
        if is_called {
            let line =
                self.diff.first_change().or(self.workplace).unwrap_or(self.styled.line_count().saturating_sub(3));
            let end = self.styled.line(line).end;
            select(ui, id, text, &(end..end));
            self.tab_indents = true;
        }
        if has_focus {
            typing::carry_indentation(ui, text, self.selection.start);
        }
        let tabbed = (has_focus && self.tab_indents && !is_solution).then(|| typing::tab(ui, id, text)).flatten();
        let stroke = tabbed.as_ref().map_or(Stroke::Typing, |(_, stroke)| stroke.clone());

        let no_values = Default::default();
        let lines = if is_solution { &no_values } else { &*cx.sight.lines };
        // Under a pin, every line's value counts for more than the diff's shape.
        let explains = cx.view.pin.is_some() && !lines.is_empty();
        let folds = !self.is_unfolded && !explains && (is_solution || !cx.study.page().is_edited);
        let plan = Plan { diff: &self.diff, lines, font: &font, letter, fold_to: folds.then_some(height) };
        let (mut typed, mut fixed, mut arranged) =
            (tabbed.map_or_else(|| text.to_string(), |(text, _)| text), &**text, None);
        let styled = &mut self.styled;
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
            styled.update(ui, buffer.as_str(), &font);
            arranged.insert(plan.arrange(ui, &styled.galley(ui, width), width)).galley.clone()
        };
        let margin = Margin { left: gutter as i8, right: 8, top: 4, bottom: 6 };
        let editor = TextEdit::multiline(if is_solution { &mut fixed } else { &mut typed });
        let editor = editor
            .id(id)
            .font(font.clone())
            .frame(Frame::NONE.inner_margin(margin))
            .desired_width(f32::INFINITY)
            .desired_rows(1);
        let backdrop = ui.painter().add(egui::Shape::Noop);
        let mut output = editor
            .min_size(egui::vec2(0.0, least_height))
            .lock_focus(self.tab_indents)
            .layouter(&mut layouter)
            .show(ui);
        let response = output.response.response.clone().accessible_name("Code");
        let Some(arranged) = arranged else { return 0.0 };

        let was_typed = typed != **text;
        self.tab_indents =
            response.has_focus() && (self.tab_indents || was_typed || response.is_pointer_button_down_on());
        // The study keeps the undo history, for sliders and fixes too.
        output.state.clear_undoer();
        let selection = output
            .cursor_range
            .filter(|_| response.has_focus())
            .map(|range| range.sorted_cursors().map(|cursor| byte_at(&typed, cursor)));
        if let Some([start, end]) =
            selection.filter(|[start, end]| (*start..*end) != self.selection && !response.dragged())
        {
            self.selection = start..end;
            self.tab_indents |= start < end && has_focus && !is_solution;
            self.is_unfolded |= arranged.lines.get(self.styled.line_at(start)).is_some_and(|line| line.is_folded);
            cx.view.selected =
                (start < end && !is_solution).then(|| Watch::of_selection(&typed, &self.selection)).flatten();
        }

        let width = response.rect.x_range();
        let sheet = Sheet {
            id,
            text: &typed,
            styled: &self.styled,
            arranged: &arranged,
            origin: output.galley_pos,
            width,
            font: font.clone(),
        };
        ui.painter().set(backdrop, marks::backdrop(ui, &sheet, &self.diff));
        self.is_unfolded |= marks::paint(ui, &sheet, &self.diff, lines);
        if !is_solution {
            marks::underline(ui, cx, &sheet);
            // While the code is broken its values keep their room, so lines do not jump at each keystroke.
            if !cx.sight.has_failed() {
                notes::show(ui, cx, &sheet);
            }
            numbers::show(ui, cx, &sheet, &mut self.drag, &response);
        }
        // An error's card or an on-screen keyboard takes room from the code, and must not hide the caret.
        if (std::mem::replace(&mut self.height, height) > height || is_called) && response.has_focus() {
            ui.scroll_to_rect(sheet.rect(&(self.selection.end..self.selection.end)).expand(8.0), None);
        }
        // egui takes both neighbours when a double click falls near the edge of a word, as it must on `d`.
        if let Some(token) = response
            .interact_pointer_pos()
            .filter(|_| response.double_clicked())
            .and_then(|at| help::token_under(&sheet, at))
        {
            select(ui, id, &typed, &if token.kind == Kind::Name { token.span() } else { self.selection.clone() });
        }
        help::show(ui, cx, &sheet, &response);
        let best = arranged.best_offset(
            self.diff.first_change().zip(self.diff.last_change()).or(self.workplace.zip(self.workplace)),
            height,
            explains,
        );
        if was_typed {
            cx.send(Command::Edit(crate::files::unix_lines(&typed), stroke));
        }
        best
    }
}
