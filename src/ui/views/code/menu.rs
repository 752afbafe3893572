//! The code's right-click menu.

use egui::{Popup, Response, SetOpenCommand, Ui};

use crate::{
    editing::{EditCommand, sliders},
    ui::{state::EditorRequest, views::context::ViewContext, widgets::menu_item},
};

/// Whether it opens in this frame. Numbers and swatches lie over the editor, so its own response does not tell.
pub fn opens(ui: &Ui, editor: &Response) -> bool {
    editor.long_touched() || (editor.contains_pointer() && ui.input(|input| input.pointer.secondary_clicked()))
}

pub fn show(ui: &Ui, cx: &ViewContext, editor: &Response, text: &str, caret: usize) -> Option<EditorRequest> {
    let command = opens(ui, editor).then_some(true).or(editor.clicked().then_some(false)).map(SetOpenCommand::Bool);
    let is_browser = cx.view.host_info.is_browser;
    let items = |ui: &mut Ui| {
        ui.set_min_width(220.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let word = &text[crate::editing::word_at(text, caret)];
        let is_name = word.starts_with(|letter: char| !letter.is_ascii_digit());
        let rows = [
            (sliders::make(text, caret).is_some(), "Make a slider", "", EditorRequest::MakeSlider),
            (is_name, "Go to definition", if is_browser { "Ctrl+B" } else { "F12" }, EditorRequest::GoToDefinition),
            (is_name, "Rename…", "F2", EditorRequest::Rename),
            (true, "Look up…", "Ctrl+K", EditorRequest::LookUp),
            (true, "Find and replace…", "Ctrl+H", EditorRequest::Find { replaces: true }),
            (true, "Toggle comment", "Ctrl+/", EditorRequest::Edit(EditCommand::ToggleComment)),
            (true, "Cut", "Ctrl+X", EditorRequest::Cut),
            (true, "Copy", "Ctrl+C", EditorRequest::Copy),
        ];
        let offered = rows.into_iter().filter(|row| row.0);
        let chosen =
            offered.filter_map(|(_, label, keys, request)| menu_item(ui, label, keys).then_some(request)).last();
        // A page may read the clipboard only when its keys are pressed.
        if ui.add_enabled_ui(!is_browser, |ui| menu_item(ui, "Paste", "Ctrl+V")).inner {
            ui.memory_mut(|memory| memory.request_focus(editor.id));
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        chosen
    };
    Popup::menu(editor).open_memory(command).at_pointer_fixed().show(items)?.inner
}
