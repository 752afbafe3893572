//! Writing files so that a failure loses nothing.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use atomic_write_file::AtomicWriteFile;

use super::failure;
use crate::diagnostic::Diagnostic;

/// Writes a file that can be made again, such as a picture, creating its folder. A failure leaves the old file.
/// It does not wait for the disk, which would slow a batch down only to guard against a power cut.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    static WRITTEN: AtomicUsize = AtomicUsize::new(0);
    replace(path, bytes, |real| {
        let nth = WRITTEN.fetch_add(1, Ordering::Relaxed);
        let temporary = real.with_file_name(format!(".shaderstep-{}-{nth}.tmp", std::process::id()));
        let attempt = || {
            fs::write(&temporary, bytes)?;
            if let Ok(old) = real.metadata() {
                // Some file systems have no permissions to set.
                _ = fs::set_permissions(&temporary, old.permissions());
            }
            fs::rename(&temporary, real)
        };
        attempt().inspect_err(|_| _ = fs::remove_file(&temporary))
    })
}

/// Replaces a text file that `read` has read, and keeps its line ends and its encoding.
/// It refuses where reading had to drop a letter.
pub fn rewrite_text(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let old = fs::read(path).unwrap_or_default();
    let marked = encoding_rs::Encoding::for_bom(&old).map(|(encoding, _)| encoding);
    let (old, _, is_lossy) = encoding_rs::UTF_8.decode(&old);
    if is_lossy && text.contains(char::REPLACEMENT_CHARACTER) {
        let problem =
            Diagnostic::error(format!("{} is not UTF-8, and saving would damage its letters", path.display()));
        return Err(problem.hint("type each \u{FFFD} in the code again, or use Save as"));
    }
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| old.contains(end)).unwrap_or("\n");
    let text = format!("{}{}", if marked.is_some() { "\u{FEFF}" } else { "" }, text.replace('\n', line_end));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    match marked {
        Some(own) if own == encoding_rs::UTF_16LE => write_atomically(path, &utf_16(u16::to_le_bytes)),
        Some(own) if own == encoding_rs::UTF_16BE => write_atomically(path, &utf_16(u16::to_be_bytes)),
        _ => write_atomically(path, text.as_bytes()),
    }
}

/// Writes someone's work: after a crash the file holds either the old text or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes, |real| {
        let mut file = AtomicWriteFile::open(real)?;
        file.write_all(bytes)?;
        file.commit()
    })
}

/// Checks the path and follows symlinks, then calls `swap` to replace the real file.
fn replace(path: &Path, bytes: &[u8], swap: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Diagnostic> {
    check_writable(path)?;
    let written = if path.metadata().is_ok_and(|found| !found.is_file()) {
        // A pipe or a device is written to, and must stay what it is.
        fs::write(path, bytes)
    } else {
        let real = resolve_symlinks(path);
        real.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| swap(&real))
    };
    written.map_err(|error| failure("write", path, &error))
}

/// The file that a symlink points to. Renaming over the link itself would break it.
fn resolve_symlinks(path: &Path) -> PathBuf {
    let missing_target = |_| fs::read_link(path).map(|target| path.with_file_name(target));
    fs::canonicalize(path).or_else(missing_target).unwrap_or_else(|_| path.to_owned())
}

/// Refuses a read-only file. The system would allow replacing it: a rename needs only the folder's permission, and root
/// needs none.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    if path.metadata().is_ok_and(|found| found.is_file() && found.permissions().readonly()) {
        let problem = Diagnostic::error(format!("cannot write {}: it is read-only", path.display()));
        return Err(problem.hint("change its permissions, or choose another name"));
    }
    Ok(())
}
