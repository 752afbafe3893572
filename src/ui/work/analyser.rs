//! In a worker: looks inside the shader on screen, for one pixel's values, a plot, a grade and undefined maths.

use std::{cell::Cell, sync::Arc, time::Duration};

use super::{
    protocol::{
        Analysis, AnalysisAnswer, AnalysisResults, Answered, GradeQuestion, PictureKey, PlotQuestion, ProbeQuestion,
        Report, Scene, UndefinedMaths,
    },
    sink::{ReportSink, StepResult},
};
use crate::{
    engine::{self, Engine, Problems, TO_THE_END},
    gpu::{DrawCall, DrawError, FailedCheck, Gpu, Pace},
};

/// A grade or a scan with more than this time left is cancelled when a newer request arrives.
const LONG: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Analyser {
    sent: AnalysisResults,
}

/// The question, if it is asked and is not the one that was answered last.
fn open<'a, Q: PartialEq, A>(question: &'a Option<Q>, last: &Option<Arc<Answered<Q, A>>>) -> Option<&'a Q> {
    question.as_ref().filter(|question| last.as_ref().is_none_or(|last| last.question != **question))
}

fn run<T>(
    engine: &Engine,
    scene: &Scene,
    job: impl FnOnce(&Gpu, &DrawCall) -> Result<T, DrawError>,
) -> Result<T, Problems> {
    let call = engine.draw_call(&scene.sketch, &scene.variant, scene.canvas, &scene.inputs)?;
    engine.run(&scene.sketch, |gpu| job(gpu, &call))
}

fn scan(engine: &Engine, scene: &Scene, pace: Pace) -> Vec<UndefinedMaths> {
    let found_undefined = run(engine, scene, |gpu, call| {
        let undefined = |finding: FailedCheck| UndefinedMaths {
            check: finding.check,
            warning: engine::undefined_maths(call, &finding, &scene.sketch),
        };
        Ok(gpu.scan(call, pace)?.into_iter().map(undefined).collect())
    });
    found_undefined.unwrap_or_default()
}

impl Analyser {
    pub fn is_about(&self, subject: &PictureKey) -> bool {
        self.sent.subject.as_ref() == Some(subject)
    }

    /// Answers every new question in one step. A playing shader sends a request each frame, and must still get its
    /// grade.
    pub fn step(&mut self, engine: &Engine, request: &Analysis, sink: &dyn ReportSink) -> StepResult {
        self.sent.switch_subject(&request.subject);
        let before = self.sent.clone();
        let mut send = |answer: AnalysisAnswer| {
            self.sent.note(answer.clone());
            sink.send(engine, Report::Found(request.subject.clone(), answer), None);
        };
        if let Some(question @ ProbeQuestion { scene, pixel }) = open(&request.probe, &before.probe) {
            let trace = engine.trace(&scene.sketch, scene.canvas, &scene.inputs, *pixel);
            send(AnalysisAnswer::Probe(Arc::new(Answered { question: question.clone(), answer: trace })));
        }
        if request.scan.is_none() && before.scan.is_some() {
            send(AnalysisAnswer::Scan(None));
        }
        for (index, (plot, last)) in request.plots.iter().zip(&before.plots).enumerate() {
            if let Some(question @ PlotQuestion { scene, pixel, axis }) = open(plot, last) {
                let samples = run(engine, scene, |gpu, call| gpu.line(call, *pixel, *axis, TO_THE_END));
                send(AnalysisAnswer::Plot(index, Arc::new(Answered { question: question.clone(), answer: samples })));
            }
        }
        // Long jobs are cancelled for a newer request, as when the pointer moves, and start again with that request.
        let gave_way = Cell::new(false);
        let pace = |left: Duration| {
            gave_way.set(sink.has_newer_request() && left > LONG);
            !gave_way.get()
        };
        if let Some(question @ GradeQuestion { task, sketch }) = open(&request.grade, &before.grade) {
            let verdict = task.grade(engine, sketch, &pace);
            if !gave_way.take() {
                send(AnalysisAnswer::Grade(Arc::new(Answered { question: question.clone(), answer: verdict })));
            }
        }
        if let Some(scene) = open(&request.scan, &before.scan) {
            let found_undefined = scan(engine, scene, &pace);
            if !gave_way.take() {
                send(AnalysisAnswer::Scan(Some(Arc::new(Answered {
                    question: scene.clone(),
                    answer: found_undefined,
                }))));
            }
        }
        StepResult::Done
    }
}
