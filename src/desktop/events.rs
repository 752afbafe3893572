//! Sends events from background threads to the window.

use std::{
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
};

use crate::{
    engine::Problems,
    shader::STACK_BYTES,
    ui::{HostEvent, Notice, work::wake},
};

/// Sends an event, and wakes the window to handle it.
#[derive(Clone)]
pub struct EventSender<T> {
    pub sender: mpsc::Sender<T>,
    /// It is replaced when a lost device is.
    pub context: Arc<Mutex<egui::Context>>,
}

impl<T> EventSender<T> {
    pub fn send(&self, event: T) {
        _ = self.sender.send(event);
        self.wake();
    }

    pub fn wake(&self) {
        wake(&self.context.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

pub fn in_background(
    events: Arc<EventSender<HostEvent>>,
    task: impl FnOnce() -> Result<Option<HostEvent>, Problems> + Send + 'static,
) {
    _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match task() {
        Ok(event) => event.into_iter().for_each(|event| events.send(event)),
        Err(problems) => events.send(HostEvent::Notice(Notice::Failed(problems))),
    });
}
