//! Maths that GLSL leaves undefined: it works on one GPU and fails on the next.

use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::{Diagnostic, Edit, Span, line_span},
    glsl::{self, Kind, Outline},
};

/// A call whose arguments are tested at run time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub line: usize,
    pub function: String,
    pub rule: Rule,
}

/// What the arguments must not be. `runtime.wgsl` has a function for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    Power,
    Negative,
    NotPositive,
    BeyondOne,
    FromOne,
    BelowOne,
    EdgesNotRising,
    BoundsReversed,
    BothZero,
    ZeroVector,
    ZeroDivisor,
    /// Of ints: a negative side, or a divisor of zero.
    Remainder,
}

impl Rule {
    pub(super) fn runtime_function(self) -> &'static str {
        match self {
            Self::Power => "check_power",
            Self::Negative => "check_negative",
            Self::NotPositive => "check_not_positive",
            Self::BeyondOne => "check_beyond_one",
            Self::FromOne => "check_from_one",
            Self::BelowOne => "check_below_one",
            Self::EdgesNotRising => "check_edges",
            Self::BoundsReversed => "check_bounds",
            Self::BothZero => "check_both_zero",
            Self::ZeroVector => "check_zero_vector",
            Self::ZeroDivisor => "check_zero_divisor",
            Self::Remainder => "check_remainder",
        }
    }

    /// Whether these arguments are a single singular point, such as the centre of a polar pattern.
    /// Sound shaders touch those at the odd pixel, so they count only where they cover an area.
    pub fn is_singular(self, [a, b]: [f32; 2]) -> bool {
        match self {
            Self::BothZero | Self::ZeroVector | Self::ZeroDivisor => true,
            Self::Power | Self::NotPositive => a == 0.0,
            Self::EdgesNotRising => a == b,
            Self::Remainder => a >= 0.0 && b == 0.0,
            _ => false,
        }
    }
}

/// A call in the text: the span of its name, and of each argument.
struct Call {
    name: Span,
    end: usize,
    arguments: Vec<Span>,
}

impl Check {
    /// The warning, for arguments that were seen on the GPU. `checks` are all of the shader's, this one at `index`.
    pub fn warning(checks: &[Self], index: usize, text: &str, [a, b]: [f32; 2]) -> Diagnostic {
        let check = &checks[index];
        let name = &check.function;
        let call = Self::find_call(checks, index, text);
        let argument = |nth: usize| call.as_ref().and_then(|call| call.arguments.get(nth));
        let code = |nth: usize, stand_in: &'static str| argument(nth).map_or(stand_in, |span| &text[span.clone()]);
        let wrap = |before: &str, after: &str| {
            let new = format!("{before}{}{after}", code(0, "x"));
            (format!("write `{new}` as its argument"), argument(0).map(|span| Edit::new(span.clone(), new)))
        };
        let whole = |new: String| {
            (format!("write `{new}`"), call.as_ref().map(|call| Edit::new(call.name.start..call.end, new)))
        };
        let advise = |words: &str| (words.to_owned(), None);
        let (a, b) = (rounded(a), rounded(b));
        let (what, (hint, fix)) = match check.rule {
            Rule::Power if a < 0.0 && b % 2.0 == 0.0 => {
                (format!("a negative number: pow({a:?}, {b:?})"), wrap("abs(", ")"))
            }
            Rule::Power if a < 0.0 => (format!("a negative number: pow({a:?}, {b:?})"), wrap("max(", ", 0.0)")),
            Rule::Power => {
                (format!("zero with a power that is zero or negative: pow(0.0, {b:?})"), wrap("max(", ", 1e-6)"))
            }
            Rule::Negative => (format!("a negative number: {name}({a:?})"), wrap("max(", ", 0.0)")),
            Rule::NotPositive => (format!("zero or a negative number: {name}({a:?})"), wrap("max(", ", 1e-6)")),
            Rule::BeyondOne => (format!("a number outside -1 to 1: {name}({a:?})"), wrap("clamp(", ", -1.0, 1.0)")),
            Rule::FromOne => {
                (format!("a number that is not between -1 and 1: {name}({a:?})"), wrap("clamp(", ", -0.999, 0.999)"))
            }
            Rule::BelowOne => (format!("a number below 1: {name}({a:?})"), wrap("max(", ", 1.0)")),
            Rule::EdgesNotRising if a == b => (
                format!("two equal edges: smoothstep({a:?}, {b:?}, ...)"),
                advise("keep the edges apart, or use `step` for a hard edge"),
            ),
            Rule::EdgesNotRising => (
                format!("its edges reversed: smoothstep({a:?}, {b:?}, ...)"),
                whole(format!("(1.0 - smoothstep({}, {}, {}))", code(1, "low"), code(0, "high"), code(2, "x"))),
            ),
            Rule::BoundsReversed => (
                format!("its bounds reversed: clamp(..., {a:?}, {b:?})"),
                whole(format!("clamp({}, {}, {})", code(0, "x"), code(2, "low"), code(1, "high"))),
            ),
            Rule::BothZero => (
                "the point (0.0, 0.0), which has no angle".into(),
                advise("add a tiny number to x, or test for it first"),
            ),
            Rule::ZeroVector => {
                ("a vector of length 0, which has no direction".into(), advise("test its length first"))
            }
            Rule::ZeroDivisor => {
                (format!("a size of zero: mod({a:?}, 0.0)"), advise("keep the second argument away from zero"))
            }
            Rule::Remainder if b == 0.0 => {
                (format!("a divisor of zero: {a} % 0"), advise("keep its right side above zero"))
            }
            Rule::Remainder => (
                format!("a negative number: {a} % {b}"),
                advise("add a multiple of the divisor first, or use `mod` on floats; `i & 1` tells odd from even"),
            ),
        };
        let span = call.as_ref().map(|call| call.name.clone()).or_else(|| check.only_operator(text));
        let span = span.unwrap_or_else(|| line_span(text, check.line));
        Diagnostic::warning(format!("`{name}` gets {what}. That is undefined: GPUs differ in what they draw"))
            .at(span)
            .hint(hint)
            .fixed_by(fix)
    }

    /// The place of the check's operator, if its line has just one.
    fn only_operator(&self, text: &str) -> Option<Span> {
        let line = line_span(text, self.line);
        let mut signs = glsl::code_tokens(text).into_iter().filter(|token| {
            line.contains(&token.start)
                && token.kind == Kind::Punctuation
                && token.text.trim_end_matches('=') == self.function
        });
        signs.next().filter(|_| signs.next().is_none()).map(|sign| sign.span())
    }

    /// The call in the text that a check belongs to. Calls on a line run in the order of their closing brackets. `None`
    /// if macros hide some of them.
    fn find_call(checks: &[Self], index: usize, text: &str) -> Option<Call> {
        let (check, outline) = (&checks[index], Outline::new(text));
        let line = line_span(text, check.line);
        let call_at = |name: usize| {
            let close = glsl::closing(&outline.tokens, name + 1)?;
            let values = outline.arguments(name + 1);
            let arguments = values.iter().filter(|run| !run.is_empty()).map(|run| outline.bytes(run)).collect();
            Some(Call { name: outline.tokens[name].span(), end: outline.tokens[close].end(), arguments })
        };
        let closes_here = |call: &Call| call.name.start < line.end && call.end > line.start;
        let names = (0..outline.index_at(line.end)).filter(|&at| {
            outline.tokens[at].kind == Kind::Name && outline.word(at) == check.function && outline.word(at + 1) == "("
        });
        // The compiler folds a call with constant arguments, so that has no check.
        let is_constant = |index: usize| {
            let token = outline.tokens[index];
            let is_declared_so =
                outline.declaration_of(index).is_some_and(|found| outline.qualifier(found, "const").is_some());
            token.kind != Kind::Name || glsl::is_type(token.text) || token.text == check.function || is_declared_so
        };
        let names = names.filter(|&at| !outline.arguments(at + 1).into_iter().flatten().all(is_constant));
        let mut calls: Vec<_> = names.filter_map(call_at).filter(closes_here).collect();
        calls.sort_by_key(|call| call.end);
        let is_alike = |other: &&Self| other.line == check.line && other.function == check.function;
        (calls.len() == checks.iter().filter(is_alike).count())
            .then(|| calls.swap_remove(checks[..index].iter().filter(is_alike).count()))
    }
}

/// To four significant digits, unless that would hide that it lies just beyond one.
fn rounded(value: f32) -> f32 {
    format!("{value:.3e}").parse().ok().filter(|short: &f32| short.abs() != 1.0).unwrap_or(value)
}
