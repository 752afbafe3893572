//! The buffers and images that a project's pass can read.

use crate::{
    engine::{Sketch, output_of},
    project::{self, Channel, Feed},
};

/// The greatest height of a source's thumbnail.
pub const THUMBNAIL_HEIGHT: f32 = 88.0;

/// A buffer, or something else that the pass in view reads.
pub struct TextureSource {
    pub label: String,
    pub channel: Channel,
    /// The samplers by which the pass in view reads it.
    pub samplers: Vec<String>,
    /// Whether that pass reads what was written in the previous frame.
    pub is_last_frame: bool,
}

impl TextureSource {
    pub fn all(sketch: &Sketch) -> Vec<Self> {
        let Some(within) = &sketch.project_view else { return Vec::new() };
        let (project, bound) = (&within.project, &within.project.passes[within.tab.pass].channels);
        let mut channels = Vec::from_iter((0..project.passes.len()).filter_map(|pass| output_of(project, pass)));
        for (_, channel) in bound {
            channels.extend(channels.iter().all(|known| known.feed != channel.feed).then(|| channel.clone()));
        }
        let source = |channel: Channel| Self {
            label: match channel.feed {
                Feed::Pass(pass) => project::label(&project.passes[pass].name),
                ref other => other.name().into(),
            },
            samplers: bound.iter().filter(|(_, own)| own.feed == channel.feed).map(|(name, _)| name.clone()).collect(),
            is_last_frame: matches!(channel.feed, Feed::Pass(pass) if pass >= within.tab.pass),
            channel,
        };
        channels.into_iter().map(source).collect()
    }

    pub fn moves(&self) -> bool {
        !matches!(self.channel.feed, Feed::Image { .. } | Feed::StandIn(_))
    }
}
