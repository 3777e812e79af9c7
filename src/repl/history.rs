//! The file that keeps entries between runs. It is written after each one, so a crash loses none.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};

use crate::cli::streams;
use crate::diagnostic::{Cause, Diagnostic, Sources};

/// A longer entry is a pasted file, which would only slow every later start.
const ENTRY_BYTES: usize = 64 << 10;

/// `None` if there is no place for it, or once it has failed.
pub struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    pub fn load(history: &mut FileHistory) -> Self {
        let mut file = Self(location());
        file.attempt(|path| match history.load(path) {
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            loaded => loaded,
        });
        file
    }

    pub fn add(&mut self, entry: &str, history: &mut FileHistory) {
        let entry = entry.trim_end();
        if entry.len() <= ENTRY_BYTES && history.add(entry).unwrap_or(false) {
            self.attempt(|path| {
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                history.append(path)
            });
        }
    }

    fn attempt(&mut self, work: impl FnOnce(&Path) -> rustyline::Result<()>) {
        let Some(path) = &self.0 else { return };
        if let Err(error) = work(path) {
            let message = format!("the history cannot be kept in {}: {error}", path.display());
            let note = Diagnostic::new(Cause::Note, message)
                .hint("set GELT_HISTORY to another file, or to nothing to keep none");
            streams::report(&note, &Sources::default());
            self.0 = None;
        }
    }
}

fn location() -> Option<PathBuf> {
    match env::var_os("GELT_HISTORY") {
        // The editor would take a device such as /dev/null for a file, and set its permissions.
        Some(path) => Some(PathBuf::from(path)).filter(|path| {
            let is_device = path.exists() && !path.is_file() && !path.is_dir();
            !is_device && !path.as_os_str().is_empty()
        }),
        None => Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("gelt").join("history")),
    }
}
