//! The find and replace bar, which floats over the code's top right corner.

use egui::{Align2, Id, Key, Rect, TextEdit, Ui, text::CCursorRange, text_edit::TextEditState, vec2};

use super::{buffer::Buffer, layout::popup};
use crate::{
    diagnostic::{Edit, Span},
    editing::{
        Selection,
        search::{Query, next_match},
        span_of, word_at,
    },
    study::EditKind,
    ui::{views::context::ViewContext, widgets},
};

#[derive(Default)]
pub struct Find {
    pub query: Query,
    replacement: String,
    replaces: bool,
    wants_keyboard: bool,
    pub matches: Vec<Span>,
}

/// Gives a text field the focus, with all of its text selected.
pub fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

impl Find {
    /// It starts with what is selected, or else with the word at the caret.
    pub fn open(earlier: Option<Self>, text: &str, selection: Selection, replaces: bool) -> Self {
        let (mut find, span) = (earlier.unwrap_or_default(), span_of(selection));
        let seed = &text[if span.is_empty() { word_at(text, span.start) } else { span }];
        if !seed.is_empty() && !seed.contains('\n') {
            find.query.text = seed.into();
        }
        Self { replaces, wants_keyboard: true, ..find }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut ViewContext, view: Rect, buffer: &mut Buffer) -> bool {
        self.matches = self.query.matches(&buffer.text);
        let bar = |ui: &mut Ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(2.0, 4.0), 6.0);
            let stays = ui.horizontal(|ui| self.find_row(ui, buffer)).inner;
            let stays = stays & (!self.replaces || ui.horizontal(|ui| self.replace_row(ui, cx, buffer)).inner);
            self.wants_keyboard &= ui.is_sizing_pass();
            stays
        };
        popup(ui, "find", view.right_top() + vec2(-10.0, 4.0), Align2::RIGHT_TOP, bar).inner
    }

    fn go(&self, buffer: &mut Buffer, from: usize, goes_back: bool) {
        let next = next_match(&self.query.matches(&buffer.text), from, goes_back);
        buffer.selection = next.map_or(buffer.selection, |next| [next.start, next.end]);
    }

    fn find_row(&mut self, ui: &mut Ui, buffer: &mut Buffer) -> bool {
        let (id, before, span) = (Id::unique("find text"), self.query.clone(), span_of(buffer.selection));
        self.replaces ^= widgets::sign(ui, if self.replaces { "▾" } else { "▸" }, "Replace too").clicked();
        if self.wants_keyboard {
            select_all(ui, id, &self.query.text);
        }
        let FieldKeys { is_entered, is_escaped } = field(ui, id, &mut self.query.text, "Find");
        let place = self
            .matches
            .iter()
            .position(|found| *found == span)
            .map_or(String::new(), |index| format!("{} of ", index + 1));
        ui.add_sized(
            [56.0, 20.0],
            egui::Label::new(egui::RichText::new(format!("{place}{}", self.matches.len())).small().weak()),
        );
        self.query.minds_case ^= widgets::toggle(ui, self.query.minds_case, "Aa", "Match case").clicked();
        self.query.is_whole_word ^=
            widgets::toggle(ui, self.query.is_whole_word, "Word", "Match whole words").clicked();
        let is_shifted = ui.input(|input| input.modifiers.shift);
        let back = widgets::sign(ui, "↑", "Previous match").clicked() || (is_entered && is_shifted);
        let on = widgets::sign(ui, "↓", "Next match").clicked() || (is_entered && !is_shifted);
        if back || on || self.query != before {
            self.go(buffer, if on { span.end } else { span.start }, back);
            ui.ctx().request_repaint();
        }
        !(widgets::sign(ui, "×", "Close the search").clicked() || is_escaped)
    }

    fn replace_row(&mut self, ui: &mut Ui, cx: &mut ViewContext, buffer: &mut Buffer) -> bool {
        ui.add_space(21.0);
        let FieldKeys { is_entered, is_escaped } =
            field(ui, Id::unique("replace text"), &mut self.replacement, "Replace with");
        if ui.button("Replace").clicked() || is_entered {
            let span = span_of(buffer.selection);
            if self.matches.contains(&span) {
                let text = Edit::new(span.clone(), &self.replacement).applied_to(&buffer.text);
                buffer.change(cx, (text, [span.start + self.replacement.len(); 2]), EditKind::Single);
            }
            self.go(buffer, span_of(buffer.selection).start, false);
        }
        if ui.button("Replace all").clicked() {
            let text = self.query.replace_all(&buffer.text, &self.replacement);
            let caret = text.floor_char_boundary(buffer.selection[1]);
            buffer.change(cx, (text, [caret; 2]), EditKind::Single);
        }
        !is_escaped
    }
}

/// A field that keeps the focus on Enter and Esc. Returns whether each was pressed in it.
pub fn field(ui: &mut Ui, id: Id, text: &mut String, name: &str) -> FieldKeys {
    let filter = egui::EventFilter { escape: true, horizontal_arrows: true, vertical_arrows: true, tab: false };
    let edit = TextEdit::singleline(text).id(id).hint_text(name).font(egui::TextStyle::Monospace).return_key(None);
    let response = ui.add(edit.event_filter(filter).desired_width(130.0)).accessible_name(name);
    let pressed = |key| (response.has_focus() || response.lost_focus()) && ui.input(|input| input.key_pressed(key));
    FieldKeys { is_entered: pressed(Key::Enter), is_escaped: pressed(Key::Escape) }
}

/// Which keys were pressed in a `field` in this frame.
pub struct FieldKeys {
    pub is_entered: bool,
    pub is_escaped: bool,
}
