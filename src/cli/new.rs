//! `new`: a small lesson that shows each feature once, or a shader to start from.

use std::path::{Path, PathBuf};

use super::{CommandResult, output};
use crate::{
    diagnostic::Diagnostic,
    files,
    lesson::SHADER_EXTENSIONS,
    publish::{STARTER, piece::files::STARTERS},
};

#[derive(clap::Args)]
pub struct New {
    /// The file to write: a lesson such as rings.toml, or a shader such as rings.frag
    path: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self) -> CommandResult {
        let (path, text) = match SHADER_EXTENSIONS.contains(&files::extension(&self.path).as_str()) {
            true => (free_path(self.path, self.force)?, STARTERS[1].files().shader),
            false => (free_lesson_path(&self.path, self.force)?, STARTER.into()),
        };
        files::write_atomically(&path, text.as_bytes())?;
        output::note(&format!("Wrote {0}\nOpen it, and each save redraws it: shaderstep {0}", path.display()));
        Ok(())
    }
}

/// Where a lesson may be written. Only a `.toml` file opens as one, so a bare name gets that ending.
pub fn free_lesson_path(wanted: &Path, force: bool) -> Result<PathBuf, Diagnostic> {
    let refuse =
        |path: &Path, fault: &str, hint: &str| Err(Diagnostic::error(format!("{} {fault}", path.display())).hint(hint));
    if wanted.is_dir() || wanted.to_string_lossy().ends_with(std::path::is_separator) {
        return refuse(wanted, "is a folder", "name a file in it, such as 01-rings.toml");
    }
    let path = match files::extension(wanted).as_str() {
        "toml" => wanted.to_owned(),
        "" => wanted.with_extension("toml"),
        _ => return refuse(wanted, "is not the name of a lesson", "end it in .toml"),
    };
    free_path(path, force)
}

/// The path, unless a file is there that may not be replaced.
pub fn free_path(path: PathBuf, force: bool) -> Result<PathBuf, Diagnostic> {
    if !force && path.symlink_metadata().is_ok() {
        let problem = Diagnostic::error(format!("{} exists already", path.display()));
        return Err(problem.hint("choose another name, or pass `--force` to replace it"));
    }
    Ok(path)
}

/// Whether writing to the path loses nothing: it is a pipe, an empty file, or a file that `is_ours`.
pub fn is_replaceable(path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> bool {
    match path.is_file() {
        true => std::fs::read(path).is_ok_and(|old| old.is_empty() || is_ours(&old)),
        false => path.exists() && !path.is_dir(),
    }
}
