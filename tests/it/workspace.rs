//! An author's folder, for the tests of the commands that write files.

use std::path::{Path, PathBuf};

use shaderstep::lesson::{CourseEntry, Lesson};
use tempfile::TempDir;

use crate::support::{Run, run_in};

/// A shader whose colour is the canvas's coordinates times `gain`.
pub const RAMP: &str = "\
void mainImage(out vec4 color, in vec2 at) {
    vec2 uv = at / iResolution.xy;
    float gain = 1.0;
    float blue = 0.0;
    color = vec4(uv * gain, blue, 1.0);
}
";

pub struct Workspace(TempDir);

impl Workspace {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        shaderstep::files::write(&self.path(name), text.as_bytes()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a command line, which must end with this exit code.
    #[track_caller]
    pub fn run(&self, line: &str, code: i32) -> Run {
        let run = run_in(self.root(), &line.split(' ').collect::<Vec<_>>());
        assert_eq!(run.code, Some(code), "{line}\n{}", run.stderr);
        run
    }

    pub fn lesson(&self, name: &str) -> Lesson {
        CourseEntry::file(&self.path(name)).load().whole().unwrap()
    }

    /// The files in and below a folder, in name order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut found = Vec::new();
        for entry in std::fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                found.extend(self.files(&format!("{folder}/{name}")).iter().map(|inner| format!("{name}/{inner}")));
            } else {
                found.push(name);
            }
        }
        found.sort();
        found
    }
}

/// A lesson with a step of each id, all showing `RAMP`.
pub fn ramps(ids: &[&str]) -> String {
    let steps = ids.iter().map(|id| format!("[[steps]]\nid = '{id}'\ncode = '''\n{RAMP}'''\n"));
    format!("format = 1\ntitle = 'Ramps'\n{}", steps.collect::<String>())
}
