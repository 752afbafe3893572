//! `marks`: grades a class's work again, and writes the table.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use super::{
    CommandResult,
    new::{free_path, is_replaceable},
    options::Media,
    output, work,
};
use crate::{
    class::{Catalog, Mark, MarkJob, Marking, Table},
    diagnostic::Diagnostic,
    engine::{Engine, Pool},
    files,
    lesson::Target,
};

#[derive(clap::Args)]
pub struct Marks {
    /// A built-in lesson's id, a lesson file, a folder of lessons, or `built-in` for the whole built-in course
    target: PathBuf,
    /// Hand-in files, folders named for their learners that hold STEP.frag or LESSON/STEP.frag, or folders of either
    #[arg(required = true)]
    work: Vec<PathBuf>,
    /// The file to write: .csv, .html or .json. Repeat it for more
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
    /// Replace a file that is not an earlier table of marks
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    media: Media,
}

type Writer = fn(&Table) -> Vec<u8>;

impl Marks {
    pub fn run(self, pool: &Pool) -> CommandResult {
        let writers = self.output.iter().map(|path| self.writer_for(path)).collect::<Result<Vec<_>, _>>()?;
        let is_whole_course = self.target.as_os_str() == crate::lesson::BUILT_IN && !self.target.exists();
        let target = Target::resolve((!is_whole_course).then_some(&self.target))?;
        let lessons = self.media.supply(target)?.whole_lessons()?;
        let catalog = Catalog::new(&Vec::from_iter(&lessons));
        if catalog.is_empty() {
            let problem = Diagnostic::error(format!("{} has no exercises", self.target.display()));
            return Err(problem.hint("name the lesson or the course first, and the learners' work after it").into());
        }
        let found = work::find(&catalog, &self.work)?;
        output::report(&found.warnings);
        pool.engine().gpu()?;

        let table = graded(Marking::of_work(&catalog, found.works), pool);
        for (path, write) in self.output.iter().zip(writers) {
            files::write(path, &write(&table))?;
        }
        self.report(&table)
    }

    /// The writer for an output path. It is called early, so that a bad path fails before any grading.
    fn writer_for(&self, path: &Path) -> Result<Writer, Diagnostic> {
        let writer: Writer = match files::extension(path).as_str() {
            "csv" => Table::csv,
            "html" | "htm" => |table| table.html().into(),
            "json" => |table| table.json().into(),
            _ => {
                let problem = Diagnostic::error(format!("{} is not the name of a table", path.display()));
                return Err(problem.hint("end it in .csv, .html or .json"));
            }
        };
        free_path(path.into(), self.force || is_replaceable(path, Table::is_one))?;
        files::check_writable(path).map(|()| writer)
    }

    fn report(&self, table: &Table) -> CommandResult {
        for row in &table.rows {
            row.notes
                .iter()
                .for_each(|note| output::note(&format!("note: {}: {note}", row.name).replace(char::is_control, " ")));
        }
        let counts = Mark::ALL.into_iter().filter(|&mark| mark != Mark::Unanswered && table.count(mark) > 0);
        let counts = Vec::from_iter(counts.map(|mark| format!("{} {}", table.count(mark), mark.word())));
        output::note(&format!(
            "Wrote {}: {} on {}, with {}",
            Vec::from_iter(self.output.iter().map(|path| path.display().to_string())).join(", "),
            output::counted(table.rows.len(), "learner"),
            output::counted(table.columns.len(), "exercise"),
            if counts.is_empty() { "no answers".into() } else { counts.join(", ") },
        ));
        let faults = Vec::from_iter(table.columns.iter().filter_map(|column| {
            let message =
                format!("`{}` is not graded, as it cannot be drawn: {}", column.name(), column.fault.as_ref()?);
            Some(Diagnostic::error(message).hint(format!("`shaderstep check {}` shows where", self.target.display())))
        }));
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }
}

fn graded(marking: Marking, pool: &Pool) -> Table {
    let bar = output::progress_of(marking.progress().1, "answers");
    let marking = Mutex::new(marking);
    let locked = || marking.lock().unwrap_or_else(PoisonError::into_inner);
    let work_on = |engine: &Engine, job: &MarkJob| {
        // If an earlier answer caused the device to be lost, the later ones need a new engine.
        let fresh = engine.is_broken().then(|| Engine::new(engine.compiler().clone(), None));
        let result = job.run(fresh.as_ref().unwrap_or(engine));
        let mut marking = locked();
        marking.finish(job, result);
        bar.set_position(marking.progress().0 as u64);
    };
    loop {
        let jobs = Vec::from_iter(std::iter::from_fn(|| locked().next_job()));
        if jobs.is_empty() {
            return locked().table();
        }
        pool.map(&jobs, work_on);
    }
}
