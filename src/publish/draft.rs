//! A lesson that is being put together, and the TOML that it ends as.

use std::sync::Arc;

use crate::{
    engine::{Problems, Sketch},
    lesson::{Lesson, Step, exact_diff, format::FORMAT},
    project::{Bindings, IMAGE, Part},
    publish::{
        marker::{LessonMarker, StepMarker},
        toml_text::{self, block, lines, quoted},
    },
};

#[derive(Default)]
pub struct LessonDraft {
    /// Lines to keep as comments at the top, such as the article's author.
    pub notes: Vec<String>,
    pub head: LessonMarker,
    pub steps: Vec<DraftStep>,
    pub warnings: Problems,
}

#[derive(Default)]
pub struct DraftStep {
    pub id: String,
    pub title: String,
    pub text: String,
    pub code: Arc<str>,
    pub channels: Bindings,
    pub passes: Vec<Part>,
    pub parent: Option<usize>,
    /// The diff as the author wrote it.
    pub diff: Option<String>,
    /// Its exercise, prediction, slips, claims and watch.
    pub marker: StepMarker,
    /// Lines to keep as comments above it.
    pub notes: Vec<String>,
}

impl DraftStep {
    /// Gives each part the text that it has in the sketch.
    pub fn take_code(&mut self, sketch: &Sketch) {
        let codes = self.passes.iter_mut().map(|part| (&*part.name, &mut part.code)).chain([(IMAGE, &mut self.code)]);
        codes.for_each(|(name, code)| *code = sketch.text_of(name).unwrap_or(code).clone());
    }
}

impl LessonDraft {
    /// A draft with all of a lesson that a learner sees. The file's comments are left out.
    pub fn of(lesson: &Lesson) -> Self {
        let step = |step: &Step| DraftStep {
            id: step.id.clone(),
            title: step.title.clone(),
            text: step.text.clone(),
            code: step.code.clone(),
            channels: step.channels.clone(),
            passes: step.passes.clone(),
            parent: step.parent,
            // Keep only the first claim, which sets the pixel that the plot starts at.
            marker: StepMarker {
                expect: step.expects.iter().take(1).map(|found| found.0.clone()).collect(),
                ..StepMarker::of(lesson, step)
            },
            ..DraftStep::default()
        };
        Self { head: LessonMarker::of(lesson), steps: lesson.steps.iter().map(step).collect(), ..Self::default() }
    }

    pub fn needs_format_2(&self) -> bool {
        let is_plain =
            |step: &DraftStep| step.passes.is_empty() && step.channels.is_empty() && !step.marker.needs_format_2();
        let is_head_plain = !self.head.maths && self.head.part.is_none() && self.head.language.is_none();
        !is_head_plain || !self.steps.iter().all(is_plain)
    }

    pub fn toml(&self) -> String {
        // Use the oldest format that can hold the lesson, so that older versions can open it.
        let format = if self.needs_format_2() { FORMAT } else { 1 };
        let mut toml = comments(&self.notes);
        toml += &lines(vec![
            ("format", Some(format.to_string())),
            ("title", Some(quoted(self.head.title.as_deref().unwrap_or_default()))),
            ("summary", (!self.head.summary.is_empty()).then(|| quoted(&self.head.summary))),
            ("part", self.head.part.as_deref().map(quoted)),
            ("language", self.head.language.as_deref().map(quoted)),
            ("aspect", self.head.aspect.map(toml_text::number)),
        ]);
        toml.extend(self.head.params.iter().map(toml_text::param_table));
        toml.extend(self.steps.iter().enumerate().map(|(index, step)| self.step_table(index, step)));
        toml
    }

    fn step_table(&self, index: usize, step: &DraftStep) -> String {
        let parent = step.parent.map(|parent| &self.steps[parent]);
        let changes = parent.is_none_or(|parent| parent.code != step.code);
        let diff = step.diff.clone().or_else(|| exact_diff(&parent?.code, &step.code)).filter(|_| changes);
        let fields = vec![
            ("id", Some(quoted(&step.id))),
            ("from", parent.filter(|_| step.parent != index.checked_sub(1)).map(|parent| quoted(&parent.id))),
            ("title", Some(quoted(&step.title))),
            ("text", (!step.text.is_empty()).then(|| block(&step.text))),
            ("basics", step.marker.basics.as_deref().map(block)),
            ("predict", step.marker.predict.then(|| true.to_string())),
            ("question", step.marker.question.as_deref().map(block)),
            ("code", (changes && diff.is_none()).then(|| block(&step.code))),
            ("diff", diff.as_deref().map(block)),
            (
                "channels",
                toml_text::channels(&step.channels, parent.map_or(&Bindings::new(), |parent| &parent.channels)),
            ),
            ("watch", step.marker.watch.as_deref().map(quoted)),
        ];
        let mut table = format!("\n{}[[steps]]\n{}", comments(&step.notes), lines(fields));
        for (name, fields) in pass_changes(&step.passes, parent.map_or(&[], |parent| &parent.passes), block) {
            table += &format!("\n[steps.passes.{}]\n{}", toml_writer::ToTomlKey::to_toml_key(name), lines(fields));
        }
        if let Some(exercise) = &step.marker.exercise {
            table += &format!("\n[steps.exercise]\n{}", lines(toml_text::exercise(exercise, block)));
        }
        for slip in &step.marker.slips {
            table += &format!("\n[[steps.slips]]\n{}", lines(toml_text::slip(slip, block)));
        }
        for claim in &step.marker.expect {
            table += &format!("\n[[steps.expect]]\n{}", lines(toml_text::expect(claim)));
        }
        table
    }
}

/// The TOML fields for each pass that differs from what it was `before`. `spell` formats code as a TOML string.
pub fn pass_changes<'a>(
    now: &'a [Part],
    before: &'a [Part],
    spell: fn(&str) -> String,
) -> Vec<(&'a str, toml_text::Fields)> {
    let change = |part: &'a Part| {
        let old = before.iter().find(|old| old.name == part.name);
        let changes = old.is_none_or(|old| old.code != part.code);
        let diff = old.filter(|_| changes).and_then(|old| exact_diff(&old.code, &part.code));
        // Empty code would remove the pass.
        let code = if part.code.is_empty() { "\n" } else { &part.code };
        let channels = toml_text::channels(&part.channels, old.map_or(&Bindings::new(), |old| &old.channels));
        let fields = vec![
            ("code", (changes && diff.is_none()).then(|| spell(code))),
            ("diff", diff.as_deref().map(spell)),
            ("channels", channels),
        ];
        (old != Some(part)).then_some((&*part.name, fields))
    };
    let removed = before.iter().filter(|old| now.iter().all(|part| part.name != old.name));
    now.iter().filter_map(change).chain(removed.map(|old| (&*old.name, vec![("code", Some(quoted("")))]))).collect()
}

fn comments(notes: &[String]) -> String {
    notes.iter().map(|note| format!("# {}\n", note.replace(char::is_control, " "))).collect()
}
