//! Saves progress on a thread of its own, and tries again for as long as that fails.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use super::progress_files::{Saving, Store};
use crate::{diagnostic::Diagnostic, study::progress::ProgressChange};

/// The pause between two saves, which batches changes that keep coming.
const SAVE_INTERVAL: Duration = Duration::from_millis(50);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Backlog {
    changes: usize,
    failure: Option<Diagnostic>,
}

fn lock(backlog: &Mutex<Backlog>) -> MutexGuard<'_, Backlog> {
    backlog.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Saves on a thread of its own. Dropping it waits for the last save.
pub struct Saver {
    changes: Option<mpsc::Sender<Vec<ProgressChange>>>,
    thread: Option<JoinHandle<()>>,
    backlog: Arc<Mutex<Backlog>>,
}

impl Saver {
    /// Changes that cannot be saved are kept and tried again.
    pub fn start(mut store: Store, report: impl Fn(Diagnostic) + Send + 'static) -> Self {
        let (changes, inbox) = mpsc::channel::<Vec<ProgressChange>>();
        let backlog = Arc::new(Mutex::default());
        let shared = backlog.clone();
        let thread = thread::spawn(move || {
            let (mut pending, mut is_open) = (Vec::new(), true);
            while is_open {
                match inbox.recv_timeout(if pending.is_empty() { Duration::MAX } else { RETRY_INTERVAL }) {
                    Ok(more) => pending.extend(more.into_iter().chain(inbox.try_iter().flatten())),
                    Err(error) => is_open = error == mpsc::RecvTimeoutError::Timeout,
                }
                if !pending.is_empty() {
                    let saved = store.save(&pending);
                    lock(&shared).failure = saved.as_ref().err().cloned();
                    match saved {
                        Ok(passed_over) => {
                            lock(&shared).changes -= pending.len();
                            pending.clear();
                            passed_over.into_iter().for_each(&report);
                        }
                        Err(problem) => report(problem),
                    }
                    thread::sleep(SAVE_INTERVAL);
                }
            }
        });
        Self { changes: Some(changes), thread: Some(thread), backlog }
    }

    pub fn state(&self) -> Saving {
        match &*lock(&self.backlog) {
            Backlog { changes: 0, .. } => Saving::Done,
            Backlog { failure: Some(problem), .. } => Saving::Failing(problem.clone()),
            _ => Saving::UnderWay,
        }
    }

    pub fn save(&self, changes: Vec<ProgressChange>) {
        if let Some(sender) = self.changes.as_ref().filter(|_| !changes.is_empty()) {
            lock(&self.backlog).changes += changes.len();
            _ = sender.send(changes);
        }
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.changes = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
