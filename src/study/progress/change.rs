//! Changes to the progress. The same change is applied in memory and to the file, so two windows merge their work.

use super::{
    preferences::Preferences,
    records::{CodeDraft, DraftKey, LessonRecord, Progress, SliderRecord, StepRecord},
};
use crate::study::identity::LessonIdentity;

const MOST_RECENT: usize = 12;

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
    /// Stores a lesson's current identity. Step records move along with any ids that have changed.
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
    /// Merges in another progress file. No work of either is lost, and the preferences stay as they are.
    Merge(Progress),
    /// Counts one loss of the graphics device for the code with this checksum.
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
            // Where drafts conflict, the newer one wins and the other is set aside.
            if !is_later {
                std::mem::swap(&mut record, &mut other);
            }
            record.absorb(other);
        }
        self.lessons.insert(key, record);
    }
}

impl StepRecord {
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
                // Another window may have set aside the draft that is replaced here. That copy is now outdated.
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
