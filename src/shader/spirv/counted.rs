//! Finds the loops that count from one constant to another, and so end without being tested for fuel.

use std::collections::{HashMap, HashSet};

use rspirv::{
    dr::{Block, Function, Instruction},
    spirv::{Op, Word},
};

use super::{
    clear,
    flow::{Loop, loops},
    module::{Module, id, ids, opcode},
};

/// A shader that cannot take more passes than this needs no budget. It lies below the cap of Mesa's software drivers.
const SAFE_PASSES: u64 = 60_000;
/// In any other shader, a loop that cannot take more than this, with all inside it, takes all its fuel before it starts.
const SHORT_PASSES: u64 = 128;

/// A counter is followed this far.
const LONGEST_COUNT: u64 = 1 << 20;

/// Loops go by the label of their header.
pub struct Counts {
    /// The passes of each loop that needs no test.
    pub short: HashMap<Word, u64>,
    /// Every loop that counts from one constant to another.
    pub counted: HashSet<Word>,
    /// The most passes that the whole shader can take; `u64::MAX` if that is not known.
    pub total: u64,
}

pub fn find(module: &Module) -> Counts {
    let functions = module.functions_by_id();
    let mut counting =
        PassCounter { module, functions, fixed: fixed_variables(module), totals: HashMap::new(), loops: Vec::new() };
    let total = counting.total(module.main);
    let most = if total <= SAFE_PASSES { SAFE_PASSES } else { SHORT_PASSES };
    let short = counting.loops.iter().filter(|found| found.total <= most);
    let counted = counting.loops.iter().filter(|found| found.passes < u64::MAX).map(|found| found.header).collect();
    Counts { short: short.map(|found| (found.header, found.passes)).collect(), counted, total }
}

struct Measured {
    header: Word,
    passes: u64,
    /// With the loops inside it and in what it calls.
    total: u64,
}

/// Counts are the most that can happen. `u64::MAX` stands for one that is not known.
struct PassCounter<'a> {
    module: &'a Module,
    functions: HashMap<Word, &'a Function>,
    fixed: HashMap<Word, u32>,
    totals: HashMap<Word, u64>,
    loops: Vec<Measured>,
}

impl PassCounter<'_> {
    fn total(&mut self, of: Word) -> u64 {
        let Some(&function) = self.functions.get(&of) else { return 0 };
        if let Some(&known) = self.totals.get(&of) {
            return known;
        }
        let mut in_block = |block: &Block| {
            let passes = block.instructions.iter().map(|found| match opcode(found) {
                Op::FunctionCall => self.total(id(found, 0)),
                // Mesa runs a switch as a loop of one pass.
                Op::Switch => 1,
                Op::Variable => found.result_id.map_or(0, |variable| clear::passes(self.module, variable)),
                _ => 0,
            });
            passes.fold(0, u64::saturating_add)
        };
        let mut by_block: Vec<_> = function.blocks.iter().map(&mut in_block).collect();
        let variables = function.all_inst_iter().filter(|found| opcode(found) == Op::Variable);
        let variables = variables.filter_map(|found| found.result_id).collect();
        // Inner loops come first, and each gathers its blocks' passes in its header.
        for found in loops(function).iter().rev() {
            let inside =
                by_block[found.header..found.merge].iter_mut().map(std::mem::take).fold(1, u64::saturating_add);
            let passes = passes(self, &function.blocks, &variables, found).unwrap_or(u64::MAX);
            let total = passes.saturating_mul(inside).saturating_add(1);
            by_block[found.header] = total;
            self.loops.push(Measured { header: function.blocks[found.header].label_id().unwrap_or(0), passes, total });
        }
        let total = by_block.into_iter().fold(0, u64::saturating_add);
        self.totals.insert(of, total);
        total
    }
}

fn code(block: &Block) -> Vec<&Instruction> {
    block.instructions.iter().filter(|found| opcode(found) != Op::Line).collect()
}

/// The passes of `for (i = A; i < B; i += C)`, where nothing else changes `i`.
fn passes(counting: &PassCounter, blocks: &[Block], variables: &HashSet<Word>, found: &Loop) -> Option<u64> {
    let [read, ref reading_bound @ .., test, branch] = code(&blocks[found.header + 1])[..] else { return None };
    let [reread, step, store, _] = code(&blocks[found.update])[..] else { return None };
    let counter = id(read, 0);
    let mentions = |found: &&Instruction| ids(found).any(|used| used == counter);
    let start = blocks[found.header - 1].instructions.iter().rfind(mentions)?;
    let body = blocks[found.body..found.update].iter().flat_map(|block| &block.instructions);
    // A function that is called could change a global, or what a parameter points to.
    let is_local = variables.contains(&counter);
    let feeds = |from: &Instruction, to: &Instruction, operand| from.result_id == Some(id(to, operand));
    let is_plain = is_local
        && [read, reread, start, store].map(opcode) == [Op::Load, Op::Load, Op::Store, Op::Store]
        && [reread, start, store].iter().all(|found| id(found, 0) == counter)
        && feeds(read, test, 0)
        && feeds(test, branch, 0)
        && Some(id(branch, 2)) == blocks[found.merge].label_id()
        && feeds(reread, step, 0)
        && feeds(step, store, 1)
        && found.update + 1 == found.merge
        && body.filter(mentions).all(|found| opcode(found) == Op::Load);
    let constant = |found: &Instruction| counting.module.constant(id(found, 1)).filter(|_| is_plain);
    let up_to = |bound: u32| count(constant(start)?, (opcode(test), bound), (opcode(step), constant(step)?));
    match reading_bound {
        [] => up_to(constant(test)?),
        // The variable is zero if it is read before it is set.
        [load] if opcode(load) == Op::Load && feeds(load, test, 1) => {
            Some(up_to(*counting.fixed.get(&id(load, 0))?)?.max(up_to(0)?))
        }
        _ => None,
    }
}

/// The variables that get one constant and are otherwise only read, such as `int octaves = 5;`.
fn fixed_variables(module: &Module) -> HashMap<Word, u32> {
    let mut values = HashMap::<Word, Option<u32>>::new();
    for found in module.instructions().filter(|found| opcode(found) != Op::Load) {
        let value = module.constant(id(found, 1)).filter(|_| opcode(found) == Op::Store);
        ids(found).for_each(|used| _ = values.entry(used).and_modify(|value| *value = None).or_insert(value));
    }
    // A parameter has its caller's value first, so only true variables count.
    let variables = module.globals.iter().chain(module.instructions()).filter(|found| opcode(found) == Op::Variable);
    let unset = variables.filter(|found| found.operands.len() == 1).filter_map(|found| found.result_id);
    unset.filter_map(|variable| Some((variable, (*values.get(&variable)?)?))).collect()
}

/// Runs the counter, whose values are the bits of ints or floats.
fn count(mut value: u32, (test, bound): (Op, u32), (step, by): (Op, u32)) -> Option<u64> {
    let (float, int) = (f32::from_bits, u32::cast_signed);
    for passes in 0..=LONGEST_COUNT {
        let goes_on = match test {
            Op::SLessThan => int(value) < int(bound),
            Op::SLessThanEqual => int(value) <= int(bound),
            Op::SGreaterThan => int(value) > int(bound),
            Op::SGreaterThanEqual => int(value) >= int(bound),
            Op::ULessThan => value < bound,
            Op::FOrdLessThan => float(value) < float(bound),
            Op::FOrdLessThanEqual => float(value) <= float(bound),
            Op::FOrdGreaterThan => float(value) > float(bound),
            Op::FOrdGreaterThanEqual => float(value) >= float(bound),
            _ => return None,
        };
        if !goes_on {
            return Some(passes);
        }
        // A GPU may round a step away that is tiny, by itself or beside the counter.
        let is_felt = float(by).is_normal() && float(by).abs() * 1e6 > float(value).abs();
        value = match step {
            Op::IAdd => value.wrapping_add(by),
            Op::ISub => value.wrapping_sub(by),
            Op::FAdd if is_felt => (float(value) + float(by)).to_bits(),
            Op::FSub if is_felt => (float(value) - float(by)).to_bits(),
            _ => return None,
        };
    }
    None
}
