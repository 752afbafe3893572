//! Mistakes in the preprocessor's lines. One in a `#define` shows only where the macro is used.

use std::collections::HashSet;

use super::{Diagnosis, ErrorContext, proposal};
use crate::{
    diagnostic::{Diagnostic, Edit, line_of},
    glsl::{self, Kind, Macro, Token},
};

impl Macro<'_> {
    fn holds(&self, offset: usize) -> bool {
        self.body.iter().any(|token| token.start == offset)
    }

    /// `#define SQ (x) x * x`, whose parameters have become a part of its body.
    fn detached_parameters(&self) -> Option<Diagnostic> {
        let open = self.body.first().filter(|first| first.text == "(" && self.parameters.is_none())?;
        let close = glsl::closing(&self.body, 0)?;
        let is_list = self.body[1..close].iter().all(|token| token.kind == Kind::Name || token.text == ",");
        let next = self.body.get(close + 1)?;
        let message = format!("no space may stand between `{}` and the bracket of its parameters", self.name.text);
        (is_list && (next.kind != Kind::Punctuation || next.text == "("))
            .then(|| proposal(message, self.name.span(), Edit::new(self.name.end()..open.start, "")))
    }
}

/// The macros that some tokens use, directly or through others, last defined first.
pub fn used_by<'a>(macros: &'a [Macro<'a>], tokens: &[Token<'a>]) -> Vec<&'a Macro<'a>> {
    let mut names: HashSet<_> = tokens.iter().map(|token| token.text).collect();
    let end = tokens.last().map_or(0, |last| last.start);
    let is_used = |found: &&'a Macro<'a>| {
        let is_used = found.sign.start < end && names.contains(found.name.text);
        names.extend(found.body.iter().filter(|_| is_used).map(|token| token.text));
        is_used
    };
    macros.iter().rev().filter(is_used).collect()
}

/// Changes to the macros that the statement uses.
pub fn fixes(context: &ErrorContext) -> Vec<Diagnostic> {
    let (macros, tokens) =
        (glsl::macros(context.outline.text), &context.outline.tokens[context.outline.statement(context.index)]);
    let mut fixes = Vec::new();
    for found in used_by(&macros, tokens).into_iter().take(8) {
        let mut remove = |token: &Token| {
            let message =
                format!("a `#define` takes no `{}`: it is copied to wherever `{}` stands", token.text, found.name.text);
            fixes.push(proposal(message, token.span(), Edit::new(token.span(), "")).hint("remove it"));
        };
        found.body.first().filter(|token| token.text == "=").into_iter().for_each(&mut remove);
        found.body.last().filter(|token| token.text == ";").into_iter().for_each(&mut remove);
        fixes.extend(found.detached_parameters());
        let is_int = |token: &&Token| token.text.bytes().all(|byte| byte.is_ascii_digit());
        for int in found.body.iter().filter(is_int).filter(|_| !context.reported.is_syntax()).take(3) {
            let (name, line) = (found.name.text, line_of(context.outline.text, int.start));
            let message = format!(
                "`{name}` holds the int `{0}`, and a float is needed here: write `{0}.0` on line {line}",
                int.text
            );
            let place = tokens.iter().find(|token| token.text == name).map_or(context.span(), Token::span);
            fixes.push(proposal(message, place, Edit::insert(int.end(), ".0")));
        }
    }
    fixes
}

/// If `offset` is in a macro's body, the text with `#define NAME` blanked, so that the body can be analysed as a
/// statement. Offsets are unchanged.
pub fn body_as_statement(text: &str, offset: usize) -> Option<String> {
    let found =
        glsl::macros(text).into_iter().find(|found| found.holds(offset) && found.detached_parameters().is_none())?;
    let head = found.sign.start..found.body[0].start;
    let blank =
        ";".chars().chain(text[head.clone()].bytes().skip(1).map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    Some(Edit::new(head, blank.collect::<String>()).applied_to(text))
}

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    let text = context.outline.text;
    if let Some(fix) =
        glsl::macros(text).iter().filter(|found| found.holds(context.span().start)).find_map(Macro::detached_parameters)
    {
        return Some(Diagnosis { fixes: vec![fix.clone()], fallback: fix.fixed_by(None) });
    }
    let problem = if context.says("missing #endif") {
        let mut open = Vec::new();
        for token in glsl::tokens(text) {
            match token.directive() {
                Some("if" | "ifdef" | "ifndef") => open.push(token),
                Some("endif") => drop(open.pop()),
                _ => {}
            }
        }
        let sign = open.pop()?;
        Diagnostic::error(format!("this `{}` has no `#endif`", sign.text))
            .at(sign.span())
            .hint("add a line `#endif` where it should end")
    } else if context.says("args in Macro") {
        let amount = if context.says("few") { "few" } else { "many" };
        let name = context.reported.reason.rsplit(' ').next()?;
        context.error(format!("the macro `{name}` gets too {amount} arguments")).hint("compare this with its `#define`")
    } else if context.says("undefined macro in expression") {
        let name = context.reported.reason.rsplit(' ').next()?;
        context
            .error(format!("`{name}` is not defined above this `#if`"))
            .hint(format!("define it first, or write `#ifdef {name}`"))
    } else if context.says("Macro redefined") {
        let name = context.reported.reason.rsplit(' ').next()?;
        context
            .error(format!("the macro `{name}` is already defined"))
            .hint(format!("remove one, or write `#undef {name}` first"))
    } else if context.says("invalid directive") {
        let known = ["#define", "#undef", "#if", "#ifdef", "#ifndef", "#else", "#elif", "#endif", "#version"];
        let word = &text[context.span()];
        let problem = context.error(format!("GLSL has no `{word}`")).choose_from(word, known);
        problem.fixed_by(crate::diagnostic::nearest(word, known).map(|near| Edit::new(context.span(), near)))
    } else {
        let is_later =
            |found: &Macro| found.name.text == context.reported.subject && found.sign.start > context.span().start;
        let found = glsl::macros(text).into_iter().find(is_later).filter(|_| context.reported.is_unknown_name())?;
        let (name, line) = (found.name.text, line_of(text, found.sign.start));
        let message = format!("`{name}` is used before it is defined on line {line}: move that line above this one");
        let definition = found.sign.start..found.body.last().unwrap_or(&found.name).end();
        let to = text[..context.span().start].rfind('\n').map_or(0, |at| at + 1);
        let moved = format!("{}\n{}", &text[definition.clone()], text[to..definition.start].trim_end());
        let fix = proposal(&message, context.span(), Edit::new(to..definition.end, moved));
        return Some(Diagnosis { fixes: vec![fix], fallback: context.error(message) });
    };
    Some(problem.into())
}
