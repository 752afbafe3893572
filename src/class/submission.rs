//! Matches one learner's work, a hand-in file or a folder of shaders, to the teacher's exercises. Whatever matches none
//! becomes a note.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use super::{
    HandIn,
    hand_in::{Attempt, LessonWork, normalize_name},
};
use crate::{
    diagnostic::Diagnostic,
    files,
    lesson::{Lesson, SHADER_EXTENSIONS, Step, id_of},
    study::identity::{LessonIdentity, Likeness, pair_steps},
};

/// A note names at most so many things.
const MOST_LISTED: usize = 8;

/// What one learner has handed in.
pub enum Work {
    File { path: String, bytes: Result<Vec<u8>, Diagnostic> },
    Folder { path: String, learner: String, files: Vec<FolderFile> },
}

pub struct FolderFile {
    /// `STEP.frag` or `LESSON/STEP.frag`.
    pub path: String,
    pub bytes: Result<Vec<u8>, Diagnostic>,
}

/// The exercises that are marked. Their indices are the table's columns.
pub struct Catalog<'a> {
    pub(super) exercises: Vec<(&'a Lesson, &'a Step)>,
    lessons: Vec<CatalogLesson>,
    /// The columns for each step id, in lower case.
    by_step: HashMap<String, Vec<usize>>,
}

struct CatalogLesson {
    identity: LessonIdentity,
    /// For each step that is an exercise.
    columns: Vec<Option<usize>>,
}

#[derive(Default)]
pub(super) struct Submission {
    pub name: String,
    pub path: String,
    pub notes: Vec<String>,
    /// By column. An error says why a file could not be read.
    pub attempts: BTreeMap<usize, Result<Attempt, String>>,
    /// An answer from a folder runs with the solution's other passes, as in `grade`. One from a hand-in runs with the
    /// starting code's.
    pub is_folder: bool,
}

/// A problem and its hints as one sentence.
pub(super) fn sentence(problem: &Diagnostic) -> String {
    problem.hints.iter().fold(problem.message.clone(), |words, hint| format!("{words}; {hint}")) + "."
}

pub(super) fn listed(names: &[String]) -> String {
    let shown = names[..names.len().min(MOST_LISTED)].join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

impl<'a> Catalog<'a> {
    pub fn new(lessons: &[&'a Lesson]) -> Self {
        let mut catalog = Self { exercises: Vec::new(), lessons: Vec::new(), by_step: HashMap::new() };
        for &lesson in lessons {
            let mut add = |step: &'a Step| {
                catalog.by_step.entry(step.id.to_lowercase()).or_default().push(catalog.exercises.len());
                catalog.exercises.push((lesson, step));
                catalog.exercises.len() - 1
            };
            let is_exercise = |step: &Step| step.exercise.is_some() && step.parent.is_some();
            let columns = lesson.steps.iter().map(|step| is_exercise(step).then(|| add(step))).collect();
            catalog.lessons.push(CatalogLesson { identity: LessonIdentity::of(lesson), columns });
        }
        catalog
    }

    pub fn is_empty(&self) -> bool {
        self.exercises.is_empty()
    }

    /// The stem of a shader file's name. Notepad may have added `.txt` to it.
    pub fn shader_stem(file_name: &str) -> Option<&str> {
        let name = file_name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("txt"));
        let (stem, extension) = name.map_or(file_name, |(name, _)| name).rsplit_once('.')?;
        SHADER_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
    }

    /// The exercises that a file in a learner's folder may answer. Capitals and a number in front are forgiven.
    pub fn columns_of(&self, path: &str) -> Vec<usize> {
        let (folder, file) = path.rsplit_once('/').map_or((None, path), |(folder, file)| (Some(folder), file));
        let Some(stem) = Self::shader_stem(file) else { return Vec::new() };
        let spellings = |name: &str| [name.to_lowercase(), id_of(format!("{name}.frag").as_ref()).to_lowercase()];
        let is_in_lesson = |column: &usize| {
            folder.is_none_or(|folder| spellings(folder).contains(&self.exercises[*column].0.id.to_lowercase()))
        };
        let found = spellings(stem).map(|id| self.by_step.get(&id).cloned().unwrap_or_default());
        let mut found = found.into_iter().map(|columns| Vec::from_iter(columns.into_iter().filter(is_in_lesson)));
        let found = found.find(|columns| !columns.is_empty()).unwrap_or_default();
        let exact = Vec::from_iter(found.iter().copied().filter(|&column| self.exercises[column].1.id == stem));
        if exact.is_empty() { found } else { exact }
    }

    fn column_name(&self, column: usize) -> String {
        let (lesson, step) = self.exercises[column];
        format!("{}/{}", lesson.id, step.id)
    }

    pub(super) fn match_work(&self, work: Work) -> Submission {
        match work {
            Work::Folder { path, learner, files } => self.match_folder(path, &learner, files),
            Work::File { path, bytes } => {
                let file_name = Path::new(&path).file_name().unwrap_or_default().to_string_lossy();
                let name =
                    normalize_name(file_name.split(".handin").next().unwrap_or_default().trim_end_matches(".json"));
                let mut submission = Submission { name, path: path.clone(), ..Submission::default() };
                match bytes.and_then(|bytes| HandIn::from_bytes(&path, &bytes)) {
                    Ok(hand_in) => self.match_hand_in(hand_in, &mut submission),
                    Err(problem) => submission.notes.push(format!("Nothing is marked: {}", sentence(&problem))),
                }
                submission
            }
        }
    }

    fn match_folder(&self, path: String, learner: &str, mut files: Vec<FolderFile>) -> Submission {
        let mut submission =
            Submission { name: normalize_name(learner), path, is_folder: true, ..Submission::default() };
        let mut unknown = Vec::new();
        // Of two files for one exercise, the one that names its lesson counts.
        files.sort_by_key(|file| !file.path.contains('/'));
        for FolderFile { path, bytes } in files {
            match self.columns_of(&path)[..] {
                [] => unknown.push(path),
                [column] if submission.attempts.contains_key(&column) => {
                    let name = self.column_name(column);
                    submission.notes.push(format!("{path} is not marked, as another file also answers {name}."));
                }
                [column] => {
                    let attempt = bytes.and_then(|bytes| files::decode(path, &bytes)).map(|source| Attempt {
                        code: [(self.exercises[column].1.focus.clone(), source.text().clone())].into(),
                        ..Attempt::default()
                    });
                    submission.attempts.insert(column, attempt.map_err(|problem| sentence(&problem)));
                }
                ref columns => {
                    let names = listed(&Vec::from_iter(columns.iter().map(|&column| self.column_name(column))));
                    let note = format!("{path} is not marked, as it may answer any of {names}");
                    submission.notes.push(note + "; put it in a folder named for its lesson.");
                }
            }
        }
        if !unknown.is_empty() {
            submission.notes.push(format!("Not marked, as no exercise has the name: {}.", listed(&unknown)));
        } else if submission.attempts.is_empty() && submission.notes.is_empty() {
            submission.notes.push("The folder holds no answers.".into());
        }
        submission
    }

    fn match_hand_in(&self, hand_in: HandIn, submission: &mut Submission) {
        match normalize_name(&hand_in.name) {
            name if name.is_empty() => submission.notes.push("The file holds no name, so its own is used.".into()),
            name => submission.name = name,
        }
        let is_ours = |id: &&String| self.lessons.iter().any(|lesson| lesson.identity.id == **id);
        for id in hand_in.unread.iter().filter(is_ours) {
            submission
                .notes
                .push(format!("The learner's copy of the lesson {id} had errors, so answers may be missing."));
        }
        let (total, mut others) = (hand_in.lessons.len(), Vec::new());
        for work in hand_in.lessons {
            match self.lesson_like(&work.lesson) {
                Some(lesson) => match_lesson(work, lesson, submission),
                None => others.push(work.lesson.id),
            }
        }
        match others.len() {
            0 if total == 0 => submission.notes.push("The file holds no answers.".into()),
            // A hand-in covers a whole course, of which one lesson is often marked.
            count if count < total => {}
            _ => submission.notes.push(format!("The file holds work on other lessons only: {}.", listed(&others))),
        }
    }

    /// The lesson of that id or, if its file has another name, of that content.
    fn lesson_like(&self, theirs: &LessonIdentity) -> Option<&CatalogLesson> {
        let rank = |lesson: &CatalogLesson| (lesson.identity.likeness(theirs), lesson.identity.id == theirs.id);
        let best = self.lessons.iter().rev().max_by_key(|lesson| rank(lesson));
        best.filter(|lesson| rank(lesson) > (Likeness::Different, false))
    }
}

fn match_lesson(mut work: LessonWork, lesson: &CatalogLesson, submission: &mut Submission) {
    let (ours, theirs) = (&lesson.identity.steps, &work.lesson.steps);
    let (mut changed, mut gone, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
    for (pair, old) in pair_steps(theirs, ours).into_iter().zip(theirs) {
        let Some(attempt) = work.exercises.remove(&old.id) else { continue };
        match pair.and_then(|index| Some((&ours[index], lesson.columns[index]?))) {
            Some((new, column)) if submission.attempts.contains_key(&column) => repeated.push(new.id.clone()),
            Some((new, column)) => {
                changed.extend(((old.code, old.start) != (new.code, new.start)).then(|| new.id.clone()));
                submission.attempts.insert(column, Ok(attempt));
            }
            None => gone.extend((!attempt.code.is_empty()).then(|| old.id.clone())),
        }
    }
    gone.extend(work.exercises.into_keys());
    let id = &lesson.identity.id;
    if !repeated.is_empty() {
        let names = listed(&repeated);
        submission
            .notes
            .push(format!("The file holds the lesson {id} twice. The first answer is marked for: {names}."));
    }
    if theirs != ours || !gone.is_empty() {
        let mut note = format!("The work was done on another version of the lesson {id}, and is marked against yours.");
        if !changed.is_empty() {
            note += &format!(" The starting code or the goal differs in: {}.", listed(&changed));
        }
        if !gone.is_empty() {
            note += &format!(" Not marked, as yours has no such exercise: {}.", listed(&gone));
        }
        submission.notes.push(note);
    }
}
