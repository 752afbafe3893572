//! Adds, swaps and removes whole items in arrays of tables, such as steps and claims.

use super::{TomlTable, is_section, table::section};
use crate::{
    diagnostic::{Edit, Span},
    publish::toml_text::{self, Fields},
};

impl TomlTable<'_> {
    pub fn items(&self, key: &str) -> Vec<Self> {
        let items = self.get(key).and_then(|value| value.get_ref().as_array());
        items.into_iter().flat_map(|items| items.iter()).filter_map(|item| self.child(key, item)).collect()
    }

    /// Appends an item to the array `key`, and creates the array if it is missing.
    pub fn push(&self, key: &str, fields: Fields) -> Vec<Edit> {
        let list = self.get(key).filter(|list| !is_section(self.document.text, list));
        match self.items(key).last() {
            Some(last) => vec![last.add_next(fields)],
            None if self.is_inline() || list.is_some() => self.set(key, toml_text::list([toml_text::inline(fields)])),
            None => vec![Edit::insert(self.block().end, section(&format!("[[{}{key}]]", self.path), fields))],
        }
    }

    /// Adds an item after this one.
    pub fn add_next(&self, fields: Fields) -> Edit {
        let text = match self.is_inline() {
            true => format!(", {}", toml_text::inline(fields)),
            false => section(&format!("[[{}]]", self.path.trim_end_matches('.')), fields),
        };
        Edit::insert(self.block().end, text)
    }

    pub fn swap_with(&self, other: &Self) -> Vec<Edit> {
        let (text, own, other) = (self.document.text, self.block(), other.block());
        vec![Edit::new(own.clone(), &text[other.clone()]), Edit::new(other, &text[own])]
    }

    /// Removes this item with its comments. An unrelated table that is written between its sub-tables stays.
    pub fn cut(&self) -> Vec<Edit> {
        if self.is_inline() {
            return vec![self.document.cut_entry(self.span.clone())];
        }
        let inner = self.all_extents().into_iter().filter(|own| own.is_section).map(|own| own.span);
        let all = inner.chain(std::iter::once(self.span.start..self.end_of_pairs()));
        all.map(|span| self.document.cut_lines(self.with_comments(span))).collect()
    }

    /// The bytes from this item's header to the end of its last sub-table.
    fn block(&self) -> Span {
        if self.is_inline() {
            return self.span.clone();
        }
        let end = self.all_extents().iter().map(|own| own.span.end).fold(self.span.end, usize::max);
        self.with_comments(self.span.start..end)
    }

    /// Extends a span to whole lines, to the comments right above it, and to those below it unless they head the next
    /// item.
    fn with_comments(&self, span: Span) -> Span {
        let (document, text) = (self.document, self.document.text);
        let is_comment = |line: usize| text[line..].trim_start_matches([' ', '\t']).starts_with('#');
        let before = document.ends[..document.ends.partition_point(|&end| end <= span.start)].last();
        let (mut start, end) = (document.line_start(span.start), document.line_end(span.end));
        while let Some(above) = start.checked_sub(1).map(|at| document.line_start(at))
            && before.is_none_or(|&before| above > before)
            && is_comment(above)
        {
            start = above;
        }
        let mut below = end;
        while below < text.len() && is_comment(below + 1) {
            below = document.line_end(below + 1);
        }
        let is_last = below == text.len() || text[below..document.line_end(below + 1)].trim().is_empty();
        start..if is_last { below } else { end }
    }
}
