//! `grade`: whether a shader file solves an exercise.

use std::path::PathBuf;

use super::{
    Outcome,
    options::{Choice, Sliders},
    output,
};
use crate::{
    diagnostic::Diagnostic,
    engine::{
        Engine, Sketch, TO_THE_END,
        grade::{Task, Verdict},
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
}

impl Grade {
    pub fn run(self, engine: &Engine) -> Outcome {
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
        let locate = |problem: Diagnostic| match problem.file.as_ref().is_none_or(|file| file.0 == replaced) {
            true => problem.within(&source),
            false => lesson.locate(chosen.step(), &answer.text, problem),
        };
        engine.traits(&task.goal).map_err(|problems| chosen.locate(&task.goal, problems))?;
        match task.grade(engine, &answer, TO_THE_END) {
            Verdict::Solved => output::print("Solved: the picture matches the goal.\n"),
            Verdict::Differs(words) => output::print(&format!("Not yet. {words}\n")).and(Err(Vec::new())),
            Verdict::Broken(problems) => Err(problems.into_iter().map(locate).collect()),
        }
    }
}
