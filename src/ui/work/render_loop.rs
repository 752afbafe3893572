//! In a worker: draws the pictures on screen, and then those of the neighbouring steps, so that a step needs no wait.

use std::{collections::VecDeque, num::NonZeroUsize, time::Duration};

use lru::LruCache;

use super::{
    analyser::Analyser,
    protocol::{PictureKey, PictureKind, RenderRequest, Report, Scene, ThumbnailRequest},
    sink::{ReportSink, StepResult},
};
use crate::{
    engine::{self, Engine, Problems, ShaderTraits},
    gpu::{DrawError, Drawing, InFlight, Sampling},
};

/// The step in view, both of its neighbours, and their goals or parents.
const KEPT_PICTURES: NonZeroUsize = NonZeroUsize::new(7).unwrap();
/// How many sent thumbnails are remembered, so that none is drawn again before the window has received it.
const KEPT_THUMBNAILS: usize = 8;
/// A picture that takes longer is first drawn coarsely, in about half this time.
const SLOW: Duration = Duration::from_millis(80);
/// A long replay says how far it has got this often.
const REPLAY_TIME: Duration = Duration::from_millis(100);
const COARSEST: u32 = 32;

/// A picture that the window has been sent.
struct Sent {
    scene: Scene,
    /// `None` if it did not draw.
    traits: Option<ShaderTraits>,
    is_coarse: bool,
}

impl Sent {
    /// Whether it is of this scene. Inputs that the shader does not read make no difference.
    fn is_of(&self, scene: &Scene) -> bool {
        let own = &self.scene;
        own.sketch == scene.sketch
            && (&own.variant, own.canvas, own.marked_check) == (&scene.variant, scene.canvas, scene.marked_check)
            && match self.traits {
                Some(traits) => traits.of_interest(&own.inputs) == traits.of_interest(&scene.inputs),
                None => own.inputs.time <= scene.inputs.time,
            }
    }
}

struct Drawn {
    texture: wgpu::Texture,
    in_flight: Option<InFlight>,
}

type RenderResult = Result<Drawn, Problems>;

pub(super) struct RenderLoop {
    sent: LruCache<PictureKey, Sent>,
    thumbnails: VecDeque<ThumbnailRequest>,
    /// A slow picture that is being drawn in full, a band at each step.
    sharpening: Option<(Scene, Drawing)>,
}

impl Default for RenderLoop {
    fn default() -> Self {
        Self { sent: LruCache::new(KEPT_PICTURES), thumbnails: VecDeque::new(), sharpening: None }
    }
}

impl RenderLoop {
    pub fn stop_sharpening(&mut self) {
        self.sharpening = None;
    }

    pub fn step(
        &mut self,
        engine: &Engine,
        request: &RenderRequest,
        analyser: &mut Analyser,
        sink: &dyn ReportSink,
    ) -> StepResult {
        let mut worked = StepResult::Done;
        self.sent.resize(KEPT_PICTURES.saturating_add(
            request.shown.iter().filter(|(key, _)| matches!(key.role, PictureKind::Source(_))).count(),
        ));
        for (key, scene) in &request.shown {
            if self.sent.get(key).is_none_or(|sent| !sent.is_of(scene)) {
                let reached =
                    scene.inputs.run.map(|_| engine.catch_up(&scene.sketch, scene.canvas, &scene.inputs, REPLAY_TIME));
                match reached.transpose() {
                    Ok(Some(frame)) if frame < scene.inputs.nearest_frame() => {
                        sink.send(engine, Report::Replaying(frame), None);
                        return StepResult::Worked;
                    }
                    played => self.send(engine, key, scene, played.and_then(|_| draw_quickly(engine, scene)), sink),
                }
                worked = StepResult::Worked;
            }
        }
        request.analysis.iter().for_each(|analysis| _ = analyser.step(engine, analysis, sink));
        // A playing shader always has a new request waiting, so one neighbour is prefetched between two of its frames.
        if worked == StepResult::Worked && !request.is_moving {
            return worked;
        }
        let is_coarse = |(key, _): &&(PictureKey, Scene)| self.sent.peek(key).is_some_and(|sent| sent.is_coarse);
        if let Some((key, scene)) = request.shown.iter().find(is_coarse).filter(|_| !request.is_moving) {
            if let Some(drawn) = self.sharpen(engine, scene).transpose() {
                self.send(engine, key, scene, drawn.map(|texture| Drawn { texture, in_flight: None }), sink);
            }
            return StepResult::Worked;
        }
        self.sharpening = None;
        let is_missing = |(key, scene): &&(PictureKey, Scene)| {
            self.sent
                .peek(key)
                .is_none_or(|sent| !sent.is_of(&Scene { inputs: sent.scene.inputs.clone(), ..scene.clone() }))
        };
        if let Some((key, scene)) = request.ahead.iter().find(is_missing) {
            self.send(engine, key, scene, draw_quickly(engine, scene), sink);
            return StepResult::Worked;
        }
        let Some(wanted) = request.thumbnails.iter().find(|wanted| !self.thumbnails.contains(wanted)) else {
            return worked;
        };
        let picture = engine.picture(&wanted.sketch, wanted.size, &engine::prediction::inputs()).ok();
        sink.send(engine, Report::Thumbnail(wanted.clone(), picture), None);
        self.thumbnails.push_front(wanted.clone());
        self.thumbnails.truncate(KEPT_THUMBNAILS.max(request.thumbnails.len()));
        StepResult::Worked
    }

    fn send(&mut self, engine: &Engine, key: &PictureKey, scene: &Scene, drawn: RenderResult, sink: &dyn ReportSink) {
        let is_main = key.role == PictureKind::Main;
        let mut unfinished = None;
        let (traits, texture, problems) = match drawn {
            Ok(Drawn { texture, in_flight }) => {
                unfinished = in_flight;
                let warnings = is_main.then(|| engine.warnings(&scene.sketch).ok()).flatten().unwrap_or_default();
                (Some(engine.traits(&scene.sketch).unwrap_or_default()), Some(texture), warnings)
            }
            Err(errors) => (None, None, errors),
        };
        let is_coarse = scene.coarseness == 1
            && texture.as_ref().is_some_and(|texture| [texture.width(), texture.height()] != scene.canvas);
        self.sent.push(key.clone(), Sent { scene: scene.clone(), traits, is_coarse });
        let kept = self.sent.iter().map(|(key, _)| key.clone()).collect();
        sink.send(
            engine,
            Report::Rendered { key: key.clone(), scene: scene.clone().into(), problems, traits, kept },
            texture,
        );
        // Only a failed device fails here, and the host notices that by itself.
        _ = unfinished.map(|draw| engine.run(&scene.sketch, |gpu| draw.wait(gpu)));
    }

    /// Draws one more band of the full picture, and returns it once it is whole.
    fn sharpen(&mut self, engine: &Engine, scene: &Scene) -> Result<Option<wgpu::Texture>, Problems> {
        let call = engine.draw_call(&scene.sketch, &scene.variant, scene.canvas, &scene.inputs)?;
        let sampling = Sampling { marked_check: scene.marked_check, ..Sampling::EXACT };
        let begun = self.sharpening.take().filter(|(old, _)| old == scene);
        engine.run(&scene.sketch, |gpu| {
            let mut drawing = begun.map_or_else(|| gpu.begin_picture(&call, sampling), |(.., drawing)| Ok(drawing))?;
            if drawing.advance(gpu)?.is_none() {
                return Ok(Some(drawing.texture()));
            }
            self.sharpening = Some((scene.clone(), drawing));
            Ok(None)
        })
    }
}

/// Draws the picture now, at a lower resolution if the full one would be slow.
fn draw_quickly(engine: &Engine, scene: &Scene) -> RenderResult {
    let (call, gpu) = (engine.draw_call(&scene.sketch, &scene.variant, scene.canvas, &scene.inputs)?, engine.gpu()?);
    let mut least = scene.coarseness.min(COARSEST);
    loop {
        let needed = call.program.time_for(scene.canvas[0] * scene.canvas[1]).filter(|&needed| needed > SLOW);
        let coarseness = needed.map_or(1, |needed| (2.0 * needed.div_duration_f32(SLOW)).sqrt().ceil() as u32);
        let sampling = Sampling {
            coarseness: coarseness.clamp(least, COARSEST),
            marked_check: scene.marked_check,
            ..Sampling::EXACT
        };
        match gpu.texture_soon(&call, sampling, &|left| left < 2 * SLOW || sampling.coarseness == COARSEST) {
            Ok((texture, in_flight)) => return Ok(Drawn { texture, in_flight }),
            // It was slower than estimated, so try again at a lower resolution.
            Err(DrawError::Cancelled) => least = sampling.coarseness + 1,
            Err(fault) => return Err(engine::explain(&fault, &scene.sketch).into()),
        }
    }
}
