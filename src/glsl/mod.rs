//! GLSL as text: tokens, declarations, and the numbers that sliders rewrite.
//! All but the syntax tree accept any text, finished or not. Judging a shader is the compiler's job.

pub mod builtins;
pub mod highlight;
pub mod knob;
mod lexer;
pub mod library;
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
