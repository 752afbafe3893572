//! Headless Chromium, over its DevTools pipe.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use base64::{Engine as _, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use shaderstep::gpu::Picture;
use tempfile::TempDir;

use super::Browser;
use crate::support::decode_png;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// Chromium speaks on descriptors 3 and 4, and as root it starts only without its sandbox.
const START: &str =
    r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"; exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >&2"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync";
/// Chromium's own software driver.
pub const SWIFTSHADER: &str = "--use-angle=swiftshader --enable-unsafe-swiftshader";
/// The driver that the program itself draws with.
pub const MESA: &str = "--use-gl=angle --use-angle=gles-egl --ignore-gpu-blocklist --enable-gpu";

/// eframe treats a key event without a key code as one from a phone's keyboard, so send an arbitrary code.
const CODE: u8 = 136;

pub struct Chromium {
    child: Child,
    messages: Receiver<Value>,
    /// The tab that is being driven.
    pub tab: Value,
    calls: u64,
    /// Every address that a page asked for.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Chromium {
    pub fn start(driver: &str) -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START, "sh"]).args(FLAGS.split_whitespace()).args(driver.split(' '));
        command.arg(format!("--user-data-dir={}", profile.path().display())).env("EGL_PLATFORM", "surfaceless");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output
                .split(0)
                .map_while(Result::ok)
                .try_for_each(|json| sender.send(serde_json::from_slice(&json).unwrap()))
        });
        let mut browser = Self { child, messages, tab: Value::Null, calls: 0, requests: Vec::new(), _profile: profile };
        browser.open_tab();
        browser
    }

    /// Goes on in a new tab of 1280x720, in a window of its own so that both stay visible. Returns the old one.
    pub fn open_tab(&mut self) -> Value {
        let old = self.tab.take();
        let target = self.call("Target.createTarget", json!({"url": "about:blank", "newWindow": true}));
        let session = self.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        self.tab = session["sessionId"].clone();
        for domain in ["Page", "Network", "Runtime"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        self.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        self.resize(1280, 720);
        old
    }

    fn send(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if !self.tab.is_null() {
            message["sessionId"] = self.tab.clone();
        }
        _ = self.child.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes());
    }

    /// Waits for the next message that matches. An uncaught error in a page fails the test.
    pub fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("no answer: is `chromium` installed?");
            assert!(message["method"] != "Runtime.exceptionThrown", "{message:#}");
            if message["method"] == "Network.requestWillBeSent" {
                self.requests.push(message["params"]["request"]["url"].as_str().unwrap().into());
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn try_call(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send(method, params);
        let id = self.calls;
        let mut answer = self.wait(|message| message["id"] == id);
        if answer["error"].is_null() { Ok(answer["result"].take()) } else { Err(answer) }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap_or_else(|error| panic!("{method}: {error:#}"))
    }

    /// A narrow screen gets a high pixel ratio, as on a phone.
    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": if width < 500 { 2 } else { 1 }, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Runs a script at the start of every later page.
    pub fn prepare(&mut self, script: &str) {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    pub fn tap(&mut self, [x, y]: [u32; 2]) {
        for (kind, points) in [("touchStart", json!([{"x": x, "y": y}])), ("touchEnd", json!([]))] {
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
        self.frames();
    }
}

impl Browser for Chromium {
    fn visit(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    fn try_eval(&mut self, script: &str) -> Option<Value> {
        let params = json!({"expression": script, "awaitPromise": true, "returnByValue": true, "userGesture": true});
        let mut answer = self.try_call("Runtime.evaluate", params).ok()?;
        answer["exceptionDetails"].is_null().then(|| answer["result"]["value"].take())
    }

    fn press(&mut self, key: &str) {
        let (key, modifiers) = key.strip_prefix("Control+").map_or((key, 0), |key| (key, 2));
        let text = if key.chars().count() == 1 && modifiers == 0 { key } else { "" };
        self.call(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": key, "modifiers": modifiers, "text": text, "windowsVirtualKeyCode": CODE}),
        );
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
    }

    fn drag(&mut self, from: [u32; 2], to: [u32; 2]) {
        for (kind, [x, y], buttons) in
            [("mouseMoved", from, 0), ("mousePressed", from, 1), ("mouseMoved", to, 1), ("mouseReleased", to, 0)]
        {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
            if from != to {
                self.frames();
            }
        }
    }

    fn screen(&mut self) -> Picture {
        let shot = self.call("Page.captureScreenshot", json!({"optimizeForSpeed": true}));
        decode_png(&STANDARD.decode(shot["data"].as_str().unwrap()).unwrap())
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.tab = Value::Null;
        self.send("Browser.close", json!({}));
        // The channel closes when the browser has gone.
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
