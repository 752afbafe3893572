//! One search over the built-ins, the library and the course, and the step that teaches each name.

use std::collections::{HashMap, HashSet};

use super::{command::StepPosition, course_item::CourseItem};
use crate::glsl::{self, builtins, library};

const MOST: usize = 150;

#[derive(Clone, Debug, PartialEq)]
pub struct StepLink {
    pub place: StepPosition,
    pub lesson: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hit {
    Builtin(&'static str),
    Library(&'static str),
    Step(StepLink),
}

#[derive(Default)]
pub struct Index {
    steps: Vec<StepLink>,
    /// For each name, the rank and the index of the step that explains it best. A lower rank is better.
    teachers: HashMap<String, (u8, usize)>,
}

impl Index {
    pub fn of(items: &[CourseItem]) -> Self {
        let mut index = Self::default();
        for (nth, lesson) in
            items.iter().enumerate().filter_map(|(nth, item)| Some((nth, &item.opened.as_ref()?.lesson)))
        {
            for (position, step) in lesson.steps.iter().enumerate() {
                let quoted = step.text.split('`').skip(1).step_by(2);
                let names = HashSet::<_>::from_iter(quoted.flat_map(glsl::tokens).map(|token| token.text));
                for name in
                    names.into_iter().filter(|name| builtins::find(name).is_some() || library::find(name).is_some())
                {
                    let is_own_lesson = lesson.id == name && step.code.contains(name);
                    let rank =
                        (if is_own_lesson { 0 } else { 1 + u8::from(!step.code.contains(name)) }, index.steps.len());
                    index.teachers.entry(name.into()).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
                }
                let place = StepPosition { lesson: nth, step: position };
                index.steps.push(StepLink { place, lesson: lesson.title.clone(), title: step.title.clone() });
            }
        }
        index
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// For a function of the library that no step names, the start of the lesson on its topic.
    pub fn teacher(&self, name: &str) -> Option<&StepLink> {
        let on_topic = || {
            let lessons = library::find(name)?.lesson_words();
            lessons.iter().find_map(|word| self.steps.iter().find(|step| step.lesson.to_lowercase().contains(word)))
        };
        self.teachers.get(name).map(|&(_, step)| &self.steps[step]).or_else(on_topic)
    }

    /// The best hit comes first. An empty query lists the library and the built-ins.
    pub fn search(&self, query: &str) -> Vec<Hit> {
        let query = query.trim().to_lowercase();
        let rank = |name: &str, about: &str| {
            let (name, about) = (name.to_lowercase(), about.to_lowercase());
            let has_all_words = query.split_whitespace().all(|word| name.contains(word) || about.contains(word));
            [name == query, name.starts_with(&query), name.contains(&query), has_all_words]
                .iter()
                .position(|fits| *fits)
        };
        let own = library::all().filter_map(|found| {
            Some((rank(found.name, &format!("{} {}", found.topic, found.summary))?, Hit::Library(found.name)))
        });
        let known =
            builtins::names().filter_map(|name| Some((rank(name, builtins::find(name)?.summary)?, Hit::Builtin(name))));
        let steps = self.steps.iter().filter(|_| !query.is_empty());
        let steps = steps.filter_map(|step| {
            Some((
                rank(&step.title, if step.place.step == 0 { &step.lesson } else { "" })?.max(2),
                Hit::Step(step.clone()),
            ))
        });
        let mut hits = Vec::from_iter(own.chain(known).chain(steps));
        hits.sort_by_key(|(rank, hit)| (*rank, !query.is_empty() && !matches!(hit, Hit::Builtin(_))));
        hits.into_iter().map(|(_, hit)| hit).take(MOST).collect()
    }
}
