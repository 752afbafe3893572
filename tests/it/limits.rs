//! Past each limit the answer is a clear error and exit code 1. Large legitimate shaders stay within the limits.

use std::fs::File;

use crate::support::{Run, draw, run_in, run_on, toy};

const RENDER: &str = "render a.frag -o a.png --size 8x8";

#[track_caller]
fn assert_refused(run: &Run, words: &str) {
    assert_eq!(run.code, Some(1), "{}", run.stderr);
    assert!(run.stderr.contains(words) && run.stderr.len() < 2000, "{}", run.stderr);
}

/// `step(n)` for each n from 1 to `count`, joined.
fn repeated(count: usize, step: impl Fn(usize) -> String) -> String {
    (1..=count).map(step).collect()
}

#[test]
fn files_that_are_no_shaders_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("a.frag")).unwrap().set_len(200_000_000).unwrap();
    assert_refused(&run_in(folder.path(), &["check", "a.frag"]), "the limit is 16 MiB");
    assert_refused(&run_on("float a;\n".repeat(200_000), RENDER), "the limit is 1 MiB");
    assert_refused(&run_on("", RENDER), "empty");
    assert_refused(&run_on("// nothing\n", "check a.frag"), "empty");
    assert_refused(&run_on(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", RENDER), "not a text file");
}

#[test]
fn an_absurd_size_is_refused() {
    for size in ["100000x100000", "0x0", "99999999999999999999x1"] {
        assert_refused(&run_on(toy(""), &format!("render a.frag -o a.png --size {size}")), "outside the limit");
    }
}

#[test]
fn code_that_doubles_forty_times_is_refused() {
    let macros = |count| repeated(count, |n| format!("#define M{n} (M{0} + M{0})\n", n - 1));
    let doubled = |count| toy(&format!("#define M0 U.x\n{}---\nO = vec4(M{count});", macros(count)));
    assert_refused(&run_on(doubled(40), RENDER), "macros");
    assert_refused(&run_on(doubled(16), RENDER), "macros");
    let nested = format!("#define D(x) x + x\n---\nO = vec4({}U.x{});", "D(".repeat(40), ")".repeat(40));
    assert_refused(&run_on(toy(&nested), RENDER), "macros");
    let calls = repeated(40, |n| format!("float f{n}(float x) {{ return f{0}(x) + f{0}(x + 1.0); }}\n", n - 1));
    let calls = format!("float f0(float x) {{ return sin(x); }}\n{calls}---\nO = vec4(f40(U.x));");
    assert_refused(&run_on(toy(&calls), RENDER), "with its calls written out");
}

#[test]
fn deep_nesting_and_long_expressions_are_refused() {
    for (open, close) in [("(", ")"), ("{", "}"), ("(", "")] {
        let code = format!("{}O{};", open.repeat(50_000), close.repeat(50_000));
        assert_refused(&run_on(toy(&code), RENDER), "nested more than");
    }
    assert_refused(&run_on(toy(&format!("O.x = U.x{};", " + U.x".repeat(65_000))), RENDER), "operators");
    assert_refused(&run_on(toy(&format!("{}O.x = 1.0;", "if (U.x > 1.0) ".repeat(3000))), RENDER), "nested more than");
}

#[test]
fn huge_arrays_are_refused() {
    for code in
        ["float a[200000000]; a[int(U.x)] = 1.0; O.x = a[int(U.y)];", "float a[200000000];\n---\nO.x = a[int(U.y)];"]
    {
        assert_refused(&run_on(toy(code), RENDER), "an array or struct holds more than");
    }
    assert_refused(&run_on(toy("float a[60000]; a[int(U.x)] = 1.0; O.x = a[7];"), RENDER), "an array that is changed");
    let many = repeated(300, |n| format!("float a{n}[2000]; a{n}[int(U.x)] = U.y; O.x += a{n}[int(U.y)];\n"));
    assert_refused(&run_on(toy(&many), RENDER), "the arrays that are changed");
    let list = format!("const int A[] = int[](0{});\n---\nO = vec4(A[int(U.x)]);", ",1".repeat(66_000));
    assert_refused(&run_on(toy(&list), RENDER), "holds more than 65000 numbers");
}

#[test]
fn projects_and_pages_that_would_fill_the_memory_are_refused() {
    let (folder, main) = (tempfile::tempdir().unwrap(), toy("O = vec4(1.0);"));
    let refused = |name: &str, text: String, command: &str, words: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        let run = run_in(folder.path(), &[command, name, "-o", if command == "import" { "a.toml" } else { "a.png" }]);
        assert!(run.code == Some(1) && run.stderr.contains(words) && run.stderr.len() < 50_000, "{}", run.stderr);
    };
    let includes = |count| repeated(count, |n| format!("#include \"{n}.glsl\"\n")) + &main;
    refused("missing.frag", includes(30_000), "render", "cannot read");
    (1..=4).for_each(|n| std::fs::write(folder.path().join(format!("{n}.glsl")), " ".repeat(15 << 20)).unwrap());
    refused("large.frag", includes(4), "render", "32 MiB of included text");
    let values = format!("{{\"renderpass\": [{}0]}}", "{},".repeat(300_000));
    refused("values.json", values, "import", "500000 values");
    let unclosed = format!("<p>{}{}", repeated(400, |n| format!("<b id={n}>")), "<p>x".repeat(30_000));
    refused("unclosed.html", unclosed, "import", "never closed");
    refused("wide.html", format!("<p{}>", repeated(30_000, |n| format!(" a{n}"))), "import", "attributes");
}

#[test]
fn a_video_that_ends_past_the_last_frame_is_refused_at_once() {
    let code = toy("uniform sampler2D backbuffer;\n---\nO = texture(backbuffer, U);");
    assert_refused(&run_on(code, "render a.frag --time 3599 --seconds 5 --size 16x16 -o a.mp4"), "past the limit");
}

#[test]
fn a_sampler_that_names_a_picture_in_another_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.bmp"), b"BM\0\0").unwrap();
    let code = toy("uniform sampler2D photo; // a.bmp\n---\nO = texture(photo, U);");
    std::fs::write(folder.path().join("a.frag"), code).unwrap();
    assert_refused(&run_in(folder.path(), &["render", "a.frag", "-o", "a.png"]), "no PNG, JPEG");
}

#[test]
fn large_honest_shaders_draw() {
    let functions = repeated(2500, |n| format!("int f{n}(int x) {{\nint time = x + {n};\nreturn time;\n}}\n"));
    let calls = repeated(25, |n| format!("n = f{}(n);\n", n * 100));
    let table = repeated(20_000, |n| format!(", {n}"));
    let chain = repeated(500, |n| format!("else if (x == {n}) n = {n};\n"));
    for code in [
        format!("{functions}---\nint n = int(U.x);\n{calls}O = vec4(n == 32500);"),
        format!("const int A[] = int[](0{table});\n---\nO = vec4(A[19999 + int(U.x)] == 19999);"),
        format!("int x = 499 + int(U.x), n;\nif (x == 0) n = 0;\n{chain}O = vec4(n == 499);"),
        format!("int n = int(U.x);\n{}O = vec4(n == 2000);", "n += 1;\n".repeat(2000)),
    ] {
        assert_eq!(draw(&toy(&code), [1, 1], 0.0).pixels, [[255; 3]]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ordinary_work_fits_in_a_gibibyte_of_addresses() {
    let folder = tempfile::tempdir().unwrap();
    // A GPU's own driver maps far more than that, so this asks for Mesa's software driver, with few threads.
    let script = r#"ulimit -v 1048576 && "$0" check step && "$0" render mix --all -o out"#;
    let software = std::fs::read_dir("/usr/share/vulkan/icd.d").unwrap().map(|entry| entry.unwrap().path());
    let software = std::env::join_paths(software.filter(|path| path.to_string_lossy().contains("lvp"))).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, crate::support::BINARY]).env("VK_ICD_FILENAMES", software).env("LP_NUM_THREADS", "2");
    assert!(shell.current_dir(folder.path()).status().unwrap().success());
}
