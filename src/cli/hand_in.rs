//! `hand-in`: the saved answers to a lesson or a course, as one file for the teacher.

use std::path::PathBuf;

use super::{
    CommandResult,
    new::{free_path, is_replaceable},
    output,
};
use crate::{
    class,
    diagnostic::Diagnostic,
    files,
    lesson::Target,
    study::{
        Command, CourseItem, Study,
        store::{self, Store},
    },
};

#[derive(clap::Args)]
pub struct HandIn {
    /// A built-in lesson's id, a lesson file, or a folder of lessons [default: the built-in course]
    target: Option<PathBuf>,
    /// Your name, as the teacher is to see it
    #[arg(long, allow_hyphen_values = true)]
    name: String,
    /// The file to write [default: NAME.handin.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace a file that is not an earlier hand-in of this name
    #[arg(long)]
    force: bool,
}

impl HandIn {
    pub fn run(self) -> CommandResult {
        let target = Target::resolve(self.target.as_deref())?;
        let (progress, warnings) = store::default_folder()
            .map(|folder| Store::open(&folder))
            .map_or_else(Default::default, |(_, progress, warnings)| (progress, warnings));
        output::report(&warnings);
        // Reading all the lessons reconnects progress to those that have moved, as the window does. Nothing is saved.
        let mut study = Study::open(&target, None, progress)?;
        study.apply(Command::Reload(study.course_items().iter().map(CourseItem::read).collect()));
        let books = target.chosen.map_or(study.course_items(), |index| &study.course_items()[index..=index]);
        let hand_in = class::HandIn::of_books(&self.name, books, study.progress());
        if hand_in.name.is_empty() {
            return Err(Diagnostic::error("the name is empty").hint("write it as in `--name \"Ada Lovelace\"`").into());
        }

        let path = self.output.unwrap_or_else(|| hand_in.file_name().into());
        let is_own = |old: &[u8]| class::HandIn::from_bytes("", old).is_ok_and(|old| old.name == hand_in.name);
        let may_replace = self.force || is_replaceable(&path, is_own);
        let path = free_path(path, may_replace)?;
        files::write_atomically(&path, &hand_in.to_bytes())?;
        output::report(&warnings_of(&hand_in));
        output::note(&format!("Wrote {}, with {}", path.display(), output::counted(hand_in.answers(), "answer")));
        Ok(())
    }
}

fn warnings_of(hand_in: &class::HandIn) -> Vec<Diagnostic> {
    let unread = hand_in.unread.iter().map(|id| {
        Diagnostic::warning(format!("the lesson `{id}` has errors, so some of its answers may be missing"))
            .hint("`shaderstep check` names the errors")
    });
    let lost = hand_in.lost_answers().into_iter().map(|name| {
        Diagnostic::warning(format!("`{name}` was solved, but its code has been reset since, so it has no answer"))
            .hint("solve it again, and hand in again")
    });
    let none = (hand_in.answers() == 0).then(|| {
        Diagnostic::warning("there are no saved answers to these lessons")
            .hint("name the lesson or the folder that you worked on; work done in a browser is handed in there")
    });
    unread.chain(lost).chain(none).collect()
}
