//! Uses the layout alone to find lines on which a statement seems to break off while the next line starts another.

use crate::{
    diagnostic::Span,
    glsl::{self, Kind, Outline},
};

/// A statement that has no end on its line.
pub struct Break {
    /// The token indices of the partial statement.
    pub fragment: Span,
    /// The brackets that would close those that it leaves open.
    pub closers: String,
    pub break_kind: BreakKind,
    /// Whether the next line cannot be taken for more of an expression.
    pub meets_statement: bool,
    /// Whether a `{` earlier on its line is still open.
    pub is_in_open_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BreakKind {
    /// The lines below are indented, and end in a `}` that closes nothing.
    LostBrace,
    /// A whole `if (...)`, `for (...)` or `else`, which would take the next line for its body.
    Head,
    /// It goes on below, and ends there with a bracket still open.
    Continued,
    Statement,
}

struct TokenLine {
    tokens: Span,
    indent: usize,
}

pub fn all(outline: &Outline) -> Vec<Break> {
    let (lines, partners) = (lines(outline), partners(outline));
    let count = |brace: &str| outline.tokens.iter().filter(|token| token.text == brace).count();
    let has_spare_brace = count("}") > count("{");
    let (mut found, mut open, mut start, mut indent) = (Vec::new(), Vec::<usize>::new(), 0, 0);
    for (row, line) in lines.iter().enumerate() {
        let (end, mut braces) = (line.tokens.end, 0);
        if start == line.tokens.start {
            indent = line.indent;
        }
        for index in line.tokens.clone() {
            match outline.word(index) {
                "(" | "[" => open.push(index),
                ")" | "]" => drop(open.pop()),
                _ if ends_statement(outline, index, &open) => {
                    braces += outline.tokens[index].nesting();
                    (start, indent) = (index + 1, line.indent);
                    open.clear();
                }
                _ => {}
            }
        }
        let goes_on = open.first().is_some_and(|&bracket| partners[bracket].is_some());
        if start == end || goes_on || outline.word(end) == "{" {
            continue;
        }
        // After `float a = 1.0,` comes `b = 2.0;`.
        let is_list = open.is_empty() && outline.word(end - 1) == ",";
        if is_list && !starts_with_keyword_or_type(outline, end) {
            continue;
        }
        let is_head = match outline.word(end - 1) {
            "else" | "do" => true,
            ")" => partners[end - 1].is_some_and(|bracket| {
                // The `while (...)` that ends a `do` loop has no body.
                let ends_do = outline.word_before(bracket) == "while" && start > line.tokens.start && braces < 0;
                matches!(outline.word_before(bracket), "if" | "for" | "while" | "switch") && !ends_do
            }),
            _ => false,
        };
        let block_end = || lines[row + 1..].iter().find(|below| below.indent <= indent);
        let is_indented = lines.get(row + 1).is_some_and(|next| next.indent > indent);
        let has_lost_brace = has_spare_brace
            && start >= line.tokens.start
            && (is_indented || indent > 0 || outline.function_at(start).is_none())
            && block_end().is_some_and(|below| below.indent == indent && outline.word(below.tokens.start) == "}");
        let meets_statement = starts_statement(outline, end);
        let is_continued = is_indented
            && !meets_statement
            && open.first().is_none_or(|&bracket| outline.word_before(bracket) != "for");
        // In a statement of several lines, suspect only a line that leaves one of its own brackets open.
        if is_continued && !has_lost_brace && !is_head && open.last().is_none_or(|&last| last < line.tokens.start) {
            continue;
        }
        let break_kind = match () {
            _ if has_lost_brace => BreakKind::LostBrace,
            _ if is_head && is_indented => {
                start = end;
                continue;
            }
            _ if is_head => BreakKind::Head,
            _ if is_continued => BreakKind::Continued,
            _ => BreakKind::Statement,
        };
        // `a =` above an indented `b = 0.0;` is a deliberate chain of assignments.
        let meets_statement = meets_statement && !(is_indented && outline.tokens[end - 1].is_assignment());
        let closers = open.iter().rev().map(|&bracket| if outline.word(bracket) == "(" { ')' } else { ']' }).collect();
        found.push(Break { fragment: start..end, closers, break_kind, meets_statement, is_in_open_line: braces > 0 });
        if meets_statement || matches!(break_kind, BreakKind::LostBrace | BreakKind::Head) {
            start = end;
            open.clear();
        }
    }
    found
}

fn lines(outline: &Outline) -> Vec<TokenLine> {
    let (mut lines, mut previous_end) = (Vec::<TokenLine>::new(), 0);
    for (index, token) in outline.tokens.iter().enumerate() {
        let gap = &outline.text[previous_end..token.start];
        match lines.last_mut().filter(|_| !gap.contains('\n')) {
            Some(line) => line.tokens.end = index + 1,
            None => {
                let before = gap.rsplit('\n').next().unwrap_or(gap).chars().take_while(|c| c.is_whitespace());
                let indent = before.map(|c| if c == '\t' { 4 } else { 1 }).sum();
                lines.push(TokenLine { tokens: index..index + 1, indent });
            }
        }
        previous_end = token.end();
    }
    lines
}

/// For each round or square bracket, the index of its partner in the same statement.
fn partners(outline: &Outline) -> Vec<Option<usize>> {
    let (mut partners, mut open) = (vec![None; outline.tokens.len()], Vec::new());
    for index in 0..outline.tokens.len() {
        match outline.word(index) {
            "(" | "[" => open.push(index),
            ")" | "]" => {
                if let Some(partner) = open.pop() {
                    (partners[index], partners[partner]) = (Some(partner), Some(index));
                }
            }
            _ if ends_statement(outline, index, &open) => open.clear(),
            _ => {}
        }
    }
    partners
}

fn ends_statement(outline: &Outline, index: usize, open: &[usize]) -> bool {
    match outline.word(index) {
        ";" => open.first().is_none_or(|&bracket| outline.word_before(bracket) != "for"),
        word => matches!(word, "{" | "}"),
    }
}

/// Whether a keyword or a declaration stands here, or the block ends.
fn starts_with_keyword_or_type(outline: &Outline, index: usize) -> bool {
    let Some(first) = outline.tokens.get(index) else { return true };
    let is_name_beside =
        |next: &glsl::Token| next.kind == Kind::Name && !outline.text[first.end()..next.start].contains('\n');
    let is_declaration = first.kind == Kind::Name && outline.tokens.get(index + 1).is_some_and(is_name_beside);
    is_declaration || first.text == "}" || (glsl::is_keyword(first.text) && !matches!(first.text, "true" | "false"))
}

/// Whether a statement starts here: a keyword, a declaration, an assignment, or a call of a `void` function.
fn starts_statement(outline: &Outline, index: usize) -> bool {
    if starts_with_keyword_or_type(outline, index) {
        return true;
    }
    let Some(first) = outline.tokens.get(index).filter(|first| first.kind == Kind::Name) else { return false };
    let mut next = index + 1;
    loop {
        match outline.word(next) {
            "." => next += 2,
            "[" => next = outline.expression_end(next + 1) + 1,
            "(" => {
                let is_void = |name: glsl::Token| outline.word_before(outline.index_at(name.start)) == "void";
                return outline.functions.iter().any(|found| found.name.text == first.text && is_void(found.name));
            }
            "++" | "--" => return outline.word(next + 1) == ";",
            _ => return outline.tokens.get(next).is_some_and(glsl::Token::is_assignment),
        }
    }
}
