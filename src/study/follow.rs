//! Finds the progress of a lesson that has been moved, renamed, renumbered or downloaded again.
//! It only compares records with lessons, so a key may be a path, an address or anything else.

use std::collections::BTreeMap;

use super::{
    identity::{LessonIdentity, Likeness},
    progress::{LessonRecord, Progress, ProgressChange},
};

/// The keys that have a lesson now. A record under any other key is orphaned, and may be moved to a matching lesson.
/// Where the identity is known too, files that have swapped their numbers can be told apart.
pub type ExistingLessons = BTreeMap<String, Option<LessonIdentity>>;

/// Splits a key into its folder and its lesson's id. A `#` suffix is ignored.
pub(super) fn split_key(key: &str) -> (&str, String) {
    let (folder, name) = key.rsplit_once(['/', '\\']).unwrap_or(("", key));
    let name = name.rsplit_once('#').filter(|(_, mark)| !mark.contains('.')).map_or(name, |(name, _)| name);
    (folder, crate::lesson::id_of(name.as_ref()))
}

/// Decides which stored records belong to one lesson.
struct LessonMatcher<'a> {
    key: &'a str,
    identity: &'a LessonIdentity,
    existing: &'a ExistingLessons,
    /// The other lessons of its folder that have its id, as `02-homework` has that of `01-homework`.
    namesakes: Vec<(&'a String, &'a LessonIdentity)>,
}

impl Progress {
    /// The changes that move a lesson's old progress to its present key. A record whose lesson still exists is copied.
    pub fn follow(&self, key: &str, identity: &LessonIdentity, existing: &ExistingLessons) -> Vec<ProgressChange> {
        let known = existing.iter().filter_map(|(other, lesson)| Some((other, lesson.as_ref()?)));
        let namesakes = known
            .filter(|(other, lesson)| *other != key && lesson.id == identity.id)
            .filter(|(other, _)| split_key(other).0 == split_key(key).0)
            .collect();
        let matcher = LessonMatcher { key, identity, existing, namesakes };

        let mut changes = Vec::new();
        let mut own = self.lessons.get(key).and_then(|record| record.identity.as_ref());
        // Whether the record under this key fits a namesake better. One that matches a record of its own is only a
        // copy.
        let has_come_from_here = |recorded: &LessonIdentity, (other, there): &(&String, &LessonIdentity)| {
            let settled = self.lessons.get(*other).and_then(|record| record.identity.as_ref());
            let likeness = recorded.likeness(there);
            likeness > recorded.likeness(identity) && settled.is_none_or(|own| own.likeness(there) < likeness)
        };
        if own.is_some_and(|own| matcher.namesakes.iter().any(|namesake| has_come_from_here(own, namesake))) {
            // The record is parked under an unused key, until its own lesson claims it.
            let spare = (1..).map(|nth| format!("{key}#{nth}")).find(|spare| !self.lessons.contains_key(spare));
            changes.extend(spare.map(|to| ProgressChange::Move { from: key.into(), to }));
            own = None;
        }
        let others = || self.lessons.iter().filter(|(other, _)| *other != key);
        let unnamed = others().filter(|(other, record)| own.is_none() && matcher.owns_unidentified(other, record));
        changes.extend(unnamed.map(|(from, _)| ProgressChange::Move { from: from.clone(), to: key.into() }));

        // When the first download is deleted, its old drafts must not come back to the second.
        let is_original = |other: &String| self.lessons.get(key).is_some_and(|record| record.copy_of.contains(other));
        let rank = |(other, record): (&String, &LessonRecord)| {
            let theirs = record.identity.as_ref()?;
            let (likeness, is_free) = (theirs.likeness(identity), matcher.is_free(other, theirs));
            let is_namesake = theirs.id == identity.id;
            let fits = match (likeness, is_free) {
                (Likeness::Different, _) => false,
                (_, true) if own.is_some() => is_namesake && matcher.namesakes.is_empty() && !is_original(other),
                (Likeness::Identical, true) => true,
                (Likeness::Revised, true) => is_namesake || split_key(other).0 == split_key(key).0,
                (_, false) => own.is_none() && matcher.is_copy_of(other, theirs, likeness),
            };
            let same_name = other.rsplit(['/', '\\']).next() == key.rsplit(['/', '\\']).next();
            fits.then(|| ((likeness, is_namesake, same_name, is_free), other.clone()))
        };
        // Of equals, `max_by_key` takes the last, and the first is wanted.
        if let Some(((.., is_free), from)) = others().rev().filter_map(rank).max_by_key(|found| found.0) {
            let to = key.into();
            changes.push(if is_free { ProgressChange::Move { from, to } } else { ProgressChange::Copy { from, to } });
        }
        changes
    }
}

impl LessonMatcher<'_> {
    fn is_a_namesakes(&self, recorded: &LessonIdentity) -> bool {
        self.namesakes.iter().any(|(_, other)| recorded.likeness(other) > recorded.likeness(self.identity))
    }

    /// Whether a record is orphaned: its lesson is no longer at its key.
    fn is_free(&self, key: &str, recorded: &LessonIdentity) -> bool {
        let is_outdone = |there: &LessonIdentity| recorded.likeness(there) < recorded.likeness(self.identity);
        match self.namesakes.iter().find(|(other, _)| *other == key) {
            Some((_, there)) => is_outdone(there),
            None => !self.existing.contains_key(key) && !self.is_a_namesakes(recorded),
        }
    }

    /// Whether this is a second download of a lesson that is still there, and not a lesson made from it.
    fn is_copy_of(&self, key: &str, other: &LessonIdentity, likeness: Likeness) -> bool {
        let is_beside = split_key(key).0 == split_key(self.key).0;
        match self.identity.id.strip_prefix(&other.id) {
            _ if self.is_a_namesakes(other) => false,
            Some("") => !is_beside,
            // As a browser names it: `rings (1)`.
            Some(mark) if mark.ends_with(')') => true,
            _ => !is_beside && likeness == Likeness::Identical && !other.is_starter(),
        }
    }

    /// Format 1 kept no identity, and left the number out of a key. A later namesake's key had it, and a `#`.
    fn owns_unidentified(&self, key: &str, record: &LessonRecord) -> bool {
        let (folder, id) = split_key(key);
        let extension = |key: &'_ str| key.rsplit('.').next().map(str::to_lowercase);
        if record.identity.is_some() || id != self.identity.id || self.existing.contains_key(key) {
            return false;
        }
        let drafts = || record.steps.values().flat_map(|step| step.drafts.values());
        let fitting = |lesson: &LessonIdentity| drafts().filter(|draft| lesson.has_shader(&draft.base)).count();
        if let Some(whole_name) = key.strip_suffix('#') {
            return whole_name == self.key || (!self.existing.contains_key(whole_name) && fitting(self.identity) > 0);
        }
        let is_outdone = |(other, lesson): &(&String, &LessonIdentity)| {
            (fitting(lesson), self.key) > (fitting(self.identity), other.as_str())
        };
        let has_its_steps = || record.steps.keys().all(|step| self.identity.has_step(step));
        let fits = || if drafts().next().is_some() { fitting(self.identity) > 0 } else { has_its_steps() };
        extension(key) == extension(self.key)
            && !self.namesakes.iter().any(is_outdone)
            && (folder == split_key(self.key).0 || fits())
    }
}
