//! Refuses shaders that are short as text but would exhaust a driver.

use std::collections::{BTreeSet, HashMap};

use rspirv::{
    dr::Function,
    spirv::{Op, Word},
};

use super::{
    link::callees,
    module::{Module, ids, literal, opcode},
    nesting::Nesting,
};
use crate::{
    diagnostic::Diagnostic,
    glsl::Outline,
    shader::{
        limits::{
            ALL_VARIABLES_SCALARS, BRANCHES, INLINED_INSTRUCTIONS, NESTING, SMALL_SCALARS, TABLE_SCALARS,
            VARIABLE_SCALARS, nested_too_deep, too_large,
        },
        refusals::at_line,
    },
};

/// Returns the number of instructions, with every call inlined.
pub fn check(module: &Module, outline: &Outline) -> Result<u64, Diagnostic> {
    if module
        .globals
        .iter()
        .any(|found| matches!(opcode(found), Op::TypeFloat | Op::TypeInt) && literal(found, 0) != 32)
    {
        return Err(
            Diagnostic::error("numbers that are not 32 bits wide are not supported").hint("use `float` and `int`")
        );
    }
    if let Some(huge) =
        module.globals.iter().filter_map(|found| found.result_id).find(|&ty| module.scalar_count(ty) > TABLE_SCALARS)
    {
        let mut variables = module.globals.iter().chain(module.instructions()).filter_map(|found| found.result_id);
        let variable = variables.find(|&found| module.pointee(found) == Some(huge)).unwrap_or(0);
        return Err(too_many_numbers(module.name(variable), outline, "an array or struct holds", TABLE_SCALARS));
    }
    let functions = module.functions_by_id();
    let refuse = |(function, problem): (Word, Diagnostic)| at_line(problem, outline, module.function_line(function));
    inlined_size(module.main, &functions, &mut HashMap::new(), 0).map(|(size, _)| size).map_err(refuse)
}

/// Refuses large variables, once the arrays that never change are out of the way. Returns the size of the largest.
pub fn check_variables(module: &Module, outline: &Outline) -> Result<u64, Diagnostic> {
    let size = |used: Word| module.pointee(used).map_or(0, |ty| module.scalar_count(ty));
    let (mut total, mut largest) = (0, 0);
    for variable in
        module.instructions().flat_map(ids).filter(|&used| size(used) > SMALL_SCALARS).collect::<BTreeSet<_>>()
    {
        let name = module.name(variable);
        if size(variable) > VARIABLE_SCALARS {
            return Err(too_many_numbers(
                name,
                outline,
                "an array that is changed or passed on holds",
                VARIABLE_SCALARS,
            ));
        }
        (total, largest) = (total + size(variable), largest.max(size(variable)));
        if total > ALL_VARIABLES_SCALARS {
            return Err(too_many_numbers(
                name,
                outline,
                "the arrays that are changed or passed on hold",
                ALL_VARIABLES_SCALARS,
            ));
        }
    }
    Ok(largest)
}

fn too_many_numbers(name: &str, outline: &Outline, what: &str, limit: u64) -> Diagnostic {
    let mut problem = too_large(format!("{what} more than {limit} numbers"));
    problem.span = outline.declarations.iter().find(|found| found.name.text == name).map(|found| found.name.span());
    problem.hint("every pixel gets a copy of its own: make it smaller, or compute its values when needed")
}

/// A function's instructions and its depth of calls, with every callee counted each time it is called.
fn inlined_size(
    of: Word,
    functions: &HashMap<Word, &Function>,
    known: &mut HashMap<Word, (u64, usize)>,
    depth: usize,
) -> Result<(u64, usize), (Word, Diagnostic)> {
    let Some(function) = functions.get(&of) else { return Ok((0, 0)) };
    if depth + known.get(&of).map_or(0, |found| found.1) > NESTING {
        return Err((of, nested_too_deep("calls", NESTING)));
    }
    if let Some(&found) = known.get(&of) {
        return Ok(found);
    }
    if Nesting::of(function, |_| 0).as_written > BRANCHES {
        return Err((of, nested_too_deep("branches", BRANCHES)));
    }
    let (mut size, mut height) = (function.all_inst_iter().filter(|found| opcode(found) != Op::Line).count() as u64, 0);
    for callee in callees(function) {
        let (more, below) = inlined_size(callee, functions, known, depth + 1)?;
        (size, height) = (size + more, height.max(below + 1));
    }
    if size > INLINED_INSTRUCTIONS {
        let problem = too_large(format!(
            "with its calls written out, this function has more than {INLINED_INSTRUCTIONS} instructions"
        ));
        return Err((of, problem.hint("a GPU copies a function for every call: call it from a loop instead")));
    }
    known.insert(of, (size, height));
    Ok((size, height))
}
