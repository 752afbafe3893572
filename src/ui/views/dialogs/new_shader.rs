//! The dialog that starts a sketch, from the step in view or from one of the starters.

use egui::{Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::parts::{DialogButtons, heading};
use crate::{
    engine::Sketch,
    publish::piece::files::{PieceFiles, STARTERS},
    ui::{
        state::{Dialog, HostRequest, NewShader, Notice, SketchbookRequest, wording},
        views::{context::ViewContext, thumbnail::ThumbnailView},
        widgets::theme::{self, palette},
    },
};

const GAP: f32 = 12.0;
const LEAST_WIDTH: f32 = 140.0;
const WORDS_HEIGHT: f32 = 62.0;

impl Dialog {
    pub fn new_shader(cx: &ViewContext) -> Self {
        Self::NewShader(NewShader { offers_own: !cx.view.shows_course && !cx.study.page().is_predicting() })
    }
}

impl NewShader {
    pub(super) fn show(&self, ui: &mut Ui, cx: &mut ViewContext) -> DialogButtons {
        heading(ui, "A new shader");
        ui.weak("It goes into your sketchbook, and is saved as you type.");
        let height = ui.ctx().content_rect().height() - 190.0;
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        DialogButtons { is_done: area.show(ui, |ui| self.tiles(ui, cx)).inner, ..DialogButtons::default() }
    }

    /// Returns whether one was chosen.
    fn tiles(&self, ui: &mut Ui, cx: &mut ViewContext) -> bool {
        let (study, count) = (cx.study, STARTERS.len() + usize::from(self.offers_own));
        let columns = ((ui.available_width() + GAP) / (LEAST_WIDTH + GAP)).max(1.0) as usize;
        let width = ((ui.available_width() - 4.0 + GAP) / columns as f32 - GAP).floor();
        let size = vec2(width, (width * 0.6).round() + WORDS_HEIGHT);
        let (_, all) =
            ui.allocate_space(vec2(ui.available_width(), count.div_ceil(columns) as f32 * (size.y + GAP) - 8.0));
        let place = |index: usize| {
            Rect::from_min_size(
                all.min
                    + vec2(2.0, 2.0)
                    + vec2((index % columns) as f32, (index / columns) as f32) * (size + vec2(GAP, GAP)),
                size,
            )
        };
        let mut chosen = None;
        for (index, starter) in STARTERS.into_iter().enumerate() {
            let (title, summary) = starter.title_and_summary();
            if tile(ui, cx, place(index), title, summary, |_| true, || starter.files().sketch()) {
                chosen = Some((if index == 0 { "Sketch" } else { title }.to_owned(), Ok(starter.files())));
            }
        }
        let (own, title) = (&*study.page().sketch, if study.lesson().is_bare { "A copy of this" } else { "This step" });
        if self.offers_own
            && tile(
                ui,
                cx,
                place(count - 1),
                title,
                "with your edits and sliders.",
                |known| known == own,
                || own.clone(),
            )
        {
            chosen = Some((study.step().title.clone(), PieceFiles::of(own, &study.lesson().params)));
        }
        let Some((title, files)) = chosen else { return false };
        match files {
            Ok(files) => cx.ask_host(HostRequest::Sketchbook(SketchbookRequest::Create { title, files })),
            Err(problem) => cx.view.notices.add(Notice::Failed(problem.into())),
        }
        true
    }
}

fn tile(
    ui: &Ui,
    cx: &mut ViewContext,
    rect: Rect,
    title: &str,
    summary: &str,
    is_current: impl Fn(&Sketch) -> bool,
    make: impl FnOnce() -> Sketch,
) -> bool {
    let (colors, response) = (palette(ui), ui.interact(rect, ui.scope_id().with(title), Sense::click()));
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Start from {title}")));
    if ui
        .memory(|memory| memory.focused())
        .and_then(|id| ui.ctx().read_response(id))
        .is_none_or(|focused| focused.layer_id != ui.layer_id())
    {
        response.request_focus();
    }
    let outline = if response.hovered() || response.has_focus() {
        Stroke::new(2.0, colors.accent)
    } else {
        Stroke::new(1.0, colors.line)
    };
    ui.painter().rect(rect, theme::RADIUS, colors.surface, outline, StrokeKind::Outside);
    let (frame, words) = rect.split_top_bottom_at_y(rect.bottom() - WORDS_HEIGHT);
    let corners = egui::CornerRadius { nw: theme::RADIUS, ne: theme::RADIUS, sw: 0, se: 0 };
    ThumbnailView { key: &format!("starter/{title}"), aspect: None, corners }.paint(ui, cx, frame, is_current, make);
    ui.painter().text(words.min + vec2(8.0, 6.0), egui::Align2::LEFT_TOP, title, theme::bold(13.0), colors.strong);
    let mut job = egui::text::LayoutJob::simple(
        wording::sentence(summary),
        egui::FontId::proportional(11.5),
        colors.weak,
        words.width() - 16.0,
    );
    job.wrap.max_rows = 2;
    ui.painter().galley(words.min + vec2(8.0, 25.0), ui.painter().layout_job(job), colors.weak);
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
