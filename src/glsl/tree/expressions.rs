//! Parses expressions, by precedence climbing.

use super::{Expression, ExpressionKind, statements::Parser};
use crate::glsl::{Kind, Token};

/// How tightly a binary operator binds.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn node(&self, kind: ExpressionKind, start: usize, parts: Vec<Expression>) -> Expression {
        Expression { kind, tokens: start..self.at, parts }
    }

    pub(super) fn expression(&mut self) -> Option<Expression> {
        let (start, mut parts) = (self.at, vec![self.value()?]);
        while self.take(",") {
            parts.push(self.value()?);
        }
        if parts.len() == 1 { parts.pop() } else { Some(self.node(ExpressionKind::Sequence, start, parts)) }
    }

    /// An expression without the comma operator.
    pub(super) fn value(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            let (start, first) = (parser.at, parser.operation(0)?);
            if parser.take("?") {
                let chosen = parser.expression()?;
                parser.expect(":")?;
                let parts = vec![first, chosen, parser.value()?];
                Some(parser.node(ExpressionKind::Select, start, parts))
            } else if parser.tree.tokens.get(parser.at).is_some_and(Token::is_assignment) {
                parser.at += 1;
                let parts = vec![first, parser.value()?];
                Some(parser.node(ExpressionKind::Assignment, start, parts))
            } else {
                Some(first)
            }
        })
    }

    /// Operands that are joined by operators of a precedence above `floor`.
    fn operation(&mut self, floor: u8) -> Option<Expression> {
        let (start, mut left) = (self.at, self.operand()?);
        while let Some(level) = precedence(self.word()).filter(|&level| level > floor) {
            let mut parts = vec![left];
            while precedence(self.word()) == Some(level) {
                self.at += 1;
                parts.push(self.nested(|parser| parser.operation(level))?);
            }
            left = self.node(ExpressionKind::Operation, start, parts);
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Expression> {
        let start = self.at;
        let kind = match self.word() {
            "++" | "--" => ExpressionKind::Increment,
            "+" | "-" | "!" | "~" => ExpressionKind::Prefix,
            _ => {
                let primary = self.primary()?;
                return self.suffixed(primary);
            }
        };
        self.at += 1;
        let parts = vec![self.nested(Self::operand)?];
        Some(self.node(kind, start, parts))
    }

    fn suffixed(&mut self, owner: Expression) -> Option<Expression> {
        let start = owner.tokens.start;
        let (kind, parts) = if self.take(".") {
            self.at += 1;
            if self.take("(") {
                self.expect(")")?;
            }
            (ExpressionKind::Member, vec![owner])
        } else if self.take("[") {
            let index = self.expression()?;
            self.expect("]")?;
            (ExpressionKind::Index, vec![owner, index])
        } else if self.take("++") || self.take("--") {
            (ExpressionKind::Increment, vec![owner])
        } else {
            return Some(owner);
        };
        let whole = self.node(kind, start, parts);
        self.nested(|parser| parser.suffixed(whole))
    }

    fn primary(&mut self) -> Option<Expression> {
        let (start, token) = (self.at, *self.tree.tokens.get(self.at)?);
        self.at += 1;
        let (kind, parts) = match token.text {
            "(" => {
                let inner = self.expression()?;
                self.expect(")")?;
                (ExpressionKind::Group, vec![inner])
            }
            // Desktop GLSL's list of values is a constructor without a name.
            "{" => (ExpressionKind::Call, self.arguments("}")?),
            "true" | "false" => (ExpressionKind::Literal, Vec::new()),
            _ if token.kind == Kind::Number => (ExpressionKind::Literal, Vec::new()),
            _ if token.kind != Kind::Name => return None,
            name if self.word() == "(" || self.names_type(name) => {
                self.sizes()?;
                self.expect("(")?;
                (ExpressionKind::Call, self.arguments(")")?)
            }
            _ => (ExpressionKind::Variable(self.resolve(start)), Vec::new()),
        };
        Some(self.node(kind, start, parts))
    }

    fn arguments(&mut self, close: &str) -> Option<Vec<Expression>> {
        let mut values = Vec::new();
        self.take("void");
        while !self.take(close) {
            values.push(self.value()?);
            self.take(",");
        }
        Some(values)
    }
}
