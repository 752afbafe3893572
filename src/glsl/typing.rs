//! Infers an expression's type from its tokens, for the editor. It is a heuristic that works on unfinished code, and
//! may give no answer.

use super::{
    Kind, builtins, is_type, library,
    literal::Shape,
    scopes::{Scopes, SymbolKind},
};
use crate::diagnostic::Span;

pub const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];
/// No expression that people write nests deeper.
const DEEPEST: usize = 24;

pub fn is_swizzle(name: &str) -> bool {
    (1..=4).contains(&name.len()) && SWIZZLE_SETS.iter().any(|set| name.chars().all(|letter| set.contains(letter)))
}

impl Scopes<'_> {
    /// The type of the name, call, element, member or bracketed expression that ends with this token. An array type
    /// ends in `[]`.
    pub fn type_ending_at(&self, last: usize) -> Option<String> {
        self.type_at_depth(last, 0)
    }

    fn type_at_depth(&self, last: usize, depth: usize) -> Option<String> {
        let (outline, token) = (&self.outline, self.outline.tokens.get(last).filter(|_| depth < DEEPEST)?);
        let before = |index: usize| self.type_at_depth(index.checked_sub(1)?, depth + 1);
        let type_name = |ty: &str, is_array: bool| format!("{ty}{}", if is_array { "[]" } else { "" });
        match (token.text, token.kind) {
            (name, Kind::Name) if outline.word_before(last) == "." => {
                let whole = before(last - 1)?;
                match Shape::parse(&whole) {
                    Some(shape) => is_swizzle(name).then(|| Shape { width: name.len(), ..shape }.to_string()),
                    None => self
                        .fields_of(&whole)
                        .find(|field| field.name.text == name)
                        .map(|field| type_name(field.ty, field.is_array)),
                }
            }
            (name, Kind::Name) => match self.lookup(name, token.start) {
                Some(symbol) if symbol.kind == SymbolKind::Macro => {
                    let body = &self.macros.iter().find(|found| found.name == symbol.name)?.body;
                    let [only] = &body[..] else { return None };
                    builtins::find(only.text).map(|builtin| builtin.ty().into())
                }
                Some(symbol) => {
                    matches!(symbol.kind, SymbolKind::Variable(_)).then(|| type_name(symbol.ty, symbol.is_array))
                }
                None if matches!(name, "fragColor" | "FragColor" | "outColor") => Some("vec4".into()),
                None => {
                    builtins::find(name).filter(|builtin| !builtin.is_function()).map(|builtin| builtin.ty().into())
                }
            },
            ("]", _) => match before(*self.partners.get(last).filter(|&&open| open < last)?)? {
                array if array.ends_with("[]") => Some(array.trim_end_matches("[]").into()),
                matrix if matrix.starts_with("mat") => Some(format!("vec{}", &matrix[matrix.len() - 1..])),
                vector => Some(Shape::parse(&vector)?.scalar.name().into()),
            },
            (")", _) => {
                let open = *self.partners.get(last).filter(|&&open| open < last)?;
                let (name, widest) = (outline.word_before(open), || self.widest(open + 1..last, depth + 1));
                let own =
                    self.named(name).find(|symbol| matches!(symbol.kind, SymbolKind::Function | SymbolKind::Struct));
                let known = builtins::find(name)
                    .map(builtins::Builtin::ty)
                    .or_else(|| library::find(name)?.signature.split(' ').next());
                match (own, known) {
                    (Some(symbol), _) => Some(symbol.ty.into()),
                    _ if is_type(name) => Some(name.into()),
                    (_, Some(ty)) if is_type(ty) => Some(ty.into()),
                    _ => widest(),
                }
            }
            (text, Kind::Number) => super::literal::parse_number(text).map(|(_, scalar)| scalar.name().into()),
            _ => None,
        }
    }

    /// The widest of the operands or arguments in a run of tokens, which is what arithmetic on them gives.
    pub fn widest_type(&self, run: Span) -> Option<String> {
        self.widest(run, 0)
    }

    fn widest(&self, run: Span, depth: usize) -> Option<String> {
        let (mut found, mut index) = (Vec::new(), run.start);
        while index < run.end {
            let last = if self.outline.tokens[index].nesting() > 0 { self.partners[index] } else { index };
            if !matches!(self.outline.word(last + 1), "." | "(" | "[") {
                found.extend(self.type_at_depth(last, depth));
            }
            index = last + 1;
        }
        found.into_iter().max_by_key(|ty| Shape::parse(ty).map_or(0, |shape| shape.width))
    }
}
