//! A value along the row or column under the pointer, pixel for pixel beside the picture.

use egui::{
    Align, Align2, Button, FontId, Pos2, Rangef, Rect, RichText, Shape, Stroke, StrokeKind, Ui, UiBuilder, pos2, vec2,
};

use crate::{
    gpu::{Axis, Number, Sample},
    shader::Variant,
    ui::{
        state::wording,
        views::context::ViewContext,
        widgets::{
            self,
            theme::{self, palette},
        },
        work::{PlotAnswer, PlotQuestion},
    },
};

const HEADER: f32 = 26.0;

/// `beside` is the offset from the picture to the goal, which gets the same plot on the same scale.
pub fn show(ui: &mut Ui, cx: &mut ViewContext, rect: Rect, beside: Option<egui::Vec2>) {
    let (watch, axis) = (cx.view.selected.clone().or(cx.study.page().watch()), cx.view.axis);
    let variant = watch.clone().map_or(Variant::Trace, Variant::Watch);
    let is_current = |found: &&PlotAnswer| found.question.scene.variant == variant && found.question.axis == axis;
    let [own, goal] = cx.results.findings.plots.each_ref().map(|found| found.as_deref().filter(is_current));
    let goal = goal.zip(beside).filter(|(found, _)| axis == Axis::Row && found.answer.is_ok());
    let letters = watch
        .as_ref()
        .map_or("rgb", |watch| if watch.expression.to_lowercase().contains("col") { "rgba" } else { "xyzw" });
    let samples = own.into_iter().chain(goal.map(|goal| goal.0)).flat_map(|found| found.answer.iter().flatten());
    let values = scale(samples.flat_map(|sample| sample.numbers().iter().take(letters.len())).copied());
    let name = watch
        .as_ref()
        .map_or("colour".into(), |watch| watch.expression.split_whitespace().collect::<Vec<_>>().join(" "));

    let (mut header, title) = frame(ui, rect, own, values, letters, &name);
    let small = |words: &str| Button::new(RichText::new(words).small()).small().frame_when_inactive(false);
    let (other, words) = if axis == Axis::Row { (Axis::Column, "Column") } else { (Axis::Row, "Row") };
    if header.add(small(words)).on_hover_text(format!("Plot along the {}", words.to_lowercase())).clicked() {
        cx.view.axis = other;
    }
    if watch.is_some()
        && cx.view.selected.is_none()
        && rect.width() > 400.0
        && header.add(small("As picture")).clicked()
    {
        cx.view.selected = watch;
    }
    let goal = goal.map(|(found, beside)| frame(ui, rect.translate(beside), Some(found), values, letters, &name));
    for (mut row, title) in [(header, title)].into_iter().chain(goal) {
        let title = egui::Label::new(RichText::new(title).monospace().color(palette(ui).value)).truncate();
        row.with_layout(egui::Layout::left_to_right(Align::Center), |ui| ui.add(title));
    }
}

/// Paints one plot. Returns its top row, to be filled from the right, and its title.
fn frame(
    ui: &mut Ui,
    rect: Rect,
    found: Option<&PlotAnswer>,
    values: Rangef,
    letters: &str,
    name: &str,
) -> (Ui, String) {
    let (colors, mut title) = (palette(ui), name.to_owned());
    ui.painter().rect(rect, theme::RADIUS, colors.surface, Stroke::new(1.0, colors.line), StrokeKind::Outside);
    match found {
        Some(PlotAnswer { question: PlotQuestion { pixel, axis, .. }, answer: Ok(samples) }) => {
            let width = samples.iter().map(|sample| sample.numbers().len()).max().unwrap_or(0).min(letters.len());
            let step = pixel[usize::from(*axis == Axis::Column)] as usize;
            Graph { rect, axis: *axis, samples, width, values }.paint(ui, letters, step);
            let now = samples.get(step).into_iter().flat_map(Sample::numbers).take(width);
            let now: Vec<_> = now.map(|&number| widgets::short_number(Number::Float(number))).collect();
            title += &if now.is_empty() { " is not computed here".into() } else { format!(" = {}", now.join(", ")) };
        }
        Some(PlotAnswer { answer: Err(problems), .. }) => {
            let words =
                problems.first().map_or(String::new(), |problem| wording::sentence(&problem.message).replace('`', ""));
            let galley = ui.painter().layout(words, FontId::proportional(12.0), colors.weak, rect.width() - 16.0);
            ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colors.weak);
        }
        None => {}
    }
    let top = rect.with_max_y(rect.top() + HEADER).shrink2(vec2(6.0, 2.0));
    ui.painter().rect_filled(top.expand2(vec2(4.0, 1.0)), theme::RADIUS, colors.surface);
    let mut row = ui.new_child(UiBuilder::new().max_rect(top).layout(egui::Layout::right_to_left(Align::Center)));
    (row.spacing_mut().interact_size.y, row.spacing_mut().item_spacing.x) = (18.0, 2.0);
    (row, title)
}

/// The range of values to show: with 0, and as a rule with 1.
fn scale(numbers: impl Iterator<Item = f32>) -> Rangef {
    let mut all: Vec<_> = numbers.filter(|number| number.is_finite()).collect();
    all.sort_by(f32::total_cmp);
    let at = |share: f32| all.get(((all.len() as f32 - 1.0) * share) as usize).copied().unwrap_or(0.0);
    // A few spikes, such as those of 0.2 / d, must not flatten the rest.
    let (low, high) = (at(0.1).min(0.0), at(0.9).max(0.0));
    let reach = (high - low).max(1.0) * 1.5;
    let (min, max) = (at(0.0).clamp(low - reach, 0.0), at(1.0).clamp(0.0, high + reach));
    let shows_one = min > -0.1 && (max - min >= 0.1 || max == min);
    Rangef::new(-round_up(-min), round_up(max).max(shows_one.into()))
}

struct Graph<'a> {
    rect: Rect,
    axis: Axis,
    samples: &'a [Sample],
    /// How many components are drawn.
    width: usize,
    values: Rangef,
}

impl Graph<'_> {
    fn point(&self, step: f32, value: f32) -> Pos2 {
        let along = (step + 0.5) / self.samples.len() as f32;
        let across = ((value - self.values.min) / self.values.span()).clamp(-0.04, 1.04);
        match self.axis {
            Axis::Row => pos2(
                egui::lerp(self.rect.x_range(), along),
                egui::lerp(self.rect.bottom() - 12.0..=self.rect.top() + HEADER + 8.0, across),
            ),
            Axis::Column => pos2(
                egui::lerp(self.rect.left() + 12.0..=self.rect.right() - 12.0, across),
                egui::lerp(self.rect.bottom()..=self.rect.top(), along),
            ),
        }
    }

    fn paint(&self, ui: &Ui, letters: &str, marked: usize) {
        let (painter, colors, last) =
            (ui.painter().with_clip_rect(self.rect), palette(ui), self.samples.len() as f32 - 0.5);
        let levels =
            [self.values.min, self.values.max, 0.0, 1.0].into_iter().filter(|level| self.values.contains(*level));
        let mut labelled: Vec<Pos2> = Vec::new();
        for level in levels {
            let start = self.point(-0.5, level);
            if labelled.iter().all(|other| other.distance(start) > 16.0) {
                painter.line_segment([start, self.point(last, level)], Stroke::new(1.0, colors.line));
                labelled.push(start);
            }
        }
        painter.line_segment(
            [self.values.min, self.values.max].map(|value| self.point(marked as f32, value)),
            Stroke::new(1.0, colors.weak),
        );
        for (component, letter) in letters.chars().enumerate().take(self.width) {
            let color = if self.width == 1 { colors.value } else { colors.curves[component] };
            let value = |step: usize| {
                self.samples.get(step)?.numbers().get(component).copied().filter(|number| !number.is_nan())
            };
            let points: Vec<_> =
                (0..self.samples.len()).map(|step| value(step).map(|value| self.point(step as f32, value))).collect();
            for run in points.split(Option::is_none) {
                painter.extend(
                    straightened(run.iter().flatten().copied())
                        .windows(2)
                        .map(|pair| Shape::line_segment([pair[0], pair[1]], Stroke::new(1.6, color))),
                );
            }
            points
                .get(marked)
                .copied()
                .flatten()
                .inspect(|&at| _ = painter.circle(at, 3.5, color, Stroke::new(1.5, colors.surface)));
            // Each curve is named at a place of its own, so none is told by colour alone.
            if let Some(at) = points
                .get(self.samples.len() * (90 - 5 * component) / 100)
                .copied()
                .flatten()
                .filter(|_| self.width > 1)
            {
                painter.circle_filled(at, 7.0, colors.surface);
                painter.text(at, Align2::CENTER_CENTER, letter, theme::bold(12.0), color);
            }
        }
        for level in [self.values.min, self.values.max, 0.0, 1.0] {
            let at = self.point(-0.5, level);
            if let Some(index) = labelled.iter().position(|other| *other == at).filter(|_| self.values.contains(level))
            {
                labelled.swap_remove(index);
                let galley =
                    painter.layout_no_wrap(format!("{}", level + 0.0), FontId::proportional(11.0), colors.weak);
                let place = if self.axis == Axis::Row {
                    Align2::LEFT_CENTER.anchor_size(at + vec2(4.0, 0.0), galley.size())
                } else {
                    Align2::CENTER_BOTTOM.anchor_size(at, galley.size())
                };
                painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2, colors.surface.gamma_multiply(0.85));
                painter.galley(place.min, galley, colors.weak);
            }
        }
    }
}

/// Rounds up to 1, 1.5, 2, 3, 4, 5, 6 or 8 times a power of ten, so that the scale is steady while values change.
fn round_up(value: f32) -> f32 {
    if value <= 1e-6 {
        return 0.0;
    }
    let exponent = value.log10().floor();
    let digits = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0]
        .into_iter()
        .find(|digits| digits * 10_f32.powf(exponent) >= value * 0.999);
    format!("{}e{exponent}", digits.unwrap_or(10.0))
        .parse()
        .ok()
        .filter(|rounded: &f32| rounded.is_finite())
        .unwrap_or(value)
}

/// Leaves out the points that lie on a straight stretch: a software driver pays for every triangle.
fn straightened(points: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    let (mut kept, mut heading) = (Vec::<Pos2>::new(), egui::Vec2::ZERO);
    for point in points {
        match &mut kept[..] {
            [.., start, end]
                if (point - *start).dot(heading.rot90()).abs() < 0.3 && (point - *end).dot(heading) > 0.0 =>
            {
                *end = point
            }
            _ => {
                heading = kept.last().map_or(heading, |last| (point - *last).normalized());
                kept.push(point);
            }
        }
    }
    kept
}
