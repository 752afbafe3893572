//! HTML tags within Markdown, as people type them.

use pulldown_cmark::{Event, Parser, Tag as Block};

use crate::{diagnostic::Span, publish::prose};

const CURLY_QUOTES: [char; 2] = ['“', '”'];

pub struct Tag<'a> {
    /// In lower case.
    pub name: String,
    pub closes: bool,
    pub span: Span,
    attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Tag<'a> {
    /// The tag whose `<` stands at byte `start`.
    pub fn at(text: &'a str, start: usize) -> Option<Self> {
        let word = |text: &'a str, ends: &[char]| {
            text.split_at(text.find(|c: char| c.is_whitespace() || ends.contains(&c)).unwrap_or(text.len()))
        };
        let inside = text[start..].strip_prefix('<')?;
        let (name, mut rest) = word(inside.strip_prefix('/').unwrap_or(inside), &['<', '>', '/']);
        let mut attributes = Vec::new();
        while name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
            if let Some(after) = rest.strip_prefix('>') {
                let (closes, span) = (inside.starts_with('/'), start..text.len() - after.len());
                return Some(Self { name: name.to_lowercase(), closes, span, attributes });
            }
            let (key, after) = Some(word(rest, &['<', '>', '/', '='])).filter(|(key, _)| !key.is_empty())?;
            let value;
            (value, rest) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                None => ("", after),
                Some(quoted) => match quoted.chars().next()? {
                    quote @ ('"' | '\'') => quoted[1..].split_once(quote)?,
                    '“' | '”' => quoted.strip_prefix(CURLY_QUOTES)?.split_once(CURLY_QUOTES)?,
                    _ => word(quoted, &['<', '>']),
                },
            };
            attributes.push((key, value));
        }
        None
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(without_entities(value))
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute("class").is_some_and(|classes| classes.split_whitespace().any(|own| own == class))
    }

    pub fn has_data(&self) -> bool {
        self.attributes.iter().any(|(key, _)| key.starts_with("data"))
    }
}

/// Decodes HTML entities, using the Markdown parser's table of them.
pub fn without_entities(html: &str) -> String {
    let mut parts = html.split('&');
    let first = parts.next().unwrap_or_default().to_owned();
    let decoded = |part: &str| {
        let (name, rest) =
            part.split_once(';').filter(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '#'))?;
        let entity = format!("&{name};");
        let letters = Parser::new(&entity)
            .filter_map(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None });
        Some(String::from_iter(letters) + rest)
    };
    parts.fold(first, |text, part| text + &decoded(part).unwrap_or_else(|| format!("&{part}")))
}

/// The parts of some Markdown that are code, in order.
pub struct CodeSpans(Vec<Span>);

impl CodeSpans {
    pub fn of(markdown: &str) -> Self {
        let events = Parser::new_ext(markdown, prose::OPTIONS).into_offset_iter();
        let code = events.filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Block::CodeBlock(_))));
        Self(code.map(|(_, span)| span).collect())
    }

    pub fn contains(&self, at: usize) -> bool {
        self.0.get(self.0.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
    }
}

/// The tags outside code and comments. The Markdown parser cannot be used, as it ends a tag at a blank line inside an
/// attribute.
pub fn tags(markdown: &str) -> Vec<Tag<'_>> {
    let (code, mut found, mut done) = (CodeSpans::of(markdown), Vec::new(), 0);
    let last_comment_end = markdown.rfind("-->").unwrap_or(0);
    for (at, _) in markdown.match_indices('<') {
        if at < done || code.contains(at) || markdown[..at].ends_with('\\') {
            continue;
        }
        if markdown[at..].starts_with("<!--") && at < last_comment_end {
            done = at + markdown[at..].find("-->").unwrap_or(0);
        } else if let Some(tag) = Tag::at(markdown, at) {
            done = tag.span.end;
            found.push(tag);
        }
    }
    found
}

/// A Markdown link, which is an image after a `!`.
pub fn link(words: &str, address: &str) -> String {
    format!("[{}]({})", prose::escaped(words), destination(address))
}

/// An address as it can stand between a link's parentheses.
pub fn destination(address: &str) -> String {
    const ENDS_A_LINK: &[u8] = b" ()<>\\\"\n\t";
    let encoded = |c: char| match u8::try_from(c) {
        Ok(byte) if ENDS_A_LINK.contains(&byte) => format!("%{byte:02X}"),
        _ => c.to_string(),
    };
    address.trim().chars().map(encoded).collect()
}
