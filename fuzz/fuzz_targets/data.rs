//! Loads any bytes as each type of file, and rolls them as dice. What loads can be saved as JSON,
//! and comes back the same.
#![no_main]

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use gelt::Interpreter;
use gelt::embed::Files;

/// One file, under every name.
struct OneFile(Mutex<Vec<u8>>);

impl Files for OneFile {
    fn read(&self, _: &Path, _: usize) -> io::Result<Vec<u8>> {
        Ok(self.0.lock().unwrap().clone())
    }

    fn write(&self, _: &Path, bytes: &[u8]) -> io::Result<()> {
        *self.0.lock().unwrap() = bytes.to_vec();
        Ok(())
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for extension in ["csv", "tsv", "json", "txt"] {
        let files = OneFile(Mutex::new(bytes.to_vec()));
        let limited = Interpreter::builder().time_limit(Duration::from_secs(2));
        let mut gelt = limited.seed(1).files(files).build();
        if gelt.eval(&format!(r#"x set load("a.{extension}")"#)).is_err() {
            continue;
        }
        let _ = gelt.eval(if extension == "txt" { "roll(x)" } else { "table(x); plot(x)" });
        if gelt.eval(r#"save(x, "b.json")"#).is_ok() {
            assert_eq!(gelt.eval(r#"same(x, load("b.json"))"#).unwrap().to_string(), "true");
        }
    }
});
