//! Opens a course at the step that was asked for, or where the learner stopped.

use std::sync::Arc;

use super::{
    Study,
    command::StepPosition,
    course_item::{self, CourseItem, course_key},
    opened_lesson::OpenedLesson,
    page::{PageOptions, StepPage},
    progress::Progress,
    reload::{self, resume_at},
};
use crate::{diagnostic::Diagnostic, lesson::Target};

impl Study {
    /// Reads only the lesson that is shown: the one with `step`, or where the learner stopped, or the first.
    pub fn open(target: &Target, step: Option<&str>, mut progress: Progress) -> Result<Self, Vec<Diagnostic>> {
        let course = course_key(&target.course);
        let mut items = CourseItem::all_unread(&target.course);
        let existing = course_item::existing_lessons(&progress, &items);
        let (lesson, step) = match (step, target.chosen) {
            (None, None) => {
                let last = reload::last_open(&progress, &course, &items, &existing);
                let readable = last.into_iter().chain(0..items.len()).find(|&index| {
                    items[index] = items[index].read();
                    items[index].opened.is_some()
                });
                (readable.unwrap_or(0), None)
            }
            _ => {
                let found = target.find_step(step)?;
                let item = &mut items[found.index];
                (item.opened, item.problems) = (Some(Arc::new(OpenedLesson::new(found.lesson))), found.problems);
                (found.index, found.step)
            }
        };
        let item = &items[lesson];
        let opened = item.opened.clone().ok_or_else(|| item.problems.clone())?;
        let unsaved = reload::claim(&mut progress, item, &existing);
        let place = StepPosition { lesson, step: step.or_else(|| resume_at(&progress, item)).unwrap_or(0) };
        let page = Arc::new(StepPage::new(&item.key, opened, place.step, &progress, &PageOptions::default()));
        let (undo_stacks, clock) = Default::default();
        let mut study = Self {
            course,
            items,
            newer: None,
            existing,
            place,
            page,
            progress,
            unsaved,
            undo_stacks,
            waiting: None,
            shows_solution: false,
            options: PageOptions::default(),
            autosaves: Default::default(),
            clock,
        };
        study.go(place);
        Ok(study)
    }
}
