//! The course page: each lesson with a picture of its last step, its summary and the learner's progress.

use egui::{
    Align, Align2, Color32, FontId, Layout, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};

use super::{
    form::Form,
    state::{Action, Cx},
    theme::{self, palette},
    widgets,
    work::{Gallery, Thumbnail},
};
use crate::{
    publish::COURSE_TITLE,
    study::{Book, Command, Study},
};

const CARD_WIDTH: f32 = 230.0;
const GAP: f32 = 16.0;
const MARGIN: f32 = 28.0;
const WORDS_HEIGHT: f32 = 112.0;

#[derive(Default)]
struct Tally {
    seen: usize,
    steps: usize,
    solved: usize,
    exercises: usize,
}

impl Tally {
    fn of(study: &Study, books: &[Book]) -> Self {
        let mut tally = Self::default();
        for (book, opened) in books.iter().filter_map(|book| Some((book, book.opened.as_ref()?))) {
            for step in &opened.lesson.steps {
                let (record, is_exercise) = (study.progress().step(&book.key, &step.id), step.exercise.is_some());
                tally.steps += 1;
                tally.seen += usize::from(record.seen);
                tally.exercises += usize::from(is_exercise);
                tally.solved += usize::from(is_exercise && record.solved);
            }
        }
        tally
    }

    fn words(&self) -> String {
        let solved = if self.exercises == 0 {
            String::new()
        } else {
            format!(" · {} of {} solved", self.solved, self.exercises)
        };
        let done = if (self.seen, self.solved) == (self.steps, self.exercises) { "✓ " } else { "" };
        format!("{done}{} of {} steps{solved}", self.seen, self.steps)
    }
}

fn heading(ui: &mut Ui, cx: &Cx) {
    let (study, hosting) = (cx.study, &cx.view.hosting);
    let title = hosting.title.as_deref().filter(|_| study.course_key() == hosting.home).unwrap_or(COURSE_TITLE);
    let size = if cx.view.form == Form::Wide { 24.0 } else { 20.0 };
    ui.vertical(|ui| {
        ui.label(RichText::new(title).font(theme::bold(size)).color(palette(ui).strong));
        ui.weak(Tally::of(study, study.shelf()).words());
    });
}

fn ways_on(ui: &mut Ui, cx: &mut Cx) {
    let (study, hosting) = (cx.study, &cx.view.hosting);
    let button = |ui: &mut Ui, words: &str| ui.add(egui::Button::new(words).min_size(vec2(0.0, 34.0))).clicked();
    let back = if hosting.is_browser { "Back to the course" } else { "Back to the built-in course" };
    let (is_home, is_browser) = (study.course_key() == hosting.home, hosting.is_browser);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let go = if is_browser && Tally::of(study, study.shelf()).seen <= 1 { "Start" } else { "Continue" };
        cx.view.shows_course &= !ui.add(widgets::primary(ui, go).min_size(vec2(110.0, 34.0))).clicked();
        if !is_home && button(ui, back) {
            cx.actions.push(Action::Open(Default::default()));
        }
        if is_home && is_browser && button(ui, "Article") {
            cx.actions.push(Action::ReadArticle);
        }
        let place = format!("{}: {}", study.lesson().title, study.step().title);
        ui.add(egui::Label::new(RichText::new(place).weak()).truncate());
    });
}

/// Returns the thumbnails that are in view.
pub fn show(ui: &mut Ui, cx: &mut Cx, gallery: &Gallery) -> Vec<Thumbnail> {
    let is_wide = cx.view.form == Form::Wide;
    let margin = if is_wide { MARGIN } else { 14.0 };
    let area = ui.max_rect().shrink2(vec2(margin, 0.0)).with_min_y(ui.max_rect().top() + 20.0);
    let (ui, study) = (&mut ui.new_child(UiBuilder::new().max_rect(area)), cx.study);
    if is_wide {
        ui.horizontal(|ui| {
            heading(ui, cx);
            ways_on(ui, cx);
        });
    } else {
        heading(ui, cx);
        ui.horizontal(|ui| ways_on(ui, cx));
    }
    ui.add_space(10.0);
    if !cx.view.notices.is_empty() {
        cx.view.notices.show(ui);
        ui.add_space(6.0);
    }
    let columns = ((area.width() + GAP) / (CARD_WIDTH + GAP)).max(1.0) as usize;
    let width = ((area.width() - 14.0 + GAP) / columns as f32 - GAP).max(40.0).floor();
    let size = vec2(width, (width * 9.0 / 16.0).round() + WORDS_HEIGHT);
    let mut thumbnails = Vec::new();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let rows = study.shelf().len().div_ceil(columns) as f32;
        let (_, all) = ui.allocate_space(vec2(ui.available_width(), rows * (size.y + GAP)));
        for index in 0..study.shelf().len() {
            let corner = vec2((index % columns) as f32, (index / columns) as f32) * (size + egui::Vec2::splat(GAP));
            thumbnails.extend(card(
                ui,
                cx,
                gallery,
                index,
                Rect::from_min_size(all.min + corner + vec2(2.0, 2.0), size),
            ));
        }
    });
    thumbnails
}

fn card(ui: &Ui, cx: &mut Cx, gallery: &Gallery, index: usize, rect: Rect) -> Option<Thumbnail> {
    let (book, colors) = (&cx.study.shelf()[index], palette(ui));
    let response =
        ui.interact(rect, ui.scope_id().with(index), Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, book.title()));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if response.clicked() && book.opened.is_some() {
        cx.send(Command::OpenLesson(index));
        cx.view.shows_course = false;
    }
    if !ui.is_rect_visible(rect) {
        return None;
    }
    let is_lit = response.hovered() || response.has_focus() || index == cx.study.place().lesson;
    let outline = if is_lit { Stroke::new(1.5, colors.accent) } else { Stroke::new(1.0, colors.line) };
    let paint = ui.painter();
    paint.rect(rect, theme::RADIUS, colors.surface, outline, StrokeKind::Outside);
    let (frame, words) = rect.split_top_bottom_at_y(rect.bottom() - WORDS_HEIGHT);
    let words = words.shrink2(vec2(12.0, 10.0));
    let write = |text: String, font: FontId, color: Color32, rows: usize, top: f32| {
        let mut job = egui::text::LayoutJob::simple(text, font, color, words.width());
        (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
        paint.galley(words.min + vec2(0.0, top), paint.layout_job(job), color);
    };
    write(format!("{}. {}", index + 1, book.title()), theme::bold(14.0), colors.strong, 1, 0.0);
    let Some(opened) = &book.opened else {
        if let Some(problem) = book.problems.first() {
            paint.text(frame.center(), Align2::CENTER_CENTER, "This lesson has errors", theme::bold(14.0), colors.bad);
            write(widgets::placed(problem), FontId::proportional(12.0), colors.text, 4, 22.0);
        }
        return None;
    };
    let (words_below, color) = match book.problems.first() {
        Some(problem) => (widgets::placed(problem), colors.bad),
        None => (opened.lesson.summary.clone(), colors.weak),
    };
    write(words_below, FontId::proportional(12.0), color, 3, 21.0);
    let tally = Tally::of(cx.study, std::slice::from_ref(book));
    write(tally.words(), FontId::proportional(12.0), colors.text, 1, words.height() - 22.0);
    let bar = Rect::from_min_max(pos2(words.left(), words.bottom() - 3.0), words.max);
    paint.rect_filled(bar, 2, colors.control);
    paint.rect_filled(
        bar.with_max_x(bar.left() + bar.width() * tally.seen as f32 / tally.steps as f32),
        2,
        colors.accent,
    );

    // A lesson with a fixed aspect fills the frame, and its overhang is cut off.
    let shown = opened
        .lesson
        .aspect
        .map_or(frame.size(), |aspect| vec2(aspect, 1.0) * (frame.width() / aspect).max(frame.height()));
    let size = [0, 1].map(|axis| ((shown[axis] * ui.pixels_per_point()).round() as u32).clamp(1, 2048));
    let old = gallery.thumbnails.get(&book.key).cloned();
    if let Some(texture) = old.as_ref().and_then(|old| old.1.as_ref()) {
        let part = Rect::from_center_size(pos2(0.5, 0.5), frame.size() / shown);
        let radius = egui::CornerRadius { nw: theme::RADIUS, ne: theme::RADIUS, sw: 0, se: 0 };
        paint.add(egui::epaint::RectShape::filled(frame, radius, Color32::WHITE).with_texture(texture.id(), part));
    }
    let last = opened.lesson.steps.last()?;
    let known = old.map(|old| old.0.sketch).filter(|sketch| sketch.text == last.code);
    let sketch =
        known.unwrap_or_else(|| crate::engine::Sketch::of_step(&opened.lesson, last, &Default::default()).into());
    Some(Thumbnail { lesson: book.key.clone(), sketch, size })
}
