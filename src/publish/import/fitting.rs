//! Applies an article's diff with some fuzz, since authors edit comments and skip lines when they quote code.

use crate::{
    glsl::{self, Kind},
    lesson::patch::{self, LineFrom, Misfit, Patched, Reason, squeezed},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// It applies as a lesson's `diff` does.
    Exact,
    ButForComments,
    /// It applies if its blank lines are read as `...`.
    WithGaps,
}

pub struct Fitted {
    pub patched: Patched,
    pub fit: Fit,
}

/// Applies a diff with as little fuzz as works, up to `loosest`. The error is that of the exact attempt.
pub fn apply(code: &str, diff: &str, loosest: Fit) -> Result<Fitted, Vec<Misfit>> {
    let misfits = match patch::apply(code, diff) {
        Ok(patched) => return Ok(Fitted { patched, fit: Fit::Exact }),
        Err(misfits) if loosest == Fit::Exact || fits_twice(&misfits) => return Err(misfits),
        Err(misfits) => misfits,
    };
    let bare = bare_diff(diff);
    let with_gaps = || (loosest == Fit::WithGaps).then(|| but_for_comments(code, &gaps(diff, &bare)))?;
    let fitted = but_for_comments(code, &bare).map(|patched| Fitted { patched, fit: Fit::ButForComments });
    fitted.or_else(|| Some(Fitted { patched: with_gaps()?, fit: Fit::WithGaps })).ok_or(misfits)
}

pub fn fits_twice(misfits: &[Misfit]) -> bool {
    misfits.iter().all(|misfit| matches!(misfit.reason, Reason::Twice(_)))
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
    let is_kept = |line: &str| is_added(line) || matches!(&*squeezed(line), "//..." | "/*...*/");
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
fn but_for_comments(code: &str, bare_diff: &str) -> Option<Patched> {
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
    let is_sound = squeezed(&without_comments(&text)) == squeezed(&without_comments(&bare.text));
    is_sound.then_some(Patched { text, lines: bare.lines })
}
