//! The command: its arguments, the terminal and the exit status.
//!
//! Only this module and `lsp` touch the standard streams, and what they write goes through
//! [`streams`]. Scripts run on the main thread, while a [`watchdog`] minds the clock and the memory.

pub mod answers;
mod args;
mod check;
mod examples;
mod fmt;
mod inputs;
mod memory;
mod progress;
mod quantities;
mod repl;
mod rolls;
mod run;
pub mod status;
pub mod streams;
pub mod terminal;
pub mod watchdog;

use std::process::ExitCode;

use crate::diagnostic::{Result, Sources};
use crate::guard::Guard;
use crate::host::output_error;
use crate::library::help;
use args::{Arguments, Tool};
pub use memory::fit_allocators;
use status::Status;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let status = match Arguments::from_environment() {
        Ok(Arguments { tool: Some(tool), .. }) => run_tool(tool),
        Ok(Arguments { tool: None, options }) => run::run(&options),
        Err(error) => {
            // This is also how `--help` and `--version` end, and their reader may have gone.
            let _ = error.print();
            if error.use_stderr() { Status::Usage } else { Status::Success }
        }
    };
    ExitCode::from(status as u8)
}

fn run_tool(tool: Tool) -> Status {
    match tool {
        Tool::Check { files } => check::run(files),
        Tool::Fmt { files, check } => fmt::run(files, check),
        Tool::Lsp { .. } => match crate::lsp::serve() {
            Ok(true) => Status::Success,
            Ok(false) => Status::Failure,
            Err(error) => Status::after_reporting(&[output_error(error)], &Sources::default()),
        },
        Tool::Help { name: None } => print(Ok(help::overview())),
        Tool::Help { name: Some(name) } => print(help::about(&name)),
        Tool::Examples { name, into } => {
            print(Guard::default().enter(|| examples::run(name.as_deref(), into.as_deref())))
        }
    }
}

/// Prints the page that the command line asked for, if there is one.
fn print(page: Result<String>) -> Status {
    match page.map(|page| streams::write(&page).and_then(|()| streams::flush())) {
        Ok(Ok(())) => Status::Success,
        Ok(Err(error)) => Status::after_reporting(&[output_error(error)], &Sources::default()),
        Err(error) => {
            streams::report(&error, &Sources::default());
            Status::Usage
        }
    }
}
