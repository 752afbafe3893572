//! A compiled shader made into a pipeline.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
    time::Duration,
};

use super::{DrawCall, FORMAT, Gpu, bands::Cost, format_of, trusted::ArrayClearing};
use crate::{
    diagnostic::Diagnostic,
    shader::{Compiled, TABLE_COLUMNS, Variant, inputs::Known},
};

/// One triangle that covers the target.
const VERTEX: &str = "@vertex fn main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}";

pub(super) const VALUES: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// What all of a device's programs have in common.
pub(super) struct Shared {
    vertex: wgpu::ShaderModule,
    pub bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    no_tables: wgpu::TextureView,
    pub halt_search: OnceLock<wgpu::RenderPipeline>,
    /// What makes mipmaps of texels of 4, 8 and 16 bytes.
    pub shrinkers: [OnceLock<wgpu::RenderPipeline>; 3],
}

pub struct Program {
    pub compiled: Arc<Compiled>,
    pub(super) pipeline: wgpu::RenderPipeline,
    pub(super) tables: wgpu::TextureView,
    pub(super) channel_layout: Option<wgpu::BindGroupLayout>,
    /// The format of its first target, and of its second: values, or how a stored pass's loops ended.
    pub(super) format: wgpu::TextureFormat,
    pub(super) second_format: Option<wgpu::TextureFormat>,
    pub(super) is_warm: AtomicBool,
    /// The bits of the seconds that a pixel took in the last draw; zero before the first.
    cost: AtomicU32,
}

impl Program {
    pub(super) fn cost(&self) -> Cost {
        let seconds = Some(f32::from_bits(self.cost.load(Ordering::Relaxed))).filter(|&seconds| seconds > 0.0);
        // Recording a value takes a few instructions for each that computes one.
        let overhead = if self.second_format == Some(VALUES) { 4 } else { 1 };
        Cost { most_instructions: self.compiled.most_instructions.saturating_mul(overhead), seconds }
    }

    /// How long so many pixels will take, once that is known.
    pub fn time_for(&self, pixels: u32) -> Option<Duration> {
        self.cost().seconds.map(|seconds| Duration::from_secs_f32(seconds * pixels as f32))
    }

    pub(super) fn note_cost(&self, seconds: f32) {
        self.cost.store(seconds.to_bits(), Ordering::Relaxed);
    }

    pub fn reads(&self, kind: impl Fn(Known) -> bool) -> bool {
        self.compiled.inputs.iter().filter_map(|input| Known::of(&input.name)).any(kind)
    }
}

/// Flat triangles, with no depth and one sample a pixel.
pub fn plain_pipeline<'a>(
    vertex: wgpu::VertexState<'a>,
    module: &'a wgpu::ShaderModule,
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipelineDescriptor<'a> {
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex,
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    }
}

impl Gpu {
    pub(super) fn shared(&self) -> &Shared {
        self.shared.get_or_init(|| {
            let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::FRAGMENT,
                ty,
                count: None,
            };
            let (ty, sample_type) = (wgpu::BufferBindingType::Uniform, wgpu::TextureSampleType::Uint);
            let view_dimension = wgpu::TextureViewDimension::D2;
            let entries = &[
                entry(0, wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }),
                entry(1, wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }),
            ];
            let bindings =
                self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
            let source = wgpu::ShaderSource::Wgsl(VERTEX.into());
            let vertex = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let (layout, no_tables) = (self.pipeline_layout(&[&bindings]), self.tables(&[0]));
            Shared { vertex, layout, bindings, no_tables, halt_search: OnceLock::new(), shrinkers: Default::default() }
        })
    }

    pub(super) fn pipeline_layout(&self, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let bind_group_layouts = &Vec::from_iter(groups.iter().copied().map(Some));
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    fn tables(&self, words: &[u32]) -> wgpu::TextureView {
        let mut words = words.to_vec();
        words.resize(words.len().next_multiple_of(TABLE_COLUMNS), 0);
        let size = [TABLE_COLUMNS, words.len() / TABLE_COLUMNS].map(|side| side as u32);
        let (bytes, stride) = (bytemuck::cast_slice(&words), TABLE_COLUMNS * size_of::<u32>());
        self.upload(size, wgpu::TextureFormat::R32Uint, bytes, stride).create_view(&Default::default())
    }

    /// A pipeline that fills its targets from one triangle, with no blending.
    pub(super) fn pipeline(
        &self,
        fragment: &wgpu::ShaderModule,
        entry_point: Option<&str>,
        layout: Option<&wgpu::PipelineLayout>,
        formats: &[wgpu::TextureFormat],
    ) -> wgpu::RenderPipeline {
        let vertex = wgpu::VertexState {
            module: &self.shared().vertex,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        };
        // llvmpipe compiles a shader twice if it overwrites its only target, and once if it blends, even to no effect.
        let blend = (self.is_mesa_software() && formats == [FORMAT]).then_some(wgpu::BlendState::REPLACE);
        let target = |&format: &wgpu::TextureFormat| Some(wgpu::ColorTargetState { blend, ..format.into() });
        let targets = Vec::from_iter(formats.iter().map(target));
        let mut descriptor = wgpu::RenderPipelineDescriptor { layout, ..plain_pipeline(vertex, fragment, &targets) };
        descriptor.fragment.iter_mut().for_each(|fragment| fragment.entry_point = entry_point);
        self.device.create_render_pipeline(&descriptor)
    }

    /// Such a pipeline for a fragment shader of our own.
    pub fn wgsl_pipeline(&self, source: &str, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        self.pipeline(&module, None, None, &[format])
    }

    /// The driver compiles here, which can take minutes.
    pub fn program(&self, mut compiled: Compiled, variant: &Variant) -> Result<Arc<Program>, Diagnostic> {
        if !compiled.samplers.is_empty() && self.confuses_textures() {
            let problem = Diagnostic::error("images and buffers cannot be read through this OpenGL driver");
            return Err(problem.hint("install the driver's Vulkan part and leave WGPU_BACKEND unset, or use a browser"));
        }
        let (format, second_format) = match variant {
            Variant::Picture => (FORMAT, None),
            // WebGL is waited for by reading a pixel, and every browser can read one of bytes.
            Variant::Store(output) => {
                (format_of(*output), (!compiled.loops.is_empty() || cfg!(target_family = "wasm")).then_some(FORMAT))
            }
            Variant::Trace | Variant::Scan | Variant::Watch(_) => (FORMAT, Some(VALUES)),
        };
        let channel_layout = (!compiled.samplers.is_empty()).then(|| self.sampler_layout(&compiled.samplers));
        let own_layout =
            channel_layout.as_ref().map(|channels| self.pipeline_layout(&[&self.shared().bindings, channels]));
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        let has_slow_arrays = compiled.has_large_arrays && compiled.samplers.is_empty() && self.takes_spirv();
        let clearing = if has_slow_arrays { ArrayClearing::Loops } else { ArrayClearing::Naga };
        let fragment = self.budgeted_module(&std::mem::take(&mut compiled.spirv), clearing);
        let formats = Vec::from_iter([format].into_iter().chain(second_format));
        let layout = own_layout.as_ref().unwrap_or(&self.shared().layout);
        let pipeline = fragment
            .map(|fragment| self.pipeline(&fragment.module, fragment.entry_point.as_deref(), Some(layout), &formats));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.last().filter(|_| self.failure().is_none()) {
            return Err(Diagnostic::error("the graphics driver refused this shader").hint(error.to_string()));
        }
        let (pipeline, words) = (pipeline?, std::mem::take(&mut compiled.tables));
        let tables = if words.is_empty() { self.shared().no_tables.clone() } else { self.tables(&words) };
        let (compiled, (is_warm, cost)) = (Arc::new(compiled), Default::default());
        let program =
            Arc::new(Program { compiled, pipeline, tables, channel_layout, format, second_format, is_warm, cost });
        // A software driver compiles anew for each kind of texture, so a program that reads any waits for its own.
        if program.channel_layout.is_none() {
            self.warm_up(&DrawCall {
                program: program.clone(),
                canvas: [2; 2],
                values: Vec::new(),
                channels: Vec::new(),
                pass: 0,
            });
        }
        Ok(program)
    }
}
