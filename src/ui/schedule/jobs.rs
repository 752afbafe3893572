//! Work that is asked for once, each on a worker of its own: a picture, a video, a piece for another host, the
//! trial of a change to a lesson, or a class's marks.

use std::{ops::Range, path::PathBuf};

use crate::{
    authoring::Refusal,
    class::{MarkJob, MarkResult, Marking, Table},
    diagnostic::Diagnostic,
    engine::Problems,
    gpu::Picture,
    publish::{piece::PieceFormat, video::Video},
    ui::{
        host::Encoder,
        state::{ClaimRequest, ExportKind, FileContent, HostRequest, JobProgress, PendingAmendment, PlannedAmendment},
        work::{Report, Scene, Services, WorkRequest, Worker},
    },
};

/// How many frames of a video are requested at a time.
const BATCH: u32 = 4;

pub struct SaveTarget {
    pub path: PathBuf,
    pub replace: bool,
}

pub enum JobKind {
    CopyPicture,
    SavePicture(SaveTarget),
    SavePiece(PieceFormat, SaveTarget),
    Video(Box<Recording>),
    Claim(ClaimRequest),
    Amend(Box<PlannedAmendment>),
    /// The marking so far, and the batch of answers that the worker is grading.
    Marks(Box<Marking>, Option<Box<MarkJob>>),
}

pub enum JobOutcome {
    Failed(Problems),
    Copy(Picture),
    /// The host is to finish it, as by writing the file.
    Host(HostRequest),
    Encoded,
    Refused(Refusal, Box<PendingAmendment>),
    Marks(Table),
}

pub struct Recording {
    pub scene: Scene,
    pub video: Video,
    pub encoder: Box<dyn Encoder>,
    /// The frames that have been requested and have not come yet.
    pub awaited: Range<u32>,
}

struct RunningJob {
    worker: Worker,
    kind: JobKind,
}

#[derive(Default)]
pub struct Jobs(Vec<RunningJob>);

impl Jobs {
    pub fn start(&mut self, services: &Services, request: Option<WorkRequest>, kind: JobKind) {
        let mut worker = Worker::new(services);
        request.into_iter().for_each(|request| worker.send(request, false));
        self.0.push(RunningJob { worker, kind });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn progress(&self) -> Option<JobProgress> {
        self.0.iter().find_map(RunningJob::progress)
    }

    /// Cancels the jobs that show their progress.
    pub fn cancel(&mut self) {
        self.0.retain(|job| job.progress().is_none());
    }

    pub fn cancel_marking(&mut self) {
        self.0.retain(|job| !matches!(job.kind, JobKind::Marks(..)));
    }

    /// Advances the jobs, and returns the outcome of the first that has finished.
    pub fn poll(&mut self) -> Option<JobOutcome> {
        let (index, outcome) = self.0.iter_mut().enumerate().find_map(|(index, job)| Some((index, job.advance()?)))?;
        if let (JobKind::Video(recording), JobOutcome::Encoded) = (self.0.remove(index).kind, &outcome) {
            recording.encoder.finish();
        }
        Some(outcome)
    }
}

impl SaveTarget {
    fn write(&self, content: FileContent) -> JobOutcome {
        JobOutcome::Host(HostRequest::Write { content, path: self.path.clone(), replace: self.replace })
    }
}

impl JobKind {
    /// `None` until the job has finished.
    fn take(&mut self, report: Report) -> Result<Option<JobOutcome>, Problems> {
        Ok(Some(match (report, self) {
            (Report::Snapshot(picture), Self::SavePicture(to)) => to.write(FileContent::Picture(picture?)),
            (Report::Snapshot(picture), _) => JobOutcome::Copy(picture?),
            (Report::Exported(text), Self::SavePiece(format, to)) => {
                to.write(FileContent::Bytes(ExportKind::Piece(*format), text?.into()))
            }
            (Report::Probed(trace), Self::Claim(request)) => {
                JobOutcome::Host(HostRequest::Amend(request.clone().answered(&trace?)?.into()))
            }
            (Report::Tried(Ok(())), Self::Amend(planned)) => JobOutcome::Host(HostRequest::SaveLesson(planned.clone())),
            (Report::Tried(Err(refusal)), Self::Amend(planned)) => {
                JobOutcome::Refused(refusal, planned.amending.clone().into())
            }
            (Report::Frame(frame), Self::Video(recording)) => {
                recording.encoder.add(frame?);
                recording.awaited.start += 1;
                return Ok(None);
            }
            (Report::Marked(result), Self::Marks(marking, current)) => {
                current.take().into_iter().zip([result]).for_each(|(job, result)| marking.finish(&job, result));
                return Ok(None);
            }
            _ => return Ok(None),
        }))
    }
}

impl RunningJob {
    fn progress(&self) -> Option<JobProgress> {
        let (title, unit, (done, total)) = match &self.kind {
            JobKind::Video(own) => {
                ("Making the video", "frames", (own.awaited.start as usize, own.video.frames() as usize))
            }
            JobKind::Marks(marking, _) => ("Marking", "answers", marking.progress()),
            _ => return None,
        };
        Some(JobProgress { title, unit, done, total })
    }

    /// `None` until the job has finished.
    fn advance(&mut self) -> Option<JobOutcome> {
        while let Some((report, _)) = self.worker.receive() {
            if let Some(outcome) = self.kind.take(report).unwrap_or_else(|problems| Some(JobOutcome::Failed(problems)))
            {
                return Some(outcome);
            }
        }
        if self.worker.lost_code.take().is_some() {
            let JobKind::Marks(..) = self.kind else {
                let problem = Diagnostic::error("the graphics device was lost over this picture");
                return Some(JobOutcome::Failed(
                    problem.hint("choose a smaller size, or make the shader lighter").into(),
                ));
            };
            _ = self.kind.take(Report::Marked(MarkResult::lost()));
        }
        match &mut self.kind {
            JobKind::Video(recording) => {
                let Recording { scene, video, encoder, awaited } = &mut **recording;
                if awaited.start == video.frames() || encoder.has_failed() {
                    return Some(JobOutcome::Encoded);
                }
                if awaited.start == awaited.end && encoder.wants_frame() {
                    awaited.end = (awaited.end + BATCH).min(video.frames());
                    self.worker.send(
                        WorkRequest::Frames(scene.clone(), awaited.clone().map(|frame| video.inputs(frame)).collect()),
                        false,
                    );
                }
            }
            JobKind::Marks(marking, current @ None) => match marking.next_job() {
                Some(job) => self.worker.resend(WorkRequest::Mark(current.insert(job.into()).clone())),
                None => return Some(JobOutcome::Marks(marking.table())),
            },
            _ => {}
        }
        None
    }
}
