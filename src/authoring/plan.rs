//! Plans a rebase: each step's new position and parent, and where its shaders come from. Steps are identified by their
//! indices before the amendment.

use super::{Refusal, document::TomlTable};
use crate::lesson::{Lesson, changes, is_rewrite};

/// Steps are named by their indices before the amendment.
#[derive(Clone)]
pub struct PlannedStep {
    pub step: usize,
    pub parent: Option<usize>,
    pub shaders: Shaders,
}

#[derive(Clone)]
pub enum Shaders {
    /// Its own change, merged onto its new parent. If the result has the same lines as the step `like`, that step's
    /// order of lines is used.
    Merged { like: Option<usize> },
    /// Unchanged.
    Kept,
    /// Unchanged, except that `part` gets this `code`.
    Written { part: String, code: String },
}

fn unchanged(lesson: &Lesson) -> Vec<PlannedStep> {
    let planned =
        |step| PlannedStep { step, parent: lesson.steps[step].parent, shaders: Shaders::Merged { like: None } };
    (0..lesson.steps.len()).map(planned).collect()
}

/// Whether a step replaces most of its parent's shader with its own `code`, so that it has no diff to rebase.
pub fn starts_afresh(table: &TomlTable, parent: &str, own: &str) -> bool {
    table.has("code") && is_rewrite(&changes(parent, own))
}

fn stands_alone(lesson: &Lesson, tables: &[TomlTable], index: usize) -> bool {
    let step = &lesson.steps[index];
    lesson.parent_of(step).is_none_or(|parent| starts_afresh(&tables[index], &parent.code, &step.code))
}

pub fn rewrite(lesson: &Lesson, step: usize, part: String, code: String) -> Vec<PlannedStep> {
    let mut plan = unchanged(lesson);
    plan[step].shaders = Shaders::Written { part, code };
    plan
}

pub fn remove(lesson: &Lesson, tables: &[TomlTable], step: usize) -> Result<Vec<PlannedStep>, Refusal> {
    if lesson.steps.len() == 1 {
        return Err(Refusal::Invalid("a lesson needs a step, and this is its only one".into()));
    }
    let (mut plan, is_alone) = (unchanged(lesson), stands_alone(lesson, tables, step));
    plan.remove(step);
    let first = plan[0].step;
    for child in plan.iter_mut().filter(|child| child.parent == Some(step)) {
        child.parent = lesson.steps[step].parent.or(Some(first).filter(|&first| first != child.step));
        if is_alone {
            child.shaders = Shaders::Kept;
        }
    }
    Ok(plan)
}

/// Swaps a step with the next.
pub fn swap(lesson: &Lesson, tables: &[TomlTable], first: usize) -> Vec<PlannedStep> {
    let (mut plan, second, parent) = (unchanged(lesson), first + 1, lesson.steps[first].parent);
    if plan[second].parent == Some(first) {
        (plan[second].parent, plan[first].parent) = (parent, Some(second));
        if stands_alone(lesson, tables, first) || stands_alone(lesson, tables, second) {
            plan[first].parent = parent.or(Some(second));
            (plan[first].shaders, plan[second].shaders) = (Shaders::Kept, Shaders::Kept);
        } else {
            // The step that now comes second has both changes, so later steps must build on it.
            plan[first].shaders = Shaders::Merged { like: Some(second) };
            for child in plan[second + 1..].iter_mut().filter(|child| child.parent == Some(second)) {
                child.parent = Some(first);
            }
        }
    }
    plan.swap(first, second);
    plan
}
