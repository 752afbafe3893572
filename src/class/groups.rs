//! Sorts an exercise's wrong answers by their picture, and its broken ones by their error.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::{AnswerThumbnail, Group, LearnerRow, Mark};

/// Two pictures show the same mistake if at most `OUTLIER_SHARE` of their pixels differ by more than `ROUNDING` levels
/// of 255.
const ROUNDING: u8 = 2;
const OUTLIER_SHARE: f32 = 0.0005;
/// A picture is compared only with this many groups on each side of it, in order of total brightness.
const NEIGHBOURS: usize = 2;

/// The groups of one exercise, largest first.
pub(super) fn of_column(rows: &[LearnerRow], column: usize, pictures: &[Arc<AnswerThumbnail>]) -> Vec<Group> {
    let (mut groups, mut by_key) = (Vec::<Group>::new(), HashMap::new());
    let (mut kinds, mut by_brightness) = (HashMap::new(), BTreeSet::new());
    for (row, cell) in rows.iter().map(|row| &row.cells[column]).enumerate() {
        if !matches!(cell.mark, Mark::Wrong | Mark::Broken) {
            continue;
        }
        let kind =
            cell.picture.map(|own| *kinds.entry(own).or_insert_with(|| first_alike(own, &mut by_brightness, pictures)));
        // If the picture equals the goal's, group by the message as well.
        let words = (cell.picture == cell.goal).then_some(&cell.message);
        let index = *by_key.entry((kind, cell.goal, words)).or_insert(groups.len());
        if index == groups.len() {
            let (mark, message) = (cell.mark, cell.message.clone());
            groups.push(Group { mark, message, picture: cell.picture, goal: cell.goal, rows: Vec::new() });
        }
        groups[index].rows.push(row);
    }
    groups.sort_by_key(|group| Reverse(group.rows.len()));
    groups
}

/// The first picture in `by_brightness` that looks like this one. If there is none, this one is added and returned.
fn first_alike(own: usize, by_brightness: &mut BTreeSet<(u64, usize)>, pictures: &[Arc<AnswerThumbnail>]) -> usize {
    let key = (pictures[own].brightness, own);
    let near = by_brightness.range(..key).rev().take(NEIGHBOURS).chain(by_brightness.range(key..).take(NEIGHBOURS));
    let found = near.map(|&(_, other)| other).find(|&other| are_alike(&pictures[own], &pictures[other]));
    found.unwrap_or_else(|| {
        by_brightness.insert(key);
        own
    })
}

fn are_alike(a: &AnswerThumbnail, b: &AnswerThumbnail) -> bool {
    let pixels = u64::from(a.size[0] * a.size[1]);
    if a.size != b.size || a.brightness.abs_diff(b.brightness) > pixels {
        return false;
    }
    a.picture().zip(b.picture()).is_some_and(|(a, b)| {
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > ROUNDING);
        a.pixels.iter().zip(&b.pixels).filter(differs).nth((OUTLIER_SHARE * pixels as f32) as usize).is_none()
    })
}
