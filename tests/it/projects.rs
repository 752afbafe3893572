//! Passes, buffers and time, against closed forms.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shaderstep::{
    engine::Sketch,
    gpu::{Inputs, Picture, Settings},
    lesson::{CourseEntry, Lesson},
};

use crate::{
    support::{BINARY, ENGINE, blamed_line, case, read_png, toy},
    workspace::Workspace,
};

/// Shadertoy's JSON. Each pass is its letter or `image`, its statements, and the letters that its channels read.
pub fn project(passes: &[(&str, &str, &str)]) -> Value {
    let id = |letter: char| 257 + letter as u32 - 'A' as u32;
    let pass = |&(name, code, reads): &(&str, &str, &str)| {
        let sampler = json!({"filter": "linear", "wrap": "clamp", "vflip": "true"});
        let input = |(channel, letter)| match letter {
            'K' => json!({"channel": channel, "ctype": "keyboard", "id": 33, "sampler": sampler}),
            _ => json!({"channel": channel, "ctype": "buffer", "id": id(letter), "sampler": sampler}),
        };
        let inputs = Vec::from_iter(reads.chars().enumerate().map(input));
        match name {
            "common" => json!({"type": name, "code": code, "inputs": [], "outputs": []}),
            "image" => json!({"type": name, "code": toy(code), "inputs": inputs, "outputs": [{"id": 37}]}),
            _ => {
                json!({"type": "buffer", "code": toy(code), "inputs": inputs, "outputs": [{"id": id(name.parse().unwrap())}]})
            }
        }
    };
    json!({"Shader": {"info": {"id": "own", "name": "Own"}, "renderpass": Vec::from_iter(passes.iter().map(pass))}})
}

pub fn sketch(json: &Value) -> Sketch {
    let lesson = CourseEntry::text("tests", "own.json", &json.to_string()).load().whole().unwrap();
    Sketch::of_step(&lesson, &lesson.steps[0], &Settings::new())
}

pub fn life() -> Lesson {
    CourseEntry::file(&case("projects/life.toml")).load().whole().unwrap()
}

pub fn frame(number: u32) -> Inputs {
    Inputs::default().in_frame(number)
}

/// The colour that the pass in view gives to the pixel 1,1 of a 4x4 canvas.
fn color(sketch: &Sketch, inputs: &Inputs) -> [f32; 4] {
    ENGINE.trace(sketch, [4, 4], inputs, [1, 1]).unwrap_or_else(|problems| panic!("{problems:?}")).color.unwrap()
}

const COUNT: &str = "O = texelFetch(iChannel0, ivec2(U), 0) + 1.0;";
const SHOW: &str = "O = texture(iChannel0, U / iResolution.xy);";

#[test]
fn a_counter_counts_every_frame_once_in_any_order_of_asking() {
    let counter = sketch(&project(&[("A", COUNT, "A"), ("image", SHOW, "A")]));
    for number in [0, 1, 7, 7, 130, 3] {
        assert_eq!(color(&counter, &frame(number)), [number as f32 + 1.0; 4]);
        assert_eq!(color(&counter.at_name("Buffer A").unwrap(), &frame(number)), [number as f32 + 1.0; 4]);
    }
    assert_eq!(color(&counter, &Inputs::at_time(0.504))[0], 31.0);
}

#[test]
fn a_pass_sees_this_frame_of_earlier_buffers_and_the_last_of_later_ones() {
    let both = "O = vec4(iFrame + 10, texture(iChannel0, U).x, texture(iChannel1, U).x, 0);";
    let image = "O = vec4(texture(iChannel0, U).yz, texture(iChannel1, U).yz);";
    // The file's order counts, and not the letters'.
    let json = project(&[("image", image, "BA"), ("B", both, "BA"), ("A", both, "BA")]);
    assert_eq!(color(&sketch(&json), &frame(5)), [14.0, 14.0, 15.0, 14.0]);
    assert_eq!(color(&sketch(&json), &frame(0)), [0.0, 0.0, 10.0, 0.0]);
}

#[test]
fn a_buffer_keeps_its_numbers_exactly_and_a_discarded_pixel_its_old_ones() {
    let json = project(&[("A", "O = vec4(-3.5, 4097.0, 1e-9, 0.0);", ""), ("image", SHOW, "A")]);
    assert_eq!(color(&sketch(&json), &frame(2)), [-3.5, 4097.0, 1e-9, 0.0]);
    let keeps = "for (int i = 1; i < iFrame; i++) discard; O = vec4(iFrame + 1);";
    assert_eq!(color(&sketch(&project(&[("A", keeps, ""), ("image", SHOW, "A")])), &frame(5)), [2.0; 4]);
}

#[test]
fn outside_a_texture_is_zero_and_an_unbound_channel_is_opaque_black() {
    let image = "O = vec4(texelFetch(iChannel0, ivec2(-1, 9), 0).a, texture(iChannel1, U).ba, iChannelResolution[0].x + iChannelResolution[1].x);";
    assert_eq!(
        color(&sketch(&project(&[("A", "O = vec4(1.0);", ""), ("image", image, "A")])), &frame(0)),
        [0.0, 0.0, 1.0, 4.0]
    );
}

#[test]
fn samplers_pass_through_calls_and_buffers_filter_with_or_without_the_devices_help() {
    let image = "float at(sampler2D s, float x) { return texture(s, vec2(x, 0.5)).x; }
        float twice(sampler2D a, sampler2D b) { return at(a, 0.5) + at(b, 0.3125); }\n---
        O = vec4(twice(iChannel0, iChannel1), twice(iChannel1, iChannel0), textureSize(iChannel1, 0).x, 0) / 255.0;";
    let json =
        project(&[("A", "O = vec4(U.x * 8.0);", ""), ("B", "O = vec4(U.x * 80.0);", ""), ("image", image, "AB")]);
    let work = Workspace::with(&[("a.json", &json.to_string())]);
    for switch in ["SHADERSTEP_NO_FLOAT_FILTER", "UNUSED"] {
        let mut command = std::process::Command::new(BINARY);
        command.current_dir(work.root()).env(switch, "1").args("render a.json --size 4x4 -o a.png".split(' '));
        assert!(command.status().unwrap().success());
        assert_eq!(read_png(&work.path("a.png")).at(0, 0), [16 + 100, 160 + 10, 4], "{switch}");
    }
}

#[test]
fn the_keyboard_has_its_three_rows() {
    let row = |row: u8| format!("texelFetch(iChannel0, ivec2(65, {row}), 0).x");
    let json =
        project(&[("image", &format!("O = vec4({}, {}, {}, iChannelResolution[0].x);", row(0), row(1), row(2)), "K")]);
    let mut inputs = Inputs::default();
    inputs.keys.press(65);
    assert_eq!(color(&sketch(&json), &inputs), [1.0, 1.0, 1.0, 256.0]);
    inputs.keys.pressed.clear();
    assert_eq!(color(&sketch(&json), &inputs), [1.0, 0.0, 1.0, 256.0]);
    inputs.keys.held.clear();
    assert_eq!(color(&sketch(&json), &inputs), [0.0, 0.0, 1.0, 256.0]);
    inputs.keys.press(65);
    assert_eq!(color(&sketch(&json), &inputs), [1.0, 1.0, 0.0, 256.0]);
}

#[test]
fn a_run_replays_its_input_and_keeps_its_buffers_through_edits_and_resizes() {
    let adding = |rate: &str| {
        sketch(&project(&[
            ("A", &format!("O = texelFetch(iChannel0, ivec2(U), 0) + vec4({rate}, iMouse.x, 0, 0);"), "A"),
            ("image", SHOW, "A"),
        ]))
    };
    let in_run = |number: u32, x: f32| {
        let mut inputs = Inputs { run: Some(77), ..frame(number) };
        inputs.mouse.dragged[0] = x;
        inputs
    };
    // Uses an engine of its own, since other tests would evict this one's playback.
    let engine = shaderstep::engine::Engine::new(ENGINE.compiler().clone(), None);
    let at = |sketch: &Sketch, side: u32, inputs: Inputs, pixel: u32| {
        engine.trace(sketch, [side; 2], &inputs, [pixel; 2]).unwrap().color.unwrap()
    };
    let (slow, fast) = (adding("1"), adding("10"));
    assert_eq!(at(&slow, 4, in_run(99, 0.0), 1), [100.0, 0.0, 0.0, 0.0]);
    assert_eq!(at(&slow, 4, in_run(100, 5.0), 1), [101.0, 5.0, 0.0, 0.0]);
    assert_eq!(at(&slow, 4, in_run(101, 0.0), 1), [102.0, 5.0, 0.0, 0.0]);
    for (number, added) in [(200, 5.0), (70, 0.0), (30, 0.0), (150, 5.0)] {
        assert_eq!(at(&slow, 4, in_run(number, 0.0), 1), [number as f32 + 1.0, added, 0.0, 0.0]);
    }
    assert_eq!(at(&fast, 4, in_run(150, 0.0), 1)[0], 160.0);
    assert_eq!([1, 6].map(|pixel| at(&fast, 8, in_run(151, 0.0), pixel)[0]), [170.0, 10.0]);
}

pub fn live_cells(picture: &Picture) -> BTreeSet<[u32; 2]> {
    let all = (0..picture.size[0]).flat_map(|x| (0..picture.size[1]).map(move |y| [x, y]));
    all.filter(|&[x, y]| picture.at(x, y) == [255; 3]).collect()
}

/// Where the glider of life.toml is after four times so many frames.
pub fn glider(moves: u32) -> BTreeSet<[u32; 2]> {
    [[2, 14], [3, 13], [1, 12], [2, 12], [3, 12]].map(|[x, y]| [x + moves, y - moves]).into()
}

#[test]
fn a_glider_keeps_its_path_and_a_cell_tells_where_it_read() {
    let lesson = life();
    let sketch = Sketch::of_step(&lesson, &lesson.steps[0], &Settings::new());
    for moves in [0, 1, 9] {
        assert_eq!(live_cells(&ENGINE.picture(&sketch, [16, 16], &frame(4 * moves)).unwrap()), glider(moves));
    }
    let trace = ENGINE.trace(&sketch.at_name("A").unwrap(), [16, 16], &frame(1), [2, 13]).unwrap();
    let alive = trace.reads.iter().filter(|read| read.value[0] == 1.0).filter_map(|read| read.texel);
    assert_eq!((trace.reads.len(), BTreeSet::from_iter(alive)), (10, glider(0)));
    assert_eq!(
        trace.assignments().rfind(|found| found.1 == "neighbours").map(|found| (found.0, found.2[0].as_f32())),
        Some((9, 5.0))
    );
}

#[test]
fn problems_name_their_own_file_and_line() {
    let common = "\nfloat half_of(float x) { return x / 2; }";
    let problems = ENGINE
        .picture(
            &sketch(&project(&[("common", common, ""), ("A", COUNT, "A"), ("image", SHOW, "A")])),
            [4, 4],
            &frame(0),
        )
        .unwrap_err();
    let [problem] = &problems[..] else { panic!("{problems:?}") };
    assert_eq!((&*problem.file.as_ref().unwrap().name, blamed_line(common, problem)), ("common", 2));
    assert!(problem.fix.as_ref().unwrap().applied_to(common).contains("x / 2.0"));

    let json =
        project(&[("common", "\n\n\n", ""), ("B", "\nwhile (iFrame > 2) O.x += 1.0;", ""), ("image", SHOW, "B")]);
    let work = Workspace::with(&[("a.json", &json.to_string())]);
    work.run("render a.json --frame 2 --size 8x8 -o a.png", 0);
    let said = work.run("render a.json --frame 3 --size 8x8 -o a.png", 1).stderr;
    assert!(said.contains("never ends") && said.contains("a.json (Buffer B):2:1"), "{said}");
    assert!(work.run("render a.json --frame 999999999 -o a.png", 1).stderr.contains("limit of 216000 frames"));
    assert!(work.run("show a.json --pass C", 1).stderr.contains("no pass `C`"));
}

#[test]
fn the_cube_pass_is_read_in_the_direction_that_it_was_drawn_in() {
    let mut json = project(&[(
        "image",
        "O = vec4(texture(iChannel0, normalize(vec3(3, -2, 1))).xy, texture(iChannel0, vec3(-1, 2, -2)).z, texture(iChannel0, vec3(1, 9, 2)).x);",
        "",
    )]);
    let passes = json["Shader"]["renderpass"].as_array_mut().unwrap();
    passes[0]["inputs"] = json!([{"channel": 0, "type": "cubemap", "id": "4dX3Rr", "sampler": {"filter": "linear"}}]);
    passes.push(json!({"type": "cubemap", "inputs": [], "outputs": [{"id": "4dX3Rr"}],
        "code": "void mainCubemap(out vec4 O, vec2 U, vec3 origin, vec3 direction) { O = vec4(direction, 1); }"}));
    let wanted = [3.0 / 14f32.sqrt(), -2.0 / 14f32.sqrt(), -2.0 / 3.0, 1.0 / 86f32.sqrt()];
    let found = color(&sketch(&json), &frame(0));
    assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.003), "{found:?}");
}

#[test]
fn a_lesson_with_passes_checks_grades_and_comes_back_from_markdown() {
    let work = Workspace::with(&[("life.toml", &std::fs::read_to_string(case("projects/life.toml")).unwrap())]);
    assert_eq!(work.run("check life.toml", 0).stderr, "");
    for (step, code) in [("seeds", 0), ("glider", 1)] {
        work.write("answer.frag", &work.run(&format!("show life.toml --step {step} --pass A"), 0).stdout);
        work.run("grade life.toml --step seeds answer.frag", code);
    }
    assert!(work.run("show life.toml --pass a --set crowd=4", 0).stdout.contains("crowd = 4.0;"));
    work.run("export life.toml --format markdown --size 8x8 -o out", 0);
    work.run("import out/life.md -o back.toml", 0);
    let parts = |lesson: Lesson| Vec::from_iter(lesson.steps.iter().map(|step| step.parts()));
    assert_eq!(parts(work.lesson("back.toml")), parts(life()));

    work.write(
        "life.toml",
        &work.read("life.toml").replace("+ bool lives = neighbours == crowd;", "+ bool lives = neighbours == crowed;"),
    );
    let line = work.read("life.toml").lines().position(|line| line.contains("crowed")).unwrap() + 1;
    assert!(work.run("check life.toml", 1).stderr.contains(&format!("life.toml:{line}:30")));
}

#[test]
fn numbers_like_bytes_are_a_slip_in_the_image_and_none_in_a_buffer() {
    let bytes = "O = vec4(255.0, 128.0, 0.0, 1.0);";
    let work = Workspace::with(&[("a.json", &project(&[("A", bytes, ""), ("image", SHOW, "A")]).to_string())]);
    assert_eq!(work.run("check a.json", 0).stderr, "");
    work.write("a.json", &project(&[("A", COUNT, "A"), ("image", bytes, "A")]).to_string());
    assert!(work.run("check a.json", 0).stderr.contains("from 0 to 255"));
}

#[cfg(target_os = "linux")]
#[test]
fn buffers_hold_floats_on_opengl() {
    let json = project(&[("A", COUNT, "A"), ("image", "O = texture(iChannel0, U) / 255.0;", "A")]);
    let work = Workspace::with(&[("a.json", &json.to_string())]);
    let mut render = std::process::Command::new(BINARY);
    render.args("render a.json --frame 9 --size 2x2 -o a.png".split(' ')).current_dir(work.path(""));
    render.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json");
    assert!(render.env("WGPU_BACKEND", "gl").env_remove("MESA_EXTENSION_OVERRIDE").status().unwrap().success());
    assert_eq!(read_png(&work.path("a.png")).pixels, [[10; 3]; 4]);

    // NVIDIA's driver gives such a context: version 3.3, with the extensions of a later one.
    render.env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_GLSL_VERSION_OVERRIDE", "330");
    let said = String::from_utf8(render.output().unwrap().stderr).unwrap();
    assert!(said.contains("cannot be read through this OpenGL driver"), "{said}");
}
