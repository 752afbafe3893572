//! A checksum at the end of each picture that `render` writes, which shows whether the file was edited since. The
//! generator's name alone would not show that, as image editors keep metadata.

use crate::gpu::Picture;

const PNG_END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";
const GIF_END: &[u8] = b";";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Exactly as we wrote it.
    Untouched,
    /// It names us as its maker, but its checksum is wrong or missing.
    Edited,
    Foreign,
}

/// A PNG, a GIF or an MP4 with a comment added before its end marker.
pub fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len().saturating_sub(end_marker(&file).len()));
    file.extend(ending(&file, crc32fast::hash(&file)));
    file
}

pub fn provenance(file: &[u8]) -> Provenance {
    let (body, end) = file.split_at(file.len().saturating_sub(ending(file, 0).len()));
    if end == ending(body, crc32fast::hash(body)) {
        Provenance::Untouched
    } else if file.windows(Picture::MAKER.len()).any(|words| words == Picture::MAKER.as_bytes()) {
        Provenance::Edited
    } else {
        Provenance::Foreign
    }
}

fn end_marker(file: &[u8]) -> &'static [u8] {
    match file {
        [b'G', b'I', b'F', ..] => GIF_END,
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => b"",
        _ => PNG_END,
    }
}

/// The comment and the end marker, in the format that `file` starts in.
fn ending(file: &[u8], checksum: u32) -> Vec<u8> {
    if end_marker(file).is_empty() {
        // Players skip a `free` box.
        let words = format!("free{}. Checksum {checksum:08x}", Picture::MAKER);
        return [&(words.len() as u32 + 4).to_be_bytes(), words.as_bytes()].concat();
    }
    if end_marker(file) == GIF_END {
        let words = format!("Checksum {checksum:08x}");
        return [&[0x21, 0xFE, words.len() as u8], words.as_bytes(), &[0], GIF_END].concat();
    }
    let chunk = format!("tEXtChecksum\0{checksum:08x}").into_bytes();
    let [length, crc] = [chunk.len() as u32 - 4, crc32fast::hash(&chunk)].map(u32::to_be_bytes);
    [&length, &chunk[..], &crc, PNG_END].concat()
}
