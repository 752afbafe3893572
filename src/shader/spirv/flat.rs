//! Flattens a function's control flow into a sequence of `if (next == block)`, each followed by the choice of `next`.
//! Only its loops still lie inside each other. The blocks must be in an order in which only loops jump back.

use rspirv::{
    dr::{Block, Function, Instruction, Operand},
    spirv::{LoopControl, Op, Word},
};

use super::{
    code::Code,
    link::RUNTIME,
    module::{Module, id, opcode},
    phi::Variables,
};
use crate::glsl::literal::Scalar;

/// No block has this label, so nothing more runs.
const RETURNED: Word = 0;

pub fn flatten(module: &mut Module, function: &mut Function) {
    let mut variables = Variables::default();
    variables.replace_phis(module, &mut function.blocks);
    variables.pass_values_on(module, &mut function.blocks);
    let uint = module.shaped(Scalar::Uint, 1);
    let returns = function.def.as_ref().and_then(|def| def.result_type).filter(|&ty| ty != RUNTIME.void);
    let (next, result) = (variables.add(module, uint), returns.map(|ty| variables.add(module, ty)));

    let mut old = std::mem::take(&mut function.blocks).into_iter();
    let Some(entry) = old.next() else { return };
    let mut row = Row { module, variables, next, result, blocks: Vec::new() };
    let exit = row.run(entry);
    let always = row.module.shaped(Scalar::Bool, 1);
    let always = row.module.declare(Op::ConstantTrue, Some(always), vec![]);
    row.jump(always, &exit);
    let mut loops = Vec::new();
    for block in old {
        let label = block.label_id().unwrap_or(0);
        if let Some(ended) = loops.pop_if(|last: &mut OpenLoop| last.merge == label) {
            row.end_loop(&ended);
        }
        if let Some(marker) = block.instructions.iter().find(|found| opcode(found) == Op::LoopMerge) {
            loops.push(row.begin_loop(label, id(marker, 0)));
        }
        let is_next = row.is_next(label);
        let after = row.guard(is_next, label);
        let exit = row.run(block);
        row.go_on_to(after);
        row.jump(is_next, &exit);
    }
    row.write(|code| match result {
        Some(result) => {
            let value = code.load(result);
            code.statement(Op::ReturnValue, &[value]);
        }
        None => code.statement(Op::Return, &[]),
    });
    row.blocks[0].instructions.splice(..0, row.variables.declared);
    function.blocks = row.blocks;
}

/// The new blocks. The last one is still being written.
struct Row<'a> {
    module: &'a mut Module,
    variables: Variables,
    next: Word,
    result: Option<Word>,
    blocks: Vec<Block>,
}

/// Where an old block leads.
enum Exit {
    To(Word),
    /// By the bool in a variable: to the first label if it is true.
    Either(Word, [Word; 2]),
}

/// The labels of a loop's old `header` and `merge`, and those of the new loop around its blocks.
struct OpenLoop {
    header: Word,
    merge: Word,
    top: Word,
    bottom: Word,
    exit: Word,
    after: Word,
}

impl Row<'_> {
    fn write(&mut self, write: impl FnOnce(&mut Code)) {
        let code = self.module.code(write);
        self.blocks.last_mut().into_iter().for_each(|last| last.instructions.extend_from_slice(&code));
    }

    fn begin(&mut self, label: Word) {
        self.blocks.push(Module::block(label, Vec::new()));
    }

    fn go_on_to(&mut self, label: Word) {
        self.write(|code| code.statement(Op::Branch, &[label]));
        self.begin(label);
    }

    fn is_next(&mut self, label: Word) -> Word {
        let (next, boolean, label) =
            (self.next, self.module.shaped(Scalar::Bool, 1), self.module.index(label as usize));
        let mut answer = 0;
        self.write(|code| {
            let now = code.load(next);
            answer = code.value(Op::IEqual, boolean, &[now, label]);
        });
        answer
    }

    /// Goes to `inside` on a condition. Returns the label of what follows.
    fn guard(&mut self, condition: Word, inside: Word) -> Word {
        let after = self.module.new_id();
        self.write(|code| {
            code.selection(after);
            code.statement(Op::BranchConditional, &[condition, inside, after]);
        });
        after
    }

    /// Adds an old block, without its jump.
    fn run(&mut self, mut block: Block) -> Exit {
        block.instructions.retain(|found| !matches!(opcode(found), Op::SelectionMerge | Op::LoopMerge));
        let jump = block.instructions.pop();
        self.blocks.push(block);
        let Some(jump) = jump else { return Exit::To(RETURNED) };
        match (opcode(&jump), self.result) {
            (Op::Branch, _) => Exit::To(id(&jump, 0)),
            // Each switch has only its default left.
            (Op::Switch, _) => Exit::To(id(&jump, 1)),
            (Op::BranchConditional, _) => {
                let boolean = self.module.shaped(Scalar::Bool, 1);
                let choice = self.variables.add(self.module, boolean);
                self.write(|code| code.statement(Op::Store, &[choice, id(&jump, 0)]));
                Exit::Either(choice, [id(&jump, 1), id(&jump, 2)])
            }
            (Op::ReturnValue, Some(result)) => {
                self.write(|code| code.statement(Op::Store, &[result, id(&jump, 0)]));
                Exit::To(RETURNED)
            }
            _ => Exit::To(RETURNED),
        }
    }

    /// Sets `next` on a condition. Outside the guards, a driver folds a whole row of these in one pass,
    /// where a font's function is called with a constant.
    fn jump(&mut self, condition: Word, exit: &Exit) {
        let (next, uint) = (self.next, self.module.shaped(Scalar::Uint, 1));
        self.write(|code| {
            let target = match *exit {
                Exit::To(label) => code.module.index(label as usize),
                Exit::Either(choice, labels) => {
                    let ([first, second], choice) =
                        (labels.map(|to| code.module.index(to as usize)), code.load(choice));
                    code.value(Op::Select, uint, &[choice, first, second])
                }
            };
            let now = code.load(next);
            let new = code.value(Op::Select, uint, &[condition, target, now]);
            code.statement(Op::Store, &[next, new]);
        });
    }

    fn begin_loop(&mut self, header: Word, merge: Word) -> OpenLoop {
        let [entry, top, first, bottom, exit] = std::array::from_fn(|_| self.module.new_id());
        let is_next = self.is_next(header);
        let after = self.guard(is_next, entry);
        self.begin(entry);
        self.go_on_to(top);
        let marker = vec![Operand::IdRef(exit), Operand::IdRef(bottom), Operand::LoopControl(LoopControl::NONE)];
        self.write(|code| code.push(Instruction::new(Op::LoopMerge, None, None, marker)));
        self.go_on_to(first);
        OpenLoop { header, merge, top, bottom, exit, after }
    }

    fn end_loop(&mut self, open: &OpenLoop) {
        self.go_on_to(open.bottom);
        let again = self.is_next(open.header);
        self.write(|code| code.statement(Op::BranchConditional, &[again, open.top, open.exit]));
        self.begin(open.exit);
        // A loop that the driver has cut short must still reach its end, which puts the blame on it.
        let was_cut = self.is_next(open.header);
        self.jump(was_cut, &Exit::To(open.merge));
        self.go_on_to(open.after);
    }
}
