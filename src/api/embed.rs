//! What an interpreter takes from the program that it runs in: files, a console, a clock and
//! polling. Give them to a [`Builder`](crate::Builder).

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use crate::host::Files;

/// No files at all: `use`, `load` and `save` fail.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFiles;

fn no_files<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "scripts have no files here"))
}

impl Files for NoFiles {
    fn read(&self, _: &Path, _: usize) -> io::Result<Vec<u8>> {
        no_files()
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        no_files()
    }

    fn identity(&self, _: &Path) -> io::Result<PathBuf> {
        no_files()
    }
}

/// The person at the other end of a script.
pub trait Console {
    /// Takes text as the script prints it.
    ///
    /// # Errors
    ///
    /// An error stops the script.
    fn print(&mut self, text: &str) -> io::Result<()>;

    /// Takes a warning or a note, with its source line. By default it waits for
    /// [`Interpreter::take_warnings`](crate::Interpreter::take_warnings), which `false` asks for.
    fn warn(&mut self, _warning: &str) -> bool {
        false
    }

    /// Answers `ask` with a line, without its ending. `None`, the default, is the end of input.
    ///
    /// # Errors
    ///
    /// An error stops the script.
    fn ask(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// The columns that tables and charts must fit in, if there is a limit.
    fn width(&self) -> Option<usize> {
        None
    }
}

/// What a time limit is measured by. Any closure that gives a [`Duration`] is one.
pub trait Clock: Send + Sync {
    /// The time since some fixed moment.
    fn now(&self) -> Duration;
}

impl<F: Fn() -> Duration + Send + Sync> Clock for F {
    fn now(&self) -> Duration {
        self()
    }
}

/// What is asked again and again while a script runs. Any closure that gives a `bool` is one.
///
/// With the `os` feature a second thread asks, every few milliseconds. Without it the script's own
/// thread asks, every few steps.
pub trait Poll: Send + Sync {
    /// Whether to interrupt the script.
    fn should_stop(&self) -> bool {
        false
    }

    /// The bytes in use, for the memory limit. `None`, the default, measures the whole process: its
    /// resident memory, or the linear memory of WebAssembly. A counting allocator can do better.
    fn memory_in_use(&self) -> Option<usize> {
        None
    }
}

impl<F: Fn() -> bool + Send + Sync> Poll for F {
    fn should_stop(&self) -> bool {
        self()
    }
}
