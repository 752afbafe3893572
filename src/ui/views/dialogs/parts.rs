//! What every dialog is built from.

use egui::{Id, Key, RichText, TextEdit, Ui};

use crate::ui::{state::Action, views::code, widgets::theme::palette};

/// The buttons that a dialog offers, and whether its contents have already ended it.
#[derive(Default)]
pub struct DialogButtons {
    /// The first is the default.
    pub buttons: Vec<(&'static str, Action)>,
    /// Whether Enter has chosen the first.
    pub is_entered: bool,
    pub is_done: bool,
}

pub fn heading(ui: &mut Ui, words: &str) {
    ui.heading(RichText::new(words).color(palette(ui).strong));
}

/// It takes the focus if nothing has it. Returns whether Enter was pressed in it.
pub fn text_field(ui: &mut Ui, text: &mut String, name: &str, width: f32) -> bool {
    let field = ui
        .add(TextEdit::singleline(text).hint_text(name).margin(egui::vec2(6.0, 4.0)).desired_width(width))
        .accessible_name(name);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let is_elsewhere = |id: Id| ui.ctx().read_response(id).is_none_or(|focused| focused.layer_id != ui.layer_id());
    if ui.memory(|memory| memory.focused()).is_none_or(is_elsewhere) && !ui.is_sizing_pass() {
        match name {
            "Path" => field.request_focus(),
            _ => code::select_all(ui, field.id, text),
        }
    }
    is_entered
}
