//! Running machine code, which is the one thing here that Rust cannot check.
//!
//! The code is safe because of how it is made. It loads and stores only at fixed addresses and
//! inside objects, after checking each tag that the types leave open and each index. Values that come
//! from the evaluator are checked against their types, and the helpers are safe Rust.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU8;

use super::runtime::Runtime;
use super::word::{ALARM, RUNTIME, STACK_END, Word};

/// The stack that a trial is sure to have, and the part of it that is left for helpers.
const STACK_BYTES: usize = 12 << 20;
const HELPER_STACK_BYTES: usize = 4 << 20;

type Entry = unsafe extern "C" fn(memory: *mut Word) -> Word;

pub struct MachineCode {
    entry: Entry,
    _owner: Box<dyn Send + Sync>,
}

/// The right to run trials, which lasts as long as the stack and the alarm that were set up for it.
pub struct Session<'a, 'r> {
    code: &'a MachineCode,
    pub alarm: &'a AtomicU8,
    pub runtime: &'a mut Runtime<'r>,
}

impl MachineCode {
    /// # Safety
    ///
    /// For as long as `owner` lives, `address` must be that of an emitted [`Entry`].
    pub unsafe fn at(address: *const u8, owner: impl Send + Sync + 'static) -> Self {
        // SAFETY: the caller promises the signature.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        Self { entry, _owner: Box::new(owner) }
    }

    /// `runtime` must have the memory and the tables that were lowered with this code.
    pub fn session<T>(&self, runtime: &mut Runtime, work: impl FnOnce(Session) -> T) -> T {
        let guard = runtime.machine.shared.guard.clone();
        stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || {
            let here = std::ptr::from_ref(&guard).addr();
            let left = stacker::remaining_stack().unwrap_or_default();
            let end = here - left.saturating_sub(HELPER_STACK_BYTES).min(here);
            runtime.heap.set(STACK_END, end as u64);
            runtime.heap.set(ALARM, guard.alarm().as_ptr().expose_provenance() as u64);
            work(Session { code: self, alarm: guard.alarm(), runtime })
        })
    }
}

impl Session<'_, '_> {
    #[inline]
    pub fn run(&mut self) -> Word {
        let memory = self.runtime.heap.as_mut_ptr();
        let runtime = std::ptr::from_mut(self.runtime).expose_provenance();
        // SAFETY: see the top of this file. The memory does not move while a trial runs, and the
        // code hands `runtime` to one helper at a time, while nothing else can reach it.
        unsafe {
            memory.add(RUNTIME as usize / size_of::<Word>()).write(runtime as u64);
            (self.code.entry)(memory)
        }
    }
}
