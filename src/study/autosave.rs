//! A sketch is saved as it is typed. Its draft stays until the file is seen to hold the text, so a failed save loses nothing.

use std::{collections::VecDeque, sync::Arc};

use super::{Study, identity::checksum};

/// More saves than can be on their way at once.
const REMEMBERED: usize = 256;

#[derive(Clone, Debug)]
pub struct Autosave {
    /// The name of the pass or file in view.
    pub file: String,
    pub text: Arc<str>,
    /// What the file held when it was last read. One that someone else has changed since is left alone.
    pub known: Arc<str>,
}

#[derive(Default)]
pub(super) struct Autosaves {
    due: Vec<Autosave>,
    /// The checksums of the texts that have been saved and not yet read back, the oldest first.
    under_way: VecDeque<u32>,
}

impl Autosaves {
    pub fn are_under_way(&self) -> bool {
        !self.under_way.is_empty()
    }

    /// Whether the file's new text is one of our own saves.
    pub fn confirm(&mut self, written: &str) -> bool {
        let sum = checksum(written);
        let found = self.under_way.iter().position(|own| *own == sum);
        found.inspect(|&index| drop(self.under_way.drain(..=index))).is_some()
    }
}

impl Study {
    pub fn is_sketch(&self) -> bool {
        self.options.is_sketch
    }

    /// Says that the open shader is in the sketchbook. What an earlier window could not save is saved now.
    pub fn keep_as_sketch(&mut self) {
        self.options.is_sketch = true;
        self.refresh();
        if self.page.is_edited {
            self.autosave(&self.page.sketch.text.clone());
        }
    }

    pub fn take_autosaves(&mut self) -> Vec<Autosave> {
        std::mem::take(&mut self.autosaves.due)
    }

    pub(super) fn autosave(&mut self, text: &str) {
        if self.options.is_sketch && !self.page.has_conflict {
            let (file, known) = (self.page.sketch.file_name().to_owned(), self.page.written.text.clone());
            let Autosaves { due, under_way } = &mut self.autosaves;
            due.retain(|older| older.file != file);
            due.push(Autosave { file, text: text.into(), known });
            under_way.push_back(checksum(text));
            under_way.drain(..under_way.len().saturating_sub(REMEMBERED));
        }
    }
}
