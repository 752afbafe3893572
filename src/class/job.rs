//! The part of marking that needs a GPU: a batch of answers to one exercise, which any worker with an engine can grade.

use std::{cell::Cell, sync::Arc};

use serde::{Deserialize, Serialize};
use web_time::{Duration, Instant};

use super::{AnswerThumbnail, ErrorLine, Mark, submission::sentence};
use crate::{
    diagnostic::{Diagnostic, line_of},
    engine::{
        Engine, Sketch, TO_THE_END,
        grade::{Batch, Criterion, Marked, Task, Verdict},
    },
    project::IMAGE,
};

/// After this long a job starts no further answer. The rest are queued again.
const JOB_TIME: Duration = Duration::from_secs(10);
/// An answer whose drawing would take longer is given up.
const ANSWER_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkJob {
    pub(super) column: usize,
    pub(super) task: Arc<Task>,
    pub(super) answers: Vec<IndexedAnswer>,
}

/// An answer, and its index among those of its exercise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct IndexedAnswer {
    pub index: usize,
    pub sketch: Sketch,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkResult(pub(super) JobResult);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum JobResult {
    /// The results for the job's first answers: at least one, and perhaps not all.
    Graded(Vec<GradedAnswer>),
    /// The exercise itself does not draw, for this reason.
    Unusable(String),
    Lost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GradedAnswer {
    pub mark: Mark,
    pub message: String,
    pub place: Option<ErrorLine>,
    pub picture: Option<AnswerThumbnail>,
    pub goal: Option<AnswerThumbnail>,
}

impl MarkResult {
    /// For a job whose worker was lost or took too long. Its answers are tried again one by one.
    pub fn lost() -> Self {
        Self(JobResult::Lost)
    }
}

impl GradedAnswer {
    pub fn without_picture(mark: Mark, message: impl Into<String>) -> Self {
        Self { mark, message: message.into(), place: None, picture: None, goal: None }
    }

    fn of(Marked { verdict, picture, goal }: Marked, task: &Task, answer: &Sketch) -> Self {
        let (mark, message) = match (verdict, &task.criterion) {
            (Verdict::Solved, Criterion::Picture) => (Mark::Solved, "The picture matches the goal.".into()),
            (Verdict::Solved, Criterion::Variables(_)) => (Mark::Solved, "The values match the goal's.".into()),
            (Verdict::Solved, Criterion::Open) => (Mark::Open, "It draws, and this exercise has no goal.".into()),
            (Verdict::Differs(feedback), _) => (Mark::Wrong, feedback.message),
            (Verdict::Broken(problems), _) => {
                let first = problems.iter().find(|problem| problem.is_error()).or(problems.first());
                let place = first.and_then(|problem| place_of(problem, answer));
                let message = first.map_or("it does not draw", |problem| &problem.message);
                return Self { place, ..Self::without_picture(Mark::Broken, message) };
            }
        };
        let shrink = if mark == Mark::Open { AnswerThumbnail::whole } else { AnswerThumbnail::halved };
        Self { mark, message, place: None, picture: picture.as_ref().map(shrink), goal: goal.as_ref().map(shrink) }
    }
}

fn place_of(problem: &Diagnostic, answer: &Sketch) -> Option<ErrorLine> {
    let (file, text) = problem.file.as_ref().map_or((IMAGE, &answer.text), |file| (&file.name, &file.text));
    Some(ErrorLine { file: file.into(), line: line_of(text, problem.span.as_ref()?.start) })
}

impl MarkJob {
    pub fn run(&self, engine: &Engine) -> MarkResult {
        let batch = match Batch::new(&self.task, engine, TO_THE_END) {
            Ok(batch) => batch,
            Err(_) if engine.is_broken() => return MarkResult::lost(),
            Err(problems) => {
                return MarkResult(JobResult::Unusable(problems.first().map(sentence).unwrap_or_default()));
            }
        };
        let (start, mut graded) = (Instant::now(), Vec::new());
        for IndexedAnswer { sketch, .. } in &self.answers {
            let one = self.grade(&batch, sketch);
            // A result from a failing device cannot be trusted.
            if engine.is_broken() {
                break;
            }
            graded.push(one);
            if start.elapsed() > JOB_TIME {
                break;
            }
        }
        MarkResult(if graded.is_empty() { JobResult::Lost } else { JobResult::Graded(graded) })
    }

    fn grade(&self, batch: &Batch, answer: &Sketch) -> GradedAnswer {
        let (start, is_too_slow) = (Instant::now(), Cell::new(false));
        let marked = batch.mark(answer, &|left| {
            is_too_slow.update(|was| was || start.elapsed().saturating_add(left) > ANSWER_TIME);
            !is_too_slow.get()
        });
        if is_too_slow.get() {
            let message = format!("it draws too slowly to be graded in {} seconds", ANSWER_TIME.as_secs());
            return GradedAnswer::without_picture(Mark::Broken, message);
        }
        GradedAnswer::of(marked, &self.task, answer)
    }

    /// Every sketch that the job draws, so that a worker can be sent the images that they read.
    pub fn sketches(&self) -> Vec<&Sketch> {
        let own =
            [&self.task.start, &self.task.goal].into_iter().chain(self.task.slips.iter().map(|slip| &slip.sketch));
        own.chain(self.answers.iter().map(|answer| &answer.sketch)).collect()
    }
}
