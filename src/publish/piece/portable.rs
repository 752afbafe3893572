//! Rewrites a shader of any dialect as self-contained GLSL ES 3.00, keeping its layout and comments.

use std::collections::{BTreeSet, HashMap};

use crate::{
    diagnostic::{Edit, Span},
    glsl::{self, Declaration, Kind, Scope, builtins, literal::Shape, scopes::Scopes},
    gpu::Settings,
    project::directives,
    shader::inputs::{self, Known, OUTPUTS, UNIFORMS, VARYINGS},
};

/// Names that WebGL 1 allows, and that are keywords or built-ins in WebGL 2.
const TAKEN_SINCE: &str = "round roundEven trunc inverse transpose determinant outerProduct sinh cosh tanh asinh acosh atanh modf isnan \
    isinf texture textureSize textureLod texelFetch sample smooth flat layout centroid case filter active common partition resource patch";
const SHADERTOY_INPUTS: [&str; 10] = [
    "iTime",
    "iResolution",
    "iMouse",
    "iFrame",
    "iTimeDelta",
    "iFrameRate",
    "iDate",
    "iSampleRate",
    "iChannelResolution",
    "iChannelTime",
];

#[derive(Clone, Copy)]
pub enum OutputDialect<'a> {
    WebGl,
    /// With the `iChannel` that each sampler becomes.
    Shadertoy {
        channels: &'a [(String, String)],
    },
}

pub enum UniformSource {
    Known(Known),
    Slider(Vec<f32>),
}

pub struct Uniform {
    pub name: String,
    pub shape: Shape,
    pub source: UniformSource,
}

pub struct Portable {
    pub code: String,
    /// The uniforms that the host must set, and the varyings that its vertex shader must fill with the canvas position.
    pub uniforms: Vec<Uniform>,
    pub varyings: Vec<String>,
}

struct Converter<'a> {
    scopes: Scopes<'a>,
    target: OutputDialect<'a>,
    edits: Vec<Edit>,
    renames: HashMap<&'a str, String>,
    /// What goes above the code, and what runs before its main function.
    head: String,
    prologue: Vec<String>,
    uniforms: Vec<Uniform>,
    varyings: Vec<String>,
}

fn constructor(shape: Shape, value: &[f32]) -> String {
    let numbers = Vec::from_iter(value.iter().map(|&number| shape.scalar.literal(number))).join(", ");
    if shape.width == 1 { numbers } else { format!("{shape}({numbers})") }
}

fn on_shadertoy(known: Known, shape: Shape) -> String {
    let (value, ty) = match known {
        Known::Time => ("iTime", "float"),
        Known::TimeDelta => ("iTimeDelta", "float"),
        Known::Frame => ("iFrame", "int"),
        Known::FrameRate => ("iFrameRate", "float"),
        Known::Date => ("iDate", "vec4"),
        Known::SampleRate => ("iSampleRate", "float"),
        Known::Resolution if shape.width == 2 => ("iResolution.xy", "vec2"),
        Known::Resolution => ("iResolution", "vec3"),
        Known::Pointer => ("iMouse.xy", "vec2"),
        Known::PointerShare => ("iMouse.xy / iResolution.xy", "vec2"),
        Known::Drag => ("iMouse", "vec4"),
    };
    let padding = ", 0".repeat(shape.width.saturating_sub(Shape::parse(ty).map_or(1, |own| own.width)));
    if shape.to_string() == ty { value.into() } else { format!("{shape}({value}{padding})") }
}

impl Portable {
    pub fn new(text: &str, sliders: &Settings, target: OutputDialect) -> Self {
        let (edits, renames, head, prologue, uniforms, varyings) = Default::default();
        let mut converter =
            Converter { scopes: Scopes::new(text), target, edits, renames, head, prologue, uniforms, varyings };
        converter.modernise();
        let color = converter.output();
        converter.supply();
        for found in converter.scopes.outline.declarations.clone().iter().filter(|found| found.scope == Scope::Global) {
            converter.global(found, sliders);
        }
        converter.finish(&color)
    }
}

impl<'a> Converter<'a> {
    fn is_shadertoy(&self) -> bool {
        matches!(self.target, OutputDialect::Shadertoy { .. })
    }

    fn has_main(&self) -> bool {
        self.scopes.outline.functions.iter().any(|function| function.name.text == "main")
    }

    fn free_name(&self, wanted: &str) -> String {
        let is_free = |name: &String| glsl::tokens(self.scopes.outline.text).all(|token| token.text != *name);
        (1..)
            .map(|nth| if nth == 1 { wanted.into() } else { format!("{wanted}{nth}") })
            .find(is_free)
            .unwrap_or_default()
    }

    /// Whether a name is used somewhere with no declaration of it in scope.
    fn is_supplied(&self, name: &str) -> bool {
        let (text, outline) = (self.scopes.outline.text, &self.scopes.outline);
        let mut uses = glsl::tokens(text).filter(|token| token.text == name && !text[..token.start].ends_with('.'));
        outline.global(name).is_none() && uses.any(|token| self.scopes.lookup(name, token.start).is_none())
    }

    fn remove_line(&mut self, span: Span) {
        let rest = &self.scopes.outline.text[span.end..];
        let line =
            rest.split_inclusive('\n').next().filter(|line| line.trim().is_empty() || line.trim().starts_with("//"));
        self.edits.push(Edit::new(span.start..span.end + line.map_or(0, str::len), ""));
    }

    /// The directives, precisions and names that differ between versions.
    fn modernise(&mut self) {
        let text = self.scopes.outline.text;
        let is_old = !text.contains("#version 3") && !text.contains("#version 4") && self.has_main();
        for token in glsl::tokens(text) {
            let sampling =
                ["texture2D", "textureCube", "texture3D"].iter().find_map(|old| token.text.strip_prefix(old));
            let new = match token.text {
                _ if matches!(token.directive(), Some("version" | "extension")) => {
                    self.remove_line(token.start..token.start + text[token.start..].lines().next().map_or(0, str::len));
                    continue;
                }
                _ if token.kind != Kind::Name => continue,
                "mediump" | "lowp" => "highp".into(),
                name if self.scopes.named(name).next().is_some() => {
                    match is_old && TAKEN_SINCE.split(' ').any(|word| word == name) {
                        true => self.free_name(&format!("{name}_")),
                        false => continue,
                    }
                }
                _ => match sampling {
                    Some(way) => format!("texture{}", way.trim_end_matches("EXT")),
                    None => continue,
                },
            };
            self.renames.insert(token.text, new);
        }
        let outline = &self.scopes.outline;
        for index in
            (0..outline.tokens.len()).filter(|&index| outline.word(index) == "layout" && outline.word(index + 1) == "(")
        {
            let end = glsl::closing(&outline.tokens, index + 1).and_then(|close| outline.tokens.get(close + 1));
            self.edits.extend(end.map(|end| Edit::new(outline.tokens[index].start..end.start, "")));
        }
    }

    /// The name of the colour output. It is declared here if the text does not declare it.
    fn output(&mut self) -> String {
        let outline = &self.scopes.outline;
        if let Some(own) = outline
            .declarations
            .iter()
            .find(|found| found.scope == Scope::Global && outline.qualifier(found, "out").is_some())
        {
            return own.name.text.into();
        }
        let supplied = OUTPUTS.into_iter().find(|name| self.has_main() && self.is_supplied(name));
        let name = supplied.map_or_else(|| self.free_name("outColor"), Into::into);
        self.renames.insert("gl_FragColor", name.clone());
        for run in outline.tokens.windows(4).filter(|run| run[0].text == "gl_FragData") {
            self.edits.push(Edit::new(run[0].start..run[3].end(), &name));
        }
        if self.has_main() || !self.is_shadertoy() {
            self.head += &format!("{}vec4 {name};\n", if self.is_shadertoy() { "" } else { "out " });
        }
        name
    }

    /// Declares the well-known inputs that the text only uses.
    fn supply(&mut self) {
        let (text, is_shadertoy) = (self.scopes.outline.text, self.is_shadertoy());
        for (name, ty, known) in UNIFORMS {
            if let Some(shape) = Shape::parse(ty)
                .filter(|_| self.is_supplied(name) && !(is_shadertoy && SHADERTOY_INPUTS.contains(&name)))
            {
                self.head += &format!("{}{ty} {name};\n", if is_shadertoy { "" } else { "uniform " });
                self.input(name, shape, UniformSource::Known(known));
            }
        }
        for name in Vec::from_iter(VARYINGS.into_iter().filter(|name| self.is_supplied(name))) {
            self.head += &format!("{}vec2 {name};\n", if is_shadertoy { "" } else { "in " });
            self.varying(name);
        }
        if is_shadertoy {
            return;
        }
        let samplers = directives::samplers(text);
        for name in
            BTreeSet::from_iter(samplers.iter().map(|sampler| sampler.name).filter(|name| self.is_supplied(name)))
        {
            self.head += &format!("uniform sampler2D {name};\n");
        }
        if self.is_supplied("iChannelResolution") {
            self.head += "vec3 iChannelResolution[4];\n";
            let indices = samplers.iter().filter_map(|sampler| sampler.name.strip_prefix("iChannel"));
            self.prologue.extend(
                indices
                    .map(|index| format!("iChannelResolution[{index}] = vec3(textureSize(iChannel{index}, 0), 1.0);")),
            );
        }
        if self.is_supplied("iChannelTime") {
            self.head += "uniform float channelTime;\n#define iChannelTime vec4(channelTime)\n";
            self.input(
                "channelTime",
                Shape { scalar: glsl::literal::Scalar::Float, width: 1 },
                UniformSource::Known(Known::Time),
            );
        }
    }

    fn input(&mut self, name: &str, shape: Shape, source: UniformSource) {
        match source {
            UniformSource::Known(known) if self.is_shadertoy() => {
                self.prologue.push(format!("{name} = {};", on_shadertoy(known, shape)))
            }
            source => self.uniforms.push(Uniform { name: name.into(), shape, source }),
        }
    }

    fn varying(&mut self, name: &str) {
        match self.is_shadertoy() {
            true => self.prologue.push(format!("{name} = gl_FragCoord.xy / iResolution.xy;")),
            false => self.varyings.push(name.into()),
        }
    }

    fn drop_qualifier(&mut self, word: glsl::Token) {
        let next = self.scopes.outline.tokens[self.scopes.outline.index_at(word.end())].start;
        self.edits.push(Edit::new(word.start..next, ""));
    }

    fn global(&mut self, found: &Declaration<'a>, sliders: &Settings) {
        let outline = &self.scopes.outline;
        let qualifier = ["uniform", "varying", "in", "out"].into_iter().find_map(|word| outline.qualifier(found, word));
        match qualifier {
            Some(word) if word.text == "uniform" && found.initializer.is_empty() => self.uniform(found, word, sliders),
            Some(word) => {
                let is_place = matches!(word.text, "varying" | "in") && found.ty.text == "vec2";
                if is_place {
                    self.varying(found.name.text);
                    self.renames.insert("varying", "in".into());
                }
                if self.is_shadertoy() || !(is_place || word.text == "out") {
                    self.drop_qualifier(word);
                }
            }
            None => self.defer_value(found),
        }
    }

    fn uniform(&mut self, found: &Declaration<'a>, word: glsl::Token, sliders: &Settings) {
        let (name, shape) = (found.name.text, Shape::parse(found.ty.text).filter(|_| !found.is_array));
        let statement = self.scopes.outline.statement(found.qualifiers.start);
        let whole =
            self.scopes.outline.bytes(&(statement.start..(statement.end + 1).min(self.scopes.outline.tokens.len())));
        let channel = |name: &str| match self.target {
            OutputDialect::Shadertoy { channels } => {
                channels.iter().find(|own| own.0 == name).map_or("iChannel3", |own| &own.1).to_owned()
            }
            OutputDialect::WebGl => name.into(),
        };
        let sized = inputs::sized_sampler(name)
            .filter(|sampler| self.scopes.outline.global(sampler).is_some() || directives::is_channel(sampler));
        if let Some((sampler, shape)) = sized.zip(shape).filter(|_| Known::of(name).is_none()) {
            self.prologue.push(format!("{name} = {shape}(vec4(textureSize({}, 0), 1.0, 0.0));", channel(&sampler)));
            return self.drop_qualifier(word);
        }
        if self.is_shadertoy() && found.ty.text.starts_with("sampler") {
            let new = if directives::is_channel(name) { name.into() } else { channel(name) };
            self.renames.insert(name, new);
            return self.remove_line(whole);
        }
        let mut own = name.to_owned();
        if self.is_shadertoy() {
            if SHADERTOY_INPUTS.contains(&name) {
                own = self.free_name(&format!("{name}_"));
                self.renames.insert(name, own.clone());
            }
            self.drop_qualifier(word);
        }
        match (shape, sliders.get(name), Known::of(name)) {
            (Some(shape), Some(value), _) if self.is_shadertoy() => {
                self.edits.push(Edit::insert(found.name.end(), format!(" = {}", constructor(shape, value))))
            }
            (Some(shape), Some(value), _) => self.input(&own, shape, UniformSource::Slider(value.clone())),
            (Some(shape), None, Some(known)) => self.input(&own, shape, UniformSource::Known(known)),
            _ => {}
        }
    }

    /// WebGL 2 allows only constant initializers for globals, so any other is moved to the start of the main function.
    fn defer_value(&mut self, found: &Declaration) {
        let outline = &self.scopes.outline;
        let is_constant = |index: usize| {
            let name = outline.word(index);
            outline.tokens[index].kind != Kind::Name
                || outline.word_before(index) == "."
                || glsl::is_type(name)
                || glsl::is_keyword(name)
                || builtins::find(name).is_some_and(builtins::Builtin::is_function)
                || outline.global(name).is_some_and(|other| outline.qualifier(other, "const").is_some())
        };
        if self.has_main() && outline.qualifier(found, "const").is_none() && !found.initializer.clone().all(is_constant)
        {
            let value = outline.bytes(&found.initializer);
            self.prologue
                .push(self.renamed(&format!("{} = {};", found.name.text, &outline.text[value.clone()]), Vec::new()));
            self.edits.push(Edit::new(outline.tokens[found.initializer.start - 2].end()..value.end, ""));
        }
    }

    fn renamed(&self, text: &str, mut edits: Vec<Edit>) -> String {
        let rename = |token: glsl::Token| Some(Edit::new(token.span(), self.renames.get(token.text)?));
        let is_covered = |new: &Edit| edits.iter().any(|edit| edit.span.contains(&new.span.start));
        let renames = Vec::from_iter(glsl::tokens(text).filter_map(rename).filter(|new| !is_covered(new)));
        edits.extend(renames);
        Edit::apply_all(text, edits)
    }

    fn finish(mut self, color: &str) -> Portable {
        let (has_main, is_shadertoy) = (self.has_main(), self.is_shadertoy());
        let (entry, inner) = (if has_main { "main" } else { "mainImage" }, self.free_name("draw"));
        let is_wrapped = has_main == is_shadertoy || !self.prologue.is_empty();
        if is_wrapped && (has_main || is_shadertoy) {
            self.renames.insert(entry, inner.clone());
            self.renames.extend(has_main.then(|| ("mainImage", self.free_name("drawImage"))));
        }
        let steps = String::from_iter(self.prologue.iter().map(|line| format!("    {line}\n")));
        let (result, place) = (self.free_name("result"), self.free_name("place"));
        let image = format!("void mainImage(out vec4 {result}, in vec2 {place}) {{\n{steps}");
        let tail = match (is_shadertoy, has_main) {
            _ if !is_wrapped => String::new(),
            (true, true) => format!("\n{image}    {inner}();\n    {result} = {color};\n}}\n"),
            (true, false) => format!("\n{image}    {inner}({result}, {place});\n}}\n"),
            (false, true) => format!("\nvoid main() {{\n{steps}    {inner}();\n}}\n"),
            (false, false) => format!("\nvoid main() {{\n{steps}    mainImage({color}, gl_FragCoord.xy);\n}}\n"),
        };
        let text = self.scopes.outline.text;
        let is_asked = !is_shadertoy && text.contains("HW_PERFORMANCE") && !text.contains("define HW_PERFORMANCE");
        let version = if is_shadertoy { "" } else { "#version 300 es\nprecision highp float;\nprecision highp int;\n" };
        let head = [version, if is_asked { "#define HW_PERFORMANCE 1\n" } else { "" }, &self.head].concat();
        let edits = std::mem::take(&mut self.edits);
        let code = format!("{head}\n{}\n{tail}", self.renamed(text, edits).trim_matches('\n'));
        Portable { code: code.trim_start().into(), uniforms: self.uniforms, varyings: self.varyings }
    }
}
