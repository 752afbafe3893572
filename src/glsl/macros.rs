//! The `#define` lines of a text, whether or not an `#if` switches them off.

use super::lexer::{Kind, Token, closing, tokens};

pub struct Macro<'a> {
    /// The `#define` itself.
    pub sign: Token<'a>,
    pub name: Token<'a>,
    /// `None` for a macro that is used without brackets.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<Token<'a>>,
}

pub fn macros(text: &str) -> Vec<Macro<'_>> {
    let tokens: Vec<_> = tokens(text).filter(|token| token.in_directive && token.kind != Kind::Comment).collect();
    let lines = tokens.chunk_by(|_, next| next.kind != Kind::Directive);
    let defines = lines.filter(|line| line.len() >= 2 && line[0].directive() == Some("define"));
    defines
        .map(|line| {
            let has_parameters = line.get(2).is_some_and(|next| next.text == "(" && next.start == line[1].end());
            let head = has_parameters.then(|| closing(line, 2)).flatten().unwrap_or(1);
            let names = line[2..head + 1].iter().filter(|token| token.kind == Kind::Name).map(|token| token.text);
            let parameters = has_parameters.then(|| names.collect());
            Macro { sign: line[0], name: line[1], parameters, body: line[head + 1..].to_vec() }
        })
        .collect()
}
