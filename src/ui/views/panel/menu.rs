//! The menu. It offers only what applies to the file that is open.

use egui::Ui;

use crate::{
    study::{Command, progress::Theme},
    ui::{
        state::{Action, Dialog, ExportKind},
        views::{context::ViewContext, dialogs},
        widgets::menu_item as item,
    },
};

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    ui.set_min_width(240.0);
    ui.spacing_mut().interact_size.y = cx.view.form.row();
    ui.spacing_mut().item_spacing.y = 2.0;
    files(ui, cx);
    ui.separator();
    looks(ui, cx);
    if !cx.study.lesson().is_editable() {
        ui.separator();
        progress(ui, cx);
    }
    ui.separator();
    if item(ui, "Keys", "?") {
        cx.view.dialog = Some(Dialog::Keys);
    }
}

fn files(ui: &mut Ui, cx: &mut ViewContext) {
    if item(ui, "New shader…", if cx.view.host_info.is_browser { "N" } else { "Ctrl+N" }) {
        cx.view.dialog = Some(Dialog::new_shader(cx));
    }
    if item(ui, "New lesson…", "") {
        cx.view.dialog = Some(Dialog::save(cx, ExportKind::NewLesson));
    }
    if item(ui, "Open…", "Ctrl+O") {
        cx.ask_for_file();
    }
    if item(ui, "Look up…", "Ctrl+K") {
        cx.view.dialog = Some(Dialog::look_up(""));
    }
    if item(ui, "Save code as…", "Ctrl+Shift+S") {
        cx.view.dialog = Some(Dialog::save(cx, ExportKind::Code));
    }
    if item(ui, "Save or copy picture…", "") {
        cx.view.dialog = Some(Dialog::save(cx, ExportKind::Picture(dialogs::picture_size(cx))));
    }
    if item(ui, "Video, page or Shadertoy…", "") {
        cx.view.dialog = Some(Dialog::take_out(cx));
    }
}

fn looks(ui: &mut Ui, cx: &mut ViewContext) {
    let mut preferences = cx.study.preferences();
    if !cx.study.lesson().is_editable() {
        ui.checkbox(&mut preferences.exercises, "Exercises").on_hover_text("Switch off to read every step solved");
        ui.checkbox(&mut preferences.basics, "Programming basics")
            .on_hover_text("Switch off if you know what a variable is");
    }
    let mut is_authoring = cx.study.is_authoring();
    if cx.can_author() && ui.checkbox(&mut is_authoring, "Edit this lesson").changed() {
        cx.send(Command::SetAuthoring(is_authoring));
    }
    ui.checkbox(&mut cx.view.is_presenting, "Presenter view");
    cx.view.is_picture_alone |= item(ui, "The picture alone", if cx.view.host_info.is_browser { "V" } else { "F11" });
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
    if preferences != cx.study.preferences() {
        cx.send(Command::SetPreferences(preferences));
    }
}

fn progress(ui: &mut Ui, cx: &mut ViewContext) {
    if cx.has_exercises() && item(ui, "Hand in…", "") {
        cx.ask_to_hand_in();
    }
    if let Some(table) = cx.view.marks.clone().filter(|_| item(ui, "Marks…", "")) {
        cx.view.dialog = Some(Dialog::marks(table));
    }
    if item(ui, "Save progress…", "") {
        cx.view.dialog = Some(Dialog::save(cx, ExportKind::Progress));
    }
    if item(ui, "Open progress…", "") {
        cx.ask_for_file();
    }
    if item(ui, "Reset this step", "") {
        cx.send(Command::ResetStep);
    }
    for (label, what, command) in [
        ("Reset this lesson…", "this lesson", Command::ResetLesson),
        ("Reset everything…", "every lesson", Command::ResetEverything),
    ] {
        if item(ui, label, "") {
            let question = format!("Forget your edits, sliders and solved exercises in {what}?");
            cx.view.dialog = Some(Dialog::confirm(question, "Reset", Action::Study(command)));
        }
    }
}
