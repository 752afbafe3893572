//! Commands for the code editor, which keys, menus and other views can send.

use crate::editing::EditCommand;

/// What a key or an item of the menu asks of the editor.
#[derive(Clone, Debug, PartialEq)]
pub enum EditorRequest {
    Edit(EditCommand),
    Text(String),
    /// With no selection, these take the caret's line.
    Copy,
    Cut,
    Paste(String),
    Complete,
    ShowSignature,
    /// Moves the selection in the list of completions down by this many rows.
    Choose(isize),
    Accept(usize),
    Dismiss,
    GoToDefinition,
    Rename,
    Find {
        replaces: bool,
    },
    FindNext {
        goes_back: bool,
    },
    MakeSlider,
    LookUp,
}
