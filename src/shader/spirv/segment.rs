//! Writes the trace's numbers into cells. A segment is a stretch of code with no branch and no call in it, so the numbers
//! of all its sites can be packed four to a cell, behind one tag. See "The trace" in `runtime.wgsl`.
//!
//! A driver's time grows faster than the code that it compiles, so this writes as little as it can: one select for a
//! number and one comparison for a cell, with no call.

use std::collections::HashMap;

use rspirv::spirv::{Op, Word};

use super::{code::Code, link::RUNTIME, numbering::Origin};
use crate::{glsl::literal::Scalar, shader::TracedNumber};

/// The runtime's variables for the four numbers of a cell.
const KEPT: [&str; 4] = ["kept_x", "kept_y", "kept_z", "kept_w"];

/// A segment that is being written.
pub struct SegmentWriter {
    /// How many cells lay between the segment's first and the fragment's own.
    countdown: Word,
    /// Whether the cell that is being filled is the fragment's own.
    is_own_cell: Word,
    /// The values that `KEPT` get as the segment ends.
    kept: Vec<Word>,
    /// The index of each number that has been written.
    written: HashMap<Origin, usize>,
}

fn load(code: &mut Code, variable: &str) -> Word {
    let uint = code.module.shaped(Scalar::Uint, 1);
    code.value(Op::Load, uint, &[RUNTIME.variable(variable)])
}

fn equals(code: &mut Code, value: Word, constant: usize) -> Word {
    let (boolean, constant) = (code.module.shaped(Scalar::Bool, 1), code.module.index(constant));
    code.value(Op::IEqual, boolean, &[value, constant])
}

fn select(code: &mut Code, condition: Word, if_true: Word, if_false: Word) -> Word {
    let uint = code.module.shaped(Scalar::Uint, 1);
    code.value(Op::Select, uint, &[condition, if_true, if_false])
}

impl SegmentWriter {
    pub fn begin(code: &mut Code, tag: usize) -> Self {
        let (countdown, old_tag, tag) = (load(code, "countdown"), load(code, "kept_tag"), code.module.index(tag));
        let is_own_cell = equals(code, countdown, 0);
        let tag = select(code, is_own_cell, tag, old_tag);
        code.statement(Op::Store, &[RUNTIME.variable("kept_tag"), tag]);
        Self { countdown, is_own_cell, kept: Vec::new(), written: HashMap::new() }
    }

    /// Writes a number unless it is known without that, and says where to find it.
    pub fn push(&mut self, code: &mut Code, number: Word, scalar: Scalar, origin: Origin) -> TracedNumber {
        if let Origin::Constant(bits) = origin {
            return TracedNumber::Constant(bits);
        }
        let next = self.written.len();
        let index = *self.written.entry(origin).or_insert(next);
        if index == next {
            self.write(code, number, scalar, index);
        }
        TracedNumber::Written(index)
    }

    fn write(&mut self, code: &mut Code, number: Word, scalar: Scalar, index: usize) {
        let (cell, lane) = (index / KEPT.len(), index % KEPT.len());
        if cell == 0 {
            self.kept.push(load(code, KEPT[lane]));
        } else if lane == 0 {
            self.is_own_cell = equals(code, self.countdown, cell);
        }
        let (uint, one, zero) = (code.module.shaped(Scalar::Uint, 1), code.module.index(1), code.module.index(0));
        let bits = match scalar {
            Scalar::Uint => number,
            Scalar::Float | Scalar::Int => code.value(Op::Bitcast, uint, &[number]),
            Scalar::Bool => select(code, number, one, zero),
        };
        self.kept[lane] = select(code, self.is_own_cell, bits, self.kept[lane]);
    }

    /// Returns how many cells it fills.
    pub fn end(self, code: &mut Code) -> usize {
        for (variable, value) in KEPT.into_iter().zip(self.kept) {
            code.statement(Op::Store, &[RUNTIME.variable(variable), value]);
        }
        let (uint, cells) = (code.module.shaped(Scalar::Uint, 1), self.written.len().div_ceil(KEPT.len()).max(1));
        let step = code.module.index(cells);
        let left = code.value(Op::ISub, uint, &[self.countdown, step]);
        code.statement(Op::Store, &[RUNTIME.variable("countdown"), left]);
        cells
    }
}
