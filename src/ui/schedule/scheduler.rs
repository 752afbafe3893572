//! Owns the workers and their results, and sends their next requests. It is replaced along with a lost device.

use std::{sync::Arc, time::Duration};

use super::{jobs::Jobs, requests::RequestBuilder};
use crate::{
    study::{Neighbour, StepPage, Study},
    ui::{
        state::{ViewState, WorkerResults},
        work::{Analysis, AnalysisClient, RenderClient, RenderRequest, Services, ThumbnailRequest},
    },
};

/// A browser is still putting a frame on screen for about this long after it was painted.
const COMPOSITING: Duration = Duration::from_millis(70);

pub struct Scheduler {
    pub services: Services,

    pub renderer: RenderClient,
    analyser: AnalysisClient,
    pub jobs: Jobs,
    pub results: WorkerResults,
    /// The page in view, and its neighbours.
    neighbours: Option<(Arc<StepPage>, Vec<StepPage>)>,
    /// The code of the picture on screen, and the frame that first showed it.
    first_shown: Option<(Arc<str>, u64)>,
}

impl Scheduler {
    pub fn new(services: &Services) -> Self {
        Self {
            services: services.clone(),
            renderer: RenderClient::new(services),
            analyser: AnalysisClient::new(services),

            jobs: Jobs::default(),
            results: WorkerResults::default(),
            neighbours: None,
            first_shown: None,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.renderer.worker.is_idle()
            && self.analyser.worker.is_idle()
            && self.jobs.is_empty()
            && !self.results.waits_for_pause()
    }

    /// Starts over with new workers, which know nothing of what the old ones drew.
    pub fn replace_workers(&mut self) {
        (self.renderer, self.analyser) = (RenderClient::new(&self.services), AnalysisClient::new(&self.services));
    }

    /// The code that a worker is running, and so the likely cause if the window's device is lost now.
    pub fn running_code(&self) -> Option<Arc<str>> {
        self.renderer.worker.running_code().or_else(|| self.analyser.worker.running_code())
    }

    /// The code that a worker was running when it lost its device, if one just has.
    pub fn take_lost_code(&mut self) -> Option<Arc<str>> {
        let (painted, analysed) = (self.renderer.worker.lost_code.take(), self.analyser.worker.lost_code.take());
        painted.or(analysed)
    }

    /// Picks up the workers' results.
    pub fn gather(&mut self, page: &StepPage, view: &ViewState) {
        self.renderer.collect(&mut self.analyser.findings);
        self.analyser.collect();
        let now = self.services.context.input(|input| input.time);
        self.results =
            WorkerResults::gather(page, view, &self.renderer.cache, self.analyser.findings.clone(), &self.results, now);
        if let Some(seconds) = self.results.changes_in(now) {
            self.services.context.request_repaint_after_secs(seconds);
        }
    }

    /// `is_moving` says that the shader's clock runs.
    pub fn send_requests(
        &mut self,
        study: &Study,
        requests: &RequestBuilder,
        thumbnails: Vec<ThumbnailRequest>,
        is_moving: bool,
    ) {
        let (context, results, page, progress) =
            (&self.services.context, &self.results, study.page(), study.progress());
        if requests.view.shows_course {
            return self.renderer.send(RenderRequest { thumbnails, ..RenderRequest::default() }, progress);
        }
        // A new picture is put on screen before any prefetching or analysis starts, so that those do not delay it.
        let shown = results.main.as_ref().map(|main| (main.scene.sketch.text.clone(), context.cumulative_frame_nr()));
        if self.first_shown.as_ref().map(|first| &first.0) != shown.as_ref().map(|now| &now.0) {
            self.first_shown.clone_from(&shown);
        }
        let is_dragging = context.dragged_id().is_some();
        let mut pictures =
            RenderRequest { shown: requests.shown(page, results), is_moving, thumbnails, ..RenderRequest::default() };
        let mut analysis = requests.analysis(page, results);
        // A scan costs as much as a picture, so the last one stands until a drag is over.
        if let Some(analysis) = analysis.as_mut().filter(|analysis| is_dragging && analysis.scan.is_some()) {
            analysis.scan = results.findings.scan.as_ref().map(|scan| scan.question.clone());
        }
        // Only the render worker has the buffers, so it probes and plots. Grading replays its own, in the analysis
        // worker.
        if let Some(analysis) = analysis.as_mut().filter(|_| page.has_memory()) {
            pictures.analysis = Some(Analysis { grade: None, ..analysis.clone() }.into());
            (analysis.probe, analysis.plots, analysis.scan) = Default::default();
        }
        if self.first_shown == shown && !is_dragging {
            if shown.is_some() {
                context.request_repaint_after(if requests.view.host_info.is_browser {
                    COMPOSITING
                } else {
                    Duration::ZERO
                });
            }
            return self.renderer.send(pictures, progress);
        }
        // The neighbouring steps depend on the sliders, so they are not prefetched during a drag.
        if !is_dragging && self.neighbours.as_ref().is_none_or(|(of, _)| !Arc::ptr_eq(of, page)) {
            let pages = [Neighbour::Next, Neighbour::Previous]
                .into_iter()
                .filter_map(|which| study.page_at(study.neighbour(which)?));
            self.neighbours = Some((page.clone(), pages.filter(|_| !requests.view.host_info.is_embedded).collect()));
        }
        let near = self.neighbours.iter().flat_map(|(_, pages)| pages).filter(|_| !is_dragging);
        let ahead = near.flat_map(|page| requests.ahead(page)).collect();
        self.renderer.send(RenderRequest { ahead, ..pictures }, progress);
        if let Some(analysis) = analysis.filter(|analysis| !page.has_memory() || analysis.grade.is_some()) {
            self.analyser.send(analysis);
        }
    }
}
