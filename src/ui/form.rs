//! How the window is divided between the panel and the stage, for its size.

use egui::{CentralPanel, Frame, Panel, Ui, Vec2};

use super::{panel::SidePanel, panes, stage, state::ViewContext};

/// assets/site/site.css lays its poster out by these sizes too.
const WIDE: f32 = 700.0;
const LEAST_FOR_TWO: f32 = 560.0;
const TALL: f32 = 480.0;
/// The stage's share of a tall window's height.
const STAGE_SHARE: f32 = 0.38;
/// The least height of a control for a finger.
const FINGER: f32 = 34.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FormFactor {
    /// Panes side by side under a bar.
    #[default]
    Wide,
    /// The panel beside the stage, as in a blog's frame: the text and the code scroll as one.
    Small,
    /// The stage above the panel, as on a phone.
    Tall,
}

impl FormFactor {
    pub fn of(size: Vec2) -> Self {
        match size {
            Vec2 { x, y } if x >= WIDE && y >= TALL => Self::Wide,
            Vec2 { x, y } if x >= WIDE || (x >= LEAST_FOR_TWO && x > y) => Self::Small,
            _ => Self::Tall,
        }
    }

    /// The height of a row of controls.
    pub fn row(self) -> f32 {
        if self == Self::Tall { FINGER } else { 24.0 }
    }
}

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
