//! Edits of a step's prose: names in the code that it quotes, and the `$` that format 2 would read as maths.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::{
    Refusal,
    document::{Document, TomlTable},
    renames::{self, Rename},
};
use crate::{
    diagnostic::{Edit, Span},
    lesson::{
        format::FORMAT,
        prose::{Illustration, options},
    },
};

/// Applies `change` to all the Markdown of a step.
pub fn edit_prose(step: &TomlTable, change: &dyn Fn(&str) -> Vec<Edit>) -> Vec<Edit> {
    let tables = [step.clone()].into_iter().chain(step.table("exercise")).chain(step.items("slips"));
    let of_table =
        |table: TomlTable| ["text", "question", "basics", "task", "hints"].map(|key| table.edit_strings(key, change));
    tables.flat_map(of_table).flatten().collect()
}

/// The spans of inline code and of the contents of code blocks.
fn quoted_code(text: &str) -> Vec<Span> {
    let (mut found, mut block_end) = (Vec::new(), 0);
    for (event, span) in Parser::new_ext(text, options(false)).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => block_end = span.end,
            Event::Text(_) if span.start < block_end => found.push(span),
            Event::Code(_) => found.push(span),
            _ => {}
        }
    }
    found
}

pub fn renamed(text: &str, renames: &[Rename]) -> Vec<Edit> {
    let in_quote = |quote: Span| {
        let moved = move |edit: Edit| Edit::new(quote.start + edit.span.start..quote.start + edit.span.end, edit.text);
        renames::by_name(&text[quote.start..quote.end], renames).into_iter().map(moved)
    };
    quoted_code(text).into_iter().flat_map(in_quote).collect()
}

pub fn quotes_name(text: &str, name: &str) -> bool {
    quoted_code(text).into_iter().any(|quote| crate::glsl::tokens(&text[quote]).any(|token| token.text == name))
}

/// The figures and formulas that the text would have in format 2.
pub fn illustrations(text: &str) -> Vec<Illustration> {
    Parser::new_ext(text, options(true)).filter_map(|event| Illustration::of(&event)).collect()
}

/// Escapes each `$` that format 2 would read as maths.
fn escaped_dollars(text: &str) -> Vec<Edit> {
    let (mut edits, mut verbatim_end) = (Vec::new(), 0);
    if illustrations(text).iter().all(|found| matches!(found, Illustration::Figure(_))) {
        return edits;
    }
    for (event, span) in Parser::new_ext(text, options(false)).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                verbatim_end = span.end;
            }
            Event::Text(_) if span.start >= verbatim_end => {
                let is_bare = |at: &usize| (at - text[..*at].trim_end_matches('\\').len()).is_multiple_of(2);
                let dollars = text[span.clone()].match_indices('$').map(|(at, _)| span.start + at);
                edits.extend(dollars.filter(is_bare).map(|at| Edit::insert(at, "\\")));
            }
            _ => {}
        }
    }
    edits
}

/// Converts a lesson file from format 1 to format 2 without changing its meaning.
pub fn in_format_2(file: &str) -> Result<String, Refusal> {
    let document = Document::parse(file)?;
    let mut edits = document.root().set("format", Some(FORMAT.to_string()));
    edits.extend(document.steps().iter().flat_map(|step| edit_prose(step, &escaped_dollars)));
    Ok(document.edited(edits))
}
