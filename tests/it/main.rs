//! The one integration-test binary. Every test that draws needs a graphics adapter, and fails without one.

mod support;

mod authoring;
mod branches;
mod browser;
mod commands;
mod course;
mod damage;
mod desktop;
mod dialects;
mod diffs;
mod driver;
mod editor;
mod export;
mod file_forms;
mod following;
mod grading;
mod import;
mod inputs;
mod limits;
mod loops;
mod mistakes;
mod notices;
mod numbers;
mod overwriting;
mod partial;
mod pictures;
mod probe;
mod progress;
mod reload;
mod site;
mod study;
mod warnings;
mod watch;
mod window;
mod workspace;
