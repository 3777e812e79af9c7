//! The file that keeps entries between runs. It is written after each one, so a crash loses none.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};

use crate::cli::streams;
use crate::diagnostic::{Cause, Diagnostic, Sources};
use crate::host::Files;
use crate::interpreter::Disk;

/// A longer entry is a pasted file, which would only slow every later start.
const ENTRY_BYTES: usize = 64 << 10;

/// `None` if there is no place for it, or once it has failed.
pub struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    pub fn load(history: &mut FileHistory) -> Self {
        let mut file = Self(location());
        file.attempt(|path| match history.clear().and_then(|()| history.load(path)) {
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

    fn attempt(&mut self, mut work: impl FnMut(&Path) -> rustyline::Result<()>) {
        let Some(path) = &self.0 else { return };
        let done = work(path).or_else(|error| match error {
            ReadlineError::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
                mend(path)?;
                work(path)
            }
            other => Err(other),
        });
        if let Err(error) = done {
            let message = format!("the history cannot be kept in {}: {error}", path.display());
            let note = Diagnostic::new(Cause::Note, message)
                .hint("set GELT_HISTORY to another file, or to nothing to keep none");
            streams::report(&note, &Sources::default());
            self.0 = None;
        }
    }
}

/// Replaces the bytes that are not UTF-8, for which the editor would refuse the whole file.
fn mend(path: &Path) -> io::Result<()> {
    let bytes = fs::read(path)?;
    // GELT_HISTORY may name some other file by mistake.
    if bytes.contains(&0) && !bytes.starts_with(b"#V2") {
        return Err(io::Error::other("it is not a text file"));
    }
    Disk.write(path, String::from_utf8_lossy(&bytes).as_bytes())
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
