//! The window's end of the analysis worker: sends its requests, and keeps the latest answers.

use super::{
    protocol::{Analysis, AnalysisResults, Report, WorkRequest},
    worker::{Services, Worker},
};

pub struct AnalysisClient {
    pub worker: Worker,
    pub findings: AnalysisResults,
}

impl AnalysisClient {
    pub fn new(services: &Services) -> Self {
        Self { worker: Worker::new(services), findings: AnalysisResults::default() }
    }

    pub fn send(&mut self, analysis: Analysis) {
        let is_waited_for = !self.worker.is_idle();
        self.worker.send(WorkRequest::Analyse(analysis.into()), is_waited_for);
    }

    /// Takes in what the worker has finished.
    pub fn collect(&mut self) {
        while let Some((report, _)) = self.worker.receive() {
            if let Report::Found(subject, answer) = report {
                self.findings.switch_subject(&subject);
                self.findings.note(answer);
            }
        }
    }
}
