//! The bar under the picture: the clock, for a shader that moves, and the toggles to inspect, plot and compare.

use egui::{Align, Button, Layout, RichText, Slider, SliderClamping, Ui, vec2};

use crate::ui::{
    state::Compare,
    views::context::ViewContext,
    widgets::{self, sign, toggle},
};

/// The time slider covers whole multiples of this many seconds.
const SPAN: f32 = 30.0;

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    let page = cx.study.page();
    let compare = cx.view.compare(page);
    ui.spacing_mut().item_spacing.x = 2.0;
    let ways_width = if page.goal().is_some() { 390.0 } else { 245.0 };
    let moves = cx.results.moves(compare != Compare::Off) || cx.results.has_stopped();
    let ways_fit =
        ui.available_width() >= ways_width + if moves { if page.has_memory() { 150.0 } else { 95.0 } } else { 0.0 };
    if moves {
        clock(ui, cx, ui.available_width() - if ways_fit { ways_width } else { 55.0 });
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ways_fit {
            ways(ui, cx);
        } else {
            ui.menu_button("View", |ui| {
                ui.spacing_mut().interact_size.y = cx.view.form.row();
                ways(ui, cx)
            });
        }
    });
}

/// From right to left.
fn ways(ui: &mut Ui, cx: &mut ViewContext) {
    let page = cx.study.page();
    let compare = cx.view.compare(page);
    let keys = if cx.view.host_info.is_browser { "V" } else { "F11" };
    cx.view.is_picture_alone |= widgets::quiet(ui, "Full", &format!("The picture alone ({keys})")).clicked();
    if toggle(ui, cx.view.plot(page).is_some(), "Plot", "Plot a value along the row under the pointer (P)").clicked() {
        cx.view.toggle_plot(page);
    }
    let tip = "Point at a pixel, or click to pin it, and see its values beside the code (I)";
    cx.view.inspects ^= toggle(ui, cx.view.inspects, "Inspect", tip).clicked();
    if page.goal().is_some() {
        ui.add_space(10.0);
        for (way, name) in [(Compare::Difference, "Difference"), (Compare::Wipe, "Wipe"), (Compare::Beside, "Beside")] {
            if toggle(ui, compare == way, name, "How to compare with the goal (C)").clicked() {
                cx.view.goal_compare = way;
            }
        }
    } else if page.before.is_some()
        && toggle(ui, cx.view.wipes, "Compare", "Wipe between before and after (C)").clicked()
    {
        cx.view.toggle_compare(page);
    }
}

fn clock(ui: &mut Ui, cx: &mut ViewContext, width: f32) {
    let clock = cx.study.clock;
    if ui
        .add(Button::new(if clock.is_playing { "Pause" } else { "Play" }).min_size(vec2(58.0, 26.0)))
        .on_hover_text("Space")
        .clicked()
    {
        cx.set_clock(|clock| clock.is_playing ^= true);
    }
    if sign(ui, "↺", "Restart").clicked() {
        cx.set_clock(|clock| clock.set(0.0));
    }
    let has_memory = cx.study.page().has_memory();
    for (arrow, name, frames) in [("‹", "One frame back", -1), ("›", "One frame on", 1)] {
        if has_memory && sign(ui, arrow, name).clicked() {
            cx.step_frames(frames);
        }
    }
    let (mut seconds, rest) = (clock.seconds(), width - if has_memory { 250.0 } else { 160.0 });
    if rest < 30.0 {
        return;
    }
    // The slider's range is frozen during a drag, or its handle would run away from the pointer.
    let id = ui.scope_id().with("span");
    let end = ui.data(|data| data.get_temp(id)).unwrap_or(((seconds / SPAN).floor() + 1.0).max(1.0) * SPAN);
    ui.spacing_mut().slider_width = rest;
    ui.add_space(4.0);
    let response = ui
        .add(Slider::new(&mut seconds, 0.0..=end).show_value(false).smart_aim(false).clamping(SliderClamping::Edits))
        .accessible_name("Time");
    cx.view.arrows_taken |= response.has_focus();
    ui.data_mut(|data| if response.dragged() { _ = data.insert_temp(id, end) } else { data.remove::<f32>(id) });
    if response.changed() || response.drag_started() {
        cx.set_clock(|clock| {
            clock.set(seconds);
            clock.is_playing = false;
        });
    }
    ui.add_space(6.0);
    ui.label(
        RichText::new(if has_memory { format!("frame {}", clock.frame) } else { format!("{seconds:.1} s") })
            .monospace()
            .weak(),
    );
}
