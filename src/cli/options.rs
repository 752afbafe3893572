//! Options that mean the same in every command.

use std::path::PathBuf;

use clap::Args;

use super::output;
use crate::{
    diagnostic::Diagnostic,
    engine::{Problems, Sketch, check::check_settings},
    gpu::{MAX_SIDE, Settings, Size},
    lesson::{Found, Lesson, Step, Target},
};

#[derive(Args)]
pub struct Choice {
    /// A built-in lesson's id, a lesson file, a folder of lessons, or a shader file
    pub target: PathBuf,
    /// The step's id; in a folder, LESSON/STEP [default: the last]
    #[arg(long, value_name = "ID")]
    pub step: Option<String>,
}

/// One step, with the lesson that holds it.
pub struct Chosen {
    pub lesson: Lesson,
    index: usize,
}

impl Choice {
    pub fn load(&self) -> Result<Chosen, Problems> {
        let target = Target::resolve(Some(&self.target))?;
        let Found { lesson, step, problems, .. } = target.find_step(self.step.as_deref())?;
        // The last step that builds may not be the last step, which is the one that was asked for.
        if step.is_none() && !problems.is_empty() {
            return Err(problems);
        }
        output::report(&problems);
        Ok(Chosen { index: step.unwrap_or(lesson.steps.len() - 1), lesson })
    }
}

impl Chosen {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.index]
    }

    pub fn sketch(&self, sliders: &Sliders) -> Result<Sketch, Diagnostic> {
        let settings = sliders.settings();
        check_settings(&settings, &[(&self.lesson, self.step())])?;
        Ok(Sketch::new(&self.step().code, &self.lesson.params, &settings))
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
        self.time.unwrap_or(0.0)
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

fn setting(text: &str) -> Result<(String, Vec<f32>), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as density=5")?;
    let part = |part: &str| part.parse::<bool>().map(f32::from).or_else(|_| number(part));
    Ok((name.trim().into(), value.split(',').map(part).collect::<Result<_, _>>()?))
}
