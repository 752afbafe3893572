//! One HTML file that plays a piece in the whole window: by itself, with three.js, or with p5.js.
//! The piece becomes the object that assets/pieces/types.d.ts describes, and one of the scripts there plays it.

use base64::{Engine as _, engine::general_purpose::STANDARD};
use serde_json::json;

use super::{
    Piece, PieceFormat,
    portable::{Portable, Uniform, UniformSource},
};
use crate::{
    diagnostic::Diagnostic,
    project::{Blob, Channel, Dimension, Feed, Output},
    publish::prose::escaped_html,
};

const INPUTS: &str = include_str!("../../../assets/pieces/inputs.js");
const THREE: &str = "https://cdn.jsdelivr.net/npm/three@0.188.0/build/three.module.js";
const P5: &str = "https://cdn.jsdelivr.net/npm/p5@2.4.0/lib/p5.min.js";

/// The shader that copies the last pass to the screen, when that pass draws into a buffer.
const SHOW_KEPT: &str = "#version 300 es\nprecision highp float;\nuniform sampler2D kept;\nout vec4 color;\n\n\
    void main() {\n    color = texelFetch(kept, ivec2(gl_FragCoord.xy), 0);\n}\n";

pub fn check_channel(name: &str, channel: &Channel, format: PieceFormat) -> Result<(), Diagnostic> {
    let what = match &channel.feed {
        _ if channel.dimension != Dimension::Flat => "a cubemap or a volume, and it has only flat images",
        Feed::Pass(_) | Feed::Image { stock: None, .. } => return Ok(()),
        Feed::Image { .. } | Feed::StandIn(_) => "one of Shadertoy's stock images, which is not ours to give away",
        Feed::Keyboard => "the keyboard, and it has only the pointer",
        Feed::Audio | Feed::Video => "sound or video, for which shaderstep has only stand-ins",
    };
    let problem =
        Diagnostic::error(format!("the format {} cannot hold this piece: `{name}` reads {what}", format.label()));
    Err(problem.hint("bind an image of your own, save a video, or publish the piece as a site"))
}

/// A JavaScript template literal, escaped so that the text can end neither the string nor the script.
fn template(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${");
    format!("`{}`", escaped.replace("</", "<\\/").replace("<!", "<\\!"))
}

fn data_url(image: &Blob) -> String {
    let bytes = image.bytes().unwrap_or_default();
    let kind = image::guess_format(bytes).map_or("image/png", |format| format.to_mime_type());
    format!("data:{kind};base64,{}", STANDARD.encode(bytes))
}

fn pass(portable: &Portable, target: &str, channels: &[serde_json::Value]) -> String {
    let uniform = |Uniform { name, shape, source }: &Uniform| match source {
        UniformSource::Known(known) => format!("{name}: {{ type: \"{shape}\", input: \"{known:?}\" }}"),
        UniformSource::Slider(value) => format!("{name}: {{ type: \"{shape}\", value: {value:?} }}"),
    };
    let lines = |items: Vec<String>| String::from_iter(items.iter().map(|item| format!("\n        {item},")));
    format!(
        "    {{\n      target: \"{target}\",\n      varyings: {},\n      uniforms: {{{}\n      }},\n      channels: [{}\n      ],\n      fragment: {},\n    }},\n",
        json!(portable.varyings),
        lines(portable.uniforms.iter().map(uniform).collect()),
        lines(channels.iter().map(ToString::to_string).collect()),
        template(&portable.code),
    )
}

/// `channels` are those that each pass reads.
pub fn html(piece: &Piece, format: PieceFormat, passes: &[Portable], channels: &[Vec<(String, Channel)>]) -> String {
    let (mut images, mut written) = (indexmap::IndexSet::new(), String::new());
    let output = |index: usize| piece.sketch.project().map_or(Output::Screen, |project| project.passes[index].output);
    for (index, portable) in passes.iter().enumerate() {
        let channel = |(name, channel): &(String, Channel)| {
            let word = |word: String| word.to_lowercase();
            let wrap = channel.wrap.map(|wrap| word(format!("{wrap:?}")));
            let mut own = json!({ "name": name, "filter": word(format!("{:?}", channel.filter)), "wrap": wrap });
            match &channel.feed {
                Feed::Pass(pass) => own["pass"] = json!(pass),
                Feed::Image { faces, .. } => {
                    own["image"] = json!(images.insert_full((data_url(&faces[0]), channel.flip)).0)
                }
                _ => {}
            }
            own
        };
        let target = match output(index) {
            Output::Screen => "screen",
            Output::Bytes => "bytes",
            Output::Floats | Output::Cube => "floats",
        };
        written += &pass(portable, target, &Vec::from_iter(channels[index].iter().map(channel)));
    }
    if output(passes.len() - 1) != Output::Screen {
        let shown = Portable { code: SHOW_KEPT.into(), uniforms: Vec::new(), varyings: Vec::new() };
        written += &pass(
            &shown,
            "screen",
            &[json!({ "name": "kept", "filter": "nearest", "wrap": "clamp", "pass": passes.len() - 1 })],
        );
    }
    let (library, opening, player) = match format {
        PieceFormat::Three => (
            format!("<script type=\"importmap\">{{ \"imports\": {{ \"three\": \"{THREE}\" }} }}</script>\n"),
            "<script type=\"module\">\nimport * as THREE from \"three\";\n",
            include_str!("../../../assets/pieces/three.js"),
        ),
        PieceFormat::P5 => {
            (format!("<script src=\"{P5}\"></script>\n"), "<script>", include_str!("../../../assets/pieces/p5.js"))
        }
        _ => (String::new(), "<script>", include_str!("../../../assets/pieces/page.js")),
    };
    let images = Vec::from_iter(images.iter().map(|(url, flip)| json!({ "flip": flip, "url": url })));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>body {{ margin: 0; height: 100vh; display: grid; place-items: center; overflow: hidden; background: #000 }} \
         canvas {{ display: block; touch-action: none }}</style>\n<body>\n{library}{opening}\nconst piece = {{\n  aspect: {},\n  passes: [\n{written}  ],\n  images: {},\n}};\n\n\
         {INPUTS}\n{player}</script>\n</html>\n",
        escaped_html(&piece.title),
        json!(piece.aspect),
        json!(images),
    )
}
