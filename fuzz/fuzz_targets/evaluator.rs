//! Runs any script through the public API. It must end, in a value or an error, once interrupted.
#![no_main]

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use libfuzzer_sys::{Corpus, fuzz_target};

const TIME_ALLOWED: Duration = Duration::from_millis(100);

/// A name cannot be computed, so a script without these words leaves the files alone.
const FILE_WORDS: &[&str] = &["save", "load", "use"];

fuzz_target!(|script: &str| -> Corpus {
    let plain = script.replace("use pit", " ");
    if FILE_WORDS.iter().any(|word| plain.contains(word)) {
        return Corpus::Reject;
    }
    let mut gelt = gelt::Interpreter::with_seed(1);
    let interrupter = gelt.interrupter();
    let (running, ended) = channel::<()>();
    let watchdog = std::thread::spawn(move || {
        if ended.recv_timeout(TIME_ALLOWED) == Err(RecvTimeoutError::Timeout) {
            interrupter.interrupt();
        }
    });
    if let Err(error) = gelt.transcript(script) {
        assert!(error.to_string().chars().all(|c| c == '\n' || !c.is_control()));
    }
    drop(running);
    watchdog.join().unwrap();
    Corpus::Keep
});
