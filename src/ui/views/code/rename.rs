//! The field in which a name is changed, wherever it means the same thing.

use egui::{Align2, Id, Rect, RichText, Ui};

use super::{buffer::Buffer, find, help::sources, layout::popup};
use crate::{
    study::EditKind,
    ui::{
        state::wording,
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

pub struct Renaming {
    name: String,
    /// Where the old name starts.
    pub at: usize,
    is_new: bool,
    refusal: Option<String>,
}

impl Renaming {
    pub fn new(name: &str, at: usize) -> Self {
        Self { name: name.into(), at, is_new: true, refusal: None }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut ViewContext, name: Rect, buffer: &mut Buffer) -> bool {
        let id = Id::unique("new name");
        let contents = |ui: &mut Ui| {
            ui.set_max_width(280.0);
            if self.is_new {
                find::select_all(ui, id, &self.name);
            }
            self.is_new &= ui.is_sizing_pass();
            let pressed = find::field(ui, id, &mut self.name, "New name");
            match &self.refusal {
                Some(refusal) => ui.label(widgets::with_code(ui, refusal, palette(ui).bad)),
                None => ui.label(RichText::new("Enter renames it everywhere").small().weak()),
            };
            pressed
        };
        let shown = popup(ui, "rename", name.left_bottom() - egui::vec2(10.0, 0.0), Align2::LEFT_TOP, contents);
        let find::FieldKeys { is_entered, is_escaped } = shown.inner;
        if is_entered {
            let caret = buffer.text.floor_char_boundary(self.at);
            let renamed = sources(cx.study.page(), &buffer.text).rename([caret; 2], self.name.trim());
            match renamed {
                Ok(renamed) => {
                    buffer.change(cx, renamed, EditKind::Single);
                    return false;
                }
                Err(problem) => self.refusal = Some(wording::with_location(&problem)),
            }
        }
        let is_left = ui.input(|input| input.pointer.any_pressed()) && !shown.response.contains_pointer();
        !is_escaped && !is_left
    }
}
