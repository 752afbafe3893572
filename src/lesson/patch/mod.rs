//! Applies a diff as articles print it: no line numbers, loose spacing, `...` for skipped lines.
//! A diff must fit in exactly one way; a place is never guessed.

mod hunk;
mod indent;

use std::collections::HashMap;

pub(super) use hunk::looks_like_markup;
use hunk::{Hunk, HunkLineKind};

use crate::diagnostic::Diagnostic;

/// Where a line of the result came from. Lines count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFrom {
    Old(usize),
    /// A line of the diff, whose code begins `skipped` bytes after its `+`.
    Diff {
        line: usize,
        skipped: usize,
    },
}

#[derive(Debug)]
pub struct Patched {
    pub text: String,
    pub lines: Vec<LineFrom>,
}

/// A line of the shader, for a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote {
    /// From 1.
    pub line: usize,
    pub text: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reason {
    Nowhere {
        nearest: Option<Quote>,
    },
    /// The line is in the shader, but not right after the hunk's line before it.
    Apart {
        found: Quote,
    },
    /// The hunk matches in two places. Each has its line number, and the text of the line above it.
    Twice([Quote; 2]),
    OutOfOrder,
    NoContext,
    NoChange,
}

#[derive(Debug, PartialEq, Eq)]
pub struct RejectedHunk {
    /// The line of the diff, from 0.
    pub line: usize,
    pub reason: Reason,
}

impl RejectedHunk {
    /// The problem in words. `parent` names the shader that was to be changed.
    pub fn describe(&self, parent: &str) -> Diagnostic {
        let (message, hint) = match &self.reason {
            Reason::Nowhere { nearest } => (
                format!("this hunk fits nowhere in {parent}"),
                match nearest {
                    Some(Quote { line, text }) => format!("the nearest is its line {line}: `{text}`"),
                    None => "copy the lines as they stand in the shader".into(),
                },
            ),
            Reason::Apart { found: Quote { line, text } } => (
                format!("this hunk fits nowhere in {parent}"),
                format!(
                    "the nearest is its line {line}: `{text}`, which does not follow the line above; write `...` for skipped lines"
                ),
            ),
            Reason::Twice([first, second]) => (
                format!("this hunk fits twice in {parent}: at its line {} and at its line {}", first.line, second.line),
                format!(
                    "add a context line: the one place follows `{}`, and the other follows `{}`",
                    first.text, second.text
                ),
            ),
            Reason::OutOfOrder => (
                format!("this hunk fits {parent} only above the hunk before it"),
                "put the hunks in the order of the shader's lines".into(),
            ),
            Reason::NoContext => (
                format!("nothing says where these lines go in {parent}"),
                "add a context line: the line of the shader before or after them".into(),
            ),
            Reason::NoChange => {
                ("this diff changes nothing".into(), "start added lines with `+` and removed lines with `-`".into())
            }
        };
        Diagnostic::error(message).hint(hint)
    }
}

/// A line without any whitespace, which is how lines are compared.
pub fn without_whitespace(line: &str) -> String {
    line.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '\u{200B}' | '\u{FEFF}')).collect()
}

/// The lines, without whitespace, that a shader must have for the diff to apply. In the shader they may start with a
/// `+` or `-`.
pub fn needed_lines(diff: &str) -> Vec<String> {
    hunk::parse(diff, &|_| false).iter().flat_map(Hunk::anchors).map(|line| line.key.clone()).collect()
}

struct KeyedLine {
    /// Its index among all the lines.
    index: usize,
    /// Its text without whitespace.
    key: String,
}

/// The shader that is being changed.
struct OldShader<'a> {
    lines: Vec<&'a str>,
    /// The lines that are not blank.
    non_blank: &'a [KeyedLine],
    /// For each of their keys, its indices in `non_blank`.
    index: HashMap<&'a str, Vec<usize>>,
}

impl OldShader<'_> {
    fn quote(&self, at: usize) -> Quote {
        let index = self.non_blank[at].index;
        Quote { line: index + 1, text: self.lines[index].trim().to_owned() }
    }

    /// How many of the hunk's old lines match from `start` on.
    fn matching(&self, hunk: &Hunk, start: usize) -> usize {
        hunk.anchors().zip(&self.non_blank[start..]).take_while(|(line, old)| line.key == old.key).count()
    }

    fn places(&self, hunk: &Hunk) -> Vec<usize> {
        let found = hunk.anchors().map(|line| self.index.get(&*line.key).map_or(&[][..], Vec::as_slice));
        let Some((above, rarest)) = found.enumerate().min_by_key(|(_, places)| places.len()) else {
            // A hunk without anchors can be placed only by git's line number, or in an empty shader.
            let line =
                hunk.stated_line.or(self.non_blank.is_empty().then_some(0)).filter(|&line| line <= self.lines.len());
            return Vec::from_iter(line.map(|line| self.non_blank.partition_point(|old| old.index < line)));
        };
        let (starts, length) = (rarest.iter().filter_map(|at| at.checked_sub(above)), hunk.anchors().count());
        let mut places: Vec<_> = starts.filter(|&start| self.matching(hunk, start) == length).collect();
        // If the hunk matches in several places, git's line number decides.
        let stated = hunk.stated_line.map(|line| line + hunk.blanks_above());
        let is_stated = |start: &usize| stated == Some(self.non_blank[*start].index);
        if places.iter().any(is_stated) {
            places.retain(is_stated);
        }
        places
    }

    /// The line at which a hunk placed at `start` begins. Blank lines that it shows above its first anchor belong to it.
    fn first_line(&self, hunk: &Hunk, start: usize) -> usize {
        if hunk.anchors().next().is_none() {
            return hunk.stated_line.unwrap_or(0);
        }
        let above = self.lines[..self.non_blank[start].index].iter().rev().take(hunk.blanks_above());
        self.non_blank[start].index - above.take_while(|line| line.trim().is_empty()).count()
    }

    /// The error for a hunk that matches nowhere. It blames the first line that fails at the longest partial match.
    fn nowhere(&self, hunk: &Hunk) -> RejectedHunk {
        let best =
            (0..self.non_blank.len()).map(|start| (self.matching(hunk, start), start)).max_by_key(|found| found.0);
        let (matched, start) = best.unwrap_or((0, 0));
        let Some(line) = hunk.anchors().nth(matched) else {
            return RejectedHunk { line: hunk.first_line(), reason: Reason::NoContext };
        };
        if let Some(places) = self.index.get(&*line.key) {
            let found = places.iter().find(|&&at| at > start).unwrap_or(&places[0]);
            return RejectedHunk { line: line.number, reason: Reason::Apart { found: self.quote(*found) } };
        }
        let similarity = |index: &usize| (strsim::sorensen_dice(&line.key, &self.non_blank[*index].key) * 1e6) as u32;
        let nearest = (0..self.non_blank.len()).rev().max_by_key(similarity);
        RejectedHunk { line: line.number, reason: Reason::Nowhere { nearest: nearest.map(|index| self.quote(index)) } }
    }

    /// The one position of each hunk, as an index into `non_blank`.
    fn place(&self, hunks: &[Hunk]) -> Result<Vec<usize>, Vec<RejectedHunk>> {
        let rejection = |hunk: &Hunk, reason| RejectedHunk { line: hunk.first_line(), reason };
        let places: Vec<_> = hunks.iter().map(|hunk| self.places(hunk)).collect();
        let unplaced = hunks.iter().zip(&places).filter(|(_, places)| places.is_empty());
        let rejections: Vec<_> = unplaced.map(|(hunk, _)| self.nowhere(hunk)).collect();
        if !rejections.is_empty() {
            return Err(rejections);
        }
        // Place every hunk as early as possible, then as late as possible. The diff is unambiguous exactly when both
        // agree.
        let (mut earliest, mut free) = (Vec::new(), 0);
        for (hunk, places) in hunks.iter().zip(&places) {
            let start = *places
                .iter()
                .find(|&&start| start >= free)
                .ok_or_else(|| vec![rejection(hunk, Reason::OutOfOrder)])?;
            earliest.push(start);
            free = start + hunk.anchors().count();
        }
        let (mut rejections, mut limit) = (Vec::new(), self.non_blank.len());
        for ((hunk, places), &first) in hunks.iter().zip(&places).zip(&earliest).rev() {
            let length = hunk.anchors().count();
            limit = places.iter().copied().rfind(|start| start + length <= limit).unwrap_or(first);
            if limit != first && hunk.changes() {
                let above =
                    |start: usize| start.checked_sub(1).map_or("the start".into(), |above| self.quote(above).text);
                rejections.push(rejection(
                    hunk,
                    Reason::Twice([first, limit].map(|at| Quote { text: above(at), ..self.quote(at) })),
                ));
            }
        }
        rejections.reverse();
        if rejections.is_empty() { Ok(earliest) } else { Err(rejections) }
    }
}

pub fn apply(code: &str, diff: &str) -> Result<Patched, Vec<RejectedHunk>> {
    let lines: Vec<_> = code.lines().collect();
    let keys = lines.iter().map(|line| without_whitespace(line));
    let non_blank: Vec<_> =
        keys.enumerate().filter(|(_, key)| !key.is_empty()).map(|(index, key)| KeyedLine { index, key }).collect();
    let mut old = OldShader { lines, non_blank: &non_blank, index: HashMap::new() };
    non_blank.iter().enumerate().for_each(|(at, line)| old.index.entry(&line.key).or_default().push(at));
    let hunks = hunk::parse(diff, &|key| old.index.contains_key(key));
    if !hunks.iter().any(Hunk::changes) {
        return Err(vec![RejectedHunk { line: 0, reason: Reason::NoChange }]);
    }
    let places = old.place(&hunks)?;

    let mut reindenter = indent::Reindenter::new(&old.lines);
    for (hunk, start) in hunks.iter().zip(places) {
        let mut anchors = old.non_blank[start..].iter().map(|line| line.index).peekable();
        reindenter.keep_until(old.first_line(hunk, start));
        for (index, line) in hunk.lines.iter().enumerate() {
            if line.line_kind == HunkLineKind::Added {
                // A replacement goes where the removed line stood, below any blank lines.
                let next = || hunk.lines[index..].iter().find(|line| line.line_kind != HunkLineKind::Added);
                if index > 0
                    && hunk.lines[index - 1].line_kind == HunkLineKind::Context
                    && next().is_some_and(|next| next.line_kind == HunkLineKind::Removed && next.is_anchor())
                    && let Some(&anchor) = anchors.peek()
                {
                    reindenter.keep_until(anchor);
                }
                reindenter.add(line);
            } else if line.is_anchor() {
                reindenter.keep_until(anchors.next().unwrap_or_default());
                reindenter.pass(line.line_kind);
            } else if reindenter.at_blank() {
                reindenter.pass(line.line_kind);
            }
        }
    }
    Ok(reindenter.finish())
}
