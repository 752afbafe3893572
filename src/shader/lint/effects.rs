//! Finds the expressions that have side effects.

use std::collections::{HashMap, HashSet};

use crate::glsl::{
    self, Scope, builtins,
    tree::{Access, Expression, ExpressionKind, StatementKind, Tree},
};

#[derive(Default)]
pub struct Effects<'a> {
    /// For each function name in the text, whether all its overloads are pure.
    is_pure: HashMap<&'a str, bool>,
    with_outputs: HashSet<&'a str>,
}

impl<'a> Effects<'a> {
    pub fn new(tree: &Tree<'a>) -> Self {
        let mut effects = Self { with_outputs: ["modf", "frexp"].into(), ..Self::default() };
        let mut overloads_left = HashMap::<_, usize>::new();
        for function in &tree.functions {
            *overloads_left.entry(tree.word(function.name)).or_default() += 1;
            // A name counts as impure until all its overloads have been analysed.
            effects.is_pure.insert(tree.word(function.name), false);
        }
        let mut impure = HashSet::new();
        for function in &tree.functions {
            let name = tree.word(function.name);
            if function.parameters.iter().any(|&parameter| tree.variables[parameter].access == Access::Output) {
                effects.with_outputs.insert(name);
            }
            let reaches_out = |expression: &Expression| match expression.target() {
                Some((variable, _)) => tree.variables[variable].scope == Scope::Global,
                None => effects.is_impure_call(tree, expression),
            };
            let mut jumps = function.body.walk().filter(|statement| statement.kind == StatementKind::Jump);
            if effects.with_outputs.contains(name)
                || function.body.all_expressions().any(reaches_out)
                || jumps.any(|jump| tree.word(jump.tokens.start) == "discard")
            {
                impure.insert(name);
            }
            let left = overloads_left.entry(name).and_modify(|left| *left -= 1).or_default();
            effects.is_pure.insert(name, *left == 0 && !impure.contains(name));
        }
        effects
    }

    /// Whether a function of this name has an `out` or `inout` parameter.
    pub fn writes_arguments(&self, name: &str) -> bool {
        self.with_outputs.contains(name)
    }

    fn is_impure_call(&self, tree: &Tree, expression: &Expression) -> bool {
        let name = tree.word(expression.tokens.start);
        let is_given = || glsl::is_type(name) || tree.structs.contains_key(name) || builtins::find(name).is_some();
        expression.kind == ExpressionKind::Call
            && (self.writes_arguments(name) || !self.is_pure.get(name).copied().unwrap_or_else(is_given))
    }

    pub fn has_any(&self, tree: &Tree, expression: &Expression) -> bool {
        expression.walk().any(|part| {
            matches!(part.kind, ExpressionKind::Assignment | ExpressionKind::Increment)
                || self.is_impure_call(tree, part)
        })
    }
}
