//! `export`: a lesson or a course as a static site, or as Markdown articles; or one shader for use elsewhere.

use std::path::PathBuf;

use super::{
    CommandResult,
    new::free_path,
    options::{Canvas, Choice, Media},
    output,
};
use crate::{
    diagnostic::{Diagnostic, Severity},
    engine::Pool,
    files,
    lesson::Target,
    publish::{
        export::{self, Format},
        piece::{Piece, PieceFormat},
        typeset,
    },
};

#[derive(clap::Args)]
pub struct Export {
    /// A built-in lesson's id, a lesson file, a folder of lessons, or a shader file [default: the built-in course]
    target: Option<PathBuf>,
    /// The folder to fill or, for one shader, the file to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// A static site, an article for each lesson, or one shader as Shadertoy code or as a page
    #[arg(long, default_value = "html", value_parser = ["html", "site", "markdown", "md", "shadertoy", "page", "three", "p5"])]
    format: String,
    /// For one shader, the step's id; in a folder, LESSON/STEP [default: the last]
    #[arg(long, value_name = "ID")]
    step: Option<String>,
    /// Replace files that are not the output of an earlier export of this target
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    media: Media,
    #[command(flatten)]
    canvas: Canvas,
}

impl Export {
    pub fn run(self, pool: &Pool) -> CommandResult {
        if let Some((_, format)) = PieceFormat::ALL.into_iter().find(|(name, _)| *name == self.format) {
            return self.piece(pool, format);
        }
        if self.step.is_some() {
            return Err(Diagnostic::error("a site and an article hold every step")
                .hint("leave out `--step`, or choose `--format page`")
                .into());
        }
        let format = if self.format.starts_with('m') { Format::Markdown } else { Format::Site };
        let conditions = self.canvas.conditions()?;
        let target = self.media.supply(Target::resolve(self.target.as_deref())?)?;
        let lessons = target.whole_lessons()?;
        let faults = Vec::from_iter(lessons.iter().flat_map(typeset::problems).map(|mut problem| {
            problem.severity = Severity::Warning;
            problem
        }));
        output::report(&faults);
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

    fn piece(self, pool: &Pool, format: PieceFormat) -> CommandResult {
        let target = self
            .target
            .ok_or_else(|| Diagnostic::error("this format holds one shader").hint("name a shader file, or a lesson"))?;
        let chosen = Choice { target, step: self.step, pass: None, media: self.media }.load()?;
        chosen.lesson.assets.check_publishable()?;
        let piece = Piece {
            sketch: chosen.sketch(&self.canvas.sliders)?,
            title: chosen.step().title.clone(),
            aspect: chosen.lesson.aspect,
        };
        pool.engine().traits(&piece.sketch).map_err(|problems| chosen.locate(&piece.sketch, problems))?;
        let text = piece.export(pool.engine(), format)?;
        // Overwriting a file with the same content loses nothing, so it needs no `--force`.
        let is_same = std::fs::read(&self.output).is_ok_and(|old| old == text.as_bytes());
        let path = free_path(self.output, self.force || is_same)?;
        files::write_atomically(&path, text.as_bytes())?;
        output::note(&format!("Wrote {}", path.display()));
        Ok(())
    }
}
