//! What is remembered of a learner, by lesson key and step id, and the changes that can be made to it.
//! The same change is applied in memory and to the file, so two windows merge their work.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::identity::{LessonIdentity, StepIdentity, checksum};
use crate::{
    diagnostic::{Diagnostic, Source},
    project::{IMAGE, shadertoy},
};

/// The version of the progress file. Format 2 added the identities, and put a file's number into its key.
/// Format 3 only added fields.
pub const FORMAT: u32 = 3;
const MOST_RECENT: usize = 12;

/// Code that has lost the graphics device this often is not drawn. Once may be chance.
const MOST_LOSSES: u8 = 2;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    pub preferences: Preferences,
    /// For each course, the key of the lesson that was open last.
    pub courses: BTreeMap<String, String>,
    pub lessons: BTreeMap<String, LessonRecord>,
    /// How often the graphics device was lost over each code, by its checksum.
    #[serde(skip_serializing_if = "is_default")]
    pub losses: BTreeMap<u32, u8>,
    /// The files and folders that were opened last, the newest first.
    #[serde(skip_serializing_if = "is_default")]
    pub recent: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub exercises: bool,
    pub diff: bool,
    /// Whether the asides for people who have never programmed are open.
    pub basics: bool,
    pub panes: Panes,
    pub theme: Theme,
    pub zoom: f32,
    /// In logical pixels.
    pub window: [u32; 2],
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            exercises: true,
            diff: true,
            basics: true,
            panes: Panes::default(),
            theme: Theme::System,
            zoom: 1.0,
            window: [1280, 720],
        }
    }
}

/// How a wide window is divided. The picture takes what the text and the code leave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panes {
    pub text: Pane,
    pub code: Pane,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pane {
    /// Of the window's width.
    pub share: f32,
    pub is_folded: bool,
}

impl Default for Panes {
    fn default() -> Self {
        Self { text: Pane { share: 0.24, is_folded: false }, code: Pane { share: 0.375, is_folded: false } }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LessonRecord {
    /// The id of the step that was open last.
    pub place: Option<String>,
    pub steps: BTreeMap<String, StepRecord>,
    /// The lesson as it was when it was last read.
    #[serde(skip_serializing_if = "is_default")]
    pub identity: Option<LessonIdentity>,
    /// The steps that have a record, and that the lesson no longer has.
    #[serde(skip_serializing_if = "is_default")]
    pub lost: Vec<StepIdentity>,
    /// The keys of the records that this one began as a copy of. Their work is the older.
    #[serde(skip_serializing_if = "is_default")]
    pub copy_of: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepRecord {
    #[serde(skip_serializing_if = "is_default")]
    pub seen: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub solved: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hints: usize,
    /// Whether the solution was shown before the exercise was solved. No reset of the step forgets it.
    #[serde(skip_serializing_if = "is_default")]
    pub saw_solution: bool,
    /// In a prediction, the index of the picture that was picked.
    #[serde(skip_serializing_if = "is_default")]
    pub picked: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub sliders: BTreeMap<String, SliderRecord>,
    #[serde(skip_serializing_if = "is_default")]
    pub drafts: BTreeMap<DraftKey, CodeDraft>,
    /// Versions of the code that lost to another, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub set_aside: Vec<String>,
}

/// An exercise has two texts to edit: the attempt, and the solved step that readers see. So has each further file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum DraftKey {
    Code,
    Attempt,
    File { name: String, is_attempt: bool },
}

impl DraftKey {
    pub fn of(file: &str, is_attempt: bool) -> Self {
        match (file, is_attempt) {
            (IMAGE, false) => Self::Code,
            (IMAGE, true) => Self::Attempt,
            _ => Self::File { name: file.into(), is_attempt },
        }
    }

    pub fn file(&self) -> &str {
        if let Self::File { name, .. } = self { name } else { IMAGE }
    }

    pub fn is_attempt(&self) -> bool {
        matches!(self, Self::Attempt | Self::File { is_attempt: true, .. })
    }
}

/// `code` or `attempt`, and for another file than the image a colon and its name.
impl From<DraftKey> for String {
    fn from(draft_key: DraftKey) -> Self {
        let kind = if draft_key.is_attempt() { "attempt" } else { "code" };
        if draft_key.file() == IMAGE { kind.into() } else { format!("{kind}:{}", draft_key.file()) }
    }
}

impl TryFrom<String> for DraftKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        match key.split_once(':').unwrap_or((&key, IMAGE)) {
            (kind @ ("code" | "attempt"), file) => Ok(Self::of(file, kind == "attempt")),
            _ => Err(format!("unknown kind of draft `{key}`")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeDraft {
    pub text: String,
    /// The code that it was made from.
    pub base: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SliderRecord {
    pub value: Vec<f32>,
    /// The lesson's value at the time.
    pub written: Vec<f32>,
}

#[derive(Clone, Debug)]
pub enum ProgressChange {
    Visit {
        course: String,
        lesson: String,
        step: String,
    },
    Step {
        lesson: String,
        step: String,
        change: StepChange,
    },
    ResetLesson {
        lesson: String,
    },
    ResetEverything,
    SetPreferences(Preferences),
    /// Notes what a lesson is like now. Records follow the steps whose ids have changed.
    Identify {
        lesson: String,
        identity: LessonIdentity,
    },
    /// A lesson has a new key. What that key already holds is joined to its record.
    Move {
        from: String,
        to: String,
    },
    /// The same, for a lesson that is still at its old key too.
    Copy {
        from: String,
        to: String,
    },
    /// Folds in another progress file. Nothing of either is lost, and the preferences stay.
    Merge(Progress),
    /// Counts a lost device against the code with this checksum.
    CountDeviceLoss(u32),
    ClearDeviceLosses(u32),
    /// Puts a path at the head of the recent ones.
    AddToRecent(String),
}

#[derive(Clone, Debug)]
pub enum StepChange {
    Solved,
    Unsolved,
    Hints(usize),
    SawSolution,
    Picked(usize),
    Slider {
        name: String,
        record: Option<SliderRecord>,
    },
    /// `replaces` is the draft that this window knew. Any other, from another window, is set aside.
    Draft {
        draft_key: DraftKey,
        draft: Option<CodeDraft>,
        replaces: Option<String>,
    },
    SetAside(String),
    DropAside(String),
}

impl Progress {
    /// Reads a progress file of any format so far. The error goes on from "the progress file".
    pub fn from_json(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error: serde_json::Error| format!("is damaged ({error})");
        let mut json: serde_json::Map<_, _> = serde_json::from_slice(bytes).map_err(damaged)?;
        match json.remove("format").and_then(|format| format.as_u64()) {
            Some(format) if format > u64::from(FORMAT) => Err(format!("is from a newer shaderstep (format {format})")),
            // A record of format 1 gets its identity and its new key when its lesson is next read.
            Some(1..) => serde_json::from_value(json.into()).map_err(damaged),
            _ => Err("is damaged (it states no format)".into()),
        }
    }

    /// The progress in a file that a learner has chosen. Nothing for a file of another kind.
    pub fn from_file(file: &Source) -> Option<Result<Self, Diagnostic>> {
        let refuse = |reason| {
            Diagnostic::error(format!("the progress file {} {reason}", file.name()))
                .hint("save it again, with Save progress in the menu")
        };
        let is_json = file.text().trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        (is_json && !shadertoy::is_one(file.text())).then(|| Self::from_json(file.text().as_bytes()).map_err(refuse))
    }

    pub fn to_json(&self) -> String {
        let mut json = serde_json::json!(self);
        json["format"] = FORMAT.into();
        format!("{json:#}\n")
    }

    pub fn step(&self, lesson: &str, step: &str) -> &StepRecord {
        static UNTOUCHED: std::sync::LazyLock<StepRecord> = std::sync::LazyLock::new(StepRecord::default);
        self.lessons.get(lesson).and_then(|lesson| lesson.steps.get(step)).unwrap_or(&UNTOUCHED)
    }

    /// Whether this code has lost the graphics device so often that it must not be drawn.
    pub fn is_blocked(&self, code: &str) -> bool {
        !self.losses.is_empty() && self.losses.get(&checksum(code)).is_some_and(|&losses| losses >= MOST_LOSSES)
    }

    pub fn apply(&mut self, change: &ProgressChange) {
        match change.clone() {
            ProgressChange::Visit { course, lesson, step } => {
                self.courses.insert(course, lesson.clone());
                let record = self.lessons.entry(lesson).or_default();
                record.place = Some(step.clone());
                record.steps.entry(step).or_default().seen = true;
            }
            ProgressChange::Step { lesson, step, change } => {
                self.lessons.entry(lesson).or_default().steps.entry(step).or_default().apply(change)
            }
            ProgressChange::ResetLesson { lesson } => {
                // Without its identity it would count as new, and take the progress of a copy again.
                let LessonRecord { identity, copy_of, .. } = self.lessons.remove(&lesson).unwrap_or_default();
                self.lessons.insert(lesson, LessonRecord { identity, copy_of, ..LessonRecord::default() });
            }
            ProgressChange::ResetEverything => *self = Self { preferences: self.preferences, ..Self::default() },
            ProgressChange::SetPreferences(preferences) => self.preferences = preferences,
            ProgressChange::Identify { lesson, identity } => self.lessons.entry(lesson).or_default().identify(identity),
            ProgressChange::Move { from, to } => {
                self.courses.values_mut().filter(|last| **last == from).for_each(|last| last.clone_from(&to));
                let record = self.lessons.remove(&from);
                self.file_under(to, record);
            }
            ProgressChange::Copy { from, to } => {
                let mut record = self.lessons.get(&from).cloned();
                record.iter_mut().for_each(|record| _ = record.copy_of.insert(from.clone()));
                self.file_under(to, record);
            }
            ProgressChange::Merge(other) => self.merge(other),
            ProgressChange::CountDeviceLoss(code) => {
                let losses = self.losses.entry(code).or_default();
                *losses = losses.saturating_add(1);
            }
            ProgressChange::ClearDeviceLosses(code) => drop(self.losses.remove(&code)),
            ProgressChange::AddToRecent(path) => {
                self.recent.retain(|old| *old != path);
                self.recent.insert(0, path);
                self.recent.truncate(MOST_RECENT);
            }
        }
    }

    fn file_under(&mut self, key: String, record: Option<LessonRecord>) {
        let Some(mut record) = record else { return };
        let is_later = record.copy_of.remove(&key);
        if let Some(mut other) = self.lessons.remove(&key) {
            // Where drafts compete, the later stays in front.
            if !is_later {
                std::mem::swap(&mut record, &mut other);
            }
            record.absorb(other);
        }
        self.lessons.insert(key, record);
    }
}

impl StepRecord {
    pub fn draft(&self, draft_key: DraftKey) -> Option<&CodeDraft> {
        self.drafts.get(&draft_key)
    }

    fn apply(&mut self, change: StepChange) {
        match change {
            StepChange::Solved => self.solved = true,
            StepChange::Unsolved => (self.solved, self.hints, self.picked) = (false, 0, None),
            StepChange::SawSolution => self.saw_solution |= !self.solved,
            StepChange::Picked(choice) => self.picked = Some(choice),
            StepChange::Hints(seen) => self.hints = self.hints.max(seen),
            StepChange::Slider { name, record: Some(record) } => drop(self.sliders.insert(name, record)),
            StepChange::Slider { name, record: None } => drop(self.sliders.remove(&name)),
            StepChange::Draft { draft_key, draft, replaces } => {
                // What this window replaces may have been set aside by the other, and is now outdated.
                self.set_aside.retain(|text| {
                    Some(text) != replaces.as_ref() || self.drafts.get(&draft_key).is_some_and(|own| own.text == *text)
                });
                let old = self.drafts.remove(&draft_key).map(|old| old.text);
                if let Some(other) = old
                    .filter(|old| Some(old) != replaces.as_ref() && draft.as_ref().is_none_or(|new| new.text != *old))
                {
                    self.apply(StepChange::SetAside(other));
                }
                self.drafts.extend(draft.map(|draft| (draft_key, draft)));
            }
            StepChange::SetAside(text) if !self.set_aside.contains(&text) => self.set_aside.push(text),
            StepChange::SetAside(_) => {}
            StepChange::DropAside(text) => self.set_aside.retain(|other| *other != text),
        }
    }
}
