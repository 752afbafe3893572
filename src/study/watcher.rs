//! Reads a course's lessons on a thread of its own, and again whenever one is saved.
//! File events make that immediate; a look at the files' times catches saves that send none.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::{Duration, SystemTime},
};

use notify::{
    EventKind, RecursiveMode, Watcher as _,
    event::{AccessKind, AccessMode},
};

use super::course_item::CourseItem;
use crate::lesson::Course;

const POLL_INTERVAL: Duration = Duration::from_millis(400);
/// The delays between retries. An editor that truncates or renames leaves the file empty or missing for a moment.
const SETTLE_TIMES: [Duration; 3] = [Duration::from_millis(5), Duration::from_millis(30), Duration::from_millis(120)];
/// Some file systems keep times in steps of two seconds, so a file this young is read whatever its time says.
const COARSE_TIME: Duration = Duration::from_secs(3);

/// How saves are noticed. Each way can be used alone, so that a test of one is not passed by the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WatchMode {
    /// File events, and polling for the saves that send none.
    EventsAndPolling,
    /// Polling alone.
    Polling,
    /// File events alone.
    Events,
}

enum Signal {
    Touched(Vec<PathBuf>),
    Stop,
}

/// Watches until it is dropped.
pub struct Watcher(mpsc::Sender<Signal>);

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Signal::Stop);
    }
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|data| Some((data.modified().ok()?, data.len())))
}

impl Watcher {
    /// `deliver` gets all the lessons once they have been read, and again after each change.
    pub fn start(course: Course, events: WatchMode, deliver: impl Fn(Vec<CourseItem>) + Send + 'static) -> Self {
        let (sender, signals) = mpsc::channel();
        let touched = sender.clone();
        thread::spawn(move || {
            let is_on_disk = course.entries[0].path().is_some();
            let _events = (is_on_disk && events != WatchMode::Polling).then(|| listen(&course, touched));
            let mut reader = CourseReader { course, known: HashMap::new(), listed_items: Vec::new() };
            let mut touched = Vec::new();
            let timeout = if is_on_disk && events != WatchMode::Events { POLL_INTERVAL } else { Duration::MAX };
            loop {
                if let Some(items) = reader.changed_items(&touched) {
                    deliver(items);
                }
                touched = match signals.recv_timeout(timeout) {
                    Ok(Signal::Touched(paths)) => paths,
                    Err(mpsc::RecvTimeoutError::Timeout) => Vec::new(),
                    Ok(Signal::Stop) | Err(_) => return,
                };
            }
        });
        Self(sender)
    }
}

/// Watches folders and not files, because an editor that saves by renaming replaces the watched file.
fn listen(course: &Course, touched: mpsc::Sender<Signal>) -> Option<notify::RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_write = |event: &notify::Event| {
            !event.kind.is_access() || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
        };
        if let Some(event) = event.ok().filter(is_write) {
            _ = touched.send(Signal::Touched(event.paths));
        }
    })
    .ok()?;
    let files = course.entries.iter().filter_map(|entry| entry.path()?.canonicalize().ok());
    for folder in files.filter_map(|file| Some(file.parent()?.to_owned())).collect::<BTreeSet<_>>() {
        _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
    }
    Some(watcher)
}

/// A lesson, and the stamps that its files had when it was read.
struct LastRead {
    stamps: Vec<Stamp>,
    item: CourseItem,
}

struct CourseReader {
    course: Course,
    known: HashMap<String, LastRead>,
    listed_items: Vec<CourseItem>,
}

impl CourseReader {
    fn changed_items(&mut self, touched: &[PathBuf]) -> Option<Vec<CourseItem>> {
        let mut changed = self.listed_items.is_empty();
        if let Some(mut listed) = self.course.folder.as_deref().and_then(|folder| Course::folder(folder).ok()) {
            listed.entries.iter_mut().for_each(|entry| entry.assets = self.course.entries[0].assets.clone());
            changed |= listed.entries != self.course.entries;
            self.course = listed;
        }
        if changed {
            self.listed_items = CourseItem::all_unread(&self.course);
        }
        for item in &self.listed_items {
            let (path, old) = (item.entry.path(), self.known.get(&item.key).filter(|old| old.item.entry == item.entry));
            // Its own file, and those that it named when it was last read.
            let assets = old.and_then(|old| old.item.opened.as_ref()).map(|opened| &opened.lesson.assets);
            let named = assets.iter().flat_map(|assets| assets.files.keys().filter_map(|name| assets.path_of(name)));
            let paths = Vec::from_iter(path.map(Path::to_owned).into_iter().chain(named));
            let now = Vec::from_iter(paths.iter().map(|path| stamp(path)));
            let is_young = now.iter().flatten().any(|(time, _)| time.elapsed().is_ok_and(|age| age < COARSE_TIME));
            let is_touched = paths.iter().any(|path| touched.iter().any(|other| other.file_name() == path.file_name()));
            let is_same_text = |old: &CourseItem| {
                let text = path.filter(|_| paths.len() == 1).and_then(|path| crate::files::read(path).ok());
                old.opened.as_ref().zip(text).is_some_and(|(opened, text)| opened.lesson.source.text() == text.text())
            };
            if old.is_some_and(|old| old.stamps == now && (!(is_young || is_touched) || is_same_text(&old.item))) {
                continue;
            }
            let mut new = item.read();
            let is_whole = |item: &CourseItem| {
                item.problems.is_empty()
                    && item.opened.as_ref().is_some_and(|opened| !opened.lesson.source.text().is_empty())
            };
            for pause in SETTLE_TIMES.into_iter().filter(|_| old.is_some_and(|old| is_whole(&old.item))) {
                if !is_whole(&new) {
                    thread::sleep(pause);
                    new = item.read();
                }
            }
            let text = |item: &CourseItem| {
                item.opened.as_ref().map(|opened| (opened.lesson.source.text().clone(), opened.lesson.assets.clone()))
            };
            changed |= old.is_none_or(|old| text(&old.item) != text(&new) || old.item.problems != new.problems);
            self.known.insert(item.key.clone(), LastRead { stamps: now, item: new });
        }
        changed.then(|| {
            self.listed_items.iter().filter_map(|item| Some(self.known.get(&item.key)?.item.clone())).collect()
        })
    }
}
