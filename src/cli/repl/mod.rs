//! The REPL: read an entry, run it, and carry on whatever happens.
//!
//! An entry is a `:command`, or as many lines as make whole statements. It runs as a script would,
//! but on a [`Session`], which takes back the statement that fails.

mod assistant;
mod commands;
mod complete;
mod highlight;
mod history;
mod journal;
mod prompt;
mod session;
mod variables;

use std::io;

use crate::cli::status::Status;
use crate::cli::streams;
use crate::cli::terminal::Terminal;
use crate::cli::watchdog::Watchdog;
use crate::diagnostic::{Cause, Diagnostic};
use crate::host::output_error;
use crate::ide::Live;
use crate::interpreter::{Output, Script, unreadable};
use crate::syntax;
use commands::Next;
use prompt::{Line, Prompt};
pub use session::Session;

/// Runs `scripts`, and then whatever is entered.
pub fn run(mut session: Session, scripts: Vec<Script>, watchdog: &Watchdog, seed: u64) -> Status {
    let mut prompt = match Prompt::open() {
        Ok(prompt) => prompt,
        Err(error) => return cannot_read(&error, &session),
    };
    session.runner.machine.console = Box::new(Terminal::new(session.output, prompt.asker()));
    let mut next = attempt(&mut session, watchdog, |session| {
        let ran = scripts.into_iter().try_for_each(|script| session.run(&script));
        ran.map(|()| Next::Prompt).map_err(|error| vec![error])
    });
    if prompt.is_on_terminal() {
        // `-q` is for the scripts: someone who types an expression wants to see its value.
        if session.output == Output::Quiet {
            session.output = Output::Echo;
        }
        let version = env!("CARGO_PKG_VERSION");
        let greeting = format!("gelt {version}, seed {seed}. Try 3d6, or :help. Ctrl-D leaves.\n");
        let _ = streams::write_aside(&greeting);
    }
    while next == Next::Prompt {
        let machine = &session.runner.machine;
        prompt.offer(|| Live::of(&machine.shared.program, &machine.world));
        next = match read_entry(&mut prompt) {
            Ok(Some(entry)) => attempt(&mut session, watchdog, |s| commands::enter(s, &entry)),
            Ok(None) => Next::Leave,
            Err(error) => return cannot_read(&error, &session),
        };
    }
    Status::Success
}

/// Does `work` under the limits, and shows its errors.
fn attempt(
    session: &mut Session,
    watchdog: &Watchdog,
    work: impl FnOnce(&mut Session) -> Result<Next, Vec<Diagnostic>>,
) -> Next {
    let result = watchdog.watch(|| work(session));
    watchdog.recover_memory();
    let flushed = streams::flush().map_err(|error| vec![output_error(error)]);
    result.and_then(|next| flushed.map(|()| next)).unwrap_or_else(|errors| {
        errors.iter().for_each(|error| streams::report(error, session.runner.sources()));
        let is_unheard = errors.iter().any(|error| error.cause == Cause::OutputClosed);
        if is_unheard { Next::Leave } else { Next::Prompt }
    })
}

/// The next entry, or `None` at the end of input.
fn read_entry(prompt: &mut Prompt) -> io::Result<Option<String>> {
    let mut entry = String::new();
    loop {
        match prompt.read(&entry)? {
            Line::Text(line) => entry += &line,
            Line::Cancelled => {
                entry.clear();
                continue;
            }
            // An entry that was cut short is run for the sake of its error.
            Line::End => return Ok(Some(entry).filter(|entry| !entry.is_empty())),
        }
        if !commands::code_in(&entry).is_some_and(syntax::is_incomplete) {
            prompt.remember(&entry);
            return Ok(Some(entry));
        }
        entry.push('\n');
    }
}

fn cannot_read(error: &io::Error, session: &Session) -> Status {
    Status::after_reporting(&[unreadable("the input", error)], session.runner.sources())
}
