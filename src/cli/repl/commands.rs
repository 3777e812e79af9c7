//! The entries that start with a colon.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Instant;

use super::{Session, variables};
use crate::diagnostic::{Diagnostic, Result};
use crate::host::Host;
use crate::library::help;

/// Each command, what follows it, and what it does.
pub const COMMANDS: &[(&str, &str, &str)] = &[
    (":help", "[NAME]", "this list, or the help for a function or a word"),
    (":vars", "", "the variables and definitions"),
    (":load", "FILE", "run a script here"),
    (":save", "FILE", "write the statements that worked; :save! replaces a file"),
    (":reset", "", "forget the variables and definitions"),
    (":time", "CODE", "run code, and say how long it took"),
    (":quit", "", "leave, as Ctrl-D does"),
];

const ADVICE: &str = "
`help` lists the built-in functions, and `help round` explains one.
`ans` is the last value, and a line that starts with |> carries on from it.
Tab completes a name or a path, ↑ and Ctrl-R search the history, and Ctrl-C
stops a statement and takes it back.
";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Prompt,
    Leave,
}

/// The command and the rest, if `entry` is a command.
pub fn split(entry: &str) -> Option<(&str, &str)> {
    let entry = Some(entry.trim_start()).filter(|entry| entry.starts_with(':'))?;
    let (command, rest) = entry.split_at(entry.find(char::is_whitespace).unwrap_or(entry.len()));
    // A command may be cut short, as in `:q`.
    let meant = names().find(|name| name.starts_with(command));
    Some((meant.unwrap_or(command), rest.trim_start()))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, ..)| *name)
}

/// The end of `entry` that is code, if any is.
pub fn code_in(entry: &str) -> Option<&str> {
    match split(entry) {
        None => Some(entry),
        Some((command, rest)) => (command == ":time").then_some(rest),
    }
}

/// Runs an entry, whether it is a command or code.
pub fn enter(session: &mut Session, entry: &str) -> Result<Next, Vec<Diagnostic>> {
    let alone = |error| vec![error];
    match split(entry).map(|(command, rest)| (command, rest.trim_end())) {
        None if is_farewell(session, entry.trim()) => return Ok(Next::Leave),
        None => session.run_code(entry)?,
        Some((":quit", "")) => return Ok(Next::Leave),
        Some((":load", file)) if !file.is_empty() => {
            let source = session.runner.read_source(&path(file)).map_err(alone)?;
            session.run_source(source)?;
        }
        Some((":time", code)) if !code.is_empty() => {
            let began = Instant::now();
            session.run_code(code)?;
            let report = format!("took {:.2?}\n", began.elapsed());
            session.runner.machine.print(&report).map_err(alone)?;
        }
        Some((command, rest)) => {
            let reply = reply(session, command, rest).map_err(alone)?;
            session.runner.machine.print(&reply).map_err(alone)?;
        }
    }
    Ok(Next::Prompt)
}

/// Carries out a command that runs no code, and gives what it has to say.
fn reply(session: &mut Session, command: &str, rest: &str) -> Result<String> {
    let m = &session.runner.machine;
    match (command, rest) {
        (":help", "") => Ok(overview()),
        (":help", name) => help::about(name),
        (":vars", "") => Ok(variables::list(&m.shared.program, &m.world)),
        (":reset", "") => {
            session.reset();
            Ok("the variables and definitions are forgotten\n".into())
        }
        (":save" | ":save!", file) if !file.is_empty() => {
            session.journal.save(&path(file), command == ":save!", m.files())?;
            Ok(format!("saved to {file}\n"))
        }
        _ => Err(misuse(command)),
    }
}

fn misuse(command: &str) -> Diagnostic {
    match COMMANDS.iter().find(|(name, ..)| *name == command.trim_end_matches('!')) {
        Some((name, wanted, _)) => {
            Diagnostic::error(format!("write this as `{}`", format!("{name} {wanted}").trim_end()))
        }
        None => Diagnostic::error(format!("there is no command `{command}`"))
            .suggest(command, names())
            .hint("`:help` lists the commands"),
    }
}

/// Whether `word` is how other prompts are left, and means nothing else here.
fn is_farewell(session: &Session, word: &str) -> bool {
    let m = &session.runner.machine;
    let is_set = || m.shared.program.find_global(word).and_then(|id| m.world.get(id)).is_some();
    matches!(word, "exit" | "quit") && !is_set()
}

fn overview() -> String {
    let mut page = String::new();
    for (name, rest, does) in COMMANDS {
        let _ = writeln!(page, "{:14}{does}", format!("{name} {rest}"));
    }
    page + ADVICE
}

/// A path as a shell would read it: perhaps in quotes, and perhaps from `~`.
fn path(typed: &str) -> PathBuf {
    let inside = |quote| typed.strip_prefix(quote).map(|rest: &str| rest.trim_end_matches(quote));
    let typed = inside('"').or(inside('\'')).unwrap_or(typed);
    match typed.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => typed.into(),
    }
}
