//! Amendments to small lessons: what is merged, what is renamed, and what is a conflict.

use shaderstep::{
    authoring::{Amendment, Conflict, Refusal, amend, amend_checked},
    lesson::Lesson,
};

use crate::support::{ENGINE, lesson_of};

pub const START: &str = "\
float wave(float x) {
    return sin(x);
}

void main() {
    float x = vUv.x;
    float size = 0.5;
    vec3 color = vec3(step(size, x));
    gl_FragColor = vec4(color, 1.0);
}
";

/// `START` as step `a`, and steps `b`, `c` and so on with these diffs.
pub fn chain(diffs: &[&str]) -> Lesson {
    let steps =
        diffs.iter().zip('b'..).map(|(diff, id)| format!("\n[[steps]]\nid = \"{id}\"\ndiff = '''\n{diff}\n'''\n"));
    lesson_of(&format!(
        "format = 1\ntitle = 'T'\n\n[[steps]]\nid = \"a\"\ncode = '''\n{START}'''\n{}",
        String::from_iter(steps)
    ))
}

pub fn with(lesson: &Lesson, more: &str) -> Lesson {
    lesson_of(&format!("{}{more}", lesson.source.text().replace("format = 1", "format = 2")))
}

pub fn code(step: &str, code: &str) -> Amendment {
    Amendment::Code { step: step.into(), pass: None, code: code.into() }
}

pub fn insert(after: &str, code: &str) -> Amendment {
    let (after, id, title, text) = (after.into(), "new".into(), "New".into(), String::new());
    Amendment::Insert { after, id, title, text, pass: None, code: code.into() }
}

#[track_caller]
pub fn amended(lesson: &Lesson, amendment: Amendment) -> Lesson {
    lesson_of(&amend(lesson, &[amendment], &[]).unwrap())
}

#[track_caller]
fn conflict(lesson: &Lesson, amendment: Amendment) -> Conflict {
    match amend_checked(ENGINE.compiler(), lesson, &[amendment], &[]) {
        Err(Refusal::Conflict(conflict)) => *conflict,
        other => panic!("{other:?}"),
    }
}

fn last(lesson: &Lesson) -> &str {
    &lesson.steps.last().unwrap().code
}

const SMOOTH: &str = "- vec3 color = vec3(step(size, x));\n+ vec3 color = vec3(smoothstep(size, 0.9, x));";
const HALVE: &str = "+ color *= 0.5;\n  gl_FragColor = vec4(color, 1.0);";

#[test]
fn a_new_diff_has_only_the_context_that_it_needs() {
    let diff = |new: String| {
        let text = amend(&chain(&[]), &[insert("a", &new)], &[]).unwrap();
        assert_eq!(*last(&lesson_of(&text)), new);
        text.split("diff = '''\n").nth(1).unwrap().trim_end_matches("'''\n").to_owned()
    };
    assert_eq!(diff(START.replace("0.5", "0.2")), "- float size = 0.5;\n+ float size = 0.2;\n");
    assert_eq!(diff(START.replace("0.5;", "0.5;\n    x *= x;")), "  float size = 0.5;\n+ x *= x;\n");
    assert_eq!(diff(START.replace("size = ", "size=")), "- float size = 0.5;\n+ float size=0.5;\n");
}

#[test]
fn changes_to_different_tokens_of_a_line_are_both_made() {
    let lesson = amended(&chain(&[SMOOTH]), code("a", &START.replace("size, x))", "size, x)) * 0.8")));
    assert!(last(&lesson).contains("    vec3 color = vec3(smoothstep(size, 0.9, x)) * 0.8;\n"));
}

#[test]
fn lines_that_both_add_at_one_place_come_in_the_order_of_the_steps_and_once() {
    let added = |line: &str| START.replace("    gl_Frag", &format!("    {line}\n    gl_Frag"));
    let lesson = amended(&chain(&[HALVE]), insert("a", &added("color += 0.1;")));
    assert_eq!(last(&lesson), added("color += 0.1;\n    color *= 0.5;"));

    let both = chain(&[&format!("+ color += 0.1;\n{HALVE}")]);
    for half in ["color += 0.1;", "color *= 0.5;"] {
        assert_eq!(last(&amended(&both, insert("a", &added(half)))), last(&both));
    }
    let lesson = amended(&chain(&[HALVE]), code("a", &added("if (x > 0.1)")));
    assert!(last(&lesson).contains("color *= 0.5;\n    if (x > 0.1)\n"));
}

#[test]
fn a_line_that_the_amendment_moves_still_gets_a_steps_change() {
    let moved = START.replace("    float size = 0.5;\n", "").replace("void main", "float size = 0.5;\nvoid main");
    let lesson = amended(&chain(&["- float size = 0.5;\n+ float size = 0.7;"]), code("a", &moved));
    assert_eq!(last(&lesson), moved.replace("0.5", "0.7"));
}

#[test]
fn a_true_conflict_shows_both_sides_and_its_resolution_is_carried_on() {
    let lesson = chain(&["- float size = 0.5;\n+ float size = 0.7;", SMOOTH]);
    let amendment = code("a", &START.replace("0.5", "0.1"));
    let found = conflict(&lesson, amendment.clone());
    assert_eq!(
        (&*found.step, &*found.ours, &*found.theirs),
        ("b", "    float size = 0.1;\n", "    float size = 0.7;\n")
    );
    let marked = "<<<<<<< amendment\n    float size = 0.1;\n=======\n    float size = 0.7;\n>>>>>>> step";
    assert_eq!(found.merged, START.replace("    float size = 0.5;", marked));

    let settle = |code: String| amend(&lesson, std::slice::from_ref(&amendment), &[found.resolved_with(code)]);
    assert!(
        matches!(settle(found.merged.clone()), Err(Refusal::Invalid(words)) if words.contains("marker, on line 7"))
    );
    assert_eq!(last(&lesson_of(&settle(START.replace("0.5", "0.3")).unwrap())), last(&lesson).replace("0.7", "0.3"));
}

#[test]
fn a_step_or_slip_that_would_no_longer_compile_is_a_conflict() {
    let without_wave = code("a", START.split_once("\n\n").unwrap().1);
    let uses_wave = "+ color *= wave(x);\n  gl_FragColor = vec4(color, 1.0);";
    let found = conflict(&chain(&[HALVE, uses_wave]), without_wave.clone());
    assert!(found.step == "c" && found.reason.contains("`color *= wave(x);`"), "{found:?}");
    assert!(found.ours.is_empty() && found.theirs.starts_with("float wave"));
    let slipping = with(&chain(&[HALVE]), &format!("[[steps.slips]]\ntext = 'No.'\ndiff = '''\n{uses_wave}'''"));
    assert_eq!(conflict(&slipping, without_wave.clone()).slip, Some(0));

    let checked = |lesson: &Lesson, amendment| amend_checked(ENGINE.compiler(), lesson, &[amendment], &[]);
    assert!(checked(&chain(&[&HALVE.replace("0.5", "unknown")]), without_wave).is_ok());
    let broken = checked(&chain(&[]), code("a", &START.replace("0.5", "unknown")));
    assert!(matches!(broken, Err(Refusal::Invalid(words)) if words.contains("does not compile, at line 7")));
}

fn with_u() -> String {
    START.replace("float x = ", "float u = ").replace("size, x", "size, u")
}

#[test]
fn a_rename_reaches_later_lines_keys_and_prose_in_its_own_scope_only() {
    let more = r#"watch = "x * vUv.x"
text = """
`x` is not x, \
and `wave(x)` is not `vUv.x`."""
exercise = { hints = ["Use `x`."], compare = ["x", "color"] }
expect = [{ at = [0.5, 0.5], value = "x", equals = 0.5 }]
slips = [{ text = "Not `-x`.", diff = "  float x = vUv.x;\n+ x = -x;" }]
"#;
    let lesson = with(&chain(&["- return sin(x);\n+ return cos(x);\n...\n  float x = vUv.x;\n+ x = wave(x);"]), more);
    let text = amend(&lesson, &[insert("a", &with_u())], &[]).unwrap();
    let (lesson, step) = (lesson_of(&text), 2);
    assert_eq!(last(&lesson), with_u().replace("sin", "cos").replace("vUv.x;", "vUv.x;\n    u = wave(u);"));
    for written in
        [r#""u * vUv.x""#, "`u` is not x, \\\nand `wave(u)` is not `vUv.x`.", r#"["Use `u`."], compare = ["u", "#]
    {
        assert!(text.contains(written), "no {written} in {text}");
    }
    assert_eq!(lesson.steps[step].expects[0].0.value.as_deref(), Some("u"));
    let slip = &lesson.steps[step].slips[0];
    assert_eq!((&*slip.text, &*slip.diff), ("Not `-u`.", "  float u = vUv.x;\n+ u = -u;"));
}

#[test]
fn a_rename_that_touches_a_comment_does_not_clash_with_a_step_that_rewrites_it() {
    let lesson = amended(&chain(&[]), code("a", &START.replace("    float size", "    // The size.\n    float size")));
    let lesson = with(&lesson, "[[steps]]\nid = 'b'\ndiff = \"- // The size.\\n+ // Where it turns white.\"");
    let new = amended(&lesson, insert("a", &lesson.steps[0].code.replace("size", "edge")));
    assert_eq!(last(&new), last(&lesson).replace("size", "edge"));
}

#[test]
fn a_new_name_that_a_later_step_has_taken_is_a_conflict() {
    let shadows = "+ for (float u = 0.0; u < 2.0; u++) color *= x + u;\n  gl_FragColor = vec4(color, 1.0);";
    assert_eq!(conflict(&chain(&[shadows]), code("a", &with_u())).reason, "`u` would be the name of two things");
}

#[test]
fn lines_that_the_amendment_adds_get_a_later_steps_names() {
    let renames = "- float x = vUv.x;\n+ float u = vUv.x;\n...\n- vec3 color = vec3(step(size, x));\n+ vec3 color = vec3(step(size, u));";
    let lesson = amended(&chain(&[renames]), code("a", &START.replace("0.5;", "0.5;\n    x *= x;")));
    assert_eq!(last(&lesson), with_u().replace("0.5;", "0.5;\n    u *= u;"));
}

#[test]
fn a_slider_follows_its_variable() {
    let more = "[[steps.expect]]\nat = [0.5, 0.5]\nset = { size = 0.9 }\nequals = [0, 0, 0]\n\n[params.size]\nin = 'main'\nmax = 2 # wide\n";
    let (lesson, edge) = (with(&chain(&[HALVE]), more), START.replace("size", "edge"));
    let names = |lesson: &Lesson| Vec::from_iter(lesson.params.iter().map(|(name, param)| (name.clone(), param.max)));
    assert_eq!(**amended(&lesson, code("a", &edge)).source.text(), lesson.source.text().replace("size", "edge"));
    let both = amended(&lesson, insert("a", &edge));
    assert_eq!(names(&both), [("size".into(), Some(2.0)), ("edge".into(), Some(2.0))]);
    assert!(both.steps[2].expects[0].0.set.contains_key("edge"));

    let gone = amended(&lesson, code("a", &START.replace("0.5", "vUv.y")));
    assert!(
        gone.params.is_empty() && gone.source.text().ends_with("# [params.size]\n# in = 'main'\n# max = 2 # wide\n")
    );
}

const PASSES: &str = r#"format = 2
title = "T"

[[steps]]
id = "a"
channels = { paint = "A" }
code = '''
uniform sampler2D paint;
void main() {
    gl_FragColor = texture2D(paint, vUv) * gain();
}
'''
passes.common.code = "float gain() { return 0.5; }\n"

[steps.passes.A]
code = '''
void main() {
    vec3 ink = vec3(vUv, 0.0);
    gl_FragColor = vec4(ink, 1.0);
}
'''

[[steps]]
id = "b"

[steps.passes.A]
diff = '''
+ ink *= gain();
  gl_FragColor = vec4(ink, 1.0);
'''
"#;

#[test]
fn renames_reach_other_passes_and_channels() {
    let lesson = lesson_of(PASSES);
    let checked = |amendment| amend_checked(ENGINE.compiler(), &lesson, &[amendment], &[]).unwrap();
    let of_pass = |pass: &str, code: String| Amendment::Code { step: "a".into(), pass: Some(pass.into()), code };
    let buffer = lesson.steps[0].passes[1].code.replace("ink", "tint");
    assert_eq!(checked(of_pass("Buffer A", buffer)), PASSES.replace("ink", "tint"));
    let text = checked(of_pass("common", "float level() { return 0.5; }".into()));
    assert!(!text.contains("gain") && text.contains("+ ink *= level();"), "{text}");

    let image = lesson.steps[0].code.replace("paint", "canvas");
    assert_eq!(checked(code("a", &image)), PASSES.replace("paint", "canvas"));
    let inserted = lesson_of(&checked(insert("a", &image)));
    assert_eq!(Vec::from_iter(inserted.steps[2].channels.keys()), ["canvas"]);

    let alone = amended(&lesson, Amendment::Remove { step: "a".into() });
    assert_eq!(alone.steps[0].parts(), lesson.steps[1].parts());
}

#[test]
fn moved_and_removed_steps_leave_the_others_their_changes() {
    let lesson =
        with(&chain(&[SMOOTH, HALVE, "- float size = 0.5;\n+ float size = 0.7;"]), "[[steps]]\nid = 'e'\nfrom = 'b'\n");
    let parents = |lesson: &Lesson| {
        String::from_iter(
            lesson.steps.iter().map(|step| format!("{}{} ", lesson.parent_of(step).map_or("", |own| &own.id), step.id)),
        )
    };
    let moved = amended(&lesson, Amendment::Move { step: "b".into(), later: true });
    assert_eq!(parents(&moved), "a ac cb bd be ");
    assert!(moved.steps[1].code.contains("*= 0.5") && !moved.steps[1].code.contains("smooth"));
    assert_eq!(moved.steps[3].code, lesson.steps[3].code);
    assert_eq!(amended(&moved, Amendment::Move { step: "b".into(), later: false }).steps[3].code, lesson.steps[3].code);

    let removed = amended(&lesson, Amendment::Remove { step: "b".into() });
    assert_eq!(parents(&removed), "a ac cd ae ");
    assert_eq!(*removed.steps[2].code, lesson.steps[3].code.replace("smoothstep(size, 0.9,", "step(size,"));
    assert_eq!(parents(&amended(&lesson, Amendment::Move { step: "e".into(), later: false })), "a ab bc be cd ");
}

#[test]
fn nothing_is_carried_into_a_fresh_start() {
    let lesson = with(&chain(&[]), "[[steps]]\nid = 'b'\ncode = 'void main() { gl_FragColor = vec4(0.5); }'\n");
    assert_eq!(last(&amended(&lesson, code("a", &START.replace("0.5", "0.1")))), last(&lesson));
}

#[test]
fn what_cannot_be_done_is_refused_in_words() {
    let exercise = |step: &str| Amendment::Exercise { step: step.into(), hints: Some(vec![]) };
    let repeated = Amendment::Insert {
        after: "a".into(),
        id: "a".into(),
        title: "".into(),
        text: "".into(),
        pass: None,
        code: START.into(),
    };
    for (amendment, words) in [
        (code("z", START), "has no step `z`"),
        (code("a", " \n"), "is empty"),
        (repeated, "the id `a` is repeated"),
        (exercise("a"), "the first step cannot be an exercise"),
        (Amendment::Remove { step: "a".into() }, "its only one"),
        (Amendment::Move { step: "a".into(), later: true }, "is the last already"),
    ] {
        let refusal = amend(&chain(&[]), &[amendment], &[]);
        assert!(matches!(&refusal, Err(Refusal::Invalid(found)) if found.contains(words)), "{refusal:?}");
    }
}
