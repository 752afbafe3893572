//! What the window asks of a worker, and what the worker reports.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    authoring::{CompileCheck, Refusal},
    class::{MarkJob, MarkResult},
    diagnostic::Diagnostic,
    engine::{
        Problems, ShaderTraits, Sketch,
        grade::{Task, Verdict},
    },
    gpu::{Axis, Inputs, Picture, Sample, Size, Trace},
    project::Blob,
    publish::{
        piece::{Piece, PieceFormat},
        video::Frame,
    },
    shader::Variant,
    study::StepPage,
};

type Pixel = [u32; 2];

/// Everything that decides a picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub sketch: Arc<Sketch>,
    pub variant: Variant,
    pub canvas: Size,
    pub inputs: Inputs,
    pub marked_check: Option<usize>,
    /// The downscaling factor: how many canvas pixels wide each drawn pixel is.
    pub coarseness: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PictureKind {
    Main,
    /// The goal, or the parent step.
    Other,
    /// A watched value, or the pixels of a warning.
    Overlay,
    /// The thumbnail of one of a project's buffers and images.
    Source(usize),
}

/// What a picture is cached under. A newer one takes the place of the older.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PictureKey {
    pub lesson: String,
    pub step: String,
    pub role: PictureKind,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ThumbnailRequest {
    /// Its cache key, such as its lesson's key.
    pub key: String,
    pub sketch: Arc<Sketch>,
    pub size: Size,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RenderRequest {
    pub shown: Vec<(PictureKey, Scene)>,
    pub ahead: Vec<(PictureKey, Scene)>,
    pub thumbnails: Vec<ThumbnailRequest>,
    /// An analysis of a project with buffers, which only the render worker can do, since it holds them.
    pub analysis: Option<Box<Analysis>>,
    /// Whether another request follows at once, as while a shader plays.
    pub is_moving: bool,
}

/// What the window wants to know. Scenes to probe and scan are of the inspecting variant.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The step that the questions are about.
    pub subject: PictureKey,
    /// The code that they are about.
    pub sketch: Arc<Sketch>,
    pub probe: Option<ProbeQuestion>,
    /// Of the picture, and of the goal beside it.
    pub plots: [Option<PlotQuestion>; 2],
    pub grade: Option<GradeQuestion>,
    pub scan: Option<Scene>,
}

/// A worker always works on the newest request, and drops what is left of the one before.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum WorkRequest {
    Render(RenderRequest),
    Analyse(Box<Analysis>),
    /// One picture, to be saved or copied.
    Snapshot(Scene),
    /// Some frames of a video: the scene with each of these inputs.
    Frames(Scene, Vec<Inputs>),
    Export(Box<Piece>, PieceFormat),
    /// One pixel's values.
    Probe(Scene, Pixel),
    /// Compiles the steps that an amendment changes.
    Try(Vec<CompileCheck>),
    Mark(Box<MarkJob>),
}

impl WorkRequest {
    /// The key of the lesson in view, if the request is about its step.
    pub fn lesson(&self) -> Option<&str> {
        match self {
            Self::Render(request) => request.shown.first().map(|(key, _)| &*key.lesson),
            Self::Analyse(analysis) => Some(&analysis.subject.lesson),
            _ => None,
        }
    }

    pub fn images(&self) -> impl Iterator<Item = &Blob> {
        let mut sketches = self.awaited_sketches();
        if let Self::Render(pictures) = self {
            sketches.extend(
                pictures
                    .ahead
                    .iter()
                    .map(|(_, scene)| &*scene.sketch)
                    .chain(pictures.thumbnails.iter().map(|own| &*own.sketch)),
            );
        }
        sketches.into_iter().filter_map(Sketch::project).flat_map(|project| project.images())
    }

    /// The sketches that the learner is waiting for, without any that are only prefetched.
    pub fn awaited_sketches(&self) -> Vec<&Sketch> {
        match self {
            Self::Render(pictures) => pictures.shown.iter().map(|(_, scene)| &*scene.sketch).collect(),
            Self::Analyse(analysis) => {
                [&*analysis.sketch].into_iter().chain(analysis.grade.as_ref().map(|grade| &grade.task.goal)).collect()
            }
            Self::Snapshot(scene) | Self::Frames(scene, _) | Self::Probe(scene, _) => vec![&scene.sketch],
            Self::Try(_) => Vec::new(),
            Self::Mark(job) => job.sketches(),
            Self::Export(piece, _) => vec![&piece.sketch],
        }
    }
}

/// An image with its bytes.
pub struct ImageBytes(pub Blob);

impl Serialize for ImageBytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.bytes().unwrap_or_default())
    }
}

impl<'de> Deserialize<'de> for ImageBytes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_bytes::ByteBuf::deserialize(deserializer).map(|bytes| Self(Blob::new(&bytes)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Envelope {
    /// The images that the worker reported missing. They are decoded first, so that the request's images find their
    /// bytes.
    pub image_bytes: Vec<ImageBytes>,
    pub number: u64,
    pub request: WorkRequest,
}

/// Undefined maths: the index of the failed check, and the warning.
#[derive(Serialize, Deserialize)]
pub struct UndefinedMaths {
    pub check: usize,
    pub warning: Diagnostic,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ProbeQuestion {
    pub scene: Scene,
    pub pixel: Pixel,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlotQuestion {
    pub scene: Scene,
    pub pixel: Pixel,
    pub axis: Axis,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GradeQuestion {
    pub task: Arc<Task>,
    pub sketch: Arc<Sketch>,
}

#[derive(Serialize, Deserialize)]
pub struct Answered<Q, A> {
    pub question: Q,
    pub answer: A,
}

pub type ProbeAnswer = Answered<ProbeQuestion, Result<Trace, Problems>>;
pub type PlotAnswer = Answered<PlotQuestion, Result<Vec<Sample>, Problems>>;
pub type GradeAnswer = Answered<GradeQuestion, Verdict>;
pub type ScanAnswer = Answered<Scene, Vec<UndefinedMaths>>;

/// A question of an analysis, with its answer.
#[derive(Clone, Serialize, Deserialize)]
pub enum AnalysisAnswer {
    Probe(Arc<ProbeAnswer>),
    Plot(usize, Arc<PlotAnswer>),
    Grade(Arc<GradeAnswer>),
    /// `None` where there is no longer anything to scan for.
    Scan(Option<Arc<ScanAnswer>>),
}

/// The last answer of each kind.
#[derive(Clone, Default)]
pub struct AnalysisResults {
    pub subject: Option<PictureKey>,
    pub probe: Option<Arc<ProbeAnswer>>,
    pub plots: [Option<Arc<PlotAnswer>>; 2],
    pub grade: Option<Arc<GradeAnswer>>,
    pub scan: Option<Arc<ScanAnswer>>,
}

impl AnalysisResults {
    /// Forgets all that was found about another step.
    pub fn switch_subject(&mut self, subject: &PictureKey) {
        if self.subject.as_ref() != Some(subject) {
            *self = Self { subject: Some(subject.clone()), ..Self::default() };
        }
    }

    pub fn note(&mut self, answer: AnalysisAnswer) {
        match answer {
            AnalysisAnswer::Probe(probed) => self.probe = Some(probed),
            AnalysisAnswer::Plot(index, plotted) => self.plots[index] = Some(plotted),
            AnalysisAnswer::Grade(graded) => self.grade = Some(graded),
            AnalysisAnswer::Scan(scanned) => self.scan = scanned,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    /// Compiling has begun, of the pipeline with this checksum; or it has ended.
    Compiling(Option<u32>),
    Rendered {
        key: PictureKey,
        scene: Box<Scene>,
        /// Its errors if it did not draw, else its warnings.
        problems: Problems,
        /// If it did draw. The texture comes with the report.
        traits: Option<ShaderTraits>,
        /// The pictures that the worker assumes the window has cached. The window may drop the others.
        kept: Vec<PictureKey>,
    },
    /// No picture for a shader that does not draw.
    Thumbnail(ThumbnailRequest, Option<Picture>),
    Found(PictureKey, AnalysisAnswer),
    Snapshot(Result<Picture, Problems>),
    Frame(Result<Frame, Problems>),
    Exported(Result<String, Problems>),
    Probed(Result<Trace, Problems>),
    Tried(Result<(), Refusal>),
    Marked(MarkResult),
    /// A replay of a project's buffers has reached this frame.
    Replaying(u32),
    /// It lacks these images, and has dropped the request.
    Missing(Vec<Blob>),
    /// The device was lost during the current request, which is dropped.
    DeviceLost,
    /// The request with this number is done.
    Done(u64),
}

impl Report {
    /// Whether the window must be woken for it. `Done` and `Compiling` can wait until it next polls.
    pub fn needs_repaint(&self) -> bool {
        !matches!(self, Self::Done(_) | Self::Compiling(_))
    }
}

/// A report as the window gets it, with any texture on its own device.
pub type Delivery = (Report, Option<wgpu::Texture>);

impl PictureKey {
    pub fn of(page: &StepPage, role: PictureKind) -> Self {
        Self { lesson: page.lesson_key.clone(), step: page.step().id.clone(), role }
    }
}
