//! Where the learner is, the list of lessons, and the menu.

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui, containers::menu::MenuButton};

use crate::{
    study::{Command, progress::Theme},
    ui::{
        dialogs::Dialog,
        form::Form,
        state::{Action, Cx, Export},
        theme::{self, palette},
        widgets::quiet,
    },
};

const MENU_WIDTH: f32 = 66.0;
/// The room for the step count, and for the way to the article.
const ITEM_WIDTH: f32 = 68.0;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let (study, lesson) = (cx.study, cx.study.lesson());
    let title = if lesson.is_bare { study.book().entry.file_name() } else { lesson.title.clone() };
    let has_article = cx.view.hosting.is_browser && study.course_key() == cx.view.hosting.home;
    let has_count = !lesson.is_bare && cx.view.form == Form::Wide;
    let right = MENU_WIDTH + [has_count, has_article].map(|has| if has { ITEM_WIDTH } else { 0.0 }).iter().sum::<f32>();
    let title = RichText::new(title).font(theme::bold(13.0)).color(palette(ui).strong);
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.set_max_width((ui.available_width() - right).max(0.0));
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
            MenuButton::from_button(Button::new("Menu").frame_when_inactive(false)).ui(ui, |ui| {
                ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 60.0).show(ui, |ui| menu(ui, cx))
            });
            let tip = "This lesson as a plain page, for screen readers, translation and search";
            if has_article && quiet(ui, "Article", tip).clicked() {
                cx.actions.push(Action::ReadArticle);
            }
            if has_count {
                ui.label(
                    RichText::new(format!("{} of {}", study.place().step + 1, lesson.steps.len())).size(13.0).weak(),
                );
            }
        });
    });
}

fn lessons(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().interact_size.y = cx.view.form.row();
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
    ui.spacing_mut().interact_size.y = cx.view.form.row();
    ui.spacing_mut().item_spacing.y = 2.0;
    let item = |ui: &mut Ui, label: &str, keys: &str| {
        ui.add(Button::new(label).shortcut_text(keys)).accessible_name(label).clicked()
    };
    let (study, mut preferences) = (cx.study, cx.study.preferences());
    let mut dialog = None;
    if item(ui, "Open…", "Ctrl+O") {
        cx.ask_for_file();
    }
    if item(ui, "Save code as…", "Ctrl+Shift+S") {
        dialog = Some(Dialog::save(cx, Export::Code));
    }
    if item(ui, "Save or copy picture…", "") {
        dialog = Some(Dialog::save(
            cx,
            Export::Picture(study.lesson().size_at_height(1080).map(|side| side.min(crate::gpu::MAX_SIDE))),
        ));
    }
    if item(ui, "Save progress…", "") {
        dialog = Some(Dialog::save(cx, Export::Progress));
    }
    if item(ui, "Open progress…", "") {
        cx.ask_for_file();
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
