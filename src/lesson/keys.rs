//! Validates a lesson's keys against the schema, so that every unknown, missing or mistyped one is reported at once.

use serde_json::Value as Schema;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::diagnostic::{Diagnostic, Edit, Span, nearest};

/// A key of the wrong type is normally dropped. These are kept, so that their step fails instead of being built with
/// the wrong shader.
const NEVER_DROPPED: [&str; 3] = ["code", "diff", "from"];

/// Top-level keys. TOML puts them into whichever table's header stands above them, which is an easy mistake to make.
const TOP_LEVEL: [&str; 5] = ["format", "summary", "aspect", "part", "language"];

/// Reports faulty keys, and repairs the value as far as it can so that they cause no second error.
pub fn check(value: &mut Spanned<DeValue>, schema: &Schema, problems: &mut Vec<Diagnostic>) {
    let (span, schema) = (value.span(), choice(value.get_ref(), schema).unwrap_or(schema));
    match value.get_mut() {
        DeValue::Array(items) => items.iter_mut().for_each(|item| check(item, &schema["items"], problems)),
        DeValue::Table(table) => {
            check_names(table, span, schema, problems);
            let mut mistyped = Vec::new();
            for (key, item) in table.iter_mut() {
                let name = key.get_ref().as_ref();
                let wanted = schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
                if fits(item.get_ref(), wanted) {
                    check(item, wanted, problems);
                    continue;
                }
                let problem = Diagnostic::error(format!("`{name}` must be {}", describe_type(wanted))).at(item.span());
                problems.push(problem.hint("text stands in quotes, numbers stand without, and lists stand in [ ]"));
                mistyped.extend((!NEVER_DROPPED.contains(&name)).then(|| name.to_owned()));
            }
            mistyped.iter().for_each(|name| drop(table.remove(name.as_str())));
        }
        _ => {}
    }
}

/// A misspelt key is read as the one that it was meant to be.
fn check_names(table: &mut DeTable, span: Span, schema: &Schema, problems: &mut Vec<Diagnostic>) {
    let Some(known) = schema["properties"].as_object() else { return };
    let unknown: Vec<_> = table.keys().filter(|key| !known.contains_key(key.get_ref().as_ref())).cloned().collect();
    for key in unknown {
        let (name, choices) = (key.get_ref().as_ref(), || known.keys().map(String::as_str));
        let problem = Diagnostic::error(format!("unknown key `{name}`")).at(key.span());
        if TOP_LEVEL.contains(&name) {
            problems.push(problem.hint("it belongs to the whole lesson: move it above the first heading in brackets"));
            table.remove(name);
            continue;
        }
        let meant = nearest(name, choices());
        problems.push(problem.choose_from(name, choices()).fixed_by(meant.map(|meant| Edit::new(key.span(), meant))));
        if let Some((item, meant)) = table.remove(name).zip(meant.filter(|meant| !table.contains_key(*meant))) {
            table.insert(Spanned::new(key.span(), meant.to_owned().into()), item);
        }
    }
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Schema::as_str);
    problems.extend(required.filter(|key| !table.contains_key(*key)).map(|key| missing(key).at(span.clone())));
}

pub fn missing(key: &str) -> Diagnostic {
    let problem = Diagnostic::error(format!("the key `{key}` is missing"));
    match key {
        "steps" => Diagnostic::error("the lesson has no steps").hint("add a `[[steps]]` table with an `id` and `code`"),
        "format" => problem.hint("start the file with `format = 1`"),
        _ => problem.hint(format!("add a line that sets `{key}`")),
    }
}

/// The JSON type that a schema asks for. An optional key lists "null" after it.
fn kind(schema: &Schema) -> Option<&str> {
    schema["type"].as_str().or(schema["type"][0].as_str())
}

/// The first alternative of an `anyOf` schema that the value matches.
fn choice<'a>(value: &DeValue, schema: &'a Schema) -> Option<&'a Schema> {
    schema["anyOf"].as_array()?.iter().find(|choice| fits(value, choice))
}

fn fits(value: &DeValue, schema: &Schema) -> bool {
    if schema["anyOf"].is_array() {
        return choice(value, schema).is_some();
    }
    if let Some(words) = schema["enum"].as_array() {
        return value.as_str().is_some_and(|own| words.iter().any(|word| word == own));
    }
    match (kind(schema), value) {
        (Some("array"), DeValue::Array(items)) => {
            schema["maxItems"].as_u64().is_none_or(|length| length == items.len() as u64)
                && items.iter().all(|item| fits(item.get_ref(), &schema["items"]))
        }
        (Some("string"), DeValue::String(_))
        | (Some("integer" | "number"), DeValue::Integer(_))
        | (Some("number"), DeValue::Float(_))
        | (Some("object"), DeValue::Table(_))
        | (Some("boolean"), DeValue::Boolean(_)) => true,
        _ => false,
    }
}

fn describe_type(schema: &Schema) -> String {
    if let Some(words) = schema["enum"].as_array() {
        return format!(
            "one of {}",
            Vec::from_iter(words.iter().filter(|word| word.is_string()).map(Schema::to_string)).join(", ")
        );
    }
    let items = match kind(&schema["items"]) {
        Some("string") => "texts",
        Some("object") => "tables, each with a heading in double brackets",
        _ => "numbers",
    };
    match (kind(schema), schema["maxItems"].as_u64()) {
        (Some("array"), Some(length)) => format!("a list of {length} {items}"),
        (Some("array"), None) => format!("a list of {items}"),
        (Some("string"), _) => "text".into(),
        (Some("integer"), _) => "a whole number".into(),
        (Some("number"), _) => "a number".into(),
        (Some("object"), _) => "a table".into(),
        (Some("boolean"), _) => "`true` or `false`".into(),
        (Some(other), _) => format!("a {other}"),
        (None, _) if kind(&schema["anyOf"][0]) == Some("string") => "text or a table".into(),
        (None, _) => "a number or a list of numbers".into(),
    }
}
