//! Runs the shader's clock, and hands the shader what the learner has done since its last frame.
//! A project with buffers goes on only when its last frame is on screen, so that none is skipped.

use crate::{
    gpu::{FRAMES_PER_SECOND, Inputs, Keys, Mouse},
    study::Clock,
    ui::state::ViewState,
};

/// After a longer pause between frames, the clock goes on as if it had been this long.
const LONGEST_FRAME: f32 = 0.5;
/// A frame may come this share of its time early, as a screen's frames are never quite even.
const SLACK: f32 = 0.25;

#[derive(Default)]
pub struct FrameClock {
    /// When the clock last advanced, while it runs.
    ticked: Option<f64>,
    /// How many frames of a simulation are due, with the fraction that is left over.
    frames_due: f32,
    /// The id of the current playback. `rewinds` is the clock's count of resets when it began.
    run: u32,
    rewinds: u32,
    /// The frame that `mouse` and `keys` are for.
    frame: u32,
    mouse: Mouse,
    keys: Keys,
    has_click: bool,
}

impl FrameClock {
    pub fn is_running(&self) -> bool {
        self.ticked.is_some()
    }

    /// Starts a new playback, with cleared buffers.
    pub fn restart(&mut self) {
        self.run += 1;
    }

    /// Advances the clock, and returns whether it moved. `now` is `None` while it is paused. `is_shown` is `None`
    /// without buffers, and otherwise says whether the current frame is on screen yet.
    pub fn tick(&mut self, clock: &mut Clock, now: Option<f64>, is_shown: Option<bool>) -> bool {
        let passed = std::mem::replace(&mut self.ticked, now).zip(now).map(|(before, now)| (now - before) as f32);
        let Some(passed) = passed.filter(|&passed| passed > 0.0) else { return false };
        let Some(is_shown) = is_shown else {
            clock.advance(passed.min(LONGEST_FRAME));
            return true;
        };
        self.frames_due = (self.frames_due + passed * FRAMES_PER_SECOND).min(1.0 + SLACK);
        let goes_on = is_shown && self.frames_due >= 1.0 - SLACK;
        if goes_on {
            self.frames_due -= 1.0;
            clock.step(1);
        }
        goes_on
    }

    /// Samples the pointer and the keys. With buffers it does so once per simulated frame, so that no press is missed.
    pub fn take_input(&mut self, view: &mut ViewState, clock: &Clock, has_memory: bool) {
        if std::mem::replace(&mut self.rewinds, clock.rewinds) != clock.rewinds {
            self.restart();
            view.keys.toggled.clear();
        }
        self.has_click |= view.mouse.is_new_click;
        if std::mem::replace(&mut self.frame, clock.frame) != clock.frame || !has_memory {
            let is_new_click = std::mem::take(&mut self.has_click);
            self.mouse = Mouse { is_new_click, is_down: view.mouse.is_down || is_new_click, ..view.mouse };
            let pressed = std::mem::take(&mut view.keys.pressed);
            self.keys = Keys { held: &view.keys.held | &pressed, pressed, toggled: view.keys.toggled.clone() };
        }
    }

    /// Whether this frame's inputs hold a key press, which one more frame is needed to clear.
    pub fn has_key_press(&self) -> bool {
        !self.keys.pressed.is_empty()
    }

    pub fn inputs(&self, clock: &Clock, date: [f32; 4], has_memory: bool) -> Inputs {
        let (mouse, keys, time, time_delta) = (self.mouse, self.keys.clone(), clock.seconds(), clock.delta);
        let inputs = Inputs {
            time,
            time_delta,
            frame: clock.frame,
            date,
            sample_rate: 44_100.0,
            mouse,
            keys,
            ..Inputs::default()
        };
        if has_memory { Inputs { run: Some(self.run), ..inputs.in_frame(inputs.nearest_frame()) } } else { inputs }
    }
}
