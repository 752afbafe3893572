//! Turns a Markdown article, or a folder of numbered shaders, into the text of a lesson file.
//! No prose is dropped and no place is guessed: what cannot be a step stays in the prose, with a warning.

mod article;
mod draft;
mod fence;
mod history;
mod pieces;
mod placing;
mod shaders;
mod tidy;

use std::{path::Path, sync::Arc};

pub use article::article;
pub use shaders::shaders;

use super::title_of;
use crate::{
    diagnostic::{Diagnostic, Severity},
    engine::{Problems, Sketch},
    files,
    lesson::{Entry, SHADER_EXTENSIONS},
    project::shadertoy,
    publish::draft::Draft,
    shader::{Compiler, Variant},
};

#[derive(Debug)]
pub struct Imported {
    /// The lesson file. It always loads.
    pub toml: String,
    pub steps: usize,
    pub warnings: Problems,
}

/// Gives a shader's first error, if it has one. It tells a whole shader from an excerpt that only looks whole.
pub type Judge<'a> = &'a dyn Fn(&str) -> Option<Diagnostic>;

/// Imports the article, folder or single shader at a path.
pub fn path(path: &Path, compiler: &Compiler) -> Result<Imported, Problems> {
    let judge = |code: &str| {
        let job = Sketch::new(&Arc::from(code), &Default::default(), &Default::default()).job(Variant::Picture);
        compiler.compile(&job).err()?.into_iter().next()
    };
    if path.is_dir() {
        shaders(path, &shaders::in_folder(path)?, &judge)
    } else if SHADER_EXTENSIONS.contains(&files::extension(path).as_str()) {
        shaders(path, &[path.into()], &judge)
    } else {
        let source = files::read(path)?;
        if shadertoy::is_one(source.text()) { project(path) } else { article(&files::undamaged(source)?, &judge) }
    }
}

/// Shadertoy's JSON, with a step for each shader in it.
fn project(path: &Path) -> Result<Imported, Problems> {
    let lesson = Entry::file(path).load().whole()?;
    let mut draft = Draft::of(&lesson);
    draft.head.title = Some(if lesson.is_bare { lesson.steps[0].title.clone() } else { super::title_of(path) });
    // A step takes over the passes of the one before, unless it says what becomes of them.
    draft.steps.iter_mut().enumerate().for_each(|(index, step)| step.parent = index.checked_sub(1));
    let silent = lesson.steps.iter().filter(|step| step.has_sound);
    draft
        .warnings
        .extend(silent.map(|step| Diagnostic::warning(format!("the sound pass of `{}` is left out", step.id))));
    draft.finish(&path.display().to_string())
}

/// The same problem as a warning, with no fix, since that would be for another text.
fn softened(mut problem: Diagnostic, lead: &str) -> Diagnostic {
    problem.severity = Severity::Warning;
    problem.message.insert_str(0, lead);
    problem.fixed_by(None)
}
