//! Explains a statement that is still being typed. glslang reads on into the next line and reports an error there. So
//! each break above the error is tested: it is the cause if the error goes away when a whole statement replaces it.

use super::{
    ErrorContext,
    breaks::{self, Break, BreakKind},
    info_log::{GlslangError, glslang_errors},
    spelling,
};
use crate::{
    diagnostic::{Diagnostic, Edit, Span, line_of},
    glsl::{self, Kind},
    shader::PREFIX,
};

/// How many of the breaks above an error are tested.
const MAX_CANDIDATES: usize = 3;
/// What a line outside the functions mostly starts with.
const GLOBAL_WORDS: [&str; 11] =
    ["precision", "uniform", "varying", "const", "struct", "out", "int", "float", "void", "vec2", "mat2"];

/// The diagnostic for an unfinished statement, if that is the cause. If its fix is certain, also the errors that remain
/// after it.
pub fn explain(context: &ErrorContext, others: &[GlslangError]) -> Option<(Diagnostic, Option<Vec<GlslangError>>)> {
    let (outline, place) = (context.outline, context.span().start);
    if glsl::tokens(outline.text).last().is_some_and(|last| last.is_unclosed_comment()) {
        return None;
    }
    let stop = std::iter::once(context.reported).chain(others).find(|reported| reported.is_syntax());
    // If a missing `{` ends a function early, glslang reports that at the function's name, above the break.
    let is_cut_off =
        |found: &Break| found.break_kind == BreakKind::LostBrace && context.says("does not return a value");
    let is_above = |found: &Break| outline.tokens[found.fragment.start].start <= place || is_cut_off(found);
    let above = breaks::all(outline).into_iter().filter(is_above);
    let candidates = above.rev().take(MAX_CANDIDATES).map(|found| BreakCandidate::new(context, found, stop));
    candidates.into_iter().find(BreakCandidate::is_cause).map(|candidate| candidate.explained())
}

struct BreakCandidate<'a> {
    context: &'a ErrorContext<'a>,
    found: Break,
    bytes: Span,
    /// Where the code below it starts.
    next: usize,
    /// The syntax error at which the compiler gave up.
    stop: Option<&'a GlslangError>,
}

impl<'a> BreakCandidate<'a> {
    fn new(context: &'a ErrorContext<'a>, found: Break, stop: Option<&'a GlslangError>) -> Self {
        let bytes = context.outline.bytes(&found.fragment);
        let next = context.outline.tokens.get(found.fragment.end).map_or(bytes.end, |token| token.start);
        Self { context, found, bytes, next, stop }
    }

    fn line(&self, offset: usize) -> usize {
        line_of(self.context.outline.text, offset)
    }

    /// The errors that remain after an edit which keeps the line numbers, each with its line.
    fn after(&self, edit: &Edit) -> Option<Vec<(usize, GlslangError)>> {
        let text = edit.applied_to(self.context.outline.text);
        Some(glslang_errors(&text).ok()?.into_iter().map(|left| (line_of(&text, left.span.start), left)).collect())
    }

    /// Whether the compiler now reads past the next line, and past where it gave up.
    fn reads_on(&self, left: &[(usize, GlslangError)]) -> bool {
        let line = self.line(self.stop.map_or(self.next, |stop| stop.span.start.max(self.next)));
        let is_last = self.found.fragment.end == self.context.outline.tokens.len();
        left.iter().all(|(at, left)| !left.is_syntax() || *at > line || (left.at_end && is_last))
    }

    /// The errors that remain with each placeholder statement in place of the fragment.
    fn replaced(&self) -> impl Iterator<Item = Vec<(usize, GlslangError)>> {
        let placeholders = match self.found.break_kind {
            BreakKind::LostBrace => vec!["if (true) {".into(), format!("void {PREFIX}function() {{")],
            _ if self.found.is_in_open_line => vec!["if (true);".into(), "}".into()],
            _ => vec!["if (true);".into(), format!("float {PREFIX}variable;")],
        };
        let lines = "\n".repeat(self.context.outline.text[self.bytes.clone()].matches('\n').count());
        placeholders
            .into_iter()
            .filter_map(move |code: String| self.after(&Edit::new(self.bytes.clone(), code + &lines)))
    }

    /// Whether the fragment itself has a syntax error, other than in its last token, which may be half typed.
    fn has_own_syntax_error(&self) -> bool {
        let last = self.context.outline.tokens[self.found.fragment.end - 1];
        let starts_keyword = || GLOBAL_WORDS.iter().any(|word| word.starts_with(last.text));
        let may_be_partial = last.kind == Kind::Name && (self.found.fragment.len() > 1 || starts_keyword());
        self.stop.is_some_and(|stop| stop.span.start < self.next && !(may_be_partial && stop.span == last.span()))
    }

    fn is_cause(&self) -> bool {
        let (context, outline, fragment) = (self.context, self.context.outline, &self.found.fragment);
        let place = context.span().start;
        let name = &context.reported.subject;
        let is_known = || glsl::builtins::find(name).is_some() || outline.declares(name);
        let is_misspelt = context.reported.is_unknown_name() && context.index + 1 < fragment.end && !is_known();
        // A `#` in the middle of a line, as in `#ff8000`, hides the rest of that line from the search for breaks.
        let is_in_directive = (self.bytes.end..self.next).contains(&place)
            || outline.text[self.bytes.end..].trim_start_matches([' ', '\t']).starts_with('#');
        if self.found.break_kind == BreakKind::Continued {
            return !is_misspelt && self.lacks_more_than_brackets();
        }
        if is_misspelt || is_in_directive || self.has_own_syntax_error() {
            return false;
        }
        if self.stop.is_some() && self.replaced().any(|left| self.reads_on(&left)) {
            return true;
        }
        // A type may stand alone above a list of variables.
        let heads_list = outline.word(outline.expression_end(fragment.end)) == ",";
        if context.reported.is_syntax() || !self.found.meets_statement || heads_list {
            return false;
        }
        // The two lines parse as one statement. A macro may be meant to head the next line, as an `if` does.
        let is_macro = glsl::macros(outline.text).iter().any(|found| found.name.text == outline.word(fragment.start));
        let is_head = self.found.break_kind != BreakKind::Statement || (is_macro && self.found.closers.is_empty());
        if !is_head && context.index <= outline.statement(fragment.end).end {
            return true;
        }
        let line = self.line(place);
        place >= self.next && self.replaced().any(|left| left.iter().all(|(at, left)| *at != line && !left.is_syntax()))
    }

    /// Whether a statement of several lines has unclosed brackets, and closing them at its `;` would not fix it.
    fn lacks_more_than_brackets(&self) -> bool {
        let outline = self.context.outline;
        let whole = self.found.fragment.start..outline.statement(self.found.fragment.end).end;
        let open = outline.tokens[whole.clone()].iter().map(glsl::Token::nesting).sum::<isize>();
        let is_within = |reported: &GlslangError| outline.index_at(reported.span.start) <= whole.end;
        if open <= 0 || outline.word(whole.end) != ";" || !self.stop.is_some_and(|it| is_within(it) && !it.is_stray()) {
            return false;
        }
        let end = outline.tokens[whole.end].start;
        let lines = self.line(self.bytes.start)..=self.line(end);
        let closed = self.after(&Edit::insert(end, ")".repeat(open.unsigned_abs())));
        closed.is_some_and(|left| left.iter().any(|(line, _)| lines.contains(line)))
    }

    /// The punctuation that would complete the statement, unless more than that is clearly missing.
    fn ending(&self) -> Option<String> {
        let tokens = &self.context.outline.tokens[self.found.fragment.clone()];
        let (first, last) = (tokens.first()?, tokens.last()?);
        let is_whole = match last.text {
            "break" | "continue" | "discard" | "return" | "true" | "false" | "else" | "do" => true,
            word if glsl::is_type(word) => first.text == "precision",
            word if glsl::is_keyword(word) => false,
            _ => tokens.len() > 1 && tokens[1..].chunks(2).any(|pair| pair[0].text != "."),
        };
        let has_head = !self.found.closers.is_empty() && matches!(first.text, "if" | "else" | "for" | "while");
        match self.found.break_kind {
            BreakKind::LostBrace if is_whole => Some(format!("{} {{", self.found.closers)),
            BreakKind::Statement if is_whole && !has_head => Some(format!("{};", self.found.closers)),
            _ => None,
        }
    }

    fn explained(&self) -> (Diagnostic, Option<Vec<GlslangError>>) {
        let last = self.context.outline.tokens[self.found.fragment.end - 1];
        let what = if self.found.break_kind == BreakKind::LostBrace { "line" } else { "statement" };
        let error = |why: String| Diagnostic::error(format!("this {what} is unfinished: {why}")).at(last.span());
        if let Some(ending) = self.ending()
            && let fix = Edit::insert(last.end(), &ending)
            && let Some(left) = self.after(&fix).filter(|left| self.reads_on(left))
        {
            let lines = self.line(self.bytes.start)..=self.line(last.start);
            let is_sound = !left.iter().any(|(at, _)| lines.contains(at));
            // Brackets that close a half-typed list change what it means, so only a text that compiles confirms them.
            let is_confirmed = match self.found.closers.as_str() {
                "" => is_sound || last.kind == Kind::Number || last.text == ")",
                _ => left.is_empty(),
            };
            if is_confirmed {
                // A name that is undeclared below may be one that this declaration was about to add.
                let declares = self.context.outline.declarations.iter().any(|it| self.bytes.contains(&it.name.start));
                let is_uncertain = declares && left.iter().any(|(_, left)| left.reason.contains("undeclared"));
                let rest = (is_sound && !is_uncertain).then(|| left.into_iter().map(|(_, left)| left).collect());
                return (error(format!("a `{}` is missing at its end", ending.trim())).fixed_by(Some(fix)), rest);
            }
        }
        let mut problem = error(match self.found.break_kind {
            BreakKind::Continued => "it opens more brackets than it closes".into(),
            _ => format!("it stops after `{}`", last.text),
        });
        problem.hints.extend(self.next_word(last));
        let closers = &self.found.closers;
        let hint = match self.found.break_kind {
            BreakKind::Continued => "this line leaves one open: see what is missing at its end".into(),
            BreakKind::Head => "add what it should do, in braces".into(),
            BreakKind::LostBrace => "finish it, and end it with the `{` of the lines below".into(),
            BreakKind::Statement if closers.is_empty() => "finish it, and end it with `;`".into(),
            BreakKind::Statement => format!("finish it, close its brackets with `{closers}`, and end it with `;`"),
        };
        (problem.hint(hint), None)
    }

    /// A hint about what must come next.
    fn next_word(&self, last: glsl::Token) -> Option<String> {
        let (outline, index) = (self.context.outline, self.found.fragment.end - 1);
        let callee = if last.text == "(" { outline.word_before(index) } else { last.text };
        if let Some(builtin) = glsl::builtins::find(callee).filter(|found| found.signature.contains('(')) {
            return (!outline.declares(callee)).then(|| format!("it is `{}`", builtin.signature));
        }
        if last.text == "." {
            return Some("a component or a field follows the dot, as in `p.x`".into());
        }
        let whole = spelling::completions(self.context, index);
        let whole: Vec<_> = whole.iter().map(|name| format!("`{name}`")).collect();
        (!whole.is_empty()).then(|| format!("`{}` may be the start of {}", last.text, whole.join(", ")))
    }
}
