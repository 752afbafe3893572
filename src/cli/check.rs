//! `check`: every problem of some lessons or shaders at once.

use std::path::PathBuf;

use super::{
    CommandResult,
    options::{Canvas, Media},
    output,
};
use crate::{
    diagnostic::Diagnostic,
    engine::{
        Pool,
        check::{self, check_settings},
    },
    lesson::Target,
};

#[derive(clap::Args)]
pub struct Check {
    /// Built-in lessons' ids, lesson files, folders of lessons, or shader files
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<PathBuf>,
    /// Print the problems to stdout as a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    media: Media,
    #[command(flatten)]
    canvas: Canvas,
}

impl Check {
    pub fn run(self, pool: &Pool) -> CommandResult {
        let conditions = self.canvas.conditions()?;
        let (mut lessons, mut problems) = (Vec::new(), Vec::new());
        for name in &self.targets {
            match Target::resolve(Some(name)).and_then(|target| self.media.supply(target)) {
                Err(problem) => problems.push(problem),
                Ok(target) => {
                    problems.extend(target.course.repeated_ids());
                    for loaded in target.entries().iter().map(|entry| entry.load()) {
                        lessons.extend(loaded.lesson);
                        problems.extend(loaded.problems);
                    }
                }
            }
        }
        let steps: Vec<_> =
            lessons.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))).collect();
        problems.extend(check_settings(&conditions.settings, &steps).err());
        problems.extend(lessons.iter().flat_map(crate::publish::typeset::problems));
        problems.extend(check::lessons(pool, &lessons, &conditions));
        problems.sort_by_cached_key(|problem| {
            (problem.source.as_ref().map(|source| source.name().to_owned()), problem.position())
        });

        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        if self.json {
            let objects: serde_json::Value = problems.iter().map(Diagnostic::to_json).collect();
            output::print(&format!("{objects:#}\n"))?;
        } else if !problems.is_empty() {
            output::report(&problems);
            output::note(&format!(
                "{}, {}",
                output::counted(errors, "error"),
                output::counted(problems.len() - errors, "warning")
            ));
        }
        if errors == 0 { Ok(()) } else { Err(Vec::new()) }
    }
}
