//! Turns glslang's errors into ones that teach. Each kind of mistake proposes fixes, the compiler tries them, and the
//! search goes on in the fixed text, so follow-on errors are never shown.

mod braces;
mod breaks;
mod calls;
mod characters;
mod colors;
mod fix_search;
mod foreign_syntax;
mod info_log;
mod macros;
mod names;
mod numbers;
mod rules;
mod spelling;
mod swizzle;
mod syntax;
mod types;
mod unfinished;
mod values;
mod variables;

use std::{collections::HashSet, time::Duration};

use web_time::Instant;

use fix_search::FixSearch;
use info_log::{GlslangError, glslang_errors};

use super::{Dialect, dialect::Wrapping};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::Outline,
};

const MAX_ERRORS: usize = 10;
/// After this long no more fixes are tried, so that a huge shader still gets its first error in time.
const SEARCH_TIME: Duration = Duration::from_millis(400);

/// The possible explanations of one error.
struct Diagnosis {
    /// Each carries a fix, most likely first.
    fixes: Vec<Diagnostic>,
    /// The diagnostic to show if no fix works.
    fallback: Diagnostic,
}

impl From<Diagnostic> for Diagnosis {
    fn from(fallback: Diagnostic) -> Self {
        Self { fixes: Vec::new(), fallback }
    }
}

fn proposal(message: impl Into<String>, span: Span, fix: Edit) -> Diagnostic {
    Diagnostic::error(message).at(span).fixed_by(Some(fix))
}

/// One of glslang's errors, with the text that it is in.
struct ErrorContext<'a> {
    outline: &'a Outline<'a>,
    reported: &'a GlslangError,
    /// The index of the token that it is about; past the last one at the end of the text.
    index: usize,
}

impl ErrorContext<'_> {
    fn span(&self) -> Span {
        self.reported.span.clone()
    }

    fn says(&self, words: &str) -> bool {
        self.reported.reason.contains(words)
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

    fn diagnosis(&self) -> Diagnosis {
        let kinds = [
            characters::diagnose,
            macros::diagnose,
            rules::diagnose,
            variables::diagnose,
            syntax::diagnose,
            names::diagnose,
            types::diagnose,
        ];
        let mut diagnosis = kinds.iter().find_map(|diagnose| diagnose(self)).unwrap_or_else(|| {
            let GlslangError { subject, reason, .. } = self.reported;
            self.error(if subject.is_empty() { reason.clone() } else { format!("`{subject}`: {reason}") }).into()
        });
        // Try fixes inside macros after those for the statement's own numbers, and before type conversions.
        let own_numbers =
            diagnosis.fixes.iter().take_while(|problem| problem.hints.iter().any(|hint| hint == numbers::HINT));
        let at = own_numbers.count();
        diagnosis.fixes.splice(at..at, macros::fixes(self));
        diagnosis.fixes.splice(0..0, foreign_syntax::fixes(self).into_iter().chain(braces::fix(self)));
        diagnosis
    }
}

/// The errors of a text that does not compile; never none.
pub fn errors(original: &str) -> Vec<Diagnostic> {
    let deadline = Instant::now() + SEARCH_TIME;
    let (mut text, mut applied, mut found) = (original.to_owned(), Vec::<Edit>::new(), Vec::new());
    let (mut unknown, mut done) = (HashSet::new(), 0);
    let mut pending = match glslang_errors(&text) {
        Ok(pending) => pending,
        Err(plain) => return vec![plain],
    };
    while let Some(at) = pending.iter().position(|reported| reported.span.start >= done) {
        let reported = pending.remove(at);
        let body_as_statement = macros::body_as_statement(&text, reported.span.start);
        let outline = Outline::new(body_as_statement.as_ref().unwrap_or(&text));
        let context =
            ErrorContext { outline: &outline, reported: &reported, index: outline.index_at(reported.span.start) };
        let statement = outline.statement(context.index);
        let end = outline.tokens.get(statement.end).map_or(text.len(), |token| token.end()).max(reported.span.end);
        let start = outline.tokens.get(statement.start).map_or(end, |token| token.start).min(reported.span.start);
        let follows = outline.tokens[statement].iter().any(|token| unknown.contains(token.text));

        let unfinished = body_as_statement.is_none().then(|| unfinished::explain(&context, &pending)).flatten();
        let is_unfinished = unfinished.is_some();
        let (problem, rest) = unfinished.unwrap_or_else(|| {
            let diagnosis = context.diagnosis();
            let fix_search =
                FixSearch { text: &text, reported: &reported, statement: start..end, others: &pending, deadline };
            fix_search.best(diagnosis.fixes).map_or((diagnosis.fallback, None), |(problem, rest)| (problem, Some(rest)))
        });
        let is_repeat =
            reported.is_unknown_name() && found.iter().any(|earlier: &Diagnostic| earlier.message == problem.message);
        if is_unfinished || (!follows && !is_repeat) {
            found.push(applied.iter().rev().fold(problem.clone(), before_edit));
        }
        if let Some((fix, rest)) = problem.fix.clone().zip(rest) {
            done = done.min(fix.span.start);
            (text, pending) = (fix.applied_to(&text), rest);
            applied.push(fix);
        } else if is_unfinished || reported.is_syntax() || problem.message == rules::VERTEX_SHADER {
            break;
        } else {
            let is_lost = context.says("undeclared") || context.says("redefinition");
            unknown.extend(is_lost.then(|| reported.subject.clone()));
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
fn before_edit(mut problem: Diagnostic, edit: &Edit) -> Diagnostic {
    let new = edit.span.start..edit.span.start + edit.text.len();
    let back = |offset: usize| if offset >= new.end { offset - new.end + edit.span.end } else { offset.min(new.start) };
    problem.span = problem.span.take().map(|span| back(span.start)..back(span.end));
    let is_apart = |fix: &Edit| fix.span.end <= new.start || fix.span.start >= new.end;
    problem.fix =
        problem.fix.take().filter(is_apart).map(|fix| Edit::new(back(fix.span.start)..back(fix.span.end), fix.text));
    problem
}
