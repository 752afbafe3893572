//! `export`: a lesson or a course as a static site, or as Markdown articles.

use std::path::PathBuf;

use super::{
    Outcome,
    options::{Canvas, Media},
    output,
};
use crate::{
    diagnostic::Diagnostic,
    engine::{Pool, check::Conditions},
    lesson::Target,
    publish::export::{self, Format},
};

#[derive(clap::Args)]
pub struct Export {
    /// A built-in lesson's id, a lesson file, a folder of lessons, or a shader file [default: the built-in course]
    target: Option<PathBuf>,
    /// The folder to fill
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// A static site, or an article for each lesson
    #[arg(long, default_value = "html", value_parser = ["html", "site", "markdown", "md"])]
    format: String,
    /// Replace files that are not the output of an earlier export of this target
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    media: Media,
    #[command(flatten)]
    canvas: Canvas,
}

impl Export {
    pub fn run(self, pool: &Pool) -> Outcome {
        let format = if self.format.starts_with('m') { Format::Markdown } else { Format::Site };
        let conditions = Conditions {
            size: self.canvas.size()?,
            time: self.canvas.seconds(),
            settings: self.canvas.sliders.settings(),
        };
        let target = self.media.supply(Target::resolve(self.target.as_deref())?)?;
        let lessons = target.whole_lessons()?;
        let course = target.chosen.is_none().then(|| export::course_title(&target.course));

        let steps = lessons.iter().map(|lesson| lesson.steps.len()).sum();
        let bar = output::progress(steps);
        let is_built_in = target.course.entries[0].path().is_none();
        let options = export::Options { format, course, is_built_in, conditions };
        let made = export::make(pool, &lessons, &options, &|| bar.inc(1));
        drop(bar);
        let made = made?;
        made.write(&target, &self.output, self.force)?;
        let start = self.output.join(made.start());
        output::note(&format!("Wrote {}: open {}", output::counted(steps, "step"), start.display()));
        if format == Format::Site && !export::HAS_PLAYER {
            let warning =
                Diagnostic::warning("this build has no player, so the site is an article in which nothing runs");
            output::report(&[
                warning.hint("run `scripts/install` in shaderstep's source to add the player, and export again")
            ]);
        }
        Ok(())
    }
}
