//! The input is two texts with a `$` between them. The second is tried as a diff of the first, and as its next version.
#![no_main]

use shaderstep::lesson::{patch, unified};

fn without_whitespace(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'), "")
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((old, other)) = input.split_once('$') else { return };
    match patch::apply(old, other) {
        Ok(patched) => assert_eq!(patched.lines.len(), patched.text.lines().count()),
        Err(rejections) => assert!(!rejections.is_empty()),
    }
    let diff = unified(old, other);
    let text = if diff.is_empty() { old.into() } else { patch::apply(old, &diff).expect(&diff).text };
    assert_eq!(without_whitespace(&text), without_whitespace(other), "{diff}");
});
