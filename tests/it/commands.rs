//! `list`, `show`, `render`, `grade` and `check` as a user runs them, with good input and bad.

use std::{fs, path::Path, process::Command};

use crate::support::{BINARY, Run, case, read_png, run_in};

fn run(folder: impl AsRef<Path>, line: &str) -> Run {
    run_in(folder.as_ref(), &line.split(' ').collect::<Vec<_>>())
}

fn stdout(folder: impl AsRef<Path>, line: &str) -> String {
    let run = run(folder, line);
    assert_eq!(run.code, Some(0), "{line}: {}", run.stderr);
    run.stdout
}

#[track_caller]
fn assert_fails(run: &Run, code: i32, words: &str) {
    assert_eq!((run.code, &*run.stdout), (Some(code), ""), "{}", run.stderr);
    assert!(run.stderr.contains(words) && !run.stderr.contains("panicked"), "no `{words}` in: {}", run.stderr);
}

fn finished(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), stdout, stderr }
}

fn ids(listing: &str) -> Vec<&str> {
    listing.lines().map(|line| line.split(' ').next().unwrap()).collect()
}

#[test]
fn list_prints_a_line_for_each_lesson_or_step_with_its_id_first() {
    let course = stdout(".", "list");
    assert_eq!(ids(&course)[..4], ["pixels", "coordinates", "density", "step"]);
    assert_eq!(stdout(".", "list lessons"), course);
    let steps = stdout(".", "list step");
    assert_eq!(ids(&steps)[2..6], ["background", "line", "thin", "thick"]);
    assert!(steps.contains("Draw the line (exercise)\n"));
}

#[test]
fn show_prints_the_shader_or_its_change_with_the_sliders_set() {
    let shader = stdout(".", "show step --step line --set lw=0.25");
    assert!(shader.starts_with("#ifdef GL_ES\nprecision mediump float;\n"));
    assert!(shader.contains("    float lw = 0.25;\n    float line = step(1.0 - lw, g.x);\n"));
    let diff = stdout(".", "show lessons --step mix/radial --diff");
    let changed: Vec<_> = diff.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(changed, ["-     vec3 amt = vec3((uv.x + 1.0) / 2.0);", "+     float amt = length(uv);"]);
    assert_eq!(stdout(".", "show mix"), stdout(".", "show mix --step colored-light"));
}

#[test]
fn render_writes_one_picture_or_a_folder_of_them() {
    let folder = tempfile::tempdir().unwrap();
    stdout(&folder, "render mix --step halfway -o purple.png");
    let purple = read_png(&folder.path().join("purple.png"));
    assert_eq!(purple.size, [720, 720]);
    assert!(purple.pixels.iter().all(|pixel| matches!(pixel, [127 | 128, 0, 127 | 128])));

    stdout(&folder, "render density --all -o all --size 4x1 --set density=2");
    assert_eq!(fs::read_dir(folder.path().join("all")).unwrap().count(), ids(&stdout(".", "list density")).len());
    assert_eq!(read_png(&folder.path().join("all/04-five.png")).pixels, [[64; 3], [191; 3], [64; 3], [191; 3]]);
}

#[test]
fn grade_exits_with_0_only_for_a_right_answer() {
    let folder = tempfile::tempdir().unwrap();
    let grade = |line: &str| {
        // As an article lays it out.
        let answer = format!(
            "#ifdef GL_ES\nprecision mediump float;\n#endif\nvarying vec2 vUv;\nvoid main()\n{{\nfloat density = 10.0;\n\
             vec2 g = fract(vUv * density);\nfloat lw = 0.05;\nfloat line = {line};\nvec3 color = mix(\n\
             vec3(0.1, 0.15, 0.25),\nvec3(1.0),\nline\n);\ngl_FragColor = vec4(color, 1.0);\n}}"
        );
        fs::write(folder.path().join("answer.frag"), answer).unwrap();
        run(&folder, "grade step --step line answer.frag")
    };
    let (right, deaf) = (grade("step(1.0 - lw, g.x)"), grade("step(0.95, g.x)"));
    assert_eq!((right.code, &*right.stdout), (Some(0), "Solved: the picture matches the goal.\n"));
    assert_eq!(deaf.code, Some(1));
    assert!(deaf.stdout.starts_with("Not yet. Right at line width 0.05, but it doesn't follow the slider."));
    assert!(deaf.stdout.contains("line: answer.frag:10"));
    assert_fails(&grade("1"), 1, "answer.frag:10:");
    assert_fails(&run(&folder, "grade step --step thin answer.frag"), 1, "step `thin` is not an exercise");
}

#[test]
fn check_finds_nothing_in_the_course() {
    assert_eq!(stdout(".", "check lessons --json"), "[]\n");
}

/// Each `NAME.toml` has its whole report beside it, as `NAME.txt`.
#[test]
fn check_reports_every_problem_at_once_at_its_place() {
    for name in ["missing", "newer", "shaders", "steps", "syntax", "types"] {
        let run = run(case("check"), &format!("check {name}.toml"));
        // A graphics driver may print lines of its own before ours.
        let report: String =
            run.stderr.split_inclusive('\n').filter(|line| !line.contains("XDG_RUNTIME_DIR")).collect();
        assert_eq!(report, fs::read_to_string(case(&format!("check/{name}.txt"))).unwrap(), "{name}");
        assert_eq!((run.code, &*run.stdout), (Some(1), ""));
    }
}

#[test]
fn check_prints_json_and_passes_with_warnings_only() {
    let run = run(case("check"), "check newer.toml nothing.toml --json");
    let found: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let newer = serde_json::json!({
        "severity": "error", "file": "newer.toml", "line": 1, "column": 10,
        "message": "this lesson has format 3, which is newer than this program",
        "hints": ["update shaderstep: this version reads formats up to 2"],
    });
    assert_eq!((run.code, &found[0], &found[1]["file"]), (Some(1), &newer, &"nothing.toml".into()));
    assert!(stdout(case("mistakes"), "check pow-of-negative.frag --json").contains("\"severity\": \"warning\""));
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    for (line, code, words) in [
        ("show nothing.toml", 1, "nothing.toml was not found"),
        ("list densty", 1, "did you mean `density`?"),
        ("list syntax.toml", 1, "syntax.toml:2:9"),
        ("show steps.toml", 1, "fits nowhere"),
        ("show step --step lien", 1, "did you mean `line`?"),
        ("show ../../../lessons --step rings", 1, "several lessons have a step `rings`"),
        ("show step --set densty=3", 1, "did you mean `density`?"),
        ("show step --set lw=1,2", 1, "`lw` is a float, and 2 numbers were given"),
        ("render step -o a.png --size 0x10", 1, "outside the limit"),
        ("grade step --step line nothing.frag", 1, "cannot read nothing.frag"),
        ("grade step --step line .", 1, "cannot read ."),
        ("list ../progress", 1, "holds no lessons"),
        ("show", 2, "<TARGET>"),
        ("grade step a.frag", 2, "--step"),
        ("show step --set lw", 2, "NAME=VALUE"),
        ("show step --set lw=nan", 2, "not a number"),
        ("render step -o a.png --size big", 2, "1280x720"),
        ("render step -o a --all --step line", 2, "cannot be used with"),
    ] {
        assert_fails(&run(case("check"), line), code, words);
    }
}

#[test]
fn a_fraction_is_no_value_for_an_int() {
    let shader = "void main() { int n = 2; gl_FragColor = vec4(n); }";
    assert_fails(&crate::support::run_on(shader, "show a.frag --set n=2.5"), 1, "holds no fractions");
    assert!(crate::support::run_on(shader, "show a.frag --set n=3.0").stdout.contains("int n = 3;"));
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_fails(&finished(Command::new(BINARY).arg("list").stdout(writer)), 1, "cannot write the output");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_and_a_folder_that_cannot_be_written_are_named() {
    let full = std::process::Stdio::from(fs::File::create("/dev/full").unwrap());
    assert_fails(&finished(Command::new(BINARY).args(["show", "step"]).stdout(full)), 1, "No space left");
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("full.png")).unwrap();
    assert_fails(&run(&folder, "render step -o full.png --size 8x8 --force"), 1, "the disk is full");
    // A directory that even root cannot write to, unlike one that only lacks write permission.
    assert_fails(&run(&folder, "render step -o /sys/a.png --size 8x8"), 1, "change its permissions");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_drawing_says_what_to_install_and_reading_still_works() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| {
        let no_driver = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path().join("none.json")));
        let mut command = Command::new(BINARY);
        finished(command.current_dir(&folder).args(line.split(' ')).envs(no_driver).env("WGPU_BACKEND", "vulkan"))
    };
    fs::write(folder.path().join("a.frag"), run("show step --step line").stdout).unwrap();
    for line in ["render step -o a.png", "render step --all -o all", "check step", "grade step --step line a.frag"] {
        let run = run(line);
        assert_fails(&run, 1, "mesa-vulkan-drivers");
        assert_eq!(run.stderr.matches("libvulkan1").count(), 1, "{line} says it once: {}", run.stderr);
    }
}

#[test]
fn the_lesson_in_the_manual_passes_check() {
    let folder = tempfile::tempdir().unwrap();
    let example = include_str!("../../docs/lessons.md").split("```").nth(1).unwrap().trim_start_matches("toml");
    fs::write(folder.path().join("stripes.toml"), example).unwrap();
    assert_eq!(stdout(&folder, "check stripes.toml --json"), "[]\n");
}
