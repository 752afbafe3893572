//! The shader's time. It moves only when it is told how much time has passed.

use crate::gpu::FRAMES_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// In double precision, so that small steps still count after hours.
    seconds: f64,
    pub delta: f32,
    pub frame: u32,
    pub is_playing: bool,
    /// How often it has been reset to the start. Each reset clears the buffers.
    pub rewinds: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { seconds: 0.0, delta: 0.0, frame: 0, is_playing: true, rewinds: 0 }
    }
}

impl Clock {
    pub fn seconds(&self) -> f32 {
        self.seconds as f32
    }

    pub fn advance(&mut self, delta: f32) {
        if self.is_playing {
            (self.seconds, self.delta, self.frame) =
                (self.seconds + f64::from(delta), delta, self.frame.saturating_add(1));
        }
    }

    /// Also sets the frame number, at 60 frames a second.
    pub fn set(&mut self, seconds: f32) {
        (self.seconds, self.frame) = (seconds.into(), (seconds * FRAMES_PER_SECOND).round() as u32);
        self.rewinds += u32::from(self.frame == 0);
    }

    /// Moves forward or back by a number of frames.
    pub fn step(&mut self, frames: i32) {
        self.frame = ((self.seconds * f64::from(FRAMES_PER_SECOND)).round() as u32).saturating_add_signed(frames);
        (self.seconds, self.delta) = (f64::from(self.frame) / f64::from(FRAMES_PER_SECOND), FRAMES_PER_SECOND.recip());
    }
}
