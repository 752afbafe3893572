//! Saved progress survives other windows, damaged files and later versions. `desktop` kills the real program.

use std::{fs, path::Path};

use shaderstep::study::{
    Command, EditKind, Study,
    progress::{DraftKey, Progress, ProgressChange, StepChange, Theme},
    store::Store,
};

use crate::{study::open, support::case};

fn solved(step: &str) -> ProgressChange {
    ProgressChange::Step { lesson: "l".into(), step: step.into(), change: StepChange::Solved }
}

fn window(folder: &Path, step: &str) -> (Store, Study) {
    let (store, progress, _) = Store::open(folder);
    (store, open(Some(Path::new("density")), Some(step), progress))
}

fn add_comment((store, study): &mut (Store, Study), comment: &str) {
    study.apply(Command::Edit(format!("{}// {comment}", study.page().sketch.text), EditKind::Single));
    store.save(&study.take_unsaved()).unwrap();
}

#[test]
fn the_first_format_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(case("progress/format-1.json"), folder.path().join("progress.json")).unwrap();
    let (mut store, progress, warnings) = Store::open(folder.path());
    assert_eq!(warnings, []);
    assert_eq!((progress.preferences.theme, progress.preferences.window), (Theme::Light, [1000, 700]));
    let study = open(None, None, progress);
    assert_eq!((study.lesson().id.as_str(), study.step().id.as_str()), ("step", "line"));
    assert_eq!((study.record().solved, study.record().hints, study.record().set_aside.len()), (true, 2, 1));
    assert!(study.page().sketch.text.contains("floor(g.x + lw)") && study.page().sketch.text.contains("density = 7.0"));

    store.save(&[]).unwrap();
    let expected = in_todays_format(&case("progress/format-1.json"));
    assert_eq!(json(&folder.path().join("progress.json")), expected);
}

#[test]
fn the_second_format_opens_whole() {
    let text = fs::read_to_string(case("progress/format-2.json")).unwrap();
    let progress = Progress::from_json(text.as_bytes()).unwrap();
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&progress.to_json()).unwrap(),
        in_todays_format(&case("progress/format-2.json"))
    );
    let record = &progress.lessons["https://example.org/rings.toml"];
    assert_eq!((record.identity.as_ref().unwrap().steps.len(), record.lost[0].id.as_str()), (2, "old"));
    assert_eq!(Progress::from_json(b"{}").unwrap_err(), "is damaged (it states no format)");
}

#[test]
fn the_third_format_opens_whole() {
    let path = case("progress/format-3.json");
    let progress = Progress::from_json(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&progress.to_json()).unwrap(), json(&path));
}

#[test]
fn stores_that_save_at_once_keep_each_others_work() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..3 {
            let mut store = Store::open(folder.path()).0;
            scope.spawn(move || {
                (0..15).for_each(|step| drop(store.save(&[solved(&format!("{writer}-{step}"))]).unwrap()))
            });
        }
    });
    assert_eq!(Store::open(folder.path()).1.lessons["l"].steps.len(), 45);
}

#[test]
fn two_drafts_of_one_step_are_both_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (window(folder.path(), "ten"), window(folder.path(), "ten"));
    add_comment(&mut first, "a");
    add_comment(&mut second, "b");
    add_comment(&mut first, "c");
    let progress = Store::open(folder.path()).1;
    let record = progress.step("built-in:density", "ten");
    assert!(record.draft(DraftKey::Code).unwrap().text.ends_with("// a// c"));
    assert!(matches!(&record.set_aside[..], [only] if only.ends_with("// b")));
}

#[test]
fn a_damaged_or_newer_file_is_kept_and_reported() {
    let whole = fs::read(case("progress/format-1.json")).unwrap();
    let cases: [(&[u8], &str); 5] = [
        (&whole[..whole.len() / 2], "is damaged"),
        (b"", "is damaged"),
        (b"\0\xff\0", "is damaged"),
        (br#"{"format": 1, "lessons": 3}"#, "is damaged"),
        (br#"{"format": 4, "anything": []}"#, "newer shaderstep"),
    ];
    for (bytes, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("progress.json");
        fs::write(&path, bytes).unwrap();
        let (mut store, _, warnings) = Store::open(folder.path());
        assert!(matches!(&warnings[..], [only] if only.message.contains(words)), "{warnings:?}");
        store.save(&[solved("a")]).unwrap();
        assert_eq!(fs::read(&path).unwrap(), bytes);
        assert!(Store::open(folder.path()).1.step("l", "a").solved);
        fs::remove_file(&path).unwrap();
        assert!(Store::open(folder.path()).1.step("l", "a").solved, "removing the damaged file loses nothing");
    }
}

#[test]
fn damage_while_a_window_is_open_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::open(folder.path()).0;
    store.save(&[solved("before")]).unwrap();
    fs::write(folder.path().join("progress.json"), "{").unwrap();
    assert_eq!(store.save(&[solved("after")]).unwrap().len(), 1);
    let progress = Store::open(folder.path()).1;
    assert!(progress.step("l", "before").solved && progress.step("l", "after").solved);
}

#[test]
fn work_beside_a_file_that_was_restored_is_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("progress.json");
    fs::write(&path, "{").unwrap();
    Store::open(folder.path()).0.save(&[solved("meanwhile")]).unwrap();
    fs::copy(case("progress/format-1.json"), &path).unwrap();
    let warnings = Store::open(folder.path()).2;
    assert!(matches!(&warnings[..], [only] if only.message.contains("progress-2.json holds work")), "{warnings:?}");
}

#[test]
fn a_folder_that_cannot_be_written_is_a_clear_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let problem = Store::open(&folder.path().join("file/data")).0.save(&[solved("a")]).unwrap_err();
    assert!(problem.message.starts_with("cannot save progress in") && !problem.hints.is_empty());
}

fn json(path: &Path) -> serde_json::Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// An older file, with what later formats have added to it.
fn in_todays_format(path: &Path) -> serde_json::Value {
    let (mut file, usual) = (json(path), serde_json::json!(shaderstep::study::progress::Preferences::default()));
    file["format"] = 3.into();
    ["basics", "panes"].into_iter().for_each(|key| file["preferences"][key] = usual[key].clone());
    file
}
