//! What a shader's text says of other files, by the conventions of The Book of Shaders, glslViewer, GLSL Sandbox and
//! VS Code's Shader Toy.

use super::{Binding, Filter, Wrap, assets::is_unsupported_image, is_image};
use crate::{
    diagnostic::{Edit, Span},
    glsl::{self, Kind, Token},
};

/// An `#include` or `#iChannel` line, which is removed before compiling.
pub struct Directive<'a> {
    /// Without its line break.
    pub line: Span,
    pub kind: DirectiveKind<'a>,
    /// What stands in its quotes.
    pub value: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DirectiveKind<'a> {
    Include,
    /// `#iChannel0 "file://photo.png"`, with the sampler's name.
    Channel(&'a str),
    /// `#iChannel0::WrapMode "Repeat"`
    Sampling(&'a str),
}

/// Whether a text may be more than a plain shader.
pub fn may_be_project(text: &str) -> bool {
    ["sampler", "iChannel", "include", "backbuffer"].iter().any(|word| text.contains(word))
}

fn rest_of_line(text: &str, from: usize) -> Span {
    from..text[from..].find('\n').map_or(text.len(), |length| from + length)
}

pub fn find<'a>(text: &'a str) -> Vec<Directive<'a>> {
    let read = |token: Token<'a>| {
        let (word, rest) = (token.directive()?, rest_of_line(text, token.end()));
        let kind = match word {
            "include" => DirectiveKind::Include,
            "pragma" if text[rest.clone()].trim_start().starts_with("include") => DirectiveKind::Include,
            _ if !word.starts_with("iChannel") => return None,
            _ if text[rest.clone()].starts_with("::") => DirectiveKind::Sampling(word),
            _ => DirectiveKind::Channel(word),
        };
        let value = text[rest.clone()].split(['"', '\'', '<', '>', '“', '”']).nth(1).unwrap_or("");
        Some(Directive { line: token.start..rest.end, kind, value })
    };
    if text.contains("include") || text.contains("#iChannel") {
        glsl::tokens(text).filter_map(read).collect()
    } else {
        Vec::new()
    }
}

impl Directive<'_> {
    /// Applies a `Sampling` line.
    pub(super) fn adjust(&self, binding: &mut Binding) {
        match &*self.value.to_lowercase() {
            "nearest" => binding.filter = Some(Filter::Nearest),
            "linear" => binding.filter = Some(Filter::Linear),
            "clamp" => binding.wrap = Some(Wrap::Clamp),
            "repeat" => binding.wrap = Some(Wrap::Repeat),
            "mirror" => binding.wrap = Some(Wrap::Mirror),
            other if other.contains("mipmap") => binding.filter = Some(Filter::Mipmap),
            _ => {}
        }
    }
}

/// A sampler that a text declares, or one of Shadertoy's or the Sandbox's that it only uses.
pub struct SamplerUse<'a> {
    pub name: &'a str,
    pub span: Span,
    pub is_declared: bool,
    /// What a comment after its declaration names, if that is an image or a stock one.
    pub source: Option<&'a str>,
}

pub fn samplers(text: &str) -> Vec<SamplerUse<'_>> {
    let (tokens, mut found) =
        (Vec::from_iter(glsl::tokens(text).filter(|token| token.kind != Kind::Comment)), Vec::<SamplerUse>::new());
    // How much of `uniform ... samplerXX` has been seen in this statement.
    let (mut is_uniform, mut is_sampler) = (false, false);
    for token in tokens.iter().filter(|token| token.kind == Kind::Name || token.text == ";") {
        let is_supplied = matches!(token.text, "backbuffer" | "u_backbuffer") || is_channel(token.text);
        match token.text {
            ";" => (is_uniform, is_sampler) = (false, false),
            "uniform" => is_uniform = true,
            ty if !is_sampler && is_uniform && ty.starts_with("sampler") => is_sampler = true,
            name if is_sampler || (is_supplied && found.iter().all(|known| known.name != name)) => {
                let comment = text[rest_of_line(text, token.end())].split_once("//").map(|(_, comment)| comment.trim());
                let source = comment.and_then(named_source).filter(|_| is_sampler);
                found.retain(|known| known.name != name);
                found.push(SamplerUse { name, span: token.span(), is_declared: is_sampler, source });
            }
            _ => {}
        }
    }
    found
}

pub fn is_channel(name: &str) -> bool {
    name.strip_prefix("iChannel").is_some_and(|number| number.parse::<u8>().is_ok())
}

/// The image that a comment names, if any. glslCanvas's options after a `?` are ignored.
fn named_source(comment: &str) -> Option<&str> {
    let path = comment.split('?').next()?.trim_matches('"');
    (is_image(path) || is_unsupported_image(path) || path.starts_with("stock:")).then_some(path)
}

/// The edit that makes a sampler of the text read an image, or `stock:NAME`.
pub fn bind(text: &str, sampler: &str, source: &str) -> Edit {
    if let Some(declared) =
        samplers(text).into_iter().find(|found| found.name == sampler && found.is_declared && !is_channel(sampler))
    {
        let rest = rest_of_line(text, declared.span.end);
        let end = text[rest.clone()].find("//").map_or(rest.end, |at| rest.start + at);
        return Edit::new(text[..end].trim_end().len()..rest.end, format!(" // {source}"));
    }
    let line = format!("#{sampler} \"{}{source}\"", if source.starts_with("stock:") { "" } else { "file://" });
    match find(text).into_iter().find(|found| found.kind == DirectiveKind::Channel(sampler)) {
        Some(old) => Edit::new(old.line, line),
        None => Edit::insert(after_version(text), line + "\n"),
    }
}

/// Where a text goes on after its `#version` line, or its start.
pub fn after_version(text: &str) -> usize {
    let first = glsl::tokens(text).find(|token| token.kind != Kind::Comment);
    let version = first.filter(|token| token.directive() == Some("version"));
    version.map_or(0, |token| (rest_of_line(text, token.start).end + 1).min(text.len()))
}

/// The macros by which glslViewer and glslCanvas pick passes out of one text, in the order in which those are drawn.
pub(super) fn pass_macros(text: &str) -> Vec<&str> {
    let mut is_test = false;
    let tested = glsl::tokens(text).filter(|token| {
        is_test = token.directive().map_or(is_test && token.in_directive, |word| word.contains("if"));
        is_test
    });
    let rank = |name: &str| {
        Some((
            name.starts_with("DOUBLE_"),
            name.trim_start_matches("DOUBLE_").strip_prefix("BUFFER_")?.parse::<u32>().ok()?,
        ))
    };
    let mut found = Vec::from_iter(tested.map(|token| token.text).filter(|name| rank(name).is_some()));
    found.sort_by_key(|name| rank(name));
    found.dedup();
    // A text that defines such a macro itself means something else by it.
    found.retain(|name| !text.contains(&format!("define {name}")));
    found
}

/// The pass that a sampler reads by convention, such as `BUFFER_0` for `u_buffer0`.
pub(super) fn pass_of(sampler: &str) -> Option<String> {
    let numbered = |start: &str, pass: &str| sampler.strip_prefix(start).map(|number| format!("{pass}{number}"));
    match sampler {
        "backbuffer" | "u_backbuffer" => Some(super::IMAGE.into()),
        _ => numbered("u_buffer", "BUFFER_").or_else(|| numbered("u_doubleBuffer", "DOUBLE_BUFFER_")),
    }
}
