//! A colour picker in a shader's units: red, green and blue from 0 to 1.

use egui::{Color32, DragValue, Mesh, Popup, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, ecolor, vec2};

use super::shown_color;

const WIDTH: f32 = 216.0;

/// Hue, saturation and value, computed from the shader's numbers with no gamma conversion.
type Hsv = [f32; 3];

fn rgb([hue, saturation, value]: Hsv) -> [f32; 3] {
    ecolor::rgb_from_hsv((hue, saturation, value))
}

fn rounded(hsv: Hsv) -> [f32; 3] {
    rgb(hsv).map(|part| (part * 100.0).round() / 100.0)
}

/// In a popup under `button`. Returns the new colour.
pub fn popup(button: &Response, color: &[f32]) -> Option<[f32; 3]> {
    let old = [color[0], color[1], color[2]];
    let pick = |ui: &mut Ui| {
        // The picker keeps its own state while it is open, or rounding and greys would make its hue jump.
        let kept = ui.data(|data| data.get_temp::<Hsv>(button.id)).filter(|kept| rounded(*kept) == old);
        let before @ [hue, saturation, value] =
            kept.unwrap_or_else(|| ecolor::hsv_from_rgb(old.map(|part| part.clamp(0.0, 1.0))).into());
        let shade =
            field(ui, "Saturation and brightness", 150.0, vec2(saturation, 1.0 - value), |at| [hue, at.x, 1.0 - at.y]);
        let tint = field(ui, "Hue", 16.0, vec2(hue, 0.5), |at| [at.x, 1.0, 1.0]);
        let hsv =
            [tint.map_or(hue, |at| at.x), shade.map_or(saturation, |at| at.x), shade.map_or(value, |at| 1.0 - at.y)];
        ui.data_mut(|data| data.insert_temp(button.id, hsv));
        let mut new = if hsv == before { old } else { rounded(hsv) };
        ui.horizontal(|ui| {
            for (part, name) in new.iter_mut().zip(["Red", "Green", "Blue"]) {
                let number =
                    DragValue::new(part).range(0.0..=1.0).clamp_existing_to_range(false).speed(0.005).fixed_decimals(2);
                ui.add_sized([(WIDTH - 12.0) / 3.0, 22.0], number.prefix(format!("{} ", name[..1].to_lowercase())))
                    .accessible_name(name);
            }
        });
        (new != old).then_some(new)
    };
    Popup::from_toggle_button_response(button)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(pick)?
        .inner
}

/// A gradient with a marker on it. Positions run from 0 to 1, from its top left. Returns the one that is dragged to.
fn field(ui: &mut Ui, name: &str, height: f32, mark: Vec2, color_at: impl Fn(Vec2) -> Hsv) -> Option<Vec2> {
    const CELLS: u32 = 12;
    let (rect, response): (Rect, _) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
    let mut mesh = Mesh::default();
    for index in 0..(CELLS + 1).pow(2) {
        let (column, row) = (index % (CELLS + 1), index / (CELLS + 1));
        let at = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), shown_color(&rgb(color_at(at))));
        if column < CELLS && row < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 2, index + CELLS + 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle_stroke(rect.lerp_inside(mark), 5.0, Stroke::new(3.5, Color32::BLACK));
    ui.painter().circle_stroke(rect.lerp_inside(mark), 5.5, Stroke::new(1.5, Color32::WHITE));
    response.interact_pointer_pos().map(|at| ((at - rect.min) / rect.size()).clamp(Vec2::ZERO, Vec2::ONE))
}
