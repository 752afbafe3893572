//! Reads what the window needs before it opens, and builds the app.

use std::path::PathBuf;

use super::{
    host::DesktopHost,
    sketches::{self, note_if_sketch},
};
use crate::{
    diagnostic::Diagnostic,
    engine::Problems,
    gpu::Size,
    lesson::{BUILT_IN, Course, Target},
    study::{Study, store::Store},
    ui::{App, HostEvent, HostInfo, Notice, work::Services},
};

/// What the window starts with. Building it is the only time that the UI thread waits for the disk.
pub struct Launch {
    pub study: Study,
    pub canvas: Option<Size>,
    course: Course,
    store: Option<Store>,
    sketchbook: Option<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Launch {
    /// Progress is kept in `data`.
    pub fn new(target: Target, step: Option<&str>, data: Option<PathBuf>) -> Result<Self, Problems> {
        let no_home = || {
            Diagnostic::warning("progress is not saved: there is no home folder")
                .hint("set SHADERSTEP_DATA to a folder")
        };
        let (store, progress, warnings) = match data.as_deref().map(Store::open) {
            Some((store, progress, warnings)) => (Some(store), progress, warnings),
            None => (None, Default::default(), no_home().into()),
        };
        let (mut study, sketchbook) = (Study::open(&target, step, progress)?, data.as_deref().map(sketches::folder_in));
        note_if_sketch(&mut study, sketchbook.as_deref());
        Ok(Self { study, canvas: None, course: target.course, store, sketchbook, warnings })
    }

    /// `format` is that of the surface that the window draws to.
    pub fn start(self, services: &Services, format: wgpu::TextureFormat) -> App {
        let host = DesktopHost::new(&services.context, self.course, self.store, self.sketchbook);
        self.warnings.into_iter().for_each(|warning| host.events.send(HostEvent::Notice(Notice::Problem(warning))));
        let site = std::env::var("SHADERSTEP_SITE").unwrap_or_default();
        let host_info = HostInfo { home: BUILT_IN.into(), site, canvas: self.canvas, ..HostInfo::default() };
        App::new(self.study, Box::new(host), host_info, services, format)
    }
}
