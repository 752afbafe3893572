//! What GLSL allows and WebGL does not. It is drawn here, and would fail in a browser.

use std::collections::{HashMap, HashSet};

use super::{ExpandedCode, MAX_OF_A_KIND, types::Types};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::{
        self, Kind,
        tree::{Access, Expression, ExpressionKind, Statement, StatementKind},
    },
    shader::Dialect,
};

const MAX_STRUCT_DEPTH: usize = 4;
const MAX_WEBGL_1_NAME: usize = 256;

pub fn warnings(code: &ExpandedCode) -> Vec<Diagnostic> {
    if code.dialect == Dialect::Desktop {
        return Vec::new();
    }
    let types = Types::new(&code.tree);
    let by_dialect = if code.dialect == Dialect::WebGl1 { indices(code) } else { sequences(code, &types) };
    [selections(code, &types), names(code), deep_structs(code), by_dialect].concat()
}

/// `? :` that chooses between structs, arrays, or calls without a result.
fn selections(code: &ExpandedCode, types: &Types) -> Vec<Diagnostic> {
    let warning = |statement: &Statement, select: &Expression| {
        let ty = types.of(select)?;
        let what = match ty.name {
            _ if ty.is_array => "arrays",
            "void" if code.dialect != Dialect::WebGl1 => "calls that return nothing",
            name if code.tree.structs.contains_key(name) => "structs",
            _ => return None,
        };
        let warning = Diagnostic::warning(format!("WebGL refuses `? :` on {what}, so this fails in a browser"));
        let warning = warning.at(code.place(select.parts[0].tokens.end));
        Some(match as_branches(code, statement, select) {
            Some(fix) if fix.text.len() <= 120 && !fix.text.contains('\n') => {
                warning.hint(format!("write `{}`", fix.text)).fixed_by(Some(fix))
            }
            fix => warning.hint("choose with `if (...) result = a; else result = b;`").fixed_by(fix),
        })
    };
    let all = code.tree.statements().flat_map(|statement| {
        let parts = statement.expressions.iter().flat_map(Expression::walk);
        // Report only the first `? :` of a statement, since its fix rewrites the whole chain.
        parts.filter(|part| part.kind == ExpressionKind::Select).find_map(|select| warning(statement, select))
    });
    all.take(MAX_OF_A_KIND).collect()
}

/// The statement as `if` and `else`, where the choice is all that it returns, assigns or does.
fn as_branches(code: &ExpandedCode, statement: &Statement, select: &Expression) -> Option<Edit> {
    let [whole] = &statement.expressions[..] else { return None };
    let is_choice = |value: &Expression| std::ptr::eq(ungrouped(value), select);
    let (mut declaration, start) = (String::new(), statement.tokens.start);
    let action = match (statement.kind, whole.kind) {
        (StatementKind::Return, _) if is_choice(whole) => "return ".to_owned(),
        (StatementKind::Expression, _) if is_choice(whole) => String::new(),
        (StatementKind::Expression, ExpressionKind::Assignment) if is_choice(&whole.parts[1]) => {
            format!("{} = ", code.quote(&whole.parts[0].tokens)?)
        }
        (StatementKind::Declaration, _)
            if is_choice(&whole.parts[1]) && whole.tokens.end + 1 == statement.tokens.end =>
        {
            let name = code.tree.word(whole.tokens.start);
            // Once it is declared, the name would hide an outer one that the choice reads.
            select.tokens.clone().all(|index| code.tree.word(index) != name).then_some(())?;
            declaration = format!("{}; ", code.quote(&(start..whole.parts[0].tokens.end))?);
            format!("{name} = ")
        }
        _ => return None,
    };
    let mut new = declaration + &branches(code, select, &action)?;
    // If the statement is a body without braces, add some, or the new `if` could capture an outer `else`.
    if matches!(code.tree.word(start.checked_sub(1)?), ")" | "else" | "do") {
        new = format!("{{ {new} }}");
    }
    Some(Edit::new(code.bytes(&statement.tokens)?, new))
}

fn branches(code: &ExpandedCode, value: &Expression, action: &str) -> Option<String> {
    let value = ungrouped(value);
    let (ExpressionKind::Select, [test, yes, no]) = (value.kind, &value.parts[..]) else {
        let is_list = value.kind == ExpressionKind::Sequence;
        return code.quote(&value.tokens).filter(|_| !is_list).map(|value| format!("{action}{value};"));
    };
    let (test, chosen) = (code.quote(&ungrouped(test).tokens)?, branches(code, yes, action)?);
    let chosen = if ungrouped(yes).kind == ExpressionKind::Select { format!("{{ {chosen} }}") } else { chosen };
    Some(format!("if ({test}) {chosen} else {}", branches(code, no, action)?))
}

fn ungrouped(expression: &Expression) -> &Expression {
    if expression.kind == ExpressionKind::Group { ungrouped(&expression.parts[0]) } else { expression }
}

/// WebGL 2's limits on the comma operator.
fn sequences(code: &ExpandedCode, types: &Types) -> Vec<Diagnostic> {
    let mut with_arrays = HashSet::new();
    for (name, fields) in &code.tree.structs {
        if fields.iter().any(|field| field.ty.is_array || with_arrays.contains(field.ty.name)) {
            with_arrays.insert(*name);
        }
    }
    let warning = |sequence: &Expression| {
        let what = sequence.parts.iter().filter_map(|part| types.of(part)).find_map(|ty| match ty.name {
            _ if ty.is_array => Some("an array"),
            "void" => Some("a call that returns nothing"),
            name => with_arrays.contains(name).then_some("a struct that holds an array"),
        })?;
        let warning = Diagnostic::warning(format!("WebGL 2 refuses a `,` beside {what}, so this fails in a browser"));
        Some(warning.at(code.place(sequence.parts[0].tokens.end)).hint("make each part a statement, with its own `;`"))
    };
    let all = code.tree.expressions().filter(|expression| expression.kind == ExpressionKind::Sequence);
    all.filter_map(warning).take(MAX_OF_A_KIND).collect()
}

/// WebGL 1 takes only indices that are made of constants and the counters of `for` loops.
fn indices(code: &ExpandedCode) -> Vec<Diagnostic> {
    let tree = &code.tree;
    let loops = tree.statements().filter(|statement| statement.kind == StatementKind::For);
    let starts = loops.flat_map(|statement| &statement.children[0].expressions);
    let counters: HashSet<_> = starts.filter_map(|start| Some(start.parts.first()?.root()?.0)).collect();
    let varies = |part: &&Expression| match part.kind {
        ExpressionKind::Variable(variable) => {
            let is_limit = tree.word(part.tokens.start).starts_with("gl_Max");
            tree.variables[variable].access != Access::Constant && !counters.contains(&variable) && !is_limit
        }
        _ => false,
    };
    let warning = |indexed: &Expression| {
        let variable = indexed.parts[1].walk().find(varies)?.tokens.start;
        let message =
            format!("WebGL 1 refuses an index that depends on `{}`, so this fails in a browser", tree.word(variable));
        let hint = "loop over the elements and pick one with `if`, or move to WebGL 2 with `#version 300 es`";
        Some(Diagnostic::warning(message).at(code.place(variable)).hint(hint))
    };
    tree.expressions()
        .filter(|found| found.kind == ExpressionKind::Index)
        .filter_map(warning)
        .take(MAX_OF_A_KIND)
        .collect()
}

/// Names that WebGL keeps for itself. A macro may have one, and the tree has no macros.
fn names(code: &ExpandedCode) -> Vec<Diagnostic> {
    let (text, mut seen) = (code.source.text, HashSet::new());
    let warning = |(index, token): (usize, &glsl::Token)| {
        let name = token.text;
        let why = match ["webgl_", "_webgl_"].into_iter().find(|prefix| name.starts_with(prefix)) {
            Some(prefix) => format!("that start with `{prefix}`"),
            None if name.contains("__") => "with `__` in them".into(),
            None if name.len() > MAX_WEBGL_1_NAME && code.dialect == Dialect::WebGl1 => {
                format!("of more than {MAX_WEBGL_1_NAME} letters")
            }
            None => return None,
        };
        seen.insert(name.to_owned()).then_some(())?;
        let words: Vec<_> =
            name.split('_').filter(|word| !word.is_empty()).skip_while(|word| *word == "webgl").collect();
        let mut new: String = words.join("_").chars().take(MAX_WEBGL_1_NAME / 4).collect();
        let is_taken =
            |new: &str| glsl::tokens(text).any(|token| token.text == new) || glsl::builtins::find(new).is_some();
        if !new.starts_with(char::is_alphabetic) || is_taken(&new) || glsl::is_keyword(&new) || glsl::is_type(&new) {
            new.insert_str(0, "my_");
        }
        let warning = Diagnostic::warning(format!("WebGL refuses names {why}, so `{name}` fails in a browser"));
        let fix = renamed(text, name, &new).filter(|_| !is_taken(&new));
        Some(warning.at(code.place(index)).hint(format!("call it `{new}`")).fixed_by(fix))
    };
    let all = code.tree.tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Name);
    all.filter_map(warning).take(MAX_OF_A_KIND).collect()
}

/// One edit, from the first use of a name to the last.
fn renamed(text: &str, old: &str, new: &str) -> Option<Edit> {
    let uses: Vec<_> = glsl::tokens(text).filter(|token| token.text == old).collect();
    let span = uses.first()?.start..uses.last()?.end();
    let edits = uses.iter().map(|token| Edit::new(token.start - span.start..token.end() - span.start, new));
    Some(Edit::new(span.clone(), Edit::apply_all(&text[span.clone()], edits.collect())))
}

fn deep_structs(code: &ExpandedCode) -> Vec<Diagnostic> {
    let (mut depths, mut warnings) = (HashMap::new(), Vec::new());
    for (name, fields) in &code.tree.structs {
        let inner = fields.iter().filter_map(|field| Some((*depths.get(field.ty.name)?, field.name))).max();
        depths.insert(*name, inner.map_or(1, |(depth, _)| depth + 1));
        if let Some((MAX_STRUCT_DEPTH, field)) = inner.filter(|_| warnings.len() < MAX_OF_A_KIND) {
            let message =
                format!("WebGL refuses structs nested more than {MAX_STRUCT_DEPTH} deep, so this fails in a browser");
            warnings.push(Diagnostic::warning(message).at(code.place(field)).hint("move the inner fields up a level"));
        }
    }
    warnings
}
