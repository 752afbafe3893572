//! Draws a program to a picture or to cells of numbers.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::{
    BoundTexture, Gpu, Picture, Program, Size,
    bands::Bands,
    drawing::{Drawing, InFlight, RenderPass, with_halts},
    frame::{Cell, Header, Mode},
    halt::HaltSearch,
};
use crate::shader::limits;

/// A program with the values of its inputs.
#[derive(Clone)]
pub struct DrawCall {
    pub program: Arc<Program>,
    pub canvas: Size,
    pub values: Vec<[f32; 4]>,
    /// One for each of the program's samplers.
    pub channels: Vec<BoundTexture>,
    /// Which of a project's passes this is, for a fault to name.
    pub pass: usize,
}

/// How the canvas is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// The side, in canvas pixels, that one drawn pixel stands for.
    pub coarseness: u32,
    /// Moves every sample by a part of a pixel.
    pub shift: [f32; 2],
    /// For an inspecting program: the check whose failures are marked.
    pub marked_check: Option<usize>,
}

impl Sampling {
    pub const EXACT: Self = Self { coarseness: 1, shift: [0.0; 2], marked_check: None };
}

/// Is told between bands how much longer the draw will take, and says whether to go on.
pub type Pace<'a> = &'a dyn Fn(Duration) -> bool;

#[derive(Clone, Debug, PartialEq)]
pub enum DrawError {
    /// A loop used up the budget, or the driver's own.
    Endless {
        pass: usize,
        line: usize,
        /// Whether it counts between two constants, and so would have ended.
        is_counted: bool,
        cut_by_driver: bool,
    },
    /// The device has no textures with a side of more pixels than this.
    TooLarge {
        most: u32,
    },
    Cancelled,
    Device(String),
}

/// What is drawn, apart from the shader: the target's size, and where on the canvas its pixels lie.
pub(super) struct Viewport {
    pub target: Size,
    pub header: Header,
}

impl Viewport {
    pub fn new(canvas: Size, target: Size, mode: Mode) -> Self {
        let header = Header {
            canvas: canvas.map(|side| side as f32),
            scale: [1.0; 2],
            block: 1,
            columns: target[0],
            mode: mode as u32,
            budget: limits::LOOP_PASSES,
            two: 2,
            ..Header::default()
        };
        Self { target, header }
    }

    pub fn of_view(canvas: Size, sampling: Sampling, mode: Mode) -> Self {
        let mut viewport = Self::new(canvas, canvas.map(|side| side.div_ceil(sampling.coarseness)), mode);
        viewport.header.scale = [0, 1].map(|axis| canvas[axis] as f32 / viewport.target[axis] as f32);
        viewport.header.origin = sampling.shift;
        viewport
    }
}

impl Gpu {
    pub fn begin_picture(&self, call: &DrawCall, sampling: Sampling) -> Result<Drawing, DrawError> {
        let mut viewport = Viewport::of_view(call.canvas, sampling, Mode::Show);
        viewport.header.focus = sampling.marked_check.map_or(u32::MAX - 1, |check| check as u32);
        self.begin(call, &viewport, None)
    }

    /// The picture, with its bottom row first.
    pub fn texture(&self, call: &DrawCall, sampling: Sampling, pace: Pace) -> Result<wgpu::Texture, DrawError> {
        Ok(self.begin_picture(call, sampling)?.finish(self, pace)?.texture())
    }

    /// The same without waiting, if it is short and cannot fail.
    pub fn texture_soon(
        &self,
        call: &DrawCall,
        sampling: Sampling,
        pace: Pace,
    ) -> Result<(wgpu::Texture, Option<InFlight>), DrawError> {
        let drawing = self.begin_picture(call, sampling)?;
        let texture = drawing.texture();
        match drawing.submit_whole(self) {
            Ok(in_flight) => Ok((texture, Some(in_flight))),
            Err(drawing) => drawing.finish(self, pace).map(|_| (texture, None)),
        }
    }

    pub fn picture(&self, call: &DrawCall, sampling: Sampling, pace: Pace) -> Result<Picture, DrawError> {
        Ok(self.read(&self.texture(call, sampling, pace)?)?.picture())
    }

    /// Draws a storing program over a texture of its canvas's size, and makes that texture's mipmaps.
    pub fn store(&self, call: &DrawCall, target: &wgpu::Texture) -> Result<(), DrawError> {
        self.begin(call, &Viewport::new(call.canvas, call.canvas, Mode::Show), Some(target))?
            .finish(self, &|_| true)?;
        self.shrink(target);
        Ok(())
    }

    /// What each pixel of the target reports, row by row. The program must inspect or watch.
    pub(super) fn cells(&self, call: &DrawCall, viewport: &Viewport, pace: Pace) -> Result<Vec<Cell>, DrawError> {
        let drawn = self.begin(call, viewport, None)?.finish(self, pace)?.pass;
        let values = drawn.second.ok_or(DrawError::Device("this program reports no values".into()))?;
        let [tags, values] = self.read_after(self.commands(), [&drawn.texture, &values])?;
        let cell = |(&[low, middle, high, _], value): (&[u8; 4], &[u8; 16])| Cell {
            tag: u32::from_le_bytes([low, middle, high, 0]),
            value: bytemuck::cast(*value),
        };
        let rows = tags.rows().zip(values.rows());
        Ok(rows.flat_map(|(tags, values)| tags.as_chunks().0.iter().zip(values.as_chunks().0)).map(cell).collect())
    }

    /// Draws a few pixels with no fuel for loops. Many drivers compile a pipeline only for its first draw.
    pub(super) fn warm_up(&self, call: &DrawCall) {
        if call.program.is_warm.swap(true, Ordering::Relaxed) {
            return;
        }
        let mut viewport = Viewport::new([2; 2], [2; 2], Mode::Show);
        viewport.header.budget = 0;
        // With no fuel, every loop counts as endless. Any other fault shows again in the first real draw.
        _ = self.begin(call, &viewport, None).and_then(|drawing| drawing.finish(self, &|_| true));
        call.program.note_cost(0.0);
    }

    pub fn check_size(&self, size: Size) -> Result<(), DrawError> {
        let most = self.device.limits().max_texture_dimension_2d;
        if size.iter().any(|&side| side > most) { Err(DrawError::TooLarge { most }) } else { Ok(()) }
    }

    /// Without a `target`, it draws to a new one.
    fn begin(
        &self,
        call: &DrawCall,
        viewport: &Viewport,
        target: Option<&wgpu::Texture>,
    ) -> Result<Drawing, DrawError> {
        let DrawCall { program, values, channels, .. } = call;
        self.check_size(viewport.target)?;
        self.warm_up(call);
        let uniforms = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (size_of::<Header>() + limits::UNIFORMS * size_of::<[f32; 4]>()) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let texture = target.cloned().unwrap_or_else(|| self.target(viewport.target, program.format));
        let second = program.second_format.map(|format| self.target(viewport.target, format));
        self.healthy()?;
        self.queue.write_buffer(
            &uniforms,
            0,
            &[bytemuck::bytes_of(&viewport.header), bytemuck::cast_slice(values)].concat(),
        );
        let resources = [uniforms.as_entire_binding(), wgpu::BindingResource::TextureView(&program.tables)];
        let channels = program
            .channel_layout
            .iter()
            .map(|layout| self.bind_channels(layout, &program.compiled.samplers, channels));
        let load = if target.is_some() && program.compiled.discards {
            wgpu::LoadOp::Load
        } else {
            wgpu::LoadOp::Clear(wgpu::Color::BLACK)
        };
        if let Some(halts) = second.as_ref().filter(|_| load == wgpu::LoadOp::Load) {
            // A discarded pixel writes no word of its loops.
            self.fill(halts, 0, &vec![u8::MAX; viewport.target[0] as usize * viewport.target[1] as usize * 4]);
        }
        let pass = RenderPass {
            index: call.pass,
            program: program.clone(),
            bindings: [self.bind(&self.shared().bindings, resources)].into_iter().chain(channels).collect(),
            halt_search: (!program.compiled.loops.is_empty())
                .then(|| HaltSearch::new(self, with_halts(&texture, &second))),
            texture,
            second,
        };
        Ok(Drawing { pass, bands: Bands::new(viewport.target, program.cost()), load })
    }
}
