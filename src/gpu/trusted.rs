//! Hands the learner's shader to wgpu without wgpu's own bound on loops, which would count every pass a second time.
#![expect(unsafe_code, reason = "each use says why it is sound")]

use std::borrow::Cow;

use super::Gpu;
use crate::{
    diagnostic::Diagnostic,
    shader::{self, BudgetedSpirv},
};

pub(super) struct FragmentModule {
    pub module: wgpu::ShaderModule,
    pub entry_point: Option<String>,
}

/// What sets a shader's arrays to zero.
#[derive(Clone, Copy)]
pub(super) enum ArrayClearing {
    Naga,
    /// Only for a device that takes SPIR-V as it is.
    Loops,
}

impl Gpu {
    pub(super) fn budgeted_module(
        &self,
        spirv: &BudgetedSpirv,
        clearing: ArrayClearing,
    ) -> Result<FragmentModule, Diagnostic> {
        let module = spirv.to_naga()?;
        let entry_point = module.entry_points.first().map(|entry| entry.name.clone());
        let words = match clearing {
            ArrayClearing::Naga => None,
            ArrayClearing::Loops => shader::with_arrays_cleared_in_loops(&module),
        };
        let module = if let Some(words) = words {
            let entry = |name: &String| wgpu::PassthroughShaderEntryPoint {
                name: name.clone().into(),
                workgroup_size: (0, 0, 0),
            };
            let (entry_points, spirv) = (entry_point.iter().map(entry).collect(), Some(words.into()));
            let descriptor = wgpu::ShaderModuleDescriptorPassthrough { entry_points, spirv, ..Default::default() };
            // SAFETY: naga has validated the module and written it with bounds checks, as it does for wgpu. Its loops end.
            unsafe { self.device.create_shader_module_passthrough(descriptor) }
        } else {
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: the one check that is off asks that every loop ends, which is what `BudgetedSpirv` stands for.
            unsafe {
                self.device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks)
            }
        };
        Ok(FragmentModule { module, entry_point })
    }
}
