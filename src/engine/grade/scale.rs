//! Detects colours written from 0 to 255. The screen clamps them to 1, so they can match the goal's picture by
//! accident. Unclamped, they form a plateau far above 1. That tells them from a glow, which slopes, and from
//! overlapping lines, which add up to little.

use super::{Grader, trials::TrialPlan};
use crate::{
    engine::{Problems, Sketch},
    glsl::{self, Kind},
    gpu::{Axis, DrawError, Inputs, Picture, Sampling, Size},
    shader::Variant,
};

/// The values that look like bytes. Sums of ordinary lights stay below this range.
const BYTE_LEVELS: std::ops::RangeInclusive<f32> = 16.0..=256.5;
/// The fraction of a channel's values above 1 that must lie at one level to count as a plateau.
const PLATEAU_SHARE: f32 = 0.4;
/// How much a plateau may vary, since a colour from 0 to 1 may be added to it.
const PLATEAU_HEIGHT: f32 = 1.0;
const ROWS: usize = 5;
/// A level must show at both heights. Their pixel centres differ, so a steep slope gives different levels and a plateau
/// the same.
const HEIGHTS: [u32; 2] = [207, 162];
const TIMES: [f32; 2] = [0.0, 1.3];
const CHANNELS: [&str; 4] = ["red", "green", "blue", "opacity"];

/// One pixel of a shader, and the same pixel of the goal.
struct ColorSample {
    /// The colour before the screen clamps it.
    unclamped: [f32; 4],
    /// The goal's colour on screen.
    goal: [u8; 3],
}

impl Grader<'_> {
    /// The words for an answer whose colours run up to 255, where the goal's do not.
    pub(super) fn wrong_scale(&self, plan: &TrialPlan) -> Result<Option<String>, Problems> {
        // Reading unclamped colours costs a compile, so skip it if the answer has the same large numbers as the goal.
        if large_numbers(self.answer) == large_numbers(&self.task.goal) {
            return Ok(None);
        }
        let sizes = HEIGHTS.map(|height| crate::lesson::size_at_height(plan.aspect, height));
        for inputs in TIMES.map(Inputs::at_time).iter().take(if plan.moves { 2 } else { 1 }) {
            let given = self.samples(self.answer, sizes[0], inputs)?;
            let Some((channel, level)) = (0..4).find_map(|channel| Some((channel, byte_level(&given, channel)?)))
            else {
                continue;
            };
            let is_steady = byte_level(&self.samples(self.answer, sizes[1], inputs)?, channel)
                .is_some_and(|again| (again - level).abs() <= PLATEAU_HEIGHT || is_scaled_goal(&given, channel));
            let goal = self.samples(&self.task.goal, sizes[0], inputs)?;
            if is_steady && byte_level(&goal, channel).is_none() {
                let (name, level) = (CHANNELS[channel], level.round());
                return Ok(Some(format!(
                    "Colours run from 0 to 1 here, not from 0 to 255. Your {name} reaches {level}, and all that is \
                     over 1 counts as 1: divide by `255.0`."
                )));
            }
        }
        Ok(None)
    }

    /// Whether the answer has a literal in `BYTE_LEVELS` that the goal does not have.
    pub(super) fn has_own_byte_literal(&self) -> bool {
        let goals = large_numbers(&self.task.goal);
        large_numbers(self.answer).iter().any(|number| BYTE_LEVELS.contains(number) && !goals.contains(number))
    }

    /// The unclamped colours of a few rows in which the shader may exceed 1. Empty if it clearly does not.
    fn samples(&self, sketch: &Sketch, size: Size, inputs: &Inputs) -> Result<Vec<ColorSample>, Problems> {
        let draw = |sketch: &Sketch| {
            let call = self.engine.draw_call(sketch, &Variant::Picture, size, inputs)?;
            self.engine.run(sketch, |gpu| gpu.picture(&call, Sampling::EXACT, self.pace))
        };
        let (picture, goal) = (draw(sketch)?, draw(&self.task.goal)?);
        let mut rows = saturated_rows(&picture, None);
        if !rows.is_empty() {
            // Also sample rows that the exercise saturates, which may be few beside those that were white before.
            rows.extend(draw(&self.task.start).iter().flat_map(|start| saturated_rows(&picture, Some(start))));
        } else if large_numbers(sketch).contains(&255.0) {
            // A 255 in the alpha channel would not show in the picture, so sample one row anyway.
            rows.push(size[1] / 2);
        }
        // A shader that is too large to inspect is judged by its picture alone.
        let image = sketch.at_name(crate::project::IMAGE)?;
        let inspected = rows.first().and_then(|_| self.engine.draw_call(&image, &Variant::Trace, size, inputs).ok());
        let mut samples = Vec::new();
        for (call, &y) in inspected.iter().flat_map(|call| rows.iter().map(move |y| (call, y))) {
            let row = self.engine.run(sketch, |gpu| match gpu.line(call, [0, y], Axis::Row, self.pace) {
                Err(DrawError::Endless { .. }) => Ok(Vec::new()),
                row => row,
            })?;
            let colors = row.iter().zip(0..).filter_map(|(sample, x)| Some((sample.numbers().try_into().ok()?, x)));
            samples.extend(colors.map(|(color, x)| ColorSample { unclamped: color, goal: goal.at(x, y) }));
        }
        Ok(samples)
    }
}

/// The numbers over 2 in a shader's text, in order of size.
fn large_numbers(sketch: &Sketch) -> Vec<f32> {
    let value = |text: &str| match text.to_lowercase().trim_end_matches('u') {
        hex if hex.starts_with("0x") => u32::from_str_radix(&hex[2..], 16).ok().map(|whole| whole as f32),
        decimal => decimal.trim_end_matches('f').parse().ok(),
    };
    let tokens = glsl::tokens(&sketch.text).filter(|token| token.kind == Kind::Number);
    let mut numbers: Vec<f32> = tokens.filter_map(|token| value(token.text)).filter(|&number| number > 2.0).collect();
    numbers.sort_by(f32::total_cmp);
    numbers
}

/// A few rows, spread over those with a channel at full brightness that is not so in `except`.
fn saturated_rows(picture: &Picture, except: Option<&Picture>) -> Vec<u32> {
    let is_saturated = |x, y| {
        let (now, before) = (picture.at(x, y), except.map_or([0; 3], |except| except.at(x, y)));
        (0..3).any(|channel| now[channel] == u8::MAX && before[channel] < u8::MAX)
    };
    let rows = Vec::from_iter((0..picture.size[1]).filter(|&y| (0..picture.size[0]).any(|x| is_saturated(x, y))));
    rows.chunks(rows.len().div_ceil(ROWS).max(1)).map(|band| band[band.len() / 2]).collect()
}

/// The value that shows a channel to be written from 0 to 255, if there is one.
fn byte_level(samples: &[ColorSample], channel: usize) -> Option<f32> {
    let mut over: Vec<_> =
        samples.iter().map(|sample| sample.unclamped[channel]).filter(|&level| level > 1.01).collect();
    over.sort_by(f32::total_cmp);
    if is_scaled_goal(samples, channel) {
        return over.last().copied();
    }
    let count_near = |level: f32, within: f32| {
        over.partition_point(|&other| other <= level + within) - over.partition_point(|&other| other < level - within)
    };
    let is_plateau = |&level: &f32| count_near(level, PLATEAU_HEIGHT / 2.0) as f32 >= PLATEAU_SHARE * over.len() as f32;
    let mut levels = over.iter().rev().copied().filter(|level| BYTE_LEVELS.contains(level));
    (count_near(255.0, 0.001) > 1).then_some(255.0).or_else(|| levels.find(is_plateau))
}

/// Whether a channel's large values are the goal's times 255. That detects a gradient, which has no plateau.
fn is_scaled_goal(samples: &[ColorSample], channel: usize) -> bool {
    let pairs =
        samples.iter().filter_map(|sample| Some((sample.unclamped[channel], f32::from(*sample.goal.get(channel)?))));
    let mut high = pairs.filter(|(level, goal)| level > BYTE_LEVELS.start() && *goal < 255.0).peekable();
    high.peek().is_some() && high.all(|(level, goal)| (level - goal).abs() <= 2.0)
}
