//! Aligns two edited copies of one text for a three-way merge, whether its segments are lines or tokens.

use crate::diagnostic::Span;

/// A line or a token, with the spacing and blank lines before it.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub leading: &'a str,
    pub body: &'a str,
}

pub fn joined(segments: &[Segment]) -> String {
    segments.iter().flat_map(|segment| [segment.leading, segment.body]).collect()
}

/// A range of the base's segments, and the range of one side's segments that replaces it.
#[derive(Clone)]
pub struct MergeHunk {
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

pub type SegmentVersions<'a> = Versions<&'a [Segment<'a>]>;

pub enum MergeRegion<'a> {
    /// At most one side changed it.
    Resolved(String),
    Conflicting(SegmentVersions<'a>),
}

/// One side's remaining hunks, and the index of its next segment.
struct Cursor<'a> {
    hunks: &'a [MergeHunk],
    at: usize,
}

/// Splits a three-way merge into regions, as diff3 does. `must_join` says whether two adjacent hunks, one from each
/// side, belong in one conflicting region.
pub fn regions<'a>(
    segments: SegmentVersions<'a>,
    ours: &[MergeHunk],
    theirs: &[MergeHunk],
    must_join: impl Fn(&MergeHunk, &MergeHunk) -> bool,
) -> Vec<MergeRegion<'a>> {
    let (mut sides, mut done, mut found) = ([ours, theirs].map(|hunks| Cursor { hunks, at: 0 }), 0, Vec::new());
    loop {
        let first = |sides: &[Cursor; 2]| {
            let mut order = Vec::from_iter((0..2).filter(|&side| !sides[side].hunks.is_empty()));
            order.sort_by_key(|&side| (sides[side].hunks[0].base.start, sides[side].hunks[0].base.end));
            order
        };
        let start = first(&sides).first().map_or(segments.base.len(), |&side| sides[side].hunks[0].base.start);
        let mut same = String::new();
        for base in &segments.base[done..start] {
            let segment = Versions { base, ours: &segments.ours[sides[0].at], theirs: &segments.theirs[sides[1].at] };
            same.extend([
                segment.map(|segment| segment.leading).changed(),
                segment.map(|segment| segment.body).changed(),
            ]);
            sides.iter_mut().for_each(|side| side.at += 1);
        }
        found.push(MergeRegion::Resolved(same));

        let (mut end, mut last) = (start, [None::<&MergeHunk>; 2]);
        let joins = |side: usize, hunk: &MergeHunk, end: usize, last: [Option<&MergeHunk>; 2]| {
            let touches = |other: &MergeHunk| {
                other.base.end == hunk.base.start
                    && (other.base == hunk.base
                        || if side == 0 { must_join(hunk, other) } else { must_join(other, hunk) })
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
        let (ours, theirs) = (&segments.ours[our_span], &segments.theirs[their_span]);
        found.push(match last {
            [None, None] => return found,
            [_, None] => MergeRegion::Resolved(joined(ours)),
            [None, _] => MergeRegion::Resolved(joined(theirs)),
            _ => MergeRegion::Conflicting(Versions { base: &segments.base[start..end], ours, theirs }),
        });
    }
}
