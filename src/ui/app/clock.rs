//! Decides when the shader's clock runs, and what the shader is given in each frame.

use egui::Ui;

use super::App;
use crate::{gpu::Inputs, ui::state::Compare};

impl App {
    /// Advances the clock, if a shader that moves is on screen.
    pub(super) fn advance_clock(&mut self, ui: &Ui) {
        let (scheduler, page) = (&self.scheduler, self.study.page().clone());
        let compares = self.view.compare(&page) != Compare::Off;
        let is_in_view = !self.view.shows_course && !page.is_predicting() && self.view.job.is_none();
        let runs = self.study.clock.is_playing && is_in_view && scheduler.results.moves(compares);
        let is_shown = page.has_memory().then(|| scheduler.results.shows_frame(self.inputs().frame, compares));
        if self.frame_clock.tick(&mut self.study.clock, runs.then(|| ui.input(|input| input.time)), is_shown) {
            self.date = self.host.date();
        } else if runs && is_shown != Some(false) {
            ui.ctx().request_repaint();
        }
    }

    /// Passes this frame's pointer and keys on to the shader.
    pub(super) fn pass_input_to_shader(&mut self, ui: &Ui) {
        let has_memory = self.study.page().has_memory();
        self.frame_clock.take_input(&mut self.view, &self.study.clock, has_memory);
        if self.frame_clock.has_key_press() && !has_memory {
            ui.ctx().request_repaint();
        }
    }

    /// What the shader is given in this frame.
    pub fn inputs(&self) -> Inputs {
        self.frame_clock.inputs(&self.study.clock, self.date, self.study.page().has_memory())
    }
}
