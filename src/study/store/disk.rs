//! Progress files in a folder.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use super::progress_files::{StorageBackend, Store};
use crate::{diagnostic::Diagnostic, files, study::progress::Progress};

/// `SHADERSTEP_DATA`, or else a folder in the platform's data folder.
pub fn default_folder() -> Option<PathBuf> {
    let platform = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("shaderstep"));
    std::env::var_os("SHADERSTEP_DATA").map(PathBuf::from).or_else(platform)
}

impl Store {
    pub fn open(folder: &Path) -> (Self, Progress, Vec<Diagnostic>) {
        Self::on(Box::new(DiskFolder(folder.into())))
    }
}

struct DiskFolder(PathBuf);

impl StorageBackend for DiskFolder {
    fn describe(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match fs::read(self.0.join(name)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            other => other.map(Some).map_err(|error| error.to_string()),
        }
    }

    fn write(&self, name: &str, json: &str) -> Result<(), Diagnostic> {
        files::write_atomically(&self.0.join(name), json.as_bytes())
    }

    fn lock(&self) -> Result<Option<File>, Diagnostic> {
        let locked = fs::create_dir_all(&self.0).and_then(|()| File::create(self.0.join("progress.lock")));
        let locked = locked.map_err(|error| files::failure("save progress in", &self.0, &error))?;
        // Some network drives have no locks. Saving there still works for one window.
        _ = locked.lock();
        Ok(Some(locked))
    }
}
