//! Merges two changes to the same lines, where they change different tokens.

use super::regions::{MergeHunk, MergeRegion, Segment, Versions, joined, regions};
use crate::{glsl, lesson::difference};

fn segments(text: &str) -> Vec<Segment<'_>> {
    let mut done = 0;
    let segment = |token: glsl::Token| {
        let segment = Segment { leading: &text[done..token.start], body: &text[token.span()] };
        done = token.end();
        segment
    };
    glsl::tokens(text).map(segment).collect()
}

fn bodies<'a>(segments: &[Segment<'a>]) -> Vec<&'a str> {
    segments.iter().map(|segment| segment.body).collect()
}

/// The token diff. `None` if the side keeps less than half of the base, since the tokens that match then do so by
/// chance.
fn hunks(base: &[Segment], new: &[Segment]) -> Option<Vec<MergeHunk>> {
    let runs = difference(&bodies(base), &bodies(new)).into_iter().filter(|run| !run.is_equal);
    let hunks = Vec::from_iter(runs.map(|run| MergeHunk { base: run.old, new: run.new }));
    (2 * hunks.iter().map(|hunk| hunk.base.len()).sum::<usize>() <= base.len()).then_some(hunks)
}

pub fn merge(texts: Versions<&str>) -> Option<String> {
    let segments = texts.map(segments);
    let (ours, theirs) = (hunks(&segments.base, &segments.ours)?, hunks(&segments.base, &segments.theirs)?);
    // Adjacent edits conflict: replacing `a` by `a + b` while the other side appends `* 2.0` gives what neither meant.
    let is_swap = |hunk: &MergeHunk| hunk.base.len() == 1 && hunk.new.len() == 1;
    let must_join = |ours: &MergeHunk, theirs: &MergeHunk| !is_swap(ours) && !is_swap(theirs);
    let resolve = |region| match region {
        MergeRegion::Resolved(text) => Some(text),
        MergeRegion::Conflicting(Versions { ours, theirs, .. }) => {
            (bodies(ours) == bodies(theirs)).then(|| joined(theirs))
        }
    };
    regions(segments.as_ref().map(Vec::as_slice), &ours, &theirs, must_join).into_iter().map(resolve).collect()
}
