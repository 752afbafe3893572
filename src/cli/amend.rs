//! `amend`: makes a shader file a step's code, and rebases the later steps onto it.

use std::path::{Path, PathBuf};

use super::{CommandResult, output};
use crate::{
    authoring::{self, Amendment, Conflict, Refusal, Resolution},
    diagnostic::Diagnostic,
    engine::Problems,
    files,
    lesson::{CourseEntry, Lesson, Step, Target},
    project::{self, COMMON},
    shader::Compiler,
};

#[derive(clap::Args)]
pub struct Amend {
    /// The lesson file to change
    lesson: PathBuf,
    /// A file with the whole shader
    shader: PathBuf,
    /// The step that gets the shader, or that the new step follows
    #[arg(long, value_name = "ID")]
    step: String,
    /// Put the shader in a new step with this id
    #[arg(long, value_name = "NEW")]
    insert: Option<String>,
    /// The pass that the shader is: `image`, `common`, or a buffer such as `A` [default: the image]
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// Settle a conflict with a whole shader: `STEP=FILE`, `STEP:PASS=FILE`, or `STEP:slip1=FILE`
    #[arg(long, value_name = "STEP=FILE", value_parser = resolve_argument)]
    resolve: Vec<(String, PathBuf)>,
}

fn resolve_argument(text: &str) -> Result<(String, PathBuf), String> {
    let parts = text.split_once('=').map(|(place, path)| (place.into(), path.into()));
    parts.ok_or("write STEP=FILE, such as ring=settled.frag".into())
}

impl Amend {
    pub fn run(self, compiler: &Compiler) -> CommandResult {
        let lesson = self.load()?;
        self.check_pass(&lesson.steps[lesson.step_index(&self.step)?])?;
        let (step, pass, code) = (self.step.clone(), self.pass.clone(), read_shader(&self.shader)?);
        let amendments = [match self.insert.clone() {
            Some(id) => Amendment::Insert { after: step, id, title: String::new(), text: String::new(), pass, code },
            None => Amendment::Code { step, pass, code },
        }];
        let resolutions = self.resolve.iter().map(|(place, path)| resolution(&lesson, place, path));
        let resolutions = resolutions.collect::<Result<Vec<_>, _>>()?;

        // Report errors in the shader first, since they may be the cause of conflicts.
        let errors = authoring::errors_in(compiler, &lesson, &amendments[0], &self.shader.display().to_string());
        if !errors.is_empty() {
            return Err(errors);
        }
        let text = authoring::amend(&lesson, &amendments, &resolutions).map_err(explain)?;
        let compile_checks = authoring::compile_checks(&lesson, &amendments, &text).map_err(explain)?;
        authoring::run_compile_checks(compiler, &compile_checks).map_err(explain)?;
        self.save(
            &lesson,
            &text,
            compile_checks.iter().filter(|check| check.slip.is_none() && check.written.is_empty()).count(),
        )
    }

    fn load(&self) -> Result<Lesson, Problems> {
        if !self.lesson.is_file() {
            Target::resolve(Some(&self.lesson))?;
        }
        if !self.lesson.is_file() || files::extension(&self.lesson) != "toml" {
            let problem = Diagnostic::error(format!("{} is no lesson file", self.lesson.display()));
            return Err(problem.hint("name a `.toml` file of your own first, and then the shader").into());
        }
        files::check_writable(&self.lesson)?;
        CourseEntry::file(&self.lesson).load().whole()
    }

    /// Refuses an unknown `--pass`, since a misspelt name would add a buffer that nothing reads.
    fn check_pass(&self, step: &Step) -> Result<(), Diagnostic> {
        let parts = step.parts();
        let names = indexmap::IndexSet::<&str>::from_iter(parts.iter().map(|part| &*part.name).chain([COMMON]));
        match self.pass.as_deref().filter(|pass| !names.iter().any(|name| project::is_called(name, pass))) {
            Some(pass) => {
                Err(Diagnostic::error(format!("step `{}` has no pass `{pass}`", step.id)).choose_from(pass, names))
            }
            None => Ok(()),
        }
    }

    fn save(&self, lesson: &Lesson, text: &str, rebased: usize) -> CommandResult {
        let path = self.lesson.display();
        if *text == **lesson.source.text() {
            output::note(&format!("Step `{}` has this code already, so {path} stays as it is", self.step));
            return Ok(());
        }
        if files::read(&self.lesson)?.text() != lesson.source.text() {
            let problem = Diagnostic::error(format!("{path} was changed meanwhile, so nothing was written"));
            return Err(problem.hint("run the command again").into());
        }
        files::rewrite_text(&self.lesson, text)?;
        let done = match &self.insert {
            Some(id) => format!("Added step `{id}` to {path}"),
            None => format!("Amended step `{}` of {path}", self.step),
        };
        let later = format!(", and carried the change through {}", output::counted(rebased, "later step"));
        output::note(&format!("{done}{}", if rebased == 0 { "" } else { &later }));
        let params = CourseEntry::file(&self.lesson).load().lesson.map(|saved| saved.params).unwrap_or_default();
        // Compare the counts, so that a param which was only renamed is not reported as gone.
        for name in
            lesson.params.keys().filter(|name| params.len() < lesson.params.len() && !params.contains_key(*name))
        {
            output::note(&format!("No step has the variable `{name}` now, so it is no longer a param"));
        }
        output::note(&format!("`shaderstep check {path}` tests whether its claims and exercises still hold"));
        Ok(())
    }
}

fn read_shader(path: &Path) -> Result<String, Diagnostic> {
    let source = files::read_prose(path)?;
    if source.text().trim().is_empty() {
        return Err(Diagnostic::error(format!("{} is empty", path.display())).hint("give it the whole shader"));
    }
    Ok(source.text().to_string())
}

fn resolution(lesson: &Lesson, place: &str, path: &Path) -> Result<Resolution, Diagnostic> {
    let split = place.rsplit_once(':').filter(|_| lesson.step_index(place).is_err());
    let (step, within) = split.map_or((place, None), |(step, within)| (step, Some(within)));
    let slip = within.and_then(|within| within.strip_prefix("slip")?.parse::<usize>().ok()?.checked_sub(1));
    let pass = within.filter(|_| slip.is_none()).map(str::to_owned);
    Ok(Resolution { step: step.into(), slip, pass, code: read_shader(path)? })
}

fn explain(refusal: Refusal) -> Problems {
    match refusal {
        Refusal::Invalid(message) => Diagnostic::error(message).into(),
        Refusal::Conflict(conflict) => {
            output::print(&conflict.merged).err().unwrap_or_else(|| describe(&conflict).into())
        }
    }
}

fn describe(conflict: &Conflict) -> Diagnostic {
    let side = |lines: &str| match lines.trim_end() {
        "" => " none of these lines".into(),
        lines => format!(":\n{lines}"),
    };
    let within = conflict.slip.map(|slip| format!("slip{}", slip + 1)).or(conflict.pass.clone());
    let place = within.map_or(conflict.step.clone(), |within| format!("{}:{within}", conflict.step));
    Diagnostic::error(format!("this conflicts with {}: {}", conflict.place(), conflict.reason))
        .hint(format!("the amendment has{}", side(&conflict.ours)))
        .hint(format!("{} has{}", conflict.place(), side(&conflict.theirs)))
        .hint("nothing was written; the whole shader, with both sides marked, is on the standard output")
        .hint(format!("save that, edit it, and run the command again with `--resolve {place}=FILE`"))
}
