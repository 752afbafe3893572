//! Writes each `switch` as a row of `if`s inside a switch of one case, which `break` still leaves.
//! naga misreads a `default` that is not last, shares its code with a case, or is fallen into.

use rspirv::{
    dr::{Block, Function},
    spirv::{Op, Word},
};

use super::module::{Module, id, id_operands, literal, opcode};
use crate::glsl::literal::Scalar;

pub fn lower(module: &mut Module) {
    module.each_function(|module, function| {
        // From the back, so that the blocks still to be looked at stay where they are.
        for header in (0..function.blocks.len()).rev() {
            lower_at(module, function, header);
        }
    });
}

fn lower_at(module: &mut Module, function: &mut Function, header: usize) -> Option<()> {
    let switch = function.blocks[header].instructions.last().filter(|end| opcode(end) == Op::Switch)?.clone();
    let merge = id(function.blocks[header].instructions.iter().nth_back(1)?, 0);
    let end = header + function.blocks[header..].iter().position(|block| block.label_id() == Some(merge))?;
    // glslang numbers the cases' labels in the order of the text, which is the order of falling through.
    let mut labels: Vec<_> = (1..switch.operands.len()).step_by(2).map(|at| id(&switch, at)).collect();
    labels.retain(|&label| label != merge);
    labels.sort_unstable();
    labels.dedup();
    let rank = |label: Word| labels.binary_search(&label).ok();
    let tests: Vec<_> = (0..=labels.len()).map(|_| module.new_id()).collect();

    let mut cases = vec![Vec::<Block>::new(); labels.len()];
    let mut current = 0;
    for mut block in function.blocks.drain(header + 1..end) {
        current = rank(block.label_id()?).unwrap_or(current);
        if let Some(branch) = block.instructions.last_mut().filter(|end| opcode(end) == Op::Branch)
            && let Some(next) = rank(id(branch, 0))
        {
            branch.operands = id_operands(&[tests[next]]);
        }
        cases.get_mut(current)?.push(block);
    }

    let (boolean, uint) = (module.shaped(Scalar::Bool, 1), module.shaped(Scalar::Uint, 1));
    let mut first = 0;
    let choice = module.code(|code| {
        let selector = code.value(Op::Bitcast, uint, &[id(&switch, 0)]);
        let (default, zero) = (rank(id(&switch, 1)).unwrap_or(labels.len()) as u32, code.module.index(0));
        first = code.module.number(Scalar::Uint, default);
        // A sum, since on OpenGL a chain of choices becomes branches inside each other.
        for at in (2..switch.operands.len()).step_by(2) {
            let value = code.module.number(Scalar::Uint, literal(&switch, at));
            let case = rank(id(&switch, at + 1)).unwrap_or(labels.len()) as u32;
            let distance = code.module.number(Scalar::Uint, case.wrapping_sub(default));
            let is_chosen = code.value(Op::IEqual, boolean, &[selector, value]);
            let added = code.value(Op::Select, uint, &[is_chosen, distance, zero]);
            first = code.value(Op::IAdd, uint, &[first, added]);
        }
        let constant = code.module.number(Scalar::Int, 0);
        code.selection(merge);
        code.statement(Op::Switch, &[constant, tests[0]]);
    });
    let instructions = &mut function.blocks[header].instructions;
    instructions.splice(instructions.len() - 2.., choice);

    let mut row = Vec::new();
    for (index, case) in cases.into_iter().enumerate() {
        let test = module.code(|code| {
            let own = code.module.index(index);
            let runs = code.value(Op::ULessThanEqual, boolean, &[first, own]);
            code.selection(tests[index + 1]);
            code.statement(Op::BranchConditional, &[runs, labels[index], tests[index + 1]]);
        });
        row.push(Module::block(tests[index], test));
        row.extend(case);
    }
    row.push(Module::block(tests[labels.len()], module.code(|code| code.statement(Op::Branch, &[merge]))));
    function.blocks.splice(header + 1..header + 1, row);
    Some(())
}
