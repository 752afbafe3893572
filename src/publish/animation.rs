//! Renders some seconds of a shader as a GIF.

use crate::{
    diagnostic::Diagnostic,
    engine::{Engine, Pool, Problems, Sketch},
    gpu::{Inputs, Picture, Size},
};

/// GIF delays are whole hundredths of a second, so the frame rate must divide 100.
const FRAMES_PER_SECOND: u16 = 25;
/// The quantiser's speed, from 1 to 30: it samples one pixel in this many to choose a frame's 256 colours.
const PALETTE_SPEED: i32 = 20;

pub struct Animation {
    pub size: Size,
    /// The clock at the first frame.
    pub start: f32,
    /// Zero gives one frame, drawn as a still picture is.
    pub seconds: f32,
}

impl Animation {
    pub fn frames(seconds: f32) -> usize {
        ((seconds * f32::from(FRAMES_PER_SECOND)).round() as usize).max(1)
    }

    /// `drawn` is called after each frame.
    pub fn gif(&self, pool: &Pool, sketch: &Sketch, drawn: &(dyn Fn() + Sync)) -> Result<Vec<u8>, Problems> {
        let [width, height] = self.size.map(|side| side as u16);
        let time_delta = if self.seconds > 0.0 { f32::from(FRAMES_PER_SECOND).recip() } else { 0.0 };
        // Once a frame has failed, the others would only take their time to fail too.
        let failure = std::sync::OnceLock::new();
        let draw = |engine: &Engine, &frame: &u32| {
            failure.get().is_none().then_some(())?;
            let inputs = Inputs { frame, time_delta, ..Inputs::at_time(self.start + frame as f32 * time_delta) };
            let picture = engine.picture(sketch, self.size, &inputs).map_err(|found| failure.set(found)).ok()?;
            let mut frame = gif::Frame::from_rgb_speed(width, height, picture.pixels.as_flattened(), PALETTE_SPEED);
            frame.delay = 100 / FRAMES_PER_SECOND;
            frame.make_lzw_pre_encoded();
            drawn();
            Some(frame)
        };
        let numbers = Vec::from_iter(0..Self::frames(self.seconds) as u32);
        // With buffers, one engine draws all the frames, since each depends on the one before.
        let frames = match sketch.has_memory() {
            true => numbers.iter().map(|frame| draw(pool.engine(), frame)).collect(),
            false => pool.map(&numbers, draw),
        };
        if let Some(problems) = failure.into_inner() {
            return Err(problems);
        }
        let assemble = || {
            let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            encoder.write_raw_extension(gif::Extension::Comment.into(), &[Picture::MAKER.as_bytes()])?;
            frames.into_iter().flatten().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(&frame))?;
            encoder.into_inner()
        };
        Ok(assemble().map_err(|error| Diagnostic::error(format!("cannot encode the GIF: {error}")))?)
    }
}
