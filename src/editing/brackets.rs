//! Typing: brackets that close automatically and can be typed over, and automatic indentation.

use super::{Selection, indent::unit, indentation, line_start, replaced, span_of};
use crate::{
    diagnostic::Edit,
    glsl::{self, Kind},
};

const PAIRS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

pub fn is_in_comment(text: &str, at: usize) -> bool {
    let last = glsl::tokens(text).take_while(|token| token.start < at).last();
    last.is_some_and(|token| {
        token.kind == Kind::Comment && (at < token.end() || (at == token.end() && !token.text.ends_with("*/")))
    })
}

/// The number of opening brackets of this pair minus the number of closing ones.
fn bracket_balance(text: &str, (open, close): (char, char)) -> isize {
    let brackets =
        glsl::tokens(text).filter(|token| token.kind == Kind::Punctuation && token.text.starts_with([open, close]));
    brackets.map(|token| token.nesting()).sum()
}

/// The offsets of the bracket next to byte `at`, and of its matching bracket.
pub fn matching(text: &str, at: usize) -> Option<[usize; 2]> {
    let is_bracket = |at: &usize| text.as_bytes().get(*at).is_some_and(|byte| b"()[]{}".contains(byte));
    let at = [at.wrapping_sub(1), at].into_iter().find(is_bracket)?;
    let brackets = Vec::from_iter(glsl::tokens(text).filter(|token| token.nesting() != 0));
    let own = brackets.binary_search_by_key(&at, |token| token.start).ok()?;
    let partner =
        if brackets[own].nesting() > 0 { glsl::closing(&brackets, own) } else { glsl::opening(&brackets, own) }?;
    Some([at, brackets[partner].start])
}

pub(super) fn type_letter(text: &str, selection: Selection, letter: char) -> (String, Selection) {
    let (span, plain) = (span_of(selection), || replaced(text, span_of(selection), letter.encode_utf8(&mut [0; 4])));
    let pair = PAIRS.into_iter().find(|pair| pair.0 == letter || pair.1 == letter);
    let Some(pair @ (open, close)) = pair.filter(|_| !is_in_comment(text, span.start)) else { return plain() };
    let rest = &text[span.end..];
    match (letter == open, span.is_empty()) {
        (true, false) => {
            let edits = vec![Edit::insert(span.start, open), Edit::insert(span.end, close)];
            (Edit::apply_all(text, edits), selection.map(|at| at + 1))
        }
        (true, true)
            if rest.chars().next().is_none_or(|next| next.is_whitespace() || ")]};,".contains(next))
                && bracket_balance(text, pair) >= 0 =>
        {
            (Edit::insert(span.start, format!("{open}{close}")).applied_to(text), [span.start + 1; 2])
        }
        (false, true) => type_closer(text, span.start, pair).unwrap_or_else(plain),
        _ => plain(),
    }
}

/// Types a closing bracket: steps over one that is there already, or outdents a `}` to match its `{`.
fn type_closer(text: &str, caret: usize, pair @ (_, close): (char, char)) -> Option<(String, Selection)> {
    let (start, rest) = (line_start(text, caret), &text[caret..]);
    let (is_first, gap) = (text[start..caret].trim().is_empty(), rest.len() - rest.trim_start().len());
    if rest.trim_start().starts_with(close) && (gap == 0 || close == '}') && bracket_balance(text, pair) <= 0 {
        // If it was typed on a blank line, remove that line.
        let blank =
            rest[..gap].rfind('\n').filter(|_| is_first).map_or(caret..caret, |newline| start..caret + newline + 1);
        return Some((Edit::new(blank.clone(), "").applied_to(text), [caret + gap + 1 - blank.len(); 2]));
    }
    let typed = Edit::insert(caret, close).applied_to(text);
    let [_, opener] = matching(&typed, caret + 1).filter(|_| is_first && close == '}')?;
    Some(replaced(text, start..caret, &format!("{}}}", indentation(text, opener))))
}

pub(super) fn new_line(text: &str, selection: Selection) -> (String, Selection) {
    let span = span_of(selection);
    let before = &text[line_start(text, span.start)..span.start];
    let spaces = &before[..indentation(text, span.start).len().min(before.len())];
    // On an empty line, take the indentation from the last line that has code.
    let above = text[..span.start].trim_end();
    if before.is_empty() && text[span.end..].starts_with('\n') && !above.is_empty() {
        let deeper = if above.ends_with('{') { unit(text) } else { "" };
        return replaced(text, span, &format!("\n{}{deeper}", indentation(text, above.len())));
    }
    let code = before.split("//").next().unwrap_or(before).trim_end();
    let Some((_, close)) = PAIRS.into_iter().find(|pair| code.ends_with(pair.0)) else {
        return replaced(text, span, &format!("\n{spaces}"));
    };
    let (new, caret) = replaced(text, span.clone(), &format!("\n{spaces}{}", unit(text)));
    match text[span.end..].starts_with(close) && close == '}' {
        true => (Edit::insert(caret[0], format!("\n{spaces}")).applied_to(&new), caret),
        false => (new, caret),
    }
}

/// Deletes backwards. An empty pair of brackets, or a level of indentation, is deleted in one go.
pub(super) fn backspace(text: &str, selection: Selection) -> (String, Selection) {
    let (span, caret) = (span_of(selection), selection[1]);
    let (before, rest) = (&text[line_start(text, caret)..caret], &text[caret..]);
    let removed = if !span.is_empty() {
        span
    } else if PAIRS.iter().any(|&(open, close)| before.ends_with(open) && rest.starts_with(close)) {
        caret - 1..caret + 1
    } else if !before.is_empty() && before.bytes().all(|byte| byte == b' ') {
        caret - 1 - (before.len() - 1) % unit(text).len()..caret
    } else {
        text.floor_char_boundary(caret.saturating_sub(1))..caret
    };
    replaced(text, removed, "")
}
