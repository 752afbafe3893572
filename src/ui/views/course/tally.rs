//! How far a learner has got in some lessons.

use crate::study::{CourseItem, Study};

#[derive(Default)]
pub struct Tally {
    pub seen: usize,
    pub steps: usize,
    solved: usize,
    /// The exercises whose solution was shown before they were solved.
    shown: usize,
    exercises: usize,
}

impl Tally {
    pub fn of(study: &Study, items: &[CourseItem]) -> Self {
        let mut tally = Self::default();
        for (item, opened) in items.iter().filter_map(|item| Some((item, item.opened.as_ref()?))) {
            for step in &opened.lesson.steps {
                let (record, is_exercise) = (study.progress().step(&item.key, &step.id), step.exercise.is_some());
                tally.steps += 1;
                tally.seen += usize::from(record.seen);
                tally.exercises += usize::from(is_exercise);
                tally.solved += usize::from(is_exercise && record.solved && !record.saw_solution);
                tally.shown += usize::from(is_exercise && record.saw_solution);
            }
        }
        tally
    }

    pub fn words(&self) -> String {
        let solved = if self.exercises == 0 {
            String::new()
        } else {
            format!(" · {} of {} solved", self.solved, self.exercises)
        };
        let shown = if self.shown == 0 { String::new() } else { format!(" · {} shown", self.shown) };
        let done = if (self.seen, self.solved + self.shown) == (self.steps, self.exercises) { "✓ " } else { "" };
        format!("{done}{} of {} steps{solved}{shown}", self.seen, self.steps)
    }
}
