//! Joins the learner's functions with the runtime, and keeps only what the entry point reaches.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use naga::{back::spv, valid};
use rspirv::{
    binary::Assemble,
    dr::{self, Function, Operand},
    spirv::{Op, Word},
};

use super::module::{Module, id, ids, names, opcode};

pub struct Runtime {
    module: dr::Module,
    functions: HashMap<String, Word>,
    variables: HashMap<String, Word>,
    /// Its ids lie below this.
    pub bound: Word,
    pub glsl_import: Word,
    pub void: Word,
}

pub static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::build().expect("runtime.wgsl is part of the program"));

impl Runtime {
    fn build() -> Result<Self, Box<dyn std::error::Error>> {
        let source = naga::front::wgsl::parse_str(include_str!("runtime.wgsl"))?;
        let info =
            valid::Validator::new(valid::ValidationFlags::empty(), valid::Capabilities::empty()).validate(&source)?;
        let options = spv::Options {
            flags: spv::WriterFlags::DEBUG,
            force_loop_bounding: false,
            emit_int_div_checks: false,
            ..Default::default()
        };
        let mut module = dr::load_words(spv::write_vec(&source, &info, &options, None)?)?;
        let mut names = names(&module);
        let mut named = |id: Word| Some((names.remove(&id)?, id));
        let functions = module.functions.iter().filter_map(Function::def_id).filter_map(&mut named).collect();
        let variables = module.types_global_values.iter().filter_map(|global| named(global.result_id?)).collect();
        module.debug_names.clear();
        let bound = module.header.as_ref().map_or(0, |header| header.bound);
        let glsl_import = module.ext_inst_imports.first().and_then(|import| import.result_id).unwrap_or(0);
        let void = module
            .types_global_values
            .iter()
            .find(|found| opcode(found) == Op::TypeVoid)
            .and_then(|void| void.result_id);
        Ok(Self { module, functions, variables, bound, glsl_import, void: void.unwrap_or(0) })
    }

    pub fn function(&self, name: &str) -> Word {
        self.functions[name]
    }

    pub fn variable(&self, name: &str) -> Word {
        self.variables[name]
    }
}

pub fn callees(function: &Function) -> impl Iterator<Item = Word> + '_ {
    function.all_inst_iter().filter(|found| opcode(found) == Op::FunctionCall).map(|call| id(call, 0))
}

/// The finished words. The runtime's `entry` calls `learner` in place of its stand-in.
pub fn link(module: Module, entry: &str, learner: Word) -> Vec<u32> {
    let (entry, stand_in) = (RUNTIME.function(entry), RUNTIME.function("learner"));
    let all = RUNTIME.module.functions.iter().chain(&module.functions);
    let by_id: HashMap<_, _> = all.clone().filter_map(|function| Some((function.def_id()?, function))).collect();
    let (mut reached, mut pending) = (HashSet::new(), vec![entry, learner]);
    while let Some(next) = pending.pop() {
        if next != stand_in && reached.insert(next) {
            pending.extend(by_id.get(&next).into_iter().flat_map(|function| callees(function)));
        }
    }
    let mut functions: Vec<_> =
        all.filter(|function| function.def_id().is_some_and(|id| reached.contains(&id))).cloned().collect();
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(|found| !matches!(opcode(found), Op::Line | Op::NoLine));
        for call in
            block.instructions.iter_mut().filter(|found| opcode(found) == Op::FunctionCall && id(found, 0) == stand_in)
        {
            call.operands[0] = Operand::IdRef(learner);
        }
    }

    let runtime = &RUNTIME.module;
    let of_entry =
        |notes: &[dr::Instruction], operand| notes.iter().filter(|note| id(note, operand) == entry).cloned().collect();
    let mut linked = dr::Module {
        header: runtime.header.clone().map(|header| dr::ModuleHeader { bound: module.bound, ..header }),
        capabilities: runtime.capabilities.clone(),
        extensions: runtime.extensions.clone(),
        ext_inst_imports: runtime.ext_inst_imports.clone(),
        memory_model: runtime.memory_model.clone(),
        entry_points: of_entry(&runtime.entry_points, 1),
        execution_modes: of_entry(&runtime.execution_modes, 0),
        functions,
        ..dr::Module::new()
    };
    // Globals refer only to earlier ones, so one walk backwards finds all that are needed.
    let mut needed: HashSet<_> = linked.all_inst_iter().flat_map(|found| ids(found).chain(found.result_type)).collect();
    for global in runtime.types_global_values.iter().chain(&module.globals).rev() {
        if global.result_id.is_some_and(|result| needed.contains(&result)) {
            needed.extend(ids(global).chain(global.result_type));
            linked.types_global_values.push(global.clone());
        }
    }
    linked.types_global_values.reverse();
    linked.annotations = runtime
        .annotations
        .iter()
        .chain(&module.annotations)
        .filter(|note| needed.contains(&id(note, 0)))
        .cloned()
        .collect();
    linked.assemble()
}
