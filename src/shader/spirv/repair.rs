//! Rewrites what GLSL allows and naga refuses or reads differently.

use std::collections::{HashMap, HashSet};

use rspirv::{
    dr::{Instruction, Operand},
    spirv::{GlslStd450Op as Glsl, Op, Word},
};

use super::{
    code::Code,
    module::{Module, id, ids, literal, opcode},
};
use crate::glsl::literal::Scalar;

pub fn operations(module: &mut Module) {
    module.each_function(|module, function| {
        // A function that ends with no `return` gives zero. So does one that the budget lets out of an endless loop.
        let updates: HashSet<_> =
            function.all_inst_iter().filter(|found| opcode(found) == Op::LoopMerge).map(|found| id(found, 1)).collect();
        for block in
            function.blocks.iter_mut().filter(|block| block.label_id().is_none_or(|label| !updates.contains(&label)))
        {
            if block.instructions.pop_if(|end| opcode(end) == Op::Unreachable).is_some() {
                block.instructions.extend(module.code(|code| code.return_zero(function.def.as_ref())));
            }
        }
    });
    module.rewrite(|code, instruction, _| match replacement(code, &instruction) {
        Some(value) => code.define_as(&instruction, value),
        None => code.push(instruction),
    });
}

/// Writes code for an instruction that naga cannot take, and returns its value.
fn replacement(code: &mut Code, instruction: &Instruction) -> Option<Word> {
    let (ty, a, b) = (instruction.result_type?, id(instruction, 0), id(instruction, 1));
    Some(match opcode(instruction) {
        Op::Undef => code.module.zero(ty),
        // naga's `!=` is false for a NaN.
        Op::FUnordNotEqual => {
            let is_equal = code.value(Op::FOrdEqual, ty, &[a, b]);
            code.value(Op::LogicalNot, ty, &[is_equal])
        }
        Op::SMod => floored_remainder(code, ty, a, b)?,
        op @ (Op::SDiv | Op::UDiv | Op::UMod) => {
            let b = divisor(code, b);
            code.value(op, ty, &[a, b])
        }
        // naga swaps the rows and columns of its type.
        Op::OuterProduct => {
            let factors = code.scalars(b);
            let column = |(factor, _)| code.value(Op::VectorTimesScalar, code.module.type_of(a), &[a, factor]);
            let columns: Vec<_> = factors.into_iter().map(column).collect();
            code.value(Op::CompositeConstruct, ty, &columns)
        }
        _ => return library_replacement(code, instruction, ty),
    })
}

/// GLSL defines `%` only where neither side is negative. Elsewhere the result takes the divisor's sign, as `mod` does.
/// naga's own goes through floats, and drivers differ on a signed one, so it is made of an unsigned one.
fn floored_remainder(code: &mut Code, ty: Word, a: Word, b: Word) -> Option<Word> {
    let width = code.module.shape(ty)?.width;
    let (unsigned, last_bit) = (code.module.shaped(Scalar::Uint, width), code.module.index(31));
    let last_bit =
        if width == 1 { last_bit } else { code.value(Op::CompositeConstruct, unsigned, &vec![last_bit; width]) };
    // All ones for a negative number, and else zero.
    let sign = |code: &mut Code, value| code.value(Op::ShiftRightArithmetic, ty, &[value, last_bit]);
    let b = divisor(code, b);
    let b_sign = sign(code, b);
    let negated_with_b = |code: &mut Code, value| {
        let flipped = code.value(Op::BitwiseXor, ty, &[value, b_sign]);
        code.value(Op::ISub, ty, &[flipped, b_sign])
    };
    let (a, b) = (negated_with_b(code, a), negated_with_b(code, b));
    // For a negative `a`, it is b - 1 - (-a - 1) % b.
    let a_sign = sign(code, a);
    let sides =
        [code.value(Op::BitwiseXor, ty, &[a, a_sign]), b].map(|side| code.value(Op::Bitcast, unsigned, &[side]));
    let rest = code.value(Op::UMod, unsigned, &sides);
    let rest = code.value(Op::Bitcast, ty, &[rest]);
    let parts = [code.value(Op::BitwiseXor, ty, &[rest, a_sign]), code.value(Op::BitwiseAnd, ty, &[b, a_sign])];
    let rest = code.value(Op::IAdd, ty, &parts);
    Some(negated_with_b(code, rest))
}

/// naga refuses a division by a constant zero, even one that never runs, so the divisor goes through a variable.
fn divisor(code: &mut Code, value: Word) -> Word {
    if code.module.constant(value).is_some_and(|bits| bits != 0) {
        return value;
    }
    let ty = code.module.type_of(value);
    let zero = code.module.zero(ty);
    let variable = code.module.private_variable(ty, zero);
    code.statement(Op::Store, &[variable, value]);
    code.load(variable)
}

fn library_replacement(code: &mut Code, instruction: &Instruction, ty: Word) -> Option<Word> {
    let op = Glsl::from_u32(literal(instruction, 1)).filter(|_| opcode(instruction) == Op::ExtInst)?;
    let arguments: Vec<_> = ids(instruction).skip(1).collect();
    let is_scalar = code.module.shape(ty).is_some_and(|shape| shape.width == 1);
    match op {
        // naga has these for vectors only: a number is a vector whose other part is zero.
        Glsl::Reflect | Glsl::Refract | Glsl::FaceForward | Glsl::Normalize if is_scalar => {
            let (pair, zero) = (code.module.shaped(Scalar::Float, 2), code.module.zero(ty));
            let widen = |(index, &number): (usize, &Word)| match (op, index) {
                (Glsl::Refract, 2) => number,
                _ => code.value(Op::CompositeConstruct, pair, &[number, zero]),
            };
            let wide: Vec<_> = arguments.iter().enumerate().map(widen).collect();
            let result = code.extended(op, pair, &wide);
            Some(code.extract(result, 0, ty))
        }
        // naga cannot write this one for Metal or DirectX.
        Glsl::MatrixInverse => {
            Some(code.call_for(&format!("invert_{}_columns", code.module.elements(ty)?.1), ty, &arguments))
        }
        Glsl::ModfStruct => {
            let part = code.module.type_of(arguments[0]);
            let whole = code.extended(Glsl::Trunc, part, &arguments);
            let rest = code.value(Op::FSub, part, &[arguments[0], whole]);
            Some(code.value(Op::CompositeConstruct, ty, &[rest, whole]))
        }
        _ => None,
    }
}

/// naga refuses constants that are infinite or NaN, so they are built from their bits where they are used.
pub fn non_finite_constants(module: &mut Module) {
    let mut refused = HashMap::new();
    for global in &module.globals {
        let is_float =
            global.result_type.and_then(|ty| module.shape(ty)).is_some_and(|shape| shape.scalar == Scalar::Float);
        if (opcode(global) == Op::Constant && is_float && !f32::from_bits(literal(global, 0)).is_finite())
            || (opcode(global) == Op::ConstantComposite && ids(global).any(|part| refused.contains_key(&part)))
        {
            refused.insert(global.result_id.unwrap_or(0), global.clone());
        }
    }
    if !refused.is_empty() {
        module.rewrite(|code, mut instruction, _| {
            for operand in instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
                *operand = built(code, *operand, &refused);
            }
            code.push(instruction);
        });
    }
}

fn built(code: &mut Code, value: Word, refused: &HashMap<Word, Instruction>) -> Word {
    let Some(constant) = refused.get(&value) else { return value };
    let ty = constant.result_type.unwrap_or(0);
    if opcode(constant) == Op::Constant {
        let (uint, bits) =
            (code.module.shaped(Scalar::Uint, 1), code.module.number(Scalar::Uint, literal(constant, 0)));
        let variable = code.module.private_variable(uint, bits);
        let bits = code.load(variable);
        return code.value(Op::Bitcast, ty, &[bits]);
    }
    let parts: Vec<_> = ids(constant).map(|part| built(code, part, refused)).collect();
    code.value(Op::CompositeConstruct, ty, &parts)
}
