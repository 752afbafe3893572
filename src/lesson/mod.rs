//! Lesson files turned into steps with whole shaders. This layer knows no GPU and no window.

mod changes;
mod course;
pub mod format;
mod keys;
mod load;
mod params;
mod parse;
mod passes;
pub mod patch;
mod place;
pub mod prose;
mod slips;
mod target;

use std::{collections::BTreeMap, sync::Arc};

pub use changes::{
    DiffLine, DiffRun, LineChange, changes, difference, exact_diff, is_rewrite, near_changes, shown_lines, unified,
};
pub use course::{BUILT_IN, CHOSEN, Course, CourseEntry, Origin, SHADER_EXTENSIONS, id_of};
pub use format::{Exercise, Expect, Param, Params};
pub use load::Loaded;
pub use place::FilePosition;
pub use slips::Slip;
pub use target::{FoundStep, Target};

use crate::{
    diagnostic::{Diagnostic, Source, Span, line_of, line_span},
    project::{self, Assets, Bindings, IMAGE, Part},
};

/// The height of a canvas when no size is given.
const DEFAULT_HEIGHT: u32 = 720;

/// A canvas at the aspect, or else at 16:9.
pub fn size_at_height(aspect: Option<f32>, height: u32) -> [u32; 2] {
    [((height as f32 * aspect.unwrap_or(16.0 / 9.0)).round() as u32).max(1), height]
}

#[derive(Clone, Debug)]
pub struct Lesson {
    pub id: String,
    pub title: String,
    pub summary: String,
    /// Its heading on the course page.
    pub part: Option<String>,
    /// A BCP 47 tag.
    pub language: Option<String>,
    /// Whether `$` starts maths in its prose, as it does from format 2 on.
    pub has_maths: bool,
    /// Canvas width / height; without it the canvas fills the viewport.
    pub aspect: Option<f32>,
    pub params: Params,
    /// Never empty in a lesson that loaded without errors.
    pub steps: Vec<Step>,
    /// The ids of the steps that are left out, for an error of their own or of a step that they change.
    pub unbuilt: Vec<String>,
    pub source: Source,
    /// Whether this is a shader file shown as a lesson of one step.
    pub is_bare: bool,
    /// Whether its file is Shadertoy's JSON, with a step for each shader.
    pub is_shadertoy: bool,
    /// The other files that its steps name.
    pub assets: Arc<Assets>,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub id: String,
    pub title: String,
    pub text: String,
    /// The whole shader; for an exercise, the solution.
    pub code: Arc<str>,
    /// What the image's samplers read.
    pub channels: Bindings,
    /// The other passes, and Common.
    pub passes: Vec<Part>,
    /// The name of the part that it changes, which is in view when it opens.
    pub focus: String,
    /// Whether it has a sound pass, which stays silent.
    pub has_sound: bool,
    /// The index of the step that this one changes.
    pub parent: Option<usize>,
    pub watch: Option<(String, Span)>,
    pub exercise: Option<(Exercise, Span)>,
    /// For a prediction, the prose that stands in for `text` until it is made. It may be empty.
    pub prediction: Option<String>,
    /// An aside for people who have never programmed.
    pub basics: Option<String>,
    pub slips: Vec<Slip>,
    pub expects: Vec<(Expect, Span)>,
    /// The span of the step's id in the lesson file. The spans above are in that file too.
    pub span: Span,
    /// For each line of each part, where its first visible character stands in the lesson file.
    origins: BTreeMap<String, Arc<[place::FilePosition]>>,
}

impl Lesson {
    /// A bare shader as a lesson of one step.
    pub fn bare(id: &str, source: Source) -> Self {
        let step = Step {
            id: "shader".into(),
            title: id.into(),
            code: source.text().clone(),
            focus: IMAGE.into(),
            ..Step::default()
        };
        let (id, title) = (id.into(), id.into());
        Self {
            id,
            title,
            summary: String::new(),
            part: None,
            language: None,
            has_maths: false,
            aspect: None,
            params: Params::new(),
            steps: vec![step],
            unbuilt: Vec::new(),
            source,
            is_bare: true,
            is_shadertoy: false,
            assets: Arc::default(),
        }
    }

    pub fn step_index(&self, id: &str) -> Result<usize, Diagnostic> {
        self.steps.iter().position(|step| step.id == id).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no step `{id}`", self.id))
                .choose_from(id, self.steps.iter().map(|step| step.id.as_str()))
        })
    }

    /// Whether the editor saves code straight back to its files. That is so for a shader, and not for a lesson.
    pub fn is_editable(&self) -> bool {
        self.is_bare || self.is_shadertoy
    }

    pub fn parent_of(&self, step: &Step) -> Option<&Step> {
        step.parent.map(|index| &self.steps[index])
    }

    /// The canvas of commands that are given no size: 720 high, at the aspect or 16:9.
    pub fn default_size(&self) -> [u32; 2] {
        self.size_at_height(DEFAULT_HEIGHT)
    }

    pub fn size_at_height(&self, height: u32) -> [u32; 2] {
        size_at_height(self.aspect, height)
    }

    /// How a message names one of a step's files that does not stand in a lesson's text.
    fn name_of(&self, step: &Step, file: &str) -> String {
        let is_part = file == IMAGE || step.passes.iter().any(|part| part.name == file);
        match (is_part, self.is_shadertoy) {
            (true, true) if self.is_bare => format!("{} ({})", self.source.name(), project::label(file)),
            (true, true) => format!("{} ({}, {})", self.source.name(), step.id, project::label(file)),
            (true, false) => self.source.name().into(),
            (false, _) => self.assets.path_of(file).map_or(file.into(), |path| path.display().to_string()),
        }
    }

    /// Maps a diagnostic from `shown`, the step's shader with its sliders set, to its place in the lesson file.
    pub fn locate(&self, step: &Step, shown: &str, mut problem: Diagnostic) -> Diagnostic {
        let (name, shown) = problem.file.take().map_or((IMAGE.into(), shown.into()), |file| (file.name, file.text));
        let (Some(origins), shown) = (step.origins.get(&name), &*shown) else {
            return problem.within(&Source::new(self.name_of(step, &name), shown));
        };
        let file = self.source.text();
        let place = |span: &Span| {
            let line = line_of(shown, span.start);
            let (code, origin) = (line_span(shown, line), *origins.get(line - 1)?);
            let at = |offset: usize| offset.clamp(code.start, code.end) - code.start;
            Some(origin.span(file, at(span.start)..at(span.end)))
        };
        let span = problem.span.as_ref().and_then(place).unwrap_or(step.span.clone());
        if span.start < step.span.start {
            problem = problem.hint(format!("this is in the shader of step `{}`", step.id));
        }
        // Drop the fix: the line may be shared with other steps, so only the author can tell where to change it.
        problem.fixed_by(None).at(span).within(&self.source)
    }
}
