//! The figures in a step's text: where they stand, and the files that they show.

use base64::Engine;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{folder::SourceFolder, tags::link};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    lesson::prose::figure_path,
    project::Blob,
    publish::{prose, typeset},
};

pub struct Figure {
    pub address: String,
    words: String,
    span: Span,
    is_in_link: bool,
}

/// A figure's file, by its path from the lesson.
pub struct FigureFile {
    pub path: String,
    pub file: Blob,
}

pub fn find(text: &str, options: Options) -> Vec<Figure> {
    let (mut found, mut links, mut images) = (Vec::<Figure>::new(), 0, 0);
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { .. }) => links += 1,
            Event::End(TagEnd::Link) => links -= 1,
            Event::Start(Tag::Image { dest_url, .. }) => {
                let figure =
                    Figure { address: dest_url.to_string(), words: String::new(), span, is_in_link: links > 0 };
                found.extend((images == 0).then_some(figure));
                images += 1;
            }
            Event::End(TagEnd::Image) => images -= 1,
            Event::Text(words) | Event::Code(words) | Event::InlineMath(words) if images > 0 => {
                found.iter_mut().next_back().into_iter().for_each(|figure| figure.words += &words);
            }
            _ => {}
        }
    }
    found
}

impl Figure {
    /// Its name in messages: its address, but only the start of a `data:` URL.
    pub fn name(&self) -> &str {
        if self.address.starts_with("data:") {
            self.address.split([';', ',']).next().unwrap_or("")
        } else {
            &self.address
        }
    }

    /// Its file, if that is one that a lesson can show.
    pub fn picture(&self, folder: &SourceFolder) -> Result<FigureFile, Diagnostic> {
        let picture = match figure_path(self.address.split(['?', '#']).next().unwrap_or("")) {
            Some(path) => FigureFile { file: folder.assets().read_figure(&path)?, path },
            None => self.inline_picture().ok_or_else(|| {
                Diagnostic::error("it is not in the article's folder, and nothing is fetched")
                    .hint("save it beside the lesson, and give its name in the step's text")
            })?,
        };
        typeset::rasterize(&picture.path, picture.file.bytes().unwrap_or_default(), 0.1, 16.0)?;
        Ok(picture)
    }

    /// A page that was saved as one file has its pictures in `data:` addresses.
    fn inline_picture(&self) -> Option<FigureFile> {
        let (kind, data) = self.address.strip_prefix("data:image/")?.split_once(',')?;
        let extension = ["png", "jpeg", "gif", "webp", "svg"].into_iter().find(|known| kind.starts_with(known))?;
        let mut bytes = Vec::from_iter(percent_encoding::percent_decode_str(data));
        if kind.ends_with(";base64") {
            bytes.retain(|byte| !byte.is_ascii_whitespace());
            bytes = base64::engine::general_purpose::STANDARD.decode(bytes).ok()?;
        }
        Some(FigureFile {
            path: format!("figure-{:08x}.{extension}", crc32fast::hash(&bytes)),
            file: Blob::new(&bytes),
        })
    }

    /// The edit that points it to `path`. `None` if it points there already.
    pub fn moved_to(&self, path: &str) -> Option<Edit> {
        let address = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
        let is_there = figure_path(&self.address).is_some_and(|own| own == path);
        (!is_there).then(|| Edit::new(self.span.clone(), format!("!{}", link(&self.words, &address))))
    }

    pub fn as_link(&self) -> Edit {
        let words = if self.words.trim().is_empty() { self.name() } else { &self.words };
        let is_words_alone = self.is_in_link || self.address.starts_with("data:");
        Edit::new(self.span.clone(), if is_words_alone { prose::escaped(words) } else { link(words, &self.address) })
    }
}
