//! The browser's `Host`: it serves the window's requests with storage, downloads and the page's services.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    path::PathBuf,
    rc::Rc,
    time::Duration,
};

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{
    address::{Home, Route},
    files,
    media::{self, VideoDownload},
    page::{WebPage, after, listen, sleep, window},
    sketches::{self, BrowserSketchbook},
    storage::{self, ProgressSaver},
};
use crate::{
    class::HandIn,
    diagnostic::{Diagnostic, Source},
    engine::Problems,
    lesson::{Course, Target},
    project::{self, Blob, IMAGE},
    publish::video::Video,
    study::{
        Command, CourseItem, Study,
        lookup::Index,
        progress::{Progress, ProgressChange},
        store::Saving,
    },
    ui::{Encoder, ExportKind, FileContent, Host, HostEvent, HostRequest, Notice, OpenedCourse, work::wake},
};

/// Changes are batched for this long, since a save blocks the page's only thread.
const SAVE_DELAY: Duration = Duration::from_millis(200);

pub struct Browser {
    pub page: WebPage,
    pub home: Home,
    context: RefCell<egui::Context>,
    events: RefCell<VecDeque<HostEvent>>,
    /// An embedded step keeps nothing.
    saver: Option<RefCell<ProgressSaver>>,
    is_save_due: Cell<bool>,
    /// Whether another tab has saved since the window last heard of it.
    is_behind: Cell<bool>,
    /// How many courses have been opened. Only the newest one's lessons are delivered.
    pub courses: Cell<u32>,
    pub sketches: BrowserSketchbook,
    /// Whether a lesson has been amended since it was last downloaded.
    has_unsaved_lesson: Cell<bool>,
}

/// The study's state that is needed to open a dropped or chosen file.
#[derive(Clone)]
struct OpenContext {
    progress: Progress,
    missing: Vec<String>,
    sketch: Option<String>,
}

impl OpenContext {
    fn of(study: &Study) -> Self {
        Self { progress: study.progress().clone(), missing: study.missing_files(), sketch: sketches::name_of(study) }
    }
}

/// Yields to the event loop before each lesson, so that the page stays responsive.
async fn read_all(course: &Course) -> Vec<CourseItem> {
    let mut items = CourseItem::all_unread(course);
    for item in &mut items {
        sleep(Duration::ZERO).await;
        *item = item.read();
    }
    items
}

impl Browser {
    pub fn open(page: WebPage, home: Home) -> (Rc<Self>, Progress) {
        let (saver, progress, problems) = match (!page.is_embedded()).then(ProgressSaver::open) {
            Some((saver, progress, problems)) => (Some(saver.into()), progress, problems),
            None => Default::default(),
        };
        let events =
            RefCell::new(problems.into_iter().map(|problem| HostEvent::Notice(Notice::Problem(problem))).collect());
        let (context, is_save_due, is_behind, courses) = Default::default();
        let browser = Rc::new(Self {
            sketches: BrowserSketchbook::read(&page),
            has_unsaved_lesson: false.into(),
            page,
            home,
            context,
            events,
            saver,
            is_save_due,
            is_behind,
            courses,
        });
        browser.listen();
        (browser, progress)
    }

    fn listen(self: &Rc<Self>) {
        let [storing, leaving, moving] = [(); 3].map(|()| self.clone());
        listen(&window(), "storage", move |event: web_sys::StorageEvent| {
            if event.key().is_some_and(|key| storage::is_progress(&key)) {
                storing.is_behind.set(true);
                storing.wake();
            }
        });
        listen(&window(), "beforeunload", move |event: web_sys::Event| {
            leaving.flush();
            if leaving.has_unsaved_lesson.get()
                || leaving.saver.as_ref().is_some_and(|saver| saver.borrow().holds_work())
            {
                event.prevent_default();
            }
        });
        listen(&window(), "hashchange", move |_: JsValue| moving.wake());
        // A phone ends a hidden page with no further notice.
        for event in ["visibilitychange", "pagehide"] {
            let browser = self.clone();
            listen(&window(), event, move |_: JsValue| browser.flush());
        }
    }

    pub fn wake(&self) {
        wake(&self.context.borrow());
    }

    pub fn send_event(&self, event: Result<HostEvent, Problems>) {
        self.events
            .borrow_mut()
            .push_back(event.unwrap_or_else(|problems| HostEvent::Notice(Notice::Failed(problems))));
        self.wake();
    }

    fn start(self: &Rc<Self>, task: impl AsyncFnOnce(&Self) -> Result<HostEvent, Problems> + 'static) {
        let browser = self.clone();
        spawn_local(async move { browser.send_event(task(&browser).await) });
    }

    /// It may be called in a panic.
    pub fn flush(&self) {
        if let Some(failure) = self.saver.as_ref().and_then(|saver| saver.try_borrow_mut().ok()?.flush()) {
            self.send_event(Ok(HostEvent::Notice(Notice::Problem(failure))));
        }
    }

    /// Handed-in work is taken together, and other files one after the other.
    fn take(self: &Rc<Self>, chosen: Vec<web_sys::File>, open_context: OpenContext) {
        let browser = self.clone();
        spawn_local(async move {
            let mut handed_in = Vec::new();
            for file in chosen {
                match files::read(&file).await {
                    Ok(bytes) if HandIn::is_one(&file.name(), &bytes) => handed_in.push((file.name(), bytes)),
                    Ok(bytes) => browser.send_event(browser.open_file(file.name(), &bytes, open_context.clone()).await),
                    Err(problem) => browser.send_event(Err(problem.into())),
                }
            }
            (!handed_in.is_empty()).then(|| browser.send_event(Ok(HostEvent::HandedIn(handed_in))));
        });
    }

    async fn open_file(
        &self,
        name: String,
        bytes: &[u8],
        OpenContext { progress, missing, sketch }: OpenContext,
    ) -> Result<HostEvent, Problems> {
        // A page cannot read a file's folder, so the learner drops the files that a shader names afterwards.
        let wanted = missing.into_iter().find(|path| path.rsplit('/').next() == Some(&name));
        if let Some(sketch) = sketch.filter(|_| wanted.is_some() || project::is_image(&name)) {
            self.store(&sketch, wanted.as_ref().unwrap_or(&name), Some(Blob::new(bytes))).await?;
        }
        if let Some(path) = wanted {
            return Ok(HostEvent::Apply(Command::SupplyFile(path, Ok(Blob::new(bytes)))));
        }
        if project::is_image(&name) {
            return Ok(HostEvent::Apply(Command::BindImage(name, Blob::new(bytes))));
        }
        let source = crate::files::decode(name, bytes)?;
        match Progress::from_file(&source) {
            Some(other) => Ok(HostEvent::Merge(other?)),
            None => OpenedCourse::new(Target::of_one(files::remember(&source)), progress).map(HostEvent::Opened),
        }
    }

    fn download_content(&self, name: &str, content: FileContent) {
        self.has_unsaved_lesson.update(|has| has && content.kind() != ExportKind::Lesson);
        self.download(name, content.kind().extension(), &content.into_bytes());
    }

    pub fn download(&self, name: &str, extension: &str, bytes: &[u8]) {
        let name = match (name.trim(), extension) {
            ("", extension) => format!("shaderstep.{extension}"),
            (name, "frag") if name.contains('.') => name.into(),
            (name, extension) => format!("{}.{extension}", name.trim_end_matches(&format!(".{extension}"))),
        };
        self.send_event(match files::download(&name, bytes) {
            Some(()) => Ok(HostEvent::Notice(Notice::done(format!("Downloading {name}")))),
            None => Err(Diagnostic::error(format!("this browser would not download {name}")).into()),
        });
    }
}

impl Host for Rc<Browser> {
    fn reconnect(&mut self, context: &egui::Context) {
        self.context.replace(context.clone());
    }

    fn watch(&mut self, course: Course) {
        self.courses.update(|count| count + 1);
        let (browser, nth) = (self.clone(), self.courses.get());
        spawn_local(async move {
            let items = read_all(&course).await;
            if browser.courses.get() == nth {
                browser.send_event(Ok(HostEvent::Reloaded(items)));
            }
        });
    }

    fn receive(&mut self) -> Option<HostEvent> {
        let saver = self.saver.as_ref().filter(|_| self.is_behind.take());
        saver
            .map(|saver| HostEvent::SavedElsewhere(saver.borrow_mut().merged()))
            .or_else(|| self.events.borrow_mut().pop_front())
    }

    fn save(&mut self, changes: Vec<ProgressChange>) {
        let Some(saver) = self.saver.as_ref().filter(|_| !changes.is_empty()) else { return };
        saver.borrow_mut().pending.extend(changes);
        if !self.is_save_due.replace(true) {
            let browser = self.clone();
            after(SAVE_DELAY, move || {
                browser.is_save_due.set(false);
                browser.flush();
            });
        }
    }

    fn saving(&self) -> Option<Saving> {
        self.saver.as_ref().map(|saver| saver.borrow().state())
    }

    fn date(&self) -> [f32; 4] {
        let now = js_sys::Date::new_0();
        let seconds = (now.get_hours() * 60 + now.get_minutes()) * 60 + now.get_seconds();
        let [year, month, day] = [now.get_full_year(), now.get_month(), now.get_date()].map(|part| part as f32);
        [year, month, day, seconds as f32 + now.get_milliseconds() as f32 / 1000.0]
    }

    fn run(&mut self, request: HostRequest, study: &Study) {
        let progress = || study.progress().clone();
        match request {
            HostRequest::SaveShader => {
                let name =
                    Some(study.page().sketch.file_name()).filter(|name| *name != IMAGE && !study.lesson().is_shadertoy);
                match study.text_to_save() {
                    Ok(text) => self.download_content(
                        &name.map_or_else(|| study.course_item().entry.file_name(), project::label),
                        FileContent::Code(text),
                    ),
                    Err(problem) => self.send_event(Err(problem.into())),
                }
            }
            HostRequest::Write { content: FileContent::Bytes(ExportKind::NewLesson, text), path, .. } => {
                let file = crate::files::decode(path.with_extension("toml").display().to_string(), &text)
                    .map_err(Problems::from);
                self.send_event(
                    file.and_then(|file| OpenedCourse::for_authoring(files::remember(&file), progress()))
                        .map(HostEvent::Opened),
                );
            }
            HostRequest::Write { content, path, .. } => self.download_content(&path.to_string_lossy(), content),
            HostRequest::Open(name) if !name.as_os_str().is_empty() => {
                let file = files::recall(&name.to_string_lossy()).map_err(Problems::from);
                self.send_event(
                    file.and_then(|file| OpenedCourse::new(Target::of_one(file), progress())).map(HostEvent::Opened),
                )
            }
            HostRequest::Open(_) => {
                self.send_event(OpenedCourse::new(self.home.target(&Route::Front).0, progress()).map(HostEvent::Opened))
            }
            HostRequest::OpenDropped(dropped) => {
                self.take(dropped.iter().filter_map(|file| file.web_file().cloned()).collect(), OpenContext::of(study))
            }
            HostRequest::Amend(amending) => self.send_event(Ok(HostEvent::plan(amending, study.page()))),
            HostRequest::SaveLesson(planned) => {
                let entry = files::remember(&Source::new(study.course_item().entry.file_name(), &*planned.text));
                let item = CourseItem { entry, ..study.course_item().clone() }.read();
                self.has_unsaved_lesson.set(true);
                self.send_event(Ok(HostEvent::LessonSaved(planned, item.into())));
            }
            HostRequest::AddFigure(_) => {
                let browser = self.clone();
                files::choose(move |chosen| {
                    for file in chosen {
                        browser.start(async move |_| {
                            Ok(HostEvent::Figure(file.name(), Blob::new(&files::read(&file).await?)))
                        });
                    }
                });
            }
            HostRequest::Mark(files) => self.send_event(Ok(HostEvent::marking(study.course_items(), files))),
            HostRequest::Browse { .. } => {
                let (browser, open_context) = (self.clone(), OpenContext::of(study));
                files::choose(move |file| browser.take(file, open_context.clone()));
            }
            HostRequest::ReadFile(name) => self
                .send_event(Ok(HostEvent::Apply(Command::SupplyFile(name.clone(), study.lesson().assets.read(&name))))),
            HostRequest::ReadArticle => self.page.read_article(),
            HostRequest::PrepareVideo { video, path, .. } => self.start(async move |browser| {
                media::check_encoder(&browser.page, video).await?;
                Ok(HostEvent::VideoPrepared(video, path))
            }),
            HostRequest::Rasterize(request) => {
                let name = request.key.illustration.asset_name();
                let (own, key) =
                    (study.file(&name), self.home.illustration_key(&study.course_item().entry.file_name(), &name));
                self.start(async move |browser| {
                    Ok(HostEvent::Rasterized(
                        request.key.clone(),
                        media::rasterize(&browser.page, &request, own, key).await,
                    ))
                });
            }
            HostRequest::IndexCourse => self.start(async |browser| {
                Ok(HostEvent::Index(Index::of(&read_all(&browser.home.target(&Route::Front).0.course).await)))
            }),
            HostRequest::Sketchbook(request) => self.run_sketchbook_request(request, study),
        }
    }

    fn record(&mut self, video: Video, path: PathBuf) -> Box<dyn Encoder> {
        Box::new(VideoDownload::start(self.clone(), video, path))
    }
}
