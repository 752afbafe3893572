//! A draw under way: it goes on band by band, and measures what a pixel costs.

use std::{sync::Arc, time::Duration};

use web_time::Instant;

use super::{
    DrawError, FORMAT, Gpu, Pace, Program,
    bands::{Area, Bands},
    commands::{draw_areas, first_level},
    halt::HaltSearch,
};

/// A draw that has begun.
pub struct Drawing {
    pub(super) pass: RenderPass,
    pub(super) bands: Bands,
    pub(super) load: wgpu::LoadOp<wgpu::Color>,
}

/// What every band of a draw has in common.
pub(super) struct RenderPass {
    /// Among a project's passes.
    pub index: usize,
    pub program: Arc<Program>,
    pub texture: wgpu::Texture,
    pub second: Option<wgpu::Texture>,
    pub bindings: Vec<wgpu::BindGroup>,
    pub halt_search: Option<HaltSearch>,
}

impl RenderPass {
    fn commands(&self, gpu: &Gpu, load: wgpu::LoadOp<wgpu::Color>, areas: &[Area]) -> wgpu::CommandEncoder {
        let mut commands = gpu.commands();
        let targets = Vec::from_iter([&self.texture].into_iter().chain(&self.second).map(first_level));
        draw_areas(&mut commands, &self.program.pipeline, &Vec::from_iter(&self.bindings), &targets, load, areas);
        commands
    }

    /// Runs the commands, and returns once the `areas` are drawn and all their loops are known to have ended.
    fn wait(&self, gpu: &Gpu, commands: wgpu::CommandEncoder, areas: &[Area]) -> Result<(), DrawError> {
        match &self.halt_search {
            Some(search) => search.after(gpu, commands, areas, &self.program.compiled.loops, self.index),
            None => gpu.finish(commands, with_halts(&self.texture, &self.second)),
        }
    }
}

/// A draw that has been submitted whole. The GPU runs commands in order, so its texture can be passed on already.
#[must_use = "without a wait, draws would pile up on a slow GPU"]
pub struct InFlight {
    drawing: Drawing,
    start: Instant,
}

impl InFlight {
    pub fn wait(self, gpu: &Gpu) -> Result<(), DrawError> {
        let Drawing { pass, mut bands, .. } = self.drawing;
        bands.advance(|areas| pass.wait(gpu, gpu.commands(), areas).map(|()| self.start.elapsed()))?;
        bands.measured().inspect(|&seconds| pass.program.note_cost(seconds));
        Ok(())
    }
}

/// The target whose alpha says how the loops ended.
pub(super) fn with_halts<'a>(first: &'a wgpu::Texture, second: &'a Option<wgpu::Texture>) -> &'a wgpu::Texture {
    second.as_ref().filter(|second| second.format() == FORMAT).unwrap_or(first)
}

impl Drawing {
    /// Draws one band. Returns how long the rest will take, as far as that is known, or nothing once it is whole.
    pub fn advance(&mut self, gpu: &Gpu) -> Result<Option<Duration>, DrawError> {
        let load = std::mem::replace(&mut self.load, wgpu::LoadOp::Load);
        let Self { pass, bands, .. } = self;
        bands.advance(|areas| {
            let (start, commands) = (Instant::now(), pass.commands(gpu, load, areas));
            pass.wait(gpu, commands, areas).map(|()| start.elapsed())
        })?;
        self.bands.measured().inspect(|&seconds| self.pass.program.note_cost(seconds));
        Ok((!self.bands.is_done()).then(|| self.pass.program.time_for(self.bands.pixels_left()).unwrap_or_default()))
    }

    /// Submits all of it at once, if it is short and cannot fail. Else it is handed back.
    pub(super) fn submit_whole(self, gpu: &Gpu) -> Result<InFlight, Box<Self>> {
        let Some(whole) = self.bands.only_band().filter(|_| self.pass.halt_search.is_none()) else {
            return Err(self.into());
        };
        let start = Instant::now();
        gpu.submit(Some(self.pass.commands(gpu, self.load, &[whole]).finish()));
        Ok(InFlight { drawing: self, start })
    }

    /// The picture, with its bottom row first. It is whole once `advance` says so.
    pub fn texture(&self) -> wgpu::Texture {
        self.pass.texture.clone()
    }

    pub(super) fn finish(mut self, gpu: &Gpu, pace: Pace) -> Result<Self, DrawError> {
        while let Some(left) = self.advance(gpu)? {
            if !pace(left) {
                return Err(DrawError::Cancelled);
            }
        }
        Ok(self)
    }
}
