//! Values of the wrong type or size for an operator, an assignment or a `return`.

use super::{
    Case, Guesses, calls, numbers, proposal, swizzle,
    values::{a, operand_after, operand_before, refit, types_of, whole_part},
};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::{
        self,
        knob::{Scalar, Shape},
    },
};

pub fn guess(case: &Case) -> Option<Guesses> {
    if case.index >= case.outline.tokens.len() {
        return None;
    }
    let subject = case.complaint.subject.as_str();
    let mut guesses = if case.complaint.is_swizzle() {
        return Some(swizzle::guess(case));
    } else if case.says("too many arguments") || case.says("not enough data") {
        return calls::constructor(case);
    } else if case.says("wrong operand") && subject.starts_with('%') {
        return numbers::remainder(case);
    } else if (case.says("scalar integer expression") && subject.starts_with('[')) || case.says("index out of range") {
        return index(case);
    } else if case.says("wrong operand") {
        operands(case)
    } else if subject == "return" {
        returned(case)?
    } else if case.says("Number of constructor parameters") || case.says("one argument per array element") {
        case.error("these brackets need exactly one value for each field or element").into()
    } else if subject == "constructor" && case.says("convert") {
        case.error("a value in these brackets has the wrong type")
            .hint("give each field or element its own type")
            .into()
    } else if case.says("cannot convert from") || case.says("non-convertible constant") {
        assigned(case)?
    } else if case.says("overloaded") {
        calls::arguments(case)
    } else {
        return None;
    };
    // In `i < 5.0` it is the bound that is wrong, not the counter.
    let is_bound = case.says("wrong operand")
        && subject.starts_with(['<', '>'])
        && whole_part(case.outline.word(case.index + 1)).is_some();
    let at = if is_bound { guesses.fixes.len() } else { 0 };
    guesses.fixes.splice(at..at, numbers::ints_as_floats(case));
    Some(guesses)
}

fn index(case: &Case) -> Option<Guesses> {
    let outline = case.outline;
    let open = outline.statement(case.index).rfind(|&at| outline.word(at) == "[" && at <= case.index)?;
    let value = open + 1..glsl::closing(&outline.tokens, open)?;
    let span = (!value.is_empty()).then(|| outline.bytes(&value))?;
    if case.says("out of range") {
        let side = if case.says("'-") { "before the start" } else { "past the end" };
        let problem = Diagnostic::error(format!("the index `{}` lies {side}", case.code(&value)));
        return Some(problem.at(span).hint("counting starts at 0, so the last index is one less than the size").into());
    }
    let message = "an index must be an `int`";
    let fixes = refit(case, &value, "float", "int", message).into_iter().collect();
    Some(Guesses { fixes, otherwise: Diagnostic::error(message).at(span) })
}

fn returned(case: &Case) -> Option<Guesses> {
    let outline = case.outline;
    let function = outline.function_at(case.index)?;
    let to = outline.word_before(outline.index_at(function.name.start));
    let value = case.index + 1..outline.statement(case.index).end;
    let from = types_of(case, std::slice::from_ref(&value))?.pop()?;
    let message = format!("`{}` must return {}, and this is {}", function.name.text, a(to), a(&from));
    let fixes =
        list_without_type(case, &value, to).into_iter().chain(refit(case, &value, &from, to, &message)).collect();
    Some(Guesses {
        fixes,
        otherwise: case.error(message).hint("change the value, or the type before the function's name"),
    })
}

fn assigned(case: &Case) -> Option<Guesses> {
    let outline = case.outline;
    let signs = outline.statement(case.index).filter(|&index| outline.tokens[index].is_assignment());
    let value =
        signs.min_by_key(|index| index.abs_diff(case.index)).map(|sign| sign + 1..outline.expression_end(sign + 1));
    let declared = outline.declarations.iter().find(|found| Some(&found.initializer) == value.as_ref());
    let (from, to) = match &case.complaint.types()[..] {
        [from, to] => (from.clone(), to.clone()),
        _ => (types_of(case, value.as_slice())?.pop()?, declared?.ty.text.to_owned()),
    };
    let message = format!("this value is {}, but {} is needed here", a(&from), a(&to));
    let mut fixes = Vec::new();
    if let Some(value) = value {
        fixes.extend(list_without_type(case, &value, &to));
        let refitted = refit(case, &value, &from, &to, &message);
        let other_way = declared.map(|found| format!("or declare `{}` as {}", found.name.text, a(&from)));
        fixes.extend(refitted.map(|problem| other_way.iter().fold(problem, Diagnostic::hint)));
        fixes.extend(declared.map(|found| {
            let message = format!("{message}: declare the variable as {}", a(&from));
            proposal(message, found.ty.span(), Edit::new(found.ty.span(), &from))
        }));
    }
    Some(Guesses { fixes, otherwise: case.error(message).hint("both sides of `=` must have the same type") })
}

/// The fix for a missing constructor. `(1.0, 0.5)` is valid: the comma operator gives its last number.
fn list_without_type(case: &Case, value: &Span, ty: &str) -> Option<Diagnostic> {
    let is_list = case.outline.word(value.start) == "(" && case.outline.arguments(value.start).len() > 1;
    let span = is_list.then(|| case.outline.bytes(value))?;
    let message = format!("a vector needs its type before the bracket: write `{ty}{}`", case.code(value));
    Some(proposal(message, span.clone(), Edit::insert(span.start, ty)))
}

fn operands(case: &Case) -> Guesses {
    let sign = &case.complaint.subject;
    let types = case.complaint.types();
    let [.., left, right] = &types[..] else {
        let hint =
            if sign == "!" { "it needs a comparison, such as `!(x > 0.0)`" } else { "it needs a number or a vector" };
        return case.error(format!("`{sign}` does not work on this type of value")).hint(hint).into();
    };
    if sign == ":" {
        return case
            .error(format!("the two results of `? :` must have one type, and are {} and {}", a(left), a(right)))
            .into();
    }
    let message = format!("`{sign}` cannot combine {} with {}", a(left), a(right));
    let sides = operand_before(case, case.index)
        .zip(operand_after(case, case.index + 1))
        .filter(|_| case.outline.word(case.index) == sign);
    let mut fixes = Vec::new();
    if let Some((before, after)) = sides {
        let mut ways = [(&after, right, left), (&before, left, right)];
        // Widening loses nothing, so it comes first, unless the wide side is an input of which only `.xy` is meant.
        ways.sort_by_key(|(value, from, to)| {
            let code = case.code(value);
            let is_likely = matches!(code, "iResolution" | "gl_FragCoord" | "iMouse")
                || (*to == "int" && whole_part(code).is_some());
            (!is_likely, Shape::parse(from).map(|shape| (shape.scalar == Scalar::Float, shape.width)))
        });
        fixes.extend(
            ways.into_iter()
                .filter(|_| left != right)
                .filter_map(|(value, from, to)| refit(case, value, from, to, &message)),
        );
    }
    let hint = match sign.as_str() {
        "<" | ">" | "<=" | ">=" => "compare single numbers of one type, such as `p.x < 0.5`",
        "&&" | "||" => "each side must be a comparison, such as `x > 0.0`",
        _ => "both sides need the same type and size, or one must be a single float",
    };
    Guesses { fixes, otherwise: case.error(message).hint(hint) }
}
