//! Rewrites what Vulkan takes, but Metal, WebGL 2 or DirectX's old compiler FXC does not. Browsers on Windows use FXC.

use std::collections::HashMap;

use rspirv::{
    dr::Instruction,
    spirv::{Op, Word},
};

use super::{
    code::Code,
    module::{Module, id, ids, opcode},
};
use crate::glsl::literal::{Scalar, Shape};

const INFINITY_BITS: u32 = f32::INFINITY.to_bits();

pub fn rewrite(module: &mut Module) {
    // For each pointer into a variable: the variable, and then the indices.
    let mut chains = HashMap::<Word, Vec<Word>>::new();
    module.rewrite(|code, instruction, _| {
        let replaced = match opcode(&instruction) {
            Op::AccessChain => {
                chains.insert(instruction.result_id.unwrap_or(0), ids(&instruction).collect());
                None
            }
            Op::Store => {
                chains.get(&id(&instruction, 0)).and_then(|chain| store_whole(code, chain, id(&instruction, 1)))
            }
            Op::IsNan | Op::IsInf => test_bits(code, &instruction).map(|value| code.define_as(&instruction, value)),
            Op::Select => select_by_component(code, &instruction).map(|value| code.define_as(&instruction, value)),
            _ => None,
        };
        if replaced.is_none() {
            code.push(instruction);
        }
    });
}

/// FXC cannot write to a vector's component or a matrix's column that is chosen at run time.
/// So the whole vector or matrix is read, changed and written back.
fn store_whole(code: &mut Code, chain: &[Word], value: Word) -> Option<()> {
    let (mut ty, mut depth) = (code.module.pointee(chain[0])?, 1);
    while matches!(opcode(code.module.definition(ty)?), Op::TypeArray | Op::TypeStruct) {
        let index = code.module.constant(*chain.get(depth)?).unwrap_or(0) as usize;
        ty = code.module.elements(ty).map(|found| found.0).or_else(|| code.module.parts(ty).get(index).copied())?;
        depth += 1;
    }
    let (outer, inner) = chain.split_at(depth);
    inner.iter().find(|&&index| code.module.constant(index).is_none())?;
    let pointer = if let [variable] = outer {
        *variable
    } else {
        let class = code.module.definition(code.module.type_of(chain[0]))?.operands[0].clone();
        let pointer = code.module.declare(Op::TypePointer, None, vec![class, rspirv::dr::Operand::IdRef(ty)]);
        code.value(Op::AccessChain, pointer, outer)
    };
    let old = code.load(pointer);
    let new = with_part(code, old, inner, value, None);
    code.statement(Op::Store, &[pointer, new]);
    Some(())
}

/// `old`, with `new` at the `indices` if the `condition` holds.
fn with_part(code: &mut Code, old: Word, indices: &[Word], new: Word, condition: Option<Word>) -> Word {
    let (ty, boolean) = (code.module.type_of(old), code.module.shaped(Scalar::Bool, 1));
    let Some((element, length)) = code.module.elements(ty) else {
        return condition.map_or(new, |condition| code.value(Op::Select, ty, &[condition, new, old]));
    };
    let mut parts = Vec::new();
    for nth in 0..length {
        let part = code.extract(old, nth, element);
        parts.push(if let [index, deeper @ ..] = indices {
            let scalar = code.module.shape(code.module.type_of(*index)).map_or(Scalar::Int, |shape| shape.scalar);
            let own = code.module.number(scalar, nth as u32);
            let is_here = code.value(Op::IEqual, boolean, &[*index, own]);
            let is_here = condition.map_or(is_here, |outer| code.value(Op::LogicalAnd, boolean, &[outer, is_here]));
            with_part(code, part, deeper, new, Some(is_here))
        } else {
            let new = code.extract(new, nth, element);
            with_part(code, part, &[], new, condition)
        });
    }
    code.value(Op::CompositeConstruct, ty, &parts)
}

/// Metal and FXC may assume that no float is NaN or infinite, and so answer "false" without looking.
fn test_bits(code: &mut Code, test: &Instruction) -> Option<Word> {
    let comparison = if opcode(test) == Op::IsNan { Op::UGreaterThan } else { Op::IEqual };
    let (uint, boolean) = (code.module.shaped(Scalar::Uint, 1), code.module.shaped(Scalar::Bool, 1));
    let [unsigned, infinity] = [u32::MAX >> 1, INFINITY_BITS].map(|bits| code.module.number(Scalar::Uint, bits));
    let mut answers = Vec::new();
    for (number, _) in code.scalars(id(test, 0)) {
        let bits = code.value(Op::Bitcast, uint, &[number]);
        let magnitude = code.value(Op::BitwiseAnd, uint, &[bits, unsigned]);
        answers.push(code.value(comparison, boolean, &[magnitude, infinity]));
    }
    Some(if let [one] = answers[..] { one } else { code.value(Op::CompositeConstruct, test.result_type?, &answers) })
}

/// naga writes a choice between vectors as `mix`, which WebGL 2 has for floats only.
fn select_by_component(code: &mut Code, select: &Instruction) -> Option<Word> {
    let ty = select.result_type?;
    let Shape { scalar, width: 2.. } = code.module.shape(ty).filter(|shape| shape.scalar != Scalar::Float)? else {
        return None;
    };
    let element = code.module.shaped(scalar, 1);
    let [conditions, chosen, others] = [0, 1, 2].map(|operand| code.scalars(id(select, operand)));
    let choices = conditions.iter().cycle().zip(chosen).zip(others);
    let parts: Vec<_> =
        choices.map(|((test, yes), no)| code.value(Op::Select, element, &[test.0, yes.0, no.0])).collect();
    Some(code.value(Op::CompositeConstruct, ty, &parts))
}
