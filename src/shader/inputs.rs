//! The inputs that tutorials use, by their usual names.

use super::PREFIX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Time,
    TimeDelta,
    Frame,
    FrameRate,
    Date,
    SampleRate,
    Resolution,
    /// The pointer in pixels, as glslViewer and The Book of Shaders give it.
    Pointer,
    /// The pointer from 0 to 1, as GLSL Sandbox gives it.
    PointerShare,
    /// Shadertoy's drag and click.
    Drag,
}

/// Name, the type that is supplied when a shader does not declare it, and meaning.
pub const UNIFORMS: [(&str, &str, Known); 23] = [
    ("uTime", "float", Known::Time),
    ("u_time", "float", Known::Time),
    ("iTime", "float", Known::Time),
    ("iGlobalTime", "float", Known::Time),
    ("time", "float", Known::Time),
    ("uResolution", "vec2", Known::Resolution),
    ("u_resolution", "vec2", Known::Resolution),
    ("iResolution", "vec3", Known::Resolution),
    ("resolution", "vec2", Known::Resolution),
    ("uMouse", "vec2", Known::Pointer),
    ("u_mouse", "vec2", Known::Pointer),
    ("mouse", "vec2", Known::PointerShare),
    ("iMouse", "vec4", Known::Drag),
    ("iFrame", "int", Known::Frame),
    ("uFrame", "int", Known::Frame),
    ("u_frame", "int", Known::Frame),
    ("iTimeDelta", "float", Known::TimeDelta),
    ("u_delta", "float", Known::TimeDelta),
    ("iFrameRate", "float", Known::FrameRate),
    ("iDate", "vec4", Known::Date),
    ("uDate", "vec4", Known::Date),
    ("u_date", "vec4", Known::Date),
    ("iSampleRate", "float", Known::SampleRate),
];

/// Shadertoy's arrays, which hold a value for each of its four channels.
pub const CHANNEL_ARRAYS: [(&str, &str); 2] = [("iChannelResolution", "vec3"), ("iChannelTime", "float")];

/// The uniform that says which face the cube pass is drawing. `Project::unit` declares it.
pub const CUBE_FACE: &str = "shaderstep_face";

/// The sampler whose size an input would hold, if there is one of that name.
pub fn sized_sampler(input: &str) -> Option<String> {
    let element = input.strip_prefix("iChannelResolution[").and_then(|rest| rest.strip_suffix(']'));
    element.map(|index| format!("iChannel{index}")).or(input.strip_suffix("Resolution").map(String::from))
}

/// Varyings that are supplied. Any `vec2` varying that a shader declares gets the same value.
pub const VARYINGS: [&str; 5] = ["vUv", "vUV", "v_uv", "v_texcoord", "vTexCoord"];

/// Colour outputs that are supplied.
pub const OUTPUTS: [&str; 4] = ["fragColor", "FragColor", "outColor", "fragColour"];

impl Known {
    pub fn of(name: &str) -> Option<Self> {
        let known = UNIFORMS.iter().find(|known| known.0 == name).map(|known| known.2);
        known.or(name.starts_with("iChannelTime[").then_some(Self::Time))
    }

    pub fn follows_clock(self) -> bool {
        matches!(self, Self::Time | Self::TimeDelta | Self::Frame | Self::FrameRate | Self::Date)
    }

    pub fn follows_mouse(self) -> bool {
        matches!(self, Self::Pointer | Self::PointerShare | Self::Drag)
    }
}

/// The uniform that says in which pass a watched expression is read, from 0.
pub const WATCHED_PASS: &str = "shaderstep_pass";

pub fn slot_name(index: usize) -> String {
    format!("{PREFIX}slot{index}")
}

pub fn slot_index(name: &str) -> Option<usize> {
    name.strip_prefix(PREFIX)?.strip_prefix("slot")?.parse().ok()
}

/// Whether the name was added here, and so is not the learner's.
pub fn is_ours(name: &str) -> bool {
    name.starts_with(PREFIX)
}
