//! The dialog for a merge conflict with a later step. It shows both sides, and the author writes the resolved code.

use egui::{FontId, RichText, ScrollArea, TextEdit, Ui};

use crate::ui::{
    state::{Action, ConflictDialog, HostRequest},
    views::code,
    widgets::{self, theme::palette},
};

impl ConflictDialog {
    /// The merged code with every conflict resolved to one side: the first, or the second.
    fn with_side(&self, is_first: bool) -> String {
        let mut side = None;
        let is_kept = |line: &&str| {
            let marker = ["<<<<<<<", "=======", ">>>>>>>"].iter().position(|marker| line.starts_with(marker));
            side = marker.map_or(side, |marker| (marker < 2).then_some(marker == 0));
            marker.is_none() && side.is_none_or(|first| first == is_first)
        };
        self.conflict.merged.split_inclusive('\n').filter(is_kept).collect()
    }

    /// Returns the action that saves the code, once it has no conflict marker left.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Action> {
        let words = format!(
            "In {}, {}. Nothing is written until this is settled.",
            self.conflict.place(),
            self.conflict.reason
        );
        ui.label(widgets::with_code(ui, &words, palette(ui).text));
        let sides = [
            ("Your change", "Take yours", self.conflict.ours.clone()),
            ("That step's own", "Keep the step's", self.conflict.theirs.clone()),
        ];
        let height = (ui.ctx().content_rect().height() - 300.0).max(120.0);
        ui.columns(2, |columns| {
            for (index, (ui, (title, verb, lines))) in columns.iter_mut().zip(sides).enumerate() {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(title).color(palette(ui).strong));
                    if ui.button(verb).clicked() {
                        self.code = self.with_side(index == 0);
                    }
                });
                let listing = |ui: &mut Ui| {
                    ui.label(code::highlighted(ui, lines.trim_end(), &FontId::monospace(12.0), ui.available_width()))
                };
                ScrollArea::vertical().id_salt(title).max_height(height * 0.3).show(ui, listing);
            }
        });
        let field = TextEdit::multiline(&mut self.code).code_editor().desired_width(f32::INFINITY);
        let area = ScrollArea::vertical().id_salt("settled").max_height(height * 0.7).min_scrolled_height(height * 0.7);
        area.show(ui, |ui| ui.add(field).accessible_name("The step's whole shader"));
        let mut amending = self.amending.clone();
        let settled = self.conflict.resolved_with(self.code.clone());
        amending
            .resolutions
            .retain(|old| (&old.step, old.slip, &old.pass) != (&settled.step, settled.slip, &settled.pass));
        amending.resolutions.push(settled);
        (!self.code.contains("<<<<<<<")).then(|| Action::Host(HostRequest::Amend(amending.into())))
    }
}
