//! The window's end of the render worker: requests pictures, and caches those that have arrived.

use std::{collections::HashMap, sync::Arc};

use super::{
    protocol::{AnalysisResults, PictureKey, RenderRequest, Report, Scene, ThumbnailRequest, WorkRequest},
    worker::{Services, Worker, wake},
};
use crate::{
    diagnostic::Diagnostic,
    engine::{Problems, ShaderTraits, Sketch},
    study::progress::Progress,
};

pub struct CachedPicture {
    /// What was last asked for.
    pub scene: Scene,
    /// Its errors if it did not draw, else its warnings.
    pub problems: Problems,
    /// The last picture that did draw.
    pub drawn: Option<(ShaderTraits, wgpu::Texture)>,
}

impl CachedPicture {
    pub fn texture(&self) -> Option<&wgpu::Texture> {
        self.drawn.as_ref().map(|drawn| &drawn.1)
    }

    pub fn has_failed(&self) -> bool {
        self.problems.iter().any(|problem| problem.is_error())
    }

    /// `None` if the scene failed to draw, so that the picture is an older one.
    pub fn traits(&self) -> Option<ShaderTraits> {
        self.drawn.as_ref().map(|drawn| drawn.0).filter(|_| !self.has_failed())
    }
}

#[derive(Default)]
pub struct PictureCache {
    pub rendered: HashMap<PictureKey, Arc<CachedPicture>>,
    /// By their keys; no texture for a shader that does not draw.
    pub thumbnails: HashMap<String, (ThumbnailRequest, Option<egui::TextureHandle>)>,
    /// The frame that a replay has got to, while one is under way.
    pub replaying: Option<u32>,
}

pub struct RenderClient {
    pub worker: Worker,
    pub cache: PictureCache,
    /// The code of the main picture, until that has been drawn.
    pub awaited: Option<Arc<Sketch>>,
    context: egui::Context,
    /// The pictures on screen, which stay even if a new worker knows nothing of them.
    shown: Vec<PictureKey>,
}

impl RenderClient {
    pub fn new(services: &Services) -> Self {
        let mut worker = Worker::new(services);
        worker.start();
        Self {
            worker,
            awaited: None,
            cache: PictureCache::default(),
            context: services.context.clone(),
            shown: Vec::new(),
        }
    }

    /// Removes from a request any code that keeps losing the device, and stores an error in its place.
    fn remove_blocked(&mut self, pictures: &mut RenderRequest, progress: &Progress) {
        let is_blocked = |sketch: &Sketch| !progress.losses.is_empty() && progress.is_blocked(&sketch.whole_text());
        pictures.thumbnails.retain(|thumbnail| !is_blocked(&thumbnail.sketch));
        pictures.ahead.retain(|(_, scene)| !is_blocked(&scene.sketch));
        for (key, scene) in pictures.shown.extract_if(.., |(_, scene)| is_blocked(&scene.sketch)) {
            if self.cache.rendered.get(&key).is_none_or(|old| !old.has_failed() || old.scene.sketch != scene.sketch) {
                let problem = Diagnostic::error(
                    "the graphics device was lost twice over this code, so it is not drawn",
                )
                .hint("make it lighter, with fewer passes in its loops: it is drawn again as soon as it changes");
                self.store(key, scene, problem.into(), None);
                wake(&self.context);
            }
        }
    }

    pub fn send(&mut self, mut pictures: RenderRequest, progress: &Progress) {
        self.shown = pictures.shown.iter().map(|(key, _)| key.clone()).collect();
        self.remove_blocked(&mut pictures, progress);
        let PictureCache { rendered, thumbnails, .. } = &mut self.cache;
        // The thumbnails of a large course would fill the memory, so only those in view are kept.
        if thumbnails.len() > 64 {
            thumbnails.retain(|key, _| pictures.thumbnails.iter().any(|shown| shown.key == *key));
        }
        pictures.thumbnails.retain(|wanted| thumbnails.get(&wanted.key).is_none_or(|old| old.0 != *wanted));
        // Code whose compile once stalled a worker is not prefetched, as it would stall the next edit too.
        let stalled_compiles = &self.worker.stalled_compiles;
        pictures.ahead.retain(|(_, scene)| {
            stalled_compiles.is_empty() || !stalled_compiles.contains(&scene.sketch.pipeline_checksum())
        });
        let is_missing = |(key, scene): &(PictureKey, Scene)| {
            rendered
                .get(key)
                .is_none_or(|old| (&old.scene.sketch, &old.scene.variant) != (&scene.sketch, &scene.variant))
        };
        self.awaited = pictures.shown.first().filter(|main| is_missing(main)).map(|(_, scene)| scene.sketch.clone());
        let is_waited_for = pictures.shown.iter().any(is_missing);
        self.worker.send(WorkRequest::Render(pictures), is_waited_for);
    }

    /// Stores a picture's problems under its key, and the picture if there is one.
    fn store(
        &mut self,
        key: PictureKey,
        scene: Scene,
        problems: Problems,
        drawn: Option<(ShaderTraits, wgpu::Texture)>,
    ) {
        let drawn = drawn.or_else(|| self.cache.rendered.get(&key)?.drawn.clone());
        self.cache.rendered.insert(key, Arc::new(CachedPicture { scene, problems, drawn }));
    }

    /// Takes in what the worker has finished.
    pub fn collect(&mut self, findings: &mut AnalysisResults) {
        while let Some((report, texture)) = self.worker.receive() {
            match report {
                Report::Rendered { key, scene, problems, traits, kept } => {
                    self.cache.replaying = None;
                    self.store(key, *scene, problems, traits.zip(texture));
                    self.cache.rendered.retain(|key, _| kept.contains(key) || self.shown.contains(key));
                }
                Report::Replaying(frame) => self.cache.replaying = Some(frame),
                Report::Found(subject, answer) => {
                    findings.switch_subject(&subject);
                    findings.note(answer);
                }
                Report::Thumbnail(wanted, picture) => {
                    let texture = picture.map(|picture| {
                        let size = picture.size.map(|side| side as usize);
                        let image = egui::ColorImage::from_rgb(size, picture.pixels.as_flattened());
                        self.context.load_texture(&wanted.key, image, egui::TextureOptions::LINEAR)
                    });
                    self.cache.thumbnails.insert(wanted.key.clone(), (wanted, texture));
                }
                _ => {}
            }
        }
    }
}
