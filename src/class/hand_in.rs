//! The one file that a learner hands in: a name, the code of each answer, and the help that was taken.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::Diagnostic,
    engine::{Edited, Sketch, step_keeps_slider},
    files,
    gpu::Settings,
    project::shadertoy,
    study::{CourseItem, OpenedLesson, Study, identity::LessonIdentity, progress::Progress},
};

const KIND: &str = "shaderstep hand-in";
const FORMAT: u64 = 1;
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    /// Written first, so that a truncated file is still recognised.
    kind: String,
    format: u64,
    pub name: String,
    /// The lessons in which the learner did something.
    pub(super) lessons: Vec<LessonWork>,
    /// The ids of the lessons that have progress and could not be read, so that their answers are missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LessonWork {
    /// By the step's id.
    pub exercises: BTreeMap<String, Attempt>,
    /// The lesson as the learner had it.
    pub lesson: LessonIdentity,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Attempt {
    /// The files that differ from the starting code. Empty if there is no answer.
    pub code: Edited,
    pub hints: usize,
    pub saw_solution: bool,
    /// Whether it was ever solved. That earns no mark, and only explains an answer that was changed afterwards.
    pub was_solved: bool,
}

/// Puts a name on one line, and cuts it to a length that a table can hold.
pub(super) fn normalize_name(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ").chars().take(LONGEST_NAME).collect()
}

impl HandIn {
    /// The work on every exercise of the study's course.
    pub fn collect(name: &str, study: &Study) -> Self {
        Self::of_books(name, study.course_items(), study.progress())
    }

    pub fn of_books(name: &str, books: &[CourseItem], progress: &Progress) -> Self {
        let (mut lessons, mut unread) = (Vec::new(), Vec::new());
        for book in books.iter().filter(|book| progress.lessons.contains_key(&book.key)) {
            let Some(opened) = book.opened.clone().or_else(|| book.read().opened) else {
                unread.push(book.entry.id.clone());
                continue;
            };
            let attempts = opened.lesson.steps.iter().enumerate().filter_map(|(index, step)| {
                let attempt = attempt(&opened, index, &book.key, progress)?;
                (attempt != Attempt::default()).then(|| (step.id.clone(), attempt))
            });
            let exercises = BTreeMap::from_iter(attempts);
            if !exercises.is_empty() {
                lessons.push(LessonWork { exercises, lesson: opened.identity.clone() });
            }
            let has_draft = |id: &String| !progress.step(&book.key, id).drafts.is_empty();
            unread.extend(opened.lesson.unbuilt.iter().any(has_draft).then(|| book.entry.id.clone()));
        }
        Self { kind: KIND.into(), format: FORMAT, name: normalize_name(name), lessons, unread }
    }

    pub fn file_name(&self) -> String {
        let stem = files::safe_name(&self.name);
        format!("{}.handin.json", Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("work"))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_string_pretty(self).expect("every key is a string");
        (json + "\n").into_bytes()
    }

    /// How many exercises have code of the learner's own.
    pub fn answers(&self) -> usize {
        self.attempts().filter(|attempt| !attempt.code.is_empty()).count()
    }

    /// `LESSON/STEP` of each exercise that was solved, and whose code was then reset.
    pub fn lost_answers(&self) -> Vec<String> {
        let lost = |work: &LessonWork| {
            let lost = work.exercises.iter().filter(|(_, attempt)| attempt.was_solved && attempt.code.is_empty());
            Vec::from_iter(lost.map(|(step, _)| format!("{}/{step}", work.lesson.id)))
        };
        self.lessons.iter().flat_map(lost).collect()
    }

    fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.lessons.iter().flat_map(|work| work.exercises.values())
    }

    /// Whether a file is a hand-in, by its content or, in case that is damaged, by its name. Browsers and school
    /// systems add prefixes and suffixes to the name.
    pub fn is_one(file_name: &str, bytes: &[u8]) -> bool {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name).to_lowercase();
        let is_named = name.split_once("handin").is_some_and(|(before, after)| {
            (before.ends_with('.') && after.is_empty()) || (after.contains("json") && !after.starts_with('g'))
        });
        (text.trim_start().starts_with('{') && text.contains(&format!("\"{KIND}\"")))
            || (is_named && !shadertoy::is_one(&text))
    }

    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |fault: &str, hint: &str| Diagnostic::error(format!("{file_name} {fault}")).hint(hint);
        let again = "ask for it again, made with Hand in";
        let damaged = |error: serde_json::Error| refuse(&format!("is damaged ({error})"), again);
        let source = files::decode(file_name.into(), bytes).map_err(|mut problem| {
            let is_zip = problem.message.contains("zip archive");
            problem.message = problem.message.replace("a shader or a lesson", "a hand-in file");
            problem.hints = vec![if is_zip { "unpack it, and mark what it holds" } else { again }.into()];
            problem
        })?;
        let text = source.text().trim_end();
        if text.is_empty() {
            return Err(refuse("is empty", again));
        }
        if text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(bytes).is_err() {
            return Err(refuse("is damaged (some of its letters are not UTF-8)", again));
        }
        if !text.trim_start().starts_with('{') {
            return Err(refuse("is not a hand-in file, or is damaged", again));
        }
        let json = files::parse_json(text).map_err(damaged)?;
        match json["format"].as_u64() {
            _ if json["kind"] != KIND && json["preferences"].is_object() => {
                Err(refuse("is a progress file, not a hand-in file", again))
            }
            _ if json["kind"] != KIND => Err(refuse("is not a hand-in file", again)),
            Some(format) if format > FORMAT => {
                Err(refuse(&format!("is from a newer shaderstep (format {format})"), "update shaderstep to mark it"))
            }
            _ => serde_json::from_str(text).map_err(damaged),
        }
    }
}

/// An exercise as the learner sees it, even with exercises switched off for now. Nothing for another step.
fn attempt(opened: &OpenedLesson, index: usize, key: &str, progress: &Progress) -> Option<Attempt> {
    let (lesson, step) = (&opened.lesson, &opened.lesson.steps[index]);
    let parent = lesson.parent_of(step).filter(|_| step.exercise.is_some())?;
    let record = progress.step(key, &step.id);
    let drafts = record.drafts.iter().filter(|(sheet, _)| sheet.is_attempt());
    let mut code: Edited = drafts.map(|(sheet, draft)| (sheet.file().into(), draft.text.as_str().into())).collect();

    // Where the exercise is to change a number, the answer is in a slider's record, and there may be no draft.
    if !record.sliders.is_empty() {
        let parts = step.starting_parts(parent);
        let sketch = |code: &Edited, settings: &Settings| {
            Sketch::of_parts(&parts, code, &lesson.assets, &lesson.params, settings)
        };
        let (start, goal) = (sketch(&Edited::new(), &Settings::new()), Sketch::of_step(lesson, step, &Settings::new()));
        let (before, after) = (start.settings(), goal.settings());
        let asked = record.sliders.iter().filter(|(name, slider)| {
            !step_keeps_slider(name, &before, &after) && before.get(*name).is_none_or(|value| slider.applies_to(value))
        });
        let settings = Settings::from_iter(asked.map(|(name, slider)| (name.clone(), slider.value.clone())));
        let (unmoved, moved) = (sketch(&code, &Settings::new()), sketch(&code, &settings));
        let changed = moved.files().into_iter().filter(|(name, text)| unmoved.text_of(name) != Some(text));
        code.extend(changed.map(|(name, text)| (name.to_owned(), text.clone())));
    }
    Some(Attempt { code, hints: record.hints, saw_solution: record.saw_solution, was_solved: record.solved })
}
