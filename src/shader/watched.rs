//! The compiler in a browser. It runs in a worker, which the page ends if a text exhausts it. The worker that takes
//! over is told of such jobs, and refuses them with the error that the desktop gives.

use std::time::Duration;

use super::{CompileJob, Compiled, compile, limits};
use crate::{diagnostic::Diagnostic, wire};

/// WebAssembly takes about twice the time of native code.
const SLOWNESS: u32 = 2;

/// A job that has begun: its checksum, and how long it may take.
pub type Begun = (u32, Duration);

pub struct Compiler {
    /// The checksums of the jobs that have ended a worker.
    pub exhausting: Vec<u32>,
    /// Tells the page of each job as it begins, and of nothing as it ends.
    pub announce: fn(Option<Begun>),
}

impl Compiler {
    pub fn compile(&self, job: &CompileJob) -> Result<Compiled, Vec<Diagnostic>> {
        let checksum = crc32fast::hash(&wire::encode(job).unwrap_or_default());
        if self.exhausting.contains(&checksum) {
            return Err(limits::compiler_exhausted().into());
        }
        (self.announce)(Some((checksum, limits::compile_time(&job.variant) * SLOWNESS)));
        let answer = compile(job);
        (self.announce)(None);
        answer
    }
}
