//! The queue of a sketch's autosaves. Its draft is kept until the file has been read back with that text, so a failed
//! save loses nothing.

use std::{collections::VecDeque, sync::Arc};

use super::identity::checksum;

/// How many unconfirmed saves are tracked. It is more than can ever be in flight.
const MAX_UNCONFIRMED: usize = 256;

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
    /// Queues a save, in place of any that is still queued for the same file.
    pub fn push(&mut self, save: Autosave) {
        self.due.retain(|older| older.file != save.file);
        self.under_way.push_back(checksum(&save.text));
        self.under_way.drain(..self.under_way.len().saturating_sub(MAX_UNCONFIRMED));
        self.due.push(save);
    }

    pub fn take_due(&mut self) -> Vec<Autosave> {
        std::mem::take(&mut self.due)
    }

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
