//! Options that mean the same in every command.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use clap::Args;

use super::output;
use crate::{
    diagnostic::Diagnostic,
    engine::{
        Problems, Sketch,
        check::{Conditions, check_settings},
    },
    files,
    gpu::{FRAMES_PER_SECOND, Inputs, MAX_SIDE, Settings, Size},
    lesson::{FoundStep, Lesson, Step, Target},
    project::{Assets, IMAGE, directives},
};

#[derive(Args)]
pub struct Choice {
    /// A built-in lesson's id, a lesson file, a folder of lessons, a shader file, or Shadertoy's JSON
    pub target: PathBuf,
    /// The step's id; in a folder, LESSON/STEP [default: the last]
    #[arg(long, value_name = "ID")]
    pub step: Option<String>,
    /// A project's pass: `image`, `common`, or a buffer such as `A` [default: the image]
    #[arg(long, value_name = "NAME")]
    pub pass: Option<String>,
    #[command(flatten)]
    pub media: Media,
}

#[derive(Args)]
pub struct Media {
    /// Bind an image to a sampler: `iChannel0=photo.jpg`
    #[arg(long, value_name = "NAME=FILE", value_parser = texture)]
    texture: Vec<(String, PathBuf)>,
    /// A folder with Shadertoy's stock files, to use in place of the stand-ins
    #[arg(long, value_name = "DIR")]
    media: Option<PathBuf>,
}

impl Media {
    /// Gives every lesson of the target these files.
    pub fn supply(&self, mut target: Target) -> Result<Target, Diagnostic> {
        if let Some(folder) = &self.media {
            std::fs::read_dir(folder).map_err(|error| files::failure("read", folder, &error))?;
        }
        let mut assets = Assets { media: self.media.clone(), ..Assets::default() };
        for (sampler, path) in &self.texture {
            // Leave the folder out of the asset's name, since an exported site publishes that name.
            let name = format!("--texture {sampler}/{}", path.file_name().unwrap_or_default().display());
            assets.files.insert(name.clone(), Ok(Assets::read_path(path)?));
            assets.textures.insert(sampler.clone(), name);
        }
        for entry in &mut target.course.entries {
            entry.assets = Arc::new(Assets { access: entry.assets.access.clone(), ..assets.clone() });
        }
        self.check_names(&target).map(|()| target)
    }

    fn check_names(&self, target: &Target) -> Result<(), Diagnostic> {
        let lessons = Vec::from_iter(
            target.entries().iter().filter(|_| !self.texture.is_empty()).filter_map(|entry| entry.load().lesson),
        );
        let texts = Vec::from_iter(
            lessons.iter().flat_map(|lesson| lesson.steps.iter().flat_map(|step| lesson.texts_of(step))),
        );
        let names =
            BTreeSet::from_iter(texts.iter().flat_map(|text| directives::samplers(text)).map(|sampler| sampler.name));
        match self
            .texture
            .iter()
            .find(|(name, _)| !lessons.is_empty() && !names.contains(name.split('[').next().unwrap_or(name)))
        {
            Some((name, _)) => {
                Err(Diagnostic::error(format!("there is no sampler `{name}` in this shader")).choose_from(name, names))
            }
            None => Ok(()),
        }
    }
}

/// One step, with the lesson that holds it.
pub struct Chosen {
    pub lesson: Lesson,
    index: usize,
    pass: Option<String>,
}

impl Choice {
    pub fn target(&self) -> Result<Target, Diagnostic> {
        self.media.supply(Target::resolve(Some(&self.target))?)
    }

    pub fn load(&self) -> Result<Chosen, Problems> {
        let target = self.target()?;
        let FoundStep { lesson, step, problems, .. } = target.find_step(self.step.as_deref())?;
        // Without `--step` the last step is meant. If some steps failed to load, the last that loaded may be another.
        if step.is_none() && !problems.is_empty() {
            return Err(problems);
        }
        output::report(&problems);
        Ok(Chosen { index: step.unwrap_or(lesson.steps.len() - 1), lesson, pass: self.pass.clone() })
    }
}

impl Chosen {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.index]
    }

    pub fn sketch(&self, sliders: &Sliders) -> Result<Sketch, Diagnostic> {
        let settings = sliders.settings();
        check_settings(&settings, &[(&self.lesson, self.step())])?;
        Sketch::of_step(&self.lesson, self.step(), &settings).at_name(self.pass.as_deref().unwrap_or(IMAGE))
    }

    pub fn locate(&self, sketch: &Sketch, problems: Problems) -> Problems {
        locate(&self.lesson, self.step(), sketch, problems)
    }
}

/// Moves a step's problems to their places in the lesson's file.
pub fn locate(lesson: &Lesson, step: &Step, sketch: &Sketch, problems: Problems) -> Problems {
    problems.into_iter().map(|problem| lesson.locate(step, &sketch.text, problem)).collect()
}

#[derive(Args)]
pub struct Sliders {
    /// Set a param or uniform: `density=5`, or `ink=0,1,0.5` for a vector
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, Vec<f32>)>,
}

impl Sliders {
    pub fn settings(&self) -> Settings {
        self.set.iter().cloned().collect()
    }
}

#[derive(Args)]
pub struct Canvas {
    /// The exact canvas [default: 720 high, at the lesson's aspect or 16:9]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u128; 2]>,
    /// The clock [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_negative_numbers = true)]
    pub time: Option<f32>,
    /// The frame, at 60 a second. With buffers, all the frames before it are drawn too
    #[arg(long, value_name = "N", conflicts_with = "time")]
    pub frame: Option<u32>,
    #[command(flatten)]
    pub sliders: Sliders,
}

impl Canvas {
    pub fn size(&self) -> Result<Option<Size>, Diagnostic> {
        match self.size {
            Some(sides) if sides.iter().any(|side| !(1..=MAX_SIDE.into()).contains(side)) => {
                let problem = Diagnostic::error(format!("the size {}x{} is outside the limit", sides[0], sides[1]));
                Err(problem.hint(format!("each side of `--size` must be from 1 to {MAX_SIDE} pixels")))
            }
            size => Ok(size.map(|sides| sides.map(|side| side as u32))),
        }
    }

    pub fn seconds(&self) -> f32 {
        self.frame.map_or(self.time.unwrap_or(0.0), |frame| frame as f32 / FRAMES_PER_SECOND)
    }

    pub fn conditions(&self) -> Result<Conditions, Diagnostic> {
        Ok(Conditions { size: self.size()?, time: self.seconds(), settings: self.sliders.settings() })
    }

    pub fn inputs(&self) -> Inputs {
        self.frame.map_or(Inputs::at_time(self.seconds()), |frame| Inputs::default().in_frame(frame))
    }
}

pub fn number(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a number such as 1.5"))
}

/// Two whole numbers with one of the `separators` between them.
pub fn pair<T: std::str::FromStr>(text: &str, separators: &[char], example: &str) -> Result<[T; 2], String> {
    let parts = text.split_once(separators).and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    parts.ok_or_else(|| format!("write two whole numbers, such as {example}"))
}

fn size(text: &str) -> Result<[u128; 2], String> {
    pair(text, &['x', 'X', '×'], "1280x720")
}

fn texture(text: &str) -> Result<(String, PathBuf), String> {
    text.split_once('=')
        .map(|(name, path)| (name.trim().into(), path.into()))
        .ok_or("write NAME=FILE, such as iChannel0=photo.jpg".into())
}

fn setting(text: &str) -> Result<(String, Vec<f32>), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as density=5")?;
    let part = |part: &str| part.parse::<bool>().map(f32::from).or_else(|_| number(part));
    Ok((name.trim().into(), value.split(',').map(part).collect::<Result<_, _>>()?))
}
