//! Turns an article, a chapter of the Book of Shaders or a folder of numbered shaders into a lesson.
//! Nothing is dropped silently: what cannot be a step stays in the prose, or is named in a warning.

mod article;
mod attachments;
mod blocks;
mod cleanup;
mod draft;
mod embeds;
mod fence;
mod figures;
mod folder;
mod forms;
mod formulas;
mod fuzzy;
mod graph;
mod lines;
mod listing;
mod page;
mod page_limits;
mod parent_search;
mod places;
mod placing;
mod plain;
mod rewritten;
mod shaders;
mod start;
mod tags;

use std::path::Path;

pub use attachments::Attachment;
use attachments::Missing;
use draft::LessonDraft;
use folder::SourceFolder;
use places::IllustrationSpans;
use start::StartShader;

use super::title_of;
use crate::{
    diagnostic::{Diagnostic, Severity, Source},
    engine::{Problems, Sketch},
    files,
    lesson::{CourseEntry, SHADER_EXTENSIONS},
    project::{IMAGE, Part, Project, shadertoy},
    shader::{Compiler, Variant},
};

#[derive(Debug)]
pub struct Imported {
    /// The lesson file. It always loads.
    pub toml: String,
    pub steps: usize,
    /// The files that it needs, and that are not beside it yet.
    pub attachments: Vec<Attachment>,
    pub warnings: Problems,
}

pub struct ImportRequest<'a> {
    /// An article, a folder or a single shader.
    pub source: &'a Path,
    /// The shader that an article starts from, and never prints.
    pub start: Option<&'a Path>,
    /// Where the lesson is going to be written.
    pub lesson: &'a Path,
}

/// Compiles a shader and returns its first error, if any. It tells a whole shader from an excerpt that only looks
/// whole.
pub type ErrorCheck<'a> = &'a dyn Fn(&str) -> Option<Diagnostic>;

/// The lesson for a Markdown article by itself. It reads no file and needs no GPU.
pub fn article(source: &Source, error_in: ErrorCheck) -> Result<Imported, Problems> {
    let mut draft = article::read(source.text(), None, error_in).draft;
    draft.head.title.get_or_insert_with(|| title_of(Path::new(source.name())));
    draft.locate_warnings(source);
    draft.with_steps(source.name())?.finish(source.name(), Vec::new())
}

/// The lesson for a saved web page by itself, without the files that it embeds. It reads no file and needs no GPU.
pub fn html(source: &Source, error_in: ErrorCheck) -> Result<Imported, Problems> {
    article(&Source::new(format!("{} (as Markdown)", source.name()), page::read(source)?.markdown), error_in)
}

/// Imports a file or a folder. It writes nothing: the caller saves the result.
pub fn path(request: &ImportRequest, compiler: &Compiler) -> Result<Imported, Problems> {
    let is_folder = request.source.is_dir();
    let folder = if is_folder { SourceFolder::at(request.source) } else { SourceFolder::of(request.source) };
    let error_in = |code: &str| first_error(code, &folder, compiler);
    let path = is_folder.then(|| forms::of_folder(&folder)).flatten().unwrap_or(request.source.into());
    let name = path.display().to_string();
    let mut draft = if path.is_dir() {
        shaders::read(&path, &shaders::in_folder(&path)?, &error_in)?
    } else if SHADER_EXTENSIONS.contains(&files::extension(&path).as_str()) {
        shaders::read(&path, std::slice::from_ref(&path), &error_in)?
    } else {
        let source = files::read(&path)?;
        if !shadertoy::is_one(source.text()) {
            let start = request.start.map(|start| StartShader::read(start, &error_in)).transpose()?;
            let source = forms::decoded(source, &path)?;
            let (draft, attachments) = forms::read(&path, source, start.as_ref(), request.lesson, &error_in)?;
            return draft.finish(&name, attachments);
        }
        project(&path)?
    };
    if request.start.is_some() {
        let problem = Diagnostic::error(format!("`--start` is for an article, and {name} is none"));
        return Err(problem.hint("leave it out").into());
    }
    formulas::escape_non_formulas(&mut draft, &IllustrationSpans::default());
    let attachments =
        attachments::attach(&mut draft, &folder, request.lesson, &IllustrationSpans::default(), Missing::BecomesLink);
    draft.finish(&name, attachments)
}

/// A shader's first error. It has a span only if it lies in `code` itself, not in an included file.
fn first_error(code: &str, folder: &SourceFolder, compiler: &Compiler) -> Option<Diagnostic> {
    let (parts, mut assets) = ([Part { name: IMAGE.into(), code: code.into(), ..Part::default() }], folder.assets());
    Project::gather(&parts, &mut assets);
    let sketch = Sketch::of_parts(&parts, &Default::default(), &assets, &Default::default(), &Default::default());
    let mut error = compiler.compile(&sketch.job(Variant::Picture)).err()?.into_iter().next()?;
    if let Some(project) = sketch.project() {
        // An include that is missing explains whatever the compiler has to say.
        let of_compiler = || project.unit(project.passes.len() - 1).place(project, error.clone());
        let is_include = |problem: &&Diagnostic| {
            let written = problem.span.clone().zip(problem.file.as_ref()).and_then(|(span, file)| file.text.get(span));
            written.is_some_and(|line| line.contains("include"))
        };
        error = project.errors.iter().find(is_include).cloned().unwrap_or_else(of_compiler);
        if let Some(file) = error.file.take().filter(|file| file.name != IMAGE) {
            error.message += &format!(", in `{}`", file.name);
            error.span = None;
        }
    }
    Some(error)
}

/// Shadertoy's JSON, with a step for each shader in it.
fn project(path: &Path) -> Result<LessonDraft, Problems> {
    let lesson = CourseEntry::file(path).load().whole()?;
    let mut draft = LessonDraft::of(&lesson);
    draft.head.title = Some(if lesson.is_bare { lesson.steps[0].title.clone() } else { title_of(path) });
    // Chain the steps, so that each one's TOML removes the passes that it would otherwise inherit.
    draft.steps.iter_mut().enumerate().for_each(|(index, step)| step.parent = index.checked_sub(1));
    let silent = lesson.steps.iter().filter(|step| step.has_sound);
    draft
        .warnings
        .extend(silent.map(|step| Diagnostic::warning(format!("the sound pass of `{}` is left out", step.id))));
    Ok(draft)
}

/// Turns an error into a warning whose message starts with `prefix`. The fix is dropped, since it applies to another
/// text.
fn as_warning(mut problem: Diagnostic, prefix: &str) -> Diagnostic {
    problem.severity = Severity::Warning;
    problem.message.insert_str(0, prefix);
    problem.source = None;
    problem.fixed_by(None)
}
