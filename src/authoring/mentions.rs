//! Applies renames to the keys that refer to a step's code: `watch`, `expect`, `compare` and prose.

use super::{
    document::TomlTable,
    markdown,
    renames::{self, NameKind, Rename, owner_of},
};
use crate::{
    diagnostic::Edit,
    glsl::scopes::Scopes,
    lesson::Step,
    project::{self, COMMON, IMAGE},
};

/// For each part of a step, the renames that apply to names in prose and expressions, which have no scope to resolve
/// them.
#[derive(Default)]
pub struct Mentions(Vec<PartRename>);

struct PartRename {
    part: String,
    rename: Rename,
}

impl Mentions {
    /// Records a part's renames; `code` is its new text. If the old name is still declared there, a mention is taken to
    /// mean that one, unless only the new name is visible in `main`.
    pub fn add(&mut self, part: &str, code: &str, renames: &[Rename]) {
        if renames.is_empty() {
            return;
        }
        let scopes = Scopes::new(code);
        let is_in_main = |name: &str| {
            scopes
                .named(name)
                .any(|own| owner_of(&scopes, own).is_none_or(|owner| matches!(owner, "main" | "mainImage")))
        };
        let is_meant = |rename: &&Rename| {
            scopes.named(&rename.old).next().is_none()
                || (rename.name_kind != NameKind::Field && is_in_main(&rename.new) && !is_in_main(&rename.old))
        };
        self.0.extend(
            renames.iter().filter(is_meant).map(|rename| PartRename { part: part.into(), rename: rename.clone() }),
        );
    }

    fn of(&self, pass: &str) -> Vec<Rename> {
        let is_seen = |PartRename { part, rename }: &&PartRename| {
            project::is_called(part, pass) || (part == COMMON && rename.owner.is_none())
        };
        self.0.iter().filter(is_seen).map(|found| found.rename.clone()).collect()
    }

    /// With `is_amended`, this step is the one that renames. Its prose may then explain the rename, so a text that
    /// already quotes the new name is left alone.
    pub fn edits(&self, table: &TomlTable, step: &Step, is_amended: bool) -> Vec<Edit> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let in_code = |table: &TomlTable, key: &str, pass: &str| {
            table.edit_strings(key, &|text| renames::by_name(text, &self.of(pass)))
        };
        // If another pass still declares the old name, prose and sliders may mean that one, so they are not renamed.
        let is_elsewhere = |PartRename { part, rename }: &&PartRename| {
            let has_it = |other: &project::Part| Scopes::new(&other.code).named(&rename.old).next().is_some();
            *part != step.focus && step.parts().iter().any(|other| other.name != *part && has_it(other))
        };
        let all = Vec::from_iter(self.0.iter().filter(|found| !is_elsewhere(found)).map(|found| found.rename.clone()));
        let in_prose = |text: &str| {
            let is_open = |rename: &&Rename| !(is_amended && markdown::quotes_name(text, &rename.new));
            markdown::renamed(text, &Vec::from_iter(all.iter().filter(is_open).cloned()))
        };
        let mut edits = markdown::edit_prose(table, &in_prose);
        edits.extend(table.edit_strings("title", &in_prose));
        edits.extend(in_code(table, "watch", &step.focus));
        edits.extend(table.table("exercise").iter().flat_map(|exercise| in_code(exercise, "compare", &step.focus)));
        for claim in table.items("expect") {
            edits.extend(in_code(&claim, "value", claim.string("pass").unwrap_or(IMAGE)));
            if let Some(set) = claim.table("set") {
                let renamed = |key| set.rename(key, &all.iter().find(|rename| rename.old == key)?.new);
                edits.extend(set.keys().filter_map(renamed));
            }
        }
        edits
    }
}
