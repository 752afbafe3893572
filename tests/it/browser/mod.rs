//! Drives real browsers over their own protocols, so that the tests need their packages and nothing else.

mod chromium;
#[cfg(target_os = "linux")]
mod firefox;
mod server;

pub use chromium::{Chromium, MESA, SWIFTSHADER};
#[cfg(target_os = "linux")]
pub use firefox::Firefox;
use serde_json::{Value, json};
pub use server::Server;
use shaderstep::{gpu::Picture, study::progress::Progress};

use crate::support::until;

pub trait Browser {
    /// Returns once the page has begun to load.
    fn visit(&mut self, url: &str);
    /// The value of an expression, or of the promise that it gives. Nothing while there is no page to ask.
    fn try_eval(&mut self, script: &str) -> Option<Value>;
    /// A key by its name in the DOM, perhaps after `Control+`.
    fn press(&mut self, key: &str);
    /// Presses the mouse at one place, and lets go at another.
    fn drag(&mut self, from: [u32; 2], to: [u32; 2]);
    fn screen(&mut self) -> Picture;

    #[track_caller]
    fn eval(&mut self, script: &str) -> Value {
        self.try_eval(script).unwrap_or_else(|| panic!("this failed: {script}"))
    }

    #[track_caller]
    fn wait_for(&mut self, condition: &str) {
        until(condition, || self.try_eval(&format!("Boolean({condition})")) == Some(json!(true)));
    }

    /// Loads a page anew, and waits for the program to run in it.
    fn open(&mut self, url: &str) {
        self.visit("about:blank");
        self.wait_for("location.href == 'about:blank'");
        self.visit(url);
        self.wait_for("document.documentElement.classList.contains('running')");
    }

    fn reload(&mut self) {
        self.eval("(document.documentElement.className = '', setTimeout(() => location.reload()))");
        self.wait_for("document.documentElement.classList.contains('running')");
    }

    /// Waits until the program has handled the input so far.
    fn frames(&mut self) {
        let frame = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";
        (0..3).for_each(|_| drop(self.try_eval(frame)));
    }

    fn click(&mut self, at: [u32; 2]) {
        self.drag(at, at);
        self.frames();
    }

    /// Replaces the step's code, key by key.
    fn retype(&mut self, code: &str) {
        ["Escape", "e", "Control+a"].into_iter().for_each(|key| self.press(key));
        code.chars().for_each(|c| self.press(&if c == '\n' { "Enter".into() } else { c.to_string() }));
    }

    /// Waits until this text is announced to screen readers, as errors and grades are.
    #[track_caller]
    fn wait_for_remark(&mut self, words: &str) {
        self.wait_for(&format!("document.getElementById('status').textContent.includes({})", json!(words)));
    }

    /// The place counts from the top left.
    #[track_caller]
    fn wait_for_color(&mut self, [x, y]: [u32; 2], color: [u8; 3]) {
        until(&format!("{color:?} at {x}, {y}"), || {
            let screen = self.screen();
            screen.at(x, screen.size[1] - 1 - y) == color
        });
    }

    fn progress(&mut self) -> Progress {
        let json = self.eval("localStorage.getItem('shaderstep/progress.json')");
        json.as_str().map_or_else(Progress::default, |json| Progress::from_json(json.as_bytes()).unwrap())
    }
}
