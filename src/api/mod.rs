//! The public interface: an interpreter that runs source, and gives values or errors.

mod builder;
pub mod embed;
mod monitor;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{self, Cause, Diagnostic, Source, Sources};
use crate::guard::{Alarm, Guard};
use crate::interpreter::{Output, Runner};
use crate::{show, value};
pub use builder::Builder;
use builder::Captured;
use monitor::Monitor;

/// Runs scripts one after another, in one environment.
///
/// It never touches the standard streams: what a script prints waits for [`Self::take_output`], and
/// `ask` finds no input. `use`, `load` and `save` reach the real file system, and there is no limit
/// on time or total memory. [`Self::builder`] changes any of that.
///
/// ```
/// let mut gelt = gelt::Interpreter::with_seed(7);
/// gelt.eval("ability gets 4d6kh3")?;
///
/// let roll = gelt.eval("ability")?.as_i64().unwrap();
/// assert!((3..=18).contains(&roll));
/// assert_eq!(gelt.eval("mean(fractions(ability))")?.to_string(), "15869/1296");
///
/// let error = gelt.eval("abilty").unwrap_err();
/// assert!(error.to_string().contains("did you mean `ability`?"));
/// # Ok::<(), gelt::Error>(())
/// ```
pub struct Interpreter {
    runner: Runner,
    captured: Rc<RefCell<Captured>>,
    monitor: Arc<Monitor>,
    has_threads: bool,
}

impl Interpreter {
    /// An interpreter whose draws differ from run to run.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// An interpreter that makes the same draws as `gelt --seed`.
    pub fn with_seed(seed: u64) -> Self {
        Self::builder().seed(seed).build()
    }

    /// For an interpreter with limits, or with its own files or console.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs `source`, and gives the value of its last statement.
    ///
    /// # Errors
    ///
    /// If the script has a mistake, passes a limit or is interrupted. The variables are then as they
    /// were before the call.
    pub fn eval(&mut self, source: &str) -> Result<Value, Error> {
        self.execute(source, Output::Nothing).map(Value)
    }

    /// Runs `source` with the echo that `gelt` shows, and gives all the output not yet taken.
    ///
    /// # Errors
    ///
    /// As for [`Self::eval`].
    pub fn transcript(&mut self, source: &str) -> Result<String, Error> {
        self.execute(source, Output::Echo).map(|_| self.take_output())
    }

    /// What scripts have printed since this was last called.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.captured.borrow_mut().output)
    }

    /// The warnings since this was last called, each with its source line.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.captured.borrow_mut().warnings)
    }

    /// A handle with which another thread can stop a script.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.runner.guard())
    }

    fn execute(&mut self, text: &str, output: Output) -> Result<value::Value, Error> {
        let (runner, source) =
            (&mut self.runner, Source { name: "<script>".into(), path: None, text: text.into() });
        let (guard, before) = (runner.guard(), runner.snapshot());
        let watched = self.monitor.watch(&guard, self.has_threads, || {
            let result = runner.load(source).and_then(|script| {
                runner.check_traps(&[&script])?;
                runner.run(&script, output).map_err(|error| vec![error])
            });
            result.map_err(|errors| {
                runner.restore(before);
                Error::new(&errors, runner.sources())
            })
        });
        let result = watched.unwrap_or_else(|error| {
            let message = format!("cannot start the thread that keeps the limits: {error}");
            Err(Error::new(&[Diagnostic::limit(message)], &Sources::default()))
        });
        if result.is_ok() {
            guard.clear_limits()
        } else {
            guard.clear()
        }
        result
    }
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new()
    }
}

/// Stops an [`Interpreter`] from another thread.
#[derive(Clone, Debug)]
pub struct Interrupter(Guard);

impl Interrupter {
    /// Ends the running script with an error, or the next one if none is running.
    pub fn interrupt(&self) {
        self.0.raise(Alarm::Interrupt);
    }
}

/// A value of the language. It displays as the echo shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value(value::Value);

impl Value {
    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The boolean that it is.
    pub fn as_bool(&self) -> Option<bool> {
        self.0.as_bool()
    }

    /// The whole number that it is, if that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.0.to_i64().filter(|_| self.as_bool().is_none())
    }

    /// The float nearest to the number that it is.
    pub fn as_f64(&self) -> Option<f64> {
        self.0.to_f64().filter(|_| self.as_bool().is_none())
    }

    /// The text that it is.
    pub fn as_str(&self) -> Option<&str> {
        self.0.as_str()
    }

    /// The elements of an array.
    pub fn elements(&self) -> Option<Vec<Value>> {
        let value::Value::Array(items) = &self.0 else { return None };
        Some(items.iter().cloned().map(Value).collect())
    }

    /// The keys and values of a dictionary, or the outcomes and weights of a distribution.
    pub fn entries(&self) -> Option<Vec<(Value, Value)>> {
        let value::Value::Dict(dict) = &self.0 else { return None };
        Some(dict.iter().map(|(key, value)| (Value(key.clone()), Value(value.clone()))).collect())
    }

    /// One line of JSON, as `gelt --json` writes it.
    ///
    /// # Errors
    ///
    /// If two keys would be written alike, or the text would be too long.
    pub fn to_json(&self) -> Result<String, Error> {
        show::json::to_line(&self.0).map_err(|error| Error::new(&[error], &Sources::default()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.to_echo().unwrap_or_else(|_| self.0.brief()))
    }
}

/// Why a script did not run to its end. It displays with the source line, the place and a hint.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    report: String,
}

/// What sort of thing stopped a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A mistake in the script, or a file that it could not read or write.
    Script,
    /// A limit on size, depth or work.
    Limit,
    /// The time limit.
    Timeout,
    /// The memory limit.
    Memory,
    /// An [`Interrupter`] or a [`embed::Poll`].
    Interrupted,
}

impl Error {
    fn new(errors: &[Diagnostic], sources: &Sources) -> Self {
        Self {
            kind: match errors.first().map(|error| error.cause) {
                Some(Cause::Limit) => ErrorKind::Limit,
                Some(Cause::Timeout) => ErrorKind::Timeout,
                Some(Cause::Memory) => ErrorKind::Memory,
                Some(Cause::Interrupted) => ErrorKind::Interrupted,
                _ => ErrorKind::Script,
            },
            message: errors.first().map(|error| error.message.clone()).unwrap_or_default(),
            report: errors.iter().map(|error| diagnostic::render(error, sources, false)).collect(),
        }
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What went wrong, in one line. Of several syntax errors, this is the first.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
