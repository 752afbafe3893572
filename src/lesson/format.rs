//! The lesson file as it is written. The JSON Schema and the check for unknown keys come from these types.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::project::Binding;

/// The newest `format` that this program reads.
pub const FORMAT: i64 = 2;

pub type Params = IndexMap<String, Param>;

/// A shaderstep lesson: a fragment shader built up step by step.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields, title = "shaderstep lesson")]
pub struct LessonFile {
    /// The version of this file format: 1, or 2 for a lesson with passes, slips, maths or any other key of format 2.
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: i64,
    pub title: String,
    /// One line for the course page.
    #[serde(default)]
    pub summary: String,
    /// The part of the course that it belongs to: a heading on the course page.
    #[schemars(with = "Option<String>")]
    pub part: Option<Spanned<String>>,
    /// The language of its prose, as a BCP 47 tag such as `ar` or `pt-BR`. It also sets the direction of writing.
    #[schemars(with = "Option<String>")]
    pub language: Option<Spanned<String>>,
    /// Canvas width / height. Without it the canvas fills the viewport.
    #[schemars(with = "Option<f32>")]
    pub aspect: Option<Spanned<f32>>,
    /// Sliders, by the name of the variable that each one sets.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Param>")]
    pub params: IndexMap<Spanned<String>, Param>,
    /// The steps, in the order that Next walks them.
    pub steps: Vec<StepFile>,
}

/// A slider for `float NAME = 1.0;`, or for a uniform of that name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Param {
    /// The words beside the slider. By default, the variable's name.
    pub label: Option<String>,
    /// The low end. A `vec3` with neither end is a colour.
    pub min: Option<f32>,
    /// The high end.
    pub max: Option<f32>,
    /// The slider moves by multiples of this.
    pub step: Option<f32>,
    /// One-click values.
    #[serde(default)]
    pub presets: Vec<Numbers>,
    /// The starting value of a uniform.
    pub default: Option<Numbers>,
    /// The function that declares the variable, where the name is used twice.
    #[serde(rename = "in")]
    pub function: Option<String>,
    /// The functions in which the lesson's steps declare it. A learner's variable of that name elsewhere is another.
    #[serde(default)]
    #[schemars(skip)]
    pub declared_in: BTreeSet<Option<String>>,
}

/// A number, or a list of numbers for a vector.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
pub enum Numbers {
    One(f32),
    Many(Vec<f32>),
}

impl Numbers {
    pub fn as_slice(&self) -> &[f32] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Many(numbers) => numbers,
        }
    }
}

/// One idea. It has `code`, or `diff`, or neither (same shader, new text).
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct StepFile {
    /// A name that is unique in the lesson. Links and saved progress use it.
    #[schemars(with = "String")]
    pub id: Spanned<String>,
    /// The earlier step that this one changes. By default, the one before.
    #[schemars(with = "Option<String>")]
    pub from: Option<Spanned<String>>,
    /// The heading. By default, the id.
    pub title: Option<String>,
    /// The prose, in Markdown.
    #[serde(default)]
    pub text: String,
    /// A whole shader.
    #[schemars(with = "Option<String>")]
    pub code: Option<Spanned<String>>,
    /// Lines to add (`+`) and remove (`-`), with context lines, and `...` for skipped lines.
    #[schemars(with = "Option<String>")]
    pub diff: Option<Spanned<String>>,
    /// What the image's samplers read, by their names. Later steps keep these.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, ChannelFile>")]
    pub channels: ChannelFiles,
    /// The other passes that this step adds or changes: buffers by any name, `common` and `cube`.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, PassFile>")]
    pub passes: IndexMap<Spanned<String>, PassFile>,
    /// An expression that is plotted when the step opens.
    #[schemars(with = "Option<String>")]
    pub watch: Option<Spanned<String>>,
    /// Makes the learner write this step's change.
    #[schemars(with = "Option<Exercise>")]
    pub exercise: Option<Spanned<Exercise>>,
    /// The learner picks the step's picture from among its slips' before it is shown.
    #[serde(default)]
    pub predict: bool,
    /// Markdown that stands in for `text` until a prediction is made.
    pub question: Option<String>,
    /// Markdown for people who have never programmed, which others keep folded.
    pub basics: Option<String>,
    /// Known wrong changes to the parent.
    #[serde(default)]
    pub slips: Vec<SlipFile>,
    /// Claims of the text, which `check` tests on the GPU.
    #[serde(default)]
    #[schemars(with = "Vec<Expect>")]
    pub expect: Vec<Spanned<Expect>>,
}

impl StepFile {
    /// The start of a sentence about a key that format 1 lacks, if the step has one.
    pub(super) fn key_of_format_2(&self) -> Option<&'static str> {
        let keys = [
            (!self.passes.is_empty() || !self.channels.is_empty(), "`passes` and `channels` need"),
            (!self.slips.is_empty() || self.predict, "`slips` and `predict` need"),
            (self.basics.is_some(), "`basics` needs"),
            (
                self.exercise.as_ref().is_some_and(|exercise| exercise.get_ref().needs_format_2()),
                "`open`, `compare` and `solution` need",
            ),
        ];
        keys.into_iter().find_map(|(is_used, words)| is_used.then_some(words))
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SlipFile {
    /// The wrong change, to the step's parent.
    #[schemars(with = "String")]
    pub diff: Spanned<String>,
    /// What to tell whoever makes it, in Markdown.
    pub text: String,
    /// The pass that it changes. By default, the one that the step changes.
    #[schemars(with = "Option<String>")]
    pub pass: Option<Spanned<String>>,
}

pub type ChannelFiles = IndexMap<String, ChannelFile>;

/// A source by itself, or a table that also says how it is read.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a source in quotes, or a table of `source`, `filter`, `wrap` and `flip`")]
pub enum ChannelFile {
    Source(String),
    Whole(Binding),
}

/// It has `code`, or `diff`, or neither. Empty `code` removes the pass.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct PassFile {
    #[schemars(with = "Option<String>")]
    pub code: Option<Spanned<String>>,
    #[schemars(with = "Option<String>")]
    pub diff: Option<Spanned<String>>,
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, ChannelFile>")]
    pub channels: ChannelFiles,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Exercise {
    /// Markdown that stands in for `text` until the exercise is solved.
    pub task: Option<String>,
    /// Shown one at a time, before the solution.
    #[serde(default)]
    pub hints: Vec<String>,
    /// There is no goal: the learner makes something of their own.
    #[serde(default)]
    pub open: bool,
    /// Only these variables are graded, and not the picture.
    #[serde(default)]
    pub compare: Vec<String>,
    /// With `false`, the solution is never offered. That hides it, and cannot keep it secret.
    pub solution: Option<bool>,
}

impl Exercise {
    pub fn offers_solution(&self) -> bool {
        self.solution.unwrap_or(true)
    }

    pub fn needs_format_2(&self) -> bool {
        self.open || !self.compare.is_empty() || self.solution.is_some()
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Expect {
    /// The pixel, as shares of the canvas from the bottom left.
    pub at: [f64; 2],
    /// A variable (its last value) or an expression. Left out, the final colour.
    pub value: Option<String>,
    pub equals: Numbers,
    /// The clock, in seconds.
    #[serde(default)]
    pub time: f32,
    /// A frame at 60 a second, in place of `time`.
    pub frame: Option<u32>,
    /// The pass to look into. By default the image.
    pub pass: Option<String>,
    /// Slider values, by name.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Numbers>")]
    pub set: IndexMap<String, Numbers>,
    /// How far each number may be off. By default 0.01.
    pub tolerance: Option<f32>,
}

impl Expect {
    /// The pixel that two shares of a canvas name.
    pub fn pixel_at(shares: [f64; 2], canvas: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| ((shares[axis] * f64::from(canvas[axis])) as u32).min(canvas[axis] - 1))
    }
}

/// The JSON Schema of a lesson file, with every part written in place.
pub fn schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<LessonFile>().to_value()
}
