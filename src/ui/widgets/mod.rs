//! The theme, and the widgets and drawing code that several views share. None of it knows the window's state.

pub mod blit;
pub mod color;
pub mod curve;
pub mod fonts;
pub mod meshes;
pub mod theme;

use egui::{
    Align2, Button, Color32, FontId, Frame, Margin, Panel, Pos2, Rect, Response, RichText, Sense, Stroke, Ui,
    WidgetInfo, vec2,
};
use theme::palette;

use crate::gpu::Number;

/// A button that has no frame until it is hovered.
pub fn quiet(ui: &mut Ui, label: &str, tip: &str) -> Response {
    ui.add(Button::new(label).frame_when_inactive(false)).on_hover_text(tip)
}

/// A frameless button that shows a symbol. `name` is its tooltip, and its name for screen readers.
pub fn sign(ui: &mut Ui, sign: &str, name: &str) -> Response {
    quiet(ui, sign, name).accessible_name(name)
}

/// A button that stays down while `on`.
pub fn toggle(ui: &mut Ui, on: bool, label: &str, tip: &str) -> Response {
    ui.add(Button::selectable(on, label)).on_hover_text(tip)
}

pub fn primary(ui: &Ui, label: &str) -> Button<'static> {
    let colors = palette(ui);
    Button::new(RichText::new(label).font(theme::bold(13.0)).color(colors.on_accent)).fill(colors.accent)
}

/// A box with a tint of `color`, as wide as there is room.
pub fn card<T>(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let background = palette(ui).background;
    let frame = Frame::new()
        .fill(background.lerp_to_gamma(color, 0.1))
        .stroke(Stroke::new(1.0, background.lerp_to_gamma(color, 0.4)));
    let show = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    frame.corner_radius(theme::RADIUS).inner_margin(Margin::symmetric(10, 6)).show(ui, show).inner
}

/// Text in which `code` stands between backticks.
pub fn with_code(ui: &Ui, text: &str, color: Color32) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let (font_id, color) = if index % 2 == 1 {
            (egui::FontId::monospace(12.5), palette(ui).strong)
        } else {
            (egui::FontId::proportional(13.0), color)
        };
        job.append(
            part,
            0.0,
            egui::TextFormat {
                font_id,
                color,
                valign: egui::Align::Center,
                line_height: Some(17.0),
                ..Default::default()
            },
        );
    }
    job
}

/// Names something that is only painted, for screen readers.
pub fn describe(ui: &Ui, rect: Rect, id: impl std::hash::Hash + std::fmt::Debug, words: &str) {
    let response = ui.interact(rect, ui.scope_id().with(id), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, words));
}

/// Gives a label other words for screen readers than those that are drawn.
pub fn read_as(label: &Response, words: &str) {
    label.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, words));
}

/// The ring that shows which painted control has the focus.
pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(
            response.rect,
            theme::RADIUS,
            Stroke::new(1.5, palette(ui).accent),
            egui::StrokeKind::Outside,
        );
    }
}

/// A shader's colour as the screen shows it.
pub fn shown_color(rgb: &[f32]) -> Color32 {
    let [r, g, b] = [0, 1, 2].map(|channel| (rgb[channel].clamp(0.0, 1.0) * 255.0).round() as u8);
    Color32::from_rgb(r, g, b)
}

pub fn swatch(ui: &Ui, rect: Rect, rgb: &[f32]) {
    ui.painter().rect(rect, 2, shown_color(rgb), Stroke::new(1.0, palette(ui).weak), egui::StrokeKind::Inside);
}

/// A row of a menu, with its keys. Returns whether it was chosen.
pub fn menu_item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    let keys =
        if ui.ctx().os().is_mac() { keys.replace("Ctrl+H", "Alt+Ctrl+F").replace("Ctrl", "Cmd") } else { keys.into() };
    ui.add(Button::new(label).shortcut_text(keys)).accessible_name(label).clicked()
}

/// A number in few digits, for reading at a glance.
pub fn short_number(number: Number) -> String {
    match number {
        Number::Float(value) if value.is_nan() => "NaN".into(),
        Number::Float(value) if value.is_infinite() => number.to_string(),
        Number::Float(value) if value != 0.0 && !(1e-3..1e6).contains(&value.abs()) => format!("{value:.1e}"),
        Number::Float(value) if value.abs() >= 100.0 => format!("{:.1}", value + 0.0),
        Number::Float(value) => format!("{:.3}", value + 0.0),
        _ => number.to_string(),
    }
}

pub fn fixed_panel(panel: Panel, size: f32, margin: Margin) -> Panel {
    panel.frame(Frame::NONE.inner_margin(margin)).resizable(false).show_separator_line(false).exact_size(size.round())
}

/// Words on a dark pill, which can be read over any picture.
pub fn tag(ui: &Ui, at: Pos2, anchor: Align2, words: &str) -> Rect {
    let galley = ui.painter().layout_no_wrap(words.into(), FontId::proportional(12.0), Color32::WHITE);
    let rect = anchor.anchor_size(at, galley.size() + vec2(16.0, 8.0));
    ui.painter().rect_filled(rect, theme::RADIUS, Color32::from_black_alpha(200));
    ui.painter().galley(rect.min + vec2(8.0, 4.0), galley, Color32::WHITE);
    describe(ui, rect, words, words);
    rect
}
