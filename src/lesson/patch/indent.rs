//! Lays out a patched shader: added lines are indented to fit, and so are old lines that a new block wraps.

use super::{
    LineFrom, Patched,
    hunk::{HunkLine, HunkLineKind},
};
use crate::glsl;

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// How a line changes the depth of braces.
fn brace_change(line: &str) -> isize {
    if !line.contains(['{', '}']) {
        return 0;
    }
    glsl::tokens(line).map(|token| isize::from(token.text == "{") - isize::from(token.text == "}")).sum()
}

/// A closing brace stands at the depth of the line that opened it.
fn own_depth(depth: isize, line: &str) -> isize {
    depth - isize::from(line.trim_start().starts_with('}'))
}

/// Whether the next line carries on this line's statement.
fn is_unfinished(line: &str) -> bool {
    glsl::code_tokens(line).last().is_some_and(|token| !matches!(token.text, ";" | "{" | "}"))
}

/// The extra level of indentation for the body of an `if`, an `else` or a loop without braces: 1 if `line` is one, else
/// 0.
fn body_indent(above: &str, line: &str) -> isize {
    let first = glsl::code_tokens(above).into_iter().find(|token| token.text != "}");
    let is_head = first.is_some_and(|token| matches!(token.text, "if" | "else" | "for" | "while"));
    let is_whole = above.matches('(').count() == above.matches(')').count();
    isize::from(is_head && is_whole && is_unfinished(above) && !line.trim_start().starts_with('{'))
}

fn is_label(line: &str) -> bool {
    line.trim_start().starts_with("case ") || line.trim_start().starts_with("default:")
}

/// The last `case` of the `switch` that the next line stands in.
struct Label {
    depth: isize,
    indent: String,
    has_brace: bool,
}

/// Follows block comments from line to line.
#[derive(Clone, Copy, Default)]
struct BlockCommentState {
    is_open: bool,
}

impl BlockCommentState {
    /// The line without the end of a comment that began above it.
    fn skip<'a>(&mut self, line: &'a str) -> &'a str {
        let code = if self.is_open { line.split_once("*/").map(|parts| parts.1) } else { Some(line) };
        let opens = |token: glsl::Token| token.is_unclosed_comment();
        self.is_open = code.is_none_or(|code| code.contains("/*") && glsl::tokens(code).last().is_some_and(opens));
        code.unwrap_or("")
    }
}

/// One level of the diff's own indentation, and the indentation that it was mapped to.
struct Level {
    width: usize,
    depth: isize,
    indent: String,
}

pub struct Reindenter<'a> {
    old: &'a [&'a str],
    /// One level of indentation, as the old shader writes it.
    unit: &'a str,
    next_old: usize,
    old_depth: isize,
    new_depth: isize,
    /// While a statement of several lines is being added: its first line's width in the diff.
    statement_start: Option<usize>,
    /// The indentation of an old line that was just removed, and the depth that it stood at.
    replaced: Option<(String, isize)>,
    last: &'a str,
    old_last: &'a str,
    label: Option<Label>,
    old_comment: BlockCommentState,
    new_comment: BlockCommentState,
    /// The stack of levels around the last added line. It preserves indentation that braces do not account for.
    levels: Vec<Level>,
    result: Patched,
}

impl<'a> Reindenter<'a> {
    pub fn new(old: &'a [&'a str]) -> Self {
        let opens =
            |pair: &&[&str]| indentation(pair[0]).is_empty() && brace_change(pair[0]) > 0 && !pair[1].trim().is_empty();
        let unit = old.windows(2).filter(opens).map(|pair| indentation(pair[1])).find(|unit| !unit.is_empty());
        let result = Patched { text: String::new(), lines: Vec::new() };
        let unit = unit.unwrap_or("    ");
        Self {
            old,
            unit,
            next_old: 0,
            old_depth: 0,
            new_depth: 0,
            statement_start: None,
            replaced: None,
            last: "",
            old_last: "",
            label: None,
            old_comment: BlockCommentState::default(),
            new_comment: BlockCommentState::default(),
            levels: Vec::new(),
            result,
        }
    }

    pub fn at_blank(&self) -> bool {
        self.old.get(self.next_old).is_some_and(|line| line.trim().is_empty())
    }

    pub fn keep_until(&mut self, end: usize) {
        while self.next_old < end {
            self.pass(HunkLineKind::Context);
        }
    }

    /// Keeps or drops the next old line.
    pub fn pass(&mut self, line_kind: HunkLineKind) {
        let line = self.old[self.next_old];
        let body_shift = if self.last == self.old_last {
            0
        } else {
            body_indent(self.last, line) - body_indent(self.old_last, line)
        };
        let shift = self.new_depth - self.old_depth + body_shift;
        let mut indent = self.units(shift) + indentation(line);
        for _ in shift..0 {
            indent = indent.strip_prefix(self.unit).unwrap_or(&indent).to_owned();
        }
        if line_kind == HunkLineKind::Context {
            self.push(&indent, line, LineFrom::Old(self.next_old));
            self.statement_start = None;
            self.levels.clear();
        } else if self.replaced.is_none() && !line.trim().is_empty() && shift == 0 {
            self.replaced = Some((indent, own_depth(self.old_depth, line)));
        }
        let code = self.old_comment.skip(line);
        self.old_depth += brace_change(code);
        self.old_last = if line.trim().is_empty() { self.old_last } else { code };
        self.next_old += 1;
    }

    pub fn add(&mut self, line: &HunkLine<'a>) {
        let (depth, width) = (own_depth(self.new_depth, line.code), indentation(line.code).chars().count());
        let continues = is_unfinished(self.last) && !line.code.trim_start().starts_with(['{', ')', '#']);
        let is_code = !line.code.trim().is_empty() && !line.key.starts_with('#');
        while self.levels.pop_if(|level| is_code && (level.width > width || level.depth > depth)).is_some() {}
        let label = self.label.as_ref().filter(|label| label.depth <= depth && is_code && !self.new_comment.is_open);
        let in_case = label.filter(|_| !continues || is_label(self.last)).map(|label| match is_label(line.code) {
            true => label.indent.clone() + &self.units(depth - label.depth),
            false => label.indent.clone() + &self.units(depth - label.depth + isize::from(!label.has_brace)),
        });
        let indent = match (self.statement_start, self.replaced.take(), self.levels.last()) {
            _ if let Some(indent) = in_case => indent,
            (Some(start), ..) if width > start => self.first_indent(start, depth) + &" ".repeat(width - start),
            (None, Some((indent, at)), _) if at == depth => indent,
            _ if line.key.starts_with('#') => String::new(),
            (.., Some(level)) if !continues && (level.width, level.depth) == (width, depth) => level.indent.clone(),
            (.., Some(level)) if !continues && level.width < width && level.depth + 1 == depth => {
                level.indent.clone() + self.unit
            }
            _ => self.units(depth + isize::from(continues)),
        };
        if is_code && !self.new_comment.is_open && self.levels.last().is_none_or(|level| level.width < width) {
            self.levels.push(Level { width, depth, indent: indent.clone() });
        }
        self.push(&indent, line.code, LineFrom::Diff { line: line.number, skipped: line.skipped });
        let goes_on = self.new_comment.is_open || (is_code && is_unfinished(self.last));
        self.statement_start = (goes_on && !is_label(line.code)).then(|| self.statement_start.unwrap_or(width));
    }

    /// The indentation that was given to the added line of this width.
    fn first_indent(&self, width: usize, depth: isize) -> String {
        let level = self.levels.iter().find(|level| (level.width, level.depth) == (width, depth));
        level.map_or_else(|| self.units(depth), |level| level.indent.clone())
    }

    pub fn finish(mut self) -> Patched {
        self.keep_until(self.old.len());
        self.result
    }

    /// Indentation stops growing at a depth that no real shader reaches, so the result stays small.
    fn units(&self, depth: isize) -> String {
        self.unit.repeat(depth.clamp(0, 32) as usize)
    }

    fn push(&mut self, indent: &str, line: &'a str, from: LineFrom) {
        let code = self.new_comment.skip(line);
        if !line.trim().is_empty() {
            self.result.text.extend([indent, line.trim()]);
            self.last = code;
        }
        self.result.text.push('\n');
        self.result.lines.push(from);
        if is_label(code) {
            self.label =
                Some(Label { depth: self.new_depth, indent: indent.into(), has_brace: brace_change(code) > 0 });
        }
        self.new_depth += brace_change(code);
        self.label.take_if(|label| label.depth > self.new_depth);
        self.replaced = None;
    }
}
