//! Works out where a line's values go: after its end, or on extra rows below it.

use crate::{
    gpu::Number,
    shader::ValueRole,
    study::values::{LineValues, TracedValue},
};

/// Longer values are cut, and shown whole in a tooltip.
pub const MOST_NUMBERS: usize = 4;

/// Widths, in characters of the code.
pub const CHOOSER: f32 = 21.0;

const GAP: f32 = 2.0;

/// Notes are set a little smaller than the code.
pub const SCALE: f32 = 0.92;

/// A value's width in characters. It does not depend on the digits, so nothing jumps as the pointer moves.
pub fn width(value: &TracedValue) -> f32 {
    let (count, label) =
        (value.numbers.len(), if value.role == ValueRole::Returned { 8 } else { value.name.len() + 3 });
    let numbers = count.min(MOST_NUMBERS) * if matches!(value.numbers.first(), Some(Number::Uint(_))) { 11 } else { 7 };
    (label + numbers + if count >= 3 { 3 } else { 0 }) as f32 * SCALE + 1.0
}

/// The column and row of each of a line's notes. Row 0 is the line's own, and is used if all fit there.
pub fn places(line: &LineValues, used: f32, room: f32) -> impl Iterator<Item = (f32, usize)> {
    let widths = line.passes.map(|_| CHOOSER).into_iter().chain(line.values.iter().map(width));
    let (total, widest) = widths.clone().fold((0.0, 0.0), |(total, widest), width| (total + width, width.max(widest)));
    let indent = (room - widest).clamp(0.0, 6.0);
    let (mut column, mut row) = if used + GAP + total <= room { (used + GAP, 0) } else { (indent, 1) };
    let place = move |width: f32| {
        if column + width > room && column > indent && row > 0 {
            (column, row) = (indent, row + 1);
        }
        column += width;
        (column - width, row)
    };
    widths.map(place)
}

pub fn rows_below(line: &LineValues, used: f32, room: f32) -> usize {
    places(line, used, room).last().map_or(0, |place| place.1)
}
