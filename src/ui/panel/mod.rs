//! The side panel. Its lower part is laid out from the bottom up, so sliders and buttons never move between steps.

mod header;
mod problems;
mod prose;
mod sliders;
mod tabs;
mod tools;
mod track;

use egui::{Align, Button, CentralPanel, Frame, Layout, Margin, Panel, ScrollArea, Ui, vec2};

use super::{code::Editor, form::Form, state::Cx, widgets};
use crate::study::Command;

const MARGIN: i8 = 16;
/// A panel that is lower than this while the learner types is under an on-screen keyboard.
const CRAMPED: f32 = 330.0;

#[derive(Default)]
pub struct SidePanel {
    prose: prose::Prose,
    editor: Editor,
}

fn part(top: i8, bottom: i8) -> Frame {
    Frame::NONE.inner_margin(Margin { left: MARGIN, right: MARGIN, top, bottom })
}

impl SidePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (form, is_lesson) = (cx.view.form, !cx.study.lesson().is_bare);
        let is_wide = form == Form::Wide;
        let is_cramped = form == Form::Tall && ui.available_height() < CRAMPED && self.editor.has_focus(ui);
        let is_alone = cx.view.hosting.is_embedded || (cx.study.shelf().len(), cx.study.lesson().steps.len()) == (1, 1);
        let steps = is_lesson && !is_alone && !is_cramped;
        let fixed = |panel: Panel, frame: Frame, height: f32| {
            panel.frame(frame).resizable(false).show_separator_line(false).exact_size(height)
        };
        if !cx.view.hosting.is_embedded && !is_cramped {
            let (top, track) = (if is_wide { 10 } else { 4 }, if steps && is_wide { 26.0 } else { 0.0 });
            fixed(Panel::top("header"), part(top, 0), f32::from(top) + form.row() + 6.0 + track).show(ui, |ui| {
                header::show(ui, cx);
                if track > 0.0 {
                    track::show(ui, cx);
                }
            });
        }
        match (steps, is_wide) {
            (true, true) => fixed(Panel::bottom("navigation"), part(4, 12), 50.0).show(ui, |ui| navigation(ui, cx)),
            (true, false) => fixed(Panel::bottom("navigation"), part(4, 8), form.row() + 18.0)
                .show(ui, |ui| short_navigation(ui, cx)),
            (false, _) => fixed(Panel::bottom("margin"), Frame::NONE, 6.0).show(ui, |_| ()),
        };
        let sliders = sliders::height(cx).min(ui.available_height() * 0.35);
        if sliders > 0.0 && !is_cramped {
            let gap = if is_wide { 0 } else { 6 };
            fixed(Panel::bottom("sliders"), part(gap, 0), sliders + f32::from(gap))
                .show(ui, |ui| sliders::show(ui, cx));
        }
        if is_wide {
            fixed(Panel::bottom("tools"), part(6, 0), 38.0).show(ui, |ui| tools::show(ui, cx));
        }
        let top = if cx.view.hosting.is_embedded { 10 } else { 4 };
        CentralPanel::default().frame(part(top, 0)).show(ui, |ui| {
            if is_lesson && is_wide {
                self.prose.show(ui, cx);
            }
            if is_wide {
                tabs::show(ui, cx);
            }
            ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
                problems::show(ui, cx);
                let rest = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap());
                ui.scope_builder(rest.layout(Layout::top_down(Align::Min)), |ui| match is_wide {
                    true => self.editor.show(ui, cx),
                    false => self.column(ui, cx),
                });
            });
        });
    }

    /// With little room, the text and the code scroll as one.
    fn column(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (page, height) = (cx.study.page(), ui.available_height());
        let area = ScrollArea::vertical().id_salt((&page.lesson_key, &page.step().id)).auto_shrink(false);
        area.min_scrolled_height(0.0).show(ui, |ui| {
            if !cx.study.lesson().is_bare {
                self.prose.show(ui, cx);
            }
            tabs::show(ui, cx);
            self.editor.show_whole(ui, cx, height);
            tools::show(ui, cx);
        });
    }
}

/// Previous and Next, with the track between them.
fn short_navigation(ui: &mut Ui, cx: &mut Cx) {
    let height = cx.view.form.row() + 4.0;
    ui.horizontal(|ui| {
        ui.set_height(height);
        go(ui, cx, Button::new("←").min_size(vec2(48.0, height)), false);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            go(ui, cx, widgets::primary(ui, "Next  →").min_size(vec2(84.0, height)), true);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| track::show(ui, cx));
        });
    });
}

fn go(ui: &mut Ui, cx: &mut Cx, button: Button, forward: bool) {
    let (name, command) = if forward { ("Next", Command::Next) } else { ("Previous", Command::Previous) };
    if ui.add_enabled(cx.study.neighbour(forward).is_some(), button).accessible_name(name).clicked() {
        cx.send(command);
    }
}

fn navigation(ui: &mut Ui, cx: &mut Cx) {
    let (next, size) = (cx.study.neighbour(true), vec2(116.0, 32.0));
    ui.horizontal(|ui| {
        go(ui, cx, Button::new("←  Previous").min_size(size), false);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            go(ui, cx, widgets::primary(ui, "Next  →").min_size(size), true);
            let outlook = match next {
                Some(next) if next.lesson != cx.study.place().lesson => {
                    format!("Next lesson: {}", cx.study.shelf()[next.lesson].title())
                }
                Some(_) => String::new(),
                None => "That was the last step".into(),
            };
            ui.add(egui::Label::new(egui::RichText::new(outlook).small().weak()).truncate());
        });
    });
}
