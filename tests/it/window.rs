//! What a learner does in the window.

use egui::{Event, Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use shaderstep::{
    gpu::FORMAT,
    lesson::{LineChange, changes},
    study::progress::DraftKey,
};

use crate::{driver::Window, study::seeded};

#[test]
fn buttons_and_keys_step_and_the_controls_stay_put() {
    let mut window = Window::reading("density", "gradient");
    let (next, previous) = (window.rect("Next"), window.rect("Previous"));
    window.click("Next");
    let slider = window.rect("density");
    window.key(Key::ArrowRight);
    assert_eq!(window.step(), "repeat");
    assert_eq!((window.rect("Next"), window.rect("Previous"), window.rect("density")), (next, previous, slider));
    window.click("Previous");
    window.key(Key::ArrowLeft);
    assert_eq!(window.step(), "gradient");
    window.key(Key::ArrowLeft);
    assert_ne!(window.app().study().lesson().id, "density");
    window.key(Key::L);
    window.harness.get_by_label("Mixing colours").focus();
    window.settle();
    window.key(Key::Enter);
    window.harness.get_by_label_contains("Step 4:").click();
    window.settle();
    assert_eq!(window.step(), "halfway");
    assert!(window.row(0.25).iter().all(|pixel| matches!(pixel, [127 | 128, 0, 127 | 128])), "flat purple");
}

#[test]
fn the_diff_toggles_by_button_and_key() {
    let mut window = Window::open("density", Some("five"));
    let shows_diff =
        |window: &Window| window.has("Removed: float density = 2.0;") && window.has("Added: float density = 5.0;");
    assert!(shows_diff(&window));
    window.click("Diff");
    assert!(!window.has("Removed:") && !window.has("Added:"));
    window.key(Key::D);
    assert!(shows_diff(&window));
}

#[test]
fn every_diff_of_the_core_lessons_is_in_view_as_its_step_opens() {
    for lesson in ["density", "step", "mix", "palette", "fract-loop"] {
        let mut window = Window::open(lesson, None);
        while window.app().study().lesson().id == lesson {
            let page = window.app().study().page().clone();
            let lines = page.before.as_ref().map(|before| changes(&before.text, &page.sketch.text)).unwrap_or_default();
            let shown = |sign: &str| {
                window
                    .harness
                    .query_all_by_label_contains(sign)
                    .filter(|node| node.rect().bottom() <= window.rect("Copy").top())
                    .count()
            };
            assert_eq!(
                shown("Added:") + shown("Removed:"),
                lines.iter().filter(|line| line.change != LineChange::Same).count(),
                "{lesson}/{}",
                window.step()
            );
            window.key(Key::ArrowRight);
        }
    }
}

#[test]
fn a_slider_is_reached_and_moved_by_keyboard() {
    let mut window = Window::open("density", Some("ten"));
    [Key::S, Key::ArrowRight, Key::ArrowRight].into_iter().for_each(|key| window.key(key));
    assert!(window.step() == "ten" && window.app().study().page().sketch.control("density").unwrap().value[0] > 10.0);
    [Key::Escape, Key::ArrowRight].into_iter().for_each(|key| window.key(key));
    assert_eq!(window.step(), "twenty");
}

#[test]
fn sliders_presets_typing_and_reset_change_the_code_and_the_stripes() {
    let mut window = Window::open("step", Some("thick"));
    let is_near =
        |(count, share): (usize, f32), wanted: (usize, f32)| count == wanted.0 && (share - wanted.1).abs() < 0.015;
    assert!(is_near(window.stripes(), (10, 0.1)));
    window.click("density 5");
    assert!(window.code().contains("density = 5.0;") && is_near(window.stripes(), (5, 0.1)));

    let slider = window.rect("line width");
    window.drag(slider.left_center() + vec2(20.0, 0.0), slider.center());
    let width = window.app().study().page().sketch.control("lw").unwrap().value[0];
    assert!(width > 0.2 && window.code().contains(&format!("lw = {width};")) && is_near(window.stripes(), (5, width)));

    window.click("density value");
    window.harness.event(Event::Text("3".into()));
    window.key(Key::Enter);
    window.click("Reset line width");
    assert!(
        window.code().contains("density = 3.0;")
            && window.code().contains("lw = 0.10;")
            && is_near(window.stripes(), (3, 0.1))
    );
}

#[test]
fn the_screen_has_no_gamma_and_y_runs_up() {
    let (mut window, _folder) = Window::shader("void main() { gl_FragColor = vec4(0.5, vUv.y, 0.0, 0.0); }");
    for (share, green) in [(0.1, 229.5), (0.9, 25.5)] {
        assert!(
            window.row(share).iter().all(|&[r, g, _]| matches!(r, 127 | 128) && (f32::from(g) - green).abs() < 2.0)
        );
    }
}

#[test]
fn the_wipe_shows_the_parent_on_its_left() {
    let mut window = Window::open("step", Some("thick"));
    window.click("Compare");
    let (picture, handle) = (window.rect("Picture"), window.rect("Wipe"));
    window.drag(handle.center(), picture.lerp_inside([0.75, 0.5]));
    let row = window.row(0.25);
    let white = |from: usize, to: usize| {
        row[row.len() * from / 10..row.len() * to / 10].iter().filter(|pixel| **pixel == [255; 3]).count() as f32
    };
    assert!((white(0, 7) / (0.7 * row.len() as f32) - 0.02).abs() < 0.01);
    assert!((white(8, 10) / (0.2 * row.len() as f32) - 0.1).abs() < 0.02);
}

#[test]
fn broken_code_keeps_the_picture_and_one_click_mends_it() {
    let (mut window, _folder) = Window::shader("void main() { gl_FragColor = vec4(1.0); }");
    window.retype("void main() {\n    float red = 1;\n    gl_FragColor = vec4(red, 0.0, 0.0, 1.0);\n}");
    assert!(window.has("Stale") && window.has("Error on line 2"));
    assert_eq!(window.row(0.5)[9], [255; 3]);
    window.click("Fix it");
    assert!(window.code().contains("red = 1.0;") && !window.has("Stale"));
    assert_eq!(window.row(0.5)[9], [255, 0, 0]);
}

#[test]
fn an_endless_loop_is_an_error_and_undo_brings_the_picture_back() {
    let mut window = Window::open("density", Some("ten"));
    let (code, row) = (window.code(), window.row(0.25));
    window.retype(&code.replace("    vec2 g", "    while (true) {}\n    vec2 g"));
    assert!(window.has("never ends") && window.has("Stale"));
    window.key(Key::ArrowRight);
    window.key(Key::D);
    assert!(window.step() == "ten" && window.app().study().preferences().diff, "no shortcut fires while typing");
    window.click("Next");
    window.click("Previous");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.code(), window.row(0.25)), (code, row));
}

#[test]
fn an_exercise_is_graded_as_it_is_typed() {
    let mut window = Window::open("step", Some("background"));
    window.key(Key::ArrowRight);
    assert!(window.has("Goal") && !window.has("1.0 - lw") && !window.has("Hint 1."));
    window.key(Key::H);
    assert!(window.has("Hint 1."));
    let start = window.code();
    window.retype(&start.replace("line = 0.0", "line = step(0.95, g.x)"));
    assert!(window.has("doesn't follow the slider") && !window.app().study().record().solved);
    window.retype(&start.replace("line = 0.0", "line = floor(g.x + lw)"));
    assert!(window.has("Solved") && window.app().study().record().solved);
}

#[test]
fn the_solution_comes_after_the_hints_and_reset_takes_it_back() {
    let mut window = Window::open("step", Some("line"));
    let start = window.code();
    for hint in 1..=3 {
        assert!(!window.has("Show the solution"));
        window.click(&format!("Hint {hint} of 3"));
    }
    window.click("Show the solution");
    assert!(window.has("Added: float line = step(1.0 - lw, g.x);") && window.code() == start);
    window.click("Use the solution");
    assert!(window.has("Solution shown"));
    window.click("Reset");
    assert_eq!(window.code(), start);
}

#[test]
fn a_pinned_pixel_shows_its_values_pass_by_pass() {
    let code = "void main() {\n  float sum = 0.0;\n  for (int i = 0; i < 3; i++) {\n    sum += floor(gl_FragCoord.x);\n  }\n  if (sum < 0.0) {\n    sum = 9.0;\n  }\n  gl_FragColor = vec4(sum);\n}\n";
    let (mut window, _folder) = Window::shader(code);
    let at = window.rect("Picture").left_center() + vec2(7.5, 0.0);
    window.drag(at, at);
    assert!(window.has("Line 4: sum = 21.000") && window.has("Line 3: i = 2") && window.has("Line 7 did not run"));
    window.click("Previous pass of line 3");
    assert!(window.has("Line 4: sum = 14.000") && window.has("Line 3: i = 1"));
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    assert!(window.has("Line 4: sum = 16.000"));
}

#[test]
fn a_watch_is_plotted_and_can_be_shown_as_a_picture() {
    let mut window = Window::reading("density", "stretch");
    assert!(window.has("vUv.x * density = "));
    window.click("As picture");
    assert!(window.has("over 1") && window.has("NaN"));
    let row = window.row(0.4);
    assert!(
        row[10][0] == row[10][2] && row[row.len() - 9][0] > row[row.len() - 9][2] + 50,
        "grey up to 1, orange beyond"
    );
}

#[test]
fn undefined_maths_is_named_marked_and_mended() {
    let (mut window, _folder) =
        Window::shader("void main() {\n  gl_FragColor = vec4(0.0, 0.0, min(sqrt(vUv.x - 0.5), 0.0), 1.0);\n}");
    assert!(window.has("Warning on line 2"));
    window.click("Show the pixels");
    let row = window.row(0.5);
    let (left, right) = row.split_at(row.len() / 2 + 1);
    assert!(left.iter().any(|pixel| pixel[0] > 100) && right.iter().all(|pixel| pixel[0] == 0));
    window.click("Fix it");
    assert!(!window.has("Warning"));
}

#[test]
fn the_clock_shows_only_for_a_shader_that_moves() {
    let (mut window, _folder) = Window::shader("uniform float level;\nvoid main() { gl_FragColor = vec4(level); }");
    assert!(!window.has("Play") && window.has("Nothing sets the uniform"));
    let slider = window.rect("level");
    window.drag(slider.center(), slider.right_center());
    assert_eq!(window.row(0.5)[9], [255; 3]);
    window.retype("void main() { gl_FragColor = vec4(uTime / 30.0); }");
    let slider = window.rect("Time");
    window.drag(slider.left_center(), slider.center());
    assert!(window.row(0.5)[9][0].abs_diff(128) <= 3);
    window.click("Restart");
    assert_eq!(window.row(0.5)[9], [0; 3]);
    window.harness.get_by_label("Play").click();
    window.until(|window| window.app().study().clock.seconds() > 0.2);
}

#[test]
fn a_number_is_dragged_and_the_code_is_saved() {
    let (mut window, folder) = Window::shader("void main() { gl_FragColor = vec4(\n0.25); }");
    let number = window.rect("Code").min + vec2(52.0, 30.0);
    window.drag(number, number + vec2(50.0, 0.0));
    assert!(window.code().ends_with("\n0.5); }"), "{}", window.code());
    window.press(Modifiers::COMMAND, Key::S);
    window.until(|window| !window.app().study().page().is_edited);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.frag")).unwrap(), window.code());

    window.click("Menu");
    window.click("Save or copy picture…");
    window.click("Square");
    window.harness.get_all_by_role_and_label(Role::Button, "Save").last().unwrap().click();
    window.until(|window| window.has("a.png") && window.has("Saved"));
    let picture = crate::support::read_png(&folder.path().join("a.png"));
    assert!(picture.size == [1080, 1080] && matches!(picture.pixels[0], [127 | 128, ..]));
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_shader_opens_and_a_huge_or_binary_file_is_refused() {
    let (mut window, folder) = (Window::open("density", None), tempfile::tempdir().unwrap());
    let mut drop_file = |name: &str, bytes: &[u8], awaited: &str| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(folder.path().join(name))));
        window.until(|window| window.has(awaited));
    };
    drop_file("shaders.zip", b"PK\x03\x04\xFF\0\0", "is not a text file");
    drop_file("huge.frag", &vec![b' '; 17 << 20], "is too large");
    drop_file("deep.fs", "(".repeat(50_000).as_bytes(), "brackets are nested");
    drop_file("é 1.GLSL", b"void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }", "é 1.GLSL");
    window.settle();
    assert_eq!(window.row(0.9)[9], [0, 255, 0]);
}

#[test]
fn a_lost_device_is_replaced_with_the_work_intact() {
    let mut window = Window::open("density", Some("ten"));
    window.retype(&window.code().replace("g.x", "g.y"));
    let (code, lost) = (window.code(), window.services.gpu.clone());
    lost.device.destroy();
    _ = lost.device.poll(wgpu::PollType::wait_indefinitely());
    assert!(lost.failure().is_some());

    let mut app = window.harness.state_mut().take().unwrap();
    let mut window = Window::open("mix", None);
    app.reconnect(&window.services, FORMAT);
    *window.harness.state_mut() = Some(app);
    window.settle();
    let row = window.row(0.27);
    assert!(window.code() == code && row[0][0] > 0 && row.iter().all(|pixel| *pixel == row[0]));
}

#[test]
fn random_input_and_sizes_down_to_nothing_break_nothing() {
    let mut window = Window::open("step", Some("edge"));
    let keys = [
        Key::ArrowRight,
        Key::ArrowRight,
        Key::ArrowLeft,
        Key::D,
        Key::C,
        Key::P,
        Key::I,
        Key::H,
        Key::L,
        Key::E,
        Key::F5,
    ];
    let keys = [&keys[..], &[Key::Escape, Key::Escape, Key::Tab, Key::Backspace, Key::Space, Key::ArrowDown, Key::F1]]
        .concat();
    let sizes =
        [[1280.0, 720.0], [900.0, 600.0], [420.0, 300.0], [1280.0, 40.0], [30.0, 700.0], [1.0, 1.0], [0.0, 0.0]];
    let mut size = sizes[0];
    for (kind, pick, share) in seeded((0..12, 0..1000_usize, [0.0..1.0_f32, 0.0..1.0])).take(500) {
        let at = Pos2::new(share[0] * size[0], share[1] * size[1]);
        match kind {
            0 => {
                size = sizes[(pick % 10).saturating_sub(3)];
                window.harness.set_size(size.into());
            }
            // No file may be written.
            1..=4 if window.has("Save the code") || window.has("Save or copy the") => {
                window.harness.key_press(Key::Escape)
            }
            1..=4 => window.button(at, pick % 2 == 0),
            5 => window.harness.event(Event::Text(["x", "é", ";", "1", "/*"][pick % 5].into())),
            _ => window.harness.key_press(keys[pick % keys.len()]),
        }
        window.harness.step();
        if pick % 25 == 0 && size[0] > 0.0 {
            window.harness.render().unwrap();
        }
    }
    window.harness.set_size(sizes[0].into());
    window.harness.step();
    assert_eq!(window.services.gpu.failure(), None);
    assert!(window.has("Next") || window.has("Continue"));
}

#[test]
fn after_save_as_the_window_edits_the_new_file() {
    let code = "void main() { gl_FragColor = vec4(1.0); }\n";
    let (mut window, folder) = Window::shader(code);
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    window.retype(&format!("{code}// one\n"));
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.key(Key::Enter);
    window.until(|window| window.app().title().starts_with("a-copy –"));
    window.settle();
    window.retype(&format!("{code}// two\n"));
    window.press(Modifiers::COMMAND, Key::S);
    window.until(|_| read("a-copy.frag").contains("two") || read("a.frag") != code);
    assert_eq!(read("a.frag"), code);
    let mut steps = window.app().study().progress().lessons.iter().filter(|(key, _)| key.ends_with("a.frag"));
    let drafts = steps.next().unwrap().1.steps.values().filter_map(|step| step.draft(DraftKey::Code));
    assert_eq!(drafts.count(), 0);
}

#[test]
fn a_presenter_sees_the_hint_that_was_asked_for() {
    let mut window = Window::open("step", Some("line"));
    window.key(Key::F5);
    window.key(Key::H);
    assert!(window.has("Hint 1."));
}
