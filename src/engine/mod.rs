//! Joins the compiler and the GPU, and does the jobs that need both: drawing, probing, checking and grading.
//! The window and the commands ask the same engine.

mod binder;
#[cfg(not(target_family = "wasm"))]
pub mod check;
#[cfg(not(target_family = "wasm"))]
mod check_questions;
mod control;
pub mod grade;
mod media;
mod passes;
mod playback;
#[cfg(not(target_family = "wasm"))]
mod pool;
pub mod prediction;
mod project_view;
mod shared_sliders;
mod sketch;
mod warnings;

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

pub use control::Control;
use lru::LruCache;
pub use media::{CODE_FONT, TEXT_FONT, decode_image};
pub use passes::ShaderTraits;
#[cfg(not(target_family = "wasm"))]
pub use pool::Pool;
pub use project_view::{Edited, ProjectView, VIEWED_VALUE, output_of};
pub use shared_sliders::step_keeps_slider;
pub use sketch::Sketch;

use crate::{
    diagnostic::{Diagnostic, line_span},
    gpu::{DrawCall, DrawError, FailedCheck, Gpu, Inputs, Pace, Picture, Program, Sampling, Size, Trace},
    shader::{CompileJob, Compiler, Variant, limits, undefined::Check},
};

/// How many pipelines an engine keeps.
const KEPT_PROGRAMS: NonZeroUsize = NonZeroUsize::new(10).unwrap();
const LONG_TEXT_BYTES: usize = 8 << 10;

/// The errors of a loop that used up the budget.
pub const ENDLESS_LOOP: &str = "this loop never ends, or runs far too long";
pub const LONG_LOOP: &str = "this loop takes too many passes, with the loops in and around it";

pub type Problems = Vec<Diagnostic>;

/// The pace of a draw that is never given up.
pub const TO_THE_END: Pace = &|_| true;

/// All of a job that decides its program.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ProgramKey {
    /// Without the literals that became uniforms.
    text: String,
    variant: Variant,
    unfilterable: Vec<(String, bool)>,
}

struct CachedProgram {
    program: Arc<Program>,
    /// The values of the slots that had to stay constants, when it was compiled.
    baked: Vec<Vec<f32>>,
}

pub struct Engine {
    compiler: Arc<Compiler>,
    gpu: OnceLock<Result<Gpu, Diagnostic>>,
    owns_gpu: bool,
    programs: Mutex<LruCache<ProgramKey, CachedProgram>>,
    /// Both with the latest first.
    textures: Mutex<Vec<(media::TextureKey, wgpu::Texture)>>,
    playbacks: Mutex<Vec<playback::Playback>>,
    observer: Option<Observer>,
}

/// Is told of each sketch as its compiling begins, and of nothing as that ends.
pub type Observer = Arc<dyn Fn(Option<&Sketch>) + Send + Sync>;

impl Engine {
    /// Without a `gpu`, the engine opens one of its own when it first needs it.
    pub fn new(compiler: Arc<Compiler>, gpu: Option<Gpu>) -> Self {
        let owns_gpu = gpu.is_none();
        let gpu = gpu.map_or_else(OnceLock::new, |gpu| OnceLock::from(Ok(gpu)));
        let (textures, playbacks, observer) = Default::default();
        Self {
            compiler,
            gpu,
            owns_gpu,
            programs: Mutex::new(LruCache::new(KEPT_PROGRAMS)),
            textures,
            playbacks,
            observer,
        }
    }

    pub fn observed_by(self, observer: Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub fn compiler(&self) -> &Arc<Compiler> {
        &self.compiler
    }

    pub fn gpu(&self) -> Result<&Gpu, Diagnostic> {
        self.gpu.get_or_init(|| Gpu::open().map_err(Diagnostic::placeless)).as_ref().map_err(Clone::clone)
    }

    /// Whether the device has failed, so that the engine must be replaced.
    pub fn is_broken(&self) -> bool {
        self.gpu.get().is_some_and(|gpu| gpu.as_ref().is_ok_and(|gpu| gpu.failure().is_some()))
    }

    /// It opens no device to find out.
    fn is_on_lavapipe(&self) -> bool {
        self.gpu.get().is_some_and(|gpu| gpu.as_ref().is_ok_and(Gpu::is_lavapipe))
    }

    /// Frees the images, buffers and pipelines of earlier work. Whatever is asked for later is made again.
    pub fn forget(&mut self) {
        (self.textures, self.playbacks) = Default::default();
        self.programs().resize(KEPT_PROGRAMS);
        // lavapipe holds on to some memory for every shader that a device has compiled.
        if self.owns_gpu && self.is_on_lavapipe() {
            self.programs().clear();
            self.gpu.take();
        }
    }

    /// Frees the pipelines on a software device, where each takes megabytes of the program's own memory.
    pub fn forget_software_pipelines(&self) {
        if self.is_on_lavapipe() {
            self.programs().clear();
        }
    }

    fn programs(&self) -> MutexGuard<'_, LruCache<ProgramKey, CachedProgram>> {
        self.programs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes room for so many programs more than a plain shader needs.
    fn keep_programs(&self, more: usize) {
        let mut programs = self.programs();
        let room = programs.cap().max(KEPT_PROGRAMS.saturating_add(more));
        programs.resize(room);
    }

    /// The sketch's pipeline. Sketches that differ only in their sliders share one.
    pub fn program(&self, sketch: &Sketch, variant: &Variant) -> Result<Arc<Program>, Problems> {
        match sketch.project() {
            Some(project) => self.project_program(sketch, project, variant),
            None => self.plain_program(sketch, variant, Vec::new(), sketch),
        }
    }

    /// Of a sketch that is no project. `owner` is what it is needed for.
    fn plain_program(
        &self,
        sketch: &Sketch,
        variant: &Variant,
        unfilterable: Vec<(String, bool)>,
        owner: &Sketch,
    ) -> Result<Arc<Program>, Problems> {
        let key = ProgramKey { text: sketch.binder().pipeline_key(), variant: variant.clone(), unfilterable };
        let values = sketch.binder().slot_values();
        let baked =
            |program: &Program| program.compiled.baked.iter().map(|&slot| values[slot].to_vec()).collect::<Vec<_>>();
        if let Some(cached) = self.programs().get(&key).filter(|cached| baked(&cached.program) == cached.baked) {
            return Ok(cached.program.clone());
        }
        self.make_room(&key);
        self.observer.iter().for_each(|observer| observer(Some(owner)));
        let program =
            self.compile(&CompileJob { unfilterable: key.unfilterable.clone(), ..sketch.job(variant.clone()) });
        self.observer.iter().for_each(|observer| observer(None));
        program.inspect(|program| {
            drop(self.programs().put(key, CachedProgram { program: program.clone(), baked: baked(program) }))
        })
    }

    /// A software driver holds hundreds of MiB for the trace or the scan of a long shader, so few long ones are kept.
    fn make_room(&self, new: &ProgramKey) {
        let instrumentation = |key: &ProgramKey| {
            Some(key.variant.clone()).filter(|variant| matches!(variant, Variant::Trace | Variant::Scan))
        };
        let is_rival =
            |key: &&ProgramKey| key.text.len() > LONG_TEXT_BYTES && instrumentation(key) == instrumentation(new);
        let mut programs = self.programs();
        // An exercise's goal, and the other passes of a project.
        let others = if instrumentation(new).is_some() { 0 } else { 1 + programs.cap().get() - KEPT_PROGRAMS.get() };
        let stale = Vec::from_iter(programs.iter().map(|(key, _)| key).filter(is_rival).skip(others).cloned());
        if is_rival(&new) && !stale.is_empty() {
            stale.iter().for_each(|key| drop(programs.pop(key)));
            crate::native::release_free_memory();
        }
    }

    fn compile(&self, job: &CompileJob) -> Result<Arc<Program>, Problems> {
        let compile = || self.compiler.compile(job);
        // A device that is not open yet opens meanwhile.
        let compiled = match self.gpu.get() {
            Some(_) => compile(),
            None => std::thread::scope(|scope| {
                _ = std::thread::Builder::new().spawn_scoped(scope, || self.gpu().is_ok());
                compile()
            }),
        };
        let compiled = compiled?;
        Ok(self.gpu()?.program(compiled, &job.variant)?)
    }

    pub fn draw_call(
        &self,
        sketch: &Sketch,
        variant: &Variant,
        canvas: Size,
        inputs: &Inputs,
    ) -> Result<DrawCall, Problems> {
        match sketch.project() {
            Some(project) => self.project_draw_call(sketch, project, variant, canvas, inputs),
            None => Ok(sketch.binder().draw_call(self.program(sketch, variant)?, canvas, inputs)),
        }
    }

    /// Runs one job on the GPU, and explains its fault in the sketch's own lines.
    pub fn run<T>(&self, sketch: &Sketch, job: impl FnOnce(&Gpu) -> Result<T, DrawError>) -> Result<T, Problems> {
        job(self.gpu()?).map_err(|fault| explain(&fault, sketch).into())
    }

    pub fn picture(&self, sketch: &Sketch, canvas: Size, inputs: &Inputs) -> Result<Picture, Problems> {
        let call = self.draw_call(sketch, &Variant::Picture, canvas, inputs)?;
        self.run(sketch, |gpu| gpu.picture(&call, Sampling::EXACT, TO_THE_END))
    }

    pub fn trace(&self, sketch: &Sketch, canvas: Size, inputs: &Inputs, pixel: [u32; 2]) -> Result<Trace, Problems> {
        let call = self.draw_call(sketch, &Variant::Trace, canvas, inputs)?;
        self.run(sketch, |gpu| gpu.trace(&call, pixel, TO_THE_END)).map(|trace| sketch.localize(trace))
    }
}

/// A problem that is found in the text of one pass, at its place in its own file.
fn in_pass(sketch: &Sketch, pass: usize, problem: impl FnOnce(&str) -> Diagnostic) -> Diagnostic {
    let Some(project) = sketch.project() else { return problem(&sketch.text) };
    let unit = project.unit(pass);
    unit.place(project, problem(&unit.text))
}

pub fn explain(fault: &DrawError, sketch: &Sketch) -> Diagnostic {
    match *fault {
        DrawError::Endless { pass, line, is_counted, cut_by_driver } => {
            let (passes, by) =
                if cut_by_driver { (65_535, "this graphics driver") } else { (limits::LOOP_PASSES, "shaderstep") };
            let limit = format!("{by} stops a pixel after {passes} passes of all its loops together");
            let problem = if is_counted {
                Diagnostic::error(LONG_LOOP)
                    .hint("it does end, but the counts of loops inside each other multiply: lower one of them")
            } else {
                Diagnostic::error(ENDLESS_LOOP)
                    .hint("check that its counter changes (`i += 1.0`, not `i + 1.0`), and that its condition can become false")
            };
            let problem = in_pass(sketch, pass, |text| problem.at(line_span(text, line))).hint(limit);
            if is_counted && cut_by_driver {
                problem.hint(format!(
                    "that is the limit of Mesa's software driver; on a GPU it is {}",
                    limits::LOOP_PASSES
                ))
            } else {
                problem
            }
        }
        DrawError::TooLarge { most } => {
            Diagnostic::error(format!("this graphics device draws no more than {most} pixels a side"))
                .hint("choose a smaller size")
        }
        DrawError::Cancelled => Diagnostic::error("the drawing was cancelled"),
        DrawError::Device(ref reason) => Diagnostic::error(format!("the graphics device failed: {}", reason.trim()))
            .hint("try a smaller size, or a lighter shader"),
    }
}

/// The warning for undefined maths that a scan found.
pub fn undefined_maths(call: &DrawCall, finding: &FailedCheck, sketch: &Sketch) -> Diagnostic {
    let share = if finding.share < 0.01 { "under 1".into() } else { format!("{:.0}", finding.share * 100.0) };
    in_pass(sketch, call.pass, |text| {
        Check::warning(&call.program.compiled.checks, finding.check, text, finding.arguments)
    })
    .hint(format!("it happens in {share}% of the pixels"))
}
