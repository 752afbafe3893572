//! Finds a pixel whose loops never ended. `with_halt` in `shader/spirv/runtime.wgsl` marks one by its alpha.
//! A second pass keeps the least opaque pixel of each block, so that only a small texture is read back.

use super::{
    DrawError, FORMAT, Gpu,
    bands::{Area, STRIP_ROWS},
    commands::{draw_areas, first_level},
};
use crate::shader::BudgetedLoop;

const BLOCK: [u32; 2] = [64, STRIP_ROWS];

const SHADER: &str = "
@group(0) @binding(0) var drawn: texture_2d<f32>;
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let corner = vec2i(at.xy) * BLOCK;
    let last = vec2i(textureDimensions(drawn)) - 1;
    var least = vec4f(1.0);
    for (var index = 0; index < BLOCK.x * BLOCK.y; index++) {
        let pixel = textureLoad(drawn, min(corner + vec2i(index % BLOCK.x, index / BLOCK.x), last), 0);
        least = select(least, pixel, pixel.a < least.a);
    }
    return least;
}";

pub(super) struct HaltSearch {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    blocks: wgpu::Texture,
}

impl HaltSearch {
    pub fn new(gpu: &Gpu, drawn: &wgpu::Texture) -> Self {
        let pipeline = gpu.shared().halt_search.get_or_init(|| {
            let source = format!("const BLOCK = vec2i({}, {});{SHADER}", BLOCK[0], BLOCK[1]);
            gpu.wgsl_pipeline(&source, FORMAT)
        });
        let view = drawn.create_view(&Default::default());
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), [wgpu::BindingResource::TextureView(&view)]);
        let blocks = gpu.target([drawn.width().div_ceil(BLOCK[0]), drawn.height().div_ceil(BLOCK[1])], FORMAT);
        Self { pipeline: pipeline.clone(), bindings, blocks }
    }

    /// Runs the `commands`, which draw the `areas`, and searches those. `loops` are the program's.
    pub fn after(
        &self,
        gpu: &Gpu,
        mut commands: wgpu::CommandEncoder,
        areas: &[Area],
        loops: &[BudgetedLoop],
        pass: usize,
    ) -> Result<(), DrawError> {
        let in_blocks = |area: &Area| {
            let corner = [0, 1].map(|axis| area.corner[axis] / BLOCK[axis]);
            let end = [0, 1].map(|axis| (area.corner[axis] + area.size[axis]).div_ceil(BLOCK[axis]));
            Area { corner, size: [end[0] - corner[0], end[1] - corner[1]] }
        };
        let (areas, load) = (Vec::from_iter(areas.iter().map(in_blocks)), wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        draw_areas(&mut commands, &self.pipeline, &[&self.bindings], &[first_level(&self.blocks)], load, &areas);
        let [blocks] = gpu.read_after(commands, [&self.blocks])?;
        let halted = blocks.rows().flat_map(|row| row.as_chunks().0).find(|pixel: &&[u8; 4]| pixel[3] < u8::MAX);
        halted.map_or(Ok(()), |&[low, middle, high, cut]| {
            let blamed =
                (u32::from_le_bytes([low, middle, high, 0]) as usize).checked_sub(1).and_then(|at| loops.get(at));
            // A lost device reads as zeros, which name no loop.
            let endless = |&BudgetedLoop { line, is_counted }| DrawError::Endless {
                pass,
                line,
                is_counted,
                cut_by_driver: cut > 0,
            };
            Err(blamed.map_or(DrawError::Device("it drew nothing".into()), endless))
        })
    }
}
