//! Shows the newest notice, on a card that can be dismissed.

use egui::{Align, Color32, Layout, Ui};
use web_time::{Duration, Instant};

use crate::ui::{
    state::{Notice, Notices, wording::with_location},
    widgets::{self, card, theme::palette, with_code},
};

pub fn more_problems(count: usize) -> String {
    format!("And {count} more: `shaderstep check` lists them all.")
}

/// Returns whether it was dismissed.
fn dismissable(ui: &mut Ui, color: Color32, words: &str, footnote: &str) -> bool {
    closable_card(ui, color, |ui| {
        ui.label(with_code(ui, words, palette(ui).text));
        if !footnote.is_empty() {
            ui.label(with_code(ui, footnote, palette(ui).weak));
        }
    })
}

/// A card with a button to dismiss it. Returns whether that was pressed.
pub fn closable_card(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui)) -> bool {
    let row = |ui: &mut Ui| {
        let is_dismissed = widgets::sign(ui, "×", "Dismiss").clicked();
        ui.vertical(contents);
        is_dismissed
    };
    card(ui, color, |ui| ui.with_layout(Layout::right_to_left(Align::Min), row).inner)
}

pub fn show(ui: &mut Ui, Notices(notices): &mut Notices) {
    let now = Instant::now();
    notices.retain(|notice| !matches!(notice, Notice::Done(_, until) if *until <= now));
    let colors = palette(ui);
    let (problems, waiting) = match notices.split_last() {
        None => return,
        Some((Notice::Done(words, until), _)) => {
            ui.ctx().request_repaint_after(*until - now + Duration::from_millis(50));
            if dismissable(ui, colors.good, &format!("✓ {words}"), "") {
                notices.pop();
            }
            return;
        }
        Some((Notice::Failed(problems), older)) => (&problems[..], older.len()),
        Some((Notice::Problem(problem), older)) => (std::slice::from_ref(problem), older.len()),
    };
    let Some((first, rest)) = problems.split_first() else { return };
    let footnote = match (rest.len(), waiting) {
        (0, 0) => String::new(),
        (0, _) => format!("Dismiss this to see {waiting} more."),
        (more, _) => more_problems(more),
    };
    if dismissable(ui, if first.is_error() { colors.bad } else { colors.warning }, &with_location(first), &footnote) {
        notices.pop();
    }
}
