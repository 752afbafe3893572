//! Changes to a lesson, as functions from the file's text to its new text. Diffs are generated for the author, and
//! later steps are rebased onto the change. Only `compile_check` uses the compiler.

mod claim;
mod compile_check;
mod diffs;
mod document;
mod markdown;
mod mentions;
mod merge;
mod params;
mod plan;
mod rebase;
mod renames;
mod steps;
mod writing;

pub use claim::checked_pixel;
pub use compile_check::{CompileCheck, amend_checked, compile_checks, errors_in, run_compile_checks};
use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::{Diagnostic, Source},
    lesson::{Lesson, Loaded},
    project::{self, Assets, FileAccess, IMAGE},
};

/// One change to a lesson. A `pass` is `common` or a buffer's name, or `None` for the image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amendment {
    /// Gives a pass this whole shader. A pass that the step lacks is added, and empty code removes one.
    Code {
        step: String,
        pass: Option<String>,
        code: String,
    },
    /// The step that followed `after` follows the new one, unless its `from` says otherwise.
    Insert {
        after: String,
        id: String,
        title: String,
        text: String,
        pass: Option<String>,
        code: String,
    },
    Prose {
        step: String,
        title: String,
        text: String,
    },
    /// Swaps a step with its neighbour. Each of the two keeps its own diff.
    Move {
        step: String,
        later: bool,
    },
    /// Later steps keep their own changes.
    Remove {
        step: String,
    },
    /// Adds an `expect`, or updates the one about the same value, place and time. An empty `value` is the colour.
    /// `pixel` counts from the bottom left of a canvas of `size`.
    Claim {
        step: String,
        value: String,
        pixel: [u32; 2],
        size: [u32; 2],
        time: f32,
        numbers: Vec<f64>,
    },
    /// With hints, even none, the step becomes an exercise. Without, it becomes plain.
    Exercise {
        step: String,
        hints: Option<Vec<String>>,
    },
}

/// A merge conflict, which the author must resolve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub step: String,
    /// The index of the slip, from 0, if the conflict is in one.
    pub slip: Option<usize>,
    pub pass: Option<String>,
    /// The conflicting lines: the amendment's (`ours`) and the step's (`theirs`).
    pub ours: String,
    pub theirs: String,
    /// The whole shader, with both sides between `<<<<<<<`, `=======` and `>>>>>>>`.
    pub merged: String,
    /// What is wrong, as a clause: "both change the same code".
    pub reason: String,
}

/// The whole shader with which the author resolves a conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    pub step: String,
    pub slip: Option<usize>,
    pub pass: Option<String>,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    Conflict(Box<Conflict>),
    Invalid(String),
}

impl Conflict {
    /// Where the conflict is, in words: "slip 2 of step `line`".
    pub fn place(&self) -> String {
        place(&self.step, self.slip, self.pass.as_deref())
    }

    pub fn resolved_with(&self, code: String) -> Resolution {
        Resolution { step: self.step.clone(), slip: self.slip, pass: self.pass.clone(), code }
    }
}

impl Resolution {
    /// Whether it resolves this step, slip and part. A slip changes only one pass, so its pass is not compared.
    fn is_for(&self, step: &str, slip: Option<usize>, part: &str) -> bool {
        self.step == step
            && self.slip == slip
            && (slip.is_some() || project::is_called(part, self.pass.as_deref().unwrap_or(IMAGE)))
    }

    fn check(&self, lesson: &Lesson) -> Result<(), Refusal> {
        let step = &lesson.steps[lesson.step_index(&self.step)?];
        let place = place(&self.step, self.slip, self.pass.as_deref());
        if self.slip.is_some_and(|slip| slip >= step.slips.len())
            || !step.parts().iter().any(|part| self.is_for(&step.id, self.slip, &part.name))
        {
            return Err(Refusal::Invalid(format!("there is no {place} to settle")));
        }
        Ok(())
    }

    fn check_code(&self) -> Result<(), Refusal> {
        let fault = match merge::marker_line(&self.code) {
            Some(line) => {
                format!("still has a conflict's marker, on line {line}: keep one side, and delete the markers")
            }
            None if self.code.trim().is_empty() => "is empty: give the whole shader".into(),
            None => return Ok(()),
        };
        Err(Refusal::Invalid(format!("the shader for {} {fault}", place(&self.step, self.slip, self.pass.as_deref()))))
    }
}

fn place(step: &str, slip: Option<usize>, pass: Option<&str>) -> String {
    match (slip, pass) {
        (Some(slip), _) => format!("slip {} of step `{step}`", slip + 1),
        (None, Some(pass)) => format!("pass `{pass}` of step `{step}`"),
        (None, None) => format!("step `{step}`"),
    }
}

impl From<Diagnostic> for Refusal {
    fn from(problem: Diagnostic) -> Self {
        Self::Invalid(Vec::from_iter([&problem.message].into_iter().chain(&problem.hints).cloned()).join("; "))
    }
}

/// The text of the lesson's file after all the amendments, one after the other.
pub fn amend(lesson: &Lesson, amendments: &[Amendment], resolutions: &[Resolution]) -> Result<String, Refusal> {
    if lesson.is_editable() {
        return Err(Refusal::Invalid(format!("{} is a shader, and no lesson file", lesson.source.name())));
    }
    resolutions.iter().try_for_each(Resolution::check_code)?;
    // Load it again in full: the window's copy leaves out faulty steps, which could then not be rebased.
    let mut amended = load(lesson, lesson.source.text()).whole().map_err(|problems| {
        let line = problems.iter().find(|problem| problem.is_error()).and_then(Diagnostic::position);
        let place = line.map_or(String::new(), |(line, _)| format!(" on line {line}"));
        first_error(problems, &format!("the lesson has an error{place}, which must be fixed first"))
    })?;
    for amendment in amendments {
        amended = steps::amended(&amended, amendment, resolutions)?;
    }
    resolutions.iter().try_for_each(|resolution| resolution.check(&amended))?;
    Ok(amended.source.text().to_string())
}

/// Loads another text as this lesson, with the assets that it has already. No file is read.
fn load(lesson: &Lesson, text: &str) -> Loaded {
    let assets = Assets { access: FileAccess::Nowhere, ..Assets::clone(&lesson.assets) };
    Lesson::load_with(&lesson.id, Source::new(lesson.source.name(), text), &assets)
}

fn reload(lesson: &Lesson, text: &str) -> Result<Lesson, Refusal> {
    load(lesson, text).whole().map_err(broken)
}

fn broken(problems: Vec<Diagnostic>) -> Refusal {
    first_error(problems, "this would break the lesson")
}

fn first_error(problems: Vec<Diagnostic>, prefix: &str) -> Refusal {
    problems.into_iter().find(Diagnostic::is_error).map_or(Refusal::Invalid(prefix.into()), |mut problem| {
        problem.message = format!("{prefix}: {}", problem.message);
        problem.into()
    })
}
