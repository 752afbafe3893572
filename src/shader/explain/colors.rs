//! Colours as CSS and drawing programs write them: `#ff8000`, `rgb(255, 128, 0)`, `hsl(30, 100%, 50%)`.

use super::{ErrorContext, proposal};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::literal::{Scalar, parse_number},
};

/// The message for a CSS colour function, such as `rgb`. `None` for any other name.
pub fn no_function(name: &str) -> Option<String> {
    let is_known = ["rgb", "rgba", "hsl", "hsla", "hsv", "hsva", "hsb"].contains(&name.to_lowercase().as_str());
    is_known.then(|| format!("GLSL has no `{name}`: a colour is a `vec4` of red, green, blue and opacity, from 0 to 1"))
}

/// Fixes that replace `#ff8000` or `#f80` at byte `start`: by a `vec3`, and by a `vec4`.
pub fn hexadecimal(text: &str, start: usize) -> Vec<Diagnostic> {
    let word = text[start..].strip_prefix('#').and_then(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
    let digits: Option<Vec<_>> = word.and_then(|word| word.chars().map(|digit| digit.to_digit(16)).collect());
    let levels = match digits.as_deref() {
        Some(&[r, g, b]) => [r, g, b].map(|digit| 17 * digit),
        Some(&[r, r2, g, g2, b, b2]) => [16 * r + r2, 16 * g + g2, 16 * b + b2],
        _ => return Vec::new(),
    };
    let [red, green, blue] = levels.map(|level| level as f32 / 255.0);
    let span = start..start + 1 + word.map_or(0, str::len);
    let numbers = format!("{red:.2}, {green:.2}, {blue:.2}");
    let propose = |new: String| {
        let message = format!("a colour is made of numbers from 0 to 1: write `{new}`");
        proposal(message, span.clone(), Edit::new(span.clone(), new))
    };
    [format!("vec3({numbers})"), format!("vec4({numbers}, 1.0)")].map(propose).into()
}

/// Fixes that replace a call of an undefined colour function: by a `vec4`, and by a `vec3`.
pub fn call(context: &ErrorContext, index: usize) -> Option<[Diagnostic; 2]> {
    let (outline, name) = (context.outline, context.outline.word(index));
    let why = no_function(name).filter(|_| outline.word(index + 1) == "(" && !outline.declares(name))?;
    let arguments = outline.arguments(index + 1);
    let (channels, alpha) = arguments.split_first_chunk::<3>().filter(|(_, rest)| rest.len() <= 1)?;
    let is_rgb = name.to_lowercase().starts_with("rgb");
    let numbers = match channels.each_ref().map(|channel| Amount::read(context, channel)) {
        [Some(a), Some(b), Some(c)] => {
            let levels = if is_rgb { shares([a, b, c], 255.0) } else { from_hue(name, a, shares([b, c], 100.0)) };
            levels.map(literal)
        }
        [a, b, c] if is_rgb => {
            // One number above 1 tells the scale of the others.
            let is_bytes = [a, b, c].iter().flatten().any(|amount| amount.value > 1.0);
            channels.each_ref().map(|channel| match (is_bytes, Amount::read(context, channel)) {
                (true, Some(amount)) => literal(amount.value / 255.0),
                (true, None) => format!("float({}) / 255.0", context.code(channel)),
                (false, _) => context.code(channel).to_owned(),
            })
        }
        _ => return None,
    };
    let opacity = |alpha: &Span| match Amount::read(context, alpha) {
        Some(amount) => literal(shares([amount], 255.0)[0]),
        None => context.code(alpha).to_owned(),
    };
    let (numbers, alpha) = (numbers.join(", "), alpha.first().map_or("1.0".into(), opacity));
    let span = outline.bytes(&(index..arguments.last()?.end + 1));
    let propose = |why: &str, new: String| {
        proposal(format!("{why}: write `{new}`"), outline.tokens[index].span(), Edit::new(span.clone(), new))
    };
    let without_alpha = format!("GLSL has no `{name}`: a colour is a `vec3` of red, green and blue, from 0 to 1");
    Some([propose(&why, format!("vec4({numbers}, {alpha})")), propose(&without_alpha, format!("vec3({numbers})"))])
}

/// An argument that is a plain number.
#[derive(Clone, Copy)]
struct Amount {
    value: f32,
    is_percent: bool,
}

impl Amount {
    fn read(context: &ErrorContext, run: &Span) -> Option<Self> {
        let (number, unit) = context.outline.tokens[run.clone()].split_first()?;
        let is_percent = match unit {
            [] => false,
            [unit] if matches!(unit.text, "%" | "deg") => unit.text == "%",
            _ => return None,
        };
        Some(Self { value: parse_number(number.text)?.0, is_percent })
    }
}

/// The amounts from 0 to 1. They count up to `full` if any is above 1.
fn shares<const N: usize>(amounts: [Amount; N], full: f32) -> [f32; N] {
    let scale = if amounts.iter().any(|amount| amount.value > 1.0) { full } else { 1.0 };
    amounts.map(|amount| amount.value / if amount.is_percent { 100.0 } else { scale })
}

/// Red, green and blue from a hue in degrees or in turns, a saturation, and a lightness (`hsl`) or a value.
fn from_hue(name: &str, hue: Amount, [saturation, level]: [f32; 2]) -> [f32; 3] {
    let turns = if hue.value < 1.0 { hue.value } else { hue.value / 360.0 };
    let pure = [0.0, 4.0, 2.0].map(|shift| (((6.0 * turns + shift) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0));
    if name.to_lowercase().starts_with("hsl") {
        pure.map(|pure| level + saturation * (pure - 0.5) * (1.0 - (2.0 * level - 1.0).abs()))
    } else {
        pure.map(|pure| level * (1.0 + saturation * (pure - 1.0)))
    }
}

fn literal(share: f32) -> String {
    Scalar::Float.literal((share * 1000.0).round() / 1000.0)
}
