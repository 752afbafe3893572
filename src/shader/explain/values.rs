//! The values in a statement: where each begins and ends, what type it has, and how it can be given another.

use super::{ErrorContext, info_log::glslang_errors, proposal};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::{
        self, Kind,
        literal::{Scalar, Shape},
    },
};

/// "a float", "an int".
pub fn a(ty: &str) -> String {
    format!("{} `{ty}`", if ty.starts_with('i') { "an" } else { "a" })
}

/// `3` for `3.0`.
pub fn whole_part(code: &str) -> Option<&str> {
    let whole = code.trim_end_matches('0').strip_suffix('.')?;
    whole.parse::<i32>().is_ok().then_some(whole)
}

/// The type of each run of tokens. Each is wrapped in `mat4(0.0) ^^ (...)`, which is always an error whose message
/// names both types.
pub fn types_of(context: &ErrorContext, values: &[Span]) -> Option<Vec<String>> {
    let mut edits = Vec::new();
    for value in values {
        let bytes =
            (!value.is_empty() && value.end <= context.outline.tokens.len()).then(|| context.outline.bytes(value))?;
        edits.extend([Edit::insert(bytes.start, "(mat4(0.0) ^^ ("), Edit::insert(bytes.end, "))")]);
    }
    let answers = glslang_errors(&Edit::apply_all(context.outline.text, edits)).ok()?;
    // The first type in each message is the matrix's.
    let answers = answers.iter().filter(|found| found.subject == "^^");
    let types: Vec<_> = answers.filter_map(|found| found.types().into_iter().nth(1)).collect();
    (types.len() == values.len()).then_some(types)
}

/// The tokens of the operand that ends just before `end`.
pub fn operand_before(context: &ErrorContext, end: usize) -> Option<Span> {
    let outline = context.outline;
    let mut start = end;
    loop {
        start = start.checked_sub(1)?;
        if outline.tokens[start].nesting() < 0 {
            start = glsl::opening(&outline.tokens, start)?;
            let before = outline.tokens[..start].last()?;
            if (before.kind == Kind::Name && !glsl::is_keyword(before.text)) || outline.word(start) == "[" {
                continue;
            }
        }
        if outline.word_before(start) != "." {
            return Some(start..end);
        }
        start -= 1;
    }
}

pub fn operand_after(context: &ErrorContext, start: usize) -> Option<Span> {
    let outline = context.outline;
    let mut end = start + usize::from(outline.word(start) == "-");
    end += usize::from(outline.word(end) != "(");
    loop {
        match outline.word(end) {
            "(" | "[" => end = glsl::closing(&outline.tokens, end)? + 1,
            "." => end += 2,
            _ => return (end <= outline.tokens.len()).then_some(start..end),
        }
    }
}

/// An expression that converts `code` from one type to another.
fn converted(code: &str, is_simple: bool, from: Shape, to: Shape) -> String {
    let same = from.scalar == to.scalar;
    match (from.width, to.width) {
        (have, want) if same && have > want && is_simple => format!("{code}.{}", &"xyzw"[..want]),
        (have, want) if same && have > want => format!("({code}).{}", &"xyzw"[..want]),
        (have @ 2.., want) if want > have => {
            format!("{to}({code}{})", [", 0.0", ", 0.0", ", 0.0", ", 1.0"][have..want].concat())
        }
        (1, 1) if to.scalar == Scalar::Int && whole_part(code).is_some() => whole_part(code).unwrap_or(code).into(),
        _ => format!("{to}({code})"),
    }
}

pub fn conversion_fix(context: &ErrorContext, value: &Span, from: &str, to: &str, message: &str) -> Option<Diagnostic> {
    let (code, span) = (context.code(value), (!value.is_empty()).then(|| context.outline.bytes(value))?);
    let is_simple = operand_after(context, value.start).as_ref() == Some(value);
    let new = converted(code, is_simple, Shape::parse(from)?, Shape::parse(to)?);
    let shown = if code.len() > 40 || code.contains('\n') { new.replacen(code, "...", 1) } else { new.clone() };
    Some(proposal(format!("{message}: write `{shown}`"), span.clone(), Edit::new(span, new)))
}
