//! How a run ends.

use super::streams;
use crate::diagnostic::{Cause, Diagnostic, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// An error in a script, or a limit passed.
    Failure = 1,
    /// A wrong command line, or an unreadable file.
    Usage = 2,
    Interrupted = 130,
}

impl Status {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        match diagnostic.cause {
            Cause::Warning | Cause::Note | Cause::OutputClosed => Self::Success,
            Cause::Unreadable => Self::Usage,
            Cause::Interrupted => Self::Interrupted,
            _ => Self::Failure,
        }
    }

    /// Shows `diagnostics`, and gives the status of the gravest.
    pub fn after_reporting(diagnostics: &[Diagnostic], sources: &Sources) -> Self {
        diagnostics.iter().for_each(|diagnostic| streams::report(diagnostic, sources));
        diagnostics.iter().map(Self::of).max().unwrap_or(Self::Success)
    }
}
