//! Markdown as a flat list of blocks, each of which the window can lay out by itself.

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use crate::{
    lesson::prose::{Illustration, options},
    publish::prose::is_safe_link,
};

/// Words in one style, or a formula within a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextRun {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_struck: bool,
    pub is_code: bool,
    pub link: Option<String>,
    pub formula: Option<Illustration>,
}

#[derive(Debug, PartialEq)]
pub enum Block {
    /// `depth` counts the lists and quotes around it.
    Paragraph {
        runs: Vec<TextRun>,
        depth: usize,
        bullet: Option<String>,
    },
    Code(String),
    /// A figure, or a formula on a line of its own. `words` stand in for it.
    Picture {
        illustration: Illustration,
        words: String,
    },
    Table(Vec<Vec<Vec<TextRun>>>),
    Rule,
}

#[derive(Default)]
struct BlockBuilder {
    blocks: Vec<Block>,
    runs: Vec<TextRun>,
    /// The style of each open tag, with the innermost last.
    styles: Vec<TextRun>,
    /// For each open list or quote, the number of its next item.
    lists: Vec<Option<u64>>,
    bullet: Option<String>,
    rows: Vec<Vec<Vec<TextRun>>>,
}

pub fn parse(markdown: &str, has_maths: bool) -> Vec<Block> {
    let (mut reader, mut events) = (BlockBuilder::default(), Parser::new_ext(markdown, options(has_maths)));
    while let Some(event) = events.next() {
        let mut words_until = |end: TagEnd| {
            let inner = events.by_ref().take_while(|event| *event != Event::End(end));
            String::from_iter(inner.filter_map(|event| match event {
                Event::Text(text) | Event::Code(text) => Some(text.to_string()),
                _ => None,
            }))
        };
        match (Illustration::of(&event), event) {
            (Some(illustration), Event::Start(_)) => {
                reader.push(Block::Picture { illustration, words: words_until(TagEnd::Image) })
            }
            (Some(illustration), Event::DisplayMath(tex)) => {
                reader.push(Block::Picture { illustration, words: tex.to_string() })
            }
            (formula @ Some(_), Event::InlineMath(tex)) => {
                reader.runs.push(TextRun { text: tex.to_string(), formula, ..reader.style() })
            }
            (_, Event::Start(Tag::CodeBlock(_))) => {
                reader.push(Block::Code(words_until(TagEnd::CodeBlock).trim_end().into()))
            }
            (_, event) => reader.read(event),
        }
    }
    reader.end_paragraph();
    reader.blocks
}

impl BlockBuilder {
    fn style(&self) -> TextRun {
        self.styles.last().cloned().unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        self.runs.push(TextRun { text: text.into(), ..self.style() });
    }

    fn end_paragraph(&mut self) {
        let runs = std::mem::take(&mut self.runs);
        if runs.iter().any(|run| !run.text.trim().is_empty()) {
            self.blocks.push(Block::Paragraph { runs, depth: self.lists.len(), bullet: self.bullet.take() });
        }
    }

    fn push(&mut self, block: Block) {
        self.end_paragraph();
        self.blocks.push(block);
    }

    fn read(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            Event::Code(text) => self.runs.push(TextRun { text: text.to_string(), is_code: true, ..self.style() }),
            Event::SoftBreak => self.write(" "),
            Event::HardBreak => self.write("\n"),
            Event::Rule => self.push(Block::Rule),
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        let (mut style, is_image) = (self.style(), matches!(tag, Tag::Image { .. }));
        match tag {
            Tag::Strong | Tag::Heading { .. } => style.is_bold = true,
            Tag::Emphasis => style.is_italic = true,
            Tag::Strikethrough => style.is_struck = true,
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => style.link = Some(format!("mailto:{dest_url}")),
            // An image on the web is never fetched, and so is a link to it.
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                style.link = (is_safe_link(&dest_url) && dest_url.contains(':')).then(|| dest_url.to_string())
            }
            Tag::List(first) => {
                self.end_paragraph();
                self.lists.push(first);
            }
            Tag::BlockQuote(_) => {
                self.end_paragraph();
                self.lists.push(None);
            }
            Tag::Item => {
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                self.bullet = Some(number.map_or("•".into(), |number| format!("{number}.")));
            }
            Tag::TableHead | Tag::TableRow => {
                style.is_bold = tag == Tag::TableHead;
                self.rows.push(Vec::new());
            }
            _ => {}
        }
        self.styles.push(style);
        if is_image {
            self.write("Picture: ");
        }
    }

    fn close(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::HtmlBlock => self.end_paragraph(),
            TagEnd::List(_) | TagEnd::BlockQuote(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut self.runs)))
            }
            TagEnd::Table => self.blocks.push(Block::Table(std::mem::take(&mut self.rows))),
            _ => {}
        }
    }
}
