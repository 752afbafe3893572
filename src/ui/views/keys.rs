//! The keyboard. No plain key does anything while text is being typed.

use egui::{FocusDirection, Key, Modifiers, Ui, Vec2, os::OperatingSystem};

use super::{author, context::ViewContext, keyboard};
use crate::{
    study::Command,
    ui::state::{Action, Dialog, EditorRequest, ExportKind, Notice, StageLayout},
};

pub const HELP: &[(&str, &str)] = &[
    ("Right, Left", "Next and previous step"),
    ("D", "Diff on or off"),
    ("C", "Compare with the step before, or with the goal"),
    ("Space, R", "Pause or play; restart the clock"),
    (", .", "One frame back, or on"),
    ("T", "The next pass or file"),
    ("K, Esc", "Give the keyboard to the shader, and take it back"),
    ("E, Esc", "Enter and leave the editor"),
    ("S", "Go to the sliders: arrows move one, Tab goes on"),
    ("H", "Next hint, then the solution"),
    ("1 to 9", "Pick a picture in a prediction"),
    ("I, P", "Values beside the code; the plot"),
    ("Shift + arrows", "Move the pin by a pixel; with Ctrl, by ten"),
    ("Esc", "Drop the selection, then the pin"),
    ("L", "All lessons and sketches"),
    ("N, Ctrl + N", "A new shader"),
    ("Ctrl + K", "Look something up"),
    ("F, F5", "Presenter view"),
    ("V, F11", "The picture alone"),
    ("Tab, Enter", "Go to the next control; press it"),
    ("Ctrl + Z, Ctrl + Y", "Undo and redo"),
    ("Ctrl + S", "Save the code; with Shift, under a new name"),
    ("Ctrl + O", "Open a lesson or a shader"),
    ("Ctrl + plus, minus, 0", "Zoom"),
    ("?", "This list"),
    ("In the editor", ""),
    ("Ctrl + Space", "Complete; Tab or Enter accepts"),
    ("Ctrl + B, F12", "Go to the definition, as Ctrl + click does"),
    ("F2", "Rename"),
    ("Ctrl + F, Ctrl + H", "Find; replace"),
    ("Ctrl + /", "Toggle a comment"),
    ("Tab, Shift + Tab", "Indent and outdent"),
    ("Alt + Up, Down", "Move lines; with Shift, copy them"),
    ("Ctrl + Shift + K", "Delete lines"),
    ("Ctrl + Enter", "A new line below"),
];

const NOT_TYPING: [Key; 9] = [
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::End,
    Key::PageUp,
    Key::PageDown,
    Key::Delete,
    Key::F2,
];

/// How many of these events to handle in this frame; the rest are queued for the next. In a frame, focus changes and
/// shortcuts are handled before typed text, and the editor's keys before egui moves the caret. To keep fast input in
/// order, the batch ends before an Esc, Tab, click or shortcut that follows typing, and after a key that moves the
/// focus or the caret.
pub fn events_of_one_frame(context: &egui::Context, events: &[egui::Event]) -> usize {
    use egui::Event;
    let is_typing = context.text_edit_focused();
    let (mut has_keys, mut has_moved) = (false, false);
    let must_wait = |event: &Event| {
        let waits = match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                has_moved || (has_keys && (matches!(key, Key::Escape | Key::Tab) || modifiers.command_only()))
            }
            // The text event of the E key that opened the editor stays in the same frame as that key.
            Event::Text(text) => has_moved && (is_typing || !text.eq_ignore_ascii_case("e")),
            Event::Paste(_) => has_moved,
            _ => has_keys && matches!(event, Event::PointerButton { pressed: true, .. }),
        };
        has_keys |= matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. });
        let moves = if is_typing { Key::Escape } else { Key::E };
        has_moved |= matches!(event, Event::Key { key, pressed: true, modifiers, .. }
            if *key == moves || (modifiers.command && !modifiers.alt) || (is_typing && NOT_TYPING.contains(key)));
        waits
    };
    events.iter().position(must_wait).unwrap_or(events.len())
}

/// Takes every press of a key with exactly these modifiers, and counts them.
fn presses(ui: &Ui, modifiers: Modifiers, key: Key) -> usize {
    ui.input_mut(|input| {
        let is_it = |event: &mut egui::Event| {
            matches!(event, egui::Event::Key { key: own, pressed: true, modifiers: held, .. } if *own == key && held.matches_exact(modifiers))
        };
        input.events.extract_if(.., is_it).count()
    })
}

fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    presses(ui, modifiers, key) > 0
}

fn searches(ui: &Ui, cx: &mut ViewContext) {
    let (command, text) = (Modifiers::COMMAND, &cx.study.page().sketch.text);
    if pressed(ui, command, Key::K) {
        let caret = cx.view.caret.filter(|_| ui.ctx().text_edit_focused()).map(|caret| text.floor_char_boundary(caret));
        cx.view.dialog = Some(Dialog::look_up(caret.map_or("", |caret| &text[crate::editing::word_at(text, caret)])));
    }
    // On macOS, Cmd+H hides the window.
    let replaces =
        pressed(ui, command, Key::H) || (ui.ctx().os().is_mac() && pressed(ui, command | Modifiers::ALT, Key::F));
    if (replaces || pressed(ui, command, Key::F)) && !cx.view.shows_course {
        cx.view.editor_request = Some(EditorRequest::Find { replaces });
    }
}

/// egui deletes text on Ctrl+H, K, U and W, as Emacs does. Only on macOS do all text fields do that.
fn drop_emacs_keys(ui: &Ui) {
    let deletes = |event: &egui::Event| matches!(event, egui::Event::Key { key: key @ (Key::H | Key::K | Key::U | Key::W), modifiers, .. } if modifiers.ctrl && !(modifiers.shift && *key == Key::K));
    if ui.ctx().os() != OperatingSystem::Mac {
        ui.input_mut(|input| input.events.retain(|event| !deletes(event)));
    }
}

pub fn read(ui: &Ui, cx: &mut ViewContext) {
    let is_busy = cx.view.dialog.is_some() || cx.view.job.is_some() || egui::Popup::is_any_open(ui.ctx());
    if !is_busy && !cx.view.picture_has_keys {
        searches(ui, cx);
    }
    drop_emacs_keys(ui);
    if is_busy {
        return;
    }
    cx.view.picture_has_keys &=
        !ui.ctx().text_edit_focused() && !cx.view.shows_course && ui.input(|input| input.focused);
    if keyboard::read(ui, cx.view) {
        return;
    }
    let (command, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
    if pressed(ui, command, Key::O) && !cx.view.host_info.is_embedded {
        cx.ask_for_file();
    }
    cx.view.is_presenting ^= pressed(ui, Modifiers::NONE, Key::F5);
    let is_plain = |key| !ui.ctx().text_edit_focused() && pressed(ui, Modifiers::NONE, key);
    if (pressed(ui, command, Key::N) || is_plain(Key::N)) && !cx.view.host_info.is_embedded {
        cx.view.dialog = Some(Dialog::new_shader(cx));
    }
    if !cx.view.shows_course {
        let leaves = cx.view.is_picture_alone && pressed(ui, Modifiers::NONE, Key::Escape);
        cx.view.is_picture_alone ^= leaves || pressed(ui, Modifiers::NONE, Key::F11) || is_plain(Key::V);
        // Any other text field has an undo of its own.
        if !ui.ctx().text_edit_focused() || cx.view.editor_has_keys {
            (0..presses(ui, command, Key::Z)).for_each(|_| cx.send(Command::Undo));
            (0..presses(ui, shifted, Key::Z) + presses(ui, command, Key::Y)).for_each(|_| cx.send(Command::Redo));
        }
        let saves = pressed(ui, command, Key::S);
        if saves && cx.study.is_authoring() {
            author::save_step(cx);
        } else if saves && cx.study.is_sketch() {
            cx.view.notices.add(Notice::done("A sketch is saved as you type".into()));
        } else if saves && cx.study.lesson().is_editable() {
            cx.actions.push(Action::Save);
        } else if saves || pressed(ui, shifted, Key::S) {
            cx.view.dialog = Some(Dialog::save(cx, ExportKind::Code));
        }
    }
    if ui.ctx().text_edit_focused() {
        return;
    }
    if ui.input(|input| input.events.contains(&egui::Event::Text("?".into()))) || pressed(ui, Modifiers::NONE, Key::F1)
    {
        cx.view.dialog = Some(Dialog::Keys);
    }
    cx.view.is_presenting ^= pressed(ui, Modifiers::NONE, Key::F);
    if pressed(ui, Modifiers::NONE, Key::L) && !cx.view.host_info.is_embedded {
        if cx.view.shows_course { cx.view.shows_course = false } else { cx.open_course_page() }
    }
    if cx.view.shows_course {
        cx.view.shows_course = !pressed(ui, Modifiers::NONE, Key::Escape);
    } else {
        arrows(ui, cx);
        letters(ui, cx);
    }
}

fn arrows(ui: &Ui, cx: &mut ViewContext) {
    let is_embedded = cx.view.host_info.is_embedded;
    let mut steps = vec![(Key::PageDown, Command::Next), (Key::PageUp, Command::Previous)];
    if !cx.view.arrows_taken {
        steps.extend([(Key::ArrowRight, Command::Next), (Key::ArrowLeft, Command::Previous)]);
    }
    for (key, command) in steps.into_iter().filter(|_| !is_embedded) {
        for _ in 0..presses(ui, Modifiers::NONE, key) {
            cx.send(command.clone());
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
    }
    let page = cx.study.page();
    for (key, direction) in
        [(Key::ArrowRight, Vec2::X), (Key::ArrowLeft, -Vec2::X), (Key::ArrowUp, Vec2::Y), (Key::ArrowDown, -Vec2::Y)]
    {
        let pixels = presses(ui, Modifiers::SHIFT, key) + 10 * presses(ui, Modifiers::SHIFT | Modifiers::COMMAND, key);
        if pixels > 0 {
            let canvas = StageLayout::new(cx.view, page, ui.pixels_per_point()).canvas;
            let size = Vec2::from(canvas.map(|side| side as f32));
            let from = cx
                .view
                .pixel(page, canvas)
                .map_or((size / 2.0).floor(), |pixel| Vec2::from(pixel.map(|along| along as f32)));
            let to = (from + direction * pixels as f32).clamp(Vec2::ZERO, size - Vec2::ONE);
            (cx.view.pin, cx.view.inspects) = (Some((to + Vec2::splat(0.5)) / size), true);
        }
    }
}

fn letters(ui: &Ui, cx: &mut ViewContext) {
    let (plain, page) = (|key| pressed(ui, Modifiers::NONE, key), cx.study.page());
    if presses(ui, Modifiers::NONE, Key::D) % 2 == 1 {
        cx.toggle_diff();
    }
    let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
    if let Some(choice) = digits.into_iter().position(plain) {
        cx.send(Command::Pick(choice));
    }
    if plain(Key::C) {
        cx.view.toggle_compare(page);
    }
    if plain(Key::P) {
        cx.view.toggle_plot(page);
    }
    cx.view.inspects ^= plain(Key::I);
    cx.view.wants_slider = plain(Key::S);
    if plain(Key::E) {
        cx.view.wants_editor = true;
        ui.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
    }
    if plain(Key::H) && page.exercise.is_some() {
        let hints = page.step().exercise.as_ref().map_or(0, |(exercise, _)| exercise.hints.len());
        let is_spent = cx.study.record().hints >= hints || cx.study.record().solved;
        cx.send(if is_spent { Command::ShowSolution(!cx.study.shows_solution()) } else { Command::NextHint });
    }
    cx.view.picture_has_keys |= plain(Key::K) && cx.results.reads_keys();
    let frames = presses(ui, Modifiers::NONE, Key::Period) as i32 - presses(ui, Modifiers::NONE, Key::Comma) as i32;
    if frames != 0 {
        cx.step_frames(frames);
    }
    if let Some(within) = page.sketch.project_view.as_ref().filter(|_| plain(Key::T)) {
        let tabs = within.project.tabs();
        let here = tabs.iter().position(|tab| tab.1 == within.tab).unwrap_or(0);
        cx.open_tab(tabs[(here + 1) % tabs.len()].0);
    }
    if plain(Key::R) {
        cx.set_clock(|clock| clock.set(0.0));
    }
    // Space presses the button that has the focus, if one has.
    if ui.memory(|memory| memory.focused().is_none()) && plain(Key::Space) {
        cx.set_clock(|clock| clock.is_playing ^= true);
    }
    if plain(Key::Escape) {
        let view = &mut *cx.view;
        let had_overlay =
            view.selected.take().is_some() | view.marked_check.take().is_some() | view.viewed.take().is_some();
        view.is_presenting &= had_overlay || view.pin.take().is_some();
    }
}
