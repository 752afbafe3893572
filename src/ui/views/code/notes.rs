//! The notes beside each line: its values at the inspected pixel, and the control that picks a loop's pass.

use egui::{Align, Button, DragValue, FontId, Layout, Rect, Sense, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2};

use super::{
    highlight::row_height,
    layout::CodeLayout,
    note_layout::{CHOOSER, MOST_NUMBERS, SCALE, places, width},
};
use crate::{
    gpu::Number,
    shader::ValueRole,
    study::values::{Passes, TracedValue},
    ui::{
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

fn label(value: &TracedValue) -> String {
    if value.role == ValueRole::Returned { "returns ".into() } else { format!("{} = ", value.name) }
}

/// Three or four floats are shown as a colour, unless their name or their values say otherwise.
fn color(value: &TracedValue) -> Option<Vec<f32>> {
    let floats: Vec<_> = value
        .numbers
        .iter()
        .filter(|number| matches!(number, Number::Float(_)))
        .map(|number| number.as_f32())
        .collect();
    let is_color = value.name.to_lowercase().contains("col") || floats.iter().all(|part| (0.0..=1.0).contains(part));
    (matches!(value.numbers.len(), 3 | 4) && floats.len() == value.numbers.len() && is_color).then_some(floats)
}

pub fn show(ui: &mut Ui, cx: &mut ViewContext, layout: &CodeLayout) {
    let (visible, row) = (layout.visible(ui), row_height(&layout.font));
    let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&layout.font, '0'));
    let room = layout.arranged.galley.job.wrap.max_width / letter;
    for (&number, values) in cx.results.lines.range(visible.start + 1..visible.end + 1) {
        let line = &layout.arranged.lines[number - 1];
        let corner = |(column, below): (f32, usize)| {
            layout.origin + vec2(column * letter, line.bottom + (below as f32 - 1.0) * row)
        };
        let mut corners =
            places(values, line.right / letter, room).map(corner).filter(|_| !line.is_folded && !line.is_terse);
        if let Some((passes, corner)) = values.passes.and_then(|passes| Some((passes, corners.next()?))) {
            chooser(ui, cx, number, passes, Rect::from_min_size(corner, vec2(CHOOSER * letter, row)));
        }
        for (value, corner) in values.values.iter().zip(corners) {
            // In a narrow panel a long note is set smaller, so that it stays whole.
            let font = FontId::monospace(layout.font.size * SCALE * (room / width(value)).clamp(0.7, 1.0));
            note(ui, value, number, corner + vec2(0.0, row / 2.0), font);
        }
    }
}

fn note(ui: &Ui, value: &TracedValue, line: usize, left: egui::Pos2, font: FontId) {
    let colors = palette(ui);
    let digits: Vec<_> = value.numbers.iter().take(MOST_NUMBERS).map(|&number| widgets::short_number(number)).collect();
    let words =
        format!("{}{}{}", label(value), digits.join(", "), if value.numbers.len() > MOST_NUMBERS { " …" } else { "" });
    let galley = ui.painter().layout_no_wrap(words.clone(), font.clone(), colors.value);
    let swatch = color(value);
    let size = vec2(galley.size().x + if swatch.is_some() { font.size + 11.0 } else { 8.0 }, font.size + 4.0);
    let rect = Rect::from_min_size(pos2(left.x - 4.0, (left.y - size.y / 2.0).round()), size);
    ui.painter().rect_filled(rect, 4, colors.surface.lerp_to_gamma(colors.warning, 0.12));
    ui.painter().galley(pos2(left.x, rect.center().y - galley.size().y / 2.0), galley, colors.value);
    if let Some(rgb) = swatch {
        widgets::swatch(
            ui,
            Rect::from_center_size(rect.right_center() - vec2(font.size / 2.0 + 2.0, 0.0), Vec2::splat(font.size)),
            &rgb,
        );
    }
    let response = ui.interact(rect, ui.scope_id().with((line, &value.name)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, format!("Line {line}: {words}")));
    if ui.ctx().memory(|memory| memory.top_modal_layer().is_some()) {
        return;
    }
    response.on_hover_ui(|ui| {
        drop(ui.monospace(label(value) + &value.numbers.iter().map(Number::to_string).collect::<Vec<_>>().join(", ")))
    });
}

fn chooser(ui: &mut Ui, cx: &mut ViewContext, line: usize, passes: Passes, rect: Rect) {
    let ui = &mut ui.new_child(
        UiBuilder::new().id_salt(("passes", line)).max_rect(rect).layout(Layout::left_to_right(Align::Center)),
    );
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.x, spacing.button_padding, spacing.interact_size) =
        (2.0, vec2(5.0, 0.0), vec2(16.0, rect.height() - 2.0));
    ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
    let (mut pass, noun) = (passes.chosen + 1, if passes.is_loop { "pass" } else { "call" });
    let step = |ui: &mut Ui, sign: &str, which: &str| {
        ui.add(Button::new(sign)).accessible_name(format!("{which} {noun} of line {line}")).clicked()
    };
    pass -= usize::from(step(ui, "‹", "Previous"));
    let field = DragValue::new(&mut pass)
        .range(1..=passes.count)
        .speed(0.1)
        .prefix(format!("{noun} "))
        .suffix(format!(" of {}", passes.count));
    ui.add(field).accessible_name(format!("The {noun} of line {line}"));
    pass += usize::from(step(ui, "›", "Next"));
    if pass.clamp(1, passes.count) != passes.chosen + 1 {
        cx.view.chosen_passes.pick(line, pass - 1);
        ui.ctx().request_discard("another pass was chosen");
    }
}
