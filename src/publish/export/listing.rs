//! A shader's lines, prepared for the page: coloured, and marked as a diff.
//! One listing serves as both the code and the diff; the style sheet hides the rows that a view lacks.

use serde::Serialize;

use crate::{
    glsl::{
        self,
        highlight::{ThemedColor, TokenClass},
    },
    lesson::{DiffLine, LineChange, changes, near_changes},
};

const CONTEXT_LINES: usize = 3;

#[derive(Serialize)]
pub struct ListingRow {
    /// `added`, `removed`, `near` a change, or `far` from one.
    kind: &'static str,
    number: usize,
    runs: Vec<StyledText>,
}

#[derive(Serialize)]
struct StyledText {
    text: String,
    #[serde(flatten)]
    style: Style,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
struct Style {
    color: Option<&'static str>,
    /// Whether these are the words that the line changes.
    changed: bool,
}

/// The CSS variables that hold the tokens' colours, for the light and the dark theme.
pub fn color_variables() -> String {
    let variables = |pick: fn(ThemedColor) -> u32| {
        String::from_iter(
            TokenClass::ALL.map(|class| format!(" --{}: #{:06x};", class.css_name(), pick(class.color()))),
        )
    };
    let (light, dark) = (variables(|color| color.light), variables(|color| color.dark));
    format!(":root {{{light} }}\n@media (prefers-color-scheme: dark) {{ :root {{{dark} }} }}\n")
}

/// For each line, the style of each byte.
fn styles(code: &str) -> Vec<Vec<Style>> {
    let mut styles = vec![Style::default(); code.len()];
    for token in glsl::tokens(code) {
        styles[token.span()]
            .fill(Style { color: TokenClass::of(&token).map(TokenClass::css_name), ..Style::default() });
    }
    let mut rest = styles.into_iter();
    code.split_inclusive('\n').map(|line| rest.by_ref().take(line.len()).collect()).collect()
}

pub fn rows(old: &str, new: &str) -> Vec<ListingRow> {
    let lines = changes(old, new);
    let (old_styles, new_styles) = (styles(old), styles(new));
    let row = |(line, is_near): (&DiffLine, bool)| {
        let (kind, styles) = match line.change {
            LineChange::Removed => ("removed", &old_styles),
            LineChange::Added => ("added", &new_styles),
            LineChange::Same => (if is_near { "near" } else { "far" }, &new_styles),
        };
        let mut styles = styles[line.number - 1].clone();
        for span in &line.words {
            styles[span.clone()].iter_mut().for_each(|style| style.changed = true);
        }
        let mut runs: Vec<StyledText> = Vec::new();
        for (at, c) in line.text.char_indices() {
            match runs.last_mut().filter(|run| run.style == styles[at]) {
                Some(run) => run.text.push(c),
                None => runs.push(StyledText { text: c.into(), style: styles[at] }),
            }
        }
        ListingRow { kind, number: line.number, runs }
    };
    lines.iter().zip(near_changes(&lines, CONTEXT_LINES)).map(row).collect()
}
