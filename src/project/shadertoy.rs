//! Shadertoy's JSON, as its API and its export give it: read into parts, and written back with new code.

use serde_json::Value;

use super::{Binding, COMMON, CUBE, Dimension, Filter, IMAGE, Part, Stock, Wrap, stock::dimension_of};
use crate::{
    diagnostic::{Diagnostic, Source},
    files,
};

/// The numeric id and the string id by which Shadertoy's JSON refers to each of the buffers A to D, and to the cube
/// pass.
const OUTPUTS: [(&str, [&str; 2]); 5] = [
    ("A", ["257", "4dXGR8"]),
    ("B", ["258", "XsXGR8"]),
    ("C", ["259", "4sXGR8"]),
    ("D", ["260", "XdfGR8"]),
    (CUBE, ["41", "4dX3Rr"]),
];

pub struct Shader {
    pub id: String,
    pub title: String,
    pub author: String,
    pub description: String,
    /// The image comes first.
    pub parts: Vec<Part>,
    pub has_sound: bool,
}

pub fn is_one(text: &str) -> bool {
    // JSON that was copied with its Markdown fence is refused as JSON, and not compiled as GLSL.
    text.trim_start().trim_start_matches("```json").trim_start().starts_with(['{', '['])
        && text.contains("\"renderpass\"")
}

/// A JSON value as text, since an id may be a number or a string, and a flag a bool or a string.
fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        // Some tools write 0.0 for 0.
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn parse(source: &Source) -> Result<Value, Diagnostic> {
    files::parse_json(source.text()).map_err(|error| {
        let at = crate::diagnostic::line_span(source.text(), error.line().max(1)).start;
        let fault = if error.is_data() { "JSON is too large" } else { "is not whole JSON" };
        let problem = Diagnostic::error(format!("this {fault}: {error}")).at(at..at);
        problem.hint("download or copy the project again, with all of its text and nothing else").within(source)
    })
}

/// The shaders in the JSON, which may be one shader, a list, or either under the key `Shader` or `shaders`.
fn shaders_in(json: &mut Value) -> Vec<&mut Value> {
    match ["Shader", "shaders"].into_iter().find(|key| json.get(key).is_some()) {
        Some(key) => shaders_in(&mut json[key]),
        None if json.is_array() => json.as_array_mut().into_iter().flatten().flat_map(shaders_in).collect(),
        None => Vec::from_iter(
            json.get("renderpass")
                .and_then(Value::as_array)
                .is_some_and(|passes| passes.iter().all(Value::is_object))
                .then_some(json),
        ),
    }
}

fn id_of(shader: &Value, index: usize) -> String {
    Some(word(&shader["info"]["id"]))
        .filter(|id| !id.is_empty() && id != "-1")
        .unwrap_or(format!("shader-{}", index + 1))
}

fn output_called(id: &str) -> Option<&'static str> {
    OUTPUTS.iter().find(|output| output.1.contains(&id)).map(|output| output.0)
}

/// The part's name for each of a shader's passes; nothing for the sound.
fn names(shader: &Value) -> Vec<Option<String>> {
    let mut names = Vec::<Option<String>>::new();
    for pass in list(&shader["renderpass"]) {
        let free = || ('A'..='Z').map(String::from).find(|letter| !names.iter().flatten().any(|name| name == letter));
        let name = match &*word(&pass["type"]) {
            "image" | "" => Some(IMAGE.into()),
            "common" => Some(COMMON.into()),
            "cubemap" => Some(CUBE.into()),
            "buffer" => output_called(&word(&pass["outputs"][0]["id"])).map(String::from).or_else(free),
            _ => None,
        };
        names.push(name.filter(|name| !names.iter().flatten().any(|known| known == name)));
    }
    names
}

pub fn read(source: &Source) -> Result<Vec<Shader>, Diagnostic> {
    let refuse = |words: &str| Diagnostic::error(words).hint("export the project from Shadertoy again").within(source);
    let read = |(index, shader): (usize, &mut Value)| {
        let (passes, names) = (list(&shader["renderpass"]), names(shader));
        let writer = |id: &str| {
            passes
                .iter()
                .zip(&names)
                .find(|(pass, _)| pass["type"] != "image" && word(&pass["outputs"][0]["id"]) == id)?
                .1
                .clone()
        };
        let part = |(pass, name): (&Value, &Option<String>)| {
            let input = |input: &Value| {
                let channel: u8 = word(&input["channel"]).parse().ok()?;
                Some((format!("iChannel{channel}"), binding(input, &writer)?))
            };
            let code = files::unix_lines(&word(&pass["code"])).into();
            Some(Part { name: name.clone()?, code, channels: list(&pass["inputs"]).iter().filter_map(input).collect() })
        };
        let mut parts: Vec<_> = passes.iter().zip(&names).filter_map(part).collect();
        let image =
            parts.iter().position(|part| part.name == IMAGE).ok_or_else(|| refuse("this project has no Image pass"))?;
        parts[..=image].rotate_right(1);
        add_unwritten(&mut parts);
        let [title, author, description] = ["name", "username", "description"].map(|key| word(&shader["info"][key]));
        let has_sound = passes.iter().any(|pass| pass["type"] == "sound");
        Ok(Shader { id: id_of(shader, index), title, author, description, parts, has_sound })
    };
    let shaders: Vec<_> =
        shaders_in(&mut parse(source)?).into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
    if shaders.is_empty() { Err(refuse("this JSON holds no Shadertoy project")) } else { Ok(shaders) }
}

/// Adds a pass that writes zeros for each buffer that is read and never written.
fn add_unwritten(parts: &mut Vec<Part>) {
    for (name, _) in OUTPUTS {
        let is_read = parts.iter().flat_map(|part| part.channels.values()).any(|binding| binding.source == name);
        if is_read && parts.iter().all(|part| part.name != name) {
            let head = if name == CUBE {
                "mainCubemap(out vec4 color, vec2 at, vec3 origin, vec3 direction)"
            } else {
                "mainImage(out vec4 color, vec2 at)"
            };
            parts.push(Part {
                name: name.into(),
                code: format!("void {head} {{ color = vec4(0.0); }}\n").into(),
                ..Part::default()
            });
        }
    }
}

/// The binding for an input, which is identified by its type and id, never by its name or path.
fn binding(input: &Value, writer: &dyn Fn(&str) -> Option<String>) -> Option<Binding> {
    let either = |keys: [&str; 2]| word(&input[keys[0]]) + &word(&input[keys[1]]);
    let (kind, id, path) =
        (word(input.get("ctype").unwrap_or(&input["type"])), word(&input["id"]), either(["src", "filepath"]));
    let dimension = dimension_of(&kind);
    let source = match &*kind {
        "buffer" => writer(&id).or(output_called(&id).map(String::from))?,
        "cubemap" if output_called(&id) == Some(CUBE) => CUBE.into(),
        "keyboard" => kind,
        "music" | "musicstream" | "mic" => "audio".into(),
        "video" | "webcam" => "video".into(),
        "texture" | "cubemap" | "volume" | "" => {
            let known = Stock::find(|facts| facts.dimension == dimension && facts.ids.contains(&&*id));
            let other = || {
                Stock::find(|facts| {
                    facts.dimension == dimension && (dimension != Dimension::Flat || facts.recipe == "town")
                })
            };
            let (facts, file) = (known.or_else(other)?.facts(), path.rsplit('/').next().unwrap_or_default());
            // `--media` looks for the file that the project names.
            if file == facts.file || file.is_empty() {
                format!("stock:{}", facts.name)
            } else {
                format!("stock:{}/{file}", facts.name)
            }
        }
        _ => return None,
    };
    let sampler = &input["sampler"];
    let filter = match &*word(&sampler["filter"]) {
        "linear" => Some(Filter::Linear),
        "mipmap" => Some(Filter::Mipmap),
        "" => None,
        _ => Some(Filter::Nearest),
    };
    let wrap = sampler.get("wrap").map(|wrap| if wrap == "clamp" { Wrap::Clamp } else { Wrap::Repeat });
    Some(Binding { source, filter, wrap, flip: sampler.get("vflip").map(|flip| word(flip) == "true") })
}

/// The file's JSON, with new code in the passes of the shader with this id. All else in it stays.
pub fn rewritten(source: &Source, id: &str, code_of: impl Fn(&str) -> Option<String>) -> Result<String, Diagnostic> {
    let mut json = parse(source)?;
    if let Some((_, shader)) =
        shaders_in(&mut json).into_iter().enumerate().find(|(index, shader)| id_of(shader, *index) == id)
    {
        for (index, name) in names(shader).into_iter().enumerate() {
            let own = &mut shader["renderpass"][index]["code"];
            if let Some(code) =
                name.and_then(|name| code_of(&name)).filter(|code| *code != files::unix_lines(&word(own)))
            {
                *own = code.into();
            }
        }
    }
    Ok(format!("{json:#}\n"))
}
