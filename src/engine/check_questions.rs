//! Tests what a step asks of the learner: an exercise has something to solve, each slip compiles and fails, and a
//! prediction's choices can be told apart.

use super::{
    Engine, Problems, TO_THE_END,
    grade::{Criterion, Task, Verdict},
    prediction,
};
use crate::{
    diagnostic::Diagnostic,
    gpu::{Picture, Settings},
    lesson::{Lesson, Slip, Step},
};

/// Two choices look alike unless `DISTINCT_SHARE` of their pixels differ by more than `DISTINCT_LEVELS` of 255.
const DISTINCT_SHARE: f32 = 0.005;
const DISTINCT_LEVELS: u8 = 12;

/// The problems of a step's exercise or prediction, each with its span in the lesson file.
pub fn problems(engine: &Engine, lesson: &Lesson, step: &Step) -> Problems {
    match Task::of(lesson, step, &Settings::new()).zip(step.exercise.as_ref()) {
        Some((task, _)) if task.criterion == Criterion::Open => Vec::new(),
        Some((task, (_, span))) => {
            let own = exercise(engine, &task, step).map(|problem| problem.at(span.clone()));
            own.into_iter().chain((0..step.slips.len()).filter_map(|index| slip(engine, &task, step, index))).collect()
        }
        None => choices(engine, lesson, step),
    }
}

fn exercise(engine: &Engine, task: &Task, step: &Step) -> Option<Diagnostic> {
    match task.mark(engine, &task.start, TO_THE_END) {
        Verdict::Solved => {
            let problem = Diagnostic::error(format!("the starting code of exercise `{}` already passes", step.id));
            Some(problem.hint("its change must show in the picture: change the diff, or remove `exercise`"))
        }
        _ if task.criterion == Criterion::Picture => None,
        _ => match task.mark(engine, &task.goal, TO_THE_END) {
            Verdict::Broken(problems) => {
                let problem =
                    Diagnostic::error(format!("`compare` cannot read its variables: {}", problems[0].message));
                Some(problem.hint("name numbers or vectors that the solution declares"))
            }
            _ => None,
        },
    }
}

fn does_not_draw(slip: &Slip, problems: &[Diagnostic]) -> Diagnostic {
    let problem = Diagnostic::error(format!("this slip does not compile and draw: {}", problems[0].message));
    problem.at(slip.span.clone()).hint("a slip is matched by its picture; the compiler explains errors by itself")
}

fn slip(engine: &Engine, task: &Task, step: &Step, index: usize) -> Option<Diagnostic> {
    let (own, written) = (&task.slips[index], &step.slips[index]);
    let problem = match task.mark(engine, &own.sketch, TO_THE_END) {
        Verdict::Broken(problems) => does_not_draw(written, &problems),
        Verdict::Solved => Diagnostic::error(format!("this slip passes exercise `{}`", step.id))
            .hint("a slip is a wrong answer: change its diff, or remove it"),
        Verdict::Differs(feedback) if feedback.message.starts_with(&own.text) => return None,
        Verdict::Differs(_) => Diagnostic::warning("nobody gets this slip's words")
            .hint("it draws like an earlier slip, or is the starting code: change its diff, or remove it"),
    };
    Some(problem.at(written.span.clone()))
}

fn choices(engine: &Engine, lesson: &Lesson, step: &Step) -> Problems {
    let mut all = if step.slips.is_empty() { Vec::new() } else { prediction::choices(lesson, step) };
    all.sort_by_key(|choice| choice.slip);
    let (mut drawn, mut problems) = (Vec::<Picture>::new(), Problems::new());
    for choice in all {
        let picture = engine.picture(&choice.sketch, lesson.size_at_height(prediction::HEIGHT), &prediction::inputs());
        match (&picture, choice.slip.map(|index| &step.slips[index])) {
            (Err(errors), Some(slip)) => problems.push(does_not_draw(slip, errors)),
            (Ok(picture), Some(slip)) if drawn.iter().any(|other| look_alike(picture, other)) => {
                let problem = Diagnostic::error("this slip draws like the step itself, or like an earlier slip");
                problems.push(
                    problem
                        .at(slip.span.clone())
                        .hint("the choices are small stills at 1.5 seconds, and must differ there"),
                );
            }
            _ => {}
        }
        drawn.extend(picture);
    }
    problems
}

fn look_alike(a: &Picture, b: &Picture) -> bool {
    let differs =
        |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > DISTINCT_LEVELS);
    (a.pixels.iter().zip(&b.pixels).filter(differs).count() as f32) < DISTINCT_SHARE * a.pixels.len() as f32
}
