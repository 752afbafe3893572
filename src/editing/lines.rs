//! Commands on whole lines: comment, move, copy, delete, and Home.

use super::{Direction, Selection, applied, brackets, indentation, line_start, lines, replaced, whole_lines};
use crate::diagnostic::Edit;

/// Comments the lines out, unless all are comments already.
pub fn toggle_comment(text: &str, selection: Selection) -> (String, Selection) {
    let filled = Vec::from_iter(lines(text, selection).filter(|(_, line)| !line.trim().is_empty()));
    let depth = |start: usize| indentation(text, start).len();
    let Some(column) = filled.iter().map(|&(start, _)| depth(start)).min() else {
        return replaced(text, selection[1]..selection[1], "// ");
    };
    let uncomment = |&(start, line): &(usize, &str)| {
        let (at, rest) = (start + depth(start), line[depth(start)..].strip_prefix("//")?);
        Some(Edit::new(at..at + 2 + usize::from(rest.starts_with(' ')), ""))
    };
    let comment = || filled.iter().map(|(start, _)| Edit::insert(start + column, "// ")).collect();
    applied(text, selection, filled.iter().map(uncomment).collect::<Option<_>>().unwrap_or_else(comment))
}

pub fn moved(text: &str, selection: Selection, direction: Direction) -> (String, Selection) {
    let own = whole_lines(text, selection);
    let (first, second) = match direction {
        Direction::Up if own.start > 0 => (line_start(text, own.start - 1)..own.start - 1, own),
        Direction::Down if own.end < text.len() => (own.clone(), whole_lines(text, [own.end + 1; 2])),
        _ => return (text.into(), selection),
    };
    let swapped = format!("{}\n{}", &text[second.clone()], &text[first.clone()]);
    let moved = |at: usize| {
        if direction == Direction::Up { at - first.len() - 1 } else { (at + second.len() + 1).min(text.len()) }
    };
    (Edit::new(first.start..second.end, swapped).applied_to(text), selection.map(moved))
}

/// Duplicates the selected lines. The selection ends up on the copy in that direction.
pub fn copied(text: &str, selection: Selection, direction: Direction) -> (String, Selection) {
    let own = whole_lines(text, selection);
    let shift = if direction == Direction::Down { own.len() + 1 } else { 0 };
    (Edit::insert(own.start, format!("{}\n", &text[own])).applied_to(text), selection.map(|at| at + shift))
}

pub fn deleted(text: &str, selection: Selection) -> (String, Selection) {
    let own = whole_lines(text, selection);
    replaced(text, if own.end < text.len() { own.start..own.end + 1 } else { own.start.saturating_sub(1)..own.end }, "")
}

pub fn open(text: &str, [_, caret]: Selection, direction: Direction) -> (String, Selection) {
    let (line, spaces) = (whole_lines(text, [caret; 2]), indentation(text, caret));
    match direction {
        Direction::Down => brackets::new_line(text, [line.end; 2]),
        Direction::Up => {
            (Edit::insert(line.start, format!("{spaces}\n")).applied_to(text), [line.start + spaces.len(); 2])
        }
    }
}

pub fn home(text: &str, [anchor, caret]: Selection, selects: bool) -> Selection {
    let start = line_start(text, caret);
    let first_letter = start + indentation(text, caret).len();
    let caret = if caret == first_letter { start } else { first_letter };
    [if selects { anchor } else { caret }, caret]
}
