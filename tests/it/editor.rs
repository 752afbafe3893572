//! Keys in the code editor that must not lose text.

use egui::{Key, Modifiers, os::OperatingSystem};
use egui_kittest::kittest::Queryable;
use shaderstep::editing::EditCommand;

use crate::driver::Window;

/// Applies a key to a text in which `[` marks where the selection began, and `]` the caret.
fn pressed(key: EditCommand, marked: &str) -> String {
    let selection = [('[', ']'), (']', '[')].map(|(mark, other)| marked.replace(other, "").find(mark).unwrap());
    let (mut text, [anchor, caret]) = key.apply(&marked.replace(['[', ']'], ""), selection);
    text.insert(caret, ']');
    text.insert(anchor + usize::from(anchor > caret), '[');
    text
}

#[test]
fn tab_indents_the_lines_that_are_selected() {
    for (before, after) in [
        ("a[a\nb]b\nc", "    a[a\n    b]b\nc"),
        ("é]é\n\nb[b", "    é]é\n\n    b[b"),
        ("[a\nb\n]c", "[    a\n    b\n]c"),
        ("a [word] b", "    a [word] b"),
        ("\ta\n[b]", "\ta\n[\tb]"),
        ("éé[]x", "éé  []x"),
        ("[]", "    []"),
    ] {
        assert_eq!(pressed(EditCommand::Indent, before), after);
    }
}

#[test]
fn shift_tab_removes_only_indentation() {
    for (before, after) in [
        ("      a[a\n  b\n\tc\nd]d", "  a[a\nb\nc\nd]d"),
        ("  [  a\n]    b", "[a\n]    b"),
        ("    a[]a", "a[]a"),
        ("a\n[]", "a\n[]"),
    ] {
        assert_eq!(pressed(EditCommand::Outdent, before), after);
    }
}

const CODE: &str = "void main() {\n    gl_FragColor = vec4(1.0);\n}";

fn editing() -> (Window, tempfile::TempDir) {
    let (mut window, folder) = Window::shader(CODE);
    window.harness.get_by_label("Code").focus();
    window.settle();
    (window, folder)
}

#[test]
fn tab_over_a_selection_is_one_step_of_undo() {
    let (mut window, _folder) = editing();
    let indented = "    void main() {\n        gl_FragColor = vec4(1.0);\n    }";
    window.press(Modifiers::COMMAND, Key::A);
    window.key(Key::Tab);
    assert_eq!(window.code(), indented);
    window.press(Modifiers::SHIFT, Key::Tab);
    assert_eq!(window.code(), CODE);
    for expected in [indented, CODE] {
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.code(), expected);
    }
}

#[test]
fn emacs_keys_delete_only_on_macos() {
    let (mut window, _folder) = editing();
    window.press(Modifiers::COMMAND, Key::A);
    for key in [Key::U, Key::W] {
        window.press(Modifiers::CTRL | Modifiers::COMMAND, key);
        assert_eq!(window.code(), CODE);
    }
    window.harness.ctx.set_os(OperatingSystem::Mac);
    window.press(Modifiers::CTRL, Key::H);
    assert_eq!(window.code(), CODE.trim_end_matches('}'));
}

/// With the caret on an empty line in `main`.
fn writing() -> (Window, tempfile::TempDir) {
    let (mut window, folder) =
        Window::shader("void main() {\n    float radius = 0.5;\n    \n    gl_FragColor = vec4(radius);\n}\n");
    window.key(Key::E);
    window.key(Key::ArrowUp);
    (window, folder)
}

fn third_line(window: &Window) -> String {
    window.code().lines().nth(2).unwrap().trim().into()
}

#[test]
fn a_line_is_written_with_completion_a_signature_and_brackets_that_close() {
    let (mut window, _folder) = writing();
    window.write("rad");
    assert!(window.has("Complete radius") && window.has("Complete radians"));
    window.write("\t = smoo\n(0.0, ");
    assert!(window.has("smoothstep(") && window.has(", at "));
    window.write("1.0, radius);");
    assert_eq!(third_line(&window), "radius = smoothstep(0.0, 1.0, radius);");
    assert!(!window.has("Error"));
}

#[test]
fn a_function_of_the_library_comes_with_its_name_and_goes_with_one_undo() {
    let (mut window, _folder) = writing();
    window.write("sdCirc");
    let before = window.code();
    window.key(Key::Tab);
    assert!(window.code().contains("float sdCircle(vec2"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.code(), before);
}

#[test]
fn each_command_is_one_step_of_undo() {
    let (mut window, _folder) = writing();
    window.key(Key::ArrowUp);
    let start = window.code();
    for (modifiers, key) in [
        (Modifiers::COMMAND, Key::Slash),
        (Modifiers::ALT, Key::ArrowDown),
        (Modifiers::ALT | Modifiers::SHIFT, Key::ArrowDown),
        (Modifiers::COMMAND | Modifiers::SHIFT, Key::K),
        (Modifiers::COMMAND, Key::CloseBracket),
        (Modifiers::COMMAND, Key::Enter),
    ] {
        window.press(modifiers, key);
        assert_ne!(window.code(), start, "{key:?}");
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.code(), start, "{key:?}");
    }
}

#[test]
fn a_name_is_found_renamed_and_replaced() {
    let (mut window, _folder) = writing();
    window.write("radius");
    window.key(Key::F12);
    window.key(Key::F2);
    window.write("size\n");
    assert_eq!((window.code().matches("size").count(), window.code().contains("radius")), (3, false));
    window.press(Modifiers::COMMAND, Key::H);
    window.harness.get_by_label("Replace with").focus();
    window.settle();
    window.write("r");
    window.click("Replace all");
    assert!(window.code().contains("float r = 0.5;") && window.code().contains("vec4(r)"));
}

#[test]
fn an_error_waits_for_a_pause_in_the_typing() {
    let (mut window, _folder) = writing();
    for letter in "radius = radius + radius + radius + radius +".chars() {
        window.harness.event(egui::Event::Text(letter.into()));
        std::thread::sleep(std::time::Duration::from_millis(20));
        window.harness.step();
        assert!(!window.has("Error on") && !window.has("Stale"));
    }
    window.settle();
    assert!(window.has("Error on"));
}

#[test]
fn the_caret_stays_put_while_rows_above_it_come_and_go() {
    let mut window = Window::open("step", Some("thin"));
    window.drag(window.rect("Picture").center(), window.rect("Picture").center());
    window.key(Key::E);
    window.key(Key::ArrowDown);
    window.key(Key::End);
    let height = window.caret().top();
    for keys in [" ", "x", ";"] {
        window.write(keys);
        assert_eq!(window.caret().top(), height, "after {keys:?}");
    }
}

#[test]
fn a_number_that_is_typed_again_and_again_is_drawn_each_time() {
    let (mut window, _folder) = editing();
    for (number, level) in [("0.2", 51), ("0.4", 102), ("0.6", 153)] {
        window.retype(&CODE.replace("1.0", number));
        assert!(window.row(0.5).contains(&[level; 3]), "{number}");
    }
}

#[test]
fn the_list_of_keys_keeps_its_words_whole() {
    let (mut window, _folder) = Window::shader(CODE);
    window.write("?");
    let description = window.harness.query_all_by_label_contains("previous").next().unwrap().rect();
    assert!(description.width() > 3.0 * description.height(), "{description:?}");
}
