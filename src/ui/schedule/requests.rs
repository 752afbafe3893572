//! Builds the workers' requests from the window's state.

use std::sync::Arc;

use crate::{
    engine::{Sketch, VIEWED_VALUE, grade::Task},
    glsl::literal::Literal,
    gpu::{Inputs, Mouse},
    shader::{Variant, Watch},
    study::StepPage,
    ui::{
        state::{Compare, StageLayout, THUMBNAIL_HEIGHT, TextureSource, ViewState, WorkerResults, literal_at},
        work::{Analysis, Answered, GradeQuestion, PictureKey, PictureKind, PlotQuestion, ProbeQuestion, Scene},
    },
};

/// Gives a scene its own playback, so that the goal or the parent step does not share the main picture's buffers.
fn in_other_run(mut scene: Scene) -> Scene {
    scene.inputs.run = scene.inputs.run.map(|run| !run);
    scene
}

pub struct RequestBuilder<'a> {
    pub view: &'a ViewState,
    pub inputs: Inputs,
    pub pixels_per_point: f32,
    pub is_playing: bool,
    pub edited_number: Option<&'a Literal>,
}

impl RequestBuilder<'_> {
    fn scene(&self, page: &StepPage, sketch: &Arc<Sketch>, variant: Variant) -> Scene {
        let canvas = StageLayout::new(self.view, page, self.pixels_per_point).canvas;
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
    pub fn ahead(&self, page: &StepPage) -> Vec<(PictureKey, Scene)> {
        let inputs = if page.has_memory() { Inputs::default() } else { Inputs { run: None, ..self.inputs.clone() } };
        RequestBuilder { inputs, ..*self }.pictures(page)
    }

    /// The picture, and the goal or parent if that is shown too.
    pub fn pictures(&self, page: &StepPage) -> Vec<(PictureKey, Scene)> {
        let other = page.goal().or(page.before.as_ref()).filter(|_| self.view.compare(page) != Compare::Off);
        let sketches =
            [(PictureKind::Main, &page.sketch)].into_iter().chain(other.map(|other| (PictureKind::Other, other)));
        let scene = |role, sketch| match self.scene(page, sketch, Variant::Picture) {
            scene if role == PictureKind::Other => in_other_run(scene),
            scene => scene,
        };
        sketches.map(|(role, sketch)| (PictureKey::of(page, role), scene(role, sketch))).collect()
    }

    /// The pictures of the step in view, with a number that is being dragged or edited as a uniform, and any overlay.
    pub fn shown(&self, page: &StepPage, results: &WorkerResults) -> Vec<(PictureKey, Scene)> {
        let mut scenes = self.pictures(page);
        let (_, main) = &mut scenes[0];
        let dragged = self.view.live_number.and_then(|start| literal_at(&page.sketch.text, start));
        if let Some(literal) = dragged.or(self.edited_number.cloned()) {
            main.sketch = Arc::new(Sketch::clone(&page.sketch).with_live(literal));
        }
        let main = main.clone();
        let sources = TextureSource::all(&page.sketch);
        let viewing = |source: &TextureSource| {
            let inputs = if source.moves() { main.inputs.clone() } else { Inputs::default() };
            Scene { sketch: Sketch::clone(&main.sketch).viewing(source.channel.clone()).into(), inputs, ..main.clone() }
        };
        let overlay = match (&self.view.selected, self.view.marked_check) {
            (Some(_), _) => self.watching(page, &main, results),
            (None, Some(check)) => Some(Scene { variant: Variant::Scan, marked_check: Some(check), ..main.clone() }),
            (None, None) => self.view.viewed.and_then(|index| sources.get(index)).map(|source| {
                let watch = Watch { expression: VIEWED_VALUE.into(), occurrence: None };
                Scene { variant: Variant::Watch(watch), ..viewing(source) }
            }),
        };
        scenes.extend(overlay.map(|overlay| (PictureKey::of(page, PictureKind::Overlay), overlay)));
        let coarseness = (main.canvas[1] as f32 / (THUMBNAIL_HEIGHT * self.pixels_per_point)).max(2.0) as u32;
        let thumbnail = |(index, source)| {
            (PictureKey::of(page, PictureKind::Source(index)), Scene { coarseness, ..viewing(source) })
        };
        scenes.extend(sources.iter().enumerate().map(thumbnail));
        scenes
    }

    /// The selected expression, or the step's own, in the pass that is chosen for the loop around it.
    fn watching(&self, page: &StepPage, main: &Scene, results: &WorkerResults) -> Option<Scene> {
        let watch = self.view.selected.clone().or(page.watch())?;
        let line =
            watch.span_in(&main.sketch.text).map(|span| crate::diagnostic::line_of(&main.sketch.text, span.start));
        let passes = line.and_then(|line| results.lines.get(&results.lines.get(&line)?.region_line)?.passes);
        let watched_pass =
            passes.filter(|_| self.view.chosen_passes != Default::default()).map(|passes| passes.ordinal);
        Some(Scene {
            variant: Variant::Watch(watch),
            inputs: Inputs { watched_pass, ..main.inputs.clone() },
            ..main.clone()
        })
    }

    /// The analysis to request. It is of the picture on screen, so that the numbers agree with it. `None` until that
    /// picture has been drawn, so as not to delay it.
    pub fn analysis(&self, page: &StepPage, results: &WorkerResults) -> Option<Analysis> {
        let picture = results.main.as_ref().filter(|main| !main.has_failed())?;
        let (mut main, traits) = (picture.scene.clone(), picture.traits()?);
        if page.has_memory() {
            // The buffers advance with each request, so the analysis is of the frame that is being requested.
            main = self.scene(page, &page.sketch, Variant::Picture);
        } else if !results.reads_mouse() {
            main.inputs.mouse = Mouse::default();
        }
        let (pixel, inspecting) =
            (self.view.pixel(page, main.canvas), Scene { variant: Variant::Trace, ..main.clone() });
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
        // A playing shader is scanned for undefined maths once a second.
        let second = Inputs { date: [0.0; 4], ..Inputs::at_time(main.inputs.time.floor()) };
        let is_playing = results.moves(false) && main.inputs.time_delta > 0.0;
        let is_current = self.view.live_number.is_none()
            && (main.sketch.files(), &main.sketch.controls) == (page.sketch.files(), &page.sketch.controls);
        Some(Analysis {
            subject: PictureKey::of(page, PictureKind::Main),
            probe: pixel.filter(|_| self.view.inspects).map(|pixel| ProbeQuestion { scene: inspecting.clone(), pixel }),
            plots,
            grade: page.exercise.as_ref().filter(|_| is_current).map(|exercise| {
                let mut task = Task::clone(&exercise.task);
                task.canvas = Some(main.canvas);
                GradeQuestion { task: task.into(), sketch: page.sketch.clone() }
            }),
            sketch: main.sketch.clone(),
            scan: traits
                .can_be_undefined
                .then_some(if is_playing && !page.has_memory() {
                    Scene {
                        inputs: Inputs { mouse: main.inputs.mouse, ..second },
                        variant: Variant::Scan,
                        ..inspecting
                    }
                } else {
                    Scene { variant: Variant::Scan, ..inspecting }
                })
                .filter(|_| !(page.has_memory() && self.is_playing)),
        })
    }
}
