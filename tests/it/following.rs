//! Progress follows its lesson and its step when names change, and never goes to another lesson.

use std::fs;

use shaderstep::{
    lesson::Target,
    publish::STARTER,
    study::{
        Command, EditKind, ExistingLessons, Study,
        identity::LessonIdentity,
        progress::{DraftKey, Preferences, Progress, ProgressChange},
    },
};

use crate::{
    driver::Window,
    study::{self, lesson, reread},
    support::lesson_of,
    workspace::Workspace,
};

/// A learner's files and progress. Each visit is a new run of the program.
struct Learner {
    work: Workspace,
    progress: Progress,
}

impl Learner {
    fn with(files: &[(&str, &str)]) -> Self {
        Self { work: Workspace::with(files), progress: Progress::default() }
    }

    fn visit(&mut self, target: &str, step: Option<&str>, commands: impl IntoIterator<Item = Command>) -> Study {
        let mut study = study::open(Some(&self.work.path(target)), step, self.progress.clone());
        commands.into_iter().for_each(|command| study.apply(command));
        study.take_unsaved().iter().for_each(|change| self.progress.apply(change));
        assert_eq!(&self.progress, study.progress(), "the store would hold what the window holds");
        self.progress = Progress::from_json(self.progress.to_json().as_bytes()).unwrap();
        study
    }

    fn write(&mut self, target: &str, step: &str, text: &str) {
        self.visit(target, Some(step), [Command::Edit(text.into(), EditKind::Single), Command::Solved]);
    }

    /// The step's draft, or nothing.
    fn draft(&mut self, target: &str, step: &str) -> String {
        let study = self.visit(target, Some(step), []);
        study.record().draft(DraftKey::Code).map_or(String::new(), |draft| draft.text.clone())
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.work.path(from), self.work.path(to)).unwrap();
    }
}

#[test]
fn a_folder_is_moved_and_moved_back() {
    let mut learner = Learner::with(&[("old/1-x.toml", &lesson(&["x"])), ("old/2-y.toml", &lesson(&["a", "b"]))]);
    learner.write("old", "b", "// one");
    learner.rename("old", "new");
    let study = learner.visit("new", None, []);
    assert!(study.step().id == "b" && study.record().solved && &*study.page().sketch.text == "// one");
    learner.write("new", "b", "// two");
    learner.rename("new", "old");
    learner.rename("old/2-y.toml", "old/renamed.toml");
    assert_eq!(learner.draft("old/renamed.toml", "b"), "// two");
}

#[test]
fn a_second_download_starts_from_the_first_and_then_goes_its_own_way() {
    let text = lesson(&["a", "b", "c"]);
    let mut learner = Learner::with(&[("one/x.toml", &text), ("one/x (1).toml", &text), ("three/y.toml", &text)]);
    learner.work.write("two/x.toml", &lesson(&["a", "b", "c", "added"]));
    learner.write("one/x.toml", "b", "// first");
    for copy in ["two/x.toml", "one/x (1).toml", "three/y.toml"] {
        assert_eq!(learner.draft(copy, "b"), "// first", "{copy}");
    }
    learner.visit("two/x.toml", None, [Command::ResetLesson]);
    assert_eq!([learner.draft("one/x.toml", "b"), learner.draft("two/x.toml", "b")], ["// first", ""]);
}

#[test]
fn the_later_work_stays_in_front_when_one_of_two_downloads_goes() {
    for takes_its_name in [false, true] {
        let mut learner = Learner::with(&[("one/x.toml", &lesson(&["a"])), ("two/x.toml", &lesson(&["a"]))]);
        learner.write("one", "a", "// first");
        learner.write("two", "a", "// later");
        fs::remove_dir_all(learner.work.path("one")).unwrap();
        if takes_its_name {
            learner.rename("two", "one");
        }
        assert_eq!(learner.draft(if takes_its_name { "one" } else { "two" }, "a"), "// later");
    }
}

#[test]
fn lessons_made_from_the_starter_are_not_mixed_up() {
    let changed = |number: &str| STARTER.replace("0.05 * sin", &format!("{number} * sin"));
    let mut learner = Learner::with(&[("a/x.toml", &changed("0.1")), ("b/x.toml", &changed("0.2"))]);
    ["c/one.toml", "c/two.toml", "d/three.toml"].into_iter().for_each(|name| learner.work.write(name, STARTER));
    learner.write("a/x.toml", "disc", "// mine");
    fs::remove_dir_all(learner.work.path("a")).unwrap();
    assert_eq!(learner.draft("b/x.toml", "disc"), "");
    learner.write("c/one.toml", "disc", "// mine");
    assert_eq!([learner.draft("c/two.toml", "disc"), learner.draft("d/three.toml", "disc")], ["", ""]);
}

#[test]
fn files_that_differ_only_in_their_number_keep_their_own_drafts_through_a_renumbering() {
    let name = |number: usize| format!("0{number}-homework.toml");
    let text = |level: &str| lesson(&["a"]).replace("0.5", level);
    for order in [[1, 2, 3], [3, 2, 1], [2, 1, 3]] {
        let mut learner = Learner::with(&[(&name(1), &text("0.1")), (&name(2), &text("0.2"))]);
        learner.write(&name(1), "a", "// first");
        assert_eq!(learner.draft(&name(2), "a"), "");
        learner.write(&name(2), "a", "// second");
        learner.rename(&name(2), &name(3));
        learner.rename(&name(1), &name(2));
        learner.work.write(&name(1), &text("0.3"));
        for number in order {
            assert_eq!(learner.draft(&name(number), "a"), ["", "// first", "// second"][number - 1], "{order:?}");
        }
    }
    let mut learner = Learner::with(&[(&name(1), &text("0.1")), (&name(2), &text("0.1"))]);
    learner.write(&name(1), "a", "// first");
    assert_eq!(learner.draft(&name(2), "a"), "", "even with the same text");
}

#[test]
fn a_file_keeps_its_drafts_when_it_is_edited_beside_a_copy_of_itself() {
    let (text, edited) = (lesson(&["a"]), lesson(&["a"]).replace("0.5", "0.1"));
    for is_open in [false, true] {
        let mut learner = Learner::with(&[("1-x.toml", &text), ("2-x.toml", &text)]);
        let mut study = learner.visit("1-x.toml", None, [Command::Edit("// mine".into(), EditKind::Single)]);
        if is_open {
            learner.work.write("1-x.toml", &edited);
            reread(&mut study, &Target::resolve(Some(&learner.work.path("1-x.toml"))).unwrap());
            learner.progress = study.progress().clone();
        } else {
            learner.visit("2-x.toml", None, []);
            learner.work.write("1-x.toml", &edited);
        }
        assert_eq!([learner.draft("1-x.toml", "a"), learner.draft("2-x.toml", "a")], ["// mine", ""]);
    }
}

#[test]
fn an_open_lesson_is_renumbered_and_its_step_renamed() {
    let mut learner = Learner::with(&[("c/1-x.toml", &lesson(&["a", "b"])), ("c/2-y.toml", &lesson(&["y"]))]);
    let mut study = learner.visit("c", Some("b"), [Command::Edit("// mine".into(), EditKind::Single)]);
    learner.rename("c/1-x.toml", "c/3-x.toml");
    reread(&mut study, &Target::resolve(Some(&learner.work.path("c"))).unwrap());
    assert!(study.place().lesson == 1 && study.course_items().len() == 2 && study.can_undo());
    learner.work.write("c/3-x.toml", &lesson(&["new", "a", "b"]).replace("id = 'b'", "id = 'last'"));
    reread(&mut study, &Target::resolve(Some(&learner.work.path("c"))).unwrap());
    assert_eq!((study.step().id.as_str(), &*study.page().sketch.text), ("last", "// mine"));
}

#[test]
fn a_draft_follows_its_code_when_the_ids_shift() {
    let mut learner = Learner::with(&[("x.toml", &lesson(&["1", "2"]))]);
    learner.write("x.toml", "2", "// mine");
    learner.work.write("x.toml", &lesson(&["1", "new", "2"]).replace("'2'", "'3'").replace("'new'", "'2'"));
    assert_eq!([learner.draft("x.toml", "2"), learner.draft("x.toml", "3")], ["", "// mine"]);
}

#[test]
fn a_draft_that_has_lost_its_step_is_offered_in_the_window() {
    let work = Workspace::with(&[("x.toml", &lesson(&["a", "b"]))]);
    let mut window = Window::open(work.path("x.toml"), Some("b"));
    window.retype("// mine");
    work.write("x.toml", &lesson(&["a"]));
    window.until(|window| window.has("You edited the step “b”"));
    work.write("x.toml", &lesson(&["a", "b"]));
    window.until(|window| !window.has("You edited the step"));
    work.write("x.toml", &lesson(&["a"]));
    window.until(|window| window.has("You edited the step “b”"));
    window.settle();
    window.click("Bring the code here");
    assert!(window.code() == "// mine" && window.step() == "a" && !window.has("You edited the step"));
}

/// The file was saved by version 0.1.0, working on these files in `/course`.
#[cfg(unix)]
#[test]
fn the_first_releases_records_of_files_open_whole_even_after_a_move() {
    let homework = |level: &str| lesson(&["a"]).replace("0.5", level);
    for has_moved in [false, true] {
        let mut learner = Learner::with(&[
            ("01-homework.toml", &homework("0.1")),
            ("02-homework.toml", &homework("0.2")),
            ("03-intro.toml", &lesson(&["a", "b"])),
            ("04-toy.frag", "void main() { gl_FragColor = vec4(1.0); }"),
        ]);
        let root = learner.work.root().canonicalize().unwrap();
        let saved = fs::read_to_string(crate::support::case("progress/format-1-files.json")).unwrap();
        let saved = if has_moved { saved } else { saved.replace("\"/course", &format!("\"{}", root.display())) };
        learner.progress = Progress::from_json(saved.as_bytes()).unwrap();
        for (target, step, typed) in [("02-homework.toml", "a", "second"), ("04-toy.frag", "shader", "toy")] {
            assert!(learner.draft(target, step).ends_with(typed), "{target}");
        }
        let study = learner.visit("", None, []);
        assert!(study.step().id == "b" && study.page().sketch.text.ends_with("intro") && !study.page().has_conflict);
        assert!(learner.draft("01-homework.toml", "a").ends_with("first"));
        assert!(learner.progress.lessons.values().all(|record| record.identity.is_some()));
    }
}

#[test]
fn a_lesson_at_an_address_finds_the_progress_of_its_file() {
    let mut learner = Learner::with(&[("x.toml", &lesson(&["a"]))]);
    learner.write("x.toml", "a", "// mine");
    let (mut progress, key) = (learner.progress, "https://example.org/lessons/own.toml");
    let identity = |ids: &[&str]| LessonIdentity::of(&lesson_of(&lesson(ids)));
    assert!(progress.follow(key, &identity(&["other"]), &ExistingLessons::new()).is_empty());
    progress.follow(key, &identity(&["a"]), &ExistingLessons::new()).iter().for_each(|change| progress.apply(change));
    assert!(progress.step(key, "a").solved);
}

#[test]
fn a_merge_joins_one_lessons_records_and_loses_nothing() {
    let mut here = Learner::with(&[("x.toml", &lesson(&["a", "b"]))]);
    let renamed = lesson(&["a", "b"]).replace("id = 'b'", "id = 'bee'");
    let mut there = Learner::with(&[("x.toml", &renamed), ("y.toml", &lesson(&["y"]))]);
    here.visit("x.toml", Some("a"), [Command::Edit("// here".into(), EditKind::Single)]);
    for (target, step) in [("x.toml", "a"), ("x.toml", "bee"), ("y.toml", "y")] {
        there.write(target, step, "// there");
    }
    there.progress.lessons.values_mut().flat_map(|lesson| lesson.steps.values_mut()).for_each(|step| step.hints = 2);
    there.progress.preferences.zoom = 2.0;

    let study = here.visit("x.toml", Some("a"), [Command::Merge(there.progress.clone().into())]);
    let record = study.record();
    assert_eq!((record.solved, record.hints, &record.set_aside[..]), (true, 2, &["// there".to_owned()][..]));
    assert_eq!((&*study.page().sketch.text, study.preferences()), ("// here", Preferences::default()));
    assert_eq!((here.draft("x.toml", "b").as_str(), here.progress.lessons.len()), ("// there", 2));

    let once = here.progress.clone();
    here.progress.apply(&ProgressChange::Merge(there.progress));
    here.progress.apply(&ProgressChange::Merge(once.clone()));
    assert_eq!(here.progress, once, "merging again changes nothing");
}
