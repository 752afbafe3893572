//! The number in the code follows its slider, however it was written, and nothing else in the text moves.

use proptest::prelude::*;
use shaderstep::{
    engine::Sketch,
    gpu::Settings,
    lesson::{Param, Params},
};

use shaderstep::glsl::literal::changed_float;

use crate::support::seeded;

/// The code with `k` set, or as it is written for no `value`.
fn with_k(code: &str, value: &[f32]) -> Sketch {
    let settings = (!value.is_empty()).then(|| ("k".into(), value.to_vec()));
    Sketch::new(&code.into(), &Params::from([("k".into(), Param::default())]), &Settings::from_iter(settings))
}

#[test]
fn every_spelling_is_read_and_rewritten() {
    let cases: [(&str, &[f32], &[f32], &str); 14] = [
        ("float k = -.25;", &[-0.25], &[0.5], "float k = 0.5;"),
        ("float k=3.;", &[3.0], &[-2.0], "float k=-2.0;"),
        ("float k = 1e-2;", &[0.01], &[0.01], "float k = 1e-2;"),
        ("const highp float k = + 2.5E1f; // k = 1", &[25.0], &[1e-7], "const highp float k = 1e-7; // k = 1"),
        ("float j = 1.0, k = 2.0, l = 3.0;", &[2.0], &[4.0], "float j = 1.0, k = 4.0, l = 3.0;"),
        ("/* float k = 9.0; */ float k = 1.0;", &[1.0], &[2.0], "/* float k = 9.0; */ float k = 2.0;"),
        ("int k = 0x1F;", &[31.0], &[2.6], "int k = 3;"),
        ("int k = 010;", &[8.0], &[-4.0], "int k = -4;"),
        ("uint k = 7u;", &[7.0], &[9.0], "uint k = 9u;"),
        ("bool k = false;", &[0.0], &[1.0], "bool k = true;"),
        ("vec2 k = vec2(.5,-1.);", &[0.5, -1.0], &[0.5, 2.0], "vec2 k = vec2(.5,2.0);"),
        ("vec3 k = vec3(1.0, 0 , 0);", &[1.0, 0.0, 0.0], &[0.0, 0.0, 0.5], "vec3 k = vec3(0.0, 0 , 0.5);"),
        ("vec3 k = vec3(1);", &[1.0; 3], &[0.0, 1.0, 0.5], "vec3 k = vec3(0.0, 1.0, 0.5);"),
        ("vec3 k = vec3(1);", &[1.0; 3], &[0.5], "vec3 k = vec3(0.5);"),
    ];
    for (code, read, set, rewritten) in cases {
        assert_eq!(with_k(code, &[]).control("k").unwrap().value, read, "{code}");
        assert_eq!(&*with_k(code, set).text, rewritten);
    }
}

#[test]
fn what_is_not_a_plain_number_gets_no_slider() {
    for code in ["float k = 1.0 + j;", "float k = f(1.0);", "vec2 k = vec2(1.0, j);", "float k;", "float f(float k) {}"]
    {
        let sketch = with_k(code, &[2.0]);
        assert_eq!((sketch.control("k"), &*sketch.text), (None, code));
    }
}

const FLOAT: &str = "[-+]? ?([0-9]{1,3}\\.[0-9]{0,3}|\\.[0-9]{1,3}|[1-9]\\.?[eE][-+]?[0-9])";

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_rewritten_number_reads_back_exactly(
        parts in prop::collection::vec((FLOAT, prop::num::f32::NORMAL | prop::num::f32::ZERO), 1..=4),
        gap in "( |\n|/\\* é, 1\\.0 \\*/){0,2}",
    ) {
        let (spelt, value): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let (before, after) = match value.len() {
            1 => (format!("void main() {{ float k ={gap}"), format!("{gap}; f(k - 1.0); }}")),
            width => (format!("vec{width} k = vec{width}({gap}"), format!("{gap}); float j = 2.0;")),
        };
        let code = format!("{before}{}{after}", spelt.join(&format!(",{gap}")));
        let written: Vec<f32> = spelt.iter().map(|number| number.replace(' ', "").parse().unwrap()).collect();
        prop_assert_eq!(&with_k(&code, &[]).controls[0].value, &written);
        prop_assert_eq!(&*with_k(&code, &written).text, &code);

        let text = with_k(&code, &value).text;
        prop_assert_eq!(&with_k(&text, &[]).controls[0].value, &value);
        prop_assert!(text.starts_with(&before) && text.ends_with(&after));
        prop_assert_eq!(text.lines().count(), code.lines().count());
    }
}

#[test]
fn an_edit_inside_one_float_is_told_from_any_other() {
    let changed = |old: &str, new: &'static str| changed_float(old, new).map(|literal| &new[literal.span]);
    assert_eq!(changed("x = 0.5 * y;", "x = 0.57 * y;"), Some("0.57"));
    assert_eq!(changed("x = 0.57;", "x = 0.5;"), Some("0.5"));
    assert_eq!(changed("/* é */ x = 10.0;", "/* é */ x = 0.0;"), Some("0.0"));
    assert_eq!(changed("x = 0.5 * y;", "x = 0.7 * z;"), None);
    assert_eq!(changed("x = 1;", "x = 12;"), None);
    assert_eq!(changed("x = y; // 0.5", "x = y; // 0.7"), None);
    assert_eq!(changed("for (; i < 4.0; i++)", "for (; i < 5.0; i++)"), None);
}
