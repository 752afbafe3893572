//! A lesson or a shader on the course page: a picture, its name and, for a lesson, its summary and the progress in it.

use egui::{
    Align2, Color32, FontId, Rect, Response, Sense, Stroke, StrokeKind, TextFormat, Ui, WidgetInfo, pos2, vec2,
};

use super::tally::Tally;
use crate::{
    engine::Sketch,
    study::CourseItem,
    ui::{
        state::wording,
        views::{context::ViewContext, prose::plain_job, thumbnail::ThumbnailView},
        widgets::theme::{self, palette},
    },
};

pub const LESSON_WORDS: f32 = 112.0;
pub const SHADER_WORDS: f32 = 38.0;

pub struct Card<'a> {
    pub item: &'a CourseItem,
    /// Its name for screen readers. `title` is what is drawn.
    pub name: &'a str,
    pub title: String,
    pub words_height: f32,
    pub is_current: bool,
}

impl Card<'_> {
    pub fn show(&self, ui: &Ui, cx: &mut ViewContext, rect: Rect) -> Response {
        let response =
            ui.interact(rect, ui.scope_id().with((&self.item.key, self.words_height as u32)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, self.name));
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if ui.is_rect_visible(rect) {
            self.paint(ui, cx, rect, response.hovered() || response.has_focus() || self.is_current);
        }
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }

    fn paint(&self, ui: &Ui, cx: &mut ViewContext, rect: Rect, is_lit: bool) {
        let (item, colors, paint) = (self.item, palette(ui), ui.painter());
        let outline = if is_lit { Stroke::new(1.5, colors.accent) } else { Stroke::new(1.0, colors.line) };
        paint.rect(rect, theme::RADIUS, colors.surface, outline, StrokeKind::Outside);
        let (frame, words) = rect.split_top_bottom_at_y(rect.bottom() - self.words_height);
        let (words, has_summary) = (words.shrink2(vec2(12.0, 10.0)), self.words_height == LESSON_WORDS);
        let write = |text: &str, font: FontId, color: Color32, rows: usize, top: f32| {
            let mut job = plain_job(
                ui,
                text,
                TextFormat::simple(font, color),
                words.width() - if has_summary { 0.0 } else { 22.0 },
            );
            (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
            paint.galley(words.min + vec2(0.0, top), paint.layout_job(job), color);
        };
        write(&self.title, theme::bold(14.0), colors.strong, 1, 0.0);
        let problem = item.problems.first().map(wording::with_location);
        let Some((lesson, last)) =
            item.opened.as_ref().and_then(|opened| Some((&opened.lesson, opened.lesson.steps.last()?)))
        else {
            if let Some(problem) = problem {
                paint.text(
                    frame.center(),
                    Align2::CENTER_CENTER,
                    "This lesson has errors",
                    theme::bold(14.0),
                    colors.bad,
                );
                has_summary.then(|| write(&problem, FontId::proportional(12.0), colors.text, 4, 22.0));
            }
            return;
        };
        if has_summary {
            let color = if problem.is_some() { colors.bad } else { colors.weak };
            write(problem.as_ref().unwrap_or(&lesson.summary), FontId::proportional(12.0), color, 3, 21.0);
            let tally = Tally::of(cx.study, std::slice::from_ref(item));
            write(&tally.words(), FontId::proportional(12.0), colors.text, 1, words.height() - 22.0);
            let bar = Rect::from_min_max(pos2(words.left(), words.bottom() - 3.0), words.max);
            paint.rect_filled(bar, 2, colors.control);
            paint.rect_filled(
                bar.with_max_x(bar.left() + bar.width() * tally.seen as f32 / tally.steps as f32),
                2,
                colors.accent,
            );
        }
        let corners = egui::CornerRadius { nw: theme::RADIUS, ne: theme::RADIUS, sw: 0, se: 0 };
        let is_current = |known: &Sketch| known.text_of(crate::project::IMAGE).is_none_or(|text| *text == last.code);
        let still = ThumbnailView { key: &format!("{} {has_summary}", item.key), aspect: lesson.aspect, corners };
        still.paint(ui, cx, frame, is_current, || Sketch::of_step(lesson, last, &Default::default()));
    }
}
