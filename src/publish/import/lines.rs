//! Classifies the lines of plain text by heuristics: code, heading or prose.

use crate::{
    diagnostic::Span,
    glsl::{self, Kind, Token},
};

const DIRECTIVES: [&str; 14] = [
    "version",
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "extension",
    "pragma",
    "include",
    "error",
    "line",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineClass {
    Blank,
    Code,
    /// Code if it is part of a statement of several lines.
    Fragment,
    /// A diff's `...`, or its sign for a blank line.
    Filler,
    Prose,
}

pub struct TextLine<'a> {
    pub start: usize,
    pub text: &'a str,
    /// Without its sign, its comments and the space around it.
    pub code: &'a str,
    pub class: LineClass,
}

impl<'a> TextLine<'a> {
    /// The lines from byte `start` on.
    pub fn all(text: &'a str, mut start: usize) -> Vec<Self> {
        let (mut lines, mut in_comment) = (Vec::new(), false);
        let last_comment_end = text.rfind("*/").unwrap_or(0);
        for whole in text[start..].split('\n') {
            let trimmed = whole.trim();
            let unsigned = trimmed.strip_prefix(['+', '-', '−']).unwrap_or(trimmed).trim_start();
            let rest = if in_comment { unsigned.split_once("*/").map(|(_, rest)| rest) } else { Some(unsigned) };
            let tokens = Vec::from_iter(glsl::tokens(rest.unwrap_or("")));
            let non_comment = Vec::from_iter(tokens.iter().copied().filter(|token| token.kind != Kind::Comment));
            let code = non_comment
                .first()
                .zip(non_comment.last())
                .and_then(|(first, last)| rest?.get(first.start..last.end()));
            let class = match unsigned {
                _ if trimmed.is_empty() => LineClass::Blank,
                _ if in_comment => LineClass::Code,
                "" | "..." | "…" => LineClass::Filler,
                _ if non_comment.is_empty() && !tokens.is_empty() => LineClass::Code,
                _ => classify(&non_comment),
            };
            let opens = class != LineClass::Prose && start < last_comment_end;
            in_comment = rest.is_none() || (opens && tokens.last().is_some_and(Token::is_unclosed_comment));
            lines.push(Self { start, text: whole, code: code.unwrap_or(""), class });
            start += whole.len() + 1;
        }
        lines
    }

    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }

    /// Whether a diff adds or removes it.
    pub fn is_change(&self) -> bool {
        let text = self.text.trim_start();
        self.class == LineClass::Code && text.starts_with(['+', '-', '−']) && !self.code.starts_with(['+', '-'])
    }

    pub fn is_unfinished(&self) -> bool {
        match self.code.starts_with('#') {
            true => self.text.trim_end().ends_with('\\'),
            false => !self.code.is_empty() && !self.code.ends_with([';', '}']),
        }
    }

    /// Whether it breaks off within a statement.
    pub fn goes_on(&self) -> bool {
        let is_open = self.code.matches('(').count() > self.code.matches(')').count();
        is_open || (self.code.contains('=') && self.code.ends_with(['=', '+', '-', '*', '/', '?', '&', '|']))
    }

    /// Whether it may be the start of a statement, coming after code.
    pub fn is_continuation(&self) -> bool {
        let is_label = self.code.ends_with(':') && (self.code.starts_with("case ") || self.code == "default:");
        is_label || self.code.ends_with(';') || self.code.contains(['=', '('])
    }
}

fn classify(tokens: &[Token]) -> LineClass {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return LineClass::Prose };
    if let Some(word) = first.directive() {
        let is_known = DIRECTIVES.contains(&word) || word.starts_with("iChannel");
        return if is_known { LineClass::Code } else { LineClass::Prose };
    }
    let is_known = |token: &Token| glsl::is_type(token.text) || glsl::is_keyword(token.text);
    let is_word = |token: &Token| token.kind == Kind::Name && !is_known(token);
    let has = |wanted: &[&str]| tokens.iter().any(|token| wanted.contains(&token.text));
    // Code has two plain words in a row only where the first is a struct.
    let is_sentence = tokens.windows(3).any(|three| three.iter().all(is_word))
        || tokens.windows(2).any(|two| is_word(&two[0]) && glsl::is_type(two[1].text))
        || tokens.iter().any(|token| token.kind == Kind::Stray && token.text != "−")
        || (last.text == "." && tokens.len() > 1);
    let is_statement = last.text == ";" && (is_known(first) || has(&["=", "(", ")", "}", "++", "--"]))
        || (last.text == ";" && tokens.iter().any(Token::is_assignment));
    let is_header = tokens.len() > 3 && glsl::is_type(first.text) && tokens[2].text == "(" && last.text == ")";
    let is_control = matches!(first.text, "if" | "for" | "while" | "else" | "do" | "}") && !is_word(last);
    match () {
        _ if is_sentence => LineClass::Prose,
        _ if is_statement || is_header || is_control || matches!(last.text, "{" | "}") => LineClass::Code,
        _ if first.text == "struct" && tokens.len() == 2 => LineClass::Code,
        _ => LineClass::Fragment,
    }
}

/// Whether a line was broken only to fit a width.
pub fn is_wrapped(line: &str, next: &str) -> bool {
    line.chars().count() >= 55 && !line.ends_with(['.', ':', '!', '?']) && next.starts_with(char::is_lowercase)
}

/// A few words with no full stop, between sentences, that have capitals or stand apart.
pub fn is_heading(lines: &[TextLine], index: usize) -> bool {
    let (text, words) = (lines[index].text.trim(), Vec::from_iter(lines[index].text.split_whitespace()));
    let is_short = words.len() <= 10 && text.chars().count() <= 70 && text.starts_with(char::is_alphanumeric);
    if !is_short
        || text.ends_with(['.', ',', ':', ';', '!', '。', '：'])
        || text.contains(['=', '@', '/'])
        || text.contains("--")
    {
        return false;
    }
    let is_not_blank = |line: &&TextLine| line.class != LineClass::Blank;
    let (before, after) = (lines[..index].iter().rfind(is_not_blank), lines[index + 1..].iter().find(is_not_blank));
    let ends =
        |line: &TextLine| line.class == LineClass::Code || line.text.trim_end().ends_with(['.', '!', '?', '|', '。']);
    let is_minor = |word: &&str| word.chars().count() <= 4 || word.contains('(');
    let has_capitals = words.len() > 1
        && text.starts_with(char::is_uppercase)
        && words[1..].iter().any(|word| word.starts_with(char::is_uppercase))
        && words.iter().all(|word| !word.starts_with(char::is_lowercase) || is_minor(word));
    let is_blank = |line: Option<&TextLine>| line.is_none_or(|line| line.class == LineClass::Blank);
    let stands_apart = is_blank(lines[..index].last())
        && is_blank(lines.get(index + 1))
        && !text.contains(['(', '?'])
        && after.is_some_and(|line| {
            line.class != LineClass::Code && line.text.trim_start().starts_with(char::is_uppercase)
        });
    before.is_none_or(ends) && after.is_some() && (has_capitals || stands_apart)
}
