//! What a sampler reads, and how: as it is written, and as it has been found.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Blob, Stock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    Linear,
    Mipmap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

/// By the sampler's name.
pub type Bindings = IndexMap<String, Binding>;

/// What a sampler reads, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    /// A pass's name, `self`, an image's path, `stock:NAME`, `keyboard`, `audio`, `video` or `none`.
    pub source: String,
    /// By default `mipmap` for an image, and `linear` for a pass.
    pub filter: Option<Filter>,
    /// By default `repeat` for an image, and `clamp` for a pass.
    pub wrap: Option<Wrap>,
    /// Whether an image stands upright, with its bottom row at 0. By default it does.
    pub flip: Option<bool>,
}

impl Binding {
    pub fn to(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dimension {
    Flat,
    Cube,
    Volume,
}

impl Dimension {
    pub fn sampler_type(self) -> &'static str {
        match self {
            Self::Flat => "sampler2D",
            Self::Cube => "samplerCube",
            Self::Volume => "sampler3D",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Feed {
    /// One file, or the six of a cubemap. A `stock` image is read as the site reads it.
    Image {
        name: String,
        faces: Vec<Blob>,
        stock: Option<Stock>,
    },
    /// Our own picture in place of one of Shadertoy's stock images.
    StandIn(Stock),
    /// An index into the project's passes.
    Pass(usize),
    Keyboard,
    Audio,
    Video,
}

impl Feed {
    /// A name for display. All passes are just "pass", since the feed holds only their index.
    pub fn name(&self) -> &str {
        match self {
            Self::Image { stock: Some(stock), .. } | Self::StandIn(stock) => stock.facts().name,
            Self::Image { name, .. } => name.rsplit('/').next().unwrap_or(name),
            Self::Pass(_) => "pass",
            Self::Keyboard => "keyboard",
            Self::Audio => "audio",
            Self::Video => "video",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub feed: Feed,
    pub dimension: Dimension,
    pub filter: Filter,
    /// Without one, an image repeats if its sides are powers of two.
    pub wrap: Option<Wrap>,
    pub flip: bool,
}

impl Channel {
    pub fn is_stand_in(&self) -> bool {
        matches!(self.feed, Feed::StandIn(_) | Feed::Audio | Feed::Video)
    }
}
