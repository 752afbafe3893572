//! A window's surface and egui's renderer on one device. All of it is made again when the device is lost.

use std::sync::Arc;

use egui::epaint::ClippedShape;
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use winit::{event_loop::ActiveEventLoop, window::Window};

use crate::{diagnostic::Diagnostic, gpu::Gpu, ui::Meshes};

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    meshes: Meshes,
    shapes: Vec<ClippedShape>,
    /// Textures to free once the staged frame is over.
    unused: Vec<egui::TextureId>,
}

/// What became of a frame.
#[derive(PartialEq, Eq)]
pub enum Shown {
    Yes,
    /// The surface changed under it, so it must be drawn again.
    Retry,
    /// Nobody can see the window now.
    Hidden,
}

impl Screen {
    /// `early` is a device that was opened before there was a window. It is used if it can draw to this one.
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>, early: Option<Gpu>) -> Result<Self, Diagnostic> {
        let surface_of = |instance: &wgpu::Instance| instance.create_surface(window.clone()).ok();
        let with_surface = |gpu: Gpu| {
            surface_of(&gpu.instance)
                .filter(|surface| gpu.adapter.is_surface_supported(surface))
                .map(|surface| (gpu, surface))
        };
        let cannot_draw =
            || Diagnostic::error("the graphics adapter cannot draw to this display").hint(crate::gpu::install_hint());
        // OpenGL must be told the display when it starts.
        let (gpu, surface) =
            match early.filter(|gpu| gpu.adapter.get_info().backend != wgpu::Backend::Gl).and_then(with_surface) {
                Some(found) => found,
                None => {
                    let descriptor = || {
                        wgpu::InstanceDescriptor::new_with_display_handle(Box::new(event_loop.owned_display_handle()))
                    };
                    with_surface(Gpu::open_with(&descriptor, &surface_of)?).ok_or_else(cannot_draw)?
                }
            };
        let offered = surface.get_capabilities(&gpu.adapter);
        let usual = surface.get_default_config(&gpu.adapter, 0, 0).ok_or_else(cannot_draw)?;
        // An sRGB format would encode the shader's colours a second time.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = offered.formats.iter().copied().find(|format| plain.contains(format)).ok_or_else(cannot_draw)?;
        // Mailbox neither tears nor makes this thread wait; the window paces its own frames.
        let present_mode = Some(wgpu::PresentMode::Mailbox)
            .filter(|mode| offered.present_modes.contains(mode))
            .unwrap_or(wgpu::PresentMode::AutoVsync);
        let configuration =
            wgpu::SurfaceConfiguration { format, present_mode, desired_maximum_frame_latency: 1, ..usual };
        let renderer = Renderer::new(&gpu.device, format, RendererOptions::default());
        let meshes = Meshes::new(&gpu.device, format);
        Ok(Self { gpu, surface, configuration, renderer, meshes, shapes: Vec::new(), unused: Vec::new() })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Stores a frame for painting, and returns whether it differs from the one before.
    pub fn stage(&mut self, shapes: Vec<ClippedShape>, mut textures: egui::TexturesDelta) -> bool {
        let differs = !textures.set.is_empty() || shapes != self.shapes;
        self.unused.drain(..).for_each(|id| self.renderer.free_texture(&id));
        let uploads = std::mem::take(&mut textures.set);
        (self.shapes, self.unused) = (shapes, textures.free.drain().collect());
        for (id, deltas) in uploads {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
        }
        differs
    }

    /// Paints the staged frame.
    pub fn paint(&mut self, window: &Window, context: &egui::Context) -> Shown {
        let shown = self.try_to_paint(window, context);
        if shown != Shown::Yes {
            // With nothing staged, the next frame counts as new.
            self.shapes.clear();
        }
        shown
    }

    fn try_to_paint(&mut self, window: &Window, context: &egui::Context) -> Shown {
        let (Gpu { device, queue, .. }, configuration) = (&self.gpu, &mut self.configuration);
        let size: [u32; 2] =
            <[u32; 2]>::from(window.inner_size()).map(|side| side.min(device.limits().max_texture_dimension_2d));
        if size.contains(&0) {
            return Shown::Hidden;
        }
        if size != [configuration.width, configuration.height] {
            [configuration.width, configuration.height] = size;
            self.gpu.configure(&self.surface, configuration);
        }
        let frame = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => frame,
            wgpu::CurrentSurfaceTexture::Occluded => return Shown::Hidden,
            _ => {
                configuration.width = 0;
                return Shown::Retry;
            }
        };
        let screen = ScreenDescriptor { size_in_pixels: size, pixels_per_point: context.pixels_per_point() };
        let primitives = context.tessellate(self.shapes.clone(), screen.pixels_per_point);
        let mut encoder = device.create_command_encoder(&Default::default());

        // Clearing paints the background, which saves blending a rectangle over every pixel.
        let [r, g, b, a] = crate::ui::background(context.theme()).to_normalized_gamma_f32().map(f64::from);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let view = frame.texture.create_view(&Default::default());
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops })];
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
            .forget_lifetime();
        self.meshes.draw(device, &mut pass, &self.renderer, &primitives, &screen);
        drop(pass);
        self.gpu.submit(Some(encoder.finish()));
        window.pre_present_notify();
        queue.present(frame);
        Shown::Yes
    }
}
