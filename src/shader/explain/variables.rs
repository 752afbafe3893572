//! Variables that are declared twice, in the wrong place, or used as what they are not.

use super::{
    Diagnosis, ErrorContext,
    foreign_syntax::missing_times,
    proposal,
    values::{a, operand_before, types_of},
};
use crate::{
    diagnostic::{Diagnostic, Edit, line_of},
    glsl::{self, Kind, Scope},
};

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    let (outline, name) = (context.outline, context.reported.subject.as_str());
    let is_repeated = [name, &context.reported.reason].iter().any(|words| words.contains("duplicate components"));
    let problem = if context.says("redefinition") || context.says("already has a body") {
        return Some(redefinition(context));
    } else if context.says("redeclaration of existing name") {
        context
            .error(format!("`{name}` is the name of a built-in function, or of a variable"))
            .hint("give this function another name")
    } else if context.says("l-value required") || is_repeated {
        let target = operand_before(context, context.index)
            .filter(|_| outline.tokens.get(context.index).is_some_and(|sign| sign.kind != Kind::Name));
        let target = target.unwrap_or(context.index..context.index + 1);
        let span = outline.tokens.get(target.start)?.span();
        let why =
            if is_repeated { "it names one component twice" } else { "inputs, constants and results can only be read" };
        Diagnostic::error(format!("`{}` cannot be changed: {why}", context.code(&target)))
            .at(span)
            .hint("copy it into a variable of your own, and change that")
    } else if context.says("boolean expression expected") {
        return Some(condition(context));
    } else if name == "non-constant initializer" || context.says("const initializers must be constant") {
        let word = outline.tokens[outline.statement(context.index)].iter().find(|token| token.text == "const")?;
        let message = "a `const` can be made only of numbers and other constants: leave out the `const`";
        let fix = Edit::new(word.start..outline.tokens.get(outline.index_at(word.end()))?.start, "");
        let fallback = Diagnostic::error(message).at(word.span()).hint("and set the variable inside a function");
        return Some(Diagnosis { fixes: vec![proposal(message, word.span(), fix)], fallback });
    } else if name.contains("non-constant global initializer")
        || context.says("global variable initializers must be constant")
    {
        context
            .error("in WebGL 2, a variable outside a function must start from a constant")
            .hint("set it at the start of `main` instead")
    } else if context.says("array size must be") {
        context
            .error("the size of an array must be a whole number that never changes")
            .hint("write a number, or a `const int`")
    } else if context.says("not allowed in nested scope") {
        context
            .error(format!("`{name}` can stand only outside every function"))
            .hint("move this line to the top of the shader")
    } else if context.says("cannot initialize this type of qualifier") {
        context
            .error("an input gets its value from outside, and cannot be given one here")
            .hint("remove the value, or make it a `const`")
    } else if context.says("function syntax on variable") || context.says("subroutine call expected") {
        return called_value(context);
    } else {
        return None;
    };
    Some(problem.into())
}

/// `2.0(x)` and `a(x)`: a product, or a function that a variable hides.
fn called_value(context: &ErrorContext) -> Option<Diagnosis> {
    let outline = context.outline;
    let opens_call = |&index: &usize| {
        outline.word(index + 1) == "("
            && (outline.tokens[index].kind != Kind::Punctuation || outline.word(index) == ")")
    };
    let is_value = |&index: &usize| {
        outline.tokens[index].kind != Kind::Name
            || outline.declaration_of(index).is_some()
            || outline.word(index) == context.reported.subject
    };
    let index = outline
        .statement(context.index)
        .filter(opens_call)
        .filter(is_value)
        .min_by_key(|index| index.abs_diff(context.index))?;
    let token = outline.tokens[index];
    let name = token.text;
    if glsl::builtins::find(name).is_some() || outline.functions.iter().any(|function| function.name.text == name) {
        let problem = Diagnostic::error(format!("a variable called `{name}` hides the function `{name}` here"));
        return Some(problem.at(token.span()).hint("give the variable another name").into());
    }

    let fallback = Diagnostic::error("this is a value, and only a function takes arguments in brackets");
    Some(Diagnosis { fixes: vec![missing_times(context, index)], fallback: fallback.at(token.span()) })
}

fn redefinition(context: &ErrorContext) -> Diagnosis {
    let (outline, name) = (context.outline, &context.reported.subject);
    let variables = outline.declarations.iter().filter(|found| found.scope != Scope::Field).map(|found| found.name);
    let earlier = variables
        .chain(outline.functions.iter().map(|found| found.name))
        .filter(|found| found.text == name && found.start < context.span().start);
    let place = earlier
        .map(|found| found.start)
        .max()
        .map_or(String::new(), |at| format!(" on line {}", line_of(outline.text, at)));
    let message = format!("`{name}` is already defined{place}");
    let again =
        outline.declarations.iter().find(|found| found.name.span() == context.span() && !found.initializer.is_empty());
    let fix = again.map(|found| {
        proposal(
            format!("{message}: to change it, leave out the type"),
            context.span(),
            Edit::new(found.ty.start..found.name.start, ""),
        )
    });
    Diagnosis {
        fixes: fix.into_iter().collect(),
        fallback: context.error(message).hint("give one of them another name"),
    }
}

fn condition(context: &ErrorContext) -> Diagnosis {
    let outline = context.outline;
    let statement = outline.statement(context.index);
    let open = statement.clone().find(|&index| matches!(outline.word_before(index), "if" | "while"));
    let tested = open.and_then(|open| outline.arguments(open).pop()).filter(|tested| !tested.is_empty());
    let sign = tested
        .clone()
        .unwrap_or(statement)
        .find(|&index| outline.word(index) == "=")
        .map(|index| outline.tokens[index].span());
    let fix =
        sign.map(|span| proposal("`=` sets a value: to compare two, write `==`", span.clone(), Edit::new(span, "==")));
    let ty = tested.as_ref().and_then(|tested| types_of(context, std::slice::from_ref(tested))?.pop());
    let found = ty.map_or(String::new(), |ty| format!(", and this is {}", a(&ty)));
    let fallback = Diagnostic::error(format!("a condition must be true or false{found}"))
        .at(tested.map_or(context.span(), |tested| outline.bytes(&tested)))
        .hint("compare it with something, as in `x > 0.0`");
    Diagnosis { fixes: fix.into_iter().collect(), fallback }
}
