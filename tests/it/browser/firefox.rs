//! Firefox, over its Marionette protocol. It runs on an X server of its own, where Mesa gives it WebGL.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use base64::{Engine as _, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use shaderstep::gpu::Picture;

use super::Browser;
use crate::{
    desktop::{Desktop, Killed},
    support::{decode_png, until},
    workspace::Workspace,
};

/// It picks a free port, and writes that to a file. Under Marionette it calls no server of its own accord.
const PREFERENCES: &str = r#"user_pref("marionette.port", 0); user_pref("webgl.force-enabled", true);"#;

pub struct Firefox {
    connection: BufReader<TcpStream>,
    _program: Killed,
    _surroundings: (Desktop, Workspace),
}

impl Firefox {
    pub fn start() -> Self {
        let (desktop, profile) = (Desktop::new(), Workspace::with(&[("user.js", PREFERENCES)]));
        let mut command = desktop.command("sh");
        command.args(["-c", r#"exec "$(command -v firefox-esr || echo firefox)" "$@""#, "sh"]);
        command
            .args(["--marionette", "--kiosk", "--no-remote", "--profile"])
            .arg(profile.root())
            .env("HOME", profile.root());
        let program =
            Killed(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("Firefox is installed"));
        let port = || std::fs::read_to_string(profile.path("MarionetteActivePort")).ok()?.trim().parse::<u16>().ok();
        until("Firefox listens", || port().is_some());
        let connection = BufReader::new(TcpStream::connect(("127.0.0.1", port().unwrap())).unwrap());
        let mut browser = Self { connection, _program: program, _surroundings: (desktop, profile) };
        browser.receive();
        browser.call("NewSession", json!({"pageLoadStrategy": "none"})).unwrap();
        browser.call("SetWindowRect", json!({"x": 0, "y": 0, "width": 1280, "height": 720})).unwrap();
        browser
    }

    /// A message is its length, a colon, and JSON.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap();
        serde_json::from_reader(self.connection.by_ref().take(length)).unwrap()
    }

    fn call(&mut self, command: &str, params: Value) -> Result<Value, Value> {
        let message = json!([0, 1, format!("WebDriver:{command}"), params]).to_string();
        write!(self.connection.get_ref(), "{}:{message}", message.len()).unwrap();
        let mut answer = self.receive();
        if answer[2].is_null() { Ok(answer[3]["value"].take()) } else { Err(answer) }
    }

    fn act(&mut self, kind: &str, actions: Value) {
        self.call("PerformActions", json!({"actions": [{"type": kind, "id": kind, "actions": actions}]})).unwrap();
    }
}

impl Browser for Firefox {
    fn visit(&mut self, url: &str) {
        self.call("Navigate", json!({"url": url})).unwrap();
    }

    fn try_eval(&mut self, script: &str) -> Option<Value> {
        self.call("ExecuteScript", json!({"script": format!("return {script}"), "args": []})).ok()
    }

    fn press(&mut self, key: &str) {
        let code = |name| match name {
            "Control" => "\u{E009}",
            "Enter" => "\u{E006}",
            "Escape" => "\u{E00C}",
            "ArrowRight" => "\u{E014}",
            other => other,
        };
        let keys = key.strip_prefix("Control+").map_or(vec![key], |key| vec!["Control", key]);
        let event = |kind| keys.iter().map(move |&key| json!({"type": kind, "value": code(key)}));
        self.act("key", event("keyDown").chain(event("keyUp").rev()).collect());
    }

    fn drag(&mut self, from: [u32; 2], to: [u32; 2]) {
        let [from, to] = [from, to].map(|[x, y]| json!({"type": "pointerMove", "x": x, "y": y, "duration": 200}));
        self.act(
            "pointer",
            json!([from, {"type": "pointerDown", "button": 0}, to, {"type": "pointerUp", "button": 0}]),
        );
    }

    fn screen(&mut self) -> Picture {
        let shot = self.call("TakeScreenshot", json!({"full": false})).unwrap();
        decode_png(&STANDARD.decode(shot.as_str().unwrap()).unwrap())
    }
}
