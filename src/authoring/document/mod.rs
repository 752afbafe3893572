//! Edits of a TOML text that touch only the bytes of what they change.

mod items;
mod table;

pub use table::TomlTable;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::Refusal;
use crate::diagnostic::{Edit, Span};

pub type TomlValue<'a> = Spanned<DeValue<'a>>;

/// The blank line that goes before a new section.
const GAP: &str = "\n\n";

pub struct Document<'a> {
    text: &'a str,
    root: DeTable<'a>,
    /// The end offset of each header and each pair, in order. It tells a comment from a `#` inside a multi-line string.
    ends: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Refusal> {
        let refuse = |error: toml::de::Error| Refusal::Invalid(format!("this is not valid TOML: {}", error.message()));
        let root = DeTable::parse(text).map_err(refuse)?.into_inner();
        let mut ends = Vec::from_iter(extents_in(text, &root).iter().map(|extent| extent.span.end));
        ends.sort_unstable();
        Ok(Self { text, root, ends })
    }

    pub fn root(&'a self) -> TomlTable<'a> {
        TomlTable::root(self)
    }

    pub fn steps(&'a self) -> Vec<TomlTable<'a>> {
        self.root().items("steps")
    }

    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        // Where a new key and a new section are inserted at one offset, the key must come first to stay in its own
        // table.
        edits.sort_by_key(|edit| edit.text.starts_with(GAP));
        Edit::apply_all(self.text, edits)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    fn indentation(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Removes whole lines, with the blank ones above them.
    fn cut_lines(&self, span: Span) -> Edit {
        Edit::new(self.line_end(self.text[..span.start].trim_end().len()).min(span.start)..self.line_end(span.end), "")
    }

    /// Removes an entry of an inline table or a list, with its comma.
    fn cut_entry(&self, span: Span) -> Edit {
        let mut rest = self.text[span.end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        Edit::new(span.start..rest.strip_prefix(',').map_or(span.end, |rest| self.text.len() - rest.len()), "")
    }
}

/// Whether a table has a `[header]`.
fn is_section(text: &str, value: &TomlValue) -> bool {
    value.get_ref().is_table() && text[value.span()].starts_with('[')
}

/// Whether a table exists only through a dotted key, or through the header of a sub-table.
fn is_implied(text: &str, value: &TomlValue) -> bool {
    value.get_ref().is_table() && !text[value.span()].starts_with(['[', '{'])
}

/// A contiguous range of the file: one `key = value`, or a header with its pairs.
struct Extent {
    span: Span,
    is_section: bool,
}

fn extents_in(text: &str, table: &DeTable) -> Vec<Extent> {
    table.iter().flat_map(|(key, value)| extents(text, key.span().start, value)).collect()
}

/// All the ranges that define a value, since TOML lets a table be written in several places. `key` is the offset of the
/// last segment of its key.
fn extents(text: &str, key: usize, value: &TomlValue) -> Vec<Extent> {
    match value.get_ref() {
        DeValue::Table(table) if is_section(text, value) => {
            let (mut sections, pairs): (Vec<_>, Vec<_>) =
                extents_in(text, table).into_iter().partition(|inner| inner.is_section);
            let end = pairs.iter().map(|pair| pair.span.end).max().unwrap_or(value.span().end);
            sections.push(Extent { span: value.span().start..end, is_section: true });
            sections
        }
        DeValue::Table(table) if is_implied(text, value) => extents_in(text, table),
        DeValue::Array(items) if items.first().is_some_and(|item| is_section(text, item)) => {
            items.iter().flat_map(|item| extents(text, key, item)).collect()
        }
        _ => {
            let start = text[..key].rfind(['\n', ',', '{']).map_or(0, |before| before + 1);
            vec![Extent { span: start..value.span().end, is_section: false }]
        }
    }
}
