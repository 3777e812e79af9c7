//! `gelt check`: the errors and warnings in scripts, without running them.

use std::path::PathBuf;
use std::sync::Arc;

use super::inputs::Input;
use super::status::Status;
use crate::diagnostic::Diagnostic;
use crate::host::Nobody;
use crate::interpreter::{Disk, Runner};
use crate::tree::check;

/// Checks each file by itself, with the files that it uses.
pub fn run(files: Vec<PathBuf>) -> Status {
    let check = |file| {
        let mut runner = Runner::new(0, Box::new(Nobody), Arc::new(Disk));
        let found = runner.guard().enter(|| findings(&Input::from_path(file), &mut runner));
        Status::after_reporting(&found, runner.sources())
    };
    files.into_iter().map(check).max().unwrap_or(Status::Success)
}

fn findings(input: &Input, runner: &mut Runner) -> Vec<Diagnostic> {
    let source = input.read(runner).map_err(|error| vec![error]);
    let script = match source.and_then(|source| runner.load(source)) {
        Ok(script) => script,
        Err(errors) => return errors,
    };
    let (program, world) = (&runner.machine.shared.program, &runner.machine.world);
    let subjects = script.subjects();
    let mut found = check::traps(&subjects, program, world);
    found.extend(check::names(&subjects, program, world));
    found.sort_by_key(|diagnostic| diagnostic.span);
    found
}
