//! A variable that is changed and never read again. One that is only defined gets no warning, as it may be meant for
//! later.

use std::collections::{HashMap, HashSet};

use super::{ExpandedCode, MAX_OF_A_KIND};
use crate::{
    diagnostic::{Diagnostic, Span},
    glsl::{
        Scope,
        tree::{Access, Expression, ExpressionKind, FunctionDefinition, Statement, StatementKind},
    },
};

/// What a function does with one variable. Places are indices of tokens.
#[derive(Default)]
struct Uses {
    last_read: Option<usize>,
    /// The variable's token in the last statement that only changes it.
    last_change: Option<usize>,
    has_initializer: bool,
    /// Whether the last change only goes on defining it: a first value, or a next step such as `d = abs(d)`.
    is_being_defined: bool,
}

pub fn warnings(code: &ExpandedCode) -> Vec<Diagnostic> {
    // Code that an `#if` switches off may be what reads a variable.
    let mut hidden = HashMap::<_, Vec<_>>::new();
    code.hidden().for_each(|token| hidden.entry(token.text).or_default().push(token.start));
    let all = code.tree.functions.iter().flat_map(|function| in_function(code, function, &hidden));
    all.take(MAX_OF_A_KIND).collect()
}

fn in_function(
    code: &ExpandedCode,
    function: &FunctionDefinition,
    hidden: &HashMap<&str, Vec<usize>>,
) -> Vec<Diagnostic> {
    let (tree, name) = (&code.tree, code.tree.word(function.name));
    let loops: Vec<_> = function.body.walk().filter(|statement| statement.is_loop()).collect();
    // The tokens that a loop repeats. A `for` loop's initializer runs only once.
    let repeated = |found: &&Statement| match found.kind {
        StatementKind::For => found.children[0].tokens.end..found.tokens.end,
        _ => found.tokens.clone(),
    };
    let loops = LoopTree::new(loops.iter().map(repeated).collect());
    let unread = uses(code, function).into_iter().filter_map(|(index, uses)| {
        let (variable, change) = (&tree.variables[index], uses.last_change?);
        let is_parameter = variable.scope == Scope::Parameter;
        // A colour that is not `out` has a warning of its own.
        let is_color = name == "mainImage" && function.parameters.first() == Some(&index);
        let is_seen_outside = variable.scope == Scope::Global || variable.access == Access::Output || is_color;
        let is_unused = !is_parameter && uses.is_being_defined && uses.last_read.is_none();
        let again = loops.outermost(variable.name, change).unwrap_or(change);
        if is_seen_outside || is_unused || uses.last_read.is_some_and(|read| read >= again) {
            return None;
        }
        let written = code.written(change)?;
        let (from, to) = (code.place(again).start, code.place(function.body.tokens.end - 1).start);
        let mentions = hidden.get(written.text).map_or(&[][..], Vec::as_slice);
        if mentions.get(mentions.partition_point(|&at| at < from)).is_some_and(|&at| at < to) {
            return None;
        }
        let hint = if is_parameter && function.result.name == "void" && name != "mainImage" {
            "a parameter is a copy: mark it `inout` to change the caller's variable"
        } else if uses.last_read.is_some() {
            "move this above the line that should use the new value, or remove it"
        } else {
            "use it in what follows, or remove it"
        };
        let message = format!("`{}` is changed here and never read again, so this has no effect", written.text);
        Some(Diagnostic::warning(message).at(written.span()).hint(hint))
    });
    unread.take(MAX_OF_A_KIND).collect()
}

fn uses(code: &ExpandedCode, function: &FunctionDefinition) -> indexmap::IndexMap<usize, Uses> {
    let mut all = indexmap::IndexMap::<usize, Uses>::new();
    for statement in function.body.walk() {
        let is_step = matches!(statement.kind, StatementKind::Expression | StatementKind::Declaration);
        for step in statement.expressions.iter().flat_map(Expression::sequenced) {
            let mut not_reads = HashSet::new();
            if step.kind == ExpressionKind::Initializer
                && let Some((variable, at)) = step.parts[0].root()
            {
                all.entry(variable).or_default().has_initializer = true;
                not_reads.insert(at);
            } else if let Some((variable, at)) = step.target().filter(|_| is_step) {
                let uses = all.entry(variable).or_default();
                uses.last_change = uses.last_change.max(Some(at));
                let is_own = |part: &Expression| part.kind == ExpressionKind::Variable(variable);
                uses.is_being_defined =
                    code.tree.operator(step) == "=" && (!uses.has_initializer || step.parts[1].walk().any(is_own));
                not_reads.insert(at);
                // In `x = x * 2.0` the old value serves only the new one.
                if !step.parts.iter().any(|part| code.effects.has_any(&code.tree, part)) {
                    let own = step.walk().filter(|part| is_own(part));
                    not_reads.extend(own.map(|part| part.tokens.start));
                }
            }
            for part in step.walk().filter(|part| !not_reads.contains(&part.tokens.start)) {
                if let ExpressionKind::Variable(variable) = part.kind {
                    let uses = all.entry(variable).or_default();
                    uses.last_read = uses.last_read.max(Some(part.tokens.start));
                }
            }
        }
    }
    all
}

/// The tokens that each loop of a function repeats, in the order of the text, and the loop around each.
struct LoopTree {
    spans: Vec<Span>,
    parents: Vec<Option<usize>>,
}

impl LoopTree {
    fn new(spans: Vec<Span>) -> Self {
        let (mut parents, mut open) = (Vec::new(), Vec::<usize>::new());
        for (index, span) in spans.iter().enumerate() {
            while open.pop_if(|outer| spans[*outer].end <= span.start).is_some() {}
            parents.push(open.last().copied());
            open.push(index);
        }
        Self { spans, parents }
    }

    /// The start of the outermost loop that repeats the token `at` without declaring the variable anew.
    fn outermost(&self, declared: usize, at: usize) -> Option<usize> {
        let nearest = self.spans.partition_point(|span| span.start <= at).checked_sub(1);
        let around = std::iter::successors(nearest, |&inner| self.parents[inner]).map(|index| &self.spans[index]);
        around.filter(|span| span.contains(&at) && span.start > declared).last().map(|span| span.start)
    }
}
