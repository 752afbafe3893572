//! `schema`: the JSON Schema of lesson files, by which editors complete their keys.

use super::{CommandResult, output};
use crate::lesson::format::schema;

pub fn run() -> CommandResult {
    output::print(&format!("{:#}\n", schema()))
}
