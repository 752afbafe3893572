//! The editor's keys, as VS Code has them. What is not named here, such as moving the caret, is left to egui.

use egui::{Event, Key, Modifiers};

use crate::{
    editing::{Direction, EditCommand},
    ui::state::EditorRequest,
};

/// The editor state that decides what a key does.
#[derive(Clone, Copy)]
pub struct KeyContext {
    pub is_completing: bool,
    pub has_popup: bool,
    /// Whether Tab indents. Until the learner clicks or types in the editor, it moves the focus on.
    pub tab_indents: bool,
    pub is_mac: bool,
}

pub fn request_of(event: &Event, mode: KeyContext) -> Option<EditorRequest> {
    match event {
        Event::Text(text) => Some(EditorRequest::Text(text.clone())),
        Event::Copy => Some(EditorRequest::Copy),
        Event::Cut => Some(EditorRequest::Cut),
        Event::Paste(text) => Some(EditorRequest::Paste(text.clone())),
        &Event::Key { key, pressed: true, modifiers, .. } => of_key(key, modifiers, mode),
        _ => None,
    }
}

fn of_key(key: Key, held: Modifiers, mode: KeyContext) -> Option<EditorRequest> {
    use EditCommand::*;
    let direction = if key == Key::ArrowUp { Direction::Up } else { Direction::Down };
    let (command, shift, alt) = (held.command || held.ctrl, held.shift, held.alt);
    Some(match (key, command, alt) {
        (Key::ArrowUp | Key::ArrowDown, false, false) if mode.is_completing && !shift => {
            EditorRequest::Choose(if key == Key::ArrowUp { -1 } else { 1 })
        }
        (Key::Escape, false, false) if mode.has_popup => EditorRequest::Dismiss,
        (Key::Enter, false, _) => EditorRequest::Edit(NewLine),
        (Key::Enter, true, false) => EditorRequest::Edit(OpenLine(if shift { Direction::Up } else { Direction::Down })),
        (Key::Tab, false, false) if mode.tab_indents => EditorRequest::Edit(if shift { Outdent } else { Indent }),
        (Key::Backspace, false, false) => EditorRequest::Edit(Backspace),
        (Key::Home, false, false) => EditorRequest::Edit(Home { selects: shift }),
        (Key::ArrowLeft, true, false) if mode.is_mac && held.mac_cmd => EditorRequest::Edit(Home { selects: shift }),
        (Key::ArrowUp | Key::ArrowDown, false, true) => {
            EditorRequest::Edit(if shift { CopyLines(direction) } else { MoveLines(direction) })
        }
        (Key::Slash, true, false) => EditorRequest::Edit(ToggleComment),
        (Key::CloseBracket, true, false) => EditorRequest::Edit(IndentLines),
        (Key::OpenBracket, true, false) => EditorRequest::Edit(Outdent),
        (Key::K, true, false) if shift => EditorRequest::Edit(DeleteLines),
        (Key::D, true, false) if held.command => EditorRequest::Edit(SelectWord),
        (Key::Space, true, false) if shift => EditorRequest::ShowSignature,
        (Key::Space, true, false) => EditorRequest::Complete,
        (Key::I, true, false) if !shift => EditorRequest::Complete,
        (Key::F12, false, false) => EditorRequest::GoToDefinition,
        (Key::B, true, false) if held.command => EditorRequest::GoToDefinition,
        (Key::F2, false, false) => EditorRequest::Rename,
        (Key::F3, false, false) => EditorRequest::FindNext { goes_back: shift },
        (Key::G, true, false) => EditorRequest::FindNext { goes_back: shift },
        _ => return None,
    })
}
