//! Variables that are declared twice, in the wrong place, or used as what they are not.

use super::{
    Case, Guesses,
    habits::missing_times,
    proposal,
    values::{a, operand_before, types_of},
};
use crate::{
    diagnostic::{Diagnostic, Edit, line_of},
    glsl::{self, Kind, Scope},
};

pub fn guess(case: &Case) -> Option<Guesses> {
    let (outline, name) = (case.outline, case.complaint.subject.as_str());
    let is_repeated = [name, &case.complaint.reason].iter().any(|words| words.contains("duplicate components"));
    let problem = if case.says("redefinition") || case.says("already has a body") {
        return Some(redefinition(case));
    } else if case.says("redeclaration of existing name") {
        case.error(format!("`{name}` is the name of a built-in function, or of a variable"))
            .hint("give this function another name")
    } else if case.says("l-value required") || is_repeated {
        let target = operand_before(case, case.index)
            .filter(|_| outline.tokens.get(case.index).is_some_and(|sign| sign.kind != Kind::Name));
        let target = target.unwrap_or(case.index..case.index + 1);
        let span = outline.tokens.get(target.start)?.span();
        let why =
            if is_repeated { "it names one component twice" } else { "inputs, constants and results can only be read" };
        Diagnostic::error(format!("`{}` cannot be changed: {why}", case.code(&target)))
            .at(span)
            .hint("copy it into a variable of your own, and change that")
    } else if case.says("boolean expression expected") {
        return Some(condition(case));
    } else if name == "non-constant initializer" || case.says("const initializers must be constant") {
        let word = outline.tokens[outline.statement(case.index)].iter().find(|token| token.text == "const")?;
        let message = "a `const` can be made only of numbers and other constants: leave out the `const`";
        let fix = Edit::new(word.start..outline.tokens.get(outline.index_at(word.end()))?.start, "");
        let otherwise = Diagnostic::error(message).at(word.span()).hint("and set the variable inside a function");
        return Some(Guesses { fixes: vec![proposal(message, word.span(), fix)], otherwise });
    } else if name.contains("non-constant global initializer")
        || case.says("global variable initializers must be constant")
    {
        case.error("in WebGL 2, a variable outside a function must start from a constant")
            .hint("set it at the start of `main` instead")
    } else if case.says("array size must be") {
        case.error("the size of an array must be a whole number that never changes")
            .hint("write a number, or a `const int`")
    } else if case.says("not allowed in nested scope") {
        case.error(format!("`{name}` can stand only outside every function"))
            .hint("move this line to the top of the shader")
    } else if case.says("cannot initialize this type of qualifier") {
        case.error("an input gets its value from outside, and cannot be given one here")
            .hint("remove the value, or make it a `const`")
    } else if case.says("function syntax on variable") || case.says("subroutine call expected") {
        return called_value(case);
    } else {
        return None;
    };
    Some(problem.into())
}

/// `2.0(x)` and `a(x)`: a product, or a function that a variable hides.
fn called_value(case: &Case) -> Option<Guesses> {
    let outline = case.outline;
    let opens_call = |&index: &usize| {
        outline.word(index + 1) == "("
            && (outline.tokens[index].kind != Kind::Punctuation || outline.word(index) == ")")
    };
    let is_value = |&index: &usize| {
        outline.tokens[index].kind != Kind::Name
            || outline.declaration_of(index).is_some()
            || outline.word(index) == case.complaint.subject
    };
    let index = outline
        .statement(case.index)
        .filter(opens_call)
        .filter(is_value)
        .min_by_key(|index| index.abs_diff(case.index))?;
    let token = outline.tokens[index];
    let name = token.text;
    if glsl::builtins::find(name).is_some() || outline.functions.iter().any(|function| function.name.text == name) {
        let problem = Diagnostic::error(format!("a variable called `{name}` hides the function `{name}` here"));
        return Some(problem.at(token.span()).hint("give the variable another name").into());
    }

    let otherwise = Diagnostic::error("this is a value, and only a function takes arguments in brackets");
    Some(Guesses { fixes: vec![missing_times(case, index)], otherwise: otherwise.at(token.span()) })
}

fn redefinition(case: &Case) -> Guesses {
    let (outline, name) = (case.outline, &case.complaint.subject);
    let variables = outline.declarations.iter().filter(|found| found.scope != Scope::Field).map(|found| found.name);
    let earlier = variables
        .chain(outline.functions.iter().map(|found| found.name))
        .filter(|found| found.text == name && found.start < case.span().start);
    let place = earlier
        .map(|found| found.start)
        .max()
        .map_or(String::new(), |at| format!(" on line {}", line_of(outline.text, at)));
    let message = format!("`{name}` is already defined{place}");
    let again =
        outline.declarations.iter().find(|found| found.name.span() == case.span() && !found.initializer.is_empty());
    let fix = again.map(|found| {
        proposal(
            format!("{message}: to change it, leave out the type"),
            case.span(),
            Edit::new(found.ty.start..found.name.start, ""),
        )
    });
    Guesses { fixes: fix.into_iter().collect(), otherwise: case.error(message).hint("give one of them another name") }
}

fn condition(case: &Case) -> Guesses {
    let outline = case.outline;
    let statement = outline.statement(case.index);
    let open = statement.clone().find(|&index| matches!(outline.word_before(index), "if" | "while"));
    let tested = open.and_then(|open| outline.arguments(open).pop()).filter(|tested| !tested.is_empty());
    let sign = tested
        .clone()
        .unwrap_or(statement)
        .find(|&index| outline.word(index) == "=")
        .map(|index| outline.tokens[index].span());
    let fix =
        sign.map(|span| proposal("`=` sets a value: to compare two, write `==`", span.clone(), Edit::new(span, "==")));
    let ty = tested.as_ref().and_then(|tested| types_of(case, std::slice::from_ref(tested))?.pop());
    let found = ty.map_or(String::new(), |ty| format!(", and this is {}", a(&ty)));
    let otherwise = Diagnostic::error(format!("a condition must be true or false{found}"))
        .at(tested.map_or(case.span(), |tested| outline.bytes(&tested)))
        .hint("compare it with something, as in `x > 0.0`");
    Guesses { fixes: fix.into_iter().collect(), otherwise }
}
