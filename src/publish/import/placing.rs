//! Decides whether a fence is a step, and what its shader and its parent are.

use std::sync::Arc;

use super::{
    Judge,
    draft::{Draft, GIVE_START, NO_PARENT},
    fence::{Fence, looks_whole},
    fitting::{self, Fit},
    history::{History, Placement},
    softened,
};
use crate::{
    diagnostic::{Diagnostic, Span, line_of},
    lesson::patch::{self, LineFrom},
    publish::{marker::StepMarker, prose},
};

pub struct Placed {
    pub code: Arc<str>,
    pub parent: Option<usize>,
    pub diff: Option<String>,
}

/// What happens to shaders that look whole and do not compile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Faulty {
    StayInProse,
    BecomeSteps,
}

pub struct Placer<'a> {
    faulty: Faulty,
    judge: Judge<'a>,
    history: History,
}

const STAYS: &str = "it stays in the prose: mend the article and import it again, or add the step by hand";

fn whole(draft: &Draft, code: &str, from: Option<usize>) -> Placed {
    Placed { code: code.into(), parent: from.or(draft.steps.len().checked_sub(1)), diff: None }
}

fn changed(Placement { parent, fitted, .. }: Placement, fence: &Fence) -> Placed {
    // A diff that fits only loosely is written anew.
    let diff = (fitted.fit == Fit::Exact).then(|| fence.content.clone());
    Placed { code: fitted.patched.text.into(), parent: Some(parent), diff }
}

impl<'a> Placer<'a> {
    pub fn new(judge: Judge<'a>, faulty: Faulty) -> Self {
        Self { faulty, judge, history: History::default() }
    }

    /// Places a fence that a marker comment declares to be a step, even if it does not compile.
    pub fn marked(
        &mut self,
        draft: &mut Draft,
        fence: Option<&Fence>,
        marker: &StepMarker,
        from: Option<usize>,
        span: &Span,
        is_ours: bool,
    ) -> Option<Placed> {
        match fence {
            Some(fence) if fence.is_called_diff() || (!is_ours && fence.has_signed_lines()) => {
                // A diff that `export` wrote applies exactly, to the step that `from` names or else to the one before.
                let exact =
                    |parent: usize| Placement::on(&draft.steps, parent, &fence.content, Fit::Exact, &|_| None).ok();
                let parent = from.or(draft.steps.len().checked_sub(1)).filter(|_| is_ours && !fence.only_adds());
                parent.and_then(exact).map(|found| changed(found, fence)).or_else(|| self.diff(draft, fence, from, &[]))
            }
            Some(fence) => {
                let exact = marker.code.as_ref().filter(|exact| prose::fence_content(exact) == fence.content);
                Some(whole(draft, exact.unwrap_or(&fence.content), from))
            }
            None if draft.steps.is_empty() => {
                let warning = Diagnostic::warning("the first step needs a whole shader").at(span.clone());
                draft.warnings.push(warning.hint("put its fence right below this comment"));
                None
            }
            None => Some(whole(draft, &draft.steps[from.unwrap_or(draft.steps.len() - 1)].code, from)),
        }
    }

    /// Places a fence without a marker, if it is a whole shader or a diff. `following` has the next few fences.
    pub fn unmarked(&mut self, draft: &mut Draft, fence: &Fence, following: &[&Fence]) -> Option<Placed> {
        if fence.is_kept_in_prose() {
            return None;
        }
        let verdict = (!fence.is_called_diff() && looks_whole(&fence.content)).then(|| (self.judge)(&fence.content));
        match verdict {
            Some(None) => Some(whole(draft, &fence.content, None)),
            _ if fence.is_called_diff() || fence.has_signed_lines() => self.diff(draft, fence, None, following),
            Some(Some(error)) => {
                let place = fence.place_of(error.span.as_ref());
                // A faulty shader is still a step if the article goes on to change it.
                let changes_it = |next: &&Fence| {
                    next.is_called_diff() && fitting::apply(&fence.content, &next.content, Fit::ButForComments).is_ok()
                };
                if self.faulty == Faulty::BecomeSteps || following.first().is_some_and(changes_it) {
                    draft.warnings.push(softened(error, "this step does not compile: ").at(place));
                    return Some(whole(draft, &fence.content, None));
                }
                let warning = softened(error, "this shader does not compile, so it stays in the prose: ").at(place);
                draft.warnings.push(warning.hint("to make it a step as it is, put `<!-- step -->` above its fence"));
                None
            }
            None => None,
        }
    }

    fn diff(&mut self, draft: &mut Draft, fence: &Fence, from: Option<usize>, following: &[&Fence]) -> Option<Placed> {
        if let Some(code) = (draft.steps.is_empty() || fence.only_adds()).then(|| fence.new_side())
            && looks_whole(&code)
            && (self.judge)(&code).is_none()
        {
            return Some(whole(draft, &code, from));
        }
        let Some(last) = draft.steps.len().checked_sub(1) else {
            draft.warnings.push(Diagnostic::warning(NO_PARENT).at(fence.line_span(0)).hint(GIVE_START));
            return None;
        };
        let placed = match from {
            Some(from) => Placement::on(&draft.steps, from, &fence.content, Fit::WithGaps, self.judge),
            None => self.history.place(&draft.steps, &fence.content, following, self.judge),
        };
        match placed {
            Ok(placement) => {
                self.warn_about(draft, fence, &placement);
                Some(changed(placement, fence))
            }
            Err(misfits) => {
                let parent = format!("step `{}`", draft.steps[from.unwrap_or(last)].id);
                let warn = |misfit: &patch::Misfit| {
                    softened(misfit.describe(&parent), "").at(fence.line_span(misfit.line)).hint(STAYS)
                };
                draft.warnings.extend(misfits.iter().map(warn));
                None
            }
        }
    }

    /// Warns of a fuzzy match or a compile error. The error is shown at its line of the diff or, if the diff broke
    /// other code, at its first line.
    fn warn_about(&self, draft: &mut Draft, fence: &Fence, Placement { parent, fitted, error }: &Placement) {
        let (parent, patched) = (&draft.steps[*parent], &fitted.patched);
        if fitted.fit == Fit::WithGaps {
            let message = format!("this diff fits step `{}` only if its blank lines skip code", parent.id);
            let hint = "it is taken that way: check the step, or write `...` where lines are skipped";
            draft.warnings.push(Diagnostic::warning(message).at(fence.line_span(0)).hint(hint));
        }
        let Some(error) = error else { return };
        let line = error.span.as_ref().map_or(0, |span| line_of(&patched.text, span.start) - 1);
        let line = match patched.lines.get(line) {
            Some(LineFrom::Diff { line, .. }) => *line,
            _ if (self.judge)(&parent.code).is_some() => return,
            _ => 0,
        };
        draft.warnings.push(softened(error.clone(), "this step does not compile: ").at(fence.line_span(line)));
    }
}
