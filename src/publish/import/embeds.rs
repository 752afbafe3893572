//! The shaders that an article shows without printing them, in the markup of the Book of Shaders.
//! Each becomes a marked fence in the article's text, or is named in a warning.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag as Block};

use super::{
    ErrorCheck, as_warning,
    draft::slug,
    fence::looks_whole,
    folder::SourceFolder,
    graph,
    listing::outdented,
    tags::{CodeSpans, Tag, link, tags, without_entities},
    title_of,
};
use crate::{
    diagnostic::{Diagnostic, Edit, Source, Span},
    engine::Problems,
    project::{beside, directives, is_image},
    publish::{Names, marker::StepMarker, prose},
};

/// The info string of such a fence. It keeps a line that starts with `+` or `-` from making the fence a diff.
pub const EMBEDDED: &str = "embedded";
/// The classes of the elements that stand for shaders.
pub const CLASSES: [&str; 3] = ["codeAndCanvas", "simpleFunction", "glslGallery"];
/// What a link to the Book's editor has before the path of its shader.
const EDITOR: &str = "edit.php#";

enum Embed {
    /// A shader's path.
    File(String),
    /// Statements to plot.
    Graph(String),
    /// Paths from the top of the site with no extension, or the numbers of shaders that are only online.
    Gallery(String),
    /// The address of a video or of another page.
    Frame(String),
}

impl Embed {
    fn of(tag: &Tag) -> Option<Self> {
        let data = |class| tag.attribute("data").filter(|_| tag.has_class(class));
        let [editor, graph, gallery] = CLASSES.map(data);
        let frame = tag.attribute("src").filter(|_| matches!(&*tag.name, "iframe" | "video" | "source" | "embed"));
        let file = editor.or(tag.attribute("data-fragment-url"));
        file.map(Self::File).or(graph.map(Self::Graph)).or(gallery.map(Self::Gallery)).or(frame.map(Self::Frame))
    }
}

pub fn shows_shaders(markdown: &str) -> bool {
    tags(markdown).iter().filter_map(Embed::of).any(|embed| !matches!(embed, Embed::Frame(_)))
}

/// Fences for the whole shaders that some Markdown has in `<pre>`, `<textarea>` or `<script>`.
pub fn printed(markdown: &str) -> Vec<Edit> {
    let mut tags = tags(markdown);
    tags.retain(|tag| matches!(&*tag.name, "pre" | "textarea" | "script"));
    let fence = |[opening, closing]: &[Tag; 2]| {
        let content = &markdown[opening.span.end..closing.span.start];
        let inner = content.trim().strip_suffix("</code>").and_then(|code| Some(code.split_once('>')?.1));
        let code = if opening.name == "script" { content.into() } else { without_entities(inner.unwrap_or(content)) };
        let is_shader = !opening.closes && closing.closes && looks_whole(&code);
        is_shader.then(|| {
            Edit::new(
                opening.span.start..closing.span.end,
                format!("\n\n{}\n", prose::fenced("glsl", &outdented(&code))),
            )
        })
    };
    tags.array_windows().filter_map(fence).collect()
}

#[derive(Default)]
pub struct EmbedEdits {
    pub edits: Vec<Edit>,
    pub warnings: Problems,
}

pub fn expand(markdown: &str, folder: &SourceFolder, error_in: ErrorCheck) -> EmbedEdits {
    let (ids, shown, result) = Default::default();
    let mut expander = Expander { folder, error_in, ids, shown, result };
    let tags = tags(markdown);
    for (index, tag) in tags.iter().enumerate() {
        let Some(embed) = Embed::of(tag) else { continue };
        let blocks = expander.blocks(embed, tag);
        expander.result.edits.push(Edit::new(extent(markdown, &tags, index), format!("\n\n{blocks}\n")));
    }
    if shows_shaders(markdown) {
        expander.follow_links(markdown, &tags);
        expander.name_the_rest();
    }
    expander.result.edits.extend(printed(markdown));
    expander.result
}

/// The span of an element with its closing tag, and with a link around it if that holds nothing else.
fn extent(markdown: &str, tags: &[Tag], index: usize) -> Span {
    let follows = |next: usize, name: &str| {
        let touches = |tag: &Tag| markdown[tags[next - 1].span.end..tag.span.start].trim().is_empty();
        tags.get(next).is_some_and(|tag| tag.name == name && tag.closes == (next > index) && touches(tag))
    };
    let name = &tags[index].name;
    let last = index + usize::from(follows(index + 1, name));
    let opens_link = |tag: &Tag| tag.name == "a" && !tag.closes;
    let is_linked = index > 0 && opens_link(&tags[index - 1]) && follows(index, name) && follows(last + 1, "a");
    tags[index - usize::from(is_linked)].span.start..tags[last + usize::from(is_linked)].span.end
}

struct Expander<'a> {
    folder: &'a SourceFolder,
    error_in: ErrorCheck<'a>,
    ids: Names,
    /// The paths of the shaders that have been dealt with.
    shown: HashSet<String>,
    result: EmbedEdits,
}

impl Expander<'_> {
    fn warn(&mut self, warning: Diagnostic, span: &Span) {
        self.result.warnings.push(warning.at(span.clone()));
    }

    /// The Markdown that takes an element's place.
    fn blocks(&mut self, embed: Embed, tag: &Tag) -> String {
        match embed {
            Embed::File(path) => {
                self.file(path.trim(), &tag.attribute("data-textures").unwrap_or_default(), None, &tag.span)
            }
            Embed::Graph(statements) => {
                let code = graph::shader(&statements);
                let Some(error) = (self.error_in)(&code) else { return self.step("graph", None, &code) };
                self.warn(as_warning(error, "this graph does not compile, so it stays in the prose: "), &tag.span);
                in_prose(&statements)
            }
            Embed::Gallery(names) => {
                let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
                Vec::from_iter(names.filter_map(|name| self.of_site(name, &tag.span))).join("\n")
            }
            Embed::Frame(address) => {
                let warning = Diagnostic::warning(format!("`{address}` is not fetched, and becomes a link"));
                self.warn(warning.hint("if it shows a shader, add that as a step"), &tag.span);
                link(&address, &address) + "\n"
            }
        }
    }

    fn step(&mut self, name: &str, title: Option<String>, code: &str) -> String {
        let marker = StepMarker { id: Some(self.ids.unique(&slug(name))), title, ..StepMarker::default() };
        marker.written() + &prose::fenced(EMBEDDED, code)
    }

    fn file(&mut self, path: &str, textures: &str, title: Option<String>, span: &Span) -> String {
        self.shown.insert(beside("", path));
        let shader = match self.folder.text(path) {
            Ok(shader) => shader,
            Err(problem) => {
                self.warn(as_warning(problem, &format!("the shader `{path}` is left out: ")), span);
                return prose::escaped(path) + "\n";
            }
        };
        if let Some(error) = (self.error_in)(shader.text()) {
            let prefix = format!("`{path}` does not compile, so it stays in the prose: ");
            self.result.warnings.push(as_warning(error, &prefix).within(&shader));
            return in_prose(shader.text());
        }
        let code = self.with_textures(&shader, textures, span);
        self.step(&crate::lesson::id_of(path.as_ref()), title, &code)
    }

    /// Binds the images to `u_tex0`, `u_tex1` and so on. Trailing comments do that without changing the line numbers
    /// that the prose quotes.
    fn with_textures(&mut self, shader: &Source, textures: &str, span: &Span) -> String {
        let (code, mut edits) = (shader.text(), Vec::new());
        let samplers = directives::samplers(code);
        for (index, image) in textures.split(',').map(str::trim).enumerate().filter(|(_, image)| !image.is_empty()) {
            let sampler = format!("u_tex{index}");
            let problem = if !samplers.iter().any(|own| own.name == sampler) {
                Some(Diagnostic::error(format!("the shader has no `{sampler}`")))
            } else if !is_image(image) {
                Some(Diagnostic::error("it is no PNG, JPEG, WebP or GIF file"))
            } else {
                self.folder.read(image).err()
            };
            match problem {
                Some(problem) => self.warn(as_warning(problem, &format!("the texture `{image}` is left out: ")), span),
                None => edits.push(directives::bind(code, &sampler, image)),
            }
        }
        Edit::apply_all(code, edits)
    }

    /// A shader by its name on the site, such as `05/impulse`. `None` if the lesson has it already.
    fn of_site(&mut self, name: &str, span: &Span) -> Option<String> {
        let Some(path) = self.folder.own_shader(name) else {
            let warning = Diagnostic::warning(format!("the shader `{name}` is not in this folder, and is left out"));
            self.warn(warning.hint("nothing is fetched: save it, and add it as a step"), span);
            return None;
        };
        (!self.shown.contains(&path)).then(|| self.file(&path, "", Some(title_of(path.as_ref())), span))
    }

    /// For each link that opens a shader in the Book's editor, adds that shader as a step after the link's paragraph.
    fn follow_links(&mut self, markdown: &str, tags: &[Tag]) {
        let mut links = Vec::from_iter(tags.iter().filter_map(|tag| Some((tag.attribute("href")?, tag.span.clone()))));
        for (event, span) in Parser::new_ext(markdown, prose::OPTIONS).into_offset_iter() {
            if let Event::Start(Block::Link { dest_url, .. }) = event {
                links.push((dest_url.to_string(), span));
            }
        }
        links.sort_by_key(|(_, span)| span.start);
        let code = CodeSpans::of(markdown);
        let in_tag = |at: usize| {
            tags.get(tags.partition_point(|tag| tag.span.end <= at)).is_some_and(|tag| tag.span.contains(&at))
        };
        let breaks = markdown.match_indices("\n\n").map(|(at, _)| at + 1);
        let breaks = Vec::from_iter(breaks.filter(|&at| !code.contains(at) && !in_tag(at)));
        for (address, span) in links {
            let Some(blocks) = address.split_once(EDITOR).and_then(|(_, name)| self.of_site(name, &span)) else {
                continue;
            };
            let end = breaks.get(breaks.partition_point(|&at| at < span.end)).copied().unwrap_or(markdown.len());
            self.result.edits.push(Edit::insert(end, format!("\n\n{blocks}\n")));
        }
    }

    fn name_the_rest(&mut self) {
        let rest = Vec::from_iter(self.folder.shaders().into_iter().filter(|name| !self.shown.contains(name)));
        if !rest.is_empty() {
            let message = format!("the article does not show these shaders of its folder: {}", rest.join(", "));
            self.result.warnings.push(Diagnostic::warning(message).hint("to have one, add it as a step"));
        }
    }
}

fn in_prose(code: &str) -> String {
    prose::fenced(&format!("glsl {}", prose::KEEP_IN_PROSE), prose::trimmed(code))
}
