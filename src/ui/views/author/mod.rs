//! Writing a lesson in the window: the fields and buttons that stand in for a step's text while its lesson is edited.

mod claims;

use egui::{Button, Margin, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::{context::ViewContext, prose};
use crate::{
    authoring::Amendment,
    diagnostic::Diagnostic,
    files,
    project::IMAGE,
    publish::Names,
    study::Study,
    ui::{
        state::{Action, Dialog, ExportKind, HostRequest, Notice, PendingAmendment, StepText, step_key},
        widgets::{
            self, fixed_panel,
            theme::{self, palette},
        },
    },
};

/// The passes whose code on screen is not the lesson's.
fn changed_passes(study: &Study) -> Vec<(Option<String>, String)> {
    let (page, parts) = (study.page(), study.step().parts());
    let changed = parts.iter().filter_map(|part| {
        let text = page.sketch.text_of(&part.name).filter(|text| Some(*text) != page.written.text_of(&part.name))?;
        Some(((part.name != IMAGE).then(|| part.name.clone()), text.to_string()))
    });
    changed.collect()
}

/// Sends a change to the host. Code with an error is refused here, as it would later be reported as a conflict.
fn send(cx: &mut ViewContext, amending: PendingAmendment) {
    match cx.results.has_failed() && !changed_passes(cx.study).is_empty() {
        true => cx.view.notices.add(Notice::Failed(
            Diagnostic::error("nothing was saved: the code has an error").hint("fix it first").into(),
        )),
        false => cx.ask_host(HostRequest::Amend(amending.into())),
    }
}

/// What Ctrl+S does.
pub fn save_step(cx: &mut ViewContext) {
    let (study, step) = (cx.study, cx.study.step());
    let (old, id) = (StepText::of(step), || step.id.clone());
    let new = cx.view.unsaved_texts.get(&step_key(study)).unwrap_or(&old);
    let mut amendments = Vec::new();
    if (&new.title, &new.text) != (&old.title, &old.text) {
        amendments.push(Amendment::Prose { step: id(), title: new.title.clone(), text: new.text.clone() });
    }
    amendments.extend(changed_passes(study).into_iter().map(|(pass, code)| Amendment::Code { step: id(), pass, code }));
    amendments.extend((new.hints != old.hints).then(|| new.exercise(&step.id)));
    if !amendments.is_empty() {
        send(cx, PendingAmendment::taking_edits(study, amendments, id()));
    }
}

/// What has been changed here becomes a step of its own, and this one stays as it was.
fn save_as_new_step(cx: &mut ViewContext, words: &StepText) {
    let (study, old) = (cx.study, StepText::of(cx.study.step()));
    let title = if words.title == old.title { "A new step" } else { &words.title };
    let mut names = Names::default();
    study.lesson().steps.iter().for_each(|step| drop(names.unique(&step.id)));
    let id = names.unique(&files::safe_name(&title.to_lowercase()));
    let mut passes = changed_passes(study).into_iter();
    let (pass, code) = passes.next().unwrap_or((None, study.step().code.to_string()));
    let text = if words.text == old.text { String::new() } else { words.text.clone() };
    let mut amendments = vec![Amendment::Insert {
        after: study.step().id.clone(),
        id: id.clone(),
        title: title.into(),
        text,
        pass,
        code,
    }];
    amendments.extend(passes.map(|(pass, code)| Amendment::Code { step: id.clone(), pass, code }));
    amendments.extend((words.hints.is_some() && words.hints != old.hints).then(|| words.exercise(&id)));
    send(cx, PendingAmendment::taking_edits(study, amendments, id));
}

/// In a pane: the fields scroll, and the buttons stay below them.
pub fn pane(ui: &mut Ui, cx: &mut ViewContext) {
    fixed_panel(Panel::bottom("author"), 66.0, Margin { top: 6, ..Margin::ZERO }).show(ui, |ui| buttons(ui, cx));
    ScrollArea::vertical()
        .id_salt(("author", step_key(cx.study)))
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show(ui, |ui| fields(ui, cx));
}

pub fn fields(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, key, written) = (cx.study, step_key(cx.study), StepText::of(cx.study.step()));
    let mut words = cx.view.unsaved_texts.remove(&key).unwrap_or_else(|| written.clone());
    ui.set_max_width(ui.available_width() - 6.0);
    let title = TextEdit::singleline(&mut words.title).font(theme::bold(16.0)).hint_text("Title");
    ui.add(title.id(egui::Id::unique("step title")).desired_width(f32::INFINITY)).accessible_name("Title");
    let text = TextEdit::multiline(&mut words.text).desired_rows(5).hint_text("The step's text, in Markdown");
    ui.add(text.id(egui::Id::unique("step text")).desired_width(f32::INFINITY)).accessible_name("Text");
    ui.horizontal(|ui| {
        if ui.button("Add a figure…").clicked() {
            match cx.view.host_info.is_browser {
                true => cx.ask_host(HostRequest::AddFigure(Default::default())),
                false => cx.view.dialog = Some(Dialog::AddFigure { path: String::new() }),
            }
        }
        let mut is_exercise = words.hints.is_some();
        if ui
            .checkbox(&mut is_exercise, "Exercise")
            .on_hover_text("The learner starts from the step before, and writes this one")
            .changed()
        {
            words.hints = is_exercise.then(|| written.hints.clone().unwrap_or_default());
        }
    });
    if let Some(hints) = &mut words.hints {
        ui.add(
            TextEdit::multiline(hints)
                .desired_rows(2)
                .hint_text("Hints, one on each line")
                .desired_width(f32::INFINITY),
        )
        .accessible_name("Hints");
    }
    claims::show(ui, cx, !changed_passes(study).is_empty());
    if !words.text.trim().is_empty() {
        ui.separator();
        prose::show(ui, cx, &words.text, 14.0);
    }
    cx.view.unsaved_texts.extend((words != written).then_some((key, words)));
}

pub fn buttons(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, step) = (cx.study, cx.study.step());
    let unsaved = cx.view.unsaved_texts.get(&step_key(study)).cloned();
    let has_changes = unsaved.is_some() || !changed_passes(study).is_empty();
    ui.horizontal(|ui| {
        if ui
            .add_enabled(has_changes, widgets::primary(ui, "Save step"))
            .on_hover_text("Later steps follow the change (Ctrl+S)")
            .clicked()
        {
            save_step(cx);
        }
        if ui.button("Save as a new step").on_hover_text("After this one, which stays as it was").clicked() {
            save_as_new_step(cx, &unsaved.unwrap_or_else(|| StepText::of(step)));
        }
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (index, count) = (study.place().step, study.lesson().steps.len());
        let amend = |amendment| {
            Action::Host(HostRequest::Amend(PendingAmendment::new(vec![amendment], step.id.clone()).into()))
        };
        let quiet = |ui: &mut Ui, is_on: bool, words: &str| {
            ui.add_enabled(is_on, Button::new(words).frame_when_inactive(false)).clicked()
        };
        for (later, words, is_possible) in [(false, "Earlier", index > 0), (true, "Later", index + 1 < count)] {
            if quiet(ui, is_possible, words) {
                cx.actions.push(amend(Amendment::Move { step: step.id.clone(), later }));
            }
        }
        if quiet(ui, count > 1, "Remove…") {
            let question = format!("Remove the step “{}”? Later steps keep their own changes.", step.title);
            cx.view.dialog =
                Some(Dialog::confirm(question, "Remove", amend(Amendment::Remove { step: step.id.clone() })));
        }
        // A page cannot write to the file that it was handed.
        if cx.view.host_info.is_browser && quiet(ui, true, "Download") {
            cx.actions.push(Action::Write {
                what: ExportKind::Lesson,
                path: study.course_item().entry.file_name().into(),
                replace: true,
            });
        } else if has_changes && !cx.view.host_info.is_browser {
            ui.label(RichText::new("not saved").small().color(palette(ui).warning));
        }
    });
}
