//! A list of lessons that are loaded only when needed: the built-in ones, a folder, or one file.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Lesson, Loaded};
use crate::{
    diagnostic::{Diagnostic, Source},
    files,
    project::{Assets, FileAccess, shadertoy},
};

/// The collection of the built-in lessons.
pub const BUILT_IN: &str = "built-in";
/// The collection of the files that a browser was handed.
pub const CHOSEN: &str = "chosen";

/// Extensions offered in file dialogs and gathered from folders. Any file that is not `.toml` opens as a shader.
pub const SHADER_EXTENSIONS: [&str; 8] = ["frag", "glsl", "fs", "fsh", "fp", "frg", "shader", "glslf"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file that came with the program, a site or a link, or that a browser was handed.
    /// `collection` names where it came from, as a folder would.
    Text {
        collection: Arc<str>,
        name: String,
        text: Arc<str>,
    },
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct CourseEntry {
    pub id: String,
    pub origin: Origin,
    /// The files that it has besides its own, from the command line or from its site.
    pub assets: Arc<Assets>,
}

#[derive(Clone, Debug)]
pub struct Course {
    /// In name order, and never empty.
    pub entries: Vec<CourseEntry>,
    /// The folder that it was read from.
    pub folder: Option<PathBuf>,
}

/// A file's stem without a leading number: `04-step.toml` is `step`.
pub fn id_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let rest = stem.trim_start_matches(|c: char| c.is_ascii_digit());
    let id = rest.trim_start_matches(['-', '_', ' ', '.']);
    if rest.len() < stem.len() && id.len() < rest.len() && !id.is_empty() { id.into() } else { stem.into() }
}

impl CourseEntry {
    pub fn file(path: &Path) -> Self {
        Self { id: id_of(path), origin: Origin::File(path.into()), assets: Arc::default() }
    }

    pub fn text(collection: &str, name: &str, text: &str) -> Self {
        let origin = Origin::Text { collection: collection.into(), name: name.into(), text: text.into() };
        Self { id: id_of(name.as_ref()), origin, assets: Arc::default() }
    }

    /// The file's own name, with its number and extension.
    pub fn file_name(&self) -> String {
        match &self.origin {
            Origin::Text { name, .. } => name.clone(),
            Origin::File(path) => path.file_name().unwrap_or_default().display().to_string(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Text { .. } => None,
            Origin::File(path) => Some(path),
        }
    }

    pub fn load(&self) -> Loaded {
        let source = match &self.origin {
            Origin::Text { name, text, .. } => Ok(Source::new(name, files::unix_lines(text))),
            Origin::File(path) => files::read(path),
        };
        let (name, folder) = (self.file_name(), self.path().and_then(Path::parent).map(Path::to_owned));
        let assets = |access: fn(PathBuf) -> FileAccess| Assets {
            access: folder.clone().map_or(self.assets.access.clone(), access),
            own_name: name.clone(),
            ..Assets::clone(&self.assets)
        };
        let of_shader = |source: Source| {
            let is_json = shadertoy::is_one(source.text());
            let mut lesson =
                if is_json { Lesson::of_shadertoy(&self.id, source)? } else { Lesson::bare(&self.id, source) };
            lesson.gather(assets(if is_json { FileAccess::Inside } else { FileAccess::From }));
            Ok(Loaded { lesson: Some(lesson), problems: vec![] })
        };
        let loaded = match is_lesson(name.as_ref()) {
            true => source
                .and_then(files::require_utf8)
                .map(|source| Lesson::load_with(&self.id, source, &assets(FileAccess::Inside))),
            false => source.and_then(of_shader),
        };
        loaded.unwrap_or_else(|problem| Loaded { lesson: None, problems: vec![problem] })
    }
}

impl Course {
    /// The lessons that are compiled into the program. The player has none, since a site brings its own.
    #[cfg(not(target_family = "wasm"))]
    pub fn built_in() -> Self {
        static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/lessons");
        static ASSETS: std::sync::LazyLock<std::collections::BTreeMap<String, &[u8]>> =
            std::sync::LazyLock::new(|| {
                let files = FILES.dirs().flat_map(|folder| folder.files());
                files.map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents())).collect()
            });
        let mut found: Vec<_> = FILES.files().filter(|file| is_lesson(file.path())).collect();
        found.sort_by_key(|file| file.path());
        let assets = Arc::new(Assets { access: FileAccess::Embedded(&ASSETS), ..Assets::default() });
        let entry = |file: &include_dir::File| {
            Some(CourseEntry {
                assets: assets.clone(),
                ..CourseEntry::text(BUILT_IN, file.path().to_str()?, file.contents_utf8()?)
            })
        };
        Self { entries: found.into_iter().filter_map(entry).collect(), folder: None }
    }

    pub fn of_one(entry: CourseEntry) -> Self {
        Self { entries: vec![entry], folder: None }
    }

    /// Its lessons or, if it has none, its shaders.
    pub fn folder(folder: &Path) -> Result<Self, Diagnostic> {
        let mut paths = Self::files_in(folder, is_lesson)?;
        if paths.is_empty() {
            paths = Self::files_in(folder, |path| SHADER_EXTENSIONS.contains(&files::extension(path).as_str()))?;
        }
        let entries = Vec::from_iter(paths.iter().map(|path| CourseEntry::file(path)));
        if entries.is_empty() {
            let problem = Diagnostic::error(format!("{} holds no lessons and no shaders", folder.display()));
            return Err(problem.hint("lessons end in .toml, and shaders in .frag or .glsl"));
        }
        Ok(Self { entries, folder: Some(folder.into()) })
    }

    /// Warnings for files whose names give the same id.
    pub fn repeated_ids(&self) -> Vec<Diagnostic> {
        let mut seen = std::collections::HashSet::new();
        let warn = |entry: &CourseEntry| {
            let warning = Diagnostic::warning(format!("an earlier file of this folder also has the id `{}`", entry.id));
            Some(warning.hint("rename one of them").within(&Source::new(entry.path()?.display().to_string(), "")))
        };
        self.entries.iter().filter(|entry| !seen.insert(&entry.id)).filter_map(warn).collect()
    }

    /// A folder's visible files of one kind, in name order. A leading number counts by its value: 2 is before 10.
    pub fn files_in(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Diagnostic> {
        let listing = std::fs::read_dir(folder).map_err(|error| files::failure("read", folder, &error))?;
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut paths: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| wanted(path) && !name(path).starts_with('.') && path.is_file());
        paths.sort_by_cached_key(|path| {
            let name = name(path);
            let number = name.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
            (number.unwrap_or(u64::MAX), name)
        });
        Ok(paths)
    }
}

fn is_lesson(path: &Path) -> bool {
    files::extension(path) == "toml"
}
