//! Everything that touches the disk, each on a thread of its own. Results come back as mail.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    lessons,
    sketches::{self, Sketches},
};
use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    files,
    gpu::Size,
    lesson::{BUILT_IN, Course, CourseEntry, SHADER_EXTENSIONS, Target},
    project::{self, Assets, IMAGE},
    publish::{
        share, typeset,
        video::{Frame, Recorder, Video},
    },
    shader::STACK_BYTES,
    study::{
        Book, Command, Study,
        lookup::Index,
        progress::{Change, Progress},
        store::{Saver, Saving, Store},
        watcher::{Events, Watcher},
    },
    ui::{
        Action, App, Content, Dialog, Encoder, Errand, Export, Host, Hosting, Mail, Notice, Opened, RasterRequest,
        SketchErrand,
        work::{Services, wake},
    },
};

/// What a name that was given to the window stands for.
pub enum Opening {
    Target(Target),
    Progress(Progress),
}

impl Opening {
    /// Besides a command's targets: a shared link, and a progress file.
    pub fn resolve(name: Option<&Path>) -> Result<Self, Diagnostic> {
        if let Some(entry) = name.and_then(|name| share::open(name.to_str()?)) {
            return entry.map(Target::of_one).map(Self::Target);
        }
        let json = name.filter(|path| files::extension(path) != "toml").and_then(|path| files::read(path).ok());
        match json.as_ref().and_then(Progress::from_file) {
            Some(progress) => progress.map(Self::Progress),
            None => Target::resolve(name).map(Self::Target),
        }
    }
}

/// What the window starts with. Reading it is the only time that the disk is waited for.
pub struct Launch {
    pub study: Study,
    pub canvas: Option<Size>,
    course: Course,
    store: Option<Store>,
    sketchbook: Option<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Launch {
    /// Progress is kept in `data`.
    pub fn new(target: Target, step: Option<&str>, data: Option<PathBuf>) -> Result<Self, Problems> {
        let no_home = || {
            Diagnostic::warning("progress is not saved: there is no home folder")
                .hint("set SHADERSTEP_DATA to a folder")
        };
        let (store, progress, warnings) = match data.as_deref().map(Store::open) {
            Some((store, progress, warnings)) => (Some(store), progress, warnings),
            None => (None, Default::default(), no_home().into()),
        };
        let (mut study, sketchbook) = (Study::open(&target, step, progress)?, data.as_deref().map(sketches::folder_in));
        note_if_sketch(&mut study, sketchbook.as_deref());
        Ok(Self { study, canvas: None, course: target.course, store, sketchbook, warnings })
    }

    /// `format` is that of the surface that the window draws to.
    pub fn start(self, services: &Services, format: wgpu::TextureFormat) -> App {
        let host = DesktopHost::new(&services.context, self.course, self.store, self.sketchbook);
        self.warnings.into_iter().for_each(|warning| host.post.send(Mail::Notice(Notice::Problem(warning))));
        let site = std::env::var("SHADERSTEP_SITE").unwrap_or_default();
        let hosting = Hosting { home: BUILT_IN.into(), site, canvas: self.canvas, ..Hosting::default() };
        App::new(self.study, Box::new(host), hosting, services, format)
    }
}

fn note_if_sketch(study: &mut Study, sketchbook: Option<&Path>) {
    if study.shelf().len() == 1
        && sketchbook.zip(study.book().entry.path()).is_some_and(|(folder, file)| sketches::holds(folder, file))
    {
        study.keep_as_sketch();
    }
}

/// Sends mail, and wakes the window to read it.
#[derive(Clone)]
struct Post<T> {
    sender: mpsc::Sender<T>,
    /// It is replaced when the device is.
    context: Arc<Mutex<egui::Context>>,
}

impl<T> Post<T> {
    fn send(&self, mail: T) {
        _ = self.sender.send(mail);
        self.wake();
    }

    fn wake(&self) {
        wake(&self.context.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

struct DesktopHost {
    post: Arc<Post<Mail>>,
    mail: mpsc::Receiver<Mail>,
    /// A course's watcher has a channel of its own, so that none of its mail outlives it.
    watcher: Option<(Watcher, mpsc::Receiver<Vec<Book>>)>,
    saver: Option<Saver>,
    sketches: Option<Sketches>,
}

impl Host for DesktopHost {
    fn reconnect(&mut self, context: &egui::Context) {
        *self.post.context.lock().unwrap_or_else(PoisonError::into_inner) = context.clone();
    }

    fn watch(&mut self, course: Course) {
        let (sender, books) = mpsc::channel();
        let post = Post { sender, context: self.post.context.clone() };
        self.watcher = Some((Watcher::start(course, Events::Use, move |books| post.send(books)), books));
    }

    fn receive(&mut self) -> Option<Mail> {
        self.mail.try_recv().ok().or_else(|| self.watcher.as_ref()?.1.try_iter().last().map(Mail::Shelve))
    }

    fn save(&mut self, changes: Vec<Change>) {
        if let Some(saver) = &self.saver {
            saver.save(changes);
        }
    }

    fn saving(&self) -> Option<Saving> {
        self.saver.as_ref().map(Saver::state)
    }

    fn date(&self) -> [f32; 4] {
        let time = jiff::ZonedDateTime::now().datetime();
        let seconds = time.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
        [time.year().into(), (time.month() - 1).into(), time.day().into(), seconds]
    }

    fn run(&mut self, errand: Errand, study: &Study) {
        match errand {
            Errand::SaveShader => self.save_shader(study),
            Errand::Write { content, path, replace } => self.write(content, path, replace, study),
            Errand::Open(path) => self.open(vec![path], study),
            Errand::Take(files) => self.open(files.iter().map(|file| file.path().into()).collect(), study),
            Errand::Amend(amending) => {
                let page = study.page().clone();
                self.start(move || Ok(Some(Mail::plan(amending, &page))));
            }
            Errand::SaveLesson(planned) => {
                let book = study.shelf().iter().find(|book| book.key == planned.lesson).cloned();
                self.start(move || book.map(|book| lessons::save(&book, planned)).transpose());
            }
            Errand::AddFigure(path) => {
                let (lesson, assets) = (study.book().entry.path().map(Path::to_owned), study.lesson().assets.clone());
                self.start(move || lesson.map(|lesson| lessons::add_figure(&lesson, &assets, &path)).transpose());
            }
            Errand::Mark(files) => {
                let books = study.shelf().to_vec();
                self.start(move || Ok(Some(Mail::marking(&books, files))));
            }
            Errand::Fetch(name) => {
                let assets = study.lesson().assets.clone();
                self.start(move || Ok(Some(Mail::Apply(Command::Supply(name.clone(), assets.read(&name))))));
            }
            Errand::Browse { to_save } => self.browse(to_save.as_deref()),
            Errand::ReadArticle => {}
            Errand::PrepareVideo { video, path, replace } => {
                let post = self.post.clone();
                self.start(move || {
                    let (path, question) = clear_to_write(&post, Export::Video(video), &path, replace)?;
                    Ok(question.or(Some(Mail::Record(video, path))))
                });
            }
            Errand::Rasterize(RasterRequest { key, scale, most_width }) => {
                let opened = study.page().opened.clone();
                self.start(move || {
                    let file = typeset::source(&opened.lesson, &key.illustration);
                    let name = key.illustration.asset_name();
                    let raster = file.and_then(|file| {
                        typeset::rasterize(&name, file.bytes().unwrap_or_default(), scale, most_width)
                    });
                    Ok(Some(Mail::Rasterized(key, raster)))
                });
            }
            Errand::IndexCourse => self.start(|| {
                let books = Vec::from_iter(Book::all_unread(&Course::built_in()).iter().map(Book::read));
                Ok(Some(Mail::Index(Index::of(&books))))
            }),
            Errand::Sketchbook(errand) => match (&self.sketches, errand) {
                (Some(sketches), errand) => sketches.run(errand, study),
                (None, SketchErrand::List) => {}
                (None, _) => {
                    let problem = Diagnostic::error("there is no home folder to keep sketches in")
                        .hint("set SHADERSTEP_DATA to a folder");
                    self.post.send(Mail::Notice(Notice::Failed(problem.into())));
                }
            },
        }
    }

    fn record(&mut self, video: Video, path: PathBuf) -> Box<dyn Encoder> {
        let waker = self.post.clone();
        Box::new(VideoFile { recorder: Recorder::start(video, move || waker.wake()), path, post: self.post.clone() })
    }
}

struct VideoFile {
    recorder: Recorder,
    path: PathBuf,
    post: Arc<Post<Mail>>,
}

impl Encoder for VideoFile {
    fn wants_frame(&self) -> bool {
        self.recorder.wants_frame()
    }

    fn has_failed(&self) -> bool {
        self.recorder.has_stopped()
    }

    fn add(&mut self, frame: Frame) {
        self.recorder.add(frame);
    }

    fn finish(self: Box<Self>) {
        let Self { recorder, path, post } = *self;
        in_background(post, move || {
            files::write_atomically(&path, &recorder.finish()?)?;
            Ok(saved(&path))
        });
    }
}

fn in_background(post: Arc<Post<Mail>>, task: impl FnOnce() -> Result<Option<Mail>, Problems> + Send + 'static) {
    _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match task() {
        Ok(mail) => mail.into_iter().for_each(|mail| post.send(mail)),
        Err(problems) => post.send(Mail::Notice(Notice::Failed(problems))),
    });
}

/// The file that a typed name stands for, and the question to ask first if it exists. After a bad name, it asks for another.
fn clear_to_write(
    post: &Post<Mail>,
    what: Export,
    typed: &Path,
    replace: bool,
) -> Result<(PathBuf, Option<Mail>), Diagnostic> {
    let ask_again = |_: &Diagnostic| post.send(Mail::Ask(Dialog::Save { what, path: typed.display().to_string() }));
    let path = destination(what, typed).inspect_err(ask_again)?;
    let ask = || {
        let again = Action::Write { what, path: path.clone(), replace: true };
        Mail::Ask(Dialog::confirm(format!("{} exists. Replace it?", path.display()), "Replace", again))
    };
    let question = (!replace && path.exists()).then(ask);
    Ok((path, question))
}

impl DesktopHost {
    fn new(context: &egui::Context, course: Course, store: Option<Store>, sketchbook: Option<PathBuf>) -> Self {
        let (sender, mail) = mpsc::channel();
        let post = Arc::new(Post { sender, context: Arc::new(Mutex::new(context.clone())) });
        let (reporter, reported) = (post.clone(), Mutex::new(std::collections::HashSet::new()));
        let report_once = move |problem: Diagnostic| {
            if reported.lock().is_ok_and(|mut reported| reported.insert(problem.message.clone())) {
                reporter.send(Mail::Notice(Notice::Problem(problem)));
            }
        };
        let mailer = post.clone();
        let sketches = sketchbook.map(|folder| Sketches::start(folder, move |mail| mailer.send(mail)));
        let mut host =
            Self { post, mail, watcher: None, sketches, saver: store.map(|store| Saver::start(store, report_once)) };
        host.watch(course);
        host
    }

    fn start(&self, task: impl FnOnce() -> Result<Option<Mail>, Problems> + Send + 'static) {
        in_background(self.post.clone(), task);
    }

    /// Writes a bare shader to its own file, unless that holds something which the learner has not seen.
    fn save_shader(&self, study: &Study) {
        let (page, lesson, text) = (study.page().clone(), study.lesson(), study.text_to_save());
        let (path, known) = match page.sketch.file_name() {
            name if name != IMAGE && !lesson.is_shadertoy => (lesson.assets.path_of(name), page.written.text.clone()),
            _ => (study.book().entry.path().map(Path::to_owned), lesson.source.text().clone()),
        };
        let Some(path) = path else { return };
        self.start(move || {
            if page.has_conflict || files::read(&path).is_ok_and(|now| *now.text() != known) {
                let problem = Diagnostic::error(format!("{} has changed on disk, so it was not saved", path.display()));
                return Err(problem.hint("choose which version to keep, or use Save as").into());
            }
            files::rewrite_text(&path, &text?)?;
            Ok(saved(&path))
        });
    }

    fn write(&self, content: Content, path: PathBuf, replace: bool, study: &Study) {
        let (what, post) = (content.kind(), self.post.clone());
        let authors_with = (what == Export::NewLesson).then(|| study.progress().clone());
        let goes_on_with = (what == Export::Code
            && study.lesson().is_bare
            && !study.is_sketch()
            && !study.lesson().is_shadertoy
            && study.page().sketch.file_name() == IMAGE)
            .then(|| study.progress().clone());
        self.start(move || {
            let (path, question) = clear_to_write(&post, what, &path, replace)?;
            if question.is_some() {
                return Ok(question);
            }
            files::write_atomically(&path, &content.into_bytes())?;
            if let Some(progress) = authors_with {
                post.send(Mail::Opened(Opened::for_authoring(CourseEntry::file(&path), progress)?));
            }
            if let Some(progress) = goes_on_with
                && let Ok(target) = Target::resolve(Some(&path))
            {
                post.send(Mail::Renamed(Opened::new(target, progress)?));
            }
            Ok(saved(&path))
        });
    }

    fn open(&self, mut paths: Vec<PathBuf>, study: &Study) {
        let (post, progress, assets) = (self.post.clone(), study.progress().clone(), study.lesson().assets.clone());
        let sketch = study.book().entry.path().filter(|_| study.is_sketch()).map(Path::to_owned);
        let sketchbook = self.sketches.as_ref().map(|sketches| sketches.folder().to_owned());
        self.start(move || {
            let handed_in = lessons::handed_in(&paths);
            if !handed_in.is_empty() {
                return Ok(Some(Mail::HandedIn(handed_in)));
            }
            let path = paths.pop().unwrap_or_default();
            if project::is_image(&path.to_string_lossy()) {
                let image = Assets::read_path(&path)?;
                let name =
                    sketch.map_or(Ok(assets.name_for(&path)), |shader| sketches::adopt(&shader, &path, &image))?;
                return Ok(Some(Mail::Apply(Command::Bind(name, image))));
            }
            let opening = Opening::resolve(Some(path.as_path()).filter(|path| !path.as_os_str().is_empty()));
            let ask_again = |_: &Diagnostic| post.send(Mail::Ask(Dialog::Open { path: path.display().to_string() }));
            Ok(Some(match opening.inspect_err(ask_again)? {
                Opening::Target(target) => {
                    let mut opened = Opened::new(target, progress)?;
                    note_if_sketch(&mut opened.study, sketchbook.as_deref());
                    Mail::Opened(opened)
                }
                Opening::Progress(other) => Mail::Merge(other),
            }))
        });
    }

    /// The system's dialog must be made on this thread, and is waited for on another.
    fn browse(&self, to_save: Option<&Path>) {
        let picker = rfd::AsyncFileDialog::new();
        let extensions =
            [&["toml", "json", "png", "jpg", "jpeg", "webp", "gif", "svg"], &SHADER_EXTENSIONS[..]].concat();
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match to_save {
            Some(path) => {
                Box::pin(picker.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file())
            }
            None => Box::pin(picker.add_filter("Lessons, shaders, images and progress", &extensions).pick_file()),
        };
        let asked = Instant::now();
        self.start(move || match pollster::block_on(chosen) {
            // A missing dialog looks like a cancelled one, but nobody cancels this fast.
            None if asked.elapsed() < Duration::from_millis(300) => {
                Err(Diagnostic::warning("this system has no file dialog").hint("type the path").into())
            }
            chosen => Ok(chosen.map(|file: rfd::FileHandle| Mail::Browsed(file.path().into()))),
        });
    }
}

/// The file that a typed name stands for, if it may be written. The name of a picture or a video must say what it is.
fn destination(what: Export, typed: &Path) -> Result<PathBuf, Diagnostic> {
    let path = match (what, files::extension(typed).as_str()) {
        (Export::Code | Export::Progress, _) => typed.to_owned(),
        (_, "") if !typed.is_dir() => typed.with_extension(what.extension()),
        (Export::NewLesson, extension) if extension != "toml" => typed.with_added_extension("toml"),
        (Export::Picture(_) | Export::Video(_), extension) if extension != what.extension() => {
            let name = typed.file_name().unwrap_or_default().display();
            let kind = if matches!(what, Export::Video(_)) {
                "the video is saved as an MP4"
            } else {
                "the picture is saved as a PNG"
            };
            let problem = Diagnostic::error(format!("{kind}, so it cannot be called `{name}`"))
                .hint(format!("end the name in .{}", what.extension()));
            return Err(match extension {
                "gif" => problem.hint("for an animation, run `shaderstep render TARGET --seconds 4 -o loop.gif`"),
                _ => problem,
            });
        }
        _ => typed.to_owned(),
    };
    files::check_writable(&path).map(|()| path)
}

fn saved(path: &Path) -> Option<Mail> {
    Some(Mail::Notice(Notice::done(format!("Saved {}", std::path::absolute(path).unwrap_or(path.into()).display()))))
}
