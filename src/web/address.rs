//! What follows the `#`: `LESSON/STEP` in a course, `STEP` in a site of one lesson, a shared link, or a chosen file.

use base64::{Engine as _, engine::general_purpose::STANDARD};

use super::{
    files,
    page::window,
    sketches::{self, BrowserSketchbook},
};
use crate::{
    diagnostic::Diagnostic,
    lesson::{BUILT_IN, CHOSEN, Course, CourseEntry, Target},
    project::{Assets, Blob},
    publish::{
        share,
        site::{SiteLesson, SiteManifest},
    },
    study::{StepPosition, Study},
};

/// The start of the address of a file that was opened in this tab.
const FILE_MARK: &str = "file=";
const SKETCH_MARK: &str = "sketch=";

/// The site's own lessons.
pub struct Home {
    pub site: SiteManifest,
    /// The page's address, without query and fragment.
    pub url: String,
    /// What its progress is saved under.
    pub key: String,
    pub lessons: Vec<SiteLesson>,
}

pub enum Route {
    /// The course page or, with a single lesson, where the learner stopped.
    Front,
    Lesson(usize),
    Step(StepPosition),
    /// A lesson or shader from elsewhere.
    Foreign(CourseEntry),
}

impl Home {
    pub fn read(site: &str, lessons: &str) -> serde_json::Result<Self> {
        let (site, href): (SiteManifest, _) =
            (serde_json::from_str(site)?, window().location().href().unwrap_or_default());
        let url = href.split(['?', '#']).next().unwrap_or_default().to_owned();
        let key = if site.is_built_in { BUILT_IN } else { url.rsplit_once('/').map_or(&*url, |parts| parts.0) }.into();
        Ok(Self { site, url, key, lessons: serde_json::from_str(lessons)? })
    }

    /// The target for a destination, and the id of its step.
    pub fn target(&self, destination: &Route) -> (Target, Option<&str>) {
        let (chosen, step) = match *destination {
            Route::Foreign(ref entry) => return (Target::of_one(entry.clone()), None),
            Route::Front => (None, None),
            Route::Lesson(lesson) => (Some(lesson), None),
            Route::Step(StepPosition { lesson, step }) => (Some(lesson), Some(&*self.lessons[lesson].steps[step].1)),
        };
        let entry = |lesson: &SiteLesson| {
            let file = |(name, base64): &(String, String)| {
                (name.clone(), Ok(Blob::new(&STANDARD.decode(base64).unwrap_or_default())))
            };
            let (files, textures) = (lesson.files.iter().map(file).collect(), lesson.textures.clone());
            // Any stock files came along under the names that `--media` gives them.
            let assets = Assets { files, textures, media: Some(Default::default()), ..Assets::default() };
            CourseEntry { assets: assets.into(), ..CourseEntry::text(&self.key, &lesson.name, &lesson.text) }
        };
        let entries = self.lessons.iter().map(entry).collect();
        (Target { course: Course { entries, folder: None }, chosen }, step)
    }

    /// The key of a lesson's figure among the site's files. A formula is looked for in every lesson.
    pub fn illustration_key(&self, lesson: &str, name: &str) -> Option<String> {
        let lessons = self.lessons.iter().filter(|own| own.name == lesson || name.starts_with('$'));
        lessons.flat_map(|own| &own.illustrations).find(|own| own.0 == name).map(|own| own.1.clone())
    }

    pub fn find(&self, address: &str, sketches: &BrowserSketchbook) -> Result<Route, Diagnostic> {
        if let Some(name) = address.strip_prefix(SKETCH_MARK) {
            return sketches.entry(name).map(Route::Foreign);
        }
        if let Some(shared) = share::open(&format!("#{address}")) {
            return shared.map(Route::Foreign);
        }
        if let Some(name) = address.strip_prefix(FILE_MARK) {
            return files::recall(name).map(Route::Foreign);
        }
        if address.is_empty() {
            return Ok(Route::Front);
        }
        let (folder, anchor) =
            if self.site.is_course { address.split_once('/').unwrap_or((address, "")) } else { ("", address) };
        let missing = || {
            Diagnostic::error(format!("this site has no step at `#{}`", &address[..address.floor_char_boundary(80)]))
        };
        let lesson = self.lessons.iter().position(|lesson| lesson.folder == folder).ok_or_else(missing)?;
        match self.lessons[lesson].steps.iter().position(|step| step.0 == anchor) {
            Some(step) => Ok(Route::Step(StepPosition { lesson, step })),
            None if anchor.is_empty() => Ok(Route::Lesson(lesson)),
            None => Err(missing().hint("it may have been renamed since the link was made")),
        }
    }

    /// `None` for a shared link, whose address stays the one that it came with.
    pub fn address_of(&self, study: &Study, shows_course: bool) -> Option<String> {
        let StepPosition { lesson, step } = study.place();
        if let Some(name) = sketches::name_of(study) {
            return Some(format!("{SKETCH_MARK}{name}"));
        }
        if study.course_key() != self.key {
            return (study.course_key() == CHOSEN)
                .then(|| format!("{FILE_MARK}{}", study.course_item().entry.file_name()));
        }
        let SiteLesson { folder, steps, .. } = self.lessons.get(lesson)?;
        Some(match (self.site.is_course, &steps.get(step)?.0) {
            (true, _) if shows_course => String::new(),
            (true, anchor) => format!("{folder}/{anchor}"),
            (false, anchor) => anchor.clone(),
        })
    }
}
