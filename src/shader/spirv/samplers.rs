//! Replaces every sampler by an integer: its index among the shader's. Arguments and arrays of samplers are then ordinary
//! values, which naga and the other passes take. `sampling` later turns the number into a texture.

use std::collections::HashMap;

use rspirv::{
    dr::{Instruction, Operand},
    spirv::{Dim, ImageOperands, Op, StorageClass, Word},
};

use super::{
    interface::Variables,
    module::{Module, id, id_operands, ids, literal, opcode},
};
use crate::{
    diagnostic::Diagnostic,
    glsl::{Outline, literal::Scalar},
    project::{Dimension, limits::SAMPLERS},
    shader::{CompileJob, Sampler, limits::too_large},
};

pub fn number(
    module: &mut Module,
    variables: &Variables,
    outline: &Outline,
    job: &CompileJob,
) -> Result<Vec<Sampler>, Diagnostic> {
    let types = Vec::from_iter(module.globals.iter().filter(|found| opcode(found) == Op::TypeSampledImage).cloned());
    let mut found = Vec::new();
    if types.is_empty() {
        return Ok(found);
    }
    module.sampler_types = types.iter().filter_map(|ty| Some((ty.result_id?, dimension(module, id(ty, 0))?))).collect();
    for &(variable, _) in variables {
        let (ty, name) = (module.pointee(variable).unwrap_or(0), module.name(variable).to_owned());
        let Some(mut definition) = module.definition(variable).filter(|_| holds_sampler(module, ty)).cloned() else {
            continue;
        };
        let value = indices(module, ty, &name, &mut found).ok_or_else(|| {
            let mut problem = Diagnostic::error(format!("`{name}` is a kind of sampler that nothing here can feed"));
            problem.span = outline.tokens.iter().find(|token| token.text == name).map(|token| token.span());
            problem.hint("use a `sampler2D`, `samplerCube` or `sampler3D`, by itself or in an array")
        })?;
        definition.operands = vec![Operand::StorageClass(StorageClass::Private), Operand::IdRef(value)];
        module.redefine(definition, true);
    }
    if found.len() > SAMPLERS {
        return Err(too_large(format!("it reads more than {SAMPLERS} samplers")));
    }
    for ty in types {
        let unsigned = vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)];
        module.redefine(Instruction::new(Op::TypeInt, None, ty.result_id, unsigned), false);
    }
    // A sampler's image is the same number.
    let mut images = HashMap::new();
    module.rewrite(|code, mut instruction, _| {
        if opcode(&instruction) == Op::Image {
            return images.extend(instruction.result_id.zip(Some(id(&instruction, 0))));
        }
        if let Some(&sampler) = images.get(&id(&instruction, 0)) {
            instruction.operands[0] = Operand::IdRef(sampler);
        }
        code.push(instruction);
    });
    found.iter_mut().for_each(|own| own.is_filterable = job.unfilterable.iter().all(|(name, _)| *name != own.name));
    Ok(found)
}

/// Nothing for images of whole numbers, of depths, or in layers.
fn dimension(module: &Module, image: Word) -> Option<Dimension> {
    let image = module.definition(image)?;
    let is_plain =
        module.shape(id(image, 0))?.scalar == Scalar::Float && (2..5).all(|operand| literal(image, operand) == 0);
    match image.operands.get(1).filter(|_| is_plain)? {
        Operand::Dim(Dim::Dim2D) => Some(Dimension::Flat),
        Operand::Dim(Dim::DimCube) => Some(Dimension::Cube),
        Operand::Dim(Dim::Dim3D) => Some(Dimension::Volume),
        _ => None,
    }
}

fn holds_sampler(module: &Module, ty: Word) -> bool {
    module.definition(ty).is_some_and(|found| match opcode(found) {
        Op::TypeArray | Op::TypeStruct => ids(found).any(|part| holds_sampler(module, part)),
        op => op == Op::TypeSampledImage,
    })
}

/// The constant that numbers a sampler, or an array of them.
fn indices(module: &mut Module, ty: Word, name: &str, found: &mut Vec<Sampler>) -> Option<Word> {
    if let Some((element, count)) = module.elements(ty) {
        let parts: Option<Vec<_>> =
            (0..count).map(|index| indices(module, element, &format!("{name}[{index}]"), found)).collect();
        return Some(module.declare(Op::ConstantComposite, Some(ty), id_operands(&parts?)));
    }
    found.push(Sampler { name: name.into(), dimension: *module.sampler_types.get(&ty)?, is_filterable: true });
    Some(module.declare(Op::Constant, Some(ty), vec![Operand::LiteralBit32(found.len() as u32 - 1)]))
}

/// The constant by which a read is moved. It is the last operand.
pub fn offset(module: &Module, read: &Instruction) -> Option<Word> {
    let has_one = |operand: &Operand| matches!(operand, Operand::ImageOperands(mask) if mask.contains(ImageOperands::CONST_OFFSET));
    ids(read).last().filter(|&last| read.operands.iter().any(has_one) && module.definition(last).is_some())
}
