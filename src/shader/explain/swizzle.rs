//! What follows a dot: a swizzle past the end, letters of two sets, or a field that a struct does not have.

use super::{
    Diagnosis, ErrorContext, proposal,
    values::{a, conversion_fix, operand_before, types_of},
};
use crate::{
    diagnostic::{Edit, nearest},
    glsl::{self, Scope, literal::Shape},
};

pub fn diagnose(context: &ErrorContext) -> Diagnosis {
    let (outline, letters) = (context.outline, context.outline.word(context.index));
    let owner = context.index.checked_sub(1).and_then(|dot| operand_before(context, dot));
    let code = owner.as_ref().map_or("this value", |owner| context.code(owner));
    let ty = owner.as_ref().and_then(|owner| types_of(context, std::slice::from_ref(owner))?.pop());
    let shape = ty.as_deref().and_then(Shape::parse);
    let respell = |message: &str, new: &str| {
        proposal(message, context.span(), Edit::new(context.span(), new)).hint(format!("did you mean `.{new}`?"))
    };
    if context.says("no such field") {
        let fields = outline.declarations.iter().filter(|found| found.scope == Scope::Field);
        let message = format!("`{code}` has no field `{letters}`");
        let fix = nearest(letters, fields.map(|found| found.name.text)).map(|near| respell(&message, near));
        return Diagnosis { fixes: fix.into_iter().collect(), fallback: context.error(message) };
    }
    if context.says("same set") {
        let message = format!("`.{letters}` mixes two sets of letters: use either xyzw or rgba");
        let same: String = letters.chars().filter_map(|letter| "xyzw".chars().nth(place(letter)?)).collect();
        return Diagnosis { fixes: vec![respell(&message, &same)], fallback: context.error(message) };
    }
    if shape.is_some_and(|shape| shape.width == 1) {
        let dot = outline.tokens[context.index.saturating_sub(1)].start;
        let message = format!("`{code}` is a single number, and has no `.{letters}`: remove it");
        return Diagnosis {
            fixes: vec![proposal(&message, context.span(), Edit::new(dot..context.span().end, ""))],
            fallback: context.error(message),
        };
    }
    let set =
        ["rgba", "stpq"].into_iter().find(|set| letters.chars().all(|letter| set.contains(letter))).unwrap_or("xyzw");
    let message = match shape {
        Some(shape) => {
            let has: Vec<_> = set.chars().take(shape.width).map(|letter| format!("`.{letter}`")).collect();
            format!("`{code}` is {}, which has no `.{letters}`: it has only {}", a(&shape.to_string()), has.join(", "))
        }
        None => format!("`{code}` has no `.{letters}`: a vec2 has only x and y, a vec3 also z, and a vec4 also w"),
    };
    let Some((shape, owner)) = shape.zip(owner.clone()) else { return context.error(message).into() };
    let within = |letter: char| set.chars().nth(place(letter).unwrap_or(0).min(shape.width - 1));
    let kept: String = letters.chars().filter(|&letter| set[..shape.width].contains(letter)).collect();
    let mut fixes: Vec<_> = (!kept.is_empty()).then(|| respell(&message, &kept)).into_iter().collect();
    if set.starts_with(letters) && letters.len() > shape.width {
        let wider = Shape { width: letters.len(), ..shape }.to_string();
        let widened = conversion_fix(context, &owner, &shape.to_string(), &wider, &message).and_then(|problem| {
            let fix = problem.fix.as_ref().map(|fix| Edit::new(fix.span.start..context.span().end, &fix.text))?;
            let hint = format!("for more numbers, write `{}`", fix.text);
            Some(proposal(&message, context.span(), fix).hint(hint))
        });
        fixes.extend(widened);
    }
    // Writing to another component would change what the code means.
    if !outline.tokens.get(context.index + 1).is_some_and(glsl::Token::is_assignment) {
        fixes.push(respell(&message, &letters.chars().filter_map(within).collect::<String>()));
    }
    Diagnosis { fixes, fallback: context.error(message) }
}

/// Which component a letter stands for. `u` and `v` are not GLSL's, but their meaning is plain.
fn place(letter: char) -> Option<usize> {
    ["xyzw", "rgba", "stpq", "uv"].iter().find_map(|set| set.find(letter.to_ascii_lowercase()))
}
