//! The window when a worker fails it: a compile that goes on and on, and a device that is lost again and again.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use shaderstep::{
    gpu::FORMAT,
    ui::work::{Delivery, Envelope, Report, Services, StartReason, WorkRequest, WorkerLink, Workers},
};

use crate::{driver::Window, workspace::Workspace};

const GREEN: &str = "void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }";

/// Real workers, except that code with the word `STUCK` never finishes compiling, and `LOSES` loses the device.
struct Treacherous {
    real: Rc<dyn Workers>,
    /// The code of every order to paint.
    asked: Rc<RefCell<Vec<String>>>,
}

struct TreacherousLink {
    real: Box<dyn WorkerLink>,
    asked: Rc<RefCell<Vec<String>>>,
    reports: VecDeque<Report>,
    is_stuck: bool,
}

impl Workers for Treacherous {
    fn start(&self, services: &Services, start: StartReason) -> Box<dyn WorkerLink> {
        let (real, asked) = (self.real.start(services, start), self.asked.clone());
        Box::new(TreacherousLink { real, asked, reports: VecDeque::new(), is_stuck: false })
    }
}

impl WorkerLink for TreacherousLink {
    fn send(&mut self, envelope: Envelope) {
        let sketch = envelope.request.awaited_sketches().first().map(|&sketch| sketch.clone());
        match sketch
            .filter(|_| matches!(envelope.request, WorkRequest::Render(_)))
            .inspect(|sketch| self.asked.borrow_mut().push(sketch.text.to_string()))
        {
            _ if self.is_stuck => {}
            Some(sketch) if sketch.text.contains("STUCK") => {
                self.is_stuck = true;
                self.reports.push_back(Report::Compiling(Some(sketch.pipeline_checksum())));
            }
            Some(sketch) if sketch.text.contains("LOSES") => self.reports.push_back(Report::DeviceLost),
            _ => self.real.send(envelope),
        }
    }

    fn receive(&mut self) -> Option<Delivery> {
        self.real.receive().or_else(|| Some((self.reports.pop_front()?, None)))
    }
}

fn betray(window: &mut Window) -> Rc<RefCell<Vec<String>>> {
    let asked = Rc::<RefCell<_>>::default();
    let workers = Rc::new(Treacherous { real: window.services.workers.clone(), asked: asked.clone() });
    let services = Services { workers, ..window.services.clone() };
    window.harness.state_mut().as_mut().unwrap().reconnect(&services, FORMAT);
    window.settle();
    asked
}

fn paste(window: &mut Window, code: &str) {
    window.harness.get_by_label("Code").focus();
    window.harness.step();
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.harness.event(Event::Paste(code.into()));
}

#[test]
fn a_quick_shader_does_not_wait_behind_a_compile_that_was_given_up() {
    let (mut window, _folder) = Window::shader("void main() { gl_FragColor = oops; }");
    betray(&mut window);
    assert!(window.has("Error on line 1"));
    paste(&mut window, "void main() { gl_FragColor = vec4(1.0); } // STUCK");
    window.until(|window| !window.has("Error on line 1"));

    // The worker that takes over is a process of its own.
    paste(&mut window, GREEN);
    window.settle();
    assert_eq!((window.row(0.5)[9], window.has("Compiling…"), window.has("Error")), ([0, 255, 0], false, false));
    paste(&mut window, "void main() { gl_FragColor = vec4(0.5); } // STUCK");
    window.until(|window| window.has("Compiling…"));
}

#[test]
fn code_that_has_lost_the_device_twice_is_not_drawn_until_it_changes() {
    let (work, losing) = (Workspace::with(&[("a.frag", GREEN)]), format!("{GREEN} // LOSES"));
    let open = || Window::saving_in(Some(&work.path("data")), work.path("a.frag"), None);
    let mut window = open();
    betray(&mut window);
    paste(&mut window, &losing);
    window.until(|window| window.has("lost twice"));
    drop(window);

    let mut window = open();
    let asked = betray(&mut window);
    assert!(window.has("lost twice") && window.code() == losing);
    assert_eq!(*asked.borrow(), [""; 0]);
    window.harness.get_by_label("Try again").click();
    window.until(|_| asked.borrow().contains(&losing));
    window.retype(GREEN);
    assert_eq!((window.row(0.5)[9], window.has("lost twice")), ([0, 255, 0], false));
}
