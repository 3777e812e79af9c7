//! Standard output and standard error.
//!
//! Output is buffered, since a log may be a million lines. It is flushed before anything goes to
//! standard error and before a prompt, at once on a terminal, and otherwise a few times a second.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};

use crate::diagnostic::{self, Cause, Diagnostic, Sources};
use crate::guard;
use crate::host::Screen;

const BUFFER_BYTES: usize = 64 << 10;
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

struct Output {
    buffer: BufWriter<Stdout>,
    /// Whether each line is flushed: on a terminal, and after a failure that the writer must see.
    is_eager: bool,
}

static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(|| {
    let buffer = BufWriter::with_capacity(BUFFER_BYTES, io::stdout());
    Mutex::new(Output { buffer, is_eager: io::stdout().is_terminal() })
});

fn output() -> MutexGuard<'static, Output> {
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

static IS_ASKING: AtomicBool = AtomicBool::new(false);

/// Does `ask`, which waits for the player.
pub fn while_asking<T>(ask: impl FnOnce() -> T) -> T {
    IS_ASKING.store(true, Relaxed);
    let answer = ask();
    IS_ASKING.store(false, Relaxed);
    answer
}

/// Whether the script is waiting for an answer, or for its output to be taken.
pub fn is_waiting() -> bool {
    IS_ASKING.load(Relaxed) || OUTPUT.try_lock().is_err()
}

pub fn write(text: &str) -> io::Result<()> {
    let mut output = output();
    write_stoppably(&mut output.buffer, text)?;
    if output.is_eager && text.contains('\n') { output.buffer.flush() } else { Ok(()) }
}

/// Writes to standard error, after whatever is waiting for standard output.
pub fn write_aside(text: &str) -> io::Result<()> {
    // The text that failed stays in the buffer, so the next flush fails again.
    let _ = flush();
    write_stoppably(&mut io::stderr().lock(), text)
}

/// A terminal takes minutes over a huge text, so an alarm may cut that short.
fn write_stoppably(stream: &mut impl Write, text: &str) -> io::Result<()> {
    let (first, rest) = text.as_bytes().split_at(text.len().min(BUFFER_BYTES));
    stream.write_all(first)?;
    rest.chunks(BUFFER_BYTES).try_for_each(|chunk| {
        guard::poll().map_err(|_| io::ErrorKind::Interrupted)?;
        stream.write_all(chunk)
    })
}

pub fn flush() -> io::Result<()> {
    output().buffer.flush()
}

/// Lets the reader of a pipe follow a long run. A full pipe blocks, so this has its own thread.
pub fn flush_in_background() {
    static STARTED: Once = Once::new();
    let keep_flushing = || {
        while flush().is_ok() {
            thread::sleep(FLUSH_INTERVAL);
        }
        output().is_eager = true;
    };
    STARTED.call_once(|| {
        if !io::stdout().is_terminal() {
            let _ = thread::Builder::new().name("flusher".into()).spawn(keep_flushing);
        }
    });
}

/// Shows an error, a warning or a note. A closed pipe is nothing to speak of.
pub fn report(diagnostic: &Diagnostic, sources: &Sources) {
    if diagnostic.cause != Cause::OutputClosed {
        // There is nowhere left to say that this failed.
        let _ = write_aside(&rendered(diagnostic, sources, diagnostic.cause == Cause::Interrupted));
    }
}

/// Shows an error from another thread, while the script's own may be stuck in the middle of a write.
pub fn last_words(error: &Diagnostic) {
    if let Ok(mut output) = OUTPUT.try_lock() {
        let _ = output.buffer.flush();
    }
    let _ = io::stderr().write_all(rendered(error, &Sources::default(), true).as_bytes());
}

/// `is_mid_line` if the terminal may be showing `^C`, a prompt or the progress bar.
fn rendered(diagnostic: &Diagnostic, sources: &Sources, is_mid_line: bool) -> String {
    let start = if is_mid_line && io::stderr().is_terminal() { "\n" } else { "" };
    start.to_owned() + &diagnostic::render(diagnostic, sources, aside_screen().colour)
}

pub fn screen() -> Screen {
    let size = terminal_size::terminal_size_of(io::stdout());
    screen_of(&AutoStream::auto(io::stdout()), size)
}

/// The screen of standard error.
pub fn aside_screen() -> Screen {
    let size = terminal_size::terminal_size_of(io::stderr());
    screen_of(&AutoStream::auto(io::stderr()), size)
}

fn screen_of(
    stream: &AutoStream<impl anstream::stream::RawStream>,
    size: Option<(terminal_size::Width, terminal_size::Height)>,
) -> Screen {
    Screen {
        width: size.map(|(width, _)| usize::from(width.0)),
        colour: stream.is_terminal() && stream.current_choice() != ColorChoice::Never,
    }
}
