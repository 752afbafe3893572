//! Tells an article's formulas from its dollar signs, so that the lesson shows each as it was meant.

use pulldown_cmark::{Event, Parser};

use super::{as_warning, draft::LessonDraft, places::IllustrationSpans, tags::CodeSpans};
use crate::{
    diagnostic::{Edit, Span},
    lesson::prose::options,
    publish::typeset,
};

/// What a lesson would read as maths.
struct MathsSpan {
    tex: String,
    is_display: bool,
    /// Unlike `$5-$10` and `$HOME/$USER`.
    is_meant: bool,
    span: Span,
}

fn candidates(text: &str) -> Vec<MathsSpan> {
    let candidate = |(event, span): (Event, Span)| {
        let is_display = matches!(event, Event::DisplayMath(_));
        let (Event::InlineMath(tex) | Event::DisplayMath(tex)) = event else { return None };
        let runs_on = text[span.end..].starts_with(|c: char| c.is_ascii_alphanumeric());
        let is_meant = is_display || tex.contains('\\') || !runs_on;
        Some(MathsSpan { tex: tex.to_string(), is_display, is_meant, span })
    };
    Parser::new_ext(text, options(true)).into_offset_iter().filter_map(candidate).collect()
}

/// Turns maths on if the prose has a formula. Where it is on, whatever is no sound formula is kept from being one.
pub fn escape_non_formulas(draft: &mut LessonDraft, places: &IllustrationSpans) {
    let has_formula = |text: &mut String| candidates(text).iter().any(|candidate| candidate.is_meant);
    draft.head.maths |= draft.steps.iter_mut().flat_map(|step| step.prose_mut()).any(has_formula);
    if !draft.needs_format_2() {
        return;
    }
    for text in draft.steps.iter_mut().flat_map(|step| step.prose_mut()) {
        let mut edits = Vec::new();
        for MathsSpan { tex, is_display, is_meant, span } in candidates(text) {
            if !is_meant {
                edits.extend([span.start, span.end - 1].map(|at| Edit::insert(at, "\\")));
            } else if let Err(problem) = typeset::formula(&tex, is_display) {
                draft.warnings.push(places.locate(as_warning(problem, "").hint("it is shown as code"), &tex));
                edits.push(Edit::new(span, format!("`` {} ``", tex.replace('\n', " ").trim())));
            }
        }
        *text = Edit::apply_all(text, edits);
    }
}

/// Undoes the escaping of the TeX that a page leaves for a script to typeset.
pub fn restored(markdown: &str) -> String {
    const DELIMITERS: [[&str; 3]; 4] =
        [[r"\$\$", r"\$\$", "$$"], [r"\\\[", r"\\\]", "$$"], [r"\\(", r"\\)", "$"], [r"\$", r"\$", "$"]];
    /// How far the end of a formula is looked for.
    const MAX_FORMULA_BYTES: usize = 2048;
    let (code, mut edits, mut done) = (CodeSpans::of(markdown), Vec::new(), 0);
    for (at, _) in markdown.match_indices('\\') {
        let formula = |[opening, closing, signs]: &[&str; 3]| {
            let rest = markdown[at..].strip_prefix(opening)?;
            let (tex, after) = rest[..rest.floor_char_boundary(MAX_FORMULA_BYTES)].split_once(closing)?;
            let is_price = *opening == r"\$" && (tex != tex.trim() || after.starts_with(char::is_numeric));
            let span = at..at + opening.len() + tex.len() + closing.len();
            let is_formula = !is_price && !tex.is_empty() && !tex.contains("\n\n");
            is_formula.then(|| Edit::new(span, format!("{signs}{}{signs}", unescaped(tex).trim())))
        };
        if at >= done
            && !code.contains(at)
            && let Some(edit) = DELIMITERS.iter().find_map(formula)
        {
            done = edit.span.end;
            edits.push(edit);
        }
    }
    Edit::apply_all(markdown, edits)
}

fn unescaped(markdown: &str) -> String {
    let mut letters = markdown.chars();
    std::iter::from_fn(|| letters.next().and_then(|c| if c == '\\' { letters.next() } else { Some(c) })).collect()
}
