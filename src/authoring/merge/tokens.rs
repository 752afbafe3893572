//! Merges two changes to the same lines, where they change different tokens.

use super::regions::{Hunk, Piece, Region, Versions, joined, regions};
use crate::{glsl, lesson::difference};

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut done = 0;
    let piece = |token: glsl::Token| {
        let piece = Piece { lead: &text[done..token.start], body: &text[token.span()] };
        done = token.end();
        piece
    };
    glsl::tokens(text).map(piece).collect()
}

fn bodies<'a>(pieces: &[Piece<'a>]) -> Vec<&'a str> {
    pieces.iter().map(|piece| piece.body).collect()
}

/// The token diff. `None` if the side keeps less than half of the base, since the tokens that match then do so by
/// chance.
fn hunks(base: &[Piece], new: &[Piece]) -> Option<Vec<Hunk>> {
    let runs = difference(&bodies(base), &bodies(new)).into_iter().filter(|run| !run.is_equal);
    let hunks = Vec::from_iter(runs.map(|run| Hunk { base: run.old, new: run.new }));
    (2 * hunks.iter().map(|hunk| hunk.base.len()).sum::<usize>() <= base.len()).then_some(hunks)
}

pub fn merge(texts: Versions<&str>) -> Option<String> {
    let pieces = texts.map(pieces);
    let (ours, theirs) = (hunks(&pieces.base, &pieces.ours)?, hunks(&pieces.base, &pieces.theirs)?);
    // Adjacent edits conflict: replacing `a` by `a + b` while the other side appends `* 2.0` gives what neither meant.
    let is_swap = |hunk: &Hunk| hunk.base.len() == 1 && hunk.new.len() == 1;
    let binds = |ours: &Hunk, theirs: &Hunk| !is_swap(ours) && !is_swap(theirs);
    let settle = |region| match region {
        Region::Settled(text) => Some(text),
        Region::Contested(Versions { ours, theirs, .. }) => (bodies(ours) == bodies(theirs)).then(|| joined(theirs)),
    };
    regions(pieces.as_ref().map(Vec::as_slice), &ours, &theirs, binds).into_iter().map(settle).collect()
}
