//! Stopping work from outside: Ctrl-C, the timeout and the memory limit.
//!
//! Another thread raises an alarm on a [`Guard`], and long work polls for it. The guard of the
//! running script is kept per thread, so that code far from the evaluator can poll too. Where there
//! is no other thread, a guard can instead ask its host at each poll.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::limits::{CALL_DEPTH, STACK_SEGMENT_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alarm {
    Interrupt = 1,
    Timeout = 2,
    Memory = 3,
}

const NO_ALARM: u8 = 0;

/// In place of an alarm, it sends every poll down the slow path, which asks the host.
const ASK: u8 = 4;

/// Allocations below this are left to whoever watches the memory in use.
const NOTABLE_BYTES: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct Guard(Arc<Shared>);

/// Raises any alarm that is due.
type Asker = Box<dyn Fn(&Guard) + Send + Sync>;

#[derive(Default)]
struct Shared {
    alarm: AtomicU8,
    /// Whether a loop that has run for long should say where it is.
    wants_place: AtomicBool,
    /// How long the script has worked, if someone is counting.
    seconds: AtomicU32,
    call_depth: CallDepth,
    asker: Option<Asker>,
    budget: Arc<Budget>,
}

/// How many definitions and functions may run at once. Each call reads it, so it is by the alarm.
struct CallDepth(AtomicUsize);

impl Default for CallDepth {
    fn default() -> Self {
        Self(AtomicUsize::new(CALL_DEPTH))
    }
}

/// What all the threads of a script draw on.
struct Budget {
    memory_limit: AtomicUsize,
    memory_in_use: AtomicUsize,
    spare_stack: AtomicUsize,
    /// Whether the limits come from the command's flags, which a hint can then name.
    has_flags: AtomicBool,
}

thread_local! {
    static CURRENT: RefCell<Guard> = RefCell::default();
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            memory_limit: AtomicUsize::new(usize::MAX),
            memory_in_use: AtomicUsize::new(0),
            spare_stack: AtomicUsize::new(usize::MAX),
            has_flags: AtomicBool::new(false),
        }
    }
}

impl std::fmt::Debug for Guard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Guard").field("alarm", &self.0.alarm).finish_non_exhaustive()
    }
}

impl Guard {
    /// A guard that needs no other thread: each poll calls `ask`, which may raise an alarm.
    pub fn asking(ask: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        let (alarm, asker) = (AtomicU8::new(ASK), Some(Box::new(ask) as Asker));
        Self(Arc::new(Shared { alarm, asker, ..Shared::default() }))
    }

    /// A guard whose time is up once `is_over` says so. Each poll asks it.
    pub fn until(is_over: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self::asking(move |guard| {
            if is_over() {
                guard.raise(Alarm::Timeout);
            }
        })
    }

    /// A guard with the same limits and an alarm of its own.
    pub fn for_workers(&self) -> Self {
        let call_depth = CallDepth(self.call_depth().into());
        Self(Arc::new(Shared { call_depth, budget: self.0.budget.clone(), ..Shared::default() }))
    }

    pub fn raise(&self, alarm: Alarm) {
        self.0.alarm.store(alarm as u8, Relaxed);
    }

    pub fn clear(&self) {
        self.0.alarm.store(if self.0.asker.is_some() { ASK } else { NO_ALARM }, Relaxed);
    }

    /// Forgets a limit that was passed just as the work ended. An interrupt stays for the next.
    pub fn clear_limits(&self) {
        if self.0.alarm.load(Relaxed) != Alarm::Interrupt as u8 {
            self.clear();
        }
    }

    /// For compiled code, which does what [`Self::is_raised`] does.
    #[cfg(feature = "compile")]
    pub fn alarm(&self) -> &AtomicU8 {
        &self.0.alarm
    }

    /// Whether [`Self::check`] has anything to do. It may still find no alarm.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.alarm.load(Relaxed) != NO_ALARM
    }

    /// The error for the alarm, if one is raised.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_raised() { self.check_slowly() } else { Ok(()) }
    }

    /// Says how long the script has worked, and whether a long loop should speak up now.
    pub fn tick(&self, seconds: u32, wants_place: bool) {
        self.0.seconds.store(seconds, Relaxed);
        self.0.wants_place.store(wants_place, Relaxed);
    }

    #[inline]
    pub fn seconds(&self) -> u32 {
        self.0.seconds.load(Relaxed)
    }

    #[inline]
    pub fn wants_place(&self) -> bool {
        self.0.wants_place.load(Relaxed)
    }

    #[inline]
    pub fn call_depth(&self) -> usize {
        self.0.call_depth.0.load(Relaxed)
    }

    pub fn set_call_depth(&self, calls: usize) {
        self.0.call_depth.0.store(calls.min(CALL_DEPTH), Relaxed);
    }

    pub fn name_flags_in_hints(&self) {
        self.0.budget.has_flags.store(true, Relaxed);
    }

    /// Limits what all the threads together may add to their stacks.
    pub fn set_spare_stack(&self, bytes: usize) {
        self.0.budget.spare_stack.store(bytes, Relaxed);
    }

    /// Takes so much of the spare stack, if it is there.
    pub fn take_stack(&self, bytes: usize) -> bool {
        let spare = &self.0.budget.spare_stack;
        spare.try_update(Relaxed, Relaxed, |spare| spare.checked_sub(bytes)).is_ok()
    }

    pub fn return_stack(&self, bytes: usize) {
        self.0.budget.spare_stack.fetch_add(bytes, Relaxed);
    }

    pub fn memory_limit(&self) -> usize {
        self.0.budget.memory_limit.load(Relaxed)
    }

    pub fn set_memory_limit(&self, bytes: usize) {
        self.0.budget.memory_limit.store(bytes, Relaxed);
    }

    /// Takes a measurement of the process, and raises the alarm if it is over the limit.
    pub fn observe_memory(&self, bytes: usize) {
        self.0.budget.memory_in_use.store(bytes, Relaxed);
        if bytes > self.memory_limit() {
            self.raise(Alarm::Memory);
        }
    }

    /// Runs `work` with this as the thread's guard, on a first segment of stack.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(self.clone());
        let result = stacker::maybe_grow(STACK_SEGMENT_BYTES / 8 * 7, STACK_SEGMENT_BYTES, work);
        CURRENT.set(outer);
        result
    }

    #[cold]
    fn check_slowly(&self) -> Result<()> {
        if let Some(ask) = self.0.asker.as_ref().filter(|_| self.0.alarm.load(Relaxed) == ASK) {
            ask(self);
        }
        Err(match self.0.alarm.load(Relaxed) {
            NO_ALARM | ASK => return Ok(()),
            alarm if alarm == Alarm::Memory as u8 => self.memory_error(),
            alarm if alarm == Alarm::Timeout as u8 => {
                Diagnostic::new(Cause::Timeout, "the time limit has passed")
                    .hint(self.hint("a loop that never ends", "longer with `--timeout`"))
            }
            _ => Diagnostic::new(Cause::Interrupted, "interrupted"),
        })
    }

    fn memory_error(&self) -> Diagnostic {
        let megabytes = self.memory_limit() >> 20;
        let message = format!("this needs more than the {megabytes} MB of memory allowed");
        Diagnostic::new(Cause::Memory, message)
            .hint(self.hint("a value that keeps growing", "more with `--max-memory`"))
    }

    fn hint(&self, culprit: &str, remedy: &str) -> String {
        match self.0.budget.has_flags.load(Relaxed) {
            true => format!("look for {culprit}, or allow {remedy}"),
            false => format!("look for {culprit}"),
        }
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
        if guard.0.budget.memory_in_use.load(Relaxed).saturating_add(bytes) > guard.memory_limit() {
            return Err(guard.memory_error());
        }
        guard.check()
    })
}
