//! The record that exports keep in their folder: which target made each file, and that file's checksum.

use std::{collections::BTreeMap, fs, path::Path};

use serde::{Deserialize, Serialize};

use crate::{diagnostic::Diagnostic, files, lesson::Target};

const BUILT_IN: &str = "built-in:";

/// The checksum of each file. One that was about to be written when the export stopped has none.
pub type Checksums = BTreeMap<String, Option<u32>>;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// By the name that `target_name` gives.
    pub targets: BTreeMap<String, Checksums>,
}

impl Record {
    pub fn read(path: &Path) -> Self {
        let json = fs::read(path).unwrap_or_default();
        // Version 0.1.0 listed the files of the last export, and did not name its target.
        let unnamed =
            |_| serde_json::from_slice(&json).map(|checksums| Self { targets: [(String::new(), checksums)].into() });
        serde_json::from_slice(&json).or_else(unnamed).unwrap_or_default()
    }

    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        files::write_atomically(path, format!("{:#}\n", serde_json::json!(self)).as_bytes())
    }

    /// Removes and returns a target's files. A recorded target that no longer exists, and that made any of the `new`
    /// files, is taken to be this one before it was moved or renumbered.
    pub fn take(&mut self, target: &str, folder: &Path, new: &Checksums) -> Checksums {
        let is_gone = |name: &str| name.is_empty() || !(name.starts_with(BUILT_IN) || folder.join(name).exists());
        let is_ours = |name: &String, checksums: &mut Checksums| {
            name == target || (is_gone(name) && checksums.keys().any(|file| new.contains_key(file)))
        };
        self.targets.extract_if(.., is_ours).flat_map(|(_, checksums)| checksums).collect()
    }

    /// The target that made a file.
    pub fn owning_target(&self, file: &str) -> Option<&str> {
        self.targets.iter().find(|(_, checksums)| checksums.contains_key(file)).map(|(target, _)| target.as_str())
    }
}

/// A target's path relative to the export's folder, which survives moving the project, and does not publish a home
/// folder's name.
pub fn target_name(target: &Target, folder: &Path) -> String {
    let entry = target.chosen.map(|index| &target.course.entries[index]);
    let Some(source) = entry.map_or(target.course.folder.as_deref(), |entry| entry.path()) else {
        return format!("{BUILT_IN}{}", entry.map_or("course", |entry| &entry.id));
    };
    let [source, folder] = [source, folder].map(|path| path.canonicalize().unwrap_or(path.into()));
    let shared = source.iter().zip(&folder).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = source.iter().skip(shared).map(|part| part.to_string_lossy());
    if source == folder { ".".into() } else { Vec::from_iter(up.chain(down)).join("/") }
}
