//! The code: one editor, with the diff, the values at a pixel and the errors laid over it.

mod anchor;
mod arrange;
mod assist;
mod buffer;
mod commands;
mod diff;
mod field;
mod find;
mod help;
mod highlight;
mod input;
mod layout;
mod marks;
mod menu;
mod note_layout;
mod notes;
mod numbers;
mod rename;

use std::sync::Arc;

use diff::Diff;
use egui::{Frame, Id, Margin, Rect, ScrollArea, Stroke, Ui};
pub use find::select_all;
pub use help::describe;
use highlight::Styled;
pub use highlight::highlighted;

use super::context::ViewContext;
use crate::{
    editing::Selection,
    lesson::{LineChange, changes},
    shader::limits,
    ui::widgets::theme::{self, palette},
};

#[derive(Default)]
pub struct Editor {
    styled: Styled,
    diff: Diff,
    /// The editor's id and whether the diff was on, in the last pass. When either changes, the view scrolls to the
    /// diff.
    showing: Option<(Id, bool)>,
    /// Whether the view scrolls to the diff by itself. That stops once the learner scrolls or clicks.
    follows: bool,
    /// In an exercise, the line at which the work is to be done.
    exercise_line: Option<usize>,
    /// The scroll offset, and whether the next pass is to set it.
    offset: f32,
    sets_offset: bool,
    anchor: anchor::Anchor,
    height: f32,
    is_unfolded: bool,
    /// Whether Tab indents. Until the learner clicks or types in the editor, it moves the focus on.
    tab_indents: bool,
    /// The text as the editor left it. Any other has been changed from outside, as by undo.
    known_text: String,
    selection: Selection,
    /// Where the caret is on screen, while the editor has the focus.
    pub caret: Option<Rect>,
    /// The line that was last copied with nothing selected. It is pasted as a line.
    copied_line: Option<String>,
    assist: assist::Assist,
    hover: help::Hover,
    find: Option<find::Find>,
    renaming: Option<rename::Renaming>,
    drag: Option<numbers::Drag>,
}

/// What the editor is to show.
struct EditorContent<'a> {
    id: Id,
    text: &'a Arc<str>,
    is_solution: bool,
}

fn frame(ui: &Ui) -> Frame {
    let colors = palette(ui);
    let frame = Frame::new().fill(colors.surface).stroke(Stroke::new(1.0, colors.line));
    frame.corner_radius(theme::RADIUS).inner_margin(Margin::symmetric(0, 3))
}

impl Editor {
    pub fn has_focus(&self, ui: &Ui) -> bool {
        self.showing.is_some_and(|(id, _)| ui.memory(|memory| memory.has_focus(id)))
    }

    fn content<'a>(&mut self, ui: &mut Ui, cx: &ViewContext<'a>) -> Option<EditorContent<'a>> {
        let (study, page) = (cx.study, cx.study.page());
        let solution = page.exercise.as_ref().filter(|_| study.shows_solution());
        let text = &solution.map_or(&page.sketch, |exercise| &exercise.goal).text;
        if text.len() > limits::TEXT_BYTES {
            ui.weak("This file is too large to be shown.");
            return None;
        }
        let shows_diff = cx.shows_diff() || solution.is_some();
        let before = page.before_text.as_ref().filter(|_| shows_diff);
        let id = Id::unique((&page.lesson_key, &page.step().id, &page.draft_key, solution.is_some()));
        if self.showing.replace((id, shows_diff)) != Some((id, shows_diff)) {
            (self.follows, self.is_unfolded, self.selection) = (true, false, [0; 2]);
            (self.anchor, self.assist, self.renaming, self.known_text) =
                (Default::default(), Default::default(), None, text.to_string());
            let todo = page
                .exercise
                .as_ref()
                .filter(|exercise| solution.is_none() && exercise.has_goal())
                .map(|exercise| changes(&exercise.goal.text, text));
            self.exercise_line = todo.and_then(|lines| lines.iter().position(|line| line.change != LineChange::Same));
        }
        // With the diff off, a lesson still marks the lines that its step changes.
        let marked = page.before_text.as_ref().filter(|_| shows_diff || !study.lesson().is_editable());
        self.diff.update(marked, text, before.is_some());

        Some(EditorContent { id, text, is_solution: solution.is_some() })
    }

    /// Shows the editor at its full height, in an outer scroll area of which `height` is visible.
    pub fn show_whole(&mut self, ui: &mut Ui, cx: &mut ViewContext, height: f32) {
        if let Some(content) = self.content(ui, cx) {
            frame(ui).show(ui, |ui| {
                self.contents(ui, cx, &content, EditorHeights { height, least_height: 0.0, scrolls: false })
            });
        }
    }

    /// Fills the remaining space, with its own scroll area. The problems cover its lowest `covered` points.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, covered: f32) {
        let Some(content @ EditorContent { id, .. }) = self.content(ui, cx) else { return };
        frame(ui).show(ui, |ui| {
            let height = ui.available_height().max(0.0);
            let mut area = ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0);
            if std::mem::take(&mut self.sets_offset) || self.follows {
                area = area.vertical_scroll_offset(self.offset);
            }
            let shown = area.show_viewport(ui, |ui, viewport| {
                // The field is padded to the bottom of the viewport, so that deleting text never changes the scroll
                // offset.
                self.offset = viewport.top();
                let kept = if self.follows || self.offset <= 0.0 { -0.5 } else { self.offset };
                ui.add_space(self.anchor.padding);
                let least_height = (height + kept - self.anchor.padding - covered).max(0.0);
                let best = self.contents(
                    ui,
                    cx,
                    &content,
                    EditorHeights { height: height - covered, least_height, scrolls: true },
                );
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

/// The vertical space that the editor has.
#[derive(Clone, Copy)]
struct EditorHeights {
    /// How much of it is visible at a time.
    height: f32,
    least_height: f32,
    /// Whether the scroll area is the editor's own.
    scrolls: bool,
}
