//! Makes our stand-ins for Shadertoy's stock media. Most are drawn by assets/stock/stand-ins.frag.

use super::{cube, flat, font, volume};
use crate::{
    engine::{Engine, Problems, Sketch, passes::turn_to_face},
    gpu::{FORMAT, Inputs, Settings},
    lesson::Params,
    project::{Channel, Dimension, Feed, Output},
    shader::{Variant, inputs::CUBE_FACE},
};

const SHADER: &str = include_str!("../../../assets/stock/stand-ins.frag");

impl Engine {
    pub(super) fn stand_in(
        &self,
        owner: &Sketch,
        channel: &Channel,
        has_mipmaps: bool,
        time: f32,
    ) -> Result<wgpu::Texture, Problems> {
        let (recipe, size, is_grey, time) = match channel.feed {
            Feed::StandIn(stock) => (stock.facts().recipe, stock.facts().size, stock.facts().is_grey, 0.0),
            Feed::Audio => ("audio", [512, 2], true, time),
            _ => ("town", [640, 360], false, time),
        };
        let gpu = self.gpu()?;
        match recipe {
            "font" => return Ok(flat(gpu, size, font::atlas(size[0] as usize, channel.flip).as_flattened())),
            "volume" => {
                return Ok(volume(
                    gpu,
                    size[0] as usize,
                    (0..size[0].pow(3)).map(|index| noise_texel(index, is_grey)).collect(),
                ));
            }
            _ => {}
        }
        let is_cube = channel.dimension == Dimension::Cube;
        let is_upside_down = if is_cube { channel.flip } else { !channel.flip && channel.feed != Feed::Audio };
        let settings = Settings::from([("upside_down".into(), vec![is_upside_down.into()])]);
        let sketch = Sketch::of_text(&source(recipe, is_grey, is_cube).into(), &Params::new(), &settings);
        let program = self.plain_program(&sketch, &Variant::Store(Output::Bytes), Vec::new(), owner)?;
        let mut call = sketch.binder().draw_call(program, size, &Inputs::at_time(time));
        let draw = |face: u32| {
            let texture = gpu.blank(size, Dimension::Flat, FORMAT, has_mipmaps);
            turn_to_face(&mut call, face);
            self.run(&sketch, |gpu| gpu.store(&call, &texture)).map(|()| texture)
        };
        let mut faces = (0..if is_cube { 6 } else { 1 }).map(draw).collect::<Result<Vec<_>, _>>()?;
        Ok(if is_cube { cube(gpu, &faces, false) } else { faces.remove(0) })
    }
}

/// The shader for a stand-in. `recipe` is a function's name, optionally followed by two colours in hexadecimal.
fn source(recipe: &str, is_grey: bool, is_cube: bool) -> String {
    let mut words = recipe.split(' ');
    let mut head = format!("#define LOOK {}\n", words.next().unwrap_or_default());
    for name in ["DARK", "LIGHT"] {
        let [_, r, g, b] = u32::from_str_radix(words.next().unwrap_or_default(), 16).unwrap_or(0).to_be_bytes();
        head += &format!("#define {name} (vec3({r}, {g}, {b}) / 255.0)\n");
    }
    if is_grey {
        head += "#define GREY\n";
    }
    if is_cube {
        head += &format!("#define CUBE\nuniform float {CUBE_FACE};\n");
    }
    head + SHADER
}

/// A texel of noise.
fn noise_texel(index: u32, is_grey: bool) -> [u8; 4] {
    let mixed = (0..3).fold(index, |bits, _| (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D).wrapping_add(1));
    let bytes = (mixed ^ mixed >> 16).to_le_bytes();
    if is_grey { [bytes[0], 0, 0, u8::MAX] } else { bytes }
}
