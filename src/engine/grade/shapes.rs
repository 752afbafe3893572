//! Detects a shape of the wrong size, position or sharpness. A cause is reported only if undoing it gives the goal.

use std::collections::HashMap;

use super::{
    compare::{Rgb, VISIBLE, distance},
    describe::{EXPLAINED, TrialPictures},
};
use crate::gpu::Picture;

/// The structuring elements for dilation: each lists the offsets by which a shape may have grown.
const DILATIONS: [&[[i32; 2]]; 8] = [
    &[[1, 0], [-1, 0], [0, 1], [0, -1]],
    &[[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]],
    &[[1, 0], [-1, 0]],
    &[[0, 1], [0, -1]],
    &[[1, 0]],
    &[[-1, 0]],
    &[[0, 1]],
    &[[0, -1]],
];
/// The search for a zoom or a move looks at one pixel in this many, each way.
const STRIDE: usize = 4;

/// Dilates the picture's shape, a ring of pixels at a time, until it covers as many pixels as the mask `larger`. Each
/// new pixel takes its neighbour's colour. If the last ring is too large, only its part within `larger` is used.
fn dilated(picture: &Picture, is_drawn: &[bool], steps: &[[i32; 2]], larger: &[bool]) -> Vec<Rgb> {
    let ([width, height], mut pixels, mut is_drawn) =
        (picture.size.map(|side| side as i32), picture.pixels.clone(), is_drawn.to_vec());
    let mut ring = Vec::from_iter((0..pixels.len()).filter(|&index| is_drawn[index]));
    let mut missing = larger.iter().filter(|&&is| is).count().saturating_sub(ring.len());
    while missing > 0 && !ring.is_empty() {
        let mut next = Vec::new();
        for from in ring {
            for [x, y] in steps.iter().map(|step| [from as i32 % width + step[0], from as i32 / width + step[1]]) {
                let to = (y * width + x) as usize;
                if (0..width).contains(&x) && (0..height).contains(&y) && !std::mem::replace(&mut is_drawn[to], true) {
                    next.push((from, to));
                }
            }
        }
        let is_last = next.len() > missing;
        next.iter().filter(|&&(_, to)| !is_last || larger[to]).for_each(|&(from, to)| pixels[to] = pixels[from]);
        (missing, ring) = (missing.saturating_sub(next.len()), next.into_iter().map(|(_, to)| to).collect());
    }
    pixels
}

fn total_distance(a: &[Rgb], b: &[Rgb]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| u64::from(distance(a, b))).sum::<u64>() as f32
}

/// The sum of the squared differences between neighbouring pixels. Blurring an edge lowers it, and moving one does not.
fn gradient_energy(picture: &Picture) -> f32 {
    let steps = |apart: usize| {
        picture
            .pixels
            .iter()
            .zip(&picture.pixels[apart..])
            .map(|(&a, &b)| u64::from(distance(a, b)).pow(2))
            .sum::<u64>()
    };
    (steps(1) + steps(picture.size[0] as usize)) as f32
}

impl TrialPictures {
    /// Whether dilating the smaller of the two shapes gives the larger. `is_drawn` holds the goal's mask and the
    /// answer's.
    pub(super) fn differ_in_width(&self, is_drawn: &[Vec<bool>; 2]) -> bool {
        let (pictures, areas) =
            ([&self.goal, &self.given], is_drawn.each_ref().map(|all| all.iter().filter(|&&is| is).count()));
        let (small, plain) = (usize::from(areas[1] < areas[0]), total_distance(&self.goal.pixels, &self.given.pixels));
        DILATIONS.iter().any(|steps| {
            let dilated = dilated(pictures[small], &is_drawn[small], steps, &is_drawn[1 - small]);
            total_distance(&dilated, &pictures[1 - small].pixels) < 2.0 * EXPLAINED * plain
        })
    }

    /// The fraction of the error that remains when the answer is resampled through `place`. Only samples inside the
    /// canvas count, and they must hold over a third of the error, or the result is 1.
    fn residual_error(&self, place: impl Fn([f32; 2]) -> [f32; 2]) -> f32 {
        let ([width, height], mut sums) = (self.goal.size, [0_u32; 3]);
        for (x, y) in (0..height).step_by(STRIDE).flat_map(|y| (0..width).step_by(STRIDE).map(move |x| (x, y))) {
            let (goal, [u, v]) = (self.goal.at(x, y), place([x as f32 + 0.5, y as f32 + 0.5]));
            let before = u32::from(distance(goal, self.given.at(x, y)));
            let is_inside = (0.0..width as f32).contains(&u) && (0.0..height as f32).contains(&v);
            let after = is_inside.then(|| u32::from(distance(goal, self.given.at(u as u32, v as u32))));
            sums = [sums[0] + after.unwrap_or(0), sums[1] + after.map_or(0, |_| before), sums[2] + before];
        }
        if sums[1] * 3 > sums[2] { sums[0] as f32 / sums[1] as f32 } else { 1.0 }
    }

    /// Detects the goal's picture scaled about the centre.
    pub(super) fn zoomed(&self) -> Option<String> {
        let centre = self.goal.size.map(|side| side as f32 / 2.0);
        let left =
            |zoom: f32| self.residual_error(|at| [0, 1].map(|axis| centre[axis] + (at[axis] - centre[axis]) * zoom));
        let zooms = (-48..=48_i8).filter(|step| step.abs() > 1).map(|step| (f32::from(step) / 24.0).exp2());
        let (left, zoom) = zooms.map(|zoom| (left(zoom), zoom)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (factor, size) = if zoom > 1.0 { (zoom, "large") } else { (zoom.recip(), "small") };
        (left < EXPLAINED)
            .then(|| format!("It has the goal's shape, but is too {size}, by a factor of about {factor:.1}."))
    }

    /// Detects a hard edge in place of a smooth one, or the reverse: one picture is the other without its blended
    /// pixels.
    pub(super) fn edge(&self) -> Option<String> {
        let is_hardened = |hard: &Picture, soft: &Picture| {
            let pairs = Vec::from_iter(
                hard.pixels.iter().zip(&soft.pixels).enumerate().filter(|(_, (a, b))| distance(**a, **b) > VISIBLE),
            );
            let width = hard.size[0] as usize;
            // A smooth edge's pixel lies between the colours on its two sides, nearer to the one that the hard edge has.
            let is_blend = |&&(at, (&own, &blend)): &&(usize, (&Rgb, &Rgb))| {
                let around = [1, 2, 4, 8]
                    .into_iter()
                    .flat_map(|far| [at.wrapping_sub(far), at + far, at.wrapping_sub(far * width), at + far * width]);
                around.filter_map(|at| hard.pixels.get(at)).any(|&other| {
                    let is_between = |c: usize| {
                        (own[c].min(other[c]).saturating_sub(2)..=own[c].max(other[c]).saturating_add(2))
                            .contains(&blend[c])
                    };
                    (0..3).all(is_between) && f32::from(distance(own, blend)) < 0.6 * f32::from(distance(own, other))
                })
            };
            let colors = |side: fn(&(&Rgb, &Rgb)) -> Rgb| {
                HashMap::<_, _>::from_iter(pairs.iter().map(|pair| (side(&pair.1), ()))).len()
            };
            pairs.len() > 8
                && gradient_energy(hard) > 1.1 * gradient_energy(soft)
                && pairs.iter().filter(is_blend).count() * 20 >= pairs.len() * 19
                && colors(|pair| *pair.0) < colors(|pair| *pair.1)
        };
        let words = if is_hardened(&self.given, &self.goal) {
            "The shape is right, but its edge is harder than the goal's, which is smooth."
        } else if is_hardened(&self.goal, &self.given) {
            "The shape is right, but its edge is softer than the goal's."
        } else {
            return None;
        };
        Some(words.into())
    }
}
