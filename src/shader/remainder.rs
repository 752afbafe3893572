//! Makes `%` of constants give what it gives at run time. glslang works such a remainder out itself, and gives it the
//! left side's sign. The two differ only where a side is negative, which GLSL leaves undefined.

use std::collections::HashMap;

use crate::{
    diagnostic::Edit,
    glsl::{
        self, Kind, Token,
        tree::{Access, Expression, ExpressionKind, Tree},
    },
};

const MACRO: &str = "SHADERSTEP_REMAINDER";

pub fn definition() -> String {
    format!("#define {MACRO}(a, b) (((a) % (b) + (b)) % (b))")
}

/// For each name that stands for a constant, whether that may be negative.
type Constants<'a> = HashMap<&'a str, bool>;

/// Whether whole numbers that are constant may come to a negative one. Nothing for any other tokens.
fn may_be_negative(tokens: &[Token], constants: &Constants) -> Option<bool> {
    tokens.iter().try_fold(false, |so_far, token| match token.kind {
        Kind::Name if token.text.starts_with("ivec") || token.text == "int" => Some(so_far),
        Kind::Name => constants.get(token.text).map(|is_negative| so_far | is_negative),
        _ if token.text.contains('.') => None,
        _ => Some(so_far || matches!(token.text, "-" | "~")),
    })
}

pub fn of_constants(text: &str) -> Vec<Edit> {
    let Some(tree) = text.contains('%').then(|| Tree::new(text)).flatten() else { return Vec::new() };
    let mut constants = Constants::new();
    for found in glsl::macros(text).iter().filter(|found| found.parameters.is_none()) {
        constants.extend(may_be_negative(&found.body, &constants).map(|is_negative| (found.name.text, is_negative)));
    }
    let mut edits = Vec::new();
    for Expression { kind, tokens, parts } in tree.expressions() {
        if let (ExpressionKind::Initializer, [Expression { kind: ExpressionKind::Variable(index), .. }, value]) =
            (kind, &parts[..])
        {
            let variable = &tree.variables[*index];
            let is_negative = may_be_negative(&tree.tokens[value.tokens.clone()], &constants);
            match is_negative.filter(|_| variable.access == Access::Constant) {
                Some(is_negative) => constants.insert(tree.word(variable.name), is_negative),
                None => constants.remove(tree.word(variable.name)),
            };
        }
        let is_remainder =
            |right: &&Expression| *kind == ExpressionKind::Operation && tree.word(right.tokens.start - 1) == "%";
        for right in parts.iter().skip(1).filter(is_remainder) {
            let both = &tree.tokens[tokens.start..right.tokens.end];
            if may_be_negative(both, &constants) == Some(true) {
                edits.extend([
                    Edit::insert(both[0].start, format!(" {MACRO}(")),
                    Edit::new(tree.tokens[right.tokens.start - 1].span(), ","),
                    Edit::insert(tree.tokens[right.tokens.end - 1].end(), ")"),
                ]);
            }
        }
    }
    edits
}
