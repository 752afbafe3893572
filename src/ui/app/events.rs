//! Handles events from the host, finished jobs, and files that are dropped on the window.

use egui::Ui;

use super::App;
use crate::{
    authoring::Refusal,
    diagnostic::Diagnostic,
    study::{Command, CourseItem, EditKind},
    ui::{
        host::{HostEvent, OpenedCourse},
        schedule::{JobKind, JobOutcome, Recording},
        state::{ConflictDialog, Dialog, HostRequest, Notice, PendingAmendment, PlannedAmendment, StepText, step_key},
        work::WorkRequest,
    },
};

impl App {
    pub fn handle(&mut self, event: HostEvent) {
        match event {
            HostEvent::Reloaded(items) => self.study.apply(Command::Reload(items)),
            HostEvent::Notice(notice) => self.view.notices.add(notice),
            HostEvent::ShowDialog(dialog) => self.view.dialog = Some(dialog),
            HostEvent::Browsed(path) => self.view.dialog.iter_mut().for_each(|dialog| dialog.set_path(&path)),
            HostEvent::Opened(opened) => self.switch_to(*opened),
            HostEvent::Apply(command) => self.study.apply(command),
            HostEvent::SavedElsewhere(progress) => self.study.catch_up(progress),
            HostEvent::Rasterized(key, raster) => {
                self.view.illustrations.receive(&self.scheduler.services.context, &key, raster)
            }
            HostEvent::Index(index) => self.view.index = index,
            HostEvent::Sketchbook(sketchbook) => self.view.sketchbook = sketchbook,
            HostEvent::VideoPrepared(video, path) => {
                let recording = Recording {
                    scene: self.scene(video.size),
                    video,
                    encoder: self.host.record(video, path),
                    awaited: 0..0,
                };
                self.scheduler.jobs.start(&self.scheduler.services, None, JobKind::Video(recording.into()));
            }
            HostEvent::Planned(planned) => {
                self.start_job(WorkRequest::Try(planned.compile_checks.clone()), JobKind::Amend(planned))
            }
            HostEvent::Refused(refusal, amending) => self.refuse(refusal, *amending),
            HostEvent::LessonSaved(planned, item) => self.adopt_saved_lesson(*planned, *item),
            HostEvent::Figure(name, file) => {
                let words = self
                    .view
                    .unsaved_texts
                    .entry(step_key(&self.study))
                    .or_insert_with(|| StepText::of(self.study.step()));
                words.text = format!("{}\n\n![What it shows](<{name}>)", words.text).trim_start().into();
                self.study.apply(Command::SupplyFile(name, Ok(file)));
            }
            HostEvent::HandedIn(files) => {
                // Files that are dropped together may come one by one.
                self.handed_in.retain(|old| !files.contains(old));
                self.handed_in.extend(files);
                self.host.run(HostRequest::Mark(self.handed_in.clone()), &self.study);
            }
            HostEvent::Marking(marking) if marking.learners() < self.handed_in.len() => {}
            HostEvent::Marking(marking) => {
                self.scheduler.jobs.cancel_marking();
                self.scheduler.jobs.start(&self.scheduler.services, None, JobKind::Marks(marking, None));
            }
            HostEvent::Merge(progress) => {
                self.study.apply(Command::Merge(progress.into()));
                self.view.notices.add(Notice::done("Added that file's progress to yours".into()));
            }
            HostEvent::Renamed(opened) => {
                let (sketch, text, clock) =
                    (self.study.page().sketch.clone(), self.text_with_sliders(), self.study.clock);
                // Move the edits to the new file, including any that were typed during the save.
                self.study.apply(Command::ResetCode);
                self.switch_to(*opened);
                self.study.clock = clock;
                // An old draft of the file that was replaced is set aside.
                self.study.apply(Command::TakeTheirs);
                self.study.apply(Command::Edit(text, EditKind::Single));
                self.study.set_all(sketch.settings());
            }
        }
    }

    pub(super) fn receive(&mut self, ui: &Ui) {
        while let Some(event) = self.host.receive() {
            self.handle(event);
        }
        while let Some(outcome) = self.scheduler.jobs.poll() {
            match outcome {
                JobOutcome::Failed(problems) => self.view.notices.add(Notice::Failed(problems)),
                JobOutcome::Host(request) => self.host.run(request, &self.study),
                JobOutcome::Refused(refusal, amending) => self.refuse(refusal, *amending),
                JobOutcome::Marks(table) => {
                    self.view.dialog = Some(Dialog::marks(self.view.marks.insert(table.into()).clone()));
                    self.handed_in.clear();
                }
                JobOutcome::Copy(picture) => {
                    let size @ [width, height] = picture.size.map(|side| side as usize);
                    ui.ctx().copy_image(egui::ColorImage::from_rgb(size, picture.pixels.as_flattened()));
                    self.view.notices.add(Notice::done(format!("Copied the picture at {width} × {height}")));
                }
                JobOutcome::Encoded => {}
            }
        }
        self.view.job = self.scheduler.jobs.progress();
        let dropped = ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        if !dropped.is_empty() {
            self.host.run(HostRequest::OpenDropped(dropped), &self.study);
        }
    }

    fn switch_to(&mut self, OpenedCourse { mut study, course }: OpenedCourse) {
        self.save();
        self.host.watch(course);
        study.catch_up(self.study.progress().clone());
        study.apply(Command::AddToRecent);
        (self.study, self.view.shows_course) = (study, false);
        self.view.notices.drop_transient();
        if let Some(place) = self.pending_home.take() {
            self.go(place.map(Command::GoTo));
        }
    }

    fn refuse(&mut self, refusal: Refusal, amending: PendingAmendment) {
        match refusal {
            Refusal::Conflict(conflict) => {
                self.view.dialog = Some(Dialog::Conflict(ConflictDialog::new(*conflict, amending).into()))
            }
            Refusal::Invalid(reason) => {
                self.view.notices.add(Notice::Failed(Diagnostic::error(format!("nothing was saved: {reason}")).into()))
            }
        }
    }

    /// The author's edits are now in the lesson's file, so their drafts are dropped and the lesson is reloaded.
    fn adopt_saved_lesson(&mut self, PlannedAmendment { amending, lesson, .. }: PlannedAmendment, item: CourseItem) {
        self.view.notices.add(Notice::done(format!("Saved into {}", item.entry.file_name())));
        if self.study.page().lesson_key != lesson {
            return;
        }
        if amending.taken.is_some_and(|taken| taken.files() == self.study.page().sketch.files()) {
            self.view.unsaved_texts.remove(&step_key(&self.study));
            self.study.apply(Command::ResetStep);
        }
        let items =
            self.study.course_items().iter().map(|old| if old.key == lesson { item.clone() } else { old.clone() });
        self.study.apply(Command::Reload(items.collect()));
        self.study
            .lesson()
            .step_index(&amending.then_show)
            .into_iter()
            .for_each(|step| self.study.apply(Command::GoToStep(step)));
    }
}
