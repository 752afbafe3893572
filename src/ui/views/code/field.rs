//! One layout pass of the editor: its own requests first, then egui's text editing, then the overlays.

use egui::{FontId, Frame, Margin, Response, TextBuffer, TextEdit, Ui, text_edit::TextEditState};

use super::{
    Editor, EditorContent, EditorHeights,
    arrange::RowPlan,
    buffer::Buffer,
    help,
    input::{self, KeyContext},
    layout::{CodeLayout, byte_at, select, store_selection},
    marks, menu, notes, numbers,
};
use crate::{
    editing::{self, brackets, span_of},
    glsl::Kind,
    shader::Watch,
    study::{Command, EditKind},
    ui::{
        state::{EditorRequest, Keystroke},
        views::context::ViewContext,
        widgets::theme,
    },
};

fn font(ui: &Ui, is_presenting: bool) -> FontId {
    FontId::monospace(match is_presenting {
        true => (ui.available_width() / 32.0).floor().clamp(15.0, 28.0),
        false => (ui.available_width() / 35.0).floor().clamp(12.0, theme::CODE_SIZE),
    })
}

impl Editor {
    fn mode(&self, ui: &Ui) -> KeyContext {
        KeyContext {
            is_completing: self.assist.is_completing,
            has_popup: self.assist.has_popup() || self.find.is_some(),
            tab_indents: self.tab_indents,
            is_mac: ui.ctx().os().is_mac(),
        }
    }

    /// Carries out what the keys and the other views ask for. Returns whether the caret should be brought into view.
    fn take_requests(&mut self, ui: &Ui, cx: &mut ViewContext, id: egui::Id, buffer: &mut Buffer) -> bool {
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let stored =
            TextEditState::load(ui.ctx(), id).and_then(|state| state.cursor.char_range()).filter(|_| has_focus);
        let kept = stored.map_or(self.selection, |range| {
            [range.secondary, range.primary].map(|cursor| byte_at(&self.known_text, cursor))
        });
        let is_undone = std::mem::take(&mut cx.view.was_undone) && self.known_text != buffer.text;
        buffer.selection = editing::selection_after(&self.known_text, &buffer.text, kept, is_undone);
        if self.known_text != buffer.text {
            self.selection = buffer.selection;
            self.assist.dismiss();
        }
        if let Some(selection) = cx.view.wanted_selection.take() {
            buffer.selection = selection.map(|at| buffer.text.floor_char_boundary(at));
            self.selection = buffer.selection;
        }
        let mut takes_focus = cx.view.wanted_caret.is_some() || cx.view.wants_editor;
        if std::mem::take(&mut cx.view.wants_editor) {
            let line =
                self.diff.first_change().or(self.exercise_line).unwrap_or(self.styled.line_count().saturating_sub(3));
            buffer.selection = [self.styled.line(line).end; 2];
        }
        if let Some(caret) = cx.view.wanted_caret.take() {
            buffer.selection = [buffer.text.floor_char_boundary(caret); 2];
        }
        let before = buffer.selection;
        if let Some(request) = cx.view.editor_request.take() {
            takes_focus = true;
            self.execute(ui, cx, buffer, request);
        }
        // Each key may change what the next one means.
        while has_focus && let Some(request) = take_next_request(ui, self.mode(ui)) {
            self.execute(ui, cx, buffer, request);
        }
        if takes_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
            self.tab_indents = true;
        }
        let has_changed = buffer.text != self.known_text;
        if buffer.selection != kept || has_changed || takes_focus {
            store_selection(ui, id, &buffer.text, buffer.selection);
        }
        takes_focus || is_undone || buffer.selection != before
    }

    /// Returns the scroll offset that shows the diff best.
    pub(super) fn contents(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        content: &EditorContent,
        room: EditorHeights,
    ) -> f32 {
        let (&EditorContent { id, text, is_solution }, font) = (content, font(ui, cx.view.is_presenting));
        let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        let mut buffer = Buffer { text: text.to_string(), selection: [0; 2] };
        if cx.view.wants_editor {
            self.styled.update(ui, text, &font);
        }
        let mut reveals = !is_solution && self.take_requests(ui, cx, id, &mut buffer);
        self.styled.update(ui, &buffer.text, &font);
        let gutter = (self.styled.line_count().max(10).ilog10() + 4) as f32 * letter;

        let no_values = Default::default();
        let lines = if is_solution { &no_values } else { &*cx.results.lines };
        // With a pinned pixel, nothing is folded: seeing every line's value matters more than a compact diff.
        let explains = cx.view.pin.is_some() && !lines.is_empty();
        let folds = !self.is_unfolded && !explains && (is_solution || !cx.study.page().is_edited);
        let (requested, escape) = (buffer.text.clone(), self.mode(ui).has_popup);
        let plan = RowPlan { diff: &self.diff, lines, font: &font, letter, fold_to: folds.then_some(room.height) };
        let (mut fixed, mut arranged, styled) = (&**text, None, &mut self.styled);
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
            styled.update(ui, buffer.as_str(), &font);
            arranged.insert(plan.arrange(ui, &styled.galley(ui, width), width)).galley.clone()
        };
        let backdrop = ui.painter().add(egui::Shape::Noop);
        let mut output = TextEdit::multiline(if is_solution { &mut fixed } else { &mut buffer.text })
            .id(id)
            .font(font.clone())
            .frame(Frame::NONE.inner_margin(Margin { left: gutter as i8, right: 8, top: 4, bottom: 6 }))
            .desired_width(f32::INFINITY)
            .desired_rows(1)
            .min_size(egui::vec2(0.0, room.least_height))
            .event_filter(egui::EventFilter {
                tab: self.tab_indents,
                escape,
                horizontal_arrows: true,
                vertical_arrows: true,
            })
            .layouter(&mut layouter)
            .show(ui);
        let response = output.response.response.clone().accessible_name("Code");
        let Some(arranged) = arranged else { return 0.0 };
        // egui's undo stack is not used. The study has its own, which covers sliders and fixes too.
        output.state.clear_undoer();
        if buffer.text != requested {
            cx.send(Command::Edit(crate::files::unix_lines(&buffer.text), EditKind::Typing));
        }
        let (was_typed, is_edited) = (buffer.text != **text, buffer.text != self.known_text);
        self.tab_indents =
            response.has_focus() && (self.tab_indents || was_typed || response.is_pointer_button_down_on());
        if let Some(range) = output.state.cursor.char_range().filter(|_| response.has_focus() && !response.dragged()) {
            let now = [range.secondary, range.primary].map(|cursor| byte_at(&buffer.text, cursor));
            self.assist.is_completing &= now == buffer.selection;
            self.note_selection(ui, cx, content, &buffer.text, now);
            self.is_unfolded |=
                arranged.lines.get(self.styled.line_at(now[1])).is_some_and(|line| line.is_folded) && self.tab_indents;
        }
        buffer.selection = self.selection.map(|at| buffer.text.floor_char_boundary(at));
        cx.view.caret = self.has_been_used().then_some(buffer.selection[1]);
        if was_typed {
            cx.view.typed = Some(Keystroke {
                time: ui.input(|input| input.time),
                line: self.styled.line_at(buffer.selection[1]) + 1,
            });
        }

        let (shown, styled) = (buffer.text.clone(), std::mem::take(&mut self.styled));
        let layout = CodeLayout {
            id,
            text: &shown,
            styled: &styled,
            arranged: &arranged,
            origin: output.galley_pos,
            width: response.rect.x_range(),
            font,
        };
        let mut behind = marks::backdrop(ui, &layout, &self.diff);
        self.is_unfolded |= marks::paint(ui, &layout, &self.diff, lines);
        if !is_solution {
            behind.extend(self.highlights(ui, &layout, &response));
            marks::underline(ui, cx, &layout);
            // While the code has errors its values are hidden, but their rows stay, so that the text does not jump.
            if !cx.results.has_failed() && !cx.results.hides_errors {
                notes::show(ui, cx, &layout);
            }
            numbers::show(ui, cx, &layout, &mut self.drag, &response);
            reveals |= self.popups(ui, cx, &layout, &response, &mut buffer);
        }
        ui.painter().set(backdrop, behind);
        self.pointer(ui, cx, &layout, &response);
        let caret = layout.rect(&(self.selection[1]..self.selection[1]));
        cx.view.editor_has_keys = response.has_focus() || self.find.is_some();
        self.caret = response.has_focus().then_some(caret);
        let shift = if room.scrolls { self.keep_in_place(ui, &layout, &response, is_edited) } else { 0.0 };
        // An on-screen keyboard takes room from the code, and must not hide the caret.
        reveals |=
            std::mem::replace(&mut self.height, ui.clip_rect().height()) > self.height + 1.0 && response.has_focus();
        if reveals || (was_typed && response.has_focus()) {
            self.reveal(ui, caret.translate(egui::vec2(0.0, -shift)).expand(8.0), room);
        }
        (self.styled, self.known_text) = (styled, shown);
        let changes = self.diff.first_change().zip(self.diff.last_change());
        arranged.best_offset(changes.or(self.exercise_line.zip(self.exercise_line)), room.height, explains)
    }

    fn has_been_used(&self) -> bool {
        self.selection != [0; 2]
    }

    /// Stores a new selection. A selected expression is drawn in place of the picture.
    fn note_selection(
        &mut self,
        ui: &Ui,
        cx: &mut ViewContext,
        content: &EditorContent,
        text: &str,
        now: editing::Selection,
    ) {
        let (span, old) = (span_of(now), span_of(self.selection));
        let is_menu_click = ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
        if is_menu_click && old.contains(&now[1]) && old.end <= text.len() {
            store_selection(ui, content.id, text, self.selection);
        } else if std::mem::replace(&mut self.selection, now) != now {
            self.tab_indents |= !span.is_empty() && !content.is_solution;
            cx.view.selected =
                (!span.is_empty() && !content.is_solution).then(|| Watch::of_selection(text, &span)).flatten();
        }
    }

    fn highlights(&self, ui: &Ui, layout: &CodeLayout, response: &Response) -> Vec<egui::Shape> {
        let (span, matches) = (span_of(self.selection), self.find.as_ref().map_or(&[][..], |find| &find.matches));
        let pair =
            (response.has_focus() && span.is_empty()).then(|| brackets::matching(layout.text, span.start)).flatten();
        let framed = pair.into_iter().flatten().map(|at| at..at + 1).chain(matches.contains(&span).then_some(span));
        marks::highlights(ui, layout, matches, &Vec::from_iter(framed))
    }

    /// Returns whether one of them has moved the selection.
    fn popups(
        &mut self,
        ui: &Ui,
        cx: &mut ViewContext,
        layout: &CodeLayout,
        response: &Response,
        buffer: &mut Buffer,
    ) -> bool {
        let (before, place) = (buffer.selection, |at: usize| layout.rect(&(at..at)));
        self.assist.update(cx, layout.text, before[1]);
        let (clicked, is_pointed_at) = self.assist.show(ui, place(self.assist.word_start().unwrap_or(before[1])));
        if !response.has_focus() && !is_pointed_at {
            self.assist.dismiss();
        }
        let request = menu::show(ui, cx, response, layout.text, before[1]).or(clicked.map(EditorRequest::Accept));
        if request.is_some() {
            cx.view.editor_request = request;
            ui.ctx().request_repaint();
        }
        let closed_find = self.find.take_if(|find| !find.show(ui, cx, ui.clip_rect(), buffer));
        let closed_rename = self.renaming.take_if(|renaming| !renaming.show(ui, cx, place(renaming.at), buffer));
        if buffer.text != layout.text {
            cx.view.wanted_selection = Some(buffer.selection);
        } else {
            self.selection = buffer.selection;
        }
        if closed_find.is_some() || closed_rename.is_some() {
            ui.memory_mut(|memory| memory.request_focus(layout.id));
            self.tab_indents = true;
        }
        if buffer.selection != before || closed_find.is_some() {
            store_selection(ui, layout.id, layout.text, self.selection);
        }
        buffer.selection != before
    }

    fn pointer(&mut self, ui: &Ui, cx: &mut ViewContext, layout: &CodeLayout, response: &Response) {
        let under = |at: Option<egui::Pos2>| help::token_under(layout, at?);
        // Select the token by hand: near a word's edge, and so on any one-letter name, egui selects both neighbouring
        // words.
        if let Some(token) = under(response.interact_pointer_pos().filter(|_| response.double_clicked())) {
            select(
                ui,
                layout.id,
                layout.text,
                &if token.kind == Kind::Name { token.span() } else { span_of(self.selection) },
            );
        }
        let linked = response.hover_pos().filter(|_| ui.input(|input| input.modifiers.command_only()));
        if let Some(name) = under(linked).filter(|token| token.kind == Kind::Name) {
            let rect = layout.rect(&name.span());
            ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.0, theme::palette(ui).accent));
            ui.set_cursor_icon(egui::CursorIcon::PointingHand);
            if response.clicked() {
                cx.view.editor_request = Some(EditorRequest::GoToDefinition);
                ui.ctx().request_repaint();
            }
        }
        // A draggable number swallows the right click, so the caret is moved there by hand.
        let pointed = ui.input(|input| input.pointer.interact_pos()).filter(|_| menu::opens(ui, response));
        if let Some(token) = under(pointed).filter(|token| !span_of(self.selection).contains(&token.start)) {
            self.selection = [token.start; 2];
            store_selection(ui, layout.id, layout.text, self.selection);
        }
        if !self.assist.has_popup() && !egui::Popup::is_any_open(ui.ctx()) && !self.is_typing(ui, cx) {
            self.hover.show(ui, cx, layout, response);
        }
    }

    /// Whether a key has been pressed since the pointer last moved.
    fn is_typing(&self, ui: &Ui, cx: &ViewContext) -> bool {
        cx.view.typed.is_some_and(|Keystroke { time, .. }| {
            ui.input(|input| input.time - time < f64::from(input.pointer.time_since_last_movement()))
        })
    }

    /// Returns how far the text will move up in the next pass.
    fn keep_in_place(&mut self, ui: &Ui, layout: &CodeLayout, response: &Response, is_edited: bool) -> f32 {
        let caret = self.caret.filter(|caret| self.tab_indents && ui.clip_rect().expand(40.0).intersects(*caret));
        let pointed = response
            .hover_pos()
            .filter(|_| !is_edited)
            .or(self.drag.as_ref().and(ui.input(|input| input.pointer.press_origin())));
        let pointed = pointed.map(|at| layout.arranged.lines.partition_point(|line| line.end < at.y - layout.origin.y));
        let line = caret.map(|_| layout.styled.line_at(self.selection[1])).or(pointed).filter(|_| !self.follows);
        let padding = self.anchor.padding;
        let shift = self.anchor.follow(&layout.arranged.lines, line, is_edited, self.offset);
        if shift.abs() > 0.25 || padding != self.anchor.padding {
            (self.offset, self.sets_offset) = (self.offset + shift, true);
        }
        shift + padding - self.anchor.padding
    }

    fn reveal(&mut self, ui: &Ui, caret: egui::Rect, room: EditorHeights) {
        let view = ui.clip_rect();
        let beyond = (caret.bottom() - view.bottom()).max(0.0) + (caret.top() - view.top()).min(0.0);
        if !room.scrolls {
            ui.scroll_to_rect(caret, None);
        } else if beyond != 0.0 {
            // After a long jump, the caret is centred.
            let further = if beyond.abs() > 3.0 * caret.height() { beyond.signum() * view.height() / 2.0 } else { 0.0 };
            (self.offset, self.sets_offset, self.follows) = ((self.offset + beyond + further).max(0.0), true, false);
        }
    }
}

fn take_next_request(ui: &Ui, mode: KeyContext) -> Option<EditorRequest> {
    ui.input_mut(|input| {
        let (index, request) = input
            .events
            .iter()
            .enumerate()
            .find_map(|(index, event)| Some((index, input::request_of(event, mode)?)))?;
        input.events.remove(index);
        Some(request)
    })
}
