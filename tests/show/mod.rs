//! `table`, `plot`, `save` and `load`, through the library.

mod drawn;
mod loading;
mod options;
mod published;
mod read_back;
mod round_trip;
mod saving;

use std::fs;

use gelt::Interpreter;
use tempfile::TempDir;

/// An interpreter, and a folder for its files. In its code, `DIR` stands for that folder.
struct Desk {
    gelt: Interpreter,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        Self { gelt: Interpreter::with_seed(1), folder: TempDir::new().unwrap() }
    }

    /// The value as the echo shows it, or the error's message.
    fn run(&mut self, code: &str) -> Result<String, String> {
        let folder = self.folder.path().to_str().unwrap().replace('\\', "/");
        let result = self.gelt.eval(&code.replace("DIR", &folder));
        result.map(|value| value.to_string()).map_err(|it| it.message().replace(&folder, "DIR"))
    }

    fn load(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<String, String> {
        fs::write(self.folder.path().join(name), bytes).unwrap();
        self.run(&format!(r#"load("DIR/{name}")"#))
    }

    /// What the file holds after the value of `code` is saved to it.
    fn save(&mut self, code: &str, name: &str) -> Result<String, String> {
        self.run(&format!(r#"save({code}, "DIR/{name}")"#)).map(|_| self.read(name))
    }

    /// The warnings since the last call, as they are shown.
    fn warnings(&mut self) -> String {
        self.gelt.take_warnings().iter().map(ToString::to_string).collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_refused(result: Result<String, String>, words: &str) {
    match result {
        Err(message) => assert!(message.contains(words), "`{message}` lacks `{words}`"),
        Ok(value) => panic!("expected an error with `{words}`, but got {value}"),
    }
}
