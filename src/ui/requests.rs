//! Works out from the state what the workers should draw and find out.

use std::sync::Arc;

use super::{
    results::WorkerResults,
    stage::{Layout, Source, THUMBNAIL_HEIGHT},
    state::{Compare, ViewState},
    work::{Analysis, Answered, GradeQuestion, PictureKey, PictureKind, PlotQuestion, ProbeQuestion, Scene},
};
use crate::{
    engine::{Sketch, VIEWED_VALUE, grade::Task},
    glsl::{self, literal::Literal},
    gpu::{Inputs, Mouse},
    shader::{Variant, Watch},
    study::Page,
};

pub fn picture_key(page: &Page, role: PictureKind) -> PictureKey {
    PictureKey { lesson: page.lesson_key.clone(), step: page.step().id.clone(), role }
}

/// The goal, or the step before, has buffers of its own.
fn in_other_run(mut scene: Scene) -> Scene {
    scene.inputs.run = scene.inputs.run.map(|run| !run);
    scene
}

pub struct Requests<'a> {
    pub view: &'a ViewState,
    pub inputs: Inputs,
    pub pixels_per_point: f32,
    pub is_playing: bool,
}

impl Requests<'_> {
    fn scene(&self, page: &Page, sketch: &Arc<Sketch>, variant: Variant) -> Scene {
        let canvas = Layout::new(self.view, page, self.pixels_per_point).canvas;
        Scene {
            sketch: sketch.clone(),
            variant,
            canvas,
            inputs: self.inputs.clone(),
            marked_check: None,
            coarseness: 1,
        }
    }

    /// What a neighbouring step will show first. One with buffers starts from its first frame.
    pub fn ahead(&self, page: &Page) -> Vec<(PictureKey, Scene)> {
        let inputs = if page.has_memory() { Inputs::default() } else { Inputs { run: None, ..self.inputs.clone() } };
        Requests { inputs, ..*self }.pictures(page)
    }

    /// The picture, and the goal or parent if that is shown too.
    pub fn pictures(&self, page: &Page) -> Vec<(PictureKey, Scene)> {
        let other = page.goal().or(page.before.as_ref()).filter(|_| self.view.compare(page) != Compare::Off);
        let sketches =
            [(PictureKind::Main, &page.sketch)].into_iter().chain(other.map(|other| (PictureKind::Other, other)));
        let scene = |role, sketch| match self.scene(page, sketch, Variant::Picture) {
            scene if role == PictureKind::Other => in_other_run(scene),
            scene => scene,
        };
        sketches.map(|(role, sketch)| (picture_key(page, role), scene(role, sketch))).collect()
    }

    /// The pictures of the step in view, with a number that is being dragged as a uniform, and any overlay.
    pub fn shown(&self, page: &Page, results: &WorkerResults) -> Vec<(PictureKey, Scene)> {
        let mut scenes = self.pictures(page);
        if let Some(literal) = self.view.live_number.and_then(|start| literal_at(&page.sketch.text, start)) {
            scenes[0].1.sketch = Arc::new(Sketch::clone(&page.sketch).with_live(literal));
        }
        let main = scenes[0].1.clone();
        let sources = Source::all(&page.sketch);
        let viewing = |source: &Source| {
            let inputs = if source.moves() { main.inputs.clone() } else { Inputs::default() };
            Scene { sketch: Sketch::clone(&main.sketch).viewing(source.channel.clone()).into(), inputs, ..main.clone() }
        };
        let overlay = match (&self.view.selected, self.view.marked_check) {
            (Some(_), _) => self.watching(page, &main, results),
            (None, Some(check)) => Some(Scene { variant: Variant::Inspect, marked_check: Some(check), ..main.clone() }),
            (None, None) => self.view.viewed.and_then(|index| sources.get(index)).map(|source| {
                let watch = Watch { expression: VIEWED_VALUE.into(), occurrence: None };
                Scene { variant: Variant::Watch(watch), ..viewing(source) }
            }),
        };
        scenes.extend(overlay.map(|overlay| (picture_key(page, PictureKind::Overlay), overlay)));
        let coarseness = (main.canvas[1] as f32 / (THUMBNAIL_HEIGHT * self.pixels_per_point)).max(2.0) as u32;
        let thumbnail =
            |(index, source)| (picture_key(page, PictureKind::Source(index)), Scene { coarseness, ..viewing(source) });
        scenes.extend(sources.iter().enumerate().map(thumbnail));
        scenes
    }

    /// The selected expression, or the step's own, in the pass that is chosen for the loop around it.
    fn watching(&self, page: &Page, main: &Scene, results: &WorkerResults) -> Option<Scene> {
        let watch = self.view.selected.clone().or(page.watch())?;
        let line =
            watch.span_in(&main.sketch.text).map(|span| crate::diagnostic::line_of(&main.sketch.text, span.start));
        let passes = line.and_then(|line| results.lines.get(&results.lines.get(&line)?.region_line)?.passes);
        let watched_pass = passes.filter(|_| self.view.choices != Default::default()).map(|passes| passes.ordinal);
        Some(Scene {
            variant: Variant::Watch(watch),
            inputs: Inputs { watched_pass, ..main.inputs.clone() },
            ..main.clone()
        })
    }

    /// Questions about the picture that is on screen, so that numbers and picture agree.
    /// There are none until it has been drawn, which leaves the processor to it.
    pub fn analysis(&self, page: &Page, results: &WorkerResults) -> Option<Analysis> {
        let painting = results.main.as_ref().filter(|main| !main.has_failed())?;
        let (mut main, traits) = (painting.scene.clone(), painting.traits()?);
        if page.has_memory() {
            // The buffers move on with each order, so the questions are about the frame that is being ordered.
            main = self.scene(page, &page.sketch, Variant::Picture);
        } else if !results.reads_mouse() {
            main.inputs.mouse = Mouse::default();
        }
        let (pixel, inspecting) =
            (self.view.pixel(page, main.canvas), Scene { variant: Variant::Inspect, ..main.clone() });
        let plotted = self.watching(page, &main, results).unwrap_or(inspecting.clone());
        let goal = page
            .exercise
            .as_ref()
            .filter(|_| self.view.compare(page) == Compare::Beside && self.view.selected.is_none());
        let mut plotted = [
            Some(plotted.clone()),
            goal.map(|exercise| in_other_run(Scene { sketch: exercise.goal.clone(), ..plotted })),
        ];
        let plots = [0, 1].map(|index| {
            let (scene, last) = (plotted[index].take()?, results.findings.plots[index].as_deref());
            // What did not compile will not compile at another pixel or time either.
            let has_failed =
                last.is_some_and(|Answered { question: PlotQuestion { scene: old, .. }, answer: found }| {
                    found.is_err() && (&old.variant, &old.sketch) == (&scene.variant, &scene.sketch)
                });
            Some(PlotQuestion { scene, pixel: pixel.filter(|_| !has_failed)?, axis: self.view.plot(page)? })
        });
        // A playing shader is searched once a second.
        let second = Inputs { date: [0.0; 4], ..Inputs::at_time(main.inputs.time.floor()) };
        let is_playing = results.moves(false) && main.inputs.time_delta > 0.0;
        Some(Analysis {
            subject: picture_key(page, PictureKind::Main),
            probe: pixel.filter(|_| self.view.inspects).map(|pixel| ProbeQuestion { scene: inspecting.clone(), pixel }),
            plots,
            grade: page.exercise.as_ref().filter(|_| main.sketch == page.sketch).map(|exercise| {
                let mut task = Task::clone(&exercise.task);
                task.canvas = Some(main.canvas);
                GradeQuestion { task: task.into(), sketch: page.sketch.clone() }
            }),
            sketch: main.sketch.clone(),
            scan: traits
                .can_be_undefined
                .then_some(if is_playing && !page.has_memory() {
                    Scene { inputs: Inputs { mouse: main.inputs.mouse, ..second }, ..inspecting }
                } else {
                    inspecting
                })
                .filter(|_| !(page.has_memory() && self.is_playing)),
        })
    }
}

/// The number or colour that starts at a byte of the text.
pub fn literal_at(text: &str, start: usize) -> Option<Literal> {
    let tokens: Vec<_> = glsl::tokens(text.get(start..)?)
        .take(16)
        .map(|token| glsl::Token { start: token.start + start, ..token })
        .collect();
    Literal::read(&tokens, 0).map(|found| found.0)
}
