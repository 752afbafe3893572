//! Reads a shader's dialect from its code, and supplies the lines that articles leave out.
//! The learner's text keeps its line numbers throughout.

use std::collections::{BTreeSet, HashSet};

use super::{
    PREFIX, RENAMED,
    compatibility::{self, EMPTY},
    inputs::{CHANNEL_ARRAYS, CUBE_FACE, OUTPUTS, UNIFORMS, VARYINGS},
    limits, remainder,
};
use crate::{
    diagnostic::{Diagnostic, Edit, line_of, line_span},
    glsl::{self, Kind, Outline, Scope, Token},
    native::glslang::{self, Log},
    project::{directives::is_channel, limits::CUBE_SIDE},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    WebGl1,
    WebGl2,
    Desktop,
    Shadertoy,
}

/// Why a text was refused before it was parsed.
pub enum PreprocessError {
    Plain(Diagnostic),
    Compiler(Log),
}

/// The learner's text after preprocessing.
pub struct Expansion {
    pub text: String,
    /// For each of its code tokens, the index of the learner's token that it came from. For a macro's output, that is
    /// the last token of the macro call.
    pub origins: Vec<usize>,
}

/// What goes around the learner's text.
pub struct Wrapping {
    pub dialect: Dialect,
    version: String,
    declarations: String,
    /// The learner's text with unusual whitespace replaced. Byte offsets are unchanged.
    body: String,
    compatibility_edits: Vec<Edit>,
    /// Whether a global's initializer is a constant expression that glslang cannot fold.
    computes_globals: bool,
    /// The line on which `mainImage` is defined as a macro, as the shortest shaders have it.
    image_macro: Option<usize>,
}

impl Wrapping {
    pub fn new(text: &str) -> Result<Self, PreprocessError> {
        let all: Vec<_> = glsl::tokens(text).filter(|token| token.kind != Kind::Comment).collect();
        let stated = stated_version(&all).map_err(PreprocessError::Plain)?;
        let mut wrapping = Self::bare(text, stated.as_deref(), detect(text, stated.as_deref()), &all);

        // Only the expanded text tells what is really declared and used.
        let has_macros = all.iter().any(needs_preprocessor);
        let mut expanded = if has_macros { wrapping.expanded("")? } else { wrapping.body.clone() };
        if has_macros && expanded.len() <= limits::EXPANDED_BYTES {
            // A `main` or an `out` can stand in an `#if` that is off, or come out of a macro.
            let dialect = detect(&expanded, stated.as_deref());
            let has_main = glsl::tokens(&expanded).any(|token| token.text == "main");
            let was_shadertoy = wrapping.dialect == Dialect::Shadertoy;
            if dialect != wrapping.dialect && (has_main || !was_shadertoy) {
                wrapping = Self::bare(text, stated.as_deref(), dialect, &all);
                expanded = wrapping.expanded("")?;
            }
            if wrapping.image_macro.is_some() {
                expanded = wrapping.expanded(&wrapping.main())?;
            }
        }
        limits::check_expansion(&expanded).map_err(PreprocessError::Plain)?;
        let outline = Outline::new(&expanded);
        limits::check_tokens(&outline.tokens).map_err(|mut problem| {
            problem.span = problem.span.take().map(|span| line_span(text, line_of(&expanded, span.start)));
            PreprocessError::Plain(problem)
        })?;
        if let Some(word) = all.iter().find(|token| matches!(token.text, "origin_upper_left" | "pixel_center_integer"))
        {
            let problem = Diagnostic::error(format!("`{}` is not supported", word.text)).at(word.span());
            return Err(PreprocessError::Plain(problem.hint("`gl_FragCoord` is (0.5, 0.5) in the bottom left pixel")));
        }
        wrapping.declarations = wrapping.supplied(&outline);
        wrapping.compatibility_edits.extend(compatibility::unknown_swizzles(&outline, &all));
        wrapping.compatibility_edits.extend(remainder::of_constants(&wrapping.body));
        if let Some(edits) = compatibility::unfolded_constants(&Outline::new(&wrapping.body)) {
            wrapping.compatibility_edits.extend(edits);
            wrapping.computes_globals = true;
        }
        Ok(wrapping)
    }

    /// A wrapping that declares nothing yet.
    fn bare(text: &str, stated: Option<&str>, dialect: Dialect, tokens: &[Token]) -> Self {
        let version = stated.unwrap_or(if dialect == Dialect::WebGl1 { "100" } else { "300 es" }).into();
        let body = compatibility::spaces(text, dialect);
        let compatibility_edits =
            [compatibility::empty_arguments(&body), compatibility::touching_bodies(tokens)].concat();
        let defines_image = |pair: &&[Token]| pair[0].directive() == Some("define") && pair[1].text == "mainImage";
        let image_macro = tokens.windows(2).find(defines_image).map(|pair| line_of(text, pair[1].start));
        Self {
            dialect,
            version,
            declarations: String::new(),
            body,
            compatibility_edits,
            computes_globals: false,
            image_macro,
        }
    }

    fn expanded(&self, main: &str) -> Result<String, PreprocessError> {
        preprocessed(&self.join(Vec::new(), "", main)).map_err(PreprocessError::Compiler)
    }

    /// `None` for a text that the preprocessor leaves as it is.
    pub fn expansion(&self) -> Option<Expansion> {
        if !glsl::tokens(&self.body).any(|token| needs_preprocessor(&token) || token.text.starts_with("__")) {
            return None;
        }
        // The preprocessor preserves line numbers but not columns, so put each token on its own line to track it.
        let tokens = glsl::code_tokens(&self.body);
        let mut edits: Vec<_> = tokens.iter().map(|token| Edit::insert(token.start, "\n")).collect();
        // Apply only the insertions. The replacements, such as a blanked `const`, would mislead the lints.
        edits.extend(self.compatibility_edits.iter().filter(|edit| edit.span.is_empty()).cloned());
        let spread = Edit::apply_all(&self.body, edits);
        let text = preprocessed(&format!("{}{}{spread}\n", self.head(""), self.first_line())).unwrap_or_default();
        let lines: Vec<_> =
            token_lines(&self.body, &tokens).enumerate().map(|(index, line)| line + index + 1).collect();
        let origin = |line| lines.partition_point(|&own| own <= line).saturating_sub(1);
        let origins = token_lines(&text, &glsl::code_tokens(&text)).map(origin).collect();
        Some(Expansion { text, origins })
    }

    fn is_old(&self) -> bool {
        matches!(self.version.as_str(), "100" | "110" | "120")
    }

    pub fn has_uint(&self) -> bool {
        !self.is_old()
    }

    /// Declarations of the well-known inputs and outputs that the shader uses and does not declare.
    fn supplied(&self, outline: &Outline) -> String {
        let mut missing: HashSet<_> = outline.tokens.iter().map(|token| token.text).collect();
        let globals = || outline.declarations.iter().filter(|found| found.scope == Scope::Global);
        for name in globals().map(|found| found.name.text).chain(outline.functions.iter().map(|found| found.name.text))
        {
            missing.remove(name);
        }
        let declared: HashSet<_> = outline.declarations.iter().map(|found| found.name.start).collect();
        // A name needs supplying only if some use of it has no local declaration in scope.
        let is_used = |name: &str| {
            let unbound = |(index, token): (usize, &Token)| {
                token.text == name
                    && outline.word_before(index) != "."
                    && !declared.contains(&token.start)
                    && outline.declaration_of(index).is_none_or(|found| found.initializer.contains(&index))
            };
            missing.contains(name) && outline.tokens.iter().enumerate().any(unbound)
        };
        let mut lines = String::new();
        // glslang refuses these names where browsers do not.
        let free =
            if self.version == "100" { &["active", "case", "common", "filter", "partition"][..] } else { &["shared"] };
        for name in free.iter().filter(|name| self.dialect != Dialect::Desktop && outline.declares(name)) {
            lines += &format!("#define {name} {name}{RENAMED}\n");
        }
        // In these versions glslang declares the old sampling functions but aborts on a call to one, so map them to the
        // new ones.
        if self.dialect == Dialect::Desktop && ("150".."420").contains(&self.version.as_str()) {
            let is_left = |name: &&&str| !self.body.contains(&format!("define {name}"));
            lines.extend(BTreeSet::from_iter(
                missing.iter().filter(is_left).filter_map(|name| modern_sampling(name, outline)),
            ));
        }
        for (name, ty, _) in UNIFORMS.iter().filter(|known| is_used(known.0)) {
            lines += &format!("uniform {ty} {name};\n");
        }
        let is_sampler = |name: &&&str| is_channel(name) || matches!(**name, "backbuffer" | "u_backbuffer");
        for name in BTreeSet::from_iter(missing.iter().filter(is_sampler)).into_iter().filter(|name| is_used(name)) {
            lines += &format!("uniform sampler2D {name};\n");
        }
        for (name, ty) in CHANNEL_ARRAYS.iter().filter(|known| is_used(known.0)) {
            lines += &format!("uniform {ty} {name}[4];\n");
        }
        for name in VARYINGS.iter().filter(|name| is_used(name)) {
            lines += &format!("{} vec2 {name};\n", if self.is_old() { "varying" } else { "in" });
        }
        let has_output = globals().any(|found| outline.qualifier(found, "out").is_some());
        if self.dialect == Dialect::Shadertoy {
            lines += &format!("out vec4 {PREFIX}color;\n");
        } else if let Some(name) = OUTPUTS.iter().find(|name| !has_output && !self.is_old() && is_used(name)) {
            lines += &format!("out vec4 {name};\n");
        }
        lines
    }

    /// The text for glslang. `edits` must keep the lines; `prelude` goes before the learner's code.
    pub fn assemble(&self, edits: Vec<Edit>, prelude: &str) -> String {
        self.join(edits, prelude, &self.main())
    }

    /// What goes after the learner's code.
    fn main(&self) -> String {
        if self.dialect != Dialect::Shadertoy {
            return String::new();
        }
        if self.body.contains(CUBE_FACE) {
            // The faces lie as in OpenGL: +x, -x, +y, -y, +z, -z.
            return format!(
                "void main() {{ vec2 p = gl_FragCoord.xy / {CUBE_SIDE}.0 * 2.0 - 1.0; int face = int({CUBE_FACE}); \
                 float side = face % 2 == 0 ? 1.0 : -1.0; vec3 direction = face < 2 ? vec3(side, -p.y, -side * p.x) \
                 : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side); \
                 mainCubemap({PREFIX}color, gl_FragCoord.xy, vec3(0.0), normalize(direction)); }}\n"
            );
        }
        let line = self.image_macro.map_or_else(String::new, |line| format!("#line {line}\n"));
        format!("{line}void main() {{ mainImage({PREFIX}color, gl_FragCoord.xy); }}\n")
    }

    fn join(&self, mut edits: Vec<Edit>, prelude: &str, main: &str) -> String {
        edits.extend(self.compatibility_edits.iter().cloned());
        let (head, body) = (self.head(prelude), Edit::apply_all(&self.body, edits));
        format!("{head}{}{prelude}{}{body}\n\n{main}", self.declarations, self.first_line())
    }

    fn first_line(&self) -> &'static str {
        // Before GLSL 330, `#line` numbers its own line and not the next.
        if self.dialect != Dialect::Desktop || self.version.as_str() >= "330" { "#line 1\n" } else { "#line 0\n" }
    }

    fn head(&self, prelude: &str) -> String {
        let mut head = format!("#version {}\n#define {EMPTY}\n{}\n", self.version, remainder::definition());
        // Browsers let a WebGL 1 global be initialised from a uniform. Sliders become uniforms, so they need that in
        // every dialect.
        if self.dialect != Dialect::Desktop
            && (self.dialect == Dialect::WebGl1 || self.computes_globals || !prelude.is_empty())
        {
            head += "#extension GL_EXT_shader_non_constant_global_initializers : enable\n";
        }
        match self.dialect {
            Dialect::WebGl1 => {
                head +=
                    "#extension GL_OES_standard_derivatives : enable\n#extension GL_EXT_shader_texture_lod : enable\n"
            }
            Dialect::Shadertoy if !self.body.contains("define HW_PERFORMANCE") => head += "#define HW_PERFORMANCE 1\n",
            _ => {}
        }
        if self.dialect != Dialect::Desktop {
            head += "precision highp float;\nprecision highp int;\n";
            head += if self.is_old() { "" } else { "precision highp sampler3D;\n" };
        }
        head
    }
}

/// A macro that turns such a name as `texture2DLod` into `textureLod`.
fn modern_sampling(old: &str, outline: &Outline) -> Option<String> {
    let way = ["1D", "2D", "3D", "Cube"].iter().find_map(|kind| old.strip_prefix("texture")?.strip_prefix(kind))?;
    // Older code often calls its sampler `texture`, which hides that function.
    if old == "texture2D" && outline.declares("texture") {
        return Some("#define texture2D(image, at) textureOffset(image, at, ivec2(0))\n".into());
    }
    matches!(way, "" | "Lod" | "Proj" | "ProjLod").then(|| format!("#define {old} texture{way}\n"))
}

fn needs_preprocessor(token: &Token) -> bool {
    matches!(token.directive(), Some("define" | "if" | "ifdef" | "ifndef"))
}

/// What the preprocessor makes of the text after our `#line`.
fn preprocessed(text: &str) -> Result<String, Log> {
    let whole = glslang::preprocess(text)?;
    let start = whole.find("#line ").and_then(|at| Some(at + whole[at..].find('\n')? + 1));
    Ok(whole[start.unwrap_or(0)..].to_owned())
}

/// The line, from 0, of each of a text's tokens.
fn token_lines(text: &str, tokens: &[Token]) -> impl Iterator<Item = usize> {
    tokens.iter().scan((0, 0), |(line, done), token| {
        *line += text[std::mem::replace(done, token.start)..token.start].matches('\n').count();
        Some(*line)
    })
}

fn stated_version(tokens: &[Token]) -> Result<Option<String>, Diagnostic> {
    let Some(at) = tokens.iter().position(|token| token.directive() == Some("version")) else { return Ok(None) };
    let rest = tokens[at + 1..].iter().take_while(|token| token.in_directive && token.kind != Kind::Directive);
    let span = tokens[at].start..rest.clone().last().unwrap_or(&tokens[at]).end();
    let version = rest.map(|token| token.text).collect::<Vec<_>>().join(" ");
    let (number, profile) = version.split_once(' ').unwrap_or((&version, ""));
    let is_known = match number {
        "100" | "110" | "120" | "130" | "140" => profile.is_empty(),
        "300" | "310" | "320" => profile == "es",
        "150" | "330" | "400" | "410" | "420" | "430" | "440" | "450" | "460" => matches!(profile, "" | "core"),
        _ => false,
    };
    if !is_known {
        let problem =
            Diagnostic::error(format!("there is no GLSL version `{version}` here: WebGL 2 is `#version 300 es`"));
        return Err(problem.at(span.clone()).fixed_by(Some(Edit::new(span, "#version 300 es"))));
    }
    if at > 0 {
        let problem = Diagnostic::error("`#version` must be the first line of code").at(span);
        return Err(problem.hint("move it to the top: only comments and blank lines may stand above it"));
    }
    Ok(Some(version))
}

fn detect(text: &str, version: Option<&str>) -> Dialect {
    let (outline, words) = (Outline::new(text), glsl::tokens(text).map(|token| token.text).collect::<HashSet<_>>());
    let has_main = outline.functions.iter().any(|function| function.name.text == "main");
    let is_new_style = |found: &glsl::Declaration| {
        found.scope == Scope::Global && ["in", "out"].iter().any(|word| outline.qualifier(found, word).is_some())
    };
    let has_old_marks = ["gl_FragColor", "gl_FragData", "varying"].iter().any(|word| words.contains(word));
    match version {
        None | Some("300 es") if (words.contains("mainImage") || words.contains(CUBE_FACE)) && !has_main => {
            Dialect::Shadertoy
        }
        Some("100") => Dialect::WebGl1,
        Some(version) if version.ends_with("es") => Dialect::WebGl2,
        Some(_) => Dialect::Desktop,
        // Code that picks its header by `__VERSION__` has both kinds of marks, and works as either.
        None if has_old_marks && (words.contains("__VERSION__") || !outline.declarations.iter().any(is_new_style)) => {
            Dialect::WebGl1
        }
        None => Dialect::WebGl2,
    }
}
