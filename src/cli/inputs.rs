//! Where the command's scripts come from.

use std::io::{self, Read};
use std::path::PathBuf;

use crate::diagnostic::{Result, Source};
use crate::interpreter::{Runner, decode_source, unreadable};
use crate::limits::SOURCE_BYTES;

#[derive(Clone, Debug)]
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
            Self::File(path) => runner.read_source(path),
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
