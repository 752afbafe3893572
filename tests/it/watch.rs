//! Any selected value can be read along a row or a column. The canvas is 4x2, so `U.x` runs from 0.5 to 3.5.

use shaderstep::{
    engine::{Sketch, TO_THE_END},
    gpu::{Axis, Inputs, Sampling},
    shader::{Variant, Watch},
};

use crate::support::{ENGINE, toy};

/// The text without its marks, and the watch for what stands between `«` and `»`.
fn selected(marked: &str) -> (String, Option<Watch>) {
    let marked = toy(marked);
    let selection = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
    let text = marked.replace(['«', '»'], "");
    let watch = Watch::of_selection(&text, &selection);
    (text, watch)
}

fn along(text: &str, watch: Watch, axis: Axis, watched_pass: Option<usize>) -> Vec<Vec<f32>> {
    let (sketch, inputs) = (Sketch::plain(text), Inputs { watched_pass, ..Inputs::default() });
    let call = ENGINE.draw_call(&sketch, &Variant::Watch(watch), [4, 2], &inputs).unwrap();
    let samples = ENGINE.run(&sketch, |gpu| gpu.line(&call, [1, 1], axis, TO_THE_END)).unwrap();
    samples.iter().map(|sample| sample.numbers().to_vec()).collect()
}

/// The selection's value at the pixel 1,1, where `U` is (1.5, 1.5).
fn value(marked: &str, pass: Option<usize>) -> Vec<f32> {
    let (text, watch) = selected(marked);
    along(&text, watch.unwrap_or_else(|| panic!("{marked}")), Axis::Row, pass).swap_remove(1)
}

#[test]
fn a_selection_has_the_value_that_it_has_where_it_stands() {
    let cases: [(&str, &[f32]); 22] = [
        ("float «a» = U.x * 2.0; a = 0.0;", &[3.0]),
        ("float «a» = U.x, b = (a = 7.0);", &[1.5]),
        ("float a = 1.0; «a» += U.x; a = 0.0;", &[2.5]),
        ("float a = 1.0; a = «a» + U.x;", &[1.0]),
        ("vec3 «v» = vec3(U, 2.0);", &[1.5, 1.5, 2.0]),
        ("vec2 v = U; «v».y = 4.0;", &[1.5, 4.0]),
        ("vec2 v = U * vec2(1.0, 2.0); O.x = v.«y»;", &[3.0]),
        ("int n = 1; «n»++;", &[2.0]),
        ("int n = 1; ++«n»;", &[2.0]),
        ("bool «b» = U.x > 1.0;", &[1.0]),
        ("float f(float «x») { x = 0.0; return x; }\n---\nO.x = f(U.x + 1.0);", &[2.5]),
        ("void f(out float x) { x = 5.0; }\n---\nfloat a = 1.0; f(«a»); a = 0.0;", &[5.0]),
        ("O.x = 2.0 * «U.x + 1.0»;", &[2.5]),
        ("O.x = «-U.x * 2.0» + 1.0;", &[-3.0]),
        ("O.x = 1.0 + «vec2(U.x, 3.0).y * U.y»;", &[4.5]),
        ("O.x = U.y «- U.x * 2.0»;", &[-3.0]),
        ("O.x = «fract»(U.x) * 9.0;", &[0.5]),
        ("O.x = «dFdx(U.x * U.x)»;", &[2.0]),
        ("float a[2] = float[](1.0, U.x); O.x = «a»[1];", &[1.5]),
        ("const float «k» = 3.0;\n---\nO.x = k;", &[3.0]),
        ("#define HALF(x) (0.5 * (x))\n---\nO.x = «HALF(U.x)»;", &[0.75]),
        ("if (U.x > 2.0) { float «a» = 1.0; }", &[]),
    ];
    for (marked, wanted) in cases {
        assert_eq!(value(marked, None), wanted, "{marked}");
    }
}

#[test]
fn a_pass_can_be_chosen_and_the_last_is_the_default() {
    for (marked, first, last) in [
        ("for (int «i» = 2; i < 6; i++) { O.x += 1.0; }", 2.0, 5.0),
        ("for (int «i» = 2; i < 6; i++) O.x += 1.0;\nif (U.x > 0.0) { O.y = 1.0; }", 2.0, 5.0),
        ("float s = 0.0; for (int i = 0; i < 3; i++) «s» += U.x;", 1.5, 4.5),
        ("float f(float x) { return «x * x»; }\n---\nO.x = f(2.0) + f(3.0);", 4.0, 9.0),
    ] {
        assert_eq!([Some(0), None, Some(99)].map(|pass| value(marked, pass)), [[first], [last], [last]], "{marked}");
    }
}

#[test]
fn watching_does_not_run_a_call_twice() {
    let marked =
        "float n; float next() { return n += 1.0; }\n---\nfor (int i = 0; i < 2; i++) O.x += 1.0 + «next() * 2.0»;";
    assert_eq!(value(marked, None), [4.0]);
}

#[test]
fn an_expression_with_no_place_has_its_value_at_the_end() {
    let text =
        "void main() {\nvec2 g = vUv * 4.0;\n{ float inner = g.y; }\ng.x += 1.0;\ngl_FragColor = vec4(g, 0.0, 1.0);\n}";
    let line = |expression: &str, axis| {
        along(text, Watch { expression: expression.into(), occurrence: None }, axis, None).concat()
    };
    assert_eq!(line("g.x", Axis::Row), [1.5, 2.5, 3.5, 4.5]);
    assert_eq!(line("inner - 2.0", Axis::Column), [-1.0, 1.0]);
    let unknown = Variant::Watch(Watch { expression: "nothing".into(), occurrence: None });
    assert!(
        ENGINE.program(&Sketch::plain(text), &unknown).err().unwrap()[0].message.contains("`nothing` cannot be shown")
    );
}

#[test]
fn what_is_no_value_cannot_be_selected() {
    for marked in [
        "«float» a;",
        "«float a» = 1.0;",
        "«if» (true) {}",
        "O.x = «U.x +» 1.0;",
        "O.x = «sin(U.x»);",
        "«O.x = 1.0»;",
        "O.x = «) + (»;",
    ] {
        assert_eq!(selected(marked).1, None, "{marked}");
    }
}

#[test]
fn the_picture_tells_ranges_apart() {
    let text = toy("float z = floor(U.x * 0.1); float v = float[](0.5, -0.5, 3.0, 1.0 / z, sqrt(z - 1.0))[int(U.x)];");
    let sketch = Sketch::plain(&text);
    let watch = Variant::Watch(Watch { expression: "v".into(), occurrence: None });
    let call = ENGINE.draw_call(&sketch, &watch, [5, 1], &Inputs::default()).unwrap();
    let pixels = ENGINE.run(&sketch, |gpu| gpu.picture(&call, Sampling::EXACT, TO_THE_END)).unwrap().pixels;
    let [grey, negative, large, infinite, nan] = pixels[..] else { panic!() };
    assert!(grey.iter().all(|level| level.abs_diff(128) <= 1));
    assert!(negative[2] > negative[0] && large[0] > large[2] && infinite[1] > infinite[0].max(infinite[2]));
    assert_eq!(nan, [255, 0, 255]);
}
