//! What the tests share: the real binary, one engine, and pictures.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use shaderstep::{
    engine::{Engine, Sketch},
    gpu::{Inputs, Picture, Size},
    shader::Compiler,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_shaderstep");

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Arc::new(Compiler::new(BINARY.into())), None));

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the program in a folder, with no display.
pub fn run_in(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Run {
    let mut command = Command::new(BINARY);
    let output = command
        .current_dir(folder)
        .args(arguments)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), stdout, stderr }
}

pub fn case(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(path)
}

pub fn draw(code: &str, size: Size, time: f32) -> Picture {
    ENGINE
        .picture(&Sketch::plain(code), size, &Inputs::at_time(time))
        .unwrap_or_else(|problems| panic!("{problems:#?}"))
}

pub fn read_png(path: &Path) -> Picture {
    decode_png(&std::fs::read(path).unwrap())
}

pub fn decode_png(file: &[u8]) -> Picture {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let pixels = bytes.chunks(info.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    Picture { size: [info.width, info.height], pixels }
}

/// The share of pixels whose channels all lie within two levels of each other.
pub fn agreement(a: &Picture, b: &Picture) -> f32 {
    assert_eq!(a.size, b.size);
    let is_close = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= 2);
    a.pixels.iter().zip(&b.pixels).filter(is_close).count() as f32 / a.pixels.len() as f32
}

/// The built-in lessons.
pub static COURSE: LazyLock<Vec<shaderstep::lesson::Lesson>> = LazyLock::new(|| {
    shaderstep::lesson::Course::built_in().entries.iter().map(|entry| entry.load().whole().unwrap()).collect()
});

pub fn lesson_of(toml: &str) -> shaderstep::lesson::Lesson {
    let source = shaderstep::diagnostic::Source::new("own.toml", toml);
    shaderstep::lesson::Lesson::load("own", source).whole().unwrap_or_else(|problems| panic!("{}", problems[0]))
}

/// Property tests try the same cases on every run, and leave no file behind.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// A Shadertoy shader with these statements from line 1 on, the colour `O` and the pixel `U`.
/// What stands before a line `---` goes above the function, which then starts on that line.
pub fn toy(code: &str) -> String {
    let head = "void mainImage(out vec4 O, in vec2 U) {";
    if code.contains("---") { code.replace("---", head) + "\n}\n" } else { format!("{head} {code}\n}}\n") }
}

/// The line, from 1, that a problem is about.
pub fn blamed_line(text: &str, problem: &shaderstep::diagnostic::Diagnostic) -> usize {
    shaderstep::diagnostic::line_of(text, problem.span.as_ref().unwrap().start)
}

/// Runs the program on a shader, which it knows as `a.frag`.
pub fn run_on(shader: impl AsRef<[u8]>, arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.frag"), shader).unwrap();
    run_in(folder.path(), &arguments.split(' ').collect::<Vec<_>>())
}

#[track_caller]
pub fn until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(120), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
