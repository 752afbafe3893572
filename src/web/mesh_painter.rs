//! Has eframe paint with `Meshes`: each frame's shapes become one callback that draws them all.

use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ClippedShape};
use egui_wgpu::{CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};

use crate::ui::Meshes;

#[derive(Clone)]
pub struct MeshPainter {
    state: RenderState,
    meshes: Arc<Meshes>,
}

impl MeshPainter {
    pub fn new(state: &RenderState) -> Self {
        Self { state: state.clone(), meshes: Meshes::new(&state.device, state.target_format).into() }
    }

    pub fn take_over(&self, context: &egui::Context, output: &mut egui::FullOutput) {
        let primitives = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        // With nothing to draw, the context may be lost.
        if !primitives.is_empty() {
            let clip_rect = context.viewport_rect();
            let callback = egui_wgpu::Callback::new_paint_callback(clip_rect, MeshCallback(self.clone(), primitives));
            output.shapes.push(ClippedShape::new(clip_rect, callback));
        }
    }
}

struct MeshCallback(MeshPainter, Vec<ClippedPrimitive>);

impl CallbackTrait for MeshCallback {
    fn paint(&self, info: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        let Self(MeshPainter { state, meshes }, primitives) = self;
        let screen = ScreenDescriptor { size_in_pixels: info.screen_size_px, pixels_per_point: info.pixels_per_point };
        meshes.draw(&state.device, pass, &state.renderer.read(), primitives, &screen);
    }
}
