//! With no command: the window.

use std::path::PathBuf;

use super::{
    CommandResult,
    options::{Canvas, Media},
    output,
};
use crate::{
    desktop::{self, Launch, OpenTarget},
    engine::check::check_settings,
    lesson::Target,
    shader::Compiler,
    study::{Command, store},
};

#[derive(clap::Args)]
pub struct Open {
    /// A built-in lesson's id, a lesson file, a folder of lessons, a shader file, a shared link, or a progress file [default: the built-in course]
    target: Option<PathBuf>,
    /// The step to open; in a course, LESSON/STEP [default: where you stopped]
    #[arg(long, value_name = "ID")]
    step: Option<String>,
    #[command(flatten)]
    media: Media,
    #[command(flatten)]
    canvas: Canvas,
}

impl Open {
    pub fn run(self) -> CommandResult {
        crate::native::share_one_heap();
        let (target, merge) = match OpenTarget::resolve(self.target.as_deref())? {
            OpenTarget::Target(target) => (target, None),
            OpenTarget::Progress(other) => (Target::resolve(None)?, Some(Command::Merge(other.into()))),
        };
        let mut launch = Launch::new(self.media.supply(target)?, self.step.as_deref(), store::default_folder())?;
        merge.into_iter().for_each(|merge| launch.study.apply(merge));
        launch.canvas = self.canvas.size()?;
        let (study, settings) = (&mut launch.study, self.canvas.sliders.settings());
        check_settings(&settings, &[(study.lesson(), study.step())])?;
        study.set_all(settings);
        if self.canvas.time.is_some() || self.canvas.frame.is_some() {
            study.clock.set(self.canvas.seconds());
            study.clock.is_playing = false;
        }
        output::report(&launch.warnings);
        desktop::run(launch, Compiler::of_this_program())
    }
}
