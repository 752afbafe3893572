//! How deep a function's branches and loops lie inside each other.

use rspirv::{
    dr::Function,
    spirv::{Op, Word},
};

use super::module::{id, opcode};

#[derive(Default)]
pub struct Nesting {
    /// As the text shows it.
    pub as_written: usize,
    /// After inlining, and once each early `return`, `break` or `continue` has put the code after it in a branch.
    pub in_driver: usize,
}

/// An `if`, a `switch` or a loop that has begun.
struct Construct {
    merge: Word,
    update: Word,
    /// The `break`s and `continue`s that have left it so far.
    exits: usize,
}

impl Nesting {
    /// `callee_depth` gives `in_driver` for each function that this one calls.
    pub fn of(function: &Function, mut callee_depth: impl FnMut(Word) -> usize) -> Self {
        let (mut open, mut here, mut deepest) = (Vec::<Construct>::new(), 0, Self::default());
        for block in &function.blocks {
            if let Some(ended) = open.pop_if(|last| block.label_id() == Some(last.merge)) {
                here -= 1 + ended.exits;
            }
            for instruction in &block.instructions {
                let target = id(instruction, 0);
                match opcode(instruction) {
                    Op::FunctionCall => deepest.in_driver = deepest.in_driver.max(here + callee_depth(target)),
                    Op::SelectionMerge | Op::LoopMerge => {
                        open.push(Construct { merge: target, update: id(instruction, 1), exits: 0 });
                        here += 1;
                    }
                    Op::Return | Op::ReturnValue if !open.is_empty() => here += 1,
                    Op::Branch => {
                        let is_target = |construct: &Construct| [construct.merge, construct.update].contains(&target);
                        // A branch to the end of the innermost construct is no early exit.
                        if let Some(left) = open.iter().rposition(is_target).filter(|at| at + 1 < open.len()) {
                            open[left].exits += 1;
                            here += 1;
                        }
                    }
                    _ => {}
                }
                deepest =
                    Self { as_written: deepest.as_written.max(open.len()), in_driver: deepest.in_driver.max(here) };
            }
        }
        deepest
    }
}
