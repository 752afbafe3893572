//! Tests the arguments of each built-in that GLSL leaves undefined for some of them.

use rspirv::{
    dr::Instruction,
    spirv::{GlslStd450Op as Glsl, Op},
};

use super::module::{Module, id, literal, opcode};
use crate::{
    glsl::literal::Scalar,
    shader::undefined::{Check, Rule},
};

/// The function's name, its rule, and the two operands that the rule looks at.
fn rule(instruction: &Instruction) -> Option<(&'static str, Rule, [usize; 2])> {
    match opcode(instruction) {
        Op::FMod => return Some(("mod", Rule::ZeroDivisor, [0, 1])),
        Op::SMod => return Some(("%", Rule::Remainder, [0, 1])),
        _ => {}
    }
    let (one, two) = ([2, 2], [2, 3]);
    Some(match Glsl::from_u32(literal(instruction, 1)).filter(|_| opcode(instruction) == Op::ExtInst)? {
        Glsl::Pow => ("pow", Rule::Power, two),
        Glsl::Sqrt => ("sqrt", Rule::Negative, one),
        Glsl::InverseSqrt => ("inversesqrt", Rule::NotPositive, one),
        Glsl::Log => ("log", Rule::NotPositive, one),
        Glsl::Log2 => ("log2", Rule::NotPositive, one),
        Glsl::Asin => ("asin", Rule::BeyondOne, one),
        Glsl::Acos => ("acos", Rule::BeyondOne, one),
        Glsl::Atanh => ("atanh", Rule::FromOne, one),
        Glsl::Acosh => ("acosh", Rule::BelowOne, one),
        Glsl::Atan2 => ("atan", Rule::BothZero, two),
        Glsl::Normalize => ("normalize", Rule::ZeroVector, one),
        Glsl::SmoothStep => ("smoothstep", Rule::EdgesNotRising, two),
        Glsl::FClamp => ("clamp", Rule::BoundsReversed, [3, 4]),
        _ => return None,
    })
}

pub fn are_needed(module: &Module) -> bool {
    module.instructions().any(|instruction| rule(instruction).is_some())
}

pub fn add(module: &mut Module) -> Vec<Check> {
    let mut checks = Vec::new();
    module.rewrite(|code, instruction, line| {
        if let Some((function, rule, operands)) = rule(&instruction) {
            let [a, b] = operands.map(|operand| {
                let (numbers, float) = (code.scalars(id(&instruction, operand)), code.module.shaped(Scalar::Float, 1));
                let as_float = |(number, scalar)| match scalar {
                    Scalar::Int => code.value(Op::ConvertSToF, float, &[number]),
                    _ => number,
                };
                let scalars: Vec<_> = numbers.into_iter().map(as_float).collect();
                code.four(Scalar::Float, &scalars, scalars[0])
            });
            let index = code.module.index(checks.len());
            code.call(rule.runtime_function(), None, &[index, a, b]);
            checks.push(Check { line, function: function.into(), rule });
        }
        code.push(instruction);
    });
    checks
}
