//! The command line, with a file for each command. It uses the same layers as the window.

mod amend;
mod check;
mod compiling;
mod doctor;
mod export;
mod grade;
mod hand_in;
mod import;
mod list;
mod marks;
mod new;
mod open;
mod options;
mod output;
mod probe;
mod render;
mod schema;
mod show;
mod work;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    engine::{Pool, Problems},
    shader::Compiler,
};

/// An empty list of problems is a failure that has been reported already.
type CommandResult = Result<(), Problems>;

/// Learn and teach fragment shaders, step by step.
///
/// With no command, opens the window. TARGET is a built-in lesson's id, a lesson file, a folder of lessons,
/// or a shader file. Exit codes: 0 fine, 1 the input has errors, 2 wrong usage.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    open: open::Open,
}

#[derive(Subcommand)]
enum Command {
    /// List the lessons, or one lesson's steps
    List(list::List),
    /// Print a step's whole shader, or its diff
    Show(show::Show),
    /// Draw a step as a PNG, an animated GIF or an MP4 video
    Render(render::Render),
    /// Print every assignment at one pixel, in the order run
    Probe(probe::Probe),
    /// Tell whether a shader file solves an exercise
    Grade(grade::Grade),
    /// Save your answers as one file, for a teacher
    HandIn(hand_in::HandIn),
    /// Grade a class's work, and write the marks as CSV, a page or JSON
    Marks(marks::Marks),
    /// Report every problem of lessons or shaders
    Check(check::Check),
    /// Write a small lesson, or a shader, to start from
    New(new::New),
    /// Make a shader file a step's code, and carry the change through the later steps
    Amend(amend::Amend),
    /// Turn an article, a saved page, Shadertoy's JSON or a folder of numbered shaders into a lesson
    Import(import::Import),
    /// Publish a lesson or a course as a site or as Markdown, or a shader for use elsewhere
    Export(export::Export),
    /// Print the JSON Schema of lesson files, for editors
    Schema,
    /// Name the graphics adapter in use, and test it
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let pool = || Pool::new(Compiler::of_this_program(), compiling::observer());
    let outcome = match arguments.command {
        None => arguments.open.run(),
        Some(Command::List(list)) => list.run(),
        Some(Command::Show(show)) => show.run(),
        Some(Command::Render(render)) => render.run(&pool()),
        Some(Command::Probe(probe)) => probe.run(pool().engine()),
        Some(Command::Grade(grade)) => grade.run(pool().engine()),
        Some(Command::HandIn(hand_in)) => hand_in.run(),
        Some(Command::Marks(marks)) => marks.run(&pool()),
        Some(Command::Check(check)) => check.run(&pool()),
        Some(Command::New(new)) => new.run(),
        Some(Command::Amend(amend)) => amend.run(&Compiler::of_this_program()),
        Some(Command::Import(import)) => import.run(&Compiler::of_this_program()),
        Some(Command::Export(export)) => export.run(&pool()),
        Some(Command::Schema) => schema::run(),
        Some(Command::Doctor) => doctor::run(pool().engine()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shaderstep", &mut script);
            output::print(&String::from_utf8_lossy(&script))
        }
    };
    outcome.map_or_else(
        |problems| {
            output::report(&problems);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
