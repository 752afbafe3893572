//! What can be typed at the caret: names in scope, inputs, built-ins, the library, fields, and the swizzles that fit.

use std::collections::HashSet;

use super::{
    Selection, applied, brackets,
    help::{Description, Sources, describe_symbol, describe_type},
    word_at,
};
use crate::{
    diagnostic::Span,
    glsl::{
        self, SWIZZLE_SETS, builtins, library,
        literal::Shape,
        scopes::{Scopes, Symbol},
    },
};

const MOST: usize = 60;
const TYPES: &str =
    "float int bool vec2 vec3 vec4 mat2 mat3 mat4 ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4 void sampler2D";
const KEYWORDS: [(&str, &str); 14] = [
    ("return", "Leaves the function, and hands a value back."),
    ("for", "Repeats some code: `for (int i = 0; i < 4; i++)`."),
    ("if", "Runs some code only where a condition holds."),
    ("else", "Runs where the `if` before it did not."),
    ("while", "Repeats some code for as long as a condition holds."),
    ("break", "Leaves the loop."),
    ("continue", "Goes on with the loop's next pass."),
    ("const", "A variable that never changes."),
    ("uniform", "An input that is the same for every pixel."),
    ("struct", "A type of your own, with named fields."),
    ("discard", "Leaves this pixel undrawn."),
    ("inout", "A parameter whose changes reach the caller."),
    ("true", "Yes."),
    ("false", "No."),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub name: String,
    pub description: Description,
    /// Whether accepting it also brings its definition in from the library.
    pub is_from_library: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completion {
    /// What has been typed of the word.
    pub typed: Span,
    /// The best first.
    pub suggestions: Vec<Suggestion>,
}

impl Completion {
    pub fn accept(&self, text: &str, index: usize) -> (String, Selection) {
        let Suggestion { name, is_from_library, .. } = &self.suggestions[index];
        let (typed, caret) = super::replaced(text, self.typed.clone(), name);
        let definition = library::find(name)
            .filter(|_| *is_from_library)
            .and_then(|found| found.insertion(&typed, self.typed.start));
        applied(&typed, caret, definition.into_iter().collect())
    }
}

/// How well a name matches what was typed, if at all. Lower is better: exact, prefix, start of an inner word,
/// abbreviation.
fn match_rank(name: &str, typed: &str) -> Option<u8> {
    if name.starts_with(typed) {
        return Some(u8::from(name != typed));
    }
    let (lower, typed) = (name.to_ascii_lowercase(), typed.to_ascii_lowercase());
    let starts_word =
        |(at, _): (usize, &str)| at == 0 || name.as_bytes()[at].is_ascii_uppercase() || name.as_bytes()[at - 1] == b'_';
    let mut letters = lower.chars();
    let is_abbreviation = typed.len() > 2
        && lower.get(..1) == typed.get(..1)
        && typed.chars().all(|own| letters.any(|other| other == own));
    (typed.len() > 1 && lower.match_indices(&typed).any(starts_word)).then_some(2).or(is_abbreviation.then_some(3))
}

/// Whether a built-in belongs to the dialect that the text is in.
fn is_in_dialect(name: &str, text: &str, is_shadertoy: bool, is_old: bool) -> bool {
    match name.as_bytes() {
        [b'i', b'A'..=b'Z', ..] => is_shadertoy,
        [b'u', b'_', ..] => text.contains("u_"),
        [b'u' | b'v', b'A'..=b'Z', ..] => !is_shadertoy,
        _ if ["texture2D", "textureCube", "gl_FragColor", "gl_FragData"].iter().any(|old| name.starts_with(old)) => {
            is_old
        }
        _ => !is_old || !(name.starts_with("texel") || name.starts_with("texture")),
    }
}

enum CompletionItem<'a> {
    Symbol(&'a Scopes<'a>, &'a Symbol<'a>),
    Known { heading: &'a str, sentence: &'a str },
    Type,
    Library(&'a library::LibraryFunction),
}

fn swizzles(shape: Shape, typed: &str) -> Vec<Suggestion> {
    let sets = SWIZZLE_SETS.map(|set| &set[..shape.width]);
    let names: Vec<String> = match sets.iter().find(|set| typed.chars().all(|letter| set.contains(letter))) {
        _ if typed.is_empty() => {
            let of_set = |set: &'static str| {
                (0..set.len()).map(move |at| &set[at..=at]).chain((2..=set.len()).map(move |end| &set[..end]))
            };
            sets[..2].iter().copied().flat_map(of_set).map(Into::into).collect()
        }
        Some(set) => [typed.into()].into_iter().chain(set.chars().map(|letter| format!("{typed}{letter}"))).collect(),
        None => Vec::new(),
    };
    let suggestion = |name: String| {
        let place = |letter| {
            sets.iter().find_map(|set| set.find(letter)).map_or("", |at| ["first", "second", "third", "fourth"][at])
        };
        let places = Vec::from_iter(name.chars().map(place)).join(", ");
        let heading = format!("{} .{name}", Shape { width: name.len(), ..shape });
        let sentence = format!("The {shape}'s {places} number{}.", if name.len() > 1 { "s" } else { "" });
        Suggestion { name, description: Description { heading, sentence }, is_from_library: false }
    };
    names.into_iter().filter(|name| name.len() <= 4).map(suggestion).collect()
}

impl Sources<'_> {
    /// Nothing is offered in a comment, in a number, or where a new name is being made up.
    pub fn complete(&self, caret: usize) -> Completion {
        let (outline, text) = (&self.own.outline, self.own.outline.text);
        let span = word_at(text, caret).start..caret;
        let (typed, index) = (&text[span.clone()], outline.index_at(span.start));
        let (before, line) = (outline.word_before(index), text[..span.start].rsplit('\n').next().unwrap_or_default());
        let is_new_name = glsl::is_type(before)
            || outline.structs.contains(before)
            || before == "struct"
            || outline.declarations.binary_search_by_key(&span.start, |found| found.name.start).is_ok();
        let is_number = typed.starts_with(|c: char| c.is_ascii_digit()) || (line.ends_with('.') && before != ".");
        let suggestions =
            if is_new_name || is_number || line.trim_start().starts_with('#') || brackets::is_in_comment(text, caret) {
                Vec::new()
            } else if before == "." {
                self.members(index, typed)
            } else {
                self.ranked(self.names(span.start), typed)
            };
        Completion { typed: span, suggestions }
    }

    fn members(&self, index: usize, typed: &str) -> Vec<Suggestion> {
        let ty = index.checked_sub(2).and_then(|last| self.own.type_ending_at(last)).unwrap_or_default();
        if let Some(shape) = Shape::parse(&ty) {
            return if shape.width > 1 { swizzles(shape, typed) } else { Vec::new() };
        }
        let files = [&self.own].into_iter().chain(self.others.iter().map(|(_, scopes)| scopes));
        self.ranked(
            files.flat_map(|scopes| {
                scopes.fields_of(&ty).map(move |field| (field.name.text, CompletionItem::Symbol(scopes, field)))
            }),
            typed,
        )
    }

    fn names(&self, at: usize) -> impl Iterator<Item = (&str, CompletionItem<'_>)> {
        let text = self.own.outline.text;
        let files = [(&self.own, at)].into_iter().chain(self.others.iter().map(|(_, scopes)| (scopes, usize::MAX - 1)));
        let symbols = files.flat_map(|(scopes, at)| {
            scopes.in_scope(at).map(move |symbol| (symbol.name.text, CompletionItem::Symbol(scopes, symbol)))
        });
        let (is_shadertoy, is_old) =
            (text.contains("mainImage"), text.contains("gl_FragColor") || text.contains("varying"));
        let builtins =
            builtins::names().filter(move |name| is_in_dialect(name, text, is_shadertoy, is_old)).filter_map(|name| {
                builtins::find(name)
                    .map(|known| (name, CompletionItem::Known { heading: known.signature, sentence: known.summary }))
            });
        let keywords =
            KEYWORDS.into_iter().map(|(name, sentence)| (name, CompletionItem::Known { heading: name, sentence }));
        let is_free = |function: &&library::LibraryFunction| self.own.named(function.name).next().is_none();
        let library = library::all().filter(is_free).map(|function| (function.name, CompletionItem::Library(function)));
        let symbols = symbols.filter(|(name, _)| !matches!(*name, "main" | "mainImage"));
        symbols
            .chain(TYPES.split(' ').map(|name| (name, CompletionItem::Type)))
            .chain(keywords)
            .chain(builtins)
            .chain(library)
    }

    fn ranked<'b>(
        &self,
        candidates: impl Iterator<Item = (&'b str, CompletionItem<'b>)>,
        typed: &str,
    ) -> Vec<Suggestion> {
        let mut seen = HashSet::new();
        let fitting = candidates.filter_map(|(name, candidate)| Some((match_rank(name, typed)?, name, candidate)));
        let mut fitting = Vec::from_iter(fitting.filter(|(_, name, _)| seen.insert(*name)));
        fitting.sort_by_key(|found| found.0);
        let known = |heading: &str, sentence: &str| Description { heading: heading.into(), sentence: sentence.into() };
        let suggestion = |(_, name, candidate): (u8, &str, CompletionItem)| {
            let description = match candidate {
                CompletionItem::Symbol(scopes, symbol) => describe_symbol(scopes, symbol),
                CompletionItem::Known { heading, sentence } => known(heading, sentence),
                CompletionItem::Type => describe_type(name)?,
                CompletionItem::Library(function) => known(function.signature, function.summary),
            };
            Some(Suggestion {
                name: name.into(),
                description,
                is_from_library: matches!(candidate, CompletionItem::Library(_)),
            })
        };
        fitting.into_iter().take(MOST).filter_map(suggestion).collect()
    }
}
