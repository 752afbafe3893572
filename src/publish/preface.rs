//! What an exported article says before a step's own text: where the step starts from, and its exercise.

use super::prose::{escaped, for_article, trimmed};
use crate::lesson::Exercise;

const HEADING: &str = "**Exercise**";
const USUAL_TASK: &str = "Try to write this step yourself before you read its code.";

fn hint_label(index: usize) -> String {
    format!("\n\n*Hint {}:*", index + 1)
}

pub fn written(branches_from: Option<&str>, exercise: Option<&Exercise>) -> String {
    let mut parts = Vec::from_iter(branches_from.map(|title| format!("This step starts from “{}”.", escaped(title))));
    if let Some(Exercise { task, hints, .. }) = exercise {
        let task = task.as_deref().map_or(USUAL_TASK, str::trim);
        let hints = hints.iter().enumerate().map(|(index, hint)| format!("{} {}", hint_label(index), hint.trim()));
        let quote = format!("{HEADING}\n\n{task}{}", hints.collect::<String>());
        parts.push(Vec::from_iter(quote.lines().map(|line| format!("> {line}").trim_end().to_owned())).join("\n"));
    }
    for_article(&parts.join("\n\n"))
}

/// The text without its preface. If the exercise's quote has been edited, `exercise` gets the new words.
pub fn taken_from<'a>(text: &'a str, branches_from: Option<&str>, exercise: Option<&mut Exercise>) -> &'a str {
    let after = |preface: String| text.strip_prefix(&preface).filter(|rest| preface.is_empty() || !is_continued(rest));
    if let Some(rest) = after(written(branches_from, exercise.as_deref())) {
        return trimmed(rest);
    }
    let text = trimmed(after(written(branches_from, None)).unwrap_or(text));
    let (quote, rest) = text.split_once("\n\n").unwrap_or((text, ""));
    let lines = quote.lines().map(|line| line.strip_prefix("> ").or(line.strip_prefix('>')).unwrap_or(line));
    let quote = Vec::from_iter(lines).join("\n");
    let Some((exercise, mut words)) = exercise.zip(quote.strip_prefix(HEADING)) else { return text };
    let mut parts = Vec::new();
    while let Some((before, later)) = words.split_once(&hint_label(parts.len())) {
        parts.push(before.trim().to_owned());
        words = later;
    }
    parts.push(words.trim().into());
    (exercise.task, exercise.hints) = (Some(parts.remove(0)).filter(|task| task != USUAL_TASK), parts);
    trimmed(rest)
}

/// Whether the text after a preface continues its last paragraph.
fn is_continued(rest: &str) -> bool {
    !rest.is_empty() && !rest.starts_with("\n\n")
}
