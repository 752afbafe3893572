//! A three-way merge of shaders: by lines, and by tokens where both sides change a line.

mod lines;
mod regions;
mod tokens;

use std::collections::{HashMap, HashSet};

pub use regions::Versions;
use regions::{MergeHunk, MergeRegion, Segment, SegmentVersions, joined, regions};

use crate::{glsl, lesson::patch::without_whitespace};

const MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

/// The result of a failed merge: a `Conflict` without its step and pass.
#[derive(Default)]
pub struct MergeConflict {
    pub ours: String,
    pub theirs: String,
    pub merged: String,
    pub reason: String,
}

impl MergeConflict {
    fn add(&mut self, ours: &[Segment], theirs: &[Segment]) {
        let ([open, middle, close], ours, theirs) = (MARKERS, joined(ours), joined(theirs));
        // A blank line that both sides have above them is no part of the conflict.
        let blank = usize::from(ours.starts_with("\n\n") && theirs.starts_with("\n\n"));
        let (above, ours, theirs) = (&ours[..blank], &ours[blank..], &theirs[blank..]);
        self.merged += &format!("{above}\n{open} amendment{ours}\n{middle}{theirs}\n{close} step");
        for (all, lines) in [(&mut self.ours, ours), (&mut self.theirs, theirs)] {
            if !lines.is_empty() {
                all.extend([if all.is_empty() { "" } else { "...\n" }, lines.trim_start_matches('\n'), "\n"]);
            }
        }
    }

    fn finished(self, reason: String) -> Self {
        Self { merged: without_leading_newline(&self.merged), reason, ..self }
    }

    /// A conflict for a merge that succeeded but gave an unusable shader. It sets that shader (`made`) against the
    /// step's old one (`had`). If they are equal, the cause is in another pass, and the `blamed` line (from 1) is
    /// marked.
    pub fn between(made: &str, had: &str, blamed: Option<usize>, reason: String) -> Self {
        let above = blamed.map(|line| had.lines().take(line - 1).filter(|line| !line.trim().is_empty()).count());
        let [made, had] = [made, had].map(with_leading_newline);
        let [made, had] = [&made, &had].map(|text| lines::segments(text));
        let mut hunks = lines::hunks(&had, &made);
        if hunks.is_empty() {
            hunks.extend(above.filter(|&at| at < had.len()).map(|at| MergeHunk { base: at..at + 1, new: at..at }));
        }
        let (mut merge_conflict, mut done) = (Self::default(), 0);
        for run in hunks.chunk_by(|above, below| above.base.end == below.base.start) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            merge_conflict.merged += &joined(&had[done..first.base.start]);
            merge_conflict.add(&made[first.new.start..last.new.end], &had[first.base.start..last.base.end]);
            done = last.base.end;
        }
        merge_conflict.merged += &joined(&had[done..]);
        merge_conflict.finished(reason)
    }
}

/// The first line, from 1, that starts with a conflict marker.
pub fn marker_line(text: &str) -> Option<usize> {
    let is_marker = |line: &str| line.starts_with(MARKERS[0]) || line.starts_with(MARKERS[2]);
    text.lines().position(is_marker).map(|index| index + 1)
}

/// Each segment includes the newline before it, so the first line needs one too in order to be moved.
fn with_leading_newline(text: &str) -> String {
    format!("\n{text}")
}

fn without_leading_newline(text: &str) -> String {
    format!("{}\n", text.strip_prefix('\n').unwrap_or(text))
}

pub fn merge(texts: Versions<&str>) -> Result<String, MergeConflict> {
    if texts.base == texts.ours || texts.base == texts.theirs {
        return Ok(texts.changed().into());
    }
    let texts = texts.map(with_leading_newline);
    let all = texts.as_ref().map(|text| lines::segments(text));
    let (ours, theirs) = (lines::hunks(&all.base, &all.ours), lines::hunks(&all.base, &all.theirs));
    let must_join = |ours: &MergeHunk, theirs: &MergeHunk| {
        add_the_same(&all.ours[ours.new.clone()], &all.theirs[theirs.new.clone()])
    };
    let (mut result, mut is_clean) = (MergeConflict::default(), true);
    for region in regions(all.as_ref().map(Vec::as_slice), &ours, &theirs, must_join) {
        match region {
            MergeRegion::Resolved(text) => result.merged += &text,
            MergeRegion::Conflicting(lines) => match resolve(lines) {
                Some(text) => result.merged += &text,
                None => {
                    result.add(lines.ours, lines.theirs);
                    is_clean = false;
                }
            },
        }
    }
    let result = result.finished("both change the same code".into());
    if is_clean { Ok(result.merged) } else { Err(result) }
}

fn resolve(lines: SegmentVersions) -> Option<String> {
    let Versions { base, ours, theirs } = lines;
    if includes(base, theirs, ours) {
        Some(joined(theirs))
    } else if includes(base, ours, theirs) {
        Some(joined(ours))
    } else if base.is_empty() {
        both_added(ours, theirs)
    } else {
        tokens::merge(lines.map(joined).as_ref().map(String::as_str))
    }
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// Whether the change from `base` to `whole` contains the change from `base` to `part`, as when a step is split in two.
fn includes(base: &[Segment], whole: &[Segment], part: &[Segment]) -> bool {
    let keys = |lines: &[Segment]| Vec::from_iter(lines.iter().map(|line| without_whitespace(line.body)));
    let (base, whole, part) = (keys(base), keys(whole), keys(part));
    let line_deltas = |lines: &[String]| {
        let mut line_deltas = HashMap::<String, isize>::new();
        lines.iter().for_each(|line| *line_deltas.entry(line.clone()).or_default() += 1);
        base.iter().for_each(|line| *line_deltas.entry(line.clone()).or_default() -= 1);
        line_deltas
    };
    let (of_whole, of_part) = (line_deltas(&whole), line_deltas(&part));
    let is_shared = |(line, delta): (&String, &isize)| of_whole.get(line).unwrap_or(&0) * delta.signum() >= delta.abs();
    // A plain deletion does not count as contained in a replacement of the same line.
    let adds = of_part.iter().any(|(line, delta)| *delta > 0 && has_words(line));
    let both_remove = of_whole.values().all(|delta| *delta <= 0) && of_part.values().any(|delta| *delta < 0);
    whole == part || (of_part.iter().all(is_shared) && (adds || both_remove))
}

/// The lines that are not nested inside brackets opened by these same lines.
fn outer_lines(lines: &[Segment]) -> HashSet<String> {
    let (mut depth, mut found) = (0, HashSet::new());
    for line in lines {
        found.extend((depth <= 0 && has_words(line.body)).then(|| without_whitespace(line.body)));
        depth += glsl::tokens(line.body).map(|token| token.nesting()).sum::<isize>();
    }
    found
}

/// Whether both sides add the same statement, which would run twice if both were kept.
fn add_the_same(ours: &[Segment], theirs: &[Segment]) -> bool {
    !outer_lines(ours).is_disjoint(&outer_lines(theirs))
}

/// Joins lines that both sides insert at one place. The amendment's go first where the syntax allows, as its step comes
/// first.
fn both_added(ours: &[Segment], theirs: &[Segment]) -> Option<String> {
    let continues =
        |text: &str| glsl::code_tokens(text).first().is_some_and(|token| matches!(token.text, "}" | "else"));
    let is_finished = |text: &str| glsl::code_tokens(text).last().is_none_or(|token| ";{}".contains(token.text));
    let is_doubled = add_the_same(ours, theirs);
    let (ours, theirs) = (joined(ours), joined(theirs));
    let [first, second] = if continues(&theirs) || !is_finished(&ours) { [theirs, ours] } else { [ours, theirs] };
    (!is_doubled && is_finished(&first) && !continues(&second)).then(|| first + &second)
}
