//! The sketchbook on disk: a folder for each sketch. One thread does all that touches it, in the order asked.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    files,
    lesson::{CourseEntry, Target},
    project::{Blob, IMAGE},
    publish::piece::files::PieceFiles,
    shader::STACK_BYTES,
    study::{
        Autosave, Command, Study,
        progress::Progress,
        sketchbook::{Listed, Sketchbook, free_name, new_name, shader_file},
    },
    ui::{Mail, Notice, Opened, SketchErrand},
};

/// An errand, with what it needs to know of the window.
struct Request {
    errand: SketchErrand,
    /// The file in view, if that is a sketch.
    open: Option<PathBuf>,
    progress: Progress,
}

/// Dropping it waits for the last save.
pub struct Sketches {
    folder: PathBuf,
    requests: Option<mpsc::Sender<Request>>,
    thread: Option<JoinHandle<()>>,
}

pub fn folder_in(data: &Path) -> PathBuf {
    data.join("sketches")
}

/// Whether a file is the shader of a sketch.
pub fn holds(folder: &Path, file: &Path) -> bool {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    folder
        .join(&*name)
        .join(shader_file(&name))
        .canonicalize()
        .is_ok_and(|own| file.canonicalize().is_ok_and(|file| file == own))
}

/// Copies an image into a sketch's folder, and returns its name there.
pub fn adopt(shader: &Path, image: &Path, blob: &Blob) -> Result<String, Diagnostic> {
    let (name, bytes) = (image.file_name().unwrap_or_default().to_string_lossy(), blob.bytes().unwrap_or_default());
    let mut names = (1..).map(|nth| if nth == 1 { name.to_string() } else { format!("{nth}-{name}") });
    let free = names
        .find(|name| fs::read(shader.with_file_name(name)).map_or(true, |there| there == bytes))
        .unwrap_or_default();
    files::write_atomically(&shader.with_file_name(&free), bytes).map(|()| free)
}

impl Sketches {
    pub fn start(folder: PathBuf, post: impl Fn(Mail) + Send + 'static) -> Self {
        let (requests, inbox) = mpsc::channel::<Request>();
        let mut disk = Disk { folder: folder.clone(), written: HashMap::new() };
        let serve = move || {
            while let Ok(first) = inbox.recv() {
                let mut waiting =
                    [first].into_iter().chain(inbox.try_iter()).collect::<Vec<_>>().into_iter().peekable();
                while let Some(request) = waiting.next() {
                    if waiting
                        .peek()
                        .is_some_and(|next| request.saved_file().is_some() && next.saved_file() == request.saved_file())
                    {
                        continue;
                    }
                    disk.serve(request, &post).unwrap_or_else(|problems| post(Mail::Notice(Notice::Failed(problems))));
                }
            }
        };
        Self {
            folder,
            requests: Some(requests),
            thread: thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).ok(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn run(&self, errand: SketchErrand, study: &Study) {
        let open = study.book().entry.path().filter(|_| study.is_sketch()).map(Path::to_owned);
        let progress =
            if matches!(errand, SketchErrand::Save(_)) { Progress::default() } else { study.progress().clone() };
        self.requests.iter().for_each(|requests| {
            _ = requests.send(Request { errand: errand.clone(), open: open.clone(), progress: progress.clone() })
        });
    }
}

impl Drop for Sketches {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Request {
    fn saved_file(&self) -> Option<PathBuf> {
        let SketchErrand::Save(Autosave { file, .. }) = &self.errand else { return None };
        let open = self.open.as_ref()?;
        Some(if file == IMAGE { open.clone() } else { open.parent()?.join(file) })
    }
}

struct Disk {
    folder: PathBuf,
    /// What this window last wrote to each file.
    written: HashMap<PathBuf, Arc<str>>,
}

impl Disk {
    fn shader(&self, name: &str) -> PathBuf {
        self.folder.join(name).join(shader_file(name))
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }

    fn serve(&mut self, request: Request, post: &dyn Fn(Mail)) -> Result<(), Problems> {
        let saved_file = request.saved_file();
        let Request { errand, open, progress } = request;
        let opened = |path: &Path| Opened::sketch(CourseEntry::file(path), progress.clone()).map(Mail::Opened);
        let forget = |name: &str| {
            Mail::Apply(Command::Forget(Listed::read(name, name, CourseEntry::file(&self.shader(name))).book.key))
        };
        match errand {
            SketchErrand::Save(autosave) => return Ok(saved_file.map_or(Ok(()), |path| self.save(path, autosave))?),
            SketchErrand::Open(name) => return opened(&self.shader(&name)).map(post),
            SketchErrand::Create { title, files } => return opened(&self.create(&title, &files)?).map(post),
            SketchErrand::List => {}
            SketchErrand::Rename { name, title } => {
                let (new, old, forgotten) =
                    (new_name(&name, &title, &self.names())?, self.shader(&name), forget(&name));
                let is_open = open.is_some_and(|open| open.canonicalize().ok() == old.canonicalize().ok());
                let failed = |error| files::failure("rename", &old, &error);
                let renamed = old.with_file_name(shader_file(&new));
                fs::rename(&old, &renamed).map_err(failed)?;
                fs::rename(self.folder.join(&name), self.folder.join(&new))
                    .inspect_err(|_| _ = fs::rename(&renamed, &old))
                    .map_err(failed)?;
                if is_open {
                    post(opened(&self.shader(&new))?);
                }
                (new != name).then(|| post(forgotten));
            }
            SketchErrand::Delete(name) => {
                let (folder, forgotten) = (self.folder.join(&name), forget(&name));
                fs::remove_dir_all(&folder).map_err(|error| files::failure("delete", &folder, &error))?;
                post(forgotten);
            }
        }
        post(Mail::Sketchbook(self.list(&progress)));
        Ok(())
    }

    /// A file that someone else has changed is left alone. The window hears of that change, and asks which to keep.
    fn save(&mut self, path: PathBuf, Autosave { text, known, .. }: Autosave) -> Result<(), Diagnostic> {
        let is_ours = |now: &Arc<str>| *now == known || self.written.get(&path) == Some(now);
        if files::read(&path).is_ok_and(|now| !is_ours(now.text())) {
            return Ok(());
        }
        files::rewrite_text(&path, &text)?;
        self.written.insert(path, text);
        Ok(())
    }

    fn create(&self, title: &str, piece: &PieceFiles) -> Result<PathBuf, Diagnostic> {
        let name = free_name(title, &self.names());
        let (folder, shader) = (self.folder.join(&name), self.shader(&name));
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::create_dir(&folder))
            .map_err(|error| files::failure("make", &folder, &error))?;
        for (name, blob) in &piece.beside {
            files::write_atomically(
                &folder.join(Path::new(name).file_name().unwrap_or_default()),
                blob.bytes().unwrap_or_default(),
            )?;
        }
        files::write_atomically(&shader, piece.shader.as_bytes()).map(|()| shader)
    }

    fn list(&self, progress: &Progress) -> Sketchbook {
        let changed = |name: String| Some((self.shader(&name).metadata().ok()?.modified().ok(), name));
        let mut names = Vec::from_iter(self.names().into_iter().filter_map(changed));
        names.sort();
        let recent = |address: &String| {
            let path = Path::new(address);
            let target =
                Target::resolve(Some(path)).ok().filter(|_| path.is_absolute() && !holds(&self.folder, path))?;
            Some(Listed::read(&path.file_name()?.to_string_lossy(), address, target.course.entries.first()?.clone()))
        };
        Sketchbook {
            sketches: names
                .iter()
                .rev()
                .map(|(_, name)| Listed::read(name, name, CourseEntry::file(&self.shader(name))))
                .collect(),
            recent: progress.recent.iter().filter_map(recent).collect(),
            place: format!("in {}", self.folder.display()),
        }
    }
}
