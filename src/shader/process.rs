//! Runs the compiler in a process of its own. glslang is C++: a text that overflows its stack, fills the
//! memory or never ends costs only that process, and becomes an ordinary error.

use std::{
    io,
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, Stdio},
    sync::{Condvar, Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};

use super::{CompileJob, Compiled, compile, limits};
use crate::{
    diagnostic::Diagnostic,
    wire::{receive, send},
};

/// The argument that makes the program `serve`.
pub const SERVE_ARGUMENT: &str = "--serve-compiler";
/// The stack of every thread that compiles: glslang, naga and drivers all recurse over the code.
pub const STACK_BYTES: usize = 16 << 20;
/// A first start can be slow, as when a virus scanner reads the program.
const START_TIME: Duration = Duration::from_secs(60);

/// A job waits this long for a busy process, which is about what starting another would take.
const QUEUE_TIME: Duration = Duration::from_millis(60);

type Answer = Result<Compiled, Vec<Diagnostic>>;

/// Answers jobs on the standard streams until they close. The first message, an empty one, says "ready".
pub fn serve() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        // Either fails only where a lower limit is already in force.
        _ = rlimit::Resource::AS.set(limits::COMPILE_MEMORY, limits::COMPILE_MEMORY);
        _ = rlimit::Resource::CORE.set(0, 0);
    }
    let (jobs, inbox) = mpsc::channel::<CompileJob>();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut output = io::stdout();
        _ = send(&mut output, &None::<Answer>);
        // A panic must end the process, so that the waiting side learns of it at once.
        _ = std::panic::catch_unwind(move || inbox.iter().try_for_each(|job| send(&mut output, &Some(compile(&job)))));
        std::process::exit(1);
    })?;
    // Reading goes on while a job runs, so this process ends with its parent whatever it is doing.
    while let Ok(job) = receive(&mut io::stdin()) {
        _ = jobs.send(job);
    }
    Ok(())
}

struct Process {
    child: Child,
    input: ChildStdin,
    answers: mpsc::Receiver<Option<Answer>>,
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[derive(Default)]
struct Processes {
    idle: Vec<Process>,
    busy: usize,
}

/// Compiles jobs from any thread, each in an idle process or a new one.
pub struct Compiler {
    program: PathBuf,
    processes: Mutex<Processes>,
    returned: Condvar,
}

impl Compiler {
    /// `program` is the shaderstep executable.
    pub fn new(program: PathBuf) -> Self {
        Self { program, processes: Mutex::default(), returned: Condvar::new() }
    }

    /// A compiler that runs this same executable.
    pub fn of_this_program() -> Self {
        // On Linux this name still works after an upgrade has replaced the file.
        let own = PathBuf::from("/proc/self/exe");
        Self::new(if own.exists() { own } else { std::env::current_exe().unwrap_or_else(|_| "shaderstep".into()) })
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    fn start(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.program);
        let mut child =
            command.arg(SERVE_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, mut output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, answers) = mpsc::channel();
        let process = Process { child, input, answers };
        thread::Builder::new()
            .spawn(move || while receive(&mut output).is_ok_and(|answer| sender.send(answer).is_ok()) {})?;
        process.answers.recv_timeout(START_TIME).map_err(io::Error::other)?;
        Ok(process)
    }

    pub fn compile(&self, job: &CompileJob) -> Answer {
        let processes = || self.processes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut process = {
            let all_busy = |processes: &mut Processes| processes.idle.is_empty() && processes.busy > 0;
            let (mut processes, _) = self
                .returned
                .wait_timeout_while(processes(), QUEUE_TIME, all_busy)
                .unwrap_or_else(PoisonError::into_inner);
            processes.busy += 1;
            processes.idle.pop()
        };
        let answer = self.ask(&mut process, job);
        let mut processes = processes();
        processes.busy -= 1;
        processes.idle.extend(process);
        self.returned.notify_all();
        answer
    }

    /// Leaves in `slot` a process that can be asked again, or nothing.
    fn ask(&self, slot: &mut Option<Process>, job: &CompileJob) -> Answer {
        let ready = slot.take().and_then(|mut process| matches!(process.child.try_wait(), Ok(None)).then_some(process));
        let mut process = ready.map_or_else(|| self.start(), Ok).map_err(|error| {
            Diagnostic::error(format!("cannot start the shader compiler: {error}"))
                .hint("close other programs, and try again")
        })?;
        let patience = limits::compile_time(&job.variant);
        match send(&mut process.input, job).ok().and_then(|()| process.answers.recv_timeout(patience).ok()) {
            Some(Some(answer)) => {
                *slot = Some(process);
                answer
            }
            _ => Err(limits::compiler_exhausted().into()),
        }
    }
}
