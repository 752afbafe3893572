//! The values that a shader's uniforms get. Time is one of them: nothing here reads a clock.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::{Pod, Zeroable};

use serde::{Deserialize, Serialize};

use crate::shader::{
    Input,
    inputs::{Known, WATCHED_PASS, slot_index},
};

/// Width and height, in pixels.
pub type Size = [u32; 2];
/// Values by the name of a variable or uniform.
pub type Settings = BTreeMap<String, Vec<f32>>;

/// The longest side of a canvas.
pub const MAX_SIDE: u32 = 8192;

/// Places are in pixels from the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mouse {
    pub pointer: [f32; 2],
    /// The last place at which the button was down.
    pub dragged: [f32; 2],
    pub clicked: [f32; 2],
    pub is_down: bool,
    /// True for the one frame in which the button went down.
    pub is_new_click: bool,
}

/// By JavaScript's `keyCode`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    pub held: BTreeSet<u8>,
    /// Those that went down in this frame.
    pub pressed: BTreeSet<u8>,
    pub toggled: BTreeSet<u8>,
}

impl Keys {
    pub fn press(&mut self, code: u8) {
        if self.held.insert(code) {
            self.pressed.insert(code);
            self.toggled = &self.toggled ^ &[code].into();
        }
    }
}

/// Of a project with buffers, and of `--frame`.
pub const FRAMES_PER_SECOND: f32 = 60.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub time: f32,
    pub time_delta: f32,
    pub frame: u32,
    /// Year, month from 0, day, and seconds since midnight.
    pub date: [f32; 4],
    pub sample_rate: f32,
    pub mouse: Mouse,
    pub keys: Keys,
    /// A project with buffers is played from frame 0 with these same inputs, unless they name a run. A run's frames
    /// follow from each other, each with the inputs that it was first given.
    pub run: Option<u32>,
    /// The pass in which a watched expression is read; without one, the last.
    pub watched_pass: Option<usize>,
}

impl Inputs {
    pub fn at_time(time: f32) -> Self {
        Self { time, ..Self::default() }
    }

    /// These inputs in a frame of a steady 60 a second.
    pub fn in_frame(&self, frame: u32) -> Self {
        let (time, time_delta) = (frame as f32 / FRAMES_PER_SECOND, FRAMES_PER_SECOND.recip());
        Self { time, time_delta, frame, sample_rate: 44_100.0, ..self.clone() }
    }

    pub fn nearest_frame(&self) -> u32 {
        (self.time * FRAMES_PER_SECOND).round() as u32
    }

    /// The value of one uniform. `slots` holds the literals that became uniforms; `settings` override the rest.
    pub fn value(&self, input: &Input, canvas: Size, slots: &[&[f32]], settings: &Settings) -> [f32; 4] {
        let padded = |numbers: &[f32]| std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0));
        let ([width, height], mouse) = (canvas.map(|side| side as f32), &self.mouse);
        let signed = |value: f32, positive: bool| if positive { value } else { 0.0 - value };
        let given = slot_index(&input.name).and_then(|index| slots.get(index).copied());
        if let Some(numbers) = given.or(settings.get(&input.name).map(Vec::as_slice)) {
            return padded(numbers);
        }
        match Known::of(&input.name) {
            Some(Known::Time) => padded(&[self.time]),
            Some(Known::TimeDelta) => padded(&[self.time_delta]),
            Some(Known::Frame) => padded(&[self.frame as f32]),
            Some(Known::FrameRate) if self.time_delta > 0.0 => padded(&[(1e3 / self.time_delta).round() / 1e3]),
            Some(Known::Date) => self.date,
            Some(Known::SampleRate) => padded(&[self.sample_rate]),
            Some(Known::Resolution) => [width, height, 1.0, 0.0],
            Some(Known::Pointer) => padded(&mouse.pointer),
            Some(Known::PointerShare) => padded(&[mouse.pointer[0] / width, mouse.pointer[1] / height]),
            Some(Known::Drag) => {
                let ([x, y], [click_x, click_y]) = (mouse.dragged, mouse.clicked);
                [x, y, signed(click_x, mouse.is_down), signed(click_y, mouse.is_new_click)]
            }
            None if input.name == WATCHED_PASS => padded(&[self.watched_pass.map_or(f32::MAX, |pass| pass as f32)]),
            Some(Known::FrameRate) | None => [0.0; 4],
        }
    }
}

/// What the runtime does besides drawing.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    Show = 0,
    Sample = 1,
    Trace = 2,
}

/// The start of `Frame` in `shader/spirv/runtime.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Header {
    pub canvas: [f32; 2],
    pub origin: [f32; 2],
    pub scale: [f32; 2],
    pub block: u32,
    pub columns: u32,
    pub mode: u32,
    pub focus: u32,
    pub budget: u32,
    pub two: u32,
}

/// What one pixel of a reporting shader wrote. The mode says what the two mean.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub tag: u32,
    pub value: [u32; 4],
}
