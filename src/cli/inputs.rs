//! Where the command's scripts come from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::examples;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::host::Files;
use crate::interpreter::{Disk, decode_source, unreadable};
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

    pub fn read(&self) -> Result<Source> {
        self.read_with_bytes().map(|(source, _)| source)
    }

    /// The script, and the bytes that it was decoded from.
    pub fn read_with_bytes(&self) -> Result<(Source, Vec<u8>)> {
        let (name, path, bytes) = match self {
            Self::File(path) => {
                let name = path.display().to_string();
                let bytes = Disk.read(path, SOURCE_BYTES);
                let bytes = bytes.map_err(|error| explain(unreadable(&name, &error), path))?;
                (name, Some(path.clone()), bytes)
            }
            Self::Code(code) => {
                let source = Source { name: "-e".into(), path: None, text: code.clone() };
                return Ok((source, code.clone().into()));
            }
            Self::Stdin => {
                let (name, mut bytes) = ("<stdin>", Vec::new());
                let read = io::stdin().take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes);
                read.map_err(|error| unreadable(name, &error))?;
                (name.into(), None, bytes)
            }
        };
        Ok((decode_source(name, path, &bytes)?, bytes))
    }
}

/// Hints at what else a word that names no file may have been meant for.
fn explain(error: Diagnostic, path: &Path) -> Diagnostic {
    const TOOLS: [&str; 5] = ["check", "fmt", "lsp", "help", "examples"];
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
