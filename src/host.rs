//! What a built-in may ask of its caller, and what the interpreter asks of the outside world.
//!
//! The terminal and the file system are reached only through [`Console`] and [`Files`], so the
//! language runs wherever those two can be provided.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::chance::Chance;
use crate::diagnostic::{Cause, Diagnostic, Result, Sources};
use crate::value::Value;

pub trait Host {
    /// Calls a function value. The arguments may be moved out of the slice.
    fn call(&mut self, function: &Value, args: &mut [Value]) -> Result<Value>;

    fn chance(&mut self) -> &mut Chance;

    /// Whether this is inside `simulate`, `exact` or `fractions`.
    fn in_study(&self) -> bool;

    /// Whether what the script shows goes nowhere, as it does in a study but for a replay.
    fn is_silent(&self) -> bool {
        self.in_study()
    }

    /// Plays the trial of the latest simulation that has this number.
    fn replay(&mut self, _number: &Value) -> Result<Value> {
        Err(Diagnostic::error("there is no trial to replay here"))
    }

    /// Notes what a list of variables holds, for the report on a failing trial.
    fn watch(&mut self, _list: usize) {}

    fn console(&mut self) -> &mut dyn Console;

    fn files(&self) -> &dyn Files;

    /// Where the built-in module keeps its game: null at first, and part of every snapshot.
    fn module_state(&mut self) -> &mut Value;

    /// Where `follow` keeps the strategies, in the same way.
    fn strategies(&mut self) -> &mut Value;

    /// Whether `function` can be called with so many arguments.
    fn accepts(&self, function: &Value, arg_count: usize) -> bool;

    /// Writes what the script prints. Inside a study it does nothing.
    fn print(&mut self, text: &str) -> Result<()> {
        if self.is_silent() {
            return Ok(());
        }
        self.console().write(Channel::Print, text).map_err(output_error)
    }

    fn screen(&mut self) -> Screen {
        self.console().screen()
    }

    /// Shows a warning at the call of this built-in, unless that is inside a study.
    fn warn(&mut self, _warning: Diagnostic) {}
}

/// Warnings from a built-in, which wait for its caller to give them a place. Clones share one list.
#[derive(Clone, Default)]
pub struct Warnings(Rc<RefCell<Vec<Diagnostic>>>);

impl Warnings {
    pub fn push(&self, warning: Diagnostic) {
        self.0.borrow_mut().push(warning);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.0.take()
    }
}

/// The two kinds of output, which `--json` sends to different places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The echo, logs and JSON.
    Results,
    /// What the script prints.
    Print,
}

/// Where printed text is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    /// Its columns, if it is a terminal.
    pub width: Option<usize>,
    pub colour: bool,
}

/// How far a long study has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Trials { done: u64, total: u64 },
    States { held: usize },
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Chart,
    Table,
}

/// What `plot` or `table` was given.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "playground"), allow(dead_code))]
pub struct Shown<'a> {
    pub form: Form,
    pub value: &'a Value,
    pub options: Option<&'a Value>,
}

/// The person at the other end. The defaults are those of nobody being there.
pub trait Console {
    fn write(&mut self, _channel: Channel, _text: &str) -> io::Result<()> {
        Ok(())
    }

    /// Shows a warning or a note.
    fn report(&mut self, _diagnostic: &Diagnostic, _sources: &Sources) {}

    /// Shows `prompt` and reads a line, without its ending. `None` is the end of input.
    fn ask(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// The position of the option that is picked, if there is a better way to ask than by a line.
    fn offer(&mut self, _question: &str, _options: &[String]) -> Option<usize> {
        None
    }

    /// Shows a chart or a table, if there is a better way than as text, and says whether it did.
    fn show(&mut self, _shown: Shown) -> Result<bool> {
        Ok(false)
    }

    fn screen(&self) -> Screen {
        Screen::default()
    }

    /// Called often, by the outermost study only. The console decides when to show anything.
    fn progress(&mut self, _progress: Progress) {}
}

/// The console of a worker thread.
pub struct Nobody;

impl Console for Nobody {}

/// The files that `use`, `load` and `save` reach. Worker threads share them.
pub trait Files: Send + Sync {
    /// The whole file. One longer than `most_bytes` fails with [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, most_bytes: usize) -> io::Result<Vec<u8>>;

    /// Replaces the file in one step, so that a failure leaves the old one whole.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// One spelling for all the paths to a file.
    fn identity(&self, path: &Path) -> io::Result<PathBuf>;
}

pub fn output_error(error: io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Diagnostic::new(Cause::OutputClosed, "the output was closed"),
        _ => Diagnostic::error(format!("cannot write the output: {error}")),
    }
}
