//! GLSL as text: tokens, declarations, and the numbers that sliders rewrite.
//! All but the syntax tree accept any text, finished or not. Judging a shader is the compiler's job.

pub mod builtins;
pub mod knob;
mod lexer;
mod macros;
mod outline;
pub mod tree;

pub use lexer::{Kind, Token, closing, code_tokens, is_keyword, is_type, opening, tokens};
pub use macros::{Macro, macros};
pub use outline::{Declaration, Function, Outline, Scope};
