//! Moves between steps and lessons, and records each visit.

use std::sync::Arc;

use super::{
    Study,
    command::{Command, Neighbour, StepPosition},
    progress::ProgressChange,
    reload,
};

impl Study {
    /// The step that Next or Previous leads to. Lessons that do not load are skipped.
    pub fn neighbour(&self, which: Neighbour) -> Option<StepPosition> {
        let forward = which == Neighbour::Next;
        let StepPosition { lesson, step } = self.place;
        let within =
            if forward { Some(step + 1).filter(|&next| next < self.lesson().steps.len()) } else { step.checked_sub(1) };
        if let Some(step) = within {
            return Some(StepPosition { lesson, step });
        }
        let is_usable = |&index: &usize| self.items[index].opened.is_some() || self.items[index].problems.is_empty();
        let lesson =
            if forward { (lesson + 1..self.items.len()).find(is_usable) } else { (0..lesson).rfind(is_usable) }?;
        let last = self.items[lesson].opened.as_ref().map_or(0, |opened| opened.lesson.steps.len() - 1);
        Some(StepPosition { lesson, step: if forward { 0 } else { last } })
    }

    pub(super) fn go_when_read(&mut self, place: Option<StepPosition>, command: Command) {
        match place {
            Some(place) if self.items[place.lesson].opened.is_some() => self.go(place),
            Some(place) if self.items[place.lesson].problems.is_empty() => self.waiting = Some(command),
            _ => {}
        }
    }

    pub(super) fn go(&mut self, place: StepPosition) {
        let place = self.prefer_newer(place);
        let Some(page) = self.page_at(place) else { return };
        if place != self.place {
            self.options.tab = None;
            // A simulation starts from its first frame.
            if page.has_memory() {
                self.clock.set(0.0);
            }
        }
        (self.place, self.page, self.waiting, self.shows_solution) = (place, Arc::new(page), None, false);
        self.visit();
    }

    pub(super) fn visit(&mut self) {
        let (course, lesson, step) = (self.course.clone(), self.page.lesson_key.clone(), self.step().id.clone());
        self.change(ProgressChange::Visit { course, lesson, step });
        if let Some(change) = reload::identify(&self.progress, self.course_item()) {
            self.change(change);
        }
    }
}
