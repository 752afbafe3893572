//! Browsers take an index that is out of range for the nearest one. naga takes a negative one for the last, and on
//! OpenGL leaves all to the driver.

use std::collections::HashSet;

use rspirv::{
    dr::{Instruction, Operand},
    spirv::{GlslStd450Op as Glsl, Op, Word},
};

use super::{
    code::Code,
    flow::loops,
    module::{Module, id, opcode},
};
use crate::glsl::literal::Scalar;

pub fn clamp(module: &mut Module) {
    let counts = counter_values(module);
    module.rewrite(|code, mut instruction, _| {
        clamp_operands(code, &mut instruction, &counts);
        code.push(instruction);
    });
}

/// What is read from the counters of loops that never subtract. These get only an upper bound, which the driver
/// merges with naga's. With more in each pass, Mesa stops unrolling, and takes many times as long to compile.
fn counter_values(module: &Module) -> HashSet<Word> {
    let mut counters = HashSet::new();
    for function in &module.functions {
        for found in loops(function) {
            let update = || function.blocks[found.update..found.merge].iter().flat_map(|block| &block.instructions);
            if update().all(|step| opcode(step) != Op::ISub) {
                counters.extend(update().filter(|step| opcode(step) == Op::Store).map(|store| id(store, 0)));
            }
        }
    }
    let loads = module.instructions().filter(|found| opcode(found) == Op::Load && counters.contains(&id(found, 0)));
    loads.filter_map(|load| load.result_id).collect()
}

fn clamp_operands(code: &mut Code, instruction: &mut Instruction, counts: &HashSet<Word>) -> Option<()> {
    let mut whole = match opcode(instruction) {
        Op::AccessChain => code.module.pointee(id(instruction, 0))?,
        Op::VectorExtractDynamic => code.module.type_of(id(instruction, 0)),
        _ => return None,
    };
    for index in instruction.operands.iter_mut().skip(1).filter_map(Operand::id_ref_any_mut) {
        let (ty, constant) = (code.module.type_of(*index), code.module.constant(*index));
        let Some((element, length)) = code.module.elements(whole) else {
            whole = *code.module.parts(whole).get(constant? as usize)?;
            continue;
        };
        if counts.contains(index) {
            let (uint, last) = (code.module.shaped(Scalar::Uint, 1), code.module.index(length - 1));
            let unsigned = code.value(Op::Bitcast, uint, &[*index]);
            *index = code.extended(Glsl::UMin, uint, &[unsigned, last]);
        } else if constant.is_none() {
            let scalar = code.module.shape(ty)?.scalar;
            let [first, last] = [0, length as u32 - 1].map(|end| code.module.number(scalar, end));
            let clamp = if scalar == Scalar::Int { Glsl::SClamp } else { Glsl::UClamp };
            *index = code.extended(clamp, ty, &[*index, first, last]);
        }
        whole = element;
    }
    Some(())
}
