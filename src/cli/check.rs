//! `gelt check`: the errors and warnings in scripts, without running them.

use std::path::PathBuf;
use std::sync::Arc;

use super::inputs::Input;
use super::status::Status;
use crate::diagnostic::Sources;
use crate::ide;
use crate::interpreter::Disk;

/// Checks each file by itself, with the files that it uses.
pub fn run(files: Vec<PathBuf>) -> Status {
    let check = |file| match Input::from_path(file).read() {
        Ok(source) => {
            let report = ide::check(source, Arc::new(Disk));
            Status::after_reporting(&report.diagnostics, &report.sources)
        }
        Err(error) => Status::after_reporting(&[error], &Sources::default()),
    };
    files.into_iter().map(check).max().unwrap_or(Status::Success)
}
