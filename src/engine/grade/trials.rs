//! The conditions under which an answer is compared with the goal, in the order that best explains a failure.

use crate::{
    engine::Control,
    glsl::literal::Scalar,
    gpu::{Inputs, Mouse, Settings, Size},
};

const TIMES: [f32; 3] = [1.3, 4.7, 11.9];
/// Many tiny extra trials catch an answer that is wrong for only part of a cycle. Their times hit each hundredth of a
/// one-second period once, offset a little from the round numbers at which an edge can fall.
const QUICK_TRIALS: u8 = 100;
const QUICK_TIME_STEP: f32 = 0.11;
const OFF_ROUND: f32 = 0.003;
const QUICK_HEIGHT: u32 = 36;
/// With buffers, these frames take the place of all the times.
const FRAMES: [u32; 7] = [1, 2, 3, 7, 20, 45, 78];
/// Left and up with space; right and down; and W and D.
const KEYS: [&[u8]; 3] = [&[37, 38, 32], &[39, 40], &[87, 68]];
const POINTERS: [[f32; 2]; 2] = [[0.71, 0.37], [0.23, 0.83]];
/// Slider values to try, as fractions of the range, with one for each component of a vector.
const SHARES: [[f32; 4]; 2] = [[0.27, 0.61, 0.83, 0.43], [0.73, 0.37, 0.19, 0.57]];

/// Places near a slider's ends. At the very end a shader often divides by zero, and right answers differ.
const END_SHARES: [[f32; 4]; 2] = [[0.04, 0.96, 0.04, 0.96], [0.96, 0.04, 0.96, 0.04]];
/// An integer slider with few values may select between cases, so every value is tried, and up to `FEW_COMBINATIONS`
/// combinations of such sliders.
const FEW_CHOICES: f32 = 12.0;
const FEW_COMBINATIONS: usize = 32;

/// What a trial changes from the first one.
#[derive(Clone, Copy)]
pub enum Varied<'a> {
    Nothing,
    Detail,
    Time,
    Pointer,
    Keys,
    Slider(&'a Control),
    Sliders,
    Canvas,
}

#[derive(Clone)]
pub struct Trial<'a> {
    pub varied: Varied<'a>,
    pub size: Size,
    /// Above 1, only one pixel in `stride` is drawn, in a pattern that still samples every row and every column.
    pub stride: u32,
    /// A tiny size to try first. If the answer matches there, the trial passes without being drawn at full size.
    pub quick_size: Option<Size>,
    pub inputs: Inputs,
    pub settings: Settings,
}

impl Trial<'_> {
    /// A trial takes `stride` passes, each of which draws one pixel of every `stride` by `stride` block. These are that
    /// pixel's offsets from the block's centre.
    pub fn offsets(&self) -> impl Iterator<Item = [f32; 2]> {
        let middle = (self.stride - 1) as f32 / 2.0;
        (0..self.stride).map(move |pass| [pass, pass * 7 % self.stride].map(|pixel| pixel as f32 - middle))
    }

    pub fn quick_version(&self) -> Option<Self> {
        self.quick_size.map(|size| Self { size, quick_size: None, ..self.clone() })
    }

    /// This trial with the input that it varies reset. Comparing the two shows whether a shader reacts to that input at
    /// all.
    pub fn unvaried(&self) -> Self {
        match self.varied {
            Varied::Time => Self { inputs: Inputs::default(), ..self.clone() },
            Varied::Pointer => {
                Self { inputs: Inputs { mouse: Mouse::default(), ..self.inputs.clone() }, ..self.clone() }
            }
            _ => Self { settings: Settings::new(), ..self.clone() },
        }
    }
}

/// What the goal and the answer depend on.
pub struct TrialPlan<'a> {
    pub aspect: Option<f32>,
    pub sliders: Vec<&'a Control>,
    pub moves: bool,
    pub follows_pointer: bool,
    pub follows_keys: bool,
    /// Whether a frame depends on those before it, which must then all be drawn.
    pub has_memory: bool,
    pub has_derivatives: bool,
}

impl<'a> TrialPlan<'a> {
    /// Heights are multiples of 9, and of 18 for a lesson's own aspect, so that the usual aspects come out exact.
    fn at_height(&self, height: u32, varied: Varied<'a>) -> Trial<'a> {
        let size = crate::lesson::size_at_height(self.aspect, height);
        Trial { varied, size, stride: 1, quick_size: None, inputs: Inputs::default(), settings: Settings::new() }
    }

    /// The basic trial. Its width and height are not multiples of 10, so that a pattern which repeats ten times is
    /// sampled at different offsets in each tile.
    pub fn plain(&self, varied: Varied<'a>) -> Trial<'a> {
        self.at_height(if self.aspect.is_some() { 234 } else { 207 }, varied)
    }

    fn quick(&self, varied: Varied<'a>) -> Trial<'a> {
        Trial { quick_size: Some(crate::lesson::size_at_height(self.aspect, QUICK_HEIGHT)), ..self.plain(varied) }
    }

    /// A trial at the size that `render` uses. Derivatives need neighbouring pixels, so with them the stride is 1.
    pub fn full_size(&self) -> Trial<'a> {
        Trial { stride: if self.has_derivatives { 1 } else { 5 }, ..self.at_height(720, Varied::Detail) }
    }

    /// A few small trials that vary the clock, the pointer and the sliders, which tell two wrong answers apart.
    pub fn one_of_each_kind(&self) -> Vec<Trial<'a>> {
        let time = if self.has_memory { 0.25 } else { TIMES[0] };
        let mut trials = vec![self.plain(Varied::Nothing)];
        trials.extend(
            (self.moves || self.follows_pointer)
                .then(|| with_time_and_mouse(self.plain(Varied::Time), time, POINTERS[0])),
        );
        if !self.sliders.is_empty() {
            let nudged = |control: &&Control| (control.name.clone(), moved(control, SHARES[1], 0.5));
            let trial = Trial { settings: self.sliders.iter().map(nudged).collect(), ..self.plain(Varied::Sliders) };
            trials.push(with_time_and_mouse(trial, time, POINTERS[1]));
        }
        trials
    }

    pub fn trials(&self) -> Vec<Trial<'a>> {
        let mut trials = vec![self.plain(Varied::Nothing), self.full_size()];
        trials.extend(
            (!self.has_derivatives && !self.has_memory)
                .then(|| Trial { stride: 30, ..self.at_height(2160, Varied::Detail) }),
        );
        if self.has_memory {
            trials.extend(
                FRAMES.map(|frame| Trial { inputs: Inputs::default().in_frame(frame), ..self.plain(Varied::Time) }),
            );
        } else if self.moves {
            trials.extend(TIMES.map(|time| Trial { inputs: at_time(time), ..self.plain(Varied::Time) }));
            let times = (1..=QUICK_TRIALS).map(|index| f32::from(index) * QUICK_TIME_STEP + OFF_ROUND);
            trials.extend(times.map(|time| Trial { inputs: at_time(time), ..self.quick(Varied::Time) }));
        }
        for (share, time) in POINTERS.into_iter().zip([0.0, TIMES[0]]).filter(|_| self.follows_pointer) {
            trials.push(with_time_and_mouse(self.plain(Varied::Pointer), time, share));
        }
        for codes in KEYS.into_iter().filter(|_| self.follows_keys) {
            let mut inputs = Inputs::default().in_frame(FRAMES[3]);
            codes.iter().for_each(|&code| inputs.keys.press(code));
            trials.push(Trial { inputs, ..self.plain(Varied::Keys) });
        }
        // Try each slider at a later time too, since one that sets a speed has no effect at time 0.
        let later = |trial| with_time_and_mouse(trial, if self.has_memory { 0.25 } else { TIMES[0] }, POINTERS[0]);
        for &control in &self.sliders {
            let (plain, quick) = (self.plain(Varied::Slider(control)), self.quick(Varied::Slider(control)));
            let rest = choices(control).unwrap_or_else(|| END_SHARES.map(|shares| moved(control, shares, 1.0)).into());
            let usual = other_values(control).into_iter().map(|value| (value, &plain));
            for (value, trial) in usual.chain(rest.into_iter().map(|value| (value, &quick))) {
                let trial = Trial { settings: Settings::from([(control.name.clone(), value)]), ..trial.clone() };
                let again = (self.moves || self.follows_pointer).then(|| later(trial.clone()));
                trials.extend([trial].into_iter().chain(again));
            }
        }
        if self.sliders.len() > 1 {
            // Move all sliders together, since one at zero can hide another. Each goes only halfway, so `low` stays
            // below `high`.
            let nudged = |control: &&Control| (control.name.clone(), moved(control, SHARES[1], 0.5));
            let settings = self.sliders.iter().map(nudged).collect();
            trials.push(later(Trial { settings, ..self.plain(Varied::Sliders) }));
            let together = |settings| later(Trial { settings, ..self.quick(Varied::Sliders) });
            trials.extend(combinations(&self.sliders).into_iter().map(together));
        }
        let other = self.at_height(162, Varied::Canvas);
        trials.push(later(if self.aspect.is_some() { other } else { Trial { size: [190, 262], ..other } }));
        trials
    }
}

fn at_time(time: f32) -> Inputs {
    Inputs { frame: (time * 60.0) as u32, time_delta: 1.0 / 60.0, ..Inputs::at_time(time) }
}

/// The trial with the clock running, and the pointer dragged to a share of the canvas.
fn with_time_and_mouse(trial: Trial, time: f32, share: [f32; 2]) -> Trial {
    let place = [0, 1].map(|axis| share[axis] * trial.size[axis] as f32);
    let clicked = place.map(|along| along / 2.0);
    let mouse = Mouse { pointer: place, dragged: place, clicked, is_down: true, is_new_click: false };
    Trial { inputs: Inputs { mouse, ..at_time(time) }, ..trial }
}

/// A value from the low and from the high part of a slider, and its outermost presets.
fn other_values(control: &Control) -> Vec<Vec<f32>> {
    let presets = || control.param.presets.iter().filter_map(|preset| control.shape.fit(preset.as_slice()));
    let order = |a: &Vec<f32>, b: &Vec<f32>| a[0].total_cmp(&b[0]);
    let mut values = SHARES.map(|shares| moved(control, shares, 1.0)).to_vec();
    values.extend(presets().min_by(order).into_iter().chain(presets().max_by(order)));
    values.dedup();
    values.retain(|value| *value != control.value);
    values
}

/// Every value of a bool, or of a whole number with a short stated range.
fn choices(control: &Control) -> Option<Vec<Vec<f32>>> {
    let (min, max) = match control.shape.scalar {
        Scalar::Bool => (0.0, 1.0),
        _ => control.param.min.zip(control.param.max).filter(|_| control.step() == Some(1.0))?,
    };
    let values = (0..=(max - min) as u32).map(|index| vec![min + index as f32; control.shape.width]);
    (max - min < FEW_CHOICES).then(|| values.collect())
}

/// Every way to set the sliders that have few values, for as many of them as can be afforded.
fn combinations(sliders: &[&Control]) -> Vec<Settings> {
    let mut all = vec![Settings::new()];
    for (control, values) in sliders.iter().filter_map(|control| Some((control, choices(control)?))) {
        let with = |old: &Settings, value: &Vec<f32>| {
            old.clone().into_iter().chain([(control.name.clone(), value.clone())]).collect()
        };
        if all.len() * values.len() <= FEW_COMBINATIONS {
            all = all.iter().flat_map(|old| values.iter().map(|value| with(old, value))).collect();
        }
    }
    all.retain(|settings| settings.len() > 1);
    all
}

/// The control's value, moved `part` of the way to the given fractions of its range, and rounded so that it reads well
/// in feedback.
fn moved(control: &Control, shares: [f32; 4], part: f32) -> Vec<f32> {
    let (min, max) = if control.is_color() { (0.0, 1.0) } else { control.range(&control.value) };
    let component = |(&own, share): (&f32, f32)| {
        let value = own * (1.0 - part) + (min + (max - min) * share) * part;
        let value = control.step().map_or(value, |step| min + ((value - min) / step).round() * step);
        let digits =
            if control.step().is_some() { 5 } else { 2 + (value / (max - min)).abs().max(1.0).log10() as usize };
        format!("{value:.digits$e}").parse().unwrap_or(value)
    };
    control.value.iter().zip(shares).map(component).collect()
}
