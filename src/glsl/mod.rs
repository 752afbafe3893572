//! GLSL as text: tokens, declarations, a syntax tree, and the numbers that sliders rewrite. All but the syntax tree
//! accept any text, even unfinished. Validating a shader is left to the compiler.

pub mod builtins;
pub mod highlight;
mod lexer;
pub mod library;
pub mod literal;
mod macros;
mod outline;
pub mod scopes;
pub mod slider;
pub mod tree;
mod typing;

pub use lexer::{Kind, Token, closing, code_tokens, is_keyword, is_type, opening, tokens};
pub use macros::{Macro, macros};
pub use outline::{Declaration, Function, Outline, Scope};
pub use typing::{SWIZZLE_SETS, is_swizzle};
