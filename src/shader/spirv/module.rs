//! A SPIR-V module that is being changed: its functions, and what is known of its types and constants.

use std::collections::HashMap;

use rspirv::{
    dr::{self, Block, Function, Instruction, Operand},
    spirv::{FunctionControl, Op, StorageClass, Word},
};

use super::{code::Code, link::RUNTIME};
use crate::{
    diagnostic::Diagnostic,
    glsl::literal::{Scalar, Shape},
    project::Dimension,
    shader::{RENAMED, limits, refusals::untranslatable},
};

pub fn opcode(instruction: &Instruction) -> Op {
    instruction.class.opcode
}

/// The id in an operand; 0, which is no id, when it holds none.
pub fn id(instruction: &Instruction, operand: usize) -> Word {
    instruction.operands.get(operand).and_then(Operand::id_ref_any).unwrap_or(0)
}

pub fn literal(instruction: &Instruction, operand: usize) -> u32 {
    match instruction.operands.get(operand) {
        Some(Operand::LiteralBit32(value) | Operand::LiteralExtInstInteger(value)) => *value,
        _ => 0,
    }
}

pub fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> + '_ {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

pub fn id_operands(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}

/// The line that an `OpLine` states.
pub fn stated_line(instruction: &Instruction) -> Option<usize> {
    (opcode(instruction) == Op::Line).then(|| literal(instruction, 1) as usize)
}

pub struct Module {
    /// Types, constants and global variables.
    pub globals: Vec<Instruction>,
    pub functions: Vec<Function>,
    pub names: HashMap<Word, String>,
    pub main: Word,
    /// The line on which each function is defined.
    pub function_lines: HashMap<Word, usize>,
    /// Output variables that state a location other than the first.
    pub later_outputs: Vec<Word>,
    /// The types that were samplers, and are now their indices.
    pub sampler_types: HashMap<Word, Dimension>,
    /// The bindings of the textures and samplers.
    pub annotations: Vec<Instruction>,
    pub bound: Word,
    definitions: HashMap<Word, Instruction>,
    pub value_types: HashMap<Word, Word>,
    scalar_counts: HashMap<Word, u64>,
    declared: HashMap<(Op, Option<Word>, String), Word>,
}

impl Module {
    /// Reads glslang's output, with its ids moved above the runtime's.
    pub fn read(words: &[u32]) -> Result<Self, Diagnostic> {
        let mut read = dr::load_words(words).map_err(|error| match words.len() as u64 > limits::TABLE_SCALARS {
            // An instruction's length has 16 bits, and glslang lets a longer list overflow them.
            true => limits::too_large(format!("an array holds more than {} numbers", limits::TABLE_SCALARS)),
            false => untranslatable(&error),
        })?;
        // naga allows only one of each of these, so the runtime's stand for them.
        let void = read.types_global_values.extract_if(.., |found| opcode(found) == Op::TypeVoid);
        let imports = read.ext_inst_imports.iter().map(|import| (import.result_id, RUNTIME.glsl_import));
        let shared: Vec<_> = void.map(|void| (void.result_id, RUNTIME.void)).chain(imports).collect();
        for instruction in read.all_inst_iter_mut() {
            let operands = instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
            for id in operands.chain(&mut instruction.result_id).chain(&mut instruction.result_type) {
                *id = shared.iter().find(|found| found.0 == Some(*id)).map_or(*id + RUNTIME.bound, |found| found.1);
            }
        }
        let is_later_output = |note: &&Instruction| {
            note.operands.get(1) == Some(&Operand::Decoration(rspirv::spirv::Decoration::Location))
                && literal(note, 2) > 0
        };
        let mut module = Self {
            globals: Vec::new(),
            names: names(&read),
            main: read.entry_points.first().map_or(0, |entry| id(entry, 1)),
            function_lines: function_lines(words),
            later_outputs: read.annotations.iter().filter(is_later_output).map(|note| id(note, 0)).collect(),
            bound: read.header.as_ref().map_or(0, |header| header.bound) + RUNTIME.bound,
            value_types: read.all_inst_iter().filter_map(|found| found.result_id.zip(found.result_type)).collect(),
            functions: read.functions,
            sampler_types: HashMap::new(),
            annotations: Vec::new(),
            definitions: HashMap::new(),
            scalar_counts: HashMap::new(),
            declared: HashMap::new(),
        };
        for global in read.types_global_values.into_iter().filter(|global| global.result_id.is_some()) {
            module.define(global);
        }
        Ok(module)
    }

    pub fn define(&mut self, global: Instruction) -> Word {
        let result = global.result_id.unwrap_or(0);
        let count = |operand: usize| self.scalar_count(id(&global, operand));
        let scalars = match opcode(&global) {
            Op::TypeVector | Op::TypeMatrix => count(0) * u64::from(literal(&global, 1)),
            Op::TypeArray => count(0).saturating_mul(self.constant(id(&global, 1)).unwrap_or(0).into()),
            Op::TypeStruct => (0..global.operands.len()).map(count).fold(0, u64::saturating_add),
            _ => 1,
        };
        self.scalar_counts.insert(result, scalars);
        self.value_types.extend(global.result_type.map(|ty| (result, ty)));
        self.definitions.insert(result, global.clone());
        self.globals.push(global);
        result
    }

    /// Gives a type or a variable another definition, in its old place or after all the others.
    pub fn redefine(&mut self, global: Instruction, goes_last: bool) {
        let Some(at) = self.globals.iter().position(|old| old.result_id == global.result_id) else { return };
        self.define(global);
        if goes_last {
            self.globals.remove(at)
        } else {
            self.globals.swap_remove(at)
        };
    }

    pub fn new_id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    /// A type or constant. It may repeat one of glslang's, which naga takes for the same.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let key = (op, ty, format!("{operands:?}"));
        if let Some(&known) = self.declared.get(&key) {
            return known;
        }
        let result = self.new_id();
        self.declared.insert(key, result);
        self.define(Instruction::new(op, ty, Some(result), operands))
    }

    pub fn shaped(&mut self, scalar: Scalar, width: usize) -> Word {
        let bits = Operand::LiteralBit32(32);
        let element = match scalar {
            Scalar::Float => self.declare(Op::TypeFloat, None, vec![bits]),
            Scalar::Bool => self.declare(Op::TypeBool, None, vec![]),
            Scalar::Int | Scalar::Uint => {
                self.declare(Op::TypeInt, None, vec![bits, Operand::LiteralBit32((scalar == Scalar::Int).into())])
            }
        };
        match width {
            1 => element,
            _ => self.declare(Op::TypeVector, None, vec![Operand::IdRef(element), Operand::LiteralBit32(width as u32)]),
        }
    }

    pub fn number(&mut self, scalar: Scalar, bits: u32) -> Word {
        let ty = self.shaped(scalar, 1);
        self.declare(Op::Constant, Some(ty), vec![Operand::LiteralBit32(bits)])
    }

    pub fn index(&mut self, value: usize) -> Word {
        self.number(Scalar::Uint, value as u32)
    }

    pub fn zero(&mut self, ty: Word) -> Word {
        self.declare(Op::ConstantNull, Some(ty), vec![])
    }

    pub fn private_variable(&mut self, ty: Word, initializer: Word) -> Word {
        let class = Operand::StorageClass(StorageClass::Private);
        let pointer = self.declare(Op::TypePointer, None, vec![class.clone(), Operand::IdRef(ty)]);
        self.declare(Op::Variable, Some(pointer), vec![class, Operand::IdRef(initializer)])
    }

    pub fn definition(&self, global: Word) -> Option<&Instruction> {
        self.definitions.get(&global)
    }

    /// The bits of a scalar constant.
    pub fn constant(&self, value: Word) -> Option<u32> {
        self.definition(value).filter(|found| opcode(found) == Op::Constant).map(|found| literal(found, 0))
    }

    pub fn name(&self, of: Word) -> &str {
        self.names.get(&of).map_or("", String::as_str)
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.value_types.get(&value).copied().unwrap_or(0)
    }

    /// The type that a value points to, if it is a pointer.
    pub fn pointee(&self, value: Word) -> Option<Word> {
        self.definition(self.type_of(value)).filter(|ty| opcode(ty) == Op::TypePointer).map(|ty| id(ty, 1))
    }

    pub fn scalar_count(&self, ty: Word) -> u64 {
        self.scalar_counts.get(&ty).copied().unwrap_or(0)
    }

    pub fn shape(&self, ty: Word) -> Option<Shape> {
        let found = self.definition(ty)?;
        let scalar = match opcode(found) {
            Op::TypeFloat => Scalar::Float,
            Op::TypeBool => Scalar::Bool,
            Op::TypeInt if literal(found, 1) == 1 => Scalar::Int,
            Op::TypeInt => Scalar::Uint,
            Op::TypeVector => return Some(Shape { width: literal(found, 1) as usize, ..self.shape(id(found, 0))? }),
            _ => return None,
        };
        Some(Shape { scalar, width: 1 })
    }

    /// The type and number of a vector's components, a matrix's columns or an array's elements.
    pub fn elements(&self, ty: Word) -> Option<(Word, usize)> {
        let found = self.definition(ty)?;
        match opcode(found) {
            Op::TypeVector | Op::TypeMatrix => Some((id(found, 0), literal(found, 1) as usize)),
            Op::TypeArray => Some((id(found, 0), self.constant(id(found, 1))? as usize)),
            _ => None,
        }
    }

    /// The types of a composite's components, columns, elements or fields.
    pub fn parts(&self, ty: Word) -> Vec<Word> {
        match self.elements(ty) {
            Some((element, length)) => vec![element; length],
            None => self.definition(ty).into_iter().flat_map(ids).collect(),
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.functions.iter().flat_map(Function::all_inst_iter)
    }

    pub fn function_line(&self, function: Word) -> usize {
        self.function_lines.get(&function).copied().unwrap_or(1)
    }

    pub fn functions_by_id(&self) -> HashMap<Word, &Function> {
        self.functions.iter().filter_map(|function| Some((function.def_id()?, function))).collect()
    }

    pub fn each_function(&mut self, mut change: impl FnMut(&mut Self, &mut Function)) {
        let mut functions = std::mem::take(&mut self.functions);
        functions.iter_mut().for_each(|function| change(self, function));
        self.functions = functions;
    }

    /// Passes every instruction and its line to `replace`, which writes what stands in its place.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&mut Code, Instruction, usize)) {
        self.each_function(|module, function| {
            let mut line = 0;
            for block in &mut function.blocks {
                let old = std::mem::take(&mut block.instructions);
                block.instructions = module.code(|code| {
                    for instruction in old {
                        line = stated_line(&instruction).unwrap_or(line);
                        replace(code, instruction, line);
                    }
                });
            }
        });
    }

    pub fn code(&mut self, write: impl FnOnce(&mut Code)) -> Vec<Instruction> {
        let mut code = Code { module: self, written: Vec::new() };
        write(&mut code);
        code.written
    }

    pub fn block(label: Word, instructions: Vec<Instruction>) -> Block {
        Block { label: Some(Instruction::new(Op::Label, None, Some(label), vec![])), instructions }
    }

    /// Adds a function with no parameters, no result and no branches.
    pub fn add_function(&mut self, write: impl FnOnce(&mut Code)) -> Word {
        let label = self.new_id();
        let body = self.code(|code| {
            write(code);
            code.statement(Op::Return, &[]);
        });
        let function = self.function(RUNTIME.void, &[], vec![Self::block(label, body)]);
        self.functions.push(function);
        self.functions.last().and_then(Function::def_id).unwrap_or(0)
    }

    /// A new value of this type, to be a function's parameter.
    pub fn parameter(&mut self, ty: Word) -> Word {
        let result = self.new_id();
        self.value_types.insert(result, ty);
        result
    }

    pub fn function(&mut self, returns: Word, parameters: &[Word], blocks: Vec<Block>) -> Function {
        let types = Vec::from_iter(parameters.iter().map(|&parameter| self.type_of(parameter)));
        let ty = self.declare(Op::TypeFunction, None, id_operands(&[&[returns], &types[..]].concat()));
        let parameter = |(&result, ty)| Instruction::new(Op::FunctionParameter, Some(ty), Some(result), vec![]);
        let operands = vec![Operand::FunctionControl(FunctionControl::NONE), Operand::IdRef(ty)];
        Function {
            def: Some(Instruction::new(Op::Function, Some(returns), Some(self.new_id()), operands)),
            end: Some(Instruction::new(Op::FunctionEnd, None, None, vec![])),
            parameters: parameters.iter().zip(types).map(parameter).collect(),
            blocks,
        }
    }
}

pub fn names(module: &dr::Module) -> HashMap<Word, String> {
    let entry = |note: &Instruction| match &note.operands[..] {
        [Operand::IdRef(named), Operand::LiteralString(name)] => Some((*named, name.replace(RENAMED, ""))),
        _ => None,
    };
    module.debug_names.iter().filter_map(entry).collect()
}

/// rspirv moves the line before a function away from it, so this reads the words themselves.
fn function_lines(words: &[u32]) -> HashMap<Word, usize> {
    let (mut lines, mut line, mut rest) = (HashMap::new(), 0, words.get(5..).unwrap_or_default());
    while let [first, _, second, ..] = *rest {
        match Op::from_u32(first & 0xffff) {
            Some(Op::Line) => line = second as usize,
            Some(Op::Function) => drop(lines.insert(second + RUNTIME.bound, line)),
            _ => {}
        }
        rest = rest.get((first as usize >> 16).max(1)..).unwrap_or_default();
    }
    lines
}
