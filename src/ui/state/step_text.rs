//! A step's title, text and hints while its author edits them.

use std::collections::HashMap;

use crate::{authoring::Amendment, lesson::Step, study::Study};

/// The contents of the author's text fields.
#[derive(Clone, Debug, PartialEq)]
pub struct StepText {
    pub title: String,
    pub text: String,
    /// One on each line. `None` for a step that is no exercise.
    pub hints: Option<String>,
}

impl StepText {
    pub fn of(step: &Step) -> Self {
        let on_one_line = |hint: &String| Vec::from_iter(hint.lines().map(str::trim)).join(" ");
        let hints = step
            .exercise
            .as_ref()
            .map(|(exercise, _)| Vec::from_iter(exercise.hints.iter().map(on_one_line)).join("\n"));
        Self { title: step.title.clone(), text: step.text.trim_end().into(), hints }
    }

    pub fn exercise(&self, step: &str) -> Amendment {
        let listed =
            |hints: &String| hints.lines().map(str::trim).filter(|hint| !hint.is_empty()).map(Into::into).collect();
        Amendment::Exercise { step: step.into(), hints: self.hints.as_ref().map(listed) }
    }
}

/// The texts that have been typed and not saved, by lesson key and step id.
pub type UnsavedTexts = HashMap<(String, String), StepText>;

pub fn step_key(study: &Study) -> (String, String) {
    (study.page().lesson_key.clone(), study.step().id.clone())
}
