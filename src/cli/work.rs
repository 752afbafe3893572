//! Finds the learners in the paths that `marks` is given: hand-in files, learners' folders, and folders of either.

use std::{
    collections::HashSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use crate::{
    class::{Catalog, FolderFile, HandIn, Table, Work},
    diagnostic::Diagnostic,
    files,
};

/// How many folders may lie between a path that is named and a learner.
const DEEPEST: usize = 3;

#[derive(Default)]
pub struct FoundWork {
    pub works: Vec<Work>,
    pub warnings: Vec<Diagnostic>,
    /// The canonical paths found so far, so that work which is named twice is marked once.
    seen: HashSet<PathBuf>,
}

pub fn find(catalog: &Catalog, paths: &[PathBuf]) -> Result<FoundWork, Diagnostic> {
    let mut found = FoundWork::default();
    for path in paths {
        let metadata = path.metadata().map_err(|error| files::failure("read", path, &error))?;
        if metadata.is_dir() {
            found.add_folder(catalog, path, 0);
        } else if found.is_new(path) {
            found.add_file(path, true);
        }
    }
    if found.works.is_empty() {
        let problem = Diagnostic::error("there is no work to mark");
        return Err(problem.hint("name hand-in files, or folders that hold STEP.frag or LESSON/STEP.frag"));
    }
    Ok(found)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A folder's entries in name order, without those that systems and archives add.
fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::from_iter(fs::read_dir(folder)?.flatten().map(|entry| entry.path()));
    let is_clutter = |name: String| name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name);
    paths.retain(|path| !is_clutter(name_of(path)));
    paths.sort();
    Ok(paths)
}

/// Reads up to one byte past the size limit, which is enough to tell that a file is too large.
fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(files::MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| files::failure("read", path, &error))
}

/// The paths from a folder to the shaders in it, and to those one folder further down.
fn shaders_in(folder: &Path) -> Vec<String> {
    let is_shader = |path: &PathBuf| Catalog::shader_stem(&name_of(path)).is_some() && path.is_file();
    let mut shaders = Vec::new();
    for entry in entries(folder).unwrap_or_default() {
        let inner = entries(&entry).unwrap_or_default().into_iter().filter(is_shader);
        shaders.extend(inner.map(|path| format!("{}/{}", name_of(&entry), name_of(&path))));
        shaders.extend(is_shader(&entry).then(|| name_of(&entry)));
    }
    shaders
}

fn answers_among<'a>(catalog: &Catalog, shaders: &'a [String]) -> Vec<&'a String> {
    shaders.iter().filter(|path| !catalog.columns_of(path).is_empty()).collect()
}

fn is_hand_in(path: &Path) -> bool {
    Catalog::shader_stem(&name_of(path)).is_none()
        && path.is_file()
        && read(path).is_ok_and(|bytes| HandIn::is_one(&name_of(path), &bytes))
}

/// Whether there is a hand-in file or an answer in the folder, or some way below it.
fn holds_work(catalog: &Catalog, folder: &Path, depth: usize) -> bool {
    let is_work = |path: &PathBuf| is_hand_in(path) || (depth < DEEPEST && holds_work(catalog, path, depth + 1));
    !answers_among(catalog, &shaders_in(folder)).is_empty() || entries(folder).unwrap_or_default().iter().any(is_work)
}

/// Whether a folder holds learners, and is not itself one.
fn is_class(catalog: &Catalog, listing: &[PathBuf], shaders: &[String], depth: usize) -> bool {
    let answers = answers_among(catalog, shaders);
    let has_learner = |path: &PathBuf| depth < DEEPEST && holds_work(catalog, path, depth + 1);
    if depth > 0 {
        // Here `zoe/stpe/line.frag` is Zoe's typo in a lesson's name, and not a learner called `stpe`.
        let is_learner = |path: &PathBuf| is_hand_in(path) || (shaders.is_empty() && has_learner(path));
        return answers.is_empty() && listing.iter().any(is_learner);
    }
    // A class's folder may hold a stray shader, and a learner's a folder of old work, so the majority decides.
    let is_lesson = |path: &&PathBuf| answers.iter().any(|answer| Path::new(answer).starts_with(name_of(path)));
    let mut learners = listing.iter().filter(|path| !is_lesson(path) && (is_hand_in(path) || has_learner(path)));
    learners.nth(answers.len()).is_some()
}

impl FoundWork {
    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.into()))
    }

    /// Adds a file. One that was found in a folder (not `is_named`) must look like a hand-in. Tables from earlier runs
    /// are skipped.
    fn add_file(&mut self, path: &Path, is_named: bool) {
        let bytes = if is_named || path.is_file() { read(path) } else { return self.skip(path) };
        let is_wanted = |bytes: &Vec<u8>| HandIn::is_one(&name_of(path), bytes) || files::extension(path) == "json";
        match &bytes {
            Ok(bytes) if Table::is_one(bytes) => {}
            Ok(bytes) if !is_named && !is_wanted(bytes) => self.skip(path),
            _ => self.works.push(Work::File { path: path.display().to_string(), bytes }),
        }
    }

    fn skip(&mut self, path: &Path) {
        let hint = match files::extension(path).as_str() {
            "zip" => "unpack it, and mark what it holds",
            _ => "a learner's work is a hand-in file, or shaders in a folder named for the learner",
        };
        self.warnings.push(Diagnostic::warning(format!("{} is passed over", path.display())).hint(hint));
    }

    fn add_folder(&mut self, catalog: &Catalog, folder: &Path, depth: usize) {
        if !self.is_new(folder) {
            return;
        }
        let listing = match entries(folder) {
            Ok(listing) => listing,
            Err(error) => {
                let (path, bytes) = (folder.display().to_string(), Err(files::failure("read", folder, &error)));
                return self.works.push(Work::File { path, bytes });
            }
        };
        let shaders = shaders_in(folder);
        if !is_class(catalog, &listing, &shaders, depth) {
            return self.add_learner(folder, shaders, &listing);
        }
        for path in listing {
            match path.is_dir() {
                // Below the top level, a folder without work is something else that a learner sent along.
                true if depth > 0 && !holds_work(catalog, &path, depth + 1) => self.skip(&path),
                true => self.add_folder(catalog, &path, depth + 1),
                false if self.is_new(&path) => self.add_file(&path, false),
                false => {}
            }
        }
    }

    fn add_learner(&mut self, folder: &Path, shaders: Vec<String>, listing: &[PathBuf]) {
        let file = |path: String| FolderFile { bytes: read(&folder.join(&path)), path };
        // `.` has no name of its own.
        let named =
            if folder.file_name().is_some() { folder.into() } else { folder.canonicalize().unwrap_or_default() };
        let files = shaders.into_iter().map(file).collect();
        self.works.push(Work::Folder { path: folder.display().to_string(), learner: name_of(&named), files });
        for path in listing.iter().filter(|path| is_hand_in(path)) {
            if self.is_new(path) {
                self.add_file(path, true);
            }
        }
    }
}
