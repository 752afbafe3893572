//! The progress file: JSON with a format number.

use super::records::Progress;
use crate::{
    diagnostic::{Diagnostic, Source},
    project::shadertoy,
};

/// The version of the progress file. Format 2 added the identities, and put a file's number into its key.
/// Format 3 only added fields.
pub const FORMAT: u32 = 3;

impl Progress {
    /// Reads a progress file of any format so far. The error completes a sentence that starts "the progress file".
    pub fn from_json(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error: serde_json::Error| format!("is damaged ({error})");
        let mut json: serde_json::Map<_, _> = serde_json::from_slice(bytes).map_err(damaged)?;
        match json.remove("format").and_then(|format| format.as_u64()) {
            Some(format) if format > u64::from(FORMAT) => Err(format!("is from a newer shaderstep (format {format})")),
            // A record of format 1 gets its identity and its new key when its lesson is next read.
            Some(1..) => serde_json::from_value(json.into()).map_err(damaged),
            _ => Err("is damaged (it states no format)".into()),
        }
    }

    /// The progress in a file that a learner has chosen. `None` for a file of another kind.
    pub fn from_file(file: &Source) -> Option<Result<Self, Diagnostic>> {
        let refuse = |reason| {
            Diagnostic::error(format!("the progress file {} {reason}", file.name()))
                .hint("save it again, with Save progress in the menu")
        };
        let is_json = file.text().trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        (is_json && !shadertoy::is_one(file.text())).then(|| Self::from_json(file.text().as_bytes()).map_err(refuse))
    }

    pub fn to_json(&self) -> String {
        let mut json = serde_json::json!(self);
        json["format"] = FORMAT.into();
        format!("{json:#}\n")
    }
}
