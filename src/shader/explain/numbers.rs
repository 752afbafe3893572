//! Ints where floats are needed, and `%`, which only ints have.

use super::{
    Diagnosis, ErrorContext, proposal,
    values::{operand_after, operand_before},
};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::{
        self, Kind,
        literal::{Scalar, Shape},
    },
};

pub const HINT: &str = "GLSL never turns an int into a float by itself";

struct Bracket {
    is_index: bool,
    is_constructor: bool,
}

/// Fixes that turn the ints of the statement into floats: the nearest alone, then all together.
pub fn ints_as_floats(context: &ErrorContext) -> Vec<Diagnostic> {
    let outline = context.outline;
    let (mut literals, mut names, mut enclosing) = (Vec::new(), Vec::new(), Vec::new());
    for index in outline.statement(context.index) {
        let token = outline.tokens[index];
        match token.nesting() {
            // Track the brackets around each token: an index must stay an int, and a constructor converts its arguments
            // itself.
            1 => enclosing.push(Bracket {
                is_index: token.text == "[",
                is_constructor: glsl::is_type(outline.word_before(index)),
            }),
            -1 => drop(enclosing.pop()),
            _ => {}
        }
        let stands_alone =
            matches!(outline.word_before(index), "(" | ",") && matches!(outline.word(index + 1), ")" | ",");
        if enclosing.iter().any(|found| found.is_index)
            || (stands_alone && enclosing.last().is_some_and(|found| found.is_constructor))
        {
            continue;
        }
        let is_changed =
            [outline.word_before(index), outline.word(index + 1)].iter().any(|sign| matches!(*sign, "++" | "--"));
        if token.kind == Kind::Number && token.text.bytes().all(|byte| byte.is_ascii_digit()) {
            literals.push(token);
        } else if token.kind == Kind::Name
            && outline.word_before(index) != "."
            && !is_changed
            && (token.text == "iFrame"
                || outline.declaration_of(index).is_some_and(|found| found.ty.text == "int" && found.name != token))
        {
            names.push(token);
        }
    }
    let describe = |tokens: &[glsl::Token]| {
        let (first, last) = (tokens.first()?, tokens.last()?);
        let float = |token: &glsl::Token| match token.kind {
            Kind::Number => format!("{}.0", token.text),
            _ => format!("float({})", token.text),
        };
        let edits =
            tokens.iter().map(|token| Edit::new(token.start - first.start..token.end() - first.start, float(token)));
        let fix = Edit::new(
            first.start..last.end(),
            Edit::apply_all(&outline.text[first.start..last.end()], edits.collect()),
        );
        let all: indexmap::IndexSet<_> = tokens.iter().map(|token| format!("`{}`", float(token))).collect();
        let all: Vec<_> = all.into_iter().take(6).collect();
        let message = format!("`{}` is an int, and a float is needed here: write {}", first.text, all.join(", "));
        Some(proposal(message, first.span(), fix).hint(HINT))
    };
    let mut both = [&literals[..], &names[..]].concat();
    both.sort_by_key(|token| token.start);
    let mut nearest = both.clone();
    nearest.sort_by_key(|token| token.start.abs_diff(context.span().start));
    let groups = [&literals, &names, &both].map(Vec::as_slice).into_iter().filter(|group| group.len() > 1);
    nearest.chunks(1).take(4).chain(groups).filter_map(describe).collect()
}

pub fn remainder(context: &ErrorContext) -> Option<Diagnosis> {
    let is_ints =
        context.reported.types().iter().all(|ty| Shape::parse(ty).is_some_and(|shape| shape.scalar != Scalar::Float));
    let message = if is_ints { "`%` needs two ints of one kind" } else { "`%` works only on ints" };
    let fallback = context.error(format!("{message}: for floats, write `mod(x, y)`"));
    Some(Diagnosis { fixes: as_mod(context, message), fallback })
}

/// Fixes that rewrite the `%` or `%=` at the error as a call of `mod`.
pub fn as_mod(context: &ErrorContext, message: &str) -> Vec<Diagnostic> {
    let outline = context.outline;
    let Some((mut left, mut right)) =
        operand_before(context, context.index).zip(operand_after(context, context.index + 1))
    else {
        return vec![];
    };
    let assigns = outline.word(context.index) == "%=";
    while let Some(more) = operand_before(context, left.start.saturating_sub(1))
        .filter(|_| matches!(outline.word_before(left.start), "*" | "/"))
    {
        left.start = more.start;
    }
    if assigns {
        right.end = outline.expression_end(right.start).max(right.end);
    }
    let (x, y) = (context.code(&left), context.code(&right));
    let y_float = if y.bytes().all(|byte| byte.is_ascii_digit()) { format!("{y}.0") } else { format!("float({y})") };
    let ways = [format!("mod({x}, {y})"), format!("mod({x}, {y_float})"), format!("int(mod(float({x}), {y_float}))")];
    let propose = |call: String| {
        let new = if assigns { format!("{x} = {call}") } else { call };
        proposal(
            format!("{message}: write `{new}`"),
            context.span(),
            Edit::new(outline.bytes(&(left.start..right.end)), new),
        )
    };
    ways.into_iter().map(propose).collect()
}
