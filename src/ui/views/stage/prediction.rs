//! A prediction: the picture before the change, and the pictures that it might become.

use egui::{Align2, CursorIcon, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::{
    engine::Sketch,
    study::Command,
    ui::{
        views::{context::ViewContext, thumbnail::ThumbnailView},
        widgets::theme::{self, palette},
    },
};

const GAP: f32 = 10.0;
const CAPTION: f32 = 22.0;

pub fn show(ui: &Ui, cx: &mut ViewContext, room: Rect) {
    let (page, colors) = (cx.study.page(), palette(ui));
    let (count, aspect) = (page.choices.len() + 1, page.opened.lesson.aspect.unwrap_or(4.0 / 3.0));
    let height_in = |columns: usize| {
        let cell = (room.size() + vec2(GAP, GAP)) / vec2(columns as f32, count.div_ceil(columns) as f32)
            - vec2(GAP, GAP + CAPTION);
        cell.y.min(cell.x / aspect).floor()
    };
    let columns = (1..=count).max_by(|a, b| height_in(*a).total_cmp(&height_in(*b))).unwrap_or(1);
    let size = (vec2(aspect, 1.0) * height_in(columns).max(4.0)).floor();
    let step = size + vec2(GAP, GAP + CAPTION);
    let corner = room.center() - (step * vec2(columns as f32, count.div_ceil(columns) as f32) - vec2(GAP, GAP)) / 2.0;
    let sketches = page.before.iter().map(|before| &**before).chain(page.choices.iter().map(|choice| &choice.sketch));
    for (index, sketch) in sketches.enumerate() {
        let rect = Rect::from_min_size(
            (corner + step * vec2((index % columns) as f32, (index / columns) as f32)).round() + vec2(0.0, CAPTION),
            size,
        );
        let key = format!("{}/{}/{index}", page.lesson_key, page.step().id);
        ThumbnailView { key: &key, aspect: None, corners: 0.into() }.paint(
            ui,
            cx,
            rect,
            |known: &Sketch| known == sketch,
            || sketch.clone(),
        );
        let (words, color) =
            if index == 0 { ("Before".into(), colors.weak) } else { (format!("Is it {index}?"), colors.strong) };
        ui.painter().text(rect.left_top() - vec2(0.0, 4.0), Align2::LEFT_BOTTOM, words, theme::bold(13.0), color);
        let Some(choice) = index.checked_sub(1) else { continue };
        let response = ui
            .interact(rect, ui.scope_id().with(("choice", index)), Sense::click())
            .on_hover_cursor(CursorIcon::PointingHand);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Pick picture {index}")));
        let is_lit = response.hovered() || response.has_focus();
        ui.painter().rect_stroke(
            rect,
            0,
            Stroke::new(if is_lit { 3.0 } else { 1.0 }, colors.accent),
            StrokeKind::Outside,
        );
        if response.clicked() {
            cx.send(Command::Pick(choice));
        }
    }
}
