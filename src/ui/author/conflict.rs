//! A later step that a change cannot be carried through. Both sides are shown, and the author writes what it is to be.

use egui::{FontId, RichText, ScrollArea, TextEdit, Ui};

use super::Amending;
use crate::{
    authoring::Conflict,
    ui::{code, host::Errand, state::Action, theme::palette, widgets},
};

pub struct Settling {
    conflict: Conflict,
    amending: Amending,
    code: String,
}

impl Settling {
    pub fn new(conflict: Conflict, amending: Amending) -> Self {
        Self { code: conflict.merged.clone(), conflict, amending }
    }

    /// The merged code with one side of each clash: the first, or the second.
    fn with_side(&self, is_first: bool) -> String {
        let mut side = None;
        let is_kept = |line: &&str| {
            let marker = ["<<<<<<<", "=======", ">>>>>>>"].iter().position(|marker| line.starts_with(marker));
            side = marker.map_or(side, |marker| (marker < 2).then_some(marker == 0));
            marker.is_none() && side.is_none_or(|first| first == is_first)
        };
        self.conflict.merged.split_inclusive('\n').filter(is_kept).collect()
    }

    /// Returns what saves it, once no marker is left.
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
        (!self.code.contains("<<<<<<<")).then(|| Action::Errand(Errand::Amend(amending.into())))
    }
}
