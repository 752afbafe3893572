//! What a name is, where it is defined, and which call the caret is in.

use crate::{
    diagnostic::{Span, line_of},
    glsl::{
        self, Kind, Scope, Token, builtins, library,
        literal::Shape,
        scopes::{Scopes, Symbol, SymbolKind},
    },
};

/// A longer heading, as of a large macro, is truncated.
const LONGEST_HEADING: usize = 160;

/// The file in view, and the other files whose globals it can use, each with its name.
pub struct Sources<'a> {
    pub own: Scopes<'a>,
    pub others: Vec<(&'a str, Scopes<'a>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// A declaration, or a function's signature.
    pub heading: String,
    pub sentence: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub description: Description,
    /// The range of the heading that holds the parameter at the caret.
    pub argument: Option<Span>,
}

pub(super) fn describe_symbol(scopes: &Scopes, symbol: &Symbol) -> Description {
    let text = scopes.outline.text;
    let heading = match symbol.kind {
        SymbolKind::Variable(_) => {
            format!("{} {}{}", symbol.ty, symbol.name.text, if symbol.is_array { "[]" } else { "" })
        }
        _ => Vec::from_iter(text[symbol.heading.clone()].split_whitespace()).join(" "),
    };
    let what = match symbol.kind {
        SymbolKind::Variable(Scope::Parameter) => "A parameter",
        SymbolKind::Variable(Scope::Field) => "A field",
        SymbolKind::Variable(_) if text[symbol.heading.clone()].contains("uniform ") => "A uniform",
        SymbolKind::Variable(_) => "A variable",
        SymbolKind::Function => "A function",
        SymbolKind::Struct => "A struct",
        SymbolKind::Macro => "A macro",
    };
    let input = builtins::find(symbol.name.text)
        .filter(|known| !known.is_function() && symbol.kind == SymbolKind::Variable(Scope::Global));
    let sentence = input.map(|known| known.summary.into()).or_else(|| scopes.comment_of(symbol));
    Description {
        heading: heading[..heading.floor_char_boundary(LONGEST_HEADING)].into(),
        sentence: sentence.unwrap_or_else(|| format!("{what}, from line {}.", line_of(text, symbol.name.start))),
    }
}

pub(super) fn describe_type(name: &str) -> Option<Description> {
    let sentence = match Shape::parse(name) {
        Some(Shape { width: 1, .. }) if name == "float" => "A number with a fraction, such as 0.5.".into(),
        Some(Shape { width: 1, .. }) if name == "bool" => "True or false.".into(),
        Some(Shape { width: 1, .. }) => "A whole number.".into(),
        Some(Shape { scalar, width }) => format!("{width} {}s; one number stands for all of them.", scalar.name()),
        None if name.starts_with("mat") => "A matrix, given column by column.".into(),
        None if name.starts_with("sampler") => "An image, which `texture` reads.".into(),
        None => "No value.".into(),
    };
    glsl::is_type(name).then(|| Description { heading: name.into(), sentence })
}

fn describe_known(name: &str) -> Option<Description> {
    let builtin = builtins::find(name).map(|known| (known.signature, known.summary));
    let (heading, sentence) =
        builtin.or_else(|| library::find(name).map(|function| (function.signature, function.summary)))?;
    Some(Description { heading: heading.into(), sentence: sentence.into() })
}

/// The bytes of each parameter of a heading.
fn parameters(heading: &str) -> Vec<Span> {
    let Some(open) = heading.find('(') else { return Vec::new() };
    let list = heading[open + 1..].split(')').next().unwrap_or_default();
    let spans = list.split(',').scan(open + 1, |at, part| {
        let start = std::mem::replace(at, *at + part.len() + 1);
        Some(start + part.len() - part.trim_start().len()..start + part.len())
    });
    spans.filter(|span| !span.is_empty()).collect()
}

impl<'a> Sources<'a> {
    pub fn new(text: &'a str, others: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self {
            own: Scopes::new(text),
            others: others.into_iter().map(|(name, text)| (name, Scopes::new(text))).collect(),
        }
    }

    /// The name that touches a byte, outside comments.
    pub fn name_at(&self, at: usize) -> Option<Token<'a>> {
        let touching = glsl::tokens(self.own.outline.text)
            .skip_while(|token| token.end() < at)
            .take_while(|token| token.start <= at);
        touching.filter(|token| token.kind == Kind::Name).last()
    }

    /// The symbol that a name refers to, with its file's name and scopes. The file in view has no name.
    fn resolve(&self, token: &Token) -> Option<(Option<&'a str>, &Scopes<'a>, &Symbol<'a>)> {
        let own = self.own.symbol_of(token).map(|symbol| (None, &self.own, symbol));
        let is_member = self.own.outline.text[..token.start].trim_end().ends_with('.');
        let mut others = self.others.iter().filter(|_| !is_member);
        own.or_else(|| {
            others.find_map(|(file, scopes)| Some((Some(*file), scopes, scopes.lookup(token.text, usize::MAX - 1)?)))
        })
    }

    /// Where the name at a byte is defined.
    pub fn definition(&self, at: usize) -> Option<(Option<&'a str>, Span)> {
        self.resolve(&self.name_at(at)?).map(|(file, _, symbol)| (file, symbol.name.span()))
    }

    pub fn describe(&self, at: usize) -> Option<Description> {
        let (token, outline) = (self.name_at(at)?, &self.own.outline);
        let index = outline.index_at(token.start);
        if let Some((_, scopes, symbol)) = self.resolve(&token) {
            return Some(describe_symbol(scopes, symbol));
        }
        if outline.word_before(index) == "." && !token.in_directive {
            let heading = format!("{} .{}", self.own.type_ending_at(index)?, token.text);
            return Some(Description {
                heading,
                sentence: format!("Part of a {}.", self.own.type_ending_at(index - 2)?),
            });
        }
        describe_type(token.text).or_else(|| describe_known(token.text))
    }

    /// The signature of the innermost call around the caret.
    pub fn signature(&self, caret: usize) -> Option<Signature> {
        let tokens = &self.own.outline.tokens;
        let (mut depth, mut commas) = (0, 0);
        let mut earlier = (0..tokens.partition_point(|token| token.start < caret))
            .rev()
            .take_while(|&at| !matches!(tokens[at].text, ";" | "{" | "}"));
        let name = earlier.find_map(|at| {
            commas += usize::from(depth == 0 && tokens[at].text == ",");
            depth -= tokens[at].nesting();
            if depth < 0 {
                let name = at
                    .checked_sub(1)
                    .map(|before| tokens[before])
                    .filter(|name| name.kind == Kind::Name && tokens[at].text == "(");
                (depth, commas) = (0, if name.is_some() { commas } else { 0 });
                return name;
            }
            None
        })?;
        let description = match self.resolve(&name) {
            Some((_, _, symbol)) if symbol.name == name => return None,
            Some((_, scopes, symbol)) if symbol.kind == SymbolKind::Struct => {
                let fields =
                    Vec::from_iter(scopes.fields_of(name.text).map(|field| describe_symbol(scopes, field).heading));
                Description {
                    heading: format!("{}({})", name.text, fields.join(", ")),
                    ..describe_symbol(scopes, symbol)
                }
            }
            Some((_, scopes, symbol)) => {
                let overloads = scopes
                    .named(name.text)
                    .filter(|other| other.kind == symbol.kind)
                    .map(|other| describe_symbol(scopes, other));
                overloads.min_by_key(|found| parameters(&found.heading).len() <= commas)?
            }
            None => match Shape::parse(name.text).filter(|shape| shape.width > 1) {
                Some(shape) => {
                    let heading = format!("{shape}({})", ["x", "y", "z", "w"][..shape.width].join(", "));
                    commas = self.components_before(name, caret);
                    Description { heading, ..describe_type(name.text)? }
                }
                None => describe_known(name.text)?,
            },
        };
        description
            .heading
            .contains('(')
            .then(|| Signature { argument: parameters(&description.heading).get(commas).cloned(), description })
    }

    /// How many components a constructor has been given in the arguments before the caret's.
    fn components_before(&self, name: Token, caret: usize) -> usize {
        let (outline, mut count) = (&self.own.outline, 0);
        let mut start = outline.index_at(name.start) + 2;
        loop {
            let end = outline.expression_end(start);
            if outline.word(end) != "," || outline.tokens[end].start >= caret {
                return count;
            }
            count += self.own.widest_type(start..end).and_then(|ty| Shape::parse(&ty)).map_or(1, |shape| shape.width);
            start = end + 1;
        }
    }
}
