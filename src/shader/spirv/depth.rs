//! Keeps code shallow. Mesa's software drivers silently ignore a condition that lies more than 80 branches deep,
//! and they count in more than the text shows: calls, and all that follows an early `return` or `break`.

use std::collections::{HashMap, HashSet};

use rspirv::{dr::Function, spirv::Word};

use super::{flat, module::Module, nesting::Nesting};
use crate::{
    diagnostic::Diagnostic,
    glsl::Outline,
    shader::{limits, refusals::at_line},
};

/// This leaves room for the runtime, and for a loop that the driver unrolls into 32 nested passes.
const SHALLOW: usize = 40;

pub fn limit(module: &mut Module, outline: &Outline) -> Result<(), Diagnostic> {
    let mut flattened = HashSet::new();
    // Flat code is slower, so the functions that are deep by themselves go first.
    for tolerated in [SHALLOW / 4, 1] {
        if through_calls(module)[&module.main] <= SHALLOW {
            return Ok(());
        }
        module.each_function(|module, function| {
            if Nesting::of(function, |_| 0).in_driver > tolerated && flattened.insert(function.def_id()) {
                flat::flatten(module, function);
            }
        });
    }
    let too_deep = through_calls(module).into_iter().filter(|found| found.1 > limits::LOOPS_AND_CALLS);
    too_deep.min_by_key(|&(function, depth)| (depth, function)).map_or(Ok(()), |(function, _)| {
        let problem = limits::nested_too_deep("loops, and calls of functions that branch,", limits::LOOPS_AND_CALLS);
        Err(at_line(problem, outline, module.function_line(function)))
    })
}

/// The depth of every function that runs, with all that it calls.
fn through_calls(module: &Module) -> HashMap<Word, usize> {
    fn visit(of: Word, functions: &HashMap<Word, &Function>, known: &mut HashMap<Word, usize>) -> usize {
        if let Some(&found) = known.get(&of) {
            return found;
        }
        let nesting = |function: &&Function| Nesting::of(function, |callee| visit(callee, functions, known));
        let found = functions.get(&of).map(nesting).map_or(0, |nesting| nesting.in_driver);
        known.insert(of, found);
        found
    }
    let mut known = HashMap::new();
    visit(module.main, &module.functions_by_id(), &mut known);
    known
}
