//! A shader with its sliders set: the text that the learner sees, and each slider's value.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Control, ProjectView, binder::Binder};
use crate::{
    diagnostic::Edit,
    glsl::{
        Outline, Scope,
        literal::{Literal, Scalar, SliderVariable},
        slider::{self, Slider, SliderComment},
    },
    gpu::Settings,
    lesson::{Param, Params, format::Numbers},
    project::directives,
    shader::{
        CompileJob, Variant,
        inputs::{self, Known},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub text: Arc<str>,
    /// The lesson's params that this text has, in the lesson's order, then the uniforms that nothing else sets.
    pub controls: Vec<Control>,
    /// The literals that reach the GPU as uniforms, in the order of the text.
    pub(super) slots: Vec<Literal>,
    pub(super) uniforms: Settings,
    /// For a shader of several files, or one that reads textures. `text` and `slots` are then of the file in view.
    pub project_view: Option<ProjectView>,
}

/// Whether a uniform holds the size of one of the text's textures.
pub(super) fn is_size(text: &str, name: &str) -> bool {
    let has = |sampler: String| {
        directives::is_channel(&sampler) || directives::samplers(text).iter().any(|own| own.name == sampler)
    };
    inputs::sized_sampler(name).is_some_and(has)
}

/// The sliders of a text's comments. A lesson's param of the same name goes first.
fn commented<'a>(outline: &Outline<'a>, params: &Params) -> Vec<Slider<'a>> {
    slider::find(outline).into_iter().flatten().filter(|slider| !params.contains_key(slider.name)).collect()
}

fn param_of(comment: &SliderComment) -> Param {
    let (min, max) = comment.range.unzip();
    Param { min, max, step: comment.step, default: comment.value.clone().map(Numbers::Many), ..Param::default() }
}

impl Sketch {
    /// One file by itself. `settings` that name nothing in the code, or do not fit it, are passed over.
    pub fn of_text(code: &Arc<str>, params: &Params, settings: &Settings) -> Self {
        let (controls, slots, uniforms) = Default::default();
        let mut sketch = Self { text: code.clone(), controls, slots, uniforms, project_view: None };
        // There is nothing to look for in the first case, and the compiler refuses the second at once.
        let has_no_sliders =
            params.is_empty() && settings.is_empty() && !code.contains("uniform") && !slider::may_have_any(code);
        if has_no_sliders || code.len() > crate::shader::limits::TEXT_BYTES {
            return sketch;
        }
        let (outline, mut edits) = (Outline::new(code), Vec::new());
        let commented = if settings.is_empty() { Vec::new() } else { commented(&outline, params) };
        for (name, value) in settings {
            let slider = commented.iter().find(|slider| slider.name == name);
            let variable =
                slider.map(|slider| slider.variable.clone()).or_else(|| Self::slider_variable(&outline, params, name));
            match variable.as_ref().map(|variable| (variable.shape.fit(value), &variable.literal)) {
                Some((Some(value), Some(literal))) => edits.push(literal.rewritten(code, &value)),
                Some((Some(value), None)) if slider.is_some() => {
                    let is_new = |slider: &&Slider| {
                        slider.comment.value.as_ref().and_then(|old| slider.variable.shape.fit(old)).unwrap_or(vec![
                            0.0;
                            value
                                .len(
                                )
                        ]) != value
                    };
                    edits.extend(slider.filter(is_new).map(|slider| slider.rewritten(code, &value)));
                }
                Some((Some(value), None)) => drop(sketch.uniforms.insert(name.clone(), value)),
                None if Known::of(name).is_some() => drop(sketch.uniforms.insert(name.clone(), value.clone())),
                _ => {}
            }
        }
        if edits.is_empty() {
            sketch.find_controls(&outline, params);
        } else {
            let text: Arc<str> = Edit::apply_all(code, edits).into();
            sketch.text = text.clone();
            sketch.find_controls(&Outline::new(&text), params);
        }
        sketch
    }

    /// A shader that belongs to no lesson.
    pub fn plain(code: &str) -> Self {
        Self::new(&code.into(), &Params::new(), &Settings::new())
    }

    /// The variable that a setting of this name turns.
    pub fn slider_variable(outline: &Outline, params: &Params, name: &str) -> Option<SliderVariable> {
        let param = params.get(name);
        let variables = SliderVariable::named(outline, name, param.and_then(|param| param.function.as_deref()));
        variables.min_by_key(|variable| param.is_some_and(|param| !param.declared_in.contains(&variable.function)))
    }

    fn find_controls(&mut self, outline: &Outline, params: &Params) {
        let commented = commented(outline, params);
        let is_loose = |found: &&crate::glsl::Declaration| {
            let name = found.name.text;
            found.scope == Scope::Global
                && outline.qualifier(found, "uniform").is_some()
                && Known::of(name).is_none()
                && !is_size(outline.text, name)
                && !params.contains_key(name)
                && commented.iter().all(|slider| slider.name != name)
                && crate::glsl::tokens(outline.text).filter(|token| token.text == name).nth(1).is_some()
        };
        let uniforms = outline.declarations.iter().filter(|found| outline.qualifier(found, "uniform").is_some());
        let loose = uniforms.take(crate::shader::limits::UNIFORMS).filter(is_loose).map(|found| found.name.text);
        for name in params.keys().map(String::as_str).chain(commented.iter().map(|slider| slider.name)).chain(loose) {
            let slider = commented.iter().find(|slider| slider.name == name);
            let variable =
                slider.map(|slider| slider.variable.clone()).or_else(|| Self::slider_variable(outline, params, name));
            let Some(SliderVariable { shape, literal, .. }) = variable else { continue };
            let param = slider
                .map(|slider| param_of(&slider.comment))
                .or_else(|| params.get(name).cloned())
                .unwrap_or_default();
            let is_in_text = slider.is_some();
            let default = param.default.as_ref().and_then(|default| shape.fit(default.as_slice()));
            let value = match &literal {
                Some(literal) => literal.value.clone(),
                None => self.uniforms.get(name).cloned().or(default).unwrap_or(vec![0.0; shape.width]),
            };
            if literal.is_none()
                && (params.contains_key(name) || is_in_text)
                && (param.default.is_some() || Known::of(name).is_none())
            {
                self.uniforms.insert(name.into(), value.clone());
            }
            self.slots.extend(literal.clone());
            self.controls.push(Control { name: name.into(), param, shape, value, literal, is_in_text });
        }
        self.slots.sort_by_key(|literal| literal.span.start);
    }

    /// Makes one more literal a uniform, for as long as it is being dragged.
    pub fn with_live(mut self, literal: Literal) -> Self {
        let at = self.slots.partition_point(|slot| slot.span.end <= literal.span.start);
        if self.slots.get(at).is_none_or(|next| next.span.start >= literal.span.end) {
            self.slots.insert(at, literal);
        }
        self
    }

    pub fn control(&self, name: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.name == name)
    }

    /// Every slider's value.
    pub fn settings(&self) -> Settings {
        self.controls.iter().map(|control| (control.name.clone(), control.value.clone())).collect()
    }

    pub(super) fn binder(&self) -> Binder<'_> {
        Binder { text: &self.text, slots: &self.slots, uniforms: &self.uniforms }
    }

    /// Of a project, the job of the pass in view.
    pub fn job(&self, variant: Variant) -> CompileJob {
        if let Some(project_view) = &self.project_view {
            let flat = self.pass_sketch(project_view.tab.pass);
            return flat.sketch.job(flat.variant(self, variant));
        }
        self.binder().job(variant)
    }

    /// A file of the sketch with a `// slider:` comment for each of its sliders, so that it has them by itself.
    pub fn with_slider_comments(&self, text: &str, params: &Params) -> String {
        let outline = Outline::new(text);
        let has_comment = Vec::from_iter(slider::find(&outline).into_iter().flatten());
        let comment = |control: &Control| {
            let is_zero = control.value.iter().all(|part| *part == 0.0);
            let is_set = params.contains_key(&control.name) || !is_zero;
            let is_plain = control.is_color() || control.shape.scalar == Scalar::Bool;
            let comment = SliderComment {
                range: (!is_plain).then(|| control.range(&control.value)),
                step: control.param.step,
                value: control.literal.is_none().then(|| control.value.clone()),
            };
            let variable =
                Self::slider_variable(&outline, params, &control.name).filter(|_| is_set && !control.is_in_text)?;
            match has_comment.iter().find(|slider| slider.name == control.name) {
                Some(slider) => comment.value.map(|value| slider.rewritten(text, &value)),
                None => comment.insertion(text, variable.name.end),
            }
        };
        Edit::apply_all(text, self.controls.iter().filter_map(comment).collect())
    }

    /// Sketches that share a pipeline have the same.
    pub fn pipeline_checksum(&self) -> u32 {
        let passes = self.project().into_iter().flat_map(|project| 0..project.passes.len());
        let others: String = passes.map(|pass| self.pass_sketch(pass).sketch.binder().pipeline_key()).collect();
        crc32fast::hash((self.binder().pipeline_key() + &others).as_bytes())
    }
}
