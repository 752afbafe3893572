//! A lesson with a faulty step: the others work, and the errors are still reported.

use shaderstep::{
    lesson::{CourseEntry, Target},
    study::{Command, progress::Progress},
};

use crate::{
    driver::Window,
    study::{open, reread},
    workspace::{RAMP, Workspace, ramps},
};

const GOOD: &str = "diff = '''\n- float gain = 1.0;\n+ float gain = 0.5;\n'''";
const BAD: &str = "diff = '''\n- float gain = 7.0;\n+ float gain = 0.5;\n'''";

/// `two` has the error, `three` builds on it, and `beside` is an exercise that does not.
fn lesson(two: &str) -> String {
    let steps = format!(
        "[[steps]]\nid = 'two'\n{two}\n[[steps]]\nid = 'three'\n[[steps]]\nid = 'beside'\nfrom = 'one'\nexercise = {{}}\n{GOOD}\n"
    );
    ramps(&["one"]) + &steps
}

#[test]
fn commands_work_on_the_good_steps() {
    let answer = RAMP.replace("gain = 1.0", "gain = 0.5");
    let work = Workspace::with(&[("course/a.toml", &lesson(BAD)), ("answer.frag", &answer)]);
    work.write("course/b.toml", &ramps(&["other"]));
    for (line, code, printed) in [
        ("show course/a.toml --step one", 0, RAMP),
        ("show course --step beside", 0, &answer),
        ("probe course/a.toml --step beside --at 0,0", 0, "gain = 0.5"),
        ("grade course/a.toml --step beside answer.frag", 0, "Solved"),
        ("render course/a.toml --step one -o one.png --size 4x4", 0, ""),
        ("list course/a.toml", 1, "one     one\nbeside  beside (exercise)\n"),
        ("show course/a.toml --step two", 1, ""),
        ("show course --step three", 1, ""),
        ("show course/a.toml", 1, ""),
        ("export course/a.toml -o site", 1, ""),
    ] {
        let run = work.run(line, code);
        assert!(run.stdout.contains(printed) && run.stdout.is_empty() == printed.is_empty(), "{line}: {}", run.stdout);
        assert!(run.stderr.contains("float gain = 7.0;") && !run.stderr.contains("no step"), "{line}: {}", run.stderr);
    }
    assert!(work.path("one.png").exists());
}

#[test]
fn any_fault_within_a_step_costs_only_that_step_and_what_follows_from_it() {
    let usable = |text: &str| CourseEntry::file(&Workspace::with(&[("a.toml", text)]).path("a.toml")).load().usable();
    for fault in [BAD, "dif = 'x'", "from = 'nothing'", "title = 3", "[steps.exercise]\nhint = 'x'"] {
        let (lesson, problems) = usable(&lesson(fault)).unwrap_or_else(|problems| panic!("{}", problems[0]));
        assert_eq!(Vec::from_iter(lesson.steps.iter().map(|step| &step.id)), ["one", "beside"], "{fault}");
        assert_eq!(lesson.unbuilt, ["two", "three"], "{fault}");
        assert!(problems[0].is_error());
    }
    assert!(usable(&(lesson(BAD) + "[params.gain]\nmin = 2\nmax = 1")).is_err());
}

#[test]
fn the_window_opens_on_the_good_steps_and_shows_the_error() {
    let work = Workspace::with(&[("a.toml", &lesson(BAD))]);
    let mut window = Window::open(work.path("a.toml"), None);
    assert!(window.step() == "one" && window.has("Steps with errors are left out") && window.has("a.toml, line"));
    window.click("Dismiss");
    assert!(!window.has("Steps with errors"));
    work.write("a.toml", &lesson(GOOD));
    window.until(|window| window.has("1 of 4"));
}

#[test]
fn a_step_that_breaks_while_in_view_stays_and_the_one_before_is_current() {
    let work = Workspace::with(&[("a.toml", &lesson(GOOD))]);
    let mut study = open(Some(&work.path("a.toml")), Some("two"), Progress::default());
    study.apply(Command::Edit("// mine".into(), shaderstep::study::EditKind::Single));
    work.write("a.toml", &lesson(GOOD).replacen("gain = 1.0", "gain = 2.0", 1));
    reread(&mut study, &Target::resolve(Some(&work.path("a.toml"))).unwrap());
    assert!(study.step().id == "two" && study.course_item().is_stale && study.page().is_edited);
    study.apply(Command::Previous);
    assert!(study.page().sketch.text.contains("gain = 2.0") && !study.course_item().is_stale);
    assert!(study.orphan_draft().is_none(), "a step that does not build has not been removed");
}
