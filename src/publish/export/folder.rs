//! Writes an export over the previous export of the same target. The folder's record tells that export's files from the
//! user's, from another target's, and from those that were edited since.

use std::{
    fs,
    path::{Component, Path},
};

use super::{
    OutputFile,
    record::{Checksums, Record, target_name},
};
use crate::{diagnostic::Diagnostic, engine::Problems, files, lesson::Target};

/// How many files in the way are named.
const MAX_NAMED: usize = 5;

#[derive(PartialEq, Eq)]
enum Owner {
    Nobody,
    Us,
    Edited,
    Other,
}

fn owner(folder: &Path, name: &str, record: &Checksums) -> Owner {
    let (name_path, path) = (Path::new(name), folder.join(name));
    // Neither a damaged record nor a link may lead out of the folder.
    let is_inside = name_path.components().all(|part| matches!(part, Component::Normal(_)));
    let mut parts = name_path.ancestors().filter(|part| !part.as_os_str().is_empty());
    if !is_inside || parts.any(|part| folder.join(part).is_symlink()) {
        return Owner::Other;
    }
    match record.get(name) {
        _ if !path.exists() => Owner::Nobody,
        Some(_) if !path.is_file() => Owner::Other,
        Some(Some(sum)) if !fs::read(&path).is_ok_and(|bytes| crc32fast::hash(&bytes) == *sum) => Owner::Edited,
        Some(_) => Owner::Us,
        None => Owner::Other,
    }
}

pub fn replace(
    folder: &Path,
    record_name: &str,
    target: &Target,
    new: &[OutputFile],
    force: bool,
) -> Result<(), Problems> {
    if folder.exists() && !folder.is_dir() {
        return Err(Diagnostic::error(format!("{} is a file", folder.display())).hint("give `-o` a folder").into());
    }
    fs::create_dir_all(folder).map_err(|error| files::failure("write", folder, &error))?;
    let (record_path, target) = (folder.join(record_name), target_name(target, folder));
    let done: Checksums = new.iter().map(|file| (file.path.clone(), Some(crc32fast::hash(&file.bytes)))).collect();
    let mut record = Record::read(&record_path);
    let old = record.take(&target, folder, &done);
    let in_the_way = |OutputFile { path: name, bytes }: &OutputFile| {
        let path = folder.join(name);
        if let Err(read_only) = files::check_writable(&path) {
            return Some(read_only);
        }
        let fault = match owner(folder, name, &old) {
            _ if force => return None,
            Owner::Nobody | Owner::Us => return None,
            // An identical file is safe to replace. The record is a hidden file, and may have been lost in a copy.
            _ if path.is_file() && fs::read(&path).is_ok_and(|found| found == *bytes) => return None,
            Owner::Edited => "was edited after it was exported".into(),
            Owner::Other => match record.owning_target(name) {
                Some(other) => format!("belongs to the export of another target, {other}"),
                None => "is in the way, and no export made it".into(),
            },
        };
        let problem = Diagnostic::error(format!("{} {fault}", path.display()));
        Some(problem.hint("choose another folder, or pass `--force` to replace it"))
    };
    let problems: Problems = new.iter().filter_map(in_the_way).take(MAX_NAMED).collect();
    if !problems.is_empty() {
        return Err(problems);
    }

    // A file that this export changes no longer belongs to any other target.
    for checksums in record.targets.values_mut() {
        checksums.retain(|name, sum| done.get(name).is_none_or(|new| new == sum));
    }
    record.targets.retain(|_, checksums| !checksums.is_empty());
    let is_stale = |name: &&String| {
        let is_wanted = done.contains_key(*name) || record.owning_target(name).is_some();
        !is_wanted && owner(folder, name, &old) == Owner::Us && files::check_writable(&folder.join(name)).is_ok()
    };
    let stale: Vec<_> = old.keys().filter(is_stale).collect();
    let mut save = |checksums: Checksums| {
        record.targets.insert(target.clone(), checksums);
        record.write(&record_path)
    };
    save(old.clone().into_iter().chain(done.keys().map(|name| (name.clone(), None))).collect())?;
    // Remove stale files first: on a case-insensitive file system, one may be a new file under its old spelling.
    for name in stale {
        let path = folder.join(name);
        fs::remove_file(&path).map_err(|error| files::failure("remove", &path, &error))?;
        for emptied in path.ancestors().skip(1).take_while(|parent| *parent != folder) {
            _ = fs::remove_dir(emptied);
        }
    }
    for OutputFile { path: name, bytes } in new {
        let path = folder.join(name);
        if path.is_symlink() {
            fs::remove_file(&path).map_err(|error| files::failure("replace", &path, &error))?;
        }
        files::write(&path, bytes)?;
    }
    Ok(save(done)?)
}
