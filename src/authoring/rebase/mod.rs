//! Rebases the steps of a lesson onto their amended parents, first to last, and writes the new shaders of each step and
//! slip.

mod slips;

use super::{
    Conflict, Refusal, Resolution,
    diffs::{self, Strictness},
    document::{Document, TomlTable},
    mentions::Mentions,
    merge::{MergeConflict, Versions, merge},
    plan::{PlannedStep, Shaders, starts_afresh},
    renames::{self, NameKind, Rename},
    writing::{self, Wanted},
};
use crate::{
    diagnostic::Edit,
    lesson::{Lesson, Step, patch},
    project::{Bindings, COMMON, IMAGE, Part},
    publish::toml_text::quoted,
};

pub struct Rebased {
    /// The file with its steps amended, but still in their old order.
    pub text: String,
    pub renames: Vec<Rename>,
}

pub fn rebase(
    lesson: &Lesson,
    document: &Document,
    plan: &[PlannedStep],
    resolutions: &[Resolution],
) -> Result<Rebased, Refusal> {
    let (tables, mut built, mut edits, mut renames) = (document.steps(), lesson.steps.clone(), Vec::new(), Vec::new());
    for (position, planned) in plan.iter().enumerate() {
        let (step, table) = (&lesson.steps[planned.step], &tables[planned.step]);
        let (base, parent) = (lesson.parent_of(step), planned.parent.map(|parent| &built[parent]));
        let follows = planned.parent == position.checked_sub(1).map(|before| plan[before].step);
        let followed = step.parent == planned.step.checked_sub(1);
        // Remove a `from` that is no longer needed, unless that would remove a comment too.
        if planned.parent != step.parent || (follows != followed && !table.has_comment("from")) {
            edits.extend(table.set("from", parent.filter(|_| !follows).map(|parent| quoted(&parent.id))));
        }
        let is_untouched = matches!(planned.shaders, Shaders::Merged { .. })
            && base.map(Step::parts) == parent.map(Step::parts)
            && resolutions.iter().all(|resolution| resolution.step != step.id);
        if !is_untouched {
            let shared = match (&planned.shaders, code_of(Some(step), COMMON)) {
                (Shaders::Written { part, code }, Some(old)) if part == COMMON => renames::find(old, code),
                (Shaders::Merged { .. }, _) => renames_in(base, parent, COMMON),
                _ => Vec::new(),
            };
            let job = StepRebase { lesson, table, step, base, parent, shaders: &planned.shaders, shared, resolutions };
            built[planned.step] = job.run(&mut edits, &mut renames)?;
        }
    }
    Ok(Rebased { text: document.edited(edits), renames })
}

fn part_of(step: Option<&Step>, name: &str) -> Option<Part> {
    step?.parts().into_iter().find(|part| part.name == name)
}

pub fn code_of<'a>(step: Option<&'a Step>, name: &str) -> Option<&'a str> {
    let step = step?;
    if name == IMAGE { Some(&step.code) } else { Some(&step.passes.iter().find(|part| part.name == name)?.code) }
}

fn renames_in(old: Option<&Step>, new: Option<&Step>, part: &str) -> Vec<Rename> {
    code_of(old, part).zip(code_of(new, part)).map_or(Vec::new(), |(old, new)| renames::find(old, new))
}

pub fn conflict(step: &str, slip: Option<usize>, part: &str, merge_conflict: MergeConflict) -> Refusal {
    let (MergeConflict { ours, theirs, merged, reason }, pass) = (merge_conflict, (part != IMAGE).then(|| part.into()));
    Refusal::Conflict(Box::new(Conflict { step: step.into(), slip, pass, ours, theirs, merged, reason }))
}

/// The rebase of one step.
struct StepRebase<'a> {
    lesson: &'a Lesson,
    table: &'a TomlTable<'a>,
    step: &'a Step,
    /// Its parent before the amendment, and after it.
    base: Option<&'a Step>,
    parent: Option<&'a Step>,
    shaders: &'a Shaders,
    /// The renames made in Common, which apply to every pass.
    shared: Vec<Rename>,
    resolutions: &'a [Resolution],
}

impl StepRebase<'_> {
    fn run(&self, edits: &mut Vec<Edit>, all_renames: &mut Vec<Rename>) -> Result<Step, Refusal> {
        let (mut new, mut mentions) = (self.step.clone(), Mentions::default());
        // New passes are drawn in the order of their tables. So if the step must now define a pass that it used to
        // inherit, all its tables are written again, in the right order.
        let is_no_longer_inherited = |part: &Part| {
            code_of(self.parent, &part.name).is_none() && writing::table_of(self.table, &part.name).is_none()
        };
        let is_relisted =
            new.passes.iter().any(|part| is_no_longer_inherited(part) && matches!(self.code(&part.name), Ok(Some(_))));
        edits.extend(if is_relisted { self.table.remove("passes") } else { Vec::new() });
        let mut is_focus_moved = false;
        new.passes.clear();
        for name in self.part_names() {
            let (old, code) = (part_of(Some(self.step), &name), self.code(&name));
            let code = code.map_err(|merge_conflict| conflict(&self.step.id, None, &name, merge_conflict))?;
            let own = old.as_ref().zip(code.as_ref()).map_or(Vec::new(), |(old, new)| renames::find(&old.code, &new.0));
            let renames = [own, renames_in(self.base, self.parent, &name)].concat();
            let wanted =
                code.map(|(code, strictness)| Wanted { code, strictness, channels: self.channels(&name, &renames) });
            let before = Versions { base: self.base, ours: self.parent, theirs: Some(self.step) };
            let before = before.map(|step| part_of(step, &name));
            let table = writing::table_of(self.table, &name).filter(|_| name == IMAGE || !is_relisted);
            let written =
                writing::part(self.table, table, &name, before, wanted, &[&renames[..], &self.shared].concat());
            edits.extend(written.edits);
            is_focus_moved |= written.moves_focus;
            let Some(part) = written.part else { continue };
            mentions.add(&name, &part.code, &renames);
            all_renames.extend(Vec::from_iter(renames.into_iter().filter(|own| !all_renames.contains(own))));
            match &*name {
                IMAGE => (new.code, new.channels) = (part.code, part.channels),
                _ => new.passes.push(part),
            }
        }
        for (index, table) in self.table.items("slips").iter().enumerate() {
            edits.extend(self.slip(index, table, &new)?);
            if is_focus_moved && !table.has("pass") {
                edits.extend(table.set("pass", Some(quoted(&self.step.slips[index].pass))));
            }
        }
        edits.extend(mentions.edits(self.table, &new, matches!(self.shaders, Shaders::Written { .. })));
        Ok(new)
    }

    fn part_names(&self) -> indexmap::IndexSet<String> {
        let parts = self.parent.into_iter().chain([self.step]).flat_map(Step::parts).map(|part| part.name);
        let written = if let Shaders::Written { part, .. } = self.shaders { Some(part.clone()) } else { None };
        parts.chain(written).collect()
    }

    fn resolution(&self, slip: Option<usize>, part: &str) -> Option<String> {
        let found = self.resolutions.iter().rfind(|resolution| resolution.is_for(&self.step.id, slip, part));
        found.map(|resolution| crate::files::unix_lines(&resolution.code))
    }

    /// A part's code after the rebase. `None` if the step no longer has that part.
    fn code(&self, name: &str) -> Result<Option<(String, Strictness)>, MergeConflict> {
        let own = code_of(Some(self.step), name);
        let like = match (self.shaders, self.resolution(None, name)) {
            (Shaders::Written { part, code }, _) if part == name => {
                return Ok((!code.trim().is_empty()).then(|| (code.clone(), Strictness::Exact)));
            }
            (_, Some(code)) => return Ok(Some((code, Strictness::Loose))),
            (Shaders::Merged { like }, _) => like.and_then(|like| code_of(Some(&self.lesson.steps[like]), name)),
            _ => return own.map(|own| Ok((self.with_shared(own, name)?, Strictness::Loose))).transpose(),
        };
        let (table, parent) = (writing::table_of(self.table, name), code_of(self.parent, name));
        let is_fresh = |base, own| table.as_ref().is_some_and(|table| starts_afresh(table, base, own));
        let code = match (code_of(self.base, name), parent, own) {
            (base, parent, own) if base == own => parent.map(str::to_owned),
            (Some(base), Some(ours), Some(theirs)) if !is_fresh(base, theirs) => {
                let diff = table.as_ref().and_then(|table| table.string("diff"));
                Some(self.merged(Versions { base, ours, theirs }, name, diff)?)
            }
            (.., own) => own.map(|own| self.with_shared(own, name)).transpose()?,
        };
        let sorted = |text: &str| {
            let mut lines = diffs::significant_lines(text);
            lines.sort();
            lines
        };
        Ok(code.map(|code| {
            (like.filter(|like| sorted(like) == sorted(&code)).map_or(code, str::to_owned), Strictness::Loose)
        }))
    }

    fn shared_for(&self, part: &str) -> &[Rename] {
        if part == COMMON { &[] } else { &self.shared }
    }

    fn with_shared(&self, code: &str, part: &str) -> Result<String, MergeConflict> {
        let renamed = renames::apply(code, &[], self.shared_for(part));
        check_name_collision(renamed.text, renamed.taken, code)
    }

    /// A three-way merge. Each side's renames are first applied to the other side, so that they cause no conflicts.
    fn merged(&self, texts: Versions<&str>, part: &str, diff: Option<&str>) -> Result<String, MergeConflict> {
        let ours = renames::find(texts.base, texts.ours);
        let [base, theirs] = [texts.base, texts.theirs]
            .map(|text| renames::apply(&renames::in_comments(text, &ours, texts.ours), &ours, self.shared_for(part)));
        let of_step = renames::find(&base.text, &theirs.text);
        let [base, mine] = [&base.text, texts.ours].map(|text| renames::apply(text, &of_step, &[]));
        // A line that one side moves and the other edits is a merge conflict. Applying the step's own diff may still
        // work.
        let patched = || {
            let diff = Edit::apply_all(diff?, renames::by_name(diff?, &ours));
            patch::apply(texts.ours, &diff).ok().filter(|_| of_step.is_empty()).map(|patched| patched.text)
        };
        let merged = merge(Versions { base: &base.text, ours: &mine.text, theirs: &theirs.text });
        check_name_collision(
            merged.or_else(|merge_conflict| patched().ok_or(merge_conflict))?,
            theirs.taken.or(mine.taken),
            texts.theirs,
        )
    }

    /// The new parent's channels with the step's own changes applied, under the samplers' new names.
    fn channels(&self, name: &str, renames: &[Rename]) -> Bindings {
        let of = |step| part_of(step, name).map(|part| part.channels);
        let own = of(Some(self.step));
        let (base, mut channels) = match (self.shaders, of(self.base), of(self.parent)) {
            (Shaders::Merged { .. }, Some(base), Some(parent)) => (base, parent),
            (.., parent) if own.is_none() => return parent.unwrap_or_default(),
            _ => Default::default(),
        };
        let own = own.unwrap_or_default();
        let renamed = |sampler: &String| {
            let is_it =
                |own: &&Rename| own.old == *sampler && own.name_kind == NameKind::Variable && own.owner.is_none();
            renames.iter().chain(&self.shared).find(is_it).map_or(sampler, |rename| &rename.new).clone()
        };
        for sampler in base.keys().filter(|sampler| !own.contains_key(*sampler)) {
            channels.shift_remove(&renamed(sampler));
        }
        let changed = own.iter().filter(|(sampler, binding)| base.get(*sampler) != Some(binding));
        channels.extend(changed.map(|(sampler, binding)| (renamed(sampler), binding.clone())));
        channels
    }
}

fn check_name_collision(made: String, taken: Option<String>, had: &str) -> Result<String, MergeConflict> {
    match taken {
        Some(name) => {
            Err(MergeConflict::between(&made, had, None, format!("`{name}` would be the name of two things")))
        }
        None => Ok(made),
    }
}
