//! `grade`: whether a shader file solves an exercise.

use std::path::PathBuf;

use super::{
    CommandResult,
    options::{Choice, Sliders},
    output,
};
use crate::{
    diagnostic::Diagnostic,
    engine::{
        Engine, Sketch, TO_THE_END,
        grade::{Counterexample, Criterion, Feedback, Task, Verdict},
    },
    files,
};

#[derive(clap::Args)]
#[command(mut_arg("step", |step| step.required(true).help("The exercise's id; in a folder, LESSON/STEP")))]
pub struct Grade {
    #[command(flatten)]
    choice: Choice,
    /// The shader file to grade
    answer: PathBuf,
    #[command(flatten)]
    sliders: Sliders,
    /// Print `solved`, `message`, the answer's `line` and any wrong `pixel` as JSON
    #[arg(long)]
    json: bool,
}

impl Grade {
    pub fn run(self, engine: &Engine) -> CommandResult {
        let chosen = self.choice.load()?;
        let (lesson, settings) = (&chosen.lesson, self.sliders.settings());
        chosen.sketch(&self.sliders)?;
        let task = Task::of(lesson, chosen.step(), &settings).ok_or_else(|| {
            let exercises = lesson.steps.iter().filter(|step| step.exercise.is_some());
            Diagnostic::error(format!("step `{}` is not an exercise", chosen.step().id))
                .choose_from("", exercises.map(|step| step.id.as_str()))
        })?;
        let source = files::read(&self.answer)?;
        let replaced =
            task.goal.at_name(self.choice.pass.as_deref().unwrap_or(&chosen.step().focus))?.file_name().to_owned();
        let edited = [(replaced.clone(), source.text().clone())].into();
        let answer = Sketch::of_parts(&chosen.step().parts(), &edited, &lesson.assets, &lesson.params, &settings);
        let locate = |problem: Diagnostic| match problem.file.as_ref().is_none_or(|file| file.name == replaced) {
            true => problem.within(&source),
            false => lesson.locate(chosen.step(), &answer.text, problem),
        };
        engine.traits(&task.goal).map_err(|problems| chosen.locate(&task.goal, problems))?;
        let verdict = task.grade(engine, &answer, TO_THE_END);
        let in_answer = |feedback: &Feedback| feedback.line.as_ref().filter(|at| at.file == replaced).map(|at| at.line);
        match verdict {
            Verdict::Solved => {
                let message = match task.criterion {
                    Criterion::Picture => "Solved: the picture matches the goal.",
                    Criterion::Variables(_) => "Solved: the values match the goal's.",
                    Criterion::Open => "Done: it draws, and this exercise has no goal.",
                };
                output::print(&if self.json { json(true, message, None, None) } else { format!("{message}\n") })
            }
            Verdict::Differs(feedback) if self.json => {
                let json = json(false, &feedback.message, in_answer(&feedback), feedback.counterexample.as_deref());
                output::print(&json).and(Err(Vec::new()))
            }
            Verdict::Differs(feedback) => {
                let line = in_answer(&feedback).map(|line| format!("  line: {}:{line}\n", source.name()));
                let pixel = feedback
                    .counterexample
                    .as_ref()
                    .filter(|_| line.is_some())
                    .map(|counterexample| format!("  pixel: {}\n", probe_flags(counterexample)));
                let place = String::from_iter(line.into_iter().chain(pixel));
                output::print(&format!("Not yet. {}\n{place}", feedback.message)).and(Err(Vec::new()))
            }
            Verdict::Broken(problems) => {
                let problems = Vec::from_iter(problems.into_iter().map(locate));
                let Some(first) = problems.first().filter(|_| self.json) else { return Err(problems) };
                let line = first.position().filter(|_| first.source.as_ref() == Some(&source)).map(|(line, _)| line);
                output::print(&json(false, &first.message, line, None)).and(Err(Vec::new()))
            }
        }
    }
}

fn json(is_solved: bool, message: &str, line: Option<usize>, counterexample: Option<&Counterexample>) -> String {
    let mut json = serde_json::json!({ "solved": is_solved, "message": message, "line": line });
    if let Some(Counterexample { canvas, pixel, inputs, settings }) = counterexample {
        json["pixel"] = serde_json::json!({ "at": pixel, "size": canvas, "time": inputs.time, "set": settings });
    }
    format!("{json}\n")
}

/// The flags with which `probe` shows the same values.
fn probe_flags(Counterexample { canvas: [width, height], pixel: [x, y], inputs, settings }: &Counterexample) -> String {
    let set = |(name, value): (&String, &Vec<f32>)| {
        format!(" --set {name}={}", Vec::from_iter(value.iter().map(f32::to_string)).join(","))
    };
    format!(
        "--at {x},{y} --size {width}x{height} --time {}{}",
        inputs.time,
        String::from_iter(settings.iter().map(set))
    )
}
