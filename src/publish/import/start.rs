//! The shader that an article starts from, and never prints.

use std::path::Path;

use super::{ErrorCheck, as_warning};
use crate::{
    diagnostic::{Diagnostic, Source},
    files,
};

pub struct StartShader {
    pub shader: Source,
    pub warning: Option<Diagnostic>,
}

impl StartShader {
    pub fn read(path: &Path, error_in: ErrorCheck) -> Result<Self, Diagnostic> {
        let shader = files::read(path)?;
        let warning =
            error_in(shader.text()).map(|error| as_warning(error, "this step does not compile: ").within(&shader));
        Ok(Self { shader, warning })
    }
}
