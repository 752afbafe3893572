//! One paragraph as one label, so that it wraps and can be selected as a whole. Formulas are painted into gaps in it.

use egui::{
    Align, Color32, FontId, Label, Rect, Stroke, TextFormat, Ui, pos2,
    text::{LayoutJob, LayoutSection},
};

use super::{bidi, blocks::TextRun, formula::formula};
use crate::ui::{
    state::IllustrationTexture,
    views::context::ViewContext,
    widgets::{
        self,
        theme::{self, Palette, palette},
    },
};

/// Two of these, invisibly small and set wide apart, reserve a formula's width in the text and mark its position.
const GAP_MARK: char = '¤';
const LINE_HEIGHT: f32 = 1.45;

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f32,
    pub is_right_to_left: bool,
}

fn format(run: &TextRun, size: f32, colors: &Palette) -> TextFormat {
    let is_code = run.is_code || run.formula.is_some();
    let color = match run {
        TextRun { link: Some(_), .. } => colors.accent,
        _ if run.is_bold || is_code => colors.strong,
        _ => colors.text,
    };
    let line = |is_on: bool| if is_on { Stroke::new(1.0, color) } else { Stroke::NONE };
    TextFormat {
        font_id: match run.is_bold {
            _ if is_code => FontId::monospace((size * 0.92 * 2.0).round() / 2.0),
            true => theme::bold(size),
            false => FontId::proportional(size),
        },
        color,
        italics: run.is_italic,
        underline: line(run.link.is_some()),
        strikethrough: line(run.is_struck),
        line_height: Some((size * LINE_HEIGHT).round()),
        valign: Align::Center,
        background: if run.is_code { colors.control } else { Color32::TRANSPARENT },
        background_corner_radius: 3.into(),
        ..TextFormat::default()
    }
}

fn gap(drawn: &IllustrationTexture, size: f32) -> TextFormat {
    // The text's baseline lies about a third of its size below the middle of the row.
    let reach = (drawn.baseline - size * 0.2).max(drawn.natural.y - drawn.baseline + size * 0.2);
    TextFormat {
        line_height: Some((2.0 * reach).max(size * LINE_HEIGHT).round()),
        ..TextFormat::simple(FontId::proportional(1.0), Color32::TRANSPARENT)
    }
}

/// Each run is a section of its own, so that none is shaped together with its neighbour.
fn push(job: &mut LayoutJob, text: &str, format: TextFormat) {
    let start = job.text.len();
    job.text += text;
    job.sections.push(LayoutSection::new(start.into()..job.text.len().into(), format));
}

fn width_of(ui: &Ui, text: &str, format: TextFormat) -> f32 {
    let job = LayoutJob {
        keep_trailing_whitespace: true,
        round_output_to_gui: false,
        ..LayoutJob::simple_format(text.into(), format)
    };
    ui.painter().layout_job(job).size().x
}

/// Lays out plain text in one format, left to right or right to left.
pub fn plain_job(ui: &Ui, text: &str, format: TextFormat, width: f32) -> LayoutJob {
    let (mut job, mut runs) = (LayoutJob::default(), vec![TextRun { text: text.into(), ..TextRun::default() }]);
    job.wrap.max_width = width;
    if bidi::is_needed(text) {
        let measure = |run: &TextRun| width_of(ui, &run.text, format.clone());
        runs = bidi::reorder(&runs, bidi::starts_right_to_left(text), width - 4.0, measure);
    }
    runs.iter().for_each(|run| push(&mut job, &run.text, format.clone()));
    job
}

/// The words of one row from left to right, for tests of their order.
pub fn in_visual_order(text: &str) -> Vec<String> {
    let runs = [TextRun { text: text.into(), ..TextRun::default() }];
    bidi::reorder(&runs, bidi::starts_right_to_left(text), f32::MAX, |_| 0.0).into_iter().map(|run| run.text).collect()
}

/// Returns the paragraph's rectangle.
pub fn show(ui: &mut Ui, cx: &mut ViewContext, runs: &[TextRun], style: TextStyle, width: f32) -> Rect {
    let (colors, words) = (palette(ui), String::from_iter(runs.iter().map(|run| &*run.text)));
    let typeset =
        |run: &TextRun| Some((run.formula.clone()?, formula(ui, cx, run.formula.as_ref()?, style.size, width - 4.0)?));
    let formulas = std::collections::HashMap::<_, _>::from_iter(runs.iter().filter_map(typeset));
    let drawn = |run: &TextRun| formulas.get(run.formula.as_ref()?);
    let measure = |run: &TextRun| {
        drawn(run).map_or_else(|| width_of(ui, &run.text, format(run, style.size, colors)), |drawn| drawn.natural.x)
    };
    let is_reordered = style.is_right_to_left || bidi::is_needed(&words);
    let runs = if is_reordered { &bidi::reorder(runs, style.is_right_to_left, width - 6.0, measure) } else { runs };

    let mut job =
        LayoutJob { halign: if style.is_right_to_left { Align::Max } else { Align::Min }, ..LayoutJob::default() };
    job.wrap.max_width = width;
    let mut links = Vec::new();
    for run in runs {
        match drawn(run) {
            Some(drawn) => {
                (0..2).for_each(|_| push(&mut job, &GAP_MARK.to_string(), gap(drawn, style.size)));
                job.sections.last_mut().into_iter().for_each(|second| second.leading_space = drawn.natural.x - 1.0);
            }
            None => push(&mut job, &run.text, format(run, style.size, colors)),
        }
        links.resize(job.sections.len(), run.link.as_ref());
    }
    let galley = ui.painter().layout_job(job);
    let has_links = runs.iter().any(|run| run.link.is_some());
    let label = Label::new(galley.clone()).sense(if has_links { egui::Sense::CLICK } else { egui::Sense::hover() });
    let response = match style.is_right_to_left {
        true => {
            ui.allocate_ui_with_layout([width, 0.0].into(), egui::Layout::top_down(Align::Max), |ui| ui.add(label))
                .inner
        }
        false => ui.add(label),
    };
    widgets::read_as(&response, &words);
    let origin = if style.is_right_to_left { response.rect.right_top() } else { response.rect.left_top() };

    let is_mark = |glyph: &&egui::epaint::text::Glyph| glyph.chr == GAP_MARK && glyph.font_height < 3.0;
    let marks = galley.rows.iter().flat_map(|row| {
        let text = row.glyphs.iter().filter(|glyph| !is_mark(glyph)).map(|glyph| glyph.pos.y).next();
        let baseline = row.pos.y + text.unwrap_or(row.size.y / 2.0 + style.size * 0.2);
        row.glyphs.iter().filter(is_mark).map(move |glyph| pos2(row.pos.x + glyph.pos.x, baseline))
    });
    for (at, drawn) in marks.step_by(2).zip(runs.iter().filter_map(drawn)) {
        let corner = egui::emath::GuiRounding::round_to_pixels(
            origin + egui::vec2(at.x, at.y - drawn.baseline),
            ui.pixels_per_point(),
        );
        egui::Image::new((drawn.texture.id(), drawn.natural))
            .tint(colors.strong)
            .paint_at(ui, Rect::from_min_size(corner, drawn.natural));
    }
    if let Some(pointer) = response.hover_pos().filter(|_| has_links) {
        let letter = galley.cursor_from_pos(pointer - origin).index.0;
        let byte = galley.text().char_indices().nth(letter).map_or(galley.text().len(), |found| found.0);
        let section = galley.job.sections.iter().position(|section| usize::from(section.byte_range.end) > byte);
        if let Some(link) = section.and_then(|index| links[index])
            && response.clone().on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(link).clicked()
        {
            ui.ctx().open_url(egui::OpenUrl::new_tab(link));
        }
    }
    response.rect
}
