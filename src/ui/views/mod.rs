//! Everything that is drawn. A view reads the study and the workers' results, and asks for changes with `Action`s.

mod author;
mod code;
mod context;
mod course;
mod dialogs;
mod keyboard;
pub mod keys;
mod layout;
mod notices;
mod panel;
mod panes;
pub mod prose;
mod side;
mod stage;
mod thumbnail;
mod verdict;

pub use context::ViewContext;
use egui::{CentralPanel, Ui};
pub use panel::SidePanel;

/// Lays out the whole window.
pub fn show(ui: &mut Ui, cx: &mut ViewContext, panel: &mut SidePanel) {
    cx.view.arrows_taken = false;
    if cx.view.shows_course {
        CentralPanel::no_frame().show(ui, |ui| course::show(ui, cx));
    } else {
        layout::show(ui, cx, panel);
    }
    dialogs::show(ui, cx);
}
