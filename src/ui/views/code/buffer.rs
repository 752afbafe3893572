//! The editor's text and selection during one frame.

use crate::{
    editing::Selection,
    study::{Command, EditKind},
    ui::views::context::ViewContext,
};

pub struct Buffer {
    pub text: String,
    pub selection: Selection,
}

impl Buffer {
    /// Sends each change to the study separately, so that each can be an undo step.
    pub fn change(&mut self, cx: &mut ViewContext, (text, selection): (String, Selection), kind: EditKind) {
        if text != self.text {
            cx.send(Command::Edit(text.clone(), kind));
        }
        *self = Self { text, selection };
    }

    pub fn caret(&self) -> usize {
        self.selection[1]
    }
}
