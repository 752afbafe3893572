//! A `;` straight after `if (...)`, `else`, `for (...)` or `while (...)`, which becomes the whole of its body.

use super::{ExpandedCode, MAX_OF_A_KIND};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::tree::{Expression, ExpressionKind, Statement, StatementKind},
};

pub fn warnings(code: &ExpandedCode) -> Vec<Diagnostic> {
    code.tree.statements().filter_map(|statement| warning(code, statement)).take(MAX_OF_A_KIND).collect()
}

fn warning(code: &ExpandedCode, statement: &Statement) -> Option<Diagnostic> {
    // Only the last branch counts: `if (a); else b;` is a way to write `if (!a) b;`.
    let sign = statement.children.last().filter(|body| body.kind == StatementKind::Empty)?.tokens.start;
    // The `;` must directly follow in the learner's text too: an empty macro or an inactive `#if` may stand in between.
    let written = code.written(sign).filter(|_| code.origin(sign - 1).map(|before| before + 1) == code.origin(sign))?;
    let has_next = code.tree.word(sign + 1) != "}";
    let (word, outcome) = match statement.kind {
        StatementKind::If if code.tree.word(sign - 1) == "else" => has_next.then_some(("else", "always runs"))?,
        StatementKind::If => ("if", "always runs"),
        StatementKind::For | StatementKind::While if is_mistake(code, statement, sign) => {
            (code.tree.word(statement.tokens.start), "is not repeated")
        }
        _ => return None,
    };
    let warning = if has_next {
        Diagnostic::warning(format!("this `;` ends the `{word}`, so the code after it {outcome}: remove it"))
            .fixed_by(Some(Edit::new(written.span(), "")))
    } else {
        Diagnostic::warning(format!("this `;` ends the `{word}`, which has nothing to run"))
            .hint("put what it should do before the `;`")
    };
    Some(warning.at(written.span()))
}

/// A loop can do all its work in its header, so an empty body is reported only with further evidence of a mistake.
fn is_mistake(code: &ExpandedCode, statement: &Statement, sign: usize) -> bool {
    let is_own = |variable: usize| statement.tokens.contains(&code.tree.variables[variable].name);
    let only_counts = |expression: &Expression| match expression.kind {
        ExpressionKind::Assignment | ExpressionKind::Increment => {
            expression.target().is_some_and(|(variable, _)| is_own(variable))
        }
        ExpressionKind::Call => !code.effects.has_any(&code.tree, expression),
        _ => true,
    };
    let is_next_indented =
        || code.indent(statement.tokens.start).zip(code.indent(sign + 1)).is_some_and(|(own, next)| next > own);
    let is_plain = || {
        let update = statement.children.get(1).map_or(&[][..], |update| &update.expressions);
        statement.expressions.iter().all(|test| !code.effects.has_any(&code.tree, test))
            && update.iter().flat_map(Expression::walk).filter_map(Expression::target).count() <= 1
            && code.indent(sign).is_none()
    };
    statement.all_expressions().all(only_counts)
        || code.tree.word(sign + 1) == "{"
        || (is_next_indented() && is_plain())
}
