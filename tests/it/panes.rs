//! How a wide window divides its width between the text, the code and the picture.

use egui::{Key, vec2};

use crate::driver::Window;

#[test]
fn two_hints_and_an_error_leave_sixteen_lines_of_code() {
    let mut window = Window::open("step", Some("line"));
    window.key(Key::H);
    window.key(Key::H);
    window.retype("void main() { gl_FragColor = vec4(nothing); }");
    assert!(window.has("Hint 2.") && window.rect("Error on line 1").top() - window.rect("Code").top() >= 16.0 * 18.0);
}

#[test]
fn panes_are_dragged_and_folded_and_remembered() {
    let data = tempfile::tempdir().unwrap();
    let open = || Window::saving_in(Some(data.path()), "step", Some("thin"));
    let mut window = open();
    let (usual, divider) = (window.rect("Code").width(), window.rect("Width of the code").center());
    window.drag(divider, divider + vec2(100.0, 0.0));
    assert!((window.rect("Code").width() - usual - 100.0).abs() <= 2.0);
    window.click("Fold the text");
    let code = window.rect("Code");
    drop(window);
    let mut window = open();
    assert!(window.rect("Code") == code && code.left() < 50.0);
    window.click("Show the text");
    assert!(window.rect("Code").left() > 250.0);
}

#[test]
fn a_presenter_s_picture_is_larger_and_f11_s_fills_the_window() {
    let mut window = Window::open("step", Some("thin"));
    let usual = window.rect("Picture").area();
    window.key(Key::F5);
    assert!(window.rect("Picture").area() > 1.3 * usual);
    window.key(Key::F11);
    assert!(window.rect("Picture").area() > 0.95 * 1280.0 * 720.0 && !window.has("Code"));
    window.key(Key::Escape);
    assert!(window.has("Code"));
}

#[test]
fn one_s_own_file_has_no_diff_and_no_lesson_to_reset() {
    let (mut window, _folder) = Window::shader("void main() {\n    gl_FragColor = vec4(1.0);\n}");
    window.retype("void main() {\n    gl_FragColor = vec4(0.5);\n}");
    assert!(!window.has("Removed:"));
    window.click("Diff");
    assert!(window.has("Removed:"));
    window.click("Menu");
    assert!(window.has("Open…") && !window.has("Reset this lesson"));
}
