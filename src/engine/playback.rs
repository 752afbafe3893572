//! Plays a project whose frames follow from each other. A playback owns the buffers, and reaches an earlier frame by
//! replaying from a checkpoint.
//!
//! Each kept pass has two textures, swapped as a frame begins. So when a frame is done, all that its passes read is
//! still there: any of them can be looked into, or drawn again after an edit, with no effect on the frames before.

use std::sync::{Arc, PoisonError};

use web_time::{Duration, Instant};

use super::{Engine, Problems, Sketch, passes::turn_to_face};
use crate::{
    diagnostic::Diagnostic,
    gpu::{FRAMES_PER_SECOND, Gpu, Inputs, Keys, Mouse, Pace, Program, Size, format_of},
    project::{Dimension, Feed, Filter, Output, Project, Tab, limits},
};

/// For the answer, the goal and the start of an exercise.
const KEPT_PLAYBACKS: usize = 3;
/// Of playbacks that are larger than this, only two are kept.
const LARGE_BYTES: u64 = 128 << 20;
/// A run's checkpoints stay below both.
const CHECKPOINT_BYTES: u64 = 128 << 20;
const CHECKPOINTS: u64 = 16;
const FIRST_SPACING: u32 = 60;
/// The most changes of input that a run remembers for its replays.
const LOGGED_INPUTS: usize = 50_000;

/// What a kept pass needs.
#[derive(Clone, PartialEq)]
struct BufferSpec {
    name: String,
    output: Output,
    size: Size,
    has_mipmaps: bool,
}

impl BufferSpec {
    fn of(project: &Project, pass: usize, canvas: Size) -> Option<Self> {
        let (name, output) = (project.passes[pass].name.clone(), project.passes[pass].output);
        let has_mipmaps =
            project.channels().any(|channel| channel.feed == Feed::Pass(pass) && channel.filter == Filter::Mipmap);
        let size = if output == Output::Cube { [limits::CUBE_SIDE; 2] } else { canvas };
        (output != Output::Screen).then_some(Self { name, output, size, has_mipmaps })
    }

    fn blank(&self, gpu: &Gpu) -> wgpu::Texture {
        let dimension = if self.output == Output::Cube { Dimension::Cube } else { Dimension::Flat };
        gpu.blank(self.size, dimension, format_of(self.output), self.has_mipmaps)
    }

    /// Of both its textures.
    fn bytes(&self) -> u64 {
        let texel =
            format_of(self.output).block_copy_size(None).unwrap_or(0) * if self.output == Output::Cube { 6 } else { 1 };
        2 * u64::from(self.size[0]) * u64::from(self.size[1]) * u64::from(texel)
    }
}

/// For each pass that is kept: this frame's texture, and the last frame's.
#[derive(Clone, Default)]
pub(super) struct PassBuffers(Vec<Option<(BufferSpec, [wgpu::Texture; 2])>>);

impl PassBuffers {
    /// A pass sees this frame of the passes before it, and the last frame of itself and those after.
    pub fn as_read(&self, pass: usize, reader: usize) -> wgpu::Texture {
        let (_, pair) = self.0[pass].as_ref().expect("a pass that is read is kept");
        pair[usize::from(pass >= reader)].clone()
    }

    /// New textures, with what `old` holds for passes of the same name, anchored at the bottom left.
    fn like(gpu: &Gpu, specs: &[Option<BufferSpec>], old: &Self) -> Self {
        let make = |spec: &BufferSpec| {
            let pair = [spec.blank(gpu), spec.blank(gpu)];
            let same = old.0.iter().flatten().find(|(old, _)| (&old.name, old.output) == (&spec.name, spec.output));
            same.iter().flat_map(|(_, old)| old.iter().zip(&pair)).for_each(|(old, new)| gpu.copy(old, new));
            (spec.clone(), pair)
        };
        Self(specs.iter().map(|spec| spec.as_ref().map(make)).collect())
    }

    fn specs(&self) -> Vec<Option<BufferSpec>> {
        self.0.iter().map(|store| Some(store.as_ref()?.0.clone())).collect()
    }

    fn bytes(&self) -> u64 {
        self.0.iter().flatten().map(|(spec, _)| spec.bytes()).sum()
    }
}

/// What the learner does to a shader.
type UserInput = (Mouse, Keys);

#[derive(PartialEq)]
enum PlaybackKey {
    Run(u32),
    /// The code, canvas and inputs that decide every frame.
    Pure(Box<(Sketch, Size, UserInput)>),
}

pub(super) struct Playback {
    key: PlaybackKey,
    buffers: PassBuffers,
    /// The frame that `buffers` is at, and the code that it was drawn with, once it is whole.
    frame: u32,
    drawn_with: Option<Sketch>,
    /// Whole frames, earliest first.
    checkpoints: Vec<(u32, PassBuffers)>,
    spacing: u32,
    /// Each frame in which the input changed, and the input that was last asked for.
    log: Vec<(u32, UserInput)>,
    asked: UserInput,
}

impl Playback {
    fn new(key: PlaybackKey, asked: UserInput) -> Self {
        let (buffers, frame, drawn_with, checkpoints) = Default::default();
        Self {
            key,
            buffers,
            frame,
            drawn_with,
            checkpoints,
            spacing: FIRST_SPACING,
            log: vec![(0, asked.clone())],
            asked,
        }
    }

    /// New input begins a new future. Without any, a replay follows the old one.
    fn note(&mut self, user_input: UserInput, frame: u32) {
        if self.asked != user_input && frame > self.frame {
            self.log.retain(|entry| entry.0 < frame);
            self.checkpoints.retain(|checkpoint| checkpoint.0 < frame);
            if self.log.len() >= LOGGED_INPUTS {
                self.log.drain(..LOGGED_INPUTS / 2);
            }
            self.log.push((frame, user_input.clone()));
            self.asked = user_input;
        }
    }

    fn inputs(&self, like: &Inputs) -> Inputs {
        let entry = self.log[..self.log.partition_point(|entry| entry.0 <= self.frame)].last();
        let (mouse, keys) = entry.map(|entry| entry.1.clone()).unwrap_or_default();
        Inputs { mouse, keys, ..like.in_frame(self.frame) }
    }

    /// Goes to the latest start from which `frame` can be reached, in textures of these specs.
    fn seek(&mut self, gpu: &Gpu, specs: &[Option<BufferSpec>], frame: u32) {
        let checkpoint = self.checkpoints.iter().rfind(|checkpoint| checkpoint.0 <= frame);
        match checkpoint.filter(|checkpoint| frame < self.frame || checkpoint.0 > self.frame) {
            Some((at, buffers)) => {
                (self.frame, self.buffers) = (*at, PassBuffers::like(gpu, specs, buffers));
                self.drawn_with = None;
            }
            None if frame < self.frame || (self.frame == 0 && self.buffers.specs() != specs) => {
                (self.frame, self.drawn_with, self.buffers) = (0, None, PassBuffers::default());
                self.buffers = PassBuffers::like(gpu, specs, &PassBuffers::default());
            }
            None if self.buffers.specs() != specs => {
                self.buffers = PassBuffers::like(gpu, specs, &self.buffers);
                self.drawn_with.take_if(|_| self.frame == frame);
            }
            None => {}
        }
    }

    /// When there are too many, every second one goes, so memory stays flat and they stay spread over the whole run.
    fn keep_checkpoint(&mut self, gpu: &Gpu) {
        let most = (CHECKPOINT_BYTES / self.buffers.bytes().max(1)).min(CHECKPOINTS) as usize;
        let is_new = self.checkpoints.last().map_or(0, |last| last.0) < self.frame;
        if matches!(self.key, PlaybackKey::Run(_)) && is_new && most > 0 && self.frame.is_multiple_of(self.spacing) {
            while self.checkpoints.len() >= most {
                self.spacing *= 2;
                self.checkpoints.retain(|checkpoint| checkpoint.0.is_multiple_of(self.spacing));
            }
            self.checkpoints.push((self.frame, PassBuffers::like(gpu, &self.buffers.specs(), &self.buffers)));
        }
    }
}

impl Engine {
    /// Plays towards the frame of these inputs, for about this long. Returns the frame that it has got to.
    pub fn catch_up(&self, sketch: &Sketch, canvas: Size, inputs: &Inputs, time: Duration) -> Result<u32, Problems> {
        let (start, project) = (Instant::now(), sketch.project().filter(|project| project.has_memory()));
        let played = project.map(|project| self.play(sketch, project, canvas, inputs, &|_| start.elapsed() < time));
        Ok(played.transpose()?.map_or(inputs.nearest_frame(), |(_, reached)| reached.frame))
    }

    /// The buffers in the frame that is nearest to the inputs' time, and that frame's own inputs.
    /// `pace` may stop it at an earlier one.
    pub(super) fn play(
        &self,
        sketch: &Sketch,
        project: &Project,
        canvas: Size,
        inputs: &Inputs,
        pace: Pace,
    ) -> Result<(PassBuffers, Inputs), Problems> {
        let (frame, specs) = (
            inputs.nearest_frame(),
            Vec::from_iter((0..project.passes.len()).map(|pass| BufferSpec::of(project, pass, canvas))),
        );
        let bytes = specs.iter().flatten().map(BufferSpec::bytes).sum();
        check_limits(frame, bytes, inputs)?;
        let programs = self.pass_programs(sketch, project)?;
        self.run(sketch, |gpu| gpu.check_size(canvas))?;
        // Which file is in view makes no difference to what is drawn.
        let mut code = sketch.clone().at(Tab { file: 0, pass: project.passes.len() - 1 });
        code.project_view.iter_mut().for_each(|project_view| project_view.viewing = None);
        let user_input = (inputs.mouse, inputs.keys.clone());
        let key = inputs
            .run
            .map_or_else(|| PlaybackKey::Pure((code.clone(), canvas, user_input.clone()).into()), PlaybackKey::Run);

        let (gpu, mut playbacks) = (self.gpu()?, self.playbacks.lock().unwrap_or_else(PoisonError::into_inner));
        let known = playbacks.iter().position(|playback| playback.key == key).map(|at| playbacks.remove(at));
        // A run cannot be played again from its inputs alone, so only another run takes its place.
        let mut room = if inputs.run.is_some() || bytes > LARGE_BYTES { 1 } else { KEPT_PLAYBACKS - 1 };
        playbacks.retain(|other| {
            matches!(other.key, PlaybackKey::Run(_)) != inputs.run.is_some()
                || room.checked_sub(1).inspect(|&left| room = left).is_some()
        });
        playbacks.insert(0, known.unwrap_or_else(|| Playback::new(key, user_input.clone())));
        let playback = &mut playbacks[0];
        playback.note(user_input, frame);
        playback.seek(gpu, &specs, frame);
        // An edit draws the frame in view again. One that is already past stays as it was.
        if playback.frame == frame && playback.drawn_with.as_ref().is_some_and(|old| *old != code) {
            playback.drawn_with = None;
            playback.checkpoints.retain(|checkpoint| checkpoint.0 < frame);
        }
        loop {
            if playback.drawn_with.is_none() {
                self.draw_frame(sketch, project, &programs, &playback.buffers, canvas, &playback.inputs(inputs))?;
                playback.drawn_with = Some(code.clone());
                playback.keep_checkpoint(gpu);
            }
            if playback.frame == frame || !pace(Duration::MAX) {
                return Ok((playback.buffers.clone(), playback.inputs(inputs)));
            }
            playback.buffers.0.iter_mut().flatten().for_each(|(_, pair)| pair.reverse());
            (playback.frame, playback.drawn_with) = (playback.frame + 1, None);
        }
    }

    fn draw_frame(
        &self,
        sketch: &Sketch,
        project: &Project,
        programs: &[(Sketch, Arc<Program>)],
        buffers: &PassBuffers,
        canvas: Size,
        inputs: &Inputs,
    ) -> Result<(), Problems> {
        for (pass, store) in buffers.0.iter().enumerate() {
            let Some((spec, [target, _])) = store else { continue };
            let mut call = self.pass_draw_call(project, pass, &programs[pass], buffers, canvas, inputs)?;
            self.run(sketch, |gpu| {
                if spec.output != Output::Cube {
                    return gpu.store(&call, target);
                }
                let flat = gpu.blank(spec.size, Dimension::Flat, target.format(), spec.has_mipmaps);
                (0..6).try_for_each(|face| {
                    turn_to_face(&mut call, face);
                    gpu.store(&call, &flat).map(|()| gpu.set_face(target, face, &flat))
                })
            })?;
        }
        Ok(())
    }
}

fn check_limits(frame: u32, bytes: u64, inputs: &Inputs) -> Result<(), Diagnostic> {
    // A run gets there a frame at a time, however long it goes on.
    if frame > limits::FRAMES && inputs.run.is_none() {
        let (most, seconds) = (limits::FRAMES, limits::FRAMES as f32 / FRAMES_PER_SECOND);
        let problem =
            Diagnostic::error(format!("frame {frame} is past the limit of {most} frames, or {seconds} seconds"));
        return Err(problem
            .hint("with buffers, every frame before it must be drawn: choose an earlier one")
            .placeless());
    }
    if bytes > limits::BUFFER_BYTES {
        let message = format!(
            "the buffers would take {} MiB at this size, and the limit is {} MiB",
            bytes >> 20,
            limits::BUFFER_BYTES >> 20
        );
        return Err(Diagnostic::error(message).hint("choose a smaller size").placeless());
    }
    Ok(())
}
