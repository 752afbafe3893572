//! Writes a part's new shader and channels into its step's table. Keys that still give the right result are left alone.

use super::{
    diffs::{self, Strictness, VerifiedDiff},
    document::TomlTable,
    merge::Versions,
    renames::{self, Rename},
};
use crate::{
    diagnostic::Edit,
    lesson::{changes, is_rewrite},
    project::{Bindings, IMAGE, Part},
    publish::toml_text::{self, block, quoted},
};

pub struct Wanted {
    pub code: String,
    pub strictness: Strictness,
    pub channels: Bindings,
}

pub struct PartEdits {
    /// The part as it will be loaded from the edited file.
    pub part: Option<Part>,
    pub edits: Vec<Edit>,
    /// Whether the step gains or loses a pass's table, which decides the pass that its slips change by default.
    pub moves_focus: bool,
}

/// The table that has a part's `code`, `diff` and `channels`.
pub fn table_of<'a>(step: &TomlTable<'a>, part: &str) -> Option<TomlTable<'a>> {
    if part == IMAGE { Some(step.clone()) } else { step.table("passes")?.table(part) }
}

/// Reuses the author's diff, as it is or with the renames applied, if it still gives `code`. That keeps their choice of
/// context.
fn written_diff(
    table: &TomlTable,
    parent: &str,
    code: &str,
    strictness: Strictness,
    renames: &[Rename],
) -> Option<VerifiedDiff> {
    let diff = table.string("diff")?;
    let renamed = Edit::apply_all(diff, renames::by_name(diff, renames));
    [diff.to_owned(), renamed].into_iter().find_map(|diff| diffs::verified(parent, diff, code, strictness))
}

fn set_string(table: &TomlTable, key: &str, text: &str) -> Vec<Edit> {
    if table.string(key) == Some(text) { Vec::new() } else { table.set(key, Some(as_toml(text))) }
}

fn as_toml(text: &str) -> String {
    if text.is_empty() { quoted("") } else { block(text) }
}

/// The edits that update a slip's diff. `None` if the slip would change nothing.
pub fn slip(table: &TomlTable, parent: &str, code: &str, renames: &[Rename]) -> Option<Vec<Edit>> {
    let written = written_diff(table, parent, code, Strictness::Loose, renames);
    let earlier = table.string("diff").unwrap_or_default();
    let new =
        || diffs::write(parent, code, Strictness::Loose, earlier).filter(|_| !Strictness::Loose.matches(parent, code));
    Some(set_string(table, "diff", &written.or_else(new)?.diff))
}

/// How a step stores a part's code.
struct Encoding {
    /// `code` or `diff`, with its value. `None` where the text is the parent's.
    pair: Option<(&'static str, String)>,
    code: String,
}

fn encoding(table: Option<&TomlTable>, parent: Option<&str>, wanted: &Wanted, renames: &[Rename]) -> Encoding {
    let (code, strictness) = (&*wanted.code, wanted.strictness);
    let whole = |code: String| Encoding { pair: Some(("code", code.clone())), code };
    let as_diff = |verified: VerifiedDiff| Encoding { pair: Some(("diff", verified.diff)), code: verified.code };
    let ended = || if code.ends_with('\n') { code.into() } else { format!("{code}\n") };
    if let Some(written) = table.and_then(|table| table.string("code")) {
        return whole(if Strictness::Exact.matches(written, code) { written.into() } else { ended() });
    }
    let Some(parent) = parent else { return whole(ended()) };
    if let Some(verified) = table.and_then(|table| written_diff(table, parent, code, strictness, renames)) {
        return as_diff(verified);
    }
    if strictness.matches(parent, code) {
        return Encoding { pair: None, code: parent.into() };
    }
    // Apply renames before measuring: a rename can touch every line without making the shader a rewrite.
    let is_new = || is_rewrite(&changes(&renames::apply(parent, &renames::find(parent, code), &[]).text, code));
    let earlier = table.and_then(|table| table.string("diff")).unwrap_or_default();
    let diff = diffs::write(parent, code, strictness, earlier).filter(|_| strictness == Strictness::Loose || !is_new());
    diff.map_or_else(|| whole(ended()), as_diff)
}

/// Writes one part of a step. `table` is the part's table, if it has one. `before` holds the part in the old parent,
/// the new parent and the step. If `wanted` is `None`, the part is removed.
pub fn part(
    step: &TomlTable,
    table: Option<TomlTable>,
    name: &str,
    before: Versions<Option<Part>>,
    wanted: Option<Wanted>,
    renames: &[Rename],
) -> PartEdits {
    let parent = before.ours.as_ref().map(|part| &*part.code);
    let Encoding { pair, code } = match &wanted {
        Some(wanted) => encoding(table.as_ref(), parent, wanted, renames),
        None => Encoding { pair: parent.map(|_| ("code", String::new())), code: String::new() },
    };
    let part = wanted.map(|wanted| Part { name: name.into(), code: code.into(), channels: wanted.channels });
    let changed_channels = |own: &Option<Part>, parent: &Option<Part>| {
        let inherited = parent.as_ref().map(|parent| parent.channels.clone()).unwrap_or_default();
        toml_text::channels(&own.as_ref()?.channels, &inherited)
    };
    let (channels, old_channels) =
        (changed_channels(&part, &before.ours), changed_channels(&before.theirs, &before.base));
    let is_needed = name == IMAGE || pair.is_some() || channels.is_some();
    // Keep a table that had no `code` or `diff`: the author wrote it to put that pass in view.
    let had_change = |table: &TomlTable| part.is_none() || table.has("code") || table.has("diff");
    let (edits, moves_focus) = match table {
        Some(table) if is_needed || !had_change(&table) => {
            let mut edits = if channels == old_channels { Vec::new() } else { table.set("channels", channels) };
            edits.extend(set_code(&table, pair));
            (edits, false)
        }
        Some(_) => (step.table("passes").map_or(Vec::new(), |passes| passes.remove(name)), true),
        None if is_needed => {
            let pair = pair.map(|(key, text)| (key, Some(as_toml(&text))));
            (vec![step.add_named("passes", name, [("channels", channels)].into_iter().chain(pair).collect())], true)
        }
        None => (Vec::new(), false),
    };
    PartEdits { part, edits, moves_focus }
}

fn set_code(table: &TomlTable, pair: Option<(&str, String)>) -> Vec<Edit> {
    let old = ["code", "diff"].into_iter().find(|key| table.has(key));
    match (old, pair) {
        (Some(old), Some((key, text))) if old != key => {
            table.rename(old, key).into_iter().chain(table.set(old, Some(as_toml(&text)))).collect()
        }
        (_, Some((key, text))) => set_string(table, key, &text),
        (old, None) => old.map_or(Vec::new(), |old| table.remove(old)),
    }
}
