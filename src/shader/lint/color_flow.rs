//! A backward data-flow analysis from the output colour to the literals that it is made of. It stops at anything that
//! may scale a value down, so `vec3(255, 128, 0) / 255.0` and a bright light that is tone-mapped are never reached.

use std::collections::{HashMap, HashSet};

use super::ExpandedCode;
use crate::{
    diagnostic::Span,
    glsl::{
        self, Scope,
        literal::parse_number,
        tree::{Access, Expression, ExpressionKind, StatementKind},
    },
    shader::inputs::{Known, OUTPUTS},
};

/// A factor below this may be there to scale a colour down.
const SMALL: f32 = 0.1;

/// A node of the data-flow graph: a variable, or a function's result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FlowNode<'a> {
    Variable(usize),
    Function(&'a str),
}

struct Flow<'a> {
    code: &'a ExpandedCode<'a>,
    /// The assignments to each variable, and what each function returns.
    values: HashMap<FlowNode<'a>, Vec<&'a Expression>>,
    /// The nodes whose value may be a small factor.
    small: HashSet<FlowNode<'a>>,
    /// Variables that may be scaled down in place.
    rescaled: HashSet<usize>,
}

/// The tokens of each `vec3(...)`, `vec4(...)` and single channel that reaches the screen without being scaled down.
pub fn shown_as_written(code: &ExpandedCode) -> Vec<Span> {
    let (tree, flow) = (&code.tree, Flow::new(code));
    let image = tree.functions.iter().filter(|function| tree.word(function.name) == "mainImage");
    let outputs = tree.variables.iter().enumerate().filter(|(_, variable)| {
        let name = tree.word(variable.name);
        let is_supplied = variable.ty.name.is_empty() && OUTPUTS.contains(&name);
        variable.scope == Scope::Global
            && (variable.access == Access::Output || is_supplied || matches!(name, "gl_FragColor" | "gl_FragData"))
    });
    let outputs = outputs.map(|(index, _)| index).chain(image.filter_map(|image| image.parameters.first().copied()));
    let mut pending: Vec<_> = outputs.map(FlowNode::Variable).collect();
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some(node) = pending.pop() {
        if !seen.insert(node) || matches!(node, FlowNode::Variable(variable) if flow.rescaled.contains(&variable)) {
            continue;
        }
        for &value in flow.values.get(&node).into_iter().flatten() {
            let Some(value) = flow.color_in(node, value, &mut found) else { continue };
            flow.visit_unscaled(value, &mut |part| match (part.kind, tree.word(part.tokens.start)) {
                (ExpressionKind::Call, "vec3" | "vec4") => {
                    found.push(part.tokens.clone());
                    found.extend(flow.channels(part).iter().filter_map(|channel| flow.only_number(channel)));
                }
                (ExpressionKind::Call, name) => pending.push(FlowNode::Function(name)),
                (ExpressionKind::Variable(variable), _) if tree.variables[variable].ty.name != "float" => {
                    pending.push(FlowNode::Variable(variable))
                }
                (ExpressionKind::Operation, _) if tree.operator(part) == "*" => {
                    let is_255 = |factor: &&Expression| flow.fixed_number(factor) == Some(255.0);
                    found.extend(part.parts.iter().filter(is_255).map(|factor| factor.tokens.clone()));
                }
                _ => {}
            });
        }
    }
    found.sort_by_key(|run| run.start);
    found.dedup();
    found
}

impl<'a> Flow<'a> {
    fn new(code: &'a ExpandedCode<'a>) -> Self {
        let tree = &code.tree;
        let mut flow = Self { code, values: HashMap::new(), small: HashSet::new(), rescaled: HashSet::new() };
        tree.globals.iter().flat_map(|global| &global.expressions).for_each(|value| flow.record(value));
        for function in &tree.functions {
            let node = FlowNode::Function(tree.word(function.name));
            if node != FlowNode::Function("mainImage") {
                flow.small.extend(function.parameters.iter().copied().map(FlowNode::Variable));
            }
            function.body.all_expressions().for_each(|expression| flow.record(expression));
            let returns = function.body.walk().filter(|statement| statement.kind == StatementKind::Return);
            for value in returns.flat_map(|statement| &statement.expressions) {
                flow.small.extend(flow.is_small(value).then_some(node));
                if function.result.name.starts_with("vec") {
                    flow.values.entry(node).or_default().push(value);
                }
            }
        }
        flow
    }

    fn record(&mut self, expression: &'a Expression) {
        let tree = &self.code.tree;
        if expression.kind == ExpressionKind::Call
            && self.code.effects.writes_arguments(tree.word(expression.tokens.start))
        {
            for (variable, _) in expression.parts.iter().filter_map(Expression::root) {
                self.rescaled.insert(variable);
                self.small.insert(FlowNode::Variable(variable));
            }
        }
        let (ExpressionKind::Assignment | ExpressionKind::Initializer, [target, value]) =
            (expression.kind, &expression.parts[..])
        else {
            return;
        };
        let Some((variable, _)) = target.root() else { return };
        let (operator, is_own) =
            (tree.operator(expression), |part: &Expression| part.kind == ExpressionKind::Variable(variable));
        // A slider's value can change without a compile, so the analysis must not depend on it.
        let is_slider = self.code.bytes(&value.tokens).is_some_and(|bytes| self.code.holds_slot(&bytes));
        let is_small = operator == "/=" || (!is_slider && self.is_small(value));
        let mut unscaled_uses = 0;
        self.visit_unscaled(value, &mut |part| unscaled_uses += usize::from(is_own(part)));
        let scales = !matches!(operator, "=" | "+=") && (is_small || is_slider || operator != "*=");
        if scales || unscaled_uses < value.walk().filter(|part| is_own(part)).count() {
            self.rescaled.insert(variable);
        }
        self.small.extend(is_small.then_some(FlowNode::Variable(variable)));
        self.values.entry(FlowNode::Variable(variable)).or_default().push(expression);
    }

    /// What an assignment or a `return` adds to a colour. A number that is set as one channel goes into `found`.
    fn color_in(&self, node: FlowNode, value: &'a Expression, found: &mut Vec<Span>) -> Option<&'a Expression> {
        let (tree, FlowNode::Variable(_)) = (&self.code.tree, node) else { return Some(value) };
        let [target, assigned] = &value.parts[..] else { return None };
        match (target.kind, tree.word(target.tokens.end - 1)) {
            (ExpressionKind::Member, "a" | "w") => return None,
            (ExpressionKind::Member, "r" | "g" | "b")
                if assigned.kind == ExpressionKind::Literal && tree.operator(value) == "=" =>
            {
                found.push(assigned.tokens.clone())
            }
            _ => {}
        }
        Some(assigned)
    }

    /// Visits a value, and each subexpression whose magnitude it preserves.
    fn visit_unscaled(&self, value: &'a Expression, visit: &mut impl FnMut(&'a Expression)) {
        let (tree, parts) = (&self.code.tree, &value.parts[..]);
        let joined_by = |sign| parts[..parts.len() - 1].iter().all(|part| tree.word(part.tokens.end) == sign);
        let kept = match (value.kind, tree.word(value.tokens.start)) {
            (ExpressionKind::Operation, _) if joined_by("+") => parts,
            (ExpressionKind::Operation, _) if joined_by("*") && !parts.iter().any(|factor| self.is_small(factor)) => {
                parts
            }
            (ExpressionKind::Operation, _) => return,
            (ExpressionKind::Group, _) => parts,
            (ExpressionKind::Select, _) => &parts[1..],
            (ExpressionKind::Index, _)
                if parts[0].root().is_some_and(|(array, _)| tree.variables[array].ty.is_array) =>
            {
                &parts[..1]
            }
            (ExpressionKind::Member, _)
                if matches!(tree.word(value.tokens.end - 1), "rgb" | "bgr" | "rgba" | "xyz") =>
            {
                parts
            }
            (ExpressionKind::Call, "vec3" | "vec4") => self.channels(value),
            (ExpressionKind::Call, "max") => parts,
            // `clamp(d * 255.0, 0.0, 1.0)` is a sharp edge, but a clamped colour is as wrong as before.
            (ExpressionKind::Call, "clamp") if parts.first().is_some_and(|first| first.root().is_some()) => &parts[..1],
            (ExpressionKind::Call, "mix") if parts.len() == 3 && !self.is_small(&parts[2]) => &parts[..2],
            _ => &[],
        };
        visit(value);
        kept.iter().for_each(|part| self.visit_unscaled(part, visit));
    }

    /// A constructor's arguments without the opacity.
    fn channels(&self, call: &'a Expression) -> &'a [Expression] {
        let [name, next] = [0, 1].map(|ahead| self.code.tree.word(call.tokens.start + ahead));
        let has_alpha = name == "vec4" && next == "(" && call.parts.len() > 1;
        &call.parts[..call.parts.len() - usize::from(has_alpha)]
    }

    /// The value of a number that no slider changes.
    fn fixed_number(&self, value: &Expression) -> Option<f32> {
        let (code, index) = (self.code, value.tokens.start);
        if value.kind != ExpressionKind::Literal
            || code.written(index).is_some_and(|token| code.holds_slot(&token.span()))
        {
            return None;
        }
        parse_number(code.tree.word(index)).map(|(number, _)| number)
    }

    /// The number that a variable starts from, if it never gets another.
    fn only_number(&self, value: &Expression) -> Option<Span> {
        let ExpressionKind::Variable(variable) = value.kind else { return None };
        let [only] = self.values.get(&FlowNode::Variable(variable))?[..] else { return None };
        let is_fixed = only.kind == ExpressionKind::Initializer && !self.rescaled.contains(&variable);
        (is_fixed && only.parts[1].kind == ExpressionKind::Literal).then(|| only.parts[1].tokens.clone())
    }

    /// Whether a factor may be far below 1 everywhere. A mask or a ramp is not.
    fn is_small(&self, value: &Expression) -> bool {
        let (tree, parts) = (&self.code.tree, &value.parts[..]);
        let any = |parts: &[Expression]| parts.iter().any(|part| self.is_small(part));
        match (value.kind, tree.word(value.tokens.start)) {
            (ExpressionKind::Literal, "true" | "false") => false,
            (ExpressionKind::Literal, _) => {
                self.fixed_number(value).is_none_or(|number| 0.0 < number && number < SMALL)
            }
            (ExpressionKind::Variable(variable), _) => self.small.contains(&FlowNode::Variable(variable)),
            (ExpressionKind::Call, "step" | "smoothstep" | "fract" | "floor" | "sin" | "cos" | "sign") => false,
            (ExpressionKind::Call, "pow" | "exp" | "exp2" | "inversesqrt" | "fwidth" | "normalize") => true,
            (ExpressionKind::Call, name) if glsl::is_type(name) || glsl::builtins::find(name).is_some() => any(parts),
            (ExpressionKind::Call, name) => self.small.contains(&FlowNode::Function(name)),
            (ExpressionKind::Operation, _) if matches!(tree.operator(value), "<" | ">" | "<=" | ">=" | "==" | "!=") => {
                false
            }
            (ExpressionKind::Operation, _) => {
                // Dividing by the canvas's size makes a ramp.
                let is_size = |part: &Expression| Known::of(tree.word(part.tokens.start)) == Some(Known::Resolution);
                any(parts) || parts[1..].iter().any(|part| tree.word(part.tokens.start - 1) == "/" && !is_size(part))
            }
            (ExpressionKind::Select, _) => any(&parts[1..]),
            _ => any(parts),
        }
    }
}
