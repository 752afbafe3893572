//! Finishes a draft that an import has put together.

use super::Imported;
pub use crate::publish::draft::{Draft, DraftStep};
use crate::{diagnostic::Source, engine::Problems, lesson::Lesson};

/// An id from a title: "Draw the line!" gives `draw-the-line`.
pub fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.take(6).collect::<Vec<_>>().join("-").chars().take(48).collect();
    if slug.is_empty() { "step".into() } else { slug }
}

impl Draft {
    /// `name` is what the errors call the lesson, should a comment's keys keep it from loading.
    pub fn finish(self, name: &str) -> Result<Imported, Problems> {
        let toml = self.toml();
        match Lesson::load("", Source::new(format!("the lesson made from {name}"), toml.as_str())).whole() {
            Ok(_) => Ok(Imported { toml, steps: self.steps.len(), warnings: self.warnings }),
            Err(errors) => Err([self.warnings, errors].concat()),
        }
    }
}
