//! Finds where the characters of a TOML string stand in the file, however the string is quoted and escaped.

use toml::Spanned;

use crate::diagnostic::Span;

/// One character of a string, as a byte of the file.
#[derive(Clone, Copy, Debug)]
pub struct FilePosition {
    at: usize,
    /// Whether a backslash starts an escape here, as it does between `"` but not between `'`.
    has_escapes: bool,
}

impl FilePosition {
    /// The first character of the string that takes these bytes of the file.
    pub fn start_of(file: &str, string: &Span) -> Self {
        let written = &file[string.clone()];
        let opening = ["'''\n", "\"\"\"\n", "'''", "\"\"\""].into_iter().find(|quotes| written.starts_with(quotes));
        Self { at: string.start + opening.map_or(1, str::len), has_escapes: written.starts_with('"') }
    }

    /// The first visible character of each of the string's lines.
    pub fn of_lines(file: &str, string: &Spanned<String>) -> Vec<Self> {
        let mut next = Self::start_of(file, &string.span());
        let place = |line: &str| {
            let start = next;
            next = start.after(file, line.len());
            start.after(file, line.trim_end().len() - line.trim().len())
        };
        string.get_ref().split_inclusive('\n').map(place).collect()
    }

    /// The place that lies `bytes` further on in the string's value.
    pub fn after(mut self, file: &str, mut bytes: usize) -> Self {
        while let Some(rest) = file.get(self.at..).filter(|_| self.has_escapes) {
            let (written, meant) = first_character(rest);
            if written == 0 || meant > bytes {
                return self;
            }
            (self.at, bytes) = (self.at + written, bytes - meant);
        }
        Self { at: file.floor_char_boundary(self.at + bytes), ..self }
    }

    /// The file's bytes for a range of the value, counted from here.
    pub fn span(self, file: &str, range: Span) -> Span {
        self.after(file, range.start).at..self.after(file, range.end).at
    }
}

/// The length in bytes of the first character or escape: in the file, and in the decoded string.
fn first_character(text: &str) -> (usize, usize) {
    let Some(escape) = text.strip_prefix('\\') else {
        let length = text.chars().next().map_or(0, char::len_utf8);
        return (length, length);
    };
    let digits = match escape.chars().next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        // A backslash at the end of a line is dropped, with the whitespace after it.
        Some(' ' | '\t' | '\n') => return (text.len() - escape.trim_ascii_start().len(), 0),
        _ => return (2, 1),
    };
    let code = escape.get(1..=digits).and_then(|digits| u32::from_str_radix(digits, 16).ok());
    (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
}
