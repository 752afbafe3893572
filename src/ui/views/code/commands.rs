//! Executes an `EditorRequest` on the editor's text and selection.

use super::{Editor, buffer::Buffer, find::Find, help::sources, rename::Renaming};
use crate::{
    diagnostic::Diagnostic,
    editing::{self, EditCommand, search::next_match, sliders, span_of, whole_lines, word_at},
    study::EditKind,
    ui::{
        state::{Dialog, EditorRequest, Notice},
        views::context::ViewContext,
    },
};

fn refuse(cx: &mut ViewContext, problem: Diagnostic) {
    cx.view.notices.add(Notice::Failed(problem.into()));
}

impl Editor {
    pub(super) fn execute(&mut self, ui: &egui::Ui, cx: &mut ViewContext, buffer: &mut Buffer, request: EditorRequest) {
        let is_accepting = matches!(request, EditorRequest::Edit(EditCommand::NewLine | EditCommand::Indent));
        if is_accepting && let Some(index) = self.assist.choice_that_adds(cx, buffer) {
            return self.execute(ui, cx, buffer, EditorRequest::Accept(index));
        }
        match request {
            EditorRequest::Text(text) => {
                for letter in text.chars() {
                    self.edit(cx, buffer, EditCommand::Type(letter));
                    self.assist.typed(letter);
                }
            }
            EditorRequest::Edit(command) => {
                self.edit(cx, buffer, command);
                self.assist.is_completing &=
                    command == EditCommand::Backspace && !word_at(&buffer.text, buffer.caret()).is_empty();
            }
            EditorRequest::Copy | EditorRequest::Cut => self.copy(ui, cx, buffer, request == EditorRequest::Cut),
            EditorRequest::Paste(pasted) => {
                let pasted = crate::files::unix_lines(&pasted);
                let is_line = self.copied_line.as_ref() == Some(&pasted) && span_of(buffer.selection).is_empty();
                buffer.change(cx, editing::paste(&buffer.text, buffer.selection, &pasted, is_line), EditKind::Single);
                self.assist.dismiss();
            }
            EditorRequest::Complete => self.assist.complete(),
            EditorRequest::ShowSignature => self.assist.shows_signature = true,
            EditorRequest::Choose(rows) => self.assist.choose(cx, buffer, rows),
            EditorRequest::Accept(index) => {
                if let Some(accepted) = self.assist.accept(cx, buffer, index) {
                    buffer.change(cx, accepted, EditKind::Single);
                }
            }
            EditorRequest::Dismiss if self.assist.has_popup() => self.assist.dismiss(),
            EditorRequest::Dismiss => self.find = None,
            EditorRequest::GoToDefinition => self.go_to_definition(cx, buffer),
            EditorRequest::Rename => self.begin_rename(cx, buffer),
            EditorRequest::Find { replaces } => {
                self.find = Some(Find::open(self.find.take(), &buffer.text, buffer.selection, replaces));
            }
            EditorRequest::FindNext { goes_back } => {
                let (span, matches) =
                    (span_of(buffer.selection), self.find.as_ref().map(|find| find.query.matches(&buffer.text)));
                let next =
                    next_match(&matches.unwrap_or_default(), if goes_back { span.start } else { span.end }, goes_back);
                buffer.selection = next.map_or(buffer.selection, |next| [next.start, next.end]);
                self.selection = buffer.selection;
            }
            EditorRequest::MakeSlider => {
                let Some(made) = sliders::make(&buffer.text, buffer.caret()) else { return };
                let caret = made.made_up.as_ref().map_or(buffer.caret(), |name| name.start);
                buffer.change(cx, (made.text, [caret; 2]), EditKind::Single);
                if made.made_up.is_some() {
                    self.begin_rename(cx, buffer);
                }
            }
            EditorRequest::LookUp => {
                cx.view.dialog = Some(Dialog::look_up(&buffer.text[word_at(&buffer.text, buffer.caret())]))
            }
        }
    }

    fn edit(&mut self, cx: &mut ViewContext, buffer: &mut Buffer, command: EditCommand) {
        let is_typing = matches!(command, EditCommand::Type(_) | EditCommand::Backspace | EditCommand::NewLine);
        let is_indent = command == EditCommand::Indent && span_of(buffer.selection).is_empty();
        let kind = if is_typing || is_indent { EditKind::Typing } else { EditKind::Single };
        buffer.change(cx, command.apply(&buffer.text, buffer.selection), kind);
    }

    fn copy(&mut self, ui: &egui::Ui, cx: &mut ViewContext, buffer: &mut Buffer, cuts: bool) {
        let span = span_of(buffer.selection);
        self.copied_line =
            span.is_empty().then(|| format!("{}\n", &buffer.text[whole_lines(&buffer.text, buffer.selection)]));
        ui.ctx().copy_text(self.copied_line.clone().unwrap_or_else(|| buffer.text[span.clone()].into()));
        if cuts {
            let command = if span.is_empty() { EditCommand::DeleteLines } else { EditCommand::Backspace };
            buffer.change(cx, command.apply(&buffer.text, buffer.selection), EditKind::Single);
        }
    }

    fn go_to_definition(&mut self, cx: &mut ViewContext, buffer: &mut Buffer) {
        let found = sources(cx.study.page(), &buffer.text);
        let (name, definition) = (found.name_at(buffer.caret()), found.definition(buffer.caret()));
        match (definition, name) {
            (Some((None, span)), _) => buffer.selection = [span.start; 2],
            (Some((Some(file), span)), _) => {
                cx.view.wanted_caret = Some(span.start);
                cx.open_tab(file);
            }
            // What the shader does not define is a built-in, or in the library.
            (None, Some(name)) => cx.view.dialog = Some(Dialog::look_up(name.text)),
            (None, None) => {}
        }
    }

    fn begin_rename(&mut self, cx: &mut ViewContext, buffer: &Buffer) {
        let found = sources(cx.study.page(), &buffer.text);
        self.assist.dismiss();
        match found.references(buffer.caret()) {
            Ok(_) => self.renaming = found.name_at(buffer.caret()).map(|name| Renaming::new(name.text, name.start)),
            Err(problem) => refuse(cx, problem),
        }
    }
}
