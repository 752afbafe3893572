//! Diffs apply as articles and git print them, and a place is never guessed.

use proptest::prelude::*;
use shaderstep::lesson::{
    LineChange, changes,
    patch::{Quote, Reason, RejectedHunk, apply},
    unified,
};

use crate::support::{COURSE, seeded};

const SHADER: &str = "\
uniform float uTime;

void main() {
    vec2 uv = vUv * 2.0 - 1.0; // -1 to 1

    float d = length(uv);
    d = abs(d);
    d = 0.2 / d;
    d = abs(d);

    fragColor = vec4(d);
}
";

fn patched(diff: &str) -> String {
    apply(SHADER, diff).unwrap().text
}

fn refused(diff: &str) -> Vec<RejectedHunk> {
    apply(SHADER, diff).unwrap_err()
}

#[test]
fn spacing_blank_lines_and_the_margin_do_not_count() {
    let wanted = SHADER.replace("0.2 / d", "0.3 / d");
    for diff in [
        "- d = 0.2 / d;\n+ d = 0.3 / d;",
        "-d=0.2/d;\n+d = 0.3 / d;",
        "\n\n      -\td = 0.2/d ;  \n\n      +          d = 0.3 / d;\n",
        "void main(){\nvec2 uv=vUv*2.0-1.0; //-1 to 1\nfloat d = length(uv);\n\n\nd = abs(d);\n-d = 0.2/d;\n+d = 0.3 / d;",
        "\u{2212}\u{A0}d = 0.2 / d;\r\n+\u{A0}d = 0.3 / d;\r\n",
    ] {
        assert_eq!(patched(diff), wanted, "{diff:?}");
    }
}

#[test]
fn dots_skip_lines() {
    let wanted = SHADER.replace("uTime", "time").replace("vec4(d)", "vec4(-d)");
    for dots in ["...", "    …", "  // ...", "/* ... */"] {
        let diff = format!(
            "- uniform float uTime;\n+ uniform float time;\n{dots}\n- fragColor = vec4(d);\n+ fragColor = vec4(-d);"
        );
        assert_eq!(patched(&diff), wanted, "{dots}");
    }
}

#[test]
fn added_lines_are_indented_to_fit() {
    let diff =
        "d = 0.2 / d;\n+ if (d > 1.0) {\n+ d = mix(\n+   d,\n+   1.0, 0.5\n+ );\n+ } else\n+ d = 0.0;\n+ #define X";
    let added = "    if (d > 1.0) {\n        d = mix(\n          d,\n          1.0, 0.5\n        );\n    } else\n        d = 0.0;\n#define X\n";
    assert_eq!(patched(diff), SHADER.replace("/ d;\n", &format!("/ d;\n{added}")));
    assert_eq!(apply("void f() {\n\ta();\n}", "a();\n+    b();").unwrap().text, "void f() {\n\ta();\n\tb();\n}\n");
}

#[test]
fn comments_cases_and_loops_without_braces_keep_their_shape() {
    for block in [
        "/**\n * Doc {\n */\nif (a) {\n    b();\n}",
        "/* two\n   lines */\nb();",
        "switch (n) {\n    case 1:\n        a = mix(\n            a, b);\n        break;\n    default:\n        break;\n}",
        "for (;;)\n    for (;;) {\n        b();\n    }\nc();",
    ] {
        let each = |margin: &str| block.lines().map(|line| format!("{margin}{line}\n")).collect::<String>();
        let new = apply("void f() {\n    a();\n}", &format!("a();\n{}", each("+ "))).unwrap().text;
        assert_eq!(new, format!("void f() {{\n    a();\n{}}}\n", each("    ")));
    }
    let below_comment = apply("/* an\n   old one */\nvoid f() {}", "+ float g;\nvoid f() {}").unwrap().text;
    assert_eq!(below_comment, "/* an\n   old one */\nfloat g;\nvoid f() {}\n");
}

#[test]
fn lines_follow_a_case_and_an_if_that_gains_or_loses_its_braces() {
    let switch = "switch (n) {\n    case 0:\n        a();\n        break;\n}\n";
    let hung = "if (x)\n    a();\n";
    for (old, diff, new) in [
        (switch, "a();\n+ b();", switch.replace("a();", "a();\n        b();")),
        (
            switch,
            "break;\n+ case 1:\n+ b();\n+ c();",
            switch.replace("}", "    case 1:\n        b();\n        c();\n}"),
        ),
        (hung, "- if (x)\n+ if (x) {\na();\n+ b();\n+ }", "if (x) {\n    a();\n    b();\n}\n".into()),
        (hung, "- if (x)\na();", "a();\n".into()),
        ("a();\n", "+ if (x)\na();", hung.into()),
    ] {
        assert_eq!(apply(old, diff).unwrap().text, new);
    }
}

#[test]
fn wrapped_lines_are_indented_and_not_marked_as_changed() {
    let old = "void main() {\n    a();\n    b();\n}\n";
    let new = apply(old, "void main(){\n+ for (;;) {\n...\nb();\n+ }\n}").unwrap().text;
    assert_eq!(new, "void main() {\n    for (;;) {\n        a();\n        b();\n    }\n}\n");
    let changed = changes(old, &new).into_iter().filter(|line| line.change != LineChange::Same);
    assert_eq!(changed.map(|line| line.number).collect::<Vec<_>>(), [2, 5]);
    assert_eq!(apply(&new, "- for (;;) {\n...\nb();\n- }").unwrap().text, old);
}

#[test]
fn a_context_line_may_begin_with_a_sign() {
    let old = "x = a\n    - b;\n++i;\n";
    assert_eq!(apply(old, "x = a\n  - b;\n+ y();\n++i;").unwrap().text, "x = a\n    - b;\ny();\n++i;\n");
}

#[test]
fn a_printed_diff_keeps_lines_that_look_like_its_own_marks() {
    for line in ["...", "@@ -1 +1 @@", "– a dash", "--- a\n+++ b"] {
        let (old, new) = (format!("{line}\n"), format!("{line}\n*/\n"));
        assert_eq!(lines(&apply(&old, &unified(&old, &new)).unwrap().text), lines(&new));
    }
}

#[test]
fn a_hunk_that_fits_nowhere_shows_the_nearest_line() {
    let nearest = Some(Quote { line: 6, text: "float d = length(uv);".into() });
    assert_eq!(refused("\n- float d = length(p);"), [RejectedHunk { line: 1, reason: Reason::Nowhere { nearest } }]);
    assert_eq!(refused("- nothing\n...\n- like it").len(), 2);
}

#[test]
fn a_hunk_that_fits_twice_shows_both_places_until_context_or_order_settles_it() {
    let places =
        [Quote { line: 7, text: "float d = length(uv);".into() }, Quote { line: 9, text: "d = 0.2 / d;".into() }];
    assert_eq!(refused("- d = abs(d);"), [RejectedHunk { line: 0, reason: Reason::Twice(places) }]);
    let wanted = SHADER.replace("/ d;\n    d = abs(d);\n", "/ d;\n");
    assert_eq!(patched("d = 0.2 / d;\n- d = abs(d);"), wanted);
    assert_eq!(patched("d = 0.2 / d;\n...\n- d = abs(d);"), wanted);
    assert_eq!(patched("@@ -9 +8,0 @@\n-    d = abs(d);"), wanted);
    assert!(matches!(refused("@@ -3 +2,0 @@\n-    d = abs(d);")[0].reason, Reason::Twice(_)));
}

#[test]
fn lines_with_no_context_go_nowhere() {
    assert_eq!(refused("+ d = 1.0;")[0].reason, Reason::NoContext);
    assert_eq!(refused("@@ -99,0 +100 @@\n+d = 1.0;")[0].reason, Reason::NoContext);
    assert_eq!(refused("")[0].reason, Reason::NoChange);
}

/// Articles space their diffs loosely, leave the margin off some context lines, and start blocks above `main`.
#[test]
fn the_loose_diffs_of_an_article_give_the_steps_of_the_course() {
    for (lesson, id, diff) in [
        ("mix", "pin-red", "vec3 amt = vec3((uv.x + 1.0) / 2.0); \n+ amt.r = 0.5;\n"),
        (
            "mix",
            "rings",
            "float d = heart(uv);\n  d = sin(d * 3.14 * 4.0);\n  d = abs(d);\n  d = 0.2/d;\n  \n- fragColor = vec4(color, 1.0);\n+ fragColor = vec4(vec3(d), 1.0);",
        ),
        (
            "fract-loop",
            "accumulate",
            "+ vec3 finalColor = vec3(0.0, 0.0, 0.0);\nvoid main(){\n    ...\n\n-   fragColor = vec4(color * d, 1.0);\n+    finalColor += color * d;\n   }\n+     fragColor = vec4(finalColor, 1.0);  \n}",
        ),
    ] {
        let lesson = COURSE.iter().find(|found| found.id == lesson).unwrap();
        let step = &lesson.steps[lesson.step_index(id).unwrap()];
        let text = apply(&lesson.parent_of(step).unwrap().code, diff).unwrap().text;
        assert_eq!(text.replace("\n\n", "\n"), step.code.replace("\n\n", "\n"));
    }
}

#[test]
fn the_printed_diff_of_every_step_gives_that_step() {
    for (lesson, step) in COURSE.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))) {
        let old = lesson.parent_of(step).map_or("", |parent| &parent.code);
        if old != &*step.code {
            assert_eq!(apply(old, &unified(old, &step.code)).unwrap().text, *step.code, "{}/{}", lesson.id, step.id);
        }
    }
}

/// Few different lines, so that many places look alike.
fn shader() -> impl Strategy<Value = String> {
    let lines = ["a();", "b();", "x = a", "- b;", "+ c;", "++i;", "--i;", "if (x) {", "}", "", "// ...", "#define é"];
    let line = (prop::sample::select(lines.to_vec()), 0..3_usize).prop_map(|(line, depth)| match line {
        "" => "\n".into(),
        line => format!("{}{line}\n", "  ".repeat(depth)),
    });
    prop::collection::vec(line, 0..24).prop_map(|lines| lines.concat())
}

/// What counts of a shader: its lines, without their indentation.
fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).collect()
}

fn solid_lines(text: &str) -> Vec<&str> {
    lines(text).into_iter().filter(|line| !line.is_empty()).collect()
}

#[test]
fn the_output_of_git_diff_applies() {
    let wanted = SHADER.replace("uTime;\n", "uTime;\nuniform vec2 uMouse;\n").replace("(d);\n\n", "(d);\n");
    let head = "diff --git a/a.frag b/a.frag\nindex 3f1c2ab..9be07d4 100644\n--- a/a.frag\n+++ b/a.frag\n";
    for hunks in [
        "@@ -1,0 +2 @@ uniform float uTime;\n+uniform vec2 uMouse;\n@@ -10 +10,0 @@ void main() {\n-\n",
        "@@ -1,2 +1,3 @@\n uniform float uTime;\n+uniform vec2 uMouse;\n \n\
         @@ -9,3 +10,2 @@ void main() {\n     d = abs(d);\n-\n     fragColor = vec4(d);\n",
    ] {
        assert_eq!(patched(&format!("{head}{hunks}")), wanted);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn applying_the_printed_diff_gives_the_new_shader(old in shader(), new in shader()) {
        prop_assume!(lines(&old) != lines(&new));
        let diff = unified(&old, &new);
        let text = apply(&old, &diff).map_err(|rejections| TestCaseError::fail(format!("{diff}{rejections:?}")))?.text;
        prop_assert_eq!(solid_lines(&text), solid_lines(&new), "{}", diff);
    }

    #[test]
    fn a_diff_in_the_form_of_git_applies_with_any_context(old in shader(), new in shader(), context in 0..4_usize) {
        prop_assume!(lines(&old) != lines(&new));
        let diff = similar::udiff::unified_diff(similar::Algorithm::Lcs, &old, &new, context, Some(("a", "b")));
        let text = apply(&old, &diff).map_err(|rejections| TestCaseError::fail(format!("{diff}{rejections:?}")))?.text;
        prop_assert_eq!(lines(&text), lines(&new), "{}", diff);
    }

    #[test]
    fn respacing_the_shader_changes_no_fit(old in shader(), new in shader(), space in "[ \t]{0,3}", gap in "\n{1,3}") {
        let diff = unified(&old, &new);
        let respaced = old.replace(' ', &space).replace('(', " (").replace('\n', &gap);
        let squeeze = |code| apply(code, &diff).ok().map(|found| found.text.replace(char::is_whitespace, ""));
        prop_assert_eq!(squeeze(&respaced), squeeze(&old));
    }

    #[test]
    fn any_text_is_applied_or_refused(old in shader(), diff in "([-+ −]{0,2}(a\\(\\);|\\}|é|\\.\\.\\.|@@ -[0-9],[01] @@|)\n){0,8}") {
        match apply(&old, &diff) {
            Ok(patched) => prop_assert_eq!(patched.lines.len(), patched.text.lines().count()),
            Err(rejections) => prop_assert!(rejections.iter().all(|rejection| rejection.line <= diff.lines().count())),
        }
    }
}
