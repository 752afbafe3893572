//! Syntax highlighting: the class of each token, and its colour. The editor and exported sites both use it.

use super::{Kind, Token, builtins, is_keyword, is_type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Comment,
    Keyword,
    Type,
    Builtin,
    Number,
}

/// Colours as `0xRRGGBB`.
#[derive(Clone, Copy)]
pub struct ThemedColor {
    pub light: u32,
    pub dark: u32,
}

impl TokenClass {
    pub const ALL: [Self; 5] = [Self::Comment, Self::Keyword, Self::Type, Self::Builtin, Self::Number];

    /// `None` for a token that is shown as plain text.
    pub fn of(token: &Token) -> Option<Self> {
        match token.kind {
            Kind::Comment => Some(Self::Comment),
            Kind::Number => Some(Self::Number),
            Kind::Directive => Some(Self::Keyword),
            Kind::Name if is_keyword(token.text) => Some(Self::Keyword),
            Kind::Name if is_type(token.text) => Some(Self::Type),
            Kind::Name => builtins::find(token.text).map(|_| Self::Builtin),
            Kind::Punctuation | Kind::Stray => None,
        }
    }

    /// The name of its CSS class, and of the CSS variable that holds its colour.
    pub fn css_name(self) -> &'static str {
        match self {
            Self::Comment => "comment",
            Self::Keyword => "keyword",
            Self::Type => "type",
            Self::Builtin => "builtin",
            Self::Number => "number",
        }
    }

    pub const fn color(self) -> ThemedColor {
        match self {
            Self::Comment => ThemedColor { light: 0x646c7c, dark: 0x8b93a3 },
            Self::Keyword => ThemedColor { light: 0x7c3aad, dark: 0xc9a2ff },
            Self::Type => ThemedColor { light: 0x0b7079, dark: 0x6fd0d8 },
            Self::Builtin => ThemedColor { light: 0x2450c0, dark: 0x8ab4ff },
            Self::Number => ThemedColor { light: 0xb24a00, dark: 0xffab70 },
        }
    }
}
