//! What is stored for each lesson and step, by lesson key and step id.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::preferences::Preferences;
use crate::{
    project::IMAGE,
    study::identity::{LessonIdentity, StepIdentity, checksum},
};

/// Code is blocked after losing the graphics device this often. A single loss may be chance.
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
    /// The keys of the records that this one was copied from. In a merge, their work counts as older.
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
    /// Versions of the code that were displaced in a conflict or a merge, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub set_aside: Vec<String>,
}

/// Which text of a step a draft belongs to. An exercise has two for each file: the learner's attempt, and the solved
/// code that is shown with exercises off.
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

impl Progress {
    pub fn step(&self, lesson: &str, step: &str) -> &StepRecord {
        static UNTOUCHED: std::sync::LazyLock<StepRecord> = std::sync::LazyLock::new(StepRecord::default);
        self.lessons.get(lesson).and_then(|lesson| lesson.steps.get(step)).unwrap_or(&UNTOUCHED)
    }

    /// Whether this code has lost the graphics device so often that it must not be drawn.
    pub fn is_blocked(&self, code: &str) -> bool {
        !self.losses.is_empty() && self.losses.get(&checksum(code)).is_some_and(|&losses| losses >= MOST_LOSSES)
    }
}

impl StepRecord {
    pub fn draft(&self, draft_key: DraftKey) -> Option<&CodeDraft> {
        self.drafts.get(&draft_key)
    }
}

impl SliderRecord {
    /// Whether the learner's value still holds after a reload. If the author has changed the number, the author's wins.
    pub fn applies_to(&self, lessons_value: &[f32]) -> bool {
        self.written == lessons_value
    }
}
