//! The lines that a step adds and removes, cached until either text changes.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    diagnostic::Span,
    lesson::{DiffLine, LineChange, changes},
};

/// More removed lines in one place than this are counted and not shown.
const MAX_REMOVED: usize = 60;

const LONG: usize = 20;

/// The changes from the parent's text, by the index of the line in the new one.
#[derive(Default)]
pub struct Diff {
    texts: Option<(Option<Arc<str>>, Arc<str>)>,
    pub added: BTreeMap<usize, Vec<Span>>,
    removed: BTreeMap<usize, Vec<DiffLine>>,
    /// Without the diff, changed lines only get a bar.
    pub is_shown: bool,
}

impl Diff {
    pub fn update(&mut self, before: Option<&Arc<str>>, text: &Arc<str>, is_shown: bool) {
        let texts = Some((before.cloned(), text.clone()));
        if self.texts != texts {
            *self = Self { texts, ..Self::default() };
            let mut next = 0;
            for line in before.map(|before| changes(before, text)).unwrap_or_default() {
                next = if line.change == LineChange::Removed { next } else { line.number };
                match line.change {
                    LineChange::Same => {}
                    LineChange::Added => drop(self.added.insert(line.number - 1, line.words)),
                    LineChange::Removed => self.removed.entry(next).or_default().push(line),
                }
            }
            // When most of a long shader is replaced, the removed lines are hidden, as they would bury the new ones.
            let old_lines = before.map_or(0, |before| before.lines().count());
            if old_lines > LONG && self.removed.values().flatten().count() * 10 > old_lines * 7 {
                self.removed.clear();
            }
            for lines in self.removed.values_mut().filter(|lines| lines.len() > MAX_REMOVED) {
                let text = format!("// and {} more lines", lines.len() - MAX_REMOVED + 1);
                lines.truncate(MAX_REMOVED);
                lines[MAX_REMOVED - 1] = DiffLine { text, words: Vec::new(), ..lines[MAX_REMOVED - 1].clone() };
            }
        }
        self.is_shown = is_shown;
    }

    pub fn removed_before(&self, index: usize) -> &[DiffLine] {
        self.removed.get(&index).filter(|_| self.is_shown).map_or(&[], Vec::as_slice)
    }

    pub fn shown_changes(&self) -> impl Iterator<Item = usize> {
        let all: std::collections::BTreeSet<_> =
            self.added.keys().chain(self.removed.keys()).copied().filter(|_| self.is_shown).collect();
        all.into_iter()
    }

    pub fn first_change(&self) -> Option<usize> {
        self.added.keys().next().into_iter().chain(self.removed.keys().next()).min().copied()
    }

    pub fn last_change(&self) -> Option<usize> {
        self.added.keys().next_back().max(self.removed.keys().next_back()).copied()
    }
}
