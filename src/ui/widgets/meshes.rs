//! Draws egui's triangles with the least shader that will do.
//!
//! egui-wgpu's own shader also holds a second, exact way of filtering. A software driver runs both ways
//! for every pixel, which made up most of a frame's time. egui-wgpu still keeps the textures and runs the callbacks.

use egui::epaint::{ClippedPrimitive, Primitive, Vertex, ViewportInPixels};
use egui_wgpu::{Renderer, ScreenDescriptor};
use wgpu::util::DeviceExt;

use super::blit;

const SHADER: &str = "
struct Corner { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) color: vec4f }
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@vertex fn corner(@location(0) at: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(at, 0.0, 1.0), uv, color);
}
@fragment fn pixel(corner: Corner) -> @location(0) vec4f {
    return corner.color * textureSampleLevel(image, smoothly, corner.uv, 0.0);
}";

pub struct Meshes {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Meshes {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let attributes = &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        })];
        let targets = &[Some(wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..format.into()
        })];
        let vertex = wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers };
        let pipeline = device.create_render_pipeline(&crate::gpu::plain_pipeline(vertex, module, targets));
        Self { pipeline, sampler: blit::smooth_sampler(device) }
    }

    pub fn draw(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass<'static>,
        renderer: &Renderer,
        primitives: &[ClippedPrimitive],
        screen: &ScreenDescriptor,
    ) {
        let half = egui::Vec2::from(screen.size_in_pixels.map(|side| side as f32)) / screen.pixels_per_point / 2.0;
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for primitive in primitives {
            if let Primitive::Mesh(mesh) = &primitive.primitive {
                indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
                vertices.extend(mesh.vertices.iter().map(|&vertex| Vertex {
                    pos: egui::pos2(vertex.pos.x / half.x - 1.0, 1.0 - vertex.pos.y / half.y),
                    ..vertex
                }));
            }
        }
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let vertices = buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX);
        let (indices, mut done) = (buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX), 0);
        let (layout, mut bindings) = (self.pipeline.get_bind_group_layout(0), std::collections::HashMap::new());
        for primitive in primitives {
            let Primitive::Mesh(mesh) = &primitive.primitive else {
                renderer.render(pass, std::slice::from_ref(primitive), screen);
                continue;
            };
            let range = done..done + mesh.indices.len() as u32;
            done = range.end;
            let clip =
                ViewportInPixels::from_points(&primitive.clip_rect, screen.pixels_per_point, screen.size_in_pixels);
            let texture = renderer.texture(&mesh.texture_id).and_then(|found| found.texture.as_ref());
            let Some(texture) = texture.filter(|_| clip.width_px > 0 && clip.height_px > 0 && !range.is_empty()) else {
                continue;
            };
            let bind = || {
                let view = texture.create_view(&Default::default());
                let resources = [
                    (0, wgpu::BindingResource::TextureView(&view)),
                    (1, wgpu::BindingResource::Sampler(&self.sampler)),
                ];
                let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
                device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries })
            };
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &*bindings.entry(mesh.texture_id).or_insert_with(bind), &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_viewport(0.0, 0.0, screen.size_in_pixels[0] as f32, screen.size_in_pixels[1] as f32, 0.0, 1.0);
            pass.set_scissor_rect(clip.left_px as u32, clip.top_px as u32, clip.width_px as u32, clip.height_px as u32);
            pass.draw_indexed(range, 0, 0..1);
        }
    }
}
