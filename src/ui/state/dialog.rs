//! The dialog that is open, with what has been typed or chosen in it.

use std::{path::Path, sync::Arc};

use egui::TextureHandle;

use super::{action::Action, amendment::PendingAmendment, export_kind::ExportKind};
use crate::{
    authoring::Conflict,
    class::{Mark, Table},
    lesson::prose::Illustration,
};

pub enum Dialog {
    Keys,
    Open { path: String },
    Save { what: ExportKind, path: String },
    Share { fragment: String },
    Confirm { question: String, verb: &'static str, action: Action },
    LookUp(LookUp),
    NewShader(NewShader),
    RenameSketch { name: String, title: String },
    Figure { illustration: Illustration, words: String },
    AddFigure { path: String },
    Conflict(Box<ConflictDialog>),
    HandIn { name: String, answers: usize, lost: Vec<String> },
    Marks(MarksDialog),
}

impl Dialog {
    pub fn confirm(question: impl Into<String>, verb: &'static str, action: Action) -> Self {
        Self::Confirm { question: question.into(), verb, action }
    }

    pub fn rename_sketch(name: &str) -> Self {
        Self::RenameSketch { name: name.into(), title: name.into() }
    }

    pub fn look_up(query: &str) -> Self {
        Self::LookUp(LookUp { query: query.into(), ..LookUp::default() })
    }

    pub fn marks(table: Arc<Table>) -> Self {
        let is_answered = |column: &usize| table.rows.iter().any(|row| row.cells[*column].mark != Mark::Unanswered);
        Self::Marks(MarksDialog {
            columns: (0..table.columns.len()).filter(is_answered).collect(),
            table,
            chosen: None,
            pictures: Vec::new(),
        })
    }

    pub fn set_path(&mut self, chosen: &Path) {
        if let Self::Open { path } | Self::AddFigure { path } | Self::Save { path, .. } = self {
            *path = chosen.display().to_string();
        }
    }
}

#[derive(Default)]
pub struct LookUp {
    pub query: String,
    pub chosen: usize,
    /// The function whose curve has had its sliders moved, and their values.
    pub parameters: Option<(&'static str, [f32; 2])>,
    pub has_asked_for_index: bool,
}

pub struct NewShader {
    /// Whether the shader in view is offered. In an unanswered prediction, it would give the answer away.
    pub offers_own: bool,
}

pub struct MarksDialog {
    pub table: Arc<Table>,
    /// The exercises that anybody has answered.
    pub columns: Vec<usize>,
    /// A row and a column of the table, and that cell's picture and goal.
    pub chosen: Option<(usize, usize)>,
    pub pictures: Vec<TextureHandle>,
}

pub struct ConflictDialog {
    pub conflict: Conflict,
    pub amending: PendingAmendment,
    pub code: String,
}

impl ConflictDialog {
    pub fn new(conflict: Conflict, amending: PendingAmendment) -> Self {
        Self { code: conflict.merged.clone(), conflict, amending }
    }
}
