//! A project in the window: its frames, tabs, keyboard and files, and following a value back.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use shaderstep::{gpu::Keys, project::Blob, study::Command, ui::HostEvent};

use crate::{
    driver::Window,
    projects::project,
    support::{case, toy},
    workspace::Workspace,
};

const COUNT: &str = "O = texelFetch(iChannel0, ivec2(U), 0) + 1.0;";
const SHOW: &str = "O = texture(iChannel0, U / iResolution.xy) / 255.0;";

fn level(window: &mut Window) -> u8 {
    window.row(0.5)[40][0]
}

#[test]
fn playing_stepping_and_rewinding_draw_each_frame_once() {
    let work = Workspace::with(&[("a.json", &project(&[("A", COUNT, "A"), ("image", SHOW, "A")]).to_string())]);
    let mut window = Window::open(work.path("a.json"), None);
    window.harness.key_press(Key::Space);
    window.until(|window| window.app().inputs().frame >= 20);
    window.key(Key::Space);
    let frame = window.app().inputs().frame as u8;
    assert_eq!(level(&mut window), frame + 1);
    window.click("One frame on");
    assert_eq!(level(&mut window), frame + 2);
    (0..3).for_each(|_| window.key(Key::Comma));
    assert_eq!(level(&mut window), frame - 1);

    // An edit keeps the buffer, and Save writes it into the JSON.
    window.click("Buffer A tab");
    window.retype(&toy(&COUNT.replace("1.0", "50.0")));
    assert_eq!(level(&mut window), frame + 48);
    window.press(Modifiers::COMMAND, Key::S);
    window.until(|_| work.read("a.json").contains("+ 50.0"));
    assert!(work.read("a.json").contains("\"name\": \"Own\""));
    window.click("Restart");
    assert_eq!(level(&mut window), 50);

    window.retype("oops");
    window.click("Image tab");
    assert!(window.has("Error in Buffer A on line 1"));
    window.click("Go there");
    assert_eq!(window.code(), "oops");
}

#[test]
fn a_read_is_followed_into_the_pass_and_frame_that_wrote_it() {
    let mut window = Window::open(case("projects/life.toml"), Some("glider"));
    window.click("Image tab");
    (0..3).for_each(|_| window.key(Key::Period));
    window.press(Modifiers::SHIFT, Key::ArrowUp);
    assert!(window.has("It read Buffer A in frame 3"));
    let pixel = |window: &Window| {
        window.harness.query_all_by_label_contains("Texel ").map(|node| node.rect().center()).collect::<Vec<_>>()
    };
    for (reads, frame) in [(1, 3), (9, 2)] {
        let texels = pixel(&window);
        assert_eq!(texels.len(), reads);
        window.drag(texels[0], texels[0]);
        let app = window.app();
        assert_eq!((app.study().page().sketch.file_name(), app.inputs().frame), ("A", frame));
        assert!(window.has(&format!("It read Buffer A in frame {}", frame - 1)) && window.has("Showing Buffer A"));
    }
}

#[test]
fn the_picture_takes_the_keyboard_until_escape() {
    let json = project(&[("image", "O = texelFetch(iChannel0, ivec2(68, 2), 0);", "K")]);
    let work = Workspace::with(&[("a.json", &json.to_string())]);
    let mut window = Window::open(work.path("a.json"), None);
    [Key::K, Key::D].into_iter().for_each(|key| window.key(key));
    window.key(Key::L);
    assert_eq!((level(&mut window), window.app().shows_course()), (255, false));
    [Key::Escape, Key::D].into_iter().for_each(|key| window.key(key));
    assert_eq!(window.app().inputs().keys, Keys { toggled: [68, 76].into(), ..Keys::default() });
    window.key(Key::L);
    assert!(window.app().shows_course());
}

#[test]
fn a_photo_is_bound_and_any_file_that_is_saved_or_newly_named_is_read() {
    let main = format!("#include \"gain.glsl\"\n{}", toy("O = texture(iChannel0, U) * GAIN;"));
    let work =
        Workspace::with(&[("a.frag", &main), ("gain.glsl", "#define GAIN 1.0"), ("other.glsl", "#define GAIN 2.0")]);
    image::GrayImage::from_pixel(2, 2, [100].into()).save(work.path("grey.png")).unwrap();
    let mut window = Window::open(work.path("a.frag"), None);
    assert!(window.has("Nothing is bound to") && window.has("Bind a picture"));
    let photo = Blob::new(&std::fs::read(work.path("grey.png")).unwrap());
    window.harness.state_mut().as_mut().unwrap().handle(HostEvent::Apply(Command::BindImage("grey.png".into(), photo)));
    window.settle();
    assert_eq!((level(&mut window), window.code()), (100, format!("#iChannel0 \"file://grey.png\"\n{main}")));

    work.write("gain.glsl", "#define GAIN 0.5");
    window.until(|window| window.app().study().page().sketch.whole_text().contains("0.5"));
    window.settle();
    assert_eq!(level(&mut window), 50);
    window.retype(&window.code().replace("gain.glsl", "other.glsl"));
    window.until(|window| window.has("other.glsl tab"));
    window.settle();
    assert_eq!(level(&mut window), 200);
}
