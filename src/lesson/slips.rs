//! Slips: the known wrong changes of a step, which name an exercise's mistakes and are a prediction's other choices.

use std::sync::Arc;

use super::{
    Step,
    format::{SlipFile, StepFile},
    load::rejection_problems,
    patch,
};
use crate::{
    diagnostic::{Diagnostic, Span},
    project::{self, Part},
};

#[derive(Clone, Debug)]
pub struct Slip {
    /// Markdown for whoever makes it.
    pub text: String,
    /// The name of the part that it changes, and that part's code after the change.
    pub pass: String,
    pub code: Arc<str>,
    /// Its diff, as it is written, and where that stands in the lesson file.
    pub diff: String,
    pub span: Span,
}

impl Slip {
    /// Like an answer, a slip replaces one pass and has the step's other passes and channels.
    pub fn parts(&self, step: &Step) -> Vec<Part> {
        let mut parts = step.parts();
        parts.iter_mut().filter(|part| part.name == self.pass).for_each(|part| part.code = self.code.clone());
        parts
    }
}

/// Applies each slip's diff to the parent. `file` is the lesson's text.
pub(super) fn build(
    written: &[SlipFile],
    step: &Step,
    parent: &Step,
    file: &str,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Slip> {
    let parts = if written.is_empty() { Vec::new() } else { step.starting_parts(parent) };
    let built = |slip: &SlipFile| -> Result<Slip, Vec<Diagnostic>> {
        let name = slip.pass.as_ref().map_or(&step.focus, |pass| pass.get_ref());
        let part = parts.iter().find(|part| project::is_called(&part.name, name)).ok_or_else(|| {
            let problem = Diagnostic::error(format!("this step has no pass `{name}`"));
            let problem = problem.at(slip.pass.as_ref().unwrap_or(&slip.diff).span());
            problem.choose_from(name, parts.iter().map(|part| &*part.name))
        })?;
        let patched = patch::apply(&part.code, slip.diff.get_ref()).map_err(|rejections| {
            let problems = rejection_problems(&rejections, &slip.diff, file, &format!("step `{}`", parent.id));
            let hinted =
                |problem: Diagnostic| problem.hint("a slip changes the step's parent, not the step's own shader");
            Vec::from_iter(problems.into_iter().map(hinted))
        })?;
        let (text, pass, diff) = (slip.text.clone(), part.name.clone(), slip.diff.get_ref().clone());
        Ok(Slip { text, pass, code: patched.text.into(), diff, span: slip.diff.span() })
    };
    written.iter().filter_map(|slip| built(slip).map_err(|found| problems.extend(found)).ok()).collect()
}

/// The error for keys of exercises and predictions that cannot be combined.
pub(super) fn misuse(step: &StepFile, has_parent: bool) -> Option<Diagnostic> {
    let exercise = step.exercise.as_ref().map(|exercise| exercise.get_ref());
    let is_open = exercise.is_some_and(|exercise| exercise.open);
    let (message, hint) = if !has_parent && (step.predict || !step.slips.is_empty()) {
        ("the first step can have no slips and no prediction", "put a step with the starting code before it")
    } else if step.predict && exercise.is_some() {
        (
            "a step cannot be both a prediction and an exercise",
            "keep one: a prediction shows the diff that an exercise asks for",
        )
    } else if step.predict && step.slips.is_empty() {
        (
            "a prediction needs slips, whose pictures are the other choices",
            "add a `[[steps.slips]]` with `diff` and `text`",
        )
    } else if step.question.is_some() && !step.predict {
        ("`question` belongs to a prediction", "add `predict = true`, or write an exercise's `task`")
    } else if is_open && (!step.slips.is_empty() || exercise.is_some_and(|exercise| !exercise.compare.is_empty())) {
        ("an open exercise has no goal, so it can have no slips and no `compare`", "remove them, or remove `open`")
    } else {
        return None;
    };
    Some(Diagnostic::error(message).at(step.id.span()).hint(hint))
}
