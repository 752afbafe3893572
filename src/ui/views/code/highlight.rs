//! Colours the code by its tokens, and leaves room for a swatch before each colour.

use std::sync::Arc;

use egui::{
    Color32, FontId, Galley, TextFormat, Ui,
    text::{LayoutJob, LayoutSection},
};

use crate::{
    diagnostic::Span,
    glsl::{
        self, Kind, Token,
        highlight::TokenClass,
        literal::{Literal, Scalar},
    },
    ui::widgets::theme::{Palette, palette},
};

/// Lines are coloured in blocks of this many around the view: laying out plain text is several times faster.
const BLOCK: usize = 80;
/// The largest indent of a wrapped row, in characters.
const DEEPEST_WRAP: usize = 16;
/// The code font's character width, as a fraction of its size.
const LETTER_WIDTH: f32 = 0.602;

/// Text of one colour, from `start` up to the next run.
struct ColorRun {
    start: usize,
    color: Color32,
    leading_space: f32,
}

/// What the highlighting depends on, besides the text.
#[derive(PartialEq)]
struct Look {
    is_dark: bool,
    font: FontId,
    block: usize,
}

fn color_of(token: &Token, colors: &Palette) -> Color32 {
    let plain = if token.kind == Kind::Stray { colors.bad } else { colors.text };
    TokenClass::of(token).map_or(plain, |class| colors.token(class))
}

fn format(font: &FontId, color: Color32) -> TextFormat {
    TextFormat {
        line_height: Some(row_height(font)),
        valign: egui::Align::Center,
        ..TextFormat::simple(font.clone(), color)
    }
}

pub fn row_height(font: &FontId) -> f32 {
    (font.size * 1.38).round()
}

/// `colors` are the spans that get room for a swatch; only the bytes in `painted` are coloured.
fn job(text: &str, font: &FontId, palette: &Palette, colors: &[Literal], painted: Span) -> LayoutJob {
    let mut job = LayoutJob { text: text.into(), ..LayoutJob::default() };
    let plain = |start| ColorRun { start, color: palette.text, leading_space: 0.0 };
    let mut runs = vec![plain(0)];
    let mut swatches = colors.iter().map(|color| color.span.start).peekable();
    for token in glsl::tokens(text).skip_while(|token| token.end() <= painted.start) {
        if token.start >= painted.end {
            runs.push(plain(token.start));
            break;
        }
        while swatches.next_if(|&start| start < token.start).is_some() {}
        let space = if swatches.next_if_eq(&token.start).is_some() { font.size + 2.0 } else { 0.0 };
        let color = color_of(&token, palette);
        if space > 0.0 || runs.last().is_some_and(|run| run.color != color) {
            runs.push(ColorRun { start: token.start, color, leading_space: space });
        }
    }
    // Each line starts a new section, which carries the indent of that line's wrapped rows.
    let mut wrap_indent = 0.0;
    for (index, &ColorRun { mut start, color, mut leading_space }) in runs.iter().enumerate() {
        let end = runs.get(index + 1).map_or(text.len(), |next| next.start);
        for part in text[start..end].split_inclusive('\n').chain(text.is_empty().then_some("")) {
            if start == 0 || text.as_bytes()[start - 1] == b'\n' {
                let spaces = text[start..]
                    .bytes()
                    .map_while(|byte| [(b' ', 1), (b'\t', 4)].iter().find(|own| own.0 == byte).map(|own| own.1));
                wrap_indent = (spaces.sum::<usize>().min(DEEPEST_WRAP) + 4) as f32 * font.size * LETTER_WIDTH;
            }
            let byte_range = start.into()..(start + part.len()).into();
            job.sections.push(LayoutSection { leading_space, wrap_indent, byte_range, format: format(font, color) });
            (start, leading_space) = (start + part.len(), 0.0);
        }
    }
    job
}

/// Some code by itself, such as a removed line.
pub fn highlighted(ui: &Ui, text: &str, font: &FontId, width: f32) -> Arc<Galley> {
    let mut job = job(text, font, palette(ui), &[], 0..text.len());
    job.wrap.max_width = width;
    ui.painter().layout_job(job)
}

/// The highlighted text, its line starts and its colour literals, cached until the text changes.
#[derive(Default)]
pub struct Styled {
    job: LayoutJob,
    look: Option<Look>,
    starts: Vec<usize>,
    /// The vectors that can be colours: three or four numbers from 0 to 1.
    pub colors: Vec<Literal>,
    /// The line at the top of the view.
    pub top_line: std::cell::Cell<usize>,
}

impl Styled {
    pub fn update(&mut self, ui: &Ui, text: &str, font: &FontId) {
        let block = self.top_line.get() / BLOCK;
        let look = Some(Look { is_dark: ui.visuals().dark_mode, font: font.clone(), block });
        if self.job.text == text && self.look == look {
            return;
        }
        self.starts = [0].into_iter().chain(text.match_indices('\n').map(|found| found.0 + 1)).collect();
        let tokens = glsl::code_tokens(text);
        let vectors = (0..tokens.len())
            .filter(|&at| matches!(tokens[at].text, "vec3" | "vec4"))
            .filter_map(|at| Literal::read(&tokens, at));
        let is_color = |found: &Literal| {
            found.shape.scalar == Scalar::Float && found.value.iter().all(|part| (0.0..=1.0).contains(part))
        };
        self.colors = vectors.map(|found| found.0).filter(is_color).collect();
        let start_of = |block: usize| self.starts.get(block * BLOCK).copied().unwrap_or(text.len());
        self.job = job(text, font, palette(ui), &self.colors, start_of(block.saturating_sub(1))..start_of(block + 3));
        self.look = look;
    }

    pub fn galley(&self, ui: &Ui, width: f32) -> Arc<Galley> {
        let mut job = self.job.clone();
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// The bytes of a line, without its end.
    pub fn line(&self, index: usize) -> Span {
        let end = self.job.text.len();
        self.starts.get(index).copied().unwrap_or(end)..self.starts.get(index + 1).map_or(end, |next| next - 1)
    }

    pub fn line_at(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start <= byte).saturating_sub(1)
    }
}
