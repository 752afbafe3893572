//! Makes a slider of a number in the code.

use crate::{
    diagnostic::{Edit, Span},
    glsl::{
        self, Kind, Outline,
        library::above_comments,
        literal::{Literal, Scalar, SliderVariable},
        slider::{self, SliderComment},
    },
};

pub struct NewSlider {
    pub text: String,
    /// If a new variable was introduced, the span of its name, so that the author can change it.
    pub made_up: Option<Span>,
}

/// A range with round ends that has room on both sides of the value.
fn range_around(literal: &Literal) -> Option<(f32, f32)> {
    let is_color = literal.shape.width == 3 && literal.value.iter().all(|part| (0.0..=1.0).contains(part));
    let largest = literal.value.iter().fold(0.0_f32, |largest, part| largest.max(part.abs()));
    let mut ends =
        (-6..38).flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}").parse().unwrap_or(1.0_f32)));
    let least = match literal.shape.scalar {
        Scalar::Float if largest == 0.0 || (0.1..1.0).contains(&largest) => 1.0,
        Scalar::Float => 2.0 * largest,
        _ => (2.0 * largest).max(5.0),
    };
    let end = ends.find(|&end| end >= least).unwrap_or(f32::MAX);
    let start = if literal.value.iter().any(|part| *part < 0.0) { -end } else { 0.0 };
    (!is_color && literal.shape.scalar != Scalar::Bool).then_some((start, end))
}

/// `None` where there is no number at that byte, or it has a slider already.
/// A number that is a variable's whole value gets a comment; any other becomes a variable of its own first.
pub fn make(text: &str, at: usize) -> Option<NewSlider> {
    let outline = Outline::new(text);
    let holds = |variable: &SliderVariable| {
        variable.literal.as_ref().is_some_and(|literal| (literal.span.start..=literal.span.end).contains(&at))
    };
    let (sliders, variable) = (
        slider::find(&outline),
        outline.declarations.iter().filter_map(|found| SliderVariable::of(&outline, found)).find(holds),
    );
    if sliders.iter().flatten().any(|slider| holds(&slider.variable)) {
        return None;
    }
    if let Some(SliderVariable { name, literal: Some(literal), .. }) = &variable {
        let next = outline.index_at(literal.span.end);
        let is_loop_counter = outline.word(outline.statement(next).start) == "for";
        let is_free = sliders.iter().flatten().all(|slider| *slider.name != text[name.clone()]);
        if outline.word(next) == ";" && !is_loop_counter && is_free {
            let comment = SliderComment { range: range_around(literal), ..SliderComment::default() };
            return Some(NewSlider { text: comment.insertion(text, name.end)?.applied_to(text), made_up: None });
        }
    }
    hoist(&outline, at)
}

/// Moves a number into a global above the function, declaration or macro that holds it.
fn hoist(outline: &Outline, at: usize) -> Option<NewSlider> {
    let (text, tokens) =
        (outline.text, Vec::from_iter(glsl::tokens(outline.text).filter(|token| token.kind != Kind::Comment)));
    let index =
        tokens.iter().position(|token| token.kind == Kind::Number && (token.start..=token.end()).contains(&at))?;
    let literal = Literal::number_at(&tokens, index)?;
    let (code, function) = (outline.index_at(at), outline.function_at(outline.index_at(at)));
    let directive =
        tokens[..index].iter().rfind(|token| token.kind == Kind::Directive).filter(|_| tokens[index].in_directive);
    if directive.is_some_and(|sign| sign.directive() != Some("define")) {
        return None;
    }
    let first = outline.tokens.get(outline.statement(code).start);
    let enclosing = function.map(|function| function.header.start).or(directive.or(first).map(|token| token.start))?;
    // The variable must be `const` where GLSL needs a constant: in WebGL 1's loop headers, array sizes and global
    // initializers.
    let is_constant = literal.shape.scalar != Scalar::Float
        || function.is_none()
        || first.is_some_and(|first| matches!(first.text, "const" | "for"))
        || outline.word(outline.statement(outline.statement(code).start.saturating_sub(1)).start) == "for";
    let name = (1..)
        .map(|nth| if nth == 1 { "amount".into() } else { format!("amount{nth}") })
        .find(|name: &String| !text.contains(name))?;
    let precision = if text.contains("precision") && !text[..enclosing].contains("precision") { "highp " } else { "" };
    let head = format!("{}{precision}{} ", if is_constant { "const " } else { "" }, literal.shape);
    let line = format!("{head}{name} = {};", &text[literal.span.clone()]);
    let line = SliderComment { range: range_around(&literal), ..SliderComment::default() }
        .insertion(&line, head.len())?
        .applied_to(&line);
    let place = above_comments(text, enclosing);
    let edits = vec![Edit::insert(place, format!("{line}\n\n")), Edit::new(literal.span.clone(), &name)];
    let used = literal.span.start + line.len() + 2;
    Some(NewSlider { text: Edit::apply_all(text, edits), made_up: Some(used..used + name.len()) })
}
