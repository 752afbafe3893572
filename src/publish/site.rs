//! What an exported site tells its player: `export` writes these as JSON, and the player reads them.

use serde::{Deserialize, Serialize};

use crate::gpu::Size;

/// The page's `#site` element.
#[derive(Serialize, Deserialize)]
pub struct SiteManifest {
    /// A checksum of all that the page loads. It ends their addresses, so that no cache mixes two exports.
    pub version: String,
    /// Whether there is a course page, and a folder for each lesson.
    pub is_course: bool,
    pub title: Option<String>,
    pub is_built_in: bool,
    /// Where the clock starts.
    pub time: f32,
    /// `--size`.
    pub canvas: Option<Size>,
}

/// One of the lessons in `assets/lessons.js`.
#[derive(Serialize, Deserialize)]
pub struct SiteLesson {
    /// A file's name and text.
    pub name: String,
    pub text: String,
    /// The other files that it reads, by their paths, in Base64.
    pub files: Vec<(String, String)>,
    /// The name of each figure and formula, and its key in `assets/figures.js`, which is loaded when one is first shown.
    pub illustrations: Vec<(String, String)>,
    /// `--texture`.
    pub textures: std::collections::BTreeMap<String, String>,
    /// What an address calls the lesson. It is empty where the site has only this one.
    pub folder: String,
    /// What an address calls each step, and that step's id.
    pub steps: Vec<(String, String)>,
}

/// Scripts that need shaping, as their letters join or change places. The player's fallback draws missing glyphs one by
/// one, so a site that uses such a script includes its font, under this name among its figures.
const SHAPED_SCRIPTS: [(&str, std::ops::RangeInclusive<char>); 6] = [
    ("Arabic", '\u{600}'..='\u{77f}'),
    ("Devanagari", '\u{900}'..='\u{97f}'),
    ("Bengali", '\u{980}'..='\u{9ff}'),
    ("Tamil", '\u{b80}'..='\u{bff}'),
    ("Telugu", '\u{c00}'..='\u{c7f}'),
    ("Thai", '\u{e00}'..='\u{e7f}'),
];

pub fn shaped_scripts(lessons: &[SiteLesson]) -> Vec<&'static str> {
    let letters = std::collections::BTreeSet::from_iter(
        lessons.iter().flat_map(|lesson| lesson.text.chars().filter(|c| !c.is_ascii())),
    );
    SHAPED_SCRIPTS
        .into_iter()
        .filter(|(_, range)| letters.range(range.clone()).next().is_some())
        .map(|(name, _)| name)
        .collect()
}
