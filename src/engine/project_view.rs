//! A sketch that is a project: all its files with their sliders set, and the one that is in view.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::Sketch;
use crate::{
    diagnostic::Diagnostic,
    glsl::{self, literal::Literal},
    gpu::{Settings, Trace},
    lesson::{Lesson, Params, Step},
    project::{self, Assets, Channel, Dimension, Feed, Filter, IMAGE, Output, Part, Project, SplicedPass, Tab, Wrap},
    shader::{TraceEvent, Variant, Watch},
};

/// The texts that take the place of a project's files, by their names.
pub type Edited = BTreeMap<String, Arc<str>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectView {
    pub project: Arc<Project>,
    /// Of each file.
    slots: Arc<Vec<Vec<Literal>>>,
    pub tab: Tab,
    /// A texture to be shown in place of the picture.
    pub viewing: Option<Channel>,
}

/// One pass as a plain sketch.
pub struct PassSketch {
    pub sketch: Sketch,
    pub unit: SplicedPass,
}

impl PassSketch {
    /// A watch counts its expression's appearances in the file in view. This counts them in the whole pass.
    pub fn variant(&self, whole: &Sketch, variant: Variant) -> Variant {
        let moved = |watch: &Watch| {
            let span = self.unit.find(whole.project_view.as_ref()?.tab.file, &watch.span_in(&whole.text)?)?;
            Watch::of_selection(&self.unit.text, &span)
        };
        match variant {
            Variant::Watch(watch) => Variant::Watch(moved(&watch).unwrap_or(watch)),
            other => other,
        }
    }
}

impl Sketch {
    /// A shader that has no other files.
    pub fn new(code: &Arc<str>, params: &Params, settings: &Settings) -> Self {
        let image = Part { name: IMAGE.into(), code: code.clone(), ..Part::default() };
        Self::of_parts(&[image], &Edited::new(), &Assets::default(), params, settings)
    }

    pub fn of_step(lesson: &Lesson, step: &Step, settings: &Settings) -> Self {
        Self::of_parts(&step.parts(), &Edited::new(), &lesson.assets, &lesson.params, settings)
    }

    /// The image is in view.
    pub fn of_parts(parts: &[Part], edited: &Edited, assets: &Assets, params: &Params, settings: &Settings) -> Self {
        match Project::resolve(parts, edited, assets) {
            Some(project) => Self::of_project(project, params, settings),
            None => Self::of_text(edited.get(IMAGE).unwrap_or(&parts[0].code), params, settings),
        }
    }

    fn of_project(mut project: Project, params: &Params, settings: &Settings) -> Self {
        let mut own = project.files.iter().map(|file| Self::of_text(&file.text, params, settings));
        let Some(mut whole) = own.next() else { return Self::plain("") };
        let (mut texts, mut slots) = (vec![whole.text.clone()], vec![whole.slots.clone()]);
        for file in own {
            for control in file.controls {
                whole.controls.extend(whole.control(&control.name).is_none().then_some(control));
            }
            whole.uniforms.extend(file.uniforms);
            texts.push(file.text);
            slots.push(file.slots);
        }
        whole.controls.sort_by_key(|control| params.get_index_of(&control.name).unwrap_or(usize::MAX));
        project.files.iter_mut().zip(texts).for_each(|(file, text)| file.text = text);
        let tab = Tab { file: 0, pass: project.passes.len() - 1 };
        Self {
            project_view: Some(ProjectView { project: project.into(), slots: slots.into(), tab, viewing: None }),
            ..whole
        }
    }

    /// The same code with its sliders moved.
    pub fn with_settings(&self, params: &Params, settings: &Settings) -> Self {
        match &self.project_view {
            Some(project_view) => {
                Self::of_project(Project::clone(&project_view.project), params, settings).at(project_view.tab)
            }
            None => Self::of_text(&self.text, params, settings),
        }
    }

    pub fn project(&self) -> Option<&Project> {
        self.project_view.as_ref().map(|project_view| &*project_view.project)
    }

    pub fn has_memory(&self) -> bool {
        self.project().is_some_and(Project::has_memory)
    }

    /// The name and the text of each file.
    pub fn files(&self) -> Vec<(&str, &Arc<str>)> {
        self.project().map_or(vec![(IMAGE, &self.text)], |project| {
            project.files.iter().map(|file| (&*file.name, &file.text)).collect()
        })
    }

    /// Sketches that differ only in spacing and comments have the same. Comments that bind images or make sliders
    /// count through what they do.
    pub fn code_key(&self) -> String {
        let mut key = String::new();
        for (_, text) in self.files() {
            let mut follows_define = false;
            for token in glsl::tokens(text) {
                // A comment that is left open, or that ends in a backslash, takes code with it.
                if token.kind != glsl::Kind::Comment || token.is_unclosed_comment() || token.text.ends_with('\\') {
                    // With a space, `#define F (x)` has no parameter.
                    let has_parameters = follows_define && text[token.end()..].starts_with('(');
                    key.extend([
                        token.text,
                        if has_parameters {
                            ""
                        } else if token.in_directive {
                            "\t"
                        } else {
                            " "
                        },
                    ]);
                    follows_define = token.directive() == Some("define");
                }
            }
            key.push('\n');
        }
        key.extend(self.project().into_iter().flat_map(Project::channels).map(|channel| format!("{channel:?}")));
        key + &format!("{:?}", self.uniforms)
    }

    /// With another text in place of the file in view.
    pub fn with_text(&self, params: &Params, text: Arc<str>) -> Self {
        let Some(project_view) = &self.project_view else { return Self::of_text(&text, params, &self.uniforms) };
        let mut project = Project::clone(&project_view.project);
        project.files[project_view.tab.file].text = text;
        Self::of_project(project, params, &self.uniforms).at(project_view.tab)
    }

    /// All its files, one after the other.
    pub fn whole_text(&self) -> Arc<str> {
        String::from_iter(self.files().into_iter().map(|(_, text)| &**text)).into()
    }

    /// Of the file in view.
    pub fn file_name(&self) -> &str {
        self.project_view.as_ref().map_or(IMAGE, |project_view| &project_view.project.files[project_view.tab.file].name)
    }

    pub fn text_of(&self, file: &str) -> Option<&Arc<str>> {
        self.files().into_iter().find(|found| found.0 == file).map(|found| found.1)
    }

    pub fn at(mut self, tab: Tab) -> Self {
        if let Some(project_view) = self.project_view.as_mut().filter(|project_view| project_view.tab != tab) {
            if project_view.tab.file != tab.file {
                (self.text, self.slots) =
                    (project_view.project.files[tab.file].text.clone(), project_view.slots[tab.file].clone());
            }
            project_view.tab = tab;
        }
        self
    }

    /// The sketch with each of its passes in view.
    pub fn each_pass(&self) -> Vec<Self> {
        let Some(project) = self.project() else { return vec![self.clone()] };
        project.passes.iter().enumerate().map(|(pass, own)| self.clone().at(Tab { file: own.file, pass })).collect()
    }

    /// Its files, without those of the passes that are not in view.
    pub fn files_of_pass(&self) -> Vec<(&str, &Arc<str>)> {
        let is_other_pass = |file: usize| {
            self.project_view.as_ref().is_some_and(|project_view| {
                let passes = &project_view.project.passes;
                file != passes[project_view.tab.pass].file && passes.iter().any(|pass| pass.file == file)
            })
        };
        self.files().into_iter().enumerate().filter(|(index, _)| !is_other_pass(*index)).map(|(_, file)| file).collect()
    }

    /// With the pass or file of this name in view.
    pub fn at_name(&self, name: &str) -> Result<Self, Diagnostic> {
        let tabs = self.project().map_or(vec![(IMAGE, Tab { file: 0, pass: 0 })], Project::tabs);
        let is_it = |own: &str| project::is_called(own, name) || project::is_called(&project::label(own), name);
        let found = tabs.iter().find(|tab| tab.0 == name).or_else(|| tabs.iter().find(|tab| is_it(tab.0)));
        found.map(|tab| self.clone().at(tab.1)).ok_or_else(|| {
            Diagnostic::error(format!("this shader has no pass `{name}`"))
                .choose_from(name, tabs.iter().map(|tab| tab.0))
        })
    }

    /// With one of its textures in place of its picture.
    pub fn viewing(mut self, channel: Channel) -> Self {
        self.project_view.iter_mut().for_each(|project_view| {
            project_view.viewing = Some(Channel { filter: Filter::Nearest, ..channel.clone() })
        });
        self
    }

    /// With what the pass in view has written in place of its picture, if that is kept.
    pub fn viewing_own_pass(self) -> Self {
        match self
            .project_view
            .as_ref()
            .and_then(|project_view| output_of(&project_view.project, project_view.tab.pass))
        {
            Some(channel) => self.viewing(channel),
            None => self,
        }
    }

    /// The sketch must be a project.
    pub(super) fn pass_sketch(&self, pass: usize) -> PassSketch {
        let Some(project_view) = &self.project_view else {
            return PassSketch { sketch: self.clone(), unit: SplicedPass::default() };
        };
        let unit = project_view.project.unit(pass);
        let of_file = |(file, own): (usize, &'_ Vec<Literal>)| {
            let moved = |literal: &Literal| {
                let mut moved = literal.clone();
                moved.span = unit.find(file, &literal.span)?;
                Some(moved)
            };
            Vec::from_iter(if file == project_view.tab.file { &self.slots } else { own }.iter().filter_map(moved))
        };
        let mut slots = Vec::from_iter(project_view.slots.iter().enumerate().flat_map(of_file));
        slots.sort_by_key(|literal| literal.span.start);
        let (text, uniforms) = (unit.text.as_str().into(), self.uniforms.clone());
        PassSketch { sketch: Self { text, controls: Vec::new(), slots, uniforms, project_view: None }, unit }
    }

    /// Gives a trace of the pass in view the lines of its files.
    pub(super) fn localize(&self, mut trace: Trace) -> Trace {
        let Some(ProjectView { project, tab, .. }) = &self.project_view else { return trace };
        let (unit, compiled) = (project.unit(tab.pass), Arc::make_mut(&mut trace.compiled));
        let in_view =
            |line: usize| unit.origin_of_line(line).filter(|origin| origin.0 == tab.file).map(|origin| origin.1);
        for site in &mut compiled.sites {
            let (file, line) = unit.origin_of_line(site.line).unwrap_or((tab.file, 0));
            (site.file, site.line) = ((file != tab.file).then_some(file), line);
            if let TraceEvent::Ran { lines, .. } = &mut site.event {
                *lines = lines.iter().copied().filter_map(in_view).collect();
            }
        }
        compiled.regions.iter_mut().for_each(|region| region.line = in_view(region.line).unwrap_or(0));
        trace
    }
}

/// What a pass has written, as a channel. Nothing for one that draws only to the screen.
pub fn output_of(project: &Project, pass: usize) -> Option<Channel> {
    let dimension = match project.passes[pass].output {
        Output::Screen => return None,
        Output::Cube => Dimension::Cube,
        Output::Floats | Output::Bytes => Dimension::Flat,
    };
    Some(Channel { feed: Feed::Pass(pass), dimension, filter: Filter::Nearest, wrap: Some(Wrap::Clamp), flip: false })
}

/// The sampler of `viewer`, and the expression to watch in it for the legend's colours.
pub(super) const VIEWED: &str = "viewed";
pub const VIEWED_VALUE: &str = "texel.rgb";

/// A shader that shows a texture: a cube all around, and of a volume its middle.
pub(super) fn viewer(dimension: Dimension) -> Sketch {
    let place = match dimension {
        Dimension::Flat => "vUv",
        Dimension::Cube => "vec3(-sin(vUv.x * 6.2832), tan((vUv.y - 0.5) * 3.14), -cos(vUv.x * 6.2832))",
        Dimension::Volume => "vec3(vUv, 0.5)",
    };
    let ty = dimension.sampler_type();
    let code = format!(
        "uniform {ty} {VIEWED};\nvoid main() {{ vec4 texel = texture({VIEWED}, {place}); fragColor = texel; }}"
    );
    Sketch::of_text(&code.into(), &Params::new(), &Settings::new())
}
