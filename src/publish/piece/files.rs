//! A step as ordinary shader files, with its sliders, images and passes written into them. A sketch starts as these.

use std::collections::BTreeMap;

use crate::{
    diagnostic::{Diagnostic, Edit},
    engine::Sketch,
    files::safe_name,
    glsl::{self, Outline},
    lesson::Params,
    project::{
        Blob, Channel, Feed, Filter, Output, Project, Wrap,
        directives::{self, DirectiveKind},
    },
};

macro_rules! starters {
    ($($name:literal),*) => { [$(Starter(include_str!(concat!("../../../assets/starters/", $name, ".frag")))),*] };
}

/// A shader to begin from. Its first line is a comment: its title, a colon, and a sentence.
#[derive(Clone, Copy)]
pub struct Starter(&'static str);

pub const STARTERS: [Starter; 7] =
    starters!("1-blank", "2-shape", "3-pattern", "4-photo", "5-trail", "6-scene", "7-shadertoy");
const PHOTO: (&str, &[u8]) = ("harbour.jpg", include_bytes!("../../../assets/starters/harbour.jpg"));

/// A shader, and the files that lie beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceFiles {
    pub shader: String,
    pub beside: BTreeMap<String, Blob>,
}

impl Starter {
    pub fn title_and_summary(self) -> (&'static str, &'static str) {
        self.0.lines().next().and_then(|line| line.strip_prefix("// ")?.split_once(": ")).unwrap_or_default()
    }

    pub fn files(self) -> PieceFiles {
        let photo = self.0.contains(PHOTO.0).then(|| (PHOTO.0.into(), Blob::new(PHOTO.1)));
        PieceFiles {
            shader: self.0.split_once('\n').map_or(self.0, |(_, code)| code).into(),
            beside: photo.into_iter().collect(),
        }
    }
}

impl PieceFiles {
    /// Includes and Common are written into each pass.
    pub fn of(sketch: &Sketch, params: &Params) -> Result<Self, Diagnostic> {
        let Some(project) = sketch.project() else {
            return Ok(Self { shader: sketch.with_slider_comments(&sketch.text, params), beside: BTreeMap::new() });
        };
        if project.passes.iter().any(|pass| pass.output == Output::Cube) {
            return Err(Diagnostic::error("a cube pass has no form as a shader file")
                .hint("save the shader as JSON, and open that"));
        }
        project.errors.first().map_or(Ok(()), |error| Err(error.clone()))?;
        let mut beside = BTreeMap::new();
        let mut texts = Vec::from_iter(
            (0..project.passes.len())
                .map(|pass| sketch.with_slider_comments(&bound(project, pass, &mut beside), params)),
        );
        let shader = texts.pop().unwrap_or_default();
        beside.extend(
            texts.iter().enumerate().map(|(pass, text)| (pass_file(project, pass), Blob::new(text.as_bytes()))),
        );
        Ok(Self { shader, beside })
    }

    /// The sketch that these files make, built in memory.
    pub fn sketch(&self) -> Sketch {
        let files = self.beside.iter().map(|(name, blob)| (name.clone(), Ok(blob.clone()))).collect();
        let image = crate::project::Part {
            name: crate::project::IMAGE.into(),
            code: self.shader.as_str().into(),
            ..Default::default()
        };
        let assets = crate::project::Assets { files, ..Default::default() };
        Sketch::of_parts(&[image], &Default::default(), &assets, &Params::new(), &Default::default())
    }
}

fn pass_file(project: &Project, pass: usize) -> String {
    format!("pass-{}-{}.glsl", pass + 1, safe_name(project.passes[pass].name.trim_end_matches(".glsl")))
}

/// A pass's text with directives that bind its channels. Only `iChannelN` can be bound by a directive, so other
/// samplers are renamed, unless a comment or their name gives the same binding.
fn bound(project: &Project, pass: usize, beside: &mut BTreeMap<String, Blob>) -> String {
    let (mut text, channels) = (project.unit(pass).text.trim_end().to_owned() + "\n", &project.passes[pass].channels);
    let mut free =
        (0..).map(|index| format!("iChannel{index}")).filter(|name| channels.iter().all(|own| own.0 != *name));
    for (name, channel) in channels {
        let source = match &channel.feed {
            Feed::Pass(other) if *other == pass => "self".into(),
            Feed::Pass(other) => pass_file(project, *other),
            Feed::StandIn(stock) | Feed::Image { stock: Some(stock), .. } => format!("stock:{}", stock.facts().name),
            Feed::Image { faces, .. } => {
                let name = channel.feed.name();
                let is_taken = beside.get(name).is_some_and(|other| *other != faces[0]);
                let name = if is_taken { format!("{}-{name}", beside.len()) } else { name.into() };
                beside.insert(name.clone(), faces[0].clone());
                name
            }
            other => other.name().into(),
        };
        let by_comment =
            matches!(channel.feed, Feed::Image { .. }) && channel.filter == Filter::Linear && channel.wrap.is_none();
        let by_name =
            name.ends_with("backbuffer") && (channel.filter, channel.wrap) == (Filter::Linear, Some(Wrap::Clamp));
        let slot = if directives::is_channel(name) || by_comment || by_name {
            name.clone()
        } else {
            free.next().unwrap_or_default()
        };
        text = renamed(&text, name, &slot);
        if !by_name {
            text = directives::bind(&text, &slot, &source).applied_to(&text).replace("\"file://self\"", "\"self\"");
            text = with_sampling(&text, &slot, channel);
        }
    }
    text
}

/// Renames a sampler, and its `...Resolution` uniform.
fn renamed(text: &str, old: &str, new: &str) -> String {
    let outline = Outline::new(text);
    let comment = outline.global(old).filter(|_| old != new).and_then(|found| {
        let rest = text[found.name.end()..].lines().next()?;
        Some(Edit::new(found.name.end() + rest.find("//")?..found.name.end() + rest.len(), ""))
    });
    let rename = |token: glsl::Token| {
        let ending = token.text.strip_prefix(old).filter(|ending| matches!(*ending, "" | "Resolution"))?;
        Some(Edit::new(token.span(), format!("{new}{ending}")))
    };
    Edit::apply_all(text, glsl::tokens(text).filter_map(rename).chain(comment).collect())
}

/// Adds directives for a filter and a wrap mode that are not the defaults.
fn with_sampling(text: &str, slot: &str, channel: &Channel) -> String {
    let Some(line) = directives::find(text).into_iter().find(|found| found.kind == DirectiveKind::Channel(slot)) else {
        return text.into();
    };
    let usual = if matches!(channel.feed, Feed::Image { .. } | Feed::StandIn(_)) {
        (Filter::Mipmap, Wrap::Repeat)
    } else {
        (Filter::Linear, Wrap::Clamp)
    };
    let filter = (channel.filter != usual.0).then(|| format!("\n#{slot}::MinFilter \"{:?}\"", channel.filter));
    let wrap = channel.wrap.filter(|wrap| *wrap != usual.1).map(|wrap| format!("\n#{slot}::WrapMode \"{wrap:?}\""));
    Edit::insert(line.line.end, String::from_iter(filter.into_iter().chain(wrap))).applied_to(text)
}
