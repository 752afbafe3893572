//! Values of the wrong type or size for an operator, an assignment or a `return`.

use super::{
    Diagnosis, ErrorContext, calls, numbers, proposal, swizzle,
    values::{a, conversion_fix, operand_after, operand_before, types_of, whole_part},
};
use crate::{
    diagnostic::{Diagnostic, Edit, Span},
    glsl::{
        self,
        literal::{Scalar, Shape},
    },
};

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    if context.index >= context.outline.tokens.len() {
        return None;
    }
    let subject = context.reported.subject.as_str();
    let mut diagnosis = if context.reported.is_swizzle() {
        return Some(swizzle::diagnose(context));
    } else if context.says("too many arguments") || context.says("not enough data") {
        return calls::constructor(context);
    } else if context.says("wrong operand") && subject.starts_with('%') {
        return numbers::remainder(context);
    } else if (context.says("scalar integer expression") && subject.starts_with('['))
        || context.says("index out of range")
    {
        return index(context);
    } else if context.says("wrong operand") {
        operands(context)
    } else if subject == "return" {
        returned(context)?
    } else if context.says("Number of constructor parameters") || context.says("one argument per array element") {
        context.error("these brackets need exactly one value for each field or element").into()
    } else if subject == "constructor" && context.says("convert") {
        context
            .error("a value in these brackets has the wrong type")
            .hint("give each field or element its own type")
            .into()
    } else if context.says("cannot convert from") || context.says("non-convertible constant") {
        assigned(context)?
    } else if context.says("overloaded") {
        calls::arguments(context)
    } else {
        return None;
    };
    // In `i < 5.0` it is the bound that is wrong, not the counter.
    let is_bound = context.says("wrong operand")
        && subject.starts_with(['<', '>'])
        && whole_part(context.outline.word(context.index + 1)).is_some();
    let at = if is_bound { diagnosis.fixes.len() } else { 0 };
    diagnosis.fixes.splice(at..at, numbers::ints_as_floats(context));
    Some(diagnosis)
}

fn index(context: &ErrorContext) -> Option<Diagnosis> {
    let outline = context.outline;
    let open = outline.statement(context.index).rfind(|&at| outline.word(at) == "[" && at <= context.index)?;
    let value = open + 1..glsl::closing(&outline.tokens, open)?;
    let span = (!value.is_empty()).then(|| outline.bytes(&value))?;
    if context.says("out of range") {
        let side = if context.says("'-") { "before the start" } else { "past the end" };
        let problem = Diagnostic::error(format!("the index `{}` lies {side}", context.code(&value)));
        return Some(problem.at(span).hint("counting starts at 0, so the last index is one less than the size").into());
    }
    let message = "an index must be an `int`";
    let fixes = conversion_fix(context, &value, "float", "int", message).into_iter().collect();
    Some(Diagnosis { fixes, fallback: Diagnostic::error(message).at(span) })
}

fn returned(context: &ErrorContext) -> Option<Diagnosis> {
    let outline = context.outline;
    let function = outline.function_at(context.index)?;
    let to = outline.word_before(outline.index_at(function.name.start));
    let value = context.index + 1..outline.statement(context.index).end;
    let from = types_of(context, std::slice::from_ref(&value))?.pop()?;
    let message = format!("`{}` must return {}, and this is {}", function.name.text, a(to), a(&from));
    let fixes = list_without_type(context, &value, to)
        .into_iter()
        .chain(conversion_fix(context, &value, &from, to, &message))
        .collect();
    Some(Diagnosis {
        fixes,
        fallback: context.error(message).hint("change the value, or the type before the function's name"),
    })
}

fn assigned(context: &ErrorContext) -> Option<Diagnosis> {
    let outline = context.outline;
    let signs = outline.statement(context.index).filter(|&index| outline.tokens[index].is_assignment());
    let value =
        signs.min_by_key(|index| index.abs_diff(context.index)).map(|sign| sign + 1..outline.expression_end(sign + 1));
    let declared = outline.declarations.iter().find(|found| Some(&found.initializer) == value.as_ref());
    let (from, to) = match &context.reported.types()[..] {
        [from, to] => (from.clone(), to.clone()),
        _ => (types_of(context, value.as_slice())?.pop()?, declared?.ty.text.to_owned()),
    };
    let message = format!("this value is {}, but {} is needed here", a(&from), a(&to));
    let mut fixes = Vec::new();
    if let Some(value) = value {
        fixes.extend(list_without_type(context, &value, &to));
        let conversion = conversion_fix(context, &value, &from, &to, &message);
        let other_way = declared.map(|found| format!("or declare `{}` as {}", found.name.text, a(&from)));
        fixes.extend(conversion.map(|problem| other_way.iter().fold(problem, Diagnostic::hint)));
        fixes.extend(declared.map(|found| {
            let message = format!("{message}: declare the variable as {}", a(&from));
            proposal(message, found.ty.span(), Edit::new(found.ty.span(), &from))
        }));
    }
    Some(Diagnosis { fixes, fallback: context.error(message).hint("both sides of `=` must have the same type") })
}

/// The fix for a missing constructor. `(1.0, 0.5)` is valid: the comma operator gives its last number.
fn list_without_type(context: &ErrorContext, value: &Span, ty: &str) -> Option<Diagnostic> {
    let is_list = context.outline.word(value.start) == "(" && context.outline.arguments(value.start).len() > 1;
    let span = is_list.then(|| context.outline.bytes(value))?;
    let message = format!("a vector needs its type before the bracket: write `{ty}{}`", context.code(value));
    Some(proposal(message, span.clone(), Edit::insert(span.start, ty)))
}

fn operands(context: &ErrorContext) -> Diagnosis {
    let sign = &context.reported.subject;
    let types = context.reported.types();
    let [.., left, right] = &types[..] else {
        let hint =
            if sign == "!" { "it needs a comparison, such as `!(x > 0.0)`" } else { "it needs a number or a vector" };
        return context.error(format!("`{sign}` does not work on this type of value")).hint(hint).into();
    };
    if sign == ":" {
        return context
            .error(format!("the two results of `? :` must have one type, and are {} and {}", a(left), a(right)))
            .into();
    }
    let message = format!("`{sign}` cannot combine {} with {}", a(left), a(right));
    let sides = operand_before(context, context.index)
        .zip(operand_after(context, context.index + 1))
        .filter(|_| context.outline.word(context.index) == sign);
    let mut fixes = Vec::new();
    if let Some((before, after)) = sides {
        let mut ways = [(&after, right, left), (&before, left, right)];
        // Widening loses nothing, so it comes first, unless the wide side is an input of which only `.xy` is meant.
        ways.sort_by_key(|(value, from, to)| {
            let code = context.code(value);
            let is_likely = matches!(code, "iResolution" | "gl_FragCoord" | "iMouse")
                || (*to == "int" && whole_part(code).is_some());
            (!is_likely, Shape::parse(from).map(|shape| (shape.scalar == Scalar::Float, shape.width)))
        });
        fixes.extend(
            ways.into_iter()
                .filter(|_| left != right)
                .filter_map(|(value, from, to)| conversion_fix(context, value, from, to, &message)),
        );
    }
    let hint = match sign.as_str() {
        "<" | ">" | "<=" | ">=" => "compare single numbers of one type, such as `p.x < 0.5`",
        "&&" | "||" => "each side must be a comparison, such as `x > 0.0`",
        _ => "both sides need the same type and size, or one must be a single float",
    };
    Diagnosis { fixes, fallback: context.error(message).hint(hint) }
}
