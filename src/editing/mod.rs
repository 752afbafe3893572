//! What the editor does to code, as pure functions of a text and a selection. This layer knows no window.

pub mod brackets;
pub mod completion;
pub mod help;
mod indent;
mod lines;
pub mod rename;
pub mod search;
pub mod sliders;

use crate::diagnostic::{Edit, Span};

/// Two byte offsets: the anchor and the caret.
pub type Selection = [usize; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// What a key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditCommand {
    Type(char),
    NewLine,
    /// A new line above or below, wherever in its line the caret is.
    OpenLine(Direction),
    Backspace,
    Indent,
    /// Indents whole lines, also with nothing selected.
    IndentLines,
    Outdent,
    ToggleComment,
    MoveLines(Direction),
    CopyLines(Direction),
    DeleteLines,
    /// To the line's first letter, and from there to its very start.
    Home {
        selects: bool,
    },
    /// The word at the caret, and then its next appearance.
    SelectWord,
}

impl EditCommand {
    pub fn apply(self, text: &str, selection: Selection) -> (String, Selection) {
        match self {
            Self::Type(letter) => brackets::type_letter(text, selection, letter),
            Self::NewLine => brackets::new_line(text, selection),
            Self::OpenLine(direction) => lines::open(text, selection, direction),
            Self::Backspace => brackets::backspace(text, selection),
            Self::Indent => indent::indent(text, selection),
            Self::IndentLines => indent::indent_lines(text, selection),
            Self::Outdent => indent::outdent(text, selection),
            Self::ToggleComment => lines::toggle_comment(text, selection),
            Self::MoveLines(direction) => lines::moved(text, selection, direction),
            Self::CopyLines(direction) => lines::copied(text, selection, direction),
            Self::DeleteLines => lines::deleted(text, selection),
            Self::Home { selects } => (text.into(), lines::home(text, selection, selects)),
            Self::SelectWord => (text.into(), search::select_word(text, selection)),
        }
    }
}

/// Pastes over the selection. With `is_line`, the text was copied as a whole line, and goes above the caret's line.
pub fn paste(text: &str, selection: Selection, pasted: &str, is_line: bool) -> (String, Selection) {
    match is_line {
        true => (
            Edit::insert(line_start(text, selection[1]), pasted).applied_to(text),
            selection.map(|at| at + pasted.len()),
        ),
        false => replaced(text, span_of(selection), pasted),
    }
}

/// Where a selection is once its text has been changed from outside. After an undo, the caret goes to the change.
pub fn selection_after(old: &str, new: &str, selection: Selection, goes_to_change: bool) -> Selection {
    if old == new {
        return selection.map(|at| new.floor_char_boundary(at));
    }
    let start = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let tail = old.as_bytes()[start..]
        .iter()
        .rev()
        .zip(new.as_bytes()[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let moved = |at: usize| match at {
        _ if goes_to_change => new.len() - tail,
        at if at <= start => at,
        at if at + tail >= old.len() => (at + new.len()).saturating_sub(old.len()),
        at => at.min(new.len() - tail),
    };
    selection.map(|at| new.floor_char_boundary(moved(at)))
}

pub fn span_of([anchor, caret]: Selection) -> Span {
    anchor.min(caret)..anchor.max(caret)
}

/// The name or number that touches a byte. It may be empty.
pub fn word_at(text: &str, at: usize) -> Span {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text[..at].trim_end_matches(is_letter).len()..text.len() - text[at..].trim_start_matches(is_letter).len()
}

/// The span of the lines that a selection touches, without the last newline.
pub fn whole_lines(text: &str, selection: Selection) -> Span {
    let start = line_start(text, span_of(selection).start);
    start..lines(text, selection).last().map_or(start, |(at, line)| at + line.trim_end_matches('\n').len())
}

/// The text with some bytes replaced, and the caret after what replaces them.
fn replaced(text: &str, span: Span, new: &str) -> (String, Selection) {
    (Edit::new(span.clone(), new).applied_to(text), [span.start + new.len(); 2])
}

/// The spaces that the line of a byte starts with.
fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The lines that a selection touches, each with its offset. A line at whose very start the selection ends is left out.
fn lines(text: &str, [anchor, caret]: Selection) -> impl Iterator<Item = (usize, &str)> {
    let (first, end) = (line_start(text, anchor.min(caret)), anchor.max(caret));
    let placed = text[first..].split_inclusive('\n').scan(first, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line))
    });
    placed.take_while(move |&(start, _)| start == first || start < end)
}

/// Applies edits, which must not overlap, and moves the selection with the text.
pub fn applied(text: &str, selection: Selection, edits: Vec<Edit>) -> (String, Selection) {
    let moved = |at: usize| {
        let before = edits.iter().filter(|edit| edit.span.start < at);
        before.fold(at, |moved, edit| moved + edit.text.len() - (edit.span.end.min(at) - edit.span.start))
    };
    let selection = selection.map(moved);
    (Edit::apply_all(text, edits), selection)
}
