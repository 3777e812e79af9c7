//! Holding each run of an embedded interpreter to its limits.
//!
//! Where there are threads, one watches, so that the script pays nothing. Elsewhere the guard asks
//! each time that the script polls it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::embed::{Clock, Poll};
use crate::guard::{Alarm, Guard};

/// Without a thread, the host is asked at one poll in so many.
const POLLS_PER_INSPECTION: u32 = 16;

#[derive(Default)]
pub struct Monitor {
    pub clock: Option<Box<dyn Clock>>,
    pub poll: Option<Box<dyn Poll>>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<usize>,
    /// The time and the memory in use when this run began.
    start: Mutex<(Duration, usize)>,
}

impl Monitor {
    /// The guard for an interpreter that this watches.
    pub fn guard(self: &Arc<Self>, has_thread: bool) -> Guard {
        let (monitor, polls) = (self.clone(), AtomicU32::new(0));
        let ask = move |guard: &Guard| {
            if polls.fetch_add(1, Relaxed).is_multiple_of(POLLS_PER_INSPECTION) {
                monitor.inspect(guard);
            }
        };
        let guard =
            if has_thread || self.is_idle() { Guard::default() } else { Guard::asking(ask) };
        guard.set_memory_limit(self.memory_limit.unwrap_or(usize::MAX));
        guard
    }

    /// Does `work` under the limits, which count from now. It fails if it cannot be watched.
    pub fn watch<T>(
        &self,
        guard: &Guard,
        has_thread: bool,
        work: impl FnOnce() -> T,
    ) -> std::io::Result<T> {
        if self.is_idle() {
            return Ok(guard.enter(work));
        }
        *self.start.lock().expect("nothing panics while it is held") = (self.now(), self.memory());
        guard.observe_memory(0);
        if !has_thread {
            return Ok(guard.enter(work));
        }
        std::thread::scope(|scope| {
            use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
            let (_running, ended) = channel::<()>();
            std::thread::Builder::new().spawn_scoped(scope, move || {
                while ended.recv_timeout(Duration::from_millis(5)) == Err(Timeout) {
                    self.inspect(guard);
                }
            })?;
            Ok(guard.enter(work))
        })
    }

    fn is_idle(&self) -> bool {
        self.poll.is_none() && self.time_limit.is_none() && self.memory_limit.is_none()
    }

    fn inspect(&self, guard: &Guard) {
        let (began, held) = *self.start.lock().expect("nothing panics while it is held");
        if self.poll.as_ref().is_some_and(|poll| poll.should_stop()) {
            guard.raise(Alarm::Interrupt);
        } else if self.time_limit.is_some_and(|limit| self.now().saturating_sub(began) >= limit) {
            guard.raise(Alarm::Timeout);
        } else {
            guard.observe_memory(self.memory().saturating_sub(held));
        }
    }

    fn now(&self) -> Duration {
        self.clock.as_ref().map(|clock| clock.now()).unwrap_or_default()
    }

    fn memory(&self) -> usize {
        let measure = |_| self.poll.as_ref().and_then(|it| it.memory_in_use()).or_else(of_process);
        self.memory_limit.and_then(measure).unwrap_or(0)
    }
}

fn of_process() -> Option<usize> {
    cfg_select! {
        target_arch = "wasm32" => Some(core::arch::wasm32::memory_size::<0>() << 16),
        feature = "os" => memory_stats::memory_stats().map(|stats| stats.physical_mem),
        _ => None,
    }
}
