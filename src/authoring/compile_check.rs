//! Compiles the steps that an amendment changed. A merge without conflicts can still break a later step, as by removing
//! a variable that it uses.

use serde::{Deserialize, Serialize};

use super::{
    Amendment, Refusal, Resolution, amend, broken,
    merge::MergeConflict,
    place,
    rebase::{code_of, conflict},
    steps::part_called,
};
use crate::{
    diagnostic::{Diagnostic, Source, deduplicate, line_of, line_span},
    engine::{Problems, Sketch},
    gpu::Settings,
    lesson::{Lesson, Step},
    project::{IMAGE, Part},
    shader::{Compiler, Variant},
};

/// A step or a slip to compile because its shaders changed. It is self-contained, so it can be sent to a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompileCheck {
    pub step: String,
    pub slip: Option<usize>,
    /// The names of the parts whose code the author supplied.
    pub written: Vec<String>,
    /// The names of all its parts, to tell them from included files.
    parts: Vec<String>,
    sketch: Sketch,
    /// The sketch before the amendment. For a new step, that of its parent.
    before: Option<Sketch>,
}

/// `amend`, followed by its compile checks.
pub fn amend_checked(
    compiler: &Compiler,
    lesson: &Lesson,
    amendments: &[Amendment],
    resolutions: &[Resolution],
) -> Result<String, Refusal> {
    let text = amend(lesson, amendments, resolutions)?;
    run_compile_checks(compiler, &compile_checks(lesson, amendments, &text)?).map(|()| text)
}

/// A check for each step and slip that differs in `text`, the result of `amend`. Files that it newly names are read.
pub fn compile_checks(lesson: &Lesson, amendments: &[Amendment], text: &str) -> Result<Vec<CompileCheck>, Refusal> {
    let source = Source::new(lesson.source.name(), text);
    let amended = Lesson::load_with(&lesson.id, source, &lesson.assets).whole().map_err(broken)?;
    let sketch = |lesson: &Lesson, parts: &[Part]| {
        Sketch::of_parts(parts, &Default::default(), &lesson.assets, &lesson.params, &Settings::new())
    };
    let earlier = |step: &Step| lesson.steps.iter().find(|old| old.id == step.id);
    let mut found = Vec::new();
    for step in &amended.steps {
        let old = earlier(step).or_else(|| earlier(amended.parent_of(step)?));
        let mut add = |slip: Option<usize>, parts: Vec<Part>, before: Option<Vec<Part>>| {
            if before.as_ref() != Some(&parts) {
                found.push(CompileCheck {
                    step: step.id.clone(),
                    slip,
                    written: amendments
                        .iter()
                        .filter(|_| slip.is_none())
                        .filter_map(|own| written(own, step))
                        .collect(),
                    parts: parts.iter().map(|part| part.name.clone()).collect(),
                    sketch: sketch(&amended, &parts),
                    before: before.map(|parts| sketch(lesson, &parts)),
                });
            }
        };
        add(None, step.parts(), old.map(Step::parts));
        for (index, slip) in step.slips.iter().enumerate() {
            add(Some(index), slip.parts(step), old.and_then(|old| Some(old.slips.get(index)?.parts(old))));
        }
    }
    Ok(found)
}

fn written(amendment: &Amendment, step: &Step) -> Option<String> {
    match amendment {
        Amendment::Code { step: id, pass, .. } | Amendment::Insert { id, pass, .. } if *id == step.id => {
            Some(part_called(step, pass.as_deref())).filter(|part| code_of(Some(step), part).is_some())
        }
        _ => None,
    }
}

/// The errors of every pass, each with its `file` if the sketch is a project.
fn errors(compiler: &Compiler, sketch: &Sketch) -> Problems {
    let compile = |pass: &Sketch| compiler.compile(&pass.job(Variant::Picture)).err().unwrap_or_default();
    let Some(project) = sketch.project() else { return compile(sketch) };
    let mut found = project.errors.clone();
    for (index, pass) in sketch.each_pass().iter().enumerate().filter(|_| project.errors.is_empty()) {
        found.extend(compile(pass).into_iter().map(|problem| project.unit(index).place(project, problem)));
    }
    deduplicate(found)
}

impl CompileCheck {
    /// The part that a problem is in. One in an included file counts against the part that was written.
    fn part_of<'a>(&'a self, problem: &'a Diagnostic) -> &'a str {
        let file = problem.file.as_ref().map(|file| &file.name).filter(|file| self.parts.contains(file));
        file.or(self.written.first()).map_or(IMAGE, String::as_str)
    }

    fn is_written(&self, problem: &Diagnostic) -> bool {
        self.written.iter().any(|part| part == self.part_of(problem))
    }

    fn run(&self, compiler: &Compiler) -> Result<(), Refusal> {
        let errors = errors(compiler, &self.sketch);
        let Some(problem) = errors.iter().find(|problem| self.is_written(problem)).or(errors.first()) else {
            return Ok(());
        };
        let part = self.part_of(problem);
        let text = self.sketch.text_of(part).unwrap_or(&self.sketch.text);
        let is_in_part = problem.file.as_ref().is_none_or(|file| file.name == part);
        let line = problem.span.as_ref().filter(|_| is_in_part).map(|span| line_of(text, span.start));
        if self.is_written(problem) {
            let place = place(&self.step, None, Some(part).filter(|part| *part != IMAGE));
            let line = line.map_or(String::new(), |line| format!(", at line {line}"));
            return Err(Refusal::Invalid(format!("the code of {place} does not compile{line}: {}", problem.message)));
        }
        // A step that was broken already is no reason to refuse work on another.
        let Some(before) = self.before.as_ref().filter(|before| self::errors(compiler, before).is_empty()) else {
            return Ok(());
        };
        let quote = line.map_or(String::new(), |line| format!(", in `{}`", &text[line_span(text, line)]));
        let reason = format!("it would no longer compile: {}{quote}", problem.message);
        Err(conflict(
            &self.step,
            self.slip,
            part,
            MergeConflict::between(text, before.text_of(part).unwrap_or(text), line, reason),
        ))
    }
}

/// Refuses written code that does not compile and, as a conflict, any other step or slip that no longer does.
pub fn run_compile_checks(compiler: &Compiler, compile_checks: &[CompileCheck]) -> Result<(), Refusal> {
    compile_checks.iter().try_for_each(|compile_check| compile_check.run(compiler))
}

/// The compile errors in an amendment's own code, located in a file called `name`. No merge is needed to find them.
pub fn errors_in(compiler: &Compiler, lesson: &Lesson, amendment: &Amendment, name: &str) -> Problems {
    let (Amendment::Code { step, pass, code } | Amendment::Insert { after: step, pass, code, .. }) = amendment else {
        return Vec::new();
    };
    let Ok(step) = lesson.step_index(step).map(|index| &lesson.steps[index]) else { return Vec::new() };
    let (part, mut parts) = (part_called(step, pass.as_deref()), step.parts());
    parts.iter_mut().filter(|own| own.name == part).for_each(|own| own.code = code.as_str().into());
    let sketch = Sketch::of_parts(&parts, &Default::default(), &lesson.assets, &Default::default(), &Settings::new());
    // New includes and the channels of renamed samplers resolve only after the merge, so leave those to the compile
    // checks.
    if sketch.project().is_some_and(|project| !project.wanted.is_empty() || !project.errors.is_empty()) {
        return Vec::new();
    }
    let in_part = |mut problem: Diagnostic| {
        let is_own = problem.file.take().map_or(part == IMAGE, |file| file.name == part);
        is_own.then(|| problem.within(&Source::new(name, code.as_str())))
    };
    errors(compiler, &sketch).into_iter().filter_map(in_part).collect()
}
