//! What an editor asks about a script. `gelt check`, `gelt fmt`, `gelt lsp` and the REPL's
//! completion are thin shells round this.
//!
//! It needs no thread, clock or terminal, and reads files only through [`Files`]. Places are byte
//! offsets. Nothing here fails on half-typed code: an [`Analysis`] keeps the statements that parse,
//! and reads the names in the others from their tokens.
//!
//! [`check`] loads a script just as a run does, so an editor and a run report the same. Nothing is
//! kept from one question to the next, since a script is parsed in a few milliseconds.

mod analysis;
mod complete;
mod describe;
mod document;
mod edits;
mod format;
mod hover;
mod names;
mod odds;
mod outline;
mod references;
#[cfg(test)]
mod samples;
mod signature;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use analysis::{Analysis, Location};
pub use complete::{Candidate, Completion, Live};
pub use describe::{Description, Sort};
pub use edits::{changes, title_of};
pub use format::format;
pub use outline::Heading;

use crate::diagnostic::{Diagnostic, Source, Sources};
use crate::host::{Files, Nobody};
use crate::interpreter::Runner;
use crate::sorted::CompactSort;
use crate::tree::check;

/// What is wrong with a script and the files that it uses.
pub struct Report {
    /// In order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// The first is the script itself.
    pub sources: Sources,
}

/// Finds the errors and warnings in `source` without running it.
pub fn check(source: Source, files: Arc<dyn Files>) -> Report {
    let mut runner = Runner::new(0, Box::new(Nobody), files);
    let diagnostics = runner.guard().enter(|| match runner.load(source) {
        Err(errors) => errors,
        Ok(script) => {
            let (program, world) = (&runner.machine.shared.program, &runner.machine.world);
            let subjects = script.subjects();
            let mut found = check::traps(&subjects, program, world);
            found.extend(check::names(&subjects, program, world));
            found.sort_compact_by_key(|diagnostic| diagnostic.span);
            found
        }
    });
    Report { diagnostics, sources: runner.sources().clone() }
}

/// For code that must not reach any file.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path, _: usize) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
