//! The road from text to module: glslang in the true dialect, our passes over its SPIR-V, then naga.

use super::{
    CompileJob, Compiled, Variant, dialect::Wrapping, explain, limits, lint, refusals::untranslatable, slots, spirv,
    watch,
};
use crate::{
    diagnostic::{Diagnostic, Edit},
    glsl::Outline,
    native::glslang,
};

/// Compiles in this process. A hostile text can exhaust it, so the program goes through `Compiler`.
pub fn compile(job: &CompileJob) -> Result<Compiled, Vec<Diagnostic>> {
    let text = &*job.text;
    if text.len() > limits::TEXT_BYTES {
        return Err(limits::too_large(format!("the limit is {} MiB of text", limits::TEXT_BYTES >> 20)).into());
    }
    let outline = Outline::new(text);
    limits::check_tokens(&outline.tokens)?;
    let wrapping = Wrapping::new(text).map_err(|_| explain::errors(text))?;
    let as_written = wrapping.assemble(Vec::new(), "");
    let (words, baked) = if job.slots.is_empty() && !matches!(job.variant, Variant::Watch(_)) {
        (glslang::spirv(&as_written).map_err(|_| explain::errors(text))?, Vec::new())
    } else {
        // The text as written is judged first: rewriting it loosens the dialect's rules.
        glslang::check(&as_written).map_err(|_| explain::errors(text))?;
        rewritten(job, &outline, &wrapping)?
    };
    let compiled = Compiled { baked, ..spirv::instrument(&words, &outline, job)? };
    let module = compiled.spirv.to_naga()?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all());
    validator.validate(&module).map_err(|error| untranslatable(error.as_inner()))?;
    let (warnings, sliders) = lint::warnings(job, &outline, &wrapping);
    Ok(Compiled { warnings, sliders, ..compiled })
}

/// SPIR-V with as many slots live as can be, and the slots that cannot.
fn rewritten(job: &CompileJob, outline: &Outline, wrapping: &Wrapping) -> Result<(Vec<u32>, Vec<usize>), Diagnostic> {
    let assemble = |baked: &[usize], extra: Vec<Edit>, watching: &str| {
        let (edits, prelude) = slots::live_slots(outline, &job.slots, baked);
        wrapping.assemble([edits, extra].concat(), &(prelude + watching))
    };
    let attempt = |baked: &[usize]| match &job.variant {
        Variant::Watch(watch) => {
            let prelude = watch::prelude(wrapping.has_uint());
            watch
                .placements(outline)
                .into_iter()
                .find_map(|edits| glslang::spirv(&assemble(baked, edits, &prelude)).ok())
        }
        _ => glslang::spirv(&assemble(baked, Vec::new(), "")).ok(),
    };
    if let Some(words) = attempt(&[]) {
        return Ok((words, Vec::new()));
    }
    let all = || 0..job.slots.len();
    let must_bake = |slot: &usize| {
        let others: Vec<_> = all().filter(|other| other != slot).collect();
        glslang::check(&assemble(&others, Vec::new(), "")).is_err()
    };
    let found = [all().filter(must_bake).collect(), all().collect::<Vec<_>>()]
        .into_iter()
        .find_map(|baked| Some((attempt(&baked)?, baked)));
    found.ok_or_else(|| match &job.variant {
        Variant::Watch(watch) => Diagnostic::error(format!("`{}` cannot be shown in this shader", watch.expression))
            .hint("it must be a number or a vector, made of names that the shader has"),
        _ => Diagnostic::error("the shader's sliders could not be connected"),
    })
}
