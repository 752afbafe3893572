//! A diff of an answer's statements against the solution's, which tells which of them the learner changed.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use web_time::{Duration, Instant};

use crate::{
    diagnostic::{Edit, Span, line_of},
    glsl::{self, Kind, Token, literal::parse_number},
};

const SEARCH_TIME: Duration = Duration::from_millis(200);

/// The tokens up to a `;`, `{` or `}`, or those of one preprocessor line. A whole `for (...)` header counts as one.
pub struct FlatStatement<'a> {
    pub tokens: Vec<Token<'a>>,
    /// From 1.
    pub lines: std::ops::RangeInclusive<usize>,
}

/// A token's text with numbers normalised, so that `.5` equals `0.50`.
fn normalized(token: &Token) -> String {
    let number = (token.kind == Kind::Number).then(|| parse_number(token.text)).flatten();
    number.map_or_else(|| token.text.into(), |number| format!("{number:?}"))
}

impl<'a> FlatStatement<'a> {
    pub fn all(text: &'a str) -> Vec<Self> {
        let (mut found, mut is_open, mut depth) = (Vec::<Self>::new(), false, 0);
        let (mut line, mut counted) = (1, 0);
        for token in glsl::tokens(text).filter(|token| token.kind != Kind::Comment) {
            line += text[counted..token.start].matches('\n').count();
            counted = token.start;
            let continues = |last: &&mut Self| {
                is_open && token.kind != Kind::Directive && last.tokens[0].in_directive == token.in_directive
            };
            match found.last_mut().filter(continues) {
                Some(last) => {
                    last.tokens.push(token);
                    last.lines = *last.lines.start()..=line;
                }
                None => found.push(Self { tokens: vec![token], lines: line..=line }),
            }
            depth += isize::from(token.text == "(") - isize::from(token.text == ")");
            is_open = token.in_directive || !(matches!(token.text, "{" | "}") || (token.text == ";" && depth <= 0));
        }
        found
    }

    pub fn span(&self) -> Span {
        self.tokens[0].start..self.tokens[self.tokens.len() - 1].end()
    }

    pub fn key(&self) -> Vec<String> {
        self.tokens.iter().map(normalized).collect()
    }

    /// The names of its variables and functions, without members.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let is_name = |&index: &usize| {
            self.tokens[index].kind == Kind::Name && (index == 0 || self.tokens[index - 1].text != ".")
        };
        let names = (0..self.tokens.len()).filter(is_name).map(|index| self.tokens[index].text);
        names.filter(|name| !glsl::is_type(name) && !glsl::is_keyword(name))
    }

    /// Whether it assigns the variable or a part of it. A function's result goes by the name `return`.
    pub fn sets(&self, name: &str) -> bool {
        let is_set = |index: usize| {
            let mut rest = &self.tokens[index + 1..];
            loop {
                rest = match rest {
                    [first, _, rest @ ..] if first.text == "." => rest,
                    [first, ..] if first.text == "[" => &rest[glsl::closing(rest, 0).map_or(rest.len(), |at| at + 1)..],
                    [first, ..] => return first.is_assignment() || matches!(first.text, "++" | "--"),
                    [] => return false,
                }
            }
        };
        (0..self.tokens.len()).any(|index| self.tokens[index].text == name && (name == "return" || is_set(index)))
    }

    /// Whether it is a whole statement that starts by assigning the variable, and so can be moved about.
    pub fn is_plain_assignment(&self, name: &str) -> bool {
        self.tokens[0].text == name && self.sets(name) && self.tokens[self.tokens.len() - 1].text == ";"
    }
}

/// Statements of the answer that stand where the solution has others. Either run may be empty.
pub struct StatementHunk {
    pub answer: Span,
    pub solution: Span,
}

pub struct Comparison<'a> {
    pub text: &'a str,
    solution_text: &'a str,
    pub answer: Vec<FlatStatement<'a>>,
    pub solution: Vec<FlatStatement<'a>>,
    pub hunks: Vec<StatementHunk>,
}

impl<'a> Comparison<'a> {
    pub fn new(text: &'a str, solution_text: &'a str) -> Self {
        let (answer, solution) = (FlatStatement::all(text), FlatStatement::all(solution_text));
        let [old, new] = [&solution, &answer].map(|all| Vec::from_iter(all.iter().map(FlatStatement::key)));
        let runs = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + SEARCH_TIME));
        let changed = runs.iter().map(|run| run.as_tag_tuple()).filter(|run| run.0 != DiffTag::Equal);
        let hunks = changed.map(|(_, solution, answer)| StatementHunk { answer, solution }).collect();
        Self { text, solution_text, answer, solution, hunks }
    }

    pub fn hunk_of(&self, statement: usize) -> Option<&StatementHunk> {
        self.hunks.iter().find(|hunk| hunk.answer.contains(&statement))
    }

    /// Whether the answer has the solution's statements and no others, in another order.
    pub fn is_reordering(&self) -> bool {
        let [mut own, mut wanted] =
            [&self.answer, &self.solution].map(|all| Vec::from_iter(all.iter().map(FlatStatement::key)));
        own.sort();
        wanted.sort();
        own == wanted && !self.hunks.is_empty()
    }

    /// The line of the first token in which one of the answer's statements differs from the closest one in the
    /// solution's hunk.
    pub fn line_in(&self, statement: usize) -> usize {
        let (own, key) = (&self.answer[statement], self.answer[statement].key());
        let others = self.hunk_of(statement).map_or(&[][..], |hunk| &self.solution[hunk.solution.clone()]);
        let shared = |other: &FlatStatement| key.iter().zip(other.key()).take_while(|(a, b)| *a == b).count();
        let first = others.iter().map(shared).max().unwrap_or(0).min(own.tokens.len() - 1);
        // If that token is on a line that the solution has too, the answer's line before it ended early, so blame that
        // one.
        let text_of = |at: usize| self.text[at..].lines().next().unwrap_or_default().trim();
        let line_start = |at: usize| self.text[..at].rfind('\n').map_or(0, |at| at + 1);
        let is_kept =
            self.solution_text.lines().any(|line| line.trim() == text_of(line_start(own.tokens[first].start)));
        line_of(self.text, own.tokens[first.saturating_sub(usize::from(is_kept))].start)
    }

    /// The answer's text with one hunk replaced by the solution's statements.
    pub fn with_solution_hunk(&self, hunk: &StatementHunk) -> String {
        let bytes = |all: &[FlatStatement], run: &Span| match run.is_empty() {
            true => run.start.checked_sub(1).map_or(0..0, |before| all[before].span().end..all[before].span().end),
            false => all[run.start].span().start..all[run.end - 1].span().end,
        };
        let replacement = &self.solution_text[bytes(&self.solution, &hunk.solution)];
        Edit::new(bytes(&self.answer, &hunk.answer), format!("\n{replacement}\n")).applied_to(self.text)
    }

    /// The answer's text with one statement moved to the offset `to`.
    pub fn moved(&self, statement: usize, to: usize) -> String {
        let span = self.answer[statement].span();
        Edit::apply_all(self.text, vec![Edit::insert(to, &self.text[span.clone()]), Edit::new(span, "")])
    }

    /// These names and all that they may depend on in the answer: a rough backward slice.
    pub fn dependencies(&self, names: &'a [String]) -> HashSet<&'a str> {
        let mut found = HashSet::from_iter(names.iter().map(String::as_str).chain(["return"]));
        loop {
            let count = found.len();
            for statement in self.answer.iter().rev() {
                if found.iter().any(|name| statement.sets(name)) {
                    found.extend(statement.names());
                }
            }
            if found.len() == count {
                return found;
            }
        }
    }
}
