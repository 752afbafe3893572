//! The learner's own shaders, and the files that were opened last, as the course page lists them.

use super::course_item::CourseItem;
use crate::{
    diagnostic::Diagnostic,
    lesson::{Course, CourseEntry},
};

/// Room for a title, well within any file system's limit.
const LONGEST_NAME: usize = 60;

#[derive(Clone)]
pub struct SketchbookEntry {
    pub name: String,
    /// What opens it: a sketch's name, or a path.
    pub address: String,
    /// The lesson or shader. For a folder, its first file.
    pub item: CourseItem,
}

impl SketchbookEntry {
    pub fn read(name: &str, address: &str, entry: CourseEntry) -> Self {
        Self {
            name: name.into(),
            address: address.into(),
            item: CourseItem::all_unread(&Course::of_one(entry))[0].read(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Sketchbook {
    pub sketches: Vec<SketchbookEntry>,
    pub recent: Vec<SketchbookEntry>,
    /// Where the sketches are stored, as shown to the learner.
    pub place: String,
}

/// A sketch is a folder of its name, which holds this shader and the files that it reads.
pub fn shader_file(name: &str) -> String {
    format!("{name}.frag")
}

/// A file name for a typed title that is valid on every system.
fn file_name(title: &str) -> String {
    let kept = String::from_iter(
        title.chars().map(|c| if c.is_control() || r#"/\:*?"<>|#%"#.contains(c) { '-' } else { c }).take(LONGEST_NAME),
    );
    let name = kept.trim_matches([' ', '.', '-']);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device =
        matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    if name.is_empty() {
        "sketch".into()
    } else if is_device {
        format!("my {name}")
    } else {
        name.into()
    }
}

fn is_taken(name: &str, taken: &[String]) -> bool {
    taken.iter().any(|other| other.to_lowercase() == name.to_lowercase())
}

/// The title, or else the title with the first number that is free.
pub fn free_name(title: &str, taken: &[String]) -> String {
    let name = file_name(title);
    let mut numbered = (2..).map(|nth| format!("{name} {nth}"));
    if is_taken(&name, taken) { numbered.find(|name| !is_taken(name, taken)).unwrap_or_default() } else { name }
}

pub fn new_name(old: &str, title: &str, taken: &[String]) -> Result<String, Diagnostic> {
    let (name, others) = (file_name(title), Vec::from_iter(taken.iter().filter(|other| *other != old).cloned()));
    match is_taken(&name, &others) {
        true => Err(Diagnostic::error(format!("another sketch is called “{name}”")).hint("choose another name")),
        false => Ok(name),
    }
}
