//! The files that a lesson or a shader names, as they were read: images, includes and passes.

use std::{
    collections::BTreeMap,
    io::Read,
    path::{Path, PathBuf},
};

use super::{Blob, limits::IMAGE_FILE_BYTES};
use crate::{diagnostic::Diagnostic, files};

/// The start of the name of a file in the folder that `--media` gives.
pub(super) const MEDIA: &str = "media:";

/// Where a lesson or a shader may read files from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum FileAccess {
    /// No file is read, and only those in `Assets::files` exist, as in a site.
    #[default]
    Nowhere,
    /// Only inside a lesson's own folder, so that opening and publishing someone's lesson cannot leak a private file.
    Inside(PathBuf),
    /// The files that are built into the program, by their paths.
    Embedded(&'static BTreeMap<String, &'static [u8]>),
    /// Anywhere, starting from a shader's folder.
    From(PathBuf),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assets {
    pub access: FileAccess,
    /// By their paths from the folder, with `/` between the parts.
    pub files: BTreeMap<String, Result<Blob, Diagnostic>>,
    /// `--media`.
    pub media: Option<PathBuf>,
    /// `--texture`: the name of a sampler, and of its file in `files`.
    pub textures: BTreeMap<String, String>,
    /// A shader file's own name, by which its passes may read it.
    pub own_name: String,
}

pub fn is_image(path: &str) -> bool {
    matches!(&*files::extension(path.as_ref()), "png" | "jpg" | "jpeg" | "jfif" | "webp" | "gif")
}

/// Whether a path names a picture in a format that is not decoded.
pub(super) fn is_unsupported_image(path: &str) -> bool {
    matches!(&*files::extension(path.as_ref()), "heic" | "avif" | "bmp" | "tif" | "tiff" | "tga" | "hdr" | "exr")
}

/// Resolves the path `written` relative to the folder of `file`, and normalises it.
pub fn beside(file: &str, written: &str) -> String {
    let written = written.replace('\\', "/");
    let is_whole = written.starts_with('/') || written.get(1..3) == Some(":/");
    let folder = file.rsplit_once('/').filter(|_| !is_whole).map(|(folder, _)| folder.split('/'));
    let mut parts = Vec::new();
    for part in folder.into_iter().flatten().chain(written.split('/')) {
        match (part, parts.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Assets {
    /// Where a file would be on disk.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        match (name.strip_prefix(MEDIA), &self.access) {
            (Some(name), _) => Some(self.media.as_ref()?.join(Path::new(name).file_name()?)),
            (None, FileAccess::Inside(folder) | FileAccess::From(folder)) => Some(folder.join(name)),
            (None, FileAccess::Nowhere | FileAccess::Embedded(_)) => None,
        }
    }

    /// The path by which a shader should refer to a dropped file. One outside the allowed folder gets its bare name.
    pub fn name_for(&self, path: &Path) -> String {
        let real = |path: &Path| path.join(".").canonicalize().or_else(|_| path.canonicalize()).unwrap_or(path.into());
        let within = |folder: &Path| real(path).strip_prefix(real(folder)).ok().map(Path::to_owned);
        let named = match &self.access {
            FileAccess::From(folder) => within(folder).or_else(|| std::path::absolute(path).ok()),
            FileAccess::Inside(folder) => within(folder),
            FileAccess::Nowhere | FileAccess::Embedded(_) => None,
        };
        named.unwrap_or(path.file_name().unwrap_or_default().into()).to_string_lossy().replace('\\', "/")
    }

    pub fn read(&self, name: &str) -> Result<Blob, Diagnostic> {
        if let FileAccess::Embedded(files) = &self.access
            && let Some(bytes) = files.get(name)
        {
            return Ok(Blob::new(bytes));
        }
        let path = self.path_of(name).ok_or_else(|| {
            Diagnostic::error(format!("there is no file `{name}` here")).hint("drop the file on the window")
        })?;
        if let (FileAccess::Inside(folder), None) = (&self.access, name.strip_prefix(MEDIA)) {
            let real = path.canonicalize().ok().zip(folder.join(".").canonicalize().ok());
            let is_outside = name.starts_with("../") || Path::new(name).has_root();
            if is_outside || real.is_some_and(|(path, folder)| !path.starts_with(folder)) {
                let problem = Diagnostic::error(format!(
                    "`{name}` lies outside the folder of the file that names it, so it is left alone"
                ));
                return Err(problem.hint("copy it into that folder"));
            }
        }
        Self::read_path(&path)
    }

    /// Reads nothing but a picture, so that prose cannot make an export give away another kind of file.
    pub fn read_figure(&self, name: &str) -> Result<Blob, Diagnostic> {
        if is_image(name) || files::extension(name.as_ref()) == "svg" {
            return self.read(name);
        }
        Err(Diagnostic::error(format!("`{name}` is no picture")).hint("a figure is a PNG, JPEG, SVG, WebP or GIF file"))
    }

    /// Refuses to publish a shader that reads a file outside its folder. Files given with `--texture` are exempt.
    pub fn check_publishable(&self) -> Result<(), Diagnostic> {
        let FileAccess::From(folder) = &self.access else { return Ok(()) };
        let confined = Self { access: FileAccess::Inside(folder.clone()), ..self.clone() };
        let mut read =
            self.files.iter().filter(|(name, blob)| blob.is_ok() && self.textures.values().all(|given| given != *name));
        read.try_for_each(|(name, _)| confined.read(name).map(drop))
    }

    pub fn read_path(path: &Path) -> Result<Blob, Diagnostic> {
        let failed = |error: std::io::Error| files::failure("read", path, &error);
        // A pipe or a device might never end.
        let (found, mut bytes) = (path.metadata().map_err(failed)?, Vec::new());
        let refuse = |fault: &str| {
            Err(Diagnostic::error(format!("{} {fault}", path.display())).hint("check that this is the right file"))
        };
        if !found.is_file() {
            return refuse(if found.is_dir() { "is a folder, not a file" } else { "is not an ordinary file" });
        }
        if found.len() > IMAGE_FILE_BYTES {
            return refuse(&format!("is too large: the limit is {} MiB", IMAGE_FILE_BYTES >> 20));
        }
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)).map_err(failed)?;
        Ok(Blob::new(&bytes))
    }
}
