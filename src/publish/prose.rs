//! Sanitises a lesson's Markdown for a page, an article or the window. Raw HTML is shown as text, links lead only to
//! the web, and the only images are the lesson's own.

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use crate::{
    diagnostic::Edit,
    gpu::Size,
    lesson::prose::{Illustration, figure_path, options},
};

pub const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);
/// The word after a fence's language that keeps it from becoming a step.
pub const KEEP_IN_PROSE: &str = "prose";
/// Escaping one thing can uncover another. A text that needs more rounds than this is shown in a fence.
const ESCAPE_ROUNDS: usize = 6;

/// A typeset formula's units in one em.
pub const FORMULA_EM: f32 = 40.0;
/// TeX's fonts are small beside ours.
pub const FORMULA_SCALE: f32 = 1.14;

/// An illustration as pixels.
pub struct Raster {
    /// The size that its file gives it.
    pub natural: [f32; 2],
    pub size: Size,
    /// With the top row first, and alpha not multiplied in.
    pub rgba: Vec<u8>,
    /// Of a formula: how far its baseline lies below its top, in the units of `natural`.
    pub baseline: Option<f32>,
}

/// Whether an illustration is an SVG, by its name among a lesson's assets. Formulas are.
pub fn is_svg(name: &str) -> bool {
    name.starts_with('$') || crate::files::extension(name.as_ref()) == "svg"
}

/// The corner and the size of a typeset formula.
fn view_box(svg: &[u8]) -> Option<[f32; 4]> {
    let numbers = str::from_utf8(svg).ok()?.split_once("viewBox=\"")?.1.split('"').next()?;
    numbers.split(' ').filter_map(|number| number.parse().ok()).collect::<Vec<_>>().try_into().ok()
}

pub fn baseline(name: &str, svg: &[u8]) -> Option<f32> {
    name.starts_with('$').then(|| view_box(svg)).flatten().map(|[_, top, ..]| -top)
}

/// Browsers skip blanks and control characters in a scheme, so any colon before the path must belong to a known one.
pub fn is_safe_link(url: &str) -> bool {
    let has_scheme = url.split(['/', '?', '#']).next().is_some_and(|start| start.contains(':'));
    let is_known = |scheme: &&str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    // From `file://`, an address that starts with two slashes names a network share.
    let is_share = url.chars().filter(|c| *c > ' ').take(2).filter(|c| matches!(c, '/' | '\\')).count() == 2;
    (!has_scheme && !is_share) || ["http:", "https:", "mailto:"].iter().any(is_known)
}

fn is_unsafe_link(tag: &Tag) -> bool {
    matches!(tag, Tag::Link { link_type, dest_url, .. } if *link_type != LinkType::Email && !is_safe_link(dest_url))
}

/// An `<img>` for a formula, aligned with the text's baseline. Its class lets the style sheet colour it.
fn formula_html(tex: &str, is_display: bool, (address, svg): (String, &[u8])) -> Option<String> {
    let [_, top, width, height] = view_box(svg)?.map(|units| units / FORMULA_EM * FORMULA_SCALE);
    let class = if is_display { "formula display" } else { "formula" };
    let (words, depth) = (escaped_html(tex), height + top);
    let style = format!("width:{width:.3}em;vertical-align:-{depth:.3}em");
    Some(format!(
        "<img class=\"{class}\" src=\"{}\" alt=\"{words}\" style=\"{style}\" loading=\"lazy\">",
        escaped_html(&address)
    ))
}

pub fn escaped_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// `find` gives the address and the file of each illustration that the site has.
pub fn html<'a>(markdown: &str, has_maths: bool, find: impl Fn(&Illustration) -> Option<(String, &'a [u8])>) -> String {
    // For each open link or image, what it is written as.
    let mut open = Vec::new();
    let below_title = |level: HeadingLevel| level.max(HeadingLevel::H3);
    let harmless = |event| {
        let found = Illustration::of(&event).and_then(|illustration| find(&illustration));
        Some(match event {
            Event::InlineMath(ref tex) | Event::DisplayMath(ref tex) => {
                let typeset = found.and_then(|found| formula_html(tex, matches!(event, Event::DisplayMath(_)), found));
                typeset.map_or_else(|| Event::Code(tex.clone()), |html| Event::InlineHtml(html.into()))
            }
            Event::Start(Tag::Image { link_type, title, id, .. }) if found.is_some() => {
                open.push(Some(TagEnd::Image));
                Event::Start(Tag::Image { link_type, dest_url: found?.0.into(), title, id })
            }
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: below_title(level), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(below_title(level))),
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let is_link = is_safe_link(&dest_url) && open.iter().all(Option::is_none);
                open.push(is_link.then_some(TagEnd::Link));
                is_link.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))?
            }
            Event::End(TagEnd::Link | TagEnd::Image) => Event::End(open.pop()??),
            other => other,
        })
    };
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(markdown, options(has_maths)).filter_map(harmless));
    html.replace("<img src=", "<img class=\"figure\" loading=\"lazy\" src=")
}

/// The words of some Markdown, on one line.
pub fn plain(markdown: &str) -> String {
    let mut words = String::new();
    for event in Parser::new_ext(markdown, OPTIONS) {
        match event {
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::SoftBreak | Event::HardBreak => words.push(' '),
            _ => {}
        }
    }
    words.trim().into()
}

/// Plain words as one line of Markdown.
pub fn escaped(words: &str) -> String {
    let mut line = String::new();
    for c in printable(words).trim().chars() {
        let opens_block = matches!(c, '-' | '+' | '.' | ')') && line.bytes().all(|byte| byte.is_ascii_digit());
        if opens_block || "\\`*_[]<>&#~|".contains(c) {
            line.push('\\');
        }
        line.push(if c == '\n' { ' ' } else { c });
    }
    line
}

/// Without the characters that would not survive in a text file.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || c == char::REPLACEMENT_CHARACTER, " ")
}

/// Without blank lines around it. The first line keeps its indentation, which has a meaning.
pub fn trimmed(text: &str) -> &str {
    let blank = text.len() - text.trim_start().len();
    text[text[..blank].rfind('\n').map_or(0, |at| at + 1)..].trim_end()
}

/// A code block whose fence is longer than any run of backticks in the content.
pub fn fenced(language: &str, content: &str) -> String {
    let fence = "`".repeat(content.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{}{fence}\n", fence_content(content))
}

/// The content as a Markdown parser reads it back from `fenced`.
pub fn fence_content(content: &str) -> String {
    printable(content) + if content.ends_with('\n') { "" } else { "\n" }
}

/// Escapes a step's text for an article, so that it holds no HTML or unsafe link, and `import` finds no heading or step
/// in it.
pub fn for_article(markdown: &str) -> String {
    let original = trimmed(&printable(markdown)).to_owned();
    let mut text = original.clone();
    for _ in 0..ESCAPE_ROUNDS {
        // A link label that this text does not define may be defined by another step, so check both cases.
        match [None, Some("")].into_iter().map(|address| escapes(&text, address)).find(|edits| !edits.is_empty()) {
            Some(edits) => text = Edit::apply_all(&text, edits),
            None if is_closed(&text) => return text,
            None => break,
        }
    }
    fenced(&format!("text {KEEP_IN_PROSE}"), &original).trim_end().into()
}

/// Whether the text closes all its blocks. An open fence would swallow what follows.
fn is_closed(text: &str) -> bool {
    Parser::new_ext(&format!("{text}\n\n***"), OPTIONS).last() == Some(Event::Rule)
}

/// The edits for one round of escaping. `open_address` is the URL to assume for undefined link labels.
fn escapes(text: &str, open_address: Option<&'static str>) -> Vec<Edit> {
    let resolve = |_: BrokenLink| open_address.map(|address| (address.into(), "".into()));
    let parser = Parser::new_with_broken_link_callback(text, OPTIONS, Some(resolve));
    let escape = |at: usize| Edit::insert(at, "\\");
    let definitions = parser.reference_definitions().iter().filter(|(_, found)| !is_safe_link(&found.dest));
    let mut edits: Vec<_> = definitions.map(|(_, found)| escape(found.span.start)).collect();
    for (event, span) in parser.into_offset_iter() {
        let source = &text[span.clone()];
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                edits.extend(
                    source.match_indices('<').map(|(at, _)| Edit::new(span.start + at..span.start + at + 1, "&lt;")),
                );
            }
            Event::Start(Tag::Image { ref dest_url, .. })
                if figure_path(dest_url).is_some_and(|path| is_in_folder(&path)) && is_safe_link(dest_url) => {}
            Event::Start(Tag::Image { .. } | Tag::Link { link_type: LinkType::ReferenceUnknown, .. }) => {
                edits.push(escape(span.start))
            }
            Event::Start(tag) if is_unsafe_link(&tag) => edits.push(escape(span.start)),
            Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }) => {
                let end = span.start + source.trim_end().len();
                edits.push(Edit::new(span.start..end, format!("### {}", escaped(&plain(source))).trim_end()));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if could_be_step(&info, source) => {
                let end = span.start + source.find('\n').unwrap_or(source.len());
                edits.push(Edit::insert(end, format!("{} {KEEP_IN_PROSE}", if info.is_empty() { "text" } else { "" })));
            }
            _ => {}
        }
    }
    edits
}

fn is_in_folder(path: &str) -> bool {
    !path.starts_with(['/', '\\']) && !path.starts_with("..") && !path.is_empty()
}

fn could_be_step(info: &str, source: &str) -> bool {
    let is_signed = |line: &str| line.trim_start_matches([' ', '\t', '>']).starts_with(['+', '-']);
    let info = info.to_lowercase();
    !info.split_whitespace().any(|word| word == KEEP_IN_PROSE)
        && (source.contains("main") || info.contains("diff") || info.contains("patch") || source.lines().any(is_signed))
}
