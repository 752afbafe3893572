//! Words about what has just been done, or has failed. One shows at a time, so they never pile up over the controls.

use egui::{Align, Color32, Layout, Ui};
use web_time::{Duration, Instant};

use super::{
    theme::palette,
    widgets::{self, card, placed, with_code},
};
use crate::diagnostic::Diagnostic;

pub enum Notice {
    /// It goes by itself at that time.
    Done(String, Instant),
    /// Something that was asked for did not work. The next notice, or another step, takes its place.
    Failed(Vec<Diagnostic>),
    /// Something stays wrong, such as a damaged progress file. It is kept until it is dismissed.
    Problem(Diagnostic),
}

impl Notice {
    pub fn done(words: String) -> Self {
        Self::Done(words, Instant::now() + Duration::from_secs(5))
    }
}

/// The newest is last, and is the one that shows.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.drop_passing();
        let is_repeat = |old: &Notice| matches!((old, &notice), (Notice::Problem(old), Notice::Problem(new)) if old.message == new.message);
        self.0.retain(|old| !is_repeat(old));
        self.0.push(notice);
    }

    pub fn drop_passing(&mut self) {
        self.0.retain(|notice| matches!(notice, Notice::Problem(_)));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of the one that shows.
    pub fn words(&self) -> String {
        match self.0.last() {
            Some(Notice::Done(words, _)) => words.clone(),
            Some(Notice::Failed(problems)) => problems.first().map(placed).unwrap_or_default(),
            Some(Notice::Problem(problem)) => placed(problem),
            None => String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let now = Instant::now();
        self.0.retain(|notice| !matches!(notice, Notice::Done(_, until) if *until <= now));
        let colors = palette(ui);
        let (problems, waiting) = match self.0.split_last() {
            None => return,
            Some((Notice::Done(words, until), _)) => {
                ui.ctx().request_repaint_after(*until - now + Duration::from_millis(50));
                if dismissable(ui, colors.good, &format!("✓ {words}"), "") {
                    self.0.pop();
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
        if dismissable(ui, if first.is_error() { colors.bad } else { colors.warning }, &placed(first), &footnote) {
            self.0.pop();
        }
    }
}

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
