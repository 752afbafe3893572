//! What each name of a text stands for, by GLSL's rules of scope. The text may be unfinished.

use std::collections::HashMap;

use super::{Kind, Macro, Outline, Scope, Token, macros};
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Variable(Scope),
    Function,
    Struct,
    Macro,
}

#[derive(Clone, Debug)]
pub struct Symbol<'a> {
    pub name: Token<'a>,
    pub kind: SymbolKind,
    /// A variable's type, or a function's result. Of an array, that of its elements.
    pub ty: &'a str,
    pub is_array: bool,
    /// The bytes that declare it, without its value or body.
    pub heading: Span,
    /// The range of the text in which it is in scope. For a field, its struct's body.
    pub scope_span: Span,
}

pub struct Scopes<'a> {
    pub outline: Outline<'a>,
    pub macros: Vec<Macro<'a>>,
    /// In the order of the text.
    pub symbols: Vec<Symbol<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// For each bracket, the index of its partner. One that is never closed has the end of the tokens.
    pub(super) partners: Vec<usize>,
}

/// For each token, the index of its matching bracket, and that of the innermost open bracket around it.
fn brackets(tokens: &[Token]) -> (Vec<usize>, Vec<Option<usize>>) {
    let (mut partners, mut around, mut open) = (vec![tokens.len(); tokens.len()], Vec::new(), Vec::<usize>::new());
    for (index, token) in tokens.iter().enumerate() {
        // A call that is still being typed ends with its statement.
        while let Some(unclosed) = open.pop_if(|&mut last| {
            let is_loop_head = last > 0 && tokens[last - 1].text == "for" && token.text == ";";
            tokens[last].text != "{" && matches!(token.text, ";" | "{" | "}") && !is_loop_head
        }) {
            partners[unclosed] = index;
        }
        around.push(open.last().copied());
        if token.nesting() > 0 {
            open.push(index);
        } else if let Some(opener) =
            open.pop_if(|&mut last| token.nesting() < 0 && (token.text == "}") == (tokens[last].text == "{"))
        {
            (partners[opener], partners[index]) = (index, opener);
        }
    }
    (partners, around)
}

impl<'a> Scopes<'a> {
    pub fn new(text: &'a str) -> Self {
        let outline = Outline::new(text);
        let (partners, around) = brackets(&outline.tokens);
        let macros = if text.contains("define") { macros(text) } else { Vec::new() };
        let mut scopes = Self { outline, macros, symbols: Vec::new(), by_name: HashMap::new(), partners };
        let mut symbols =
            Vec::from_iter(scopes.outline.declarations.iter().map(|found| scopes.variable(found, &around)));
        let everywhere =
            |name, kind, ty, heading| Symbol { name, kind, ty, is_array: false, heading, scope_span: 0..usize::MAX };
        for function in &scopes.outline.functions {
            let ty = scopes.outline.word(scopes.outline.index_at(function.header.start));
            symbols.push(everywhere(function.name, SymbolKind::Function, ty, function.header.clone()));
        }
        for pair in
            scopes.outline.tokens.windows(2).filter(|pair| pair[0].text == "struct" && pair[1].kind == Kind::Name)
        {
            symbols.push(everywhere(pair[1], SymbolKind::Struct, pair[1].text, pair[0].start..pair[1].end()));
        }
        for found in &scopes.macros {
            let end = found.body.last().unwrap_or(&found.name).end();
            symbols.push(everywhere(found.name, SymbolKind::Macro, "", found.sign.start..end));
        }
        symbols.sort_by_key(|symbol| symbol.name.start);
        symbols
            .iter()
            .enumerate()
            .for_each(|(index, symbol)| scopes.by_name.entry(symbol.name.text).or_default().push(index));
        Self { symbols, ..scopes }
    }

    fn start_of(&self, token: usize) -> usize {
        self.outline.tokens.get(token).map_or(usize::MAX, |token| token.start)
    }

    fn variable(&self, found: &super::Declaration<'a>, around: &[Option<usize>]) -> Symbol<'a> {
        let (outline, first) = (&self.outline, found.qualifiers.start);
        let end = match (found.scope, around[first]) {
            (Scope::Global, _) | (_, None) => outline.tokens.len(),
            (Scope::Parameter, Some(open)) if outline.word(self.partners[open] + 1) == "{" => {
                self.partners[self.partners[open] + 1]
            }
            (Scope::Local, Some(open)) if outline.word(open) == "(" => self.statement_end(self.partners[open] + 1),
            (Scope::Local, _) if matches!(outline.word_before(first), ")" | "else") => self.statement_end(first),
            (_, Some(open)) => self.partners[open],
        };
        // A name is not yet in scope in its own initial value.
        let start = if found.scope == Scope::Field { around[first].unwrap_or(first) } else { found.initializer.end };
        Symbol {
            name: found.name,
            kind: SymbolKind::Variable(found.scope),
            ty: found.ty.text,
            is_array: found.is_array,
            heading: outline.tokens[first].start..found.name.end(),
            scope_span: self.start_of(start)..self.start_of(end).saturating_add(1),
        }
    }

    /// The index of the last token of the statement that starts at `index`.
    fn statement_end(&self, mut index: usize) -> usize {
        let (outline, mut open_ifs) = (&self.outline, 0);
        while index < outline.tokens.len() {
            let end = match outline.word(index) {
                word @ ("if" | "for" | "while" | "switch") if outline.word(index + 1) == "(" => {
                    open_ifs += usize::from(word == "if");
                    index = self.partners[index + 1] + 1;
                    continue;
                }
                "{" => self.partners[index],
                _ => (index..outline.tokens.len())
                    .find(|&at| matches!(outline.word(at), ";" | "}"))
                    .unwrap_or(outline.tokens.len()),
            };
            if open_ifs == 0 || outline.word(end + 1) != "else" {
                return end;
            }
            (open_ifs, index) = (open_ifs - 1, end + 2);
        }
        outline.tokens.len()
    }

    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Symbol<'a>> + use<'_, 'a> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.symbols[index])
    }

    /// What a name means at a byte, where no `.` stands before it. Of overloads, the first.
    pub fn lookup(&self, name: &str, at: usize) -> Option<&Symbol<'a>> {
        let own = self.named(name).find(|symbol| symbol.name.start == at);
        let visible = self
            .named(name)
            .filter(|symbol| symbol.kind != SymbolKind::Variable(Scope::Field) && symbol.scope_span.contains(&at));
        own.or_else(|| visible.rev().max_by_key(|symbol| symbol.scope_span.start))
    }

    /// What the name at a token stands for, fields included.
    pub fn symbol_of(&self, token: &Token) -> Option<&Symbol<'a>> {
        let index = self.outline.index_at(token.start);
        match !token.in_directive && self.outline.word_before(index) == "." {
            true => {
                self.fields_of(&self.type_ending_at(index.checked_sub(2)?)?).find(|field| field.name.text == token.text)
            }
            false => self.lookup(token.text, token.start),
        }
    }

    /// The symbols that can be used at a byte, the nearest first.
    pub fn in_scope(&self, at: usize) -> impl Iterator<Item = &Symbol<'a>> {
        let is_meant = move |symbol: &&Symbol| {
            symbol.scope_span.contains(&at)
                && self.lookup(symbol.name.text, at).is_some_and(|found| found.name == symbol.name)
        };
        self.symbols[..self.symbols.partition_point(|symbol| symbol.name.end() < at)].iter().rev().filter(is_meant)
    }

    pub fn fields_of(&self, ty: &str) -> impl Iterator<Item = &Symbol<'a>> + use<'_, 'a> {
        let named = self.named(ty).find(|symbol| symbol.kind == SymbolKind::Struct);
        let body = named.map(|symbol| self.start_of(self.outline.index_at(symbol.name.end())));
        self.symbols.iter().filter(move |symbol| {
            symbol.kind == SymbolKind::Variable(Scope::Field) && Some(symbol.scope_span.start) == body
        })
    }

    /// The comment above a declaration or, failing that, the one after it on its line.
    pub fn comment_of(&self, symbol: &Symbol) -> Option<String> {
        let (text, start) = (self.outline.text, symbol.heading.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let before =
            text[line_start..start].trim().is_empty().then(|| text[..line_start].trim_end_matches([' ', '\t']));
        let above = before.map(|before| {
            match before.trim_end_matches([' ', '\n']).ends_with("*/") && !before.ends_with("\n\n") {
                true => &before[before.rfind("/*").unwrap_or(before.len())..],
                false => &text[super::library::above_comments(text, start)..line_start],
            }
        });
        let line = text[symbol.name.end()..].lines().next().unwrap_or_default();
        let after = line
            .split_once("//")
            .map(|found| found.1)
            .filter(|_| symbol.kind != SymbolKind::Variable(Scope::Parameter));
        let comment = above.filter(|above| !above.is_empty()).or(after)?;
        let lines = comment
            .lines()
            .map(|line| line.trim_matches(['/', '*', ' ', '\t']))
            .filter(|line| line.contains(char::is_alphanumeric));
        Some(Vec::from_iter(lines.take(8)).join(" ")).filter(|words| !words.is_empty())
    }
}
