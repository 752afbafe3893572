//! Decides whether a fence is a step, and what its shader and its parent are.

use std::sync::Arc;

use super::{
    ErrorCheck, as_warning,
    draft::{GIVE_START, LessonDraft, NO_PARENT},
    fence::{Fence, looks_whole},
    fuzzy::{self, Fuzz},
    parent_search::{ParentSearch, Placement},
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
    error_in: ErrorCheck<'a>,
    parent_search: ParentSearch,
}

const STAYS: &str = "it stays in the prose: fix the article and import it again, or add the step by hand";

fn whole(draft: &LessonDraft, code: &str, from: Option<usize>) -> Placed {
    Placed { code: code.into(), parent: from.or(draft.steps.len().checked_sub(1)), diff: None }
}

fn changed(Placement { parent, applied, .. }: Placement, fence: &Fence) -> Placed {
    // A diff that fits only loosely is written anew.
    let diff = (applied.fuzz == Fuzz::Exact).then(|| fence.content.clone());
    Placed { code: applied.patched.text.into(), parent: Some(parent), diff }
}

impl<'a> Placer<'a> {
    pub fn new(error_in: ErrorCheck<'a>, faulty: Faulty) -> Self {
        Self { faulty, error_in, parent_search: ParentSearch::default() }
    }

    /// Places a fence that a marker comment declares to be a step, even if it does not compile.
    pub fn marked(
        &mut self,
        draft: &mut LessonDraft,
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
                    |parent: usize| Placement::on(&draft.steps, parent, &fence.content, Fuzz::Exact, &|_| None).ok();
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
    pub fn unmarked(&mut self, draft: &mut LessonDraft, fence: &Fence, following: &[&Fence]) -> Option<Placed> {
        if fence.is_kept_in_prose() {
            return None;
        }
        let verdict = (!fence.is_called_diff() && looks_whole(&fence.content)).then(|| (self.error_in)(&fence.content));
        match verdict {
            Some(None) => Some(whole(draft, &fence.content, None)),
            _ if fence.is_called_diff() || fence.has_signed_lines() => self.diff(draft, fence, None, following),
            Some(Some(error)) => {
                let place = fence.place_of(error.span.as_ref());
                // A faulty shader is still a step if the article goes on to change it.
                let changes_it = |next: &&Fence| {
                    next.is_called_diff() && fuzzy::apply(&fence.content, &next.content, Fuzz::IgnoringComments).is_ok()
                };
                if self.faulty == Faulty::BecomeSteps || following.first().is_some_and(changes_it) {
                    draft.warnings.push(as_warning(error, "this step does not compile: ").at(place));
                    return Some(whole(draft, &fence.content, None));
                }
                let warning = as_warning(error, "this shader does not compile, so it stays in the prose: ").at(place);
                draft.warnings.push(warning.hint("to make it a step as it is, put `<!-- step -->` above its fence"));
                None
            }
            None => None,
        }
    }

    fn diff(
        &mut self,
        draft: &mut LessonDraft,
        fence: &Fence,
        from: Option<usize>,
        following: &[&Fence],
    ) -> Option<Placed> {
        if let Some(code) = (draft.steps.is_empty() || fence.only_adds()).then(|| fence.new_side())
            && looks_whole(&code)
            && (self.error_in)(&code).is_none()
        {
            return Some(whole(draft, &code, from));
        }
        let Some(last) = draft.steps.len().checked_sub(1) else {
            draft.warnings.push(Diagnostic::warning(NO_PARENT).at(fence.line_span(0)).hint(GIVE_START));
            return None;
        };
        let placed = match from {
            Some(from) => Placement::on(&draft.steps, from, &fence.content, Fuzz::WithGaps, self.error_in),
            None => self.parent_search.place(&draft.steps, &fence.content, following, self.error_in),
        };
        match placed {
            Ok(placement) => {
                self.warn_about(draft, fence, &placement);
                Some(changed(placement, fence))
            }
            Err(rejections) => {
                let parent = format!("step `{}`", draft.steps[from.unwrap_or(last)].id);
                let warn = |rejection: &patch::RejectedHunk| {
                    as_warning(rejection.describe(&parent), "").at(fence.line_span(rejection.line)).hint(STAYS)
                };
                draft.warnings.extend(rejections.iter().map(warn));
                None
            }
        }
    }

    /// Warns of a fuzzy match or a compile error. The error is shown at its line of the diff or, if the diff broke
    /// other code, at its first line.
    fn warn_about(&self, draft: &mut LessonDraft, fence: &Fence, Placement { parent, applied, error }: &Placement) {
        let (parent, patched) = (&draft.steps[*parent], &applied.patched);
        if applied.fuzz == Fuzz::WithGaps {
            let message = format!("this diff fits step `{}` only if its blank lines skip code", parent.id);
            let hint = "it is taken that way: check the step, or write `...` where lines are skipped";
            draft.warnings.push(Diagnostic::warning(message).at(fence.line_span(0)).hint(hint));
        }
        let Some(error) = error else { return };
        let line = error.span.as_ref().map_or(0, |span| line_of(&patched.text, span.start) - 1);
        let line = match patched.lines.get(line) {
            Some(LineFrom::Diff { line, .. }) => *line,
            _ if (self.error_in)(&parent.code).is_some() => return,
            _ => 0,
        };
        draft.warnings.push(as_warning(error.clone(), "this step does not compile: ").at(fence.line_span(line)));
    }
}
