//! Moves large arrays that are never changed into a texture. As variables, each pixel would fill a copy of its own,
//! and a software driver would take a minute to compile a few thousand numbers.

use std::collections::{HashMap, HashSet};

use rspirv::{
    dr::Instruction,
    spirv::{Op, Word},
};

use super::{
    code::Code,
    link::RUNTIME,
    module::{Module, id, ids, literal, opcode},
};
use crate::{glsl::literal::Scalar, shader::limits::SMALL_SCALARS};

/// Returns the texture's words.
pub fn extract(module: &mut Module) -> Vec<u32> {
    let tables = find(module);
    let (mut words, mut starts, mut chains) = (Vec::new(), HashMap::new(), HashMap::new());
    module.rewrite(|code, instruction, _| {
        let pointer = id(&instruction, 0);
        match (opcode(&instruction), tables.get(&pointer), chains.get(&pointer)) {
            (Op::Variable, ..) if instruction.result_id.is_some_and(|variable| tables.contains_key(&variable)) => {}
            (Op::Store, Some(_), _) => {}
            (Op::Load, Some(&constant), _) => code.define_as(&instruction, constant),
            (Op::AccessChain, Some(&constant), _) => {
                let start = *starts.entry(constant).or_insert_with(|| {
                    let start = words.len();
                    flatten(code.module, constant, &mut words);
                    start
                });
                chains.insert(instruction.result_id.unwrap_or(0), offset(code, &instruction, start));
            }
            (Op::Load, _, Some(&offset)) => {
                let value = read(code, instruction.result_type.unwrap_or(0), offset, &mut 0);
                code.define_as(&instruction, value);
            }
            _ => code.push(instruction),
        }
    });
    words
}

/// Each variable that is set to a large constant before anything can read it and is then only read, with that constant.
fn find(module: &Module) -> HashMap<Word, Word> {
    let (mut tables, mut spoiled, mut roots) = (HashMap::new(), HashSet::new(), HashMap::new());
    // Global variables get their values at the start of `main`, so that is read first.
    let mut functions: Vec<_> = module.functions.iter().collect();
    functions.sort_by_key(|function| function.def_id() != Some(module.main));
    for function in functions {
        for (index, block) in function.blocks.iter().enumerate() {
            let mut is_start = index == 0 && function.def_id() == Some(module.main);
            for found in &block.instructions {
                let (op, pointer) = (opcode(found), id(found, 0));
                is_start &= op != Op::FunctionCall || id(found, 0) < RUNTIME.bound;
                // glslang copies a constant into a variable called `indexable` to index it.
                let is_local = module.definition(pointer).is_none();
                let is_first = is_start || (is_local && (index == 0 || module.name(pointer) == "indexable"));
                let value = module.definition(id(found, 1)).filter(|value| opcode(value) == Op::ConstantComposite);
                let is_large =
                    value.is_some_and(|value| module.scalar_count(value.result_type.unwrap_or(0)) > SMALL_SCALARS);
                if op == Op::Store && is_first && is_large && !tables.contains_key(&pointer) {
                    tables.insert(pointer, id(found, 1));
                } else if op == Op::AccessChain && tables.contains_key(&pointer) {
                    roots.insert(found.result_id.unwrap_or(0), pointer);
                } else if op != Op::Load || !(tables.contains_key(&pointer) || roots.contains_key(&pointer)) {
                    spoiled.extend(ids(found).map(|used| roots.get(&used).copied().unwrap_or(used)));
                    // A pointer into a variable, or a parameter, is not a variable.
                    spoiled.extend(found.result_id.filter(|_| op == Op::AccessChain));
                }
            }
        }
        spoiled.extend(function.parameters.iter().filter_map(|parameter| parameter.result_id));
    }
    tables.retain(|variable, _| !spoiled.contains(variable));
    tables
}

fn flatten(module: &Module, constant: Word, words: &mut Vec<u32>) {
    let Some(found) = module.definition(constant) else { return };
    match opcode(found) {
        Op::ConstantComposite => ids(found).for_each(|part| flatten(module, part, words)),
        Op::ConstantTrue => words.push(1),
        _ => words.push(literal(found, 0)),
    }
}

/// Where in the texture a chain points. Its indices are in range.
fn offset(code: &mut Code, chain: &Instruction, start: usize) -> Word {
    let uint = code.module.shaped(Scalar::Uint, 1);
    let (mut ty, mut offset) = (code.module.pointee(id(chain, 0)).unwrap_or(0), code.module.index(start));
    for index in ids(chain).skip(1) {
        let more = if let Some((element, _)) = code.module.elements(ty) {
            ty = element;
            let stride = code.module.scalar_count(ty) as usize;
            let (index, stride) = (code.value(Op::Bitcast, uint, &[index]), code.module.index(stride));
            code.value(Op::IMul, uint, &[index, stride])
        } else {
            let (fields, field) = (code.module.parts(ty), code.module.constant(index).unwrap_or(0) as usize);
            ty = fields[field];
            code.module.index(fields[..field].iter().map(|&ty| code.module.scalar_count(ty) as usize).sum())
        };
        offset = code.value(Op::IAdd, uint, &[offset, more]);
    }
    offset
}

/// A value from the words at `offset`, after the `taken` that are read already.
fn read(code: &mut Code, ty: Word, offset: Word, taken: &mut usize) -> Word {
    let Some(shape) = code.module.shape(ty).filter(|shape| shape.width == 1) else {
        let parts: Vec<_> = code.module.parts(ty).into_iter().map(|part| read(code, part, offset, taken)).collect();
        return code.value(Op::CompositeConstruct, ty, &parts);
    };
    let (part, zero) = (code.module.index(*taken), code.module.index(0));
    *taken += 1;
    let bits = code.call("table_word", Some((Scalar::Uint, 1)), &[offset, part]);
    match shape.scalar {
        Scalar::Bool => code.value(Op::INotEqual, ty, &[bits, zero]),
        _ => code.value(Op::Bitcast, ty, &[bits]),
    }
}
