//! A lesson that is being put together, and the TOML that it ends as.

use std::sync::Arc;

use crate::{
    engine::Problems,
    lesson::{Lesson, Step, exact_diff, format::FORMAT},
    publish::{
        marker::{LessonMarker, StepMarker},
        spelling::{self, block, lines, quoted},
    },
};

#[derive(Default)]
pub struct Draft {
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
    pub parent: Option<usize>,
    /// The diff as the author wrote it.
    pub diff: Option<String>,
    /// Its `watch`, `exercise` and `expect` are used.
    pub marker: StepMarker,
    /// Lines to keep as comments above it.
    pub notes: Vec<String>,
}

impl Draft {
    /// All of a lesson that a learner meets: none of its file's comments.
    pub fn of(lesson: &Lesson) -> Self {
        let step = |step: &Step| DraftStep {
            id: step.id.clone(),
            title: step.title.clone(),
            text: step.text.clone(),
            code: step.code.clone(),
            parent: step.parent,
            marker: StepMarker {
                watch: step.watch.clone().map(|found| found.0),
                exercise: step.exercise.clone().map(|found| found.0),
                // The first claim tells the plot where to look.
                expect: step.expects.iter().take(1).map(|found| found.0.clone()).collect(),
                ..StepMarker::default()
            },
            ..DraftStep::default()
        };
        let Lesson { title, summary, aspect, params, .. } = lesson;
        let head = LessonMarker {
            title: Some(title.clone()),
            summary: summary.clone(),
            aspect: *aspect,
            params: params.clone(),
        };
        Self { head, steps: lesson.steps.iter().map(step).collect(), ..Self::default() }
    }

    pub fn toml(&self) -> String {
        let mut toml = comments(&self.notes);
        toml += &lines(vec![
            ("format", Some(FORMAT.to_string())),
            ("title", Some(quoted(self.head.title.as_deref().unwrap_or_default()))),
            ("summary", (!self.head.summary.is_empty()).then(|| quoted(&self.head.summary))),
            ("aspect", self.head.aspect.map(spelling::number)),
        ]);
        toml.extend(self.head.params.iter().map(spelling::param_table));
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
            ("code", (changes && diff.is_none()).then(|| block(&step.code))),
            ("diff", diff.as_deref().map(block)),
            ("watch", step.marker.watch.as_deref().map(quoted)),
        ];
        let mut table = format!("\n{}[[steps]]\n{}", comments(&step.notes), lines(fields));
        if let Some(exercise) = &step.marker.exercise {
            table += &format!("\n[steps.exercise]\n{}", lines(spelling::exercise(exercise, block)));
        }
        for claim in &step.marker.expect {
            table += &format!("\n[[steps.expect]]\n{}", lines(spelling::expect(claim)));
        }
        table
    }
}

fn comments(notes: &[String]) -> String {
    notes.iter().map(|note| format!("# {}\n", note.replace(char::is_control, " "))).collect()
}
