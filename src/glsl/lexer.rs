//! Splits text into GLSL tokens. Nothing is refused: stray characters are tokens too.

use logos::{Lexer, Logos};

use crate::diagnostic::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{200B}-\u{200F}\u{2060}\u{FEFF}\u{AD}]+")]
#[logos(skip r"\\\r?\n")]
pub enum Kind {
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    /// The `#word` that opens a preprocessor line.
    #[regex(r"#[ \t\u{A0}]*(iChannel[0-9]*|[a-z]*)")]
    Directive,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fFuU]?")]
    #[regex(r"0[xX][0-9a-fA-F]+[uU]?")]
    Number,
    #[regex(r"[-+*/%<>=!&|^]=?|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[~?:;,.(){}\[\]]")]
    Punctuation,
    /// A character that GLSL does not have.
    Stray,
}

fn line_comment(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len()));
}

fn block_comment(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |at| at + 2));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// Whether it stands on a preprocessor line.
    pub in_directive: bool,
}

impl<'a> Token<'a> {
    /// The word of a `#word`.
    pub fn directive(&self) -> Option<&'a str> {
        (self.kind == Kind::Directive).then(|| self.text[1..].trim())
    }

    pub fn is_unclosed_comment(&self) -> bool {
        self.kind == Kind::Comment && self.text.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"))
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Span {
        self.start..self.end()
    }

    /// +1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    pub fn is_assignment(&self) -> bool {
        self.kind == Kind::Punctuation && self.text.ends_with('=') && !matches!(self.text, "==" | "!=" | "<=" | ">=")
    }
}

/// Every token, with comments and preprocessor lines.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut in_directive, mut previous_end) = (false, 0);
    Kind::lexer(text).spanned().map(move |(kind, span)| {
        let kind = kind.unwrap_or(Kind::Stray);
        if in_directive {
            let gap = &text[previous_end..span.start];
            in_directive = gap.matches('\n').count() <= gap.matches('\\').count();
        }
        in_directive |= kind == Kind::Directive;
        previous_end = span.end;
        Token { kind, start: span.start, text: &text[span], in_directive }
    })
}

/// The tokens outside comments and preprocessor lines.
pub fn code_tokens(text: &str) -> Vec<Token<'_>> {
    tokens(text).filter(|token| token.kind != Kind::Comment && !token.in_directive).collect()
}

/// The index of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    balanced_at(tokens, open..tokens.len())
}

/// The index of the bracket that the one at `close` closes.
pub fn opening(tokens: &[Token], close: usize) -> Option<usize> {
    balanced_at(tokens, (0..=close).rev())
}

fn balanced_at(tokens: &[Token], mut indices: impl Iterator<Item = usize>) -> Option<usize> {
    let mut depth = 0;
    indices.find(|&index| {
        depth += tokens[index].nesting();
        depth == 0
    })
}

pub fn is_type(name: &str) -> bool {
    let is_size = |size: &str| matches!(size, "2" | "3" | "4");
    matches!(name, "void" | "float" | "int" | "uint" | "bool" | "sampler2D" | "sampler3D" | "samplerCube")
        || ["vec", "ivec", "uvec", "bvec"].iter().any(|stem| name.strip_prefix(stem).is_some_and(is_size))
        || name.strip_prefix("mat").is_some_and(|size| size.splitn(2, 'x').all(is_size))
}

pub(super) fn is_qualifier(name: &str) -> bool {
    matches!(name, "const" | "uniform" | "varying" | "attribute" | "in" | "out" | "inout")
        || matches!(name, "highp" | "mediump" | "lowp" | "flat" | "smooth" | "centroid" | "invariant")
}

pub fn is_keyword(name: &str) -> bool {
    is_qualifier(name)
        || matches!(name, "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break")
        || matches!(name, "continue" | "return" | "discard" | "struct" | "precision" | "layout" | "true" | "false")
}
