//! Scalar and vector literals, and the variables that start from them: what a slider reads and rewrites.

use serde::{Deserialize, Serialize};

use super::{Declaration, Kind, Outline, Scope, Token, is_keyword};
use crate::diagnostic::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

impl Scalar {
    pub fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Bool => "bool",
        }
    }

    fn vector_stem(self) -> &'static str {
        match self {
            Self::Float => "vec",
            Self::Int => "ivec",
            Self::Uint => "uvec",
            Self::Bool => "bvec",
        }
    }

    /// Writes a value as a GLSL literal of this type.
    pub fn literal(self, value: f32) -> String {
        match self {
            // Debug keeps the point or an exponent, and adding zero turns -0.0 into 0.0.
            Self::Float => format!("{:?}", value + 0.0),
            Self::Int => format!("{}", value.round() as i32),
            Self::Uint => format!("{}u", value.round() as u32),
            Self::Bool => (value != 0.0).to_string(),
        }
    }
}

/// A scalar or vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    pub scalar: Scalar,
    pub width: usize,
}

impl Shape {
    pub fn all() -> impl Iterator<Item = Self> {
        let scalars = [Scalar::Float, Scalar::Int, Scalar::Bool, Scalar::Uint];
        scalars.into_iter().flat_map(|scalar| (1..=4).map(move |width| Self { scalar, width }))
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::all().find(|shape| match shape.width {
            1 => name == shape.scalar.name(),
            width => name.strip_prefix(shape.scalar.vector_stem()).is_some_and(|size| size.parse() == Ok(width)),
        })
    }

    /// `value` with this type's number of components. A single number is repeated, and any other wrong length gives
    /// `None`.
    pub fn fit(self, value: &[f32]) -> Option<Vec<f32>> {
        match value {
            [one] => Some(vec![*one; self.width]),
            _ => (value.len() == self.width).then(|| value.to_vec()),
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.width {
            1 => f.write_str(self.scalar.name()),
            width => write!(f, "{}{width}", self.scalar.vector_stem()),
        }
    }
}

/// A number, or a vector made of numbers only, as it stands in the code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Literal {
    pub span: Span,
    pub shape: Shape,
    pub value: Vec<f32>,
    /// The span of each number, with its sign. `vec3(1.0)` has one.
    numbers: Vec<Span>,
}

impl Literal {
    /// Reads the literal that starts at token `start`, and the index after it.
    pub fn read(tokens: &[Token], start: usize) -> Option<(Self, usize)> {
        let first = tokens.get(start)?;
        let word = |index: usize| tokens.get(index).map(|token| token.text);
        let Some(shape) = Shape::parse(first.text).filter(|_| word(start + 1) == Some("(")) else {
            let (value, scalar, end) = signed_number(tokens, start)?;
            let span = first.start..tokens[end - 1].end();
            let shape = Shape { scalar, width: 1 };
            return Some((Self { numbers: vec![span.clone()], span, shape, value: vec![value] }, end));
        };
        let (mut value, mut numbers, mut next) = (Vec::new(), Vec::new(), start + 2);
        loop {
            let (number, _, end) = signed_number(tokens, next)?;
            value.push(number);
            numbers.push(tokens[next].start..tokens[end - 1].end());
            next = end + 1;
            match word(end)? {
                "," if value.len() < 4 => {}
                ")" => {
                    let (span, value) = (first.start..tokens[end].end(), shape.fit(&value)?);
                    return Some((Self { span, shape, value, numbers }, next));
                }
                _ => return None,
            }
        }
    }

    /// Reads the number at token `index`, with a sign before it unless that is a subtraction.
    pub fn number_at(tokens: &[Token], index: usize) -> Option<Self> {
        let is_operand = |token: &Token| match token.kind {
            Kind::Name => !is_keyword(token.text),
            Kind::Number => true,
            _ => matches!(token.text, ")" | "]" | "++" | "--"),
        };
        let signed = index >= 2 && tokens[index - 1].text == "-" && !is_operand(&tokens[index - 2]);
        tokens.get(index).filter(|token| token.kind == Kind::Number)?;
        Self::read(tokens, index - usize::from(signed)).map(|(literal, _)| literal)
    }

    /// The edit that gives this literal another value. Unchanged numbers keep their spelling.
    pub fn rewritten(&self, text: &str, value: &[f32]) -> Edit {
        let spell = |number: &f32| self.shape.scalar.literal(*number);
        let relative = |span: &Span| span.start - self.span.start..span.end - self.span.start;
        let edits = if self.numbers.len() == 1 && value.iter().any(|number| *number != value[0]) {
            vec![Edit::new(relative(&self.numbers[0]), value.iter().map(spell).collect::<Vec<_>>().join(", "))]
        } else {
            let changed = self.numbers.iter().zip(value).zip(&self.value).filter(|((_, new), old)| new != old);
            changed.map(|((span, new), _)| Edit::new(relative(span), spell(new))).collect()
        };
        let mut new = Edit::apply_all(&text[self.span.clone()], edits);
        // `a-1.0` must not become the decrement in `a--1.0`.
        if new.starts_with('-') && text[..self.span.start].ends_with('-') {
            new.insert(0, ' ');
        }
        Edit::new(self.span.clone(), new)
    }
}

fn signed_number(tokens: &[Token], start: usize) -> Option<(f32, Scalar, usize)> {
    let sign = tokens.get(start)?.text;
    let index = start + usize::from(matches!(sign, "-" | "+"));
    let token = tokens.get(index)?;
    let (value, scalar) = match token.text {
        "true" | "false" => (f32::from(token.text == "true"), Scalar::Bool),
        _ if token.kind == Kind::Number => parse_number(token.text)?,
        _ => return None,
    };
    Some((if sign == "-" { -value } else { value }, scalar, index + 1))
}

/// The value and type of a number token.
pub fn parse_number(text: &str) -> Option<(f32, Scalar)> {
    let digits = text.trim_end_matches(['u', 'U']);
    let scalar = if digits.len() < text.len() { Scalar::Uint } else { Scalar::Int };
    let whole = |digits, radix| u32::from_str_radix(digits, radix).ok().map(|value| (value as f32, scalar));
    if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        whole(hex, 16)
    } else if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        whole(digits, if digits.starts_with('0') { 8 } else { 10 })
    } else {
        let value = text.trim_end_matches(['f', 'F']).parse().ok().filter(|value: &f32| value.is_finite())?;
        Some((value, Scalar::Float))
    }
}

/// A variable that a slider can set: a uniform, or one that starts from a literal.
#[derive(Clone, Debug, PartialEq)]
pub struct SliderVariable {
    pub shape: Shape,
    /// Where its name stands.
    pub name: Span,
    /// `None` for a uniform that the code gives no value.
    pub literal: Option<Literal>,
    /// The function that declares it.
    pub function: Option<String>,
}

impl SliderVariable {
    pub fn of(outline: &Outline, declaration: &Declaration) -> Option<Self> {
        let shape = Shape::parse(declaration.ty.text)?;
        if declaration.is_array || !matches!(declaration.scope, Scope::Global | Scope::Local) {
            return None;
        }
        let (name, function) = (declaration.name.span(), declaration.function.map(str::to_owned));
        if declaration.initializer.is_empty() {
            return outline.qualifier(declaration, "uniform").map(|_| Self { shape, name, function, literal: None });
        }
        let (literal, end) = Literal::read(&outline.tokens, declaration.initializer.start)?;
        let fits = end == declaration.initializer.end && literal.shape.width == shape.width;
        fits.then_some(Self { shape, name, function, literal: Some(Literal { shape, ..literal }) })
    }

    /// Every such variable of that name, in the given function or else anywhere.
    pub fn named<'a>(outline: &'a Outline, name: &'a str, function: Option<&'a str>) -> impl Iterator<Item = Self> {
        let wanted =
            move |found: &&Declaration| found.name.text == name && (function.is_none() || found.function == function);
        outline.declarations.iter().filter(wanted).filter_map(|found| Self::of(outline, found))
    }
}

/// The float in `new` that holds all of its difference from `old`.
pub fn changed_float(old: &str, new: &str) -> Option<Literal> {
    let is_same = |(old, new): &(u8, u8)| old == new;
    let start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let same_end = old.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(is_same).count();
    let mut before = super::tokens(new).take_while(|token| token.start <= start).collect::<Vec<_>>();
    // Only a number's own digits count, and it may end just where the next token starts.
    before.pop_if(|token| token.start == start && token.kind != Kind::Number);
    let (literal, _) = Literal::read(&before, before.len().checked_sub(1)?)?;
    // A loop with constant bounds is unrolled and needs no budget, which is worth more than a compile.
    let line = new[..literal.span.start].lines().next_back().unwrap_or_default();
    let is_loop_header = super::tokens(line).any(|token| matches!(token.text, "for" | "while"));
    (literal.shape.scalar == Scalar::Float && new.len() - same_end <= literal.span.end && !is_loop_header)
        .then_some(literal)
}
