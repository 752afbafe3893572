//! What an exercise or a prediction asks, and how much of its answer may be shown.

use super::Study;

impl Study {
    /// Whether there is a solution to show. For an open exercise, that is its example.
    pub fn offers_solution(&self) -> bool {
        let is_offered = self.step().exercise.as_ref().is_some_and(|(exercise, _)| exercise.offers_solution());
        is_offered && self.page.exercise.as_ref().is_some_and(|own| own.task.goal != own.task.start)
    }

    pub fn shows_solution(&self) -> bool {
        self.shows_solution && self.page.exercise.is_some()
    }

    /// What the step asks, if it asks something: an exercise's task, or a prediction's question.
    pub fn question(&self) -> Option<&str> {
        let step = self.step();
        let task = step
            .exercise
            .as_ref()
            .filter(|_| self.page.exercise.is_some())
            .and_then(|(exercise, _)| exercise.task.as_deref());
        let asked = step.prediction.as_deref().filter(|_| !self.page.choices.is_empty());
        task.or(asked.map(|asked| if asked.is_empty() { "What will this change draw?" } else { asked }))
    }

    /// The step's own text, unless it would give the answer away.
    pub fn explanation(&self) -> Option<&str> {
        let is_answered = self.record().solved || self.shows_solution || self.page.picked.is_some();
        (self.question().is_none() || (is_answered && !self.page.is_predicting())).then_some(&*self.step().text)
    }
}
