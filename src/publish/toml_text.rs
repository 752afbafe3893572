//! Formats a lesson's values as TOML, for lesson files and for the marker comments of an article.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::marker::SlipMarker;
use crate::{
    lesson::{Exercise, Expect, Param, format::Numbers},
    project::{Binding, Bindings},
};

/// Keys with their values as TOML source text. A key with no value is left out.
pub type Fields = Vec<(&'static str, Option<String>)>;

/// A string on one line, in double quotes.
pub fn quoted(text: &str) -> String {
    // Escape U+FFFD, which the loader would otherwise report as a wrong encoding.
    TomlStringBuilder::new(text).as_basic().to_toml_value().replace(char::REPLACEMENT_CHARACTER, "\\uFFFD")
}

/// Prose or code, between `'''` and free of escapes wherever TOML allows it.
pub fn block(text: &str) -> String {
    let string = TomlStringBuilder::new(text);
    match string.as_ml_literal() {
        Some(literal) if !text.contains(char::REPLACEMENT_CHARACTER) => literal.to_toml_value(),
        _ => string.as_ml_basic().to_toml_value().replace(char::REPLACEMENT_CHARACTER, "\\uFFFD"),
    }
}

pub fn number(number: impl std::fmt::Debug) -> String {
    format!("{number:?}").to_lowercase()
}

fn numbers(numbers: &Numbers) -> String {
    match numbers {
        Numbers::One(one) => number(one),
        Numbers::Many(many) => number(many),
    }
}

/// `None` for an empty list.
pub fn list(items: impl IntoIterator<Item = String>) -> Option<String> {
    joined(items).map(|items| format!("[{items}]"))
}

fn joined(items: impl IntoIterator<Item = String>) -> Option<String> {
    Some(Vec::from_iter(items).join(", ")).filter(|items| !items.is_empty())
}

fn pairs(fields: Fields) -> impl Iterator<Item = String> {
    fields.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?)))
}

pub fn lines(fields: Fields) -> String {
    pairs(fields).map(|pair| pair + "\n").collect()
}

pub fn inline(fields: Fields) -> String {
    joined(pairs(fields)).map_or("{}".into(), |pairs| format!("{{ {pairs} }}"))
}

pub fn param_table((name, param): (&String, &Param)) -> String {
    let Param { label, min, max, step, presets, default, function, declared_in: _ } = param;
    let fields = vec![
        ("label", label.as_deref().map(quoted)),
        ("in", function.as_deref().map(quoted)),
        ("min", min.map(number)),
        ("max", max.map(number)),
        ("step", step.map(number)),
        ("default", default.as_ref().map(numbers)),
        ("presets", list(presets.iter().map(numbers))),
    ];
    format!("\n[params.{}]\n{}", name.to_toml_key(), lines(fields))
}

fn binding_table(Binding { source, filter, wrap, flip }: &Binding) -> String {
    let word = |word: String| quoted(&word.to_lowercase());
    inline(vec![
        ("source", Some(quoted(source))),
        ("filter", filter.map(|filter| word(format!("{filter:?}")))),
        ("wrap", wrap.map(|wrap| word(format!("{wrap:?}")))),
        ("flip", flip.map(number)),
    ])
}

/// All the channels as an inline table, each in the long form with `source`.
pub fn all_channels(channels: &Bindings) -> String {
    let pairs = channels.iter().map(|(name, binding)| format!("{} = {}", quoted(name), binding_table(binding)));
    format!("{{ {} }}", joined(pairs).unwrap_or_default())
}

/// The table that turns the channels `before` into those of `now`. `None` if they are the same.
pub fn channels(now: &Bindings, before: &Bindings) -> Option<String> {
    let spell = |binding: &Binding| {
        if *binding == Binding::to(&binding.source) { quoted(&binding.source) } else { binding_table(binding) }
    };
    let changed = now
        .iter()
        .filter(|(name, binding)| before.get(*name) != Some(binding))
        .map(|(name, binding)| (name, spell(binding)));
    let removed = before.keys().filter(|name| !now.contains_key(*name)).map(|name| (name, quoted("none")));
    joined(changed.chain(removed).map(|(name, value)| format!("{} = {value}", name.to_toml_key())))
        .map(|pairs| format!("{{ {pairs} }}"))
}

/// An exercise's fields. `spell` formats the task as a TOML string.
pub fn exercise(Exercise { task, hints, open, compare, solution }: &Exercise, spell: fn(&str) -> String) -> Fields {
    vec![
        ("task", task.as_deref().map(spell)),
        ("hints", list(hints.iter().map(|hint| quoted(hint)))),
        ("open", open.then(|| number(open))),
        ("compare", list(compare.iter().map(|name| quoted(name)))),
        ("solution", solution.map(number)),
    ]
}

pub fn slip(SlipMarker { diff, text, pass }: &SlipMarker, spell: fn(&str) -> String) -> Fields {
    vec![("pass", pass.as_deref().map(quoted)), ("diff", Some(spell(diff))), ("text", Some(spell(text)))]
}

pub fn expect(Expect { at, value, equals, time, frame, pass, set, tolerance }: &Expect) -> Fields {
    let key = |name: &str| {
        if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') { name.to_toml_key() } else { quoted(name) }
    };
    let set = joined(set.iter().map(|(name, value)| format!("{} = {}", key(name), numbers(value))));
    vec![
        ("at", Some(number(at))),
        ("time", (*time != 0.0).then(|| number(time))),
        ("frame", frame.map(number)),
        ("pass", pass.as_deref().map(quoted)),
        ("set", set.map(|pairs| format!("{{ {pairs} }}"))),
        ("value", value.as_deref().map(quoted)),
        ("equals", Some(numbers(equals))),
        ("tolerance", tolerance.map(number)),
    ]
}
