//! A line diff for the merge. It ignores whitespace, and gives each edited line a hunk of its own.

use super::regions::{MergeHunk, Segment};
use crate::{
    glsl,
    lesson::{LineChange, changes},
};

/// An old and a new line count as one edited line if this fraction of their tokens is the same.
const MIN_SIMILARITY: f32 = 0.5;
/// Pairing lines is quadratic, so it is skipped in a hunk with more (old, new) pairs than this.
const MOST_PAIRS: usize = 10_000;

/// The lines that are not blank.
pub fn segments(text: &str) -> Vec<Segment<'_>> {
    let (mut found, mut done, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let (start, body) = (at + line.len() - line.trim_start().len(), line.trim());
        if !body.is_empty() {
            found.push(Segment { leading: &text[done..start], body });
            done = start + body.len();
        }
        at += line.len();
    }
    found
}

pub fn hunks(base: &[Segment], new: &[Segment]) -> Vec<MergeHunk> {
    let non_blank = |segments: &[Segment]| -> String {
        segments
            .iter()
            .flat_map(|segment| [segment.leading.rsplit('\n').next().unwrap_or(""), segment.body, "\n"])
            .collect()
    };
    let (mut found, mut open) = (Vec::new(), MergeHunk { base: 0..0, new: 0..0 });
    for change in changes(&non_blank(base), &non_blank(new)).iter().map(|line| line.change).chain([LineChange::Same]) {
        match change {
            LineChange::Removed => open.base.end += 1,
            LineChange::Added => open.new.end += 1,
            LineChange::Same => {
                found.extend(split(&open, base, new));
                let (base, new) = (open.base.end + 1, open.new.end + 1);
                open = MergeHunk { base: base..base, new: new..new };
            }
        }
    }
    found
}

fn sorted_tokens<'a>(line: &Segment<'a>) -> Vec<&'a str> {
    let mut tokens = Vec::from_iter(glsl::tokens(line.body).map(|token| token.text));
    tokens.sort_unstable();
    tokens
}

fn similarity(old: &[&str], new: &[&str]) -> f32 {
    let (mut shared, mut rest) = (0, new);
    for token in old {
        rest = &rest[rest.partition_point(|other| other < token)..];
        if rest.first() == Some(token) {
            (shared, rest) = (shared + 1, &rest[1..]);
        }
    }
    2.0 * shared as f32 / (old.len() + new.len()).max(1) as f32
}

/// Splits a hunk into one hunk for each edited line, and hunks for the lines between those.
fn split(hunk: &MergeHunk, base: &[Segment], new: &[Segment]) -> Vec<MergeHunk> {
    if hunk.base.len().saturating_mul(hunk.new.len()) > MOST_PAIRS {
        return vec![hunk.clone()];
    }
    let [olds, news] =
        [&base[hunk.base.clone()], &new[hunk.new.clone()]].map(|lines| Vec::from_iter(lines.iter().map(sorted_tokens)));
    // Sequence alignment: `best[old][new]` is the highest total similarity that the lines from these two on can reach.
    let mut best = vec![vec![0.0_f32; news.len() + 1]; olds.len() + 1];
    for old in (0..olds.len()).rev() {
        for new in (0..news.len()).rev() {
            let own = similarity(&olds[old], &news[new]);
            let paired = if own >= MIN_SIMILARITY { own + best[old + 1][new + 1] } else { 0.0 };
            best[old][new] = paired.max(best[old + 1][new]).max(best[old][new + 1]);
        }
    }
    let (mut found, mut rest, mut old, mut new) = (Vec::new(), hunk.clone(), 0, 0);
    while old < olds.len() && new < news.len() {
        if best[old][new] == best[old + 1][new] {
            old += 1;
        } else if best[old][new] == best[old][new + 1] {
            new += 1;
        } else {
            let (from, to) = (hunk.base.start + old, hunk.new.start + new);
            found.push(MergeHunk { base: rest.base.start..from, new: rest.new.start..to });
            found.push(MergeHunk { base: from..from + 1, new: to..to + 1 });
            (rest.base.start, rest.new.start, old, new) = (from + 1, to + 1, old + 1, new + 1);
        }
    }
    found.push(rest);
    found.retain(|hunk| !hunk.base.is_empty() || !hunk.new.is_empty());
    found
}
