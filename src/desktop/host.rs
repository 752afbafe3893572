//! The desktop's `Host`. Each request runs on a background thread, and its result comes back as an event.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
};

use super::{
    events::{EventSender, in_background},
    lessons, open,
    save::{self, VideoFile, clear_to_write},
    sketches::DiskSketchbook,
};
use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    lesson::Course,
    publish::{
        typeset,
        video::{Recorder, Video},
    },
    study::{
        Command, CourseItem, Study,
        lookup::Index,
        progress::ProgressChange,
        store::{Saver, Saving, Store},
        watcher::{WatchMode, Watcher},
    },
    ui::{Encoder, ExportKind, Host, HostEvent, HostRequest, Notice, RasterRequest, SketchbookRequest},
};

pub struct DesktopHost {
    pub events: Arc<EventSender<HostEvent>>,
    inbox: mpsc::Receiver<HostEvent>,
    /// Each course's watcher has its own channel, so that no reload of an earlier course arrives late.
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
            HostRequest::SaveShader => save::save_shader(&self.events, study),
            HostRequest::Write { content, path, replace } => save::write(&self.events, content, path, replace, study),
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
            HostRequest::Browse { to_save } => open::browse(&self.events, to_save.as_deref()),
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

impl DesktopHost {
    pub fn new(context: &egui::Context, course: Course, store: Option<Store>, sketchbook: Option<PathBuf>) -> Self {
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

    fn open(&self, paths: Vec<PathBuf>, study: &Study) {
        open::open(&self.events, paths, study, self.sketches.as_ref().map(|sketches| sketches.folder().to_owned()));
    }

    fn start(&self, task: impl FnOnce() -> Result<Option<HostEvent>, Problems> + Send + 'static) {
        in_background(self.events.clone(), task);
    }
}
