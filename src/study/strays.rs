//! Drafts whose step has left the lesson. They are offered on every step until they are taken or discarded.

use super::{
    Stroke, Study,
    progress::{Change, Sheet, StepChange},
};

pub struct Stray<'a> {
    /// The title that its step had.
    pub title: &'a str,
    pub text: &'a str,
    step: &'a str,
    /// Nothing for a version that was set aside.
    sheet: Option<Sheet>,
}

impl Study {
    /// The first of this lesson's drafts that have lost their step.
    pub fn stray(&self) -> Option<Stray<'_>> {
        let record = self.progress.lessons.get(&self.page.lesson_key)?;
        let mut lost = record.lost.iter().filter(|step| !self.lesson().unbuilt.contains(&step.id));
        lost.find_map(|step| {
            let work = record.steps.get(&step.id)?;
            let draft = work.drafts.iter().next().map(|(sheet, draft)| (Some(sheet.clone()), &draft.text));
            let (sheet, text) = draft.or(work.set_aside.last().map(|text| (None, text)))?;
            Some(Stray { title: step.title.as_ref().unwrap_or(&step.id), text, step: &step.id, sheet })
        })
    }

    /// Removes that draft from its old step, and returns its text.
    pub(super) fn drop_stray(&mut self) -> Option<String> {
        let Stray { text, step, sheet, .. } = self.stray()?;
        let (text, step) = (text.to_owned(), step.to_owned());
        let change = match sheet {
            Some(sheet) => StepChange::Draft { sheet, draft: None, replaces: Some(text.clone()) },
            None => StepChange::DropAside(text.clone()),
        };
        self.change(Change::Step { lesson: self.page.lesson_key.clone(), step, change });
        Some(text)
    }

    /// Makes `text` this step's code, and sets aside the edits that were here.
    pub(super) fn swap_in(&mut self, text: &str) {
        if self.page.is_edited {
            self.change_step(StepChange::SetAside(self.page.sketch.text.to_string()));
        }
        self.edit(text, Stroke::Whole);
    }
}
