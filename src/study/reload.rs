//! Keeps the learner's place and progress with their lessons while the files change.

use std::collections::{HashMap, HashSet};

use super::{
    Study,
    command::StepPosition,
    course_item::CourseItem,
    follow::{ExistingLessons, split_key},
    progress::{Progress, ProgressChange},
    undo::UndoKey,
};
use crate::diagnostic::Diagnostic;

/// Moves a lesson's old progress to its current key and step ids, and returns the changes that were applied.
pub(super) fn claim(progress: &mut Progress, item: &CourseItem, existing: &ExistingLessons) -> Vec<ProgressChange> {
    let Some(opened) = &item.opened else { return Vec::new() };
    let mut changes = progress.follow(&item.key, &opened.identity, existing);
    changes.iter().for_each(|change| progress.apply(change));
    changes.extend(identify(progress, item).inspect(|change| progress.apply(change)));
    changes
}

/// The change that updates the identity in a lesson's record, if that is out of date.
pub(super) fn identify(progress: &Progress, item: &CourseItem) -> Option<ProgressChange> {
    let (opened, recorded) = (item.opened.as_ref()?, &progress.lessons.get(&item.key)?.identity);
    // A step that fails to build is only missing for the moment, and must not be recorded as removed.
    let has_changed = recorded.as_ref().is_none_or(|old| *old != opened.identity && opened.lesson.unbuilt.is_empty());
    has_changed.then(|| ProgressChange::Identify { lesson: item.key.clone(), identity: opened.identity.clone() })
}

/// The index of the lesson that was open last in a course, which may have had another key then.
pub(super) fn last_open(
    progress: &Progress,
    course: &str,
    items: &[CourseItem],
    existing: &ExistingLessons,
) -> Option<usize> {
    let own = progress.courses.get(course);
    let was_at = |item: &CourseItem, old: &String| {
        let is_from = |change: &ProgressChange| matches!(change, ProgressChange::Move { from, .. } | ProgressChange::Copy { from, .. } if from == old);
        item.entry.id == split_key(old).1
            && item
                .read()
                .opened
                .is_some_and(|opened| progress.follow(&item.key, &opened.identity, existing).iter().any(is_from))
    };
    let mut keys = own.into_iter().chain(progress.courses.values());
    let same_key = items.iter().position(|item| own == Some(&item.key));
    same_key.or_else(|| keys.find_map(|old| items.iter().position(|item| was_at(item, old))))
}

pub(super) fn resume_at(progress: &Progress, item: &CourseItem) -> Option<usize> {
    let id = progress.lessons.get(&item.key)?.place.as_deref()?;
    item.opened.as_ref()?.lesson.step_index(id).ok()
}

impl Study {
    /// Takes in the reloaded lessons, and stays on the same step. If that no longer builds, the last good version
    /// stays.
    pub(super) fn reload(&mut self, mut items: Vec<CourseItem>) {
        let key = self.claim_all(&items);
        let old: HashMap<_, _> = self.items.iter().map(|item| (&item.key, &item.opened)).collect();
        for item in items.iter_mut().filter(|item| item.opened.is_none()) {
            (item.opened, item.is_stale) = (old.get(&item.key).and_then(|opened| (*opened).clone()), true);
        }
        let lesson = items.iter().position(|item| item.key == key).unwrap_or_else(|| {
            let at = self.place.lesson.min(items.len());
            let gone = Diagnostic::error("this lesson's file is gone").hint("it stays on screen until you leave it");
            items.insert(at, CourseItem { problems: gone.into(), is_stale: true, ..self.course_item().clone() });
            at
        });
        let item = &mut items[lesson];
        self.newer = item.opened.take_if(|opened| opened.lesson.unbuilt.contains(&self.page.step().id));
        if self.newer.is_some() {
            (item.opened, item.is_stale) = (Some(self.page.opened.clone()), true);
        }
        let steps = item.opened.as_ref().map_or(&[][..], |opened| &opened.lesson.steps);
        // The record's place has followed the step, if its id has changed.
        let same = resume_at(&self.progress, item).or(steps.iter().position(|step| step.id == self.step().id));
        self.place = StepPosition { lesson, step: same.unwrap_or(self.place.step.min(steps.len().saturating_sub(1))) };
        let left = (self.page.lesson_key.clone(), self.step().id.clone());
        self.items = items;
        self.refresh();
        if left != (self.page.lesson_key.clone(), self.step().id.clone()) {
            self.visit();
        }
        self.drop_saved_draft();
        if let Some(command) = self.waiting.take() {
            self.apply(command);
        }
    }

    /// Runs `claim` for each lesson, and returns the key that the lesson in view has now.
    pub(super) fn claim_all(&mut self, items: &[CourseItem]) -> String {
        let listed: HashSet<_> = items.iter().map(|item| &item.key).collect();
        for item in self.items.iter().filter(|item| !listed.contains(&item.key)) {
            self.existing.remove(&item.key);
        }
        let identity = |item: &CourseItem| item.opened.as_ref().map(|opened| opened.identity.clone());
        self.existing.extend(items.iter().map(|item| (item.key.clone(), identity(item))));
        let is_same_list = items.iter().map(|item| &item.key).eq(self.items.iter().map(|item| &item.key));
        let mut key = self.page.lesson_key.clone();
        for (index, item) in items.iter().enumerate() {
            // No file was added or removed, so a lesson that differs was edited in place, and its record must not move.
            if is_same_list && identity(&self.items[index]).is_some_and(|old| Some(old) != identity(item)) {
                identify(&self.progress, item).into_iter().for_each(|change| self.change(change));
                continue;
            }
            for change in claim(&mut self.progress, item, &self.existing) {
                if let ProgressChange::Move { from, to } = &change {
                    let moved = Vec::from_iter(self.undo_stacks.extract_if(|key, _| key.lesson == *from));
                    self.undo_stacks
                        .extend(moved.into_iter().map(|(key, stack)| (UndoKey { lesson: to.clone(), ..key }, stack)));
                    if *from == key {
                        key.clone_from(to);
                    }
                }
                self.unsaved.push(change);
            }
        }
        if listed.contains(&key) { key } else { self.page.lesson_key.clone() }
    }

    /// Switches from the last good version to the latest, if the step that the learner goes to builds in it.
    pub(super) fn prefer_newer(&mut self, place: StepPosition) -> StepPosition {
        let id = self.lesson().steps.get(place.step).filter(|_| place.lesson == self.place.lesson).map(|step| &step.id);
        let found = self.newer.as_ref().zip(id).and_then(|(newer, id)| newer.lesson.step_index(id).ok());
        if found.is_some() || (self.newer.is_some() && place.lesson != self.place.lesson) {
            let item = &mut self.items[self.place.lesson];
            (item.opened, item.is_stale) = (self.newer.take(), false);
        }
        StepPosition { step: found.unwrap_or(place.step), ..place }
    }
}
