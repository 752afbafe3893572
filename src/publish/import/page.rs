//! A saved web page as Markdown: its article, without the site around it.

use std::collections::HashSet;

use htmd::{
    Element, HtmlToMarkdown,
    element_handler::{HandlerResult, Handlers},
    node::Node,
    options::{NestingDepthLimit, Options},
};

use super::{
    embeds::CLASSES,
    fence::looks_whole,
    formulas,
    listing::{self, has_class, is_listing, text_of},
    page_limits::{self, MAX_DEPTH},
    plain::{self, Prose},
};
use crate::{
    diagnostic::{Diagnostic, Edit, Source},
    engine::Problems,
    lesson::patch::without_whitespace,
    publish::prose,
};

/// What belongs to the site, or is never shown.
const NOT_PROSE: [&str; 9] = ["head", "nav", "footer", "button", "select", "style", "noscript", "template", "svg"];
const OWN_RULES: [&str; 15] = [
    "div", "span", "a", "pre", "code", "textarea", "table", "script", "math", "canvas", "iframe", "video", "source",
    "embed", "sup",
];

pub struct ConvertedPage {
    pub markdown: String,
    pub title: Option<String>,
    pub language: Option<String>,
    pub warnings: Problems,
}

pub fn is_one(source: &Source) -> bool {
    let start = source.text().trim_start();
    let opens = |tag: &&str| start.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    matches!(&*crate::files::extension(source.name().as_ref()), "html" | "htm" | "xhtml")
        || ["<!doctype html", "<html"].iter().any(opens)
}

pub fn read(source: &Source) -> Result<ConvertedPage, Diagnostic> {
    let refuse = |error: std::io::Error| {
        Diagnostic::error(format!("{} cannot be read as a page: {error}", source.name()))
            .hint("copy its text into a .txt file, and import that")
    };
    page_limits::check(source.text()).map_err(|reason| refuse(std::io::Error::other(reason)))?;
    let options = Options { nesting_depth_limit: NestingDepthLimit::Error(MAX_DEPTH), ..Options::default() };
    let converter = HtmlToMarkdown::builder().options(options);
    let converter = converter.add_handler([&NOT_PROSE[..], &OWN_RULES].concat(), element).build();
    let tree = converter.html_to_tree(source.text()).map_err(refuse)?;
    let root = tree.root();
    let content = content_of(&root);
    let mut page = ConvertedPage {
        markdown: converter.convert(&content).map_err(refuse)? + "\n",
        title: ["h1", "title"]
            .iter()
            .find_map(|tag| Some(prose::plain(&prose::escaped(&text_of(&first(&root, tag)?))))),
        language: first(&root, "html").and_then(|html| Some(html.attr("lang")?.to_string())),
        warnings: Vec::new(),
    };
    if ["MathJax", "mathjax", "katex"].iter().any(|word| source.text().contains(word)) {
        page.markdown = formulas::restored(&page.markdown);
    }
    if content.find(|node| is_listing(node) || is_embed(node)).is_none() {
        page.take_words_alone(&content);
    }
    page.add_scripts(&root);
    page.name_drawings(&content);
    Ok(page)
}

fn first<'a>(within: &Node<'a>, tag: &str) -> Option<Node<'a>> {
    within.find(|node| node.tag_name() == Some(tag))
}

fn count(within: &Node, mut is_counted: impl FnMut(&Node) -> bool) -> usize {
    let mut count = 0;
    within.find(|node| {
        count += usize::from(is_counted(node));
        false
    });
    count
}

fn is_embed(node: &Node) -> bool {
    node.attr("data-fragment-url").is_some() || has_class(node, |class| CLASSES.contains(&class))
}

/// The page's `<article>` or `<main>`, unless code stands outside it; otherwise the root.
fn content_of<'a>(root: &Node<'a>) -> Node<'a> {
    let code = |within: &Node| count(within, |node| is_listing(node) || is_embed(node));
    let mut found = ["article", "main"].into_iter().filter_map(|tag| first(root, tag));
    found.find(|node| code(node) == code(root)).unwrap_or(root.clone())
}

fn element(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let (node, tag) = (element.node, element.tag);
    let block = |text: &str| Some(format!("\n\n{}\n\n", text.trim_end()).into());
    let inside = || handlers.walk_children_content(node, element.context);
    if let Some(formula) = listing::formula(node) {
        return Some(formula.into());
    }
    // An editor that was saved while it ran has its shader in the page.
    let has_editor = || has_class(node, |class| class == CLASSES[0]) && node.find(is_listing).is_some();
    match tag {
        _ if is_embed(node) && !has_editor() => block(&(node.opening_tag()? + &node.closing_tag()?)),
        _ if is_listing(node) => block(&listing::fenced(node)),
        "iframe" | "video" | "source" | "embed" if node.attr("src").is_some() => {
            block(&(node.opening_tag()? + &node.closing_tag().unwrap_or_default()))
        }
        "script" | "iframe" | "textarea" => None,
        _ if NOT_PROSE.contains(&tag) && node.find(is_listing).is_none() => None,
        // Drop MathJax's rendering, since the formula's source stands beside it, and a heading's permalink sign.
        _ if has_class(node, |class| class.starts_with("MathJax")) && first(node, "math").is_none() => None,
        "a" if node.attr("href").is_some_and(|address| address.contains('#')) && is_anchor_sign(node) => None,
        "a" if node.attr("href").is_some_and(|address| address.starts_with('#')) => Some(inside().into()),
        "sup" => Some(format!("^{}", inside()).into()),
        _ => handlers.fallback(element),
    }
}

fn is_anchor_sign(link: &Node) -> bool {
    first(link, "img").is_none() && link.find(is_embed).is_none() && !text_of(link).contains(char::is_alphanumeric)
}

impl ConvertedPage {
    /// Reads the page as plain text, if it has code in ordinary paragraphs.
    fn take_words_alone(&mut self, content: &Node) {
        let text = text_of(content);
        let markdown = Edit::apply_all(&text, plain::mark_up(&text, 0, Prose::Plain));
        if markdown.contains("```") && (markdown.contains("void main") || markdown.contains("```diff")) {
            let warning = "the page does not mark its code, so it is read as plain text, without its links and figures";
            self.warnings.push(Diagnostic::warning(warning));
            self.markdown = markdown;
        }
    }

    /// Adds the shaders that the page runs and does not print.
    fn add_scripts(&mut self, root: &Node) {
        let mut known = HashSet::new();
        count(root, |node| is_listing(node) && known.insert(without_whitespace(&text_of(node))));
        count(root, |node| {
            if node.tag_name() != Some("script") || node.attr("type").is_some_and(|kind| kind.contains("json")) {
                return false;
            }
            let script = String::from_iter(node.children().iter().filter_map(|text| Some(text.text()?.to_string())));
            let strings = script.split('`').skip(1).step_by(2);
            let shaders = Vec::from_iter([&*script].into_iter().chain(strings).filter(|code| looks_whole(code)));
            for shader in shaders.iter().filter(|shader| known.insert(without_whitespace(shader))) {
                self.markdown.extend(["\n", &prose::fenced("glsl", &listing::outdented(shader))]);
            }
            if shaders.is_empty() && ["gl_FragColor", "mainImage"].iter().any(|word| script.contains(word)) {
                let name = node.attr("id").map_or("a script".into(), |id| format!("the script `{id}`"));
                let warning = Diagnostic::warning(format!("{name} of the page holds GLSL that is no whole shader"));
                self.warnings.push(warning.hint("it is left out: if the lesson needs it, add it as a step"));
            }
            false
        });
    }

    fn name_drawings(&mut self, content: &Node) {
        // An icon is small, or is marked as decoration by `aria-hidden`.
        let is_icon = |node: &Node| {
            let width = node.attr("width").and_then(|width| width.trim_end_matches("px").parse::<f32>().ok());
            width.is_some_and(|width| width <= 64.0) || node.attr("aria-hidden").is_some()
        };
        for (tag, what) in [("canvas", "canvases that a script draws"), ("svg", "drawings in inline SVG")] {
            let found = count(content, |node| node.tag_name() == Some(tag) && !is_icon(node) && !is_embed(node));
            if found > 0 {
                let warning = Diagnostic::warning(format!("the page's {what} are left out: it has {found}"));
                self.warnings.push(warning.hint("to keep one, save it as a picture, and show that in a step's text"));
            }
        }
    }
}
