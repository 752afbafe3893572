//! The row under the code: the diff toggle, undo, reset, copy, save and share.

use egui::{Align, Layout, RichText, Ui};

use crate::{
    study::Command,
    ui::{
        state::{Action, Dialog, ExportKind, FormFactor},
        views::{context::ViewContext, side::Side},
        widgets::{quiet, toggle},
    },
};

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, page) = (cx.study, cx.study.page());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if cx.view.form == FormFactor::Wide {
            Side::Code.fold_button(ui, cx);
        }
        if cx.diff_switch().is_some_and(|is_on| toggle(ui, is_on, "Diff", "Mark what has changed (D)").clicked()) {
            cx.toggle_diff();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if quiet(ui, "Share", "A link that holds this code and its sliders").clicked() {
                cx.share();
            }
            if cx.view.form == FormFactor::Wide && quiet(ui, "Save as…", "Save the code to a new file").clicked() {
                cx.view.dialog = Some(Dialog::save(cx, ExportKind::Code));
            }
            if study.lesson().is_editable()
                && !study.is_sketch()
                && ui
                    .add_enabled_ui(page.is_edited || (page.has_drafts && study.lesson().is_shadertoy), |ui| {
                        quiet(ui, "Save", "Write the code to its file")
                    })
                    .inner
                    .clicked()
            {
                cx.actions.push(Action::Save);
            }
            copy(ui, &page.sketch.text);
            if !study.is_sketch()
                && (page.sketch.text != page.written.text
                    || (page.sketch.project_view.is_none() && page.sketch != page.written))
                && quiet(ui, "Reset", "Back to the step's own code").clicked()
            {
                cx.send(Command::ResetCode);
            }
            if study.can_undo() && quiet(ui, "Undo", "Ctrl+Z").clicked() {
                cx.send(Command::Undo);
            }
            let elsewhere = page.step().parent.filter(|parent| parent + 1 != page.step);
            if let Some(parent) = elsewhere.map(|parent| (parent + 1, &study.lesson().steps[parent].title)) {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_space(6.0);
                    ui.add(
                        egui::Label::new(RichText::new(format!("from step {}: {}", parent.0, parent.1)).small().weak())
                            .truncate(),
                    );
                });
            }
        });
    });
}

/// Says "Copied" until the pointer leaves it.
fn copy(ui: &mut Ui, text: &str) {
    let id = ui.scope_id().with("copied");
    let is_copied = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let response = quiet(ui, if is_copied { "Copied" } else { "Copy" }, "Copy the whole shader");
    if response.clicked() {
        ui.ctx().copy_text(text.into());
    }
    let is_copied = response.clicked() || (is_copied && (response.hovered() || response.has_focus()));
    ui.data_mut(|data| data.insert_temp(id, is_copied));
}
