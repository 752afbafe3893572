//! Follows a shader's parts to all the files that they name, and binds each sampler.

use std::{collections::BTreeMap, sync::Arc};

use indexmap::IndexMap;

use super::{
    Assets, Binding, Bindings, Blob, COMMON, CUBE, Channel, Dimension, Feed, File, Filter, IMAGE, Output, Part, Pass,
    Project, Stock, Wrap,
    assets::{MEDIA, beside},
    directives::{self, DirectiveKind},
    is_called, is_image, limits,
};
use crate::{
    diagnostic::{Diagnostic, Span, deduplicate},
    files,
};

/// No more includes are followed after so many errors.
const MAX_ERRORS: usize = 100;

/// A binding, and where it is written.
struct BindingRequest {
    binding: Binding,
    file: usize,
    span: Option<Span>,
    /// Whether it comes from a comment after the sampler, in which case The Book of Shaders' defaults apply.
    is_comment: bool,
}

struct Resolver<'a> {
    parts: &'a [Part],
    edited: &'a BTreeMap<String, Arc<str>>,
    assets: &'a Assets,
    project: Project,
    /// The stack of files whose includes are being followed, for detecting cycles.
    open: Vec<usize>,
    /// The passes that are bound so far, in post-order: each after the pass files that it reads.
    order: Vec<usize>,
}

impl Project {
    /// The image comes first in `parts`. `edited` has texts that take the place of those files' own.
    /// `None` for a plain shader.
    pub fn resolve(parts: &[Part], edited: &BTreeMap<String, Arc<str>>, assets: &Assets) -> Option<Self> {
        let image = edited.get(IMAGE).unwrap_or(&parts[0].code);
        if parts.len() == 1 && parts[0].channels.is_empty() && !directives::may_be_project(image) {
            return None;
        }
        let mut resolver =
            Resolver { parts, edited, assets, project: Self::default(), open: Vec::new(), order: Vec::new() };
        resolver.add_parts();
        Some(resolver.finish())
    }

    /// Reads into `assets` every file that the parts name, and those that these name in turn.
    pub fn gather(parts: &[Part], assets: &mut Assets) -> Option<Self> {
        let (mut text_bytes, mut image_bytes) = (0, 0);
        loop {
            let project = Self::resolve(parts, &BTreeMap::new(), assets)?;
            if project.wanted.is_empty() {
                return Some(project);
            }
            for name in project.wanted {
                let (total, limit, what) = match is_image(&name) || name.starts_with(MEDIA) {
                    true => (&mut image_bytes, limits::ALL_IMAGE_BYTES, "MiB of images"),
                    false => (&mut text_bytes, limits::ALL_TEXT_BYTES, "MiB of included text"),
                };
                let read = if *total > limit { Err(too_many(what, limit >> 20)) } else { assets.read(&name) };
                *total += read.as_ref().ok().and_then(Blob::bytes).map_or(0, <[u8]>::len);
                assets.files.insert(name, read);
            }
        }
    }
}

impl Resolver<'_> {
    fn add_parts(&mut self) {
        let files: Vec<_> = self.parts.iter().map(|part| self.add_file(&part.name, part.code.clone())).collect();
        self.project.common = self.parts.iter().position(|part| part.name == COMMON).map(|index| files[index]);
        let named =
            |is_wanted: fn(&str) -> bool| self.parts.iter().zip(&files).filter(move |(part, _)| is_wanted(&part.name));
        for (part, &file) in named(|name| ![IMAGE, COMMON, CUBE].contains(&name)).chain(named(|name| name == CUBE)) {
            self.add_pass(&part.name, if part.name == CUBE { Output::Cube } else { Output::Floats }, file, None);
        }
        for name in directives::pass_macros(&self.project.files[0].text.clone()) {
            self.add_pass(name, Output::Floats, 0, Some(name));
        }
        self.add_pass(IMAGE, Output::Screen, 0, None);
        if self.project.passes.len() > limits::PASSES {
            return self.refuse(too_many("passes", limits::PASSES), 0, None);
        }
        (0..self.project.passes.len()).for_each(|pass| self.bind_pass(pass));
    }

    /// Puts the passes in their order.
    fn finish(mut self) -> Project {
        let unordered = (0..self.project.passes.len()).filter(|pass| !self.order.contains(pass));
        let order = [unordered.collect(), self.order].concat();
        self.project.passes = order.iter().map(|&old| self.project.passes[old].clone()).collect();
        for (_, channel) in self.project.passes.iter_mut().flat_map(|pass| &mut pass.channels) {
            if let Feed::Pass(pass) = &mut channel.feed {
                *pass = order.iter().position(|old| old == pass).unwrap_or(0);
            }
        }
        self.project.errors = deduplicate(self.project.errors);
        self.project
    }

    fn refuse(&mut self, mut problem: Diagnostic, file: usize, span: Option<Span>) {
        (problem.file, problem.span) = (Some(self.project.files[file].for_diagnostic()), span);
        self.project.errors.push(problem);
    }

    fn add_pass(&mut self, name: &str, output: Output, file: usize, define: Option<&str>) -> usize {
        self.project.passes.push(Pass {
            name: name.into(),
            output,
            file,
            define: define.map(Into::into),
            channels: Vec::new(),
        });
        self.project.passes.len() - 1
    }

    fn add_file(&mut self, name: &str, text: Arc<str>) -> usize {
        let (index, text) = (self.project.files.len(), self.edited.get(name).cloned().unwrap_or(text));
        self.project.files.push(File { name: name.into(), text: text.clone(), includes: Vec::new() });
        self.open.push(index);
        for directive in directives::find(&text).into_iter().filter(|found| found.kind == DirectiveKind::Include) {
            if self.project.errors.len() >= MAX_ERRORS {
                break;
            }
            let found =
                self.file_at(&beside(name, directive.value), directive.value).and_then(|found| self.unless_open(found));
            let found = found.map_err(|problem| self.refuse(problem, index, Some(directive.line)));
            self.project.files[index].includes.push(found.ok());
        }
        self.open.pop();
        index
    }

    fn unless_open(&self, file: usize) -> Result<usize, Diagnostic> {
        let Some(start) = self.open.iter().position(|&open| open == file) else { return Ok(file) };
        let name = |&file: &usize| if file == 0 { &*self.assets.own_name } else { &self.project.files[file].name };
        let circle = Vec::from_iter(self.open[start..].iter().chain([&file]).map(name)).join(" includes ");
        Err(Diagnostic::error(format!("these includes form a cycle: {circle}"))
            .hint("move what they share to a file of its own"))
    }

    /// The index of a text file, which is read if it is new.
    fn file_at(&mut self, path: &str, written: &str) -> Result<usize, Diagnostic> {
        if written.is_empty() {
            return Err(Diagnostic::error("this line names no file")
                .hint("write its path in quotes: `#include \"noise.glsl\"`"));
        }
        let known = self.project.files.iter().position(|file| file.name == path);
        if let Some(known) = known.or((path == self.assets.own_name).then_some(0)) {
            return Ok(known);
        }
        if self.project.files.len() >= limits::FILES {
            return Err(too_many("files", limits::FILES));
        }
        let source = files::decode(path.into(), self.asset(path, written)?.bytes().unwrap_or_default())?;
        Ok(self.add_file(path, source.text().clone()))
    }

    fn asset(&mut self, path: &str, written: &str) -> Result<Blob, Diagnostic> {
        if written.contains("://") {
            let problem =
                Diagnostic::error(format!("`{written}` is an address, and nothing is fetched from the network"));
            return Err(problem.hint("save the file beside the shader, and give its name"));
        }
        self.assets.files.get(path).cloned().unwrap_or_else(|| {
            self.project.wanted.push(path.into());
            Err(Diagnostic::error(format!("`{path}` has not been read")))
        })
    }

    /// What a pass's samplers should read. `--texture` overrides the text's directives and comments, which override the
    /// part's channels.
    fn requests(&self, pass: usize) -> IndexMap<String, BindingRequest> {
        let Pass { name, file, .. } = &self.project.passes[pass];
        let given =
            self.parts.iter().find(|part| part.name == *name).map_or(Bindings::new(), |part| part.channels.clone());
        let request = |binding, file, span| BindingRequest { binding, file, span, is_comment: false };
        let mut requests: IndexMap<_, _> =
            given.into_iter().map(|(name, binding)| (name, request(binding, *file, None))).collect();
        for file in self.project.files_of(pass) {
            let text = &self.project.files[file].text;
            for sampler in directives::samplers(text) {
                let own = |source: &str| request(Binding::to(source), file, Some(sampler.span.clone()));
                let by_name = directives::pass_of(sampler.name).filter(|name| self.pass_called(name).is_some());
                if let Some(source) = sampler.source {
                    requests.insert(sampler.name.into(), BindingRequest { is_comment: true, ..own(source) });
                } else if let Some(name) = by_name {
                    requests.entry(sampler.name.into()).or_insert(own(&name));
                }
            }
            let found = directives::find(text);
            for directive in &found {
                if let DirectiveKind::Channel(sampler) = directive.kind {
                    let mut binding = Binding::to(directive.value.trim_start_matches("file://"));
                    found
                        .iter()
                        .filter(|other| other.kind == DirectiveKind::Sampling(sampler))
                        .for_each(|other| other.adjust(&mut binding));
                    requests.insert(sampler.into(), request(binding, file, Some(directive.line.clone())));
                }
            }
        }
        for (sampler, path) in &self.assets.textures {
            // `--texture` is meant for the image. In a buffer that binds the same name itself, it is most likely
            // another input.
            if *file == 0 || !requests.contains_key(sampler) {
                let old = requests
                    .get(sampler)
                    .filter(|old| is_image(&old.binding.source) || old.binding.source.starts_with("stock:"));
                let binding =
                    Binding { source: path.clone(), ..old.map_or_else(Binding::default, |old| old.binding.clone()) };
                requests.insert(
                    sampler.clone(),
                    BindingRequest { is_comment: !directives::is_channel(sampler), ..request(binding, 0, None) },
                );
            }
        }
        requests
    }

    fn pass_called(&self, name: &str) -> Option<usize> {
        let passes = || self.project.passes.iter();
        passes().position(|pass| pass.name == name).or_else(|| passes().position(|pass| is_called(&pass.name, name)))
    }

    fn bind_pass(&mut self, pass: usize) {
        for (sampler, request) in
            self.requests(pass).into_iter().filter(|(_, request)| request.binding.source != "none")
        {
            match self.feed(pass, &sampler, &request) {
                Ok(feed) => {
                    let channel = self.channel(feed, &request);
                    self.project.passes[pass].channels.push((sampler, channel));
                }
                Err(problem) => self.refuse(problem, request.file, request.span),
            }
        }
        self.order.push(pass);
    }

    fn feed(&mut self, reader: usize, sampler: &str, request: &BindingRequest) -> Result<Feed, Diagnostic> {
        let source = &*request.binding.source;
        if let Some(name) = source.strip_prefix("stock:") {
            return self.stock(name);
        }
        let path = beside(&self.project.files[request.file].name, source);
        let pass = match (source, self.pass_called(source)) {
            (_, Some(pass)) => pass,
            ("self", _) => reader,
            ("keyboard", _) => return Ok(Feed::Keyboard),
            ("audio", _) => return Ok(Feed::Audio),
            ("video", _) => return Ok(Feed::Video),
            _ => match &*files::extension(source.as_ref()) {
                "glsl" | "frag" | "fs" | "fsh" => self.pass_at(&path, source)?,
                "mp3" | "ogg" | "wav" => return Ok(Feed::Audio),
                "mp4" | "webm" | "mov" | "ogv" => return Ok(Feed::Video),
                "" if !self.assets.files.contains_key(&path) => {
                    let passes = self.project.passes.iter().map(|pass| &*pass.name);
                    let problem =
                        Diagnostic::error(format!("`{sampler}` reads `{source}`, which is no pass and no image"));
                    return Err(problem.choose_from(source, passes.chain(["self", "keyboard", "audio", "video"])));
                }
                _ => return self.image(&path, source),
            },
        };
        // If the image pass is read as a texture, it needs a buffer to draw into.
        let output = &mut self.project.passes[pass].output;
        if *output == Output::Screen {
            *output = if sampler.ends_with("backbuffer") { Output::Bytes } else { Output::Floats };
        }
        Ok(Feed::Pass(pass))
    }

    /// `{}` in a path stands for the six faces of a cubemap.
    fn image(&mut self, path: &str, written: &str) -> Result<Feed, Diagnostic> {
        let faces = if path.contains("{}") { &["px", "nx", "py", "ny", "pz", "nz"][..] } else { &[""] };
        let faces = Vec::from_iter(faces.iter().map(|face| self.asset(&path.replace("{}", face), written)));
        Ok(Feed::Image { name: path.into(), faces: faces.into_iter().collect::<Result<_, _>>()?, stock: None })
    }

    fn pass_at(&mut self, path: &str, written: &str) -> Result<usize, Diagnostic> {
        let file = self.file_at(path, written)?;
        if let Some(known) = self.project.passes.iter().rposition(|pass| pass.file == file) {
            return Ok(known);
        }
        if self.project.passes.len() >= limits::PASSES {
            return Err(too_many("passes", limits::PASSES));
        }
        let pass = self.add_pass(path, Output::Floats, file, None);
        self.bind_pass(pass);
        Ok(pass)
    }

    /// A stock image: the real file if `--media` has it, and otherwise our stand-in.
    fn stock(&mut self, name: &str) -> Result<Feed, Diagnostic> {
        let (name, file) = name.split_once('/').map_or((name, None), |(name, file)| (name, Some(file)));
        let stock = Stock::find(|facts| facts.name == name).ok_or_else(|| {
            Diagnostic::error(format!("there is no stock image `{name}`"))
                .choose_from(name, Stock::all().map(|stock| stock.facts().name))
        })?;
        let (facts, file) = (stock.facts(), file.unwrap_or(stock.facts().file));
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let endings = if facts.dimension == Dimension::Cube { &["", "_1", "_2", "_3", "_4", "_5"][..] } else { &[""] };
        let paths = endings
            .iter()
            .filter(|_| self.assets.media.is_some())
            .map(|ending| format!("{MEDIA}{stem}{ending}.{extension}"));
        let faces = Vec::from_iter(paths.map(|path| self.asset(&path, "").ok()));
        Ok(match faces.into_iter().collect::<Option<Vec<_>>>() {
            Some(faces) if !faces.is_empty() => Feed::Image { name: file.into(), faces, stock: Some(stock) },
            _ => Feed::StandIn(stock),
        })
    }

    fn channel(&self, feed: Feed, BindingRequest { binding, is_comment, .. }: &BindingRequest) -> Channel {
        let dimension = match &feed {
            Feed::StandIn(stock) | Feed::Image { stock: Some(stock), .. } => stock.facts().dimension,
            Feed::Image { faces, .. } if faces.len() > 1 => Dimension::Cube,
            Feed::Pass(pass) if self.project.passes[*pass].output == Output::Cube => Dimension::Cube,
            _ => Dimension::Flat,
        };
        let is_image = matches!(feed, Feed::Image { .. } | Feed::StandIn(_));
        let (filter, wrap) = match (is_image, is_comment) {
            (true, true) => (Filter::Linear, None),
            (true, false) => (Filter::Mipmap, Some(Wrap::Repeat)),
            (false, _) => (Filter::Linear, Some(Wrap::Clamp)),
        };
        let filter = if feed == Feed::Keyboard { Filter::Nearest } else { binding.filter.unwrap_or(filter) };
        let can_flip = (is_image && dimension != Dimension::Volume) || feed == Feed::Video;
        let flip = can_flip && binding.flip.unwrap_or(dimension == Dimension::Flat);
        Channel { feed, dimension, filter, wrap: binding.wrap.or(wrap), flip }
    }
}

fn too_many(what: &str, limit: usize) -> Diagnostic {
    Diagnostic::error(format!("the project is too large: the limit is {limit} {what}"))
        .hint("use fewer, or smaller ones")
}
