//! The memory limit. Linear memory never shrinks and there is no thread to watch it, so the
//! allocator counts, and tells the guard.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::guard::Guard;

/// Of the 4 GB that WebAssembly can address, the rest is for growing buffers and for gaps.
const LIMIT: usize = 1536 << 20;

/// The guard hears of each step of this many bits.
const STEP_BITS: u32 = 20;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static GUARD: OnceLock<Guard> = OnceLock::new();

/// The guard that is held to the limit.
pub fn guard() -> Guard {
    let guard = GUARD.get_or_init(Guard::default);
    guard.set_memory_limit(LIMIT);
    guard.clone()
}

#[inline]
fn count(freed: usize, taken: usize) {
    let before = IN_USE.load(Relaxed);
    let after = before.saturating_sub(freed).saturating_add(taken);
    IN_USE.store(after, Relaxed);
    if before >> STEP_BITS != after >> STEP_BITS
        && let Some(guard) = GUARD.get()
    {
        guard.observe_memory(after);
    }
}

#[inline]
fn counted(block: *mut u8, freed: usize, taken: usize) -> *mut u8 {
    if !block.is_null() {
        count(freed, taken);
    }
    block
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator as it came, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc_zeroed(layout) }, 0, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }
}
