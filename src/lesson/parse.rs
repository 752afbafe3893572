//! Reads a lesson's TOML, going on past faults so that all of them are reported at once.

use std::{collections::BTreeSet, sync::LazyLock};

use serde::Deserialize;
use serde_json::Value as Schema;
use toml::{
    Spanned,
    de::{DeArray, DeTable, DeValue, Error, ValueDeserializer},
};

use super::{
    format::{FORMAT, LessonFile, StepFile, schema},
    keys,
};
use crate::diagnostic::{Diagnostic, Span};

static SCHEMA: LazyLock<Schema> = LazyLock::new(schema);

/// A step as written, or the id (if it has one) of a step that could not be read.
pub type ParsedStep = Result<StepFile, Option<String>>;

/// The bytes of the file that each step takes, its sub-tables included.
pub fn step_extents(text: &str) -> Vec<Span> {
    fn end_of(value: &Spanned<DeValue>) -> usize {
        let inner = match value.get_ref() {
            DeValue::Table(table) => table.values().map(end_of).max(),
            DeValue::Array(array) => array.iter().map(end_of).max(),
            _ => None,
        };
        value.span().end.max(inner.unwrap_or(0))
    }
    let Ok(table) = DeTable::parse(text) else { return Vec::new() };
    let steps = table.get_ref().get("steps").and_then(|steps| steps.get_ref().as_array());
    steps.into_iter().flat_map(|steps| steps.iter()).map(|step| step.span().start..end_of(step)).collect()
}

/// The file's head, with its steps apart. `None` when the file cannot be understood at all.
pub fn parse(text: &str, problems: &mut Vec<Diagnostic>) -> Option<(LessonFile, Vec<ParsedStep>)> {
    if text.trim().is_empty() {
        problems
            .push(Diagnostic::error("the lesson file is empty").hint("`shaderstep new PATH` writes one to start from"));
        return None;
    }
    let table = DeTable::parse(text).map_err(|error| problems.push(syntax_error(text, &error))).ok()?;
    let mut root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    if let Some(problem) = root.get_ref().get("format").and_then(unreadable_format) {
        problems.push(problem);
        return None;
    }
    keys::check(&mut root, &SCHEMA, problems);

    let DeValue::Table(table) = root.get_mut() else { return None };
    // Start from defaults for the top-level keys, so that a missing one does not hide the problems of the params and
    // the steps.
    let mut head = DeTable::parse("format = 1\ntitle = ''\nsteps = []").ok()?.into_inner();
    let steps = match table.remove("steps").map(|steps| (steps.span(), steps.into_inner())) {
        Some((span, DeValue::Array(steps))) => {
            problems.extend(steps.is_empty().then(|| keys::missing("steps").at(span)));
            steps
        }
        _ => DeArray::new(),
    };
    head.extend(std::mem::take(table));
    *table = head;

    // What the schema cannot say, such as a number too large to hold, is left for serde to find.
    let reported: BTreeSet<_> = problems.iter().filter_map(|problem| Some(problem.span.as_ref()?.start)).collect();
    let mut refuse = |error: Error| {
        let span = error.span().unwrap_or(0..0);
        if !error.message().starts_with("missing field") && !reported.contains(&span.start) {
            problems.push(Diagnostic::error(error.message().trim()).at(span).hint("write another value"));
        }
    };
    let head = LessonFile::deserialize(ValueDeserializer::from(root)).map_err(&mut refuse).ok();
    let read_step = |step: Spanned<DeValue>| {
        let id = step.get_ref().get("id").and_then(|id| id.get_ref().as_str()).map(str::to_owned);
        StepFile::deserialize(ValueDeserializer::from(step)).map_err(&mut refuse).map_err(|()| id)
    };
    let steps = steps.into_iter().map(read_step).collect();
    Some((head?, steps))
}

fn unreadable_format(format: &Spanned<DeValue>) -> Option<Diagnostic> {
    let version = i64::deserialize(ValueDeserializer::from(format.clone())).ok()?;
    let problem = match version {
        1..=FORMAT => return None,
        ..=0 => Diagnostic::error(format!("there is no lesson format {version}")).hint("write `format = 1`"),
        _ => Diagnostic::error(format!("this lesson has format {version}, which is newer than this program"))
            .hint(format!("update shaderstep: this version reads formats up to {FORMAT}")),
    };
    Some(problem.at(format.span()))
}

fn syntax_error(text: &str, error: &Error) -> Diagnostic {
    let span = error.span().unwrap_or(0..0);
    let line = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line..].lines().next().unwrap_or("");
    let hint = if line.contains(['“', '”', '‘', '’']) {
        "this line has typographic quotes: TOML needs straight ones, \" or '"
    } else if line.contains(['\u{A0}', '\u{202F}', '\u{200B}']) {
        "this line has a no-break or invisible space: type its spaces again"
    } else if line.trim_start().starts_with("```") {
        "this line is a Markdown fence, copied with the lesson: remove it"
    } else if error.message().contains("mantissa") || error.message().contains("fraction") {
        "TOML needs a digit on both sides of the point: write `0.5` and `1.0`"
    } else {
        "write `key = \"text\"`, and put ''' before and after text of several lines"
    };
    Diagnostic::error(format!("this is not valid TOML: {}", error.message().trim())).at(span).hint(hint)
}
