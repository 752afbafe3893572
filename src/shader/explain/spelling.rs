//! What an unknown name may have meant: a near spelling, or the same thing in HLSL or C.

use indexmap::IndexSet;

use super::{ErrorContext, proposal};
use crate::{
    diagnostic::{Diagnostic, Edit, nearest},
    glsl::{self, Kind, Scope, builtins, literal::Shape},
    shader::inputs,
};

/// A name from HLSL or C, and the same thing in GLSL.
pub fn translated(name: &str) -> Option<String> {
    let same = match name {
        "lerp" => "mix",
        "frac" => "fract",
        "fmod" => "mod",
        "atan2" => "atan",
        "rsqrt" => "inversesqrt",
        "ddx" => "dFdx",
        "ddy" => "dFdy",
        "fabs" | "fabsf" => "abs",
        "fmin" => "min",
        "fmax" => "max",
        "ln" => "log",
        "half" | "fixed" | "double" => "float",
        _ => {
            let (stem, size) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
            let stem = match stem {
                "float" | "half" | "fixed" if size.contains('x') => return Some(format!("mat{}", &size[..1])),
                "float" | "half" | "fixed" => "vec",
                "int" => "ivec",
                "uint" => "uvec",
                "bool" => "bvec",
                _ => return None,
            };
            return Some(format!("{stem}{size}")).filter(|name| glsl::is_type(name));
        }
    };
    Some(same.into())
}

/// Fixes that take the name at `index` for a foreign or misspelt one.
pub fn other_spellings(context: &ErrorContext, index: usize) -> Vec<Diagnostic> {
    let (outline, token) = (context.outline, context.outline.tokens[index]);
    let (name, span) = (token.text, token.span());
    let rename = |message: String, new: &str| proposal(message, span.clone(), Edit::new(span.clone(), new));
    if let Some(same) = translated(name) {
        return vec![rename(format!("`{name}` is from HLSL or C: in GLSL it is called `{same}`"), &same)];
    }
    let is_call = outline.word(index + 1) == "(";
    if is_call && let Some(close) = glsl::closing(&outline.tokens, index + 1) {
        let first = outline.expression_end(index + 2).min(close);
        let (a, b) = (context.code(&(index + 2..first)), context.code(&(first + 1..close)));
        let same = match name {
            "saturate" => Some(format!("clamp({a}, 0.0, 1.0)")),
            "mul" => Some(format!("({} * {})", bracketed(a), bracketed(b))),
            _ => None,
        };
        if let Some(same) = same {
            let fix = Edit::new(outline.bytes(&(index..close + 1)), &same);
            return vec![proposal(format!("`{name}` is from HLSL: in GLSL, write `{same}`"), span, fix)];
        }
    }
    let value = match name.trim_start_matches("M_").to_uppercase().as_str() {
        "PI" => Some("3.14159265"),
        "TAU" | "TWO_PI" => Some("6.28318531"),
        _ => None,
    };
    let types: Vec<_> =
        Shape::all().map(|shape| shape.to_string()).chain(["mat2", "mat3", "mat4", "void"].map(String::from)).collect();
    let mut known: Vec<&str> = Vec::new();
    if outline.tokens.get(index + 1).is_some_and(|next| matches!(next.kind, Kind::Name | Kind::Number)) {
        known.extend(["return", "uniform", "varying", "const", "else", "precision", "struct"]);
    } else if is_call {
        known.extend(
            outline.functions.iter().map(|function| function.name.text).chain(["for", "while", "if", "return"]),
        );
    } else {
        let function = outline.function_at(index).map(|function| function.name.text);
        let is_visible = |found: &&glsl::Declaration| {
            found.name.start < span.start && (found.scope == Scope::Global || found.function == function)
        };
        known.extend(outline.declarations.iter().rev().filter(is_visible).map(|found| found.name.text));
        known.extend(
            inputs::UNIFORMS
                .map(|known| known.0)
                .into_iter()
                .chain(inputs::VARYINGS)
                .chain(["break", "continue", "discard", "true", "false", "else", "return"]),
        );
    }
    let is_function = |name: &&str| builtins::find(name).is_some_and(|found| found.signature.contains('('));
    known.extend(glsl::macros(outline.text).iter().map(|found| found.name.text));
    for name in builtins::names().filter(|name| is_function(name) == is_call) {
        known.push(name);
    }
    if is_call || outline.tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Name) {
        known.extend(types.iter().map(String::as_str).chain(outline.structs.iter().copied()));
    }

    // The only built-in variable that can be assigned is WebGL 1's colour output, so suggest no other as a target.
    let is_set = outline.tokens.get(index + 1).is_some_and(glsl::Token::is_assignment);
    let has_own_color = outline
        .declarations
        .iter()
        .any(|found| outline.qualifier(found, "out").is_some() && matches!(found.function, None | Some("mainImage")));
    known.retain(|known| match *known {
        "gl_FragColor" | "gl_FragData" => !has_own_color,
        _ => !is_set || !known.starts_with("gl_"),
    });

    let mut fixes: Vec<_> = value
        .map(|value| rename(format!("GLSL has no `{name}` of its own: write `{value}`, or define it"), value))
        .into_iter()
        .collect();
    // Match `uv` to `vUv` by ignoring an input's prefix. Such names are too short to match by edit distance.
    let is_marked = |known: &&str| {
        known.strip_prefix(['v', 'u', 'i']).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_uppercase() || c == '_')
                && rest.trim_start_matches('_').eq_ignore_ascii_case(name)
        })
    };
    let mut whole: Vec<_> = completions(context, index).into_iter().filter(|whole| known.contains(whole)).collect();
    whole.reverse();
    for _ in 0..3 {
        let swapped: String = name.chars().rev().collect();
        let Some(near) = nearest(name, known.iter().copied())
            .or(known.iter().copied().find(|known| *known == swapped && swapped != name))
            .or(known.iter().copied().find(is_marked))
            .or_else(|| whole.pop())
        else {
            break;
        };
        fixes.push(rename(format!("there is no `{name}`: did you mean `{near}`?"), near));
        known.retain(|other| *other != near);
        whole.retain(|other| *other != near);
    }
    fixes
}

/// A few names that start with the word at `index`, unless that is a name itself.
pub fn completions<'a>(context: &ErrorContext<'a>, index: usize) -> Vec<&'a str> {
    let (outline, token) = (context.outline, context.outline.tokens[index]);
    let variables = outline.declarations.iter().rev().map(|found| found.name);
    let own = variables.chain(outline.functions.iter().map(|function| function.name));
    let own = own.chain(glsl::macros(outline.text).into_iter().map(|found| found.name));
    let mut names: IndexSet<_> = own.filter(|name| name.start <= token.start).map(|name| name.text).collect();
    // What the text uses already is the likelier meaning, and belongs to its dialect.
    let mut given: Vec<&str> = inputs::UNIFORMS.map(|known| known.0).into();
    given.extend(inputs::VARYINGS.into_iter().chain(inputs::OUTPUTS).chain(builtins::names()));
    given.extend(["float", "vec2", "vec3", "vec4", "return", "uniform", "const", "break", "continue", "discard"]);
    given.sort_by_cached_key(|name| !outline.text.contains(name));
    names.extend(given);
    if token.text.len() < 3 || names.contains(token.text) || outline.word_before(index) == "." {
        return Vec::new();
    }
    names.into_iter().filter(|name| name.starts_with(token.text)).take(3).collect()
}

fn bracketed(code: &str) -> String {
    if code.contains(['+', '-', '*', '/', '?']) { format!("({code})") } else { code.into() }
}
