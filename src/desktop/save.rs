//! Writes files for the window, and asks before it replaces one.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::events::{EventSender, in_background};
use crate::{
    diagnostic::Diagnostic,
    files,
    lesson::{CourseEntry, Target},
    project::IMAGE,
    publish::video::{Frame, Recorder},
    study::Study,
    ui::{Action, Dialog, Encoder, ExportKind, FileContent, HostEvent, Notice, OpenedCourse},
};

/// Saves a bare shader to its own file, unless that has changed on disk since it was read.
pub fn save_shader(events: &Arc<EventSender<HostEvent>>, study: &Study) {
    let (page, lesson, text) = (study.page().clone(), study.lesson(), study.text_to_save());
    let (path, known) = match page.sketch.file_name() {
        name if name != IMAGE && !lesson.is_shadertoy => (lesson.assets.path_of(name), page.written.text.clone()),
        _ => (study.course_item().entry.path().map(Path::to_owned), lesson.source.text().clone()),
    };
    let Some(path) = path else { return };
    in_background(events.clone(), move || {
        if page.has_conflict || files::read(&path).is_ok_and(|now| *now.text() != known) {
            let problem = Diagnostic::error(format!("{} has changed on disk, so it was not saved", path.display()));
            return Err(problem.hint("choose which version to keep, or use Save as").into());
        }
        files::rewrite_text(&path, &text?)?;
        Ok(saved(&path))
    });
}

pub fn write(events: &Arc<EventSender<HostEvent>>, content: FileContent, path: PathBuf, replace: bool, study: &Study) {
    let (what, events) = (content.kind(), events.clone());
    let authors_with = (what == ExportKind::NewLesson).then(|| study.progress().clone());
    let goes_on_with = (what == ExportKind::Code
        && study.lesson().is_bare
        && !study.is_sketch()
        && !study.lesson().is_shadertoy
        && study.page().sketch.file_name() == IMAGE)
        .then(|| study.progress().clone());
    in_background(events.clone(), move || {
        let (path, question) = clear_to_write(&events, what, &path, replace)?;
        if question.is_some() {
            return Ok(question);
        }
        files::write_atomically(&path, &content.into_bytes())?;
        if let Some(progress) = authors_with {
            events.send(HostEvent::Opened(OpenedCourse::for_authoring(CourseEntry::file(&path), progress)?));
        }
        if let Some(progress) = goes_on_with
            && let Ok(target) = Target::resolve(Some(&path))
        {
            events.send(HostEvent::Renamed(OpenedCourse::new(target, progress)?));
        }
        Ok(saved(&path))
    });
}

/// Resolves a typed path. Also returns the confirmation to show if the file exists. A bad path reopens the dialog.
pub fn clear_to_write(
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

pub struct VideoFile {
    pub recorder: Recorder,
    pub path: PathBuf,
    pub events: Arc<EventSender<HostEvent>>,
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

/// Resolves a typed path to a writable file. A picture's or a video's extension must match its format.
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
