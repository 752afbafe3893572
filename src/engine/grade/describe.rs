//! Describes, in a person's words, how an answer's picture differs from the goal's.

use std::collections::HashMap;

use super::compare::{ROUNDING, Rgb, VISIBLE, distance};
use crate::gpu::Picture;

const CHANNELS: [&str; 3] = ["red", "green", "blue"];
/// An explanation is given when undoing it leaves less than this share of the difference.
pub const EXPLAINED: f32 = 0.125;

pub struct TrialPictures {
    pub goal: Picture,
    pub given: Picture,
    /// `None` when the starting code does not draw.
    pub start: Option<Picture>,
}

/// The mean distance between the goal and the pixels that `other` gives for each place.
fn error(goal: &Picture, other: impl Fn(u32, u32) -> Rgb) -> f32 {
    let places = (0..goal.size[1]).flat_map(|y| (0..goal.size[0]).map(move |x| (x, y)));
    places.map(|(x, y)| u64::from(distance(goal.at(x, y), other(x, y)))).sum::<u64>() as f32 / goal.pixels.len() as f32
}

fn brightness(pixel: &Rgb) -> u64 {
    u64::from(pixel[0]) + u64::from(pixel[1]) + u64::from(pixel[2])
}

fn is_flat(picture: &Picture) -> bool {
    picture.pixels.iter().all(|&pixel| distance(pixel, picture.pixels[0]) <= ROUNDING)
}

/// The ratio of the answer's brightness to the goal's. Saturated channels are left out, unless there are no others.
fn gain<'a>(pairs: impl Iterator<Item = (&'a Rgb, &'a Rgb)>) -> f32 {
    let mut sums = [[0; 2]; 2];
    for (&goal, &given) in pairs.flat_map(|(goal, given)| goal.iter().zip(given)) {
        let sum = &mut sums[usize::from(goal.max(given) == u8::MAX)];
        *sum = [sum[0] + u64::from(goal), sum[1] + u64::from(given)];
    }
    let [goal, given] = sums[usize::from(sums[0][0] == 0)];
    given as f32 / goal as f32
}

fn without_gain(pixel: Rgb, gain: f32) -> Rgb {
    pixel.map(|level| (f32::from(level) / gain).round() as u8)
}

fn too_dim_or_bright(gain: f32) -> String {
    format!("{:.0}% too {}", (gain - 1.0).abs() * 100.0, if gain < 1.0 { "dim" } else { "bright" })
}

fn format_color(pixel: Rgb) -> String {
    let [r, g, b] = pixel.map(|level| f32::from(level) / 255.0);
    format!("({r:.2}, {g:.2}, {b:.2})")
}

impl TrialPictures {
    /// `squares` are the goal and the answer on a square canvas, where the axes can be swapped.
    pub fn describe(&self, squares: &[Picture; 2]) -> String {
        if is_flat(&self.given) && !is_flat(&self.goal) {
            return format!(
                "Your picture is one flat colour, {}, and the goal is not.",
                format_color(self.given.pixels[0])
            );
        }
        let plain = error(&self.goal, |x, y| self.given.at(x, y));
        let found = self.flipped(plain, squares).or_else(|| self.recolored(plain)).or_else(|| self.edge());
        let found = found.or_else(|| self.extent()).or_else(|| self.zoomed());
        found.unwrap_or_else(|| self.worst_place())
    }

    /// Detects a picture that is mirrored, transposed or rotated by half a turn.
    fn flipped(&self, plain: f32, [square_goal, square]: &[Picture; 2]) -> Option<String> {
        let [right, top] = self.goal.size.map(|side| side - 1);
        let is_undone_by = |place: &dyn Fn(u32, u32) -> [u32; 2]| {
            let moved = |x, y| {
                let [x, y] = place(x, y);
                self.given.at(x, y)
            };
            error(&self.goal, moved) < EXPLAINED * plain
        };
        let words = if is_undone_by(&|x, y| [right - x, y]) {
            "It is mirrored: left and right are swapped."
        } else if is_undone_by(&|x, y| [x, top - y]) {
            "It is upside down: remember that y runs upward."
        } else if error(square_goal, |x, y| square.at(y, x)) < EXPLAINED * error(square_goal, |x, y| square.at(x, y)) {
            "It runs along the other axis: x and y are swapped."
        } else if is_undone_by(&|x, y| [right - x, top - y]) {
            "It is turned half way round: both x and y are mirrored."
        } else {
            return None;
        };
        Some(words.into())
    }

    /// Detects the right shapes in the wrong colours: inverted, scaled in brightness, or with two channels swapped.
    fn recolored(&self, plain: f32) -> Option<String> {
        let Self { goal, given, .. } = self;
        let left = |recolor: &dyn Fn(Rgb) -> Rgb| error(goal, |x, y| recolor(given.at(x, y)));
        let (dark, bright) =
            (goal.pixels.iter().min_by_key(|p| brightness(p))?, goal.pixels.iter().max_by_key(|p| brightness(p))?);
        let inverted = |pixel: Rgb| [0, 1, 2].map(|c| bright[c].saturating_sub(pixel[c]).saturating_add(dark[c]));
        if !is_flat(goal) && left(&inverted) < EXPLAINED * plain {
            return Some("It is inverted: light and dark are swapped.".into());
        }
        // Recolouring can also bring a wrong shape closer to the goal, so the remaining error must be tiny.
        let is_undone_by = |recolor: &dyn Fn(Rgb) -> Rgb| left(recolor) < (2.0 * EXPLAINED * plain).min(3.0);
        let gain = gain(goal.pixels.iter().zip(&given.pixels));
        // A flat colour that is saturated in a channel does not scale evenly, so its hue differs too.
        let is_clipped = is_flat(goal) && [goal, given].iter().all(|picture| picture.pixels[0].contains(&u8::MAX));
        if is_undone_by(&|pixel| without_gain(pixel, gain)) && gain.is_finite() && !is_clipped {
            let what = if is_flat(goal) { "hue" } else { "shape" };
            return Some(format!("The {what} is right, but it is {}.", too_dim_or_bright(gain)));
        }
        let is_swapped = |&(a, b): &(usize, usize)| {
            is_undone_by(&|mut pixel| {
                pixel.swap(a, b);
                pixel
            })
        };
        let (a, b) = [(0, 1), (0, 2), (1, 2)].into_iter().find(is_swapped)?;
        Some(format!("The channels {} and {} are swapped.", CHANNELS[a], CHANNELS[b]))
    }

    /// Compares the size, position and brightness of the shape that is drawn. The background is the goal's most common
    /// colour, or else the starting picture.
    pub fn extent(&self) -> Option<String> {
        let mut counts = HashMap::<Rgb, usize>::new();
        self.goal.pixels.iter().step_by(7).for_each(|&pixel| *counts.entry(pixel).or_default() += 7);
        let (common, count) = counts.into_iter().max_by_key(|&(pixel, count)| (count, pixel))?;
        let is_plain = count * 3 > self.goal.pixels.len() && !is_flat(&self.goal);
        let on_plain = is_plain.then(|| self.wrong_background(common).or_else(|| self.extent_on("It", &|_| common)));
        on_plain.flatten().or_else(|| {
            let start = self.start.as_ref()?;
            self.extent_on("Your change", &|index| start.pixels[index])
        })
    }

    /// Detects a background of the wrong colour: one other colour wherever the goal has its most common one.
    fn wrong_background(&self, common: Rgb) -> Option<String> {
        let pairs = self.goal.pixels.iter().zip(&self.given.pixels);
        let mut found: Vec<_> = pairs.filter(|pair| *pair.0 == common).map(|pair| *pair.1).collect();
        let middle = found.len() / 2;
        let other = *found.select_nth_unstable(middle).1;
        let alike = found.iter().filter(|&&pixel| distance(pixel, other) <= ROUNDING).count();
        (distance(other, common) > VISIBLE && alike * 10 > found.len() * 9).then(|| {
            format!("Where the goal has the colour {}, yours has {}.", format_color(common), format_color(other))
        })
    }

    fn extent_on(&self, subject: &str, background: &dyn Fn(usize) -> Rgb) -> Option<String> {
        let (mut areas, mut both, mut masks) = ([0.0; 2], Vec::new(), [Vec::new(), Vec::new()]);
        for (index, (goal, given)) in self.goal.pixels.iter().zip(&self.given.pixels).enumerate() {
            let drawn = [goal, given].map(|&pixel| distance(pixel, background(index)) > VISIBLE);
            areas = [0, 1].map(|side| areas[side] + f32::from(drawn[side]));
            masks.iter_mut().zip(drawn).for_each(|(mask, is_drawn)| mask.push(is_drawn));
            both.extend((drawn == [true; 2]).then_some((goal, given)));
        }
        let [wanted, found] = areas;
        // Something that covers most of the picture is not treated as a shape.
        if wanted == 0.0 || wanted > 0.7 * self.goal.pixels.len() as f32 {
            return None;
        }
        if (both.len() as f32) < 0.9 * wanted.min(found) {
            let is_moved = (0.85..1.15).contains(&(found / wanted));
            return is_moved.then(|| "About the right amount is drawn, but in other places than in the goal.".into());
        }
        let (growth, gain) = (found / wanted - 1.0, gain(both.iter().copied()));
        let left =
            |gain| both.iter().map(|pair| f32::from(distance(*pair.0, without_gain(*pair.1, gain)))).sum::<f32>();
        // The soft edge of a dimmer shape fades out sooner, so it may be a little smaller too.
        let is_scaled = gain.is_finite() && (gain - 1.0).abs() > 0.02;
        if growth.abs() < 0.15 && is_scaled && left(gain) < 4.0 * EXPLAINED * left(1.0) {
            return Some(format!("The shape is right, but it is {}.", too_dim_or_bright(gain)));
        }
        let (fault, way) =
            if growth > 0.0 { ("too wide or too large", "more") } else { ("too thin or too small", "less") };
        let percent = growth.abs() * 100.0;
        (percent >= 4.0 && self.differ_in_width(&masks))
            .then(|| format!("{subject} is {fault}: it covers {percent:.0}% {way} than in the goal."))
    }

    fn worst_place(&self) -> String {
        let pairs = || self.goal.pixels.iter().zip(&self.given.pixels);
        let distances: Vec<_> = pairs().map(|(&a, &b)| distance(a, b)).collect();
        let index = (0..distances.len()).max_by_key(|&index| distances[index]).unwrap_or(0);
        // In the dark, a single level can be all that differs.
        let noise = ROUNDING.min(distances[index].saturating_sub(1));
        let share = distances.iter().filter(|&&levels| levels > noise).count() * 100 / distances.len();
        let is_wrong = |channel: &usize| pairs().any(|(a, b)| a[*channel].abs_diff(b[*channel]) > noise);
        let what = match (0..3).filter(is_wrong).map(|channel| CHANNELS[channel]).collect::<Vec<_>>()[..] {
            [one] => format!("The {one} channel differs"),
            [one, other] => format!("The {one} and {other} channels differ"),
            _ => "The colour differs".into(),
        };
        let [goal, given] = [&self.goal, &self.given].map(|picture| format_color(picture.pixels[index]));
        if is_flat(&self.goal) && is_flat(&self.given) {
            return format!("{what}: the goal has {goal} and yours has {given}.");
        }
        let [width, height] = self.goal.size.map(|side| side as usize);
        let place =
            [["top left", "top", "top right"], ["left", "centre", "right"], ["bottom left", "bottom", "bottom right"]];
        let place = place[index / width * 3 / height][index % width * 3 / width];
        let amount = if share == 0 { "a few pixels".into() } else { format!("{share}% of the picture") };
        format!("{what} in {amount}. Near the {place}, the goal has {goal} and yours has {given}.")
    }
}
