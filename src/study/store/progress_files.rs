//! Reads and saves progress files. A save reads the file, applies its changes, and replaces the file atomically.
//! A file that cannot be parsed is never overwritten: work is saved in a new file beside it.

use crate::{
    diagnostic::Diagnostic,
    study::progress::{Progress, ProgressChange},
};

const MAX_FILES: usize = 100;

/// Where progress files are kept, by name.
pub trait StorageBackend: Send {
    /// How a message names the file.
    fn describe(&self, name: &str) -> String;
    /// `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, String>;
    fn write(&self, name: &str, json: &str) -> Result<(), Diagnostic>;
    /// Keeps other windows from saving for as long as the result lives.
    fn lock(&self) -> Result<Option<std::fs::File>, Diagnostic> {
        Ok(None)
    }
}

pub struct Store {
    backend: Box<dyn StorageBackend>,
    /// What was last read or written, to start a new file from.
    known: Progress,
}

fn names() -> impl DoubleEndedIterator<Item = String> {
    (1..=MAX_FILES).map(|nth| if nth == 1 { "progress.json".into() } else { format!("progress-{nth}.json") })
}

impl Store {
    /// The store, the saved progress, and a report of each file that could not be used.
    pub fn on(backend: Box<dyn StorageBackend>) -> (Self, Progress, Vec<Diagnostic>) {
        let mut store = Self { backend, known: Progress::default() };
        let (used, mut problems) = store.find();
        let later = names().rfind(|name| matches!(store.backend.read(name), Ok(Some(_))));
        if let Some((used, later)) = used.zip(later)
            && used != later
            && store.read(&later).is_ok()
        {
            let [used, later] = [used, later].map(|name| store.backend.describe(&name));
            let message = format!("{later} holds work from a time when {used} could not be read");
            problems.push(Diagnostic::warning(message).hint("move away the one that you do not want"));
        }
        let progress = store.known.clone();
        (store, progress, problems)
    }

    fn read(&self, name: &str) -> Result<Option<Progress>, String> {
        let bytes = self.backend.read(name).map_err(|error| format!("cannot be read ({error})"))?;
        bytes.map(|bytes| Progress::from_json(&bytes)).transpose()
    }

    /// Reads the first usable file, and returns its name; or the first free name, if there is none.
    fn find(&mut self) -> (Option<String>, Vec<Diagnostic>) {
        let (mut free, mut problems) = (None, Vec::new());
        for name in names() {
            match self.read(&name) {
                Ok(Some(progress)) => {
                    self.known = progress;
                    return (Some(name), problems);
                }
                Ok(None) => drop(free.get_or_insert(name)),
                Err(reason) => problems.push(
                    Diagnostic::warning(format!("the progress file {} {reason}", self.backend.describe(&name)))
                        .hint("it is kept as it is, and your work is saved in a new file beside it"),
                ),
            }
        }
        (free, problems)
    }

    /// What is saved now, by any window, with these changes applied.
    pub fn preview(&mut self, changes: &[ProgressChange]) -> Progress {
        self.find();
        self.changed(changes)
    }

    fn changed(&self, changes: &[ProgressChange]) -> Progress {
        let mut progress = self.known.clone();
        changes.iter().for_each(|change| progress.apply(change));
        progress
    }

    /// Returns a warning for each damaged file that was skipped.
    pub fn save(&mut self, changes: &[ProgressChange]) -> Result<Vec<Diagnostic>, Diagnostic> {
        let _locked = self.backend.lock()?;
        let (name, problems) = self.find();
        let name = name.ok_or_else(|| {
            Diagnostic::error(format!(
                "there are too many damaged files beside {}",
                self.backend.describe("progress.json")
            ))
        })?;
        let progress = self.changed(changes);
        self.backend.write(&name, &progress.to_json())?;
        self.known = progress;
        Ok(problems)
    }
}

/// How far the saving of changes has got.
#[derive(Clone, Debug)]
pub enum Saving {
    Done,
    UnderWay,
    /// The last attempt failed, for this reason.
    Failing(Diagnostic),
}
