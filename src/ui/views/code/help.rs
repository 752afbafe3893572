//! Help under the pointer: what a name is, a built-in's curve, or the error that stands there.

use egui::{Pos2, Response, RichText, Sense, Tooltip, Ui};

use super::layout::{CodeLayout, byte_at};
use crate::{
    editing::help::{Description, Sources},
    glsl::{self, Kind, Token, builtins, highlight::TokenClass},
    study::StepPage,
    ui::{
        state::wording,
        views::context::ViewContext,
        widgets::{self, curve, theme::palette},
    },
};

pub fn token_under<'a>(layout: &CodeLayout<'a>, pointer: Pos2) -> Option<Token<'a>> {
    let byte = byte_at(layout.text, layout.arranged.galley.cursor_from_pos(pointer - layout.origin));
    let near = glsl::tokens(layout.text).skip_while(|token| token.end() < byte).take(2);
    near.into_iter().find(|token| layout.rect(&token.span()).contains(pointer))
}

/// A cache of the hovered name's description, keyed by the name's offset and the text's length.
#[derive(Default)]
pub struct Hover {
    known_for: (usize, usize),
    description: Option<Description>,
}

impl Hover {
    pub fn show(&mut self, ui: &Ui, cx: &ViewContext, layout: &CodeLayout, editor: &Response) {
        let pointer = editor.hover_pos().filter(|_| !editor.dragged());
        let Some(token) = pointer.and_then(|pointer| token_under(layout, pointer)) else {
            return *self = Self::default();
        };
        let covers =
            |span: &crate::diagnostic::Span| span.start <= token.start && token.start < span.end.max(span.start + 1);
        let mut problems = cx.results.problems.iter().filter(|problem| *problem.text == *layout.text);
        let problem = problems.find(|problem| problem.diagnostic.span.as_ref().is_some_and(covers));
        if std::mem::replace(&mut self.known_for, (token.start, layout.text.len())) != self.known_for {
            let is_name = token.kind == Kind::Name;
            self.description = is_name.then(|| sources(cx.study.page(), layout.text).describe(token.start)).flatten();
        }
        if problem.is_none() && self.description.is_none() {
            return;
        }
        let anchor = ui.interact(layout.rect(&token.span()), layout.id.with(("help", token.start)), Sense::hover());
        Tooltip::for_enabled(&anchor).show(|ui| {
            ui.set_max_width(320.0);
            if let Some(problem) = problem {
                ui.label(widgets::with_code(ui, &wording::sentence(&problem.diagnostic.message), palette(ui).text));
            } else if let Some(description) = &self.description {
                describe(ui, description);
                let is_builtin =
                    builtins::find(token.text).is_some_and(|builtin| builtin.signature == description.heading);
                if let Some(found) = builtins::curve(token.text).filter(|_| is_builtin) {
                    curve::show(ui, token.text, &found, found.usual_parameters(), egui::vec2(280.0, 120.0));
                }
            }
        });
    }
}

pub fn describe(ui: &mut Ui, Description { heading, sentence }: &Description) {
    ui.label(RichText::new(heading).monospace().size(12.5).color(palette(ui).token(TokenClass::Builtin)));
    ui.label(widgets::with_code(ui, sentence, palette(ui).text));
    if heading.starts_with("T ") || heading.contains("(T ") {
        ui.label(RichText::new("T is a float, or a vec2, vec3 or vec4.").small().weak());
    }
}

/// The text in view, with the other files of its pass.
pub fn sources<'a>(page: &'a StepPage, text: &'a str) -> Sources<'a> {
    let others = page.sketch.files_of_pass().into_iter().filter(|file| file.0 != page.sketch.file_name());
    Sources::new(text, others.map(|(name, text)| (name, &**text)))
}
