//! Keeps the learner's place and progress with their lessons while the files change.

use std::collections::{HashMap, HashSet};

use super::{
    Book, Place, Present, Study,
    follow::split_key,
    progress::{Change, Progress},
};
use crate::diagnostic::Diagnostic;

/// Brings a book's progress to its key and to its steps' ids, and returns the changes that did it.
pub(super) fn claim(progress: &mut Progress, book: &Book, present: &Present) -> Vec<Change> {
    let Some(opened) = &book.opened else { return Vec::new() };
    let mut changes = progress.follow(&book.key, &opened.identity, present);
    changes.iter().for_each(|change| progress.apply(change));
    changes.extend(identify(progress, book).inspect(|change| progress.apply(change)));
    changes
}

/// The change that tells a book's record what the lesson is like now, if it has a record that does not know.
pub(super) fn identify(progress: &Progress, book: &Book) -> Option<Change> {
    let (opened, recorded) = (book.opened.as_ref()?, &progress.lessons.get(&book.key)?.identity);
    // Steps that do not build for now have not been removed.
    let is_news = recorded.as_ref().is_none_or(|old| *old != opened.identity && opened.lesson.unbuilt.is_empty());
    is_news.then(|| Change::Identify { lesson: book.key.clone(), identity: opened.identity.clone() })
}

/// The index of the lesson that was open last in a course, which may have had another key then.
pub(super) fn last_open(progress: &Progress, course: &str, shelf: &[Book], present: &Present) -> Option<usize> {
    let own = progress.courses.get(course);
    let was_at = |book: &Book, old: &String| {
        let is_from =
            |change: &Change| matches!(change, Change::Move { from, .. } | Change::Copy { from, .. } if from == old);
        book.entry.id == split_key(old).1
            && book
                .read()
                .opened
                .is_some_and(|opened| progress.follow(&book.key, &opened.identity, present).iter().any(is_from))
    };
    let mut keys = own.into_iter().chain(progress.courses.values());
    let same_key = shelf.iter().position(|book| own == Some(&book.key));
    same_key.or_else(|| keys.find_map(|old| shelf.iter().position(|book| was_at(book, old))))
}

pub(super) fn resume_at(progress: &Progress, book: &Book) -> Option<usize> {
    let id = progress.lessons.get(&book.key)?.place.as_deref()?;
    book.opened.as_ref()?.lesson.step_index(id).ok()
}

impl Study {
    /// Keeps the learner on the same step. A lesson in which that no longer loads keeps its last good state.
    pub(super) fn shelve(&mut self, mut books: Vec<Book>) {
        let key = self.claim_all(&books);
        let old: HashMap<_, _> = self.shelf.iter().map(|book| (&book.key, &book.opened)).collect();
        for book in books.iter_mut().filter(|book| book.opened.is_none()) {
            (book.opened, book.is_stale) = (old.get(&book.key).and_then(|opened| (*opened).clone()), true);
        }
        let lesson = books.iter().position(|book| book.key == key).unwrap_or_else(|| {
            let at = self.place.lesson.min(books.len());
            let gone = Diagnostic::error("this lesson's file is gone").hint("it stays on screen until you leave it");
            books.insert(at, Book { problems: gone.into(), is_stale: true, ..self.book().clone() });
            at
        });
        let book = &mut books[lesson];
        self.newer = book.opened.take_if(|opened| opened.lesson.unbuilt.contains(&self.page.step().id));
        if self.newer.is_some() {
            (book.opened, book.is_stale) = (Some(self.page.opened.clone()), true);
        }
        let steps = book.opened.as_ref().map_or(&[][..], |opened| &opened.lesson.steps);
        // The record's place has followed the step, if its id has changed.
        let same = resume_at(&self.progress, book).or(steps.iter().position(|step| step.id == self.step().id));
        self.place = Place { lesson, step: same.unwrap_or(self.place.step.min(steps.len().saturating_sub(1))) };
        let left = (self.page.lesson_key.clone(), self.step().id.clone());
        self.shelf = books;
        self.refresh();
        if left != (self.page.lesson_key.clone(), self.step().id.clone()) {
            self.visit();
        }
        self.drop_saved_draft();
        if let Some(command) = self.waiting.take() {
            self.apply(command);
        }
    }

    /// Lets each book claim its progress, and returns the key that the lesson in view has now.
    pub(super) fn claim_all(&mut self, books: &[Book]) -> String {
        let listed: HashSet<_> = books.iter().map(|book| &book.key).collect();
        for book in self.shelf.iter().filter(|book| !listed.contains(&book.key)) {
            self.present.remove(&book.key);
        }
        let identity = |book: &Book| book.opened.as_ref().map(|opened| opened.identity.clone());
        self.present.extend(books.iter().map(|book| (book.key.clone(), identity(book))));
        let is_same_list = books.iter().map(|book| &book.key).eq(self.shelf.iter().map(|book| &book.key));
        let mut key = self.page.lesson_key.clone();
        for (index, book) in books.iter().enumerate() {
            // No file has come or gone, so one that differs was edited, even if it was the twin of another.
            if is_same_list && identity(&self.shelf[index]).is_some_and(|old| Some(old) != identity(book)) {
                identify(&self.progress, book).into_iter().for_each(|change| self.change(change));
                continue;
            }
            for change in claim(&mut self.progress, book, &self.present) {
                if let Change::Move { from, to } = &change {
                    let moved = Vec::from_iter(self.histories.extract_if(|(lesson, _), _| lesson == from));
                    self.histories.extend(moved.into_iter().map(|((_, step), past)| ((to.clone(), step), past)));
                    if *from == key {
                        key.clone_from(to);
                    }
                }
                self.unsaved.push(change);
            }
        }
        if listed.contains(&key) { key } else { self.page.lesson_key.clone() }
    }

    /// Leaves the last good state for the file as it is now, if the step that the learner goes to builds there.
    pub(super) fn prefer_newer(&mut self, place: Place) -> Place {
        let id = self.lesson().steps.get(place.step).filter(|_| place.lesson == self.place.lesson).map(|step| &step.id);
        let found = self.newer.as_ref().zip(id).and_then(|(newer, id)| newer.lesson.step_index(id).ok());
        if found.is_some() || (self.newer.is_some() && place.lesson != self.place.lesson) {
            let book = &mut self.shelf[self.place.lesson];
            (book.opened, book.is_stale) = (self.newer.take(), false);
        }
        Place { step: found.unwrap_or(place.step), ..place }
    }
}
