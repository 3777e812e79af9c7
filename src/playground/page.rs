//! The functions that the module and the page call each other by. `web/src/engine.ts` has the
//! other side.
//!
//! The page never allocates here. It says how long a message is, and `receive` then copies it.
#![allow(unsafe_code)]

use std::io;
use std::path::{Component, Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::host::Files;

mod import {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        /// Writes the waiting message at `to`.
        pub fn receive(to: *mut u8);
        /// These only read the bytes that they are given.
        pub safe fn send(event: *const u8, length: usize);
        pub safe fn write(name: *const u8, length: usize, bytes: *const u8, count: usize);
        /// These give the length of a message, or -1 if there is none.
        pub safe fn ask(question: *const u8, length: usize) -> isize;
        pub safe fn read(name: *const u8, length: usize) -> isize;
        /// In milliseconds.
        pub safe fn now() -> f64;
    }
}

/// Serves the waiting request, which has so many bytes.
///
/// # Safety
///
/// That must be its true length.
#[unsafe(no_mangle)]
unsafe extern "C" fn serve(length: usize) {
    std::panic::set_hook(Box::new(|panic| {
        send(&json!({"is": "panic", "text": panic.to_string()}))
    }));
    super::serve(&serde_json::from_slice(&receive(length)).unwrap_or_default());
}

fn receive(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: each caller has just been told that the waiting message has this length.
    unsafe { import::receive(bytes.as_mut_ptr()) };
    bytes
}

pub fn send(event: &Json) {
    let event = event.to_string();
    import::send(event.as_ptr(), event.len());
}

/// Waits for a person.
pub fn ask(question: &Json) -> Option<String> {
    let question = question.to_string();
    let length = import::ask(question.as_ptr(), question.len()).try_into().ok()?;
    String::from_utf8(receive(length)).ok()
}

pub fn milliseconds() -> f64 {
    import::now()
}

/// The files that were dropped on the page or saved by a script. They have names, but no folders.
pub struct PageFiles;

fn name_of(path: &Path) -> io::Result<&str> {
    match path.components().next_back() {
        Some(Component::Normal(name)) if let Some(name) = name.to_str() => Ok(name),
        _ => Err(io::Error::other("it is not the name of a file")),
    }
}

impl Files for PageFiles {
    fn read(&self, path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
        let name = name_of(path)?;
        match usize::try_from(import::read(name.as_ptr(), name.len())) {
            Ok(length) if length > most_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Ok(length) => Ok(receive(length)),
            Err(_) => Err(io::Error::other("it has not been dropped on this page")),
        }
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let name = name_of(path)?;
        import::write(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len());
        Ok(())
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        name_of(path).map(PathBuf::from)
    }
}
