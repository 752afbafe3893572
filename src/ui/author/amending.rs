//! A change to a lesson on its way to the file. The host plans it, a worker compiles it, and the host saves it.

use std::sync::Arc;

use crate::{
    authoring::{self, Amendment, CompileCheck, Refusal, Resolution},
    engine::Sketch,
    lesson::Lesson,
    study::Study,
};

#[derive(Clone)]
pub struct Amending {
    pub amendments: Vec<Amendment>,
    pub resolutions: Vec<Resolution>,
    /// The id of the step to show afterwards.
    pub then_show: String,
    /// The code on screen that it takes into the lesson, along with the typed words. Both are dropped once it is saved.
    pub taken: Option<Arc<Sketch>>,
}

#[derive(Clone)]
pub struct Planned {
    pub amending: Amending,
    /// The lesson's key, and its file as it is and as it is to be.
    pub lesson: String,
    pub known: Arc<str>,
    pub text: String,
    pub compile_checks: Vec<CompileCheck>,
}

impl Amending {
    pub fn new(amendments: Vec<Amendment>, then_show: String) -> Self {
        Self { amendments, resolutions: Vec::new(), then_show, taken: None }
    }

    pub fn taking_edits(study: &Study, amendments: Vec<Amendment>, then_show: String) -> Self {
        Self { taken: Some(study.page().sketch.clone()), ..Self::new(amendments, then_show) }
    }

    pub fn plan(&self, key: &str, lesson: &Lesson) -> Result<Planned, Refusal> {
        let text = authoring::amend(lesson, &self.amendments, &self.resolutions)?;
        let compile_checks = authoring::compile_checks(lesson, &self.amendments, &text)?;
        Ok(Planned {
            amending: self.clone(),
            lesson: key.into(),
            known: lesson.source.text().clone(),
            text,
            compile_checks,
        })
    }
}
