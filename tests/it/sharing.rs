//! Shared links and progress files, on the desktop, and the narrow window.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use proptest::prelude::*;
use shaderstep::{
    engine::Sketch,
    gpu::Settings,
    lesson::{Lesson, Step},
    publish::share::{self, MAX_LINK_BYTES},
};

use crate::{
    driver::Window,
    support::{COURSE, seeded},
    workspace::{RAMP, Workspace},
};

fn open(fragment: &str) -> Result<Lesson, String> {
    let entry = share::open(&format!("https://site.example/#{fragment}")).unwrap();
    Ok(entry.map_err(|problem| problem.message.clone())?.load().whole().unwrap())
}

fn titled(title: &str) -> Step {
    let mut step = Step::default();
    step.title = title.into();
    step
}

fn received(sketch: &Sketch) -> Sketch {
    let lesson = open(&share::fragment(&titled("A"), None, sketch).unwrap()).unwrap();
    Sketch::new(&lesson.steps[0].code, &lesson.params, &Settings::new())
}

#[test]
fn a_link_holds_the_code_and_sliders_of_any_step() {
    for (lesson, step) in COURSE.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))) {
        let sent = Sketch::new(&step.code, &lesson.params, &Settings::new());
        let got = received(&sent);
        assert_eq!((&got.text, got.settings()), (&sent.text, sent.settings()), "{}/{}", lesson.id, step.id);
    }
    let code = "uniform vec3 ink;\nvoid main() { gl_FragColor = vec4(ink, 1.0); }".into();
    let settings: Settings = [("ink".into(), vec![0.25, 0.5, 1.0])].into();
    assert_eq!(received(&Sketch::new(&code, &Default::default(), &settings)).settings(), settings);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_comes_back_and_any_cut_is_noticed(text in "[a-z '\"\\\\\n\té\u{FFFD}#]{0,40}", cut in 1usize..60) {
        let sketch = Sketch::plain(&format!("{RAMP}{text}"));
        prop_assert_eq!(&received(&sketch).text, &sketch.text);
        let fragment = share::fragment(&titled(&text), None, &sketch).unwrap();
        prop_assert!(open(&(fragment.clone() + ").")).is_ok());
        prop_assert!(open(&fragment[..fragment.len() - cut]).unwrap_err().contains("cut short"));
    }
}

#[test]
fn oversized_links_are_neither_made_nor_opened() {
    let noise: String = (0..40_000u32).map(|n| format!("{:x}", crc32fast::hash(&n.to_le_bytes()))).collect();
    for code in [format!("{RAMP}// {noise}"), RAMP.to_owned() + &" ".repeat(2 << 20)] {
        assert!(
            share::fragment(&titled("A"), None, &Sketch::plain(&code))
                .unwrap_err()
                .message
                .contains("too large to share")
        );
    }
    assert!(open(&format!("share={}", "A".repeat(MAX_LINK_BYTES + 1))).unwrap_err().contains("too long"));
}

fn type_path(window: &mut Window, path: &str) {
    window.press(Modifiers::COMMAND, Key::A);
    window.harness.event(egui::Event::Paste(path.into()));
    window.key(Key::Enter);
}

#[test]
fn a_link_and_a_progress_file_carry_work_to_another_window() {
    let (work, mut sender) = (Workspace::with(&[]), Window::open("density", Some("five")));
    sender.retype(RAMP);
    sender.click("Share");
    let link = sender.harness.get_by_label("Link").accesskit_node().value().unwrap();
    sender.click("Cancel");
    sender.click("Menu");
    sender.click("Save progress…");
    type_path(&mut sender, work.path("mine.json").to_str().unwrap());
    sender.until(|window| window.has("Saved"));

    let mut receiver = Window::open("density", Some("five"));
    receiver.press(Modifiers::COMMAND, Key::O);
    type_path(&mut receiver, work.path("mine.json").to_str().unwrap());
    receiver.until(|window| window.code() == RAMP);
    receiver.retype("// mine");
    receiver.press(Modifiers::COMMAND, Key::O);
    type_path(&mut receiver, &link);
    receiver.until(|window| window.code() == RAMP);
    let drafts = &receiver.app().study().progress().step("built-in:density", "five").drafts;
    assert_eq!(Vec::from_iter(drafts.values().map(|draft| &*draft.text)), ["// mine"]);
}

#[test]
fn a_narrow_window_has_the_picture_above_controls_for_a_finger() {
    let mut window = Window::open("density", Some("five"));
    window.harness.set_size(egui::vec2(390.0, 720.0));
    window.settle();
    let picture = window.rect("Picture");
    assert!(picture.width() > 360.0, "{picture}");
    for label in ["Course", "density", "Previous", "Next"] {
        let rect = window.rect(label);
        assert!(rect.top() > picture.bottom() && rect.height() >= 32.0, "{label}: {rect}");
        assert!(rect.right() <= 390.0 && rect.bottom() <= 720.0, "{label}: {rect}");
    }
}
