//! Turns a value that was read at a pixel into an `expect`.

use super::{Refusal, document::TomlTable};
use crate::{
    diagnostic::Edit,
    glsl::{self, Outline},
    lesson::{Expect, Lesson, Step, format::Numbers},
    project::{COMMON, IMAGE, Part},
    publish::toml_text,
};

/// Above this, one graphics driver's rounding differs from another's by more than the default tolerance allows.
const LARGE: f64 = 100.0;

pub struct Reading<'a> {
    pub value: &'a str,
    pub pixel: [u32; 2],
    pub size: [u32; 2],
    pub time: f32,
    pub numbers: &'a [f64],
}

/// Maps a pixel of a canvas of `size` to the pixel of `Lesson::default_size` at which `check` will test the claim. The
/// claimed value should be read there, so that it does not depend on the author's canvas.
pub fn checked_pixel(lesson: &Lesson, pixel: [u32; 2], size: [u32; 2]) -> [u32; 2] {
    let share = |axis: usize| (f64::from(pixel[axis]) + 0.5) / f64::from(size[axis].max(1));
    Expect::pixel_at([0, 1].map(share), lesson.default_size())
}

fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0.0 into 0.0.
    (number * scale).round() / scale + 0.0
}

/// The pixel's position as fractions of the canvas, with as few decimals as still select that pixel.
fn shares(pixel: [u32; 2], canvas: [u32; 2]) -> [f64; 2] {
    [0, 1].map(|axis| {
        let middle = (f64::from(pixel[axis]) + 0.5) / f64::from(canvas[axis]);
        let names_it = |share: &f64| Expect::pixel_at([*share; 2], canvas)[axis] == pixel[axis];
        (1..8).map(|decimals| rounded(middle, decimals)).find(names_it).unwrap_or(middle)
    })
}

/// The pass that declares the most of an expression's names. A tie goes to the pass that the step opens with.
fn pass_of(step: &Step, value: &str) -> Option<String> {
    let rank = |part: &Part| {
        let outline = Outline::new(&part.code);
        let declared = glsl::tokens(value).filter(|token| outline.declares(token.text)).count();
        (declared, declared > 0 && part.name == step.focus, part.name == IMAGE)
    };
    let parts = step.parts().into_iter().filter(|part| part.name != COMMON);
    parts.max_by_key(rank).map(|part| part.name).filter(|name| name != IMAGE)
}

pub fn edits(lesson: &Lesson, step: &Step, table: &TomlTable, reading: &Reading) -> Result<Vec<Edit>, Refusal> {
    let Reading { value, pixel, size, time, numbers } = *reading;
    if (0..2).any(|axis| pixel[axis] >= size[axis]) {
        return Err(Refusal::Invalid("this pixel lies outside the canvas".into()));
    }
    if numbers.is_empty() || !numbers.iter().all(|&number| (number as f32).is_finite()) || !time.is_finite() {
        return Err(Refusal::Invalid("a claim needs finite numbers: pin a pixel at which the value has some".into()));
    }
    let (canvas, pixel) = (lesson.default_size(), checked_pixel(lesson, pixel, size));
    let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
    let claim = Expect {
        at: shares(pixel, canvas),
        value: Some(value.trim().to_owned()).filter(|value| !value.is_empty()),
        equals: Numbers::Many(numbers.iter().map(|&number| rounded(number, 4) as f32).collect()),
        time,
        frame: None,
        pass: pass_of(step, value),
        set: Default::default(),
        tolerance: (largest > LARGE).then(|| 10_f64.powi(largest.log10().ceil() as i32 - 4) as f32),
    };
    let is_same = |old: &Expect| {
        (&old.value, &old.pass, old.time, old.frame) == (&claim.value, &claim.pass, time, None)
            && old.set.is_empty()
            && Expect::pixel_at(old.at, canvas) == pixel
    };
    let fields = toml_text::expect(&claim);
    Ok(match table.items("expect").iter().zip(&step.expects).find(|(_, old)| is_same(&old.0)) {
        Some((old, _)) => {
            let is_new =
                |(key, value): &(&str, Option<String>)| matches!(*key, "equals" | "tolerance") && value.is_some();
            fields.into_iter().filter(is_new).flat_map(|(key, value)| old.set(key, value)).collect()
        }
        None => table.push("expect", fields),
    })
}
