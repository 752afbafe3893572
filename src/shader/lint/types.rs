//! The types of expressions, as far as declarations give them away. That covers every struct and array.

use std::collections::HashMap;

use crate::glsl::{
    self,
    tree::{Expression, ExpressionKind, Tree, Type},
};

pub struct Types<'a> {
    tree: &'a Tree<'a>,
    /// By name and number of parameters. `None` where overloads differ.
    results: HashMap<(&'a str, usize), Option<Type<'a>>>,
    fields: HashMap<(&'a str, &'a str), Type<'a>>,
}

impl<'a> Types<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut results = HashMap::new();
        for function in &tree.functions {
            let key = (tree.word(function.name), function.parameters.len());
            results.entry(key).or_insert(Some(function.result)).take_if(|result| *result != function.result);
        }
        let fields = tree.structs.iter().flat_map(|(owner, fields)| fields.iter().map(move |field| (*owner, field)));
        let fields = fields.map(|(owner, field)| ((owner, tree.word(field.name)), field.ty)).collect();
        Self { tree, results, fields }
    }

    pub fn of(&self, expression: &Expression) -> Option<Type<'a>> {
        let (tree, parts) = (self.tree, &expression.parts);
        match expression.kind {
            ExpressionKind::Variable(variable) => Some(tree.variables[variable].ty).filter(|ty| !ty.name.is_empty()),
            ExpressionKind::Call => match tree.word(expression.tokens.start) {
                name if glsl::is_type(name) || tree.structs.contains_key(name) => {
                    Some(Type { name, is_array: tree.word(expression.tokens.start + 1) == "[" })
                }
                name => *self.results.get(&(name, parts.len()))?,
            },
            ExpressionKind::Member => {
                let owner = self.of(parts.first()?).filter(|owner| !owner.is_array)?;
                self.fields.get(&(owner.name, tree.word(expression.tokens.end - 1))).copied()
            }
            ExpressionKind::Index => {
                self.of(parts.first()?).filter(|ty| ty.is_array).map(|ty| Type { is_array: false, ..ty })
            }
            ExpressionKind::Group | ExpressionKind::Assignment | ExpressionKind::Initializer => self.of(parts.first()?),
            ExpressionKind::Sequence => self.of(parts.last()?),
            ExpressionKind::Select => parts[1..].iter().find_map(|result| self.of(result)),
            ExpressionKind::Literal
            | ExpressionKind::Prefix
            | ExpressionKind::Increment
            | ExpressionKind::Operation => None,
        }
    }
}
