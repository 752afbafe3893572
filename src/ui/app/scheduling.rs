//! The app's side of background work: takes in the workers' results, and sends their next requests.

use std::sync::Arc;

use web_time::{Duration, Instant};

use super::App;
use crate::{
    engine::{Sketch, grade::Verdict},
    study::Command,
    ui::{
        schedule::RequestBuilder,
        state::{Action, HostRequest, counterexample_position},
    },
};

/// A GPU reset loses every device at once, so losses this close together count as one.
const ONE_LOSS: Duration = Duration::from_secs(1);

impl App {
    /// Takes in the workers' results, and marks an exercise as solved if they say so.
    pub(super) fn take_results(&mut self, actions: &mut Vec<Action>) {
        self.scheduler.gather(self.study.page(), &self.view);
        let lost_code = self.scheduler.take_lost_code();
        self.count_device_loss(lost_code);
        let (scheduler, page) = (&self.scheduler, self.study.page().clone());
        let graded = scheduler.results.findings.grade.as_deref().filter(|graded| graded.question.sketch == page.sketch);
        if graded.is_some_and(|graded| graded.answer == Verdict::Solved) && !self.study.record().solved {
            actions.push(Action::Study(Command::Solved));
        }
        let canvas = scheduler.results.main.as_ref().map(|main| main.scene.canvas);
        if let Some(feedback) = scheduler.results.feedback(&page) {
            let counterexample = feedback
                .counterexample
                .as_deref()
                .filter(|counterexample| Some(counterexample.canvas) == canvas && counterexample.settings.is_empty());
            self.view.counterexample = counterexample.map(counterexample_position);
        } else if !page.has_drafts || scheduler.results.verdict() == Some(&Verdict::Solved) {
            self.view.counterexample = None;
        }
    }

    /// Asks the workers and the host for what the views needed in this frame.
    pub(super) fn send_requests(&mut self, pixels_per_point: f32) {
        let (thumbnails, is_playing) = (std::mem::take(&mut self.view.thumbnails), self.frame_clock.is_running());
        self.edited_number.follow(self.study.page());
        let (view, edited_number) = (&self.view, self.edited_number.literal.as_ref());
        let requests = RequestBuilder { view, inputs: self.inputs(), pixels_per_point, is_playing, edited_number };
        self.scheduler.send_requests(&self.study, &requests, thumbnails, is_playing);
        for request in std::mem::take(&mut self.view.illustrations.requests) {
            self.host.run(HostRequest::Rasterize(request), &self.study);
        }
    }

    /// The code of a picture that has been asked for to replace the one on screen.
    pub fn awaited_sketch(&self) -> Option<Arc<Sketch>> {
        self.scheduler.renderer.awaited.clone().filter(|_| self.scheduler.results.texture().is_some())
    }

    pub(super) fn count_device_loss(&mut self, code: Option<Arc<str>>) {
        if let Some(code) = code.filter(|_| self.last_loss.is_none_or(|last| last.elapsed() > ONE_LOSS)) {
            self.last_loss = Some(Instant::now());
            self.study.apply(Command::CountDeviceLoss(code));
            self.host.save(self.study.take_unsaved());
        }
    }
}
