//! Grades an answer by its pictures: at several sizes, times, pointer places and slider values, on one device.
//! The first comparison that fails gives the words of the verdict.

mod compare;
mod describe;
mod scale;
mod trials;

use describe::Pictures;
use trials::{Trial, Varied};

use serde::{Deserialize, Serialize};

use super::{Control, Engine, Problems, Sketch};
use crate::{
    glsl,
    gpu::{Inputs, Pace, Picture, Settings, View},
    lesson::{Lesson, Params, Step},
    shader::Variant,
};

/// Samples are moved off the pixel centres, where an edge can fall exactly and `>` and `>=` would differ.
const OFF_CENTRE: [f32; 2] = [0.0137, 0.0291];
/// An answer may show what the goal shows this share of the canvas's height away. That forgives rounding.
const PLACE_SLACK: f32 = 0.0003;
/// Or what the goal shows this share of the time earlier or later. That forgives 3.14 for π, and 0.524 for a sixth of it.
const TIME_SLACK: f32 = 0.001;
/// The directions of that slack, in x, y and time.
const WOBBLES: [[f32; 3]; 6] =
    [[1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Solved,
    /// What differs, in a learner's words.
    Differs(String),
    /// The answer does not draw.
    Broken(Problems),
}

/// An exercise, with the sliders that it is graded at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub start: Sketch,
    pub goal: Sketch,
    params: Params,
    aspect: Option<f32>,
    /// The words that the task writes as code.
    mentioned: Vec<String>,
}

impl Task {
    /// Nothing for a step that is no exercise.
    pub fn of(lesson: &Lesson, step: &Step, settings: &Settings) -> Option<Self> {
        let ((exercise, _), parent) = step.exercise.as_ref().zip(lesson.parent_of(step))?;
        // Where the exercise is to change a number, the slider must not change the goal.
        let [before, after] = [parent, step].map(|step| Sketch::of_step(lesson, step, &Settings::new()).settings());
        let mut shared = settings.clone();
        shared.retain(|name, _| before.get(name) == after.get(name));
        let quoted = exercise.task.as_ref().unwrap_or(&step.text).split('`').skip(1).step_by(2);
        Some(Self {
            start: Sketch::of_parts(
                &step.starting_parts(parent),
                &Default::default(),
                &lesson.assets,
                &lesson.params,
                &shared,
            ),
            goal: Sketch::of_step(lesson, step, &shared),
            params: lesson.params.clone(),
            aspect: lesson.aspect,
            mentioned: quoted.flat_map(glsl::tokens).map(|token| token.text.to_owned()).collect(),
        })
    }

    pub fn grade(&self, engine: &Engine, answer: &Sketch, pace: Pace) -> Verdict {
        match (Grader { task: self, engine, answer, pace }).first_difference() {
            Ok(None) => Verdict::Solved,
            Ok(Some(words)) => Verdict::Differs(words),
            Err(problems) => Verdict::Broken(problems),
        }
    }

    /// The sliders whose values are no part of the exercise. The answer is drawn with the goal's.
    fn kept(&self) -> impl Iterator<Item = &Control> {
        self.goal.controls.iter().filter(|control| {
            control.literal.is_none() || self.start.control(&control.name).is_some_and(|own| own.value == control.value)
        })
    }

    /// The sliders that an answer must follow. A variable that only the solution has, and that the task
    /// does not name, may go by another name in a right answer, and its name may stand for something else.
    fn followed(&self, answer: &Sketch) -> Vec<&Control> {
        let is_followed = |control: &&Control| {
            control.literal.is_none()
                || self.mentioned.contains(&control.name)
                || self.start.control(&control.name).is_some()
                || answer.control(&control.name).is_some_and(|own| own.value == control.value)
        };
        self.goal.controls.iter().filter(is_followed).collect()
    }
}

struct Grader<'a> {
    task: &'a Task,
    engine: &'a Engine,
    answer: &'a Sketch,
    pace: Pace<'a>,
}

impl Grader<'_> {
    fn first_difference(&self) -> Result<Option<String>, Problems> {
        let [given, goal] = [self.answer, &self.task.goal].map(|sketch| self.engine.traits(sketch));
        let (given, goal) = (given?, goal?);
        let measures = |sketch: &Sketch| {
            let takes =
                |token: glsl::Token| ["dFd", "fwidth", "texture"].iter().any(|start| token.text.starts_with(start));
            sketch.files().into_iter().any(|(_, text)| glsl::tokens(text).any(takes))
        };
        let plan = trials::Plan {
            aspect: self.task.aspect,
            sliders: self.task.followed(self.answer),
            moves: goal.follows_clock || given.follows_clock,
            follows_pointer: goal.follows_mouse || given.follows_mouse,
            follows_keys: goal.follows_keys || given.follows_keys,
            has_memory: self.task.goal.has_memory() || self.answer.has_memory(),
            has_derivatives: measures(&self.task.goal) || measures(self.answer),
        };
        if let Some(words) = (!plan.has_memory).then(|| self.wrong_scale(&plan)).transpose()?.flatten() {
            return Ok(Some(words));
        }
        for trial in plan.trials() {
            if let Some(pictures) = self.failure(&trial)? {
                return Ok(Some(self.explain(&plan, &trial, &pictures)? + &self.other_number()));
            }
        }
        Ok(None)
    }

    fn draw(&self, sketch: &Sketch, trial: &Trial) -> Result<Picture, Problems> {
        self.draw_moved(sketch, trial, OFF_CENTRE, 1.0)
    }

    /// The trial's samples, moved by a part of a pixel and at `rate` times its time.
    /// The passes of a comb stand one below the other.
    fn draw_moved(&self, sketch: &Sketch, trial: &Trial, by: [f32; 2], rate: f32) -> Result<Picture, Problems> {
        let kept = self.task.kept().map(|control| (control.name.clone(), control.value.clone()));
        let settings = sketch.settings().into_iter().chain(kept).chain(trial.settings.clone()).collect();
        let sketch = sketch.with_settings(&self.task.params, &settings);
        let inputs = Inputs { time: trial.inputs.time * rate, ..trial.inputs.clone() };
        let shot = self.engine.shot(&sketch, &Variant::Picture, trial.size, &inputs)?;
        let mut whole = Picture { size: [0; 2], pixels: Vec::new() };
        for offset in trial.offsets() {
            let shift = [0, 1].map(|axis| offset[axis] + by[axis]);
            let view = View { coarseness: trial.comb, shift, ..View::EXACT };
            let pass = self.engine.run(&sketch, |gpu| gpu.picture(&shot, view, self.pace))?;
            whole.size = [pass.size[0], whole.size[1] + pass.size[1]];
            whole.pixels.extend(pass.pixels);
        }
        Ok(whole)
    }

    /// The trial's pictures, if the answer's is not the goal's.
    fn failure(&self, trial: &Trial) -> Result<Option<Pictures>, Problems> {
        if let Some(glance) = trial.at_a_glance()
            && self.failure(&glance)?.is_none()
        {
            return Ok(None);
        }
        let (goal, given) = (self.draw(&self.task.goal, trial)?, self.draw(self.answer, trial)?);
        if compare::is_same(&goal, &given) {
            return Ok(None);
        }
        // Some right answers count on the pixel's exact centre, as `gl_FragCoord.x - 0.5` does.
        let centred = |sketch| self.draw_moved(sketch, trial, [0.0; 2], 1.0);
        if compare::is_same(&centred(&self.task.goal)?, &centred(self.answer)?) {
            return Ok(None);
        }
        // A sample stays inside its own pixel.
        let slack = (PLACE_SLACK * trial.size[1] as f32).min(0.45);
        let wobbled = |[x, y, time]: [f32; 3]| {
            let by = [OFF_CENTRE[0] + x * slack, OFF_CENTRE[1] + y * slack];
            self.draw_moved(&self.task.goal, trial, by, 1.0 + time * TIME_SLACK)
        };
        let wobbles = WOBBLES.into_iter().filter(|wobble| wobble[2] == 0.0 || trial.inputs.time != 0.0);
        let nearby: Vec<_> = wobbles.map(wobbled).collect::<Result<_, _>>()?;
        // The exercise may be to mend a shader that does not compile.
        let pictures = Pictures { goal, given, start: self.draw(&self.task.start, trial).ok() };
        Ok((!compare::is_forgivable(&pictures, &nearby)).then_some(pictures))
    }

    fn explain(&self, plan: &trials::Plan, trial: &Trial, pictures: &Pictures) -> Result<String, Problems> {
        let other_canvas = "Right on one canvas, but not on one of another size or shape.";
        let is_given = |other: &Picture| compare::is_same(other, &pictures.given);
        if pictures.start.as_ref().is_some_and(is_given) && self.is_unchanged(plan, trial) {
            return Ok("The picture is still the one that you started from.".into());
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
                let (name, right) = (&control.name, format!("Right at {} {}", control.label(), spoken(&control.value)));
                if self.answer.control(name).is_none() {
                    format!("{right}, but it doesn't follow the slider, which needs a variable called `{name}`.")
                } else if ignores_it() {
                    format!("{right}, but it doesn't follow the slider.")
                } else {
                    format!("{right}, but not at {}: it follows the slider differently.", spoken(&trial.settings[name]))
                }
            }
            Varied::Sliders => {
                let set = trial.settings.iter().map(|(name, value)| format!("`{name}` at {}", spoken(value)));
                format!(
                    "Right with one slider moved, but not with several moved together: {}.",
                    Vec::from_iter(set).join(", ")
                )
            }
        })
    }

    /// Whether the answer is still the starting code or, failing at the first look, draws the same in every trial.
    fn is_unchanged(&self, plan: &trials::Plan, failed: &Trial) -> bool {
        let draws_the_same = |trial: &Trial| {
            let [start, given] = [&self.task.start, self.answer].map(|sketch| self.draw(sketch, trial).ok());
            start.zip(given).is_some_and(|(start, given)| compare::is_same(&start, &given))
        };
        self.answer.files() == self.task.start.files()
            || matches!(failed.varied, Varied::Nothing)
                && plan.trials().into_iter().all(|trial| draws_the_same(&trial.at_a_glance().unwrap_or(trial)))
    }

    /// Explains why the picture that was graded is not the one that the answer draws by itself.
    fn other_number(&self) -> String {
        let is_moved = |control: &&Control| {
            self.answer.control(&control.name).is_some_and(|own| own.literal.is_some() && own.value != control.value)
        };
        self.task.kept().find(is_moved).map_or(String::new(), |control| {
            format!(" Yours was drawn, like the goal, with `{}` at {}.", control.name, spoken(&control.value))
        })
    }
}

fn spoken(value: &[f32]) -> String {
    let numbers: Vec<_> = value.iter().map(ToString::to_string).collect();
    if let [one] = &numbers[..] { one.clone() } else { format!("({})", numbers.join(", ")) }
}
