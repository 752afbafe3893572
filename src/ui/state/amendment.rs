//! An author's change to a lesson, until it is saved. The host plans it, a worker compiles it, and the host saves it.

use std::sync::Arc;

use crate::{
    authoring::{self, Amendment, CompileCheck, Refusal, Resolution},
    engine::Sketch,
    lesson::Lesson,
    study::Study,
};

#[derive(Clone)]
pub struct PendingAmendment {
    pub amendments: Vec<Amendment>,
    pub resolutions: Vec<Resolution>,
    /// The id of the step to show afterwards.
    pub then_show: String,
    /// The edited code that this change saves. Its draft, and the step's typed text, are dropped once it is saved.
    pub taken: Option<Arc<Sketch>>,
}

#[derive(Clone)]
pub struct PlannedAmendment {
    pub amending: PendingAmendment,
    /// The lesson's key. `known` is its file's text before the change, and `text` is that after it.
    pub lesson: String,
    pub known: Arc<str>,
    pub text: String,
    pub compile_checks: Vec<CompileCheck>,
}

impl PendingAmendment {
    pub fn new(amendments: Vec<Amendment>, then_show: String) -> Self {
        Self { amendments, resolutions: Vec::new(), then_show, taken: None }
    }

    pub fn taking_edits(study: &Study, amendments: Vec<Amendment>, then_show: String) -> Self {
        Self { taken: Some(study.page().sketch.clone()), ..Self::new(amendments, then_show) }
    }

    pub fn plan(&self, key: &str, lesson: &Lesson) -> Result<PlannedAmendment, Refusal> {
        let text = authoring::amend(lesson, &self.amendments, &self.resolutions)?;
        let compile_checks = authoring::compile_checks(lesson, &self.amendments, &text)?;
        Ok(PlannedAmendment {
            amending: self.clone(),
            lesson: key.into(),
            known: lesson.source.text().clone(),
            text,
            compile_checks,
        })
    }
}
