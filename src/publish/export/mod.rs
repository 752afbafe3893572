//! Publishes lessons as a static site or as Markdown articles. Every file is made before any is written,
//! so a lesson that fails to draw leaves the last export as it was.

mod article;
mod folder;
mod listing;
mod player;
mod record;
mod site;

use std::path::Path;

pub use article::article;
pub use player::HAS_PLAYER;

use super::{COURSE_TITLE, title_of};
use crate::{
    diagnostic::deduplicate,
    engine::{
        Engine, Pool, Problems, Sketch,
        check::{Conditions, check_settings},
    },
    gpu::{Inputs, Picture},
    lesson::{Course, Lesson, Step, Target},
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
    /// Whether these are the built-in lessons, whose progress is the same wherever they are met.
    pub is_built_in: bool,
    /// The size of the pictures, and where the clock and the sliders start.
    pub conditions: Conditions,
}

#[derive(Clone)]
pub struct OutputFile {
    /// Within the export, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl OutputFile {
    fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }
}

pub struct ExportedFiles {
    format: Format,
    /// Never empty. The one to open comes first.
    pub files: Vec<OutputFile>,
}

/// A step with its sliders set, and its picture as a file.
struct RenderedStep {
    sketch: Sketch,
    picture: Vec<u8>,
    extension: &'static str,
}

/// A site's picture that is larger than this as a PNG is a JPEG. It is seen for a moment, or in the article.
const SMALL_PNG_BYTES: usize = 64 << 10;
const JPEG_QUALITY: u8 = 88;

pub fn course_title(course: &Course) -> String {
    let named = |folder: &Path| title_of(&folder.canonicalize().unwrap_or(folder.into()));
    course.folder.as_deref().map_or(COURSE_TITLE.into(), named)
}

/// Draws every step and makes every file. `drawn` is called after each step.
pub fn make(
    pool: &Pool,
    lessons: &[Lesson],
    options: &Options,
    drawn: &(dyn Fn() + Sync),
) -> Result<ExportedFiles, Problems> {
    let steps: Vec<_> = lessons.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))).collect();
    lessons.iter().try_for_each(|lesson| lesson.assets.check_publishable())?;
    check_settings(&options.conditions.settings, &steps)?;
    let results = pool.map(&steps, |engine, &(lesson, step)| draw(engine, lesson, step, options).inspect(|_| drawn()));
    let errors = deduplicate(results.iter().filter_map(|result| result.as_ref().err()).flatten().cloned());
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut results = results.into_iter().flatten();
    let drawn = lessons.iter().map(|lesson| (lesson, results.by_ref().take(lesson.steps.len()).collect())).collect();
    let files = match options.format {
        Format::Site => site::files(drawn, options)?,
        Format::Markdown => article::files(drawn, options),
    };
    Ok(ExportedFiles { format: options.format, files })
}

fn draw(engine: &Engine, lesson: &Lesson, step: &Step, options: &Options) -> Result<RenderedStep, Problems> {
    let Conditions { size, time, settings } = &options.conditions;
    let sketch = Sketch::of_step(lesson, step, settings);
    let locate = |problems: Problems| -> Problems {
        match engine.gpu() {
            Ok(_) => problems.into_iter().map(|problem| lesson.locate(step, &sketch.text, problem)).collect(),
            Err(no_gpu) => no_gpu.into(),
        }
    };
    let picture =
        engine.picture(&sketch, size.unwrap_or(lesson.default_size()), &Inputs::at_time(*time)).map_err(locate)?;
    let png = picture.png();
    let jpeg = (options.format == Format::Site && png.len() > SMALL_PNG_BYTES).then(|| jpeg(&picture)).flatten();
    let (picture, extension) = jpeg.filter(|jpeg| jpeg.len() < png.len()).map_or((png, "png"), |jpeg| (jpeg, "jpg"));
    Ok(RenderedStep { sketch, picture, extension })
}

fn jpeg(picture: &Picture) -> Option<Vec<u8>> {
    let (mut bytes, [width, height]) = (Vec::new(), picture.size.map(u16::try_from));
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, JPEG_QUALITY);
    // Thin coloured lines need their colour at every pixel.
    encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::F_1_1);
    encoder.encode(picture.pixels.as_flattened(), width.ok()?, height.ok()?, jpeg_encoder::ColorType::Rgb).ok()?;
    Some(bytes)
}

impl ExportedFiles {
    /// The file to open first.
    pub fn start(&self) -> &str {
        self.files.first().map_or("", |file| &file.path)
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
