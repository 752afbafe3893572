//! `list`: lessons, or one lesson's steps, a line each with the id first.

use std::path::PathBuf;

use super::{CommandResult, output};
use crate::lesson::{Step, Target};

#[derive(clap::Args)]
pub struct List {
    /// A lesson, for its steps, or a folder [default: the built-in course]
    target: Option<PathBuf>,
}

impl List {
    pub fn run(self) -> CommandResult {
        let target = Target::resolve(self.target.as_deref())?;
        let (mut rows, mut problems) = (Vec::new(), Vec::new());
        for entry in target.entries() {
            let step_row =
                |step: Step| (step.id, step.title + if step.exercise.is_some() { " (exercise)" } else { "" });
            let usable = entry.load().usable().map(|(lesson, errors)| {
                problems.extend(errors);
                lesson
            });
            match usable {
                Ok(lesson) if target.chosen.is_some() => rows.extend(lesson.steps.into_iter().map(step_row)),
                Ok(lesson) => rows
                    .push((lesson.id, format!("{} ({})", lesson.title, output::counted(lesson.steps.len(), "step")))),
                Err(found) => problems.extend(found),
            }
        }
        let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0).min(40);
        let line = |(id, words): &(String, String)| format!("{id:width$}  {}\n", words.replace(char::is_control, " "));
        output::print(&rows.iter().map(line).collect::<String>())?;
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}
