//! The loops of a function. glslang writes a loop's blocks in order: header, test, body, update, merge.

use std::collections::HashMap;

use rspirv::{
    dr::{Block, Function, Instruction},
    spirv::{Op, Word},
};

use super::module::{Module, id, opcode, stated_line};

/// Every field but `line` is the index of a block.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub line: usize,
    pub header: usize,
    pub body: usize,
    pub update: usize,
    pub merge: usize,
}

/// Outer loops come before the loops inside them.
pub fn loops(function: &Function) -> Vec<Loop> {
    let blocks = &function.blocks;
    let index: HashMap<_, _> =
        blocks.iter().enumerate().filter_map(|(at, block)| Some((block.label_id()?, at))).collect();
    let mut line = 0;
    let read = |(header, block): (usize, &Block)| {
        line = block.instructions.iter().rev().find_map(stated_line).unwrap_or(line);
        let [.., marker, branch] = &block.instructions[..] else { return None };
        let (merge, update) = (opcode(marker) == Op::LoopMerge).then(|| (id(marker, 0), id(marker, 1)))?;
        let is_test = |end: &&Instruction| opcode(end) == Op::BranchConditional && id(end, 2) == merge;
        let update = *index.get(&update)?;
        let test = blocks.get(header..update)?.iter().filter_map(|block| block.instructions.last()).find(is_test);
        let body = test.map_or(id(branch, 0), |test| id(test, 1));
        Some(Loop { line, header, body: *index.get(&body)?, update, merge: *index.get(&merge)? })
    };
    blocks.iter().enumerate().filter_map(read).collect()
}

/// How many of a block's instructions must stay at its very start.
pub fn preamble_length(block: &[Instruction]) -> usize {
    block.iter().rposition(|found| matches!(opcode(found), Op::Phi | Op::Variable)).map_or(0, |at| at + 1)
}

/// Puts instructions first in a block, after its preamble.
pub fn prepend(block: &mut Block, new: Vec<Instruction>) {
    let at = preamble_length(&block.instructions);
    block.instructions.splice(at..at, new);
}

/// For each pointer into a variable, the variable.
pub struct Roots(HashMap<Word, Word>);

impl Roots {
    pub fn of(function: &Function) -> Self {
        let mut roots = Self(HashMap::new());
        for chain in function.all_inst_iter().filter(|found| opcode(found) == Op::AccessChain) {
            roots.0.insert(chain.result_id.unwrap_or(0), roots.get(id(chain, 0)));
        }
        roots
    }

    pub fn get(&self, pointer: Word) -> Word {
        self.0.get(&pointer).copied().unwrap_or(pointer)
    }
}

pub fn uses_derivatives(module: &Module) -> bool {
    // Sampling takes them to choose its mip level.
    let takes_them = |op: Op| {
        (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(op as u32))
            || matches!(op, Op::ImageSampleImplicitLod | Op::ImageSampleProjImplicitLod)
    };
    module.instructions().map(opcode).any(takes_them)
}
