//! Calls and constructors whose arguments are too many, too few, or of the wrong size.

use super::{
    Diagnosis, ErrorContext, proposal,
    values::{a, conversion_fix, types_of},
};
use crate::{
    diagnostic::{Diagnostic, Edit, counted},
    glsl::{self, Kind, builtins, literal::Shape},
};

const NOT_IN_WEBGL_1: [&str; 20] = [
    "round",
    "roundEven",
    "trunc",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
    "inverse",
    "transpose",
    "determinant",
    "outerProduct",
    "isnan",
    "isinf",
    "modf",
    "floatBitsToInt",
    "floatBitsToUint",
    "intBitsToFloat",
    "uintBitsToFloat",
];

pub fn arguments(context: &ErrorContext) -> Diagnosis {
    let (outline, name) = (context.outline, context.reported.subject.as_str());
    let own = outline.functions.iter().filter(|function| function.name.text == name);
    let own = own.map(|function| &outline.text[function.header.clone()]);
    let signatures: Vec<_> = own.chain(builtins::find(name).map(|found| found.signature)).take(4).collect();
    if NOT_IN_WEBGL_1.contains(&name) && signatures.len() == 1 && context.is_webgl_1() {
        let problem = context.error(format!("WebGL 1 does not have `{name}`")).hint(super::rules::NEWER_DIALECT);
        return if name == "round" { problem.hint("`floor(x + 0.5)` rounds too") } else { problem }.into();
    }
    let values = outline.arguments(context.index + 1);
    let wanted: Vec<_> = signatures.iter().map(|signature| parameter_types(signature)).collect();
    let given = types_of(context, &values).unwrap_or_default();
    let message = match &wanted[..] {
        [only] if only.len() != values.len() && (name, values.len()) != ("atan", 1) => {
            format!("`{name}` takes {}, and gets {} here", counted(only.len(), "argument"), values.len())
        }
        _ if given.is_empty() => format!("these arguments do not fit `{name}`: check their number, types and sizes"),
        _ => format!("`{name}` cannot take `({})`", given.join(", ")),
    };
    let mut fallback = context.error(&message);
    fallback.hints.extend(signatures.iter().map(|signature| format!("it is `{signature}`")));
    if wanted.iter().flatten().any(|ty| *ty == "T") {
        fallback = fallback.hint("T is one of float, vec2, vec3 and vec4, the same throughout");
    }
    // `T` is taken to be the first vector among the arguments, as in `pow(color, 2.2)`.
    let vector = given.iter().find(|ty| ty.starts_with("vec")).map_or("float", String::as_str);
    let mut fixes = Vec::new();
    for types in wanted.iter().filter(|types| types.len() == values.len()) {
        for ((value, from), to) in values.iter().zip(&given).zip(types) {
            let to = if *to == "T" { vector } else { to };
            let message = format!("`{name}` needs {} here, and this is {}", a(to), a(from));
            fixes.extend(conversion_fix(context, value, from, to, &message).filter(|_| from != to));
        }
    }
    Diagnosis { fixes, fallback }
}

fn parameter_types(signature: &str) -> Vec<&str> {
    let tokens = glsl::code_tokens(signature);
    let inside = tokens.iter().position(|token| token.text == "(").map_or(&[][..], |open| &tokens[open + 1..]);
    let is_type = |token: &&glsl::Token| token.kind == Kind::Name && !glsl::is_keyword(token.text);
    let types = inside.split(|token| token.text == ",").filter_map(|parameter| parameter.iter().find(is_type));
    types.map(|token| token.text).filter(|ty| *ty != "void").collect()
}

/// `0,5`, as much of the world writes it.
fn decimal_comma(context: &ErrorContext, comma: usize) -> Option<Diagnostic> {
    let span = context.outline.bytes(&(comma - 1..comma + 2));
    let (whole, part) = context.outline.text[span.clone()].split_once(',')?;
    let is_number = [whole, part].iter().all(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let has_spaced_comma = context.code(&context.outline.statement(comma)).contains(", ");
    let message = format!("a decimal number takes a point, not a comma: write `{whole}.{part}`");
    (is_number && has_spaced_comma).then(|| proposal(message, span.clone(), Edit::new(span, format!("{whole}.{part}"))))
}

pub fn constructor(context: &ErrorContext) -> Option<Diagnosis> {
    let outline = context.outline;
    let statement = outline.statement(context.index);
    let calls = statement.filter(|&index| glsl::is_type(outline.word(index)) && outline.word(index + 1) == "(");
    let mut calls: Vec<_> = calls.filter_map(|name| Some((name, glsl::closing(&outline.tokens, name + 1)?))).collect();
    calls.sort_by_key(|(name, close)| name.abs_diff(context.index).min(close.abs_diff(context.index)));
    let is_short = context.says("not enough");
    let describe = |name: usize| {
        let (ty, amount) = (outline.word(name), if is_short { "too few" } else { "too many" });
        let count = Shape::parse(ty).map_or(String::new(), |shape| format!(": it takes {}", shape.width));
        format!("this `{ty}(...)` gets {amount} numbers{count}")
    };
    let mut fixes = Vec::new();
    for &(name, close) in calls.iter().take(3) {
        let (span, end) = (outline.tokens[name].span(), outline.tokens[close - 1].end());
        if is_short {
            let last = if outline.word(name) == "vec4" { ", 1.0" } else { ", 0.0" };
            for more in [last.to_owned(), format!(", 0.0{last}")] {
                fixes.push(proposal(
                    format!("{}, so add `{more}`", describe(name)),
                    span.clone(),
                    Edit::insert(end, more),
                ));
            }
        } else {
            let commas: Vec<_> = outline.arguments(name + 1).iter().skip(1).map(|value| value.start - 1).collect();
            fixes.extend(commas.iter().find_map(|&comma| decimal_comma(context, comma)));
            for &comma in commas.iter().rev().take(3) {
                let extra = outline.tokens[comma].start..end;
                let message = format!("{}, so remove `{}`", describe(name), &outline.text[extra.clone()]);
                fixes.push(proposal(message, span.clone(), Edit::new(extra, "")));
            }
        }
    }
    let name = calls.first()?.0;
    let fallback = Diagnostic::error(describe(name))
        .at(outline.tokens[name].span())
        .hint("a vec2 among the arguments counts as two, and a vec3 as three");
    Some(Diagnosis { fixes, fallback })
}
