//! What a lesson's Markdown needs besides its words: figures, formulas and a direction of writing.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Lesson, Step};
use crate::project;

/// Scripts that run from right to left, and the languages that are written in one unless their tag names another.
const RIGHT_TO_LEFT_SCRIPTS: [&str; 7] = ["arab", "hebr", "thaa", "syrc", "nkoo", "adlm", "rohg"];
const RIGHT_TO_LEFT_LANGUAGES: [&str; 15] =
    ["ar", "arz", "ary", "ckb", "dv", "fa", "he", "iw", "ks", "nqo", "ps", "sd", "ug", "ur", "yi"];

/// Something that is drawn within prose.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Illustration {
    /// A file, by its path from the lesson's folder.
    Figure(String),
    Formula {
        tex: String,
        is_display: bool,
    },
}

impl Illustration {
    /// The start of a Markdown event's illustration, if it is one.
    pub fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => figure_path(dest_url).map(Self::Figure),
            Event::InlineMath(tex) => Some(Self::Formula { tex: tex.to_string(), is_display: false }),
            Event::DisplayMath(tex) => Some(Self::Formula { tex: tex.to_string(), is_display: true }),
            _ => None,
        }
    }

    /// Its name among a lesson's assets. A site brings its formulas typeset.
    pub fn asset_name(&self) -> String {
        match self {
            Self::Figure(path) => path.clone(),
            Self::Formula { tex, is_display } => format!("{}{tex}", if *is_display { "$$" } else { "$" }),
        }
    }
}

/// The file that an image's address means. `None` for one on the web, which is never fetched.
pub fn figure_path(address: &str) -> Option<String> {
    let has_scheme = address.split(['/', '?', '#']).next().is_some_and(|start| start.contains(':'));
    let path = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    (!has_scheme && !address.is_empty() && !address.starts_with("//")).then(|| project::beside("", &path))
}

pub fn options(has_maths: bool) -> Options {
    let maths = if has_maths { Options::ENABLE_MATH } else { Options::empty() };
    Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | maths
}

pub fn is_language_tag(tag: &str) -> bool {
    let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    tag.split('-').all(is_subtag) && tag.split('-').next().is_some_and(|first| (2..=3).contains(&first.len()))
}

impl Step {
    /// All of its Markdown.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        let exercise = self.exercise.iter().flat_map(|(exercise, _)| exercise.task.iter().chain(&exercise.hints));
        let slips = self.slips.iter().map(|slip| &slip.text);
        [&self.text]
            .into_iter()
            .chain(&self.prediction)
            .chain(&self.basics)
            .chain(exercise)
            .chain(slips)
            .map(|text| &**text)
    }
}

impl Lesson {
    pub fn illustrations(&self, step: &Step) -> Vec<Illustration> {
        let texts = step.prose().filter(|text| text.contains("![") || text.contains('$'));
        let events = texts.flat_map(|text| Parser::new_ext(text, options(self.has_maths)));
        events.filter_map(|event| Illustration::of(&event)).collect()
    }

    pub fn is_right_to_left(&self) -> bool {
        let tag = self.language.as_deref().unwrap_or_default().to_lowercase();
        match tag.split('-').collect::<Vec<_>>()[..] {
            [_, script, ..] if script.len() == 4 => RIGHT_TO_LEFT_SCRIPTS.contains(&script),
            [language, ..] => RIGHT_TO_LEFT_LANGUAGES.contains(&language),
            [] => false,
        }
    }
}
