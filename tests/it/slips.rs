//! Code that compiles and is plainly not what was meant, or fails in a browser, gets a warning. Sound code gets none.
//!
//! A case is the statements of a Shadertoy shader, as `toy` takes them, with a `‸` before each place to warn of.

use shaderstep::{
    diagnostic::{Diagnostic, Source},
    engine::Sketch,
    glsl::{Outline, literal::Literal},
    gpu::Settings,
    lesson::{Param, Params},
    shader::{CompileJob, Variant, compile},
};

use crate::support::{COURSE, ENGINE, run_on, toy};

const PLACE: char = '‸';

fn warnings(text: &str) -> Vec<Diagnostic> {
    let job = CompileJob { text: text.into(), slots: Vec::new(), variant: Variant::Picture, unfilterable: Vec::new() };
    compile(&job).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}")).warnings
}

fn shader(case: &str) -> String {
    if case.contains("void main") {
        return case.into();
    }
    let (above, statements) = case.split_once("---").unwrap_or(("", case));
    let start = "vec2 p = U / iResolution.xy; float d = p.x; vec3 col = vec3(p, 0.0);";
    toy(&format!("{above}\n---\n{start}\n{statements}\nO = vec4(col * d, p.y);"))
}

/// Each case is its code, and code that the first warning's fix leaves, or "" for no fix. All warnings say `words`.
#[track_caller]
fn assert_warns(words: &str, cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for (case, repaired) in cases {
        let marked = shader(case);
        let places = marked.match_indices(PLACE).enumerate().map(|(nth, (at, _))| at - nth * PLACE.len_utf8());
        let text = marked.replace(PLACE, "");
        let found = warnings(&text);
        let fixed = found.first().and_then(|warning| warning.fix.as_ref()).map(|fix| fix.applied_to(&text));
        let is_right = found.iter().map(|warning| warning.span.as_ref().unwrap().start).eq(places)
            && found.iter().all(|warning| !warning.is_error() && warning.message.contains(words))
            && fixed.as_ref().map_or(repaired.is_empty(), |fixed| {
                !repaired.is_empty() && fixed.contains(repaired) && warnings(fixed).len() < found.len()
            });
        if !is_right {
            let shown = found.into_iter().map(|warning| format!("{}\n", warning.within(&Source::new("", &*text))));
            failures.push(format!("=== {case}\n{}{}", shown.collect::<String>(), fixed.unwrap_or_default()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[track_caller]
fn assert_quiet(cases: &[&str]) {
    assert_warns("", &cases.iter().map(|case| (*case, "")).collect::<Vec<_>>());
}

#[test]
fn a_semicolon_that_ends_a_branch_or_a_loop() {
    assert_warns(
        "this `;` ends",
        &[
            ("if (d < 0.5)‸; d = -d;", "(d < 0.5) d = -d"),
            ("if (d < 0.5) ‸;\n{ d = 1.0; }", "0.5) \n{"),
            ("if (d < 0.5) d = 0.0; else if (d > 0.7)‸; d = 1.0;", "0.7) d"),
            ("if (d < 0.5) d = 0.0; else‸; d = 1.0;", "else d"),
            ("{ if (d < 0.5)‸; }", ""),
            ("for (int i = 0; i < 3; i++)‸; d *= 0.5;", "i++) d"),
            ("int i;\nfor (i = 0; i < 3; i++)‸;\n    d *= float(i);", "i++)\n"),
            ("while (d > 2.0)‸; { d -= 1.0; }", "2.0) {"),
            ("#define HALF 0.5\nif (d < HALF)‸; d = HALF;", "HALF) d"),
        ],
    );
    assert_quiet(&[
        "if (d < 0.5); else d = 1.0;",
        "for (int i = 0; i < 3; d += 0.1) i++;",
        "for (float i = 0.0; i++ < 3.0; d += sin(i));\ncol *= d;",
        "int i; for (i = 0; i < 9 && float(i) < d; i++);\nd = float(i);",
        "while (++d < 3.0);",
        "do d += 1.0; while (d < 3.0);",
        "#define LOG(x)\nif (d < 0.5) LOG(d);",
        "if (d < 0.5)\n#ifdef DEBUG\nd = 1.0\n#endif\n;",
        "if (d < 0.5) { d = 1.0; };;",
    ]);
}

#[test]
fn a_statement_with_no_effect() {
    assert_warns(
        "no effect",
        &[
            ("if (d < 0.5) ‸p.y == -p.y;", "p.y = -p.y"),
            ("‸d * 2.0;", "d *= 2.0"),
            ("‸d - 1.0 + p.x;", "d = d - 1.0 + p.x"),
            ("‸d * p;", ""),
            ("‸normalize(p);", "p = normalize(p)"),
            ("‸smoothstep(0.0, 1.0, d);", "d = smoothstep("),
            ("‸length(p);", ""),
            ("‸col.r;", ""),
            ("‸-d;", ""),
            ("d = 1.0, ‸0.5;", ""),
            ("vec2 turn(vec2 q) { q.x *= 2.0; return q.yx; }--- ‸turn(p);", "p = turn(p)"),
            ("for (int i = 0; i < 3; ‸i + 1) { if (d > -1.0) break; }", "i += 1"),
            ("#define K 2.0\n‸d == K;", "d = K"),
        ],
    );
    assert_quiet(&[
        "float bump(inout float x) { return x += 1.0; }--- bump(d);",
        "float g; float bump() { return g++; } float twice() { return bump(); }--- twice(); d += g;",
        "float cut(float x) { if (x > 2.0) discard; return x; }--- cut(d);",
        "float g; float later(); void early() { later(); } float later() { return g++; }--- early();",
        "void empty() {}--- empty();",
        "modf(p.y, d);",
        "d > 0.5 ? d = 1.0 : d;",
        "d > 0.5 && (d = 1.0) > 0.0;",
        "int i = 0; for (i; i < 3; i++) d += 0.1;",
        "#define VALUE(x) (x)\nVALUE(d);",
        "#if 0\nd == 1.0;\n#endif",
    ]);
}

#[test]
fn a_change_that_nothing_reads() {
    assert_warns(
        "never read again",
        &[
            ("vec2 g = p; d = g.x; ‸g *= 2.0;", ""),
            ("vec2 g = p; d = g.x; g.x = 1.0; ‸g = g * 2.0;", ""),
            ("float sum = 0.0; for (int i = 0; i < 3; i++) ‸sum += d;", ""),
            ("for (int i = 0; i < 3; i++) { float k = d; d += k; ‸k++; }", ""),
            ("bool hit = false; if (d > 0.5) ‸hit = true;", ""),
            ("{ float d = 1.0; col *= d; ‸d = 0.5; }", ""),
            ("void grow(float x) { ‸x *= 2.0; }--- grow(d);", ""),
            ("#define K 2.0\nfloat k = K; d *= k; ‸k *= K;", ""),
        ],
    );
    assert_quiet(&[
        "float unused = 1.0, never; vec2 late; late = p;",
        "float ring = length(p); ring = sin(ring); ring = 0.2 / ring;",
        "float k = 1.0; for (int i = 0; i < 3; i++) { d += k; k *= 0.5; }",
        "for (int i = 0; i < 3; i++) { float k = 1.0; for (int j = 0; j < 3; j++) { d += k; k *= 0.5; } }",
        "for (float k = 1.0, i = 0.0; i < 3.0; i++) { d += k; k *= 0.5; }",
        "float k = 0.0; while (k < 1.0) { d += 0.1; k += 0.5; }",
        "float k = 0.0; do { k += 0.5; d += 0.1; } while (k < 1.0);",
        "void set(out float a, inout float b) { a = 1.0; b *= 2.0; }--- set(d, p.x);",
        "float g; void set() { g = 2.0; }--- set(); d += g; g = 1.0;",
        "#define USE d += k\nfloat k = 1.0; k *= 2.0; USE;",
        "#define NEXT d += k; k *= 2.0;\nfloat k = 1.0; NEXT NEXT",
        "float k = d; d += k; k *= 2.0;\n#ifdef DEBUG\nd = k;\n#endif",
        "float a[2]; int i = 0; i++; a[i] = 1.0; d = a[1];",
    ]);
}

#[test]
fn a_colour_from_0_to_255() {
    assert_warns(
        "0 to 255",
        &[
            ("void main() { gl_FragColor = ‸vec4(255, 255, 0, 1); }", "vec4(1.0, 1.0, 0.0, 1)"),
            ("void main() { fragColor = ‸vec4(255., 128., 0., 255.); }", "vec4(1.0, 0.502, 0.0, 1.0)"),
            ("col = ‸vec3(30, 144, 200) * step(d, 0.1);", "vec3(0.118, 0.565, 0.784) *"),
            ("col = ‸vec3(255.0);", "vec3(1.0)"),
            ("col = ‸vec3(255.0, p.x, 0.0);", "vec3(1.0, p.x, 0.0)"),
            ("const vec3 SKY = ‸vec3(135, 206, 235);--- col = mix(col, SKY, p.y);", "vec3(0.529, 0.808, 0.922)"),
            ("vec3 paint() { return ‸vec3(200, 0, 0); }--- col += paint();", "vec3(0.784, 0.0, 0.0)"),
            ("float green = ‸128.0; col = vec3(1.0, green, 0.0);", "green = 0.502"),
            ("col = ‸vec3(0, 64, 0); col = clamp(col, 0.0, 1.0);", "vec3(0.0, 0.251, 0.0)"),
            ("col.r = ‸255.0;", "col.r = 1.0"),
            ("col = vec3(p * ‸255.0, 0.0);", "p * 1.0"),
            ("#define ORANGE vec3(255, 128, 0)\ncol = ‸ORANGE;", ""),
        ],
    );
    assert_quiet(&[
        "col = vec3(255, 128, 0) / 255.0;",
        "col = vec3(255, 128, 0) * (1.0 / 255.0);",
        "const float BYTE = 0.00392;--- col = BYTE * vec3(255, 128, 0);",
        "col = vec3(255, 128, 0); col /= 255.0;",
        "col = vec3(255, 128, 0); col = col / 255.0;",
        "vec3 rgb(vec3 c) { return c / 255.0; }--- col = rgb(vec3(255, 128, 0));",
        "void shrink(inout vec3 c) { c /= 255.0; }--- col = vec3(255, 128, 0); shrink(col);",
        "#define RGB(r, g, b) vec3(r, g, b) / 255.0\ncol = RGB(255, 128, 0);",
        "col = vec3(60, 50, 40) * d; col = col / (1.0 + col);",
        "col = vec3(60, 50, 40) * exp(-9.0 * d);",
        "col = vec3(clamp(d * 255.0, 0.0, 1.0));",
        "col = floor(col * 255.0) / 255.0;",
        "col = fract(sin(d * vec3(127, 211, 74)));",
        "vec3 light = vec3(100, 200, 50); d = dot(normalize(light), col);",
        "col = vec3(4, 3, 2) + vec3(1.5, 0.2, 0.0);",
        "void main() { gl_FragColor = vec4(1.0, 0.5, 0.0, 255.0); }",
    ]);
}

#[test]
fn a_half_typed_line_that_takes_in_the_next() {
    assert_warns("unfinished", &[("float k ‸=\nd = 0.5;\ncol *= k;", ""), ("{\n‸float\nd = 0.5;\ncol *= d; }", "")]);
    assert_quiet(&["p.x =\n    d = 0.5;", "float\na = 1.0,\nb = 2.0;\nd = a + b;"]);
}

/// The rules are those by which Chromium refuses a shader.
#[test]
fn what_webgl_refuses() {
    let hit = |code: &str| format!("struct Hit {{ float d; }}; Hit a, b; Hit get() {{ return a; }} {code}");
    let cases = [
        (hit("Hit f() { return a.d < b.d ‸? a : b; }---"), "if (a.d < b.d) return a; else return b;"),
        (hit("--- Hit c = (d > 0.5) ‸? get() : Hit(d);"), "Hit c; if (d > 0.5) c = get(); else c = Hit(d);"),
        (hit("--- if (d > 0.0) a = d > 0.5 ‸? a : d > 0.2 ? b : get();"), "{ if (d > 0.5) a = a; else if (d > 0.2)"),
        (hit("--- d = (d > 0.5 ‸? a : b).d;"), ""),
        (hit("struct Two { Hit all[2]; } two;--- a = d > 0.5 ‸? two.all[0] : two.all[1];"), "else a = two.all[1];"),
        (hit("#define MIN(x, y) (x.d < y.d ? x : y)\n--- a = ‸MIN(a, b);").replace("#", "\n#"), ""),
        ("float a[2], b[2]; float c[2] = d > 0.5 ‸? a : b;".into(), "float c[2]; if (d > 0.5) c = a; else c = b;"),
        ("void f(out float x) { x = 1.0; }--- d > 0.5 ‸? f(d) : f(p.x);".into(), "if (d > 0.5) f(d); else f(p.x);"),
        ("void f(out float x) { x = 1.0; }--- f(d)‸, d *= 2.0;".into(), ""),
        ("float ‸my__size = 1.0; d *= my__size;".into(), "my_size = 1.0; d *= my_size"),
        ("float ‸webgl_d = 1.0, ‸_webgl_k = 1.0; d *= webgl_d;".into(), "d *= my_d"),
        (
            "struct A { int a; }; struct B { A a; }; struct C { B b; }; struct D { C c; }; struct E { D ‸d; };---"
                .into(),
            "",
        ),
        ("void main() { float a[2]; int i = int(vUv.x); gl_FragColor = vec4(a[‸i]); }".into(), ""),
    ];
    assert_warns("fails in a browser", &cases.each_ref().map(|(case, repaired)| (case.as_str(), *repaired)));
    assert_quiet(&[
        &hit("--- d = d > 0.5 ? a.d : get().d;"),
        "float a[2]; d = d > 0.5 ? a[0] : a[int(d)];",
        "#define webgl_size 2.0\n#define A__B 1.0\nfloat _webglish = webgl_size * A__B;",
        "d = float(__VERSION__ + __LINE__);",
        "void main() { const int N = 1; vec2 a; for (int i = 0; i < 2; i++) a[i] = a[N - 1]; gl_FragColor = a.xyxy; }",
        "#version 330\nout vec4 o; struct S { float d; } a, b;\nvoid main() { o = vec4((o.x > 0.0 ? a : b).d); }",
    ]);
}

#[test]
fn the_course_gets_no_warning() {
    for step in COURSE.iter().flat_map(|lesson| &lesson.steps) {
        assert_eq!(warnings(&step.code), [], "{}", step.id);
    }
}

#[test]
fn check_and_render_show_the_warnings() {
    let text = shader("if (d < 0.5); d = -d;");
    for command in ["check a.frag", "render a.frag --size 8x8 -o a.png"] {
        let run = run_on(&text, command);
        assert_eq!(run.code, Some(0), "{}", run.stderr);
        assert!((run.stdout + &run.stderr).contains("this `;` ends the `if`"), "{command}");
    }
}

/// The code that each warning of a sketch stands at, and that its fix replaces.
fn blamed(sketch: &Sketch) -> Vec<(&str, &str)> {
    let places = |warning: Diagnostic| {
        (&sketch.text[warning.span.clone().unwrap()], &sketch.text[warning.fix.clone().unwrap().span])
    };
    ENGINE.warnings(sketch).unwrap().into_iter().map(places).collect()
}

#[test]
fn warnings_follow_the_sliders_though_nothing_is_compiled() {
    let text = shader("vec3 paint = vec3(1.0, 0.5, 0.0); float k = 1.0; col = paint * k;\nd == 1.0;").into();
    let params: Params = ["paint", "k"].into_iter().map(|name| (name.into(), Param::default())).collect();
    let set = |paint: [f32; 3], k: f32| {
        let settings: Settings = [("paint".into(), paint.into()), ("k".into(), vec![k])].into_iter().collect();
        Sketch::new(&text, &params, &settings)
    };
    let (comparison, bytes) = (("d == 1.0", "=="), "vec3(255.0, 128.0, 0.0)");
    assert_eq!(blamed(&set([1.0, 0.5, 0.0], 1.0)), [comparison]);
    assert_eq!(blamed(&set([255.0, 128.0, 0.0], 0.123456)), [(bytes, bytes), comparison]);
    assert_eq!(blamed(&set([0.25, 0.5, 0.0], 1.0)), [comparison]);
}

#[test]
fn a_colour_is_judged_anew_while_one_of_its_numbers_is_dragged() {
    let dragged = |green: &str| {
        let text = format!("void main() {{ gl_FragColor = vec4(1.0, {green}, 0.0, 1.0); }}");
        let outline = Outline::new(&text);
        let number = outline.tokens.iter().position(|token| token.text == green).unwrap();
        Sketch::plain(&text).with_live(Literal::number_at(&outline.tokens, number).unwrap())
    };
    assert_eq!(blamed(&dragged("128.0")).len(), 1);
    assert_eq!(blamed(&dragged("0.5")), []);
}
