//! Lessons on their way in and out: articles and folders become lessons, and lessons become sites and articles.
//! This layer knows no window and no command line.

#[cfg(not(target_family = "wasm"))]
mod animation;
pub mod draft;
#[cfg(not(target_family = "wasm"))]
pub mod export;
#[cfg(not(target_family = "wasm"))]
pub mod import;
#[cfg(not(target_family = "wasm"))]
mod listings;
pub mod marker;
pub mod piece;
#[cfg(not(target_family = "wasm"))]
mod preface;
pub mod prose;
pub mod share;
pub mod site;
pub mod toml_text;
#[cfg(not(target_family = "wasm"))]
pub mod typeset;
pub mod video;

use std::{collections::HashMap, path::Path};

#[cfg(not(target_family = "wasm"))]
pub use animation::Animation;

use crate::{files, lesson::CourseEntry};

pub const COURSE_TITLE: &str = "Fragment shaders, step by step";

/// The lesson that `new` writes.
pub const STARTER: &str = include_str!("../../assets/starter.toml");

/// A lesson of one step, for an author to go on from in the window.
pub fn empty_lesson(title: &str) -> String {
    let (title, code) = (toml::Value::from(title), piece::files::STARTERS[0].files().shader);
    format!("format = 2\ntitle = {title}\n\n[[steps]]\nid = \"start\"\ntitle = \"The start\"\ncode = '''\n{code}'''\n")
}

/// A file name's stem that sorts in order, whatever the id holds: `03-line`.
pub fn numbered(index: usize, count: usize, id: &str) -> String {
    format!("{:0digits$}-{}", index + 1, files::safe_name(id), digits = count.to_string().len().max(2))
}

/// A title from a file's name: `02-soft_edge.frag` gives "Soft edge".
pub fn title_of(path: &Path) -> String {
    let words = CourseEntry::file(path).id.replace(['-', '_'], " ");
    let mut letters = words.trim().chars();
    letters.next().map_or("Untitled".into(), |first| first.to_uppercase().chain(letters).collect())
}

/// Hands out names that differ from each other: `line`, then `line-2`.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let count = self.0.entry(wanted.into()).or_default();
            *count += 1;
            name = format!("{wanted}-{count}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
