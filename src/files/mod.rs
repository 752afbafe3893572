//! Reading text as people save it, and writing files so that a failure loses nothing.

mod json;
#[cfg(not(target_family = "wasm"))]
mod writing;

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

pub use json::parse_json;
#[cfg(not(target_family = "wasm"))]
pub use writing::{check_writable, rewrite_text, write, write_atomically};

use crate::diagnostic::{Diagnostic, Source};

/// The largest lesson, shader or article that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a text file: UTF-8, or UTF-16 with a byte order mark. Line ends become `\n`.
/// Bytes that are neither become U+FFFD, which is harmless in a shader's comment.
pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| failure("read", path, &error).within(&Source::new(&name, "")))?;
    decode(name, &bytes)
}

/// Decodes a file's bytes as `read` does. A caller need not read more than one byte past the size limit.
pub fn decode(name: String, bytes: &[u8]) -> Result<Source, Diagnostic> {
    let refuse = |problem: Diagnostic| problem.within(&Source::new(&name, ""));
    let not_text = |what: &str| {
        let problem = Diagnostic::error(format!("{name} is not a text file{what}"));
        refuse(problem.hint("check that this is the right file: shaders, lessons and articles are plain text"))
    };
    if let Some(kind) = binary_kind(bytes, &extension(name.as_ref())) {
        return Err(not_text(&format!(": it is {kind}, not a shader or a lesson")));
    }
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let message = format!("{name} is too large: the limit is {} MiB", MAX_FILE_BYTES >> 20);
        return Err(refuse(Diagnostic::error(message).hint("check that this is the right file, or split it")));
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        // UTF-16 with no byte order mark has a zero beside each Latin letter.
        let is_letter = |pair: &[u8]| matches!(pair, [0, b'\t'..=b'~'] | [b'\t'..=b'~', 0]);
        if bytes.chunks(2).filter(|pair| is_letter(pair)).count() * 20 >= bytes.len() * 9 {
            let problem = Diagnostic::error(format!("{name} is not a text file in an encoding that can be read"));
            return Err(refuse(problem.hint("save it as UTF-8")));
        }
        return Err(not_text(""));
    }
    Ok(Source::new(name, unix_lines(&text)))
}

/// What a file is, if its first bytes are those of a well-known format that is not plain text.
fn binary_kind(bytes: &[u8], extension: &str) -> Option<&'static str> {
    let has_zero = bytes.iter().take(32).any(|&byte| byte == 0);
    Some(match bytes {
        [0xFF, 0xD8, 0xFF, ..] => "a JPEG picture",
        [0x89, b'P', b'N', b'G', ..] => "a PNG picture",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "a GIF picture",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "a WebP picture",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "a TIFF picture",
        [b'B', b'M', ..] if has_zero => "a BMP picture",
        [0, _, _, _, b'f', b't', b'y', b'p', ..] => "a picture or a video",
        [b'%', b'P', b'D', b'F', b'-', ..] => "a PDF document",
        [b'{', b'\\', b'r', b't', b'f', ..] => "a rich text document",
        [b'P', b'K', 3 | 5, 4 | 6, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] if extension.starts_with("doc") => {
            "a Word document"
        }
        [b'P', b'K', 3 | 5, 4 | 6, ..] if matches!(extension, "odt" | "pptx" | "xlsx" | "pages") => {
            "an office document"
        }
        [b'P', b'K', 3 | 5, 4 | 6, ..] => "a zip archive",
        [0xD0, 0xCF, 0x11, 0xE0, ..] => "an office document",
        [0x1F, 0x8B, ..] => "a gzip archive",
        [0x03, 0x02, 0x23, 0x07, ..] => "compiled SPIR-V",
        _ => return None,
    })
}

/// Like `read`, but refuses invalid UTF-8, which in prose must not pass unnoticed.
pub fn read_prose(path: &Path) -> Result<Source, Diagnostic> {
    read(path).and_then(require_utf8)
}

pub fn require_utf8(source: Source) -> Result<Source, Diagnostic> {
    match source.text().find(char::REPLACEMENT_CHARACTER) {
        None => Ok(source),
        Some(at) => Err(Diagnostic::error("this character is not valid UTF-8")
            .at(at..at + char::REPLACEMENT_CHARACTER.len_utf8())
            .hint("save the file with the encoding UTF-8")
            .within(&source)),
    }
}

pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Explains a failed `action` ("read", "write") on a path.
pub fn failure(action: &str, path: &Path, error: &io::Error) -> Diagnostic {
    use io::ErrorKind as Kind;
    let hint = match error.kind() {
        Kind::NotFound => "check the spelling, and which folder you are in",
        Kind::StorageFull | Kind::QuotaExceeded => "the disk is full: free some space, or choose another place",
        Kind::PermissionDenied | Kind::ReadOnlyFilesystem => "change its permissions, or choose another place",
        Kind::IsADirectory => "this is a folder: name a file",
        _ => "check the path, or choose another place",
    };
    Diagnostic::error(format!("cannot {action} {}: {error}", path.display())).hint(hint)
}

/// A path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Turns an id into one harmless part of a file name.
pub fn safe_name(id: &str) -> String {
    id.chars().take(60).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
}
