//! Finds the parent of a diff: the nearest earlier step on which it applies and compiles.

use std::collections::HashMap;

use super::{
    Judge,
    draft::DraftStep,
    fence::Fence,
    fitting::{self, Fit, Fitted, bare_diff, fits_twice, without_comments},
};
use crate::{
    diagnostic::Diagnostic,
    lesson::patch::{Misfit, needed_lines, squeezed},
};

/// The most steps that a diff is tried on. It bounds the time for a long article of diffs that do not apply.
const MAX_TRIES: usize = 200;
/// The most of those on which the result is compiled.
const MAX_COMPILES: usize = 12;

/// A diff applied to a candidate parent.
pub struct Placement {
    pub parent: usize,
    pub fitted: Fitted,
    /// The first error of the new shader.
    pub error: Option<Diagnostic>,
}

/// An index from each line of code to the steps that have it. It is filled lazily, when a diff does not work on the
/// step before it.
#[derive(Default)]
pub struct History {
    holders: HashMap<String, Vec<usize>>,
    indexed: usize,
}

/// A line's key in the index. A leading `+` or `-` is dropped, since in a diff it may be either a sign or code.
fn key(squeezed: &str) -> &str {
    squeezed.trim_start_matches(['+', '-'])
}

impl Placement {
    pub fn on(steps: &[DraftStep], parent: usize, diff: &str, loosest: Fit, judge: Judge) -> Result<Self, Vec<Misfit>> {
        let fitted = fitting::apply(&steps[parent].code, diff, loosest)?;
        Ok(Self { parent, error: judge(&fitted.patched.text), fitted })
    }

    /// Whether it compiles, or will once the next diffs have brought what it lacks.
    fn works(&self, following: &[&Fence], judge: Judge) -> bool {
        let next = |code: &mut String, fence: &&Fence| {
            *code = fitting::apply(code, &fence.content, Fit::ButForComments).ok()?.patched.text;
            Some(judge(code))
        };
        self.error.is_none()
            || following.iter().scan(self.fitted.patched.text.clone(), next).any(|error| error.is_none())
    }
}

impl History {
    /// Finds the diff's parent. If the result compiles on none, it takes the nearest on which the diff applies. The
    /// error says why it does not apply to the last step.
    pub fn place(
        &mut self,
        steps: &[DraftStep],
        diff: &str,
        following: &[&Fence],
        judge: Judge,
    ) -> Result<Placement, Vec<Misfit>> {
        let last = steps.len() - 1;
        let mut best = Placement::on(steps, last, diff, Fit::ButForComments, judge);
        // A diff that matches the last step in two places does belong to it. Choosing an earlier step would be a guess.
        if best.as_ref().map_or_else(|misfits| fits_twice(misfits), |placed| placed.works(following, judge)) {
            return best;
        }
        let holders = self.holders_of(steps, diff);
        let on = |loosest: Fit| {
            let parents = holders.iter().rev().take(MAX_TRIES);
            let parents = parents.filter(move |&&parent| parent != last || loosest == Fit::WithGaps);
            parents.filter_map(move |&parent| Placement::on(steps, parent, diff, loosest, judge).ok())
        };
        let with_gaps = on(Fit::WithGaps).take(MAX_COMPILES).filter(|placed| placed.fitted.fit == Fit::WithGaps);
        for placed in on(Fit::ButForComments).take(MAX_COMPILES).chain(with_gaps) {
            if placed.error.is_none() {
                return Ok(placed);
            }
            best = best.or(Ok(placed));
        }
        best
    }

    /// The steps that have the diff's rarest line.
    fn holders_of(&mut self, steps: &[DraftStep], diff: &str) -> &[usize] {
        for (index, step) in steps.iter().enumerate().skip(self.indexed) {
            for line in step.code.lines().chain(without_comments(&step.code).lines()) {
                let holders = self.holders.entry(key(&squeezed(line)).into()).or_default();
                holders.extend((holders.last() != Some(&index)).then_some(index));
            }
        }
        self.indexed = steps.len();
        let holders = |line: &String| self.holders.get(key(line)).map_or(&[][..], Vec::as_slice);
        let needed = Some(needed_lines(&bare_diff(diff))).filter(|lines| !lines.is_empty());
        let needed = needed.unwrap_or_else(|| needed_lines(diff));
        needed.iter().map(holders).min_by_key(|holders| holders.len()).unwrap_or_default()
    }
}
