//! Closing the window: it waits for the last save, and asks first if that would lose work.

use super::App;
use crate::{
    study::{progress::Progress, store::Saving},
    ui::state::{Action, Dialog, Quitting, wording::sentence},
};

/// Whether the window may close, or else the question to ask. `saving` is `None` where there is no place to save.
fn decide(saving: Option<Saving>, progress: &Progress) -> Result<Quitting, Box<Dialog>> {
    let mut steps = progress.lessons.values().flat_map(|lesson| lesson.steps.values());
    let reason = match saving {
        Some(Saving::UnderWay) => return Ok(Quitting::Soon),
        Some(Saving::Failing(problem)) => sentence(&problem.message),
        None if steps.any(|step| step.solved || !step.drafts.is_empty()) => "There is no home folder".into(),
        Some(Saving::Done) | None => return Ok(Quitting::Now),
    };
    let question = format!(
        "Your progress cannot be saved, so quitting loses your latest edits. To keep this code, cancel and use \
         Copy or Save as.\n\n{reason}."
    );
    Err(Dialog::confirm(question, "Quit anyway", Action::Quit).into())
}

impl App {
    /// Notes that the window's close button was pressed. `quitting` tells what comes of it.
    pub fn ask_to_quit(&mut self) {
        self.quitting = Quitting::Soon;
    }

    /// Whether the window is to close. If work would be lost, the answer is no, and the learner is asked.
    pub fn quitting(&mut self) -> Quitting {
        if self.quitting == Quitting::Soon && !self.view.unsaved_texts.is_empty() {
            let question =
                Dialog::confirm("The text of a step has not been saved into its lesson.", "Quit anyway", Action::Quit);
            (self.quitting, self.view.dialog) = (Quitting::No, Some(question));
        } else if self.quitting == Quitting::Soon {
            self.host.save(self.study.take_unsaved());
            match decide(self.host.saving(), self.study.progress()) {
                Ok(quitting) => self.quitting = quitting,
                Err(question) => (self.quitting, self.view.dialog) = (Quitting::No, Some(*question)),
            }
        }
        self.quitting
    }
}
