//! Questions over the window: the keys, a path to open or save to, and "are you sure".

use std::path::{Path, PathBuf};

use egui::{Align, DragValue, Grid, Id, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui};

use super::{
    keys,
    state::{Action, Cx, Export},
    theme::palette,
    widgets::primary,
};
use crate::{files, gpu::MAX_SIDE};

pub enum Dialog {
    Keys,
    Open { path: String },
    Save { what: Export, path: String },
    Share { fragment: String },
    Confirm { question: String, verb: &'static str, action: Action },
}

impl Dialog {
    pub fn confirm(question: impl Into<String>, verb: &'static str, action: Action) -> Self {
        Self::Confirm { question: question.into(), verb, action }
    }

    /// It suggests a name beside the open file or, for a built-in lesson, in the home folder.
    pub fn save(cx: &Cx, what: Export) -> Self {
        let (study, lesson) = (cx.study, cx.study.lesson());
        let beside =
            study.book().entry.path().and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        let stem =
            files::safe_name(&format!("{}-{}", lesson.id, if lesson.is_bare { "copy" } else { &study.step().id }));
        let extension = if what == Export::Code && lesson.is_shadertoy { "json" } else { what.extension() };
        let name = format!("{}.{}", if what == Export::Progress { "shaderstep-progress" } else { &stem }, extension);
        let folder = if cx.view.hosting.is_browser { None } else { beside.or(std::env::home_dir()) };
        Self::Save { what, path: folder.unwrap_or_default().join(name).display().to_string() }
    }

    pub fn set_path(&mut self, chosen: &Path) {
        if let Self::Open { path } | Self::Save { path, .. } = self {
            *path = chosen.display().to_string();
        }
    }
}

/// A typed path, where `~` stands for the home folder.
fn typed(path: &str) -> PathBuf {
    let at_home = path.trim().strip_prefix("~/").zip(std::env::home_dir());
    at_home.map_or_else(|| path.trim().into(), |(rest, home)| home.join(rest))
}

pub fn show(ui: &Ui, cx: &mut Cx) {
    let Some(mut dialog) = cx.view.dialog.take() else { return };
    let frame = egui::Frame::window(ui.style()).inner_margin(18);
    let modal = Modal::new(Id::unique("dialog")).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(100.0, 480.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        contents(ui, cx, &mut dialog)
    });
    if modal.should_close() || modal.inner {
        ui.ctx().request_repaint();
    } else {
        cx.view.dialog = Some(dialog);
    }
}

/// Returns whether the dialog is done.
fn contents(ui: &mut Ui, cx: &mut Cx, dialog: &mut Dialog) -> bool {
    let heading = |ui: &mut Ui, words: &str| ui.heading(RichText::new(words).color(palette(ui).strong));
    let (mut choices, mut entered): (Vec<(&str, Action)>, _) = (Vec::new(), false);
    match dialog {
        Dialog::Keys => {
            heading(ui, "Keys");
            key_table(ui, cx.view.hosting.is_browser);
        }
        Dialog::Confirm { question, verb, action } => {
            ui.label(RichText::new(&*question).color(palette(ui).strong));
            choices.push((verb, action.clone()));
        }
        Dialog::Share { fragment } => {
            heading(ui, "Share");
            choices = share(ui, cx, fragment);
            entered = ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(Key::Enter));
        }
        Dialog::Open { path } => {
            heading(ui, "Open");
            ui.label(
                "A lesson, a folder of lessons, a shader, a photo for it to read, a progress file or a shared link. You can also drop a file on \
                 the window.",
            );
            entered = path_field(ui, cx, path, false);
            choices.extend([("Open", Action::Open(typed(path))), ("Built-in course", Action::Open(PathBuf::new()))]);
        }
        Dialog::Save { what, path } => {
            match what {
                Export::Code => drop(heading(ui, "Save the code")),
                Export::Picture(size) => {
                    heading(ui, "Save or copy the picture");
                    size_fields(ui, size);
                }
                Export::Progress => {
                    heading(ui, "Save your progress");
                    ui.label("Open the file in shaderstep anywhere, in a browser or on a desktop, to go on there.");
                }
            }
            entered = path_field(ui, cx, path, true);
            choices.push(("Save", Action::Write { what: *what, path: typed(path), replace: false }));
            if let Export::Picture(size) = *what {
                choices.push(("Copy", Action::CopyPicture(size)));
            }
        }
    }
    let buttons = |ui: &mut Ui| {
        let close = if choices.is_empty() { "Close" } else { "Cancel" };
        let mut is_done = false;
        for (index, (label, action)) in choices.into_iter().enumerate() {
            if if index == 0 { ui.add(primary(ui, label)).clicked() || entered } else { ui.button(label).clicked() } {
                cx.actions.push(action);
                is_done = true;
            }
        }
        ui.button(close).clicked() || is_done
    };
    ui.allocate_ui_with_layout([ui.available_width(), 26.0].into(), Layout::right_to_left(Align::Center), buttons).inner
}

fn share(ui: &mut Ui, cx: &mut Cx, fragment: &str) -> Vec<(&'static str, Action)> {
    let hosting = &mut cx.view.hosting;
    ui.label("The link holds your code and sliders. Nothing is uploaded.");
    if !hosting.is_browser {
        let label = ui.label("To open in a browser, it needs the address of an exported site:");
        ui.add(TextEdit::singleline(&mut hosting.site).hint_text("https://…").desired_width(f32::INFINITY))
            .labelled_by(label.id);
    }
    let site = hosting.site.trim().split(['?', '#']).next().unwrap_or_default().replace('"', "%22");
    let link = format!("{}#{fragment}", if site.is_empty() { "shaderstep:" } else { &site });
    ui.add(TextEdit::singleline(&mut &*link).desired_width(f32::INFINITY)).accessible_name("Link");
    let frame = format!(r#"<iframe src="{site}?embed#{fragment}" width="600" height="400" title="A shader"></iframe>"#);
    let embed = (!site.is_empty()).then_some(("Copy as an iframe", Action::CopyText(frame)));
    [("Copy the link", Action::CopyText(link))].into_iter().chain(embed).collect()
}

fn key_table(ui: &mut Ui, is_browser: bool) {
    let table = |ui: &mut Ui| {
        for (keys, effect) in keys::HELP {
            // F5 is the browser's own.
            let keys = if is_browser { keys.trim_end_matches(", F5") } else { keys };
            let keys = if ui.ctx().os().is_mac() { keys.replace("Ctrl", "Cmd") } else { keys.into() };
            ui.label(RichText::new(keys).color(palette(ui).strong));
            ui.add(egui::Label::new(effect).wrap());
            ui.end_row();
        }
    };
    let height = ui.ctx().content_rect().height() - 170.0;
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .show(ui, |ui| Grid::new("keys").min_row_height(16.0).spacing([24.0, 6.0]).show(ui, table));
}

fn size_fields(ui: &mut Ui, size: &mut [u32; 2]) {
    ui.horizontal_wrapped(|ui| {
        for (side, name) in size.iter_mut().zip(["Width", "Height"]) {
            let label = ui.label(name);
            ui.add(DragValue::new(side).range(1..=MAX_SIDE)).labelled_by(label.id);
        }
        for (name, preset) in [("Square", [1080, 1080]), ("HD", [1920, 1080]), ("4K", [3840, 2160])] {
            ui.selectable_value(size, preset, name);
        }
    });
}

/// Returns whether Enter was pressed in it.
fn path_field(ui: &mut Ui, cx: &mut Cx, path: &mut String, saves: bool) -> bool {
    let browses = !cx.view.hosting.is_browser;
    let width = ui.available_width() - if browses { 80.0 } else { 0.0 };
    let row = |ui: &mut Ui| {
        let field = ui
            .add(TextEdit::singleline(path).margin(egui::vec2(6.0, 4.0)).desired_width(width))
            .accessible_name("Path");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if browses && ui.button("Browse…").clicked() {
            cx.actions.push(Action::Browse { to_save: saves.then(|| typed(path)) });
        }
        entered
    };
    ui.horizontal(row).inner
}
