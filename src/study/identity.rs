//! Fingerprints that identify a lesson and its steps after a rename or a move. They are saved with the progress.

use std::{collections::BTreeSet, sync::LazyLock};

use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::Source,
    lesson::{Lesson, Step},
    publish::STARTER,
};

/// Every lesson that `new` makes begins with this code, so sharing it says nothing about two lessons.
static STARTER_CODE: LazyLock<BTreeSet<u32>> = LazyLock::new(|| {
    let starter = Lesson::load("starter", Source::new("starter.toml", STARTER)).lesson;
    starter.iter().flat_map(|lesson| &lesson.steps).map(|step| checksum(&step.code)).collect()
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonIdentity {
    /// The lesson's id: its file's name, without number and extension.
    pub id: String,
    pub title: String,
    pub steps: Vec<StepIdentity>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepIdentity {
    pub id: String,
    /// `None` where it only repeats the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The checksum of the step's shader.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<u32>,
    /// The checksum of the shader that an exercise starts from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<u32>,
}

/// How strong the evidence is that two identities are of the same lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    /// The same title, and most of the shaders.
    Revised,
    /// The same title and shaders.
    Identical,
}

pub fn checksum(code: &str) -> u32 {
    crc32fast::hash(code.as_bytes())
}

impl LessonIdentity {
    pub fn of(lesson: &Lesson) -> Self {
        let identify = |step: &Step| StepIdentity {
            id: step.id.clone(),
            title: (step.title != step.id).then(|| step.title.clone()),
            code: Some(
                step.passes.iter().fold(checksum(&step.code), |sum, part| sum.rotate_left(1) ^ checksum(&part.code)),
            ),
            start: step.exercise.as_ref().and(lesson.parent_of(step)).map(|parent| checksum(&parent.code)),
        };
        Self { id: lesson.id.clone(), title: lesson.title.clone(), steps: lesson.steps.iter().map(identify).collect() }
    }

    fn shaders(&self) -> BTreeSet<u32> {
        self.steps.iter().filter_map(|step| step.code).collect()
    }

    pub fn has_shader(&self, code: &str) -> bool {
        self.shaders().contains(&checksum(code))
    }

    pub fn has_step(&self, id: &str) -> bool {
        self.steps.iter().any(|step| step.id == id)
    }

    /// Whether it has no code but what `new` wrote.
    pub fn is_starter(&self) -> bool {
        self.shaders().is_subset(&STARTER_CODE)
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        if self.title != other.title {
            return Likeness::Different;
        }
        let (ours, theirs) = (self.shaders(), other.shaders());
        if ours == theirs {
            return Likeness::Identical;
        }
        let (ours, theirs) = (&ours - &STARTER_CODE, &theirs - &STARTER_CODE);
        let shares_most = ours.intersection(&theirs).count() * 2 > ours.len().max(theirs.len());
        if shares_most { Likeness::Revised } else { Likeness::Different }
    }
}

/// For each old step, the index of the new step that it has become. No new step is given twice.
pub fn pair_steps(old: &[StepIdentity], new: &[StepIdentity]) -> Vec<Option<usize>> {
    fn agree<T: PartialEq>(old: &Option<T>, new: &Option<T>) -> bool {
        old.is_some() && old == new
    }
    // The strongest evidence goes first. Code counts for more than an id, as `step-2` may have become `step-3`.
    let rules: [fn(&StepIdentity, &StepIdentity) -> bool; 7] = [
        |old, new| old.id == new.id && (old.code.is_none() || old.code == new.code),
        |old, new| agree(&old.title, &new.title) && old.code == new.code,
        |old, new| agree(&old.title, &new.title) && old.id == new.id,
        |old, new| agree(&old.code, &new.code),
        |old, new| old.id == new.id,
        |old, new| agree(&old.title, &new.title),
        |old, new| agree(&old.start, &new.start),
    ];
    let (mut pairs, mut free) = (vec![None; old.len()], Vec::from_iter(0..new.len()));
    for rule in rules {
        for (old, pair) in old.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = free.iter().position(|&index| rule(old, &new[index])).map(|at| free.remove(at));
        }
    }
    pairs
}
