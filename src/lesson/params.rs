//! Checks a lesson's params against the variables of its steps.

use toml::Spanned;

use super::{Lesson, Param, Step};
use crate::{
    diagnostic::Diagnostic,
    glsl::{Outline, literal::SliderVariable},
};

/// Fills in each param's `declared_in`, and returns its errors. A param that matches no variable is an error only if
/// `complete`, which says that every step was built.
pub fn bind_params(params: &mut [(&Spanned<String>, &mut Param)], lesson: &Lesson, complete: bool) -> Vec<Diagnostic> {
    let mut faults: Vec<_> = params.iter().map(|(_, param)| range_fault(param)).collect();
    let steps = if params.is_empty() { &[][..] } else { &lesson.steps };
    for (step, text) in steps.iter().flat_map(|step| lesson.texts_of(step).into_iter().map(move |text| (step, text))) {
        if !params.iter().any(|(name, _)| text.contains(name.get_ref())) {
            continue;
        }
        let outline = Outline::new(&text);
        for (index, (name, param)) in params.iter_mut().enumerate() {
            let variables: Vec<_> =
                SliderVariable::named(&outline, name.get_ref(), param.function.as_deref()).collect();
            param.declared_in.extend(variables.iter().map(|variable| variable.function.clone()));
            faults[index] = faults[index].take().or_else(|| variable_fault(name.get_ref(), param, &variables, step));
        }
    }
    let mut problems = Vec::new();
    for ((name, param), fault) in params.iter().zip(faults) {
        problems.extend(fault.map(|fault| fault.at(name.span())));
        if param.declared_in.is_empty() && complete {
            problems.push(names_nothing(name.get_ref(), param, steps).at(name.span()));
        }
    }
    problems
}

fn range_fault(param: &Param) -> Option<Diagnostic> {
    let listed = param.presets.iter().chain(&param.default).flat_map(|numbers| numbers.as_slice());
    let message = if !listed.chain([&param.min, &param.max, &param.step].into_iter().flatten()).all(|n| n.is_finite()) {
        "a param's numbers must be finite"
    } else if param.min.zip(param.max).is_some_and(|(min, max)| min >= max) {
        "`min` must be less than `max`"
    } else if param.step.is_some_and(|step| step <= 0.0) {
        "`step` must be above 0"
    } else {
        return None;
    };
    Some(Diagnostic::error(message).hint("write a range such as `min = 0`, `max = 1`, `step = 0.01`"))
}

fn variable_fault(name: &str, param: &Param, variables: &[SliderVariable], step: &Step) -> Option<Diagnostic> {
    let shape = variables.first()?.shape;
    if variables.len() > 1 {
        let problem =
            Diagnostic::error(format!("the param `{name}` names {} variables in step `{}`", variables.len(), step.id));
        return Some(problem.hint("say which with `in = \"FUNCTION\"`, or rename one"));
    }
    let wrong_size =
        param.presets.iter().chain(&param.default).find(|numbers| shape.fit(numbers.as_slice()).is_none())?;
    let message =
        format!("{:?} does not fit `{name}`, which is a {shape} in step `{}`", wrong_size.as_slice(), step.id);
    Some(Diagnostic::error(message).hint(format!("give each preset and default as many numbers as a {shape} has")))
}

fn names_nothing(name: &str, param: &Param, steps: &[Step]) -> Diagnostic {
    let (mut names, mut functions) = (indexmap::IndexSet::new(), indexmap::IndexSet::new());
    for step in steps {
        let outline = Outline::new(&step.code);
        functions.extend(outline.functions.iter().map(|found| found.name.text));
        let variables = outline.declarations.iter().filter(|found| SliderVariable::of(&outline, found).is_some());
        names.extend(variables.map(|found| found.name.text));
    }
    if let Some(function) = param.function.as_deref().filter(|function| !functions.contains(function)) {
        let problem = Diagnostic::error(format!("the param `{name}` is `in` `{function}`, which is no function"));
        return problem.choose_from(function, functions);
    }
    let place = param.function.as_ref().map_or(String::new(), |function| format!(" in `{function}`"));
    Diagnostic::error(format!("the param `{name}` names nothing{place}"))
        .choose_from(name, names)
        .hint(format!("a slider needs a uniform, or a variable set to a plain number: `float {name} = 1.0;`"))
}
