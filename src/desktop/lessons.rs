//! A teacher's files: the lesson that is being edited, its figures, and work that has been handed in.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::sketches::adopt;
use crate::{
    class::HandIn,
    diagnostic::Diagnostic,
    engine::Problems,
    files,
    project::{Assets, FileAccess},
    study::CourseItem,
    ui::{HandedIn, HostEvent, PlannedAmendment},
};

pub fn save(item: &CourseItem, planned: Box<PlannedAmendment>) -> Result<HostEvent, Problems> {
    let path = item.entry.path().ok_or_else(|| Diagnostic::error("this lesson has no file of its own"))?;
    if *files::read(path)?.text() != planned.known {
        let problem = Diagnostic::error(format!("{} has changed on disk, so nothing was saved", path.display()));
        return Err(problem.hint("fix any errors in it, and save the step again").into());
    }
    files::rewrite_text(path, &planned.text)?;
    Ok(HostEvent::LessonSaved(planned, item.read().into()))
}

/// A picture that lies outside the lesson's folder is copied into it.
pub fn add_figure(lesson: &Path, assets: &Assets, picture: &Path) -> Result<HostEvent, Problems> {
    let anywhere = Assets { access: FileAccess::From(PathBuf::new()), ..Assets::default() };
    let (file, name) = (anywhere.read_figure(&picture.to_string_lossy())?, assets.name_for(picture));
    let is_there = assets.read_figure(&name).is_ok_and(|there| there == file);
    Ok(HostEvent::Figure(if is_there { name } else { adopt(lesson, picture, &file)? }, file))
}

/// Reads the hand-in files among these paths, and in those of them that are folders.
pub fn handed_in(paths: &[PathBuf]) -> Vec<HandedIn> {
    let within = |path: &PathBuf| {
        fs::read_dir(path).map_or(vec![path.clone()], |entries| entries.flatten().map(|entry| entry.path()).collect())
    };
    // A folder with a lesson in it is a course to open, even if it holds hand-in files too.
    let is_course = |files: &Vec<PathBuf>| files.iter().any(|file| files::extension(file) == "toml");
    let mut found = Vec::from_iter(paths.iter().map(within).filter(|files| !is_course(files)).flatten());
    found.sort();
    let read = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy().into_owned();
        let file = Assets::read_path(&path).ok().filter(|_| !crate::project::is_image(&name))?;
        file.bytes().filter(|bytes| HandIn::is_one(&name, bytes)).map(|bytes| (name, bytes.to_vec()))
    };
    found.into_iter().filter_map(read).collect()
}
