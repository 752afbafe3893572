//! Rebases a step's slips.

use super::{StepRebase, conflict, renames_in};
use crate::{
    authoring::{
        Refusal,
        document::TomlTable,
        merge::{MergeConflict, Versions},
        renames, writing,
    },
    diagnostic::Edit,
    glsl,
    lesson::Step,
};

impl StepRebase<'_> {
    /// A slip is a diff of the step's parent, so it is merged the same way as the step.
    pub(super) fn slip(&self, index: usize, table: &TomlTable, new: &Step) -> Result<Vec<Edit>, Refusal> {
        let (slip, name) = (&self.step.slips[index], &self.step.slips[index].pass);
        let start = |step: &Step, parent: Option<&Step>| {
            step.starting_parts(parent?).into_iter().find(|part| part.name == *name).map(|part| part.code)
        };
        // A slip without a parent or a pass is reported later, when the lesson is loaded.
        let Some((base, ours)) = start(self.step, self.base).zip(start(new, self.parent)) else { return Ok(vec![]) };
        let refuse = |merge_conflict| conflict(&self.step.id, Some(index), name, merge_conflict);
        // Apply the step's renames to its slips, since `compare` needs a variable to have one name in all of them.
        let mut renames = renames_in(Some(self.step), Some(new), name);
        renames.retain(|rename| glsl::tokens(&base).all(|token| token.text != rename.old));
        let code = match self.resolution(Some(index), name) {
            Some(code) => code,
            None => {
                let theirs = Some(renames::apply(&slip.code, &renames, &[])).filter(|own| own.taken.is_none());
                let theirs = theirs.as_ref().map_or(&*slip.code, |own| &own.text);
                self.merged(Versions { base: &base, ours: &ours, theirs }, name, Some(&slip.diff)).map_err(refuse)?
            }
        };
        renames.extend(renames::find(&base, &ours).into_iter().chain(self.shared.iter().cloned()));
        writing::slip(table, &ours, &code, &renames).ok_or_else(|| {
            let reason = "the slip would no longer change anything".into();
            refuse(MergeConflict::between(&ours, &base, None, reason))
        })
    }
}
