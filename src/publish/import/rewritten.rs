//! An edited article, with a map from its offsets back to the author's file.

use crate::diagnostic::{Edit, Span};

pub struct Rewritten {
    pub text: String,
    /// In order.
    replacements: Vec<Replacement>,
}

struct Replacement {
    old: Span,
    new: Span,
}

impl Rewritten {
    /// An edit that overlaps an earlier one is left out.
    pub fn new(original: &str, mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let (mut text, mut replacements, mut done) = (String::new(), Vec::new(), 0);
        for edit in edits {
            let Some(kept) = original.get(done..edit.span.start) else { continue };
            text.extend([kept, &edit.text]);
            done = edit.span.end;
            replacements.push(Replacement { old: edit.span, new: text.len() - edit.text.len()..text.len() });
        }
        Self { text: text + &original[done..], replacements }
    }

    /// Maps a span back to the original. One that starts inside a replacement maps to all of the replaced text.
    pub fn origin(&self, span: &Span) -> Span {
        let before = self.replacements.partition_point(|replacement| replacement.new.start <= span.start);
        match self.replacements[..before].last() {
            None => span.clone(),
            Some(Replacement { old, new }) if span.start < new.end => old.clone(),
            Some(Replacement { old, new }) => span.start - new.end + old.end..span.end - new.end + old.end,
        }
    }
}
