//! Where an article has each of its figures and formulas, for warnings that arise once it has been cut into steps.

use std::collections::HashMap;

use pulldown_cmark::{Event, Parser, Tag};

use super::tags::{destination, tags};
use crate::{
    diagnostic::{Diagnostic, Span},
    lesson::prose::options,
};

/// By a figure's address or a formula's TeX.
#[derive(Default)]
pub struct IllustrationSpans(HashMap<String, Span>);

impl IllustrationSpans {
    pub fn of(markdown: &str) -> Self {
        let mut places = HashMap::new();
        for (event, span) in Parser::new_ext(markdown, options(true)).into_offset_iter() {
            if let Event::Start(Tag::Image { dest_url: key, .. }) | Event::InlineMath(key) | Event::DisplayMath(key) =
                event
            {
                places.entry(key.to_string()).or_insert(span);
            }
        }
        for tag in tags(markdown) {
            places.extend(tag.attribute("src").map(|address| (destination(&address), tag.span)));
        }
        Self(places)
    }

    pub fn locate(&self, mut problem: Diagnostic, key: &str) -> Diagnostic {
        problem.span = self.0.get(key).cloned();
        problem
    }
}
