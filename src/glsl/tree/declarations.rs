//! Parses declarations: of variables, structs, blocks and functions.

use super::{Access, Expression, ExpressionKind, FunctionDefinition, Type, Variable, statements::Parser};
use crate::glsl::{Kind, Scope, closing, lexer::is_qualifier};

impl<'a> Parser<'a> {
    fn is_name(&self, index: usize) -> bool {
        self.tree.tokens.get(index).is_some_and(|token| token.kind == Kind::Name)
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        let mut next = self.at + 1;
        while self.names_type(self.word()) && self.tree.word(next) == "[" {
            next = closing(&self.tree.tokens, next).map_or(self.tree.tokens.len(), |close| close + 1);
        }
        let is_type = self.names_type(self.word()) && self.tree.word(next) != "(";
        is_type || self.word() == "struct" || (self.is_name(self.at) && self.is_name(next))
    }

    /// Passes over the sizes of an array, and says whether there were any.
    pub(super) fn sizes(&mut self) -> Option<bool> {
        let is_array = self.word() == "[";
        while self.word() == "[" {
            self.at = closing(&self.tree.tokens, self.at)? + 1;
        }
        Some(is_array)
    }

    /// The qualifiers and the type. A struct or a block that is defined here is recorded.
    fn qualified_type(&mut self) -> Option<(Access, Type<'a>)> {
        let mut access = Access::Plain;
        loop {
            match self.word() {
                "const" => access = Access::Constant,
                "out" | "inout" => access = Access::Output,
                "layout" if self.tree.word(self.at + 1) == "(" => self.at = closing(&self.tree.tokens, self.at + 1)?,
                "precision" | "struct" => {}
                word if is_qualifier(word) && !matches!(self.tree.word(self.at + 1), ";" | "=") => {}
                _ => break,
            }
            self.at += 1;
        }
        let name = if self.is_name(self.at) { self.word() } else { "" };
        self.at += usize::from(!name.is_empty());
        if self.take("{") {
            let fields = self.nested(Self::fields)?;
            self.tree.structs.insert(name, fields);
        }
        Some((access, Type { name, is_array: self.sizes()? }))
    }

    fn fields(&mut self) -> Option<Vec<Variable<'a>>> {
        let mut fields = Vec::new();
        while !self.take("}") {
            let (access, ty) = self.qualified_type()?;
            while !self.take(";") {
                fields.push(self.variable(ty, Scope::Field, access)?);
                self.take(",");
            }
        }
        Some(fields)
    }

    fn variable(&mut self, ty: Type<'a>, scope: Scope, access: Access) -> Option<Variable<'a>> {
        let name = self.is_name(self.at).then_some(self.at)?;
        self.at += 1;
        Some(Variable { name, ty: Type { is_array: self.sizes()? || ty.is_array, ..ty }, scope, access })
    }

    /// Returns the initializers.
    pub(super) fn declaration(&mut self, scope: Scope) -> Option<Vec<Expression>> {
        let (access, ty) = self.qualified_type()?;
        let mut initializers = Vec::new();
        if self.tree.word(self.at + 1) == "(" && self.is_name(self.at) {
            return self.scoped(|parser| parser.function(ty)).map(|()| initializers);
        }
        while !self.take(";") {
            self.take(",");
            let variable = self.variable(ty, scope, access)?;
            let head = variable.name..self.at;
            // A name comes into scope after its own initializer.
            let value = if self.take("=") { Some(self.value()?) } else { None };
            let kind = ExpressionKind::Variable(self.declare(variable));
            if let Some(value) = value {
                let parts = vec![Expression { kind, tokens: head.clone(), parts: Vec::new() }, value];
                initializers.push(self.node(ExpressionKind::Initializer, head.start, parts));
            }
        }
        Some(initializers)
    }

    fn function(&mut self, result: Type<'a>) -> Option<()> {
        let (name, mut parameters) = (self.at, Vec::new());
        self.at += 2;
        while !self.take(")") {
            let (access, ty) = self.qualified_type()?;
            if self.is_name(self.at) {
                let parameter = self.variable(ty, Scope::Parameter, access)?;
                parameters.push(self.declare(parameter));
            }
            (self.take(",") || self.word() == ")").then_some(())?;
        }
        if !self.take(";") {
            let body = self.body()?;
            self.tree.functions.push(FunctionDefinition { name, result, parameters, body });
        }
        Some(())
    }
}
