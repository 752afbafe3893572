//! Reads and edits the keys of one TOML table, whether it has a header, is inline, or is written with dotted keys.

use toml::de::DeTable;
use toml_writer::ToTomlKey;

use super::{Document, Extent, GAP, TomlValue, extents, extents_in, is_implied};
use crate::{
    diagnostic::{Edit, Span},
    lesson::FilePosition,
    publish::toml_text::{self, Fields},
};

/// The order in which new keys are inserted. A key that is not listed goes last.
const ORDER: [&str; 11] =
    ["id", "from", "title", "predict", "question", "text", "basics", "pass", "channels", "code", "diff"];

#[derive(Clone)]
pub struct TomlTable<'a> {
    pub(super) document: &'a Document<'a>,
    entries: &'a DeTable<'a>,
    /// The table in whose body this one's keys are written: itself or, with dotted keys, an ancestor.
    host: &'a DeTable<'a>,
    /// The header of `host` or, if that is inline, all of it.
    pub(super) span: Span,
    /// The dotted paths to this table from `host` (`prefix`) and from the root (`path`), each with a trailing dot.
    prefix: String,
    pub(super) path: String,
}

impl<'a> TomlTable<'a> {
    pub(super) fn root(document: &'a Document<'a>) -> Self {
        let (entries, prefix, path) = (&document.root, String::new(), String::new());
        Self { document, entries, host: entries, span: 0..0, prefix, path }
    }

    pub(super) fn child(&self, key: &str, value: &'a TomlValue<'a>) -> Option<Self> {
        let (entries, key) = (value.get_ref().as_table()?, key.to_toml_key());
        let path = format!("{}{key}.", self.path);
        Some(match is_implied(self.document.text, value) {
            true => Self { entries, prefix: format!("{}{key}.", self.prefix), path, ..self.clone() },
            false => Self { entries, host: entries, span: value.span(), prefix: String::new(), path, ..self.clone() },
        })
    }

    pub fn table(&self, key: &str) -> Option<Self> {
        self.child(key, self.get(key)?)
    }

    pub fn get(&self, key: &str) -> Option<&'a TomlValue<'a>> {
        self.entries.get(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries.keys().map(|key| key.get_ref().as_ref())
    }

    pub fn string(&self, key: &str) -> Option<&'a str> {
        self.get(key)?.get_ref().as_str()
    }

    /// Whether a comment follows a key's value on its line.
    pub fn has_comment(&self, key: &str) -> bool {
        let rest = |end: usize| &self.document.text[end..self.document.line_end(end)];
        self.get(key).is_some_and(|value| rest(value.span().end).trim_start().starts_with('#'))
    }

    /// A value's TOML source text.
    pub fn written(&self, key: &str) -> Option<String> {
        Some(self.document.text[self.get(key)?.span()].into())
    }

    pub(super) fn is_inline(&self) -> bool {
        self.document.text[self.span.clone()].starts_with('{')
    }

    fn key_span(&self, key: &str) -> Option<Span> {
        Some(self.entries.get_key_value(key)?.0.span())
    }

    fn extents(&self, key: &str) -> Vec<Extent> {
        let found = self.key_span(key).zip(self.get(key));
        found.map_or(Vec::new(), |(key, value)| extents(self.document.text, key.start, value))
    }

    /// The ranges of all its keys and sub-tables.
    pub(super) fn all_extents(&self) -> Vec<Extent> {
        extents_in(self.document.text, self.entries)
    }

    /// Where the host's last pair ends.
    pub(super) fn end_of_pairs(&self) -> usize {
        let pairs = extents_in(self.document.text, self.host).into_iter().filter(|own| !own.is_section);
        pairs.map(|pair| pair.span.end).max().unwrap_or(self.span.end)
    }

    /// Sets a key to `value`, which is TOML source text. `None` removes the key.
    pub fn set(&self, key: &str, value: Option<String>) -> Vec<Edit> {
        let Some(value) = value else { return self.remove(key) };
        match (self.get(key), &self.extents(key)[..]) {
            (Some(old), [pair]) if !pair.is_section && pair.span.end == old.span().end => {
                vec![Edit::new(old.span(), value)]
            }
            _ => self.remove(key).into_iter().chain([self.add(key, &value)]).collect(),
        }
    }

    /// Inserts a pair. Both `key` and `value` are TOML source text.
    pub(super) fn add(&self, key: &str, value: &str) -> Edit {
        let pair = format!("{}{key} = {value}", self.prefix);
        if self.is_inline() {
            // A pair at the front always takes a trailing comma, whatever other edits add or remove.
            return Edit::insert(self.span.start + 1, format!(" {pair},"));
        }
        let earlier = ORDER.iter().position(|own| *own == key).filter(|_| self.prefix.is_empty()).map(|at| {
            let pairs = ORDER[..at].iter().flat_map(|key| self.extents(key)).filter(|own| !own.is_section);
            pairs.map(|pair| pair.span).max_by_key(|span| span.end).unwrap_or(self.span.clone())
        });
        let indentation = self.document.indentation(earlier.as_ref().unwrap_or(&self.span).start);
        let end = earlier.map_or_else(|| self.end_of_pairs(), |span| span.end);
        Edit::insert(self.document.line_end(end), format!("\n{indentation}{pair}"))
    }

    pub fn remove(&self, key: &str) -> Vec<Edit> {
        let document = self.document;
        let cut = |Extent { span, is_section }| match (is_section, self.is_inline()) {
            (true, _) => document.cut_lines(span),
            (false, true) => document.cut_entry(span),
            (false, false) => Edit::new(span.start.saturating_sub(1)..document.line_end(span.end), ""),
        };
        self.extents(key).into_iter().map(cut).collect()
    }

    /// Comments a key's lines out. In an inline table the key is removed instead.
    pub fn comment_out(&self, key: &str) -> Vec<Edit> {
        if self.is_inline() {
            return self.remove(key);
        }
        let comment = |own: Extent| {
            let lines = self.document.text[own.span.clone()].replace('\n', "\n# ");
            Edit::new(own.span, format!("# {lines}"))
        };
        self.extents(key).into_iter().map(comment).collect()
    }

    /// Renames a key. `None` for an implied table, whose key may be written several times.
    pub fn rename(&self, key: &str, new: &str) -> Option<Edit> {
        let is_once = !is_implied(self.document.text, self.get(key)?);
        self.key_span(key).filter(|_| is_once).map(|span| Edit::new(span, new.to_toml_key()))
    }

    /// Adds the sub-table `group.name`, such as `passes.A`.
    pub fn add_named(&self, group: &str, name: &str, fields: Fields) -> Edit {
        match self.table(group).filter(Self::is_inline) {
            Some(group) => group.add(&name.to_toml_key(), &toml_text::inline(fields)),
            None => self.add_table(&format!("{group}.{}", name.to_toml_key()), fields, group),
        }
    }

    /// Adds a sub-table after this table's pairs, and after everything under the key `follows`.
    pub fn add_table(&self, key: &str, fields: Fields, follows: &str) -> Edit {
        if self.is_inline() {
            return self.add(key, &toml_text::inline(fields));
        }
        let end = self.extents(follows).iter().map(|own| own.span.end).fold(self.end_of_pairs(), usize::max);
        Edit::insert(self.document.line_end(end), section(&format!("[{}{key}]", self.path), fields))
    }

    /// Runs `change` on the string, or each of the strings, under `key`, and maps its edits to offsets in the file, so
    /// that quotes and line breaks stay. The edits must be sorted, and may insert only names and backslashes.
    pub fn edit_strings(&self, key: &str, change: &dyn Fn(&str) -> Vec<Edit>) -> Vec<Edit> {
        let (file, mut found) = (self.document.text, Vec::new());
        let Some(value) = self.get(key) else { return found };
        for string in value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| &items[..]) {
            let (mut place, mut done) = (FilePosition::start_of(file, &string.span()), 0);
            for Edit { span, text } in string.get_ref().as_str().map_or(Vec::new(), change) {
                (place, done) = (place.after(file, span.start - done), span.start);
                let text = if file[string.span()].starts_with('"') { text.replace('\\', "\\\\") } else { text };
                found.push(Edit::new(place.span(file, 0..span.len()), text));
            }
        }
        found
    }
}

pub(super) fn section(heading: &str, fields: Fields) -> String {
    format!("{GAP}{heading}\n{}", toml_text::lines(fields)).trim_end().into()
}
