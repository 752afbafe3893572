//! Links that hold a shader and its sliders. What follows `#share=` is a lesson of one step, deflated and in Base64.
//! It is in the fragment, which a browser sends to no server.

use base64::{Engine as _, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{
    draft::{DraftStep, LessonDraft},
    marker::LessonMarker,
};
use crate::{
    diagnostic::Diagnostic,
    engine::{Control, Sketch},
    lesson::{CourseEntry, Param, Params, Step, format::Numbers},
};

/// The start of such a link's fragment.
pub const MARK: &str = "share=";
/// Browsers take longer links, but mail and chat programs cut them.
pub const MAX_LINK_BYTES: usize = 64 << 10;
/// The most that a link may unpack to.
const MAX_LESSON_BYTES: usize = 1 << 20;
const TITLE_START: &str = "Shared: ";
const WORDS: &str = "This shader came in a link. Change what you like: your own lessons stay as they are, and **Share** \
                     makes a new link.";

fn too_large(what: &str) -> Diagnostic {
    Diagnostic::error(format!("{what}: a link holds no more than {} KiB", MAX_LINK_BYTES >> 10))
        .hint("send the shader as a file instead")
}

/// The fragment of a link to this sketch, without its `#`.
pub fn fragment(from: &Step, aspect: Option<f32>, sketch: &Sketch) -> Result<String, Diagnostic> {
    let title = from.title.strip_prefix(TITLE_START).unwrap_or(&from.title);
    if sketch
        .project()
        .is_some_and(|project| project.files.len() > from.passes.len() + 1 || project.images().next().is_some())
    {
        let problem = Diagnostic::error("this shader reads files of its own, which a link cannot hold");
        return Err(problem.hint("send the files, or publish them together with `shaderstep export`"));
    }
    // A literal's value is in the code. A uniform's becomes its default.
    let param = |control: &Control| {
        let default = control.literal.is_none().then(|| Numbers::Many(control.value.clone()));
        (control.name.clone(), Param { default, ..control.param.clone() })
    };
    let lesson = |params: Params| {
        let mut step = DraftStep {
            id: "shader".into(),
            title: title.into(),
            text: WORDS.into(),
            channels: from.channels.clone(),
            passes: from.passes.clone(),
            ..DraftStep::default()
        };
        step.take_code(sketch);
        let head =
            LessonMarker { title: Some(format!("{TITLE_START}{title}")), aspect, params, ..LessonMarker::default() };
        LessonDraft { head, steps: vec![step], ..LessonDraft::default() }.toml()
    };
    // Edited code may no longer suit a slider that its lesson describes. That slider is then left out.
    let loads = |params: &Params| entry(&lesson(params.clone())).load().whole().map(drop);
    let mut params: Params = sketch.controls.iter().map(param).collect();
    if loads(&params).is_err() {
        params.retain(|name, param| loads(&[(name.clone(), param.clone())].into()).is_ok());
        loads(&params).map_err(|mut problems| problems.swap_remove(0).placeless())?;
    }
    let toml = lesson(params);
    let packed = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(toml.as_bytes(), 9));
    if packed.len() > MAX_LINK_BYTES || toml.len() > MAX_LESSON_BYTES {
        return Err(too_large("this shader is too large to share"));
    }
    Ok(format!("{MARK}{packed}"))
}

/// Each link gets a collection of its own, so that its saved drafts stay apart from those of other links.
fn entry(toml: &str) -> CourseEntry {
    CourseEntry::text(&format!("shared://{:08x}", crc32fast::hash(toml.as_bytes())), "shared.toml", toml)
}

/// The lesson in a link. `None` for a text that is no such link.
pub fn open(link: &str) -> Option<Result<CourseEntry, Diagnostic>> {
    link.split_once('#')?.1.strip_prefix(MARK).map(unpack)
}

fn unpack(packed: &str) -> Result<CourseEntry, Diagnostic> {
    let damaged =
        || Diagnostic::error("this link is damaged, or was cut short").hint("ask for it again, and copy all of it");
    if packed.len() > MAX_LINK_BYTES {
        return Err(too_large("this link is too long"));
    }
    // A sentence's full stop or bracket often gets copied with a link.
    let packed = packed.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    let bytes = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let toml = decompress_to_vec_zlib_with_limit(&bytes, MAX_LESSON_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => {
            Diagnostic::error(format!("this link is too large: it unpacks to more than {} MiB", MAX_LESSON_BYTES >> 20))
                .hint("ask for the shader as a file instead")
        }
        _ => damaged(),
    })?;
    str::from_utf8(&toml).map(entry).map_err(|_| damaged())
}
