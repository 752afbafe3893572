//! A lesson that has been loaded, with an index of which steps share each slider's value.

use std::collections::{BTreeMap, BTreeSet};

use super::identity::LessonIdentity;
use crate::{
    engine::{Sketch, step_keeps_slider},
    gpu::Settings,
    lesson::{Lesson, Step},
};

#[derive(Debug)]
pub struct OpenedLesson {
    pub lesson: Lesson,
    pub identity: LessonIdentity,
    /// For each step and param: the step that last changed its number.
    slider_origins: Vec<BTreeMap<String, usize>>,
    /// Each param's row among the sliders. It is the same on every step, so no slider jumps.
    rows: BTreeMap<String, usize>,
}

impl OpenedLesson {
    pub fn new(lesson: Lesson) -> Self {
        let (mut values, mut slider_origins) = (Vec::<Settings>::new(), Vec::<BTreeMap<String, usize>>::new());
        for (index, step) in lesson.steps.iter().enumerate().filter(|_| !lesson.params.is_empty()) {
            let own = Sketch::of_step(&lesson, step, &Settings::new()).settings();
            let slider_origin = |name: &String| {
                let unchanged = step.parent.filter(|&parent| step_keeps_slider(name, &values[parent], &own));
                (name.clone(), unchanged.map_or(index, |parent| slider_origins[parent][name]))
            };
            slider_origins.push(own.keys().map(slider_origin).collect());
            values.push(own);
        }
        let mut rows = BTreeMap::<String, usize>::new();
        for name in lesson.params.keys() {
            let beside = values.iter().filter(|step| step.contains_key(name)).flat_map(|step| step.keys());
            let taken: BTreeSet<_> = beside.filter_map(|other| rows.get(other).copied()).collect();
            rows.insert(name.clone(), (0..).find(|row| !taken.contains(row)).unwrap_or(0));
        }
        Self { identity: LessonIdentity::of(&lesson), lesson, slider_origins, rows }
    }

    /// The step under which a slider's value is stored: the last to change its number. The steps after it share the
    /// value.
    pub fn slider_origin(&self, step: usize, name: &str) -> &Step {
        &self.lesson.steps
            [self.slider_origins.get(step).and_then(|slider_origins| slider_origins.get(name)).copied().unwrap_or(step)]
    }

    /// Whether this step introduces a param or changes its number, and so does not share it with its parent.
    pub fn step_sets_param(&self, step: usize, name: &str) -> bool {
        self.lesson.params.contains_key(name) && self.slider_origin(step, name).id == self.lesson.steps[step].id
    }

    pub fn row(&self, name: &str) -> Option<usize> {
        self.rows.get(name).copied()
    }

    pub fn row_count(&self) -> usize {
        self.rows.values().max().map_or(0, |last| last + 1)
    }
}
