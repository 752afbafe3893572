//! The real program in a real window, on an X server of its own.
#![cfg(target_os = "linux")]

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use shaderstep::study::{
    progress::{DraftKey, Progress},
    store::Store,
};

use crate::support::{BINARY, run_in, until};

pub struct Killed(pub Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    display: String,
    /// The server keeps its screen in a file here.
    folder: tempfile::TempDir,
    server: Child,
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Sends a signal that lets the X server remove its socket.
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        _ = self.server.wait();
    }
}

impl Desktop {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -noreset -nolisten tcp -screen 0 1280x720x24 -fbdir".split(' ')).arg(folder.path());
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), folder, server }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command
    }

    fn try_to(&self, words: &str) -> bool {
        self.command("xdotool").args(words.split(' ')).output().expect("xdotool is installed").status.success()
    }

    fn act(&self, words: &str) {
        assert!(self.try_to(words), "{words}");
    }

    fn open(&self, data: &Path, arguments: &[&str]) -> Killed {
        self.start(self.command(BINARY).args(arguments).env("SHADERSTEP_DATA", data))
    }

    fn start(&self, command: &mut Command) -> Killed {
        let program = Killed(command.spawn().unwrap());
        let focus = format!("search --all --onlyvisible --pid {} --name shaderstep windowfocus", program.0.id());
        until("the window opens", || self.try_to(&focus));
        program
    }

    /// The file ends with the pixels, as blue, green, red and a spare byte.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let screen = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let at = screen.len() - 4 * (1280 * (720 - y) - x);
        [screen[at + 2], screen[at + 1], screen[at]]
    }
}

#[test]
fn the_window_draws_steps_and_follows_a_saved_file() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let program = desktop.open(folder.path(), &["mix", "--step", "two-colors"]);
    until("the first picture", || desktop.pixel(900, 200) != desktop.pixel(900, 4));
    until("the Next button, in the accent colour", || desktop.pixel(868, 26) == [0x7c, 0x9c, 0xff]);
    desktop.act("key Right");
    until("flat purple", || matches!(desktop.pixel(900, 200), [127 | 128, 0, 127 | 128]));
    drop(program);

    let path = folder.path().join("a b é.FRAG");
    std::fs::write(&path, "void main() { gl_FragColor = vec4(0.5, step(0.5, vUv.y), 0.0, 1.0); }").unwrap();
    let _program = desktop.open(folder.path(), &[path.to_str().unwrap()]);
    until("y runs up", || {
        matches!((desktop.pixel(900, 100), desktop.pixel(900, 600)), ([127 | 128, 255, 0], [127 | 128, 0, 0]))
    });
    std::fs::write(&path, "void main() { gl_FragColor = vec4(0.0, 0.0, 1.0, 1.0); }").unwrap();
    until("the saved shader", || desktop.pixel(900, 100) == [0, 0, 255]);
}

#[test]
fn alt_gr_types_brackets_in_a_window_that_was_shrunk_to_nothing() {
    let (desktop, data) = (Desktop::new(), tempfile::tempdir().unwrap());
    assert!(desktop.command("setxkbmap").arg("de").status().expect("setxkbmap comes with Xvfb").success());
    let mut program = desktop.open(data.path(), &["density", "--step", "ten"]);
    for size in ["1 1", "700 3", "2 700", "1280 720"] {
        desktop.act(&format!("getwindowfocus windowsize {size} sleep 0.2"));
    }
    until("the brackets", || {
        desktop.act("mousemove 500 365 click 1 key ctrl+End key braceleft bracketleft bracketright braceright");
        draft(&Store::open(data.path()).1, "ten").contains("{[]}")
    });
    assert!(program.0.try_wait().unwrap().is_none());
}

#[test]
fn resizing_keeps_a_device_that_the_workers_share() {
    let (desktop, data) = (Desktop::new(), tempfile::tempdir().unwrap());
    let (shader, log) = (data.path().join("a.frag"), data.path().join("log"));
    std::fs::write(&shader, "void mainImage(out vec4 O, vec2 U) { O = vec4(0, 1, step(1e6, iTime), 1); }").unwrap();
    let mut command = desktop.command(BINARY);
    command
        .arg(shader)
        .env("SHADERSTEP_DATA", data.path())
        .env("SHADERSTEP_SHARED_DEVICE", "1")
        .env("NODEVICE_SELECT", "1");
    let _program = desktop.start(command.stderr(std::fs::File::create(&log).unwrap()));
    for nth in 0..60 {
        desktop.act(&format!("getwindowfocus windowsize {} {} sleep 0.03", 800 + nth * 7, 500 + nth * 3));
    }
    desktop.act("getwindowfocus windowsize 1280 720");
    until("the picture fills the window", || desktop.pixel(1260, 660) == [0, 255, 0]);
    // A lost device is blamed on the shader that was playing.
    assert_eq!((std::fs::read_to_string(log).unwrap(), Store::open(data.path()).1.losses.len()), (String::new(), 0));
}

fn draft(progress: &Progress, step: &str) -> String {
    progress.step("built-in:density", step).draft(DraftKey::Code).map_or(String::new(), |draft| draft.text.clone())
}

#[test]
fn kills_while_saving_and_a_second_window_lose_nothing() {
    let data = tempfile::tempdir().unwrap();
    let saved = || {
        let (_, progress, warnings) = Store::open(data.path());
        assert_eq!(warnings, [], "the file is whole at every moment");
        progress
    };
    let other_desktop = Desktop::new();
    let _other = other_desktop.open(data.path(), &["density", "--step", "twenty"]);
    let mut kept = String::new();
    for round in 0..4 {
        // A killed typing process can leave a key held down, and the X server would then drop its next press.
        let desktop = Desktop::new();
        let program = desktop.open(data.path(), &["density", "--step", "ten"]);
        let qs = kept.matches('q').count();
        until("the editor has the keyboard", || {
            desktop.act("mousemove 500 365 click 1 key ctrl+End key q");
            draft(&saved(), "ten").matches('q').count() > qs
        });
        // Both go on typing, and so saving, when one is killed. No part of the text repeats, so a gap would show.
        let typed: String = (0..200).map(|number| format!("r{round}n{number}")).collect();
        let typists = [&desktop, &other_desktop].map(|desktop| {
            let words = format!("mousemove 500 365 click 1 key ctrl+End type --delay 5 {typed}");
            Killed(desktop.command("xdotool").args(words.split(' ')).spawn().unwrap())
        });
        let awaited = &typed[..20 + 7 * round];
        until("the typing is saved", || draft(&saved(), "ten").contains(awaited));
        drop((program, typists));
        let now = draft(&saved(), "ten");
        let (before, new) = now.split_at(now.find(awaited).expect("what was saved before the kill is still there"));
        assert!(typed.starts_with(new), "the draft ends in what was typed, with no gap: {new}");
        assert!(before.starts_with(&kept), "the earlier rounds are whole: {now}");
        kept = now;
    }
    until("the other window's draft", || {
        other_desktop.act("mousemove 500 365 click 1 key q");
        draft(&saved(), "twenty").contains('q')
    });
    assert_eq!(draft(&saved(), "ten"), kept);
}

#[test]
fn with_no_display_it_says_what_to_do() {
    let run = run_in(Path::new("."), &["density"]);
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("no display") && run.stderr.contains("shaderstep render"), "{}", run.stderr);
}
