//! Inside a web worker: an engine on a WebGL context of its own. Pictures go to the page as bitmaps, on the GPU.

use std::{cell::Cell, sync::Arc};

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, ImageBitmap, OffscreenCanvas, WebGl2RenderingContext};

use crate::{
    engine::{Engine, Sketch},
    gpu::{FORMAT, Gpu, Size, bands::Area, draw_areas, first_level},
    shader::{Begun, Compiler},
    ui::work::{Executor, Report, ReportSink},
    wire,
};

/// Copies a picture with an alpha of 1: a canvas must be opaque, and a picture's alpha holds the loop budget's flag.
const COPY: &str = "
@group(0) @binding(0) var picture: texture_2d<f32>;
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(textureLoad(picture, vec2i(at.xy), 0).rgb, 1.0);
}";

/// What a worker posts: an array of this in bytes, and a bitmap if the report comes with a picture.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Report(Box<Report>),
    /// glslang has begun on a text, or is done with it.
    Compiler(Option<Begun>),
    /// The worker has no WebGL context, and no request was the cause.
    Unable,
}

fn post(message: &Message, bitmap: Option<ImageBitmap>) {
    let bytes = js_sys::Uint8Array::from(&wire::encode(message).unwrap_or_default()[..]);
    let handed_over = js_sys::Array::from_iter(bitmap);
    let parts = js_sys::Array::of1(&bytes).concat(&handed_over);
    _ = js_sys::global()
        .unchecked_into::<DedicatedWorkerGlobalScope>()
        .post_message_with_transfer(&parts, &handed_over);
}

/// WebGL fences cannot be blocked on, but reading pixels blocks anyway. So wgpu is told to treat all work as finished.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
    wgpu::InstanceDescriptor { backends: wgpu::Backends::GL, flags: wgpu::InstanceFlags::empty(), ..descriptor }
}

pub fn is_lost(context: Option<js_sys::Object>) -> bool {
    context.is_none_or(|context| context.unchecked_into::<WebGl2RenderingContext>().is_context_lost())
}

struct WorkerCanvas {
    canvas: OffscreenCanvas,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    size: Cell<Size>,
    copy: wgpu::RenderPipeline,
}

impl WorkerCanvas {
    fn open() -> Option<Self> {
        let (canvas, instance) = (OffscreenCanvas::new(1, 1).ok()?, wgpu::Instance::new(instance_descriptor()));
        let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas.clone())).ok()?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok()?;
        let gpu = Gpu::open_on(instance, adapter).ok()?;
        Some(Self { canvas, surface, size: Cell::default(), copy: gpu.wgsl_pipeline(COPY, FORMAT), gpu })
    }

    /// wgpu does not notice a lost context.
    fn has_failed(&self) -> bool {
        self.gpu.failure().is_some() || is_lost(self.canvas.get_context("webgl2").ok().flatten())
    }

    fn bitmap(&self, picture: &wgpu::Texture) -> Option<ImageBitmap> {
        let (gpu, size @ [width, height]) = (&self.gpu, [picture.width(), picture.height()]);
        if self.size.replace(size) != size {
            let usual = self.surface.get_default_config(&gpu.adapter, width, height)?;
            gpu.configure(&self.surface, &wgpu::SurfaceConfiguration { format: FORMAT, ..usual });
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else { return None };
        let (mut commands, view) = (gpu.commands(), picture.create_view(&Default::default()));
        let bindings = gpu.bind(&self.copy.get_bind_group_layout(0), [wgpu::BindingResource::TextureView(&view)]);
        let whole = Area { corner: [0, 0], size };
        draw_areas(
            &mut commands,
            &self.copy,
            &[&bindings],
            &[first_level(&frame.texture)],
            wgpu::LoadOp::Load,
            &[whole],
        );
        gpu.submit(Some(commands.finish()));
        gpu.queue.present(frame);
        self.canvas.transfer_to_image_bitmap().ok()
    }
}

impl ReportSink for WorkerCanvas {
    fn send(&self, _: &Engine, report: Report, texture: Option<wgpu::Texture>) {
        let bitmap = texture.map(|texture| self.bitmap(&texture));
        // Results from a failed device say nothing about the shader, and are dropped.
        let is_sound = !self.has_failed() && bitmap.as_ref().is_none_or(Option::is_some);
        post(&Message::Report(if is_sound { report } else { Report::DeviceLost }.into()), bitmap.flatten());
    }
}

#[wasm_bindgen]
pub struct EngineWorker(Option<(Executor, WorkerCanvas)>);

#[wasm_bindgen]
impl EngineWorker {
    /// `exhausting` holds the checksums of the compile jobs that crashed or timed out in earlier workers.
    #[wasm_bindgen(constructor)]
    pub fn new(exhausting: Vec<u32>) -> Self {
        std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
        let compiler = Compiler { exhausting, announce: |begun| post(&Message::Compiler(begun), None) };
        let observer = |sketch: Option<&Sketch>| {
            post(&Message::Report(Report::Compiling(sketch.map(Sketch::pipeline_checksum)).into()), None)
        };
        Self(WorkerCanvas::open().map(|canvas| {
            let engine = Engine::new(Arc::new(compiler), Some(canvas.gpu.clone())).observed_by(Arc::new(observer));
            (Executor::new(engine), canvas)
        }))
    }

    /// Takes any new request, and does one piece of work. Returns whether there is more to do.
    pub fn step(&mut self, request: Option<Vec<u8>>) -> bool {
        let Some((executor, canvas)) =
            self.0.as_mut().filter(|(executor, canvas)| executor.is_busy() || !canvas.has_failed())
        else {
            post(&Message::Unable, None);
            return false;
        };
        request.and_then(|bytes| wire::decode(&bytes).ok()).into_iter().for_each(|request| executor.accept(request));
        executor.step(canvas);
        executor.is_busy()
    }
}
