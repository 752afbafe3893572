//! The keyboard as a shader reads it, while the picture has it.

use egui::{Event, FocusDirection, Key, Ui};

use crate::ui::state::ViewState;

/// JavaScript's `keyCode`.
fn code(key: Key) -> Option<u8> {
    Some(match key {
        Key::Backspace => 8,
        Key::Tab => 9,
        Key::Enter => 13,
        Key::Space => 32,
        Key::PageUp => 33,
        Key::PageDown => 34,
        Key::End => 35,
        Key::Home => 36,
        Key::ArrowLeft => 37,
        Key::ArrowUp => 38,
        Key::ArrowRight => 39,
        Key::ArrowDown => 40,
        Key::Insert => 45,
        Key::Delete => 46,
        Key::Semicolon => 186,
        Key::Equals | Key::Plus => 187,
        Key::Comma => 188,
        Key::Minus => 189,
        Key::Period => 190,
        Key::Slash => 191,
        Key::Backtick => 192,
        Key::OpenBracket => 219,
        Key::Backslash => 220,
        Key::CloseBracket => 221,
        Key::Quote => 222,
        _ => match key.name().as_bytes() {
            &[letter] => letter,
            _ => 111 + key.name().strip_prefix('F')?.parse::<u8>().ok()?,
        },
    })
}

/// Gives the shader this frame's keys if the picture has the keyboard, and returns whether it had. Esc takes it back.
pub fn read(ui: &Ui, view: &mut ViewState) -> bool {
    if !view.picture_has_keys {
        view.keys.held.clear();
        return false;
    }
    ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    let is_key = |event: &mut Event| matches!(event, Event::Key { .. } | Event::Text(_));
    let (events, held) = ui.input_mut(|input| (Vec::from_iter(input.events.extract_if(.., is_key)), input.modifiers));
    let mut changes = vec![(16, held.shift), (17, held.ctrl), (18, held.alt)];
    for event in events {
        match event {
            Event::Key { key: Key::Escape, pressed, .. } => view.picture_has_keys &= !pressed,
            Event::Key { key, pressed, .. } => changes.extend(code(key).map(|code| (code, pressed))),
            _ => {}
        }
    }
    for (code, is_down) in changes {
        if is_down { view.keys.press(code) } else { _ = view.keys.held.remove(&code) }
    }
    true
}
