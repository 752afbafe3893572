//! What is known of Shadertoy's stock media. None of it is here: only its names and sizes, and our stand-ins' looks.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Dimension;

/// An index into the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stock(usize);

pub struct StockInfo {
    pub name: &'static str,
    pub dimension: Dimension,
    /// The site's whole-number id, and its string id.
    pub ids: [&'static str; 2],
    pub size: [u32; 2],
    /// Whether it has one channel, and reads as (r, 0, 0, 1).
    pub is_grey: bool,
    /// How its stand-in is drawn: a function of assets/stock/stand-ins.frag, and optionally a dark and a light colour.
    pub recipe: &'static str,
    pub file: &'static str,
}

static TABLE: LazyLock<Vec<StockInfo>> = LazyLock::new(|| {
    let read = |line: &'static str| {
        let [name, kind, number, string, width, height, channels, recipe, file] = Vec::from_iter(line.split('\t'))[..]
        else {
            return None;
        };
        let (size, is_grey) = ([width.parse().ok()?, height.parse().ok()?], channels == "1");
        Some(StockInfo { name, dimension: dimension_of(kind), ids: [number, string], size, is_grey, recipe, file })
    };
    include_str!("../../assets/stock/media.tsv").lines().filter_map(read).collect()
});

/// The dimension for one of Shadertoy's input types.
pub(super) fn dimension_of(kind: &str) -> Dimension {
    match kind {
        "cubemap" => Dimension::Cube,
        "volume" => Dimension::Volume,
        _ => Dimension::Flat,
    }
}

impl Stock {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    pub fn find(is_it: impl Fn(&StockInfo) -> bool) -> Option<Self> {
        TABLE.iter().position(is_it).map(Self)
    }

    pub fn facts(self) -> &'static StockInfo {
        &TABLE[self.0]
    }
}
