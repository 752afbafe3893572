//! Undefined maths is named at its call, with a fix that ends it. Sound shaders get no warning.

use shaderstep::{
    diagnostic::Diagnostic,
    engine::{Sketch, check},
};

use crate::support::{ENGINE, blamed_line, toy};

/// `p` runs from -1 to 1. The canvas has odd sides, so one pixel lies exactly in the middle.
fn shader(statements: &str) -> String {
    toy(&format!("vec2 p = (2.0 * U - iResolution.xy) / iResolution.xy; float v;\n{statements}\nO = vec4(v);"))
}

fn warnings(text: &str) -> Vec<Diagnostic> {
    check::shader(&ENGINE, &Sketch::plain(text), [65, 65], 0.0).unwrap()
}

#[test]
fn each_rule_names_its_call_and_its_fix_ends_the_warning() {
    let cases = [
        ("pow", "pow(p.x, 2.0)", "negative", Some("pow(abs(p.x), 2.0)")),
        ("pow", "pow(p, vec2(0.5)).y", "negative", Some("pow(max(p, 0.0), vec2(0.5))")),
        ("pow", "pow(step(0.0, p.x), -1.0)", "zero", Some("1e-6")),
        ("sqrt", "sqrt(1.0 - dot(p, p))", "negative", Some("sqrt(max(1.0 - dot(p, p), 0.0))")),
        ("inversesqrt", "inversesqrt(p.x)", "negative", Some("max(p.x, 1e-6)")),
        ("log", "log(p.x)", "negative", Some("max(p.x, 1e-6)")),
        ("log2", "log2(max(p.x, 0.0))", "zero", Some("1e-6")),
        ("asin", "asin(2.0 * p.x)", "outside -1 to 1", Some("clamp(2.0 * p.x, -1.0, 1.0)")),
        ("acos", "acos(vec3(0.0, p + 1.0)).z", "outside -1 to 1", Some("clamp(")),
        ("atanh", "atanh(2.0 * p.x)", "between -1 and 1", Some("clamp(")),
        ("acosh", "acosh(p.x + 1.0)", "below 1", Some("max(p.x + 1.0, 1.0)")),
        (
            "smoothstep",
            "2.0 * smoothstep(0.5, 0.25, p.x)",
            "smoothstep(0.5, 0.25",
            Some("(1.0 - smoothstep(0.25, 0.5, p.x))"),
        ),
        ("smoothstep", "smoothstep(0.5, 0.5, p.x)", "equal edges", None),
        ("clamp", "clamp(p.x, 1.0, 0.0)", "reversed", Some("clamp(p.x, 0.0, 1.0)")),
        ("atan", "atan(floor(p.y), floor(p.x))", "no angle", None),
        ("normalize", "normalize(floor(p)).x", "length 0", None),
        ("mod", "mod(1.0, floor(p.x))", "zero", None),
    ];
    // One shader holds them all, a line each.
    let lines: Vec<_> = cases.iter().map(|case| format!("v += {};", case.1)).collect();
    let text = shader(&lines.join("\n"));
    let found = warnings(&text);
    assert_eq!(found.len(), cases.len(), "{found:#?}");
    for (index, (warning, (name, _, words, fixed))) in found.iter().zip(cases).enumerate() {
        assert!(!warning.is_error() && warning.message.contains(words), "{warning:?}");
        assert_eq!((blamed_line(&text, warning), &text[warning.span.clone().unwrap()]), (index + 2, name));
        let repaired = warning.fix.as_ref().map(|fix| fix.applied_to(&text));
        assert_eq!(
            repaired.zip(fixed).map(|(repaired, fixed)| repaired.contains(fixed)),
            fixed.map(|_| true),
            "{warning:?}"
        );
    }
    let fixes = found.iter().filter_map(|warning| warning.fix.clone()).collect();
    let left = warnings(&shaderstep::diagnostic::Edit::apply_all(&text, fixes));
    assert_eq!(left.len(), cases.iter().filter(|case| case.3.is_none()).count(), "{left:#?}");
}

#[test]
fn sound_shaders_get_no_warning() {
    let sound = "v = pow(abs(p.x), 2.0) + sqrt(dot(p, p)) + smoothstep(0.2, 0.3, p.x) + clamp(p.x, 0.5, 0.5);
        v += atan(p.y, p.x) + normalize(p).x + log(length(p)) + acos(clamp(p.x * 2.0, -1.0, 1.0)) + mod(p.x, -0.5);
        if (p.x >= 0.0) v += sqrt(p.x);
        v += p.y > 0.0 ? log(p.y) : 0.0;
        v += p.x > 0.0 && sqrt(p.x) > 0.5 ? 1.0 : 0.0;
        v += smoothstep(0.0, fwidth(p.x), p.x);";
    assert_eq!(warnings(&shader(sound)), []);
}

#[test]
fn the_right_call_is_named_among_several() {
    for (statements, line, argument) in [
        ("v = sqrt(abs(p.x)) + sqrt(p.y) + sqrt(p.x * p.x);", 2, "p.y"),
        ("v = sqrt(sqrt(abs(p.x)) - 0.5);", 2, "sqrt(abs(p.x)) - 0.5"),
        ("v = sqrt(2.0) * sqrt(p.y);", 2, "p.y"),
        ("v = 1.0 +\nsqrt(\np.y\n);", 3, "p.y"),
        ("for (int i = 0; i < 4; i++)\nv += sqrt(2.5 - float(i));", 3, "2.5 - float(i)"),
        ("v = sqrt(1.0 - iTime);", 2, "1.0 - iTime"),
    ] {
        let text = shader(statements);
        let [warning] = &warnings(&text)[..] else { panic!("{statements}") };
        assert_eq!(blamed_line(&text, warning), line, "{statements}");
        assert_eq!(warning.fix.as_ref().map(|fix| &text[fix.span.clone()]), Some(argument), "{statements}");
    }
}

#[test]
fn a_call_inside_a_macro_is_blamed_where_it_is_used() {
    let text = shader("#define ROOT(x) sqrt(x)\nv = ROOT(p.x);");
    let [warning] = &warnings(&text)[..] else { panic!() };
    assert_eq!((blamed_line(&text, warning), &warning.fix), (3, &None));
}

#[test]
fn a_uniform_that_nothing_sets_gets_a_warning_and_a_slider() {
    let text = "precision highp float;\nuniform float uTime, gain, unused;\nvoid main() { gl_FragColor = vec4(gain + uTime); }";
    let [warning] = &warnings(text)[..] else { panic!() };
    assert!(!warning.is_error() && warning.message.contains("`gain`"));
    assert_eq!(blamed_line(text, warning), 2);
    assert_eq!(Sketch::plain(text).controls.iter().map(|control| &control.name).collect::<Vec<_>>(), ["gain"]);
}

#[test]
fn a_colour_that_is_never_set_gets_a_warning_in_every_dialect() {
    for text in [
        "\nvoid main() { float a = 1.0; }",
        "\nvoid mainImage(out vec4 color, vec2 at) { float a = 1.0; }",
        "\nvoid mainImage(vec4 color, vec2 at) { color = vec4(1.0); }",
    ] {
        let found = warnings(text);
        assert!(found.len() == 1 && found[0].message.contains("never sets its colour"), "{text}: {found:?}");
        assert_eq!(blamed_line(text, &found[0]), 2);
    }
}

#[test]
fn a_negative_remainder_is_named_and_is_the_same_of_constants() {
    let found = warnings(&shader("v = float(int(p.x * 9.0) % 2);"));
    assert!(matches!(&found[..], [warning] if warning.message.contains("`%` gets a negative number")), "{found:#?}");
    assert_eq!(warnings(&shader("v = float(int(U.x) % 2 + 7 % 4);")), []);

    // `zero` is known only at run time. The result has the divisor's sign.
    let head = "#define LOW (-7)\nconst int TWICE = 2 * LOW;\n---\nint zero = int(U.x);";
    for (left, right, wanted) in
        [("-7", "3", 2), ("7", "-3", -2), ("LOW", "-3", -1), ("TWICE", "4", 2), ("2 * -7 % 8", "3", 2)]
    {
        let check = format!(
            "const int folded = {left} % {right};\nO = vec4(folded == {wanted}, (zero + {left}) % {right} == {wanted}, 0, 1);"
        );
        assert_eq!(
            crate::support::draw(&toy(&format!("{head}\n{check}")), [1, 1], 0.0).pixels,
            [[255, 255, 0]],
            "{check}"
        );
    }
}
