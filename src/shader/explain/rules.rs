//! Code that is well formed, but that shaders, this dialect or this program do not allow.

use super::{Diagnosis, ErrorContext, numbers, proposal};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl,
    project::directives,
    shader::{inputs, limits},
};

pub const NEWER_DIALECT: &str =
    "WebGL 1 is the smallest dialect; `#version 300 es`, with `in` and `out vec4 fragColor`, has more";
pub const VERTEX_SHADER: &str = "this is a vertex shader, and only fragment shaders are drawn here";

fn texture_call_of_other_dialect(name: &str) -> Option<&'static str> {
    match name {
        "texture" => Some("texture2D"),
        "texture2D" | "textureCube" | "texture3D" | "tex2D" => Some("texture"),
        "texture2DLod" | "texture2DLodEXT" | "textureCubeLod" => Some("textureLod"),
        _ => None,
    }
}

fn second_pass(context: &ErrorContext) -> Diagnostic {
    context.error("there is a second `mainImage` here, and each pass needs a file of its own").hint(
        "name the other's file, as in `#iChannel0 \"file://buffer.glsl\"`, or open Shadertoy's JSON of the project",
    )
}

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    let (outline, name, span) = (context.outline, context.reported.subject.as_str(), context.span());
    let replace = |message: String, new: &str| Diagnosis {
        fixes: vec![proposal(&message, context.span(), Edit::new(context.span(), new))],
        fallback: context.error(message),
    };
    let is_unknown = context.reported.is_unknown_name();
    let is_declared = glsl::is_type(outline.word_before(context.index));
    let problem = if let Some(comment) = glsl::tokens(outline.text).last().filter(glsl::Token::is_unclosed_comment) {
        let fix = Edit::insert(comment.start + comment.text.find('\n').unwrap_or(comment.text.len()), " */");
        proposal("this comment never ends: close it with `*/`", comment.start..comment.start + 2, fix)
    } else if outline.tokens.is_empty() && context.reported.at_end {
        context.error("the shader is empty").hint("start with `void main() { gl_FragColor = vec4(1.0); }`")
    } else if context.says("memory exhausted") {
        limits::nested_too_deep("branches", limits::BRANCHES).at(span)
    } else if name == "gl_Position" && sets_color(context) {
        context.error("`gl_Position` belongs to vertex shaders").hint("a pixel's place is `gl_FragCoord`")
    } else if name == "attribute" && !is_declared && sets_color(context) {
        context.error("`attribute` belongs to vertex shaders").hint("an input of a fragment shader is a `uniform`")
    } else if (name == "attribute" && !is_declared) || name == "gl_Position" {
        context.error(VERTEX_SHADER).hint("paste the other shader of the pair: the one that sets a colour")
    } else if is_unknown && let Some(other) = texture_call_of_other_dialect(name) {
        return Some(replace(format!("this version of GLSL has no `{name}`: write `{other}`"), other));
    } else if context.says("already has a body") && name == "mainImage" {
        second_pass(context)
    } else if context.says("Recursion") {
        recursion(context)
    } else if context.says("entry point") && context.reported.at_end {
        missing_main(context)
    } else if name == "mainImage" && context.reported.at_end {
        let found = outline.tokens.iter().find(|token| token.text == name).map_or(span, |token| token.span());
        Diagnostic::error("Shadertoy's function must be `void mainImage(out vec4 fragColor, in vec2 fragCoord)`")
            .at(found)
    } else if context.says("No function definition") {
        let wanted = name.split('(').next().unwrap_or(name);
        let found = outline.tokens.iter().find(|token| token.text == wanted).map_or(span, |token| token.span());
        Diagnostic::error(format!("`{wanted}` is declared and used, but never defined"))
            .at(found)
            .hint("give it a body in braces")
    } else if is_unknown && name == "gl_FragColor" {
        let output = color_name(context);
        return Some(replace(
            format!("`gl_FragColor` belongs to WebGL 1: in this dialect, write to `{output}`"),
            output,
        ));
    } else if is_unknown && name == "fragColor" && context.is_webgl_1() {
        return Some(replace("in WebGL 1 the colour is called `gl_FragColor`".into(), "gl_FragColor"));
    } else if is_unknown && name == "fragCoord" {
        return Some(replace(
            "`fragCoord` exists only in Shadertoy's `mainImage`: write `gl_FragCoord.xy`".into(),
            "gl_FragCoord.xy",
        ));
    } else if name == "varying" && !is_declared && !context.says("nested scope") && !context.is_webgl_1() {
        return Some(replace("`varying` belongs to WebGL 1: in this dialect, write `in`".into(), "in"));
    } else if context.says("not supported for this version") && outline.word(context.index).starts_with('%') {
        let message = "WebGL 1 has no `%`";
        return Some(Diagnosis {
            fixes: numbers::as_mod(context, message),
            fallback: context.error(format!("{message}: write `mod(x, y)`")),
        });
    } else if name.contains("floating-point suffix") {
        let number = outline.text[span].trim_end_matches(['f', 'F']);
        return Some(replace(format!("WebGL 1 has no `f` after a number: write `{number}`"), number));
    } else if context.says("decimal point") {
        let number = format!("{}.0", outline.text[span].trim_end_matches(['f', 'F']));
        return Some(replace(format!("a float needs a point: write `{number}`"), &number));
    } else if name.starts_with(".length()") {
        context.error("a vector's length is a function in GLSL").hint("write `length(v)`, not `v.length()`")
    } else if is_unknown && matches!(name, "print" | "printf" | "println" | "console") {
        context
            .error("a shader cannot print")
            .hint("point at a pixel in the window, or run `shaderstep probe`, to see every value")
    } else if is_unknown
        && outline.tokens[outline.statement(context.index)]
            .windows(3)
            .any(|run| is_texture_call(run[0].text) && run[2].text == name)
    {
        let declaration = Edit::insert(directives::after_version(outline.text), format!("uniform sampler2D {name};\n"));
        proposal(format!("the sampler `{name}` is not declared: add `uniform sampler2D {name};`"), span, declaration)
    } else if name == "extraneous semicolon" {
        return Some(replace("this `;` is one too many: none follows a function's `}`".into(), ""));
    } else if (context.says("not supported for this version")
        || context.says("not supported with this profile")
        || context.says("required extension"))
        && !context.reported.is_swizzle()
        && !name.starts_with("non-constant")
    {
        let problem = context.error(format!("this dialect of GLSL does not have this: {name}"));
        if context.is_webgl_1() { problem.hint(NEWER_DIALECT) } else { problem.hint("keep to what WebGL 2 offers") }
    } else if context.says("Reserved word") && (is_declared || !matches!(name, "half" | "fixed" | "double")) {
        context.error(format!("`{name}` is reserved in this dialect of GLSL")).hint("if it is a name, choose another")
    } else if context.says("does not return a value") || context.says("must return a value") {
        let function = outline.functions.iter().rfind(|found| found.name.start <= span.start && name != "return");
        let problem = context.error("this function promises a value, and does not return one");
        problem.at(function.map_or(span, |found| found.name.span())).hint("end it with `return` and a value")
    } else if context.says("void function cannot return") {
        context.error("a `void` function returns nothing").hint("set the colour with `=`, or give the function a type")
    } else {
        return None;
    };
    Some(problem.into())
}

/// What this shader calls its output.
pub fn color_name<'a>(context: &ErrorContext<'a>) -> &'a str {
    let outline = context.outline;
    let is_output = |found: &&glsl::Declaration| outline.qualifier(found, "out").is_some() && found.ty.text == "vec4";
    let supplied = || if context.is_webgl_1() { "gl_FragColor" } else { "fragColor" };
    outline.declarations.iter().find(is_output).map_or_else(supplied, |found| found.name.text)
}

fn sets_color(context: &ErrorContext) -> bool {
    let is_color = |word| matches!(word, "gl_FragColor" | "mainImage") || inputs::OUTPUTS.contains(&word);
    context.outline.tokens.iter().any(|token| is_color(token.text))
}

fn is_texture_call(name: &str) -> bool {
    name == "tex2D" || (name.starts_with("tex") && glsl::builtins::find(name).is_some())
}

/// Explains recursion, which the linker reports as "a(f1; calling b(f1;".
fn recursion(context: &ErrorContext) -> Diagnostic {
    let outline = context.outline;
    let mut names = context.reported.subject.split(" calling ").map(|name| name.split('(').next().unwrap_or(name));
    let (caller, callee) = (names.next().unwrap_or(""), names.next().unwrap_or(""));
    let mut body = outline
        .functions
        .iter()
        .filter(|function| function.name.text == caller)
        .flat_map(|function| function.body.clone());
    let call =
        body.find(|&index| outline.word(index) == callee).map_or(context.span(), |index| outline.tokens[index].span());
    let through = if caller == callee { String::new() } else { format!(" through `{caller}`") };
    Diagnostic::error(format!("`{callee}` calls itself{through}, which a GPU cannot do: write it as a `for` loop"))
        .at(call)
}

fn missing_main(context: &ErrorContext) -> Diagnostic {
    let functions = &context.outline.functions;
    if let Some(other) =
        functions.iter().find(|function| matches!(function.name.text, "mainSound" | "mainCubemap" | "mainVR"))
    {
        return second_pass(context).at(other.name.span());
    }
    let misspelt = functions
        .iter()
        .find_map(|found| Some((found, crate::diagnostic::nearest(found.name.text, ["main", "mainImage"])?)));
    match misspelt {
        Some((found, meant)) => proposal(
            format!("the shader has no `{meant}`: is this meant to be it?"),
            found.name.span(),
            Edit::new(found.name.span(), meant),
        ),
        None => context
            .error("the shader has no `main` function, which is where it starts")
            .hint("add `void main() { ... }`, or Shadertoy's `mainImage`"),
    }
}
