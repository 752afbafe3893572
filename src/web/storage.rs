//! Progress in the browser's local storage. All the sites of one origin share it, as all lessons do on a desktop.

use super::page::window;
use crate::{
    diagnostic::Diagnostic,
    study::{
        progress::{Progress, ProgressChange},
        store::{Saving, StorageBackend, Store},
    },
};

const PREFIX: &str = "shaderstep/";
const ADVICE: &str = "before you leave, choose Save progress in the menu";

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

pub fn is_progress(key: &str) -> bool {
    key.starts_with(PREFIX)
}

struct LocalStorage;

impl StorageBackend for LocalStorage {
    fn describe(&self, name: &str) -> String {
        format!("{name} in this browser's storage")
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(storage().and_then(|storage| storage.get_item(&format!("{PREFIX}{name}")).ok()?).map(String::into_bytes))
    }

    fn write(&self, name: &str, json: &str) -> Result<(), Diagnostic> {
        let unsaved =
            |reason: &str| Diagnostic::error(format!("your progress is not being saved: {reason}")).hint(ADVICE);
        let storage = storage().ok_or_else(|| unsaved("this browser lets the page store nothing"))?;
        storage.set_item(&format!("{PREFIX}{name}"), json).map_err(|_| unsaved("this browser's storage is full"))
    }
}

/// The store, and the changes that have not reached it yet.
pub struct ProgressSaver {
    store: Store,
    pub pending: Vec<ProgressChange>,
    failure: Option<Diagnostic>,
}

impl ProgressSaver {
    pub fn open() -> (Self, Progress, Vec<Diagnostic>) {
        let (store, progress, problems) = Store::on(Box::new(LocalStorage));
        (Self { store, pending: Vec::new(), failure: None }, progress, problems)
    }

    /// Saves the pending changes, and returns a failure unless it was reported before. They are retried with the next
    /// change.
    pub fn flush(&mut self) -> Option<Diagnostic> {
        if self.pending.is_empty() {
            return None;
        }
        let failure = self.store.save(&self.pending).map(|_| self.pending.clear()).err();
        let announced = std::mem::replace(&mut self.failure, failure.clone());
        failure.filter(|failure| announced.as_ref() != Some(failure))
    }

    /// What the other tabs have saved, with this one's changes.
    pub fn merged(&mut self) -> Progress {
        self.store.preview(&self.pending)
    }

    pub fn state(&self) -> Saving {
        match &self.failure {
            _ if self.pending.is_empty() => Saving::Done,
            Some(failure) => Saving::Failing(failure.clone()),
            None => Saving::UnderWay,
        }
    }

    /// Whether leaving now would lose edits or solved exercises.
    pub fn holds_work(&self) -> bool {
        self.pending.iter().any(|change| matches!(change, ProgressChange::Step { .. } | ProgressChange::Merge(_)))
    }
}
