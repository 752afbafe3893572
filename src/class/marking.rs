//! Marks a class's work: hands out jobs, and collects their results. Answers that differ only in spacing and comments
//! are graded once. Every answer is graded again, whatever its file claims.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use indexmap::{IndexMap, IndexSet};

use super::{
    AnswerThumbnail, Catalog, Column, LearnerRow, Mark, MarkCell, MarkJob, MarkResult, Table, Work,
    answer::AnswerSketch,
    groups,
    hand_in::Attempt,
    job::{GradedAnswer, IndexedAnswer, JobResult},
    submission::{Submission, listed},
    table::{disambiguate_names, sort_key},
};
use crate::{
    engine::{Edited, grade::Task},
    gpu::Settings,
    lesson::{Lesson, Step},
};

/// The most answers in one job. A job draws the goal once for all of them.
const MOST_IN_JOB: usize = 32;
/// An answer is marked as broken once this many jobs that held it were lost. A single loss may be chance.
const MOST_LOSSES: u8 = 2;

pub struct Marking {
    exercises: Vec<ExerciseAnswers>,
    learners: Vec<Learner>,
    queue: VecDeque<PendingJob>,
    pictures: IndexSet<Arc<AnswerThumbnail>>,
    done: usize,
}

struct ExerciseAnswers {
    column: Column,
    task: Arc<Task>,
    /// Keyed by the code, and by whether it runs with the solution's other passes, as an answer from a folder does.
    entries: IndexMap<(Edited, bool), DistinctAnswer>,
}

struct DistinctAnswer {
    answer: AnswerSketch,
    /// The indices of equivalent answers, which get this one's verdict.
    duplicates: Vec<usize>,
    losses: u8,
    /// The result, without any learner's hints or history. `None` until it is graded.
    cell: Option<MarkCell>,
}

struct Learner {
    /// The cells hold the learner's hints and history. `table` adds the verdicts.
    row: LearnerRow,
    /// For each column, the index of the answer's entry.
    entries: Vec<Option<usize>>,
}

struct PendingJob {
    column: usize,
    entries: Vec<usize>,
}

impl Marking {
    /// Starts marking hand-in files, each given as its name and its bytes.
    pub fn new(lessons: &[&Lesson], files: Vec<(String, Vec<u8>)>) -> Self {
        let works = files.into_iter().map(|(path, bytes)| Work::File { path, bytes: Ok(bytes) });
        Self::of_work(&Catalog::new(lessons), works)
    }

    pub fn of_work(catalog: &Catalog, works: impl IntoIterator<Item = Work>) -> Self {
        let exercise = |&(lesson, step): &(&Lesson, &Step)| {
            let task = Task::of(lesson, step, &Settings::new()).expect("a catalog lists only exercises");
            ExerciseAnswers { column: Column::new(lesson, step, &task), task: task.into(), entries: IndexMap::new() }
        };
        let (learners, queue, pictures, done) = Default::default();
        let mut marking =
            Self { exercises: catalog.exercises.iter().map(exercise).collect(), learners, queue, pictures, done };
        works.into_iter().for_each(|work| marking.add_learner(catalog, catalog.match_work(work)));
        marking.learners.sort_by_cached_key(|learner| (sort_key(&learner.row.name), learner.row.path.clone()));
        disambiguate_names(marking.learners.iter_mut().map(|learner| &mut learner.row).collect());
        for column in 0..marking.exercises.len() {
            let all = Vec::from_iter(0..marking.exercises[column].entries.len());
            marking.enqueue_distinct(column, all, AnswerSketch::grading_key);
        }
        marking
    }

    fn add_learner(&mut self, catalog: &Catalog, Submission { name, path, notes, attempts, is_folder }: Submission) {
        let mut row = LearnerRow { name, path, notes, cells: vec![MarkCell::default(); self.exercises.len()] };
        let mut entries = vec![None; self.exercises.len()];
        for (column, attempt) in attempts {
            let Attempt { code, hints, saw_solution, was_solved } = match attempt {
                Ok(attempt) => attempt,
                Err(reason) => {
                    row.cells[column] = MarkCell { mark: Mark::Broken, message: reason.into(), ..MarkCell::default() };
                    continue;
                }
            };
            row.cells[column] = MarkCell { hints, saw_solution, was_solved, ..MarkCell::default() };
            if code.is_empty() {
                continue;
            }
            let ((lesson, step), exercise) = (catalog.exercises[column], &mut self.exercises[column]);
            let slot = exercise.entries.entry((code.clone(), is_folder));
            entries[column] = Some(slot.index());
            let DistinctAnswer { answer, .. } = slot.or_insert_with(|| {
                let parent = lesson.parent_of(step).filter(|_| !is_folder);
                let parts = parent.map_or_else(|| step.parts(), |parent| step.starting_parts(parent));
                DistinctAnswer {
                    answer: AnswerSketch::new(lesson, step, &parts, code),
                    duplicates: Vec::new(),
                    losses: 0,
                    cell: None,
                }
            });
            if !answer.stand_ins.is_empty() {
                let (name, images) = (exercise.column.name(), listed(&answer.stand_ins));
                row.notes.push(format!("In {name}, a checkerboard stands in for the learner's own {images}."));
            }
        }
        self.learners.push(Learner { row, entries });
    }

    /// Queues the first answer with each key, and records the others as its duplicates.
    fn enqueue_distinct<K: Eq + std::hash::Hash>(
        &mut self,
        column: usize,
        all: Vec<usize>,
        key: fn(&AnswerSketch) -> K,
    ) {
        let (entries, mut firsts, mut distinct) = (&mut self.exercises[column].entries, HashMap::new(), Vec::new());
        for index in all {
            match *firsts.entry(key(&entries[index].answer)).or_insert(index) {
                first if first == index => distinct.push(index),
                first => entries[first].duplicates.push(index),
            }
        }
        let size = distinct.len().div_ceil(distinct.len().div_ceil(MOST_IN_JOB).max(1)).max(1);
        self.queue.extend(distinct.chunks(size).map(|entries| PendingJob { column, entries: entries.into() }));
    }

    /// `None` while no job is waiting. `finish` may add more, so marking is over only when `is_done`.
    pub fn next_job(&mut self) -> Option<MarkJob> {
        let PendingJob { column, entries } = self.queue.pop_front()?;
        let exercise = &self.exercises[column];
        let numbered = |index: usize| IndexedAnswer { index, sketch: exercise.entries[index].answer.sketch.clone() };
        Some(MarkJob { column, task: exercise.task.clone(), answers: entries.into_iter().map(numbered).collect() })
    }

    /// Takes the result of a job that this marking gave out.
    pub fn finish(&mut self, job: &MarkJob, result: MarkResult) {
        let (column, mut indices) = (job.column, job.answers.iter().map(|answer| answer.index));
        if self
            .exercises
            .get(column)
            .is_none_or(|exercise| !Arc::ptr_eq(&exercise.task, &job.task) && exercise.task != job.task)
            || indices.clone().any(|index| index >= self.exercises[column].entries.len())
        {
            return;
        }
        match result.0 {
            JobResult::Graded(all) => {
                all.into_iter().zip(&mut indices).for_each(|(graded, index)| self.record_grade(column, index, graded));
                let entries = Vec::from_iter(indices);
                self.queue.extend((!entries.is_empty()).then_some(PendingJob { column, entries }));
            }
            JobResult::Unusable(reason) => {
                let message = format!("the exercise itself cannot be drawn: {reason}");
                indices.for_each(|index| {
                    self.record_grade(column, index, GradedAnswer::without_picture(Mark::Ungraded, &message))
                });
                self.exercises[column].column.fault = Some(reason);
            }
            JobResult::Lost => indices.for_each(|index| self.count_loss(column, index)),
        }
    }

    fn count_loss(&mut self, column: usize, index: usize) {
        let entry = &mut self.exercises[column].entries[index];
        entry.losses = entry.losses.saturating_add(1);
        if entry.losses < MOST_LOSSES {
            return self.queue.push_back(PendingJob { column, entries: vec![index] });
        }
        let message = "grading it took too long, or made the graphics device fail";
        self.record_grade(column, index, GradedAnswer::without_picture(Mark::Broken, message));
    }

    fn record_grade(
        &mut self,
        column: usize,
        index: usize,
        GradedAnswer { mark, message, place, picture, goal }: GradedAnswer,
    ) {
        let [picture, goal] = [picture, goal].map(|small| Some(self.pictures.insert_full(small?.into()).0));
        let entries = &mut self.exercises[column].entries;
        let mut duplicates = std::mem::take(&mut entries[index].duplicates);
        // A duplicate with other line breaks has its error on another line, so it is graded separately.
        let lines = place.is_some().then(|| entries[index].answer.token_lines());
        let is_moved =
            |duplicate: &mut usize| lines.as_ref().is_some_and(|own| *own != entries[*duplicate].answer.token_lines());
        let moved = Vec::from_iter(duplicates.extract_if(.., is_moved));
        let cell = MarkCell { mark, message: message.into(), place, picture, goal, ..MarkCell::default() };
        for index in duplicates.into_iter().chain([index]) {
            self.done += usize::from(entries[index].cell.replace(cell.clone()).is_none());
        }
        self.enqueue_distinct(column, moved, AnswerSketch::token_lines);
    }

    /// How many answers are graded, and how many there are. Copies of one text count once.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.exercises.iter().map(|exercise| exercise.entries.len()).sum())
    }

    pub fn learners(&self) -> usize {
        self.learners.len()
    }

    pub fn is_done(&self) -> bool {
        let (done, all) = self.progress();
        done == all
    }

    /// The marks so far. Grouping the pictures is too slow to do in every frame.
    pub fn table(&self) -> Table {
        let row = |learner: &Learner| {
            let mut row = learner.row.clone();
            for ((cell, exercise), index) in row.cells.iter_mut().zip(&self.exercises).zip(&learner.entries) {
                let Some(entry) = index.map(|index| &exercise.entries[index]) else { continue };
                let graded = entry.cell.clone().unwrap_or(MarkCell { mark: Mark::Ungraded, ..MarkCell::default() });
                let MarkCell { hints, saw_solution, was_solved, .. } = *cell;
                let mark = if graded.mark == Mark::Solved && saw_solution { Mark::Shown } else { graded.mark };
                *cell = MarkCell { mark, code: entry.answer.code.clone(), hints, saw_solution, was_solved, ..graded };
            }
            row.note_broken_answers(self.exercises.iter().map(|exercise| &exercise.column));
            row
        };
        let (rows, pictures) =
            (Vec::from_iter(self.learners.iter().map(row)), Vec::from_iter(self.pictures.iter().cloned()));
        let column = |(index, exercise): (usize, &ExerciseAnswers)| Column {
            groups: groups::of_column(&rows, index, &pictures),
            ..exercise.column.clone()
        };
        Table { columns: self.exercises.iter().enumerate().map(column).collect(), rows, pictures }
    }
}
