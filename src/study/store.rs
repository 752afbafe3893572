//! Keeps progress on disk. A save locks the folder, reads what is there, applies its changes, and replaces
//! the file in one step. A file that cannot be understood is never touched: work goes on in one beside it.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use etcetera::BaseStrategy;

use super::progress::{Change, Progress};
use crate::{diagnostic::Diagnostic, files};

/// The rest between two saves, while changes keep coming.
const SAVE_INTERVAL: Duration = Duration::from_millis(50);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
const MAX_FILES: usize = 100;

/// `SHADERSTEP_DATA`, or else a folder in the platform's data folder.
pub fn default_folder() -> Option<PathBuf> {
    let platform = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("shaderstep"));
    std::env::var_os("SHADERSTEP_DATA").map(PathBuf::from).or_else(platform)
}

pub struct Store {
    folder: PathBuf,
    /// What was last read or written, to start a new file from.
    known: Progress,
}

impl Store {
    /// The store, the saved progress, and a report of each file that could not be used.
    pub fn open(folder: &Path) -> (Self, Progress, Vec<Diagnostic>) {
        let mut store = Self { folder: folder.into(), known: Progress::default() };
        let (used, mut problems) = store.find();
        let present: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        if let Some((used, later)) = used.zip(store.paths().filter(|path| present.contains(path)).last())
            && used != later
            && read(&later).is_ok()
        {
            let message =
                format!("{} holds work from a time when {} could not be read", later.display(), used.display());
            problems.push(Diagnostic::warning(message).hint("move away the one that you do not want"));
        }
        let progress = store.known.clone();
        (store, progress, problems)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let folder = self.folder.clone();
        (1..=MAX_FILES)
            .map(move |nth| folder.join(if nth == 1 { "progress.json".into() } else { format!("progress-{nth}.json") }))
    }

    /// Reads the first usable file, and returns its path; or the first free path, if there is none.
    fn find(&mut self) -> (Option<PathBuf>, Vec<Diagnostic>) {
        let (mut free, mut problems) = (None, Vec::new());
        for path in self.paths() {
            match read(&path) {
                Ok(Some(progress)) => {
                    self.known = progress;
                    return (Some(path), problems);
                }
                Ok(None) => drop(free.get_or_insert(path)),
                Err(reason) => problems.push(
                    Diagnostic::warning(format!("the progress file {} {reason}", path.display()))
                        .hint("it is kept as it is, and your work is saved in a new file beside it"),
                ),
            }
        }
        (free, problems)
    }

    /// Returns reports of the files that it passed over.
    pub fn save(&mut self, changes: &[Change]) -> Result<Vec<Diagnostic>, Diagnostic> {
        let lock = self.folder.join("progress.lock");
        let locked = fs::create_dir_all(&self.folder).and_then(|()| File::create(&lock));
        let locked = locked.map_err(|error| files::failure("save progress in", &self.folder, &error))?;
        // Some network drives have no locks. Saving there still works for one window.
        _ = locked.lock();
        let (path, problems) = self.find();
        let path =
            path.ok_or_else(|| Diagnostic::error(format!("{} holds too many damaged files", self.folder.display())))?;
        let mut progress = self.known.clone();
        changes.iter().for_each(|change| progress.apply(change));
        files::write_atomically(&path, progress.to_json().as_bytes())?;
        self.known = progress;
        Ok(problems)
    }
}

fn read(path: &Path) -> Result<Option<Progress>, String> {
    let bytes = match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other.map_err(|error| format!("cannot be read ({error})"))?,
    };
    Progress::from_json(&bytes).map(Some)
}

/// How far the changes that a `Saver` was given have got.
#[derive(Clone, Debug)]
pub enum Saving {
    Done,
    UnderWay,
    /// The last attempt failed, for this reason.
    Failing(Diagnostic),
}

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
    changes: Option<mpsc::Sender<Vec<Change>>>,
    thread: Option<JoinHandle<()>>,
    backlog: Arc<Mutex<Backlog>>,
}

impl Saver {
    /// Changes that cannot be saved are kept and tried again.
    pub fn start(mut store: Store, report: impl Fn(Diagnostic) + Send + 'static) -> Self {
        let (changes, inbox) = mpsc::channel::<Vec<Change>>();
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

    pub fn save(&self, changes: Vec<Change>) {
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
