//! A syntax tree with its names resolved, for code that has compiled and whose macros are expanded. All statements
//! share one struct, as do all expressions, so that a query is a filter over `walk`.

mod declarations;
mod expressions;
mod statements;

use indexmap::IndexMap;

use super::{Scope, Token};
use crate::diagnostic::Span;

#[derive(Default)]
pub struct Tree<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Inputs and built-in variables that the text does not declare are globals of no known type.
    pub variables: Vec<Variable<'a>>,
    pub structs: IndexMap<&'a str, Vec<Variable<'a>>>,
    pub functions: Vec<FunctionDefinition<'a>>,
    /// The declarations outside the functions.
    pub globals: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Type<'a> {
    pub name: &'a str,
    pub is_array: bool,
}

pub struct Variable<'a> {
    /// The index of its name's token.
    pub name: usize,
    pub ty: Type<'a>,
    pub scope: Scope,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Plain,
    Constant,
    /// `out` or `inout`.
    Output,
}

pub struct FunctionDefinition<'a> {
    /// The index of its name's token.
    pub name: usize,
    pub result: Type<'a>,
    /// Indices into `Tree::variables`.
    pub parameters: Vec<usize>,
    pub body: Statement,
}

pub struct Statement {
    pub kind: StatementKind,
    pub tokens: Span,
    pub expressions: Vec<Expression>,
    pub children: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Empty,
    Expression,
    /// Has an `Initializer` for each variable that gets a value.
    Declaration,
    Block,
    /// A whole `else if` chain: a child for each condition, and one more for a last `else`.
    If,
    /// Its expression is the condition, if any. The children are the initializer, the update and the body.
    For,
    While,
    Do,
    Switch,
    Return,
    /// `break`, `continue`, `discard`, or a label in a `switch`.
    Jump,
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub tokens: Span,
    pub parts: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpressionKind {
    Literal,
    /// An index into `Tree::variables`.
    Variable(usize),
    /// Of a function or a constructor, whose name is the first token.
    Call,
    /// A field, a swizzle or `.length()`.
    Member,
    Index,
    Prefix,
    /// `++` or `--`, on either side.
    Increment,
    /// A run of operands that are joined by operators of one precedence. Each operator is the token after an operand.
    Operation,
    /// `? :`
    Select,
    Assignment,
    /// A declared variable and its first value.
    Initializer,
    /// Round brackets.
    Group,
    /// The comma operator.
    Sequence,
}

impl<'a> Tree<'a> {
    /// `None` for code that is not valid, or is nested too deep to follow.
    pub fn new(text: &'a str) -> Option<Self> {
        statements::Parser::new(text).tree()
    }

    /// The text of a token, or nothing past the end.
    pub fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The operator after an expression's first part.
    pub fn operator(&self, expression: &Expression) -> &'a str {
        expression.parts.first().map_or("", |first| self.word(first.tokens.end))
    }

    /// Every statement, the global ones first.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.globals.iter().chain(self.functions.iter().map(|function| &function.body)).flat_map(Statement::walk)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.statements().flat_map(|statement| &statement.expressions).flat_map(Expression::walk)
    }
}

impl Statement {
    /// This statement and all inside it, in the order of the text.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        preorder(self, |statement| &statement.children)
    }

    /// Every expression inside it, at any depth.
    pub fn all_expressions(&self) -> impl Iterator<Item = &Expression> {
        self.walk().flat_map(|statement| &statement.expressions).flat_map(Expression::walk)
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, StatementKind::For | StatementKind::While | StatementKind::Do)
    }
}

impl Expression {
    /// This expression and all inside it, in the order of the text.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        preorder(self, |expression| &expression.parts)
    }

    /// The variable at the base of this expression, as `a` is in `a.b[i].xy`, and the index of its token.
    pub fn root(&self) -> Option<(usize, usize)> {
        match self.kind {
            ExpressionKind::Variable(variable) => Some((variable, self.tokens.start)),
            ExpressionKind::Member | ExpressionKind::Index | ExpressionKind::Group => self.parts.first()?.root(),
            _ => None,
        }
    }

    /// The `root` of what an assignment or an increment writes to.
    pub fn target(&self) -> Option<(usize, usize)> {
        matches!(self.kind, ExpressionKind::Assignment | ExpressionKind::Increment)
            .then(|| self.parts.first()?.root())
            .flatten()
    }

    /// The parts of a sequence, or else the expression itself.
    pub fn sequenced(&self) -> &[Self] {
        if self.kind == ExpressionKind::Sequence { &self.parts } else { std::slice::from_ref(self) }
    }
}

fn preorder<T>(root: &T, children: fn(&T) -> &Vec<T>) -> impl Iterator<Item = &T> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(children(node).iter().rev());
        Some(node)
    })
}
