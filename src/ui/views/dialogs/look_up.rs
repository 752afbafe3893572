//! One search box for the built-ins, the library, and the steps that teach them.

use egui::{Button, FontId, Key, Modifiers, RichText, ScrollArea, Slider, Ui, vec2};

use super::parts::{DialogButtons, text_field};
use crate::{
    editing::help::Description,
    glsl::{builtins, library},
    study::{
        Command, EditKind,
        lookup::{Hit, StepLink},
    },
    ui::{
        state::{Action, HostRequest, LookUp},
        views::{code, context::ViewContext},
        widgets::{curve, theme::palette},
    },
};

const LIST_WIDTH: f32 = 210.0;

fn go_to(link: &StepLink) -> Action {
    Action::GoHome(Some(link.place))
}

impl LookUp {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) -> DialogButtons {
        if !std::mem::replace(&mut self.has_asked_for_index, true) && cx.view.index.is_empty() {
            cx.ask_host(HostRequest::IndexCourse);
        }
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (before, up, down) = (self.query.clone(), presses(Key::ArrowUp), presses(Key::ArrowDown));
        let is_entered = text_field(ui, &mut self.query, "Look up a function or an idea", ui.available_width());
        let hits = cx.view.index.search(&self.query);
        let chosen = if self.query == before { (self.chosen + down).saturating_sub(up) } else { 0 };
        let has_moved = std::mem::replace(&mut self.chosen, chosen.min(hits.len().saturating_sub(1))) != self.chosen;
        let height = (ui.ctx().content_rect().height() - 180.0).min(400.0);
        let is_wide = ui.available_width() > 2.4 * LIST_WIDTH;
        let list_size = if is_wide { vec2(LIST_WIDTH, height) } else { vec2(ui.available_width(), height * 0.3) };
        let both = |ui: &mut Ui| {
            let area = |name: &str, height: f32| {
                ScrollArea::vertical().id_salt(name).auto_shrink(false).max_height(height).min_scrolled_height(height)
            };
            let list = |ui: &mut Ui| area("hits", list_size.y).show(ui, |ui| self.list(ui, &hits, has_moved));
            ui.allocate_ui_with_layout(list_size, egui::Layout::top_down_justified(egui::Align::Min), list);
            let rest = area("hit", if is_wide { height } else { height * 0.7 });
            ui.vertical(|ui| rest.show(ui, |ui| self.detail(ui, cx, hits.get(self.chosen))).inner).inner
        };
        let buttons = if is_wide { ui.horizontal_top(both).inner } else { ui.vertical(both).inner };
        DialogButtons { buttons, is_entered, is_done: false }
    }

    fn list(&mut self, ui: &mut Ui, hits: &[Hit], has_moved: bool) {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, hit) in hits.iter().enumerate() {
            let (name, kind) = match hit {
                Hit::Builtin(name) => (RichText::new(*name).monospace(), ""),
                Hit::Library(name) => (RichText::new(*name).monospace(), "library"),
                Hit::Step(link) => (RichText::new(&link.title), "step"),
            };
            let row = Button::selectable(index == self.chosen, name).right_text(RichText::new(kind).small().weak());
            let response = ui.add(row.truncate().sense(egui::Sense::CLICK));
            if response.clicked() {
                self.chosen = index;
            } else if has_moved && index == self.chosen {
                response.scroll_to_me(None);
            }
        }
    }

    /// Describes a hit, and returns its buttons.
    fn detail(&mut self, ui: &mut Ui, cx: &ViewContext, hit: Option<&Hit>) -> Vec<(&'static str, Action)> {
        ui.spacing_mut().item_spacing.y = 8.0;
        let describe = |ui: &mut Ui, heading: &str, sentence: &str| {
            code::describe(ui, &Description { heading: heading.into(), sentence: sentence.into() })
        };
        let (name, mut buttons) = match hit {
            None => {
                ui.weak("Nothing has that name. Try a word for what it does, such as “circle” or “random”.");
                return Vec::new();
            }
            Some(Hit::Step(link)) => {
                ui.label(RichText::new(&link.title).color(palette(ui).strong));
                ui.weak(format!("A step of the lesson “{}”.", link.lesson));
                return vec![("Go to the step", go_to(link))];
            }
            Some(&(Hit::Builtin(name) | Hit::Library(name))) => (name, Vec::new()),
        };
        let teacher = cx.view.index.teacher(name);
        let taught = |ui: &mut Ui| teacher.map(|link| ui.weak(format!("Taught in “{}”: {}", link.lesson, link.title)));
        if let Some(function) = library::find(name) {
            describe(ui, function.signature, function.summary);
            taught(ui);
            let text = &cx.study.page().sketch.text;
            let insertion = function.insertion(text, text.floor_char_boundary(cx.view.caret.unwrap_or(text.len())));
            match insertion.filter(|_| !cx.view.shows_course && !cx.study.shows_solution()) {
                Some(edit) => {
                    buttons.push(("Insert", Action::Study(Command::Edit(edit.applied_to(text), EditKind::Single))))
                }
                None if !cx.view.shows_course => drop(ui.weak("The shader has something of this name already.")),
                None => {}
            }
            let body = function.code.split_once('\n').map_or(function.code, |(_, body)| body);
            ui.label(code::highlighted(ui, body, &FontId::monospace(12.0), ui.available_width()));
        } else if let Some(builtin) = builtins::find(name) {
            describe(ui, builtin.signature, builtin.summary);
            taught(ui);
            self.curve(ui, name);
        }
        buttons.extend(teacher.map(|link| ("Go to the step", go_to(link))));
        buttons
    }

    fn curve(&mut self, ui: &mut Ui, name: &'static str) {
        let Some(found) = builtins::curve(name) else { return };
        let mut numbers =
            self.parameters.filter(|(own, _)| *own == name).map_or(found.usual_parameters(), |(_, numbers)| numbers);
        curve::show(ui, name, &found, numbers, vec2(ui.available_width().min(420.0), 170.0));
        for (number, &builtins::CurveParameter { label, range: (low, high), .. }) in
            numbers.iter_mut().zip(found.parameters)
        {
            ui.add(Slider::new(number, low..=high).text(label).fixed_decimals(2));
        }
        self.parameters = Some((name, numbers));
    }
}
