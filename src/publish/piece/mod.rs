//! A piece for use elsewhere: as Shadertoy code, as one small page, or as a three.js or p5.js sketch.

pub mod files;
mod page;
mod portable;

use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::Diagnostic,
    engine::{Engine, Problems, Sketch},
    project::{Channel, Dimension, Feed, directives},
    shader::Variant,
};
use portable::{OutputDialect, Portable};

/// How many of the compiler's fixes are taken to turn desktop GLSL into WebGL's.
const MOST_FIXES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PieceFormat {
    Shadertoy,
    Page,
    Three,
    P5,
}

impl PieceFormat {
    /// Each with its name on the command line.
    pub const ALL: [(&str, Self); 4] =
        [("shadertoy", Self::Shadertoy), ("page", Self::Page), ("three", Self::Three), ("p5", Self::P5)];

    pub fn extension(self) -> &'static str {
        if self == Self::Shadertoy { "glsl" } else { "html" }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Shadertoy => "Shadertoy",
            Self::Page => "Web page",
            Self::Three => "three.js",
            Self::P5 => "p5.js",
        }
    }
}

/// The shader to export, with its title and aspect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub sketch: Sketch,
    pub title: String,
    pub aspect: Option<f32>,
}

impl Piece {
    /// The file, or why the format cannot hold the piece.
    pub fn export(&self, engine: &Engine, format: PieceFormat) -> Result<String, Problems> {
        let passes = engine.drawn_programs(&self.sketch)?;
        let channels = |pass: usize| self.sketch.project().map_or(&[][..], |project| &project.passes[pass].channels);
        let is_read =
            |pass: usize, name: &str| passes[pass].1.compiled.samplers.iter().any(|sampler| sampler.name == name);
        let read = Vec::from_iter(
            (0..passes.len())
                .map(|pass| Vec::from_iter(channels(pass).iter().filter(|own| is_read(pass, &own.0)).cloned())),
        );
        if format == PieceFormat::Shadertoy {
            return self.shadertoy(engine, &passes[passes.len() - 1].0.text, &read[passes.len() - 1]);
        }
        read.iter().flatten().try_for_each(|(name, channel)| page::check_channel(name, channel, format))?;
        let portable = passes.iter().map(|(flat, _)| {
            converted(engine, Portable::new(&flat.text, &self.sketch.settings(), OutputDialect::WebGl))
        });
        Ok(page::html(self, format, &portable.collect::<Result<Vec<_>, _>>()?, &read))
    }

    fn shadertoy(&self, engine: &Engine, text: &str, channels: &[(String, Channel)]) -> Result<String, Problems> {
        let refuse = |why: &str| {
            Diagnostic::error(format!("one Shadertoy shader cannot hold this piece: {why}"))
                .hint("the formats `page`, `three` and `p5` can")
                .into()
        };
        if self.sketch.has_memory() {
            return Err(refuse("it has buffers or reads its last frame, and there each buffer is a tab of its own"));
        }
        let mut free =
            (0..4).map(|index| format!("iChannel{index}")).filter(|name| channels.iter().all(|own| own.0 != *name));
        let (mut renames, mut notes) = (Vec::new(), String::new());
        for (name, channel) in channels {
            if let Feed::Image { stock: None, .. } = channel.feed {
                return Err(refuse(&format!(
                    "`{name}` reads your own image `{}`, and Shadertoy takes no uploads",
                    channel.feed.name()
                )));
            }
            let slot = if directives::is_channel(name) { Some(name.clone()) } else { free.next() };
            let slot = slot.ok_or_else(|| refuse("it reads more than four images"))?;
            let kind = if channel.dimension == Dimension::Flat { "" } else { " (not flat)" };
            notes += &format!("// Under the code, set {slot} to: {}{kind}\n", channel.feed.name());
            renames.push((name.clone(), slot));
        }
        let portable = Portable::new(text, &self.sketch.settings(), OutputDialect::Shadertoy { channels: &renames });
        // The compiler declares channels as 2D only, so code that reads a cube or a volume cannot be verified.
        let is_flat = channels.iter().all(|own| own.1.dimension == Dimension::Flat);
        Ok(notes + &if is_flat { converted(engine, portable)? } else { portable }.code)
    }
}

/// Checks that the code compiles as WebGL 2. Desktop GLSL converts ints to floats implicitly, so the compiler's fixes
/// for those are applied.
fn converted(engine: &Engine, mut portable: Portable) -> Result<Portable, Problems> {
    for _ in 0..MOST_FIXES {
        let job = Sketch::of_text(&portable.code.as_str().into(), &Default::default(), &Default::default())
            .job(Variant::Picture);
        let Err(errors) = engine.compiler().compile(&job) else { return Ok(portable) };
        let numbers = |code: &str| code.replace(".0", "").replace("float", "").replace(['(', ')', '.'], "");
        let fixed = errors[0].fix.as_ref().map(|fix| fix.applied_to(&portable.code));
        match fixed.filter(|fixed| numbers(fixed) == numbers(&portable.code)) {
            Some(fixed) => portable.code = fixed,
            None => return Err(not_webgl(&errors[0].message)),
        }
    }
    Err(not_webgl("it mixes whole numbers and floats in too many places"))
}

fn not_webgl(reason: &str) -> Problems {
    let problem =
        Diagnostic::error(format!("this shader does not carry over to WebGL 2, which the format needs: {reason}"));
    problem.hint("make its first line `#version 300 es`, and fix the errors that appear").into()
}
