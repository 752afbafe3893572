//! Text edits that make glslang accept and reject the same code as browsers. None changes the line numbers.

use std::collections::{HashMap, HashSet};

use super::Dialect;
use crate::{
    diagnostic::Edit,
    glsl::{self, Declaration, Kind, Outline, Scope, Token},
};

/// A macro that expands to nothing.
pub const EMPTY: &str = "SHADERSTEP_EMPTY";

/// Replaces with spaces what glslang must not see: unusual whitespace, `#version` (the header has it) and `#line`. In
/// dialects without `\` line continuation, which browsers allow, the lines are joined and the newline is put after
/// them.
pub fn spaces(text: &str, dialect: Dialect) -> String {
    let joins_lines = matches!(dialect, Dialect::WebGl1 | Dialect::Desktop);
    let (mut result, mut done, mut blanking, mut pending_newlines) = (String::with_capacity(text.len()), 0, false, 0);
    let end = Token { kind: Kind::Comment, text: "", start: text.len(), in_directive: false };
    for token in glsl::tokens(text).chain([end]) {
        let mut gap = text[done..token.start].chars();
        while let Some(c) = gap.next() {
            match c {
                '\\' if joins_lines => {
                    // Replace the backslash and its line ending with spaces. One byte is kept back for the newline that
                    // is added later.
                    result += &" ".repeat(1 + gap.by_ref().take_while(|&c| c != '\n').count());
                    pending_newlines += 1;
                }
                '\\' => result.push(c),
                '\r' if result.ends_with('\\') => result.push(c),
                '\n' => result += &"\n".repeat(1 + std::mem::take(&mut pending_newlines)),
                _ => result += &" ".repeat(c.len_utf8()),
            }
        }
        blanking = token.directive().map_or(blanking && token.in_directive, |word| matches!(word, "version" | "line"));
        match token.kind {
            Kind::Comment => result += token.text,
            _ if blanking => result += &" ".repeat(token.text.len()),
            _ => result += &token.text.replace('\u{A0}', "  "),
        }
        done = token.end();
    }
    result + &"\n".repeat(pending_newlines)
}

/// glslang rejects a macro call whose only argument is empty, which browsers accept. So `EMPTY` is added to each
/// argument that is empty, or consists of parameters that may be.
pub fn empty_arguments(text: &str) -> Vec<Edit> {
    let macros = glsl::macros(text);
    let mut arities = HashMap::new();
    for found in &macros {
        arities.extend(found.parameters.as_ref().map(|parameters| (found.name.text, parameters.len())));
    }
    for alias in macros.iter().filter(|found| found.parameters.is_none()) {
        let arity = alias.body.last().and_then(|last| arities.get(last.text).copied());
        arities.extend(arity.map(|arity| (alias.name.text, arity)));
    }
    if !arities.values().any(|&arity| arity == 1) {
        return Vec::new();
    }
    // If the callee is a macro parameter, it may name a macro without parameters, which would reject `EMPTY`.
    let all_take_arguments = !arities.values().any(|&arity| arity == 0);
    // `##` would paste the name of `EMPTY` itself.
    let pastes = |found: &&glsl::Macro| {
        let end = found.body.last().unwrap_or(&found.name).end();
        text[end..].trim_start_matches([' ', '\t']).starts_with("##")
    };
    let pasting: HashSet<_> = macros.iter().filter(pastes).map(|found| found.name.text).collect();
    let mut edits = Vec::new();
    let mut fill_arguments = |tokens: &[Token], parameters: HashSet<&str>| {
        for open in (1..tokens.len()).filter(|&open| tokens[open].text == "(") {
            let callee = tokens[open - 1].text;
            let count = tokens[open + 1..].iter().take_while(|token| parameters.contains(token.text)).count();
            let needs_one = match arities.get(callee) {
                _ if parameters.contains(callee) || callee == ")" => count > 0 || all_take_arguments,
                arity => arity == Some(&1) && (count == 0 || !pasting.contains(callee)),
            };
            let close = tokens.get(open + 1 + count).filter(|close| needs_one && close.text == ")");
            edits.extend(close.map(|close| Edit::insert(close.start, format!(" {EMPTY}"))));
        }
    };
    for found in &macros {
        fill_arguments(&found.body, found.parameters.iter().flatten().copied().collect());
    }
    let mut in_define = false;
    let outside_defines = glsl::tokens(text).filter(|token| {
        in_define = token.directive().map_or(in_define && token.in_directive, |word| word == "define");
        !in_define && token.kind != Kind::Comment
    });
    fill_arguments(&outside_defines.collect::<Vec<_>>(), HashSet::new());
    edits
}

/// glslang drops punctuation that directly follows a macro's name, as in `#define END);`, so a space is inserted.
pub fn touching_bodies(tokens: &[Token]) -> Vec<Edit> {
    let touches =
        |run: &&[Token]| run[0].directive() == Some("define") && run[2].start == run[1].end() && run[2].text != "(";
    tokens.windows(3).filter(touches).map(|run| Edit::insert(run[2].start, " ")).collect()
}

/// GLSL allows any built-in function in a constant expression, but glslang cannot fold some of them. Such constants
/// become variables. `None` if no constant or global needs that.
pub fn unfolded_constants(outline: &Outline) -> Option<Vec<Edit>> {
    let is_unfolded = |token: &Token| {
        matches!(token.text, "inverse" | "transpose" | "determinant" | "matrixCompMult" | "isnan" | "isinf")
            || ["BitsToInt", "BitsToUint", "BitsToFloat", "2x16"].iter().any(|end| token.text.ends_with(end))
    };
    let calls_one = |found: &Declaration| {
        (found.scope == Scope::Global || outline.qualifier(found, "const").is_some())
            && outline.tokens[found.initializer.clone()]
                .windows(2)
                .any(|pair| pair[1].text == "(" && is_unfolded(&pair[0]))
    };
    outline.declarations.iter().any(calls_one).then(|| no_longer_constant(outline, calls_one))
}

/// Blanks the `const` of the declarations that `varies` picks, and of all that are computed from those.
pub fn no_longer_constant(outline: &Outline, varies: impl Fn(&Declaration) -> bool) -> Vec<Edit> {
    let (mut varying, mut edits) = (HashSet::new(), Vec::new());
    // One `const` serves all the names of its statement.
    for statement in outline.declarations.chunk_by(|a, b| a.ty == b.ty) {
        let Some(word) = outline.qualifier(&statement[0], "const") else { continue };
        let uses_varying = |index| outline.declaration_of(index).is_some_and(|used| varying.contains(&used.name.start));
        if statement.iter().any(|found| varies(found) || found.initializer.clone().any(uses_varying)) {
            varying.extend(statement.iter().map(|found| found.name.start));
            edits.push(Edit::new(word.span(), " ".repeat(word.text.len())));
        }
    }
    edits
}

/// glslang ignores unknown letters in a swizzle, and so takes `uv.u` for `uv.x`. These are replaced by a swizzle that
/// it rejects.
pub fn unknown_swizzles(expanded: &Outline, tokens: &[Token]) -> Vec<Edit> {
    let mut fields: HashSet<_> = ["near", "far", "diff"].into();
    for (open, _) in expanded.tokens.iter().enumerate().filter(|(_, token)| token.text == "{") {
        let heads = &expanded.tokens[open.saturating_sub(2)..open];
        if heads.iter().any(|token| matches!(token.text, "struct" | "uniform" | "in" | "out")) {
            let close = glsl::closing(&expanded.tokens, open).unwrap_or(open);
            fields.extend(expanded.tokens[open..close].iter().map(|token| token.text));
        }
    }
    let is_unknown = |name: &&str| {
        name.len() <= 4 && !fields.contains(name) && !name.chars().all(|letter| "xyzwrgbastpq".contains(letter))
    };
    let unknown: HashSet<_> = members(&expanded.tokens).map(|token| token.text).filter(is_unknown).collect();
    let written = members(tokens).filter(|token| !token.in_directive && unknown.contains(token.text));
    written.map(|token| Edit::new(token.span(), "xyzwx")).collect()
}

fn members<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = Token<'a>> {
    tokens.windows(2).filter(|pair| pair[0].text == "." && pair[1].kind == Kind::Name).map(|pair| pair[1])
}
