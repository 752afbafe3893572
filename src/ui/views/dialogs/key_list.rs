//! The list of keys, as the system that it runs on has them.

use egui::{Grid, RichText, ScrollArea, Ui};

use super::parts::{DialogButtons, heading};
use crate::ui::{
    views::keys,
    widgets::theme::{self, palette},
};

/// Shortcuts that a browser does not pass on to the page.
const BROWSERS_OWN: [&str; 4] = [", F5", ", F11", ", F12", ", Ctrl + N"];

pub fn show(ui: &mut Ui, is_browser: bool) -> DialogButtons {
    heading(ui, "Keys");
    let table = |ui: &mut Ui| {
        for &(keys, effect) in keys::HELP {
            let keys =
                BROWSERS_OWN.iter().filter(|_| is_browser).fold(keys, |keys, taken| keys.trim_end_matches(taken));
            let keys = match ui.ctx().os().is_mac() && !keys.ends_with("Space") {
                true => keys.replace("Ctrl + H", "Alt + Ctrl + F").replace("Ctrl", "Cmd"),
                false => keys.into(),
            };
            let words = RichText::new(keys).color(palette(ui).strong);
            ui.label(if effect.is_empty() { words.font(theme::bold(16.0)) } else { words });
            ui.add(egui::Label::new(effect).wrap());
            ui.end_row();
        }
    };
    let height = ui.ctx().content_rect().height() - 170.0;
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.show(ui, |ui| Grid::new("keys").num_columns(2).min_row_height(16.0).spacing([24.0, 6.0]).show(ui, table));
    DialogButtons::default()
}
