//! Renames a symbol, respecting scopes. It refuses where the preprocessor or another file makes the result uncertain.

use super::{Selection, applied, help::Sources};
use crate::{
    diagnostic::{Diagnostic, Edit, Span, line_of},
    glsl::{
        self, Kind, Scope, Token, builtins,
        scopes::{Scopes, Symbol, SymbolKind},
        slider,
    },
    project::directives,
    shader::inputs::{self, Known},
};

/// Words that GLSL keeps for later versions.
const RESERVED: &str = "active asm atomic_uint buffer cast class coherent common double enum extern external filter fixed goto half \
    inline input interface long namespace noinline noperspective output packed partition patch precise public readonly resource \
    restrict sample shared short sizeof static subroutine superp template this typedef union unsigned using volatile writeonly defined";
/// Names that the program around a shader calls or tests.
const ENTRY_POINTS: [&str; 6] = ["main", "mainImage", "mainCubemap", "mainSound", "mainVR", "HW_PERFORMANCE"];

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error(message).hint("use Find and replace instead, and look at each place")
}

/// Whether a name has a meaning outside the text, as a built-in, an input or an entry point does.
fn is_predefined(name: &str) -> bool {
    builtins::find(name).is_some()
        || Known::of(name).is_some()
        || directives::is_channel(name)
        || ENTRY_POINTS.contains(&name)
        || name.starts_with("u_buffer")
        || name.starts_with("u_doubleBuffer")
        || name.ends_with("backbuffer")
        || name.starts_with("GL_")
}

pub fn check_new_name(name: &str) -> Result<(), Diagnostic> {
    let is_name =
        matches!(glsl::tokens(name).collect::<Vec<_>>()[..], [only] if only.kind == Kind::Name && only.text == name);
    let is_glsls = glsl::is_keyword(name) || glsl::is_type(name) || RESERVED.split(' ').any(|word| word == name);
    let message = if !is_name {
        "a name is made of letters from a to z, digits and `_`, and does not start with a digit".into()
    } else if is_glsls
        || name.starts_with("gl_")
        || name.contains("__")
        || name.starts_with("webgl_")
        || inputs::is_ours(name)
    {
        format!("GLSL keeps `{name}` for itself")
    } else if builtins::find(name).is_some() || ENTRY_POINTS.contains(&name) {
        format!("`{name}` is the name of a built-in")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(message).hint("choose another name"))
}

/// One appearance of the name.
struct Use<'a> {
    token: Token<'a>,
    is_member: bool,
    /// The index of the macro whose parameter it is.
    parameter_of: Option<usize>,
}

fn uses<'a>(scopes: &Scopes<'a>, name: &str) -> Vec<Use<'a>> {
    let (mut previous, mut directive, mut found) = ("", None, Vec::new());
    for token in glsl::tokens(scopes.outline.text).filter(|token| token.kind != Kind::Comment) {
        directive = if token.kind == Kind::Directive { Some(token) } else { directive.filter(|_| token.in_directive) };
        let is_code = directive.is_none_or(|sign| {
            !matches!(sign.directive(), Some("include" | "version" | "extension" | "pragma"))
                && !sign.text.contains("iChannel")
        });
        if token.text == name && is_code {
            let takes_it = |found: &glsl::Macro| {
                Some(found.sign) == directive
                    && found.name != token
                    && found.parameters.iter().flatten().any(|own| *own == name)
            };
            found.push(Use {
                token,
                is_member: previous == ".",
                parameter_of: scopes.macros.iter().position(takes_it),
            });
        }
        previous = token.text;
    }
    found
}

/// Symbols of one name with equal identities are renamed together: overloads, or a variable that both branches of an
/// `#if` declare.
fn identity(symbol: &Symbol) -> (bool, usize) {
    (matches!(symbol.kind, SymbolKind::Variable(_)), symbol.scope_span.end)
}

impl Sources<'_> {
    /// The span of each reference to the symbol whose name is at byte `at`.
    pub fn references(&self, at: usize) -> Result<Vec<Span>, Diagnostic> {
        let token = self
            .name_at(at)
            .ok_or_else(|| Diagnostic::error("there is no name here").hint("put the caret on the name to change"))?;
        let (scopes, name, all) = (&self.own, token.text, uses(&self.own, token.text));
        let spans = |is_meant: &dyn Fn(&Use) -> bool| {
            Ok(all.iter().filter(|own| is_meant(own)).map(|own| own.token.span()).collect())
        };
        if let Some(owner) = all.iter().find(|own| own.token == token).and_then(|own| own.parameter_of) {
            return spans(&|own| own.parameter_of == Some(owner));
        }
        let symbol = scopes.symbol_of(&token).ok_or_else(|| self.unknown(name))?;
        self.check_is_own(symbol)?;
        let is_field = |symbol: &Symbol| symbol.kind == SymbolKind::Variable(Scope::Field);
        let declares_field = |own: &Use| scopes.named(name).any(|other| is_field(other) && other.name == own.token);
        let is_only_declaration = scopes
            .named(name)
            .filter(|other| is_field(other) == is_field(symbol))
            .all(|other| identity(other) == identity(symbol));
        let free = || all.iter().filter(|own| own.parameter_of.is_none());
        let takes_members =
            |found: &glsl::Macro| {
                found.body.windows(2).any(|pair| {
                    pair[0].text == "." && found.parameters.iter().flatten().any(|own| *own == pair[1].text)
                }) || found.body.last().is_some_and(|last| last.text == ".")
            };
        let is_ambiguous = (glsl::is_swizzle(name) || is_field(symbol) || scopes.named(name).any(is_field))
            && scopes.macros.iter().any(takes_members);
        if is_ambiguous || scopes.outline.text.contains("##") {
            return Err(refusal(format!(
                "a macro here builds names or members, so it is not certain where `{name}` is meant"
            )));
        }
        if let Some(defined) = scopes.macros.iter().find(|found| found.name.text == name) {
            let has_members = defined.parameters.is_none() && !glsl::is_swizzle(name);
            return match scopes.named(name).all(|other| other.kind == SymbolKind::Macro) {
                true => spans(&|own| own.parameter_of.is_none() && (has_members || !own.is_member)),
                false => Err(refusal(format!("`{name}` is both a macro and something else"))),
            };
        }
        if is_field(symbol) {
            if is_only_declaration && !glsl::is_swizzle(name) && name != "length" {
                return spans(&|own| own.parameter_of.is_none() && (own.is_member || declares_field(own)));
            }
            let is_unknown = |own: &&Use| {
                own.is_member
                    && (own.token.in_directive
                        || scopes.type_ending_at(scopes.outline.index_at(own.token.start).saturating_sub(2)).is_none())
            };
            if let Some(unknown) = free().find(is_unknown) {
                let line = line_of(scopes.outline.text, unknown.token.start);
                return Err(refusal(format!("it is not certain whose `.{name}` line {line} means")));
            }
        } else if is_only_declaration
            && !is_predefined(name)
            && free().any(|own| own.token.in_directive || scopes.symbol_of(&own.token).is_none())
        {
            // The name is declared only once, so it is safe to rename every occurrence, even inside macros.
            return spans(&|own| own.parameter_of.is_none() && !own.is_member && !declares_field(own));
        } else if let Some(line) = self.hidden_by_preprocessor(name, &all, is_only_declaration) {
            return Err(refusal(format!("line {line} leaves it to the preprocessor which `{name}` is meant")));
        }
        spans(&|own| {
            !own.token.in_directive
                && scopes
                    .symbol_of(&own.token)
                    .is_some_and(|other| is_field(other) == is_field(symbol) && identity(other) == identity(symbol))
        })
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        match self.others.iter().find(|(_, scopes)| scopes.lookup(name, usize::MAX - 1).is_some()) {
            Some((file, _)) => refusal(format!("`{name}` belongs to {}", crate::project::label(file))),
            None if is_predefined(name) || glsl::is_type(name) || glsl::is_keyword(name) || glsl::is_swizzle(name) => {
                Diagnostic::error(format!("`{name}` is not declared in this code"))
                    .hint("only your own names can be changed")
            }
            None => refusal(format!("no declaration of `{name}` was found")),
        }
    }

    /// Refuses a symbol that is known by its name outside this text.
    fn check_is_own(&self, symbol: &Symbol) -> Result<(), Diagnostic> {
        let (outline, name) = (&self.own.outline, symbol.name.text);
        if matches!(symbol.kind, SymbolKind::Variable(Scope::Local | Scope::Parameter)) {
            return Ok(());
        }
        let has_comment = || {
            slider::find(outline).iter().flatten().any(|slider| slider.name == name)
                || (directives::samplers(outline.text).iter().any(|own| own.name == name && own.source.is_some())
                    && !outline.text.contains(&format!("{name}Resolution")))
        };
        let is_uniform = outline.global(name).is_some_and(|found| outline.qualifier(found, "uniform").is_some());
        if (is_predefined(name) && symbol.kind != SymbolKind::Variable(Scope::Field))
            || (is_uniform && !has_comment())
            || name.contains("BUFFER_")
        {
            return Err(Diagnostic::error(format!("`{name}` is known by that name outside this code"))
                .hint("only your own names can be changed"));
        }
        match self.others.iter().find(|(_, scopes)| glsl::tokens(scopes.outline.text).any(|token| token.text == name)) {
            Some((file, _)) => Err(refusal(format!("{} has `{name}` too", crate::project::label(file)))),
            None => Ok(()),
        }
    }

    /// The line that makes the rename uncertain, if any: a macro uses the name or has unbalanced brackets, or an `#if`
    /// may leave out a declaration.
    fn hidden_by_preprocessor(&self, name: &str, all: &[Use], is_only_declaration: bool) -> Option<usize> {
        let (scopes, text) = (&self.own, self.own.outline.text);
        let in_macro = all.iter().find(|own| own.token.in_directive && own.parameter_of.is_none() && !own.is_member);
        let shifts_scopes = |found: &&glsl::Macro| {
            found.body.iter().map(Token::nesting).sum::<isize>() != 0
                || found.body.iter().any(|token| matches!(token.text, "for" | "{"))
        };
        let shifting = scopes.macros.iter().find(shifts_scopes).filter(|_| !is_only_declaration);
        let switches = Vec::from_iter(
            glsl::tokens(text)
                .filter(|token| token.directive().is_some_and(|word| word.contains("if") || word == "else")),
        );
        // The symbol is declared in a branch of an `#if` and stays in scope after it, and another symbol has the same
        // name.
        let is_conditional = |symbol: &&Symbol| {
            let mut depth = 0;
            let ends_branch = |switch: &&Token| {
                let step = match switch.directive() {
                    Some("endif") => -1,
                    Some("else" | "elif") => 0,
                    _ => 1,
                };
                let ends = depth == 0 && step <= 0;
                depth += step;
                ends
            };
            let end = switches.iter().filter(|switch| switch.start > symbol.name.start).find(ends_branch);
            !is_only_declaration && end.is_some_and(|end| end.start < symbol.scope_span.end)
        };
        let is_unbalanced =
            scopes.outline.tokens.iter().map(Token::nesting).sum::<isize>() != 0 && !is_only_declaration;
        let place = in_macro
            .map(|own| own.token)
            .or(shifting.map(|found| found.name))
            .or(scopes.named(name).find(is_conditional).map(|symbol| symbol.name));
        place.or(switches.first().copied().filter(|_| is_unbalanced)).map(|token| line_of(text, token.start))
    }

    pub fn rename(&self, selection: Selection, new: &str) -> Result<(String, Selection), Diagnostic> {
        let (text, spans) = (self.own.outline.text, self.references(selection[1])?);
        if spans.first().is_none_or(|old| text[old.clone()] == *new) {
            return Ok((text.into(), selection));
        }
        check_new_name(new)?;
        let renamed = applied(text, [selection[1]; 2], spans.iter().map(|span| Edit::new(span.clone(), new)).collect());
        let (taken, is_member) = (
            uses(&self.own, new),
            uses(&self.own, &text[spans[0].clone()])
                .iter()
                .any(|own| own.is_member && spans.contains(&own.token.span())),
        );
        let is_local = self
            .name_at(selection[1])
            .and_then(|token| self.own.symbol_of(&token))
            .is_some_and(|symbol| matches!(symbol.kind, SymbolKind::Variable(Scope::Local | Scope::Parameter)));
        let is_elsewhere = self.others.iter().any(|(_, scopes)| {
            scopes.lookup(new, usize::MAX - 1).is_some_and(|found| !is_local || found.kind == SymbolKind::Macro)
        });
        let touches_macro = || glsl::tokens(text).any(|token| token.in_directive && spans.contains(&token.span()));
        let collides = taken.iter().any(|own| own.token.in_directive && own.parameter_of.is_none() && !own.is_member)
            || (taken.iter().any(|own| own.is_member == is_member)
                && (touches_macro() || !means_the_same(&self.own, &Scopes::new(&renamed.0), new)))
            || (is_predefined(new) && !is_local);
        if collides || is_elsewhere {
            return Err(
                Diagnostic::error(format!("`{new}` already means something else there")).hint("choose another name")
            );
        }
        Ok(renamed)
    }
}

/// Whether a rename to `name` is safe: each occurrence resolves to the same declaration as before, and no scope
/// declares it twice.
pub fn means_the_same(old: &Scopes, new: &Scopes, name: &str) -> bool {
    let declaration = |scopes: &Scopes, index: usize| {
        scopes.symbol_of(scopes.outline.tokens.get(index)?).map(|symbol| scopes.outline.index_at(symbol.name.start))
    };
    let old_name = |symbol: &Symbol| old.outline.word(new.outline.index_at(symbol.name.start));
    let is_twice = |symbol: &Symbol| {
        new.named(name)
            .any(|other| other.scope_span.end == symbol.scope_span.end && old_name(other) != old_name(symbol))
    };
    let mut named = (0..new.outline.tokens.len()).filter(|&index| new.outline.word(index) == name);
    named.all(|index| declaration(old, index) == declaration(new, index)) && !new.named(name).any(is_twice)
}
