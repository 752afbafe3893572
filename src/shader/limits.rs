//! How large a shader may be. Each limit lies far above real shaders and below what harms a driver.

use std::time::Duration;

use super::Variant;
use crate::{
    diagnostic::Diagnostic,
    glsl::{Kind, Token},
};

pub const TEXT_BYTES: usize = 1 << 20;
/// Text after macros are expanded.
pub const EXPANDED_BYTES: usize = 4 << 20;
/// Tokens after macros are expanded.
pub const TOKENS: usize = 500_000;
/// Brackets inside brackets, and calls inside calls.
pub const NESTING: usize = 256;
/// Branches and loops inside each other. Each `else if` lies inside the one before.
pub const BRANCHES: usize = 1024;
/// Loops, and calls of functions that branch, inside each other. A loop counts twice.
pub const LOOPS_AND_CALLS: usize = 72;
/// Arithmetic operators in one expression.
pub const OPERATORS: usize = 4096;
/// Instructions once every call is replaced by its function, as drivers do.
pub const INLINED_INSTRUCTIONS: u64 = 400_000;
/// Numbers in an array that is only read.
pub const TABLE_SCALARS: u64 = 65_000;
/// Numbers in any other variable. DirectX has no room for more floats in one array.
pub const VARIABLE_SCALARS: u64 = 4096;
/// Numbers in all of those together, not counting those of up to `SMALL_SCALARS`, which live in registers.
pub const ALL_VARIABLES_SCALARS: u64 = 16_384;
pub const SMALL_SCALARS: u64 = 32;
pub const UNIFORMS: usize = 128;
/// Loop passes of one pixel, all loops together.
pub const LOOP_PASSES: u32 = 250_000;
/// Entries of one pixel's trace. Each holds up to four numbers.
pub const TRACE_ENTRIES: u32 = 32_768;
/// A variable with more numbers than this reports only the part that was assigned.
pub const TRACED_SCALARS: u64 = 256;
/// What the compiler's process may take for one shader.
const COMPILE_TIME: Duration = Duration::from_millis(1500);
pub const COMPILE_MEMORY: u64 = 768 << 20;

/// Inspecting adds code to a shader that has already proved to be of a fair size.
pub fn compile_time(variant: &Variant) -> Duration {
    COMPILE_TIME * if *variant == Variant::Picture { 1 } else { 8 }
}

pub(super) fn compiler_exhausted() -> Diagnostic {
    too_large("the compiler ran out of time or memory")
        .hint("look for macros that multiply each other, or for a huge array or constant")
}

pub(super) fn too_large(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the shader is too large: {what}"))
}

pub(super) fn nested_too_deep(what: &str, limit: usize) -> Diagnostic {
    too_large(format!("{what} are nested more than {limit} deep")).hint("use a loop, or look the values up in an array")
}

pub(super) fn check_expansion(expanded: &str) -> Result<(), Diagnostic> {
    let problem = || too_large(format!("its macros expand to more than {} MiB", EXPANDED_BYTES >> 20));
    if expanded.len() > EXPANDED_BYTES {
        Err(problem().hint("look for macros that multiply each other"))
    } else {
        Ok(())
    }
}

pub(super) fn check_tokens(tokens: &[Token]) -> Result<(), Diagnostic> {
    if tokens.len() > TOKENS {
        return Err(too_large(format!("it has more than {TOKENS} words and signs"))
            .hint("look for macros that multiply each other"));
    }
    let (mut depth, mut operators) = (0, 0);
    for token in tokens {
        depth = (depth + token.nesting()).max(0);
        operators = match token.text {
            ";" | "{" | "}" | "," => 0,
            _ => operators + usize::from(token.kind == Kind::Punctuation && token.nesting() == 0 && token.text != "."),
        };
        if depth as usize > NESTING {
            let problem = too_large(format!("brackets are nested more than {NESTING} deep"));
            return Err(problem.at(token.span()).hint("give the inner parts names of their own"));
        }
        if operators > OPERATORS {
            let problem = too_large(format!("one expression has more than {OPERATORS} operators"));
            return Err(problem.at(token.span()).hint("use a loop, and look for macros that multiply each other"));
        }
    }
    Ok(())
}
