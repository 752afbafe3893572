//! Cleans up an excerpt of an article so that it stands alone as a step's text.

use std::collections::HashMap;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag};

use super::tags::{self, destination};
use crate::{diagnostic::Edit, publish::prose};

/// The lines that define an article's reference links and footnotes, by their labels in lower case.
pub struct Definitions<'a>(HashMap<String, &'a str>);

impl<'a> Definitions<'a> {
    pub fn of(article: &'a str) -> Self {
        let parser = Parser::new_ext(article, prose::OPTIONS | Options::ENABLE_FOOTNOTES);
        let links = parser.reference_definitions().iter();
        let mut found: HashMap<_, _> =
            links.map(|(label, link)| (label.to_lowercase(), &article[link.span.clone()])).collect();
        for (event, span) in parser.into_offset_iter() {
            if let Event::Start(Tag::FootnoteDefinition(label)) = event {
                found.insert(format!("^{}", label.to_lowercase()), article[span].trim_end());
            }
        }
        Self(found)
    }

    /// Appends the link and footnote definitions that the text uses, and converts its HTML, which a lesson would show
    /// as text, to Markdown. HTML comments are removed, and returned separately.
    pub fn cleaned(&self, text: &str) -> (String, Vec<String>) {
        let mut needed = indexmap::IndexSet::<&str>::new();
        let note = |link: BrokenLink| {
            needed.extend(self.0.get(&link.reference.to_lowercase()).filter(|definition| !text.contains(**definition)));
            None
        };
        let (mut edits, mut comments, mut link) = (Vec::new(), Vec::new(), None);
        let events = Parser::new_with_broken_link_callback(text, prose::OPTIONS, Some(note)).into_offset_iter();
        for (_, span) in events.filter(|found| matches!(found.0, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_))) {
            let html = text[span.clone()].trim();
            if let Some((comment, "")) = html.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")) {
                comments.extend(comment.trim().lines().map(str::to_owned));
                edits.push(Edit::new(span, ""));
                continue;
            }
            for start in text[span.clone()].match_indices('<').map(|(at, _)| span.start + at) {
                let Some(tag) = tags::Tag::at(&text[..span.end], start) else { continue };
                let follows_word = text[..start].ends_with(|c: char| c.is_alphanumeric() || c == ')');
                let markdown = as_markdown(&tag, follows_word, &mut link);
                edits.extend(markdown.map(|markdown| Edit::new(tag.span, markdown)));
            }
        }
        let text = prose::trimmed(&Edit::apply_all(text, edits)).to_owned();
        (if needed.is_empty() { text } else { format!("{text}\n\n{}", Vec::from_iter(needed).join("\n\n")) }, comments)
    }
}

/// The Markdown for a tag that only marks up or lays out text. Other tags stay. `link` is the open link's address.
fn as_markdown(tag: &tags::Tag, follows_word: bool, link: &mut Option<String>) -> Option<String> {
    let address = |name| tag.attribute(name).map(|address| destination(&address));
    let opens = !tag.closes;
    Some(match tag.name.as_str() {
        "img" if opens => {
            let words = tag.attribute("alt").filter(|alt| !alt.is_empty()).unwrap_or("picture".into());
            format!("!{}", tags::link(&words, &tag.attribute("src")?))
        }
        "img" | "canvas" | "iframe" | "video" if !opens => String::new(),
        "a" if opens => {
            *link = address("href");
            link.as_ref().map_or("", |_| "[").into()
        }
        "a" => link.take().map_or(String::new(), |url| format!("]({url})")),
        "kbd" | "code" | "tt" => "`".into(),
        "b" | "strong" => "**".into(),
        "i" | "em" => "*".into(),
        "br" => " ".into(),
        "sup" if opens && follows_word => "^".into(),
        "sub" if opens && follows_word => "\\_".into(),
        // A `div` with data of its own stands for something, such as a shader in another file.
        "div" | "span" if tag.has_data() => return None,
        "sup" | "sub" | "p" | "div" | "span" | "center" | "small" => String::new(),
        "details" | "summary" | "figure" | "figcaption" => String::new(),
        _ => return None,
    })
}

/// Removes the indentation of prose that continued a list item, which on its own would be read as a code block.
pub fn outdented(text: &str, indentation: usize) -> String {
    let mut is_inside = true;
    let line = |line: &'_ str| {
        let blanks = line.len() - line.trim_start_matches(' ').len();
        is_inside &= blanks >= indentation || line.trim().is_empty();
        line[if is_inside { blanks.min(indentation) } else { 0 }..].to_owned()
    };
    text.split_inclusive('\n').map(line).collect()
}
