//! Keeps `params` consistent with the code: a param is renamed with its variable, and commented out if that is gone.

use super::{
    Refusal, broken,
    document::Document,
    load, reload,
    renames::{NameKind, Rename},
};
use crate::{
    glsl::{Outline, literal::SliderVariable},
    lesson::Lesson,
    publish::toml_text::quoted,
};

const KEYS: [&str; 7] = ["label", "in", "min", "max", "step", "default", "presets"];

/// The largest number of variables that a param with this name and `in` would match in any one shader.
fn most_matches(lesson: &Lesson, name: &str, function: Option<&str>) -> usize {
    let texts = lesson.steps.iter().flat_map(|step| lesson.texts_of(step)).filter(|text| text.contains(name));
    texts.map(|text| SliderVariable::named(&Outline::new(&text), name, function).count()).max().unwrap_or(0)
}

/// Loads the amended `text`, after updating its params for the `renames`.
pub fn follow(old: &Lesson, text: &str, renames: &[Rename]) -> Result<Lesson, Refusal> {
    let loaded = load(old, text);
    let (Some(lesson), document) = (&loaded.lesson, Document::parse(text)?) else {
        return Err(broken(loaded.problems));
    };
    let (root, mut edits, mut names) = (document.root(), Vec::new(), Vec::from_iter(lesson.params.keys()));
    let Some(tables) = root.table("params") else { return loaded.whole().map_err(broken) };
    for (name, param) in &lesson.params {
        let Some(table) = tables.table(name) else { continue };
        let new_of = |name_kind: NameKind, old: &str| {
            Vec::from_iter(
                renames.iter().filter(|own| own.name_kind == name_kind && own.old == old).map(|own| &own.new),
            )
        };
        let (written, is_used) = (param.function.as_deref(), !param.declared_in.is_empty());
        let function = written.and_then(|old| new_of(NameKind::Function, old).first().map(|new| new.as_str()));
        let is_slider = |new: &&String| !names.contains(new) && most_matches(lesson, new, function.or(written)) > 0;
        let Some(new) = new_of(NameKind::Variable, name).into_iter().find(is_slider) else {
            match function.filter(|new| most_matches(lesson, name, Some(new)) > 0) {
                // The function has one name in the early steps and another in the late ones.
                Some(_) if is_used && most_matches(lesson, name, None) == 1 => edits.extend(table.remove("in")),
                Some(new) => edits.extend(table.set("in", Some(quoted(new)))),
                None if !is_used => edits.extend(tables.comment_out(name)),
                None => {}
            }
            continue;
        };
        names.push(new);
        // Without `in`, the new name might also name a variable that had it already.
        let owner = || renames.iter().find(|own| own.old == *name && own.new == *new)?.owner.as_deref();
        let function = function.or_else(|| owner().filter(|_| most_matches(lesson, new, written) > 1));
        if let Some(edit) = tables.rename(name, new).filter(|_| !is_used) {
            edits.push(edit);
            edits.extend(function.into_iter().flat_map(|function| table.set("in", Some(quoted(function)))));
        } else {
            let value = |key| function.filter(|_| key == "in").map(quoted).or_else(|| table.written(key));
            edits.push(root.add_named("params", new, KEYS.map(|key| (key, value(key))).into()));
            edits.extend(if is_used { Vec::new() } else { tables.remove(name) });
        }
    }
    if edits.is_empty() { loaded.whole().map_err(broken) } else { reload(old, &document.edited(edits)) }
}
