//! Splits a draw into bands that each hold the GPU for a short time. Windows resets a GPU that is held for 2 s.
//!
//! A band is a set of thin strips from all over the target, so what it cost is a fair guess for the rest, even where
//! some rows are far slower than others. And no band is more than a few times all those before it.

use std::time::Duration;

use super::Size;

/// How long one band should take.
pub const BAND_TIME: Duration = Duration::from_millis(25);
/// Even, to keep the quads of derivatives whole.
pub(super) const STRIP_ROWS: u32 = 4;
/// Any device runs this many instructions in a fraction of a second, so they need no measuring.
const SAFE_INSTRUCTIONS: u64 = 1 << 30;
/// How many times all the earlier bands the next may be: of a new shader, and of one that has been timed before.
const GROWTH: [usize; 2] = [3, 15];
/// A draw of fewer pixels may spend its time, up to so long, in waiting for its turn.
const SMALL_TARGET: u32 = 1 << 15;
const LONGEST_WAIT: Duration = Duration::from_millis(200);
/// Pixels across each patch of the first look, and the number of patches along each side of the target.
const PATCH: u32 = 4;
const PATCHES: u32 = 3;

/// Pixels of the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub corner: [u32; 2],
    pub size: Size,
}

/// What is known of a shader's cost for one pixel.
#[derive(Clone, Copy)]
pub struct Cost {
    pub most_instructions: u64,
    /// In its last draw.
    pub seconds: Option<f32>,
}

pub struct Bands {
    target: Size,
    cost: Cost,
    /// Every strip's index, in an order in which each start of the list is spread evenly.
    strips: Vec<u32>,
    done: usize,
    spent: Duration,
    /// An endless loop makes every pixel very slow, so where there can be one a few patches are drawn first.
    needs_first_look: bool,
}

impl Bands {
    pub fn new(target: Size, cost: Cost) -> Self {
        let mut strips: Vec<_> = (0..target[1].div_ceil(STRIP_ROWS)).collect();
        strips.sort_unstable_by_key(|strip| strip.reverse_bits());
        let needs_first_look =
            cost.most_instructions == u64::MAX && target[0] * target[1] > 16 * (PATCH * PATCHES).pow(2);
        Self { target, cost, strips, done: 0, spent: Duration::ZERO, needs_first_look }
    }

    pub fn is_done(&self) -> bool {
        self.done == self.strips.len()
    }

    /// The whole target, if the first band is all of it.
    pub fn only_band(&self) -> Option<Area> {
        (!self.needs_first_look && self.next_length() >= self.strips.len())
            .then_some(Area { corner: [0, 0], size: self.target })
    }

    fn pixels(&self, strips: usize) -> u32 {
        (strips as u32 * STRIP_ROWS).min(self.target[1]) * self.target[0]
    }

    pub fn pixels_left(&self) -> u32 {
        self.pixels(self.strips.len() - self.done)
    }

    /// The seconds that a pixel has taken in this draw, once that says more than the cost of asking the driver.
    pub fn measured(&self) -> Option<f32> {
        let is_telling = self.spent > BAND_TIME / 2 || (self.is_done() && self.pixels(self.done) >= 4096);
        // On a busy device, the wait would make each coarse picture seem slower, and so the next one coarser still.
        let may_be_waiting = self.target[0] * self.target[1] < SMALL_TARGET && self.spent < LONGEST_WAIT;
        let is_misleading = |&seconds: &f32| may_be_waiting && self.cost.seconds.is_some_and(|known| known < seconds);
        is_telling.then(|| self.spent.as_secs_f32() / self.pixels(self.done) as f32).filter(|own| !is_misleading(own))
    }

    /// Has `draw` draw the next band, and say how long that took.
    pub fn advance<E>(&mut self, draw: impl FnOnce(&[Area]) -> Result<Duration, E>) -> Result<(), E> {
        if std::mem::take(&mut self.needs_first_look) {
            return draw(&self.patches()).map(drop);
        }
        let end = self.strips.len().min(self.done + self.next_length());
        let band = &mut self.strips[self.done..end];
        band.sort_unstable();
        let area = |run: &[u32]| {
            let top = run[0] * STRIP_ROWS;
            Area { corner: [0, top], size: [self.target[0], (run.len() as u32 * STRIP_ROWS).min(self.target[1] - top)] }
        };
        self.spent += draw(&Vec::from_iter(band.chunk_by(|strip, next| strip + 1 == *next).map(area)))?;
        self.done = end;
        Ok(())
    }

    fn next_length(&self) -> usize {
        let fitting = |seconds_a_strip: f32| (BAND_TIME.as_secs_f32() / seconds_a_strip) as usize;
        let growth = GROWTH[usize::from(self.cost.seconds.is_some())];
        let timed = if self.done == 0 {
            // New inputs can make a shader far slower than it was, so the first band is a small part of what would fit.
            let fitted = self.cost.seconds.map_or(0, |seconds| fitting(seconds * self.pixels(1) as f32));
            fitted.min(self.strips.len()).div_ceil(growth + 1)
        } else {
            fitting(self.spent.as_secs_f32() / self.done as f32).min(growth * self.done)
        };
        let safe = SAFE_INSTRUCTIONS / self.cost.most_instructions.max(1) / u64::from(self.pixels(1));
        timed.max(safe as usize).max(1)
    }

    fn patches(&self) -> Vec<Area> {
        let patch = |index: u32| {
            let along = |axis: usize, nth: u32| self.target[axis] * (2 * nth + 1) / (2 * PATCHES) / PATCH * PATCH;
            let corner = [along(0, index % PATCHES), along(1, index / PATCHES)];
            Area { corner, size: [0, 1].map(|axis| PATCH.min(self.target[axis] - corner[axis])) }
        };
        (0..PATCHES * PATCHES).map(patch).collect()
    }
}
