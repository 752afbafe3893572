//! Modal dialogs. Each kind draws its contents and lists its buttons; the frame and the keys are shared.

mod conflict;
mod files;
mod key_list;
mod look_up;
mod marks;
mod new_shader;
mod parts;
mod share;

use egui::{Align, Id, Layout, Modal, RichText, Ui};
pub use files::picture_size;
use parts::{DialogButtons, heading, text_field};

use super::{context::ViewContext, prose};
use crate::ui::{
    state::{Action, Dialog, HostRequest, JobProgress, SketchbookRequest},
    widgets::{primary, theme::palette},
};

impl Dialog {
    fn width(&self) -> f32 {
        match self {
            Self::LookUp(_) | Self::NewShader(_) => 720.0,
            Self::Figure { .. } | Self::Conflict(_) | Self::Marks(_) => 860.0,
            _ => 500.0,
        }
    }
}

fn modal<T>(ui: &Ui, name: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> egui::ModalResponse<T> {
    let frame = egui::Frame::window(ui.style()).inner_margin(18);
    Modal::new(Id::unique((name, width as u32))).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(100.0, width));
        ui.spacing_mut().item_spacing.y = 10.0;
        contents(ui)
    })
}

pub fn show(ui: &Ui, cx: &mut ViewContext) {
    if let Some(progress) = cx.view.job {
        return job(ui, cx, progress);
    }
    let Some(mut dialog) = cx.view.dialog.take() else { return };
    let shown = modal(ui, "dialog", dialog.width(), |ui| {
        let choices = contents(ui, cx, &mut dialog);
        buttons(ui, cx, choices)
    });
    // A stray click must not throw away what has been typed.
    let is_kept = matches!(dialog, Dialog::Conflict(_)) && shown.backdrop_response.clicked();
    if (shown.should_close() && !is_kept) || shown.inner {
        ui.ctx().request_repaint();
    } else {
        cx.view.dialog.get_or_insert(dialog);
    }
}

/// A long job's progress. Only its Cancel button closes it, so that no stray click or key does.
fn job(ui: &Ui, cx: &mut ViewContext, JobProgress { title, unit, done, total }: JobProgress) {
    modal(ui, "job", 380.0, |ui| {
        heading(ui, title);
        ui.add(egui::ProgressBar::new(done as f32 / total.max(1) as f32).desired_height(8.0).fill(palette(ui).accent));
        ui.horizontal(|ui| {
            ui.label(format!("{done} of {total} {unit}"));
            if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Cancel")).inner.clicked() {
                cx.actions.push(Action::CancelJob);
                ui.ctx().request_repaint();
            }
        });
    });
}

fn contents(ui: &mut Ui, cx: &mut ViewContext, dialog: &mut Dialog) -> DialogButtons {
    match dialog {
        Dialog::Keys => key_list::show(ui, cx.view.host_info.is_browser),
        Dialog::Confirm { question, verb, action } => {
            ui.label(RichText::new(&*question).color(palette(ui).strong));
            DialogButtons { buttons: vec![(verb, action.clone())], ..DialogButtons::default() }
        }
        Dialog::Share { fragment } => share::show(ui, cx, fragment),
        Dialog::Open { path } => files::open(ui, cx, path),
        Dialog::Save { what, path } => files::save(ui, cx, what, path),
        Dialog::LookUp(state) => state.show(ui, cx),
        Dialog::NewShader(state) => state.show(ui, cx),
        Dialog::RenameSketch { name, title } => {
            heading(ui, "Rename the sketch");
            let is_entered = text_field(ui, title, "Name", ui.available_width());
            let rename =
                HostRequest::Sketchbook(SketchbookRequest::Rename { name: name.clone(), title: title.clone() });
            DialogButtons { buttons: vec![("Rename", Action::Host(rename))], is_entered, is_done: false }
        }
        Dialog::AddFigure { path } => {
            heading(ui, "Add a figure");
            ui.label("A PNG, JPEG or SVG file. It is copied beside the lesson.");
            let is_entered = files::path_field(ui, cx, path, false);
            DialogButtons {
                buttons: vec![("Add", Action::Host(HostRequest::AddFigure(files::typed(path))))],
                is_entered,
                is_done: false,
            }
        }
        Dialog::Conflict(settling) => {
            heading(ui, "The change meets another");
            DialogButtons {
                buttons: Vec::from_iter(settling.show(ui).map(|save| ("Save with this code", save))),
                ..DialogButtons::default()
            }
        }
        Dialog::HandIn { name, answers, lost } => {
            heading(ui, "Hand in");
            ui.label("One file for your teacher, with your name, your answers, and the hints and solutions that you have seen.");
            ui.weak(format!("Answers in it: {answers}"));
            if !lost.is_empty() {
                let words = format!(
                    "You solved {} and then reset the code, so there is no answer to hand in.",
                    lost.join(", ")
                );
                ui.label(RichText::new(words).color(palette(ui).warning));
            }
            let is_entered = text_field(ui, name, "Your name", ui.available_width());
            let save = (!name.trim().is_empty()).then(|| ("Save the file", Action::HandIn(name.clone())));
            DialogButtons { buttons: Vec::from_iter(save), is_entered, is_done: false }
        }
        Dialog::Marks(marks) => marks.show(ui),
        Dialog::Figure { illustration, words } => {
            let height = ui.ctx().content_rect().height() - 140.0;
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| prose::figure(ui, cx, illustration, words, 2.0));
            DialogButtons::default()
        }
    }
}

/// Returns whether the dialog is done.
fn buttons(
    ui: &mut Ui,
    cx: &mut ViewContext,
    DialogButtons { buttons, is_entered, mut is_done }: DialogButtons,
) -> bool {
    let row = |ui: &mut Ui| {
        let close = if buttons.is_empty() { "Close" } else { "Cancel" };
        for (index, (label, action)) in buttons.into_iter().enumerate() {
            if if index == 0 { ui.add(primary(ui, label)).clicked() || is_entered } else { ui.button(label).clicked() }
            {
                cx.actions.push(action);
                is_done = true;
            }
        }
        ui.button(close).clicked() || is_done
    };
    ui.allocate_ui_with_layout([ui.available_width(), 26.0].into(), Layout::right_to_left(Align::Center), row).inner
}
