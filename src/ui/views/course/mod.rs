//! The course page: the learner's sketches and recent files, and then each lesson, under the heading of its part.

mod card;
mod tally;

use card::{Card, LESSON_WORDS, SHADER_WORDS};
use egui::{Align, Layout, Rect, RichText, ScrollArea, TextFormat, Ui, UiBuilder, vec2};
use tally::Tally;

use super::{context::ViewContext, notices, prose::plain_job};
use crate::{
    publish::COURSE_TITLE,
    study::{Command, CourseItem, sketchbook::SketchbookEntry},
    ui::{
        state::{Action, Dialog, FormFactor, HostRequest, SketchbookRequest},
        widgets::{
            self,
            theme::{self, palette},
        },
    },
};

const LESSON_WIDTH: f32 = 230.0;
const SHADER_WIDTH: f32 = 160.0;
const GAP: f32 = 16.0;
const MARGIN: f32 = 28.0;

fn heading(ui: &mut Ui, cx: &ViewContext) {
    let (study, host_info) = (cx.study, &cx.view.host_info);
    let title = match study.course_key() == host_info.home {
        true => host_info.title.as_deref().unwrap_or(COURSE_TITLE),
        false if study.course_items().len() > 1 => {
            study.course_key().rsplit(['/', '\\']).next().unwrap_or(COURSE_TITLE)
        }
        false => COURSE_TITLE,
    };
    let format =
        TextFormat::simple(theme::bold(if cx.view.form == FormFactor::Wide { 24.0 } else { 20.0 }), palette(ui).strong);
    ui.vertical(|ui| {
        ui.label(plain_job(ui, title, format, ui.available_width()));
        if !study.lesson().is_bare {
            ui.weak(Tally::of(study, study.course_items()).words());
        }
    });
}

fn buttons(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, host_info) = (cx.study, &cx.view.host_info);
    let button = |ui: &mut Ui, words: &str| ui.add(egui::Button::new(words).min_size(vec2(0.0, 34.0))).clicked();
    let back = if host_info.is_browser { "Back to the course" } else { "Back to the built-in course" };
    let (is_home, is_browser) = (study.course_key() == host_info.home, host_info.is_browser);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let go = if is_browser && Tally::of(study, study.course_items()).seen <= 1 { "Start" } else { "Continue" };
        cx.view.shows_course &= !ui.add(widgets::primary(ui, go).min_size(vec2(100.0, 34.0))).clicked();
        if !is_home && button(ui, back) {
            cx.actions.push(Action::Open(Default::default()));
        }
        if button(ui, "New shader") {
            cx.view.dialog = Some(Dialog::new_shader(cx));
        }
        if ui.available_width() > 170.0 && cx.has_exercises() && button(ui, "Hand in") {
            cx.ask_to_hand_in();
        }
        if is_home && is_browser && button(ui, "Article") {
            cx.actions.push(Action::ReadArticle);
        }
        if ui.available_width() > 120.0 && !study.lesson().is_bare {
            let place = format!("{}: {}", study.lesson().title, study.step().title);
            let format = TextFormat::simple(egui::FontId::proportional(14.0), palette(ui).weak);
            ui.add(egui::Label::new(plain_job(ui, &place, format, f32::INFINITY)).truncate());
        }
    });
}

pub fn show(ui: &mut Ui, cx: &mut ViewContext) {
    let is_wide = cx.view.form == FormFactor::Wide;
    let area =
        ui.max_rect().shrink2(vec2(if is_wide { MARGIN } else { 14.0 }, 0.0)).with_min_y(ui.max_rect().top() + 20.0);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));
    if is_wide {
        ui.horizontal(|ui| {
            heading(ui, cx);
            buttons(ui, cx);
        });
    } else {
        heading(ui, cx);
        ui.horizontal(|ui| buttons(ui, cx));
    }
    ui.add_space(4.0);
    if !cx.view.notices.is_empty() {
        notices::show(ui, &mut cx.view.notices);
        ui.add_space(6.0);
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let sketchbook = std::mem::take(&mut cx.view.sketchbook);
        sketches(ui, cx, &sketchbook.sketches, &sketchbook.place);
        recent(ui, cx, &sketchbook.recent);
        cx.view.sketchbook = sketchbook;
        lessons(ui, cx);
    });
}

/// Draws a heading, and returns the rectangles of `count` cards under it.
fn section(ui: &mut Ui, title: Option<&str>, note: &str, count: usize, words_height: f32) -> Vec<Rect> {
    if let Some(title) = title.filter(|_| count > 0) {
        ui.horizontal(|ui| {
            ui.label(plain_job(ui, title, TextFormat::simple(theme::bold(16.0), palette(ui).strong), f32::INFINITY));
            ui.add(egui::Label::new(RichText::new(note).small().weak()).truncate());
        });
    }
    let room = ui.available_width() - 6.0 + GAP;
    let columns =
        (room / (if words_height == LESSON_WORDS { LESSON_WIDTH } else { SHADER_WIDTH } + GAP - 6.0)).max(1.0) as usize;
    let width = (room / columns as f32 - GAP).max(40.0).floor();
    let size = vec2(width, (width * 9.0 / 16.0).round() + words_height);
    let (_, all) = ui.allocate_space(vec2(ui.available_width(), count.div_ceil(columns) as f32 * (size.y + GAP)));
    let corner = |index: usize| vec2((index % columns) as f32, (index / columns) as f32) * (size + vec2(GAP, GAP));
    (0..count).map(|index| Rect::from_min_size(all.min + corner(index) + vec2(2.0, 2.0), size)).collect()
}

fn small_card(listed: &SketchbookEntry) -> Card<'_> {
    Card {
        item: &listed.item,
        name: &listed.name,
        title: listed.name.clone(),
        words_height: SHADER_WORDS,
        is_current: false,
    }
}

fn sketches(ui: &mut Ui, cx: &mut ViewContext, sketches: &[SketchbookEntry], place: &str) {
    for (rect, sketch) in
        section(ui, Some("Your sketches"), place, sketches.len(), SHADER_WORDS).into_iter().zip(sketches)
    {
        if small_card(sketch).show(ui, cx, rect).clicked() {
            cx.ask_host(HostRequest::Sketchbook(SketchbookRequest::Open(sketch.address.clone())));
        }
        let corner = Rect::from_min_size(rect.max - vec2(34.0, 31.0), vec2(30.0, 24.0));
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(&sketch.name).max_rect(corner));
        let more = widgets::quiet(ui, "…", "Rename or delete").accessible_name(format!("More for {}", sketch.name));
        egui::Popup::menu(&more).show(|ui| {
            if ui.button("Rename…").clicked() {
                cx.view.dialog = Some(Dialog::rename_sketch(&sketch.name));
            }
            if ui.button("Delete…").clicked() {
                let delete = Action::Host(HostRequest::Sketchbook(SketchbookRequest::Delete(sketch.address.clone())));
                cx.view.dialog = Some(Dialog::confirm(
                    format!("Delete “{}” and its files for good?", sketch.name),
                    "Delete",
                    delete,
                ));
            }
        });
    }
}

fn recent(ui: &mut Ui, cx: &mut ViewContext, files: &[SketchbookEntry]) {
    let is_open = |file: &&SketchbookEntry| cx.study.course_items().iter().any(|item| item.key == file.item.key);
    let others = Vec::from_iter(files.iter().filter(|file| !is_open(file)));
    for (rect, file) in section(ui, Some("Recent"), "", others.len(), SHADER_WORDS).into_iter().zip(others) {
        if small_card(file).show(ui, cx, rect).on_hover_text(&file.address).clicked() {
            cx.actions.push(Action::Open(file.address.clone().into()));
        }
    }
}

fn lessons(ui: &mut Ui, cx: &mut ViewContext) {
    let (study, is_bare) = (cx.study, cx.study.lesson().is_bare);
    let part_of = |item: &CourseItem| item.opened.as_ref().and_then(|opened| opened.lesson.part.clone());
    let (mut indices, words_height) = (0.., if is_bare { SHADER_WORDS } else { LESSON_WORDS });
    let follows_others = !(cx.view.sketchbook.sketches.is_empty() && cx.view.sketchbook.recent.is_empty());
    let usual = follows_others.then_some(if is_bare { "Open now" } else { "Lessons" });
    for items in study.course_items().chunk_by(|one, next| part_of(one) == part_of(next) || next.opened.is_none()) {
        let places = section(ui, part_of(&items[0]).as_deref().or(usual), "", items.len(), words_height);
        for ((rect, item), index) in places.into_iter().zip(items).zip(&mut indices) {
            let title = if is_bare { item.entry.file_name() } else { format!("{}. {}", index + 1, item.title()) };
            let card =
                Card { item, name: item.title(), title, words_height, is_current: index == study.place().lesson };
            if card.show(ui, cx, rect).clicked() && item.opened.is_some() {
                cx.send(Command::OpenLesson(index));
                cx.view.shows_course = false;
            }
        }
    }
}
