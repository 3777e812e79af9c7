//! Running machine code, which is the one thing here that Rust cannot check.
//!
//! The code is safe because of how it is made. It loads and stores only at fixed addresses and
//! inside objects, after checking each tag that the types leave open and each index. Values that come
//! from the evaluator are checked against their types, and the helpers are safe Rust.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

use super::runtime::Runtime;
use super::word::{ALARM, RUNTIME, STACK_END, Word};

/// The stack that a trial is sure to have, and the part of it that is left for helpers.
const STACK_BYTES: usize = 12 << 20;
const HELPER_STACK_BYTES: usize = 4 << 20;

type Entry = unsafe extern "C" fn(memory: *mut Word) -> Word;

/// Executable memory, which is given back when this is dropped.
struct Pages(Mutex<ManuallyDrop<JITModule>>);

impl Drop for Pages {
    fn drop(&mut self) {
        let module = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the module is not used again, and every call into it borrows its owner.
        unsafe { ManuallyDrop::take(module).free_memory() }
    }
}

pub struct MachineCode {
    entry: Entry,
    _pages: Pages,
}

/// The right to run trials, which lasts as long as the stack and the alarm that were set up for it.
pub struct Session<'a, 'r> {
    code: &'a MachineCode,
    pub runtime: &'a mut Runtime<'r>,
}

impl MachineCode {
    /// `entry` is a finished function of `module` that takes the memory and gives a word.
    pub fn new(module: JITModule, entry: Result<FuncId, String>) -> Result<Self, String> {
        let address = entry.map(|id| module.get_finalized_function(id));
        let pages = Pages(Mutex::new(ManuallyDrop::new(module)));
        // SAFETY: the emitter gave it this signature, in the platform's C convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address?) };
        Ok(Self { entry, _pages: pages })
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
            work(Session { code: self, runtime })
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
