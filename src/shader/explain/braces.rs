//! Finds an unmatched brace. The compiler notices it much later, so the indentation is used to tell which one it is.

use super::{ErrorContext, proposal};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::{self, Token},
};

struct OpenBrace<'a> {
    brace: Token<'a>,
    /// The indentation of its line.
    outer: &'a str,
    /// Whether its contents are indented further than that.
    is_indented: bool,
}

pub fn fix(context: &ErrorContext) -> Option<Diagnostic> {
    let (text, tokens) = (context.outline.text, &context.outline.tokens);
    let count = |brace: &str| tokens.iter().filter(|token| token.text == brace).count();
    let balance = count("{").cmp(&count("}"));
    // The braces that are open, and the indentation of the current line.
    let (mut open, mut indent) = (Vec::<OpenBrace>::new(), "");
    for (index, token) in tokens.iter().enumerate().take(context.index + 1) {
        let previous = tokens[..index].last().map_or(0, Token::end);
        if let Some((_, start)) = text[previous..token.start].rsplit_once('\n') {
            indent = &start[..start.len() - start.trim_start().len()];
            if let Some(OpenBrace { brace, outer, is_indented }) = open.last_mut() {
                let is_closed = token.text == "}" && indent.len() == outer.len();
                let starts_function =
                    glsl::is_type(token.text) && context.outline.word(index + 2) == "(" && indent.is_empty();
                if balance.is_gt() && (*is_indented || starts_function) && indent.len() <= outer.len() && !is_closed {
                    let fix = Edit::insert(previous, format!("\n{outer}}}"));
                    return Some(proposal("this `{` is never closed: a `}` is missing", brace.span(), fix));
                }
                if balance.is_lt() && token.text == "}" && indent.len() > outer.len() {
                    let problem =
                        proposal("this `}` is one too many: remove it", token.span(), Edit::new(token.span(), ""));
                    return Some(problem.hint("or add the `{` that it should close"));
                }
                *is_indented |= indent.len() > outer.len();
            }
        }
        match token.text {
            "{" => open.push(OpenBrace { brace: *token, outer: indent, is_indented: false }),
            "}" => drop(open.pop()),
            _ => {}
        }
    }
    None
}
