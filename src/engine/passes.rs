//! A project's passes as programs and draw calls, and what is to be said of them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Engine, Problems, Sketch, TO_THE_END,
    playback::PassBuffers,
    project_view::{VIEWED, output_of, viewer},
};
use crate::{
    diagnostic::{Diagnostic, deduplicate},
    gpu::{BoundTexture, DrawCall, Inputs, Program, Size},
    project::{self, Channel, Dimension, Feed, Filter, Output, Project, directives, limits::CUBE_SIDE},
    shader::{
        Variant,
        inputs::{CUBE_FACE, Known, sized_sampler},
    },
};

/// What a picture depends on, besides its code.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ShaderTraits {
    pub follows_clock: bool,
    pub follows_mouse: bool,
    pub follows_keys: bool,
    /// Whether any pass takes derivatives, which sampling with mipmaps does too.
    pub uses_derivatives: bool,
    /// Of the pass in view.
    pub can_be_undefined: bool,
}

impl ShaderTraits {
    /// The inputs without what makes no difference to the picture.
    pub fn of_interest(self, inputs: &Inputs) -> Inputs {
        let timed = if self.follows_clock { inputs.clone() } else { Inputs::default() };
        let mouse = if self.follows_mouse { inputs.mouse } else { Default::default() };
        let keys = if self.follows_keys { inputs.keys.clone() } else { Default::default() };
        Inputs { mouse, keys, watched_pass: inputs.watched_pass, ..timed }
    }
}

/// The variant in which a pass is drawn for the picture.
pub(super) fn drawn_as(output: Output) -> Variant {
    if output == Output::Screen { Variant::Picture } else { Variant::Store(output) }
}

/// The texture that takes the place of a project's picture or is that picture, if there is one.
fn shown_texture(sketch: &Sketch, variant: &Variant) -> Option<Channel> {
    let project_view = sketch.project_view.as_ref()?;
    let kept = || {
        output_of(&project_view.project, project_view.project.passes.len() - 1).filter(|_| *variant == Variant::Picture)
    };
    project_view.viewing.clone().or_else(kept)
}

impl Engine {
    /// The samplers that read floats which this device cannot filter.
    fn unfilterable<'a>(
        &self,
        project: &Project,
        channels: impl IntoIterator<Item = (&'a str, &'a Channel)>,
    ) -> Vec<(String, bool)> {
        let reads_floats = |channel: &Channel| matches!(channel.feed, Feed::Pass(pass) if project.passes[pass].output == Output::Floats);
        let found = channels
            .into_iter()
            .filter(|(_, channel)| reads_floats(channel) && self.gpu().is_ok_and(|gpu| !gpu.can_filter_floats()));
        found.map(|(name, channel)| (name.into(), channel.filter != Filter::Nearest)).collect()
    }

    /// The program of one pass, and that pass as a plain sketch.
    fn pass_program(
        &self,
        sketch: &Sketch,
        project: &Project,
        pass: usize,
        variant: &Variant,
    ) -> Result<(Sketch, Arc<Program>), Problems> {
        if !project.errors.is_empty() {
            return Err(project.errors.clone());
        }
        self.keep_programs(2 * project.passes.len());
        let (flat, channels) = (sketch.pass_sketch(pass), &project.passes[pass].channels);
        let unfilterable = self.unfilterable(project, channels.iter().map(|(name, channel)| (&**name, channel)));
        let place =
            |problems: Problems| Vec::from_iter(problems.into_iter().map(|problem| flat.unit.place(project, problem)));
        let program = self
            .plain_program(&flat.sketch, &flat.variant(sketch, variant.clone()), unfilterable, sketch)
            .map_err(place)?;
        for sampler in &program.compiled.samplers {
            if let Some((name, channel)) =
                channels.iter().find(|(name, channel)| *name == sampler.name && channel.dimension != sampler.dimension)
            {
                let [has, needs] = [sampler.dimension, channel.dimension].map(Dimension::sampler_type);
                let problem =
                    Diagnostic::error(format!("`{name}` is a `{has}`, and what is bound to it needs a `{needs}`"));
                return Err(place(
                    at_sampler(problem.hint("change the declaration, or bind something else"), &flat.sketch, name)
                        .into(),
                ));
            }
        }
        Ok((flat.sketch, program))
    }

    fn viewer_program(
        &self,
        sketch: &Sketch,
        project: &Project,
        channel: &Channel,
        variant: &Variant,
    ) -> Result<(Sketch, Arc<Program>), Problems> {
        let viewer = viewer(channel.dimension);
        let program = self.plain_program(&viewer, variant, self.unfilterable(project, [(VIEWED, channel)]), sketch)?;
        Ok((viewer, program))
    }

    /// For the picture, of the last pass; else of the pass in view.
    pub(super) fn project_program(
        &self,
        sketch: &Sketch,
        project: &Project,
        variant: &Variant,
    ) -> Result<Arc<Program>, Problems> {
        let found = match shown_texture(sketch, variant) {
            Some(channel) => self.viewer_program(sketch, project, &channel, variant),
            None => self.pass_program(sketch, project, subject(sketch, project, variant), variant),
        };
        found.map(|found| found.1)
    }

    /// Every pass's program as it is drawn, or all their errors.
    pub(super) fn pass_programs(
        &self,
        sketch: &Sketch,
        project: &Project,
    ) -> Result<Vec<(Sketch, Arc<Program>)>, Problems> {
        let (mut programs, mut errors) = (Vec::new(), Vec::<Diagnostic>::new());
        for (pass, own) in project.passes.iter().enumerate() {
            match self.pass_program(sketch, project, pass, &drawn_as(own.output)) {
                Ok(program) => programs.push(program),
                Err(found) => errors.extend(found),
            }
        }
        // An error in Common is found in every pass.
        if errors.is_empty() { Ok(programs) } else { Err(deduplicate(errors)) }
    }

    pub(super) fn project_draw_call(
        &self,
        sketch: &Sketch,
        project: &Project,
        variant: &Variant,
        canvas: Size,
        inputs: &Inputs,
    ) -> Result<DrawCall, Problems> {
        let needs_passes = shown_texture(sketch, variant).is_none_or(|channel| matches!(channel.feed, Feed::Pass(_)));
        let (buffers, inputs) = match project.has_memory() && needs_passes {
            true => self.play(sketch, project, canvas, inputs, TO_THE_END)?,
            false => (PassBuffers::default(), inputs.clone()),
        };
        let Some(channel) = shown_texture(sketch, variant) else {
            let pass = subject(sketch, project, variant);
            let compiled = self.pass_program(sketch, project, pass, variant)?;
            return self.pass_draw_call(project, pass, &compiled, &buffers, canvas, &inputs);
        };
        let (viewer, program) = self.viewer_program(sketch, project, &channel, variant)?;
        let channels = vec![self.bound(sketch, &channel, &buffers, usize::MAX, &inputs)?];
        Ok(DrawCall { channels, ..viewer.binder().draw_call(program, canvas, &inputs) })
    }

    /// A pass with its channels as it reads them in the frame that `buffers` is at. Of the cube pass, the first face.
    pub(super) fn pass_draw_call(
        &self,
        project: &Project,
        pass: usize,
        (flat, program): &(Sketch, Arc<Program>),
        buffers: &PassBuffers,
        canvas: Size,
        inputs: &Inputs,
    ) -> Result<DrawCall, Problems> {
        let own = &project.passes[pass];
        let bound = |name: &str| {
            let channel = own.channels.iter().find(|found| found.0 == name).map(|found| &found.1);
            channel
                .map(|channel| {
                    Ok::<_, Problems>((channel.dimension, self.bound(flat, channel, buffers, pass, inputs)?))
                })
                .transpose()
        };
        let mut call = flat.binder().draw_call(
            program.clone(),
            if own.output == Output::Cube { [CUBE_SIDE; 2] } else { canvas },
            inputs,
        );
        for sampler in &program.compiled.samplers {
            call.channels
                .push(bound(&sampler.name)?.map_or_else(|| self.unbound(sampler.dimension), |found| Ok(found.1))?);
        }
        for (input, value) in program.compiled.inputs.iter().zip(&mut call.values) {
            // On Shadertoy a cubemap has no size.
            if let Some((dimension @ (Dimension::Flat | Dimension::Volume), texture)) =
                sized_sampler(&input.name).map_or(Ok(None), |name| bound(&name))?
            {
                let [width, height] = texture.size().map(|side| side as f32);
                *value = [width, height, if dimension == Dimension::Volume { width } else { 1.0 }, 0.0];
            }
        }
        Ok(DrawCall { pass, ..call })
    }

    /// `reader` is the index of the pass that reads it.
    fn bound(
        &self,
        owner: &Sketch,
        channel: &Channel,
        buffers: &PassBuffers,
        reader: usize,
        inputs: &Inputs,
    ) -> Result<BoundTexture, Problems> {
        let texture = match channel.feed {
            Feed::Pass(pass) => buffers.as_read(pass, reader),
            _ => self.texture(owner, channel, inputs)?,
        };
        let is_tile = texture.width().is_power_of_two() && texture.height().is_power_of_two();
        let wrap = channel.wrap.unwrap_or(if is_tile { project::Wrap::Repeat } else { project::Wrap::Clamp });
        Ok(BoundTexture { texture, filter: channel.filter, wrap })
    }

    pub fn traits(&self, sketch: &Sketch) -> Result<ShaderTraits, Problems> {
        let programs = self.drawn_programs(sketch)?;
        let reads = |kind: fn(Known) -> bool| programs.iter().any(|(_, program)| program.reads(kind));
        let has = |is_it: fn(&Feed) -> bool| {
            sketch.project().is_some_and(|project| project.channels().any(|channel| is_it(&channel.feed)))
        };
        Ok(ShaderTraits {
            follows_clock: reads(Known::follows_clock)
                || has(|feed| matches!(feed, Feed::Pass(_) | Feed::Audio | Feed::Video))
                || sketch.has_memory(),
            follows_mouse: reads(Known::follows_mouse),
            follows_keys: has(|feed| *feed == Feed::Keyboard),
            uses_derivatives: programs.iter().any(|(_, program)| program.compiled.uses_derivatives),
            can_be_undefined: programs[sketch.project_view.as_ref().map_or(0, |project_view| project_view.tab.pass)]
                .1
                .compiled
                .can_be_undefined,
        })
    }

    /// Each pass as a plain sketch, with the program that draws it.
    pub fn drawn_programs(&self, sketch: &Sketch) -> Result<Vec<(Sketch, Arc<Program>)>, Problems> {
        match sketch.project() {
            Some(project) => self.pass_programs(sketch, project),
            None => Ok(vec![(sketch.clone(), self.program(sketch, &Variant::Picture)?)]),
        }
    }

    /// What is odd about a shader that compiles, in all its passes.
    pub fn warnings(&self, sketch: &Sketch) -> Result<Problems, Problems> {
        let mut all = Problems::new();
        for (pass, (flat, program)) in self.drawn_programs(sketch)?.iter().enumerate() {
            all.extend(sketch.warnings_of(pass, flat, program));
        }
        Ok(deduplicate(all))
    }
}

impl Sketch {
    /// `flat` is the pass as a plain sketch, and `program` what draws it.
    fn warnings_of(&self, pass: usize, flat: &Self, program: &Program) -> Problems {
        let mut warnings = flat.warnings(program);
        let Some(project) = self.project() else { return warnings };
        let (unit, own) = (project.unit(pass), &project.passes[pass]);
        let unbound =
            program.compiled.samplers.iter().filter(|sampler| own.channels.iter().all(|bound| bound.0 != sampler.name));
        let offer = |sampler: &crate::shader::Sampler| {
            let name = &sampler.name;
            let warning = Diagnostic::warning(format!("nothing is bound to `{name}`, so it reads as black"))
                .hint(format!("drop a photo on the window, or pass `--texture {name}=photo.png`"));
            let mut warning = unit.place(project, at_sampler(warning, flat, name));
            let text = warning
                .file
                .as_ref()
                .map(|file| &file.text)
                .filter(|_| sampler.dimension == Dimension::Flat && !name.contains('['));
            warning.fix = text.map(|text| directives::bind(text, name, "stock:london"));
            warning
        };
        warnings = warnings.into_iter().map(|warning| unit.place(project, warning)).chain(unbound.map(offer)).collect();
        warnings
    }

    /// Says which inputs are not the real thing.
    pub fn stand_in_warning(&self) -> Option<Diagnostic> {
        let mut names = Vec::from_iter(
            self.project()?.channels().filter(|channel| channel.is_stand_in()).map(|channel| channel.feed.name()),
        );
        names.sort();
        names.dedup();
        let warning =
            Diagnostic::warning(format!("stand-ins take the place of Shadertoy's own media: {}", names.join(", ")));
        (!names.is_empty())
            .then(|| warning.hint("`--media DIR` uses the stock images in a folder, and `--texture` one of your own"))
    }
}

/// The pass that a variant is about.
fn subject(sketch: &Sketch, project: &Project, variant: &Variant) -> usize {
    let in_view =
        sketch.project_view.as_ref().filter(|_| *variant != Variant::Picture).map(|project_view| project_view.tab.pass);
    in_view.unwrap_or(project.passes.len() - 1)
}

fn at_sampler(mut problem: Diagnostic, flat: &Sketch, name: &str) -> Diagnostic {
    problem.span = directives::samplers(&flat.text)
        .into_iter()
        .find(|found| name.split('[').next() == Some(found.name))
        .map(|found| found.span);
    problem
}

/// Turns a cube pass's draw call to another face.
pub(super) fn turn_to_face(call: &mut DrawCall, face: u32) {
    let inputs = call.program.compiled.inputs.iter().zip(&mut call.values);
    inputs.filter(|(input, _)| input.name == CUBE_FACE).for_each(|(_, value)| value[0] = face as f32);
}
