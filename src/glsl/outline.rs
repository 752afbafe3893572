//! Finds the functions and variables that a text declares, in one pass over its tokens.

use std::collections::{HashMap, HashSet};

use super::lexer::{Kind, Token, closing, code_tokens, is_keyword, is_qualifier, is_type};
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Global,
    Parameter,
    Local,
    /// A member of a struct or of a uniform block.
    Field,
}

#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    pub name: Token<'a>,
    pub ty: Token<'a>,
    pub scope: Scope,
    /// The name of the function that holds it.
    pub function: Option<&'a str>,
    /// Indices of the tokens before the type, such as `const` and `uniform`.
    pub qualifiers: Span,
    /// Indices of the tokens after `=`; empty when there is no `=`.
    pub initializer: Span,
    pub is_array: bool,
    /// How many loop bodies stand around it.
    pub loop_depth: usize,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub name: Token<'a>,
    /// Bytes from the return type to the end of the parameters.
    pub header: Span,
    /// Indices of the tokens from `{` to `}`.
    pub body: Span,
}

#[derive(Clone, Debug)]
pub struct Outline<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub declarations: Vec<Declaration<'a>>,
    pub functions: Vec<Function<'a>>,
    pub structs: HashSet<&'a str>,
    /// Indices into `declarations`, in order, by function and name. Fields are left out.
    variables: HashMap<(Option<&'a str>, &'a str), Vec<usize>>,
}

/// What holds inside a pair of braces.
#[derive(Clone, Copy)]
struct BraceScope {
    scope: Scope,
    loop_depth: usize,
}

/// The scanner's state.
#[derive(Default)]
struct Context<'a> {
    /// The braces that are open, outermost first.
    braces: Vec<BraceScope>,
    parentheses: usize,
    /// Loops whose body has not opened yet.
    pending_loops: usize,
    function: Option<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = code_tokens(text);
        let (structs, variables) = Default::default();
        let mut outline = Self { text, tokens, declarations: vec![], functions: vec![], structs, variables };
        let mut context = Context::default();
        let mut index = 0;
        while index < outline.tokens.len() {
            index = outline.scan(index, &mut context);
        }
        outline
    }

    /// Whether any variable or function has this name.
    pub fn declares(&self, name: &str) -> bool {
        self.declarations.iter().any(|found| found.name.text == name)
            || self.functions.iter().any(|found| found.name.text == name)
    }

    /// The text of a token, or nothing past the end.
    pub fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The text of the token before `index`.
    pub fn word_before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |before| self.word(before))
    }

    /// The bytes that a non-empty run of tokens covers.
    pub fn bytes(&self, run: &Span) -> Span {
        self.tokens[run.start].start..self.tokens[run.end - 1].end()
    }

    /// The index of the first token that ends after a byte.
    pub fn index_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end() <= offset)
    }

    pub fn qualifier(&self, declaration: &Declaration, word: &str) -> Option<Token<'a>> {
        self.tokens[declaration.qualifiers.clone()].iter().copied().find(|token| token.text == word)
    }

    pub fn global(&self, name: &str) -> Option<&Declaration<'a>> {
        let index = *self.variables.get(&(None, name))?.first()?;
        Some(&self.declarations[index])
    }

    /// The function whose body holds a token.
    pub fn function_at(&self, index: usize) -> Option<&Function<'a>> {
        let begun = &self.functions[..self.functions.partition_point(|function| function.body.start <= index)];
        begun.last().filter(|function| function.body.contains(&index))
    }

    /// The declaration that the name at `index` most likely stands for.
    pub fn declaration_of(&self, index: usize) -> Option<&Declaration<'a>> {
        let (used, function) = (self.tokens.get(index)?, self.function_at(index).map(|found| found.name.text));
        if let Ok(own) = self.declarations.binary_search_by_key(&used.start, |found| found.name.start) {
            return Some(&self.declarations[own]);
        }
        let latest = |function| {
            let all = self.variables.get(&(function, used.text))?;
            let earlier = &all[..all.partition_point(|&found| self.declarations[found].name.start <= used.start)];
            Some(&self.declarations[*earlier.last()?])
        };
        latest(function).or_else(|| latest(None))
    }

    /// The tokens of the statement around `index`, without its `;`.
    pub fn statement(&self, index: usize) -> Span {
        let ends = |token: &Token| matches!(token.text, ";" | "{" | "}");
        let mut index = index.min(self.tokens.len());
        if self.tokens.get(index).is_none_or(ends) {
            index = index.saturating_sub(1);
        }
        let start = self.tokens[..index].iter().rposition(ends).map_or(0, |at| at + 1);
        start..self.tokens[index..].iter().position(ends).map_or(self.tokens.len(), |at| index + at)
    }

    /// The index of the `,`, `;` or closing bracket that ends the expression at `start`.
    pub fn expression_end(&self, start: usize) -> usize {
        let mut depth = 0;
        let length = self.tokens.iter().skip(start).position(|token| {
            depth += token.nesting();
            depth < 0 || token.text == ";" || (depth == 0 && token.text == ",")
        });
        length.map_or(self.tokens.len(), |length| start + length)
    }

    /// The tokens of each value between the bracket at `open` and its partner; none if it has no partner.
    pub fn arguments(&self, open: usize) -> Vec<Span> {
        let is_open = self.tokens.get(open).is_some_and(|token| token.nesting() > 0);
        let close = is_open.then(|| closing(&self.tokens, open)).flatten().unwrap_or(0);
        let (mut found, mut start) = (Vec::new(), open + 1);
        while start < close {
            let end = self.expression_end(start).min(close);
            found.push(start..end);
            start = end + 1;
        }
        found
    }

    /// Reads what starts at `index`, and returns the index after it.
    fn scan(&mut self, index: usize, context: &mut Context<'a>) -> usize {
        match self.word(index) {
            "(" => context.parentheses += 1,
            ")" => context.parentheses = context.parentheses.saturating_sub(1),
            ";" if context.parentheses == 0 => context.pending_loops = 0,
            "for" | "while" | "do" => context.pending_loops += 1,
            "struct" => drop(self.structs.insert(self.word(index + 1))),
            "{" => {
                let in_struct = index >= 2 && self.word(index - 2) == "struct";
                let in_block = context.braces.is_empty() && self.word_before(index) != ")";
                let scope = if in_struct || in_block { Scope::Field } else { Scope::Local };
                let loops = context.braces.last().map_or(0, |brace| brace.loop_depth);
                context
                    .braces
                    .push(BraceScope { scope, loop_depth: loops + std::mem::take(&mut context.pending_loops) });
                context.parentheses = 0;
            }
            "}" => {
                context.braces.pop();
                if let Some(function) = self.functions.last_mut().filter(|found| found.body.end > index)
                    && context.braces.is_empty()
                {
                    function.body.end = index + 1;
                }
            }
            word if self.names_type(word) => return self.declaration(index, context),
            _ => {}
        }
        index + 1
    }

    fn names_type(&self, word: &str) -> bool {
        is_type(word) || self.structs.contains(word)
    }

    fn is_new_name(&self, index: usize) -> bool {
        let is_name =
            |token: &Token| token.kind == Kind::Name && !is_keyword(token.text) && !self.names_type(token.text);
        self.tokens.get(index).is_some_and(is_name)
    }

    /// The index after the brackets at `index`, if there are any. Headers and array sizes are short,
    /// so the search is too: an unclosed bracket must not cost a scan of the whole text.
    fn after(&self, bracket: &str, index: usize) -> usize {
        let near = &self.tokens[..self.tokens.len().min(index + 256)];
        let close = (self.word(index) == bracket).then(|| closing(near, index)).flatten();
        close.map_or(index, |close| close + 1)
    }

    fn declaration(&mut self, ty: usize, context: &mut Context<'a>) -> usize {
        let mut name = self.after("[", ty + 1);
        if !self.is_new_name(name) {
            return ty + 1;
        }
        if self.word(name + 1) == "(" {
            let body = self.after("(", name + 1);
            if context.braces.is_empty() {
                context.function = Some(self.word(name));
                if self.word(body) == "{" {
                    let (name, header) = (self.tokens[name], self.bytes(&(ty..body)));
                    self.functions.push(Function { name, header, body: body..self.tokens.len() });
                }
            }
            return name + 1;
        }
        let outermost = if context.parentheses > 0 { Scope::Parameter } else { Scope::Global };
        let BraceScope { scope, loop_depth } =
            context.braces.last().copied().unwrap_or(BraceScope { scope: outermost, loop_depth: 0 });
        // A loop's header is inside any enclosing loops that have no braces, but not inside that loop itself.
        let loop_depth = loop_depth + context.pending_loops.saturating_sub(1);
        let function = context.function.filter(|_| matches!(scope, Scope::Local | Scope::Parameter));
        let first = self.tokens[..ty].iter().rposition(|token| !is_qualifier(token.text)).map_or(0, |at| at + 1);
        loop {
            let after_name = self.after("[", name + 1);
            let has_value = self.word(after_name) == "=";
            let end = if has_value { self.expression_end(after_name + 1) } else { after_name };
            if scope != Scope::Field {
                self.variables.entry((function, self.word(name))).or_default().push(self.declarations.len());
            }
            self.declarations.push(Declaration {
                name: self.tokens[name],
                ty: self.tokens[ty],
                scope,
                function,
                qualifiers: first..ty,
                initializer: after_name + usize::from(has_value)..end,
                is_array: self.word(ty + 1) == "[" || after_name > name + 1,
                loop_depth,
            });
            if scope == Scope::Parameter || self.word(end) != "," || !self.is_new_name(end + 1) {
                return end;
            }
            name = end + 1;
        }
    }
}
