//! A statement that works out a value and throws it away: `x == 1.0;`, `x + 1.0;`, `normalize(p);`.

use super::{ExpandedCode, MAX_OF_A_KIND, types::Types};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::tree::{Expression, ExpressionKind, StatementKind},
};

pub fn warnings(code: &ExpandedCode) -> Vec<Diagnostic> {
    let (tree, types) = (&code.tree, Types::new(&code.tree));
    let statements = tree.statements().filter(|statement| statement.kind == StatementKind::Expression);
    let found = statements.filter_map(|statement| {
        let parts = statement.expressions.first()?.sequenced();
        // `for (i; i < n; i++)` is a common way to leave out the start.
        let starts_loop = tree.word(statement.tokens.start - 1) == "(";
        let is_idle = |part: &&Expression| {
            let is_placeholder = starts_loop && matches!(part.kind, ExpressionKind::Variable(_));
            // A function without a result may be empty only for now.
            let is_void = types.of(part).is_some_and(|ty| ty.name == "void");
            !(is_placeholder || is_void || code.effects.has_any(tree, part))
        };
        // A macro may give a value that only some of its uses need.
        let is_written = |part: &&Expression| match part.kind {
            ExpressionKind::Operation => code.written(part.parts[0].tokens.end).is_some(),
            _ => code.written(part.tokens.start).is_some(),
        };
        warning(code, &types, parts.iter().filter(is_idle).find(is_written)?, parts.len() > 1)
    });
    found.take(MAX_OF_A_KIND).collect()
}

fn warning(code: &ExpandedCode, types: &Types, idle: &Expression, is_in_sequence: bool) -> Option<Diagnostic> {
    let (tree, bytes) = (&code.tree, code.bytes(&idle.tokens)?);
    let warning = |why: &str| Diagnostic::warning(format!("this has no effect: {why}")).at(bytes.clone());
    let subject = idle.parts.first().filter(|first| first.root().is_some()).and_then(|first| code.quote(&first.tokens));
    let sign = idle.parts.first().and_then(|first| code.written(first.tokens.end));
    let thrown_away = "its value is worked out and thrown away";
    Some(match (idle.kind, subject, sign) {
        (ExpressionKind::Operation, Some(subject), Some(sign)) if sign.text == "==" => warning("`==` only compares")
            .hint(format!("to set `{subject}`, write `=`"))
            .fixed_by(Some(Edit::new(sign.span(), "="))),
        (ExpressionKind::Operation, Some(subject), Some(sign)) if matches!(sign.text, "+" | "-" | "*" | "/") => {
            // `a - b + c` is not `a -= b + c`.
            let (fix, how) = match idle.parts.len() {
                2 => (Edit::insert(sign.end(), "="), format!("write `{}=`", sign.text)),
                _ => (Edit::insert(bytes.start, format!("{subject} = ")), format!("start with `{subject} =`")),
            };
            warning(thrown_away).hint(format!("to change `{subject}`, {how}")).fixed_by(Some(fix))
        }
        (ExpressionKind::Call, ..) => {
            let name = tree.word(idle.tokens.start);
            let warning = warning(&format!("`{name}` changes nothing, and its result is thrown away"));
            // A built-in works on its first argument, except `step` and `smoothstep`, which work on their last.
            let operand = if name.ends_with("step") { idle.parts.last() } else { idle.parts.first() };
            let fits = |operand: &&Expression| match types.of(idle) {
                Some(result) => types.of(operand).is_none_or(|ty| ty == result),
                None => !matches!(name, "length" | "distance" | "dot"),
            };
            match operand.filter(|operand| operand.root().is_some()).filter(fits).and_then(|it| code.quote(&it.tokens))
            {
                Some(subject) => warning
                    .hint(format!("to keep the result, write `{subject} = {name}(...)`"))
                    .fixed_by(Some(Edit::insert(bytes.start, format!("{subject} = ")))),
                None => warning.hint("assign the result to a variable"),
            }
        }
        _ if is_in_sequence => warning(thrown_away).hint("outside brackets, a `,` only parts one step from the next"),
        _ => warning(thrown_away).hint("assign it to a variable, or remove it"),
    })
}
