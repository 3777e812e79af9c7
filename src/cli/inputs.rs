//! Where the command's scripts come from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::examples;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::interpreter::{Runner, decode_source, unreadable};
use crate::limits::SOURCE_BYTES;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    File(PathBuf),
    Code(String),
    Stdin,
}

impl Input {
    pub fn from_path(path: PathBuf) -> Self {
        if path.as_os_str() == "-" { Self::Stdin } else { Self::File(path) }
    }

    pub fn read(&self, runner: &Runner) -> Result<Source> {
        match self {
            Self::File(path) => runner.read_source(path).map_err(|error| explain(error, path)),
            Self::Code(code) => Ok(Source { name: "-e".into(), path: None, text: code.clone() }),
            Self::Stdin => {
                let (name, mut bytes) = ("<stdin>", Vec::new());
                let read = io::stdin().take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes);
                read.map_err(|error| unreadable(name, &error))?;
                decode_source(name.into(), None, &bytes)
            }
        }
    }
}

/// Hints at what else a word that names no file may have been meant for.
fn explain(error: Diagnostic, path: &Path) -> Diagnostic {
    const TOOLS: [&str; 3] = ["check", "help", "examples"];
    let Some(word) = path.to_str().filter(|_| !path.exists()) else { return error };
    if Path::new(&format!("{word}.dsl")).is_file() {
        error.hint(format!("did you mean `{word}.dsl`?"))
    } else if examples::find(word).is_some() {
        error.hint(format!("to run the bundled example, write `gelt examples {word} | gelt`"))
    } else if TOOLS.contains(&word) {
        error.hint(format!("`{word}` must come straight after `gelt`, with no options before it"))
    } else if !word.contains(['.', '/', '\\']) && word.contains(|c: char| !c.is_alphabetic()) {
        error.hint(format!("to run it as code, write `gelt -e '{word}'`"))
    } else {
        error.suggest(word, TOOLS)
    }
}
