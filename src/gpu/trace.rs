//! Every value that a shader computes at one pixel, read back from the GPU.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    DrawCall, DrawError, Gpu, Pace, Size,
    draw::Viewport,
    frame::{Cell, Mode},
};
use crate::{
    glsl::literal::Scalar,
    project::Wrap,
    shader::{Compiled, TraceEvent, TraceSite, TracedNumber, ValueRole, limits::TRACE_ENTRIES},
};

/// Cells in a row of the target. A lesson's whole trace fits in the first two rows.
const COLUMNS: u32 = 64;
/// The cells before the first entry: the colour, and the number of entries.
const HEAD_CELLS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    Float(f32),
    Int(i32),
    Uint(u32),
    Bool(bool),
}

impl Number {
    fn from_bits(scalar: Scalar, bits: u32) -> Self {
        match scalar {
            Scalar::Float => Self::Float(f32::from_bits(bits)),
            Scalar::Int => Self::Int(bits.cast_signed()),
            Scalar::Uint => Self::Uint(bits),
            Scalar::Bool => Self::Bool(bits != 0),
        }
    }

    pub fn as_f32(self) -> f32 {
        match self {
            Self::Float(value) => value,
            Self::Int(value) => value as f32,
            Self::Uint(value) => value as f32,
            Self::Bool(value) => value.into(),
        }
    }
}

/// With all the digits that tell it from its neighbours.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(value) if value.is_nan() => f.write_str("nan"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Bool(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// An index into the program's sites.
    pub site: usize,
    pub value: Vec<Number>,
}

#[derive(Serialize, Deserialize)]
pub struct Trace {
    pub compiled: Arc<Compiled>,
    pub pixel: [u32; 2],
    /// In the order run.
    pub entries: Vec<Entry>,
    /// Whether there was more than `TRACE_ENTRIES` allows.
    pub is_cut: bool,
    /// Before the screen clamps it; nothing for a discarded pixel.
    pub color: Option<[f32; 4]>,
    /// In the order run.
    pub reads: Vec<Read>,
}

/// A place at which a flat texture was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Read {
    /// Indices into the trace's entries, and into the program's samplers.
    pub entry: usize,
    pub sampler: usize,
    /// The texel that was asked for, and the one that this comes to once it is wrapped, if any.
    pub asked: [i32; 2],
    pub texel: Option<[u32; 2]>,
    pub size: Size,
    pub value: [f32; 4],
}

impl Read {
    fn of(call: &DrawCall, index: usize, entry: &Entry) -> Option<Self> {
        let TraceEvent::Value { role: ValueRole::Read { offset }, .. } = call.program.compiled.sites[entry.site].event
        else {
            return None;
        };
        let [Number::Uint(sampler), x, y, ref value @ ..] = entry.value[..] else { return None };
        let (bound, is_fetch) = (call.channels.get(sampler as usize)?, matches!(x, Number::Int(_)));
        let size = bound.size();
        let along =
            |axis: usize| ([x, y][axis].as_f32() * if is_fetch { 1.0 } else { size[axis] as f32 }).floor() as i32;
        let asked = [0, 1].map(|axis| along(axis).saturating_add(offset[axis]));
        let [x, y] = [0, 1].map(|axis| {
            let (at, side) = (asked[axis], size[axis] as i32);
            match bound.wrap {
                _ if is_fetch => (0..side).contains(&at).then_some(at),
                Wrap::Clamp => Some(at.clamp(0, side - 1)),
                Wrap::Repeat => Some(at.rem_euclid(side)),
                Wrap::Mirror => Some(at.rem_euclid(2 * side).min(2 * side - 1 - at.rem_euclid(2 * side))),
            }
        });
        let (texel, value) =
            (x.zip(y).map(|(x, y)| [x as u32, y as u32]), <[Number; 4]>::try_from(value).ok()?.map(Number::as_f32));
        Some(Self { entry: index, sampler: sampler as usize, asked, texel, size, value })
    }
}

impl Trace {
    pub fn site(&self, entry: &Entry) -> &TraceSite {
        &self.compiled.sites[entry.site]
    }

    /// Line, name and value of each assignment.
    pub fn assignments(&self) -> impl DoubleEndedIterator<Item = (usize, &str, &[Number])> {
        self.assignments_at().map(|(site, name, value)| (site.line, name, value))
    }

    pub fn assignments_at(&self) -> impl DoubleEndedIterator<Item = (&TraceSite, &str, &[Number])> {
        self.entries.iter().filter_map(|entry| match self.site(entry) {
            site @ TraceSite { event: TraceEvent::Value { role: ValueRole::Assigned, name, .. }, .. } => {
                Some((site, name.as_str(), &entry.value[..]))
            }
            _ => None,
        })
    }
}

/// Unpacks the segments in a trace's cells. One that is cut short is left out.
fn decode(compiled: &Compiled, mut cells: &[Cell]) -> Vec<Entry> {
    let mut entries = Vec::new();
    while let Some(segment) = cells.first().and_then(|first| compiled.segments.get(first.tag as usize))
        && let Some(own) = cells.split_off(..segment.cells)
    {
        let mut bits = segment.numbers.iter().map(|&number| match number {
            TracedNumber::Constant(bits) => bits,
            TracedNumber::Written(index) => own[index / 4].value[index % 4],
        });
        for site in segment.sites.clone() {
            let scalars = match &compiled.sites[site].event {
                TraceEvent::Value { scalars, .. } => &scalars[..],
                TraceEvent::Ran { .. } => &[],
            };
            let value = scalars.iter().zip(&mut bits).map(|(&scalar, bits)| Number::from_bits(scalar, bits));
            entries.push(Entry { site, value: value.collect() });
        }
    }
    entries
}

impl Gpu {
    /// `call` must be of an inspecting program. `pixel` counts from the bottom left.
    pub fn trace(&self, call: &DrawCall, pixel: [u32; 2], pace: Pace) -> Result<Trace, DrawError> {
        let mut cells = self.trace_cells(call, pixel, 0, 2 * COLUMNS, pace)?;
        let (color, all_entries) = ((cells[0].tag > 0).then(|| cells[0].value.map(f32::from_bits)), cells[1].value[0]);
        let length = all_entries.min(TRACE_ENTRIES);
        if let Some(more @ 1..) = (HEAD_CELLS + length).checked_sub(2 * COLUMNS) {
            cells.extend(self.trace_cells(call, pixel, 2 * COLUMNS, more, pace)?);
        }
        let entries = decode(&call.program.compiled, &cells[HEAD_CELLS as usize..][..length as usize]);
        let reads = entries.iter().enumerate().filter_map(|(index, entry)| Read::of(call, index, entry)).collect();
        Ok(Trace {
            reads,
            compiled: call.program.compiled.clone(),
            pixel,
            entries,
            is_cut: all_entries > length,
            color,
        })
    }

    fn trace_cells(
        &self,
        call: &DrawCall,
        pixel: [u32; 2],
        first: u32,
        count: u32,
        pace: Pace,
    ) -> Result<Vec<Cell>, DrawError> {
        let block = if call.program.compiled.uses_derivatives { 2 } else { 1 };
        let rows = count.div_ceil(COLUMNS);
        let mut viewport = Viewport::new(call.canvas, [COLUMNS * block, rows * block], Mode::Trace);
        viewport.header.origin = pixel.map(|along| (along - along % block) as f32);
        (viewport.header.block, viewport.header.columns, viewport.header.focus) = (block, COLUMNS, first);
        let (cells, [x, y], block) =
            (self.cells(call, &viewport, pace)?, pixel.map(|along| (along % block) as usize), block as usize);
        // Of each block, only the pixel that was asked for counts.
        let rows = cells.chunks(viewport.target[0] as usize).skip(y).step_by(block);
        Ok(rows.flat_map(|row| row.iter().skip(x).step_by(block)).copied().collect())
    }
}
