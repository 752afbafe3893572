//! The difference between two shaders as a learner reads it. A line that only moved sideways is unchanged.

use web_time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::patch::{looks_like_markup, without_whitespace};
use crate::{diagnostic::Span, glsl};

/// After this long the search settles for a longer diff, which is still right.
const SEARCH_TIME: Duration = Duration::from_millis(200);
const CONTEXT_LINES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineChange {
    Same,
    Removed,
    Added,
}

impl LineChange {
    pub fn sign(self) -> char {
        match self {
            Self::Same => ' ',
            Self::Removed => '-',
            Self::Added => '+',
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiffLine {
    pub change: LineChange,
    /// From 1: in the old shader for a removed line, else in the new one.
    pub number: usize,
    pub text: String,
    /// The changed words of a line that replaces a similar one.
    pub words: Vec<Span>,
}

/// A run of items that two sequences share, or in which they differ.
pub struct DiffRun {
    pub is_equal: bool,
    pub old: Span,
    pub new: Span,
}

pub fn difference<T: Eq + Ord + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffRun> {
    let operations = capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + SEARCH_TIME));
    let runs = operations.iter().map(|operation| operation.as_tag_tuple());
    runs.map(|(tag, old, new)| DiffRun { is_equal: tag == DiffTag::Equal, old, new }).collect()
}

/// Every line of `new`, with the lines removed from `old` between them.
pub fn changes(old: &str, new: &str) -> Vec<DiffLine> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let [old_keys, new_keys] =
        [&old, &new].map(|lines| lines.iter().map(|line| without_whitespace(line)).collect::<Vec<_>>());
    let run = |lines: &[&str], range: Span, change| -> Vec<DiffLine> {
        range.map(|index| DiffLine { change, number: index + 1, text: lines[index].into(), words: vec![] }).collect()
    };
    let mut result = Vec::new();
    let mut runs = difference(&old_keys, &new_keys);
    runs.push(DiffRun { is_equal: true, old: old.len()..old.len(), new: new.len()..new.len() });
    for index in 2..runs.len() {
        // Slide a hunk up while that matches lines of equal indentation. Otherwise the wrong one of two `}` may be
        // shown as new.
        while let [above, hunk, below] = &mut runs[index - 2..=index]
            && above.is_equal
            && below.is_equal
            && !above.old.is_empty()
            && old[above.old.end - 1] != new[above.new.end - 1]
            && old[hunk.old.end - 1] == new[hunk.new.end - 1]
        {
            [&mut above.old.end, &mut above.new.end, &mut below.old.start, &mut below.new.start]
                .into_iter()
                .for_each(|edge| *edge -= 1);
            [&mut hunk.old, &mut hunk.new].into_iter().for_each(|run| *run = run.start - 1..run.end - 1);
        }
    }
    for DiffRun { is_equal, old: from, new: to } in runs {
        if is_equal {
            result.extend(run(&new, to, LineChange::Same));
        } else {
            let (mut removed, mut added) = (run(&old, from, LineChange::Removed), run(&new, to, LineChange::Added));
            mark_words(&mut removed, &mut added);
            result.extend(removed.into_iter().chain(added));
        }
    }
    result
}

/// Pairs each removed line with the most similar of the next added ones, and marks where they differ.
fn mark_words(removed: &mut [DiffLine], added: &mut [DiffLine]) {
    let mut next = 0;
    for old in removed {
        let similarity = |index: usize| (strsim::sorensen_dice(&old.text, &added[index].text), index);
        let best = (next..added.len().min(next + 8)).map(similarity).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, index)) = best.filter(|best| best.0 > 0.3) else { continue };
        next = index + 1;
        let new = &mut added[index];
        let tokens = [&old.text, &new.text].map(|text| glsl::tokens(text).collect::<Vec<_>>());
        let [old_words, new_words] =
            tokens.each_ref().map(|tokens| tokens.iter().map(|token| token.text).collect::<Vec<_>>());
        for run in difference(&old_words, &new_words).into_iter().filter(|run| !run.is_equal) {
            let bytes = |tokens: &[glsl::Token]| Some(tokens.first()?.start..tokens.last()?.end());
            old.words.extend(bytes(&tokens[0][run.old]));
            new.words.extend(bytes(&tokens[1][run.new]));
        }
    }
}

/// A diff in the form of a lesson's `diff`, with enough context to apply in only one way.
pub fn unified(old: &str, new: &str) -> String {
    let lines = changes(old, new);
    let fitting = [CONTEXT_LINES, 4 * CONTEXT_LINES].into_iter().map(|context| with_context(&lines, context));
    let mut fitting = fitting.filter(|diff| diff.is_empty() || super::patch::apply(old, diff).is_ok());
    fitting.next().unwrap_or_else(|| with_context(&lines, lines.len()))
}

/// A short diff that gives `new` byte for byte. There is none when the change is one of spacing,
/// or so large that the whole shader reads better.
pub fn exact_diff(old: &str, new: &str) -> Option<String> {
    let lines = changes(old, new);
    let diffs = [2, 4, 4 * CONTEXT_LINES].into_iter().map(|context| with_context(&lines, context));
    let is_exact = |diff: &String| super::patch::apply(old, diff).is_ok_and(|found| found.text == new);
    diffs.filter(|_| !is_rewrite(&lines)).find(is_exact)
}

/// Whether more lines are removed than kept.
pub fn is_rewrite(lines: &[DiffLine]) -> bool {
    let kept = lines.iter().filter(|line| line.change == LineChange::Same && line.text.trim().len() > 1).count();
    kept < lines.iter().filter(|line| line.change == LineChange::Removed).count()
}

/// For each line, whether a change lies within `context` lines of it.
pub fn near_changes(lines: &[DiffLine], context: usize) -> Vec<bool> {
    let mut shown = vec![false; lines.len()];
    let mut covered = 0;
    for (index, _) in lines.iter().enumerate().filter(|(_, line)| line.change != LineChange::Same) {
        let start = index.saturating_sub(context).max(covered);
        covered = (index + context + 1).min(lines.len());
        shown[start..covered].fill(true);
    }
    shown
}

fn with_context(lines: &[DiffLine], context: usize) -> String {
    shown_lines(lines, &near_changes(lines, context))
}

/// Some of the lines as a lesson's `diff`, with `...` for those between them.
pub fn shown_lines(lines: &[DiffLine], shown: &[bool]) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate().filter(|(index, _)| shown[*index]) {
        if !text.is_empty() && !shown[index - 1] {
            text += "...\n";
        }
        let is_replaced = line.change == LineChange::Same && looks_like_markup(&line.text);
        for sign in if is_replaced { vec!['-', '+'] } else { vec![line.change.sign()] } {
            text += format!("{sign} {}", line.text).trim_end();
            text.push('\n');
        }
    }
    text
}
