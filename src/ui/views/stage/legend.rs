//! Says what is shown in place of the picture, and what its colours and patterns mean.
//! The patterns themselves are drawn by `watch` in `shader/spirv/runtime.wgsl`.

use egui::{Color32, Frame, Rect, RichText, Sense, Stroke, Ui, UiBuilder, vec2};

use crate::ui::{
    state::{TextureSource, wording},
    views::context::ViewContext,
    widgets::{
        self,
        theme::{self, palette},
    },
};

#[derive(Clone, Copy)]
enum Pattern {
    Ramp,
    Hatched,
    Dotted,
    Checked,
    Striped,
}

const fn rgb(r: u8, g: u8, b: u8) -> Color32 {
    Color32::from_rgb(r, g, b)
}

const KEY: [(&str, Pattern, Color32, Color32); 6] = [
    ("below 0", Pattern::Hatched, rgb(24, 80, 160), rgb(90, 150, 230)),
    ("0 to 1", Pattern::Ramp, Color32::BLACK, Color32::WHITE),
    ("over 1", Pattern::Dotted, rgb(240, 165, 95), rgb(150, 80, 30)),
    ("NaN", Pattern::Checked, Color32::BLACK, rgb(255, 0, 255)),
    ("infinite", Pattern::Striped, rgb(0, 76, 51), rgb(51, 255, 153)),
    ("not run", Pattern::Checked, rgb(41, 41, 41), rgb(64, 64, 64)),
];

pub fn show(ui: &mut Ui, cx: &mut ViewContext, picture: Rect) {
    let Some(overlay) = &cx.results.overlay else { return };
    let colors = palette(ui);
    let words = match (&cx.view.selected, overlay.problems.first().filter(|_| overlay.has_failed())) {
        (_, Some(problem)) => wording::sentence(&problem.message),
        (Some(watch), None) => {
            format!("Showing `{}`", watch.expression.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        (None, None) => {
            match cx.view.viewed.and_then(|index| TextureSource::all(&cx.study.page().sketch).into_iter().nth(index)) {
                Some(source) if cx.view.marked_check.is_none() => format!("Showing {}", source.label),
                _ => "Hatched where the maths is undefined".into(),
            }
        }
    };
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(picture.shrink(8.0)));
    let frame = Frame::new()
        .fill(colors.background)
        .stroke(Stroke::new(1.0, colors.line))
        .corner_radius(theme::RADIUS)
        .inner_margin(egui::Margin::symmetric(8, 4));
    frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        ui.spacing_mut().interact_size.y = 20.0;
        ui.horizontal(|ui| {
            if widgets::sign(ui, "×", "Back to the picture (Esc)").clicked() {
                (cx.view.selected, cx.view.marked_check, cx.view.viewed) = Default::default();
            }
            ui.add(egui::Label::new(widgets::with_code(ui, &words, colors.text)).truncate());
        });
        if (cx.view.selected.is_some() || cx.view.marked_check.is_none()) && !overlay.has_failed() {
            ui.horizontal_wrapped(|ui| KEY.iter().for_each(|entry| key(ui, entry)));
            let width = cx.results.findings.plots[0]
                .as_ref()
                .and_then(|found| found.answer.as_ref().ok()?.iter().map(|sample| sample.numbers().len()).max());
            if width.is_none_or(|width| width > 1) {
                ui.label(RichText::new("A vector shows x as red, y as green and z as blue.").small().weak());
            }
        }
    });
}

fn key(ui: &mut Ui, &(name, pattern, ground, mark): &(&str, Pattern, Color32, Color32)) {
    let words = ui.painter().layout_no_wrap(name.into(), egui::FontId::proportional(12.0), palette(ui).text);
    let (whole, response) = ui.allocate_exact_size(vec2(words.size().x + 34.0, 20.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, name));
    let rect = Rect::from_min_size(whole.min + vec2(0.0, 4.0), vec2(24.0, 12.0));
    ui.painter().galley(whole.left_center() + vec2(28.0, -words.size().y / 2.0), words, palette(ui).text);
    let painter = ui.painter().with_clip_rect(rect);
    painter.rect_filled(rect, 0, ground);
    for index in 0..6_u8 {
        let (along, at) = (f32::from(index), |x: f32, y: f32| rect.min + vec2(x, y));
        let fill = |x: f32, y: f32, size, color| painter.rect_filled(Rect::from_min_size(at(x, y), size), 0, color);
        match pattern {
            Pattern::Ramp => fill(along * 4.0, 0.0, vec2(4.0, 12.0), ground.lerp_to_gamma(mark, along / 5.0)),
            Pattern::Hatched => {
                painter.line_segment([at(along * 7.0 - 12.0, 0.0), at(along * 7.0, 12.0)], Stroke::new(2.0, mark))
            }
            Pattern::Dotted => {
                painter.circle_filled(at(f32::from(index % 3) * 8.0 + 4.0, f32::from(index / 3) * 6.0 + 3.0), 1.3, mark)
            }
            Pattern::Checked => fill(along * 6.0, f32::from(index % 2) * 6.0, vec2(6.0, 6.0), mark),
            Pattern::Striped => fill(0.0, along * 6.0, vec2(24.0, 3.0), mark),
        };
    }
}
