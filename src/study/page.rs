//! One step as this learner sees it: with their draft, their sliders, and an exercise still to be solved.

use std::sync::Arc;

use super::{
    opened_lesson::OpenedLesson,
    progress::{CodeDraft, DraftKey, Progress},
};
use crate::{
    engine::{
        Edited, Sketch,
        grade::{Criterion, Task},
        prediction::{self, Choice},
    },
    gpu::Settings,
    lesson::Step,
    project::{Assets, Part},
    shader::Watch,
};

/// The unsaved options that a page is built with.
#[derive(Clone, Debug, Default)]
pub struct PageOptions {
    /// The name of the pass or file in view. Without one, the step's own.
    pub tab: Option<String>,
    /// The files that were dropped, or that a draft names.
    pub supplied: Assets,
    /// Whether the file is in the sketchbook, and so is saved as it is typed.
    pub is_sketch: bool,
    /// Whether the lesson itself is being edited. It then asks nothing of its reader.
    pub is_authoring: bool,
}

#[derive(Debug)]
pub struct StepPage {
    pub lesson_key: String,
    pub opened: Arc<OpenedLesson>,
    pub step: usize,
    pub draft_key: DraftKey,
    /// The code as the lesson has it, without the learner's changes. For an exercise, that is the starting code.
    pub written: Arc<Sketch>,
    /// The code on screen.
    pub sketch: Arc<Sketch>,
    /// What the diff and the wipe compare it with: the parent step or, for an edited first step, its own start.
    pub before: Option<Arc<Sketch>>,
    /// The text that the file in view has in `before`. It is empty for a new file.
    pub before_text: Option<Arc<str>>,
    pub exercise: Option<ActiveExercise>,
    /// The pictures to pick from, if the step is a prediction, and which of them was picked.
    pub choices: Vec<Choice>,
    pub picked: Option<usize>,
    /// The learner's slider values.
    pub settings: Settings,
    /// Whether any of its files has a draft, and whether the one in view has.
    pub has_drafts: bool,
    pub is_edited: bool,
    /// Whether the file's code has changed since the learner began to edit it.
    pub has_conflict: bool,
}

#[derive(Debug)]
pub struct ActiveExercise {
    pub task: Arc<Task>,
    pub goal: Arc<Sketch>,
}

impl ActiveExercise {
    /// False for an open exercise, which has no picture to match.
    pub fn has_goal(&self) -> bool {
        self.task.criterion != Criterion::Open
    }
}

impl StepPage {
    pub(super) fn new(
        lesson_key: &str,
        opened: Arc<OpenedLesson>,
        index: usize,
        progress: &Progress,
        options: &PageOptions,
    ) -> Self {
        let (lesson, step) = (&opened.lesson, &opened.lesson.steps[index]);
        let mut assets = Assets::clone(&lesson.assets);
        assets.files.extend(options.supplied.files.clone());
        let tab = options.tab.as_ref().unwrap_or(&step.focus);
        let sketch = |parts: &[Part], edited: &Edited, settings: &Settings| {
            let whole = Sketch::of_parts(parts, edited, &assets, &lesson.params, settings);
            Arc::new(whole.at_name(tab).unwrap_or(whole))
        };
        let parent = lesson.parent_of(step);
        let asks = progress.preferences.exercises && !options.is_authoring;
        let start = parent.filter(|_| step.exercise.is_some() && asks);
        let parts = start.map_or_else(|| step.parts(), |parent| step.starting_parts(parent));
        let own = progress.step(lesson_key, &step.id);
        let drafts = || own.drafts.iter().filter(|(draft_key, _)| draft_key.is_attempt() == start.is_some());
        let edited: Edited =
            drafts().map(|(draft_key, draft)| (draft_key.file().into(), draft.text.as_str().into())).collect();
        // If only a draft refers to the file in view, the other files' drafts are needed to find its unedited text.
        let written = match sketch(&parts, &Edited::new(), &Settings::new()) {
            written if written.at_name(tab).is_ok() || edited.is_empty() => written,
            _ => {
                sketch(&parts, &edited.clone().into_iter().filter(|(name, _)| name != tab).collect(), &Settings::new())
            }
        };

        let learners = |name: &String| {
            let record = progress.step(lesson_key, &opened.slider_origin(index, name).id).sliders.get(name)?;
            // When the lesson itself has changed the number since, the lesson's wins.
            let is_current =
                written.control(name).is_none_or(|control| record.applies_to(&control.value) && !control.is_in_text);
            is_current.then(|| (name.clone(), record.value.clone()))
        };
        let settings: Settings = lesson.params.keys().chain(own.sliders.keys()).filter_map(learners).collect();
        let unedited = if settings.is_empty() {
            written.clone()
        } else {
            Arc::new(written.with_settings(&lesson.params, &settings))
        };
        let shown = if edited.is_empty() { unedited.clone() } else { sketch(&parts, &edited, &settings) };
        let draft_key = DraftKey::of(shown.file_name(), start.is_some());
        // A draft that equals the file's text has been saved, and so is no edit.
        let is_saved = |(draft_key, draft): &(&DraftKey, &CodeDraft)| {
            written.text_of(draft_key.file()).is_some_and(|text| **text == draft.text)
        };
        let unsaved =
            Vec::from_iter(drafts().filter(|found @ (key, _)| !is_saved(found) && shown.text_of(key.file()).is_some()));
        let draft = unsaved.iter().find(|(key, _)| **key == draft_key).map(|(_, draft)| *draft);
        // The parent gets the learner's values too, except where the number is what this step changes.
        let mut shared = settings.clone();
        shared.retain(|name, _| !opened.step_sets_param(index, name));
        let before = parent.map(|parent| {
            sketch(&if start.is_some() { parts.clone() } else { parent.parts() }, &Edited::new(), &shared)
        });
        let before = before.or((!unsaved.is_empty() && !options.is_sketch).then_some(unedited));
        let before_text = before.as_ref().map(|before| before.text_of(shown.file_name()).cloned().unwrap_or_default());
        let task = start.and_then(|_| Task::of(lesson, step, &settings));
        let choices = if asks && step.prediction.is_some() { prediction::choices(lesson, step) } else { Vec::new() };
        Self {
            picked: own.picked.filter(|&picked| picked < choices.len()),
            choices,
            lesson_key: lesson_key.into(),
            step: index,
            draft_key,
            has_drafts: !unsaved.is_empty(),
            is_edited: draft.is_some(),
            has_conflict: draft.is_some_and(|draft| draft.base != *written.text),
            exercise: task.map(|task| ActiveExercise {
                goal: Arc::new(task.goal.at_name(tab).unwrap_or(task.goal.clone())),
                task: Arc::new(task),
            }),
            written,
            sketch: shown,
            before,
            before_text,
            settings,
            opened,
        }
    }

    /// Whether its picture, or its goal, has buffers. Its clock then goes frame by frame.
    pub fn has_memory(&self) -> bool {
        self.sketch.has_memory() || self.exercise.as_ref().is_some_and(|exercise| exercise.goal.has_memory())
    }

    /// Whether its picture is hidden until the learner has picked one.
    pub fn is_predicting(&self) -> bool {
        !self.choices.is_empty() && self.picked.is_none()
    }

    pub fn goal(&self) -> Option<&Arc<Sketch>> {
        self.exercise.as_ref().filter(|exercise| exercise.has_goal()).map(|exercise| &exercise.goal)
    }

    pub fn step(&self) -> &Step {
        &self.opened.lesson.steps[self.step]
    }

    /// A slider's value as the lesson gives it; zero for one that only the learner's code has.
    pub fn written_value(&self, name: &str) -> Vec<f32> {
        self.written.control(name).map_or(vec![0.0], |control| control.value.clone())
    }

    /// The expression that the step plots. In an exercise, one that could give the answer away is left out.
    pub fn watch(&self) -> Option<Watch> {
        let (expression, _) = self.step().watch.as_ref()?;
        let is_safe = self.exercise.is_none() || self.sketch.text.contains(expression.as_str());
        (is_safe && self.sketch.file_name() == self.step().focus)
            .then(|| Watch { expression: expression.clone(), occurrence: None })
    }
}
