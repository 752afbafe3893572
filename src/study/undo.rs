//! Undo and redo for one step's code.

use std::collections::VecDeque;

use super::progress::DraftKey;

/// The most text that one undo stack keeps.
const MAX_BYTES: usize = 8 << 20;

/// The kind of an edit. Consecutive edits of one kind are merged into one undo step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EditKind {
    /// Merged with the typing before it, if it continues at the same place on the same line.
    Typing,
    /// A drag of the slider, number or colour with this name.
    Drag(String),
    Single,
}

/// Each file of each step has an undo stack of its own.
#[derive(PartialEq, Eq, Hash)]
pub struct UndoKey {
    pub lesson: String,
    pub step: String,
    pub draft: DraftKey,
}

#[derive(Default)]
pub struct UndoStack {
    past: VecDeque<String>,
    future: Vec<String>,
    /// The last edit's kind, and where it ended.
    last: Option<(EditKind, usize)>,
}

impl UndoStack {
    pub fn note(&mut self, old: &str, new: &str, kind: EditKind) {
        let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let added = new.len().saturating_sub(old.len());
        let goes_on = self.last.as_ref().is_some_and(|(last, end)| {
            let is_near = start.abs_diff(*end) <= 4 && old.len().abs_diff(new.len()) <= 8;
            *last == kind && kind != EditKind::Single && (kind != EditKind::Typing || is_near)
        });
        if !goes_on {
            self.past.push_back(old.into());
            let mut bytes: usize = self.past.iter().map(String::len).sum();
            while bytes > MAX_BYTES && self.past.len() > 1 {
                bytes -= self.past.pop_front().map_or(0, |dropped| dropped.len());
            }
        }
        self.future.clear();
        // A line break ends a run of typing, so the next edit starts a new undo step.
        let ends_run = goes_on && new.as_bytes()[start..start + added].contains(&b'\n');
        self.last = (!ends_run).then_some((kind, start + added));
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn has_held(&self, text: &str) -> bool {
        self.past.iter().chain(&self.future).any(|held| held == text)
    }

    pub fn undo(&mut self, shown: &str) -> Option<String> {
        let text = self.past.pop_back()?;
        self.future.push(shown.into());
        self.last = None;
        Some(text)
    }

    pub fn redo(&mut self, shown: &str) -> Option<String> {
        let text = self.future.pop()?;
        self.past.push_back(shown.into());
        self.last = None;
        Some(text)
    }
}
