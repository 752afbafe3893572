//! Sliders reach the GPU as uniforms, and the mouse follows each dialect's convention.

use std::sync::Arc;

use shaderstep::{
    engine::Sketch,
    gpu::{Inputs, Mouse, Settings},
    lesson::{Param, Params},
    shader::Variant,
};

use crate::support::{ENGINE, toy};

fn color(sketch: &Sketch, inputs: &Inputs) -> [f32; 4] {
    ENGINE.trace(sketch, [8, 4], inputs, [0, 0]).unwrap().color.unwrap()
}

/// The red of the colour with `k` at 2 and at 3, and whether one pipeline drew both.
fn slid(text: &str) -> ([f32; 2], bool) {
    let params = Params::from([("k".into(), Param::default())]);
    let drawn = [2.0, 3.0].map(|value| {
        let sketch = Sketch::new(&text.into(), &params, &Settings::from([("k".into(), vec![value])]));
        (color(&sketch, &Inputs::default())[0], ENGINE.program(&sketch, &Variant::Trace).unwrap())
    });
    ([drawn[0].0, drawn[1].0], Arc::ptr_eq(&drawn[0].1, &drawn[1].1))
}

#[test]
fn a_slider_compiles_nothing() {
    for text in [
        toy("float k = 1.0; O = vec4(2.0 * k);"),
        toy("const float k = 1.0; const float twice = 2.0 * k; O = vec4(twice);"),
        toy("const float k = 1.0, two = 2.0; const float a = two; float b = a * k;\n---\nO = vec4(b);"),
        toy("vec2 k = vec2(1.0, -1.0);\n---\nO = vec4(k.x + k.y);"),
        toy("const int k = 1; for (int i = 0; i < k; i++) O += 2.0;"),
        "const float k = 1.0;\nvoid main() { gl_FragColor = vec4(2.0 * k); }".into(),
        "uniform float k;\nvoid main() { gl_FragColor = vec4(2.0 * k); }".into(),
        "#version 330 core\nconst float k = 1; out vec4 c;\nvoid main() { c = vec4(2 * k); }".into(),
    ] {
        assert_eq!(slid(&text), ([4.0, 6.0], true), "{text}");
    }
}

#[test]
fn a_slider_that_must_stay_constant_compiles_again() {
    for code in [
        "const int k = 1; float a[2 * k]; O = vec4(a.length());",
        "const int k = 1; switch (3) { case k: O += 2.0; default: O += 4.0; }",
    ] {
        assert_eq!(slid(&toy(code)), ([4.0, 6.0], false), "{code}");
    }
}

#[test]
fn the_mouse_follows_each_dialects_convention() {
    let read = |text: &str, is_down, is_new_click| {
        let mouse = Mouse { pointer: [6.0, 1.0], dragged: [5.0, 2.0], clicked: [4.0, 3.0], is_down, is_new_click };
        color(&Sketch::plain(text), &Inputs { mouse, ..Inputs::default() })
    };
    let shadertoy = toy("O = iMouse;");
    assert_eq!(read(&shadertoy, true, true), [5.0, 2.0, 4.0, 3.0]);
    assert_eq!(read(&shadertoy, true, false), [5.0, 2.0, 4.0, -3.0]);
    assert_eq!(read(&shadertoy, false, false), [5.0, 2.0, -4.0, -3.0]);
    assert_eq!(read("void main() { gl_FragColor = vec4(u_mouse, mouse); }", false, false), [6.0, 1.0, 0.75, 0.25]);
}

#[test]
fn the_clock_and_the_canvas_have_all_their_names() {
    let inputs = Inputs { time: 1.5, time_delta: 0.25, frame: 7, date: [2020.0, 1.0, 2.0, 3.0], ..Inputs::default() };
    let read = |text: &str| color(&Sketch::plain(text), &inputs);
    assert_eq!(read(&toy("O = vec4(iTime, iTimeDelta, iFrame, iFrameRate);")), [1.5, 0.25, 7.0, 4.0]);
    assert_eq!(read(&toy("O = vec4(iResolution, iDate.x);")), [8.0, 4.0, 1.0, 2020.0]);
    assert_eq!(read("void main() { gl_FragColor = vec4(u_resolution, uTime, time); }"), [8.0, 4.0, 1.5, 1.5]);
    assert_eq!(
        read("void main() { float time = 2.0 * u_time; gl_FragColor = vec4(vUv, time, 0.0); }"),
        [0.0625, 0.125, 3.0, 0.0]
    );
}
