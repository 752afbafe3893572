//! Right answers pass however they are written, and near misses fail with words that say why.

use std::collections::BTreeMap;

use serde::Deserialize;
use shaderstep::{
    engine::{
        TO_THE_END,
        grade::{Task, Verdict},
    },
    gpu::Settings,
    lesson::{Lesson, Step},
};

use crate::support::{COURSE, ENGINE, case, lesson_of};

#[derive(Deserialize)]
struct Answers {
    at: String,
    right: Vec<String>,
    #[serde(default)]
    wrong: Vec<(String, String)>,
}

fn grade(lesson: &Lesson, step: &Step, code: &str) -> Verdict {
    let mut task = Task::of(lesson, step, &Settings::new()).unwrap();
    // Remove the slips, whose text would replace the grader's own feedback.
    task.slips.clear();
    task.grade(&ENGINE, &task.start.with_text(&lesson.params, code.into()), TO_THE_END)
}

fn is_graded_by_picture(step: &Step) -> bool {
    step.exercise.as_ref().is_some_and(|(exercise, _)| !exercise.open && exercise.compare.is_empty())
}

/// Applies edits as the answer files write them.
fn edited(code: &str, at: &str, edits: &str) -> String {
    edits.lines().fold(code.into(), |code, edit| {
        let (old, new) = edit.split_once("=>").map_or((at, edit), |(old, new)| (old.trim(), new.trim()));
        assert!(code.contains(old), "`{old}` is not in\n{code}");
        code.replacen(old, new, 1)
    })
}

/// A line for each answer that gets the wrong verdict.
fn misgraded(lesson: &Lesson, step: &Step, answers: &Answers) -> Vec<String> {
    let right = answers.right.iter().map(|edits| (edits, None));
    let all = right.chain(answers.wrong.iter().map(|(edits, words)| (edits, Some(words))));
    let start = &lesson.parent_of(step).unwrap().code;
    all.filter_map(|(edits, words)| match (grade(lesson, step, &edited(start, &answers.at, edits)), words) {
        (Verdict::Solved, None) => None,
        (Verdict::Differs(said), Some(words)) if said.message.contains(words) => None,
        (Verdict::Differs(said), _) => {
            Some(format!("{}/{} {edits:?}: wanted {words:?}, got {}", lesson.id, step.id, said.message))
        }
        (verdict, _) => Some(format!("{}/{} {edits:?}: wanted {words:?}, got {verdict:?}", lesson.id, step.id)),
    })
    .collect()
}

fn read<T: serde::de::DeserializeOwned>(name: &str) -> BTreeMap<String, T> {
    toml::from_str(&std::fs::read_to_string(case(name)).unwrap()).unwrap()
}

#[test]
fn the_course_s_exercises_take_other_right_answers_and_say_why_a_wrong_one_is() {
    let mut answers = read::<Answers>("answers.toml");
    assert!(answers.values().filter(|found| found.right.len() >= 2 && found.wrong.len() >= 3).count() >= 10);
    let mut faults = Vec::new();
    for lesson in COURSE.iter() {
        for step in &lesson.steps {
            // `check lessons` proves of every exercise that its start fails and its solution passes.
            let Some(own) = answers.remove(&format!("{}/{}", lesson.id, step.id)) else { continue };
            faults.extend(misgraded(lesson, step, &own));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(answers.keys().next(), None, "answers to no exercise");
}

#[derive(Deserialize)]
struct Exercise {
    #[serde(default)]
    head: String,
    #[serde(default)]
    task: String,
    start: String,
    solution: String,
    #[serde(flatten)]
    answers: Answers,
}

#[test]
fn exercises_of_other_authors_are_graded_as_well() {
    let mut faults = Vec::new();
    for (name, Exercise { head, task, start, solution, answers }) in read("exercises.toml") {
        let solution = edited(&start, &answers.at, &solution);
        let text = format!(
            "format = 1\ntitle = 'T'\n{head}\n[[steps]]\nid = 'start'\ncode = '''{start}'''\n\
             [[steps]]\nid = '{name}'\ncode = '''{solution}'''\nexercise = {{ task = '{task}' }}"
        );
        let lesson = lesson_of(&text);
        assert!(matches!(grade(&lesson, &lesson.steps[1], &start), Verdict::Differs(_) | Verdict::Broken(_)), "{name}");
        faults.extend(misgraded(&lesson, &lesson.steps[1], &answers));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_moved_slider_moves_the_goal_unless_the_exercise_is_to_change_that_number() {
    let lesson = lesson_of(
        "format = 1\ntitle = 'T'\n[params.a]\n[params.b]\n[[steps]]\nid = 'start'\n\
         code = '''void main() {\nfloat a = 0.1;\nfloat b = 0.2;\ngl_FragColor = vec4(a, b, 0.0, 1.0);\n}'''\n\
         [[steps]]\nid = 'more'\nexercise = {}\ndiff = '''\n- float b = 0.2;\n+ float b = 0.4;'''",
    );
    let moved = Settings::from([("a".into(), vec![0.75]), ("b".into(), vec![0.75])]);
    let goal = Task::of(&lesson, &lesson.steps[1], &moved).unwrap().goal;
    assert_eq!(goal.settings(), Settings::from([("a".into(), vec![0.75]), ("b".into(), vec![0.4])]));
}

#[test]
fn no_exercise_takes_its_solution_with_colours_from_0_to_255() {
    let mut tried = 0;
    for lesson in COURSE.iter() {
        for step in lesson.steps.iter().filter(|step| step.passes.is_empty() && is_graded_by_picture(step)).take(2) {
            let output = ["gl_FragColor", "fragColor"].into_iter().find(|name| step.code.contains(name)).unwrap();
            let (body, end) = step.code.split_at(step.code.rfind('}').unwrap());
            let verdict =
                grade(lesson, step, &format!("{body}{output}.rgb = clamp({output}.rgb, 0., 1.) * 255.;{end}"));
            let says_why = matches!(&verdict, Verdict::Differs(said) if said.message.contains("0 to 255"));
            assert!(says_why, "{}/{}: {verdict:?}", lesson.id, step.id);
            tried += 1;
        }
    }
    assert!(tried >= 20);
}
