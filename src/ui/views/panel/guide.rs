//! The step's title and text and, where it asks something, its hints and the buttons for the solution. Hints and the
//! explanation are added below the task, so that it never moves.

use egui::{Align, Layout, Margin, Panel, RichText, ScrollArea, TextFormat, Ui};

use crate::{
    study::{Command, EditKind},
    ui::{
        state::FormFactor,
        views::{author, context::ViewContext, prose, side::Side, verdict},
        widgets::{
            self, fixed_panel,
            theme::{self, palette},
        },
    },
};

const TEXT_SIZE: f32 = 14.0;

#[derive(Default)]
pub struct Guide {
    /// The step, and how many parts of its text were on screen, in the last frame.
    shown: (String, usize),
}

/// Where the text stands in a wide window.
#[derive(PartialEq, Eq)]
pub enum GuidePlacement {
    OwnPane,
    AboveCode,
}

fn text_size(cx: &ViewContext) -> f32 {
    if cx.view.is_presenting { 16.0 } else { TEXT_SIZE }
}

impl Guide {
    /// Shows the text in a wide window. In a pane of its own, it includes the verdict.
    pub fn pane(&mut self, ui: &mut Ui, cx: &mut ViewContext, placement: GuidePlacement) {
        let is_own_pane = placement == GuidePlacement::OwnPane;
        let (study, page) = (cx.study, cx.study.page());
        if study.is_authoring() {
            return author::pane(ui, cx);
        }
        if page.exercise.is_some() {
            fixed_panel(Panel::bottom("help"), 32.0, Margin { top: 6, ..Margin::ZERO })
                .show(ui, |ui| ui.horizontal(|ui| help_buttons(ui, cx)));
        }
        if page.exercise.is_some() && is_own_pane {
            verdict::show_at_foot(ui, cx);
        }
        let area = ScrollArea::vertical().id_salt((&study.course_item().key, &study.step().id)).auto_shrink(false);
        area.min_scrolled_height(0.0).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 4.0);
            ui.horizontal_top(|ui| {
                title(ui, cx, ui.available_width() - if is_own_pane { 30.0 } else { 0.0 });
                if is_own_pane {
                    ui.with_layout(Layout::right_to_left(Align::Min), |ui| Side::Text.fold_button(ui, cx));
                }
            });
            self.opening(ui, cx);
            self.answer(ui, cx);
        });
    }

    /// The part above the code, in a small window. Hints and the explanation go below it, so the code does not move.
    pub fn above_code(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        if cx.study.is_authoring() {
            author::fields(ui, cx);
            return author::buttons(ui, cx);
        }
        title(ui, cx, ui.available_width());
        self.opening(ui, cx);
        match cx.study.page().exercise {
            Some(_) => drop(ui.horizontal(|ui| help_buttons(ui, cx))),
            None => self.answer(ui, cx),
        }
    }

    pub fn below_code(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        if cx.study.page().exercise.is_some() {
            self.answer(ui, cx);
        }
    }

    /// Brings a part that has just been added into view.
    fn note(&mut self, ui: &Ui, cx: &ViewContext, parts: usize, added: egui::Rect) {
        let (step, before) = &self.shown;
        if *step == cx.study.step().id && *before < parts && cx.view.form == FormFactor::Wide {
            ui.scroll_to_rect(added.with_max_y(added.bottom().min(added.top() + ui.clip_rect().height() - 8.0)), None);
        }
        self.shown = (cx.study.step().id.clone(), parts);
    }

    /// The question or the step's text, and the aside for beginners.
    fn opening(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let (study, step, size) = (cx.study, cx.study.step(), text_size(cx));
        // A presenter speaks the prose, but a class needs to read a task and its hints.
        if cx.view.is_presenting && study.page().exercise.is_none() && study.page().choices.is_empty() {
            return;
        }
        ui.push_id("opening", |ui| prose::show(ui, cx, study.question().unwrap_or(&step.text), size));
        if let Some(basics) = step.basics.as_ref().filter(|_| study.preferences().basics) {
            widgets::card(ui, palette(ui).weak, |ui| {
                ui.horizontal(|ui| {
                    ui.label(RichText::new("New to programming?").font(theme::bold(13.0)));
                    let tip = "Hides all such notes. The menu brings them back.";
                    if ui
                        .with_layout(Layout::right_to_left(Align::Center), |ui| widgets::quiet(ui, "I am not", tip))
                        .inner
                        .clicked()
                    {
                        cx.prefer(|preferences| preferences.basics = false);
                    }
                });
                prose::show(ui, cx, basics, size - 1.0);
            });
        }
    }

    /// The hints, the response to a prediction, and the explanation.
    fn answer(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let (study, page, colors, size) = (cx.study, cx.study.page(), palette(ui), text_size(cx));
        let hints =
            page.exercise.as_ref().and(page.step().exercise.as_ref()).map_or(&[][..], |(exercise, _)| &exercise.hints);
        let seen = study.record().hints.min(hints.len());
        let mut newest = egui::Rect::NOTHING;
        for (index, hint) in hints[..seen].iter().enumerate() {
            let card = |ui: &mut Ui| {
                widgets::card(ui, colors.accent, |ui| {
                    prose::show(ui, cx, &format!("**Hint {}.** {hint}", index + 1), size)
                })
            };
            newest = ui.push_id(index, card).response.rect;
        }
        let explanation = study.explanation().filter(|_| study.question().is_some());
        if let Some(explanation) = explanation {
            let show = |ui: &mut Ui| {
                match page.picked.map(|picked| page.choices[picked].slip) {
                    Some(Some(slip)) => {
                        let words = format!("**Not that one.** {}", page.step().slips[slip].text);
                        widgets::card(ui, colors.warning, |ui| prose::show(ui, cx, &words, size));
                    }
                    Some(None) => {
                        widgets::card(ui, colors.good, |ui| prose::show(ui, cx, "**✓ That is the one.**", size))
                    }
                    None => drop(ui.separator()),
                }
                prose::show(ui, cx, explanation, size);
            };
            newest = ui.push_id("explanation", show).response.rect;
        }
        self.note(ui, cx, seen + usize::from(explanation.is_some()), newest);
    }
}

fn title(ui: &mut Ui, cx: &ViewContext, width: f32) {
    let format = TextFormat::simple(theme::bold(if cx.view.is_presenting { 26.0 } else { 19.0 }), palette(ui).strong);
    let galley = ui.painter().layout_job(prose::plain_job(ui, &cx.study.step().title, format, width));
    let align = if cx.study.lesson().is_right_to_left() { Align::Max } else { Align::Min };
    let label = |ui: &mut Ui| widgets::read_as(&ui.label(galley), &cx.study.step().title);
    ui.allocate_ui_with_layout([width, 0.0].into(), Layout::top_down(align), label);
}

fn help_buttons(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, Some(exercise)) = (cx.study, &cx.study.page().exercise) else { return };
    let hints = study.step().exercise.as_ref().map_or(0, |(exercise, _)| exercise.hints.len());
    let (seen, is_solved) = (study.record().hints.min(hints), study.record().solved);
    let noun = if exercise.has_goal() { "the solution" } else { "an example" };
    if study.shows_solution() {
        if ui.button("Back to my code").clicked() {
            cx.send(Command::ShowSolution(false));
        }
        if ui.button(if exercise.has_goal() { "Use the solution" } else { "Use it" }).clicked() {
            let others = exercise.goal.files().into_iter().filter(|file| file.0 != exercise.goal.file_name());
            for (name, text) in others.chain([(exercise.goal.file_name(), &exercise.goal.text)]) {
                cx.send(Command::OpenTab(name.into()));
                cx.send(Command::Edit(text.to_string(), EditKind::Single));
            }
            cx.send(Command::ShowSolution(false));
        }
        return;
    }
    if seen < hints && !is_solved {
        if ui.button(format!("Hint {} of {hints}", seen + 1)).on_hover_text("H").clicked() {
            cx.send(Command::NextHint);
        }
    } else if study.offers_solution() && ui.button(format!("Show {noun}")).clicked() {
        cx.send(Command::ShowSolution(true));
    }
    if !is_solved {
        let words =
            if cx.view.form == FormFactor::Tall { "Tap the code to edit it." } else { "Click the code to edit it." };
        ui.add(egui::Label::new(RichText::new(words).small().weak()).truncate());
    }
}
