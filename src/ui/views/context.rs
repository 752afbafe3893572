//! What every view is given, and the shortcuts that several views share.

use crate::{
    study::{Clock, Command, Study, progress::Preferences},
    ui::{
        state::{Action, Dialog, HostRequest, Notice, ViewState, WorkerResults},
        widgets::blit::Blitter,
        work::PictureCache,
    },
};

/// A view reads the study and the results. It may change `view` directly, and all else only by pushing `actions`.
pub struct ViewContext<'a> {
    pub study: &'a Study,
    pub results: &'a WorkerResults,
    pub blitter: &'a Blitter,
    pub cache: &'a PictureCache,
    pub view: &'a mut ViewState,
    pub actions: &'a mut Vec<Action>,
}

impl ViewContext<'_> {
    pub fn send(&mut self, command: Command) {
        self.actions.push(Action::Study(command));
    }

    pub fn ask_host(&mut self, request: HostRequest) {
        self.actions.push(Action::Host(request));
    }

    /// Whether the diff is on. `None` if there is no code to compare with.
    pub fn diff_switch(&self) -> Option<bool> {
        let (lesson, page) = (self.study.lesson(), self.study.page());
        let is_on = if lesson.is_editable() { self.view.diffs_own_file } else { self.study.preferences().diff };
        (page.before.is_some() && !page.is_predicting()).then_some(is_on)
    }

    pub fn shows_diff(&self) -> bool {
        let is_usual = !self.study.lesson().is_editable() && self.study.preferences().diff;
        self.diff_switch().unwrap_or(is_usual || self.study.page().is_predicting())
    }

    pub fn toggle_diff(&mut self) {
        match self.study.lesson().is_editable() {
            true => self.view.diffs_own_file ^= true,
            false => self.prefer(|preferences| preferences.diff ^= true),
        }
    }

    /// Whether the lesson is a file of the reader's own.
    pub fn can_author(&self) -> bool {
        let is_own =
            self.study.course_item().entry.path().is_some() || self.study.course_key() == crate::lesson::CHOSEN;
        is_own && !self.study.lesson().is_editable()
    }

    pub fn has_exercises(&self) -> bool {
        let mut lessons = self.study.course_items().iter().filter_map(|item| item.opened.as_ref());
        lessons.any(|opened| opened.lesson.steps.iter().any(|step| step.exercise.is_some()))
    }

    pub fn ask_to_hand_in(&mut self) {
        let work = crate::class::HandIn::collect("", self.study);
        self.view.dialog = Some(Dialog::HandIn {
            name: self.view.learner.clone(),
            answers: work.answers(),
            lost: work.lost_answers(),
        });
    }

    pub fn open_course_page(&mut self) {
        self.view.shows_course = true;
        if self.study.is_sketch() {
            self.actions.push(Action::GoHome(None));
        }
    }

    pub fn open_tab(&mut self, name: &str) {
        (self.view.selected, self.view.marked_check, self.view.chosen_passes) = Default::default();
        self.send(Command::OpenTab(name.into()));
    }

    /// Pauses, and moves forward or back by a number of frames.
    pub fn step_frames(&mut self, frames: i32) {
        self.set_clock(|clock| {
            clock.is_playing = false;
            clock.step(frames);
        });
    }

    pub fn ask_for_file(&mut self) {
        match self.view.host_info.is_browser {
            true => self.actions.push(Action::Browse { to_save: None }),
            false => self.view.dialog = Some(Dialog::Open { path: String::new() }),
        }
    }

    pub fn share(&mut self) {
        let (page, lesson) = (self.study.page(), self.study.lesson());
        match crate::publish::share::fragment(page.step(), lesson.aspect, &page.sketch) {
            Ok(fragment) => self.view.dialog = Some(Dialog::Share { fragment }),
            Err(problem) => self.view.notices.add(Notice::Failed(problem.into())),
        }
    }

    pub fn prefer(&mut self, change: impl FnOnce(&mut Preferences)) {
        let mut preferences = self.study.preferences();
        change(&mut preferences);
        self.send(Command::SetPreferences(preferences));
    }

    pub fn set_clock(&mut self, change: impl FnOnce(&mut Clock)) {
        let mut clock = self.study.clock;
        change(&mut clock);
        self.actions.push(Action::Clock(clock));
    }
}
