//! `show`: a step's whole shader, or its diff.

use super::{
    CommandResult,
    options::{Choice, Sliders},
    output,
};
use crate::{engine::Sketch, lesson::unified};

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    choice: Choice,
    /// Print only what the step changes
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    sliders: Sliders,
}

impl Show {
    pub fn run(self) -> CommandResult {
        let chosen = self.choice.load()?;
        let (lesson, sketch) = (&chosen.lesson, chosen.sketch(&self.sliders)?);
        let text = &sketch.text;
        if !self.diff {
            return output::print(&format!("{text}{}", if text.ends_with('\n') { "" } else { "\n" }));
        }
        let parent = lesson.parent_of(chosen.step()).and_then(|parent| {
            Sketch::of_step(lesson, parent, &self.sliders.settings()).text_of(sketch.file_name()).cloned()
        });
        output::print(&unified(&parent.unwrap_or_default(), text))
    }
}
