//! Orphaned drafts, whose step has been removed from the lesson. They are offered on every step until they are taken or
//! discarded.

use super::{
    Study,
    progress::{DraftKey, ProgressChange, StepChange},
    undo::EditKind,
};

pub struct OrphanDraft<'a> {
    /// The title that its step had.
    pub title: &'a str,
    pub text: &'a str,
    step: &'a str,
    /// `None` for a version that was set aside.
    draft_key: Option<DraftKey>,
}

impl Study {
    /// The first of this lesson's drafts that have lost their step.
    pub fn orphan_draft(&self) -> Option<OrphanDraft<'_>> {
        let record = self.progress.lessons.get(&self.page.lesson_key)?;
        let mut lost = record.lost.iter().filter(|step| !self.lesson().unbuilt.contains(&step.id));
        lost.find_map(|step| {
            let work = record.steps.get(&step.id)?;
            let draft = work.drafts.iter().next().map(|(draft_key, draft)| (Some(draft_key.clone()), &draft.text));
            let (draft_key, text) = draft.or(work.set_aside.last().map(|text| (None, text)))?;
            Some(OrphanDraft { title: step.title.as_ref().unwrap_or(&step.id), text, step: &step.id, draft_key })
        })
    }

    /// Removes that draft from its old step, and returns its text.
    pub(super) fn drop_orphan(&mut self) -> Option<String> {
        let OrphanDraft { text, step, draft_key, .. } = self.orphan_draft()?;
        let (text, step) = (text.to_owned(), step.to_owned());
        let change = match draft_key {
            Some(draft_key) => StepChange::Draft { draft_key, draft: None, replaces: Some(text.clone()) },
            None => StepChange::DropAside(text.clone()),
        };
        self.change(ProgressChange::Step { lesson: self.page.lesson_key.clone(), step, change });
        Some(text)
    }

    /// Makes `text` this step's code, and sets aside the edits that were here.
    pub(super) fn swap_in(&mut self, text: &str) {
        if self.page.is_edited {
            self.change_step(StepChange::SetAside(self.page.sketch.text.to_string()));
        }
        self.edit(text, EditKind::Single);
    }
}
