//! Finds the parts of an article that give it its structure. All that lies between them is prose.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};

use super::fence::Fence;
use crate::{
    diagnostic::Span,
    publish::{marker::Comment, prose},
};

pub enum ArticleBlock {
    Heading(HeadingLevel, String),
    Code(Fence),
    Comment(Box<Comment>),
    /// A paragraph that is one image.
    Picture,
}

/// The lines between `---` or `+++` that open a blog post, and where the article itself starts.
pub fn front_matter(text: &str) -> (Vec<&str>, usize) {
    let opening = text.trim_start();
    let found = ["---", "+++"].iter().find_map(|rule| {
        let (matter, rest) =
            opening.strip_prefix(rule)?.trim_start_matches(' ').strip_prefix('\n')?.split_once(&format!("\n{rule}"))?;
        let (key, _) = matter.lines().next()?.split_once([':', '='])?;
        key.trim().chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')).then_some((matter, rest))
    });
    found.map_or((Vec::new(), 0), |(matter, rest)| (matter.lines().collect(), text.len() - rest.len()))
}

/// Where the last paragraph or list item starts that is more than a figure, or 0.
pub fn last_paragraph(text: &str) -> usize {
    let starts = Parser::new_ext(text, prose::OPTIONS).into_offset_iter().filter_map(|(event, span)| {
        let is_figure = text[span.clone()].trim_start_matches(['[', ' ']).starts_with(['!', '<']);
        let is_block = matches!(event, Event::Start(Tag::Paragraph | Tag::Item));
        (is_block && !is_figure && text[..span.start].ends_with("\n\n")).then_some(span.start)
    });
    starts.last().unwrap_or(0)
}

/// The blocks from byte `start` on, each with its span.
pub fn blocks(text: &str, start: usize) -> Vec<(ArticleBlock, Span)> {
    let (mut blocks, mut depth) = (Vec::new(), 0);
    let events = Parser::new_ext(&text[start..], prose::OPTIONS).into_offset_iter();
    let mut events = events.map(|(event, span)| (event, start + span.start..start + span.end)).peekable();
    while let Some((event, span)) = events.next() {
        let source = &text[span.clone()];
        let block = match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                // Some sites let a heading state its anchor.
                let words = prose::plain(source);
                let bare = words.rsplit_once(" {#").filter(|(_, id)| id.ends_with('}') && !source.contains("\\#"));
                ArticleBlock::Heading(level, bare.map_or(&*words, |found| found.0).into())
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = match kind {
                    CodeBlockKind::Fenced(info) => Some(info.to_lowercase()),
                    CodeBlockKind::Indented => None,
                };
                let mut fence = Fence { info, content: String::new(), line_starts: Vec::new() };
                while let Some((Event::Text(part), at)) = events.next() {
                    let mut offset = at.start;
                    for line in part.split_inclusive('\n') {
                        if fence.content.is_empty() || fence.content.ends_with('\n') {
                            fence.line_starts.push(offset);
                        }
                        fence.content += line;
                        offset += line.len();
                    }
                }
                fence.line_starts.push(span.start);
                ArticleBlock::Code(fence)
            }
            Event::Start(Tag::HtmlBlock) => ArticleBlock::Comment(Comment::read(source).into()),
            Event::Start(Tag::Paragraph) => match events.peek() {
                Some((Event::Start(Tag::Image { .. }), image)) if image.len() == source.trim_end().len() => {
                    ArticleBlock::Picture
                }
                _ => continue,
            },
            Event::Start(Tag::BlockQuote(_) | Tag::Item) => {
                depth += 1;
                continue;
            }
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => {
                depth -= 1;
                continue;
            }
            _ => continue,
        };
        blocks.push((block, span));
    }
    blocks
}
