//! Merges records of progress, and moves step records to their steps' current ids. No work is dropped.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use super::records::{DraftKey, LessonRecord, Progress, StepRecord};
use crate::study::identity::{LessonIdentity, Likeness, StepIdentity, checksum, pair_steps};

impl Progress {
    /// Merges another file's progress into this. Where the two conflict, this one wins.
    pub(super) fn merge(&mut self, other: Self) {
        // Records that are separate in the other file stay separate, so each of ours absorbs at most one.
        let mut free: BTreeSet<_> =
            self.lessons.keys().filter(|key| !other.lessons.contains_key(*key)).cloned().collect();
        let mut homes = BTreeMap::new();
        for (key, record) in other.lessons {
            let twin = record.identity.as_ref().filter(|_| !self.lessons.contains_key(&key));
            let home = twin.and_then(|identity| self.twin_of(identity, &free)).unwrap_or(key.clone());
            free.remove(&home);
            self.lessons.entry(home.clone()).or_default().absorb(record);
            homes.insert(key, home);
        }
        for (course, lesson) in other.courses {
            self.courses.entry(course).or_insert(homes.get(&lesson).cloned().unwrap_or(lesson));
        }
    }

    fn twin_of(&self, identity: &LessonIdentity, keys: &BTreeSet<String>) -> Option<String> {
        let rank = |key: &String| {
            let ours = self.lessons.get(key)?.identity.as_ref()?;
            let (likeness, is_namesake) = (ours.likeness(identity), ours.id == identity.id);
            let needed = if is_namesake { Likeness::Revised } else { Likeness::Identical };
            (likeness >= needed && (is_namesake || !ours.is_starter())).then(|| ((likeness, is_namesake), key.clone()))
        };
        keys.iter().rev().filter_map(rank).max_by_key(|found| found.0).map(|found| found.1)
    }
}

impl LessonRecord {
    pub(super) fn absorb(&mut self, mut other: Self) {
        match (self.identity.clone(), other.identity.clone()) {
            (Some(ours), _) => other.identify(ours),
            (None, Some(theirs)) => self.identify(theirs),
            (None, None) => {}
        }
        self.place = self.place.take().or(other.place);
        other.lost.retain(|step| self.lost.iter().all(|known| known.id != step.id));
        self.lost.extend(other.lost);
        for (id, step) in other.steps {
            self.steps.entry(id).or_default().absorb(step);
        }
    }

    /// Updates the record to the lesson as it is now. The record of a removed step is kept, in case the step comes
    /// back.
    pub(super) fn identify(&mut self, identity: LessonIdentity) {
        let mut old = self.identity.take().map_or(Vec::new(), |old| old.steps);
        old.append(&mut self.lost);
        let known: BTreeSet<_> = old.iter().map(|step| step.id.clone()).collect();
        old.extend(self.steps.iter().filter(|(id, _)| !known.contains(*id)).map(|(id, step)| step.guess_identity(id)));

        let (mut records, place) = (std::mem::take(&mut self.steps), self.place.clone());
        for (pair, step) in pair_steps(&old, &identity.steps).into_iter().zip(old) {
            let Some(record) = records.remove(&step.id) else { continue };
            let mut id = pair.map_or(&step.id, |index| &identity.steps[index].id).clone();
            // Another step may have taken over a lost step's id.
            while pair.is_none() && (identity.has_step(&id) || self.steps.contains_key(&id)) {
                id.push('~');
            }
            if place.as_ref() == Some(&step.id) {
                self.place = Some(id.clone());
            }
            if pair.is_none() {
                self.lost.push(StepIdentity { id: id.clone(), ..step });
            }
            self.steps.insert(id, record);
        }
        self.identity = Some(identity);
    }
}

impl StepRecord {
    /// A record of format 1 has no identity, so one is guessed from the code that its drafts were made from.
    fn guess_identity(&self, id: &str) -> StepIdentity {
        let base = |draft_key| self.draft(draft_key).map(|draft| checksum(&draft.base));
        StepIdentity { id: id.into(), title: None, code: base(DraftKey::Code), start: base(DraftKey::Attempt) }
    }

    fn absorb(&mut self, other: Self) {
        self.seen |= other.seen;
        // Solved unaided in either place is solved unaided.
        let is_unaided = [&*self, &other].iter().any(|record| record.solved && !record.saw_solution);
        self.saw_solution = (self.saw_solution || other.saw_solution) && !is_unaided;
        self.picked = self.picked.or(other.picked);
        self.solved |= other.solved;
        self.hints = self.hints.max(other.hints);
        for (name, slider) in other.sliders {
            self.sliders.entry(name).or_insert(slider);
        }
        let mut competing = other.set_aside;
        for (draft_key, draft) in other.drafts {
            match self.drafts.entry(draft_key) {
                Entry::Vacant(free) => drop(free.insert(draft)),
                Entry::Occupied(_) => competing.push(draft.text),
            }
        }
        for text in competing {
            if !self.set_aside.contains(&text) && self.drafts.values().all(|draft| draft.text != text) {
                self.set_aside.push(text);
            }
        }
    }
}
