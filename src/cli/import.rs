//! `import`: a lesson from an article, a saved page, a chapter of the Book of Shaders, or a folder of numbered shaders.

use std::path::PathBuf;

use super::{CommandResult, new::free_lesson_path, output};
use crate::{files, publish::import, shader::Compiler};

#[derive(clap::Args)]
pub struct Import {
    /// An article (Markdown, HTML or plain text), a chapter of the Book of Shaders, a folder of shaders, or Shadertoy's JSON
    source: PathBuf,
    /// The lesson file to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The shader that the article's first diff changes, if the article never prints it
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(self, compiler: &Compiler) -> CommandResult {
        let path = free_lesson_path(&self.output, self.force)?;
        files::check_writable(&path)?;
        let request = import::ImportRequest { source: &self.source, start: self.start.as_deref(), lesson: &path };
        let imported = import::path(&request, compiler)?;
        output::report(&imported.warnings);
        for attachment in &imported.attachments {
            files::write(&attachment.path, attachment.file.bytes().unwrap_or_default())?;
        }
        files::write_atomically(&path, imported.toml.as_bytes())?;
        let (steps, warnings) = (output::counted(imported.steps, "step"), imported.warnings.len());
        let warnings =
            if warnings == 0 { String::new() } else { format!(", with {}", output::counted(warnings, "warning")) };
        output::note(&format!("Wrote {steps} to {}{warnings}", path.display()));
        if !imported.attachments.is_empty() {
            output::note(&format!("Copied {} beside it", output::counted(imported.attachments.len(), "file")));
        }
        Ok(())
    }
}
