//! Marks many answers to one exercise. Pictures of the goal, the start and the slips are cached, and so is the feedback
//! for each distinct mistake.

use std::cell::{Cell, RefCell};

use lru::LruCache;

use super::{
    Criterion, Grader, Task, Verdict,
    compare::{ROUNDING, distance},
    trials::{Trial, TrialPlan, Varied},
};
use crate::{
    engine::{Engine, Problems, Sketch},
    gpu::{Pace, Picture, Sample},
};

/// The size of each of the two caches: for pictures, and for variables' values.
const KEPT_BYTES: usize = 48 << 20;

/// A cache of the most recently used draws, by `draw_key`.
pub(super) struct DrawCache<T> {
    entries: RefCell<LruCache<String, T>>,
    bytes: Cell<usize>,
    bytes_of: fn(&T) -> usize,
}

impl<T: Clone> DrawCache<T> {
    fn new(bytes_of: fn(&T) -> usize) -> Self {
        Self { entries: LruCache::unbounded().into(), bytes: Cell::new(0), bytes_of }
    }

    pub fn get_or_draw(&self, key: String, draw: impl FnOnce() -> Result<T, Problems>) -> Result<T, Problems> {
        if let Some(known) = self.entries.borrow_mut().get(&key) {
            return Ok(known.clone());
        }
        let (drawn, mut entries) = (draw()?, self.entries.borrow_mut());
        self.bytes.update(|bytes| bytes + key.len() + (self.bytes_of)(&drawn));
        entries.put(key, drawn.clone());
        while self.bytes.get() > KEPT_BYTES
            && let Some((key, old)) = entries.pop_lru()
        {
            self.bytes.update(|bytes| bytes - key.len() - (self.bytes_of)(&old));
        }
        Ok(drawn)
    }
}

/// The cache key of a draw. The sketch's sliders must be set for the trial already.
pub(super) fn draw_key(sketch: &Sketch, trial: &Trial, shift: [f32; 2], rate: f32) -> String {
    format!("{} {:?}", sketch.code_key(), (trial.size, trial.stride, &trial.inputs, shift, rate))
}

pub struct Batch<'a> {
    task: &'a Task,
    engine: &'a Engine,
    pub(super) pictures: DrawCache<Picture>,
    pub(super) samples: DrawCache<Vec<Sample>>,
    explained: RefCell<Vec<(FailureSignature, String)>>,
}

/// What identifies a mistake: the answer's pictures in the trial that it fails, and in one trial of each kind.
struct FailureSignature {
    /// The failed trial, and every other property of the answer that feedback may mention.
    conditions: String,
    pictures: Vec<Picture>,
}

impl FailureSignature {
    fn is_like(&self, other: &Self) -> bool {
        let are_alike = |(a, b): (&Picture, &Picture)| {
            a.pixels.as_flattened() == b.pixels.as_flattened()
                || a.pixels.iter().zip(&b.pixels).all(|(&a, &b)| distance(a, b) <= ROUNDING)
        };
        self.conditions == other.conditions && self.pictures.iter().zip(&other.pictures).all(are_alike)
    }
}

pub struct Marked {
    pub verdict: Verdict,
    /// What the answer draws. If it is wrong, this is at the time and the sliders that show it.
    pub picture: Option<Picture>,
    /// For a wrong answer, what the goal draws there.
    pub goal: Option<Picture>,
}

impl<'a> Batch<'a> {
    /// Fails if the goal itself does not draw, so that no answer is blamed for that.
    pub fn new(task: &'a Task, engine: &'a Engine, pace: Pace) -> Result<Self, Problems> {
        let pictures = DrawCache::new(|picture: &Picture| size_of_val(&picture.pixels[..]));
        let samples = DrawCache::new(|samples: &Vec<Sample>| size_of_val(&samples[..]));
        let batch = Self { task, engine, pictures, samples, explained: RefCell::default() };
        engine.gpu()?;
        if task.criterion != Criterion::Open {
            let grader = batch.grader(&task.goal, pace);
            grader.draw(&task.goal, &grader.plan()?.plain(Varied::Nothing))?;
        }
        Ok(batch)
    }

    fn grader<'b>(&'b self, answer: &'b Sketch, pace: Pace<'b>) -> Grader<'b> {
        Grader { task: self.task, engine: self.engine, answer, pace, batch: Some(self) }
    }

    /// What `Task::mark` decides, with pictures.
    pub fn mark(&self, answer: &Sketch, pace: Pace) -> Marked {
        let grader = self.grader(answer, pace);
        let marked = grader.plan().and_then(|plan| {
            let Some(failure) = grader.first_failure(&plan)? else {
                let picture = grader.draw(answer, &thumbnail_trial(&plan))?;
                return Ok(Marked { verdict: Verdict::Solved, picture: Some(picture), goal: None });
            };
            let trial = match failure.trial.varied {
                Varied::Canvas => failure.trial,
                varied => {
                    Trial { inputs: failure.trial.inputs, settings: failure.trial.settings, ..plan.plain(varied) }
                }
            };
            let goal = (self.task.criterion != Criterion::Open).then(|| grader.draw(&self.task.goal, &trial));
            Ok(Marked {
                verdict: Verdict::Differs(failure.words.into()),
                picture: Some(grader.draw(answer, &trial)?),
                goal: goal.transpose()?,
            })
        });
        marked.unwrap_or_else(|problems| Marked { verdict: Verdict::Broken(problems), picture: None, goal: None })
    }
}

impl Grader<'_> {
    /// Runs `explain`, which costs more than the verdict does. In a batch, its result is reused for answers that fail
    /// in the same way.
    pub(super) fn explain_cached(
        &self,
        plan: &TrialPlan,
        failed: &Trial,
        given: &Picture,
        explain: impl FnOnce() -> Result<String, Problems>,
    ) -> Result<String, Problems> {
        let Some(batch) = self.batch else { return explain() };
        let others = plan.one_of_each_kind().into_iter().map(|trial| self.draw(self.answer, &trial));
        let Ok(pictures) = others.chain([Ok(given.clone())]).collect() else { return explain() };
        let sliders =
            Vec::from_iter(plan.sliders.iter().map(|own| (&own.name, self.answer.control(&own.name).is_some())));
        let traits = self.engine.traits(self.answer)?;
        let trial = (failed.size, &failed.inputs, &failed.settings);
        let conditions = format!("{:?}", (trial, sliders, traits.follows_clock, traits.follows_mouse, self.is_start()));
        let signature = FailureSignature { conditions, pictures };
        if let Some((_, words)) = batch.explained.borrow().iter().find(|(known, _)| known.is_like(&signature)) {
            return Ok(words.clone());
        }
        explain().inspect(|words| batch.explained.borrow_mut().push((signature, words.clone())))
    }
}

/// The trial to take an answer's thumbnail from. It is a later time if there is one, since an animation may start
/// black.
fn thumbnail_trial<'a>(plan: &TrialPlan<'a>) -> Trial<'a> {
    let mut timed = plan.trials().into_iter().filter(|trial| matches!(trial.varied, Varied::Time));
    let chosen = if plan.has_memory { timed.next_back() } else { timed.next() };
    chosen.unwrap_or_else(|| plan.plain(Varied::Nothing))
}
