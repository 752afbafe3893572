//! Shader files as steps, in the order of their numbers. A Markdown file of the same name or number is a step's prose.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    ErrorCheck, as_warning,
    draft::{DraftStep, LessonDraft, slug},
    fence,
    folder::SourceFolder,
    title_of,
};
use crate::{
    diagnostic::{Diagnostic, Source},
    engine::Problems,
    files,
    lesson::{Course, SHADER_EXTENSIONS},
    publish::{Names, prose},
};

/// A folder's shaders, with `step2` before `step10`.
pub fn in_folder(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = Course::files_in(folder, |path| SHADER_EXTENSIONS.contains(&files::extension(path).as_str()))?;
    paths.sort_by_cached_key(|path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let numbers: Vec<u64> = stem.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect();
        let leading = usize::from(stem.starts_with(|c: char| c.is_ascii_digit()));
        (numbers.is_empty(), 1 - leading, numbers)
    });
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn number(path: &Path) -> Option<u64> {
    stem(path).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The Markdown files of a folder, each until a shader takes it.
struct Texts {
    paths: Vec<Option<PathBuf>>,
    by_stem: HashMap<String, usize>,
    /// Only the numbers that exactly one shader has.
    by_number: HashMap<u64, usize>,
}

impl Texts {
    fn new(paths: Vec<PathBuf>, shaders: &[PathBuf]) -> Self {
        let mut counts = HashMap::<u64, usize>::new();
        shaders.iter().filter_map(|shader| number(shader)).for_each(|number| *counts.entry(number).or_default() += 1);
        // Insert in reverse, so that the first of two files with one key wins.
        let indexed = || paths.iter().enumerate().rev();
        let by_stem = indexed().map(|(index, path)| (stem(path), index)).collect();
        let numbered = indexed().filter_map(|(index, path)| Some((number(path)?, index)));
        let by_number = numbered.filter(|(number, _)| counts.get(number) == Some(&1)).collect();
        Self { paths: paths.into_iter().map(Some).collect(), by_stem, by_number }
    }

    /// The one that has the shader's name, or else its leading number.
    fn take(&mut self, shader: &Path) -> Option<PathBuf> {
        let index = self.by_stem.get(&stem(shader)).or_else(|| self.by_number.get(&number(shader)?))?;
        self.paths[*index].take()
    }
}

/// Reads a file that was found in a folder, and refuses a symlink that leads out of it.
fn read_within(path: &Path) -> Result<Source, Diagnostic> {
    SourceFolder::of(path).text(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// `source` gives the lesson its title.
pub fn read(source: &Path, paths: &[PathBuf], error_in: ErrorCheck) -> Result<LessonDraft, Problems> {
    let (mut draft, mut ids) = (LessonDraft::default(), Names::default());
    draft.head.title = Some(title_of(&source.canonicalize().unwrap_or(source.into())));
    let is_prose = |path: &Path| matches!(files::extension(path).as_str(), "md" | "markdown");
    let folder = paths.first().and_then(|path| path.parent()).map(|folder| Path::new(".").join(folder));
    let mut texts =
        Texts::new(folder.and_then(|folder| Course::files_in(&folder, is_prose).ok()).unwrap_or_default(), paths);
    for path in paths {
        let shader = if path == source { files::read(path)? } else { read_within(path)? };
        if fence::is_vertex_shader(shader.text()) {
            let warning = Diagnostic::warning(format!("{} is a vertex shader, and is left out", shader.name()));
            draft.warnings.push(warning.hint("a lesson has fragment shaders only"));
            continue;
        }
        draft.warnings.extend(
            error_in(shader.text()).map(|error| as_warning(error, "this step does not compile: ").within(&shader)),
        );
        let (mut title, mut text) = (title_of(path), String::new());
        let id = ids.unique(&slug(&title));
        if let Some(own) = texts.take(path) {
            text = prose::trimmed(files::require_utf8(read_within(&own)?)?.text()).to_owned() + "\n";
            if let Some((heading, rest)) = text
                .split_once('\n')
                .filter(|(line, _)| line.trim_start_matches('#').starts_with(' ') && line.starts_with('#'))
            {
                (title, text) = (prose::plain(heading), rest.trim_start_matches('\n').into());
            }
        }
        let parent = draft.steps.len().checked_sub(1);
        draft.steps.push(DraftStep { id, title, text, code: shader.text().clone(), parent, ..DraftStep::default() });
    }
    for name in texts.paths.iter().flatten().filter(|_| source.is_dir()).filter_map(|unused| unused.file_name()) {
        let warning = Diagnostic::warning(format!("{} belongs to no shader, and is left out", name.display()));
        draft.warnings.push(warning.hint("give it the name or the number of one, or paste it into a step's `text`"));
    }
    if draft.steps.is_empty() {
        let problem = Diagnostic::error(format!("{} holds no fragment shaders", source.display()));
        let hint = format!("their names end in .{}; for an article, name its file", SHADER_EXTENSIONS.join(", ."));
        return Err(problem.hint(hint).into());
    }
    Ok(draft)
}
