//! The pointer over the picture: it feeds the shader's mouse, drags the wipe, and points at or pins a pixel.

use egui::{Align2, Color32, CursorIcon, FontId, Key, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::{
    gpu::{Axis, Number},
    ui::{
        state::{Compare, StageLayout},
        views::context::ViewContext,
        widgets::{self, tag},
    },
};

/// A click this near to the pin removes it.
const PIN_RADIUS: f32 = 7.0;

pub fn read(ui: &Ui, cx: &mut ViewContext, layout: &StageLayout) {
    let (rect, page) = (layout.picture, cx.study.page());
    let response = ui.interact(rect, ui.scope_id().with("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
    let share = |at: egui::Pos2| {
        let pixel = ((at - rect.min) * ui.pixels_per_point()).floor() + Vec2::splat(0.5);
        let share = (pixel / (rect.size() * ui.pixels_per_point())).clamp(Vec2::ZERO, Vec2::ONE);
        vec2(share.x, 1.0 - share.y)
    };
    let in_pixels = |share: Vec2| [0, 1].map(|axis| (share[axis] * layout.canvas[axis] as f32).floor());
    let held = response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on()).map(share);
    let (wipes, view) = (cx.view.compare(page) == Compare::Wipe, &mut *cx.view);
    view.hover = response.hover_pos().map(share);

    let mouse = &mut view.mouse;
    mouse.pointer = held.or(view.hover).map_or(mouse.pointer, in_pixels);
    let pressed =
        held.or(view.hover.filter(|_| response.clicked() && !mouse.is_down)).filter(|_| !wipes).map(in_pixels);
    (mouse.is_new_click, mouse.is_down) = (pressed.is_some() && !mouse.is_down, pressed.is_some());
    mouse.dragged = pressed.unwrap_or(mouse.dragged);
    if mouse.is_new_click {
        mouse.clicked = mouse.dragged;
        ui.ctx().request_repaint();
    }

    if response.is_pointer_button_down_on() || response.clicked() {
        view.picture_has_keys = cx.results.reads_keys();
    } else if ui.input(|input| input.pointer.any_pressed()) {
        view.picture_has_keys = false;
    }
    if response.clicked() && view.inspects {
        let pinned = view.pin.and(view.pixel(page, layout.canvas)).map(|pixel| layout.position(pixel));
        let is_on_pin =
            pinned.zip(response.interact_pointer_pos()).is_some_and(|(pin, at)| pin.distance(at) < PIN_RADIUS);
        view.pin = response.interact_pointer_pos().map(share).filter(|_| !is_on_pin);
    } else if let Some(held) = held.filter(|_| response.dragged()) {
        if wipes {
            view.wipe = held.x;
        } else if view.inspects && !cx.results.reads_mouse() {
            view.pin = Some(held);
        }
    }
    response.on_hover_cursor(if wipes { CursorIcon::ResizeHorizontal } else { CursorIcon::Crosshair });
}

/// Draws the wipe's handle, and the inspected pixel with its place and colour.
pub fn mark(ui: &Ui, cx: &mut ViewContext, layout: &StageLayout) {
    let (rect, page) = (layout.picture, cx.study.page());
    if cx.view.compare(page) == Compare::Wipe {
        wipe_handle(ui, cx, rect);
    }
    let Some(pixel) = cx.view.pixel(page, layout.canvas).filter(|_| !cx.results.has_failed()) else { return };
    let (at, painter) = (layout.position(pixel), ui.painter().with_clip_rect(rect));
    if let Some(axis) = cx.view.plot(page) {
        let ends = if axis == Axis::Row {
            [pos2(rect.left(), at.y), pos2(rect.right(), at.y)]
        } else {
            [pos2(at.x, rect.top()), pos2(at.x, rect.bottom())]
        };
        // The line stops short of the pixel, and is dashed in black and white to show on any picture.
        for end in ends.into_iter().filter(|end| end.distance(at) > 8.0) {
            let path = [at + (end - at).normalized() * 8.0, end];
            painter.line_segment(path, Stroke::new(1.0, Color32::from_black_alpha(110)));
            painter.extend(egui::Shape::dashed_line(&path, Stroke::new(1.0, Color32::from_white_alpha(190)), 4.0, 4.0));
        }
    }
    if cx.view.pin.is_some() || cx.view.hover.is_none() {
        painter.circle_stroke(at, 5.0, Stroke::new(4.0, Color32::BLACK));
        painter.circle_stroke(at, 6.0, Stroke::new(2.0, Color32::WHITE));
    }
    let Some(trace) = cx.results.trace() else { return };
    let color = trace.color.map_or("discarded".into(), |color| {
        color[..3].iter().map(|&part| widgets::short_number(Number::Float(part))).collect::<Vec<_>>().join("  ")
    });
    let cut = if trace.is_cut {
        format!("  ·  values cut after {} entries", crate::shader::limits::TRACE_ENTRIES)
    } else {
        String::new()
    };
    let place = if rect.width() > 290.0 {
        format!("Pixel {}, {}  ·  ", trace.pixel[0], trace.pixel[1])
    } else {
        String::new()
    };
    let stored = page.sketch.project_view.as_ref().filter(|within| within.tab.pass + 1 < within.project.passes.len());
    let pass = stored.map_or(String::new(), |within| {
        format!("{}: ", crate::project::label(&within.project.passes[within.tab.pass].name))
    });
    let words = format!("      {place}{pass}{color}{cut}");
    // The tag keeps out of the way of the pixel.
    let (corner, anchor) = if at.y > rect.bottom() - 48.0 {
        (rect.left_top() + vec2(8.0, 40.0), Align2::LEFT_TOP)
    } else {
        (rect.left_bottom() + vec2(8.0, -8.0), Align2::LEFT_BOTTOM)
    };
    let tag = tag(ui, corner, anchor, &words);
    widgets::swatch(
        ui,
        Rect::from_center_size(tag.left_center() + vec2(14.0, 0.0), Vec2::splat(13.0)),
        &trace.color.unwrap_or_default(),
    );
}

fn wipe_handle(ui: &Ui, cx: &mut ViewContext, rect: Rect) {
    let centre = pos2((rect.left() + rect.width() * cx.view.wipe).round(), rect.center().y);
    let response =
        ui.interact(Rect::from_center_size(centre, Vec2::splat(28.0)), ui.scope_id().with("wipe"), Sense::drag());
    response.widget_info(|| WidgetInfo::slider(true, cx.view.wipe.into(), "Wipe"));
    if response.has_focus() {
        cx.view.arrows_taken = true;
        ui.memory_mut(|memory| {
            memory
                .set_focus_lock_filter(response.id, egui::EventFilter { horizontal_arrows: true, ..Default::default() })
        });
        cx.view.wipe += ui
            .input(|input| input.num_presses(Key::ArrowRight) as f32 - input.num_presses(Key::ArrowLeft) as f32)
            * 0.05;
    }
    cx.view.wipe =
        response.interact_pointer_pos().map_or(cx.view.wipe, |at| (at.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
    let painter = ui.painter();
    painter.vline(centre.x, rect.y_range(), Stroke::new(4.0, Color32::from_black_alpha(120)));
    painter.vline(centre.x, rect.y_range(), Stroke::new(2.0, Color32::WHITE));
    painter.circle(centre, 13.0, Color32::WHITE, Stroke::new(1.0, Color32::from_black_alpha(120)));
    painter.text(centre, Align2::CENTER_CENTER, "↔", FontId::proportional(14.0), Color32::BLACK);
    widgets::focus_ring(ui, &response);
    response.on_hover_cursor(CursorIcon::ResizeHorizontal);
}
