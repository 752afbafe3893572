//! Exporting one shader: as a video, as a page, and as Shadertoy code.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use openh264::{decoder::Decoder, formats::YUVSource};

use crate::{
    browser::{Browser, Chromium, SWIFTSHADER},
    driver::Window,
    support::read_png,
    workspace::Workspace,
};

/// A shader whose grey level is the time.
const CLOCK: &str = "void mainImage(out vec4 color, vec2 at) { color = vec4(vec3(iTime), 1.0); }";
const TINT: &str = "uniform float red; // slider: 0..1 = 0.2\nuniform vec2 u_resolution;\n\
    void main() { gl_FragColor = vec4(red, step(0.5, gl_FragCoord.y / u_resolution.y), 0, 1); }";

/// What follows the first box of this name in an MP4 file.
fn after<'a>(file: &'a [u8], name: &[u8; 4]) -> &'a [u8] {
    &file[file.windows(4).position(|found| found == name).unwrap() + 4..]
}

/// The size and the first luma of each frame.
fn frames(file: &[u8]) -> Vec<((usize, usize), u8)> {
    let length = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let (header, mut data) = (&after(file, b"avcC")[6..], after(file, b"mdat"));
    data = &data[..length(&file[file.len() - data.len() - 8..][..4]) - 8];
    let (sequence, rest) = header[2..].split_at(length(&header[..2]));
    let mut units = vec![sequence, &rest[3..3 + length(&rest[1..3])]];
    while !data.is_empty() {
        let (unit, rest) = data[4..].split_at(length(&data[..4]));
        units.push(unit);
        data = rest;
    }
    let mut decoder = Decoder::new().unwrap();
    let decode = |unit: &[u8]| {
        decoder.decode(&[&[0, 0, 0, 1], unit].concat()).unwrap().map(|frame| (frame.dimensions(), frame.y()[0]))
    };
    units.into_iter().filter_map(decode).collect()
}

#[test]
fn a_video_holds_each_frame_at_its_time() {
    let work = Workspace::with(&[("a.frag", CLOCK)]);
    work.run("render a.frag --seconds 1 --fps 10 --size 64x48 -o a.mp4", 0);
    let frames = frames(&std::fs::read(work.path("a.mp4")).unwrap());
    assert_eq!(frames.len(), 10);
    for (index, (size, luma)) in frames.into_iter().enumerate() {
        assert!(
            size == (64, 48) && (f32::from(luma) - (16.0 + 21.9 * index as f32)).abs() <= 2.0,
            "frame {index} is {luma}"
        );
    }
    assert!(work.run("render a.frag --seconds 1 --size 65x48 -o b.mp4", 1).stderr.contains("66x48"));
}

#[test]
fn the_window_makes_an_upright_video_and_gives_one_up() {
    let (mut window, folder) = Window::shader(CLOCK);
    ["Take it out…", "9:16"].into_iter().for_each(|label| window.click(label));
    window.harness.get_all_by_label("Save").last().unwrap().click();
    window.until(|window| window.has("Making the video") && !window.has("0 of 600"));
    window.click("Cancel");
    assert!(!window.has("frames") && !folder.path().join("a.mp4").exists());

    ["Take it out…", "9:16"].into_iter().for_each(|label| window.click(label));
    window.harness.get_by_role_and_label(egui::Role::SpinButton, "Length").focus();
    window.press(Modifiers::COMMAND, Key::A);
    window.write("0.1\n");
    window.harness.get_all_by_label("Save").last().unwrap().click();
    window.until(|window| window.has("Saved"));
    let frames = frames(&std::fs::read(folder.path().join("a.mp4")).unwrap());
    assert_eq!((frames.len(), frames[0].0), (6, (1080, 1920)));
}

#[test]
fn shadertoy_code_has_the_sliders_values_and_a_trail_is_refused_with_the_reason() {
    let trail = "uniform sampler2D backbuffer;\nvoid main() { gl_FragColor = texture2D(backbuffer, vec2(0.5)) + 0.1; }";
    let work = Workspace::with(&[("a.frag", TINT), ("trail.frag", trail)]);
    work.run("export a.frag --format shadertoy -o toy.glsl", 0);
    assert!(work.read("toy.glsl").contains("mainImage") && !work.read("toy.glsl").contains("uniform"));
    work.run("render toy.glsl --size 1x2 -o toy.png", 0);
    assert_eq!(read_png(&work.path("toy.png")).pixels, [[51, 255, 0], [51, 0, 0]]);
    assert!(work.run("export trail.frag --format shadertoy -o trail.glsl", 1).stderr.contains("reads its last frame"));
}

#[test]
fn a_page_draws_the_piece_in_the_whole_window() {
    let work = Workspace::with(&[("a.frag", TINT)]);
    work.run("export a.frag --format page -o a.html", 0);
    let mut browser = Chromium::start(SWIFTSHADER);
    browser.visit(&format!("file://{}", work.path("a.html").display()));
    browser.wait_for("document.querySelector('canvas') != null");
    browser.wait_for_color([5, 5], [51, 255, 0]);
    browser.wait_for_color([1270, 710], [51, 0, 0]);
}
