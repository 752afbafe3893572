//! Dispatches each `Command` to the code that executes it.

use super::{
    Study,
    command::{Command, Neighbour, StepPosition},
    identity,
    progress::{ProgressChange, StepChange},
    reload::resume_at,
    undo::UndoStack,
};
use crate::{
    gpu::Settings,
    lesson::{CHOSEN, Origin},
};

impl Study {
    pub fn set_all(&mut self, settings: Settings) {
        settings.into_iter().for_each(|(name, value)| self.apply(Command::Set(name, value)));
    }

    pub fn apply(&mut self, command: Command) {
        let keeps_mine = matches!(command, Command::KeepMine);
        match command {
            Command::Next => self.go_when_read(self.neighbour(Neighbour::Next), command),
            Command::Previous => self.go_when_read(self.neighbour(Neighbour::Previous), command),
            Command::GoToStep(step) => self.go(StepPosition { step, ..self.place }),
            Command::GoTo(place) => self.go_when_read((place.lesson < self.items.len()).then_some(place), command),
            Command::OpenLesson(lesson) => {
                let step = self.items.get(lesson).map(|item| resume_at(&self.progress, item).unwrap_or(0));
                self.go_when_read(step.map(|step| StepPosition { lesson, step }), command);
            }
            Command::Edit(text, kind) => {
                // A file that was missing may be there by now.
                self.options.supplied.files.retain(|_, read| read.is_ok());
                self.edit(&text, kind);
            }
            Command::OpenTab(name) => self.options.tab = Some(name),
            Command::SupplyFile(name, read) => drop(self.options.supplied.files.insert(name, read)),
            Command::BindImage(name, image) => self.bind(name, image),
            Command::Undo => self.undo_or_redo(UndoStack::undo),
            Command::Redo => self.undo_or_redo(UndoStack::redo),
            Command::Set(name, value) => self.set(&name, &value),
            Command::ResetSlider(name) => self.reset_slider(&name),
            Command::ResetCode => self.reset_code(),
            Command::ResetStep => {
                self.reset_every_file();
                self.shows_solution = false;
                self.change_step(StepChange::Unsolved);
            }
            Command::ResetLesson => {
                self.reset_progress(ProgressChange::ResetLesson { lesson: self.page.lesson_key.clone() })
            }
            Command::ResetEverything => self.reset_progress(ProgressChange::ResetEverything),
            Command::KeepMine | Command::TakeTheirs => self.settle_conflict(matches!(command, Command::KeepMine)),
            Command::RestoreAside | Command::DropAside => self.take_aside(matches!(command, Command::RestoreAside)),
            Command::TakeOrphan => self.drop_orphan().into_iter().for_each(|text| self.swap_in(&text)),
            Command::DropOrphan => drop(self.drop_orphan()),
            Command::NextHint => {
                let hints = self.step().exercise.as_ref().map_or(0, |(exercise, _)| exercise.hints.len());
                self.change_step(StepChange::Hints((self.record().hints + 1).min(hints)));
            }
            Command::ShowSolution(shown) => {
                self.shows_solution = shown && self.offers_solution();
                if self.shows_solution {
                    self.change_step(StepChange::SawSolution);
                }
            }
            Command::Solved => self.change_step(StepChange::Solved),
            Command::Pick(choice) if self.page.is_predicting() && choice < self.page.choices.len() => {
                self.change_step(StepChange::Picked(choice));
                self.clock.set(0.0);
            }
            Command::Pick(_) => {}
            Command::SetAuthoring(is_on) => self.options.is_authoring = is_on,
            Command::AddToRecent => self.add_to_recent(),
            Command::DropProgress(key) => self.change(ProgressChange::ResetLesson { lesson: key }),
            Command::SetPreferences(preferences) => self.change(ProgressChange::SetPreferences(preferences)),
            Command::Reload(items) => {
                self.reload(items);
                let own = self.page.opened.lesson.assets.clone();
                self.options.supplied.files.retain(|name, _| own.files.get(name).is_none_or(Result::is_err));
            }
            Command::CountDeviceLoss(code) => self.change(ProgressChange::CountDeviceLoss(identity::checksum(&code))),
            Command::ClearDeviceLosses(code) => {
                self.change(ProgressChange::ClearDeviceLosses(identity::checksum(&code)))
            }
            Command::Merge(other) => {
                self.change(ProgressChange::Merge(*other));
                self.claim_all(&self.items.clone());
            }
        }
        self.refresh();
        if keeps_mine {
            self.autosave(&self.page.sketch.text.clone());
        }
    }

    fn add_to_recent(&mut self) {
        let path = match &self.course_item().entry.origin {
            Origin::File(_) if !self.options.is_sketch => self.course.clone(),
            Origin::Text { collection, name, .. } if **collection == *CHOSEN => name.clone(),
            _ => return,
        };
        self.change(ProgressChange::AddToRecent(path));
    }

    fn reset_progress(&mut self, reset: ProgressChange) {
        // The step in view can still be brought back with undo.
        self.reset_every_file();
        self.change(reset);
        self.go(self.place);
    }
}
