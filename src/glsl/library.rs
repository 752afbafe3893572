//! Our own library of GLSL functions, and the edit that brings one into a shader with all that it calls.

use std::{collections::HashMap, sync::LazyLock};

use indexmap::IndexMap;

use super::{Kind, Outline, code_tokens, macros, tokens};
use crate::diagnostic::Edit;

macro_rules! topics {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../assets/library/", $name, ".glsl")))),*] };
}

/// The library's files. A function may call only those that come before it.
const TOPICS: [(&str, &str); 6] = topics!("distances", "hashes", "noise", "easing", "palettes", "colour-spaces");

pub struct LibraryFunction {
    pub name: &'static str,
    pub topic: &'static str,
    pub signature: &'static str,
    pub summary: &'static str,
    /// Its source, including the comment above it.
    pub code: &'static str,
}

static FUNCTIONS: LazyLock<IndexMap<&str, LibraryFunction>> = LazyLock::new(|| {
    let of_topic = |(topic, text): (&'static str, &'static str)| {
        let outline = Outline::new(text);
        let function = |found: &super::Function<'static>| {
            let comment = text[..found.header.start].rfind("//").unwrap_or(found.header.start);
            let (name, summary) = (found.name.text, text[comment..found.header.start].trim_matches(['/', ' ', '\n']));
            let code = &text[comment..outline.bytes(&found.body).end];
            (name, LibraryFunction { name, topic, signature: &text[found.header.clone()], summary, code })
        };
        Vec::from_iter(outline.functions.iter().map(function))
    };
    TOPICS.into_iter().flat_map(of_topic).collect()
});

pub fn all() -> impl Iterator<Item = &'static LibraryFunction> {
    FUNCTIONS.values()
}

pub fn find(name: &str) -> Option<&'static LibraryFunction> {
    FUNCTIONS.get(name)
}

impl LibraryFunction {
    /// Keywords for finding the lesson on its topic by title, the likeliest first.
    pub fn lesson_words(&self) -> &'static [&'static str] {
        match self.topic {
            "distances" => &["distance", "shape"],
            "hashes" => &["random"],
            "noise" => &["noise"],
            "easing" => &["shaping", "curve", "time"],
            "palettes" => &["palette"],
            _ => &["hue", "hsv", "gamma"],
        }
    }

    fn words(code: &str) -> Vec<&str> {
        code_tokens(code).iter().map(|token| token.text).collect()
    }

    /// This function and all that it calls, directly or not, with callees before callers.
    fn with_callees(&'static self) -> Vec<&'static Self> {
        let mut needed = vec![self];
        for function in FUNCTIONS.values().rev() {
            if function.name != self.name
                && needed.iter().any(|caller| Self::words(caller.code).contains(&function.name))
            {
                needed.push(function);
            }
        }
        needed.reverse();
        needed
    }

    /// The edit that puts it above the function that holds byte `at`, or else above `main`. `None` if the text has
    /// something of its name. A callee that the text has already is not repeated, and one whose name is taken gets another.
    pub fn insertion(&'static self, text: &str, at: usize) -> Option<Edit> {
        let (outline, defines) = (Outline::new(text), macros(text));
        let is_taken = |name: &str| {
            outline.global(name).is_some()
                || outline.functions.iter().any(|function| function.name.text == name)
                || defines.iter().any(|found| found.name.text == name)
        };
        if is_taken(self.name) {
            return None;
        }
        let calls = |pair: &&[super::Token]| pair[0].text == self.name && pair[1].text == "(";
        let at = outline.tokens.windows(2).find(calls).map_or(at, |call| call[0].start.min(at));
        let is_main = |function: &&super::Function| function.name.text.starts_with("main");
        let user = outline.function_at(outline.index_at(at)).or(outline.functions.iter().find(is_main));
        let place = above_comments(text, user.map_or(text.len(), |function| function.header.start));
        let (mut names, mut code) = (HashMap::new(), String::new());
        for function in self.with_callees() {
            let is_ours = |own: &super::Function| {
                let whole = &text[own.header.start..outline.bytes(&own.body).end];
                own.name.text == function.name
                    && own.header.start < place
                    && Self::words(whole) == Self::words(function.code)
            };
            if names.is_empty() && outline.functions.iter().any(is_ours) {
                continue;
            }
            if is_taken(function.name) {
                let free = (2..).map(|nth| format!("{}_{nth}", function.name)).find(|name| !text.contains(name));
                names.insert(function.name, free.unwrap_or_default());
            }
            let named = tokens(function.code).filter(|token| token.kind == Kind::Name);
            let renames = named.filter_map(|token| Some(Edit::new(token.span(), names.get(token.text)?)));
            code += &(Edit::apply_all(function.code, renames.collect()) + "\n\n");
        }
        let starts_line = text[..place].is_empty() || text[..place].ends_with('\n');
        Some(Edit::insert(place, if starts_line { code } else { format!("\n{code}") }))
    }
}

/// The offset at which to insert code above the declaration at `at`, and above that declaration's comment.
pub fn above_comments(text: &str, at: usize) -> usize {
    let start_of = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let mut place = start_of(at);
    // Qualifiers may stand before the type.
    if text[place..at].contains([';', '}', '/']) || at == text.len() {
        return at;
    }
    while place > 0 && text[start_of(place - 1)..place].trim_start().starts_with("//") {
        place = start_of(place - 1);
    }
    place
}
