//! A block of code in an article, and what it looks like: a whole shader, a diff, or neither.

use crate::{
    diagnostic::{Span, line_of},
    glsl::{self, Kind, Outline},
    publish::prose::KEEP_IN_PROSE,
};

pub struct Fence {
    /// The words after the opening fence, in lower case. `None` for a block that is only indented.
    pub info: Option<String>,
    pub content: String,
    /// Where each line of the content starts in the article.
    pub line_starts: Vec<usize>,
}

pub fn is_vertex_shader(code: &str) -> bool {
    glsl::code_tokens(code).iter().any(|token| token.text == "gl_Position")
}

/// Whether a text has the outline of a fragment shader. Only the compiler can tell whether it lacks a part.
pub fn looks_whole(code: &str) -> bool {
    let outline = Outline::new(code);
    let has_function = |name| outline.functions.iter().any(|function| function.name.text == name);
    let has_color = outline.tokens.iter().any(|token| matches!(token.text, "vec4" | "gl_FragColor" | "gl_FragData"));
    let is_foreign =
        |token: &glsl::Token| token.kind == Kind::Stray && matches!(token.text, "\"" | "'" | "`" | "@" | "…");
    let is_gap = |token: glsl::Token| {
        token.kind == Kind::Comment
            && matches!(token.text.trim_matches(['/', '*', ' ', '[', ']', '(', ')']), "..." | "…")
    };
    (has_function("mainImage") || has_function("main"))
        && has_color
        && !outline.tokens.iter().any(is_foreign)
        && !outline.tokens.windows(2).any(|pair| pair[0].text == "." && pair[1].text == ".")
        && !glsl::tokens(code).any(is_gap)
        && outline.functions.iter().all(|function| function.body.len() > 2)
        && !is_vertex_shader(code)
}

impl Fence {
    fn says(&self, wanted: &[&str]) -> bool {
        self.info.iter().flat_map(|info| info.split(|c: char| !c.is_alphanumeric())).any(|word| wanted.contains(&word))
    }

    pub fn is_kept_in_prose(&self) -> bool {
        self.says(&[KEEP_IN_PROSE])
    }

    pub fn is_called_diff(&self) -> bool {
        self.says(&["diff", "patch", "udiff"])
    }

    /// Whether it looks like a diff although it is labelled as GLSL or not at all, as is common in articles.
    pub fn has_signed_lines(&self) -> bool {
        let is_signed = |line: &str| {
            line.starts_with(['+', '-'])
                && !line.starts_with("++")
                && !line.starts_with("--")
                && line.contains([';', '{', '}', '#'])
        };
        let is_glsl = self.info.as_deref() == Some("") || self.says(&["glsl", "c", "cpp", "frag", "shader", "text"]);
        is_glsl && self.content.lines().any(is_signed)
    }

    /// The diff's context and added lines without their signs: the new shader, if the diff shows all of it.
    pub fn new_side(&self) -> String {
        let body = self
            .content
            .split_once("\n@@")
            .and_then(|(_, rest)| rest.split_once('\n'))
            .map_or(&*self.content, |found| found.1);
        let lines = || body.lines().filter(|line| !line.starts_with('-'));
        let unsigned = |line| str::strip_prefix(line, ['+', ' ']).unwrap_or(line);
        let has_gutter = lines().map(unsigned).all(|line| line.is_empty() || line.starts_with(' '));
        lines().map(unsigned).flat_map(|line| [&line[usize::from(has_gutter && !line.is_empty())..], "\n"]).collect()
    }

    pub fn only_adds(&self) -> bool {
        self.content.lines().all(|line| line.trim().is_empty() || line.starts_with('+'))
    }

    /// Where a line of the content, from 0, stands in the article.
    pub fn line_span(&self, line: usize) -> Span {
        let start = self.line_starts.get(line).or(self.line_starts.last()).copied().unwrap_or(0);
        let text = self.content.lines().nth(line).unwrap_or("");
        start + text.len() - text.trim_start().len()
            ..start + text.trim_end().len().max(text.len() - text.trim_start().len())
    }

    /// The line of the article that holds a place in the content.
    pub fn place_of(&self, span: Option<&Span>) -> Span {
        self.line_span(span.map_or(0, |span| line_of(&self.content, span.start) - 1))
    }
}
