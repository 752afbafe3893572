//! Decides whether an answer's picture matches the goal's. Rounding errors pass, and visible mistakes do not.

use super::describe::TrialPictures;
use crate::gpu::Picture;

pub type Rgb = [u8; 3];

/// Levels of 255 by which two right answers may differ anywhere.
pub const ROUNDING: u8 = 1;
/// A pixel that is off by more than this is one that a person notices.
pub const VISIBLE: u8 = 6;
/// Below this level, an error of one level is a large part of a pixel's brightness.
const DARK: u8 = 24;

/// How many pixels may miss the goal. There is a row for each kind of miss: any error in a dark pixel, more than
/// `ROUNDING`, and more than `VISIBLE`. Each has a fraction of all pixels and a fraction of those that the exercise
/// changes, and the lower count applies, since an exercise may draw just one thin line.
const ALLOWED: [[f32; 2]; 3] = [[0.25, 0.25], [0.004, 0.05], [0.0002, 0.05]];

pub fn distance(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// Which of the three kinds of miss apply to a pixel, by its distance from the range of the `goals`.
fn misses(pixel: Rgb, goals: impl Iterator<Item = Rgb> + Clone) -> [bool; 3] {
    let nearest: Rgb = std::array::from_fn(|channel| {
        let levels = goals.clone().map(|goal| goal[channel]);
        pixel[channel].clamp(levels.clone().min().unwrap_or(0), levels.max().unwrap_or(u8::MAX))
    });
    let off = distance(pixel, nearest);
    [off > 0 && distance(nearest, [0; 3]) < DARK, off > ROUNDING, off > VISIBLE]
}

/// The pixels of `b` that differ from those of `a`, with their indices. Equal rows are skipped with one comparison.
fn differing<'a>(a: &'a Picture, b: &'a Picture) -> impl Iterator<Item = (usize, Rgb)> + 'a {
    let width = a.size[0] as usize;
    let rows = a.pixels.chunks(width).zip(b.pixels.chunks(width)).enumerate();
    let rows = rows.filter(|(_, (a, b))| a.as_flattened() != b.as_flattened());
    let indices = rows.flat_map(move |(row, _)| row * width..(row + 1) * width);
    indices.filter(|&index| a.pixels[index] != b.pixels[index]).map(|index| (index, b.pixels[index]))
}

pub fn is_same(a: &Picture, b: &Picture) -> bool {
    differing(a, b).all(|(index, pixel)| misses(pixel, std::iter::once(a.pixels[index])) == [false; 3])
}

/// Whether the misses are within `ALLOWED`. `nearby` holds the goal drawn with small shifts in position and time.
pub fn is_within_tolerance(TrialPictures { goal, given, start }: &TrialPictures, nearby: &[Picture]) -> bool {
    let changed = start.as_ref().map(|start| differing(start, goal).count()).filter(|&count| count > 0);
    let [all, changed] = [goal.pixels.len(), changed.unwrap_or(goal.pixels.len())].map(|count| count as f32);
    let mut left = ALLOWED.map(|[of_all, of_changed]| (of_all * all).min(of_changed * changed));
    differing(goal, given).all(|(index, pixel)| {
        let missed = misses(pixel, nearby.iter().chain([goal]).map(|picture| picture.pixels[index]));
        left = std::array::from_fn(|kind| left[kind] - f32::from(missed[kind]));
        left.iter().all(|&left| left >= 0.0)
    })
}
