//! Moves the editor's rows apart, to make room for removed lines and values, and folds unchanged lines away
//! when the diff would not fit. The text itself stays whole, so editing is not disturbed.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use egui::{FontId, Galley, Ui};

use super::{diff::Diff, highlight, note_layout};
use crate::{diagnostic::Span, study::values::LineValues};

/// Fewer lines than this are not worth a fold.
const SHORTEST_FOLD: usize = 2;
const WIDEST_CONTEXT: usize = 12;

/// The vertical extent of one line of code, with what is laid around it. Positions count from the top of the text.
#[derive(Default)]
pub struct LineBox {
    /// Where its removed lines, or its fold's bar, begin.
    pub start: f32,
    /// The top and bottom of its own rows.
    pub top: f32,
    pub bottom: f32,
    /// Where its values end.
    pub end: f32,
    /// Where its last row ends.
    pub right: f32,
    /// The height of its own rows, whether or not it is folded.
    pub plain_height: f32,
    pub removed: Vec<Arc<Galley>>,
    pub is_folded: bool,
    /// Whether its values are left out.
    pub is_terse: bool,
    /// On a fold's first line, how many lines it hides.
    pub hidden: usize,
    rows: Span,
}

pub struct Arranged {
    pub galley: Arc<Galley>,
    pub lines: Vec<LineBox>,
}

pub struct RowPlan<'a> {
    pub diff: &'a Diff,
    pub lines: &'a BTreeMap<usize, LineValues>,
    pub font: &'a FontId,
    /// The width of one character.
    pub letter: f32,
    /// The height that the diff should fit in, if lines may be folded.
    pub fold_to: Option<f32>,
}

impl RowPlan<'_> {
    pub fn arrange(&self, ui: &Ui, plain: &Galley, width: f32) -> Arranged {
        let row = highlight::row_height(self.font);
        let mut lines = self.measure(ui, plain, width);
        if let Some(height) = self.fold_to.map(|height| height - 8.0) {
            // When even folding is not enough, values that need a row of their own give way to the diff.
            let folds = self.folds(&lines, height, row).or_else(|_| {
                lines.iter_mut().for_each(|line| (line.is_terse, line.end) = (line.end > line.bottom, line.bottom));
                self.folds(&lines, height, row)
            });
            for fold in folds.unwrap_or_else(|tightest| tightest) {
                lines[fold.start].hidden = fold.len();
                lines[fold].iter_mut().for_each(|line| line.is_folded = true);
            }
        }
        let (mut galley, mut y) = (plain.clone(), 0.0);
        for line in &mut lines {
            let heights = if line.is_folded {
                [if line.hidden > 0 { row } else { 0.0 }; 3]
            } else {
                [line.top, line.bottom, line.end]
            };
            let first = galley.rows[line.rows.start].pos.y;
            for placed in &mut galley.rows[line.rows.clone()] {
                placed.pos.y = y + heights[0] + if line.is_folded { 0.0 } else { placed.pos.y - first };
                if line.is_folded {
                    let hidden = Arc::make_mut(&mut placed.row);
                    (hidden.size.y, hidden.visuals) = (0.0, Default::default());
                    hidden.glyphs.iter_mut().for_each(|glyph| glyph.uv_rect = Default::default());
                }
            }
            (line.start, [line.top, line.bottom, line.end]) = (y, heights.map(|height| y + height));
            y = line.end;
        }
        (galley.rect.max.y, galley.mesh_bounds.max.y) = (y, y + row);
        Arranged { galley: Arc::new(galley), lines }
    }

    /// Measures each line. Positions here count from the line's own start.
    fn measure(&self, ui: &Ui, galley: &Galley, width: f32) -> Vec<LineBox> {
        let (mut lines, mut first) = (Vec::new(), 0);
        for rows in galley.rows.split_inclusive(|row| row.ends_with_newline) {
            let (index, last) = (lines.len(), &rows[rows.len() - 1]);
            let removed: Vec<_> = self
                .diff
                .removed_before(index)
                .iter()
                .map(|line| highlight::highlighted(ui, &line.text, self.font, width))
                .collect();
            let top = removed.iter().map(|galley| galley.size().y).sum::<f32>();
            let (bottom, right) = (top + last.max_y() - rows[0].min_y(), last.rect().right());
            let below = self
                .lines
                .get(&(index + 1))
                .map_or(0, |values| note_layout::rows_below(values, right / self.letter, width / self.letter));
            let end = bottom + below as f32 * highlight::row_height(self.font);
            lines.push(LineBox {
                top,
                bottom,
                end,
                right,
                plain_height: bottom - top,
                removed,
                rows: first..first + rows.len(),
                ..LineBox::default()
            });
            first += rows.len();
        }
        lines
    }

    /// The runs of unchanged lines to fold: none if everything fits, else those that keep the most context. If even no
    /// context is too tall, the folds for that are returned as `Err`.
    fn folds(&self, lines: &[LineBox], height: f32, row: f32) -> Result<Vec<Span>, Vec<Span>> {
        let mut changed: BTreeSet<_> = self.diff.shown_changes().filter(|&index| index < lines.len()).collect();
        // A loop's pass can be chosen only while its first line shows.
        let between = changed.first().zip(changed.last()).map_or(0..0, |(first, last)| *first..*last);
        changed.extend(between.filter(|index| self.lines.get(&(index + 1)).is_some_and(|line| line.passes.is_some())));
        let changed = Vec::from_iter(changed);
        let tall = |run: Span| lines[run].iter().map(|line| line.end).sum::<f32>();
        let (Some(&first), Some(&last)) = (changed.first(), changed.last()) else { return Ok(Vec::new()) };
        let with_context = |context: usize| -> Vec<Span> {
            let gaps = changed.windows(2).map(|pair| pair[0] + 1 + context..pair[1].saturating_sub(context));
            gaps.filter(|gap| gap.len() >= SHORTEST_FOLD).collect()
        };
        let whole = tall(first..last + 1);
        let fits = |folds: &Vec<Span>| whole - folds.iter().map(|fold| tall(fold.clone()) - row).sum::<f32>() <= height;
        let mut ways = [Vec::new()].into_iter().chain((0..=WIDEST_CONTEXT).rev().map(with_context));
        ways.find(fits).ok_or_else(|| with_context(0))
    }
}

impl Arranged {
    /// The scroll offset that shows the changes in the middle, or from their start if they do not fit.
    /// With no changes, or to `explain` a pixel, it shows the end, where the colour is made.
    pub fn best_offset(&self, changes: Option<(usize, usize)>, height: f32, explain: bool) -> f32 {
        let line = |index: Option<usize>| self.lines.get(index?.min(self.lines.len() - 1));
        let wanted = match (line(changes.map(|lines| lines.0)), line(changes.map(|lines| lines.1))) {
            (Some(first), Some(last)) if explain && last.end - first.start > height => last.end - height,
            (Some(first), Some(last)) => ((first.start + last.end - height) / 2.0 + 4.0).min(first.start),
            _ if self.galley.size().y > 3.0 * height => 0.0,
            _ => self.galley.size().y,
        };
        // Snap to the start of a line, so that none is cut through.
        let start =
            self.lines.get(self.lines.partition_point(|line| line.start < wanted)).map_or(wanted, |line| line.start);
        if start > 0.0 { start + 4.0 } else { 0.0 }
    }
}
