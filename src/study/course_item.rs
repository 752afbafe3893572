//! One lesson of a course: its file, the key of its progress, and the result of loading it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use super::{
    follow::{ExistingLessons, split_key},
    identity::LessonIdentity,
    opened_lesson::OpenedLesson,
    progress::Progress,
};
use crate::{
    diagnostic::Diagnostic,
    files,
    lesson::{BUILT_IN, Course, CourseEntry, Origin, id_of},
};

#[derive(Clone, Debug)]
pub struct CourseItem {
    pub entry: CourseEntry,
    /// What its progress is saved under.
    pub key: String,
    /// The last version that loaded. If there is none and no problems either, the file has not been read yet.
    pub opened: Option<Arc<OpenedLesson>>,
    pub problems: Vec<Diagnostic>,
    /// Whether `opened` is older than those problems. If not, it is the current file without its faulty steps.
    pub is_stale: bool,
}

/// Canonicalises the folder but not the file, so that a file that is replaced or missing keeps its key.
fn real(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(whole.file_name()).map_or(whole.clone(), |(folder, name)| folder.join(name)).display().to_string()
}

/// The key under which the learner's position in a course is saved.
pub fn course_key(course: &Course) -> String {
    match &course.entries[0].origin {
        Origin::Text { collection, .. } => collection.to_string(),
        Origin::File(path) => real(course.folder.as_deref().unwrap_or(path)),
    }
}

/// Finds which of the lessons that have progress still exist, and loads those that share an id with one of `items`.
pub fn existing_lessons(progress: &Progress, items: &[CourseItem]) -> ExistingLessons {
    let is_there = |(key, is_identified): &(&String, bool)| {
        let (folder, id) = split_key(key);
        // A key of format 1 names no file, as it lacks the file's number.
        let is_elsewhere = || {
            items.iter().any(|item| item.entry.id == id && split_key(&item.key).0 != folder)
                && Course::files_in(folder.as_ref(), |path| id_of(path) == id).is_ok_and(|found| !found.is_empty())
        };
        // A URL cannot be checked, so its lesson counts as still there.
        key.starts_with(BUILT_IN)
            || key.contains("://")
            || Path::new(key).is_file()
            || (!is_identified && is_elsewhere())
    };
    let recorded = progress.lessons.iter().map(|(key, record)| (key, record.identity.is_some()));
    let mut existing: ExistingLessons = recorded.filter(is_there).map(|(key, _)| (key.clone(), None)).collect();
    let Some(first) = items.first().filter(|item| item.entry.path().is_some()).map(|item| Path::new(&item.key)) else {
        return existing;
    };
    let ids: BTreeSet<_> = items.iter().map(|item| &item.entry.id).collect();
    let is_wanted = |path: &Path| files::extension(path) == files::extension(first) && ids.contains(&id_of(path));
    let beside = first.parent().and_then(|folder| Course::files_in(folder, is_wanted).ok()).unwrap_or_default();
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    beside.iter().for_each(|path| by_id.entry(id_of(path)).or_default().push(path));
    for path in by_id.into_values().filter(|namesakes| namesakes.len() > 1).flatten() {
        existing.insert(real(path), CourseEntry::file(path).load().lesson.as_ref().map(LessonIdentity::of));
    }
    existing
}

impl CourseItem {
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
            Ok((lesson, problems)) => (Some(Arc::new(OpenedLesson::new(lesson))), problems),
            Err(problems) => (None, problems),
        };
        Self { entry: self.entry.clone(), key: self.key.clone(), opened, problems, is_stale: false }
    }

    pub fn title(&self) -> &str {
        self.opened.as_ref().map_or(&self.entry.id, |opened| &opened.lesson.title)
    }
}
