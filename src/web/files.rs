//! Files in a browser: they are chosen or dropped, kept for as long as the tab lives, and saved by downloading.

use std::time::Duration;

use wasm_bindgen::JsValue;
use web_sys::{Blob, File, HtmlAnchorElement, HtmlInputElement, Url};

use super::page::{after, element, listen, window};
use crate::{
    diagnostic::{Diagnostic, Source},
    lesson::{CHOSEN, CourseEntry},
    project::limits::IMAGE_FILE_BYTES,
};

/// A download has begun by then.
const DOWNLOAD_TIME: Duration = Duration::from_secs(60);

/// Shows the browser's file dialog.
pub fn choose(mut chosen: impl FnMut(Vec<File>) + 'static) {
    let Some(input) = element::<HtmlInputElement>("input") else { return };
    input.set_type("file");
    input.set_multiple(true);
    let own = input.clone();
    listen(&input, "change", move |_: JsValue| {
        own.files()
            .into_iter()
            .for_each(|files| chosen((0..files.length()).filter_map(|index| files.get(index)).collect()))
    });
    input.click();
}

/// Up to one byte past the limit for an image, which is the largest.
pub async fn read(file: &File) -> Result<Vec<u8>, Diagnostic> {
    let failed = |_| {
        Diagnostic::error(format!("cannot read {}", file.name()))
            .hint("choose one file: a folder cannot be opened here")
    };
    let start = file.slice_with_f64_and_f64(0.0, (IMAGE_FILE_BYTES + 1) as f64).map_err(failed)?;
    let buffer = wasm_bindgen_futures::JsFuture::from(start.array_buffer()).await.map_err(failed)?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
}

fn key(name: &str) -> String {
    format!("shaderstep/file/{name}")
}

/// Keeps a file's text for Back and reload, if there is room. Edits are kept as drafts, like any others.
pub fn remember(file: &Source) -> CourseEntry {
    if let Ok(Some(storage)) = window().session_storage() {
        _ = storage.remove_item(&key(file.name()));
        _ = storage.set_item(&key(file.name()), file.text());
    }
    CourseEntry::text(CHOSEN, file.name(), file.text())
}

pub fn recall(name: &str) -> Result<CourseEntry, Diagnostic> {
    let text = window().session_storage().ok().flatten().and_then(|storage| storage.get_item(&key(name)).ok()?);
    text.map(|text| CourseEntry::text(CHOSEN, name, &text)).ok_or_else(|| {
        Diagnostic::error(format!("{name} is not open in this tab"))
            .hint("open the file again, and your edits come back with it; to send it to someone, use Share")
    })
}

pub fn download(name: &str, bytes: &[u8]) -> Option<()> {
    let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes))).ok()?;
    let (link, url) = (element::<HtmlAnchorElement>("a")?, Url::create_object_url_with_blob(&blob).ok()?);
    link.set_href(&url);
    link.set_download(name);
    link.click();
    after(DOWNLOAD_TIME, move || _ = Url::revoke_object_url(&url));
    Some(())
}
