//! Messages about what has just been done, or has failed. One shows at a time, so they never cover the controls.

use web_time::{Duration, Instant};

use super::wording::with_location;
use crate::diagnostic::Diagnostic;

pub enum Notice {
    /// A success, which disappears at the given time.
    Done(String, Instant),
    /// Something that was asked for did not work. The next notice, or another step, takes its place.
    Failed(Vec<Diagnostic>),
    /// Something stays wrong, such as a damaged progress file. It is kept until it is dismissed.
    Problem(Diagnostic),
}

impl Notice {
    pub fn done(words: String) -> Self {
        Self::Done(words, Instant::now() + Duration::from_secs(5))
    }
}

/// The newest is last, and is the one that shows.
#[derive(Default)]
pub struct Notices(pub Vec<Notice>);

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.drop_transient();
        let is_repeat = |old: &Notice| matches!((old, &notice), (Notice::Problem(old), Notice::Problem(new)) if old.message == new.message);
        self.0.retain(|old| !is_repeat(old));
        self.0.push(notice);
    }

    pub fn drop_transient(&mut self) {
        self.0.retain(|notice| matches!(notice, Notice::Problem(_)));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text of the notice that is shown.
    pub fn words(&self) -> String {
        match self.0.last() {
            Some(Notice::Done(words, _)) => words.clone(),
            Some(Notice::Failed(problems)) => problems.first().map(with_location).unwrap_or_default(),
            Some(Notice::Problem(problem)) => with_location(problem),
            None => String::new(),
        }
    }
}
