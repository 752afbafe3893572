//! Results go to stdout, and everything else to stderr.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::CommandResult;
use crate::diagnostic::Diagnostic;
pub use crate::diagnostic::counted;

pub fn print(text: &str) -> CommandResult {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| {
        let hint = match error.kind() {
            io::ErrorKind::BrokenPipe => "the program that was reading it closed the pipe",
            _ => "send it to another place",
        };
        Diagnostic::error(format!("cannot write the output: {error}")).hint(hint).into()
    })
}

pub fn note(text: &str) {
    // With stderr gone too there is nobody left to tell.
    _ = writeln!(io::stderr(), "{text}");
}

pub fn report(problems: &[Diagnostic]) {
    problems.iter().for_each(|problem| note(&format!("{problem}\n")));
}

/// A bar that shows only on a terminal, and leaves nothing behind.
pub fn progress(total: usize) -> ProgressBar {
    progress_of(total, "pictures")
}

pub fn progress_of(total: usize, things: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {things}, {{eta}} left"))
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
