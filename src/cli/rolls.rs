//! Opening the files of `--rolls` and `--record`.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use same_file::Handle;

use crate::chance::{Recorder, Replay};
use crate::diagnostic::{Cause, Diagnostic, Result, Source};
use crate::interpreter::{Runner, unreadable};
use crate::limits::LOADED_FILE_BYTES;

pub fn replay(path: &Path, runner: &mut Runner) -> Result<Replay> {
    let name = path.display().to_string();
    let bytes = runner.machine.shared.files.read(path, LOADED_FILE_BYTES);
    let bytes = bytes.map_err(|error| unreadable(&name, &error))?;
    // This follows a byte order mark. What it cannot decode is then refused as no number.
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    let id = runner.program_mut().sources.add(Source { name, path: Some(path.to_owned()), text });
    Replay::new(runner.sources().get(id).clone(), id)
}

/// Starts a recording, unless that would write over a script or one of the run's `inputs`.
pub fn recorder(path: &Path, seed: u64, inputs: &[&Path]) -> Result<Recorder> {
    let refusal = |reason: &dyn std::fmt::Display| {
        Diagnostic::new(Cause::Unreadable, format!("cannot record to {}: {reason}", path.display()))
    };
    if let Some(reason) = reason_value_to_keep(path, inputs) {
        return Err(refusal(&reason).hint("give the rolls their own file: `--record new.rolls`"));
    }
    let file = File::create(path).map_err(|error| refusal(&error))?;
    Recorder::new(Box::new(BufWriter::new(file)), seed)
}

fn reason_value_to_keep(path: &Path, inputs: &[&Path]) -> Option<&'static str> {
    // Only an ordinary file has anything to lose, and opening a pipe could block.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let target = open(path)?;
    let mut read = inputs.iter().filter_map(|input| open(input)).chain(Handle::stdin());
    if read.any(|input| input == target) {
        return Some("this run reads that file");
    }
    // `gelt --record game.dsl` has most likely lost a word.
    let is_script = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("dsl"));
    is_script.then_some("that would replace a script")
}
