//! What commands write never costs a file that someone made, edited or protected.

use std::{fs, path::Path};

use crate::{
    support::{read_png, run_on},
    workspace::{RAMP, Workspace, ramps},
};

pub fn protect(path: &Path) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn render_replaces_a_picture_only_while_it_is_as_it_was_written() {
    let work = Workspace::with(&[("a.frag", RAMP)]);
    for name in ["a.png", "a.gif"] {
        let render = format!("render a.frag --size 16x16 -o {name}");
        work.run(&render, 0);
        work.run(&render, 0);
        let mut edited = fs::read(work.path(name)).unwrap();
        let middle = edited.len() * 2 / 3;
        edited[middle] ^= 1;
        fs::write(work.path(name), &edited).unwrap();
        assert!(work.run(&render, 1).stderr.contains("edited since shaderstep made it"));
        assert_eq!(fs::read(work.path(name)).unwrap(), edited);
        work.run(&format!("{render} --force"), 0);
    }
    assert_eq!(read_png(&work.path("a.png")).size, [16, 16]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_good_file() {
    let noise = "void main() { gl_FragColor = fract(sin(gl_FragCoord.x * gl_FragCoord.yxyx) * 4375.5); }";
    let work = Workspace::with(&[("a.frag", noise)]);
    work.run("render a.frag --size 8x8 -o a.png", 0);
    let good = fs::read(work.path("a.png")).unwrap();
    // A limit on the size of files fails a write half way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 2048; exec \"$0\" render a.frag --size 2000x2000 -o a.png";
    let mut shell = std::process::Command::new("sh");
    let output = shell.current_dir(work.root()).args(["-c", script, crate::support::BINARY]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.png"), "{output:?}");
    assert_eq!((fs::read(work.path("a.png")).unwrap(), work.files(".")), (good, vec!["a.frag".into(), "a.png".into()]));
}

#[test]
fn a_read_only_file_is_kept_even_with_force() {
    let work = Workspace::with(&[("a.toml", &ramps(&["x"]))]);
    for (name, line) in [
        ("a.png", "render a.toml -o a.png --size 4x4 --force"),
        ("b.toml", "new b.toml --force"),
        ("site/index.html", "export a.toml -o site --size 4x4 --force"),
    ] {
        work.write(name, "mine");
        protect(&work.path(name));
        assert!(work.run(line, 1).stderr.contains("it is read-only"));
        assert_eq!(work.read(name), "mine");
    }
    assert_eq!(work.files("site"), ["index.html"]);
}

fn export(work: &Workspace, target: &str, code: i32) -> String {
    work.run(&format!("export {target} --format markdown --size 4x4 -o out"), code).stderr
}

fn exported(work: &Workspace) -> Vec<String> {
    work.files("out").into_iter().filter(|name| !name.starts_with('.')).collect()
}

#[test]
fn an_export_owns_only_its_own_targets_files() {
    let work = Workspace::with(&[("1-a.toml", &ramps(&["x"])), ("b.toml", &ramps(&["y"]))]);
    export(&work, "1-a.toml", 0);
    export(&work, "b.toml", 0);
    assert_eq!(exported(&work), ["a-pictures/01-x.png", "a.md", "b-pictures/01-y.png", "b.md"]);

    work.write("2-a.toml", &ramps(&["z"]));
    assert!(export(&work, "2-a.toml", 1).contains("a.md belongs to the export of another target, ../1-a.toml"));
    fs::remove_file(work.path("1-a.toml")).unwrap();
    export(&work, "2-a.toml", 0);
    assert_eq!(exported(&work), ["a-pictures/01-z.png", "a.md", "b-pictures/01-y.png", "b.md"]);
}

#[test]
fn a_record_of_the_first_release_goes_to_the_target_that_wrote_it() {
    let work = Workspace::with(&[("a.toml", &ramps(&["x"])), ("b.toml", &ramps(&["y"]))]);
    ["out/a.md", "out/a-pictures/01-old.png"].into_iter().for_each(|name| work.write(name, "old"));
    let sum = crc32fast::hash(b"old");
    work.write("out/.shaderstep-markdown.json", &format!(r#"{{"a.md": {sum}, "a-pictures/01-old.png": {sum}}}"#));
    export(&work, "b.toml", 0);
    assert_eq!(work.read("out/a.md"), "old");
    export(&work, "a.toml", 0);
    assert_eq!(exported(&work), ["a-pictures/01-x.png", "a.md", "b-pictures/01-y.png", "b.md"]);
}

#[test]
fn a_file_that_is_no_text_is_named_for_what_it_is() {
    let cases: [(&[u8], &str); 6] = [
        (b"\xFF\xD8\xFF\xE0\0\x10JFIF\0", "a JPEG picture"),
        (b"GIF89a\x01\0", "a GIF picture"),
        (b"RIFF\x10\0\0\0WEBPVP8 ", "a WebP picture"),
        (b"%PDF-1.4\n1 0 obj", "a PDF document"),
        (b"PK\x03\x04\x14\0", "a zip archive"),
        (b"\x7FELF\x02\x01\x01\0\0\0\0\0", "is not a text file"),
    ];
    for (bytes, words) in cases {
        let said = run_on(bytes, "show a.frag").stderr;
        assert!(said.contains(words) && !said.contains("UTF-8"), "{said}");
    }
    assert!(Workspace::with(&[("a.docx", "PK\x03\x04")]).run("show a.docx", 1).stderr.contains("a Word document"));
    assert!(run_on(b"v\0o\0i\0d\0", "show a.frag").stderr.contains("save it as UTF-8"));
}
