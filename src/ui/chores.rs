//! Everything that touches the disk, each on a thread of its own. Results come back as mail.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    dialogs::Dialog,
    notices::Notice,
    state::{Action, Export},
    work::Services,
};
use crate::{
    diagnostic::Diagnostic,
    engine::{Problems, Sketch},
    files,
    gpu::{Inputs, Size},
    lesson::{Course, SHADER_EXTENSIONS, Target},
    shader::STACK_BYTES,
    study::{
        Book, Study,
        progress::{Change, Progress},
        store::{Saver, Saving, Store},
        watcher::{Events, Watcher},
    },
};

pub enum Mail {
    Shelve(Vec<Book>),
    Notice(Notice),
    Ask(Dialog),
    Browsed(PathBuf),
    Opened(Box<(Study, Course)>),
    /// A shader file was saved under a new name, and that file is now open.
    Renamed(Box<(Study, Course)>),
}

/// Sends mail, and wakes the window to read it.
#[derive(Clone)]
struct Post<T> {
    sender: mpsc::Sender<T>,
    /// It is replaced when the device is.
    services: Arc<Mutex<Services>>,
}

impl<T> Post<T> {
    fn services(&self) -> Services {
        self.services.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn send(&self, mail: T) {
        _ = self.sender.send(mail);
        self.services().wake();
    }
}

pub struct Chores {
    post: Arc<Post<Mail>>,
    mail: mpsc::Receiver<Mail>,
    /// A course's watcher has a channel of its own, so that none of its mail outlives it.
    watcher: Option<(Watcher, mpsc::Receiver<Vec<Book>>)>,
    saver: Option<Saver>,
}

impl Chores {
    pub fn new(services: &Services, course: Course, store: Option<Store>) -> Self {
        let (sender, mail) = mpsc::channel();
        let post = Arc::new(Post { sender, services: Arc::new(Mutex::new(services.clone())) });
        let (reporter, reported) = (post.clone(), Mutex::new(std::collections::HashSet::new()));
        let report_once = move |problem: Diagnostic| {
            if reported.lock().is_ok_and(|mut reported| reported.insert(problem.message.clone())) {
                reporter.send(Mail::Notice(Notice::Problem(problem)));
            }
        };
        let mut chores = Self { post, mail, watcher: None, saver: store.map(|store| Saver::start(store, report_once)) };
        chores.watch(course);
        chores
    }

    pub fn reconnect(&self, services: &Services) {
        *self.post.services.lock().unwrap_or_else(PoisonError::into_inner) = services.clone();
    }

    pub fn watch(&mut self, course: Course) {
        let (sender, books) = mpsc::channel();
        let post = Post { sender, services: self.post.services.clone() };
        self.watcher = Some((Watcher::start(course, Events::Use, move |books| post.send(books)), books));
    }

    pub fn receive(&self) -> Option<Mail> {
        self.mail.try_recv().ok().or_else(|| self.watcher.as_ref()?.1.try_iter().last().map(Mail::Shelve))
    }

    pub fn save(&self, changes: Vec<Change>) {
        if let Some(saver) = &self.saver {
            saver.save(changes);
        }
    }

    /// Nothing where progress has no place to be saved.
    pub fn saving(&self) -> Option<Saving> {
        self.saver.as_ref().map(Saver::state)
    }

    fn start(&self, chore: impl FnOnce(&Services) -> Result<Option<Mail>, Problems> + Send + 'static) {
        let post = self.post.clone();
        _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match chore(&post.services()) {
            Ok(mail) => mail.into_iter().for_each(|mail| post.send(mail)),
            Err(problems) => post.send(Mail::Notice(Notice::Failed(problems))),
        });
    }

    /// Writes a bare shader to its own file, unless that holds something which the learner has not seen.
    pub fn save_shader(&self, study: &Study) {
        let (page, Some(path)) = (study.page().clone(), study.book().entry.path().map(Path::to_owned)) else { return };
        self.start(move |_| {
            if page.has_conflict || files::read(&path).is_ok_and(|now| *now.text() != page.written.text) {
                let problem = Diagnostic::error(format!("{} has changed on disk, so it was not saved", path.display()));
                return Err(problem.hint("choose which version to keep, or use Save as").into());
            }
            files::rewrite_text(&path, &page.sketch.text)?;
            Ok(saved(&path))
        });
    }

    pub fn export(&self, what: Export, path: PathBuf, replace: bool, study: &Study, inputs: Inputs) {
        let (sketch, post) = (study.page().sketch.clone(), self.post.clone());
        let goes_on_with = (what == Export::Code && study.lesson().is_bare).then(|| study.progress().clone());
        self.start(move |services| {
            let ask_again =
                |_: &Diagnostic| post.send(Mail::Ask(Dialog::Save { what, path: path.display().to_string() }));
            let path = destination(what, &path).inspect_err(ask_again)?;
            if !replace && path.exists() {
                let question = format!("{} exists. Replace it?", path.display());
                return Ok(Some(Mail::Ask(Dialog::confirm(
                    question,
                    "Replace",
                    Action::Write { what, path, replace: true },
                ))));
            }
            let bytes = match what {
                Export::Code => sketch.text.as_bytes().to_vec(),
                Export::Picture(size) => services.engine().picture(&sketch, size, &inputs)?.png(),
            };
            files::write_atomically(&path, &bytes)?;
            if let Some(progress) = goes_on_with
                && let Ok(target) = Target::resolve(Some(&path))
            {
                post.send(Mail::Renamed(opened(target, progress)?));
            }
            Ok(saved(&path))
        });
    }

    pub fn copy_picture(&self, size: Size, sketch: &Arc<Sketch>, inputs: Inputs) {
        let sketch = sketch.clone();
        self.start(move |services| {
            let picture = services.engine().picture(&sketch, size, &inputs)?;
            services
                .context
                .copy_image(egui::ColorImage::from_rgb(size.map(|side| side as usize), picture.pixels.as_flattened()));
            Ok(Some(Mail::Notice(Notice::done(format!("Copied the picture at {} × {}", size[0], size[1])))))
        });
    }

    pub fn open(&self, path: PathBuf, progress: Progress) {
        let post = self.post.clone();
        self.start(move |_| {
            let target = Target::resolve(Some(path.as_path()).filter(|path| !path.as_os_str().is_empty()));
            let target =
                target.inspect_err(|_| post.send(Mail::Ask(Dialog::Open { path: path.display().to_string() })))?;
            Ok(Some(Mail::Opened(opened(target, progress)?)))
        });
    }

    /// The system's dialog must be made on this thread, and is waited for on another.
    pub fn browse(&self, dialog: &Dialog) {
        let picker = rfd::AsyncFileDialog::new();
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match dialog {
            Dialog::Save { path, .. } => Box::pin(
                picker.set_file_name(Path::new(path).file_name().unwrap_or_default().to_string_lossy()).save_file(),
            ),
            _ => Box::pin(
                picker.add_filter("Lessons and shaders", &[&["toml"], &SHADER_EXTENSIONS[..]].concat()).pick_file(),
            ),
        };
        let asked = Instant::now();
        self.start(move |_| match pollster::block_on(chosen) {
            // A missing dialog looks like a cancelled one, but nobody cancels this fast.
            None if asked.elapsed() < Duration::from_millis(300) => {
                Err(Diagnostic::warning("this system has no file dialog").hint("type the path").into())
            }
            chosen => Ok(chosen.map(|file: rfd::FileHandle| Mail::Browsed(file.path().into()))),
        });
    }
}

/// The file that a typed name stands for, if it may be written. A picture is a PNG, and its name must say so.
fn destination(what: Export, typed: &Path) -> Result<PathBuf, Diagnostic> {
    let path = match (what, files::extension(typed).as_str()) {
        (Export::Code, _) | (Export::Picture(_), "png") => typed.to_owned(),
        (Export::Picture(_), "") if !typed.is_dir() => typed.with_extension("png"),
        (Export::Picture(_), extension) => {
            let name = typed.file_name().unwrap_or_default().display();
            let problem = Diagnostic::error(format!("the picture is saved as a PNG, so it cannot be called `{name}`"))
                .hint("end the name in .png");
            return Err(match extension {
                "gif" => problem.hint("for an animation, run `shaderstep render TARGET --seconds 4 -o loop.gif`"),
                _ => problem,
            });
        }
    };
    files::check_writable(&path).map(|()| path)
}

fn opened(target: Target, progress: Progress) -> Result<Box<(Study, Course)>, Problems> {
    Ok(Box::new((Study::open(&target, None, progress)?, target.course)))
}

fn saved(path: &Path) -> Option<Mail> {
    Some(Mail::Notice(Notice::done(format!("Saved {}", std::path::absolute(path).unwrap_or(path.into()).display()))))
}
