//! The bar at the top: the lesson's name, the navigation through its steps, and the menus.

use egui::{Align, Button, Layout, ScrollArea, TextFormat, Ui, containers::menu::MenuButton, vec2};

use super::{menu, navigation};
use crate::{
    study::Command,
    ui::{
        state::{Action, Dialog},
        views::{context::ViewContext, prose::plain_job},
        widgets::{
            self, quiet,
            theme::{self, palette},
        },
    },
};

/// The widest that the navigation gets. Its dots would otherwise be too far apart.
const LONGEST_NAVIGATION: f32 = 640.0;
/// In a narrower window, buttons that are also in the menu are left out.
const ROOMY: f32 = 1000.0;

pub fn bar(ui: &mut Ui, cx: &mut ViewContext) {
    let (width, height) = (ui.available_width(), ui.available_height());
    ui.horizontal_centered(|ui| {
        let room = if navigation::is_needed(cx) { (width * 0.235).max(200.0) } else { width * 0.5 };
        ui.allocate_ui_with_layout(vec2(room, height), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(room);
            place(ui, cx);
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            menu_buttons(ui, cx, width >= ROOMY);
            ui.add_space(14.0);
            if navigation::is_needed(cx) {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 8.0;
                    ui.set_max_width(ui.available_width().min(LONGEST_NAVIGATION));
                    navigation::show(ui, cx);
                });
            }
        });
    });
}

/// The version for a small window.
pub fn short(ui: &mut Ui, cx: &mut ViewContext) {
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.set_max_width((ui.available_width() - if has_article(cx) { 134.0 } else { 66.0 }).max(0.0));
            place(ui, cx);
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| menu_buttons(ui, cx, false));
    });
}

fn has_article(cx: &ViewContext) -> bool {
    cx.view.host_info.is_browser && cx.study.course_key() == cx.view.host_info.home
}

fn place(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, lesson) = (cx.study, cx.study.lesson());
    let name = study.course_item().entry.file_name();
    let sketch = name.strip_suffix(".frag").filter(|_| study.is_sketch());
    let words = sketch.unwrap_or(if lesson.is_bare { &name } else { &lesson.title });
    let title = plain_job(ui, words, TextFormat::simple(theme::bold(13.0), palette(ui).strong), f32::INFINITY);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    ui.spacing_mut().item_spacing.x = if lesson.is_bare && sketch.is_none() { 8.0 } else { 2.0 };
    if ui.button("Course").on_hover_text("All lessons and your sketches (L)").clicked() {
        cx.open_course_page();
    }
    if let Some(name) = sketch {
        if ui.add(Button::new(title).frame_when_inactive(false)).on_hover_text("Rename it").clicked() {
            cx.view.dialog = Some(Dialog::rename_sketch(name));
        }
        if ui.available_width() > 130.0 {
            ui.label(egui::RichText::new("Saved as you type").small().weak());
        }
    } else if study.course_items().len() == 1 {
        ui.add_space(if lesson.is_bare { 0.0 } else { 6.0 });
        ui.label(title);
    } else {
        let list = MenuButton::from_button(Button::new((title, "▾")).frame_when_inactive(false));
        let height = ui.ctx().content_rect().height() - 70.0;
        list.ui(ui, |ui| ScrollArea::vertical().max_height(height).show(ui, |ui| lessons(ui, cx)))
            .0
            .accessible_name("Lessons");
    }
}

/// From right to left.
fn menu_buttons(ui: &mut Ui, cx: &mut ViewContext, is_roomy: bool) {
    MenuButton::from_button(Button::new("Menu").frame_when_inactive(false)).ui(ui, |ui| {
        // It scrolls only where the window is too low for it, and not at the height that egui gives a new area.
        let room = ui.ctx().content_rect().height() - 60.0;
        ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| menu::show(ui, cx))
    });
    if has_article(cx)
        && quiet(ui, "Article", "This lesson as a plain page, for screen readers, translation and search").clicked()
    {
        cx.actions.push(Action::ReadArticle);
    }
    if is_roomy && quiet(ui, "Look up", "Built-ins, the library and the course (Ctrl+K)").clicked() {
        cx.view.dialog = Some(Dialog::look_up(""));
    }
    if is_roomy && quiet(ui, "New", "A shader of your own, from this one or from a starter (N)").clicked() {
        cx.view.dialog = Some(Dialog::new_shader(cx));
    }
    let is_authoring = cx.study.is_authoring();
    if is_roomy
        && cx.can_author()
        && widgets::toggle(ui, is_authoring, "Edit lesson", "Change its steps, and save them into its file").clicked()
    {
        cx.send(Command::SetAuthoring(!is_authoring));
    }
    if is_roomy && cx.study.lesson().is_bare && !navigation::is_needed(cx) {
        ui.add_space(6.0);
        if ui
            .add(widgets::primary(ui, "Take it out…"))
            .on_hover_text("As a video, a picture, a page or code for another host")
            .clicked()
        {
            cx.view.dialog = Some(Dialog::take_out(cx));
        }
    }
}

fn lessons(ui: &mut Ui, cx: &mut ViewContext) {
    ui.spacing_mut().interact_size.y = cx.view.form.row();
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, item) in cx.study.course_items().iter().enumerate() {
        let format = TextFormat::simple(egui::FontId::proportional(13.0), palette(ui).text);
        let words = plain_job(ui, &format!("{}. {}", index + 1, item.title()), format, f32::INFINITY);
        let entry = Button::selectable(index == cx.study.place().lesson, words);
        if ui.add_enabled(item.opened.is_some(), entry.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            cx.send(Command::OpenLesson(index));
        }
    }
}
