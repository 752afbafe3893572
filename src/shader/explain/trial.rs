//! Compiles each proposed fix, and picks the one with the best outcome.

use web_time::Instant;

use super::complaint::{Complaint, complaints};
use crate::diagnostic::{Diagnostic, Edit, Span};

pub struct Trial<'a> {
    pub text: &'a str,
    pub complaint: &'a Complaint,
    /// The bytes of the statement around the error.
    pub statement: Span,
    /// glslang's other errors in the text.
    pub others: &'a [Complaint],
    pub deadline: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    /// The error is gone, but its statement has another.
    Progress,
    /// The statement is valid, but there are more errors elsewhere than before.
    Moved,
    Mended,
}

impl Trial<'_> {
    /// The first fix with the best outcome, and the errors that remain after it.
    pub fn best(&self, fixes: Vec<Diagnostic>) -> Option<(Diagnostic, Vec<Complaint>)> {
        let mut best = None::<(Verdict, _, _)>;
        for (nth, problem) in fixes.into_iter().enumerate() {
            let Some(fix) = problem.fix.as_ref().filter(|_| nth == 0 || Instant::now() < self.deadline) else { break };
            let mended = fix.applied_to(self.text);
            let Ok(rest) = complaints(&mended) else { continue };
            match self.judge(fix, &mended, &rest) {
                Some(Verdict::Mended) => return Some((problem, rest)),
                Some(verdict) if best.as_ref().is_none_or(|best| verdict > best.0) => {
                    best = Some((verdict, problem, rest))
                }
                _ => {}
            }
        }
        best.map(|(_, problem, rest)| (problem, rest))
    }

    fn judge(&self, fix: &Edit, mended: &str, rest: &[Complaint]) -> Option<Verdict> {
        let complaint = self.complaint;
        let moved = |offset: usize| {
            if offset < fix.span.start { offset } else { (offset.max(fix.span.end) + fix.text.len()) - fix.span.len() }
        };
        let start = fix.span.start.min(self.statement.start);
        let place = moved(complaint.span.start);
        let stops_early =
            |other: &Complaint| other.is_syntax() && (other.span.start < start || (other.at_end && complaint.at_end));
        if rest.iter().any(stops_early) {
            return None;
        }
        let within = start..=moved(self.statement.end).saturating_sub(1).max(start);
        let left: Vec<_> = rest.iter().filter(|other| within.contains(&other.span.start)).collect();
        if left.is_empty() {
            // A syntax error hides all errors after it, so new ones do not count against its fix.
            let was_cut = complaint.is_syntax() || self.others.iter().any(Complaint::is_syntax);
            return Some(if was_cut || rest.len() <= self.others.len() { Verdict::Mended } else { Verdict::Moved });
        }
        let is_progress = if complaint.is_syntax() && !complaint.is_stray() {
            // The next statement may lack its `;` too.
            let is_below =
                |other: &Complaint| mended.get(place..other.span.start).is_some_and(|gap| gap.contains('\n'));
            let is_far = |other: &Complaint| {
                fix.text == ";" && mended.get(place..other.span.start).is_some_and(|gap| gap.contains('='))
            };
            left.iter().all(|other| {
                !other.is_syntax() || other.is_stray() && other.span.start > place || is_below(other) || is_far(other)
            })
        } else {
            let is_other = |other: &&Complaint| {
                other.span.start > place
                    || ((&other.subject, &other.reason) != (&complaint.subject, &complaint.reason)
                        && !other.is_syntax())
            };
            let before = self.others.iter().filter(|other| self.statement.contains(&other.span.start)).count();
            left.iter().all(is_other) && (complaint.is_unknown_name() || complaint.is_stray() || left.len() <= before)
        };
        is_progress.then_some(Verdict::Progress)
    }
}
