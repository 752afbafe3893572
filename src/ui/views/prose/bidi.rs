//! Puts text that runs from right to left in the order in which it is drawn. egui shapes each word rightly, but sets
//! words from left to right, so such a paragraph is broken into rows here, and each row is reordered.

use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};

use super::blocks::TextRun;

const MIRRORED: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];

fn is_right_to_left(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

pub fn is_needed(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(is_right_to_left)
}

/// A piece that egui may shape as one: a word, a space or a sign.
struct Atom {
    run: TextRun,
    level: Level,
}

fn atoms(runs: &[TextRun], base: Level) -> Vec<Atom> {
    // Code and formulas are never reordered inside, so each stands in as one Latin letter.
    let is_solid = |run: &TextRun| run.is_code || run.formula.is_some();
    let text = String::from_iter(runs.iter().map(|run| if is_solid(run) { "x" } else { &run.text }));
    let (levels, mut at, mut atoms) = (BidiInfo::new(&text, Some(base)).levels, 0, Vec::<Atom>::new());
    for run in runs {
        if is_solid(run) {
            atoms.push(Atom { run: run.clone(), level: levels[at] });
            at += 1;
            continue;
        }
        let mut is_open = false;
        for letter in run.text.chars() {
            let level = levels[at];
            let is_mark = matches!(bidi_class(letter), BidiClass::NSM | BidiClass::BN);
            let joins = if level.is_rtl() { is_right_to_left(letter) || is_mark } else { !letter.is_whitespace() };
            let mirror = MIRRORED.iter().find(|pair| level.is_rtl() && pair.contains(&letter));
            let shown = mirror.map_or(letter, |pair| pair[usize::from(pair[0] == letter)]);
            match atoms.last_mut().filter(|last| is_open && joins && last.level == level) {
                Some(last) => last.run.text.push(shown),
                None => atoms.push(Atom { run: TextRun { text: shown.into(), ..run.clone() }, level }),
            }
            (is_open, at) = (joins, at + letter.len_utf8());
        }
    }
    atoms
}

/// The runs from left to right, with a line end after each row of at most `width`.
pub fn reorder(
    runs: &[TextRun],
    is_right_to_left: bool,
    width: f32,
    measure: impl Fn(&TextRun) -> f32,
) -> Vec<TextRun> {
    let atoms = atoms(runs, if is_right_to_left { Level::rtl() } else { Level::ltr() });
    let is_space = |atom: &Atom| atom.run.text.trim().is_empty();
    let (mut rows, mut used) = (vec![Vec::new()], 0.0);
    for word in atoms.split_inclusive(is_space) {
        let widths = Vec::from_iter(word.iter().map(|atom| measure(&atom.run)));
        let solid: f32 = widths[..word.len() - usize::from(word.last().is_some_and(is_space))].iter().sum();
        if used > 0.0 && used + solid > width {
            rows.push(Vec::new());
            used = 0.0;
        }
        rows.last_mut().into_iter().for_each(|row| row.extend(word));
        used = if word.last().is_some_and(|atom| atom.run.text == "\n") {
            f32::INFINITY
        } else {
            used + widths.iter().sum::<f32>()
        };
    }
    let mut ordered = Vec::new();
    for mut row in rows {
        row.pop_if(|last| is_space(last));
        let order = BidiInfo::reorder_visual(&Vec::from_iter(row.iter().map(|atom| atom.level)));
        ordered.extend(order.into_iter().map(|index| row[index].run.clone()));
        ordered.push(TextRun { text: "\n".into(), ..TextRun::default() });
    }
    ordered.pop();
    ordered
}

/// Whether a text that names no language runs from right to left.
pub fn starts_right_to_left(text: &str) -> bool {
    unicode_bidi::get_base_direction(text) == unicode_bidi::Direction::Rtl
}
