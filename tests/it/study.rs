//! The learner's state, with no window.

use std::path::Path;

use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};
use shaderstep::{
    lesson::Target,
    study::{
        Command, CourseItem, EditKind, Neighbour, Study,
        progress::{Preferences, Progress},
    },
};

pub fn open(target: Option<&Path>, step: Option<&str>, progress: Progress) -> Study {
    let target = Target::resolve(target).unwrap();
    let mut study = Study::open(&target, step, progress).unwrap();
    reread(&mut study, &target);
    study
}

pub fn reread(study: &mut Study, target: &Target) {
    study.apply(Command::Reload(CourseItem::all_unread(&target.course).iter().map(CourseItem::read).collect()));
}

fn at(lesson: &str, step: &str) -> Study {
    open(Some(Path::new(lesson)), Some(step), Progress::default())
}

fn code(study: &Study) -> String {
    study.page().sketch.text.to_string()
}

fn replace(study: &mut Study, old: &str, new: &str) {
    assert!(code(study).contains(old));
    study.apply(Command::Edit(code(study).replace(old, new), EditKind::Single));
}

fn go(study: &mut Study, id: &str) {
    study.apply(Command::GoToStep(study.lesson().step_index(id).unwrap()));
}

#[test]
fn next_walks_the_whole_course_and_previous_walks_back() {
    let mut study = open(None, None, Progress::default());
    let total: usize = study.course_items().iter().map(|item| item.opened.as_ref().unwrap().lesson.steps.len()).sum();
    let mut places = vec![study.place()];
    while study.neighbour(Neighbour::Next).is_some() {
        study.apply(Command::Next);
        places.push(study.place());
    }
    assert_eq!(places.len(), total);
    for place in places.into_iter().rev() {
        assert_eq!(study.place(), place);
        study.apply(Command::Previous);
    }
}

#[test]
fn a_move_to_a_lesson_that_is_still_being_read_happens_when_it_arrives() {
    let target = Target::resolve(Some(Path::new("step"))).unwrap();
    let mut study = Study::open(&target, None, Progress::default()).unwrap();
    study.apply(Command::Previous);
    assert_eq!(study.lesson().id, "step");
    reread(&mut study, &target);
    assert_eq!((study.lesson().id.as_str(), study.place().step + 1), ("density", study.lesson().steps.len()));
}

#[test]
fn a_slider_carries_on_until_a_step_changes_its_number() {
    let mut study = at("step", "background");
    study.apply(Command::Set("density".into(), vec![7.0]));
    study.apply(Command::Set("lw".into(), vec![0.3]));
    go(&mut study, "line");
    assert!(code(&study).contains("density = 7.0;") && code(&study).contains("lw = 0.3;"));
    assert!(study.page().exercise.as_ref().unwrap().goal.text.contains("lw = 0.3;"));
    go(&mut study, "thin");
    assert!(code(&study).contains("density = 7.0;") && code(&study).contains("lw = 0.02;"));
    assert!(!study.page().is_edited);
    study.apply(Command::ResetSlider("density".into()));
    go(&mut study, "background");
    assert!(code(&study).contains("density = 10.0;") && code(&study).contains("lw = 0.3;"));
}

#[test]
fn typing_a_number_moves_its_slider_and_keeps_the_spelling() {
    let mut study = at("density", "ten");
    replace(&mut study, "10.0", "1.25e1");
    assert_eq!(study.page().sketch.control("density").unwrap().value, [12.5]);
    assert!(code(&study).contains("density = 1.25e1;"));
}

#[test]
fn each_step_keeps_its_own_edits_and_undo() {
    let mut study = at("density", "five");
    let five = code(&study);
    replace(&mut study, "g.x", "g.y");
    study.apply(Command::Next);
    assert!(code(&study).contains("g.x") && !study.can_undo());
    study.apply(Command::Previous);
    assert!(code(&study).contains("g.y"));
    (6..9).for_each(|value| study.apply(Command::Set("density".into(), vec![value as f32])));
    study.apply(Command::ResetCode);
    assert_eq!(code(&study), five);
    for expected in [five.replace("g.x", "g.y").replace("5.0", "8.0"), five.replace("g.x", "g.y"), five.clone()] {
        study.apply(Command::Undo);
        assert_eq!(code(&study), expected);
    }
    study.apply(Command::Redo);
    assert!(code(&study).contains("g.y"));
}

#[test]
fn an_exercise_hides_its_solution_until_asked_or_switched_off() {
    let mut study = at("step", "line");
    let answer = "step(1.0 - lw, g.x)";
    assert!(!code(&study).contains(answer) && !study.explanation().or(study.question()).unwrap().contains(answer));
    assert!(!study.page().before.as_ref().unwrap().text.contains(answer));
    (0..9).for_each(|_| study.apply(Command::NextHint));
    assert_eq!(study.record().hints, study.step().exercise.as_ref().unwrap().0.hints.len());
    study.apply(Command::ShowSolution(true));
    assert_eq!(study.explanation().unwrap(), study.step().text);

    replace(&mut study, "line = 0.0", "line = 0.5");
    study.apply(Command::SetPreferences(Preferences { exercises: false, ..study.preferences() }));
    assert!(code(&study).contains(answer) && study.page().exercise.is_none());
    study.apply(Command::SetPreferences(Preferences::default()));
    assert!(code(&study).contains("line = 0.5"));
}

#[test]
fn a_file_that_changes_under_a_draft_loses_neither_version() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    let shader = |level: &str| format!("void main() {{ gl_FragColor = vec4({level}); }}\n");
    for (answer, kept, aside) in [(Command::KeepMine, "0.2", "0.3"), (Command::TakeTheirs, "0.3", "0.2")] {
        std::fs::write(&path, shader("0.1")).unwrap();
        let mut study = open(Some(&path), None, Progress::default());
        replace(&mut study, "0.1", "0.2");
        std::fs::write(&path, shader("0.3")).unwrap();
        reread(&mut study, &Target::resolve(Some(&path)).unwrap());
        assert!(study.page().has_conflict);
        assert_eq!(code(&study), shader("0.2"));
        study.apply(answer);
        assert_eq!((code(&study), study.page().has_conflict), (shader(kept), false));
        study.apply(Command::RestoreAside);
        assert_eq!(code(&study), shader(aside));
    }
}

#[test]
fn saving_a_draft_to_its_file_is_no_conflict() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    std::fs::write(&path, "// one").unwrap();
    let mut study = open(Some(&path), None, Progress::default());
    replace(&mut study, "one", "two");
    std::fs::write(&path, code(&study)).unwrap();
    reread(&mut study, &Target::resolve(Some(&path)).unwrap());
    assert!(!study.page().is_edited && !study.page().has_conflict);
}

pub fn lesson(ids: &[&str]) -> String {
    let step = |id: &&str| {
        format!("[[steps]]\nid = '{id}'\ncode = 'void main() {{ float k = 0.5; gl_FragColor = vec4(k); }} // {id}'\n")
    };
    format!("format = 1\ntitle = 'T'\n[params.k]\n{}", ids.iter().map(step).collect::<String>())
}

#[test]
fn a_reload_keeps_the_step_the_sliders_and_the_time_and_a_broken_one_keeps_the_lesson() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    std::fs::write(&path, lesson(&["a", "b"])).unwrap();
    let (target, mut study) =
        (Target::resolve(Some(&path)).unwrap(), open(Some(&path), Some("a"), Progress::default()));
    study.apply(Command::Set("k".into(), vec![0.75]));
    study.clock.set(4.0);
    for (text, has_problems) in [
        (lesson(&["new", "other", "b"]).replace("new", "a").replace("vec4(k)", "vec4(k * k)"), false),
        ("[".into(), true),
    ] {
        std::fs::write(&path, text).unwrap();
        reread(&mut study, &target);
        assert_eq!((study.step().id.as_str(), study.clock.seconds()), ("a", 4.0));
        assert!(code(&study).contains("k = 0.75; gl_FragColor = vec4(k * k)"));
        assert_eq!(!study.course_item().problems.is_empty(), has_problems);
    }
}

#[test]
fn progress_follows_ids_and_origins() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let paths = folders.each_ref().map(|folder| folder.path().join("01-intro.toml"));
    std::fs::write(&paths[0], lesson(&["a", "b", "c"])).unwrap();
    std::fs::write(&paths[1], lesson(&["a", "b", "c"]).replace("0.5", "0.25")).unwrap();
    let mut study = open(Some(&paths[0]), Some("b"), Progress::default());
    replace(&mut study, "vec4(k)", "vec4(1.0 - k)");

    let other = open(Some(&paths[1]), None, study.progress().clone());
    assert_eq!(other.step().id, "a");
    assert!(!other.page_at(other.neighbour(Neighbour::Next).unwrap()).unwrap().is_edited);

    std::fs::remove_file(&paths[0]).unwrap();
    std::fs::write(folders[0].path().join("07-intro.toml"), lesson(&["c", "x", "a", "b"])).unwrap();
    let moved = open(Some(folders[0].path()), None, study.progress().clone());
    assert_eq!(moved.step().id, "b");
    assert!(code(&moved).contains("1.0 - k"));
}

#[test]
fn resets_forget_a_step_a_lesson_or_everything() {
    let mut study = at("step", "line");
    let solve = |study: &mut Study| [Command::NextHint, Command::Solved].map(|command| study.apply(command));
    solve(&mut study);
    replace(&mut study, "line = 0.0", "line = 1.0");
    study.apply(Command::ResetStep);
    assert_eq!((study.record().solved, study.record().hints, study.page().is_edited), (false, 0, false));
    solve(&mut study);
    study.apply(Command::OpenLesson(0));
    study.apply(Command::ResetLesson);
    assert!(study.progress().step("built-in:step", "line").solved);
    study.apply(Command::ResetEverything);
    assert!(!study.progress().step("built-in:step", "line").solved);
}

/// An endless, seeded run of numbers from a strategy.
pub fn seeded<S: Strategy>(strategy: S) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::new_with_rng(Config::default(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    std::iter::repeat_with(move || strategy.new_tree(&mut runner).unwrap().current())
}

#[test]
fn ten_thousand_random_actions_lose_nothing() {
    let mut study = open(None, None, Progress::default());
    let mut replayed = Progress::default();
    let pieces = ["", "x", "\n", "-", "1e9", "é", "/*", "}", "float density = 3.;", "uniform vec2 spin; spin"];
    for (kind, pick, number) in seeded((0..20, any::<u16>(), -50.0..50.0_f32)).take(10_000) {
        let (pick, before, place) = (usize::from(pick), code(&study), study.place());
        let controls = &study.page().sketch.controls;
        let name = controls.get(pick % controls.len().max(1)).map_or("nothing".into(), |control| control.name.clone());
        let start = before.floor_char_boundary(pick % (before.len() + 1));
        let typed =
            [&before[..start], pieces[pick % pieces.len()], &before[before.ceil_char_boundary(start + pick % 3)..]]
                .concat();
        let command = match kind {
            0 | 1 => Command::Next,
            2 => Command::Previous,
            3 => Command::GoToStep(pick % 24),
            4 => Command::OpenLesson(pick % 24),
            5..=8 => Command::Edit(typed.clone(), EditKind::Single),
            9 | 10 => Command::Set(name, vec![number]),
            11 => Command::ResetSlider(name),
            12 => Command::Undo,
            13 => Command::Redo,
            14 => [Command::NextHint, Command::Solved, Command::ShowSolution(number > 0.0)][pick % 3].clone(),
            15 => [Command::ResetCode, Command::ResetStep, Command::ResetLesson][pick % 3].clone(),
            16 => [Command::KeepMine, Command::TakeTheirs, Command::RestoreAside, Command::DropAside][pick % 4].clone(),
            17 => Command::SetPreferences(Preferences { exercises: number > -30.0, ..study.preferences() }),
            _ => {
                // Leaving and coming back changes nothing.
                for command in [Command::Next, Command::OpenLesson(place.lesson), Command::GoToStep(place.step)] {
                    study.apply(command);
                }
                assert_eq!(code(&study), before);
                continue;
            }
        };
        study.apply(command);
        if (5..=8).contains(&kind) && typed != before {
            assert_eq!(code(&study), typed, "what is typed is what is shown");
            study.apply(Command::Undo);
            assert_eq!(code(&study), before);
            study.apply(Command::Redo);
            assert_eq!(code(&study), typed);
        }
        study.take_unsaved().iter().for_each(|change| replayed.apply(change));
    }
    study.take_unsaved().iter().for_each(|change| replayed.apply(change));
    assert_eq!(&replayed, study.progress(), "the store would hold what the window holds");
}
