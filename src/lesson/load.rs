//! Builds a lesson from its file: applies each diff to its parent, and checks ids and params.

use std::{collections::HashMap, sync::Arc};

use toml::Spanned;

use super::{
    Lesson, Step,
    format::{ChannelFile, ChannelFiles, StepFile},
    params::bind_params,
    parse::{parse, step_extents},
    patch::{self, LineFrom, RejectedHunk},
    place::FilePosition,
    prose, slips,
};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    project::{Assets, Binding, Bindings, COMMON, CUBE, IMAGE, Part},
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
        match faulty.and_then(|faulty| build(&lesson.id, &lesson.source, &lesson.assets, &faulty, &mut Vec::new())) {
            Some(rest) if !rest.steps.is_empty() => Ok((rest, self.problems)),
            _ => Err(self.problems),
        }
    }
}

impl Lesson {
    /// A lesson that reads no other files.
    pub fn load(id: &str, source: Source) -> Loaded {
        Self::load_with(id, source, &Assets::default())
    }

    pub fn load_with(id: &str, source: Source, assets: &Assets) -> Loaded {
        let mut problems = Vec::new();
        let lesson = build(id, &source, assets, &[], &mut problems);
        problems.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
        Loaded { lesson, problems: problems.into_iter().map(|problem| problem.within(&source)).collect() }
    }
}

/// Builds the lesson. The steps at the positions `left_out` are treated as faulty.
fn build(
    id: &str,
    source: &Source,
    assets: &Assets,
    left_out: &[usize],
    problems: &mut Vec<Diagnostic>,
) -> Option<Lesson> {
    let (mut file, written) = parse(source.text(), problems)?;
    let count = written.len();
    let mut builder =
        Builder { source, steps: Vec::new(), ids: HashMap::new(), previous: None, format: file.format, problems };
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
        total_code += index.map_or(0, |index| builder.steps[index].parts().iter().map(|part| part.code.len()).sum());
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
    for key in [&file.part, &file.language].into_iter().flatten().filter(|_| file.format < 2) {
        problems.push(needs_format_2("`part` and `language` need").at(key.span()));
    }
    if let Some(tag) = file.language.as_ref().filter(|tag| !prose::is_language_tag(tag.get_ref())) {
        let problem = Diagnostic::error("`language` must be a language tag").at(tag.span());
        problems.push(problem.hint("write one such as \"en\", \"ar\" or \"pt-BR\""));
    }
    let mut lesson = Lesson {
        id: id.into(),
        title: file.title,
        summary: file.summary,
        part: file.part.map(Spanned::into_inner),
        language: file.language.map(Spanned::into_inner).filter(|tag| prose::is_language_tag(tag)),
        has_maths: file.format >= 2,
        aspect: file.aspect.map(Spanned::into_inner).filter(|aspect| ASPECTS.contains(aspect)),
        params: Default::default(),
        steps,
        unbuilt,
        source: source.clone(),
        is_bare: false,
        is_shadertoy: false,
        assets: Arc::default(),
    };
    lesson.gather(assets.clone());
    problems.extend(bind_params(&mut Vec::from_iter(file.params.iter_mut()), &lesson, lesson.steps.len() == count));
    lesson.params = file.params.into_iter().map(|(name, param)| (name.into_inner(), param)).collect();
    Some(lesson)
}

/// `what` is the start of the message, including its verb: "`basics` needs".
fn needs_format_2(what: &str) -> Diagnostic {
    Diagnostic::error(format!("{what} lesson format 2")).hint("write `format = 2` at the top")
}

/// A step's index, or nothing for a step that could not be built.
type Built = Option<usize>;

/// A part's text, and where each of its lines stands in the file.
struct LocatedCode {
    code: Arc<str>,
    origins: Arc<[FilePosition]>,
}

struct Builder<'a> {
    source: &'a Source,
    steps: Vec<Step>,
    ids: HashMap<String, Built>,
    previous: Option<Built>,
    format: i64,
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
        // If the parent failed to build, skip this step without a second error.
        let inherited = match parent {
            Some(None) if step.code.is_none() => return None,
            parent => parent.flatten().map(|parent| self.steps[parent].clone()),
        };
        let built = self.with_parts(&step, inherited)?;
        if let Some(key) = step.key_of_format_2().filter(|_| self.format < 2) {
            self.problems.push(needs_format_2(key).at(span.clone()));
        }
        self.problems.extend(slips::misuse(&step, parent.is_some()));
        let slips = match parent.flatten() {
            Some(parent) => slips::build(&step.slips, &built, &self.steps[parent], self.source.text(), self.problems),
            None => Vec::new(),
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
            parent: parent.flatten(),
            watch: step.watch.map(split),
            exercise: step.exercise.filter(|_| parent.flatten().is_some()).map(split),
            prediction: (step.predict && !slips.is_empty()).then(|| step.question.unwrap_or_default()),
            basics: step.basics,
            slips,
            expects: step.expect.into_iter().map(split).collect(),
            span,
            ..built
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

    /// The parent's parts, with this step's changes to each.
    fn with_parts(&mut self, step: &StepFile, parent: Option<Step>) -> Option<Step> {
        let (id, is_first) = (step.id.get_ref(), parent.is_none());
        let mut built = Step { focus: IMAGE.into(), ..parent.unwrap_or_default() };
        if is_first && step.code.is_none() {
            self.refuse(
                step.id.span(),
                "the first step has no `code`",
                "give it a whole shader, which later diffs can change",
            );
            return None;
        }
        let old = built.clone();
        for (key, pass) in step.passes.iter().rev() {
            let name = key.get_ref().as_str();
            let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '));
            let is_taken = |word: &&str| name.eq_ignore_ascii_case(word) && ![COMMON, CUBE].contains(&name);
            if !is_name || [IMAGE, COMMON, CUBE, "self", "none", "keyboard", "audio", "video"].iter().any(is_taken) {
                let hint = "call a buffer `A` or `trail`, and write `common` and `cube` in lower case; the image is the step's own `code`";
                self.refuse(key.span(), format!("a pass cannot be called `{name}`"), hint);
                return None;
            }
            if pass.code.is_none() && old.passes.iter().all(|part| part.name != name) {
                let problem = Diagnostic::error(format!("the pass `{name}` is new, and has no `code`")).at(key.span());
                self.problems.push(problem.choose_from(name, old.passes.iter().map(|part| &*part.name)));
                return None;
            }
            built.focus = name.into();
        }
        for (key, pass) in &step.passes {
            let name = key.get_ref();
            let at = built.passes.iter().position(|part| part.name == *name).unwrap_or_else(|| {
                built.passes.push(Part { name: name.clone(), ..Part::default() });
                built.passes.len() - 1
            });
            if let Some(LocatedCode { code, origins }) = self.changed(id, &old, name, &pass.code, &pass.diff)? {
                built.passes[at].code = code;
                built.origins.insert(name.clone(), origins);
            }
            rebind(&mut built.passes[at].channels, &pass.channels);
        }
        built.passes.retain(|part| !part.code.is_empty());
        if let Some(LocatedCode { code, origins }) = self.changed(id, &old, IMAGE, &step.code, &step.diff)? {
            built.code = code;
            built.origins.insert(IMAGE.into(), origins);
        }
        rebind(&mut built.channels, &step.channels);
        if built.passes.iter().all(|part| part.name != built.focus) {
            built.focus = IMAGE.into();
        }
        Some(built)
    }

    /// A part's new text: `Some(None)` if the step does not change it, and `None` after an error.
    fn changed(
        &mut self,
        id: &str,
        parent: &Step,
        part: &str,
        code: &Option<Spanned<String>>,
        diff: &Option<Spanned<String>>,
    ) -> Option<Option<LocatedCode>> {
        match (code, diff) {
            (Some(_), Some(diff)) => {
                self.refuse(diff.span(), format!("step `{id}` has both `code` and `diff`"), "keep one of them");
                None
            }
            (Some(code), None) => Some(Some(LocatedCode {
                code: code.get_ref().as_str().into(),
                origins: FilePosition::of_lines(self.source.text(), code).into(),
            })),
            (None, Some(diff)) => self.patched(parent, part, diff).map(Some),
            (None, None) => Some(None),
        }
    }

    fn patched(&mut self, parent: &Step, part: &str, diff: &Spanned<String>) -> Option<LocatedCode> {
        let (file, origins) = (self.source.text(), parent.origins.get(part)?);
        let (places, old) = (FilePosition::of_lines(file, diff), parent.passes.iter().find(|own| own.name == part));
        match patch::apply(old.map_or(&parent.code, |old| &old.code), diff.get_ref()) {
            Ok(patched) => {
                let origin = |from: &LineFrom| match *from {
                    LineFrom::Old(line) => origins[line],
                    LineFrom::Diff { line, skipped } => places[line].after(file, skipped),
                };
                Some(LocatedCode { code: patched.text.into(), origins: patched.lines.iter().map(origin).collect() })
            }
            Err(rejections) => {
                let pass = old.map_or(String::new(), |_| format!("pass `{part}` of "));
                self.problems.extend(rejection_problems(
                    &rejections,
                    diff,
                    file,
                    &format!("{pass}step `{}`", parent.id),
                ));
                None
            }
        }
    }
}

/// A diagnostic for each rejected hunk, at its line of the diff. `parent` names the shader that the diff was applied
/// to.
pub(super) fn rejection_problems(
    rejections: &[RejectedHunk],
    diff: &Spanned<String>,
    file: &str,
    parent: &str,
) -> Vec<Diagnostic> {
    let places = FilePosition::of_lines(file, diff);
    let problem = |rejection: &RejectedHunk| {
        let length = diff.get_ref().lines().nth(rejection.line).map_or(0, |line| line.trim().len());
        rejection
            .describe(parent)
            .at(places.get(rejection.line).map_or(diff.span(), |place| place.span(file, 0..length)))
    };
    rejections.iter().map(problem).collect()
}

fn rebind(bindings: &mut Bindings, changes: &ChannelFiles) {
    for (sampler, change) in changes {
        match change {
            ChannelFile::Source(source) => bindings.insert(sampler.clone(), Binding::to(source)),
            ChannelFile::Whole(binding) => bindings.insert(sampler.clone(), binding.clone()),
        };
    }
    bindings.retain(|_, binding| binding.source != "none");
}
