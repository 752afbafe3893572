//! How an exported article shows the code of a step's passes. Its comment holds what `import` reads.

use super::prose::{KEEP_IN_PROSE, escaped, fenced, trimmed};
use crate::{lesson::exact_diff, project::Part};

/// A diff for each pass whose code has changed, and the whole code of each new one.
pub fn written(now: &[Part], before: &[Part]) -> String {
    let listing = |part: &Part| {
        let old = before.iter().find(|old| old.name == part.name);
        if old.is_some_and(|old| old.code == part.code) {
            return None;
        }
        let fence = match old.and_then(|old| exact_diff(&old.code, &part.code)) {
            Some(diff) => fenced(&format!("diff {KEEP_IN_PROSE}"), &diff),
            None => fenced(&format!("glsl {KEEP_IN_PROSE}"), &part.code),
        };
        Some(format!("In pass {}:\n\n{}", escaped(&part.name), fence.trim_end()))
    };
    Vec::from_iter(now.iter().filter_map(listing)).join("\n\n")
}

/// The text without the listings at its end. If they have been edited, they stay in it.
pub fn taken_from<'a>(text: &'a str, now: &[Part], before: &[Part]) -> &'a str {
    text.strip_suffix(&written(now, before)).map_or(text, trimmed)
}
