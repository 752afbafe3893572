//! Finds the parent of a diff: the nearest earlier step on which it applies and compiles.

use std::collections::HashMap;

use super::{
    ErrorCheck,
    draft::DraftStep,
    fence::Fence,
    fuzzy::{self, Fuzz, FuzzyPatch, bare_diff, is_ambiguous, without_comments},
};
use crate::{
    diagnostic::Diagnostic,
    lesson::patch::{RejectedHunk, needed_lines, without_whitespace},
};

/// The most steps that a diff is tried on. It bounds the time for a long article of diffs that do not apply.
const MAX_TRIES: usize = 200;
/// The most of those on which the result is compiled.
const MAX_COMPILES: usize = 12;

/// A diff applied to a candidate parent.
pub struct Placement {
    pub parent: usize,
    pub applied: FuzzyPatch,
    /// The first error of the new shader.
    pub error: Option<Diagnostic>,
}

/// An index from each line of code to the steps that have it. It is filled lazily, when a diff does not work on the
/// step before it.
#[derive(Default)]
pub struct ParentSearch {
    steps_with_line: HashMap<String, Vec<usize>>,
    indexed: usize,
}

/// A line's key in the index. A leading `+` or `-` is dropped, since in a diff it may be either a sign or code.
fn key(without_whitespace: &str) -> &str {
    without_whitespace.trim_start_matches(['+', '-'])
}

impl Placement {
    pub fn on(
        steps: &[DraftStep],
        parent: usize,
        diff: &str,
        loosest: Fuzz,
        error_in: ErrorCheck,
    ) -> Result<Self, Vec<RejectedHunk>> {
        let applied = fuzzy::apply(&steps[parent].code, diff, loosest)?;
        Ok(Self { parent, error: error_in(&applied.patched.text), applied })
    }

    /// Whether it compiles, or will once the next diffs have brought what it lacks.
    fn works(&self, following: &[&Fence], error_in: ErrorCheck) -> bool {
        let next = |code: &mut String, fence: &&Fence| {
            *code = fuzzy::apply(code, &fence.content, Fuzz::IgnoringComments).ok()?.patched.text;
            Some(error_in(code))
        };
        self.error.is_none()
            || following.iter().scan(self.applied.patched.text.clone(), next).any(|error| error.is_none())
    }
}

impl ParentSearch {
    /// Finds the diff's parent. If the result compiles on none, it takes the nearest on which the diff applies. The
    /// error says why it does not apply to the last step.
    pub fn place(
        &mut self,
        steps: &[DraftStep],
        diff: &str,
        following: &[&Fence],
        error_in: ErrorCheck,
    ) -> Result<Placement, Vec<RejectedHunk>> {
        let last = steps.len() - 1;
        let mut best = Placement::on(steps, last, diff, Fuzz::IgnoringComments, error_in);
        // A diff that matches the last step in two places does belong to it. Choosing an earlier step would be a guess.
        if best.as_ref().map_or_else(|rejections| is_ambiguous(rejections), |placed| placed.works(following, error_in))
        {
            return best;
        }
        let steps_with_line = self.candidate_parents(steps, diff);
        let on = |loosest: Fuzz| {
            let parents = steps_with_line.iter().rev().take(MAX_TRIES);
            let parents = parents.filter(move |&&parent| parent != last || loosest == Fuzz::WithGaps);
            parents.filter_map(move |&parent| Placement::on(steps, parent, diff, loosest, error_in).ok())
        };
        let with_gaps = on(Fuzz::WithGaps).take(MAX_COMPILES).filter(|placed| placed.applied.fuzz == Fuzz::WithGaps);
        for placed in on(Fuzz::IgnoringComments).take(MAX_COMPILES).chain(with_gaps) {
            if placed.error.is_none() {
                return Ok(placed);
            }
            best = best.or(Ok(placed));
        }
        best
    }

    /// The steps that have the diff's rarest line.
    fn candidate_parents(&mut self, steps: &[DraftStep], diff: &str) -> &[usize] {
        for (index, step) in steps.iter().enumerate().skip(self.indexed) {
            for line in step.code.lines().chain(without_comments(&step.code).lines()) {
                let steps_with_line = self.steps_with_line.entry(key(&without_whitespace(line)).into()).or_default();
                steps_with_line.extend((steps_with_line.last() != Some(&index)).then_some(index));
            }
        }
        self.indexed = steps.len();
        let steps_with_line = |line: &String| self.steps_with_line.get(key(line)).map_or(&[][..], Vec::as_slice);
        let needed = Some(needed_lines(&bare_diff(diff))).filter(|lines| !lines.is_empty());
        let needed = needed.unwrap_or_else(|| needed_lines(diff));
        needed.iter().map(steps_with_line).min_by_key(|steps_with_line| steps_with_line.len()).unwrap_or_default()
    }
}
