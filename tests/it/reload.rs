//! Every way of saving a file is noticed, with and without the system's file events.

use std::{fs, io::Write, path::Path, sync::mpsc, time::Duration};

use shaderstep::{
    lesson::Course,
    study::{
        CourseItem,
        watcher::{WatchMode, Watcher},
    },
};

use crate::study::lesson;

fn ids(item: &CourseItem) -> Vec<&str> {
    item.opened.iter().flat_map(|opened| &opened.lesson.steps).map(|step| step.id.as_str()).collect()
}

fn notices_every_save(events: WatchMode) {
    let folder = tempfile::tempdir().unwrap();
    let (path, beside) = (folder.path().join("1-a.toml"), folder.path().join(".a.swap"));
    fs::write(&path, lesson(&["zero"])).unwrap();
    let (sender, reloads) = mpsc::channel();
    let _watcher =
        Watcher::start(Course::folder(folder.path()).unwrap(), events, move |items| drop(sender.send(items)));
    let wait_for = |wanted: &dyn Fn(&[CourseItem]) -> bool| {
        while !wanted(&reloads.recv_timeout(Duration::from_secs(60)).unwrap()) {}
    };
    wait_for(&|items| ids(&items[0]) == ["zero"]);

    type Save<'a> = &'a dyn Fn(&Path, &str);
    let ways: [(&str, Save); 5] = [
        ("over", &|path, text| fs::write(path, text).unwrap()),
        ("move", &|path, text| fs::write(&beside, text).and_then(|()| fs::rename(&beside, path)).unwrap()),
        ("back", &|path, text| fs::rename(path, &beside).and_then(|()| fs::write(path, text)).unwrap()),
        ("slow", &|path, text| {
            let mut file = fs::File::create(path).unwrap();
            std::thread::sleep(Duration::from_millis(60));
            file.write_all(text.as_bytes()).unwrap();
        }),
        // The same length and the same time, as on a file system with coarse times.
        ("same", &|path, text| {
            let time = path.metadata().unwrap().modified().unwrap();
            fs::write(path, text).unwrap();
            fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        }),
    ];
    for (id, save) in ways {
        save(&path, &lesson(&[id]));
        wait_for(&|items| ids(&items[0]) == [id]);
    }
    fs::write(&path, "format = ").unwrap();
    wait_for(&|items| items[0].problems.iter().any(|problem| problem.message.contains("TOML")));
    fs::write(folder.path().join("0-new.toml"), lesson(&["first"])).unwrap();
    wait_for(&|items| items.len() == 2 && ids(&items[0]) == ["first"]);
}

#[test]
fn with_file_events_and_no_polling() {
    notices_every_save(WatchMode::Events);
}

#[test]
fn on_a_file_system_that_sends_none() {
    notices_every_save(WatchMode::Polling);
}
