//! The sketchbook on disk: a folder for each sketch. One thread serves a queue of requests, so they happen in order.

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
        sketchbook::{Sketchbook, SketchbookEntry, free_name, new_name, shader_file},
    },
    ui::{HostEvent, Notice, OpenedCourse, SketchbookRequest},
};

/// A request, with the state that the sketchbook's thread needs for it.
struct QueuedRequest {
    request: SketchbookRequest,
    /// The file in view, if that is a sketch.
    open: Option<PathBuf>,
    progress: Progress,
}

/// Dropping it waits for the last save.
pub struct DiskSketchbook {
    folder: PathBuf,
    requests: Option<mpsc::Sender<QueuedRequest>>,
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

impl DiskSketchbook {
    pub fn start(folder: PathBuf, send_event: impl Fn(HostEvent) + Send + 'static) -> Self {
        let (requests, inbox) = mpsc::channel::<QueuedRequest>();
        let mut disk = SketchFolder { folder: folder.clone(), written: HashMap::new() };
        let serve = move || {
            while let Ok(first) = inbox.recv() {
                let mut waiting =
                    [first].into_iter().chain(inbox.try_iter()).collect::<Vec<_>>().into_iter().peekable();
                while let Some(queued) = waiting.next() {
                    if waiting
                        .peek()
                        .is_some_and(|next| queued.saved_file().is_some() && next.saved_file() == queued.saved_file())
                    {
                        continue;
                    }
                    disk.serve(queued, &send_event)
                        .unwrap_or_else(|problems| send_event(HostEvent::Notice(Notice::Failed(problems))));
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

    pub fn run(&self, request: SketchbookRequest, study: &Study) {
        let open = study.course_item().entry.path().filter(|_| study.is_sketch()).map(Path::to_owned);
        let progress =
            if matches!(request, SketchbookRequest::Save(_)) { Progress::default() } else { study.progress().clone() };
        self.requests.iter().for_each(|requests| {
            _ = requests.send(QueuedRequest {
                request: request.clone(),
                open: open.clone(),
                progress: progress.clone(),
            })
        });
    }
}

impl Drop for DiskSketchbook {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl QueuedRequest {
    fn saved_file(&self) -> Option<PathBuf> {
        let SketchbookRequest::Save(Autosave { file, .. }) = &self.request else { return None };
        let open = self.open.as_ref()?;
        Some(if file == IMAGE { open.clone() } else { open.parent()?.join(file) })
    }
}

struct SketchFolder {
    folder: PathBuf,
    /// What this window last wrote to each file.
    written: HashMap<PathBuf, Arc<str>>,
}

impl SketchFolder {
    fn shader(&self, name: &str) -> PathBuf {
        self.folder.join(name).join(shader_file(name))
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }

    fn serve(&mut self, queued: QueuedRequest, send_event: &dyn Fn(HostEvent)) -> Result<(), Problems> {
        let saved_file = queued.saved_file();
        let QueuedRequest { request, open, progress } = queued;
        let opened =
            |path: &Path| OpenedCourse::sketch(CourseEntry::file(path), progress.clone()).map(HostEvent::Opened);
        let forget = |name: &str| {
            HostEvent::Apply(Command::DropProgress(
                SketchbookEntry::read(name, name, CourseEntry::file(&self.shader(name))).item.key,
            ))
        };
        match request {
            SketchbookRequest::Save(autosave) => {
                return Ok(saved_file.map_or(Ok(()), |path| self.save(path, autosave))?);
            }
            SketchbookRequest::Open(name) => return opened(&self.shader(&name)).map(send_event),
            SketchbookRequest::Create { title, files } => return opened(&self.create(&title, &files)?).map(send_event),
            SketchbookRequest::List => {}
            SketchbookRequest::Rename { name, title } => {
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
                    send_event(opened(&self.shader(&new))?);
                }
                (new != name).then(|| send_event(forgotten));
            }
            SketchbookRequest::Delete(name) => {
                let (folder, forgotten) = (self.folder.join(&name), forget(&name));
                fs::remove_dir_all(&folder).map_err(|error| files::failure("delete", &folder, &error))?;
                send_event(forgotten);
            }
        }
        send_event(HostEvent::Sketchbook(self.list(&progress)));
        Ok(())
    }

    /// Skips a file that another program has changed. The watcher reports that change, and the window asks which to
    /// keep.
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
            Some(SketchbookEntry::read(
                &path.file_name()?.to_string_lossy(),
                address,
                target.course.entries.first()?.clone(),
            ))
        };
        Sketchbook {
            sketches: names
                .iter()
                .rev()
                .map(|(_, name)| SketchbookEntry::read(name, name, CourseEntry::file(&self.shader(name))))
                .collect(),
            recent: progress.recent.iter().filter_map(recent).collect(),
            place: format!("in {}", self.folder.display()),
        }
    }
}

pub fn note_if_sketch(study: &mut Study, sketchbook: Option<&Path>) {
    if study.course_items().len() == 1
        && sketchbook.zip(study.course_item().entry.path()).is_some_and(|(folder, file)| holds(folder, file))
    {
        study.keep_as_sketch();
    }
}
