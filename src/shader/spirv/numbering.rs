//! Local value numbering: which scalars in a segment are constants, or copies of each other.
//! `p.x = 1.0` reports all of `p`, and this lets the trace leave out what it holds already.

use std::collections::HashMap;

use rspirv::{
    dr::Instruction,
    spirv::{Op, Word},
};

use super::module::{Module, id, ids, literal, opcode};
use crate::shader::limits::TRACED_SCALARS;

/// Scalars with the same origin are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Constant(u32),
    /// The scalar at this index in an instruction's result.
    Result(Word, usize),
}

/// What a pointer points to. glslang copies every argument, so no two variables overlap.
#[derive(Clone, Copy)]
struct Address {
    variable: Word,
    /// In scalars, unless an index is known only at run time.
    offset: Option<usize>,
}

#[derive(Default)]
pub struct Numbering {
    addresses: HashMap<Word, Address>,
    values: HashMap<Word, Vec<Origin>>,
    /// What is known of each variable's scalars, by their offset.
    memory: HashMap<Word, HashMap<usize, Origin>>,
}

/// The offset, in scalars, of the part of a `ty` that these indices lead to.
fn offset_of(module: &Module, mut ty: Word, indices: impl Iterator<Item = Option<u32>>) -> Option<usize> {
    let mut offset = 0;
    for index in indices {
        let (parts, index) = (module.parts(ty), index? as usize);
        ty = *parts.get(index)?;
        offset += parts[..index].iter().map(|&part| module.scalar_count(part) as usize).sum::<usize>();
    }
    Some(offset)
}

fn is_small(module: &Module, ty: Word) -> bool {
    module.scalar_count(ty) <= TRACED_SCALARS
}

impl Numbering {
    /// Other code may run next, and change any variable.
    pub fn forget_variables(&mut self) {
        self.memory.clear();
    }

    pub fn origins(&self, module: &Module, value: Word) -> Vec<Origin> {
        match module.definition(value).map(|global| (opcode(global), global)) {
            Some((Op::Constant, constant)) => vec![Origin::Constant(literal(constant, 0))],
            Some((Op::ConstantComposite, parts)) => ids(parts).flat_map(|part| self.origins(module, part)).collect(),
            _ => self.values.get(&value).cloned().unwrap_or_else(|| {
                let count = module.scalar_count(module.type_of(value)) as usize;
                (0..count).map(|index| Origin::Result(value, index)).collect()
            }),
        }
    }

    fn address(&self, pointer: Word) -> Address {
        self.addresses.get(&pointer).copied().unwrap_or(Address { variable: pointer, offset: Some(0) })
    }

    /// Notes that `result` is loaded from `pointer`.
    pub fn load(&mut self, module: &Module, pointer: Word, result: Word) {
        let Address { variable, offset: Some(offset) } = self.address(pointer) else { return };
        if is_small(module, module.type_of(result)) {
            let fresh = self.origins(module, result).into_iter().zip(offset..);
            let known = self.memory.entry(variable).or_default();
            self.values.insert(result, fresh.map(|(fresh, at)| *known.entry(at).or_insert(fresh)).collect());
        }
    }

    /// Must see every instruction, in order.
    pub fn observe(&mut self, module: &Module, instruction: &Instruction) {
        let (first, result) = (id(instruction, 0), instruction.result_id.unwrap_or(0));
        match opcode(instruction) {
            Op::AccessChain => {
                let (base, ty) = (self.address(first), module.pointee(first).filter(|&ty| is_small(module, ty)));
                let indices = ids(instruction).skip(1).map(|index| module.constant(index));
                let offset = ty.and_then(|ty| Some(base.offset? + offset_of(module, ty, indices)?));
                self.addresses.insert(result, Address { offset, ..base });
            }
            Op::Load => self.load(module, first, result),
            Op::Store => match (self.address(first), id(instruction, 1)) {
                (Address { variable, offset: Some(offset) }, value) if is_small(module, module.type_of(value)) => {
                    let stored = (offset..).zip(self.origins(module, value));
                    self.memory.entry(variable).or_default().extend(stored);
                }
                (address, _) => drop(self.memory.remove(&address.variable)),
            },
            Op::CompositeConstruct if is_small(module, module.type_of(result)) => {
                let parts = ids(instruction).flat_map(|part| self.origins(module, part)).collect();
                self.values.insert(result, parts);
            }
            Op::CompositeExtract if is_small(module, module.type_of(first)) => {
                let indices = (1..instruction.operands.len()).map(|operand| Some(literal(instruction, operand)));
                if let Some(offset) = offset_of(module, module.type_of(first), indices) {
                    let count = module.scalar_count(module.type_of(result)) as usize;
                    self.values.insert(result, self.origins(module, first)[offset..][..count].to_vec());
                }
            }
            Op::VectorShuffle => {
                let both = [self.origins(module, first), self.origins(module, id(instruction, 1))].concat();
                let picked = (2..instruction.operands.len()).map(|at| both.get(literal(instruction, at) as usize));
                self.values.extend(picked.map(Option::<&_>::copied).collect::<Option<_>>().map(|all| (result, all)));
            }
            // Such as `modf`, which writes through a pointer.
            _ => ids(instruction).for_each(|operand| drop(self.memory.remove(&self.address(operand).variable))),
        }
    }
}
