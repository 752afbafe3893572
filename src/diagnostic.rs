//! One description of a problem, for the terminal, JSON and the editor.
//! Low layers give a span in the text they were handed; the caller attaches the file.

use std::{collections::HashSet, fmt, ops::Range, sync::Arc};

use codespan_reporting::{
    diagnostic as report,
    files::{Files, SimpleFile},
    term,
};
use serde::{Deserialize, Serialize};

/// A range of bytes in a text.
pub type Span = Range<usize>;

/// Lines longer than this are not quoted in the terminal.
const LONGEST_QUOTED_LINE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A replacement of one span of a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.span.start], &self.text, &source[self.span.end..]].concat()
    }

    /// Applies several edits at once. One that overlaps an earlier one is left out.
    pub fn apply_all(source: &str, mut edits: Vec<Self>) -> String {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let mut result = String::with_capacity(source.len());
        let mut done = 0;
        for edit in edits {
            if edit.span.start >= done {
                result += &source[done..edit.span.start];
                result += &edit.text;
                done = edit.span.end;
            }
        }
        result + &source[done..]
    }
}

/// A named text that diagnostics point into.
#[derive(Clone, Debug)]
pub struct Source(Arc<SimpleFile<String, Arc<str>>>);

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        Self(Arc::new(SimpleFile::new(name.into(), text.into())))
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    pub fn text(&self) -> &Arc<str> {
        self.0.source()
    }

    /// Line and column of a byte, both from 1. Columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let found = self.0.location((), offset.min(self.text().len()));
        found.map_or((1, 1), |at| (at.line_number, at.column_number))
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

/// One of a project's files. Unlike a `Source`, it can be sent to a worker and back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectFile {
    pub name: String,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    pub hints: Vec<String>,
    pub span: Option<Span>,
    /// The edit that fixes the problem, in the same text as `span`.
    pub fix: Option<Edit>,
    /// In a project, the file that `span` is in.
    pub file: Option<ProjectFile>,
    #[serde(skip)]
    pub source: Option<Source>,
    /// Set for a problem of the machine, not of a file. `at` and `within` then attach nothing.
    #[serde(skip)]
    is_placeless: bool,
}

/// An error or a warning, with its location, hints and fix. Boxed, so that a `Result` holding one stays small.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic(Box<Details>);

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Diagnostic {
    fn new(severity: Severity, message: String) -> Self {
        let hints = Vec::new();
        Self(Box::new(Details {
            severity,
            message,
            hints,
            span: None,
            fix: None,
            file: None,
            source: None,
            is_placeless: false,
        }))
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = (!self.is_placeless).then_some(span);
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Adds "did you mean" when a choice is close to `wrong`, and else lists the choices.
    pub fn choose_from<'a>(self, wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        let choices: Vec<&str> = choices.into_iter().collect();
        match nearest(wrong, choices.iter().copied()) {
            Some(near) => self.hint(format!("did you mean `{near}`?")),
            None if choices.is_empty() => self,
            None => {
                let more = if choices.len() > 24 { ", ..." } else { "" };
                self.hint(format!("choose from: {}{more}", choices[..choices.len().min(24)].join(", ")))
            }
        }
    }

    pub fn fixed_by(mut self, fix: Option<Edit>) -> Self {
        self.fix = fix;
        self
    }

    pub fn within(mut self, source: &Source) -> Self {
        self.source = (!self.is_placeless).then(|| source.clone());
        self
    }

    pub fn placeless(mut self) -> Self {
        self.is_placeless = true;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Line and column, when the diagnostic has a file and a span.
    pub fn position(&self) -> Option<(usize, usize)> {
        Some(self.source.as_ref()?.position(self.span.as_ref()?.start))
    }

    /// The object that `check --json` prints. A problem of a whole file stands at its start.
    pub fn to_json(&self) -> serde_json::Value {
        let (line, column) = self.position().unwrap_or((1, 1));
        let mut json = serde_json::json!({
            "severity": self.severity,
            "file": self.source.as_ref().map(Source::name),
            "line": line,
            "column": column,
            "message": self.message,
            "hints": self.hints,
        });
        if let (Some(fix), Some(source)) = (&self.fix, &self.source) {
            let (start, end) = (source.position(fix.span.start), source.position(fix.span.end));
            json["fix"] = serde_json::json!({
                "line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1, "text": fix.text,
            });
        }
        json
    }
}

/// The terminal's form: message, place, the quoted line with carets, and hints.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = match self.severity {
            Severity::Error => report::Diagnostic::error(),
            Severity::Warning => report::Diagnostic::warning(),
        };
        shown.message.clone_from(&self.message);
        let source = self.source.clone().unwrap_or_else(|| Source::new("", ""));
        if let (Some(span), Some((line, column))) = (&self.span, self.position()) {
            let whole = source.0.line_range((), line - 1).unwrap_or_default();
            if whole.len() <= LONGEST_QUOTED_LINE {
                let text = source.text();
                let end = text.floor_char_boundary(span.end.min(whole.start + text[whole].trim_end().len()));
                let start = text.floor_char_boundary(span.start);
                shown.labels.push(report::Label::primary((), start..end.max(start)));
            } else {
                shown.notes.push(format!("at {}:{line}:{column}", source.name()));
            }
        } else if self.source.is_some() && !self.message.contains(source.name()) {
            shown.notes.push(format!("in {}", source.name()));
        }
        shown.notes.extend(self.hints.iter().map(|hint| format!("hint: {hint}")));
        let text = term::emit_into_string(&term::Config::default(), &*source.0, &shown);
        f.write_str(text.as_deref().unwrap_or(&self.message).trim_end())
    }
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

/// Drops each problem that repeats an earlier one's place and message. That happens where passes share a file, or
/// where a faulty line is in every later step too.
pub fn deduplicate(problems: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    deduplicate_by(problems, |message| message)
}

/// Like `deduplicate`, but compares only the part of each message that `key` picks.
pub fn deduplicate_by(problems: impl IntoIterator<Item = Diagnostic>, key: fn(&str) -> &str) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let is_new = |problem: &Diagnostic| {
        let source = problem.source.as_ref().map(|source| source.name().to_owned());
        let file = problem.file.as_ref().map(|file| file.name.clone());
        seen.insert((source, file, problem.span.clone(), key(&problem.message).to_owned()))
    };
    problems.into_iter().filter(is_new).collect()
}

/// "1 error", "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The choice that `wrong` most likely misspells, if any is close. Earlier choices win ties.
pub fn nearest<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = wrong.to_lowercase();
    let allowed = if wrong.len() < 3 { 0 } else { (wrong.len() + 1) / 3 }.min(4);
    choices
        .into_iter()
        .filter(|choice| *choice != wrong && choice.len().abs_diff(wrong.len()) <= allowed && choice.len() < 100)
        .map(|choice| (strsim::osa_distance(&lower, &choice.to_lowercase()), choice))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, choice)| choice)
}

/// The line, from 1, that holds a byte.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The span of a line (from 1) without its indentation; the last line when there are fewer.
pub fn line_span(text: &str, line: usize) -> Span {
    let start = text.match_indices('\n').take(line.saturating_sub(1)).last().map_or(0, |(at, _)| at + 1);
    let whole = text[start..].lines().next().unwrap_or("");
    let start = start + whole.len() - whole.trim_start().len();
    start..start + whole.trim().len()
}
