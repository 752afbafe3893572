//! OpenH264 on a thread of its own, so that one frame is encoded while the next is drawn.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
        mpsc,
    },
    thread,
};

use openh264::{
    OpenH264API,
    encoder::{
        BitRate, Complexity, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, Profile, QpRange,
        RateControlMode, VuiConfig,
    },
    formats::YUVSlices,
};

use super::{Frame, Packet, Video};
use crate::{
    diagnostic::Diagnostic,
    engine::{Engine, Problems, Sketch},
};

/// From a quantiser at which no loss can be seen, to one at which the bitrate is given up.
const QUANTISERS: QpRange = QpRange::new(16, 40);
/// How many frames may wait for the encoder.
const QUEUED: u32 = 3;

pub struct Recorder {
    frames: mpsc::Sender<Frame>,
    sent: u32,
    encoded: Arc<AtomicU32>,
    thread: thread::JoinHandle<Result<Vec<u8>, Diagnostic>>,
}

fn encode(video: &Video, frames: impl Iterator<Item = Frame>) -> Result<Vec<Packet>, openh264::Error> {
    let config = EncoderConfig::new()
        .rate_control_mode(RateControlMode::Bitrate)
        .bitrate(BitRate::from_bps(video.bitrate()))
        .qp(QUANTISERS)
        .max_frame_rate(FrameRate::from_hz(video.fps as f32))
        .intra_frame_period(IntraFramePeriod::from_num_frames(video.keyframe_period()))
        .profile(Profile::Baseline)
        .complexity(Complexity::Low)
        .vui(VuiConfig::bt709())
        // Every frame is kept, and no slow change is taken for a camera's noise.
        .skip_frames(false)
        .background_detection(false)
        .adaptive_quantization(false)
        .scene_change_detect(false);
    let mut encoder = Encoder::with_api_config(OpenH264API::from_source(), config)?;
    crate::native::silence(&mut encoder);
    let [width, height] = video.size.map(|side| side as usize);
    let packet = |Frame(planes)| {
        let (luma, chroma) = planes.split_at(width * height);
        let (blue, red) = chroma.split_at(chroma.len() / 2);
        let stream =
            encoder.encode(&YUVSlices::new((luma, blue, red), (width, height), (width, width / 2, width / 2)))?;
        Ok(Packet { bytes: stream.to_vec(), is_keyframe: stream.frame_type() == FrameType::IDR })
    };
    frames.map(packet).collect()
}

impl Recorder {
    /// `on_frame` is called on the encoder's thread whenever it takes up a frame.
    pub fn start(video: Video, on_frame: impl Fn() + Send + 'static) -> Self {
        let ((frames, queue), encoded) = (mpsc::channel(), Arc::new(AtomicU32::new(0)));
        let count = encoded.clone();
        let thread = thread::spawn(move || {
            let frames = queue.into_iter().inspect(|_| {
                count.fetch_add(1, Ordering::Relaxed);
                on_frame();
            });
            video.mp4(
                &encode(&video, frames)
                    .map_err(|error| Diagnostic::error(format!("cannot encode the video: {error}")))?,
            )
        });
        Self { frames, sent: 0, encoded, thread }
    }

    pub fn wants_frame(&self) -> bool {
        self.sent - self.encoded.load(Ordering::Relaxed) < QUEUED || self.has_stopped()
    }

    pub fn has_stopped(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn add(&mut self, frame: Frame) {
        self.sent += 1;
        // `finish` reports why the encoder has stopped.
        _ = self.frames.send(frame);
    }

    /// Waits for the file.
    pub fn finish(self) -> Result<Vec<u8>, Diagnostic> {
        drop(self.frames);
        self.thread.join().unwrap_or_else(|_| Err(Diagnostic::error("the video encoder failed")))
    }
}

impl Video {
    /// Draws and encodes all of it. `drawn` is called after each frame.
    pub fn record(&self, engine: &Engine, sketch: &Sketch, drawn: &dyn Fn()) -> Result<Vec<u8>, Problems> {
        // A last frame that buffers cannot be played to is refused before any work is done.
        engine.catch_up(sketch, self.size, &self.inputs(self.frames() - 1), std::time::Duration::ZERO)?;
        let drawing = thread::current();
        let mut recorder = Recorder::start(*self, move || drawing.unpark());
        for frame in 0..self.frames() {
            recorder.add(Frame::of(&engine.picture(sketch, self.size, &self.inputs(frame))?));
            drawn();
            while !recorder.wants_frame() {
                thread::park_timeout(std::time::Duration::from_millis(50));
            }
        }
        Ok(recorder.finish()?)
    }
}
