//! Parses statements, and keeps the scopes in which names are looked up.

use std::collections::HashMap;

use super::{Access, Expression, Statement, StatementKind, Tree, Type, Variable};
use crate::glsl::{Scope, code_tokens, is_type};

/// The parser and the readers of its tree recurse, and must fit a small stack.
const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub(super) struct Parser<'a> {
    pub tree: Tree<'a>,
    /// The index of the next token.
    pub at: usize,
    depth: usize,
    /// The variables in scope by name, the innermost last.
    visible: HashMap<&'a str, Vec<usize>>,
    /// Their names in the order declared, so that a scope can be left.
    declared: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { tree: Tree { tokens: code_tokens(text), ..Tree::default() }, ..Self::default() }
    }

    pub fn tree(mut self) -> Option<Tree<'a>> {
        while self.at < self.tree.tokens.len() {
            let (start, expressions) = (self.at, self.declaration(Scope::Global)?);
            let kind = StatementKind::Declaration;
            self.tree.globals.push(Statement { kind, tokens: start..self.at, expressions, children: Vec::new() });
        }
        Some(self.tree)
    }

    pub fn word(&self) -> &'a str {
        self.tree.word(self.at)
    }

    pub fn take(&mut self, word: &str) -> bool {
        let is_next = self.word() == word;
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, word: &str) -> Option<()> {
        self.take(word).then_some(())
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = (self.depth <= MAX_DEPTH).then(|| parse(self)).flatten();
        self.depth -= 1;
        parsed
    }

    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.declared.len();
        let parsed = self.nested(parse);
        for name in self.declared.drain(outer..) {
            self.visible.get_mut(name).and_then(Vec::pop);
        }
        parsed
    }

    fn lookup(&self, name: &str) -> Option<usize> {
        self.visible.get(name)?.last().copied()
    }

    pub fn names_type(&self, name: &str) -> bool {
        (is_type(name) || self.tree.structs.contains_key(name)) && self.lookup(name).is_none()
    }

    pub fn declare(&mut self, variable: Variable<'a>) -> usize {
        self.declared.push(self.tree.word(variable.name));
        self.add(variable)
    }

    fn add(&mut self, variable: Variable<'a>) -> usize {
        let index = self.tree.variables.len();
        self.visible.entry(self.tree.word(variable.name)).or_default().push(index);
        self.tree.variables.push(variable);
        index
    }

    /// The variable that the token at `name` stands for.
    pub fn resolve(&mut self, name: usize) -> usize {
        let input = Variable { name, ty: Type::default(), scope: Scope::Global, access: Access::Plain };
        self.lookup(self.tree.word(name)).unwrap_or_else(|| self.add(input))
    }

    fn condition(&mut self) -> Option<Expression> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")").map(|()| condition)
    }

    /// An expression or none, and then `end`.
    fn optional(&mut self, end: &str) -> Option<Vec<Expression>> {
        let found = if self.word() == end { Vec::new() } else { vec![self.expression()?] };
        self.expect(end).map(|()| found)
    }

    fn simple(&mut self, end: &str) -> Option<Statement> {
        let (start, expressions) = (self.at, self.optional(end)?);
        let kind = if expressions.is_empty() { StatementKind::Empty } else { StatementKind::Expression };
        Some(Statement { kind, tokens: start..self.at, expressions, children: Vec::new() })
    }

    /// Parses a statement in a scope of its own.
    pub fn body(&mut self) -> Option<Statement> {
        self.scoped(Self::statement)
    }

    fn statement(&mut self) -> Option<Statement> {
        let (start, first, mut expressions, mut children) = (self.at, self.word(), Vec::new(), Vec::new());
        self.at += 1;
        let kind = match first {
            "{" => self.scoped(|parser| {
                while !parser.take("}") {
                    children.push(parser.statement()?);
                }
                Some(StatementKind::Block)
            })?,
            "if" => loop {
                expressions.push(self.condition()?);
                children.push(self.body()?);
                if !self.take("else") {
                    break StatementKind::If;
                } else if !self.take("if") {
                    children.push(self.body()?);
                    break StatementKind::If;
                }
            },
            "for" => self.scoped(|parser| {
                parser.expect("(")?;
                children.push(parser.statement()?);
                expressions = parser.optional(";")?;
                children.extend([parser.simple(")")?, parser.body()?]);
                Some(StatementKind::For)
            })?,
            "while" | "switch" => {
                expressions.push(self.condition()?);
                children.push(self.body()?);
                if first == "while" { StatementKind::While } else { StatementKind::Switch }
            }
            "do" => {
                children.push(self.body()?);
                self.expect("while")?;
                expressions.push(self.condition()?);
                self.expect(";").map(|()| StatementKind::Do)?
            }
            "return" | "break" | "continue" | "discard" | "case" | "default" => {
                expressions = self.optional(if matches!(first, "case" | "default") { ":" } else { ";" })?;
                if first == "return" { StatementKind::Return } else { StatementKind::Jump }
            }
            _ => {
                self.at = start;
                if !self.is_at_declaration() {
                    return self.simple(";");
                }
                expressions = self.declaration(Scope::Local)?;
                StatementKind::Declaration
            }
        };
        Some(Statement { kind, tokens: start..self.at, expressions, children })
    }
}
