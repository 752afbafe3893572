//! Messages over the stage: an exercise's grade, a lesson file's errors, and notices.

use egui::{RichText, ScrollArea, Ui, UiBuilder};

use crate::{
    study::CourseItem,
    ui::{
        state::{StageLayout, wording::with_location},
        views::{
            context::ViewContext,
            notices::{self, closable_card, more_problems},
            verdict,
        },
        widgets::{
            theme::{self, palette},
            with_code,
        },
    },
};

const MAX_FILE_PROBLEMS: usize = 3;
/// The largest fraction of the stage's height that messages may cover.
const MOST: f32 = 0.4;

pub fn show(ui: &mut Ui, cx: &mut ViewContext, layout: &StageLayout) {
    if let Some(rect) = layout.verdict {
        verdict::show_in_strip(&mut ui.new_child(UiBuilder::new().max_rect(rect)), cx);
    }
    let problems = &cx.study.course_item().problems;
    if cx.view.dismissed != *problems {
        cx.view.dismissed.clear();
    }
    let shows_problems = cx.view.dismissed != *problems;
    if !shows_problems && cx.view.notices.is_empty() {
        return;
    }
    let stage = cx.view.stage.unwrap_or(ui.max_rect());
    let room = layout.verdict.map_or(stage.shrink(8.0), |verdict| stage.with_min_y(verdict.bottom() + 8.0));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(room));
    ScrollArea::vertical().id_salt("notices").max_height(room.height() * MOST).show(ui, |ui| {
        notices::show(ui, &mut cx.view.notices);
        if shows_problems && closable_card(ui, palette(ui).bad, |ui| file_problems(ui, cx.study.course_item())) {
            cx.view.dismissed.clone_from(problems);
        }
    });
}

fn file_problems(ui: &mut Ui, item: &CourseItem) {
    let colors = palette(ui);
    let title = match item.is_stale {
        true => "The file does not load now, so this is its last good version",
        false => "Steps with errors are left out until they are fixed",
    };
    ui.label(RichText::new(title).font(theme::bold(13.0)).color(colors.bad));
    for problem in item.problems.iter().take(MAX_FILE_PROBLEMS) {
        ui.label(with_code(ui, &with_location(problem), colors.text));
    }
    if let Some(more @ 1..) = item.problems.len().checked_sub(MAX_FILE_PROBLEMS) {
        ui.label(with_code(ui, &more_problems(more), colors.weak));
    }
}
