//! A lesson on the shelf: where it comes from, and what its sliders share between steps.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use super::{Present, follow::split_key, identity::Identity, progress::Progress};
use crate::{
    diagnostic::Diagnostic,
    engine::Sketch,
    files,
    gpu::Settings,
    lesson::{BUILT_IN, Course, CourseEntry, Lesson, Origin, Step, id_of},
};

#[derive(Clone, Debug)]
pub struct Book {
    pub entry: CourseEntry,
    /// What its progress is saved under.
    pub key: String,
    /// The last state that loaded. With neither this nor problems, it has not been read yet.
    pub opened: Option<Arc<Opened>>,
    pub problems: Vec<Diagnostic>,
    /// Whether `opened` is from before the file got those problems. If not, it only lacks the steps that have them.
    pub is_stale: bool,
}

/// The folder's real path, and the file's own name: a file that is replaced or missing keeps its key.
fn real(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(whole.file_name()).map_or(whole.clone(), |(folder, name)| folder.join(name)).display().to_string()
}

/// What the place in a course is saved under.
pub fn course_key(course: &Course) -> String {
    match &course.entries[0].origin {
        Origin::Text { collection, .. } => collection.to_string(),
        Origin::File(path) => real(course.folder.as_deref().unwrap_or(path)),
    }
}

/// Looks on disk for the lessons that have progress, and reads those that share an id with one on the shelf.
pub fn survey(progress: &Progress, shelf: &[Book]) -> Present {
    let is_there = |(key, is_identified): &(&String, bool)| {
        let (folder, id) = split_key(key);
        // A key of format 1 names no file, as it lacks the file's number.
        let is_elsewhere = || {
            shelf.iter().any(|book| book.entry.id == id && split_key(&book.key).0 != folder)
                && Course::files_in(folder.as_ref(), |path| id_of(path) == id).is_ok_and(|found| !found.is_empty())
        };
        // What is at an address cannot be looked up, so it counts as still there.
        key.starts_with(BUILT_IN)
            || key.contains("://")
            || Path::new(key).is_file()
            || (!is_identified && is_elsewhere())
    };
    let recorded = progress.lessons.iter().map(|(key, record)| (key, record.identity.is_some()));
    let mut present: Present = recorded.filter(is_there).map(|(key, _)| (key.clone(), None)).collect();
    let Some(first) = shelf.first().filter(|book| book.entry.path().is_some()).map(|book| Path::new(&book.key)) else {
        return present;
    };
    let ids: BTreeSet<_> = shelf.iter().map(|book| &book.entry.id).collect();
    let is_wanted = |path: &Path| files::extension(path) == files::extension(first) && ids.contains(&id_of(path));
    let beside = first.parent().and_then(|folder| Course::files_in(folder, is_wanted).ok()).unwrap_or_default();
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    beside.iter().for_each(|path| by_id.entry(id_of(path)).or_default().push(path));
    for path in by_id.into_values().filter(|namesakes| namesakes.len() > 1).flatten() {
        present.insert(real(path), CourseEntry::file(path).load().lesson.as_ref().map(Identity::of));
    }
    present
}

impl Book {
    pub fn all_unread(course: &Course) -> Vec<Self> {
        let unread = |entry: &CourseEntry| {
            let key = match &entry.origin {
                Origin::Text { collection, .. } if **collection == *BUILT_IN => format!("{BUILT_IN}:{}", entry.id),
                Origin::Text { collection, name, .. } => format!("{collection}/{name}"),
                Origin::File(path) => real(path),
            };
            Self { entry: entry.clone(), key, opened: None, problems: Vec::new(), is_stale: false }
        };
        course.entries.iter().map(unread).collect()
    }

    pub fn read(&self) -> Self {
        let (opened, problems) = match self.entry.load().usable() {
            Ok((lesson, problems)) => (Some(Arc::new(Opened::new(lesson))), problems),
            Err(problems) => (None, problems),
        };
        Self { entry: self.entry.clone(), key: self.key.clone(), opened, problems, is_stale: false }
    }

    pub fn title(&self) -> &str {
        self.opened.as_ref().map_or(&self.entry.id, |opened| &opened.lesson.title)
    }
}

#[derive(Debug)]
pub struct Opened {
    pub lesson: Lesson,
    pub identity: Identity,
    /// For each step and param: the step that last changed its number.
    anchors: Vec<BTreeMap<String, usize>>,
    /// Each param's row among the sliders. It is the same on every step, so no slider jumps.
    rows: BTreeMap<String, usize>,
}

impl Opened {
    pub fn new(lesson: Lesson) -> Self {
        let (mut values, mut anchors) = (Vec::<Settings>::new(), Vec::<BTreeMap<String, usize>>::new());
        for (index, step) in lesson.steps.iter().enumerate().filter(|_| !lesson.params.is_empty()) {
            let own = Sketch::of_step(&lesson, step, &Settings::new()).settings();
            let anchor = |(name, value): (&String, &Vec<f32>)| {
                let unchanged = step.parent.filter(|&parent| values[parent].get(name) == Some(value));
                (name.clone(), unchanged.map_or(index, |parent| anchors[parent][name]))
            };
            anchors.push(own.iter().map(anchor).collect());
            values.push(own);
        }
        let mut rows = BTreeMap::<String, usize>::new();
        for name in lesson.params.keys() {
            let beside = values.iter().filter(|step| step.contains_key(name)).flat_map(|step| step.keys());
            let taken: BTreeSet<_> = beside.filter_map(|other| rows.get(other).copied()).collect();
            rows.insert(name.clone(), (0..).find(|row| !taken.contains(row)).unwrap_or(0));
        }
        Self { identity: Identity::of(&lesson), lesson, anchors, rows }
    }

    /// The step under which a slider's value is kept: all the steps that share the number share the value.
    pub fn anchor(&self, step: usize, name: &str) -> &Step {
        &self.lesson.steps[self.anchors.get(step).and_then(|anchors| anchors.get(name)).copied().unwrap_or(step)]
    }

    pub fn row(&self, name: &str) -> Option<usize> {
        self.rows.get(name).copied()
    }

    pub fn row_count(&self) -> usize {
        self.rows.values().max().map_or(0, |last| last + 1)
    }
}
