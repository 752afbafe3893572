//! Numbers from many pixels at once: a value along a line, and undefined maths over the canvas.

use serde::{Deserialize, Serialize};

use super::{
    DrawCall, DrawError, Gpu, Pace, Sampling,
    draw::Viewport,
    frame::{Cell, Mode},
};

/// About how many pixels a scan looks at.
const SCANNED_PIXELS: f32 = 110_000.0;
const MAX_FINDINGS: usize = 24;
/// Singular points count as a fault where they cover more of the canvas than this.
const SINGULAR_SHARE: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    #[default]
    Row,
    Column,
}

/// A value of up to four numbers; of none where its code did not run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    width: usize,
    numbers: [f32; 4],
}

impl Sample {
    fn of(cell: &Cell) -> Self {
        Self { width: (cell.tag as usize).min(4), numbers: cell.value.map(f32::from_bits) }
    }

    pub fn numbers(&self) -> &[f32] {
        &self.numbers[..self.width]
    }
}

/// A check that failed.
#[derive(Clone, Debug, PartialEq)]
pub struct FailedCheck {
    pub check: usize,
    /// Its arguments at one of the pixels.
    pub arguments: [f32; 2],
    /// How much of the canvas it affects.
    pub share: f32,
}

impl Gpu {
    /// The watched value, or an inspecting program's colour, at each pixel of the row or column through `pixel`.
    pub fn line(&self, call: &DrawCall, pixel: [u32; 2], axis: Axis, pace: Pace) -> Result<Vec<Sample>, DrawError> {
        let (along, across) = if axis == Axis::Row { (0, 1) } else { (1, 0) };
        // Two lines are drawn, so that derivatives see their true neighbours.
        let mut target = [2; 2];
        target[along] = call.canvas[along];
        let mut viewport = Viewport::new(call.canvas, target, Mode::Sample);
        viewport.header.origin[across] = (pixel[across] & !1) as f32;
        let (cells, side) = (self.cells(call, &viewport, pace)?, pixel[across] % 2);
        let index = |step: u32| if axis == Axis::Row { side * target[0] + step } else { step * 2 + side };
        Ok((0..target[along]).map(|step| Sample::of(&cells[index(step) as usize])).collect())
    }

    /// The watched value at every pixel, with the bottom row first.
    pub fn samples(&self, call: &DrawCall, sampling: Sampling, pace: Pace) -> Result<Vec<Sample>, DrawError> {
        Ok(self
            .cells(call, &Viewport::of_view(call.canvas, sampling, Mode::Sample), pace)?
            .iter()
            .map(Sample::of)
            .collect())
    }

    /// Every check of a scanning program that fails somewhere on an even grid over the canvas.
    pub fn scan(&self, call: &DrawCall, pace: Pace) -> Result<Vec<FailedCheck>, DrawError> {
        let checks = &call.program.compiled.checks;
        // An odd stride keeps the samples on pixel centres.
        let stride = (call.canvas[0] as f32 * call.canvas[1] as f32 / SCANNED_PIXELS).sqrt() as u32 | 1;
        let mut viewport = Viewport::new(call.canvas, call.canvas.map(|side| (side / stride).max(1)), Mode::Sample);
        viewport.header.scale = call.canvas.map(|side| stride.min(side) as f32);
        let mut findings = Vec::new();
        for _ in 0..MAX_FINDINGS {
            let cells = self.cells(call, &viewport, pace)?;
            let Some(tag) = cells.iter().map(|cell| cell.tag).filter(|&tag| tag > 0).min() else { break };
            let check = tag as usize - 1;
            let failed = cells.iter().filter(|cell| cell.tag == tag);
            let failed: Vec<_> = failed.map(|cell| [cell.value[0], cell.value[1]].map(f32::from_bits)).collect();
            let share = failed.len() as f32 / cells.len() as f32;
            let (earlier, later) = failed.split_at(failed.len() / 2);
            let counts = |arguments: &&[f32; 2]| {
                share > SINGULAR_SHARE || checks.get(check).is_some_and(|check| !check.rule.is_singular(**arguments))
            };
            findings.extend(later.iter().chain(earlier).find(counts).map(|&arguments| FailedCheck {
                check,
                arguments,
                share,
            }));
            viewport.header.focus = tag;
        }
        Ok(findings)
    }
}
