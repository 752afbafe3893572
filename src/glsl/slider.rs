//! Sliders that live in the text: `float size = 0.3; // slider: 0..1`, and `uniform float a; // slider: 0..1 = 0.5`.

use super::{
    Kind, Outline,
    literal::{Shape, SliderVariable},
    tokens,
};
use crate::diagnostic::{Diagnostic, Edit, Span};

const MARK: &str = "slider:";
const FORM: &str = "write `// slider: 0..1`, and after a uniform its value too: `// slider: 0..1 = 0.5`";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SliderComment {
    /// Without one, a `vec3` is a colour, and anything else gets a range around its value.
    pub range: Option<(f32, f32)>,
    pub step: Option<f32>,
    /// A uniform's value. Other variables have theirs in the code.
    pub value: Option<Vec<f32>>,
}

/// A comment, with the variable that it makes a slider of.
pub struct Slider<'a> {
    pub name: &'a str,
    pub variable: SliderVariable,
    pub comment: SliderComment,
    /// What follows `slider:`.
    pub span: Span,
}

fn number(text: &str) -> Option<f32> {
    let text = text.trim().replace('−', "-");
    let flag = text.parse::<bool>().ok().map(f32::from);
    flag.or_else(|| text.trim_end_matches(['f', 'u']).parse().ok()).filter(|number: &f32| number.is_finite())
}

impl SliderComment {
    fn parse(text: &str) -> Option<Self> {
        let (head, value) = text.split_once('=').map_or((text, None), |(head, value)| (head, Some(value)));
        let (range, step) = head.split_once("step").map_or((head, None), |(range, step)| (range, Some(step)));
        let range = match range.trim().replace('…', "..").as_str() {
            "" | "color" | "colour" => None,
            // In `1...2` the first point ends the number, as GLSL has it.
            range => Some(range.rsplit_once("..").and_then(|(min, max)| number(min).zip(number(max)))?),
        };
        let numbers = |value: &str| {
            let inner = value.split_once('(').map_or(value, |(_, rest)| rest.trim_end().trim_end_matches(')'));
            inner.split(',').map(number).collect::<Option<Vec<_>>>()
        };
        let step = step.map_or(Some(None), |step| number(step).filter(|step| *step > 0.0).map(Some))?;
        Some(Self { range, step, value: value.map_or(Some(None), |value| numbers(value).map(Some))? })
    }

    /// What follows `slider:`.
    fn settings(&self) -> String {
        let range = self.range.map_or(String::new(), |(min, max)| format!(" {min}..{max}"));
        let step = self.step.map_or(String::new(), |step| format!(" step {step}"));
        format!("{range}{step}{}", self.value.as_deref().map_or(String::new(), value_words))
    }

    /// The edit that adds this comment after the declaration whose name ends at `name_end`, before any comment that is
    /// there.
    pub fn insertion(&self, text: &str, name_end: usize) -> Option<Edit> {
        let rest = || tokens(&text[name_end..]);
        let end = name_end + rest().find(|token| token.text == ";")?.end();
        let line = text[end..].lines().next().unwrap_or_default();
        // Move any code that follows to a new line, or it would be commented out.
        let gap = if line.trim().is_empty() || line.trim_start().starts_with("//") { "" } else { "\n" };
        Some(Edit::insert(end, format!(" // {MARK}{}{gap}", self.settings())))
    }
}

fn value_words(value: &[f32]) -> String {
    format!(" = {}", Vec::from_iter(value.iter().map(f32::to_string)).join(", "))
}

impl Slider<'_> {
    /// The edit that gives a uniform's comment another value.
    pub fn rewritten(&self, text: &str, value: &[f32]) -> Edit {
        let head = text[self.span.clone()].split('=').next().unwrap_or_default().trim_end();
        Edit::new(self.span.start + head.len()..self.span.end, value_words(value))
    }
}

pub fn may_have_any(text: &str) -> bool {
    text.contains("lider")
}

/// What follows `slider:` in each such comment, up to any further `//`.
pub fn comment_spans(text: &str) -> Vec<Span> {
    let settings = |token: super::Token| {
        let (head, rest) = token.text.strip_prefix("//")?.split_once(':')?;
        let start = token.end() - rest.len();
        head.trim()
            .eq_ignore_ascii_case("slider")
            .then(|| start..start + rest.split("//").next().unwrap_or(rest).trim_end().len())
    };
    let comments = may_have_any(text).then(|| tokens(text).filter(|token| token.kind == Kind::Comment));
    comments.into_iter().flatten().filter_map(settings).collect()
}

/// Each such comment of a text: its slider, or a warning that says why it makes none.
pub fn find<'a>(outline: &Outline<'a>) -> Vec<Result<Slider<'a>, Diagnostic>> {
    let (text, mut names) = (outline.text, std::collections::HashSet::new());
    let read = |span: Span| {
        let start = text[..span.start].rfind("//").unwrap_or(span.start);
        let refuse = |why: String| Diagnostic::warning(format!("this makes no slider: {why}")).at(start..span.end);
        let earlier = &outline.declarations[..outline.declarations.partition_point(|found| found.name.start < start)];
        let ends_here = |found: &&super::Declaration| {
            outline.tokens.get(found.initializer.end).is_some_and(|end| {
                end.text == ";"
                    && text.get(end.end()..start).is_some_and(|gap| gap.trim_matches([' ', '\t']).is_empty())
            })
        };
        let declaration = earlier.last().filter(ends_here);
        let (name, variable) = declaration
            .and_then(|found| Some((found.name.text, SliderVariable::of(outline, found)?)))
            .ok_or_else(|| {
                refuse("it must follow a uniform, or a variable that starts from plain numbers".into())
                    .hint("put it on the same line, as in `float size = 0.3; // slider: 0..1`")
            })?;
        let comment = SliderComment::parse(&text[span.clone()])
            .ok_or_else(|| refuse("its numbers cannot be read".into()).hint(FORM))?;
        if comment.range.is_some_and(|(min, max)| min >= max) {
            return Err(refuse("the low end of its range must come first".into()).hint(FORM));
        }
        if let Some(fault) = value_fault(&comment, variable.shape, variable.literal.is_some()) {
            return Err(refuse(fault).hint(FORM));
        }
        if !names.insert(name) {
            return Err(refuse(format!("another slider is called `{name}`")).hint("rename one of the two variables"));
        }
        Ok(Slider { name, variable, comment, span })
    };
    comment_spans(text).into_iter().map(read).collect()
}

fn value_fault(comment: &SliderComment, shape: Shape, has_literal: bool) -> Option<String> {
    let value = comment.value.as_ref()?;
    if has_literal {
        return Some("the variable has its value in the code, so the comment must give none".into());
    }
    shape.fit(value).is_none().then(|| format!("a {shape} takes {} numbers, and it gives {}", shape.width, value.len()))
}
