//! The sketchbook in a browser: files under `SKETCH/FILE` in the page's database, with a copy here to read from.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use wasm_bindgen_futures::spawn_local;

use super::{files, host::Browser, page::WebPage};
use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    lesson::{Course, CourseEntry},
    project::{Assets, Blob, IMAGE},
    study::{
        Command, CourseItem, Study,
        progress::Progress,
        sketchbook::{Sketchbook, SketchbookEntry, free_name, new_name, shader_file},
    },
    ui::{HostEvent, Notice, OpenedCourse, SketchbookRequest},
};

/// What the progress of sketches is saved under.
pub const COLLECTION: &str = "sketches";

/// Each sketch's files, by their names.
pub struct BrowserSketchbook(RefCell<BTreeMap<String, BTreeMap<String, Blob>>>);

impl BrowserSketchbook {
    pub fn read(page: &WebPage) -> Self {
        let mut all = BTreeMap::<String, BTreeMap<_, _>>::new();
        page.sketch_files().for_each(&mut |bytes, path| {
            if let Some((name, file)) = path.as_string().unwrap_or_default().split_once('/') {
                all.entry(name.into())
                    .or_default()
                    .insert(file.into(), Blob::new(&js_sys::Uint8Array::new(&bytes).to_vec()));
            }
        });
        Self(all.into())
    }

    fn names(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    fn files(&self, name: &str) -> BTreeMap<String, Blob> {
        self.0.borrow().get(name).cloned().unwrap_or_default()
    }

    fn put(&self, name: &str, file: &str, blob: Option<Blob>) -> Option<Blob> {
        let mut all = self.0.borrow_mut();
        let files = all.entry(name.into()).or_default();
        let old = files.remove(file);
        files.extend(blob.map(|blob| (file.into(), blob)));
        all.retain(|_, files| !files.is_empty());
        old
    }

    pub fn entry(&self, name: &str) -> Result<CourseEntry, Diagnostic> {
        let (mut files, file) = (self.files(name), shader_file(name));
        let missing = || {
            Diagnostic::error(format!("this browser has no sketch called “{name}”"))
                .hint("to send one to someone, use Share")
        };
        let shader = files.remove(&file).ok_or_else(missing)?;
        let assets =
            Assets { files: files.into_iter().map(|(name, blob)| (name, Ok(blob))).collect(), ..Assets::default() };
        Ok(CourseEntry {
            assets: assets.into(),
            ..CourseEntry::text(COLLECTION, &file, &String::from_utf8_lossy(shader.bytes().unwrap_or_default()))
        })
    }
}

pub fn name_of(study: &Study) -> Option<String> {
    study.course_item().entry.file_name().strip_suffix(".frag").filter(|_| study.is_sketch()).map(Into::into)
}

impl Browser {
    /// Writes or removes a file, unless another tab has changed it: that tab's version is then taken up here.
    pub async fn store(&self, name: &str, file: &str, blob: Option<Blob>) -> Result<(), Diagnostic> {
        let bytes = |blob: &Option<Blob>| blob.as_ref().and_then(Blob::bytes).map(<[u8]>::to_vec);
        let old = self.sketches.put(name, file, blob.clone());
        match self.page.store_file(&format!("{name}/{file}"), bytes(&blob), bytes(&old)).await {
            Ok(theirs) if theirs.is_undefined() => Ok(()),
            Ok(theirs) => {
                self.sketches.put(name, file, Some(Blob::new(&js_sys::Uint8Array::new(&theirs).to_vec())));
                Ok(())
            }
            Err(_) => {
                Err(Diagnostic::error("this browser is not keeping your sketch: its storage is full or switched off")
                    .hint("before you leave, choose Save code as in the menu"))
            }
        }
    }

    /// Gives the window the open sketch as it is stored now.
    pub fn reload_sketch(&self, name: &str, course: u32) {
        if let Ok(entry) = self.sketches.entry(name)
            && self.courses.get() == course
        {
            self.send_event(Ok(HostEvent::Reloaded(
                CourseItem::all_unread(&Course::of_one(entry)).iter().map(CourseItem::read).collect(),
            )));
        }
    }

    pub fn run_sketchbook_request(self: &Rc<Self>, request: SketchbookRequest, study: &Study) {
        let progress =
            if matches!(request, SketchbookRequest::Save(_)) { Progress::default() } else { study.progress().clone() };
        let (browser, open) = (self.clone(), name_of(study));
        spawn_local(async move {
            if let Err(problems) = browser.serve(request, open, progress).await {
                browser.send_event(Err(problems));
            }
        });
    }

    async fn keep(&self, name: &str, file: &str, blob: Option<Blob>) -> bool {
        let failure = self.store(name, file, blob).await.err();
        failure.map(|problem| self.send_event(Ok(HostEvent::Notice(Notice::Problem(problem))))).is_none()
    }

    async fn remove(&self, name: &str) {
        for file in self.sketches.files(name).keys() {
            self.keep(name, file, None).await;
        }
        self.send_event(Ok(HostEvent::Apply(Command::DropProgress(format!("{COLLECTION}/{}", shader_file(name))))));
    }

    async fn serve(
        &self,
        request: SketchbookRequest,
        open: Option<String>,
        progress: Progress,
    ) -> Result<(), Problems> {
        let opened = |name: &str| {
            OpenedCourse::sketch(self.sketches.entry(name)?, progress.clone())
                .map(|opened| self.send_event(Ok(HostEvent::Opened(opened))))
        };
        match request {
            SketchbookRequest::Save(autosave) => {
                let (name, course) = (open.unwrap_or_default(), self.courses.get());
                let file = if autosave.file == IMAGE { shader_file(&name) } else { autosave.file };
                // While the store fails, the text stays a draft, which the progress keeps.
                if self.keep(&name, &file, Some(Blob::new(autosave.text.as_bytes()))).await {
                    self.reload_sketch(&name, course);
                }
                return Ok(());
            }
            SketchbookRequest::Open(name) => return opened(&name),
            SketchbookRequest::Create { title, files } => {
                let name = free_name(&title, &self.sketches.names());
                for (file, blob) in
                    files.beside.into_iter().chain([(shader_file(&name), Blob::new(files.shader.as_bytes()))])
                {
                    self.keep(&name, &file, Some(blob)).await;
                }
                return opened(&name);
            }
            SketchbookRequest::List => {}
            SketchbookRequest::Rename { name, title } => {
                let new = new_name(&name, &title, &self.sketches.names())?;
                for (file, blob) in self.sketches.files(&name).into_iter().filter(|_| new != name) {
                    self.store(&new, &if file == shader_file(&name) { shader_file(&new) } else { file }, Some(blob))
                        .await?;
                }
                if open.as_ref() == Some(&name) {
                    opened(&new)?;
                }
                if new != name {
                    self.remove(&name).await;
                }
            }
            SketchbookRequest::Delete(name) => self.remove(&name).await,
        }
        let sketch = |name: &String| Some(SketchbookEntry::read(name, name, self.sketches.entry(name).ok()?));
        let recent = |name: &String| Some(SketchbookEntry::read(name, name, files::recall(name).ok()?));
        self.send_event(Ok(HostEvent::Sketchbook(Sketchbook {
            sketches: self.sketches.names().iter().filter_map(sketch).collect(),
            recent: progress.recent.iter().filter_map(recent).collect(),
            place: "in this browser".into(),
        })));
        Ok(())
    }
}
