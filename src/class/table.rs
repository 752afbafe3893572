//! The marks of a class: learners by exercises. The window shows it, and `sheet` and `page` write it out.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{AnswerThumbnail, submission::listed};
use crate::{
    engine::{
        self, Edited,
        grade::{Criterion, Task},
    },
    lesson::{Lesson, Step},
    project::{self, IMAGE},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// In the order of their names.
    pub rows: Vec<LearnerRow>,
    /// The distinct pictures. Cells and groups hold indices into these.
    pub pictures: Vec<Arc<AnswerThumbnail>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub lesson: String,
    pub step: String,
    pub lesson_title: String,
    pub title: String,
    pub is_open: bool,
    /// The starting code, by file.
    pub start: Edited,
    /// The wrong and the broken answers, with the largest group first.
    pub groups: Vec<Group>,
    /// Why the exercise itself cannot be drawn, if it cannot.
    pub fault: Option<String>,
}

/// Answers that draw the same wrong picture, or that have the same error.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub mark: Mark,
    pub message: Arc<str>,
    pub picture: Option<usize>,
    pub goal: Option<usize>,
    pub rows: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LearnerRow {
    /// Unique within the table.
    pub name: String,
    /// The path of the file or the folder that was handed in.
    pub path: String,
    /// Plain sentences.
    pub notes: Vec<String>,
    /// One for each column.
    pub cells: Vec<MarkCell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkCell {
    pub mark: Mark,
    /// The files that the learner changed.
    pub code: Edited,
    /// The verdict in Markdown; of a broken answer, the error as it is.
    pub message: Arc<str>,
    /// Where the error of a broken answer is.
    pub place: Option<ErrorLine>,
    pub picture: Option<usize>,
    /// For a wrong answer, the goal at the same time and sliders.
    pub goal: Option<usize>,
    /// This field and the next two are copied from the learner's file, and cannot be verified.
    pub hints: usize,
    pub saw_solution: bool,
    pub was_solved: bool,
}

/// A line of one of an answer's files, from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ErrorLine {
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mark {
    Solved,
    Shown,
    Wrong,
    Broken,
    Open,
    #[default]
    Unanswered,
    /// Not graded yet, or the exercise itself cannot be drawn.
    Ungraded,
}

impl Mark {
    pub const ALL: [Self; 7] =
        [Self::Solved, Self::Shown, Self::Wrong, Self::Broken, Self::Open, Self::Unanswered, Self::Ungraded];

    /// What the CSV holds.
    pub fn word(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Shown => "shown",
            Self::Wrong => "wrong",
            Self::Broken => "broken",
            Self::Open => "open",
            Self::Unanswered => "",
            Self::Ungraded => "ungraded",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Solved => "Solved",
            Self::Shown => "Right, after seeing the solution",
            Self::Wrong => "Wrong",
            Self::Broken => "Does not draw",
            Self::Open => "Open exercise",
            Self::Unanswered => "No answer",
            Self::Ungraded => "Not graded",
        }
    }
}

impl std::fmt::Display for ErrorLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &*self.file {
            IMAGE => write!(f, "line {}", self.line),
            file => write!(f, "line {} of {}", self.line, project::label(file)),
        }
    }
}

impl Column {
    pub(super) fn new(lesson: &Lesson, step: &Step, task: &Task) -> Self {
        Self {
            lesson: lesson.id.clone(),
            step: step.id.clone(),
            lesson_title: lesson.title.clone(),
            title: step.title.clone(),
            is_open: task.criterion == Criterion::Open,
            start: task.start.files().into_iter().map(|(name, text)| (name.to_owned(), text.clone())).collect(),
            groups: Vec::new(),
            fault: None,
        }
    }

    /// `LESSON/STEP`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.lesson, self.step)
    }
}

impl LearnerRow {
    pub fn count(&self, mark: Mark) -> usize {
        self.cells.iter().filter(|cell| cell.mark == mark).count()
    }

    /// Adds a note for each answer that had to be stopped or could not be read. Ordinary compile errors get none.
    pub(super) fn note_broken_answers<'a>(&mut self, columns: impl Iterator<Item = &'a Column>) {
        let mut endless = Vec::new();
        for (cell, column) in self.cells.iter().zip(columns).filter(|(cell, _)| cell.mark == Mark::Broken) {
            if [engine::ENDLESS_LOOP, engine::LONG_LOOP].contains(&&*cell.message) {
                endless.push(column.name());
            } else if cell.place.is_none() {
                self.notes.push(format!("In {}, {}.", column.name(), cell.message.trim_end_matches('.')));
            }
        }
        if !endless.is_empty() {
            self.notes.push(format!("A loop that never ends, or runs too long, was stopped in: {}.", listed(&endless)));
        }
    }
}

impl Table {
    pub fn count(&self, mark: Mark) -> usize {
        self.rows.iter().map(|row| row.count(mark)).sum()
    }
}

/// A key for natural sorting, which ignores case and compares numbers by value: `s2` is before `s10`.
pub(super) fn sort_key(name: &str) -> String {
    let letters = Vec::from_iter(name.to_lowercase().chars());
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>20}") } else { run }).collect()
}

/// Rows with the same name may be two people, so they are not merged. The later ones get a number, and all get a note.
pub(super) fn disambiguate_names(mut rows: Vec<&mut LearnerRow>) {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    rows.iter().enumerate().for_each(|(index, row)| by_name.entry(row.name.to_lowercase()).or_default().push(index));
    for row in &mut rows {
        let Some(all) = by_name.get(&row.name.to_lowercase()).filter(|all| all.len() > 1) else { continue };
        row.notes
            .insert(0, format!("{} pieces of work have the name {}. This row is {}.", all.len(), row.name, row.path));
    }
    let mut taken = HashSet::<String>::from_iter(by_name.keys().cloned());
    for all in by_name.into_values() {
        let mut numbers = 2..;
        for &index in &all[1..] {
            let mut numbered = numbers.by_ref().map(|nth: usize| format!("{} ({nth})", rows[index].name));
            rows[index].name = numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        }
    }
}
