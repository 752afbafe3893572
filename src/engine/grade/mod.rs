//! Grades an answer by comparing its pictures with the goal's on one device, in a series of trials: at several sizes,
//! times, mouse positions and slider values. The first trial that fails decides the feedback.

mod batch;
mod blame;
mod compare;
mod describe;
mod scale;
mod shapes;
mod statements;
mod trials;
mod values;
mod words;

pub use batch::{Batch, Marked};
use describe::TrialPictures;
use trials::Trial;
pub use words::UNCHANGED;

use serde::{Deserialize, Serialize};

use super::{Control, Engine, Problems, Sketch};
use crate::{
    glsl,
    gpu::{Inputs, Pace, Picture, Sampling, Settings, Size},
    lesson::{Lesson, Params, Slip, Step},
    shader::Variant,
};

/// Samples are moved off the pixel centres, where an edge can fall exactly and `>` and `>=` would differ.
const OFF_CENTRE: [f32; 2] = [0.0137, 0.0291];
/// The tolerance in position, as a fraction of the canvas's height. It absorbs rounding errors.
const POSITION_TOLERANCE: f32 = 0.0003;
/// The tolerance in time, as a fraction of the time. It lets 3.14 pass for π, and 0.524 for π/6.
const TIME_TOLERANCE: f32 = 0.001;
/// The directions, in x, y and time, in which the goal is jittered by those tolerances.
const JITTERS: [[f32; 3]; 6] =
    [[1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Solved,
    Differs(Feedback),
    /// The answer does not draw.
    Broken(Problems),
}

/// What differs, and where to look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    /// In Markdown.
    pub message: String,
    pub line: Option<BlamedLine>,
    /// The pixel that the message speaks of.
    pub counterexample: Option<Box<Counterexample>>,
}

impl From<String> for Feedback {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

/// A line of one of the answer's files, from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlamedLine {
    pub file: String,
    pub line: usize,
}

/// A pixel at which the answer is wrong, and the conditions under which it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub canvas: Size,
    /// From the bottom left.
    pub pixel: [u32; 2],
    pub inputs: Inputs,
    /// The sliders that had to be moved.
    pub settings: Settings,
}

/// What is compared with the goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Criterion {
    Picture,
    Variables(Vec<String>),
    /// Any change that draws will do.
    Open,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownSlip {
    pub sketch: Sketch,
    pub text: String,
}

/// An exercise, with the sliders that it is graded at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub start: Sketch,
    pub goal: Sketch,
    pub criterion: Criterion,
    pub slips: Vec<KnownSlip>,
    /// The learner's canvas. If possible, the pixel that feedback points to is chosen on it.
    pub canvas: Option<Size>,
    params: Params,
    aspect: Option<f32>,
    /// The tokens that the task's text has between backticks.
    mentioned: Vec<String>,
}

impl Task {
    /// `None` for a step that is no exercise.
    pub fn of(lesson: &Lesson, step: &Step, settings: &Settings) -> Option<Self> {
        let ((exercise, _), parent) = step.exercise.as_ref().zip(lesson.parent_of(step))?;
        // Where the exercise is to change a number, the slider must not change the goal.
        let [before, after] = [parent, step].map(|step| Sketch::of_step(lesson, step, &Settings::new()).settings());
        let mut shared = settings.clone();
        shared.retain(|name, _| super::step_keeps_slider(name, &before, &after));
        let quoted = exercise.task.as_ref().unwrap_or(&step.text).split('`').skip(1).step_by(2);
        let sketch =
            |parts: &[_]| Sketch::of_parts(parts, &Default::default(), &lesson.assets, &lesson.params, &shared);
        let slip = |slip: &Slip| KnownSlip { sketch: sketch(&slip.parts(step)), text: slip.text.trim().into() };
        Some(Self {
            start: sketch(&step.starting_parts(parent)),
            goal: sketch(&step.parts()),
            criterion: match &exercise.compare[..] {
                _ if exercise.open => Criterion::Open,
                [] => Criterion::Picture,
                names => Criterion::Variables(names.to_vec()),
            },
            slips: step.slips.iter().map(slip).collect(),
            canvas: None,
            params: lesson.params.clone(),
            aspect: lesson.aspect,
            mentioned: quoted.flat_map(glsl::tokens).map(|token| token.text.to_owned()).collect(),
        })
    }

    pub fn grade(&self, engine: &Engine, answer: &Sketch, pace: Pace) -> Verdict {
        Grader { task: self, engine, answer, pace, batch: None }.verdict(Depth::FirstWrongValue)
    }

    /// The same verdict as `grade` for less work: the feedback describes the picture, and blames no line.
    pub fn mark(&self, engine: &Engine, answer: &Sketch, pace: Pace) -> Verdict {
        Grader { task: self, engine, answer, pace, batch: None }.verdict(Depth::Picture)
    }

    /// The sliders whose values the exercise does not ask to change. The answer is drawn with the goal's values for
    /// them.
    fn kept(&self) -> impl Iterator<Item = &Control> {
        self.goal.controls.iter().filter(|control| {
            control.literal.is_none() || self.start.control(&control.name).is_some_and(|own| own.value == control.value)
        })
    }

    /// The sliders that trials vary. One that only the solution declares, and that the task does not mention, is left
    /// out: a right answer may call it something else, or use its name for another purpose.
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

/// How far the search for a cause goes.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Picture,
    FirstWrongValue,
}

#[derive(Clone, Copy)]
struct Grader<'a> {
    task: &'a Task,
    engine: &'a Engine,
    answer: &'a Sketch,
    pace: Pace<'a>,
    batch: Option<&'a Batch<'a>>,
}

/// The first trial that an answer fails, and the words for it.
struct Failure<'a> {
    trial: Trial<'a>,
    words: String,
}

impl Grader<'_> {
    fn verdict(&self, depth: Depth) -> Verdict {
        match self.first_difference(depth) {
            Ok(None) => Verdict::Solved,
            Ok(Some(feedback)) => Verdict::Differs(feedback),
            Err(problems) => Verdict::Broken(problems),
        }
    }

    fn plan(&self) -> Result<trials::TrialPlan<'_>, Problems> {
        let [given, goal] = [self.answer, &self.task.goal].map(|sketch| self.engine.traits(sketch));
        let (given, goal) = (given?, goal?);

        Ok(trials::TrialPlan {
            aspect: self.task.aspect,
            sliders: self.task.followed(self.answer),
            moves: goal.follows_clock || given.follows_clock,
            follows_pointer: goal.follows_mouse || given.follows_mouse,
            follows_keys: goal.follows_keys || given.follows_keys,
            has_memory: self.task.goal.has_memory() || self.answer.has_memory(),
            has_derivatives: goal.uses_derivatives || given.uses_derivatives,
        })
    }

    fn first_difference(&self, depth: Depth) -> Result<Option<Feedback>, Problems> {
        let plan = self.plan()?;
        Ok(self.first_failure(&plan)?.map(|Failure { trial, words }| match depth {
            Depth::FirstWrongValue if words != UNCHANGED && !self.is_start() => self.blame(&plan, &trial, words),
            _ => words.into(),
        }))
    }

    fn first_failure<'a>(&self, plan: &trials::TrialPlan<'a>) -> Result<Option<Failure<'a>>, Problems> {
        match &self.task.criterion {
            Criterion::Open => {
                for trial in plan.one_of_each_kind() {
                    self.draw(self.answer, &trial)?;
                }
                let trial = plan.plain(trials::Varied::Nothing);
                return Ok(self.is_start().then(|| Failure { trial, words: UNCHANGED.into() }));
            }
            Criterion::Variables(names) => {
                let Some((trial, words)) = self.first_wrong_variable(plan, names)? else { return Ok(None) };
                let slip = (!self.is_start()).then(|| self.slip(plan, &trial)).flatten();
                return Ok(Some(Failure { trial, words: slip.unwrap_or(words) }));
            }
            Criterion::Picture => {}
        }
        let trials = plan.trials();
        // The test for colours from 0 to 255 costs a compile. If the picture fails anyway, the test can only improve
        // the message, so a batch runs it only when the answer has a suspicious number.
        let skips_scale = plan.has_memory
            || (self.batch.is_some() && !self.has_own_byte_literal() && self.failure(&trials[0])?.is_some());
        if let Some(words) = (!skips_scale).then(|| self.wrong_scale(plan)).transpose()?.flatten() {
            let slip = self.failure(&trials[0])?.and_then(|_| self.slip(plan, &trials[0]));
            return Ok(Some(Failure { trial: trials[0].clone(), words: slip.unwrap_or(words) }));
        }
        for trial in trials {
            if let Some(pictures) = self.failure(&trial)? {
                let words = self.explain_cached(plan, &trial, &pictures.given, || {
                    let slip = (!self.is_start()).then(|| self.slip(plan, &trial)).flatten();
                    slip.map_or_else(|| self.explain(plan, &trial, &pictures), Ok)
                })?;
                return Ok(Some(Failure { trial, words: words + &self.overridden_slider_note() }));
            }
        }
        Ok(None)
    }

    /// Whether the answer is the starting code, but for its spacing, comments and sliders.
    fn is_start(&self) -> bool {
        let settings = self.task.kept().map(|control| (control.name.clone(), control.value.clone())).collect();
        self.answer.with_settings(&self.task.params, &settings).code_key() == self.task.start.code_key()
    }

    /// Whether the answer meets the criterion in this one trial.
    fn passes(&self, trial: &Trial) -> bool {
        match &self.task.criterion {
            Criterion::Variables(names) => names.iter().all(|name| matches!(self.wrong_value(name, trial), Ok(None))),
            _ => matches!(self.failure(trial), Ok(None)),
        }
    }

    /// The sketch with its sliders where the trial has them.
    fn set_for(&self, sketch: &Sketch, trial: &Trial) -> Sketch {
        let kept = self.task.kept().map(|control| (control.name.clone(), control.value.clone()));
        let settings = sketch.settings().into_iter().chain(kept).chain(trial.settings.clone()).collect();
        sketch.with_settings(&self.task.params, &settings)
    }

    fn draw(&self, sketch: &Sketch, trial: &Trial) -> Result<Picture, Problems> {
        self.draw_moved(sketch, trial, OFF_CENTRE, 1.0)
    }

    /// Draws a trial with its samples shifted `by` a fraction of a pixel, and its time multiplied by `rate`. With a
    /// stride, the passes are stacked vertically in the result.
    fn draw_moved(&self, sketch: &Sketch, trial: &Trial, by: [f32; 2], rate: f32) -> Result<Picture, Problems> {
        let sketch = self.set_for(sketch, trial);
        let draw = || self.draw_as_set(&sketch, trial, by, rate);
        match self.batch {
            Some(batch) => batch.pictures.get_or_draw(batch::draw_key(&sketch, trial, by, rate), draw),
            None => draw(),
        }
    }

    fn draw_as_set(&self, sketch: &Sketch, trial: &Trial, by: [f32; 2], rate: f32) -> Result<Picture, Problems> {
        let inputs = Inputs { time: trial.inputs.time * rate, ..trial.inputs.clone() };
        let call = self.engine.draw_call(sketch, &Variant::Picture, trial.size, &inputs)?;
        let mut whole = Picture { size: [0; 2], pixels: Vec::new() };
        for offset in trial.offsets() {
            let shift = [0, 1].map(|axis| offset[axis] + by[axis]);
            let view = Sampling { coarseness: trial.stride, shift, ..Sampling::EXACT };
            let pass = self.engine.run(sketch, |gpu| gpu.picture(&call, view, self.pace))?;
            whole.size = [pass.size[0], whole.size[1] + pass.size[1]];
            whole.pixels.extend(pass.pixels);
        }
        Ok(whole)
    }

    /// The trial's pictures, if the answer's is not the goal's.
    fn failure(&self, trial: &Trial) -> Result<Option<TrialPictures>, Problems> {
        if let Some(quick_size) = trial.quick_version()
            && self.failure(&quick_size)?.is_none()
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
        let jittered = |(by, rate)| self.draw_moved(&self.task.goal, trial, by, rate);
        let nearby: Vec<_> = jitters(trial).map(jittered).collect::<Result<_, _>>()?;
        // The starting code may not compile, if the exercise is to fix it.
        let pictures = TrialPictures { goal, given, start: self.draw(&self.task.start, trial).ok() };
        Ok((!compare::is_within_tolerance(&pictures, &nearby)).then_some(pictures))
    }
}

/// The shifts and time factors with which the goal is redrawn, to find the range of values that an answer may have.
fn jitters(trial: &Trial) -> impl Iterator<Item = ([f32; 2], f32)> {
    // Limit the shift, so that a sample stays inside its own pixel.
    let (tolerance, is_timed) = ((POSITION_TOLERANCE * trial.size[1] as f32).min(0.45), trial.inputs.time != 0.0);
    let jittered = move |[x, y, time]: [f32; 3]| {
        ([OFF_CENTRE[0] + x * tolerance, OFF_CENTRE[1] + y * tolerance], 1.0 + time * TIME_TOLERANCE)
    };
    JITTERS.into_iter().filter(move |jitter| jitter[2] == 0.0 || is_timed).map(jittered)
}
