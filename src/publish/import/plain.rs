//! Text that was copied from a page: finds its code and its headings, and marks them up as Markdown.

use std::ops::Range;

use super::{
    fence::looks_whole,
    lines::{LineClass, TextLine, is_heading, is_wrapped},
};
use crate::{diagnostic::Edit, glsl, lesson::patch, publish::prose};

/// What the lines that are not code are written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prose {
    Plain,
    Markdown,
}

/// The edits that make Markdown of a text. They leave the lines of code where they are.
pub fn mark_up(text: &str, from: usize, prose: Prose) -> Vec<Edit> {
    let lines = TextLine::all(text, from);
    let (mut edits, mut index) = (Vec::new(), 0);
    while index < lines.len() {
        if let Some(end) = end_of_code(&lines, index) {
            listings(&lines[index..end]).into_iter().for_each(|part| fence(&lines[index..end][part], &mut edits));
            index = end;
            continue;
        }
        if prose == Prose::Plain && lines[index].class != LineClass::Blank {
            edits.push(Edit::new(lines[index].span(), paragraph(&lines, index)));
        }
        index += 1;
    }
    edits
}

/// Where the code that starts at this line ends, if any starts there.
fn end_of_code(lines: &[TextLine], start: usize) -> Option<usize> {
    let (mut end, mut is_open) = (None, false);
    for (index, line) in lines.iter().enumerate().skip(start) {
        match line.class {
            LineClass::Code => end = Some(index + 1),
            LineClass::Blank if index > start => continue,
            LineClass::Filler if end == Some(index) && line.text.trim() == "+" => end = Some(index + 1),
            LineClass::Filler if end.is_some() => continue,
            // Only a few such lines can open a listing, which keeps the search linear.
            LineClass::Fragment if end.is_none() && index > start + 8 => break,
            LineClass::Fragment if is_open || line.goes_on() || (end.is_some() && line.is_continuation()) => {}
            _ => break,
        }
        is_open = line.is_unfinished();
    }
    end
}

/// Splits shaders that follow each other with no word between them.
fn listings(lines: &[TextLine]) -> Vec<Range<usize>> {
    let is_main = |line: &TextLine| line.code.starts_with("void") && line.code.contains(" main");
    let mut left =
        if lines.iter().any(TextLine::is_change) { 0 } else { lines.iter().filter(|line| is_main(line)).count() };
    let (mut parts, mut start, mut depth, mut in_main) = (Vec::new(), 0, 0, false);
    for (index, line) in lines.iter().enumerate() {
        in_main |= is_main(line);
        depth += glsl::tokens(line.code).map(|token| token.nesting()).sum::<isize>();
        if left > 1 && in_main && depth <= 0 && line.code.ends_with('}') {
            parts.push(start..index + 1);
            (start, depth, in_main, left) = (index + 1, 0, false, left - 1);
        }
        start += usize::from(start == index && line.class == LineClass::Blank);
    }
    parts.push(start..lines.len());
    parts
}

fn fence(lines: &[TextLine], edits: &mut Vec<Edit>) {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
    let code = String::from_iter(lines.iter().flat_map(|line| [line.text, "\n"]));
    let is_diff = lines.iter().any(TextLine::is_change) && lines.iter().any(|line| line.text.starts_with(['+', '-']));
    let fenced = prose::fenced(if is_diff && !looks_whole(&code) { "diff" } else { "glsl" }, &code);
    let (opening, closing) = (fenced.lines().next().unwrap_or(""), fenced.lines().last().unwrap_or(""));
    edits.push(Edit::insert(first.start, format!("\n{opening}\n")));
    // Copying often loses the indentation. Restore it with the patcher, which indents the lines that it adds.
    if !is_diff && !lines.iter().any(|line| line.text.starts_with(char::is_whitespace)) {
        let added = String::from_iter(lines.iter().map(|line| format!("+ {}\n", line.text)));
        let indented = patch::apply("", &added).map(|patched| patched.text).unwrap_or_default();
        for (line, indented) in lines.iter().zip(indented.lines()) {
            edits.push(Edit::insert(line.start, &indented[..indented.len() - indented.trim_start().len()]));
        }
    }
    edits.push(Edit::insert(last.span().end, format!("\n{closing}\n")));
}

/// A line of prose, with a blank line after it unless its paragraph or its table goes on.
fn paragraph(lines: &[TextLine], index: usize) -> String {
    let (text, next) = (lines[index].text.trim(), lines.get(index + 1).map_or("", |line| line.text.trim()));
    let is_row = |text: &str| text.starts_with('|') && text.ends_with('|');
    let end = if next.is_empty() || is_wrapped(text, next) || (is_row(text) && is_row(next)) { "" } else { "\n" };
    let item = ["- ", "* ", "• "].iter().find_map(|bullet| text.strip_prefix(bullet));
    let marked = match item {
        Some(item) => format!("- {}", escaped(item)),
        None if is_row(text) => text.into(),
        None if is_heading(lines, index) => format!("{} {}", if index == 0 { "#" } else { "##" }, escaped(text)),
        None => escaped(text),
    };
    marked + end
}

/// Escapes Markdown's signs, except `_` and `.` inside a word, as in `gl_FragCoord` and `0.5`.
fn escaped_words(text: &str) -> String {
    let escaped = prose::escaped(text).replace('$', "\\$");
    let is_needless = |&at: &usize| {
        let (before, after) = (&escaped[..at], &escaped[at + 1..]);
        before.ends_with(char::is_alphanumeric)
            && after.strip_prefix(['_', '.']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
    };
    let needless = escaped.match_indices('\\').map(|(at, _)| at).filter(is_needless);
    Edit::apply_all(&escaped, needless.map(|at| Edit::new(at..at + 1, "")).collect())
}

/// Escapes plain text as Markdown. Text between backticks stays code, and `$` never starts a formula.
fn escaped(text: &str) -> String {
    let is_paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 if !part.trim().is_empty() => part.replacen(part.trim(), &escaped_words(part), 1),
        _ => part.to_owned(),
    };
    if is_paired { Vec::from_iter(text.split('`').enumerate().map(part)).join("`") } else { part((0, text)) }
}
