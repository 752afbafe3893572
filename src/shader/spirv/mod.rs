//! Passes over glslang's SPIR-V: they repair it for naga, and add the loop budget, the trace and the checks.
//! The code that they call is written in `runtime.wgsl`.

mod budget;
mod checks;
mod clear;
mod code;
mod counted;
mod depth;
mod flat;
mod flow;
mod indices;
mod interface;
mod link;
mod module;
mod nesting;
mod numbering;
mod phi;
mod portable;
mod repair;
mod samplers;
mod sampling;
mod segment;
mod size;
mod switch;
mod tables;
mod trace;
mod update;
mod zero;

use clear::LARGE_ARRAY_SCALARS;
pub use clear::with_arrays_cleared_in_loops;
use module::Module;
use serde::{Deserialize, Serialize};

use super::{CompileJob, Compiled, Variant, refusals::untranslatable};
use crate::{diagnostic::Diagnostic, glsl::Outline};

/// SPIR-V in which every loop ends. Only `instrument` makes one, in this process or in the compiler's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BudgetedSpirv(Vec<u32>);

impl BudgetedSpirv {
    pub fn to_naga(&self) -> Result<naga::Module, Diagnostic> {
        let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
        let parsed = naga::front::spv::Frontend::new(self.0.iter().copied(), &options).parse();
        parsed.map_err(|error| untranslatable(&error))
    }
}

pub fn instrument(words: &[u32], outline: &Outline, job: &CompileJob) -> Result<Compiled, Diagnostic> {
    let variant = &job.variant;
    let mut module = Module::read(words)?;
    let instructions = size::check(&module, outline)?;
    let mut compiled = Compiled { uses_derivatives: flow::uses_derivatives(&module), ..Compiled::default() };
    compiled.can_be_undefined = checks::are_needed(&module);
    let variables = interface::make_private(&mut module);
    compiled.samplers = samplers::number(&mut module, &variables, outline, job)?;
    compiled.color_name = interface::color_name(&module, &variables).unwrap_or_default();
    let counts = counted::find(&module);
    compiled.most_instructions = counts.total.saturating_add(1).saturating_mul(instructions);
    if *variant == Variant::Scan {
        compiled.checks = checks::add(&mut module);
    }
    repair::operations(&mut module);
    indices::clamp(&mut module);
    if *variant == Variant::Trace {
        trace::add(&mut module, outline.text.lines().count(), &mut compiled);
    }
    zero::add(&mut module, outline);
    compiled.tables = tables::extract(&mut module);
    compiled.has_large_arrays = size::check_variables(&module, outline)? > LARGE_ARRAY_SCALARS;
    sampling::connect(&mut module, &compiled.samplers, job);
    portable::rewrite(&mut module);
    compiled.loops = budget::add(&mut module, &counts);
    compiled.discards = interface::lower_discards(&mut module, &variables);
    switch::lower(&mut module);
    update::inline(&mut module);
    depth::limit(&mut module, outline)?;
    let entry = match variant {
        Variant::Picture => "picture",
        Variant::Store(_) if compiled.discards => "store_or_keep",
        Variant::Store(_) => "store",
        Variant::Trace => "trace",
        Variant::Scan => "scan",
        Variant::Watch(_) => "watch",
    };
    let learner = interface::connect(&mut module, &variables, &mut compiled)?;
    repair::non_finite_constants(&mut module);
    compiled.spirv = BudgetedSpirv(link::link(module, entry, learner));
    Ok(compiled)
}
