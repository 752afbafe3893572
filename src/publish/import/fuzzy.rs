//! Applies an article's diff with some fuzz, since authors edit comments and skip lines when they quote code.

use crate::{
    glsl::{self, Kind},
    lesson::patch::{self, LineFrom, Patched, Reason, RejectedHunk, without_whitespace},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fuzz {
    /// It applies as a lesson's `diff` does.
    Exact,
    IgnoringComments,
    /// It applies if its blank lines are read as `...`.
    WithGaps,
}

pub struct FuzzyPatch {
    pub patched: Patched,
    pub fuzz: Fuzz,
}

/// Applies a diff with as little fuzz as works, up to `loosest`. The error is that of the exact attempt.
pub fn apply(code: &str, diff: &str, loosest: Fuzz) -> Result<FuzzyPatch, Vec<RejectedHunk>> {
    let rejections = match patch::apply(code, diff) {
        Ok(patched) => return Ok(FuzzyPatch { patched, fuzz: Fuzz::Exact }),
        Err(rejections) if loosest == Fuzz::Exact || is_ambiguous(&rejections) => return Err(rejections),
        Err(rejections) => rejections,
    };
    let bare = bare_diff(diff);
    let with_gaps = || (loosest == Fuzz::WithGaps).then(|| apply_ignoring_comments(code, &gaps(diff, &bare)))?;
    let applied =
        apply_ignoring_comments(code, &bare).map(|patched| FuzzyPatch { patched, fuzz: Fuzz::IgnoringComments });
    applied.or_else(|| Some(FuzzyPatch { patched: with_gaps()?, fuzz: Fuzz::WithGaps })).ok_or(rejections)
}

pub fn is_ambiguous(rejections: &[RejectedHunk]) -> bool {
    rejections.iter().all(|rejection| matches!(rejection.reason, Reason::Twice(_)))
}

/// Removes comments, and keeps the line numbers.
pub fn without_comments(code: &str) -> String {
    let (mut bare, mut done) = (String::new(), 0);
    for comment in glsl::tokens(code).filter(|token| token.kind == Kind::Comment) {
        bare += &code[done..comment.start];
        bare.extend(comment.text.matches('\n').chain([" "]));
        done = comment.end();
    }
    bare + &code[done..]
}

fn is_added(line: &str) -> bool {
    line.trim_start().starts_with('+')
}

/// The diff without comments in its context and removed lines.
pub fn bare_diff(diff: &str) -> String {
    let is_kept = |line: &str| is_added(line) || matches!(&*without_whitespace(line), "//..." | "/*...*/");
    let bare = without_comments(diff);
    diff.lines().zip(bare.lines()).flat_map(|(line, bare)| [if is_kept(line) { line } else { bare }, "\n"]).collect()
}

/// The diff with `...` in place of each blank line between two lines of the old shader.
fn gaps(diff: &str, bare: &str) -> String {
    let mut lines = Vec::from_iter(bare.lines());
    let (mut has_anchor, mut blank) = (false, None);
    for (index, (written, line)) in diff.lines().zip(bare.lines()).enumerate() {
        if written.trim().is_empty() {
            blank = Some(index);
        } else if is_added(line) {
            blank = None;
        } else if matches!(line.trim(), "..." | "…") {
            has_anchor = false;
        } else if !matches!(line.trim(), "" | "-") {
            if let Some(blank) = blank.take().filter(|_| has_anchor) {
                lines[blank] = "...";
            }
            has_anchor = true;
        }
    }
    lines.join("\n")
}

/// Applies a diff while ignoring comments. The result keeps the shader's own.
fn apply_ignoring_comments(code: &str, bare_diff: &str) -> Option<Patched> {
    let bare = patch::apply(&without_comments(code), bare_diff).ok()?;
    let (old, mut text) = (Vec::from_iter(code.lines()), String::new());
    for (line, from) in bare.text.lines().zip(&bare.lines) {
        match *from {
            LineFrom::Old(index) if line.is_empty() => text += old[index],
            LineFrom::Old(index) => text.extend([&line[..line.len() - line.trim_start().len()], old[index].trim()]),
            LineFrom::Diff { .. } => text += line,
        }
        text.push('\n');
    }
    // A change that cuts through a comment of several lines would turn code into comment, or the reverse.
    let is_sound = without_whitespace(&without_comments(&text)) == without_whitespace(&without_comments(&bare.text));
    is_sound.then_some(Patched { text, lines: bare.lines })
}
