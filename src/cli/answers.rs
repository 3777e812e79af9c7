//! Reading the player's answer to `ask`, outside the REPL.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::streams;
use super::terminal::Ask;
use crate::guard;
use crate::limits::SOURCE_BYTES;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

const KEYBOARD: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };

/// A line without its ending, or `None` at the end of input.
type Line = io::Result<Option<String>>;

/// Shows `prompt` with `write`, and reads a line of standard input.
pub fn ask(prompt: &str, write: fn(&str) -> io::Result<()>) -> Line {
    let is_typed = io::stdin().is_terminal();
    if is_typed && !io::stdout().is_terminal() {
        streams::write_aside(prompt)?;
    } else {
        write(prompt)?;
    }
    streams::flush()?;
    if is_typed {
        return stoppably(read_line);
    }
    // No terminal has shown the answer, and without it the transcript would run on after the prompt.
    let answer = read_line()?;
    write(&format!("{}\n", answer.as_deref().unwrap_or_default()))?;
    Ok(answer)
}

/// For a script that was piped in, and so has used up standard input: asks at the terminal, if
/// someone is there.
pub fn from_keyboard() -> Option<Ask> {
    let is_attended = io::stderr().is_terminal() && File::open(KEYBOARD).is_ok();
    is_attended.then(|| -> Ask {
        Box::new(|prompt| {
            streams::write_aside(prompt)?;
            stoppably(|| line_of(BufReader::new(File::open(KEYBOARD)?)))
        })
    })
}

pub fn read_line() -> Line {
    line_of(io::stdin().lock())
}

fn line_of(reader: impl BufRead) -> Line {
    let mut bytes = Vec::new();
    reader.take(SOURCE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
    if bytes.len() > SOURCE_BYTES {
        return Err(io::Error::other(format!("a line is over {} MiB long", SOURCE_BYTES >> 20)));
    }
    let line = String::from_utf8_lossy(&bytes);
    let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    Ok((!bytes.is_empty()).then(|| line.to_owned()))
}

/// Gives up at an alarm. The reader is left behind, so the run must then end.
fn stoppably(read: fn() -> Line) -> Line {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(read()))?;
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(line) => return line,
            Err(RecvTimeoutError::Timeout) if guard::poll().is_ok() => {}
            Err(_) => return Err(io::ErrorKind::Interrupted.into()),
        }
    }
}
