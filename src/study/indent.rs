//! What Tab and Shift+Tab do to the code. A selection is two byte offsets: where it began, and the caret.

use crate::diagnostic::Edit;

const SPACES: &str = "    ";

pub type Selection = [usize; 2];

/// Moves the selected lines in by one level. With nothing selected, it types up to the next tab stop.
pub fn indent(text: &str, selection: Selection) -> (String, Selection) {
    let unit = if text.lines().any(|line| line.starts_with('\t')) { "\t" } else { SPACES };
    if let [anchor, caret] = selection
        && anchor == caret
    {
        let column = text[line_start(text, caret)..caret].chars().count();
        let typed = &unit[column % unit.len()..];
        return (Edit::insert(caret, typed).applied_to(text), [caret + typed.len(); 2]);
    }
    let filled = lines(text, selection).filter(|(_, line)| !line.trim().is_empty());
    applied(text, selection, filled.map(|(start, _)| Edit::insert(start, unit)).collect())
}

/// Moves the selected lines, or the caret's, out by one level, as far as each can go.
pub fn outdent(text: &str, selection: Selection) -> (String, Selection) {
    let remove = |(start, line): (usize, &str)| {
        let spaces = line.bytes().take(SPACES.len()).take_while(|&byte| byte == b' ').count();
        let tab = usize::from(spaces < SPACES.len() && line[spaces..].starts_with('\t'));
        Edit::new(start..start + spaces + tab, "")
    };
    applied(text, selection, lines(text, selection).map(remove).collect())
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The lines that a selection touches, each with its offset. It does not touch a line at whose very start it ends.
fn lines(text: &str, [anchor, caret]: Selection) -> impl Iterator<Item = (usize, &str)> {
    let (first, end) = (line_start(text, anchor.min(caret)), anchor.max(caret));
    let placed = text[first..].split_inclusive('\n').scan(first, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line))
    });
    placed.take_while(move |&(start, _)| start == first || start < end)
}

fn applied(text: &str, selection: Selection, edits: Vec<Edit>) -> (String, Selection) {
    let moved = |at: usize| {
        let before = edits.iter().filter(|edit| edit.span.start < at);
        before.fold(at, |moved, edit| moved + edit.text.len() - (edit.span.end.min(at) - edit.span.start))
    };
    let selection = selection.map(moved);
    (Edit::apply_all(text, edits), selection)
}
