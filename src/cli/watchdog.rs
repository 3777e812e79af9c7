//! A thread that minds the clock and the memory while a script runs.
//!
//! It raises the [`Guard`], which the script polls. Some work cannot poll, such as one huge
//! multiplication or a blocked read, so if an alarm goes unheeded it ends the process itself.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::memory::Budget;
use super::status::Status;
use super::{memory, streams};
use crate::diagnostic::Diagnostic;
use crate::guard::{Alarm, Guard};

/// A thread can fill some tens of megabytes in this time.
const TICK: Duration = Duration::from_millis(10);

/// How long an alarm may go unheeded.
const PATIENCE: Duration = Duration::from_secs(1);

/// The same for a script that has stopped growing at the memory limit. It is freeing gigabytes, and
/// will then say where it was.
const PATIENCE_AT_MEMORY_LIMIT: Duration = Duration::from_secs(30);

/// How long the last message may take, since the output may be what is blocked.
const LAST_WORDS: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    /// `None` is half of what there is.
    pub memory: Option<usize>,
}

pub struct Watchdog(Arc<Shared>);

struct Shared {
    guard: Guard,
    limits: Limits,
    /// The memory in use at which the kernel is about to step in.
    brink: usize,
    /// Whether someone would see a long loop say where it is.
    is_attended: bool,
    state: Mutex<State>,
    work_began: Condvar,
}

#[derive(Default)]
struct State {
    work: Option<Work>,
    last_note: Option<String>,
    /// Whether there is a REPL to lose, which is worse than waiting for an alarm to be heeded.
    has_session: bool,
}

struct Work {
    began: Instant,
    /// When the alarm was raised, and the memory in use then.
    alarmed: Option<(Instant, usize)>,
    /// The ticks in which it was not waiting for its user.
    ticks: u32,
}

impl Watchdog {
    pub fn start(guard: Guard, limits: Limits, budget: &Budget) -> Self {
        let available = budget.heap;
        guard.name_flags_in_hints();
        guard.set_spare_stack(budget.spare_stack);
        guard.set_memory_limit(limits.memory.unwrap_or(available / 2));
        let brink = guard.memory_limit().max(available / 8 * 7);
        let (state, work_began) = Default::default();
        let is_attended = io::stderr().is_terminal();
        let shared = Arc::new(Shared { guard, limits, brink, is_attended, state, work_began });
        let own = shared.clone();
        // Where no thread can be had, the limits on each value still hold.
        let _ = thread::Builder::new().name("watchdog".into()).spawn(move || own.patrol());
        Self(shared)
    }

    /// From now on Ctrl-C raises the alarm, where it would have ended the process.
    pub fn catch_interrupts(&self) {
        let shared = self.0.clone();
        // Without a handler Ctrl-C still stops the run, only less tidily.
        let _ = ctrlc::set_handler(move || match *shared.state() {
            State { work: Some(_), .. } => shared.guard.raise(Alarm::Interrupt),
            State { has_session: true, .. } if io::stdin().is_terminal() => {}
            _ => process::exit(Status::Interrupted as i32),
        });
    }

    /// From now on it ends the process only to keep the kernel from doing so.
    pub fn guard_a_session(&self) {
        self.0.state().has_session = true;
    }

    /// Sets a note for the message with which it may end the process.
    pub fn set_last_note(&self, note: Option<String>) {
        self.0.state().last_note = note;
    }

    /// Does `work` under the limits, with the clock starting now.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.guard.clear();
        self.0.guard.tick(0, false);
        self.0.state().work = Some(Work { began: Instant::now(), alarmed: None, ticks: 0 });
        self.0.work_began.notify_one();
        let result = self.0.guard.enter(work);
        self.0.state().work = None;
        result
    }

    /// Stops counting the memory that earlier work has freed against the work to come.
    pub fn recover_memory(&self) {
        memory::release_freed();
        self.0.guard.observe_memory(memory::in_use());
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn patrol(&self) {
        loop {
            drop(self.work_began.wait_while(self.state(), |state| state.work.is_none()));
            thread::sleep(TICK);
            // The lock is held to the end, so that an alarm is never reported twice.
            let mut state = self.state();
            if let Some(alarm) = self.inspect(&mut state) {
                end_process(state.last_note.iter().fold(alarm, Diagnostic::note));
            }
            streams::flush_in_background();
        }
    }

    /// Raises any alarm that is due, and gives its error if it can wait no longer.
    fn inspect(&self, state: &mut State) -> Option<Diagnostic> {
        let work = state.work.as_mut().filter(|work| work.began.elapsed() >= TICK)?;
        if self.is_attended && !streams::is_waiting() {
            work.ticks = work.ticks.saturating_add(1);
            // Being asked slows a loop, so it is asked only now and then.
            self.guard.tick((TICK * work.ticks).as_secs() as u32, work.ticks.is_multiple_of(10));
        }
        let in_use = memory::in_use();
        if !self.guard.is_raised() {
            self.guard.observe_memory(in_use);
            if self.limits.time.is_some_and(|limit| work.began.elapsed() >= limit) {
                self.guard.raise(Alarm::Timeout);
            }
        }
        let alarm = self.guard.check().err()?;
        let (raised, in_use_then) = *work.alarmed.get_or_insert_with(|| (Instant::now(), in_use));
        let limit = self.guard.memory_limit();
        let is_freeing = in_use_then > limit && in_use < in_use_then + limit / 8;
        let patience = if is_freeing { PATIENCE_AT_MEMORY_LIMIT } else { PATIENCE };
        let is_unheeded = raised.elapsed() >= patience;
        let is_on_brink = in_use > self.brink && self.brink > limit;
        (is_on_brink || is_unheeded && !state.has_session).then_some(alarm)
    }
}

fn end_process(alarm: Diagnostic) -> ! {
    let status = Status::of(&alarm);
    let (said, heard) = mpsc::channel();
    let _ = thread::Builder::new().spawn(move || {
        streams::last_words(&alarm);
        said.send(())
    });
    let _ = heard.recv_timeout(LAST_WORDS);
    process::exit(status as i32)
}
