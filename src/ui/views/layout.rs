//! Divides the window between the panel and the stage, according to its form factor.

use egui::{CentralPanel, Frame, Panel, Ui, Vec2};

use super::{context::ViewContext, panel::SidePanel, panes, stage};
use crate::ui::state::FormFactor;

/// The stage's share of a tall window's height.
const STAGE_SHARE: f32 = 0.38;

pub fn show(ui: &mut Ui, cx: &mut ViewContext, panel: &mut SidePanel) {
    let Vec2 { x: width, y: height } = ui.available_size();
    ui.spacing_mut().interact_size.y = cx.view.form.row();
    cx.view.has_text_pane = false;
    if cx.view.is_picture_alone {
        return drop(CentralPanel::no_frame().show(ui, |ui| stage::show_alone(ui, cx)));
    }
    if cx.view.form == FormFactor::Wide {
        return panes::show(ui, cx, panel);
    }
    if cx.view.form == FormFactor::Tall {
        let top = Panel::top("stage").frame(Frame::NONE).resizable(false);
        top.exact_size((height * STAGE_SHARE).round()).show(ui, |ui| stage::show(ui, cx));
        CentralPanel::no_frame().show(ui, |ui| panel.show(ui, cx));
        return;
    }
    let usual = (width * if cx.view.is_presenting { 0.4 } else { 0.55 }).min(520.0);
    let side = Panel::left(("panel", cx.view.is_presenting, width as u32 / 64))
        .frame(Frame::NONE)
        .resizable(true)
        .default_size(usual);
    side.size_range(usual.min(380.0)..=width * 0.7).show(ui, |ui| panel.show(ui, cx));
    CentralPanel::no_frame().show(ui, |ui| stage::show(ui, cx));
}
