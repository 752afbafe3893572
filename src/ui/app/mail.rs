//! What comes back from the host and from finished jobs, and the files that are dropped.

use egui::Ui;

use super::App;
use crate::{
    authoring::Refusal,
    diagnostic::Diagnostic,
    study::{Book, Command, Stroke},
    ui::{
        author::{self, Amending, Planned, Words, conflict::Settling},
        dialogs::Dialog,
        host::{Errand, Mail, Opened},
        jobs::{Goal, Outcome, Recording},
        notices::Notice,
        work::Order,
    },
};

impl App {
    pub fn read(&mut self, mail: Mail) {
        match mail {
            Mail::Shelve(books) => self.study.apply(Command::Shelve(books)),
            Mail::Notice(notice) => self.view.notices.add(notice),
            Mail::Ask(dialog) => self.view.dialog = Some(dialog),
            Mail::Browsed(path) => self.view.dialog.iter_mut().for_each(|dialog| dialog.set_path(&path)),
            Mail::Opened(opened) => self.switch_to(*opened),
            Mail::Apply(command) => self.study.apply(command),
            Mail::CatchUp(progress) => self.study.catch_up(progress),
            Mail::Rasterized(key, raster) => {
                self.view.illustrations.receive(&self.graphics.services.context, &key, raster)
            }
            Mail::Index(index) => self.view.index = index,
            Mail::Sketchbook(sketchbook) => self.view.sketchbook = sketchbook,
            Mail::Record(video, path) => {
                let recording = Recording {
                    scene: self.scene(video.size),
                    video,
                    encoder: self.host.record(video, path),
                    awaited: 0..0,
                };
                self.graphics.jobs.start(&self.graphics.services, None, Goal::Video(recording.into()));
            }
            Mail::Planned(planned) => self.start_job(Order::Try(planned.compile_checks.clone()), Goal::Amend(planned)),
            Mail::Refused(refusal, amending) => self.refuse(refusal, *amending),
            Mail::LessonSaved(planned, book) => self.take_up_lesson(*planned, *book),
            Mail::Figure(name, file) => {
                let words = self
                    .view
                    .unsaved_words
                    .entry(author::key_of(&self.study))
                    .or_insert_with(|| Words::of(self.study.step()));
                words.text = format!("{}\n\n![What it shows](<{name}>)", words.text).trim_start().into();
                self.study.apply(Command::Supply(name, Ok(file)));
            }
            Mail::HandedIn(files) => {
                // Files that are dropped together may come one by one.
                self.handed_in.retain(|old| !files.contains(old));
                self.handed_in.extend(files);
                self.host.run(Errand::Mark(self.handed_in.clone()), &self.study);
            }
            Mail::Marking(marking) if marking.learners() < self.handed_in.len() => {}
            Mail::Marking(marking) => {
                self.graphics.jobs.cancel_marking();
                self.graphics.jobs.start(&self.graphics.services, None, Goal::Marks(marking, None));
            }
            Mail::Merge(progress) => {
                self.study.apply(Command::Merge(progress.into()));
                self.view.notices.add(Notice::done("Added that file's progress to yours".into()));
            }
            Mail::Renamed(opened) => {
                let (sketch, text, clock) =
                    (self.study.page().sketch.clone(), self.text_with_sliders(), self.study.clock);
                // The edits go along to the new file, with any that were typed since.
                self.study.apply(Command::ResetCode);
                self.switch_to(*opened);
                self.study.clock = clock;
                // An old draft of the file that was replaced is set aside.
                self.study.apply(Command::TakeTheirs);
                self.study.apply(Command::Edit(text, Stroke::Whole));
                self.study.set_all(sketch.settings());
            }
        }
    }

    pub(super) fn receive(&mut self, ui: &Ui) {
        while let Some(mail) = self.host.receive() {
            self.read(mail);
        }
        while let Some(outcome) = self.graphics.jobs.poll() {
            match outcome {
                Outcome::Failed(problems) => self.view.notices.add(Notice::Failed(problems)),
                Outcome::Errand(errand) => self.host.run(errand, &self.study),
                Outcome::Refused(refusal, amending) => self.refuse(refusal, *amending),
                Outcome::Marks(table) => {
                    self.view.dialog = Some(Dialog::marks(self.view.marks.insert(table.into()).clone()));
                    self.handed_in.clear();
                }
                Outcome::Copy(picture) => {
                    let size @ [width, height] = picture.size.map(|side| side as usize);
                    ui.ctx().copy_image(egui::ColorImage::from_rgb(size, picture.pixels.as_flattened()));
                    self.view.notices.add(Notice::done(format!("Copied the picture at {width} × {height}")));
                }
                Outcome::Encoded => {}
            }
        }
        self.view.job = self.graphics.jobs.progress();
        let dropped = ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        if !dropped.is_empty() {
            self.host.run(Errand::Take(dropped), &self.study);
        }
    }

    fn switch_to(&mut self, Opened { mut study, course }: Opened) {
        self.save();
        self.host.watch(course);
        study.catch_up(self.study.progress().clone());
        study.apply(Command::Remember);
        (self.study, self.view.shows_course) = (study, false);
        self.view.notices.drop_passing();
        if let Some(place) = self.bound_for.take() {
            self.go(place.map(Command::GoTo));
        }
    }

    fn refuse(&mut self, refusal: Refusal, amending: Amending) {
        match refusal {
            Refusal::Conflict(conflict) => {
                self.view.dialog = Some(Dialog::Conflict(Settling::new(*conflict, amending).into()))
            }
            Refusal::Invalid(reason) => {
                self.view.notices.add(Notice::Failed(Diagnostic::error(format!("nothing was saved: {reason}")).into()))
            }
        }
    }

    /// What was typed is now in the lesson, and so is no draft any more.
    fn take_up_lesson(&mut self, Planned { amending, lesson, .. }: Planned, book: Book) {
        self.view.notices.add(Notice::done(format!("Saved into {}", book.entry.file_name())));
        if self.study.page().lesson_key != lesson {
            return;
        }
        if amending.taken.is_some_and(|taken| taken.files() == self.study.page().sketch.files()) {
            self.view.unsaved_words.remove(&author::key_of(&self.study));
            self.study.apply(Command::ResetStep);
        }
        let shelf = self.study.shelf().iter().map(|old| if old.key == lesson { book.clone() } else { old.clone() });
        self.study.apply(Command::Shelve(shelf.collect()));
        self.study
            .lesson()
            .step_index(&amending.then_show)
            .into_iter()
            .for_each(|step| self.study.apply(Command::GoToStep(step)));
    }
}
