//! Gives each read its texture and sampler, which naga wants apart. Where the sampler is an argument, a function picks
//! among those of its kind; a driver inlines every call, and then folds that choice away.

use std::collections::HashMap;

use rspirv::{
    dr::{Function, Instruction, Operand},
    spirv::{Decoration, Dim, ImageFormat, ImageOperands, Op, StorageClass, Word},
};

use super::{
    code::Code,
    module::{Module, id, id_operands, opcode},
    samplers::offset,
};
use crate::{
    glsl::literal::Scalar,
    project::Dimension,
    shader::{CompileJob, Sampler},
};

/// The bind group of the channels. Sampler `n` has its texture at binding `2 n`, and its sampler after that.
const GROUP: u32 = 1;

struct Bound {
    index: usize,
    dimension: Dimension,
    texture: Word,
    sampler: Word,
    is_filtered_here: bool,
}

fn reads_texture(op: Op) -> bool {
    (Op::ImageSampleImplicitLod as u32..=Op::ImageQuerySamples as u32).contains(&(op as u32))
}

pub fn connect(module: &mut Module, samplers: &[Sampler], job: &CompileJob) {
    if samplers.is_empty() {
        return;
    }
    let bound = Vec::from_iter(samplers.iter().enumerate().map(|(index, sampler)| bind(module, index, sampler, job)));
    let (mut known, mut choosers) = (HashMap::new(), Vec::new());
    module.rewrite(|code, instruction, _| {
        let source = code.module.definition(id(&instruction, 0)).filter(|_| opcode(&instruction) == Op::Load);
        known.extend(instruction.result_id.zip(source.and_then(|variable| code.module.constant(id(variable, 1)))));
        if !reads_texture(opcode(&instruction)) {
            return code.push(instruction);
        }
        let dimension = code.module.sampler_types.get(&code.module.type_of(id(&instruction, 0))).copied();
        let is_candidate = |own: &&Bound| {
            Some(own.dimension) == dimension
                && known.get(&id(&instruction, 0)).is_none_or(|&index| index as usize == own.index)
        };
        let value = match Vec::from_iter(bound.iter().filter(is_candidate))[..] {
            [] => code.module.zero(instruction.result_type.unwrap_or(0)),
            [only] => read(code, &instruction, only),
            ref candidates => {
                let (chooser, arguments) = chooser(code.module, &instruction, candidates);
                let callee = chooser.def_id().unwrap_or(0);
                choosers.push(chooser);
                code.value(Op::FunctionCall, instruction.result_type.unwrap_or(0), &[vec![callee], arguments].concat())
            }
        };
        code.define_as(&instruction, value);
    });
    module.functions.extend(choosers);
}

fn bind(module: &mut Module, index: usize, sampler: &Sampler, job: &CompileJob) -> Bound {
    let dim = match sampler.dimension {
        Dimension::Flat => Dim::Dim2D,
        Dimension::Cube => Dim::DimCube,
        Dimension::Volume => Dim::Dim3D,
    };
    let head = [Operand::IdRef(module.shaped(Scalar::Float, 1)), Operand::Dim(dim)];
    let operands = head
        .into_iter()
        .chain([0, 0, 0, 1].map(Operand::LiteralBit32))
        .chain([Operand::ImageFormat(ImageFormat::Unknown)]);
    let types =
        [module.declare(Op::TypeImage, None, operands.collect()), module.declare(Op::TypeSampler, None, vec![])];
    let [texture, own] = [0, 1].map(|part| {
        let (class, variable) = (Operand::StorageClass(StorageClass::UniformConstant), module.new_id());
        let pointer = module.declare(Op::TypePointer, None, vec![class.clone(), Operand::IdRef(types[part])]);
        for (decoration, value) in
            [(Decoration::DescriptorSet, GROUP), (Decoration::Binding, (2 * index + part) as u32)]
        {
            let operands =
                vec![Operand::IdRef(variable), Operand::Decoration(decoration), Operand::LiteralBit32(value)];
            module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
        }
        module.define(Instruction::new(Op::Variable, Some(pointer), Some(variable), vec![class]))
    });
    let is_filtered_here = job.unfilterable.contains(&(sampler.name.clone(), true));
    Bound { index, dimension: sampler.dimension, texture, sampler: own, is_filtered_here }
}

/// A function that does this read from whichever of the candidates is meant, and the arguments to call it with.
fn chooser(module: &mut Module, instruction: &Instruction, candidates: &[&Bound]) -> (Function, Vec<Word>) {
    let (mut inner, mut arguments, mut parameters) = (instruction.clone(), Vec::new(), Vec::new());
    for operand in inner.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
        // An offset must stay a constant.
        if module.definition(*operand).is_none() {
            arguments.push(*operand);
            *operand = module.parameter(module.type_of(*operand));
            parameters.push(*operand);
        }
    }
    let (mut blocks, mut label) = (Vec::new(), module.new_id());
    for (nth, candidate) in candidates.iter().enumerate() {
        let next = module.new_id();
        if nth + 1 < candidates.len() {
            let own = module.new_id();
            let test = module.code(|code| {
                let (truth, index) = (code.module.shaped(Scalar::Bool, 1), code.module.index(candidate.index));
                let is_meant = code.value(Op::IEqual, truth, &[id(&inner, 0), index]);
                code.selection(next);
                code.statement(Op::BranchConditional, &[is_meant, own, next]);
            });
            blocks.push(Module::block(std::mem::replace(&mut label, own), test));
        }
        let body = module.code(|code| {
            let value = read(code, &inner, candidate);
            code.statement(Op::ReturnValue, &[value]);
        });
        blocks.push(Module::block(std::mem::replace(&mut label, next), body));
    }
    (module.function(instruction.result_type.unwrap_or(0), &parameters, blocks), arguments)
}

/// The instruction again, with its first operands replaced.
fn again(code: &mut Code, instruction: &Instruction, first: &[Word]) -> Word {
    let operands = [id_operands(first), instruction.operands[first.len()..].to_vec()].concat();
    code.value_with(opcode(instruction), instruction.result_type.unwrap_or(0), operands)
}

fn read(code: &mut Code, instruction: &Instruction, bound: &Bound) -> Word {
    let image = code.load(bound.texture);
    match opcode(instruction) {
        Op::ImageFetch => return fetch(code, instruction, image),
        Op::ImageQuerySizeLod | Op::ImageQueryLevels => return again(code, instruction, &[image]),
        _ => {}
    }
    let ty = code.module.declare(Op::TypeSampledImage, None, id_operands(&[code.module.type_of(image)]));
    let sampler = code.load(bound.sampler);
    let both = code.value(Op::SampledImage, ty, &[image, sampler]);
    if !bound.is_filtered_here
        || !matches!(opcode(instruction), Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod)
    {
        return again(code, instruction, &[both]);
    }
    let (pair, level, place) =
        (code.module.shaped(Scalar::Int, 2), code.module.number(Scalar::Int, 0), id(instruction, 1));
    let size = code.value(Op::ImageQuerySizeLod, pair, &[image, level]);
    let corners = [0, 1, 2, 3].map(|corner| {
        let corner = code.module.index(corner);
        let centre = code.call("corner_near", Some((Scalar::Float, 2)), &[place, size, corner]);
        again(code, instruction, &[both, centre])
    });
    code.call("blend_corners", Some((Scalar::Float, 4)), &[&[place, size], &corners[..]].concat())
}

/// Outside the texture it gives zero, as in WebGL. Some devices would give the nearest texel.
fn fetch(code: &mut Code, instruction: &Instruction, image: Word) -> Word {
    let (mut place, level) = (id(instruction, 1), id(instruction, 3));
    let (ty, result) = (code.module.type_of(place), instruction.result_type.unwrap_or(0));
    // naga would drop the offset.
    if let Some(offset) = offset(code.module, instruction) {
        place = code.value(Op::IAdd, ty, &[place, offset]);
    }
    let operands =
        [id_operands(&[image, place]), vec![Operand::ImageOperands(ImageOperands::LOD), Operand::IdRef(level)]];
    let texel = code.value_with(Op::ImageFetch, result, operands.concat());
    let size = code.value(Op::ImageQuerySizeLod, ty, &[image, level]);
    let is_flat = code.module.shape(ty).is_some_and(|shape| shape.width == 2);
    code.call_for(if is_flat { "zero_outside_flat" } else { "zero_outside_volume" }, result, &[texel, place, size])
}
