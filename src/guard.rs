//! Stopping work from outside: Ctrl-C, the timeout and the memory limit.
//!
//! Another thread raises an alarm on a [`Guard`], and long work polls for it. The guard of the
//! running script is kept per thread, so that code far from the evaluator can poll too.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alarm {
    Interrupt = 1,
    Timeout = 2,
    Memory = 3,
}

const NO_ALARM: u8 = 0;

/// Allocations below this are left to whoever watches the memory in use.
const NOTABLE_BYTES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Guard(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    alarm: AtomicU8,
    memory_limit: AtomicUsize,
    memory_in_use: AtomicUsize,
}

thread_local! {
    static CURRENT: RefCell<Guard> = RefCell::default();
}

impl Default for Guard {
    fn default() -> Self {
        Self(Arc::new(Shared {
            alarm: AtomicU8::new(NO_ALARM),
            memory_limit: AtomicUsize::new(usize::MAX),
            memory_in_use: AtomicUsize::new(0),
        }))
    }
}

impl Guard {
    pub fn raise(&self, alarm: Alarm) {
        self.0.alarm.store(alarm as u8, Relaxed);
    }

    pub fn clear(&self) {
        self.0.alarm.store(NO_ALARM, Relaxed);
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.alarm.load(Relaxed) != NO_ALARM
    }

    /// The error for the alarm, if one is raised.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_raised() { Err(self.alarm_error()) } else { Ok(()) }
    }

    pub fn memory_limit(&self) -> usize {
        self.0.memory_limit.load(Relaxed)
    }

    pub fn set_memory_limit(&self, bytes: usize) {
        self.0.memory_limit.store(bytes, Relaxed);
    }

    /// Takes a measurement of the process, and raises the alarm if it is over the limit.
    pub fn observe_memory(&self, bytes: usize) {
        self.0.memory_in_use.store(bytes, Relaxed);
        if bytes > self.memory_limit() {
            self.raise(Alarm::Memory);
        }
    }

    /// Runs `work` with this as the thread's guard, on a stack that the depth limits fit in.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(self.clone());
        let result = stacker::maybe_grow(limits::STACK_BYTES / 2, limits::STACK_BYTES, work);
        CURRENT.set(outer);
        result
    }

    #[cold]
    fn alarm_error(&self) -> Diagnostic {
        match self.0.alarm.load(Relaxed) {
            alarm if alarm == Alarm::Memory as u8 => self.memory_error(),
            alarm if alarm == Alarm::Timeout as u8 => {
                Diagnostic::new(Cause::Timeout, "the time limit has passed")
                    .hint("look for a loop that never ends, or allow longer with `--timeout`")
            }
            _ => Diagnostic::new(Cause::Interrupted, "interrupted"),
        }
    }

    fn memory_error(&self) -> Diagnostic {
        let megabytes = self.memory_limit() >> 20;
        Diagnostic::new(
            Cause::Memory,
            format!("this needs more than the {megabytes} MB of memory allowed"),
        )
        .hint("look for a value that keeps growing, or allow more with `--max-memory`")
    }
}

/// The guard of the script that this thread is running.
pub fn current() -> Guard {
    CURRENT.with_borrow(Guard::clone)
}

/// Fails if the running script has been told to stop.
pub fn poll() -> Result<()> {
    CURRENT.with_borrow(Guard::check)
}

/// Polls on one `step` in a few thousand, for loops whose steps are tiny.
#[inline]
pub fn poll_every(step: usize) -> Result<()> {
    if step % 4096 == 4095 { poll() } else { Ok(()) }
}

/// Fails if allocating `bytes` more would pass the memory limit.
#[inline]
pub fn reserve(bytes: usize) -> Result<()> {
    if bytes < NOTABLE_BYTES {
        return Ok(());
    }
    CURRENT.with_borrow(|guard| {
        if guard.0.memory_in_use.load(Relaxed).saturating_add(bytes) > guard.memory_limit() {
            return Err(guard.memory_error());
        }
        guard.check()
    })
}
