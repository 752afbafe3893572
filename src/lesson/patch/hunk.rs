//! Splits a diff's text into hunks of marked lines.

use super::without_whitespace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HunkLineKind {
    Context,
    Removed,
    Added,
}

#[derive(Debug)]
pub struct HunkLine<'a> {
    pub line_kind: HunkLineKind,
    /// The line after its sign.
    pub code: &'a str,
    pub key: String,
    /// Its line index in the diff, from 0.
    pub number: usize,
    /// Bytes from the sign to the code's first visible character.
    pub skipped: usize,
}

impl HunkLine<'_> {
    /// Whether the line must be found in the old shader: a context line or a removed one that is not blank.
    pub fn is_anchor(&self) -> bool {
        self.line_kind != HunkLineKind::Added && !self.key.is_empty()
    }
}

#[derive(Debug, Default)]
pub struct Hunk<'a> {
    pub lines: Vec<HunkLine<'a>>,
    /// The old line, from 0, at which git's `@@` line says that the hunk starts.
    pub stated_line: Option<usize>,
}

impl Hunk<'_> {
    pub fn anchors(&self) -> impl Iterator<Item = &HunkLine<'_>> {
        self.lines.iter().filter(|line| line.is_anchor())
    }

    /// How many blank old lines the hunk shows above its first anchor.
    pub fn blanks_above(&self) -> usize {
        self.lines
            .iter()
            .take_while(|line| !line.is_anchor())
            .filter(|line| line.line_kind != HunkLineKind::Added)
            .count()
    }

    pub fn changes(&self) -> bool {
        self.lines.iter().any(|line| line.line_kind != HunkLineKind::Context)
    }

    pub fn first_line(&self) -> usize {
        self.lines.iter().find(|line| !line.key.is_empty()).or(self.lines.first()).map_or(0, |line| line.number)
    }
}

/// Parses a diff. `in_old` says whether the old shader has a line, given without whitespace. That resolves a leading
/// sign: `+ x` may continue an expression, and `++i;` may be context or an added `+i;`.
pub fn parse<'a>(diff: &'a str, in_old: &dyn Fn(&str) -> bool) -> Vec<Hunk<'a>> {
    let lines: Vec<_> = diff.lines().collect();
    let mut hunks = vec![Hunk::default()];
    for (number, whole) in lines.iter().enumerate().skip(header_length(&lines)) {
        let text = whole.trim_start();
        let key = without_whitespace(text);
        let may_be_code = text.len() < whole.len() || text.starts_with("++") || text.starts_with("--");
        let skips = matches!(&*key, "..." | "…") || (matches!(&*key, "//..." | "/*...*/") && !in_old(&key));
        if skips || text.starts_with("@@") {
            hunks.push(Hunk { lines: Vec::new(), stated_line: stated_line(text) });
        } else if let Some(hunk) = hunks.last_mut().filter(|_| !text.starts_with("\\ No newline")) {
            let line_kind = match text.chars().next() {
                Some('+' | '-') if may_be_code && in_old(&key) => HunkLineKind::Context,
                Some('+') => HunkLineKind::Added,
                Some('-' | '−' | '–') => HunkLineKind::Removed,
                _ => HunkLineKind::Context,
            };
            let code = if line_kind == HunkLineKind::Context { whole } else { &text[text.ceil_char_boundary(1)..] };
            let skipped = text.len() - code.trim_start().len();
            hunk.lines.push(HunkLine { line_kind, code, key: without_whitespace(code), number, skipped });
        }
    }
    hunks.retain(|hunk| hunk.changes() || hunk.anchors().next().is_some());
    hunks
}

/// Whether `parse` might not take this line for context, as with `...` inside a comment.
/// A diff that must show such a line removes it and adds it again.
pub fn looks_like_markup(line: &str) -> bool {
    let key = without_whitespace(line);
    ["...", "…", "@@", "\\No", "−", "–", "+++"].into_iter().any(|start| key.starts_with(start))
}

/// How many lines git's header takes: it ends with `--- a` and `+++ b` before the first hunk.
fn header_length(lines: &[&str]) -> usize {
    let names_files =
        |pair: &[&str]| pair[0].trim_start().starts_with("--- ") && pair[1].trim_start().starts_with("+++ ");
    lines.windows(2).take_while(|pair| !pair[0].starts_with("@@")).position(names_files).map_or(0, |at| at + 2)
}

fn stated_line(header: &str) -> Option<usize> {
    let range = header.strip_prefix("@@ -")?.split(' ').next()?;
    let (number, length) = range.split_once(',').unwrap_or((range, "1"));
    // A hunk with no old lines names the line before it.
    (number.parse::<u32>().ok()? as usize).checked_sub(usize::from(length != "0"))
}
