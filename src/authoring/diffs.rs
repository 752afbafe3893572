//! Writes the shortest diff that applies: each hunk gets just enough context to match in only one place.

use std::collections::HashSet;

use crate::{
    diagnostic::Span,
    lesson::{
        DiffLine, LineChange, changes, near_changes,
        patch::{self, without_whitespace},
        shown_lines,
    },
};

/// A hunk that is still not unique with this much context may be placed by the hunks around it.
const MOST_CONTEXT: usize = 8;

/// How closely a diff's result must match the shader that is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Equal except for trailing whitespace, so that code which an author typed keeps its layout.
    Exact,
    /// Equal except for any whitespace. For merged code, which the patcher indents better than the merge does.
    Loose,
}

pub fn significant_lines(text: &str) -> Vec<String> {
    text.lines().map(without_whitespace).filter(|line| !line.is_empty()).collect()
}

impl Strictness {
    pub fn matches(self, a: &str, b: &str) -> bool {
        match self {
            Self::Exact => a.trim_end().lines().map(str::trim_end).eq(b.trim_end().lines().map(str::trim_end)),
            Self::Loose => significant_lines(a) == significant_lines(b),
        }
    }
}

/// A diff that is known to apply, and the shader that results.
pub struct VerifiedDiff {
    pub diff: String,
    pub code: String,
}

pub fn verified(old: &str, diff: String, new: &str, strictness: Strictness) -> Option<VerifiedDiff> {
    let code = patch::apply(old, &diff).ok()?.text;
    strictness.matches(&code, new).then_some(VerifiedDiff { diff, code })
}

/// A diff from `old` to `new`. It keeps the context lines and the indentation of the `earlier` diff that it replaces,
/// which may be empty.
pub fn write(old: &str, new: &str, strictness: Strictness, earlier: &str) -> Option<VerifiedDiff> {
    let lines = with_respaced_lines(old, new);
    let short = with_earlier_context(needed_context(&lines), &lines, earlier);
    let longer = [2, 2 * MOST_CONTEXT, lines.len()].into_iter().map(|context| near_changes(&lines, context));
    let mut changed = earlier.lines().filter(|line| line.starts_with(['+', '-']) && line.len() > 1).peekable();
    let is_indented = changed.peek().is_some() && changed.all(|line| line[1..].starts_with("  "));
    let to_text = |shown: Vec<bool>| {
        let unindented = (!is_indented).then(|| shown_lines(&dedented(&lines, &shown), &shown));
        unindented.into_iter().chain([shown_lines(&lines, &shown)])
    };
    [short].into_iter().chain(longer).flat_map(to_text).find_map(|diff| verified(old, diff, new, strictness))
}

/// Extends each hunk over the adjacent lines that were context in the `earlier` diff.
fn with_earlier_context(mut shown: Vec<bool>, lines: &[DiffLine], earlier: &str) -> Vec<bool> {
    let context: HashSet<_> =
        earlier.lines().filter(|line| !line.starts_with(['+', '-'])).map(without_whitespace).collect();
    let was_context = |index: usize| context.contains(&without_whitespace(&lines[index].text));
    for index in 1..shown.len() {
        shown[index] |= shown[index - 1] && was_context(index);
    }
    for index in (1..shown.len()).rev() {
        shown[index - 1] |= shown[index] && was_context(index - 1);
    }
    shown
}

/// The line diff, in which a line whose inner spacing changes is removed and added. As context it would keep its old
/// spacing.
fn with_respaced_lines(old: &str, new: &str) -> Vec<DiffLine> {
    let (mut old_lines, mut found) = (old.lines(), Vec::new());
    for line in changes(old, &format!("{}\n", new.trim_end())) {
        let before = if line.change == LineChange::Added { None } else { old_lines.next() };
        match before.filter(|before| before.trim() != line.text.trim()) {
            Some(before) => {
                found.push(DiffLine { change: LineChange::Removed, text: before.into(), ..line.clone() });
                found.push(DiffLine { change: LineChange::Added, ..line });
            }
            None => found.push(line),
        }
    }
    found
}

fn needed_context(lines: &[DiffLine]) -> Vec<bool> {
    let is_anchor = |index: &usize| lines[*index].change != LineChange::Added && !lines[*index].text.trim().is_empty();
    let anchors = Vec::from_iter((0..lines.len()).filter(is_anchor));
    let keys = Vec::from_iter(anchors.iter().map(|&index| without_whitespace(&lines[index].text)));
    // A lone brace may be unique, and tells a reader nothing.
    let is_unique = |run: &Span| {
        let own = &keys[run.clone()];
        own.iter().any(|key| key.contains(char::is_alphanumeric))
            && keys.windows(own.len()).filter(|other| *other == own).take(2).count() == 1
    };
    let (mut shown, mut start) = (vec![false; lines.len()], 0);
    for run in lines.chunk_by(|a, b| (a.change == LineChange::Same) == (b.change == LineChange::Same)) {
        let end = start + run.len();
        if run[0].change != LineChange::Same {
            let [first, last] = [start, end].map(|edge| anchors.partition_point(|&anchor| anchor < edge));
            let widened = |above: usize, below: usize| first.saturating_sub(above)..(last + below).min(keys.len());
            let mut choices =
                (0..=MOST_CONTEXT).flat_map(|all| (0..=all).map(move |below| widened(all - below, below)));
            let own = &anchors[choices.find(is_unique).unwrap_or(widened(1, 1))];
            shown[own.first().map_or(start, |&at| at.min(start))..own.last().map_or(end, |&at| end.max(at + 1))]
                .fill(true);
        }
        start = end;
    }
    // `...` is no shorter than the one line that it would skip.
    for index in 2..shown.len() {
        shown[index - 1] |= shown[index - 2] && shown[index];
    }
    shown
}

/// Removes the indentation that all the shown lines have in common.
fn dedented(lines: &[DiffLine], shown: &[bool]) -> Vec<DiffLine> {
    let non_blank = lines.iter().zip(shown).filter(|(line, shown)| **shown && !line.text.trim().is_empty());
    let widths = non_blank.map(|(line, _)| line.text.len() - line.text.trim_start_matches([' ', '\t']).len());
    let width = widths.min().unwrap_or(0);
    lines.iter().map(|line| DiffLine { text: line.text.get(width..).unwrap_or("").into(), ..line.clone() }).collect()
}
