//! A writer of new SPIR-V instructions, which keeps the module's table of types up to date.

use rspirv::{
    dr::{Instruction, Operand},
    spirv::{GlslStd450Op, Op, SelectionControl, Word},
};

use super::{
    link::RUNTIME,
    module::{Module, id_operands},
};
use crate::glsl::literal::{Scalar, Shape};

/// Instructions that are being written.
pub struct Code<'a> {
    pub module: &'a mut Module,
    pub(super) written: Vec<Instruction>,
}

impl Code<'_> {
    pub fn push(&mut self, instruction: Instruction) {
        self.written.push(instruction);
    }

    pub fn statement(&mut self, op: Op, operands: &[Word]) {
        self.push(Instruction::new(op, None, None, id_operands(operands)));
    }

    pub fn value_with(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let result = self.module.new_id();
        self.module.value_types.insert(result, ty);
        self.push(Instruction::new(op, Some(ty), Some(result), operands));
        result
    }

    pub fn value(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        self.value_with(op, ty, id_operands(operands))
    }

    /// A function of the GLSL library.
    pub fn extended(&mut self, op: GlslStd450Op, ty: Word, arguments: &[Word]) -> Word {
        let head = vec![Operand::IdRef(RUNTIME.glsl_import), Operand::LiteralExtInstInteger(op as u32)];
        self.value_with(Op::ExtInst, ty, [head, id_operands(arguments)].concat())
    }

    /// Gives the result of an instruction that is left out another value.
    pub fn define_as(&mut self, replaced: &Instruction, value: Word) {
        self.push(Instruction::new(Op::CopyObject, replaced.result_type, replaced.result_id, id_operands(&[value])));
    }

    /// Says where the branch that follows comes together again.
    pub fn selection(&mut self, merge: Word) {
        let operands = vec![Operand::IdRef(merge), Operand::SelectionControl(SelectionControl::NONE)];
        self.push(Instruction::new(Op::SelectionMerge, None, None, operands));
    }

    /// Leaves the function that `definition` opens, with zero if it has a result.
    pub fn return_zero(&mut self, definition: Option<&Instruction>) {
        match definition.and_then(|definition| definition.result_type).filter(|&ty| ty != RUNTIME.void) {
            Some(ty) => {
                let zero = self.module.zero(ty);
                self.statement(Op::ReturnValue, &[zero]);
            }
            None => self.statement(Op::Return, &[]),
        }
    }

    pub fn load(&mut self, pointer: Word) -> Word {
        let ty = self.module.pointee(pointer).unwrap_or(0);
        self.value(Op::Load, ty, &[pointer])
    }

    /// Calls a function of the runtime. `returns` is its result's type, if it has one.
    pub fn call(&mut self, name: &str, returns: Option<(Scalar, usize)>, arguments: &[Word]) -> Word {
        let ty = match returns {
            Some((scalar, width)) => self.module.shaped(scalar, width),
            None => RUNTIME.void,
        };
        self.call_for(name, ty, arguments)
    }

    /// Calls a function of the runtime that returns a `ty`.
    pub fn call_for(&mut self, name: &str, ty: Word, arguments: &[Word]) -> Word {
        self.value(Op::FunctionCall, ty, &[&[RUNTIME.function(name)], arguments].concat())
    }

    pub fn call_own(&mut self, function: Word) {
        self.value(Op::FunctionCall, RUNTIME.void, &[function]);
    }

    pub fn extract(&mut self, composite: Word, index: usize, ty: Word) -> Word {
        self.value_with(Op::CompositeExtract, ty, vec![Operand::IdRef(composite), Operand::LiteralBit32(index as u32)])
    }

    /// Every number in a value: matrices by column, structs by field.
    pub fn scalars(&mut self, value: Word) -> Vec<(Word, Scalar)> {
        let ty = self.module.type_of(value);
        if let Some(Shape { scalar, width: 1 }) = self.module.shape(ty) {
            return vec![(value, scalar)];
        }
        let mut found = Vec::new();
        for (index, part) in self.module.parts(ty).into_iter().enumerate() {
            let part = self.extract(value, index, part);
            found.extend(self.scalars(part));
        }
        found
    }

    /// A vector of four from the first of `scalars`, with `padding` where they run out.
    pub fn four(&mut self, scalar: Scalar, scalars: &[Word], padding: Word) -> Word {
        let ty = self.module.shaped(scalar, 4);
        let parts: [Word; 4] = std::array::from_fn(|index| scalars.get(index).copied().unwrap_or(padding));
        self.value(Op::CompositeConstruct, ty, &parts)
    }
}
