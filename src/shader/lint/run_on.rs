//! A half-typed line that happens to make valid code with the next: `float a =` above `b = 1.0;`.

use super::{ExpandedCode, MAX_OF_A_KIND};
use crate::{
    diagnostic::Diagnostic,
    glsl::{
        self,
        tree::{ExpressionKind, Statement, StatementKind},
    },
};

pub fn warnings(code: &ExpandedCode) -> Vec<Diagnostic> {
    let bodies = code.tree.functions.iter().flat_map(|function| function.body.walk());
    bodies.filter_map(|statement| warning(code, statement)).take(MAX_OF_A_KIND).collect()
}

fn warning(code: &ExpandedCode, statement: &Statement) -> Option<Diagnostic> {
    let (tree, start) = (&code.tree, statement.tokens.start);
    let first = statement.expressions.first()?;
    let next = match (statement.kind, first.kind) {
        // A type or a qualifier alone on its line.
        (StatementKind::Declaration, _) if code.indent(start + 1).is_some() => start + 1,
        (StatementKind::Return, ExpressionKind::Assignment) => first.tokens.start,
        (_, ExpressionKind::Assignment | ExpressionKind::Initializer)
            if first.parts[1].kind == ExpressionKind::Assignment =>
        {
            first.parts[1].tokens.start
        }
        _ => return None,
    };
    // A statement that is meant to go on is indented further, or lists several variables.
    let is_level = code.indent(start)? == code.indent(next)? && statement.expressions.len() == 1;
    let last = code.written(next - 1).filter(|_| is_level)?;
    let missing = if glsl::is_type(last.text) || last.text == "const" { "a name" } else { "a value" };
    let message =
        format!("this statement looks unfinished: it stops after `{}`, and takes in the next line", last.text);
    let hint = format!("add {missing} and a `;`, or indent `{}` if it belongs here", tree.word(next));
    Some(Diagnostic::warning(message).at(last.span()).hint(hint))
}
