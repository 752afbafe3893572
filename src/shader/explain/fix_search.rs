//! Compiles each proposed fix, and picks the one with the best outcome.

use web_time::Instant;

use super::info_log::{GlslangError, glslang_errors};
use crate::diagnostic::{Diagnostic, Edit, Span};

pub struct FixSearch<'a> {
    pub text: &'a str,
    pub reported: &'a GlslangError,
    /// The bytes of the statement around the error.
    pub statement: Span,
    /// glslang's other errors in the text.
    pub others: &'a [GlslangError],
    pub deadline: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FixOutcome {
    /// The error is gone, but its statement has another.
    Progress,
    /// The statement is valid, but there are more errors elsewhere than before.
    Moved,
    Fixed,
}

impl FixSearch<'_> {
    /// The first fix with the best outcome, and the errors that remain after it.
    pub fn best(&self, fixes: Vec<Diagnostic>) -> Option<(Diagnostic, Vec<GlslangError>)> {
        let mut best = None::<(FixOutcome, _, _)>;
        for (nth, problem) in fixes.into_iter().enumerate() {
            let Some(fix) = problem.fix.as_ref().filter(|_| nth == 0 || Instant::now() < self.deadline) else { break };
            let fixed = fix.applied_to(self.text);
            let Ok(rest) = glslang_errors(&fixed) else { continue };
            match self.outcome_of(fix, &fixed, &rest) {
                Some(FixOutcome::Fixed) => return Some((problem, rest)),
                Some(outcome) if best.as_ref().is_none_or(|best| outcome > best.0) => {
                    best = Some((outcome, problem, rest))
                }
                _ => {}
            }
        }
        best.map(|(_, problem, rest)| (problem, rest))
    }

    fn outcome_of(&self, fix: &Edit, fixed: &str, rest: &[GlslangError]) -> Option<FixOutcome> {
        let reported = self.reported;
        let moved = |offset: usize| {
            if offset < fix.span.start { offset } else { (offset.max(fix.span.end) + fix.text.len()) - fix.span.len() }
        };
        let start = fix.span.start.min(self.statement.start);
        let place = moved(reported.span.start);
        let stops_early =
            |other: &GlslangError| other.is_syntax() && (other.span.start < start || (other.at_end && reported.at_end));
        if rest.iter().any(stops_early) {
            return None;
        }
        let within = start..=moved(self.statement.end).saturating_sub(1).max(start);
        let left: Vec<_> = rest.iter().filter(|other| within.contains(&other.span.start)).collect();
        if left.is_empty() {
            // A syntax error hides all errors after it, so new ones do not count against its fix.
            let was_cut = reported.is_syntax() || self.others.iter().any(GlslangError::is_syntax);
            return Some(if was_cut || rest.len() <= self.others.len() {
                FixOutcome::Fixed
            } else {
                FixOutcome::Moved
            });
        }
        let is_progress = if reported.is_syntax() && !reported.is_stray() {
            // The next statement may lack its `;` too.
            let is_below =
                |other: &GlslangError| fixed.get(place..other.span.start).is_some_and(|gap| gap.contains('\n'));
            let is_far = |other: &GlslangError| {
                fix.text == ";" && fixed.get(place..other.span.start).is_some_and(|gap| gap.contains('='))
            };
            left.iter().all(|other| {
                !other.is_syntax() || other.is_stray() && other.span.start > place || is_below(other) || is_far(other)
            })
        } else {
            let is_other = |other: &&GlslangError| {
                other.span.start > place
                    || ((&other.subject, &other.reason) != (&reported.subject, &reported.reason) && !other.is_syntax())
            };
            let before = self.others.iter().filter(|other| self.statement.contains(&other.span.start)).count();
            left.iter().all(is_other) && (reported.is_unknown_name() || reported.is_stray() || left.len() <= before)
        };
        is_progress.then_some(FixOutcome::Progress)
    }
}
