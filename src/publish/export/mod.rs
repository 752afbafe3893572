//! Publishes lessons as a static site or as Markdown articles. Every file is made before any is written,
//! so a lesson that fails to draw leaves the last export as it was.

mod article;
mod folder;
mod listing;
mod record;
mod site;
mod sliders;

use std::path::Path;

pub use article::article;

use super::{once_each, title_of};
use crate::{
    diagnostic::Diagnostic,
    engine::{
        Engine, Pool, Problems, Sketch,
        check::{Conditions, check_settings},
    },
    gpu::Inputs,
    lesson::{Course, Lesson, Step, Target},
    shader::{STACK_BYTES, Variant, browser},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Site,
    Markdown,
}

pub struct Options {
    pub format: Format,
    /// The title of a page that lists the lessons. Without one, there must be a single lesson.
    pub course: Option<String>,
    /// The size of the pictures, and where the clock and the sliders start.
    pub conditions: Conditions,
}

/// A file's path within the export, with `/` between its parts, and its content.
pub type File = (String, Vec<u8>);

pub struct Export {
    format: Format,
    /// Never empty. The one to open comes first.
    pub files: Vec<File>,
    pub warnings: Problems,
}

/// What the GPU and the compiler found out about a step.
struct Drawn {
    sketch: Sketch,
    png: Vec<u8>,
    /// The names of the uniforms that it reads.
    inputs: Vec<String>,
    /// The slots that must stay constants.
    baked: Vec<usize>,
    browser_texts: Vec<String>,
}

pub fn course_title(course: &Course) -> String {
    let named = |folder: &Path| title_of(&folder.canonicalize().unwrap_or(folder.into()));
    course.folder.as_deref().map_or("Fragment shaders, step by step".into(), named)
}

/// Draws every step and makes every file. `drawn` is called after each step.
pub fn make(pool: &Pool, lessons: &[Lesson], options: &Options, drawn: &(dyn Fn() + Sync)) -> Result<Export, Problems> {
    let steps: Vec<_> = lessons.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))).collect();
    check_settings(&options.conditions.settings, &steps)?;
    let draw_all =
        || pool.map(&steps, |engine, &(lesson, step)| draw(engine, lesson, step, options).inspect(|_| drawn()));
    // The texts for the browser are checked in this process, by a compiler that needs a deep stack.
    let results = std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, draw_all) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => draw_all(),
        }
    });
    let errors = once_each(results.iter().filter_map(|result| result.as_ref().err()).flatten().cloned());
    if !errors.is_empty() {
        return Err(errors);
    }
    let is_still = |(_, drawn): &(_, &Drawn)| options.format == Format::Site && drawn.browser_texts.is_empty();
    let warnings = steps
        .iter()
        .zip(results.iter().flatten())
        .filter(is_still)
        .map(|(&(lesson, step), _)| not_live(lesson, step))
        .collect();

    let mut results = results.into_iter().flatten();
    let drawn = lessons.iter().map(|lesson| (lesson, results.by_ref().take(lesson.steps.len()).collect())).collect();
    let files = match options.format {
        Format::Site => site::files(drawn, options)?,
        Format::Markdown => article::files(drawn, options),
    };
    Ok(Export { format: options.format, files, warnings })
}

fn draw(engine: &Engine, lesson: &Lesson, step: &Step, options: &Options) -> Result<Drawn, Problems> {
    let Conditions { size, time, settings } = &options.conditions;
    let sketch = Sketch::new(&step.code, &lesson.params, settings);
    let locate = |problems: Problems| -> Problems {
        match engine.gpu() {
            Ok(_) => problems.into_iter().map(|problem| lesson.locate(step, &sketch.text, problem)).collect(),
            Err(no_gpu) => no_gpu.into(),
        }
    };
    let picture =
        engine.picture(&sketch, size.unwrap_or(lesson.default_size()), &Inputs::at_time(*time)).map_err(locate)?;
    let program = engine.program(&sketch, &Variant::Picture).map_err(locate)?;
    let baked = program.compiled.baked.clone();
    let browser_texts = match options.format {
        Format::Site => browser::texts(&sketch.job(Variant::Picture), &baked),
        Format::Markdown => Vec::new(),
    };
    let inputs = program.compiled.inputs.iter().map(|input| input.name.clone()).collect();
    Ok(Drawn { png: picture.png(), inputs, baked, browser_texts, sketch })
}

fn not_live(lesson: &Lesson, step: &Step) -> Diagnostic {
    Diagnostic::warning(format!(
        "step `{}` needs more than WebGL has, so the site shows it as a still picture",
        step.id
    ))
    .at(step.span.clone())
    .hint("to make it live, write it as `#version 300 es`, where `1` is no float: write `1.0`")
    .within(&lesson.source)
}

impl Export {
    /// The file to open first.
    pub fn start(&self) -> &str {
        self.files.first().map_or("", |file| &file.0)
    }

    /// Replaces the target's last export in a folder. Without `force`, any other file in the way stops it at once.
    pub fn write(&self, target: &Target, folder: &Path, force: bool) -> Result<(), Problems> {
        let record = match self.format {
            Format::Site => ".shaderstep-site.json",
            Format::Markdown => ".shaderstep-markdown.json",
        };
        folder::replace(folder, record, target, &self.files, force)
    }
}
