//! Draws a shader's texture on the screen: flipped upright, with its colours unchanged and no blending.

use std::{cell::RefCell, collections::VecDeque, sync::OnceLock};

use egui::{Painter, Rect};
use wgpu::util::DeviceExt;

use crate::gpu::Gpu;

const SHARED: &str = "
@group(0) @binding(0) var<uniform> place: vec4f;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
@group(0) @binding(3) var other: texture_2d<f32>;
fn scaled(source: texture_2d<f32>, at: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(source));
    var share = (at - place.xy) / place.zw;
    // Strongly magnified pixels get nearest-neighbour sampling.
    share = select(share, (floor(share * size) + 0.5) / size, place.z > 4.5 * size.x);
    return textureSampleLevel(source, smoothly, vec2f(share.x, 1.0 - share.y), 0.0).rgb;
}
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {";

/// The bodies of the three pipelines: exact copy, scaled copy and difference. Each has one binding more than the last.
const BODIES: [&str; 3] = [
    "return vec4f(textureLoad(picture, vec2i(i32(at.x - place.x), i32(place.y + place.w - at.y)), 0).rgb, 1.0);",
    "return vec4f(scaled(picture, at.xy), 1.0);",
    // The goal in dim grey, and bright wherever the two differ.
    "let goal = scaled(other, at.xy);
     let apart = abs(scaled(picture, at.xy) - goal);
     let most = max(apart.r, max(apart.g, apart.b));
     let marked = mix(vec3f(0.85, 0.2, 0.45), vec3f(1.0, 0.9, 0.4), saturate(most * 1.5));
     return vec4f(select(vec3f(0.04 + 0.18 * dot(goal, vec3f(0.33))), marked, most > 0.006), 1.0);",
];

/// What a paint callback is cached under: the rectangle in pixels, the texture, and any texture to compare it with.
#[derive(PartialEq)]
struct BlitKey {
    place: [f32; 4],
    texture: wgpu::Texture,
    against: Option<wgpu::Texture>,
}

/// Enough for two pictures, and the thumbnails of most projects.
const RECENT: usize = 12;
/// No thumbnail is this many pixels high.
const LARGE: u32 = 300;

pub struct Blitter {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    sampler: wgpu::Sampler,
    pipelines: [OnceLock<wgpu::RenderPipeline>; 3],
    /// A cache of recent callbacks. Reusing one makes equal frames compare equal, so the window can skip painting.
    recent: RefCell<VecDeque<(BlitKey, egui::PaintCallback)>>,
}

struct Callback(wgpu::RenderPipeline, wgpu::BindGroup);

impl egui_wgpu::CallbackTrait for Callback {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        let viewport = info.viewport_in_pixels();
        if viewport.width_px > 0 && viewport.height_px > 0 {
            pass.set_pipeline(&self.0);
            pass.set_bind_group(0, &self.1, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

pub fn smooth_sampler(device: &wgpu::Device) -> wgpu::Sampler {
    let filter = wgpu::FilterMode::Linear;
    device.create_sampler(&wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() })
}

impl Blitter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let sampler = smooth_sampler(&gpu.device);
        Self { gpu: gpu.clone(), format, sampler, pipelines: Default::default(), recent: RefCell::default() }
    }

    /// With `against`, it paints the map of where the two differ.
    pub fn paint(&self, painter: &Painter, rect: Rect, texture: &wgpu::Texture, against: Option<&wgpu::Texture>) {
        let (device, pixels) = (&self.gpu.device, rect * painter.pixels_per_point());
        let place = [pixels.min.x, pixels.min.y, pixels.width(), pixels.height()].map(f32::round);
        let (key, mut recent) =
            (BlitKey { place, texture: texture.clone(), against: against.cloned() }, self.recent.borrow_mut());
        if let Some((_, callback)) = recent.iter().find(|(old, _)| *old == key) {
            painter.add(egui::PaintCallback { rect, ..callback.clone() });
            return;
        }
        let is_exact = [texture.width() as f32, texture.height() as f32] == place[2..];
        let kind = if against.is_some() { 2 } else { usize::from(!is_exact) };
        let source = || format!("{SHARED}{}}}", BODIES[kind]);
        let pipeline = self.pipelines[kind].get_or_init(|| self.gpu.wgsl_pipeline(&source(), self.format));
        // Creating the uniform buffer would fail on a lost device, and nothing would be seen anyway.
        if self.gpu.failure().is_some() {
            return;
        }
        let contents = bytemuck::cast_slice(&place);
        let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let views = [texture, against.unwrap_or(texture)].map(|texture| texture.create_view(&Default::default()));
        let resources = [
            buffer.as_entire_binding(),
            wgpu::BindingResource::TextureView(&views[0]),
            wgpu::BindingResource::Sampler(&self.sampler),
            wgpu::BindingResource::TextureView(&views[1]),
        ];
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), resources.into_iter().take(kind + 2));
        let callback = egui_wgpu::Callback::new_paint_callback(rect, Callback(pipeline.clone(), bindings));
        painter.add(callback.clone());
        // At most two large pictures are on screen at once. Caching a third would only keep its texture alive.
        let mut large = 0;
        recent.push_front((key, callback));
        recent.retain(|(BlitKey { texture, .. }, _)| {
            large += usize::from(texture.height() >= LARGE);
            texture.height() < LARGE || large <= 2
        });
        recent.truncate(RECENT);
    }
}
