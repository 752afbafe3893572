//! The graph of a built-in function. Under the pointer it shows the call and its result.

use egui::{Align2, FontId, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::theme::palette;
use crate::glsl::builtins::Curve;

pub fn show(ui: &mut Ui, name: &str, curve: &Curve, parameters: [f32; 2], size: Vec2) {
    let (colors, (from, to)) = (palette(ui), curve.range);
    let (frame, response) = ui.allocate_exact_size(size, Sense::hover());
    let rect = egui::Rect::from_min_max(frame.min + vec2(38.0, 24.0), frame.max - vec2(14.0, 22.0));
    let at = |x: f32| (x, (curve.function)(x, parameters));
    let values = Vec::from_iter((0..=240).map(|step| at(egui::lerp(from..=to, step as f32 / 240.01))));
    let (low, high) = values.iter().fold((0.0_f32, 0.01_f32), |(low, high), &(_, y)| (low.min(y), high.max(y)));
    let point = |(x, y): (f32, f32)| {
        pos2(egui::remap(x, from..=to, rect.x_range()), egui::remap(y, high..=low, rect.y_range()))
    };
    let (painter, axis) = (ui.painter(), Stroke::new(1.0, colors.control_hovered));
    painter.rect_filled(frame, 4, colors.surface);
    painter.hline(rect.x_range(), point((0.0, 0.0)).y, axis);
    painter.vline(point((0.0_f32.clamp(from, to), 0.0)).x, rect.y_range(), axis);
    painter.extend(
        values
            .windows(2)
            .map(|pair| Shape::line_segment([point(pair[0]), point(pair[1])], Stroke::new(1.8, colors.accent))),
    );
    let pointed = response
        .hover_pos()
        .map(|pointer| at((egui::remap_clamp(pointer.x, rect.x_range(), from..=to) * 100.0).round() / 100.0));
    pointed.inspect(|&pointed| _ = painter.circle_filled(point(pointed), 4.0, colors.value));
    let title = pointed.map_or(curve.call(name, "x", parameters), |(x, y)| {
        format!("{} = {y:.3}", curve.call(name, &format!("{x:.2}"), parameters))
    });
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("The curve of {title}")));
    painter.text(frame.center_top() + vec2(0.0, 4.0), Align2::CENTER_TOP, &title, FontId::monospace(11.5), colors.text);
    let write = |at, anchor, value: f32| {
        painter.text(at, anchor, (value * 10.0).round() / 10.0 + 0.0, FontId::proportional(11.0), colors.weak)
    };
    write(rect.left_bottom() + vec2(0.0, 5.0), Align2::CENTER_TOP, from);
    write(rect.right_bottom() + vec2(0.0, 5.0), Align2::CENTER_TOP, to);
    write(rect.left_top() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, high);
    write(rect.left_bottom() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, low);
}
