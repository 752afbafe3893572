//! The folder of what is being imported. Nothing outside it is read, so an article cannot take a private file along.

use std::path::{Path, PathBuf};

use super::shaders;
use crate::{
    diagnostic::{Diagnostic, Source},
    files,
    project::{Assets, Blob, FileAccess, beside},
};

pub struct SourceFolder(PathBuf);

impl SourceFolder {
    pub fn at(path: &Path) -> Self {
        Self(path.into())
    }

    pub fn of(file: &Path) -> Self {
        Self::at(file.parent().unwrap_or(Path::new("")))
    }

    pub fn path(&self) -> &Path {
        if self.0.as_os_str().is_empty() { Path::new(".") } else { &self.0 }
    }

    pub fn assets(&self) -> Assets {
        Assets { access: FileAccess::Inside(self.0.clone()), ..Assets::default() }
    }

    pub fn read(&self, written: &str) -> Result<Blob, Diagnostic> {
        if written.contains("://") || written.starts_with("//") {
            let problem = Diagnostic::error("it is on the web, and nothing is fetched");
            return Err(problem.hint("save it beside the article, and give its name there"));
        }
        self.assets().read(&beside("", written))
    }

    pub fn text(&self, written: &str) -> Result<Source, Diagnostic> {
        files::decode(self.0.join(written).display().to_string(), self.read(written)?.bytes().unwrap_or_default())
    }

    /// The names of its shader files.
    pub fn shaders(&self) -> Vec<String> {
        let paths = shaders::in_folder(self.path()).unwrap_or_default();
        paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect()
    }

    /// The file that the Book's site means by `05/impulse` or `05/impulse.frag`, if this folder is that chapter.
    pub fn own_shader(&self, name: &str) -> Option<String> {
        let (chapter, file) = name.rsplit_once('/').unwrap_or(("", name));
        let file = if file.contains('.') { file.to_owned() } else { format!("{file}.frag") };
        let own = self.path().canonicalize().ok()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // A folder that has been renamed may be any chapter.
        let is_other = !chapter.is_empty() && chapter != own && own.parse::<u32>().is_ok();
        (!is_other && self.0.join(&file).is_file()).then_some(file)
    }
}
