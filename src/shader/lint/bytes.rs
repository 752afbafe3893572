//! A colour given from 0 to 255. Everything from 1 up is full brightness, so its orange shows as yellow.

use super::{ExpandedCode, MAX_OF_A_KIND, color_flow};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::{
        self, Kind, Token,
        literal::{Scalar, parse_number},
    },
};

/// Whole numbers below this may be a light that is meant to be brighter than white.
const LEAST_BYTE: f32 = 16.0;

/// The warnings, and the spans of the colours that hold a slider, which are checked again as it moves.
pub fn warnings(code: &ExpandedCode) -> (Vec<Diagnostic>, Vec<Span>) {
    let (mut warnings, mut live) = (Vec::new(), Vec::new());
    for run in color_flow::shown_as_written(code) {
        let bytes = code.written(run.start).and_then(|_| code.bytes(&run));
        if let Some(bytes) = bytes.clone().filter(|bytes| code.holds_slot(bytes)) {
            live.push(bytes);
        } else if let Some(new) = scaled(code.expanded, &code.tree.tokens[run.clone()]) {
            // The fix is made from the learner's own code, and so serves only if no macro holds one of the numbers.
            let own = bytes.clone().and_then(|bytes| {
                let color = &code.source.text[bytes.clone()];
                Some(Edit::new(bytes, scaled(color, &glsl::code_tokens(color))?))
            });
            let fix = own.filter(|fix| numbers_in(&fix.text) == numbers_in(&new));
            let shown = fix.as_ref().map_or(&new, |fix| &fix.text);
            warnings.push(warning(shown).at(bytes.unwrap_or_else(|| code.place(run.start))).fixed_by(fix));
            if warnings.len() == MAX_OF_A_KIND {
                break;
            }
        }
    }
    (warnings, live)
}

fn numbers_in(code: &str) -> Vec<&str> {
    glsl::tokens(code).filter(|token| token.kind == Kind::Number).map(|token| token.text).collect()
}

pub fn warning(new: &str) -> Diagnostic {
    let new = new.split_whitespace().collect::<Vec<_>>().join(" ");
    Diagnostic::warning("this colour counts from 0 to 255, but a channel goes from 0 to 1")
        .hint(format!("everything above 1 shows as 1, so divide by 255: write `{new}`"))
}

/// The code of a number, or of a `vec3` or `vec4`, with its channels divided by 255, if they look like bytes.
pub fn scaled(text: &str, tokens: &[Token]) -> Option<String> {
    let (first, last) = (tokens.first()?, tokens.last()?);
    let mut depth = 0;
    let arguments: Vec<_> = match tokens {
        [_] => vec![tokens],
        _ => tokens
            .get(2..tokens.len() - 1)?
            .split(|token| {
                depth += token.nesting();
                depth == 0 && token.text == ","
            })
            .collect(),
    };
    let number = |argument: &[Token]| match argument {
        [token] if token.kind == Kind::Number => Some((token.span(), parse_number(token.text)?.0)),
        _ => None,
    };
    let has_alpha = first.text == "vec4" && arguments.len() > 1;
    let (channels, alpha) = arguments.split_at(arguments.len() - usize::from(has_alpha));
    let mut numbers: Vec<_> = channels.iter().filter_map(|argument| number(argument)).collect();
    let brightest = numbers.iter().map(|(_, value)| *value).fold(0.0, f32::max);
    let are_bytes = numbers.iter().all(|(_, value)| value.fract() == 0.0) && (LEAST_BYTE..=255.0).contains(&brightest);
    // `vec3(100.0)` is more often a distance that stands for "far away" than a grey.
    let is_splat = tokens.len() > 1 && arguments.len() == 1;
    if !are_bytes || (is_splat && ![127.0, 128.0, 255.0].contains(&brightest)) {
        return None;
    }
    numbers.extend(alpha.iter().filter_map(|argument| number(argument)).filter(|(_, value)| *value > 1.0));
    let edits = numbers.into_iter().map(|(span, value)| {
        let share = (value / 255.0 * 1000.0).round() / 1000.0;
        Edit::new(span.start - first.start..span.end - first.start, Scalar::Float.literal(share))
    });
    Some(Edit::apply_all(&text[first.start..last.end()], edits.collect()))
}
