//! Running the command's scripts.
//!
//! Everything is read, parsed and checked before anything runs, and before `--record` touches its
//! file. So a slip anywhere on the command line costs nothing.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use super::args::Options;
use super::inputs::Input;
use super::memory::Budget;
use super::status::Status;
use super::terminal::Terminal;
use super::watchdog::{Limits, Watchdog};
use super::{answers, rolls, streams};
use crate::chance::{self, Replay};
use crate::cli::repl::{self, Session};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::Settings;
use crate::host::output_error;
use crate::interpreter::{Disk, Pin, Runner, Script};

type Errors = Vec<Diagnostic>;

/// A run that has passed every check, with its pins set.
struct Ready {
    scripts: Vec<Script>,
    seed: u64,
    /// What an error adds, if nobody chose the seed.
    seed_note: Option<String>,
}

pub fn run(options: &Options) -> Status {
    let is_interactive =
        options.interactive || options.inputs.is_empty() && io::stdin().is_terminal();
    let uses_up_stdin = options.inputs.is_empty() || options.inputs.contains(&Input::Stdin);
    let asker = (uses_up_stdin && !is_interactive).then(answers::from_keyboard).flatten();
    let console = Box::new(Terminal::new(options.output(), asker));
    let mut runner = Runner::new(0, console, Arc::new(Disk));
    let budget = Budget::new(options.settings().threads);
    runner.machine.shared.settings = Settings { threads: budget.threads, ..options.settings() };
    let limits = Limits { time: options.timeout, memory: options.max_memory };
    let watchdog = Watchdog::start(runner.guard(), limits, &budget);
    let result = if is_interactive {
        run_then_prompt(options, &mut runner, &watchdog)
    } else {
        watchdog.watch(|| run_to_end(options, &mut runner, &watchdog))
    };
    let status = result.unwrap_or_else(|errors| Status::after_reporting(&errors, runner.sources()));
    // The recording ends here. Freeing the rest, which may be huge, is quicker left to the system.
    runner.machine.chance.set_rolls(None, None);
    std::mem::forget(runner);
    status
}

fn run_to_end(
    options: &Options,
    runner: &mut Runner,
    watchdog: &Watchdog,
) -> Result<Status, Errors> {
    let inputs = if options.inputs.is_empty() { &[Input::Stdin] } else { &options.inputs[..] };
    let ready = prepare(options, inputs, runner)?;
    watchdog.catch_interrupts();
    watchdog.set_last_note(ready.seed_note.clone());
    let ran = (ready.scripts.iter())
        .try_for_each(|script| runner.run(script, options.output()).map(drop));
    let flushed = streams::flush().map_err(output_error);
    let ran = ran.map_err(|error| with_note(error, ready.seed_note)).and(flushed);
    ran.map(|()| Status::Success).map_err(alone)
}

fn run_then_prompt(
    options: &Options,
    runner: &mut Runner,
    watchdog: &Watchdog,
) -> Result<Status, Errors> {
    if options.inputs.is_empty() {
        // The code that mentions the pinned names has yet to be typed.
        for pin in &options.pins {
            runner.global(&pin.name);
        }
    }
    let ready = watchdog.watch(|| prepare(options, &options.inputs, runner))?;
    watchdog.guard_a_session();
    watchdog.catch_interrupts();
    let session = Session::new(runner, options.output(), &options.pins);
    Ok(repl::run(session, ready.scripts, watchdog, ready.seed))
}

fn prepare(options: &Options, inputs: &[Input], runner: &mut Runner) -> Result<Ready, Errors> {
    let sources = inputs.iter().map(Input::read).collect::<Result<_>>();
    let sources = sources.map_err(alone)?;
    let replay = options.rolls.as_deref().map(|path| rolls::replay(path, runner));
    let replay = replay.transpose().map_err(alone)?;

    let scripts = runner.load_all(sources)?;
    runner.check_pins(&options.pins).map_err(alone)?;
    let pins = runner.load_all(options.pins.iter().map(Pin::source).collect())?;
    let everything: Vec<&Script> = pins.iter().chain(&scripts).collect();
    runner.check_traps(&everything)?;

    let chosen_seed = options.seed.or(replay.as_ref().and_then(Replay::seed));
    let seed = chosen_seed.unwrap_or_else(chance::fresh_seed);
    let seed_note = chosen_seed.is_none().then(|| format!("to repeat this run, add --seed {seed}"));
    let files = everything.iter().flat_map(|script| script.files());
    let files: Vec<&Path> = files.chain(options.rolls.as_deref()).collect();
    let recorder = options.record.as_deref().map(|path| rolls::recorder(path, seed, &files));
    runner.machine.chance.reseed(seed);
    runner.machine.chance.set_rolls(replay, recorder.transpose().map_err(alone)?);

    for (pin, code) in options.pins.iter().zip(&pins) {
        runner.pin(pin, code).map_err(|error| alone(with_note(error, seed_note.clone())))?;
    }
    Ok(Ready { scripts, seed, seed_note })
}

fn with_note(error: Diagnostic, note: Option<String>) -> Diagnostic {
    note.into_iter().fold(error, Diagnostic::note)
}

fn alone(error: Diagnostic) -> Errors {
    vec![error]
}
