//! Turns glslang's errors into ones that teach. Each kind of mistake proposes fixes, the compiler tries them, and the
//! search goes on in the fixed text, so follow-on errors are never shown.

mod braces;
mod breaks;
mod calls;
mod characters;
mod colors;
mod complaint;
mod habits;
mod macros;
mod names;
mod numbers;
mod rules;
mod spelling;
mod swizzle;
mod syntax;
mod trial;
mod types;
mod unfinished;
mod values;
mod variables;

use std::{collections::HashSet, time::Duration};

use web_time::Instant;

use complaint::{Complaint, complaints};
use trial::Trial;

use super::{Dialect, dialect::Wrapping};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::Outline,
};

const MAX_ERRORS: usize = 10;
/// After this long no more fixes are tried, so that a huge shader still gets its first error in time.
const SEARCH_TIME: Duration = Duration::from_millis(400);

/// The possible explanations of one error.
struct Guesses {
    /// Each carries a fix, most likely first.
    fixes: Vec<Diagnostic>,
    /// The diagnostic to show if no fix works.
    otherwise: Diagnostic,
}

impl From<Diagnostic> for Guesses {
    fn from(otherwise: Diagnostic) -> Self {
        Self { fixes: Vec::new(), otherwise }
    }
}

fn proposal(message: impl Into<String>, span: Span, fix: Edit) -> Diagnostic {
    Diagnostic::error(message).at(span).fixed_by(Some(fix))
}

/// One of glslang's errors, with the text that it is in.
struct Case<'a> {
    outline: &'a Outline<'a>,
    complaint: &'a Complaint,
    /// The index of the token that it is about; past the last one at the end of the text.
    index: usize,
}

impl Case<'_> {
    fn span(&self) -> Span {
        self.complaint.span.clone()
    }

    fn says(&self, words: &str) -> bool {
        self.complaint.reason.contains(words)
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }

    /// The code of some tokens.
    fn code(&self, run: &Span) -> &str {
        if run.is_empty() { "" } else { &self.outline.text[self.outline.bytes(run)] }
    }

    fn is_webgl_1(&self) -> bool {
        Wrapping::new(self.outline.text).is_ok_and(|wrapping| wrapping.dialect == Dialect::WebGl1)
    }

    fn guesses(&self) -> Guesses {
        let kinds = [
            characters::guess,
            macros::guess,
            rules::guess,
            variables::guess,
            syntax::guess,
            names::guess,
            types::guess,
        ];
        let mut guesses = kinds.iter().find_map(|guess| guess(self)).unwrap_or_else(|| {
            let Complaint { subject, reason, .. } = self.complaint;
            self.error(if subject.is_empty() { reason.clone() } else { format!("`{subject}`: {reason}") }).into()
        });
        // Try fixes inside macros after those for the statement's own numbers, and before type conversions.
        let own_numbers =
            guesses.fixes.iter().take_while(|problem| problem.hints.iter().any(|hint| hint == numbers::HINT));
        let at = own_numbers.count();
        guesses.fixes.splice(at..at, macros::fixes(self));
        guesses.fixes.splice(0..0, habits::fixes(self).into_iter().chain(braces::fix(self)));
        guesses
    }
}

/// The errors of a text that does not compile; never none.
pub fn errors(original: &str) -> Vec<Diagnostic> {
    let deadline = Instant::now() + SEARCH_TIME;
    let (mut text, mut applied, mut found) = (original.to_owned(), Vec::<Edit>::new(), Vec::new());
    let (mut unknown, mut done) = (HashSet::new(), 0);
    let mut pending = match complaints(&text) {
        Ok(pending) => pending,
        Err(plain) => return vec![plain],
    };
    while let Some(at) = pending.iter().position(|complaint| complaint.span.start >= done) {
        let complaint = pending.remove(at);
        let opened = macros::opened(&text, complaint.span.start);
        let outline = Outline::new(opened.as_ref().unwrap_or(&text));
        let case = Case { outline: &outline, complaint: &complaint, index: outline.index_at(complaint.span.start) };
        let statement = outline.statement(case.index);
        let end = outline.tokens.get(statement.end).map_or(text.len(), |token| token.end()).max(complaint.span.end);
        let start = outline.tokens.get(statement.start).map_or(end, |token| token.start).min(complaint.span.start);
        let follows = outline.tokens[statement].iter().any(|token| unknown.contains(token.text));

        let unfinished = opened.is_none().then(|| unfinished::explain(&case, &pending)).flatten();
        let is_unfinished = unfinished.is_some();
        let (problem, rest) = unfinished.unwrap_or_else(|| {
            let guesses = case.guesses();
            let trial = Trial { text: &text, complaint: &complaint, statement: start..end, others: &pending, deadline };
            trial.best(guesses.fixes).map_or((guesses.otherwise, None), |(problem, rest)| (problem, Some(rest)))
        });
        let is_repeat =
            complaint.is_unknown_name() && found.iter().any(|earlier: &Diagnostic| earlier.message == problem.message);
        if is_unfinished || (!follows && !is_repeat) {
            found.push(applied.iter().rev().fold(problem.clone(), undone));
        }
        if let Some((fix, rest)) = problem.fix.clone().zip(rest) {
            done = done.min(fix.span.start);
            (text, pending) = (fix.applied_to(&text), rest);
            applied.push(fix);
        } else if is_unfinished || complaint.is_syntax() || problem.message == rules::VERTEX_SHADER {
            break;
        } else {
            let is_lost = case.says("undeclared") || case.says("redefinition");
            unknown.extend(is_lost.then(|| complaint.subject.clone()));
            done = end.max(done + 1);
        }
        if found.len() >= MAX_ERRORS || applied.len() >= 4 * MAX_ERRORS || Instant::now() > deadline {
            break;
        }
    }
    if found.is_empty() {
        found.push(Diagnostic::error("the compiler refused this shader, and gave no reason").at(0..0));
    }
    found.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
    found
}

/// Maps a diagnostic about a fixed text back to the text before `edit`.
fn undone(mut problem: Diagnostic, edit: &Edit) -> Diagnostic {
    let new = edit.span.start..edit.span.start + edit.text.len();
    let back = |offset: usize| if offset >= new.end { offset - new.end + edit.span.end } else { offset.min(new.start) };
    problem.span = problem.span.take().map(|span| back(span.start)..back(span.end));
    let is_apart = |fix: &Edit| fix.span.end <= new.start || fix.span.start >= new.end;
    problem.fix =
        problem.fix.take().filter(is_apart).map(|fix| Edit::new(back(fix.span.start)..back(fix.span.end), fix.text));
    problem
}
