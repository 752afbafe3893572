//! `doctor`: which adapter is in use, and whether it draws.

use super::{CommandResult, output};
use crate::{
    diagnostic::Diagnostic,
    engine::{Engine, Sketch},
    gpu::{Inputs, install_hint},
};

pub fn run(engine: &Engine) -> CommandResult {
    output::print(&format!("shaderstep {}\n", env!("CARGO_PKG_VERSION")))?;
    let info = engine.gpu()?.adapter.get_info();
    let kind = match info.device_type {
        wgpu::DeviceType::Cpu => "a software driver: it works, and a GPU's driver would be faster",
        wgpu::DeviceType::Other => "of an unknown kind",
        _ => "a GPU",
    };
    output::print(&format!(
        "adapter   {} ({kind})\nbackend   {:?}\ndriver    {} {}\n",
        info.name, info.backend, info.driver, info.driver_info
    ))?;
    let picture = engine.picture(
        &Sketch::plain("void main() { gl_FragColor = vec4(step(0.5, vUv), 0.2, 1.0); }"),
        [2, 2],
        &Inputs::default(),
    )?;
    if picture.pixels != [[0, 255, 51], [255, 255, 51], [0, 0, 51], [255, 0, 51]] {
        return Err(Diagnostic::error("the adapter draws a test picture wrongly").hint(install_hint()).into());
    }
    output::print("drawing   works\n")
}
