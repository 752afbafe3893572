//! The files that go along with an imported lesson: its figures, textures and includes.
//! They keep their paths from the article's folder, and never take the place of another file.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    as_warning,
    draft::{DraftStep, LessonDraft},
    figures,
    folder::SourceFolder,
    places::IllustrationSpans,
};
use crate::{
    diagnostic::{Diagnostic, Edit},
    files,
    lesson::prose::{figure_path, options},
    project::{Blob, IMAGE, Part, Project, beside, directives, is_image},
};

/// A file to write.
#[derive(Debug)]
pub struct Attachment {
    pub path: PathBuf,
    pub file: Blob,
}

/// What happens to a figure that cannot go along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    BecomesLink,
    /// An article that `export` wrote must give its lesson back as it was.
    Stays,
}

/// By their paths from the lesson.
type Files = BTreeMap<String, Blob>;

/// The files that are not yet beside the `lesson`. What cannot go along is named in the draft's warnings.
pub fn attach(
    draft: &mut LessonDraft,
    from: &SourceFolder,
    lesson: &Path,
    places: &IllustrationSpans,
    missing: Missing,
) -> Vec<Attachment> {
    let mut wanted = of_shaders(draft, from);
    wanted.extend(of_figures(draft, from, places, missing));
    let to = SourceFolder::of(lesson);
    let is_new = |path: &str| {
        let path = lesson.with_file_name(path);
        path != lesson && path.symlink_metadata().is_err_and(|error| error.kind() != std::io::ErrorKind::NotADirectory)
    };
    let has_room = |within: &String| {
        let paths = wanted.iter().map(|(path, file)| (format!("{within}{path}"), file));
        paths
            .into_iter()
            .all(|(path, file)| is_new(&path) || to.read(&path).is_ok_and(|there| there.bytes() == file.bytes()))
    };
    // If any name is taken, move all the files to one new folder, which keeps their relative paths to each other.
    let stem = files::safe_name(&lesson.file_stem().unwrap_or_default().to_string_lossy());
    let folders = [String::new(), format!("{stem}-files/")]
        .into_iter()
        .chain((2..u16::MAX).map(|nth| format!("{stem}-files-{nth}/")));
    let within = folders.into_iter().find(has_room).unwrap_or_default();
    if !within.is_empty() {
        let moved = |path: &str| wanted.contains_key(path).then(|| format!("{within}{path}"));
        draft.steps.iter_mut().for_each(|step| redirect(step, &moved));
    }
    let paths = wanted.into_iter().map(|(path, file)| (format!("{within}{path}"), file));
    paths
        .filter(|(path, _)| is_new(path))
        .map(|(path, file)| Attachment { path: lesson.with_file_name(path), file })
        .collect()
}

fn of_shaders(draft: &mut LessonDraft, from: &SourceFolder) -> Files {
    let (mut assets, mut said) = (from.assets(), HashSet::new());
    for step in &draft.steps {
        let image = Part { name: IMAGE.into(), code: step.code.clone(), channels: step.channels.clone() };
        let project = Project::gather(&[vec![image], step.passes.clone()].concat(), &mut assets);
        for mut error in project.into_iter().flat_map(|project| project.errors) {
            (error.span, error.file, error.source) = (None, None, None);
            if said.insert(error.message.clone()) {
                draft.warnings.push(as_warning(error, &format!("step `{}` cannot be drawn: ", step.id)));
            }
        }
    }
    let mut found = Files::from_iter(assets.files.into_iter().filter_map(|(path, file)| Some((path, file.ok()?))));
    // Other programs act on hidden files, so an article may not bring any.
    let is_hidden = |path: &String, _: &mut Blob| !is_image(path) && path.split('/').any(|part| part.starts_with('.'));
    for (path, _) in found.extract_if(.., is_hidden) {
        draft.warnings.push(Diagnostic::warning(format!("`{path}` is a hidden file, and is not copied")));
    }
    found
}

fn of_figures(draft: &mut LessonDraft, from: &SourceFolder, places: &IllustrationSpans, missing: Missing) -> Files {
    let (options, mut pictures) = (options(draft.needs_format_2()), HashMap::new());
    for text in draft.steps.iter_mut().flat_map(DraftStep::prose_mut) {
        let mut edits = Vec::new();
        for figure in figures::find(text, options) {
            let prefix = format!("the figure `{}` is left out: ", figure.name());
            let warn = |problem| draft.warnings.push(places.locate(as_warning(problem, &prefix), &figure.address));
            match pictures.entry(figure.address.clone()).or_insert_with(|| figure.picture(from).map_err(warn).ok()) {
                Some(picture) => edits.extend(figure.moved_to(&picture.path)),
                None => edits.extend((missing == Missing::BecomesLink).then(|| figure.as_link())),
            }
        }
        *text = Edit::apply_all(text, edits);
    }
    pictures.into_values().flatten().map(|picture| (picture.path, picture.file)).collect()
}

/// Rewrites the paths in a step's prose, channels and code for the files that have moved.
fn redirect(step: &mut DraftStep, moved: &dyn Fn(&str) -> Option<String>) {
    for text in step.prose_mut() {
        let figures = figures::find(text, options(false));
        let edits = figures.iter().filter_map(|figure| figure.moved_to(&moved(&figure_path(&figure.address)?)?));
        *text = Edit::apply_all(text, edits.collect());
    }
    let passes = step.passes.iter_mut().map(|part| (&mut part.code, &mut part.channels));
    for (code, channels) in passes.chain([(&mut step.code, &mut step.channels)]) {
        for binding in channels.values_mut() {
            binding.source = moved_face(&binding.source, moved).unwrap_or(binding.source.clone());
        }
        if let Some(redirected) = redirected(code, moved) {
            // The author's diff may hold the old path.
            (*code, step.diff) = (redirected, None);
        }
    }
}

/// The new path of a moved file. It may be a cubemap's path, in which `{}` stands for each face.
fn moved_face(written: &str, moved: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let path = beside("", written);
    let face = path.replace("{}", "px");
    Some(moved(&face)?.strip_suffix(&face)?.to_owned() + &path)
}

fn redirected(code: &str, moved: &dyn Fn(&str) -> Option<String>) -> Option<Arc<str>> {
    let directives = directives::find(code).into_iter().map(|found| found.value.trim_start_matches("file://"));
    let comments = directives::samplers(code).into_iter().filter_map(|sampler| sampler.source);
    let edit = |written: &str| {
        let start = written.as_ptr().addr().checked_sub(code.as_ptr().addr())?;
        Some(Edit::new(start..start + written.len(), moved_face(written, moved)?))
    };
    let edits = Vec::from_iter(directives.chain(comments).filter_map(edit));
    (!edits.is_empty()).then(|| Edit::apply_all(code, edits).into())
}
