//! What Tab and Shift+Tab do to the code.

use super::{Selection, applied, line_start, lines};
use crate::diagnostic::Edit;

const SPACES: &str = "    ";

/// One level of indentation, in the style that the text uses.
pub(super) fn unit(text: &str) -> &'static str {
    let first = text
        .lines()
        .find(|line| line.starts_with([' ', '\t']) && !line.trim_start().starts_with('*') && !line.trim().is_empty());
    match first.unwrap_or(SPACES).as_bytes() {
        [b'\t', ..] => "\t",
        [b' ', b' ', next, ..] if *next != b' ' && text.contains('{') => "  ",
        _ => SPACES,
    }
}

/// Moves the selected lines in by one level. With nothing selected, it types up to the next tab stop.
pub fn indent(text: &str, selection: Selection) -> (String, Selection) {
    let unit = unit(text);
    if let [anchor, caret] = selection
        && anchor == caret
    {
        let column = text[line_start(text, caret)..caret].chars().count();
        let typed = &unit[column % unit.len()..];
        return (Edit::insert(caret, typed).applied_to(text), [caret + typed.len(); 2]);
    }
    indent_lines(text, selection)
}

pub fn indent_lines(text: &str, selection: Selection) -> (String, Selection) {
    let (unit, filled) = (unit(text), lines(text, selection).filter(|(_, line)| !line.trim().is_empty()));
    applied(text, selection, filled.map(|(start, _)| Edit::insert(start, unit)).collect())
}

/// Moves the selected lines, or the caret's, out by one level, as far as each can go.
pub fn outdent(text: &str, selection: Selection) -> (String, Selection) {
    let level = if unit(text) == "  " { 2 } else { SPACES.len() };
    let remove = |(start, line): (usize, &str)| {
        let spaces = line.bytes().take(level).take_while(|&byte| byte == b' ').count();
        let tab = usize::from(spaces < level && line[spaces..].starts_with('\t'));
        Edit::new(start..start + spaces + tab, "")
    };
    applied(text, selection, lines(text, selection).map(remove).collect())
}
