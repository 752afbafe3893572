//! Names that are unknown where they stand: misspelt, from another language, or defined later.

use super::{
    Diagnosis, ErrorContext, colors, proposal,
    rules::color_name,
    spelling::{other_spellings, translated},
    values::types_of,
};
use crate::{
    diagnostic::{Diagnostic, Edit, line_of},
    glsl::{self, Scope, builtins, library},
};

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    let (outline, name) = (context.outline, context.reported.subject.as_str());
    if let Some(function) = uncalled_function(context) {
        return Some(needs_brackets(function.text).at(function.span()).into());
    }
    if !(context.reported.is_unknown_name() || (context.says("Reserved word") && translated(name).is_some())) {
        return None;
    }
    let is_call = context.says("overloaded");
    let start = context.span().start;
    let defined = |function: &&glsl::Function| function.name.text == name;
    if is_call
        && (builtins::find(name).is_some()
            || outline.functions.iter().filter(defined).any(|found| found.name.start < start))
    {
        // The function exists, so its arguments are at fault.
        return None;
    }
    let is_function = builtins::find(name).is_some_and(|found| found.signature.contains('('))
        || outline.functions.iter().any(|found| defined(&found));
    if !is_call && is_function && !outline.declarations.iter().any(|found| found.name.text == name) {
        return Some(needs_brackets(name).at(context.span()).into());
    }
    if let Some(later) =
        outline.tokens.windows(2).find(|pair| pair[0].text == "struct" && pair[1].text == name && pair[1].start > start)
    {
        let line = line_of(outline.text, later[1].start);
        return Some(
            context
                .error(format!(
                    "`{name}` is used before it is defined on line {line}: move the struct above this function"
                ))
                .into(),
        );
    }
    if let Some(later) = outline.functions.iter().find(defined).filter(|_| is_call) {
        let line = line_of(outline.text, later.name.start);
        let message = format!("`{name}` is used before it is defined on line {line}: move it up, or declare it above");
        let caller = outline.function_at(context.index).map_or(start, |caller| caller.header.start);
        let fix = Edit::insert(caller, format!("{};\n", &outline.text[later.header.clone()]));
        return Some(Diagnosis {
            fixes: vec![proposal(&message, context.span(), fix)],
            fallback: context.error(message),
        });
    }
    if let Some(found) = declared_elsewhere(context) {
        return Some(found);
    }
    if let Some(function) = library::find(name).filter(|_| is_call) {
        let message =
            format!("there is no function `{name}` yet: GLSL has none built in, but shaderstep's library has");
        let offer = |edit| {
            proposal(&message, context.span(), edit).hint(format!("`{}`: {}", function.signature, function.summary))
        };
        let fallback = context.error(&message).hint(format!(
            "the library's is `{}`: Look up inserts it, or define your own above this function",
            function.signature
        ));
        return Some(Diagnosis {
            fixes: function.insertion(outline.text, start).map(offer).into_iter().collect(),
            fallback,
        });
    }
    if let Some(message) = colors::no_function(name).filter(|_| is_call) {
        let hint = match name.to_lowercase().starts_with("rgb") {
            true => "divide numbers from 0 to 255 by `255.0`",
            false => "to start from a hue, define a function that turns it into red, green and blue",
        };
        return Some(context.error(message).hint(hint).into());
    }
    let is_reserved = name.starts_with("gl_");
    let mut fixes =
        if outline.word(context.index) == name { other_spellings(context, context.index) } else { Vec::new() };
    let fallback = match fixes.first() {
        Some(first) => first.clone().fixed_by(None),
        None if is_reserved => context
            .error(format!("there is no `{name}` here, and names that start with `gl_` are GLSL's own"))
            .hint(format!("the pixel's place is `gl_FragCoord`, and its colour is `{}`", color_name(context)))
            .hint("a name of your own must start otherwise"),
        None if is_call && ["rand", "hash"].contains(&name) => context
            .error(format!("there is no function `{name}`: GLSL has none built in"))
            .hint("shaders that use it define it themselves: copy that function above this one, or call the library's `random`"),
        None if is_call => context
            .error(format!("there is no function `{name}`"))
            .hint("check the spelling, or define it above this function"),
        None => {
            let (ty, zero) = match outline.word(context.index + 2) {
                _ if outline.word(context.index + 1) != "." => ("float", "0.0"),
                part if part.chars().all(|letter| "xyst".contains(letter)) => ("vec2", "vec2(0.0)"),
                part if part.contains(['w', 'a']) => ("vec4", "vec4(0.0)"),
                _ => ("vec3", "vec3(0.0)"),
            };
            context.error(format!("there is no `{name}` here"))
                .hint(format!("check the spelling, or declare it first: `{ty} {name} = {zero};`"))
        }
    };
    let starts_statement = matches!(outline.word_before(context.index), ";" | "{" | "}" | "(" | "");
    if outline.word(context.index + 1) == "=" && starts_statement && !is_reserved {
        let value = context.index + 2..outline.expression_end(context.index + 2);
        let reads_itself = value.clone().any(|index| outline.word(index) == name && outline.word_before(index) != ".");
        for ty in types_of(context, &[value]).filter(|_| !reads_itself).unwrap_or_default() {
            let message = format!("`{name}` is new, so it needs a type: write `{ty} {name}`");
            fixes.push(proposal(message, context.span(), Edit::insert(start, format!("{ty} "))));
        }
    }
    Some(Diagnosis { fixes, fallback })
}

fn needs_brackets(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is a function: its arguments must follow it in brackets"))
        .hint(format!("write `{name}(...)`"))
}

/// One of the learner's functions that the statement uses as a value. glslang complains only of what is done with it.
fn uncalled_function<'a>(context: &ErrorContext<'a>) -> Option<glsl::Token<'a>> {
    let outline = context.outline;
    let is_uncalled = |&index: &usize| {
        outline.word(index + 1) != "("
            && outline.word_before(index) != "."
            && outline.declaration_of(index).is_none()
            && outline.functions.iter().any(|function| function.name.text == outline.word(index))
    };
    let index = (!context.reported.is_unknown_name()).then(|| outline.statement(context.index).find(is_uncalled))??;
    Some(outline.tokens[index])
}

/// Whether a branch of an `#if` holds the declaration and ends before the use.
fn is_switched_off(text: &str, declared: usize, used: usize) -> bool {
    let mut depth = 0;
    glsl::tokens(text).filter(|token| (declared..used).contains(&token.start)).any(|token| {
        match token.directive() {
            Some("else" | "elif" | "endif") if depth == 0 => return true,
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => depth -= 1,
            _ => {}
        }
        false
    })
}

/// A variable that exists, but further down or inside other braces.
fn declared_elsewhere(context: &ErrorContext) -> Option<Diagnosis> {
    let (outline, name, start) = (context.outline, &context.reported.subject, context.span().start);
    let function = outline.function_at(context.index);
    let alike = || outline.declarations.iter().filter(|found| found.name.text == name && found.scope != Scope::Field);
    let is_near = |found: &&glsl::Declaration| {
        found.scope == Scope::Global || found.function == function.map(|found| found.name.text)
    };
    let found = alike().find(is_near).or_else(|| {
        alike()
            .next()
            .filter(|_| context.index < outline.tokens.len() && other_spellings(context, context.index).is_empty())
    })?;
    let line = line_of(outline.text, found.name.start);
    if found.initializer.contains(&context.index) {
        return Some(context.error(format!("`{name}` is used in its own definition")).into());
    }
    if !is_near(&found) || found.name.start < start {
        if is_switched_off(outline.text, found.name.start, start) {
            let problem = context.error(format!("`{name}` is not known here, though line {line} declares it"));
            return Some(problem.hint("that line stands in an `#if`: see whether it is switched off").into());
        }
        // Without a `}` or a one-statement body in between, its scope has not ended.
        let between = outline.tokens.get(outline.statement(outline.index_at(found.name.start)).start..context.index);
        let ends_scope = |token: &glsl::Token| matches!(token.text, "}" | "for" | "while" | "if" | "else");
        if found.scope == Scope::Global || between.is_some_and(|between| !between.iter().any(ends_scope)) {
            return None;
        }
        let message = format!("`{name}` is not known here: it lives only inside the braces around line {line}");
        let hint = "declare it before those braces, or hand it to this function as a parameter";
        return Some(context.error(message).hint(hint).into());
    }
    let message = format!("`{name}` is used before it is defined on line {line}: move that line above this one");
    let statement = outline.statement(outline.index_at(found.name.start));
    let moved = outline.bytes(&(statement.start..(statement.end + 1).min(outline.tokens.len())));
    let first = outline.tokens.get(outline.statement(context.index).start)?.start;
    let to = function.filter(|_| found.scope == Scope::Global).map_or(first, |function| function.header.start);
    let between = outline.text.get(to..moved.start)?;
    let indent = outline.text[..to].rsplit('\n').next().filter(|indent| indent.trim().is_empty()).unwrap_or("");
    let fix = Edit::new(to..moved.end, format!("{}\n{indent}{}", &outline.text[moved.clone()], between.trim_end()));
    Some(Diagnosis { fixes: vec![proposal(&message, context.span(), fix)], fallback: context.error(message) })
}
