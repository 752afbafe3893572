//! The text, the code and their controls. In a small window they are one panel, whose lower part is laid out from the
//! bottom up, so sliders and buttons never move between steps.

pub mod guide;
pub mod header;
mod menu;
mod navigation;
mod problems;
pub mod sliders;
mod tabs;
mod tools;
mod track;

use egui::{Align, CentralPanel, Frame, Layout, Margin, Panel, ScrollArea, Ui};

use super::{code::Editor, context::ViewContext};
use crate::ui::{state::FormFactor, widgets::fixed_panel};

const MARGIN: i8 = 16;
/// If the panel is shorter than this while the editor has the focus, an on-screen keyboard is taken to be open.
const CRAMPED: f32 = 330.0;

#[derive(Default)]
pub struct SidePanel {
    pub guide: guide::Guide,
    editor: Editor,
    /// The height of the problems that lie over the code's lower edge.
    covered: f32,
}

fn part(top: i8, bottom: i8) -> Margin {
    Margin { left: MARGIN, right: MARGIN, top, bottom }
}

impl SidePanel {
    /// In a wide window. Problems lie over the code, so that it never moves for them.
    pub fn code_pane(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        fixed_panel(Panel::bottom("tools"), 36.0, Margin { top: 6, ..Margin::ZERO }).show(ui, |ui| tools::show(ui, cx));
        CentralPanel::no_frame().show(ui, |ui| {
            tabs::show(ui, cx);
            let room = ui.available_rect_before_wrap();
            self.editor.show(ui, cx, self.covered);
            let covered = problems::show_over(ui, cx, room, self.editor.caret);
            if std::mem::replace(&mut self.covered, covered) != covered {
                ui.ctx().request_discard("the problems changed height");
            }
        });
    }

    /// The version for a small window.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let form = cx.view.form;
        let is_cramped = form == FormFactor::Tall && ui.available_height() < CRAMPED && self.editor.has_focus(ui);
        if !cx.view.host_info.is_embedded && !is_cramped {
            fixed_panel(Panel::top("header"), form.row() + 10.0, part(4, 0)).show(ui, |ui| header::short(ui, cx));
        }
        match navigation::is_needed(cx) && !is_cramped {
            true => fixed_panel(Panel::bottom("navigation"), form.row() + 18.0, part(4, 8))
                .show(ui, |ui| navigation::show(ui, cx)),
            false => fixed_panel(Panel::bottom("margin"), 6.0, Margin::ZERO).show(ui, |_| ()),
        };
        let sliders = sliders::height(cx).min(ui.available_height() * 0.35);
        if sliders > 0.0 && !is_cramped {
            fixed_panel(Panel::bottom("sliders"), sliders + 6.0, part(6, 0)).show(ui, |ui| sliders::show(ui, cx));
        }
        let top = if cx.view.host_info.is_embedded { 10 } else { 4 };
        CentralPanel::default().frame(Frame::NONE.inner_margin(part(top, 0))).show(ui, |ui| {
            ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
                problems::show_below(ui, cx);
                let rest = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap());
                ui.scope_builder(rest.layout(Layout::top_down(Align::Min)), |ui| self.column(ui, cx));
            });
        });
    }

    /// The text and the code scroll as one.
    fn column(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let (page, height) = (cx.study.page(), ui.available_height());
        let area = ScrollArea::vertical().id_salt((&page.lesson_key, &page.step().id)).auto_shrink(false);
        area.min_scrolled_height(0.0).show(ui, |ui| {
            let has_text = !cx.study.lesson().is_bare;
            if has_text {
                self.guide.above_code(ui, cx);
            }
            tabs::show(ui, cx);
            self.editor.show_whole(ui, cx, height);
            tools::show(ui, cx);
            if has_text {
                self.guide.below_code(ui, cx);
            }
        });
    }
}
