//! The kinds of file that the window can save.

use crate::{
    gpu::Size,
    publish::{piece::PieceFormat, video::Video},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportKind {
    Code,
    Picture(Size),
    Video(Video),
    Piece(PieceFormat),
    Progress,
    HandIn,
    MarksCsv,
    MarksPage,
    /// The open lesson's file.
    Lesson,
    NewLesson,
}

impl ExportKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Code => "frag",
            Self::Picture(_) => "png",
            Self::Video(_) => "mp4",
            Self::Piece(format) => format.extension(),
            Self::Progress | Self::HandIn => "json",
            Self::MarksCsv => "csv",
            Self::MarksPage => "html",
            Self::Lesson | Self::NewLesson => "toml",
        }
    }
}
