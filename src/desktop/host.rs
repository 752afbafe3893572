//! Everything that touches the disk, each on a thread of its own. Results come back as mail.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    lessons,
    sketches::{self, DiskSketchbook},
};
use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    files,
    gpu::Size,
    lesson::{BUILT_IN, Course, Entry, SHADER_EXTENSIONS, Target},
    project::{self, Assets, IMAGE},
    publish::{
        share, typeset,
        video::{Frame, Recorder, Video},
    },
    shader::STACK_BYTES,
    study::{
        Command, CourseItem, Study,
        lookup::Index,
        progress::{Progress, ProgressChange},
        store::{Saver, Saving, Store},
        watcher::{WatchMode, Watcher},
    },
    ui::{
        Action, App, Dialog, Encoder, ExportKind, FileContent, Host, HostEvent, HostInfo, HostRequest, Notice,
        OpenedCourse, RasterRequest, SketchbookRequest,
        work::{Services, wake},
    },
};

/// What a name that was given to the window stands for.
pub enum OpenTarget {
    Target(Target),
    Progress(Progress),
}

impl OpenTarget {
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
        self.warnings.into_iter().for_each(|warning| host.events.send(HostEvent::Notice(Notice::Problem(warning))));
        let site = std::env::var("SHADERSTEP_SITE").unwrap_or_default();
        let host_info = HostInfo { home: BUILT_IN.into(), site, canvas: self.canvas, ..HostInfo::default() };
        App::new(self.study, Box::new(host), host_info, services, format)
    }
}

fn note_if_sketch(study: &mut Study, sketchbook: Option<&Path>) {
    if study.course_items().len() == 1
        && sketchbook.zip(study.course_item().entry.path()).is_some_and(|(folder, file)| sketches::holds(folder, file))
    {
        study.keep_as_sketch();
    }
}

/// Sends mail, and wakes the window to read it.
#[derive(Clone)]
struct EventSender<T> {
    sender: mpsc::Sender<T>,
    /// It is replaced when the device is.
    context: Arc<Mutex<egui::Context>>,
}

impl<T> EventSender<T> {
    fn send(&self, event: T) {
        _ = self.sender.send(event);
        self.wake();
    }

    fn wake(&self) {
        wake(&self.context.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

struct DesktopHost {
    events: Arc<EventSender<HostEvent>>,
    inbox: mpsc::Receiver<HostEvent>,
    /// A course's watcher has a channel of its own, so that none of its mail outlives it.
    watcher: Option<(Watcher, mpsc::Receiver<Vec<CourseItem>>)>,
    saver: Option<Saver>,
    sketches: Option<DiskSketchbook>,
}

impl Host for DesktopHost {
    fn reconnect(&mut self, context: &egui::Context) {
        *self.events.context.lock().unwrap_or_else(PoisonError::into_inner) = context.clone();
    }

    fn watch(&mut self, course: Course) {
        let (sender, items) = mpsc::channel();
        let events = EventSender { sender, context: self.events.context.clone() };
        self.watcher =
            Some((Watcher::start(course, WatchMode::EventsAndPolling, move |items| events.send(items)), items));
    }

    fn receive(&mut self) -> Option<HostEvent> {
        self.inbox.try_recv().ok().or_else(|| self.watcher.as_ref()?.1.try_iter().last().map(HostEvent::Reloaded))
    }

    fn save(&mut self, changes: Vec<ProgressChange>) {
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

    fn run(&mut self, request: HostRequest, study: &Study) {
        match request {
            HostRequest::SaveShader => self.save_shader(study),
            HostRequest::Write { content, path, replace } => self.write(content, path, replace, study),
            HostRequest::Open(path) => self.open(vec![path], study),
            HostRequest::OpenDropped(files) => self.open(files.iter().map(|file| file.path().into()).collect(), study),
            HostRequest::Amend(amending) => {
                let page = study.page().clone();
                self.start(move || Ok(Some(HostEvent::plan(amending, &page))));
            }
            HostRequest::SaveLesson(planned) => {
                let item = study.course_items().iter().find(|item| item.key == planned.lesson).cloned();
                self.start(move || item.map(|item| lessons::save(&item, planned)).transpose());
            }
            HostRequest::AddFigure(path) => {
                let (lesson, assets) =
                    (study.course_item().entry.path().map(Path::to_owned), study.lesson().assets.clone());
                self.start(move || lesson.map(|lesson| lessons::add_figure(&lesson, &assets, &path)).transpose());
            }
            HostRequest::Mark(files) => {
                let items = study.course_items().to_vec();
                self.start(move || Ok(Some(HostEvent::marking(&items, files))));
            }
            HostRequest::ReadFile(name) => {
                let assets = study.lesson().assets.clone();
                self.start(move || Ok(Some(HostEvent::Apply(Command::SupplyFile(name.clone(), assets.read(&name))))));
            }
            HostRequest::Browse { to_save } => self.browse(to_save.as_deref()),
            HostRequest::ReadArticle => {}
            HostRequest::PrepareVideo { video, path, replace } => {
                let events = self.events.clone();
                self.start(move || {
                    let (path, question) = clear_to_write(&events, ExportKind::Video(video), &path, replace)?;
                    Ok(question.or(Some(HostEvent::VideoPrepared(video, path))))
                });
            }
            HostRequest::Rasterize(RasterRequest { key, scale, most_width }) => {
                let opened = study.page().opened.clone();
                self.start(move || {
                    let file = typeset::source(&opened.lesson, &key.illustration);
                    let name = key.illustration.asset_name();
                    let raster = file.and_then(|file| {
                        typeset::rasterize(&name, file.bytes().unwrap_or_default(), scale, most_width)
                    });
                    Ok(Some(HostEvent::Rasterized(key, raster)))
                });
            }
            HostRequest::IndexCourse => self.start(|| {
                let items = Vec::from_iter(CourseItem::all_unread(&Course::built_in()).iter().map(CourseItem::read));
                Ok(Some(HostEvent::Index(Index::of(&items))))
            }),
            HostRequest::Sketchbook(request) => match (&self.sketches, request) {
                (Some(sketches), request) => sketches.run(request, study),
                (None, SketchbookRequest::List) => {}
                (None, _) => {
                    let problem = Diagnostic::error("there is no home folder to keep sketches in")
                        .hint("set SHADERSTEP_DATA to a folder");
                    self.events.send(HostEvent::Notice(Notice::Failed(problem.into())));
                }
            },
        }
    }

    fn record(&mut self, video: Video, path: PathBuf) -> Box<dyn Encoder> {
        let waker = self.events.clone();
        Box::new(VideoFile {
            recorder: Recorder::start(video, move || waker.wake()),
            path,
            events: self.events.clone(),
        })
    }
}

struct VideoFile {
    recorder: Recorder,
    path: PathBuf,
    events: Arc<EventSender<HostEvent>>,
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
        let Self { recorder, path, events } = *self;
        in_background(events, move || {
            files::write_atomically(&path, &recorder.finish()?)?;
            Ok(saved(&path))
        });
    }
}

fn in_background(
    events: Arc<EventSender<HostEvent>>,
    task: impl FnOnce() -> Result<Option<HostEvent>, Problems> + Send + 'static,
) {
    _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match task() {
        Ok(event) => event.into_iter().for_each(|event| events.send(event)),
        Err(problems) => events.send(HostEvent::Notice(Notice::Failed(problems))),
    });
}

/// The file that a typed name stands for, and the question to ask first if it exists. After a bad name, it asks for another.
fn clear_to_write(
    events: &EventSender<HostEvent>,
    what: ExportKind,
    typed: &Path,
    replace: bool,
) -> Result<(PathBuf, Option<HostEvent>), Diagnostic> {
    let ask_again =
        |_: &Diagnostic| events.send(HostEvent::ShowDialog(Dialog::Save { what, path: typed.display().to_string() }));
    let path = destination(what, typed).inspect_err(ask_again)?;
    let ask = || {
        let again = Action::Write { what, path: path.clone(), replace: true };
        HostEvent::ShowDialog(Dialog::confirm(format!("{} exists. Replace it?", path.display()), "Replace", again))
    };
    let question = (!replace && path.exists()).then(ask);
    Ok((path, question))
}

impl DesktopHost {
    fn new(context: &egui::Context, course: Course, store: Option<Store>, sketchbook: Option<PathBuf>) -> Self {
        let (sender, inbox) = mpsc::channel();
        let events = Arc::new(EventSender { sender, context: Arc::new(Mutex::new(context.clone())) });
        let (reporter, reported) = (events.clone(), Mutex::new(std::collections::HashSet::new()));
        let report_once = move |problem: Diagnostic| {
            if reported.lock().is_ok_and(|mut reported| reported.insert(problem.message.clone())) {
                reporter.send(HostEvent::Notice(Notice::Problem(problem)));
            }
        };
        let sketch_events = events.clone();
        let sketches = sketchbook.map(|folder| DiskSketchbook::start(folder, move |event| sketch_events.send(event)));
        let mut host =
            Self { events, inbox, watcher: None, sketches, saver: store.map(|store| Saver::start(store, report_once)) };
        host.watch(course);
        host
    }

    fn start(&self, task: impl FnOnce() -> Result<Option<HostEvent>, Problems> + Send + 'static) {
        in_background(self.events.clone(), task);
    }

    /// Writes a bare shader to its own file, unless that holds something which the learner has not seen.
    fn save_shader(&self, study: &Study) {
        let (page, lesson, text) = (study.page().clone(), study.lesson(), study.text_to_save());
        let (path, known) = match page.sketch.file_name() {
            name if name != IMAGE && !lesson.is_shadertoy => (lesson.assets.path_of(name), page.written.text.clone()),
            _ => (study.course_item().entry.path().map(Path::to_owned), lesson.source.text().clone()),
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

    fn write(&self, content: FileContent, path: PathBuf, replace: bool, study: &Study) {
        let (what, events) = (content.kind(), self.events.clone());
        let authors_with = (what == ExportKind::NewLesson).then(|| study.progress().clone());
        let goes_on_with = (what == ExportKind::Code
            && study.lesson().is_bare
            && !study.is_sketch()
            && !study.lesson().is_shadertoy
            && study.page().sketch.file_name() == IMAGE)
            .then(|| study.progress().clone());
        self.start(move || {
            let (path, question) = clear_to_write(&events, what, &path, replace)?;
            if question.is_some() {
                return Ok(question);
            }
            files::write_atomically(&path, &content.into_bytes())?;
            if let Some(progress) = authors_with {
                events.send(HostEvent::Opened(OpenedCourse::for_authoring(Entry::file(&path), progress)?));
            }
            if let Some(progress) = goes_on_with
                && let Ok(target) = Target::resolve(Some(&path))
            {
                events.send(HostEvent::Renamed(OpenedCourse::new(target, progress)?));
            }
            Ok(saved(&path))
        });
    }

    fn open(&self, mut paths: Vec<PathBuf>, study: &Study) {
        let (events, progress, assets) = (self.events.clone(), study.progress().clone(), study.lesson().assets.clone());
        let sketch = study.course_item().entry.path().filter(|_| study.is_sketch()).map(Path::to_owned);
        let sketchbook = self.sketches.as_ref().map(|sketches| sketches.folder().to_owned());
        self.start(move || {
            let handed_in = lessons::handed_in(&paths);
            if !handed_in.is_empty() {
                return Ok(Some(HostEvent::HandedIn(handed_in)));
            }
            let path = paths.pop().unwrap_or_default();
            if project::is_image(&path.to_string_lossy()) {
                let image = Assets::read_path(&path)?;
                let name =
                    sketch.map_or(Ok(assets.name_for(&path)), |shader| sketches::adopt(&shader, &path, &image))?;
                return Ok(Some(HostEvent::Apply(Command::BindImage(name, image))));
            }
            let opening = OpenTarget::resolve(Some(path.as_path()).filter(|path| !path.as_os_str().is_empty()));
            let ask_again =
                |_: &Diagnostic| events.send(HostEvent::ShowDialog(Dialog::Open { path: path.display().to_string() }));
            Ok(Some(match opening.inspect_err(ask_again)? {
                OpenTarget::Target(target) => {
                    let mut opened = OpenedCourse::new(target, progress)?;
                    note_if_sketch(&mut opened.study, sketchbook.as_deref());
                    HostEvent::Opened(opened)
                }
                OpenTarget::Progress(other) => HostEvent::Merge(other),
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
            chosen => Ok(chosen.map(|file: rfd::FileHandle| HostEvent::Browsed(file.path().into()))),
        });
    }
}

/// The file that a typed name stands for, if it may be written. The name of a picture or a video must say what it is.
fn destination(what: ExportKind, typed: &Path) -> Result<PathBuf, Diagnostic> {
    let path = match (what, files::extension(typed).as_str()) {
        (ExportKind::Code | ExportKind::Progress, _) => typed.to_owned(),
        (_, "") if !typed.is_dir() => typed.with_extension(what.extension()),
        (ExportKind::NewLesson, extension) if extension != "toml" => typed.with_added_extension("toml"),
        (ExportKind::Picture(_) | ExportKind::Video(_), extension) if extension != what.extension() => {
            let name = typed.file_name().unwrap_or_default().display();
            let kind = if matches!(what, ExportKind::Video(_)) {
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

fn saved(path: &Path) -> Option<HostEvent> {
    Some(HostEvent::Notice(Notice::done(format!(
        "Saved {}",
        std::path::absolute(path).unwrap_or(path.into()).display()
    ))))
}
