//! Punctuation that is missing or left over. glslang notices at the next token, which is often on a later line.

use super::{Diagnosis, ErrorContext, proposal, spelling};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::{self, Kind, Token},
};

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    if !context.reported.is_syntax() {
        return None;
    }
    let tokens = &context.outline.tokens;
    let index = context.index.min(tokens.len());
    if let Some(problem) = untyped(context, index) {
        return Some(problem.into());
    }
    let (Some(before), here) = (tokens[..index].last(), tokens.get(index)) else {
        return Some(
            context
                .error(format!("a shader cannot start with `{}`", context.outline.word(0)))
                .hint("start with `void main() {`")
                .into(),
        );
    };
    let add = |sign: &str, message: String| proposal(message, before.span(), Edit::insert(before.end(), sign));
    let semicolon = add(";", "this statement is unfinished: a `;` is missing at its end".into());
    let ends_line = here.is_none_or(|here| context.outline.text[before.end()..here.start].contains('\n'));

    let is_operator =
        before.kind == Kind::Punctuation && before.nesting() == 0 && !matches!(before.text, ";" | "," | "++" | "--");
    if is_operator && here.is_some_and(|here| matches!(here.text, ";" | ")")) {
        let missing = if before.text == "." { "a component or a field" } else { "a value" };
        let problem = Diagnostic::error(format!("{missing} is missing after this `{}`", before.text)).at(before.span());
        return Some(problem.hint(format!("add one, or remove the `{}`", before.text)).into());
    }

    let unclosed = unclosed(&tokens[..index]);
    // Taking such a `;` away would only push the error into the next statement.
    let ends_early = here.is_some_and(|here| here.text == ";") && leaves_bracket_open(context, &unclosed);
    if ends_early && matches!(before.text, "(" | "[" | ",") {
        let message = format!("this statement is unfinished: a value is missing after this `{}`", before.text);
        return Some(Diagnostic::error(message).at(before.span()).hint("add it, and close the brackets").into());
    }

    if let Some(problem) = bad_name(context, index).or_else(|| inner_function(context, index)) {
        return Some(problem.into());
    }

    let mut fixes: Vec<_> =
        here.filter(|here| here.text == "else").and_then(|_| ended_condition(context)).into_iter().collect();
    if let Some(brace) = unclosed.last().filter(|_| here.is_none()) {
        let message = format!("this `{}` is never closed: a `}}` is missing", brace.text);
        let problem = proposal(message, brace.span(), Edit::insert(before.end(), "\n}".repeat(unclosed.len())));
        fixes.extend([problem, add(";\n}", "a `;` and a `}` are missing at the end".into())]);
    }
    // A closing bracket is one too many only where the whole text has too many.
    let has_spare = tokens.iter().map(Token::nesting).sum::<isize>() < 0;
    if has_spare && unclosed.is_empty() && before.text == ")" {
        fixes.push(add(" {", "a `{` is missing: a function's code stands in braces".into()));
    }
    if ends_line {
        fixes.push(semicolon.clone());
    }
    if here.is_some_and(|here| here.kind == Kind::Name) && before.kind == Kind::Name {
        fixes.extend(spelling::other_spellings(context, index - 1));
    }
    let open: Vec<_> = unclosed.iter().rev().take_while(|token| token.text != "{").collect();
    if !open.is_empty() {
        let signs: String = open.iter().map(|token| if token.text == "(" { ')' } else { ']' }).collect();
        for signs in [signs[..1].to_owned(), signs.clone(), signs + ";"] {
            fixes.push(add(&signs, format!("a bracket is not closed: `{signs}` is missing here")));
        }
        fixes.push(add(",", format!("a `,` or an operator is missing after `{}`", before.text)));
    }
    if let Some(here) = here {
        if matches!(here.text, "," | ":" | ".") {
            fixes.push(proposal(
                format!("this `{}` should be a `;`", here.text),
                here.span(),
                Edit::new(here.span(), ";"),
            ));
        }
        if here.text == ";" && !open.is_empty() && !ends_early {
            fixes.push(proposal("this `;` should be a `,`", here.span(), Edit::new(here.span(), ",")));
        }
        fixes.push(semicolon);
        let statement = context.outline.statement(index.saturating_sub(1)).start;
        if here.text == "(" && glsl::is_type(context.outline.word(statement)) && statement > 0 {
            let fix = Edit::insert(tokens[statement - 1].end(), "\n}");
            fixes.push(proposal(
                "a `}` is missing: a function cannot start inside another",
                tokens[statement - 1].span(),
                fix,
            ));
        }
        for token in [here, before]
            .into_iter()
            .filter(|token| token.kind == Kind::Punctuation && (token.nesting() >= 0 || has_spare))
            .filter(|token| token.text != ";" || !(ends_early || is_last_on_line(context, token)))
        {
            fixes.push(proposal(
                format!("this `{}` is one too many: remove it", token.text),
                token.span(),
                Edit::new(token.span(), ""),
            ));
        }
    }
    let fallback = match here {
        None => context.error("the shader ends in the middle of something").hint("look for a missing `}` or `;`"),
        Some(_) if unclosed.is_empty() && is_instruction(context, index) => context
            .error("this code stands outside every function")
            .hint("move it between the braces of `main`, or look for a `}` too many above"),
        Some(here)
            if glsl::is_type(before.text)
                && !ends_line
                && (glsl::is_keyword(here.text) || glsl::is_type(here.text)) =>
        {
            context
                .error(format!("`{}` is a word of GLSL itself, and cannot be a name", here.text))
                .hint("choose another name")
        }
        Some(here) if glsl::is_type(before.text) && !ends_line && here.kind == Kind::Name => context
            .error(format!("`{} {}` is a declaration, and none can stand here", before.text, here.text))
            .hint("leave out the type to use the variable, or end the statement before it"),
        Some(here) if here.text == "else" && matches!(before.text, ";" | "{" | "}") => context
            .error("this `else` follows no `if`")
            .hint("put braces around the statements between the `if` and the `else`"),
        Some(here) if ends_line && !matches!(before.text, ";" | "{" | "}") => {
            Diagnostic::error(format!("`{}` on the next line cannot follow this `{}`", here.text, before.text))
                .at(before.span())
                .hint("look for a missing value, operator or bracket between the two")
        }
        Some(here) => context
            .error(format!("`{}` cannot follow `{}`", here.text, before.text))
            .hint("look for a missing value, operator or bracket just before it"),
    };
    Some(Diagnosis { fixes, fallback })
}

fn is_last_on_line(context: &ErrorContext, token: &Token) -> bool {
    let next = context.outline.tokens.get(context.outline.index_at(token.end()));
    next.is_none_or(|next| context.outline.text[token.end()..next.start].contains('\n'))
}

/// Whether the innermost of the open brackets is round or square, and is not closed before the next brace.
fn leaves_bracket_open(context: &ErrorContext, unclosed: &[Token]) -> bool {
    unclosed.last().filter(|bracket| bracket.text != "{").is_some_and(|bracket| {
        let rest = &context.outline.tokens[context.outline.index_at(bracket.start)..];
        let length = rest.iter().take_while(|token| !matches!(token.text, "{" | "}")).count();
        glsl::closing(&rest[..length], 0).is_none()
    })
}

/// Whether the statement around a token does something, where only declarations may stand.
fn is_instruction(context: &ErrorContext, index: usize) -> bool {
    let outline = context.outline;
    let start = outline.statement(index).start;
    let Some(first) = outline.tokens.get(start) else { return false };
    let is_declaration = glsl::is_type(first.text)
        || glsl::is_keyword(first.text)
        || outline.structs.contains(first.text)
        || outline.tokens.get(start + 1).is_some_and(|next| next.kind == Kind::Name)
        || glsl::macros(outline.text).iter().any(|found| found.name.text == first.text);
    is_keyword(first.text) || matches!(first.text, "return" | "else" | "do" | "discard") || !is_declaration
}

/// Explains an invalid name, as in `float 2d`, `float my-name` and `float my name`.
fn bad_name(context: &ErrorContext, index: usize) -> Option<Diagnostic> {
    let outline = context.outline;
    let here = outline.tokens.get(index)?;
    let start = if here.kind == Kind::Number { index } else { index - 1 };
    let is_joined = match here.kind {
        Kind::Number => {
            outline.tokens.get(index + 1).is_some_and(|next| next.start == here.end() && next.kind == Kind::Name)
        }
        Kind::Name => {
            outline.word(index + 1) == "="
                && outline.declaration_of(index).is_none()
                && !outline.text[outline.bytes(&(start..index + 1))].contains('\n')
        }
        _ => here.text == "-" && here.start == outline.tokens[start].end(),
    };
    let problem = Diagnostic::error("a name is one word of letters, digits and `_`, and cannot start with a digit");
    (is_joined && glsl::is_type(outline.word_before(start))).then(|| problem.at(outline.tokens[start].span()))
}

fn inner_function(context: &ErrorContext, index: usize) -> Option<Diagnostic> {
    let outline = context.outline;
    let head = outline.statement(index).start;
    let is_definition =
        outline.word(index) == "{" && glsl::is_type(outline.word(head)) && outline.word(head + 2) == "(";
    let outer = outline.function_at(head).filter(|_| is_definition)?;
    let problem = Diagnostic::error(format!("a function cannot be defined inside `{}`", outer.name.text));
    Some(
        problem
            .at(outline.tokens[head + 1].span())
            .hint("move it above that function, or close that one with a `}` first"),
    )
}

/// A function or a parameter with no type.
fn untyped(context: &ErrorContext, index: usize) -> Option<Diagnostic> {
    let (outline, open) = (context.outline, unclosed(&context.outline.tokens[..index]));
    let is_unknown = |at: &usize| {
        let word = outline.word(*at);
        outline.tokens.get(*at).is_some_and(|token| token.kind == Kind::Name)
            && !glsl::is_type(word)
            && !outline.structs.contains(&word)
    };
    let at = [index, index.saturating_sub(1)].into_iter().filter(is_unknown).find(|&at| {
        let (before, after) = (outline.word_before(at), outline.word(at + 1));
        let has_body = |open| glsl::closing(&outline.tokens, open).is_some_and(|close| outline.word(close + 1) == "{");
        match open[..] {
            [] => matches!(before, "" | ";" | "}") && after == "(" && has_body(at + 1) && !is_keyword(outline.word(at)),
            [bracket] if bracket.text == "(" => {
                matches!(before, "(" | ",") && matches!(after, "," | ")") && has_body(outline.index_at(bracket.start))
            }
            _ => false,
        }
    })?;
    let name = outline.tokens[at];
    let hint = if open.is_empty() { "that of what it returns, or `void`" } else { "such as `float` or `vec2`" };
    let problem = Diagnostic::error(format!("`{}` needs a type before it: {hint}", name.text));
    Some(problem.at(name.span()))
}

fn is_keyword(word: &str) -> bool {
    matches!(word, "if" | "for" | "while" | "switch")
}

/// The fix for the stray `;` in `if (a); { ... } else`.
fn ended_condition(context: &ErrorContext) -> Option<Diagnostic> {
    let tokens = &context.outline.tokens;
    let sign =
        tokens[..glsl::opening(tokens, context.index.checked_sub(1)?)?].last().filter(|sign| sign.text == ";")?;
    Some(proposal("this `;` ends the `if` before its braces: remove it", sign.span(), Edit::new(sign.span(), "")))
}

/// The brackets that are still open after these tokens, outermost first.
fn unclosed<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut open = Vec::new();
    for token in tokens {
        match token.nesting() {
            1 => open.push(*token),
            -1 => drop(open.pop()),
            _ => {}
        }
    }
    open
}
