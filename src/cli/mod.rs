//! The command: its arguments, the terminal and the exit status.
//!
//! Only this module and `repl` touch the standard streams, and all of that goes through
//! [`streams`]. Scripts run on the main thread, while a [`watchdog`] minds the clock and the memory.

mod answers;
mod args;
mod inputs;
mod memory;
mod progress;
mod quantities;
mod rolls;
mod run;
mod status;
pub mod streams;
pub mod terminal;
pub mod watchdog;

use std::process::ExitCode;

use args::Arguments;
use status::Status;

pub fn main() -> ExitCode {
    let status = match Arguments::from_environment() {
        Ok(arguments) => run::run(&arguments.options),
        Err(error) => {
            // This is also how `--help` and `--version` end, and their reader may have gone.
            let _ = error.print();
            if error.use_stderr() { Status::Usage } else { Status::Success }
        }
    };
    ExitCode::from(status as u8)
}
