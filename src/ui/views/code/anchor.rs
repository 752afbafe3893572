//! Keeps the line under the caret, or under the pointer, where it is on screen while rows above it come and go.

use super::arrange::LineBox;

#[derive(Default)]
pub struct Anchor {
    /// For each line, the height that removed lines, values and folds had added above it in the last pass.
    added: Vec<f32>,
    line: Option<usize>,
    /// Padding above the text, in place of a negative scroll offset.
    pub padding: f32,
}

impl Anchor {
    /// How far to scroll from `offset` so that `line` stays put. After an edit, it is compared with the previous anchor
    /// line.
    pub fn follow(&mut self, lines: &[LineBox], line: Option<usize>, is_edited: bool, offset: f32) -> f32 {
        let added = Vec::from_iter(lines.iter().scan(0.0, |plain_top: &mut f32, line| {
            let added = line.top - *plain_top;
            *plain_top += line.plain_height;
            Some(added)
        }));
        let before = if is_edited { self.line } else { line }.and_then(|line| self.added.get(line));
        let moved = line.and_then(|line| added.get(line)).zip(before).map_or(0.0, |(now, before)| now - before);
        (self.added, self.line) = (added, line);
        let wanted = offset - std::mem::take(&mut self.padding) + moved;
        self.padding = if line.is_some() { (-wanted).max(0.0) } else { 0.0 };
        wanted.max(0.0) - offset
    }
}
