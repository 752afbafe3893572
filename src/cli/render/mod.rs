//! `render`: steps as PNG files, animated GIFs or videos, with no display.

mod checksum;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use checksum::Provenance;
use indicatif::ProgressBar;

use super::{
    CommandResult,
    options::{Canvas, Choice, locate, number},
    output,
};
use crate::{
    diagnostic::{Diagnostic, deduplicate},
    engine::{Engine, Pool, Problems, Sketch, check::check_settings},
    files,
    gpu::{FRAMES_PER_SECOND, Size},
    lesson::{Lesson, Step},
    publish::{Animation, numbered, video::Video},
};

const MAX_SECONDS: f32 = 120.0;
const MAX_GIF_PIXELS: f32 = 1.5e9;

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    choice: Choice,
    /// Draw every step, into the folder PATH
    #[arg(long, conflicts_with = "step")]
    all: bool,
    /// A .png, .gif or .mp4 file
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The length of a GIF or a video, from --time on
    #[arg(long, value_parser = number)]
    seconds: Option<f32>,
    /// A video's frames a second [default: 60]
    #[arg(long, value_name = "N", requires = "seconds")]
    fps: Option<u32>,
    /// Replace files that shaderstep did not make, or that were edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    canvas: Canvas,
}

struct Item<'a> {
    lesson: &'a Lesson,
    step: &'a Step,
    path: PathBuf,
}

impl Render {
    pub fn run(self, pool: &Pool) -> CommandResult {
        self.canvas.size()?;
        if !self.all {
            let chosen = self.choice.load()?;
            return self.draw(pool, &[Item { lesson: &chosen.lesson, step: chosen.step(), path: self.output.clone() }]);
        }
        let target = self.choice.target()?;
        let lessons = target.whole_lessons()?;
        let mut items = Vec::new();
        for (index, lesson) in lessons.iter().enumerate() {
            let folder = if target.chosen.is_some() {
                self.output.clone()
            } else {
                self.output.join(numbered(index, lessons.len(), &lesson.id))
            };
            let extension = if self.seconds.is_some() { "gif" } else { "png" };
            let path = |index, step: &Step| {
                folder.join(numbered(index, lesson.steps.len(), &step.id)).with_extension(extension)
            };
            items.extend(lesson.steps.iter().enumerate().map(|(index, step)| Item {
                lesson,
                step,
                path: path(index, step),
            }));
        }
        self.draw(pool, &items)?;
        output::note(&format!("Wrote {} to {}", output::counted(items.len(), "picture"), self.output.display()));
        Ok(())
    }

    fn draw(&self, pool: &Pool, items: &[Item]) -> CommandResult {
        let steps: Vec<_> = items.iter().map(|item| (item.lesson, item.step)).collect();
        check_settings(&self.canvas.sliders.settings(), &steps)?;
        items.iter().try_for_each(|item| self.check_output(item))?;
        let (bar, cannot_write) =
            (output::progress(items.iter().map(|item| self.frames(item)).sum()), AtomicBool::new(false));
        let save = |item: &Item, engine: &Engine| {
            if cannot_write.load(Ordering::Relaxed) {
                return Vec::new();
            }
            let sketch = Sketch::of_step(item.lesson, item.step, &self.canvas.sliders.settings());
            let sketch = match self.choice.pass.as_ref().map(|pass| sketch.at_name(pass)) {
                Some(Ok(in_view)) => in_view.viewing_own_pass(),
                Some(Err(missing)) => return missing.into(),
                None => sketch,
            };
            let drawn =
                self.encode(pool, engine, item, &sketch, &bar).and_then(|bytes| Ok((bytes, engine.warnings(&sketch)?)));
            let (bytes, warnings) = match drawn {
                Ok(drawn) => drawn,
                Err(problems) => return locate(item.lesson, item.step, &sketch, problems),
            };
            match files::write(&item.path, &checksum::with_checksum(bytes)) {
                Ok(()) => {
                    let silent = item.step.has_sound.then(|| Diagnostic::warning("the sound pass stays silent"));
                    locate(item.lesson, item.step, &sketch, warnings)
                        .into_iter()
                        .chain(sketch.stand_in_warning())
                        .chain(silent)
                        .collect()
                }
                Err(problem) => Vec::from_iter((!cannot_write.swap(true, Ordering::Relaxed)).then_some(problem)),
            }
        };
        // An animation keeps every core busy by itself.
        let found = match self.seconds {
            Some(_) => items.iter().map(|item| save(item, pool.engine())).collect(),
            None => pool.map(items, |engine, item| save(item, engine)),
        };
        drop(bar);
        let problems = deduplicate(found.into_iter().flatten());
        if problems.iter().any(Diagnostic::is_error) {
            return Err(problems);
        }
        output::report(&problems);
        Ok(())
    }

    fn frames(&self, item: &Item) -> usize {
        match files::extension(&item.path).as_str() {
            "mp4" => self.video(item).map_or(0, |video| video.frames() as usize),
            _ => Animation::frames(self.seconds.unwrap_or(0.0)),
        }
    }

    fn video(&self, item: &Item) -> Result<Video, Diagnostic> {
        let no_length = || Diagnostic::error("a video needs a length").hint("add `--seconds 10`");
        let video = Video {
            size: self.canvas.size()?.unwrap_or(item.lesson.default_size().map(|side| side.next_multiple_of(2))),
            start: self.canvas.seconds(),
            seconds: self.seconds.ok_or_else(no_length)?,
            fps: self.fps.unwrap_or(FRAMES_PER_SECOND as u32),
        };
        video.check().map(|()| video)
    }

    fn size(&self, item: &Item) -> Result<Size, Diagnostic> {
        Ok(self.canvas.size()?.unwrap_or(item.lesson.default_size()))
    }

    fn check_output(&self, item: &Item) -> Result<(), Diagnostic> {
        let (path, name) = (&item.path, item.path.display());
        let refuse = |message: String, hint: &str| Err(Diagnostic::error(message).hint(hint));
        let pixels = self.size(item)?.iter().fold(self.frames(item) as f32, |product, &side| product * side as f32);
        let is_free =
            || files::check_writable(path).and_then(|()| if self.force { Ok(()) } else { check_replaceable(path) });
        match (files::extension(path).as_str(), self.seconds) {
            ("mp4", _) => self.video(item).and_then(|_| is_free()),
            _ if self.fps.is_some() => {
                refuse("`--fps` is for a video".into(), "end the name in .mp4; a GIF has 25 frames a second")
            }
            (_, Some(seconds)) if seconds <= 0.0 || seconds > MAX_SECONDS || pixels > MAX_GIF_PIXELS => refuse(
                format!(
                    "the animation is outside the limit: up to {MAX_SECONDS} seconds, and 1,500 million pixels in all"
                ),
                "give `--seconds` above 0, and choose fewer seconds or a smaller `--size`",
            ),
            ("png" | "", Some(_)) => refuse(
                format!("{name} cannot hold an animation"),
                "end the name in .gif or .mp4, or leave out `--seconds`",
            ),
            ("png" | "gif" | "", _) => is_free(),
            _ => refuse(format!("{name} is not the name of a picture"), "end it in .png, .gif or .mp4"),
        }
    }

    fn encode(
        &self,
        pool: &Pool,
        engine: &Engine,
        item: &Item,
        sketch: &Sketch,
        bar: &ProgressBar,
    ) -> Result<Vec<u8>, Problems> {
        let size = self.size(item)?;
        let animation = Animation { size, start: self.canvas.seconds(), seconds: self.seconds.unwrap_or(0.0) };
        match files::extension(&item.path).as_str() {
            "mp4" => self.video(item)?.record(engine, sketch, &|| bar.inc(1)),
            "gif" => animation.gif(pool, sketch, &|| bar.inc(1)),
            _ => Ok(engine.picture(sketch, size, &self.canvas.inputs()).inspect(|_| bar.inc(1))?.png()),
        }
    }
}

/// Passes if nothing of the user's would be lost: the file is missing, empty, or a picture as we made it.
fn check_replaceable(path: &Path) -> Result<(), Diagnostic> {
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let fault = match std::fs::read(path).map_or(Provenance::Foreign, |file| checksum::provenance(&file)) {
        Provenance::Untouched => return Ok(()),
        Provenance::Edited => "may have been edited since shaderstep made it",
        Provenance::Foreign => "shaderstep did not make it",
    };
    let problem = Diagnostic::error(format!("{} exists, and {fault}", path.display()));
    Err(problem.hint("choose another name, or pass `--force` to replace it"))
}
