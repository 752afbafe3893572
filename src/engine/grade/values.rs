//! Grades named variables in place of the picture, so that a learner's own colours pass.

use super::{
    Grader, OFF_CENTRE,
    batch::draw_key,
    jitters,
    trials::{Trial, TrialPlan, Varied},
    words::format_value,
};
use crate::{
    engine::{Problems, Sketch},
    gpu::{Inputs, Sample, Sampling},
    shader::{Variant, Watch},
};

/// Two values are the same within this much, plus this share of their size.
const TOLERANCE: f32 = 0.001;
/// The share of the pixels that may miss, as some do on an edge.
const ALLOWED_SHARE: f32 = 0.001;

pub fn is_close(a: f32, b: f32) -> bool {
    a == b || (a - b).abs() <= TOLERANCE * (1.0 + a.abs().min(b.abs())) || (a.is_nan() && b.is_nan())
}

/// Whether each number lies in the range that the goal's samples span.
fn is_among<'a>(given: &Sample, goals: impl Iterator<Item = &'a Sample> + Clone) -> bool {
    let alike = goals.filter(|goal| goal.numbers().len() == given.numbers().len());
    let is_in_range = |(index, &number): (usize, &f32)| {
        let mut numbers = alike.clone().map(|goal| goal.numbers()[index]);
        numbers.clone().any(|goal| is_close(goal, number))
            || (numbers.clone().any(|goal| goal < number) && numbers.any(|goal| goal > number))
    };
    alike.clone().next().is_some() && given.numbers().iter().enumerate().all(is_in_range)
}

impl Grader<'_> {
    /// The first trial in which one of the variables is wrong, and words for that.
    pub(super) fn first_wrong_variable<'a>(
        &self,
        plan: &TrialPlan<'a>,
        names: &[String],
    ) -> Result<Option<(Trial<'a>, String)>, Problems> {
        let trials = plan.trials();
        // Draw the picture first. That reports endless loops, so that any later error means a missing variable.
        self.draw(self.answer, &trials[0])?;
        for name in names {
            self.samples_of(&self.task.goal, name, &trials[0], OFF_CENTRE, 1.0)?;
            if self.engine.program(&self.in_changed_file(self.answer), &watch(name)).is_err() {
                let words = format!("This exercise grades the variable `{name}`, and your code has none of that name.");
                return Ok(Some((trials[0].clone(), words)));
            }
        }
        for trial in trials.into_iter().filter(|trial| !matches!(trial.varied, Varied::Detail)) {
            let trial = trial.quick_version().unwrap_or(trial);
            for name in names {
                if self.wrong_value(name, &trial)?.is_some() {
                    let words = self.variable_words(name, &trial);
                    return Ok(Some((trial, words)));
                }
            }
        }
        Ok(None)
    }

    fn variable_words(&self, name: &str, trial: &Trial) -> String {
        let when = match trial.varied {
            _ if self.is_start() => return format!("`{name}` is still what it was when you started."),
            Varied::Nothing | Varied::Detail => return format!("Your `{name}` is not the goal's yet."),
            Varied::Time => "once time has passed".into(),
            Varied::Pointer => "once the pointer moves".into(),
            Varied::Keys => "once keys are pressed".into(),
            Varied::Slider(control) => {
                format!("with {} at {}", control.label(), format_value(&trial.settings[&control.name]))
            }
            Varied::Sliders => "with several sliders moved".into(),
            Varied::Canvas => "on a canvas of another size or shape".into(),
        };
        format!("Your `{name}` is right for now, but not {when}.")
    }

    /// The variable at each pixel, in the pass that the exercise changes.
    fn samples_of(
        &self,
        sketch: &Sketch,
        name: &str,
        trial: &Trial,
        shift: [f32; 2],
        rate: f32,
    ) -> Result<Vec<Sample>, Problems> {
        let sketch = self.in_changed_file(&self.set_for(sketch, trial));
        let inputs = Inputs { time: trial.inputs.time * rate, ..trial.inputs.clone() };
        let draw = || {
            let call = self.engine.draw_call(&sketch, &watch(name), trial.size, &inputs)?;
            self.engine.run(&sketch, |gpu| gpu.samples(&call, Sampling { shift, ..Sampling::EXACT }, self.pace))
        };
        match self.batch {
            Some(batch) => {
                let key = format!("{name} {} {}", sketch.file_name(), draw_key(&sketch, trial, shift, rate));
                batch.samples.get_or_draw(key, draw)
            }
            None => draw(),
        }
    }

    fn in_changed_file(&self, sketch: &Sketch) -> Sketch {
        let (goal, start) = (&self.task.goal, &self.task.start);
        let changed = goal.files().into_iter().find(|(name, text)| start.text_of(name) != Some(text));
        changed.and_then(|(name, _)| sketch.at_name(name).ok()).unwrap_or_else(|| sketch.clone())
    }

    /// A pixel from the middle of those at which the variable is wrong. `None` if there are no more than a few.
    pub(super) fn wrong_value(&self, name: &str, trial: &Trial) -> Result<Option<[u32; 2]>, Problems> {
        let given = self.samples_of(self.answer, name, trial, OFF_CENTRE, 1.0)?;
        let mut goals = vec![self.samples_of(&self.task.goal, name, trial, OFF_CENTRE, 1.0)?];
        let misses = |goals: &[Vec<Sample>]| {
            Vec::from_iter((0..given.len()).filter(|&at| !is_among(&given[at], goals.iter().map(|goal| &goal[at]))))
        };
        if misses(&goals).is_empty() {
            return Ok(None);
        }
        for (shift, rate) in jitters(trial) {
            goals.push(self.samples_of(&self.task.goal, name, trial, shift, rate)?);
        }
        let missed = misses(&goals);
        let middle =
            (missed.len() as f32 > ALLOWED_SHARE * given.len() as f32).then(|| missed[missed.len() * 5 / 9] as u32);
        Ok(middle.map(|at| [at % trial.size[0], at / trial.size[0]]))
    }
}

fn watch(name: &str) -> Variant {
    Variant::Watch(Watch { expression: name.into(), occurrence: None })
}
