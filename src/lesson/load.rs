//! Builds a lesson from its file: applies each diff to its parent, and checks ids and params.

use std::{collections::HashMap, sync::Arc};

use toml::Spanned;

use super::{
    Lesson, Param, Step,
    format::StepFile,
    parse::{parse, step_extents},
    patch::{self, LineFrom},
    place::Place,
};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    glsl::{Outline, knob::Knob},
};

/// The most text that the shaders of one lesson may add up to.
const MAX_TOTAL_CODE: usize = 256 << 20;
const ASPECTS: std::ops::RangeInclusive<f32> = 0.1..=10.0;

/// As much of a lesson as could be built, and all that is wrong with it.
pub struct Loaded {
    pub lesson: Option<Lesson>,
    pub problems: Vec<Diagnostic>,
}

impl Loaded {
    /// The lesson, if it has no errors.
    pub fn whole(self) -> Result<Lesson, Vec<Diagnostic>> {
        self.lesson.filter(|_| !self.problems.iter().any(Diagnostic::is_error)).ok_or(self.problems)
    }

    /// The lesson without its faulty steps, and their errors. An error outside the steps leaves nothing to use.
    pub fn usable(self) -> Result<(Lesson, Vec<Diagnostic>), Vec<Diagnostic>> {
        let Some(lesson) = self.lesson else { return Err(self.problems) };
        if !self.problems.iter().any(Diagnostic::is_error) {
            return Ok((lesson, Vec::new()));
        }
        let extents = step_extents(lesson.source.text());
        let step_of = |error: &Diagnostic| {
            let at = error.span.as_ref()?.start;
            extents.iter().position(|extent| extent.contains(&at))
        };
        let faulty: Option<Vec<_>> = self.problems.iter().filter(|problem| problem.is_error()).map(step_of).collect();
        // A step with a misspelt key is built so that `check` can go on, but it is not what its author meant.
        match faulty.and_then(|faulty| build(&lesson.id, &lesson.source, &faulty, &mut Vec::new())) {
            Some(rest) if !rest.steps.is_empty() => Ok((rest, self.problems)),
            _ => Err(self.problems),
        }
    }
}

impl Lesson {
    pub fn load(id: &str, source: Source) -> Loaded {
        let mut problems = Vec::new();
        let lesson = build(id, &source, &[], &mut problems);
        problems.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
        Loaded { lesson, problems: problems.into_iter().map(|problem| problem.within(&source)).collect() }
    }
}

/// The steps at the positions `left_out` count as faulty.
fn build(id: &str, source: &Source, left_out: &[usize], problems: &mut Vec<Diagnostic>) -> Option<Lesson> {
    let (mut file, written) = parse(source.text(), problems)?;
    let count = written.len();
    let mut builder = Builder { source, steps: Vec::new(), ids: HashMap::new(), previous: None, problems };
    let (mut total_code, mut unbuilt) = (0, Vec::new());
    for (position, step) in written.into_iter().enumerate() {
        let (id, index) = match step {
            Ok(step) if left_out.contains(&position) || (!left_out.is_empty() && builder.lacks_start(&step)) => {
                (Some(step.id.into_inner()), None)
            }
            Ok(step) => (Some(step.id.get_ref().clone()), builder.add(step)),
            Err(id) => (id, None),
        };
        builder.previous = Some(index);
        if let Some(id) = id
            && builder.ids.entry(id.clone()).or_insert(index).is_none()
        {
            unbuilt.push(id);
        }
        total_code += index.map_or(0, |index| builder.steps[index].code.len());
        if total_code > MAX_TOTAL_CODE {
            let message = format!("the lesson's shaders add up to more than {} MiB", MAX_TOTAL_CODE >> 20);
            problems.push(Diagnostic::error(message).hint("split it into several lessons"));
            return None;
        }
    }
    let steps = builder.steps;
    if let Some(aspect) = file.aspect.as_ref().filter(|aspect| !ASPECTS.contains(aspect.get_ref())) {
        let problem = Diagnostic::error("`aspect` must lie between 0.1 and 10").at(aspect.span());
        problems.push(problem.hint("it is the canvas's width divided by its height: 1.0 is square"));
    }
    let mut params: Vec<_> = file.params.iter_mut().collect();
    problems.extend(bind_params(&mut params, &steps, steps.len() == count));
    Some(Lesson {
        id: id.into(),
        title: file.title,
        summary: file.summary,
        aspect: file.aspect.map(Spanned::into_inner).filter(|aspect| ASPECTS.contains(aspect)),
        params: file.params.into_iter().map(|(name, param)| (name.into_inner(), param)).collect(),
        steps,
        unbuilt,
        source: source.clone(),
        is_bare: false,
    })
}

/// A step's index, or nothing for a step that could not be built.
type Built = Option<usize>;

struct Builder<'a> {
    source: &'a Source,
    steps: Vec<Step>,
    ids: HashMap<String, Built>,
    previous: Option<Built>,
    problems: &'a mut Vec<Diagnostic>,
}

impl Builder<'_> {
    fn refuse(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        self.problems.push(Diagnostic::error(message).at(span).hint(hint));
    }

    /// Whether it is an exercise whose starting code could not be built.
    fn lacks_start(&self, step: &StepFile) -> bool {
        let parent = step.from.as_ref().map_or(self.previous, |from| self.ids.get(from.get_ref()).copied());
        step.exercise.is_some() && parent == Some(None)
    }

    fn add(&mut self, step: StepFile) -> Built {
        let (id, span) = (step.id.get_ref(), step.id.span());
        if id.trim().is_empty() || id.contains(char::is_control) {
            self.refuse(
                span.clone(),
                "a step's id must be a short name on one line",
                "write one such as \"first-line\"",
            );
        } else if self.ids.contains_key(id) {
            self.refuse(span.clone(), format!("the id `{id}` is repeated"), "give each step an id of its own");
        }
        let parent = match &step.from {
            None => self.previous,
            Some(from) => Some(self.earlier(from)),
        };
        let (code, origins) = match (&step.code, &step.diff, parent) {
            (Some(_), Some(diff), _) => {
                self.refuse(diff.span(), format!("step `{id}` has both `code` and `diff`"), "keep one of them");
                return None;
            }
            (Some(code), None, _) => (code.get_ref().as_str().into(), Place::of_lines(self.source.text(), code).into()),
            (None, _, None) => {
                self.refuse(
                    span,
                    "the first step has no `code`",
                    "give it a whole shader, which later diffs can change",
                );
                return None;
            }
            // The parent's own error explains this step's.
            (None, _, Some(None)) => return None,
            (None, None, Some(Some(parent))) => (self.steps[parent].code.clone(), self.steps[parent].origins.clone()),
            (None, Some(diff), Some(Some(parent))) => self.patched(parent, diff)?,
        };
        if let (Some(exercise), None) = (&step.exercise, parent) {
            self.refuse(
                exercise.span(),
                "the first step cannot be an exercise",
                "put a step with the starting code before it",
            );
        }
        fn split<T>(spanned: Spanned<T>) -> (T, Span) {
            let span = spanned.span();
            (spanned.into_inner(), span)
        }
        self.steps.push(Step {
            title: step.title.unwrap_or_else(|| id.clone()),
            id: step.id.into_inner(),
            text: step.text,
            code,
            parent: parent.flatten(),
            watch: step.watch.map(split),
            exercise: step.exercise.filter(|_| parent.flatten().is_some()).map(split),
            expects: step.expect.into_iter().map(split).collect(),
            span,
            origins,
        });
        Some(self.steps.len() - 1)
    }

    fn earlier(&mut self, from: &Spanned<String>) -> Built {
        let name = from.get_ref();
        self.ids.get(name).copied().unwrap_or_else(|| {
            let problem = Diagnostic::error(format!("`from` names `{name}`, which is no earlier step")).at(from.span());
            self.problems.push(problem.choose_from(name, self.steps.iter().map(|step| step.id.as_str())));
            None
        })
    }

    fn patched(&mut self, parent: usize, diff: &Spanned<String>) -> Option<(Arc<str>, Arc<[Place]>)> {
        let (parent, file) = (&self.steps[parent], self.source.text());
        let places = Place::of_lines(file, diff);
        match patch::apply(&parent.code, diff.get_ref()) {
            Ok(patched) => {
                let origin = |from: &LineFrom| match *from {
                    LineFrom::Old(line) => parent.origins[line],
                    LineFrom::Diff { line, skipped } => places[line].after(file, skipped),
                };
                Some((patched.text.into(), patched.lines.iter().map(origin).collect()))
            }
            Err(misfits) => {
                for misfit in misfits {
                    let length = diff.get_ref().lines().nth(misfit.line).map_or(0, |line| line.trim().len());
                    let span = places.get(misfit.line).map_or(diff.span(), |place| place.span(file, 0..length));
                    self.problems.push(misfit.describe(&format!("step `{}`", parent.id)).at(span));
                }
                None
            }
        }
    }
}

/// Finds each param's `homes`, and returns its faults.
/// `complete` says that every step was built, so a variable that none has is truly missing.
fn bind_params(params: &mut [(&Spanned<String>, &mut Param)], steps: &[Step], complete: bool) -> Vec<Diagnostic> {
    let mut faults: Vec<_> = params.iter().map(|(_, param)| range_fault(param)).collect();
    for step in steps {
        if !params.iter().any(|(name, _)| step.code.contains(name.get_ref())) {
            continue;
        }
        let outline = Outline::new(&step.code);
        for (index, (name, param)) in params.iter_mut().enumerate() {
            let knobs: Vec<_> = Knob::named(&outline, name.get_ref(), param.function.as_deref()).collect();
            param.homes.extend(knobs.iter().map(|knob| knob.function.clone()));
            faults[index] = faults[index].take().or_else(|| knob_fault(name.get_ref(), param, &knobs, step));
        }
    }
    let mut problems = Vec::new();
    for ((name, param), fault) in params.iter().zip(faults) {
        problems.extend(fault.map(|fault| fault.at(name.span())));
        if param.homes.is_empty() && complete {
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

fn knob_fault(name: &str, param: &Param, knobs: &[Knob], step: &Step) -> Option<Diagnostic> {
    let shape = knobs.first()?.shape;
    if knobs.len() > 1 {
        let problem =
            Diagnostic::error(format!("the param `{name}` names {} variables in step `{}`", knobs.len(), step.id));
        return Some(problem.hint("say which with `in = \"FUNCTION\"`, or rename one"));
    }
    let misfit = param.presets.iter().chain(&param.default).find(|numbers| shape.fit(numbers.as_slice()).is_none())?;
    let message = format!("{:?} does not fit `{name}`, which is a {shape} in step `{}`", misfit.as_slice(), step.id);
    Some(Diagnostic::error(message).hint(format!("give each preset and default as many numbers as a {shape} has")))
}

fn names_nothing(name: &str, param: &Param, steps: &[Step]) -> Diagnostic {
    let (mut names, mut functions) = (indexmap::IndexSet::new(), indexmap::IndexSet::new());
    for step in steps {
        let outline = Outline::new(&step.code);
        functions.extend(outline.functions.iter().map(|found| found.name.text));
        let knobs = outline.declarations.iter().filter(|found| Knob::of(&outline, found).is_some());
        names.extend(knobs.map(|found| found.name.text));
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
