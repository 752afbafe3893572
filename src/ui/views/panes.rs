//! A wide window: a bar, and under it the text, the code and the picture side by side.
//! The first two can be dragged and folded. With less width, or for a presenter, the text stands above the code.

use egui::{CentralPanel, CursorIcon, Id, Margin, Panel, Rect, Sense, Ui, WidgetInfo, vec2};

use super::{
    context::ViewContext,
    panel::{self, SidePanel, guide::GuidePlacement},
    side::Side,
    stage,
};
use crate::{
    study::progress::Panes,
    ui::widgets::{fixed_panel, theme::palette},
};

/// assets/site/site.css uses the same sizes for the HTML that is shown while the player loads.
const BAR_HEIGHT: f32 = 46.0;
const LEAST_FOR_THREE: f32 = 1050.0;
const LEAST_TEXT: f32 = 230.0;
const LEAST_CODE: f32 = 330.0;
const LEAST_STAGE: f32 = 260.0;
const FOLDED: f32 = 26.0;
/// The text's share of the height, where it stands above the code.
const TEXT_ABOVE: f32 = 0.33;

/// The draggable right edge of an open pane.
struct Divider {
    side: Side,
    pane: Rect,
    /// The width that a share of 1 would give it.
    whole: f32,
}

const fn margin(left: i8, right: i8, top: i8, bottom: i8) -> Margin {
    Margin { left, right, top, bottom }
}

pub fn show(ui: &mut Ui, cx: &mut ViewContext, panel: &mut SidePanel) {
    if !cx.view.host_info.is_embedded {
        fixed_panel(Panel::top("bar"), BAR_HEIGHT, margin(14, 10, 8, 8))
            .show_separator_line(true)
            .show(ui, |ui| panel::header::bar(ui, cx));
    }
    let (mut panes, width, has_text) = (cx.study.preferences().panes, ui.available_width(), !cx.study.lesson().is_bare);
    if panes.code.is_folded && (cx.view.wants_editor || cx.view.editor_request.is_some()) {
        Side::Code.set_folded(cx, false);
    }
    let is_three = has_text && width >= LEAST_FOR_THREE && !cx.view.is_presenting;
    cx.view.has_text_pane = is_three && !panes.text.is_folded;
    // The code's pane is wider where it holds the text too, or has the text's room to share.
    let code_stretch = match has_text {
        _ if cx.view.is_presenting => 1.0,
        true if !is_three => 1.35,
        _ if cx.view.has_text_pane => 1.0,
        _ => 1.2,
    };
    let mut dividers = Vec::new();
    for (side, least, after, whole) in
        [(Side::Text, LEAST_TEXT, LEAST_CODE, width), (Side::Code, LEAST_CODE, 0.0, width * code_stretch)]
    {
        if side == Side::Text && !is_three {
            continue;
        }
        let (pane, left) = (*side.of(&mut panes), Panel::left(side.name()));
        if pane.is_folded {
            fixed_panel(left, FOLDED, Margin::ZERO).show_separator_line(true).show(ui, |ui| folded(ui, cx, side));
            continue;
        }
        let size = (pane.share * whole).min(ui.available_width() - after - LEAST_STAGE).max(least);
        let shown = match side {
            Side::Text => fixed_panel(left, size, margin(16, 4, 12, 10))
                .show(ui, |ui| panel.guide.pane(ui, cx, GuidePlacement::OwnPane)),
            Side::Code => fixed_panel(left, size, margin(if is_three { 6 } else { 14 }, 0, 12, 4)).show(ui, |ui| {
                if has_text && !is_three {
                    let is_title_alone = cx.view.is_presenting
                        && cx.study.page().exercise.is_none()
                        && cx.study.page().choices.is_empty();
                    let height = if is_title_alone { 44.0 } else { ui.available_height() * TEXT_ABOVE };
                    fixed_panel(Panel::top("text above"), height, margin(2, 0, 0, 6))
                        .show(ui, |ui| panel.guide.pane(ui, cx, GuidePlacement::AboveCode));
                }
                panel.code_pane(ui, cx);
            }),
        };
        dividers.push(Divider { side, pane: shown.response.rect, whole });
    }
    let sliders = panel::sliders::height(cx).min(ui.available_height() * 0.35);
    if sliders > 0.0 {
        fixed_panel(Panel::bottom("sliders"), sliders + 6.0, margin(14, 10, 0, 6))
            .show(ui, |ui| panel::sliders::show(ui, cx));
    }
    CentralPanel::no_frame().show(ui, |ui| stage::show(ui, cx));
    dividers.iter().for_each(|divider| divider.show(ui, cx));
}

/// A strip that brings its pane back.
fn folded(ui: &mut Ui, cx: &mut ViewContext, side: Side) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
    let (colors, words) = (palette(ui), format!("Show the {}", side.name()));
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &words));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 0, colors.control);
    }
    let galley = ui.painter().layout_no_wrap(words, egui::FontId::proportional(12.0), colors.text);
    let corner = rect.center_top() + vec2(galley.size().y / 2.0, 14.0);
    ui.painter().add(egui::epaint::TextShape::new(corner, galley, colors.text).with_angle(std::f32::consts::FRAC_PI_2));
    if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        side.set_folded(cx, false);
    }
}

impl Divider {
    /// A double click gives the pane its usual width.
    fn show(&self, ui: &Ui, cx: &mut ViewContext) {
        let rect = self.pane.with_min_x(self.pane.right() - 1.0).with_max_x(self.pane.right() + 7.0);
        let response = ui.interact(rect, Id::unique(("divider", self.side.name())), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(egui::Role::Splitter, true, format!("Width of the {}", self.side.name()))
        });
        if response.hovered() || response.dragged() {
            ui.painter().vline(rect.center().x, rect.y_range(), (2.0, palette(ui).accent));
        }
        let dragged = response
            .interact_pointer_pos()
            .filter(|_| response.dragged())
            .map(|at| (at.x - 3.0 - self.pane.left()) / self.whole);
        let usual = response.double_clicked().then(|| self.side.of(&mut Panes::default()).share);
        if let Some(share) =
            dragged.or(usual).filter(|share| *share != self.side.of(&mut cx.study.preferences().panes).share)
        {
            cx.prefer(|preferences| self.side.of(&mut preferences.panes).share = share.clamp(0.05, 0.9));
        }
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    }
}
