//! Makes every loop end: each pass burns fuel, and a loop with none left is left.

use rspirv::{dr::Operand, spirv::Op};

use super::{
    counted::Counts,
    flow::{loops, prepend},
    module::{Module, id},
};
use crate::{glsl::literal::Scalar, shader::BudgetedLoop};

/// Returns each loop that is tested, by the index that the runtime reports.
pub fn add(module: &mut Module, counts: &Counts) -> Vec<BudgetedLoop> {
    let mut tested = Vec::new();
    module.each_function(|module, function| {
        let mut gates = Vec::new();
        for found in loops(function) {
            let header = function.blocks[found.header].label_id().unwrap_or(0);
            // The block before a header is the one that enters the loop.
            let entering = &mut function.blocks[found.header - 1].instructions;
            let (mut fuel, end) = (0, entering.len() - 1);
            if let Some(&passes) = counts.short.get(&header) {
                let cost = module.number(Scalar::Int, passes as u32);
                entering
                    .splice(end..end, module.code(|code| _ = code.call("loop_pass", Some((Scalar::Bool, 1)), &[cost])));
                continue;
            }
            let index = module.index(tested.len());
            tested.push(BudgetedLoop { line: found.line, is_counted: counts.counted.contains(&header) });
            entering.splice(end..end, module.code(|code| fuel = code.call("loop_enter", Some((Scalar::Int, 1)), &[])));
            prepend(
                &mut function.blocks[found.merge],
                module.code(|code| _ = code.call("loop_leave", None, &[index, fuel])),
            );

            let (gate, merge) = (module.new_id(), function.blocks[found.merge].label_id().unwrap_or(0));
            let Some(branch) = function.blocks[found.header].instructions.last_mut() else { continue };
            let first = id(branch, 0);
            branch.operands[0] = Operand::IdRef(gate);
            let test = module.code(|code| {
                let cost = code.module.number(Scalar::Int, 1);
                let goes_on = code.call("loop_pass", Some((Scalar::Bool, 1)), &[cost]);
                code.statement(Op::BranchConditional, &[goes_on, first, merge]);
            });
            gates.push((found.header + 1, Module::block(gate, test)));
        }
        for (at, gate) in gates.into_iter().rev() {
            function.blocks.insert(at, gate);
        }
    });
    tested
}
