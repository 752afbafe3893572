//! Under the code: errors and warnings with their fixes, and conflicting versions of the code.

use egui::{Align, Id, Layout, Rect, ScrollArea, Ui};

use crate::{
    study::{Command, EditKind},
    ui::{
        state::{Action, Dialog, Problem, wording::sentence},
        views::context::ViewContext,
        widgets::{
            card,
            theme::{self, palette},
            toggle, with_code,
        },
    },
};

/// The largest fraction of the code's height that the problems may take.
const MOST: f32 = 0.4;

fn has_any(cx: &ViewContext) -> bool {
    let has_question =
        cx.study.page().has_conflict || !cx.study.record().set_aside.is_empty() || cx.study.orphan_draft().is_some();
    has_question || !(cx.results.problems.is_empty() || cx.study.shows_solution())
}

/// Over the lower edge of the code, or over its upper if the caret is down there. Returns the height that they cover below.
pub fn show_over(ui: &Ui, cx: &mut ViewContext, code: Rect, caret: Option<Rect>) -> f32 {
    if !has_any(cx) {
        return 0.0;
    }
    let (id, room) = (Id::unique("problems"), code.shrink(6.0).with_max_x(code.right() - 12.0));
    let height = ui.data(|data| data.get_temp(id)).unwrap_or(60.0_f32).min(code.height() * MOST);
    let is_above = caret.is_some_and(|caret| caret.bottom() > room.bottom() - height - 4.0 && code.intersects(caret));
    let corner = if is_above { room.min } else { room.left_bottom() - egui::vec2(0.0, height) };
    let area =
        egui::Area::new(id).order(egui::Order::Middle).sense(egui::Sense::CLICK).fixed_pos(corner).constrain(false);
    area.show(ui.ctx(), |ui| {
        ui.set_width(room.width());
        ui.set_height(height);
        ui.painter().rect_filled(Rect::from_min_size(corner, egui::vec2(room.width(), height)), 0, palette(ui).surface);
        list(ui, cx, id);
    });
    height + 8.0
}

/// `ui` is laid out from the bottom up.
pub fn show_below(ui: &mut Ui, cx: &mut ViewContext) {
    if has_any(cx) {
        let id = ui.scope_id().with("problems");
        let height = ui.data(|data| data.get_temp(id)).unwrap_or(0.0_f32).min(ui.available_height() * MOST).max(1.0);
        let rect = ui.allocate_space(egui::vec2(ui.available_width(), height)).1;
        list(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min))), cx, id);
    }
}

/// The list's height is known only after layout, so it is stored under `id`, and the pass is repeated if it has
/// changed.
fn list(ui: &mut Ui, cx: &mut ViewContext, id: Id) {
    let (page, record) = (cx.study.page(), cx.study.record());
    let shown = ScrollArea::vertical().id_salt(id).min_scrolled_height(1.0).auto_shrink([false, true]).show(ui, |ui| {
        if page.has_conflict {
            let words =
                "The file has changed since you edited this code. Whichever you choose, the other version is kept.";
            question(ui, cx, words, [("Keep mine", Command::KeepMine), ("Use the file's", Command::TakeTheirs)]);
        } else if !record.set_aside.is_empty() {
            let words = "Another version of this code was set aside.";
            question(ui, cx, words, [("Swap it in", Command::RestoreAside), ("Discard it…", Command::DropAside)]);
        }
        for (index, found) in cx.results.problems.iter().enumerate() {
            ui.push_id(index, |ui| problem(ui, cx, found));
        }
        if let Some(orphan) = cx.study.orphan_draft() {
            let words = format!("You edited the step “{}”, which this lesson no longer has.", orphan.title);
            question(
                ui,
                cx,
                &words,
                [("Bring the code here", Command::TakeOrphan), ("Discard the code…", Command::DropOrphan)],
            );
        }
    });
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, 0.0), shown.content_size.y))
        != shown.content_size.y
    {
        ui.ctx().request_discard("the problems changed height");
    }
}

fn question(ui: &mut Ui, cx: &mut ViewContext, words: &str, answers: [(&str, Command); 2]) {
    card(ui, palette(ui).accent, |ui| {
        ui.label(with_code(ui, words, palette(ui).text));
        match ui.horizontal(|ui| answers.map(|(label, command)| ui.button(label).clicked().then_some(command))).inner {
            [_, Some(discard @ (Command::DropAside | Command::DropOrphan))] => {
                cx.view.dialog =
                    Some(Dialog::confirm("Discard the other version for good?", "Discard", Action::Study(discard)));
            }
            chosen => chosen.into_iter().flatten().for_each(|command| cx.send(command)),
        }
    });
}

fn problem(ui: &mut Ui, cx: &mut ViewContext, found @ Problem { diagnostic, text, elsewhere, check }: &Problem) {
    let colors = palette(ui);
    let color = if diagnostic.is_error() { colors.bad } else { colors.warning };
    card(ui, color, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new(found.heading()).font(theme::bold(13.0)).color(color));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some(name) = elsewhere {
                    if ui.button("Go there").clicked() {
                        cx.open_tab(name);
                    }
                } else if let Some(fix) = &diagnostic.fix
                    && ui.button(if fix.text.contains("stock:") { "Bind a picture" } else { "Fix it" }).clicked()
                    && *text == cx.study.page().sketch.text
                {
                    cx.send(Command::Edit(fix.applied_to(text), EditKind::Single));
                }
                let whole = cx.study.page().sketch.whole_text();
                if cx.study.progress().is_blocked(&whole) && ui.button("Try again").clicked() {
                    cx.send(Command::ClearDeviceLosses(whole));
                }
                let is_marked = cx.view.marked_check == *check;
                if check.is_some()
                    && toggle(ui, is_marked, "Show the pixels", "Hatch the pixels where it happens").clicked()
                {
                    (cx.view.marked_check, cx.view.selected) = (check.filter(|_| !is_marked), None);
                }
            });
        });
        ui.label(with_code(ui, &sentence(&diagnostic.message), colors.text));
        for hint in &diagnostic.hints {
            ui.label(with_code(ui, &sentence(hint), colors.weak));
        }
    });
}
