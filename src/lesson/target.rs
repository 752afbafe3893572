//! What a command's TARGET names: a built-in lesson, a lesson file, a folder or a bare shader.

use super::{Course, CourseEntry, Lesson};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub struct Target {
    pub course: Course,
    /// The one lesson that was named; nothing when the target is the whole course.
    pub chosen: Option<usize>,
}

/// The lesson that a command is to use.
pub struct FoundStep {
    /// Its index in the course.
    pub index: usize,
    pub lesson: Lesson,
    /// The index of the step that was named.
    pub step: Option<usize>,
    /// The errors of the steps that were left out of the lesson.
    pub problems: Vec<Diagnostic>,
}

impl Target {
    /// With no name, the built-in course. A file wins over a built-in id, and that over a folder,
    /// so that a folder of pictures called `mix` does not hide the lesson (`./mix` names the folder).
    #[cfg(not(target_family = "wasm"))]
    pub fn resolve(name: Option<&std::path::Path>) -> Result<Self, Diagnostic> {
        use crate::diagnostic::Source;
        let course = Course::built_in();
        let Some(path) = name else { return Ok(Self { course, chosen: None }) };
        let name = path.to_string_lossy();
        let chosen = course.entries.iter().position(|entry| entry.id == name);
        if path.exists() && !path.is_dir() {
            Ok(Self::of_one(CourseEntry::file(path)))
        } else if chosen.is_some() {
            Ok(Self { course, chosen })
        } else if path.is_dir() {
            Ok(Self { course: Course::folder(path)?, chosen: None })
        } else if name.contains(['.', '/', '\\']) {
            let problem = Diagnostic::error(format!("{name} was not found: there is no such file or folder"));
            Err(problem.hint("check the spelling, and which folder you are in").within(&Source::new(name, "")))
        } else {
            Err(Diagnostic::error(format!("there is no lesson, file or folder called `{name}`"))
                .choose_from(&name, course.entries.iter().map(|entry| entry.id.as_str()))
                .within(&Source::new(name, "")))
        }
    }

    pub fn of_one(entry: CourseEntry) -> Self {
        Self { course: Course::of_one(entry), chosen: Some(0) }
    }

    /// The lessons that the target covers.
    pub fn entries(&self) -> &[CourseEntry] {
        match self.chosen {
            Some(index) => &self.course.entries[index..=index],
            None => &self.course.entries,
        }
    }

    /// Those lessons loaded, or the problems of all that have errors.
    pub fn whole_lessons(&self) -> Result<Vec<Lesson>, Vec<Diagnostic>> {
        let (mut lessons, mut problems) = (Vec::new(), Vec::new());
        for entry in self.entries() {
            match entry.load().whole() {
                Ok(lesson) => lessons.push(lesson),
                Err(found) => problems.extend(found),
            }
        }
        if problems.is_empty() { Ok(lessons) } else { Err(problems) }
    }

    /// The lesson that holds a step. Errors in its other steps do not stand in the way.
    /// In a course, the id may be `LESSON/STEP`. With no id: the last lesson, and no step.
    pub fn find_step(&self, id: Option<&str>) -> Result<FoundStep, Vec<Diagnostic>> {
        let entries = &self.course.entries;
        let open = |index: usize, id: Option<&str>| {
            let (lesson, problems) = entries[index].load().usable()?;
            if id.is_some_and(|id| lesson.unbuilt.iter().any(|unbuilt| unbuilt == id)) {
                return Err(problems);
            }
            match id.map(|id| lesson.step_index(id)).transpose() {
                Ok(step) => Ok(FoundStep { index, lesson, step, problems }),
                Err(missing) => Err(problems.into_iter().chain([missing]).collect()),
            }
        };
        let (None, Some(id), 2..) = (self.chosen, id, entries.len()) else {
            return open(self.chosen.unwrap_or(entries.len() - 1), id);
        };
        if let Some((lesson, step)) = id.split_once('/')
            && let Some(index) = entries.iter().position(|entry| entry.id == lesson)
        {
            return open(index, Some(step));
        }
        let has_step = |index: &usize| {
            let has_it = |lesson: Lesson| lesson.step_index(id).is_ok() || lesson.unbuilt.iter().any(|own| own == id);
            entries[*index].load().lesson.is_some_and(has_it)
        };
        match (0..entries.len()).filter(has_step).collect::<Vec<_>>()[..] {
            [index] => open(index, Some(id)),
            [] => Err(Diagnostic::error(format!("no lesson of the course has a step `{id}`"))
                .hint("`shaderstep list LESSON` prints the ids")
                .into()),
            [first, ..] => {
                let problem = Diagnostic::error(format!("several lessons have a step `{id}`"));
                Err(problem.hint(format!("say which, as in `--step {}/{id}`", entries[first].id)).into())
            }
        }
    }
}
