//! A row for each param: its slider, a field to type in, presets, and reset.

use egui::{
    Align, Button, DragValue, Layout, Rect, ScrollArea, Sense, Slider, SliderClamping, Ui, UiBuilder, Vec2, vec2,
};

use crate::{
    engine::Control,
    glsl::literal::Scalar,
    study::Command,
    ui::{
        state::FormFactor,
        views::{context::ViewContext, prose},
        widgets::{self, color, theme::palette},
    },
};

const LABEL: std::ops::RangeInclusive<f32> = 60.0..=150.0;
/// The shortest slider that is worth showing.
const LEAST_RAIL: f32 = 48.0;
const FIELD: f32 = 52.0;
const RESET: f32 = 28.0;
const SHORTEST_SLIDER: f32 = 70.0;

/// Each control with its row. Uniforms that the lesson does not name come after those that it does.
fn rows<'a>(cx: &ViewContext<'a>) -> Vec<(usize, &'a Control)> {
    let page = cx.study.page();
    if page.is_predicting() {
        return Vec::new();
    }
    // In a small window, no rows are reserved for the sliders of other steps.
    if cx.view.form != FormFactor::Wide {
        return page.sketch.controls.iter().enumerate().collect();
    }
    let mut free = page.opened.row_count()..;
    page.sketch
        .controls
        .iter()
        .map(|control| (page.opened.row(&control.name).or_else(|| free.next()).unwrap_or(0), control))
        .collect()
}

fn row_height(cx: &ViewContext) -> f32 {
    cx.view.form.row() + 6.0
}

pub fn height(cx: &ViewContext) -> f32 {
    let kept = if cx.view.form == FormFactor::Wide { cx.study.page().opened.row_count() } else { 0 };
    rows(cx).iter().map(|row| row.0 + 1).fold(kept, usize::max) as f32 * row_height(cx)
}

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(row_height(cx)).show(ui, |ui| {
        let (_, all) = ui.allocate_space(vec2(ui.available_width(), height(cx) - 1.0));
        for (index, control) in rows(cx) {
            let rect = Rect::from_min_size(
                all.min + vec2(0.0, index as f32 * row_height(cx)),
                vec2(all.width(), row_height(cx) - 4.0),
            );
            let builder =
                UiBuilder::new().id_salt(&control.name).max_rect(rect).layout(Layout::left_to_right(Align::Center));
            row(&mut ui.new_child(builder), cx, control);
        }
    });
}

fn row(ui: &mut Ui, cx: &mut ViewContext, control: &Control) {
    let (label, written) = (control.label(), cx.study.page().written_value(&control.name));
    let (mut value, range) = (control.value.clone(), control.range(&written));
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.spacing_mut().button_padding.x = 6.0;
    ui.spacing_mut().interact_size = vec2(20.0, cx.view.form.row() - 2.0);
    let names = cx.study.lesson().params.iter().map(|(name, param)| param.label.as_deref().unwrap_or(name));
    let longest = names.chain(cx.study.page().sketch.controls.iter().map(Control::label)).map(|name| {
        ui.painter().layout_no_wrap(name.into(), egui::FontId::proportional(13.0), egui::Color32::WHITE).size().x
    });
    let label_width = (longest.fold(0.0, f32::max) + 10.0).clamp(*LABEL.start(), *LABEL.end());
    ui.allocate_ui_with_layout(vec2(label_width, row_height(cx) - 4.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(label_width);
        let format = egui::TextFormat::simple(egui::FontId::proportional(13.0), palette(ui).text);
        ui.add(egui::Label::new(prose::plain_job(ui, label, format, f32::INFINITY)).truncate());
    });
    let presets = presets(control);
    // Every row of the lesson leaves the same room for presets, so the sliders line up.
    let widths = cx
        .study
        .lesson()
        .params
        .values()
        .map(|param| param.presets.iter().map(|preset| spelt(preset.as_slice()).len() as f32 * 8.0 + 16.0).sum());
    let preset_width = widths.fold(0.0, f32::max);
    let swatch = if control.is_color() { 28.0 } else { 0.0 };
    let needed = value.len() as f32 * (FIELD + 4.0) + if value.len() == 1 { SHORTEST_SLIDER } else { swatch };
    let presets_fit = ui.available_width() - RESET - needed >= preset_width;
    let room = ui.available_width() - RESET - swatch - if presets_fit { preset_width } else { 28.0 };

    if control.is_color() {
        let (rect, response) = ui.allocate_exact_size(Vec2::new(24.0, 20.0), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ColorWell, true, format!("Pick {label}")));
        widgets::swatch(ui, rect, &value);
        widgets::focus_ring(ui, &response);
        value = color::popup(&response, &value).map_or(value, Vec::from);
    }
    let each = room / value.len() as f32 - FIELD - 8.0;
    for (index, number) in value.iter_mut().enumerate() {
        let letter =
            if control.is_color() { "rgba" } else { "xyzw" }.chars().nth(index).filter(|_| control.shape.width > 1);
        component(
            ui,
            cx,
            control,
            &letter.map_or(label.into(), |letter| format!("{label} {letter}")),
            number,
            range,
            each,
        );
    }
    let mut offer = |ui: &mut Ui| {
        for (words, preset) in &presets {
            if ui
                .add(Button::selectable(*preset == control.value, words))
                .accessible_name(format!("{label} {words}"))
                .clicked()
            {
                value.clone_from(preset);
            }
        }
    };
    if presets_fit {
        offer(ui);
    } else if !presets.is_empty() {
        ui.menu_button("▾", offer).response.accessible_name(format!("Presets of {label}"));
    }
    if value != control.value {
        cx.send(Command::Set(control.name.clone(), value));
    }
    let is_own = control.shape.fit(&written).is_none_or(|written| written == control.value);
    ui.add_space((ui.available_width() - RESET + 4.0).max(0.0));
    if !cx.study.is_sketch()
        && ui.add_enabled_ui(!is_own, |ui| widgets::sign(ui, "↺", &format!("Reset {label}"))).inner.clicked()
    {
        cx.send(Command::ResetSlider(control.name.clone()));
    }
}

fn spelt(numbers: &[f32]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

fn presets(control: &Control) -> Vec<(String, Vec<f32>)> {
    control
        .param
        .presets
        .iter()
        .filter_map(|preset| Some((spelt(preset.as_slice()), control.shape.fit(preset.as_slice())?)))
        .collect()
}

/// A slider, if `width` has room for one, and a field. A typed number may lie outside the slider's range.
fn component(
    ui: &mut Ui,
    cx: &mut ViewContext,
    control: &Control,
    name: &str,
    number: &mut f32,
    (min, max): (f32, f32),
    width: f32,
) {
    if control.shape.scalar == Scalar::Bool {
        let mut is_on = *number != 0.0;
        ui.checkbox(&mut is_on, "").accessible_name(name);
        return *number = is_on.into();
    }
    // The step gives the slider a few hundred positions, which keeps the number in the code short.
    let (min, max) = (f64::from(min), f64::from(max));
    let step = control.step().map_or(10_f64.powf(((max - min) / 100.0).log10().floor()), f64::from);
    let tidy = |value: f64| format!("{value:.5e}").parse().unwrap_or(value as f32);
    let mut value = f64::from(*number);
    if width >= LEAST_RAIL {
        ui.spacing_mut().slider_width = width;
        let slider = Slider::new(&mut value, min..=max)
            .show_value(false)
            .smart_aim(false)
            .step_by(step)
            .clamping(SliderClamping::Edits);
        let response = ui.add(slider).accessible_name(name);
        take_keyboard(cx, &response);
        cx.view.arrows_taken |= response.has_focus();
        if response.changed() {
            *number = tidy((value / step).round() * step).clamp(min as f32, max as f32);
            *number = control.param.step.map_or(*number, |_| tidy(value));
        }
    }
    let shown = *number;
    let field = DragValue::new(&mut value).speed((max - min) / 250.0).update_while_editing(false).max_decimals(6);
    // A comma is the decimal sign on many keyboards.
    let field = field
        .custom_formatter(move |_, _| shown.to_string())
        .custom_parser(|text| text.trim().replace(',', ".").replace('−', "-").parse().ok());
    let response = ui
        .add_sized(
            [if width >= LEAST_RAIL { FIELD } else { (FIELD + width + 4.0).max(30.0) }, cx.view.form.row() - 2.0],
            field,
        )
        .accessible_name(format!("{name} value"));
    take_keyboard(cx, &response);
    if width < LEAST_RAIL {
        // With no room for a slider, the field is dragged itself, and a bar shows how far.
        let (rail, share) =
            (response.rect.shrink2(vec2(5.0, 0.0)), ((value - min) / (max - min)).clamp(0.0, 1.0) as f32);
        ui.painter().hline(
            rail.left()..=rail.left() + rail.width() * share,
            rail.bottom() - 1.5,
            (2.0, palette(ui).accent),
        );
    }
    if response.changed() {
        *number = if response.dragged() { tidy(((value / step).round() * step).clamp(min, max)) } else { value as f32 };
    }
}

fn take_keyboard(cx: &mut ViewContext, response: &egui::Response) {
    if std::mem::take(&mut cx.view.wants_slider) {
        response.request_focus();
    }
}
