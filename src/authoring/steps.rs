//! Carries out each kind of amendment.

use super::{
    Amendment, Refusal, Resolution,
    claim::{self, Reading},
    document::{Document, TomlTable},
    markdown, params, plan,
    rebase::{Rebased, rebase},
    reload,
};
use crate::{
    diagnostic::Edit,
    files::unix_lines,
    lesson::{Lesson, Step},
    project::{self, COMMON, IMAGE},
    publish::toml_text::{self, block, quoted},
};

/// Longer prose, and prose of several lines, is written between `'''`.
const LONGEST_QUOTED: usize = 100;

/// An edit of one step's keys that affects no other step.
type StepEdit<'a> = dyn Fn(&Step, &TomlTable) -> Result<Vec<Edit>, Refusal> + 'a;

pub fn amended(lesson: &Lesson, amendment: &Amendment, resolutions: &[Resolution]) -> Result<Lesson, Refusal> {
    if !lesson.has_maths && needs_format_2(lesson, amendment) {
        return amended(&reload(lesson, &markdown::in_format_2(lesson.source.text())?)?, amendment, resolutions);
    }
    let document = Document::parse(lesson.source.text())?;
    let tables = document.steps();
    let edit = |id: &str, change: &StepEdit| {
        let index = lesson.step_index(id)?;
        reload(lesson, &document.edited(change(&lesson.steps[index], &tables[index])?))
    };
    // Rebase first, and reorder the steps in a second round of edits, since edits must not overlap.
    let follow = |plan: &[plan::PlannedStep], rearrange: &dyn Fn(&[TomlTable]) -> Vec<Edit>| {
        let Rebased { text, renames } = rebase(lesson, &document, plan, resolutions)?;
        let document = Document::parse(&text)?;
        params::follow(lesson, &document.edited(rearrange(&document.steps())), &renames)
    };
    match amendment {
        Amendment::Code { step, pass, code } => {
            let index = lesson.step_index(step)?;
            let part = part_called(&lesson.steps[index], pass.as_deref());
            if part == IMAGE && code.trim().is_empty() {
                return Err(Refusal::Invalid("the shader is empty: give the step's whole code".into()));
            }
            follow(&plan::rewrite(lesson, index, part, unix_lines(code)), &|_| Vec::new())
        }
        Amendment::Insert { after, id, title, text, pass, code } => {
            let blank = edit(after, &|_, table| Ok(vec![table.add_next(vec![("id", Some(quoted(id)))])]))?;
            let code = Amendment::Code { step: id.clone(), pass: pass.clone(), code: code.clone() };
            // Set the prose last, or a rename in the code would be applied to it too.
            let prose = Amendment::Prose { step: id.clone(), title: title.clone(), text: text.clone() };
            amended(&amended(&blank, &code, resolutions)?, &prose, resolutions)
        }
        Amendment::Move { step, later } => {
            let index = lesson.step_index(step)?;
            let first =
                if *later { Some(index).filter(|index| index + 1 < tables.len()) } else { index.checked_sub(1) };
            let end = if *later { "last" } else { "first" };
            let first = first.ok_or_else(|| Refusal::Invalid(format!("step `{step}` is the {end} already")))?;
            follow(&plan::swap(lesson, &tables, first), &|steps| steps[first].swap_with(&steps[first + 1]))
        }
        Amendment::Remove { step } => {
            let index = lesson.step_index(step)?;
            follow(&plan::remove(lesson, &tables, index)?, &|steps| steps[index].cut())
        }
        Amendment::Prose { step, title, text } => edit(step, &|step, table| Ok(prose(step, table, title, text))),
        Amendment::Exercise { step, hints } => edit(step, &|step, table| Ok(exercise(step, table, hints.as_deref()))),
        Amendment::Claim { step, value, pixel, size, time, numbers } => {
            let reading = Reading { value, pixel: *pixel, size: *size, time: *time, numbers };
            edit(step, &|step, table| claim::edits(lesson, step, table, &reading))
        }
    }
}

/// The name of the part that `pass` means in a step, which may not have it yet.
pub fn part_called(step: &Step, pass: Option<&str>) -> String {
    let typed = pass.unwrap_or(IMAGE);
    let names = Vec::from_iter([IMAGE, COMMON].into_iter().chain(step.passes.iter().map(|part| &*part.name)));
    let found = names.iter().find(|name| **name == typed);
    found.or_else(|| names.iter().find(|name| project::is_called(name, typed))).unwrap_or(&typed).to_string()
}

fn needs_format_2(lesson: &Lesson, amendment: &Amendment) -> bool {
    // Only new formulas count: what looked like one in the old prose, such as two prices with `$`, was not meant as
    // maths.
    let illustrates = |id: &str, text: &str| {
        let step = lesson.steps.iter().find(|step| step.id == id);
        let old = Vec::from_iter(step.into_iter().flat_map(Step::prose).flat_map(markdown::illustrations));
        markdown::illustrations(text).iter().any(|found| !old.contains(found))
    };
    match amendment {
        Amendment::Code { pass, .. } => pass.as_ref().is_some_and(|pass| !project::is_called(IMAGE, pass)),
        Amendment::Prose { step, text, .. } => illustrates(step, text),
        Amendment::Exercise { step, hints } => hints.iter().flatten().any(|hint| illustrates(step, hint)),
        Amendment::Insert { .. } | Amendment::Move { .. } | Amendment::Remove { .. } | Amendment::Claim { .. } => false,
    }
}

fn prose(step: &Step, table: &TomlTable, title: &str, text: &str) -> Vec<Edit> {
    let (text, mut edits) = (unix_lines(text), Vec::new());
    if title != step.title {
        edits.extend(table.set("title", Some(title.trim()).filter(|title| !title.is_empty()).map(quoted)));
    }
    if text != step.text {
        let is_short = text.len() <= LONGEST_QUOTED && !text.contains(['\n', '\\', '"']);
        let as_toml = if is_short { quoted(&text) } else { block(&text) };
        edits.extend(table.set("text", (!text.trim().is_empty()).then_some(as_toml)));
    }
    edits
}

fn exercise(step: &Step, table: &TomlTable, hints: Option<&[String]>) -> Vec<Edit> {
    let Some(hints) = hints else { return table.remove("exercise") };
    let hints = Vec::from_iter(hints.iter().filter(|hint| !hint.trim().is_empty()).cloned());
    let one_line = toml_text::list(hints.iter().map(|hint| quoted(hint))).unwrap_or("[]".into());
    let lines = || format!("[\n{}]", String::from_iter(hints.iter().map(|hint| format!("    {},\n", quoted(hint)))));
    let list = if one_line.len() <= LONGEST_QUOTED { one_line } else { lines() };
    match table.table("exercise").zip(step.exercise.as_ref()) {
        Some((_, (old, _))) if old.hints == hints => Vec::new(),
        Some((exercise, _)) => exercise.set("hints", Some(list)),
        None => vec![table.add_table("exercise", vec![("hints", Some(list))], "passes")],
    }
}
