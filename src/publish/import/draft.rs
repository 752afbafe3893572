//! Finishes a draft that an import has put together.

use super::{Attachment, Imported};
pub use crate::publish::draft::{DraftStep, LessonDraft};
use crate::{
    diagnostic::{Diagnostic, Source},
    engine::Problems,
    lesson::Lesson,
};

pub const NO_PARENT: &str = "this diff has no whole shader before it to change";
pub const GIVE_START: &str = "give the shader that the article starts from with `--start FILE`";

/// An id from a title: "Draw the line!" gives `draw-the-line`.
pub fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.take(6).collect::<Vec<_>>().join("-").chars().take(48).collect();
    if slug.is_empty() { "step".into() } else { slug }
}

impl DraftStep {
    /// All of its Markdown.
    pub(super) fn prose_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let marker = &mut self.marker;
        let exercise =
            marker.exercise.iter_mut().flat_map(|exercise| exercise.task.iter_mut().chain(&mut exercise.hints));
        let slips = marker.slips.iter_mut().map(|slip| &mut slip.text);
        [&mut self.text].into_iter().chain(&mut marker.question).chain(&mut marker.basics).chain(exercise).chain(slips)
    }
}

impl LessonDraft {
    /// Attaches the article to the warnings that have no file yet, and sorts them by their position in it.
    pub(super) fn locate_warnings(&mut self, article: &Source) {
        for warning in self.warnings.iter_mut().filter(|warning| warning.source.is_none()) {
            warning.source = Some(article.clone());
        }
        let is_here = |warning: &Diagnostic| warning.source.as_ref() == Some(article);
        self.warnings.sort_by_key(|warning| {
            warning.span.as_ref().filter(|_| is_here(warning)).map_or(usize::MAX, |span| span.start)
        });
    }

    /// Refuses an article that gave no step.
    pub(super) fn with_steps(self, name: &str) -> Result<Self, Problems> {
        if !self.steps.is_empty() {
            return Ok(self);
        }
        let lacking = format!("{name} has no whole shader to start a lesson from");
        let problem = match self.warnings.iter().any(|warning| warning.message == NO_PARENT) {
            true => Diagnostic::error(format!("{lacking}: its diffs change one that it never prints")),
            false => Diagnostic::error(lacking)
                .hint("put a complete fragment shader, with its `main` or `mainImage`, between two lines of ```"),
        };
        Err([self.warnings, problem.hint(GIVE_START).into()].concat())
    }

    /// Writes the TOML, and checks that it loads, which keys from a marker comment can prevent. `name` is the source's,
    /// for errors.
    pub(super) fn finish(self, name: &str, attachments: Vec<Attachment>) -> Result<Imported, Problems> {
        let toml = self.toml();
        match Lesson::load("", Source::new(format!("the lesson made from {name}"), toml.as_str())).whole() {
            Ok(_) => Ok(Imported { toml, steps: self.steps.len(), attachments, warnings: self.warnings }),
            Err(errors) => Err([self.warnings, errors].concat()),
        }
    }
}
