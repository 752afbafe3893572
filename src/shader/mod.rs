//! GLSL turned into a validated, instrumented module, or into errors that teach.
//! This layer knows no GPU and no window.

mod compatibility;
mod compile;
mod dialect;
mod explain;
pub mod inputs;
pub mod limits;
mod lint;
#[cfg(not(target_family = "wasm"))]
mod process;
mod refusals;
mod remainder;
mod slots;
mod spirv;
pub mod undefined;
mod watch;
#[cfg(target_family = "wasm")]
mod watched;

use std::{ops::Range, sync::Arc};

pub use compile::compile;
pub use dialect::Dialect;
#[cfg(not(target_family = "wasm"))]
pub use process::{Compiler, SERVE_ARGUMENT, STACK_BYTES, serve};
use serde::{Deserialize, Serialize};
pub use spirv::{BudgetedSpirv, with_arrays_cleared_in_loops};
#[cfg(target_family = "wasm")]
pub use watched::{Begun, Compiler};

use crate::{
    diagnostic::{Diagnostic, Span},
    glsl::literal::{Scalar, Shape},
    project::{Dimension, Output},
};

/// The start of every name that is added to a learner's shader.
const PREFIX: &str = "shaderstep_";
/// The end of a learner's name that glslang must not see as it is.
const RENAMED: &str = "_of_shaderstep";

/// The width of the texture that holds `Compiled::tables`.
pub const TABLE_COLUMNS: usize = 1024;

/// One thing to compile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompileJob {
    pub text: Arc<str>,
    /// Literals to be read from uniforms instead, in the order of the text.
    pub slots: Vec<Slot>,
    pub variant: Variant,
    /// The samplers that read floats which the device cannot filter, each with whether it must be done for it.
    pub unfilterable: Vec<(String, bool)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub span: Span,
    pub shape: Shape,
}

/// What the compiled shader is for. Every variant runs its loops under the budget.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variant {
    Picture,
    /// Keeps the colour as it is, for other passes to read.
    Store(Output),
    /// Reports every value at one pixel, or the unclamped colour at many.
    Trace,
    /// Reports undefined maths, or marks it in the picture.
    Scan,
    /// Shows an expression in place of the colour.
    Watch(Watch),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Watch {
    pub expression: String,
    /// Which of its appearances in the code is meant, from 0. Without one, its value at the end.
    pub occurrence: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Compiled {
    pub spirv: BudgetedSpirv,
    /// The numbers of its large constant arrays, which it reads from a texture.
    pub tables: Vec<u32>,
    /// The uniforms that the shader reads, in the order of the frame's `inputs`.
    pub inputs: Vec<Input>,
    /// The samplers that it reads, in the order of their bindings.
    pub samplers: Vec<Sampler>,
    /// Indices of the slots that had to stay constants, such as an array's size.
    pub baked: Vec<usize>,
    pub loops: Vec<BudgetedLoop>,
    /// What the learner calls the colour; empty when the shader never sets one.
    pub color_name: String,
    /// No pixel runs more of the learner's instructions than this. It is `u64::MAX` where a loop's end is not known.
    pub most_instructions: u64,
    pub has_large_arrays: bool,
    pub uses_derivatives: bool,
    pub discards: bool,
    /// Whether it calls a built-in that is undefined for some arguments. If not, there is nothing to scan for.
    pub can_be_undefined: bool,
    pub sites: Vec<TraceSite>,
    pub regions: Vec<Region>,
    /// By their tag in the trace.
    pub segments: Vec<Segment>,
    pub checks: Vec<undefined::Check>,
    /// Slips in the text that was compiled. `warnings_for` gives them for that text with its sliders moved.
    pub warnings: Vec<Diagnostic>,
    pub sliders: lint::SliderSpans,
}

impl Compiled {
    /// Line and name of the last place in the text that assigns the colour. Only an inspecting variant knows it.
    pub fn color_assignment(&self) -> Option<(usize, &str)> {
        let assigns = |site: &&TraceSite| matches!(&site.event, TraceEvent::Value { role: ValueRole::Assigned, name, .. } if *name == self.color_name);
        let line = self.sites.iter().filter(assigns).filter(|site| site.file.is_none()).map(|site| site.line).max();
        Some((line.or(self.sites.iter().map(|site| site.line).max())?, &self.color_name))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    /// Nothing for what cannot be set: a matrix, an array, a struct or an unknown varying.
    pub shape: Option<Shape>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sampler {
    pub name: String,
    pub dimension: Dimension,
    pub is_filterable: bool,
}

/// A loop that is not known to end within the budget.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BudgetedLoop {
    pub line: usize,
    /// Whether it counts from one constant to another.
    pub is_counted: bool,
}

/// A place in the code that writes to the trace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraceSite {
    /// In a project, the index of its file, unless that is the one in view.
    pub file: Option<usize>,
    pub line: usize,
    /// The index of the innermost region around it.
    pub region: usize,
    /// Whether it stands in a loop's test or update, and so prepares the next pass.
    pub between_passes: bool,
    pub event: TraceEvent,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TraceEvent {
    /// A block of code began; it holds these lines.
    Ran {
        lines: Vec<usize>,
        starts_pass: bool,
    },
    Value {
        role: ValueRole,
        name: String,
        scalars: Vec<Scalar>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueRole {
    Assigned,
    Argument,
    Returned,
    /// A flat texture was read. The numbers are the sampler's index, the place, and the four that came back.
    Read {
        /// In texels.
        offset: [i32; 2],
    },
}

/// Sites with no branch or call between them, which report together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Segment {
    pub sites: Range<usize>,
    /// Those of all its sites, in order.
    pub numbers: Vec<TracedNumber>,
    /// How many of the trace's cells it fills.
    pub cells: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum TracedNumber {
    /// Its bits, which need no recording.
    Constant(u32),
    /// Its index among the numbers in the segment's cells.
    Written(usize),
}

/// A function or a loop's body: code that can run several times.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub line: usize,
    /// The region around a loop; nothing for a function.
    pub parent: Option<usize>,
}
