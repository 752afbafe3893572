//! A shader of several files and passes: which text each pass is made of, and what each of its samplers reads.
//! This layer knows no compiler and no GPU.

mod assets;
mod blob;
mod channel;
pub mod directives;
pub mod limits;
mod resolve;
pub mod shadertoy;
mod stock;
mod unit;

use std::sync::Arc;

pub use assets::{Assets, FileAccess, beside, is_image};
pub use blob::Blob;
pub use channel::{Binding, Bindings, Channel, Dimension, Feed, Filter, Wrap};
use serde::{Deserialize, Serialize};
pub use stock::Stock;
pub use unit::SplicedPass;

use crate::diagnostic::{Diagnostic, ProjectFile};

/// The names of the parts that are no ordinary buffer.
pub const IMAGE: &str = "image";
pub const COMMON: &str = "common";
pub const CUBE: &str = "cube";

/// A pass, or Common, as a lesson or Shadertoy's JSON gives it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    pub name: String,
    pub code: Arc<str>,
    pub channels: Bindings,
}

/// One source text: a part, named as the part is, or an included file, named by its path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: Arc<str>,
    /// For each `#include` in the text, the index of its file, if that was found.
    includes: Vec<Option<usize>>,
}

impl File {
    fn for_diagnostic(&self) -> ProjectFile {
        ProjectFile { name: self.name.clone(), text: self.text.clone() }
    }
}

/// What a pass draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Output {
    Screen,
    Floats,
    /// A screen that is read again, as GLSL Sandbox's `backbuffer` is.
    Bytes,
    Cube,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    pub output: Output,
    pub file: usize,
    /// The macro that picks this pass out of a text that holds several.
    define: Option<String>,
    /// By the sampler's name.
    pub channels: Vec<(String, Channel)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    /// The image's comes first.
    pub files: Vec<File>,
    common: Option<usize>,
    /// In the order in which they are drawn. The last makes the picture.
    pub passes: Vec<Pass>,
    /// The files that it names, and that nobody has tried to read yet.
    pub wanted: Vec<String>,
    /// With any of these, it cannot be drawn.
    pub errors: Vec<Diagnostic>,
}

/// What an editor tab shows: a file, and the pass in which it is inspected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tab {
    pub file: usize,
    pub pass: usize,
}

impl Project {
    /// Whether a frame depends on the frames before it.
    pub fn has_memory(&self) -> bool {
        self.passes.iter().any(|pass| pass.output != Output::Screen)
    }

    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.passes.iter().flat_map(|pass| &pass.channels).map(|(_, channel)| channel)
    }

    pub fn images(&self) -> impl Iterator<Item = &Blob> {
        self.channels().flat_map(|channel| match &channel.feed {
            Feed::Image { faces, .. } => &faces[..],
            _ => &[],
        })
    }

    /// Each with its name: Common, the passes in their order, and then the files that are included.
    pub fn tabs(&self) -> Vec<(&str, Tab)> {
        let passes = self.passes.iter().enumerate().map(|(pass, own)| (&*own.name, Tab { file: own.file, pass }));
        let shared = (0..self.files.len()).filter(|&file| self.passes.iter().all(|pass| pass.file != file));
        let tab = |file: usize| {
            let user = (0..self.passes.len()).rfind(|&pass| self.files_of(pass).contains(&file));
            (&*self.files[file].name, Tab { file, pass: user.unwrap_or(self.passes.len() - 1) })
        };
        let (common, included): (Vec<_>, Vec<_>) = shared.map(tab).partition(|(_, tab)| Some(tab.file) == self.common);
        common.into_iter().chain(passes).chain(included).collect()
    }

    /// The indices of the files that a pass is made of.
    fn files_of(&self, pass: usize) -> Vec<usize> {
        let mut found = Vec::from_iter(self.common.into_iter().chain([self.passes[pass].file]));
        let mut done = 0;
        while let Some(&file) = found.get(done) {
            for &included in self.files[file].includes.iter().flatten() {
                found.extend((!found.contains(&included)).then_some(included));
            }
            done += 1;
        }
        found
    }
}

/// Whether a name that someone typed is this one. `Buffer A` and `a` are both `A`.
pub fn is_called(name: &str, typed: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().trim_start_matches("buffer").trim_matches([' ', '_', '-']).to_owned();
    plain(name) == plain(typed)
}

/// What a tab calls a part or a file.
pub fn label(name: &str) -> String {
    match name {
        IMAGE => "Image".into(),
        COMMON => "Common".into(),
        CUBE => "Cube".into(),
        _ if name.len() == 1 => format!("Buffer {name}"),
        _ => name.rsplit(['/', '\\']).next().unwrap_or(name).into(),
    }
}
