//! `import`: a lesson from a Markdown article, or from a folder of numbered shaders.

use std::path::PathBuf;

use super::{Outcome, new::free_lesson_path, output};
use crate::{files, publish::import, shader::Compiler};

#[derive(clap::Args)]
pub struct Import {
    /// A Markdown file, a folder of shader files, or Shadertoy's JSON
    source: PathBuf,
    /// The lesson file to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(self, compiler: &Compiler) -> Outcome {
        let path = free_lesson_path(&self.output, self.force)?;
        let imported = import::path(&self.source, compiler)?;
        output::report(&imported.warnings);
        files::write_atomically(&path, imported.toml.as_bytes())?;
        let (steps, warnings) = (output::counted(imported.steps, "step"), imported.warnings.len());
        let warnings =
            if warnings == 0 { String::new() } else { format!(", with {}", output::counted(warnings, "warning")) };
        output::note(&format!("Wrote {steps} to {}{warnings}", path.display()));
        Ok(())
    }
}
