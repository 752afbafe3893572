//! Replaces phis, and values that cross blocks, by variables. In a flattened function no block dominates another.

use std::collections::HashMap;

use rspirv::{
    dr::{Block, Instruction, Operand},
    spirv::{Op, StorageClass, Word},
};

use super::{
    code::Code,
    module::{Module, id, opcode},
};

/// A function's new variables.
#[derive(Default)]
pub struct Variables {
    pub declared: Vec<Instruction>,
}

impl Variables {
    pub fn add(&mut self, module: &mut Module, ty: Word) -> Word {
        let class = Operand::StorageClass(StorageClass::Function);
        let pointer = module.declare(Op::TypePointer, None, vec![class.clone(), Operand::IdRef(ty)]);
        let mut variable = 0;
        self.declared.extend(module.code(|code| variable = code.value_with(Op::Variable, pointer, vec![class])));
        variable
    }

    pub fn replace_phis(&mut self, module: &mut Module, blocks: &mut [Block]) {
        let mut stores = Stores::new();
        for phi in blocks.iter_mut().flat_map(|block| &mut block.instructions).filter(|it| opcode(it) == Op::Phi) {
            let variable = self.add(module, phi.result_type.unwrap_or(0));
            for at in (0..phi.operands.len()).step_by(2) {
                stores.entry(id(phi, at + 1)).or_default().push([variable, id(phi, at)]);
            }
            *phi = Instruction::new(Op::Load, phi.result_type, phi.result_id, vec![Operand::IdRef(variable)]);
        }
        append(module, blocks, &stores);
    }

    /// The first block always runs, and still dominates all the others.
    pub fn pass_values_on(&mut self, module: &mut Module, blocks: &mut [Block]) {
        let mut spiller =
            Spiller { variables: self, made: HashMap::new(), slots: HashMap::new(), stores: Stores::new() };
        for block in blocks.iter_mut().skip(1) {
            let (label, old) = (block.label_id().unwrap_or(0), std::mem::take(&mut block.instructions));
            block.instructions = module.code(|code| {
                for mut instruction in old {
                    if let Some(result) = instruction.result_id {
                        spiller.made.insert(result, (label, instruction.clone()));
                    }
                    spiller.bring_operands(code, &mut instruction.operands, label);
                    code.push(instruction);
                }
            });
        }
        append(module, blocks, &spiller.stores);
    }
}

/// Each variable and its value, by the label of the block that must store it.
type Stores = HashMap<Word, Vec<[Word; 2]>>;

fn append(module: &mut Module, blocks: &mut [Block], stores: &Stores) {
    for block in blocks {
        let Some(own) = block.label_id().and_then(|label| stores.get(&label)) else { continue };
        let end = block.instructions.len() - 1;
        let code = module.code(|code| own.iter().for_each(|store| code.statement(Op::Store, store)));
        block.instructions.splice(end..end, code);
    }
}

struct Spiller<'a> {
    variables: &'a mut Variables,
    /// Each value's block and instruction.
    made: HashMap<Word, (Word, Instruction)>,
    slots: HashMap<Word, Word>,
    stores: Stores,
}

impl Spiller<'_> {
    fn bring_operands(&mut self, code: &mut Code, operands: &mut [Operand], here: Word) {
        for value in operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
            let Some((home, mut made)) = self.made.get(value).filter(|found| found.0 != here).cloned() else {
                continue;
            };
            let ty = made.result_type.unwrap_or(0);
            // No variable can hold a pointer, so that is worked out again.
            if code.module.pointee(*value).is_some() {
                self.bring_operands(code, &mut made.operands, here);
                *value = code.value_with(opcode(&made), ty, made.operands);
                continue;
            }
            let slot = *self.slots.entry(*value).or_insert_with(|| {
                let slot = self.variables.add(code.module, ty);
                self.stores.entry(home).or_default().push([slot, *value]);
                slot
            });
            *value = code.load(slot);
        }
    }
}
