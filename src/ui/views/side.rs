//! The two panes of a wide window that can be folded away.

use egui::Ui;

use super::context::ViewContext;
use crate::{
    study::progress::{Pane, Panes},
    ui::widgets,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Text,
    Code,
}

impl Side {
    pub fn of(self, panes: &mut Panes) -> &mut Pane {
        if self == Self::Text { &mut panes.text } else { &mut panes.code }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Text { "text" } else { "code" }
    }

    pub fn set_folded(self, cx: &mut ViewContext, is_folded: bool) {
        cx.prefer(|preferences| self.of(&mut preferences.panes).is_folded = is_folded);
    }

    pub fn fold_button(self, ui: &mut Ui, cx: &mut ViewContext) {
        if widgets::sign(ui, "‹", &format!("Fold the {}", self.name())).clicked() {
            self.set_folded(cx, true);
        }
    }
}
