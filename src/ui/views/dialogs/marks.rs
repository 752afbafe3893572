//! A class's marks: learners by exercises, and the code, picture and verdict of the cell that is chosen.

use egui::{Align2, Color32, FontId, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::parts::{DialogButtons, heading};
use crate::{
    class::{Mark, MarkCell},
    glsl::highlight::TokenClass,
    ui::{
        state::{Action, ExportKind, MarksDialog, wording},
        views::{code, prose},
        widgets::{
            self,
            theme::{Palette, palette},
        },
    },
};

const CELL: f32 = 20.0;
const NAMES: f32 = 170.0;

/// A mark's symbol and colour. The symbol is enough to tell marks apart.
fn look(mark: Mark, colors: &Palette) -> (&'static str, Color32) {
    match mark {
        Mark::Solved => ("✓", colors.good),
        Mark::Shown => ("s", colors.accent),
        Mark::Wrong => ("×", colors.warning),
        Mark::Broken => ("!", colors.bad),
        Mark::Open => ("○", colors.token(TokenClass::Keyword)),
        Mark::Unanswered => ("", colors.weak),
        Mark::Ungraded => ("?", colors.weak),
    }
}

impl MarksDialog {
    pub(super) fn show(&mut self, ui: &mut Ui) -> DialogButtons {
        heading(
            ui,
            &format!("Marks of {} learner{}", self.table.rows.len(), if self.table.rows.len() == 1 { "" } else { "s" }),
        );
        ui.horizontal_wrapped(|ui| {
            for mark in Mark::ALL.into_iter().filter(|mark| self.table.count(*mark) > 0 && *mark != Mark::Unanswered) {
                let (sign, color) = look(mark, palette(ui));
                ui.label(
                    RichText::new(format!("{sign} {}: {}  ", mark.meaning(), self.table.count(mark)))
                        .small()
                        .color(color),
                );
            }
        });
        let height = (ui.ctx().content_rect().height() - 210.0).max(160.0);
        let area = |name: &str, share: f32| {
            ScrollArea::both()
                .id_salt(name)
                .auto_shrink([false, true])
                .max_height(height * share)
                .min_scrolled_height(height * share)
        };
        area("table", 0.5).show(ui, |ui| self.grid(ui));
        area("cell", 0.5).scroll([false, true]).auto_shrink(false).show(ui, |ui| self.detail(ui));
        let save = Action::AskWhereToSave;
        DialogButtons {
            buttons: vec![
                ("Save the page…", save(ExportKind::MarksPage)),
                ("Save the CSV…", save(ExportKind::MarksCsv)),
            ],
            ..DialogButtons::default()
        }
    }

    fn grid(&mut self, ui: &mut Ui) {
        let (table, colors) = (self.table.clone(), palette(ui));
        let (_, all) =
            ui.allocate_space(vec2(NAMES + self.columns.len() as f32 * CELL, table.rows.len() as f32 * CELL));
        for (index, row) in table.rows.iter().enumerate() {
            let name = Rect::from_min_size(all.min + vec2(0.0, index as f32 * CELL), vec2(NAMES - 6.0, CELL));
            if !ui.clip_rect().y_range().intersects(name.y_range()) {
                continue;
            }
            let color = if row.notes.is_empty() { colors.text } else { colors.warning };
            let words = prose::plain_job(
                ui,
                &row.name,
                egui::TextFormat::simple(FontId::proportional(13.0), color),
                f32::INFINITY,
            );
            ui.painter().with_clip_rect(name.intersect(ui.clip_rect())).galley(
                name.min + vec2(0.0, 2.0),
                ui.painter().layout_job(words),
                color,
            );
            widgets::describe(ui, name, ("name", index), &row.name);
            for (nth, column) in self.columns.clone().into_iter().enumerate() {
                let rect =
                    Rect::from_min_size(name.min + vec2(NAMES + nth as f32 * CELL, 0.0), vec2(CELL, CELL)).shrink(1.0);
                let (mark, exercise) = (row.cells[column].mark, &table.columns[column]);
                let ((sign, color), response) =
                    (look(mark, colors), ui.interact(rect, ui.scope_id().with((index, column)), Sense::click()));
                response.widget_info(|| {
                    WidgetInfo::labeled(
                        egui::Role::Button,
                        true,
                        format!("{}, {}: {}", row.name, exercise.name(), mark.meaning()),
                    )
                });
                let is_lit = self.chosen == Some((index, column)) || response.hovered() || response.has_focus();
                ui.painter().rect_filled(
                    rect,
                    3,
                    colors.surface.lerp_to_gamma(color, if is_lit { 0.55 } else { 0.18 }),
                );
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    sign,
                    FontId::proportional(12.0),
                    if is_lit { colors.strong } else { color },
                );
                if response
                    .on_hover_ui(|ui| drop(ui.label(format!("{}: {}", exercise.lesson_title, exercise.title))))
                    .clicked()
                {
                    self.choose(ui, index, column);
                }
            }
        }
    }

    fn choose(&mut self, ui: &Ui, row: usize, column: usize) {
        let MarkCell { picture, goal, .. } = self.table.rows[row].cells[column];
        let texture = |index: usize| {
            let picture = self.table.pictures[index].picture()?;
            let image =
                egui::ColorImage::from_rgb(picture.size.map(|side| side as usize), picture.pixels.as_flattened());
            Some(ui.ctx().load_texture("answer", image, egui::TextureOptions::LINEAR))
        };
        (self.pictures, self.chosen) =
            (picture.into_iter().chain(goal).filter_map(texture).collect(), Some((row, column)));
    }

    fn detail(&self, ui: &mut Ui) {
        let colors = palette(ui);
        let notes = |ui: &mut Ui, row: &crate::class::LearnerRow| {
            row.notes.iter().for_each(|note| {
                drop(ui.label(widgets::with_code(ui, &format!("{}: {note}", row.name), colors.warning)))
            });
        };
        let Some((row, column)) = self.chosen else {
            ui.weak("Click a mark for its code, picture and verdict. The saved page also groups the wrong answers by their picture.");
            return self.table.rows.iter().for_each(|row| notes(ui, row));
        };
        let (row, exercise) = (&self.table.rows[row], &self.table.columns[column]);
        let cell = &row.cells[column];
        let title = format!("{} · {} · {} · hints seen: {}", row.name, exercise.title, cell.mark.meaning(), cell.hints);
        ui.label(RichText::new(title).color(colors.strong));
        let place = cell.place.as_ref().map_or(String::new(), |place| format!(" ({place})"));
        ui.label(widgets::with_code(ui, &(wording::sentence(&cell.message) + &place), colors.text));
        notes(ui, row);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                for (picture, name) in self.pictures.iter().zip(["The answer", "The goal"]) {
                    ui.add(
                        egui::Image::new((
                            picture.id(),
                            picture.resolution_vec2() * (160.0 / picture.resolution_vec2().x),
                        ))
                        .alt_text(name),
                    )
                    .on_hover_text(name);
                }
            });
            ui.vertical(|ui| {
                cell.code.values().for_each(|text| {
                    drop(ui.label(code::highlighted(ui, text, &FontId::monospace(12.0), ui.available_width())))
                })
            });
        });
    }
}
