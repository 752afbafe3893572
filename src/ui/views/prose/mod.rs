//! A lesson's Markdown in the window: paragraphs in either direction, lists, tables, code, figures and formulas.

mod bidi;
mod blocks;
mod formula;
mod paragraph;

use blocks::Block;
use egui::{Color32, Frame, Grid, Image, Label, Sense, Ui, vec2};
use formula::request;
pub use paragraph::{TextStyle, in_visual_order, plain_job};

use super::{code, context::ViewContext};
use crate::{
    lesson::prose::Illustration,
    ui::{
        state::{Dialog, wording},
        widgets::{
            self,
            theme::{self, palette},
        },
    },
};

const INDENT: f32 = 18.0;
/// Figures are drawn for paper, so they stand on white in both themes.
const PAPER: Color32 = Color32::WHITE;
const PAPER_MARGIN: f32 = 4.0;

pub fn show(ui: &mut Ui, cx: &mut ViewContext, markdown: &str, size: f32) {
    let style = TextStyle { size, is_right_to_left: cx.study.lesson().is_right_to_left() };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = (size * 0.55).round();
        // A finger that is dragged over the text scrolls it.
        ui.style_mut().interaction.selectable_labels = !ui.input(|input| input.has_touch_screen());
        for (index, block) in blocks::parse(markdown, cx.study.lesson().has_maths).iter().enumerate() {
            ui.push_id(index, |ui| show_block(ui, cx, block, style));
        }
    });
}

fn show_block(ui: &mut Ui, cx: &mut ViewContext, block: &Block, style: TextStyle) {
    let colors = palette(ui);
    match block {
        Block::Paragraph { runs, depth, bullet } => {
            let indent = (*depth as f32 * INDENT).min(72.0) as i8;
            let (left, right) = if style.is_right_to_left { (0, indent) } else { (indent, 0) };
            let frame = Frame::NONE.inner_margin(egui::Margin { left, right, top: 0, bottom: 0 });
            let rect = frame.show(ui, |ui| paragraph::show(ui, cx, runs, style, ui.available_width())).inner;
            if let Some(bullet) = bullet {
                let x = if style.is_right_to_left { rect.right() + INDENT / 2.0 } else { rect.left() - INDENT / 2.0 };
                let font = egui::FontId::proportional(style.size);
                ui.painter().text(egui::pos2(x, rect.top()), egui::Align2::CENTER_TOP, bullet, font, colors.weak);
            }
        }
        Block::Code(text) => {
            let frame = Frame::new().fill(colors.surface).corner_radius(theme::RADIUS).inner_margin(8);
            frame.show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(Label::new(code::highlighted(
                    ui,
                    text,
                    &egui::FontId::monospace(style.size - 2.0),
                    ui.available_width(),
                )));
            });
        }
        Block::Picture { illustration: formula @ Illustration::Formula { .. }, words } => {
            display_formula(ui, cx, formula, words, style)
        }
        Block::Picture { illustration, words } => {
            let shown = figure(ui, cx, illustration, words, 1.0);
            if shown.is_some_and(|image| image.on_hover_cursor(egui::CursorIcon::ZoomIn).clicked()) {
                cx.view.dialog = Some(Dialog::Figure { illustration: illustration.clone(), words: words.clone() });
            }
        }
        Block::Table(rows) => {
            let columns = rows.iter().map(Vec::len).max().unwrap_or(1) as f32;
            let width = ((ui.available_width() + 12.0) / columns - 12.0).max(30.0);
            Grid::new("table").striped(true).spacing([12.0, 3.0]).min_row_height(16.0).min_col_width(20.0).show(
                ui,
                |ui| {
                    for row in rows {
                        row.iter().for_each(|cell| _ = paragraph::show(ui, cx, cell, style, width));
                        ui.end_row();
                    }
                },
            );
        }
        Block::Rule => drop(ui.separator()),
    }
}

fn display_formula(ui: &mut Ui, cx: &mut ViewContext, illustration: &Illustration, tex: &str, style: TextStyle) {
    match formula::formula(ui, cx, illustration, style.size, ui.available_width()) {
        Some(drawn) => {
            let image = Image::new((drawn.texture.id(), drawn.natural)).tint(palette(ui).strong).alt_text(tex);
            ui.vertical_centered(|ui| ui.add(image));
        }
        None => drop(ui.monospace(tex)),
    }
}

/// At `zoom` times its own size, or as large as there is room for.
pub fn figure(
    ui: &mut Ui,
    cx: &mut ViewContext,
    illustration: &Illustration,
    words: &str,
    zoom: f32,
) -> Option<egui::Response> {
    let (room, density) = ((ui.available_width() - 2.0 * PAPER_MARGIN).max(8.0), ui.pixels_per_point());
    let wanted = request(cx, illustration, zoom, zoom * density, (room * density).floor());
    let drawn = match cx.view.illustrations.get(wanted)? {
        Ok(drawn) => drawn,
        Err(reason) => {
            ui.label(widgets::with_code(ui, &format!("[{words}] {}", wording::sentence(&reason)), palette(ui).weak));
            return None;
        }
    };
    let size =
        (drawn.natural * zoom.min((room * density).floor() / density / drawn.natural.x) * density).round() / density;
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), size.y + 2.0 * PAPER_MARGIN), Sense::hover());
    let corner = egui::emath::GuiRounding::round_to_pixels(whole.center() - size / 2.0, density);
    let rect = egui::Rect::from_min_size(corner, size);
    ui.painter().rect_filled(rect.expand(PAPER_MARGIN), theme::RADIUS, PAPER);
    Image::new((drawn.texture.id(), size)).paint_at(ui, rect);
    let response = ui.interact(rect, ui.scope_id().with(("figure", words)), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, words));
    Some(response)
}
