//! Adding the file and the line to an error that was raised without them.

use crate::diagnostic::{Cause, Diagnostic};
use crate::show::label::quoted;

pub fn about_file(verb: &str, path: &str, error: Diagnostic) -> Diagnostic {
    let message = format!("cannot {verb} {}: {}", quoted(path), error.message);
    reworded(error, message)
}

pub fn on_line(line: usize, error: Diagnostic) -> Diagnostic {
    let message = format!("{}, on line {line}", error.message);
    reworded(error, message)
}

fn reworded(error: Diagnostic, message: String) -> Diagnostic {
    if error.cause == Cause::Interrupted {
        return error;
    }
    error.hints.iter().fold(Diagnostic::new(error.cause, message), Diagnostic::hint)
}
