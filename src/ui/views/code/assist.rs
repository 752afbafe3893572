//! Help while typing: the list of completions under the caret, and the signature of the open call above it.

use egui::{Align2, FontId, Rect, Sense, TextFormat, Ui, WidgetInfo, text::LayoutJob, vec2};

use super::{
    buffer::Buffer,
    help::{self, sources},
    layout::popup,
};
use crate::{
    editing::{Selection, completion::Completion, help::Signature},
    ui::{
        views::context::ViewContext,
        widgets::{self, theme::palette},
    },
};

const ROWS: usize = 7;
const ROW_HEIGHT: f32 = 20.0;
const WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct Assist {
    pub is_completing: bool,
    pub shows_signature: bool,
    /// The text and the caret that `completion` and `signature` are cached for.
    known_for: Option<(String, usize)>,
    completion: Completion,
    signature: Option<Signature>,
    chosen: usize,
    first_row: usize,
}

impl Assist {
    pub fn has_popup(&self) -> bool {
        self.is_completing || self.shows_signature
    }

    pub fn dismiss(&mut self) {
        (self.is_completing, self.shows_signature) = (false, false);
    }

    pub fn complete(&mut self) {
        (self.is_completing, self.known_for) = (true, None);
    }

    pub fn typed(&mut self, letter: char) {
        self.is_completing = letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.');
        self.shows_signature |= matches!(letter, '(' | ',');
    }

    pub fn update(&mut self, cx: &ViewContext, text: &str, caret: usize) {
        if self.has_popup() && self.known_for.as_ref().is_none_or(|known| (&*known.0, known.1) != (text, caret)) {
            let found = sources(cx.study.page(), text);
            self.completion = if self.is_completing { found.complete(caret) } else { Completion::default() };
            self.signature = found.signature(caret);
            (self.known_for, self.chosen, self.first_row) = (Some((text.into(), caret)), 0, 0);
        }
        self.is_completing &= !self.completion.suggestions.is_empty();
        self.shows_signature &= self.signature.is_some();
    }

    /// The chosen completion, unless it has been typed in full: Enter after a whole word starts a new line.
    pub fn choice_that_adds(&mut self, cx: &ViewContext, buffer: &Buffer) -> Option<usize> {
        self.update(cx, &buffer.text, buffer.selection[1]);
        let chosen = self.completion.suggestions.get(self.chosen).filter(|_| self.is_completing)?;
        (chosen.is_from_library || chosen.name != buffer.text[self.completion.typed.clone()]).then_some(self.chosen)
    }

    pub fn choose(&mut self, cx: &ViewContext, buffer: &Buffer, rows: isize) {
        self.update(cx, &buffer.text, buffer.selection[1]);
        self.chosen =
            (self.chosen as isize + rows).rem_euclid(self.completion.suggestions.len().max(1) as isize) as usize;
        self.first_row = self.first_row.clamp((self.chosen + 1).saturating_sub(ROWS), self.chosen);
    }

    pub fn accept(&mut self, cx: &ViewContext, buffer: &Buffer, index: usize) -> Option<(String, Selection)> {
        self.update(cx, &buffer.text, buffer.selection[1]);
        let is_offered = std::mem::take(&mut self.is_completing) && index < self.completion.suggestions.len();
        is_offered.then(|| self.completion.accept(&buffer.text, index))
    }

    /// `word` is where the typed word starts. Returns the completion that was clicked, and whether the pointer is on the list.
    pub fn show(&mut self, ui: &Ui, word: Rect) -> (Option<usize>, bool) {
        let screen = ui.ctx().content_rect();
        let is_low = word.bottom() + ROWS as f32 * ROW_HEIGHT + 90.0 > screen.bottom();
        if let Some(signature) =
            self.signature.as_ref().filter(|_| self.shows_signature && !(is_low && self.is_completing))
        {
            popup(ui, "signature", word.left_top() - vec2(24.0, 3.0), Align2::LEFT_BOTTOM, |ui| {
                show_signature(ui, signature)
            });
        }
        if !self.is_completing {
            return (None, false);
        }
        let (at, pivot) =
            if is_low { (word.left_top(), Align2::LEFT_BOTTOM) } else { (word.left_bottom(), Align2::LEFT_TOP) };
        let shown = popup(ui, "completions", at - vec2(12.0, 0.0), pivot, |ui| self.list(ui));
        (shown.inner, shown.response.contains_pointer())
    }

    pub fn word_start(&self) -> Option<usize> {
        self.is_completing.then_some(self.completion.typed.start)
    }

    fn list(&mut self, ui: &mut Ui) -> Option<usize> {
        let (colors, suggestions, mut clicked) = (palette(ui), &self.completion.suggestions, None);
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 30.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        if ui.rect_contains_pointer(ui.max_rect()) {
            let rows = -ui.input(|input| input.smooth_scroll_delta.y / 8.0).round() as isize;
            self.first_row =
                self.first_row.saturating_add_signed(rows.signum()).min(suggestions.len().saturating_sub(ROWS));
        }
        for (index, suggestion) in suggestions.iter().enumerate().skip(self.first_row).take(ROWS) {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
            response.widget_info(|| {
                WidgetInfo::selected(
                    egui::Role::Button,
                    true,
                    index == self.chosen,
                    format!("Complete {}", suggestion.name),
                )
            });
            if index == self.chosen || response.hovered() {
                let fill = if index == self.chosen { ui.visuals().selection.bg_fill } else { colors.control };
                ui.painter().rect_filled(rect, 4, fill);
            }
            let inner = rect.shrink2(vec2(5.0, 0.0));
            ui.painter().text(
                inner.left_center(),
                Align2::LEFT_CENTER,
                &suggestion.name,
                FontId::monospace(13.0),
                colors.strong,
            );
            let kind = suggestion.description.heading.split_once(' ').map_or("", |(ty, _)| ty);
            let kind = if suggestion.is_from_library { &format!("library · {kind}") } else { kind };
            ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, kind, FontId::monospace(11.5), colors.weak);
            clicked = clicked.or(response.clicked().then_some(index));
        }
        let chosen = &suggestions.get(self.chosen)?.description;
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.separator();
        help::describe(ui, chosen);
        clicked
    }
}

fn show_signature(ui: &mut Ui, Signature { description, argument }: &Signature) {
    let (colors, heading, mut job) = (palette(ui), &description.heading, LayoutJob::default());
    ui.set_max_width(420.0_f32.min(ui.ctx().content_rect().width() - 30.0));
    ui.spacing_mut().item_spacing.y = 3.0;
    let (plain, argument) =
        (TextFormat::simple(FontId::monospace(12.5), colors.text), argument.clone().unwrap_or(0..0));
    let marked = TextFormat { color: colors.accent, underline: (1.5, colors.accent).into(), ..plain.clone() };
    for (part, format) in [
        (&heading[..argument.start], plain.clone()),
        (&heading[argument.clone()], marked),
        (&heading[argument.end..], plain),
    ] {
        job.append(part, 0.0, format);
    }
    widgets::read_as(&ui.label(job), &format!("{heading}, at {}", &heading[argument]));
    ui.label(widgets::with_code(ui, &description.sentence, colors.weak));
}
