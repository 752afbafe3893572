//! Where the learner is, the list of lessons, and the menu.

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui, containers::menu::MenuButton};

use crate::{
    study::{Command, progress::Theme},
    ui::{
        dialogs::Dialog,
        state::{Action, Cx, Export},
        theme::{self, palette},
    },
};

/// The room that the step count and the menu take.
const RIGHT_WIDTH: f32 = 140.0;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let (study, lesson) = (cx.study, cx.study.lesson());
    let file = study.book().entry.path().and_then(|path| path.file_name()).filter(|_| lesson.is_bare);
    let title = file.map_or(lesson.title.clone(), |name| name.display().to_string());
    let title = RichText::new(title).font(theme::bold(13.0)).color(palette(ui).strong);
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.set_max_width((ui.available_width() - RIGHT_WIDTH).max(0.0));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.spacing_mut().item_spacing.x = if lesson.is_bare { 8.0 } else { 2.0 };
            cx.view.shows_course |= ui.button("Course").on_hover_text("All lessons, with your progress (L)").clicked();
            if lesson.is_bare {
                return drop(ui.label(title));
            }
            let list = MenuButton::from_button(Button::new((title, "▾")).frame_when_inactive(false));
            list.ui(ui, |ui| {
                ScrollArea::vertical()
                    .max_height(ui.ctx().content_rect().height() - 70.0)
                    .show(ui, |ui| lessons(ui, cx))
            })
            .0
            .accessible_name("Lessons");
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            MenuButton::from_button(Button::new("Menu").frame_when_inactive(false)).ui(ui, |ui| menu(ui, cx));
            if !lesson.is_bare {
                ui.label(
                    RichText::new(format!("{} of {}", study.place().step + 1, lesson.steps.len())).size(13.0).weak(),
                );
            }
        });
    });
}

fn lessons(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, book) in cx.study.shelf().iter().enumerate() {
        let entry = Button::selectable(index == cx.study.place().lesson, format!("{}. {}", index + 1, book.title()));
        if ui.add_enabled(book.opened.is_some(), entry.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            cx.send(Command::OpenLesson(index));
        }
    }
}

fn menu(ui: &mut Ui, cx: &mut Cx) {
    ui.set_min_width(240.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    let item = |ui: &mut Ui, label: &str, keys: &str| {
        ui.add(Button::new(label).shortcut_text(keys)).accessible_name(label).clicked()
    };
    let (study, mut preferences) = (cx.study, cx.study.preferences());
    let mut dialog = item(ui, "Open…", "Ctrl+O").then(|| Dialog::Open { path: String::new() });
    if item(ui, "Save code as…", "Ctrl+Shift+S") {
        dialog = Some(Dialog::save(study, Export::Code));
    }
    if item(ui, "Save or copy picture…", "") {
        dialog = Some(Dialog::save(
            study,
            Export::Picture(study.lesson().size_at_height(1080).map(|side| side.min(crate::gpu::MAX_SIDE))),
        ));
    }
    ui.separator();
    ui.checkbox(&mut preferences.exercises, "Exercises").on_hover_text("Switch off to read every step solved");
    ui.checkbox(&mut cx.view.is_presenting, "Presenter view");
    ui.horizontal(|ui| {
        ui.label("Theme");
        for (theme, name) in [(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")] {
            ui.selectable_value(&mut preferences.theme, theme, name);
        }
    });
    ui.horizontal(|ui| {
        ui.label("Zoom");
        for zoom in [0.8, 1.0, 1.25, 1.5] {
            ui.selectable_value(&mut preferences.zoom, zoom, format!("{:.0}%", zoom * 100.0));
        }
    });
    if preferences != study.preferences() {
        cx.send(Command::Prefer(preferences));
    }
    ui.separator();
    if item(ui, "Reset this step", "") {
        cx.send(Command::ResetStep);
    }
    for (label, what, command) in [
        ("Reset this lesson…", "this lesson", Command::ResetLesson),
        ("Reset everything…", "every lesson", Command::ResetEverything),
    ] {
        if item(ui, label, "") {
            dialog = Some(Dialog::confirm(
                format!("Forget your edits, sliders and solved exercises in {what}?"),
                "Reset",
                Action::Study(command),
            ));
        }
    }
    ui.separator();
    if item(ui, "Keys", "?") {
        dialog = Some(Dialog::Keys);
    }
    cx.view.dialog = dialog.or(cx.view.dialog.take());
}
