//! The feedback for a failed trial: the text of a matching slip, or else what the trial varied and how the pictures
//! differ.

use super::{
    Grader, Task, compare,
    describe::TrialPictures,
    trials::{self, Trial, Varied},
};
use crate::{
    engine::{Control, Problems},
    gpu::Picture,
};

pub const UNCHANGED: &str = "The picture is still the one that you started from.";

impl Grader<'_> {
    /// The text of the first slip that draws the same as the answer, in the failed trial and in one trial of each kind.
    pub(super) fn slip(&self, plan: &trials::TrialPlan, failed: &Trial) -> Option<String> {
        let trials = plan.one_of_each_kind();
        let draws_alike = |slip: &&super::KnownSlip| {
            let task = Task { goal: slip.sketch.clone(), slips: Vec::new(), ..self.task.clone() };
            let grader = Grader { task: &task, ..*self };
            [failed].into_iter().chain(&trials).all(|trial| grader.passes(trial))
        };
        self.task.slips.iter().find(draws_alike).map(|slip| slip.text.clone())
    }

    pub(super) fn explain(
        &self,
        plan: &trials::TrialPlan,
        trial: &Trial,
        pictures: &TrialPictures,
    ) -> Result<String, Problems> {
        let other_canvas = "Right on one canvas, but not on one of another size or shape.";
        let is_given = |other: &Picture| compare::is_same(other, &pictures.given);
        if pictures.start.as_ref().is_some_and(is_given) && self.is_unchanged(plan, trial) {
            return Ok(UNCHANGED.into());
        }
        let described = || -> Result<String, Problems> {
            let square = Trial { size: [trial.size[1]; 2], ..trial.clone() };
            Ok(pictures.describe(&[self.draw(&self.task.goal, &square)?, self.draw(self.answer, &square)?]))
        };
        let ignores_it = || self.draw(self.answer, &trial.unvaried()).is_ok_and(|unvaried| is_given(&unvaried));
        Ok(match trial.varied {
            Varied::Nothing if self.failure(&plan.full_size()).is_ok_and(|found| found.is_none()) => {
                format!("{other_canvas} Measure with the canvas's own size.")
            }
            Varied::Nothing if plan.moves => format!("With the clock at 0: {}", described()?),
            Varied::Nothing => described()?,
            Varied::Canvas => other_canvas.into(),
            Varied::Detail => {
                let extent = pictures.extent().map_or(String::new(), |words| format!(" {words}"));
                format!("Right on a small canvas, but not on a large one, where fine detail shows.{extent}")
            }
            Varied::Time if !self.engine.traits(self.answer)?.follows_clock => {
                "Right at the start, but it doesn't move with time.".into()
            }
            Varied::Time if !self.engine.traits(&self.task.goal)?.follows_clock => {
                "Right at the start, but it moves while the goal stands still.".into()
            }
            Varied::Time if plan.has_memory => {
                format!("Right at the start, but not in frame {}. {}", trial.inputs.nearest_frame(), described()?)
            }
            Varied::Keys => "Right for now, but not once keys are pressed.".into(),
            Varied::Time => {
                let how = if ignores_it() {
                    "The timing differs: yours looks as it did at the start then, and the goal does not.".into()
                } else if self.draw(&self.task.goal, &trial.unvaried())? == pictures.goal {
                    "The timing differs: the goal looks as it did at the start then, and yours does not.".into()
                } else {
                    described()?
                };
                format!(
                    "Right at the start, but not after {} seconds. {how}",
                    (trial.inputs.time * 100.0).round() / 100.0
                )
            }
            Varied::Pointer if ignores_it() => "Right for now, but it doesn't follow the pointer.".into(),
            Varied::Pointer => format!("Right for now, but not once the pointer moves. {}", described()?),
            Varied::Slider(control) => {
                let (name, right) =
                    (&control.name, format!("Right at {} {}", control.label(), format_value(&control.value)));
                if self.answer.control(name).is_none() {
                    format!("{right}, but it doesn't follow the slider, which needs a variable called `{name}`.")
                } else if ignores_it() {
                    format!("{right}, but it doesn't follow the slider.")
                } else {
                    format!(
                        "{right}, but not at {}: it follows the slider differently.",
                        format_value(&trial.settings[name])
                    )
                }
            }
            Varied::Sliders => {
                let set = trial.settings.iter().map(|(name, value)| format!("`{name}` at {}", format_value(value)));
                format!(
                    "Right with one slider moved, but not with several moved together: {}.",
                    Vec::from_iter(set).join(", ")
                )
            }
        })
    }

    /// Whether the answer is still the starting code, or fails the first trial and draws like the starting code in all
    /// of them.
    fn is_unchanged(&self, plan: &trials::TrialPlan, failed: &Trial) -> bool {
        let draws_the_same = |trial: &Trial| {
            let [start, given] = [&self.task.start, self.answer].map(|sketch| self.draw(sketch, trial).ok());
            start.zip(given).is_some_and(|(start, given)| compare::is_same(&start, &given))
        };
        self.is_start()
            || matches!(failed.varied, Varied::Nothing)
                && plan.trials().into_iter().all(|trial| draws_the_same(&trial.quick_version().unwrap_or(trial)))
    }

    /// A note for an answer whose own slider value was overridden for grading, so that its picture is not what the
    /// learner sees.
    pub(super) fn overridden_slider_note(&self) -> String {
        let is_moved = |control: &&Control| {
            self.answer.control(&control.name).is_some_and(|own| own.literal.is_some() && own.value != control.value)
        };
        self.task.kept().find(is_moved).map_or(String::new(), |control| {
            format!(" Yours was drawn, like the goal, with `{}` at {}.", control.name, format_value(&control.value))
        })
    }
}

pub(super) fn format_value(value: &[f32]) -> String {
    let numbers: Vec<_> = value.iter().map(ToString::to_string).collect();
    if let [one] = &numbers[..] { one.clone() } else { format!("({})", numbers.join(", ")) }
}
