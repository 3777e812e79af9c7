//! Reading the player's answer to `ask`, outside the REPL.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::streams;
use crate::guard;
use crate::limits::SOURCE_BYTES;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Shows `prompt` with `write`, and reads a line of standard input.
pub fn ask(prompt: &str, write: fn(&str) -> io::Result<()>) -> io::Result<Option<String>> {
    let is_typed = io::stdin().is_terminal();
    if is_typed && !io::stdout().is_terminal() {
        streams::write_aside(prompt)?;
    } else {
        write(prompt)?;
    }
    streams::flush()?;
    if is_typed {
        return read_line_stoppably();
    }
    // No terminal has shown the answer, and without it the transcript would run on after the prompt.
    let answer = read_line()?;
    write(&format!("{}\n", answer.as_deref().unwrap_or_default()))?;
    Ok(answer)
}

/// A line of standard input without its ending, or `None` at the end.
pub fn read_line() -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(SOURCE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
    if bytes.len() > SOURCE_BYTES {
        return Err(io::Error::other(format!("a line is over {} MiB long", SOURCE_BYTES >> 20)));
    }
    let line = String::from_utf8_lossy(&bytes);
    let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    Ok((!bytes.is_empty()).then(|| line.to_owned()))
}

/// Gives up at an alarm. The reader is left behind, so the run must then end.
fn read_line_stoppably() -> io::Result<Option<String>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(read_line()))?;
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(line) => return line,
            Err(RecvTimeoutError::Timeout) if guard::poll().is_ok() => {}
            Err(_) => return Err(io::ErrorKind::Interrupted.into()),
        }
    }
}
