//! Stores progress, on disk or in a browser.

#[cfg(not(target_family = "wasm"))]
mod disk;
mod progress_files;
#[cfg(not(target_family = "wasm"))]
mod saver;

#[cfg(not(target_family = "wasm"))]
pub use {disk::default_folder, saver::Saver};

pub use progress_files::{Saving, StorageBackend, Store};
