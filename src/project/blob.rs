//! A file's bytes, identified by their checksum. A message to a worker holds only the checksum, and the bytes are sent
//! when the worker asks for them, so a photo is not copied for every frame.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct Blob {
    key: u64,
    bytes: Option<Arc<[u8]>>,
}

/// The bytes of every blob that is alive in this process.
fn known() -> MutexGuard<'static, BTreeMap<u64, Weak<[u8]>>> {
    static KNOWN: Mutex<BTreeMap<u64, Weak<[u8]>>> = Mutex::new(BTreeMap::new());
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Blob {
    pub fn new(bytes: &[u8]) -> Self {
        let (key, mut known) = (u64::from(crc32fast::hash(bytes)) << 32 | bytes.len() as u64, known());
        known.retain(|_, bytes| bytes.strong_count() > 0);
        let bytes = known.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| bytes.into());
        known.insert(key, Arc::downgrade(&bytes));
        Self { key, bytes: Some(bytes) }
    }

    /// `None` in a worker that has not been sent the bytes yet.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }
}

impl From<u64> for Blob {
    fn from(key: u64) -> Self {
        Self { key, bytes: known().get(&key).and_then(Weak::upgrade) }
    }
}

impl From<Blob> for u64 {
    fn from(blob: Blob) -> Self {
        blob.key
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blob({:x})", self.key)
    }
}
