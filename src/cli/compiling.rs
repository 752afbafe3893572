//! Says so when a shader takes the graphics driver long to compile, so that a command does not seem to hang.

use std::{
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

use super::output;
use crate::engine::Observer;

const NOTE_DELAY: Duration = Duration::from_secs(2);

/// An observer that prints the note at most once.
pub fn observer() -> Observer {
    let (changes, inbox) = mpsc::channel::<bool>();
    let inbox = Mutex::new(Some(inbox));
    Arc::new(move |sketch| {
        if let Some(inbox) = inbox.lock().ok().and_then(|mut inbox| inbox.take()) {
            _ = thread::Builder::new().spawn(move || wait(&inbox));
        }
        _ = changes.send(sketch.is_some());
    })
}

/// `inbox` gets true as a compile begins, and false as one ends.
fn wait(inbox: &mpsc::Receiver<bool>) {
    let mut compiling = 0;
    loop {
        match inbox.recv_timeout(if compiling > 0 { NOTE_DELAY } else { Duration::MAX }) {
            Ok(begins) => compiling += if begins { 1 } else { -1 },
            Err(mpsc::RecvTimeoutError::Timeout) => {
                return output::note(
                    "note: still compiling; a graphics driver can take minutes over a very large shader",
                );
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
    }
}
