//! Opens what the learner has typed, dropped or picked in the file dialog.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    events::{EventSender, in_background},
    lessons,
    sketches::{self, note_if_sketch},
};
use crate::{
    diagnostic::Diagnostic,
    files,
    lesson::{SHADER_EXTENSIONS, Target},
    project::{self, Assets},
    publish::share,
    study::{Command, Study, progress::Progress},
    ui::{Dialog, HostEvent, OpenedCourse},
};

/// What a path or a link that was given to the window turned out to be.
pub enum OpenTarget {
    Target(Target),
    Progress(Progress),
}

impl OpenTarget {
    /// Accepts whatever a command takes as its target, and also a shared link or a progress file.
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

pub fn open(events: &Arc<EventSender<HostEvent>>, mut paths: Vec<PathBuf>, study: &Study, sketchbook: Option<PathBuf>) {
    let (events, progress, assets) = (events.clone(), study.progress().clone(), study.lesson().assets.clone());
    let sketch = study.course_item().entry.path().filter(|_| study.is_sketch()).map(Path::to_owned);

    in_background(events.clone(), move || {
        let handed_in = lessons::handed_in(&paths);
        if !handed_in.is_empty() {
            return Ok(Some(HostEvent::HandedIn(handed_in)));
        }
        let path = paths.pop().unwrap_or_default();
        if project::is_image(&path.to_string_lossy()) {
            let image = Assets::read_path(&path)?;
            let name = sketch.map_or(Ok(assets.name_for(&path)), |shader| sketches::adopt(&shader, &path, &image))?;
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
pub fn browse(events: &Arc<EventSender<HostEvent>>, to_save: Option<&Path>) {
    let picker = rfd::AsyncFileDialog::new();
    let extensions = [&["toml", "json", "png", "jpg", "jpeg", "webp", "gif", "svg"], &SHADER_EXTENSIONS[..]].concat();
    let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match to_save {
        Some(path) => {
            Box::pin(picker.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file())
        }
        None => Box::pin(picker.add_filter("Lessons, shaders, images and progress", &extensions).pick_file()),
    };
    let asked = Instant::now();
    in_background(events.clone(), move || match pollster::block_on(chosen) {
        // A system with no dialog reports a cancel, but sooner than any person could.
        None if asked.elapsed() < Duration::from_millis(300) => {
            Err(Diagnostic::warning("this system has no file dialog").hint("type the path").into())
        }
        chosen => Ok(chosen.map(|file: rfd::FileHandle| HostEvent::Browsed(file.path().into()))),
    });
}
