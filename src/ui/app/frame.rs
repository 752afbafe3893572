//! One frame, in order: input and results, the clock, the views, their actions, and the next background work.

use egui::Ui;

use super::App;
use crate::ui::{
    state::{FormFactor, HostRequest, SketchbookRequest},
    views::{self, ViewContext, keys},
};

impl App {
    pub fn ui(&mut self, ui: &mut Ui) {
        let mut actions = Vec::new();
        self.view.form = FormFactor::of(ui.available_size());
        self.receive(ui);
        keys::read(ui, &mut self.cx(&mut actions));
        self.perform(&mut actions);
        self.follow_preferences(ui.ctx());
        self.take_results(&mut actions);
        self.advance_clock(ui);

        let mut cx = ViewContext {
            study: &self.study,
            results: &self.scheduler.results,
            blitter: &self.blitter,
            cache: &self.scheduler.renderer.cache,
            view: &mut self.view,
            actions: &mut actions,
        };
        views::show(ui, &mut cx, &mut self.panel);

        if !actions.is_empty() {
            self.perform(&mut actions);
            self.scheduler.gather(self.study.page(), &self.view);
            // The frame is laid out again before it is painted, so a click shows its effect at once.
            ui.ctx().request_discard("the state changed");
        }
        self.pass_input_to_shader(ui);
        self.send_requests(ui.pixels_per_point());
        self.save();
        if !std::mem::replace(&mut self.showed_course, self.view.shows_course) && self.view.shows_course {
            self.host.run(HostRequest::Sketchbook(SketchbookRequest::List), &self.study);
        }
    }
}
