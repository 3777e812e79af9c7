//! The real binary, run from a command line.

mod chance;
mod compiled;
mod fmt;
mod limits;
mod pins;
mod scripts;
mod session;
mod shards;
mod tools;

use std::fs;
use std::path::Path;

use crate::binary::{self, Run};

/// A scratch folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn run(&self, args: &[&str]) -> Run {
        self.pipe("", args)
    }

    fn pipe(&self, input: &str, args: &[&str]) -> Run {
        binary::gelt(self.path(), args, input)
    }
}

fn run(args: &[&str]) -> Run {
    pipe("", args)
}

fn pipe(input: &str, args: &[&str]) -> Run {
    Folder::with(&[]).pipe(input, args)
}

impl Run {
    /// Its output, after checking its status and that standard error has these words.
    #[track_caller]
    fn ends(self, status: i32, words: &str) -> String {
        assert!(self.status == status && self.stderr.contains(words), "no `{words}` in {self:#?}");
        self.stdout
    }
}
