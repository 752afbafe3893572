//! Lines up two changed copies of one text, whether its pieces are lines or tokens.

use crate::diagnostic::Span;

/// A line or a token, with the spacing and blank lines before it.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub lead: &'a str,
    pub body: &'a str,
}

pub fn joined(pieces: &[Piece]) -> String {
    pieces.iter().flat_map(|piece| [piece.lead, piece.body]).collect()
}

/// A range of the base's segments, and the range of one side's segments that replaces it.
#[derive(Clone)]
pub struct Hunk {
    pub base: Span,
    pub new: Span,
}

/// The three inputs of a merge: the common base, the amendment's side (`ours`) and the step's (`theirs`).
#[derive(Clone, Copy)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    /// The side that differs from the base. Where both do, the step's.
    pub fn changed(self) -> T
    where
        T: PartialEq,
    {
        if self.theirs == self.base { self.ours } else { self.theirs }
    }
}

pub type Pieces<'a> = Versions<&'a [Piece<'a>]>;

pub enum Region<'a> {
    /// At most one side changed it.
    Settled(String),
    Contested(Pieces<'a>),
}

/// One side's remaining hunks, and the index of its next segment.
struct Cursor<'a> {
    hunks: &'a [Hunk],
    at: usize,
}

/// Splits a three-way merge into regions, as diff3 does. `must_join` says whether two adjacent hunks, one from each
/// side, belong in one conflicting region.
pub fn regions<'a>(
    pieces: Pieces<'a>,
    ours: &[Hunk],
    theirs: &[Hunk],
    binds: impl Fn(&Hunk, &Hunk) -> bool,
) -> Vec<Region<'a>> {
    let (mut sides, mut done, mut found) = ([ours, theirs].map(|hunks| Cursor { hunks, at: 0 }), 0, Vec::new());
    loop {
        let first = |sides: &[Cursor; 2]| {
            let mut order = Vec::from_iter((0..2).filter(|&side| !sides[side].hunks.is_empty()));
            order.sort_by_key(|&side| (sides[side].hunks[0].base.start, sides[side].hunks[0].base.end));
            order
        };
        let start = first(&sides).first().map_or(pieces.base.len(), |&side| sides[side].hunks[0].base.start);
        let mut same = String::new();
        for base in &pieces.base[done..start] {
            let piece = Versions { base, ours: &pieces.ours[sides[0].at], theirs: &pieces.theirs[sides[1].at] };
            same.extend([piece.map(|piece| piece.lead).changed(), piece.map(|piece| piece.body).changed()]);
            sides.iter_mut().for_each(|side| side.at += 1);
        }
        found.push(Region::Settled(same));

        let (mut end, mut last) = (start, [None::<&Hunk>; 2]);
        let joins = |side: usize, hunk: &Hunk, end: usize, last: [Option<&Hunk>; 2]| {
            let touches = |other: &Hunk| {
                other.base.end == hunk.base.start
                    && (other.base == hunk.base || if side == 0 { binds(hunk, other) } else { binds(other, hunk) })
            };
            last.iter().all(Option::is_none) || hunk.base.start < end || last[1 - side].is_some_and(touches)
        };
        while let Some(side) = first(&sides).into_iter().find(|&side| joins(side, &sides[side].hunks[0], end, last)) {
            let hunks = sides[side].hunks;
            (end, last[side], sides[side].hunks) = (end.max(hunks[0].base.end), Some(&hunks[0]), &hunks[1..]);
        }
        let [our_span, their_span] = [0, 1].map(|side| {
            let at = sides[side].at;
            at..last[side].map_or(at + end - start, |hunk| hunk.new.end + end - hunk.base.end)
        });
        (done, sides[0].at, sides[1].at) = (end, our_span.end, their_span.end);
        let (ours, theirs) = (&pieces.ours[our_span], &pieces.theirs[their_span]);
        found.push(match last {
            [None, None] => return found,
            [_, None] => Region::Settled(joined(ours)),
            [None, _] => Region::Settled(joined(theirs)),
            _ => Region::Contested(Versions { base: &pieces.base[start..end], ours, theirs }),
        });
    }
}
