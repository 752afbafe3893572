//! Executes the actions that the views have asked for.

use super::App;
use crate::{
    class::HandIn,
    engine::Sketch,
    files,
    gpu::{Inputs, Size},
    publish::{self, piece::Piece},
    shader::Variant,
    study::Command,
    ui::{
        schedule::{JobKind, SaveTarget},
        state::{Action, Dialog, ExportKind, FileContent, HostRequest, Notice, Quitting},
        work::{PictureKey, PictureKind, Scene, WorkRequest},
    },
};

impl App {
    /// The code in view as a file of its own, which draws what the window shows.
    pub(super) fn text_with_sliders(&self) -> String {
        let sketch = &self.study.page().sketch;
        sketch.with_slider_comments(&sketch.text, &self.study.lesson().params)
    }

    /// The contents of a file to save. `None` for the kinds that a worker must make.
    fn content(&self, what: ExportKind, path: &std::path::Path) -> Option<FileContent> {
        let bytes = match what {
            ExportKind::Code => {
                let whole = self.study.text_to_save().ok().filter(|_| files::extension(path) == "json");
                return Some(FileContent::Code(whole.unwrap_or_else(|| self.text_with_sliders().into())));
            }
            ExportKind::Progress => return Some(FileContent::Progress(self.study.progress().clone())),
            ExportKind::HandIn => HandIn::collect(&self.view.learner, &self.study).to_bytes(),
            ExportKind::MarksCsv => self.view.marks.as_ref()?.csv(),
            ExportKind::MarksPage => self.view.marks.as_ref()?.html().into(),
            ExportKind::Lesson => self.study.lesson().source.text().as_bytes().into(),
            ExportKind::NewLesson => publish::empty_lesson(&publish::title_of(path)).into(),
            ExportKind::Picture(_) | ExportKind::Video(_) | ExportKind::Piece(_) => return None,
        };
        Some(FileContent::Bytes(what, bytes))
    }

    /// The picture as it is now, at a size of its own.
    pub(super) fn scene(&self, canvas: Size) -> Scene {
        let (sketch, inputs) = (self.study.page().sketch.clone(), Inputs { run: None, ..self.inputs() });
        Scene { sketch, variant: Variant::Picture, canvas, inputs, marked_check: None, coarseness: 1 }
    }

    pub(super) fn start_job(&mut self, request: WorkRequest, kind: JobKind) {
        self.scheduler.jobs.start(&self.scheduler.services, Some(request), kind);
    }

    pub(super) fn perform(&mut self, actions: &mut Vec<Action>) {
        for action in actions.drain(..) {
            if let Some(request) = self.begin(action) {
                self.host.run(request, &self.study);
            }
        }
        let sketch = &self.study.page().sketch;
        if let Some(project) = sketch.project().filter(|project| {
            !project.wanted.is_empty()
                && self.fetched.replace(sketch.clone()).is_none_or(|old| !std::sync::Arc::ptr_eq(&old, sketch))
        }) {
            project.wanted.iter().for_each(|name| self.host.run(HostRequest::ReadFile(name.clone()), &self.study));
        }
        let here = Some(PictureKey::of(self.study.page(), PictureKind::Main));
        if self.view_step != here {
            self.view.reset_for_new_step();
            self.frame_clock.restart();
            self.view_step = here;
        }
    }

    /// Executes an action, and returns any request that it leaves for the host.
    fn begin(&mut self, action: Action) -> Option<HostRequest> {
        match action {
            Action::Study(command) => {
                if matches!(command, Command::ClearDeviceLosses(_)) {
                    self.scheduler.replace_workers();
                }
                self.view.was_undone |= matches!(command, Command::Undo | Command::Redo);
                self.study.apply(command);
            }
            Action::Host(request) => {
                self.save();
                return Some(request);
            }
            Action::GoHome(place) if self.study.course_key() == self.view.host_info.home => {
                self.go(place.map(Command::GoTo))
            }
            Action::GoHome(place) => {
                self.pending_home = Some(place);
                return Some(HostRequest::Open(Default::default()));
            }
            Action::CancelJob => {
                self.scheduler.jobs.cancel();
                self.handed_in.clear();
            }
            Action::Clock(clock) => self.study.clock = clock,
            Action::Quit => self.quitting = Quitting::Now,
            Action::CopyPicture(size) => self.start_job(WorkRequest::Snapshot(self.scene(size)), JobKind::CopyPicture),
            Action::Write { what: ExportKind::Picture(size), path, replace } => self
                .start_job(WorkRequest::Snapshot(self.scene(size)), JobKind::SavePicture(SaveTarget { path, replace })),
            Action::Write { what: ExportKind::Video(video), path, replace } => {
                return Some(HostRequest::PrepareVideo { video, path, replace });
            }
            Action::Write { what: ExportKind::Piece(format), path, replace } => {
                let (lesson, sketch) = (self.study.lesson(), Sketch::clone(&self.study.page().sketch));
                let piece = Piece { sketch, title: self.study.step().title.clone(), aspect: lesson.aspect };
                self.start_job(
                    WorkRequest::Export(piece.into(), format),
                    JobKind::SavePiece(format, SaveTarget { path, replace }),
                )
            }
            Action::Write { what, path, replace } => {
                return Some(HostRequest::Write { content: self.content(what, &path)?, path, replace });
            }
            Action::AskWhereToSave(what) => self.view.dialog = Some(Dialog::save(&self.cx(&mut Vec::new()), what)),
            Action::HandIn(name) => {
                let file = HandIn::collect(&name, &self.study).file_name();
                self.view.learner = name;
                match self.view.host_info.is_browser {
                    true => {
                        return self.begin(Action::Write {
                            what: ExportKind::HandIn,
                            path: file.into(),
                            replace: false,
                        });
                    }
                    false => {
                        self.view.dialog = Some(Dialog::save_as(&self.cx(&mut Vec::new()), ExportKind::HandIn, &file))
                    }
                }
            }
            Action::Claim(request) => {
                let (sketch, inputs) = (self.study.page().written.clone(), Inputs::at_time(request.time));
                self.start_job(
                    WorkRequest::Probe(Scene { sketch, inputs, ..self.scene(request.size) }, request.pixel),
                    JobKind::Claim(request),
                );
            }
            Action::CopyText(text) => {
                self.scheduler.services.context.copy_text(text);
                self.view.notices.add(Notice::done("Copied".into()));
            }
            Action::Save => return Some(HostRequest::SaveShader),
            Action::Open(path) => return Some(HostRequest::Open(path)),
            Action::Browse { to_save } => return Some(HostRequest::Browse { to_save }),
            Action::ReadArticle => return Some(HostRequest::ReadArticle),
        }
        None
    }
}
