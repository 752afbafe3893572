//! Parses glslang's info log, and finds the token in the learner's text that each error is about.

use super::macros;
use crate::{
    diagnostic::{Diagnostic, Span},
    glsl::{self, Kind, Macro, Token},
    native::glslang::{self, Log},
    shader::dialect::{PreprocessError, Wrapping},
};

/// Later errors are ignored, since they follow from the first ones.
const MAX_LOG_ERRORS: usize = 200;
const STRAY: &str = "stray character";

#[derive(Clone, Debug)]
pub struct GlslangError {
    /// The token that glslang quotes.
    pub subject: String,
    pub reason: String,
    pub span: Span,
    /// Whether it came after the last line of the text, or from the linker.
    pub at_end: bool,
}

impl GlslangError {
    pub fn is_syntax(&self) -> bool {
        self.reason.contains("syntax error") || self.reason.contains("memory exhausted") || self.is_stray()
    }

    pub fn is_stray(&self) -> bool {
        self.reason == STRAY
    }

    pub fn is_unknown_name(&self) -> bool {
        self.reason.contains("undeclared identifier") || self.reason.contains("no matching overloaded function")
    }

    /// Whether it is about what follows a dot.
    pub fn is_swizzle(&self) -> bool {
        self.subject.contains("swizzle")
            || ["swizzle", "field selection", "no such field"].iter().any(|words| self.reason.contains(words))
    }

    /// The types that the reason quotes, by their names in GLSL.
    pub fn types(&self) -> Vec<String> {
        self.reason.split('\'').skip(1).step_by(2).filter_map(type_name).collect()
    }
}

/// "temp highp 3-component vector of float" is `vec3`.
fn type_name(described: &str) -> Option<String> {
    let words: Vec<_> = described.split_whitespace().collect();
    let scalar = *words.iter().rfind(|word| matches!(**word, "float" | "int" | "uint" | "bool" | "void"))?;
    let before = |word: &str| words.windows(2).find(|pair| pair[1] == word).map(|pair| pair[0]);
    let stem = if scalar == "float" { "" } else { &scalar[..1] };
    let name = match (before("vector"), before("matrix").and_then(|size| size.split_once('X'))) {
        _ if described.contains("structure") => "struct".to_owned(),
        (Some(size), _) => format!("{stem}vec{}", size.trim_end_matches("-component")),
        (_, Some((columns, rows))) if columns == rows => format!("mat{columns}"),
        (_, Some((columns, rows))) => format!("mat{columns}x{rows}"),
        _ => scalar.to_owned(),
    };
    Some(if described.contains("array of") { name + "[]" } else { name })
}

/// Compiles a text and returns glslang's errors. `Err` is one of our own checks failing first, and needs no explaining.
pub fn glslang_errors(text: &str) -> Result<Vec<GlslangError>, Diagnostic> {
    let Log(log) = match Wrapping::new(text) {
        Ok(wrapping) => match glslang::check(&wrapping.assemble(Vec::new(), "")) {
            Ok(()) => return Ok(Vec::new()),
            Err(log) => log,
        },
        Err(PreprocessError::Compiler(log)) => log,
        Err(PreprocessError::Plain(problem)) => return Err(problem),
    };
    let tokens: Vec<_> = glsl::tokens(text).filter(|token| token.kind != Kind::Comment).collect();
    let macros = glsl::macros(text);
    let starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|found| found.0 + 1)).collect();
    let lines: Vec<_> = log.lines().collect();
    let read = |(index, line): (usize, &&str)| {
        let line = line
            .strip_prefix("ERROR: ")
            .filter(|line| !line.contains("compilation terminated") && !line.contains("compilation errors"))?;
        let mut fields = line.splitn(4, ':');
        let numbers: Vec<usize> = fields.by_ref().take(3).map_while(|field| field.parse().ok()).collect();
        let ([_, row, column], Some(rest)) = (&numbers[..], fields.next()) else {
            // The linker names no place, and puts its subject on the next line.
            let subject = lines.get(index + 1).filter(|next| next.starts_with(' ')).map_or("", |next| next.trim());
            let reason = line.trim_start_matches("Linking fragment stage: ").to_owned();
            return Some(GlslangError { subject: subject.into(), reason, span: end_of(&tokens), at_end: true });
        };
        let (subject, reason) =
            rest.trim_start().strip_prefix('\'').and_then(|rest| rest.split_once("' : ")).unwrap_or(("", rest));
        let start = starts.get(row.saturating_sub(1)).copied();
        let line = start.map(|start| start..starts.get(*row).copied().unwrap_or(text.len()));
        let token = line.and_then(|line| token_near(&tokens, &macros, line, *column, subject, reason));
        let is_stray = token.is_some_and(|token| token.kind == Kind::Stray);
        Some(GlslangError {
            subject: subject.into(),
            reason: if is_stray { STRAY.into() } else { reason.trim().into() },
            span: token.map_or(end_of(&tokens), |token| token.span()),
            at_end: token.is_none(),
        })
    };
    Ok(lines.iter().enumerate().filter_map(read).take(MAX_LOG_ERRORS).collect())
}

/// The place just after the last token.
fn end_of(tokens: &[Token]) -> Span {
    tokens.last().map_or(0..0, |last| last.end()..last.end())
}

fn token_near<'a>(
    tokens: &[Token<'a>],
    macros: &'a [Macro<'a>],
    line: Span,
    column: usize,
    subject: &str,
    reason: &str,
) -> Option<Token<'a>> {
    let on_line = &tokens[tokens.partition_point(|token| token.start < line.start)..];
    let here = &on_line[..on_line.partition_point(|token| token.start < line.end)];
    let place = line.start + column.saturating_sub(1);
    let distance = |token: &&Token| token.start.saturating_sub(place) + place.saturating_sub(token.end() - 1);
    let is_lexical =
        ["syntax error", "unexpected token", "string", "bad character"].iter().any(|words| reason.contains(words));
    let in_macros = || macros::used_by(macros, here).into_iter().flat_map(|found| &found.body);
    let is_stray = |token: &&Token| token.kind == Kind::Stray && is_lexical;
    let stray =
        here.iter().find(is_stray).filter(|token| token.start <= place + 2).or_else(|| in_macros().find(is_stray));
    let named = here.iter().filter(|token| token.text == subject).min_by_key(distance);
    // A call is reported at its closing bracket, which can stand some lines below its name.
    let called = || {
        let above = &tokens[..tokens.partition_point(|token| token.start <= place.min(line.end.saturating_sub(1)))];
        let own = above.len().checked_sub(1).and_then(|close| above[..glsl::opening(above, close)?].last());
        own.filter(|name| name.text == subject).or_else(|| above.iter().rfind(|token| token.text == subject))
    };
    let is_call = reason.contains("overloaded");
    let is_unknown = is_call || reason.contains("undeclared");
    let in_macro = (is_unknown && named.is_none()).then(|| in_macros().find(|token| token.text == subject)).flatten();
    let call = is_call.then(called).flatten();
    // An error inside a macro's expansion is reported at the call's closing bracket, so move it to the macro's name.
    let nearest = here.iter().enumerate().min_by_key(|(_, token)| distance(token)).map(|(index, token)| {
        let name = (token.text == ")").then(|| here[..glsl::opening(here, index)?].last()).flatten();
        name.filter(|name| macros.iter().any(|found| found.name.text == name.text)).unwrap_or(token)
    });
    stray.or(in_macro).or(call).or(named).or(nearest).or(on_line.first()).copied()
}
