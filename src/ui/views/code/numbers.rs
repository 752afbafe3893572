//! Any number in the code can be dragged sideways, and any colour picked from its swatch.

use egui::{CursorIcon, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::{
    help::token_under,
    layout::{CodeLayout, byte_at, select},
};
use crate::{
    glsl::{
        self, Kind,
        highlight::TokenClass,
        literal::{Literal, Scalar},
    },
    study::{Command, EditKind},
    ui::{
        state::literal_at,
        views::context::ViewContext,
        widgets::{self, color, theme::palette},
    },
};

/// A number that is being dragged.
pub struct Drag {
    /// The byte at which its literal starts, which stays the same as the value changes.
    start: usize,
    from: f32,
    /// The change in value for each point that the pointer moves.
    rate: f32,
    decimals: usize,
}

impl Drag {
    /// The step is the literal's last digit and, for a float, at most a hundredth.
    fn new(literal: &Literal) -> Self {
        let from = literal.value[0];
        let written = from.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let (decimals, rate) = match literal.shape.scalar {
            Scalar::Float if from.abs() >= 10.0 && written == 0 => (1, 10_f32.powf(from.abs().log10().floor() - 2.0)),
            Scalar::Float => {
                let decimals = if from.abs() < 0.1 && from != 0.0 { written.max(3) } else { 2 };
                (decimals, 10_f32.powi(-(decimals as i32)) * if from.abs() < 1.0 { 0.5 } else { 2.0 })
            }
            _ => (0, 0.1),
        };
        Self { start: literal.span.start, from, rate, decimals }
    }

    fn value(&self, travel: f32) -> f32 {
        format!("{:.*}", self.decimals, self.from + travel * self.rate).parse().unwrap_or(self.from)
    }
}

pub fn show(ui: &Ui, cx: &mut ViewContext, layout: &CodeLayout, drag: &mut Option<Drag>, editor: &Response) {
    cx.view.live_number = None;
    swatches(ui, cx, layout);
    // While the button is down, the number is the one that it went down on.
    let pressed_at = ui.input(|input| input.pointer.press_origin());
    let pointer = pressed_at
        .or(ui.input(|input| input.pointer.hover_pos()))
        .filter(|_| editor.contains_pointer() && !editor.dragged());
    let hovered = || {
        let token = token_under(layout, pointer?).filter(|token| token.kind == Kind::Number)?;
        let line = layout.styled.line(layout.styled.line_at(token.start));
        let tokens: Vec<_> = glsl::tokens(&layout.text[line.clone()])
            .map(|own| glsl::Token { start: own.start + line.start, ..own })
            .collect();
        let is_version = tokens.first().is_some_and(|first| first.text.ends_with("version"));
        Literal::number_at(&tokens, tokens.iter().position(|own| own.start == token.start)?).filter(|_| !is_version)
    };
    let Some(literal) = drag.as_ref().map_or_else(hovered, |drag| literal_at(layout.text, drag.start)) else {
        return *drag = None;
    };
    let rect = layout.rect(&literal.span);
    let response = ui
        .interact(rect, layout.id.with("number"), Sense::CLICK | Sense::DRAG)
        .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(1.0, palette(ui).token(TokenClass::Number)));
    if response.double_clicked() {
        select(ui, layout.id, layout.text, &literal.span);
    } else if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let caret = byte_at(layout.text, layout.arranged.galley.cursor_from_pos(at - layout.origin));
        select(ui, layout.id, layout.text, &(caret..caret));
    }
    let Some(travel) = response.total_drag_delta().filter(|_| response.dragged()) else { return *drag = None };
    let drag = drag.get_or_insert_with(|| Drag::new(&literal));
    let fix = literal.rewritten(layout.text, &[drag.value(travel.x)]);
    // A space that was put before a minus sign moves the number on by one.
    drag.start += usize::from(fix.text.starts_with(' '));
    cx.view.live_number = Some(drag.start);
    if fix.text != layout.text[fix.span.clone()] {
        cx.send(Command::Edit(
            fix.applied_to(layout.text),
            EditKind::Drag(format!("number on line {}", layout.styled.line_at(drag.start))),
        ));
    }
}

fn swatches(ui: &Ui, cx: &mut ViewContext, layout: &CodeLayout) {
    let visible = layout.visible(ui);
    for (nth, literal) in layout.styled.colors.iter().enumerate() {
        let line = layout.styled.line_at(literal.span.start);
        if !visible.contains(&line) || layout.arranged.lines[line].is_folded {
            continue;
        }
        // The swatch's gap is part of the first character's rectangle, so the position is taken from the second.
        let second = layout.rect(&(literal.span.start + 1..literal.span.start + 2));
        let size = layout.font.size - 2.0;
        let rect = Rect::from_center_size(
            (second.left_center() - vec2(second.width() + size / 2.0 + 3.0, 0.0)).round(),
            Vec2::splat(size),
        );
        widgets::swatch(ui, rect, &literal.value);
        let response = ui
            .interact(rect.expand(2.0), layout.id.with(("color", nth)), Sense::CLICK | Sense::DRAG)
            .on_hover_cursor(CursorIcon::PointingHand);
        response.widget_info(|| {
            WidgetInfo::labeled(egui::Role::ColorWell, true, format!("Pick the colour on line {}", line + 1))
        });
        let picked = color::popup(&response, &literal.value);
        if egui::Popup::is_id_open(ui.ctx(), egui::Popup::default_response_id(&response)) {
            cx.view.live_number = Some(literal.span.start);
        }
        if let Some(rgb) = picked {
            let value = [&rgb[..], &literal.value[3..]].concat();
            cx.send(Command::Edit(
                literal.rewritten(layout.text, &value).applied_to(layout.text),
                EditKind::Drag(format!("colour {nth}")),
            ));
        }
    }
}
